#include "level/export/asset.h"

#include "base/vector.h"

#include <string.h>

static void add_facet(const kerf_asset *asset, const kerf_primitive *primitive, uint32_t first,
                      kerf_buffer *out)
{
    float values[4][3];
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(values[i + 1], kerf_primitive_corner(asset, primitive, first + i)->position,
               sizeof *values);
    }
    /* The corners' own normal would be a curve's smooth one. */
    double normal[3];
    triangle_normal(normal, values[1], values[2], values[3]);
    double length = length3(normal);
    for (int k = 0; k < 3; k++) {
        values[0][k] = length > 0 ? (float)(normal[k] / length) : 0;
    }
    kerf_buffer_add_words(out, values, 12);
    kerf_buffer_add(out, "\0", 2);
}

void kerf_write_stl(const kerf_asset *asset, kerf_buffer *out)
{
    /* It must not start with "solid", which marks the text form. */
    static const char header[80] = "Kerf " KERF_VERSION;
    kerf_buffer_add(out, header, sizeof header);
    kerf_buffer_add_words(out, &asset->triangles, 1);
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        const kerf_primitive *primitive = &asset->primitives.items[i];
        for (uint32_t first = 0; first < primitive->indices.count; first += 3) {
            add_facet(asset, primitive, first, out);
        }
    }
}
