#include "level/export/primitive.h"

#include "level/export/numbering.h"

void kerf_primitive_corners(const kerf_asset *asset, const kerf_primitive *primitive,
                            uint32_t triangle, kerf_vertex corners[3])
{
    const uint32_t number = asset->order.items[primitive->triangles.first + triangle].triangle;
    kerf_soup_corners(&asset->soup, number, asset->is_y_up, corners);
    if (!primitive->has_material) {
        for (int i = 0; i < 3; i++) {
            memset(corners[i].normal, 0, sizeof corners[i].normal);
            memset(corners[i].uv, 0, sizeof corners[i].uv);
        }
    } else if (kerf_soup_face(&asset->soup, number).material & KERF_MATERIAL_TEXELS) {
        const int *size = asset->materials.items[primitive->asset_material].source->image.size;
        for (int k = 0; k < 6; k++) {
            corners[k / 2].uv[k % 2] /= (float)size[k % 2];
        }
    }
}

/* The triangles are sorted by their lowest x, so a vertex that is behind that cannot come again. */
bool kerf_primitive_weld(const kerf_asset *asset, const kerf_primitive *primitive,
                         kerf_corner_visitor *visit, void *user)
{
    kerf_vertex corners[3];
    kerf_numbering seen = {asset->soup.allocator, sizeof(kerf_vertex) / sizeof(float),
                           .sweep = &corners[0].position[0]};
    bool ok = true;
    for (uint32_t triangle = 0; ok && triangle < primitive->triangles.count; triangle++) {
        kerf_primitive_corners(asset, primitive, triangle, corners);
        for (int i = 0; ok && i < 3; i++) {
            bool is_new;
            const uint32_t index = kerf_numbering_add(&seen, &corners[i], &is_new);
            ok = index != KERF_NO_NUMBER;
            if (ok) {
                visit(user, &corners[i], index, is_new);
            }
        }
    }
    kerf_numbering_release(&seen);
    return ok;
}

static void measure_corner(void *user, const kerf_vertex *vertex, uint32_t index, bool is_new)
{
    kerf_primitive *primitive = user;
    primitive->vertex_count += is_new;
    for (int k = 0; is_new && k < 3; k++) {
        const float at = vertex->position[k];
        primitive->low[k] = index == 0 ? at : KERF_MIN(primitive->low[k], at);
        primitive->high[k] = index == 0 ? at : KERF_MAX(primitive->high[k], at);
    }
}

bool kerf_primitive_measure(const kerf_asset *asset, kerf_primitive *primitive)
{
    primitive->vertex_count = 0;
    return kerf_primitive_weld(asset, primitive, measure_corner, primitive);
}
