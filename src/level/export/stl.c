#include "level/export/writers.h"

#include "base/vector.h"
#include "level/export/primitive.h"

#include <string.h>

static void add_facet(const kerf_vertex corners[3], kerf_buffer *out)
{
    float values[4][3];
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(values[i + 1], corners[i].position, sizeof *values);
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

void kerf_write_stl(const kerf_asset *asset, kerf_sink *out)
{
    /* It must not start with "solid", which marks the text form. */
    static const char header[80] = "Kerf " KERF_VERSION;
    kerf_buffer_add(&out->buffer, header, sizeof header);
    kerf_buffer_add_words(&out->buffer, &asset->triangles, 1);
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        const kerf_primitive *primitive = &asset->primitives.items[i];
        for (uint32_t triangle = 0; triangle < primitive->triangles.count; triangle++) {
            kerf_vertex corners[3];
            kerf_primitive_corners(asset, primitive, triangle, corners);
            add_facet(corners, &out->buffer);
            kerf_sink_drain(out);
        }
    }
}
