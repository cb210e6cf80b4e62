#include "level/export/asset.h"

#include "base/vector.h"

#include <string.h>

static void add_facet(const kerf_model *model, const kerf_model_part *part, uint32_t first,
                      kerf_buffer *out)
{
    float values[4][3];
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(values[i + 1], kerf_part_corner(model, part, first + i)->position, sizeof *values);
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

void kerf_write_stl(const kerf_model *model, kerf_buffer *out)
{
    /* It must not start with "solid", which marks the text form. */
    static const char header[80] = "Kerf " KERF_VERSION;
    kerf_buffer_add(out, header, sizeof header);
    kerf_buffer_add_words(out, &model->triangles, 1);
    for (uint32_t i = 0; i < model->parts.count; i++) {
        const kerf_model_part *part = &model->parts.items[i];
        for (uint32_t first = 0; first < part->indices.count; first += 3) {
            add_facet(model, part, first, out);
        }
    }
}
