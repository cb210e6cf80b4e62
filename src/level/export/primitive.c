#include "level/export/primitive.h"

#include "level/export/charts.h"
#include "level/export/numbering.h"
#include "level/export/tangent.h"

enum { MOST_FLOATS = 14 };

void kerf_primitive_corners(const kerf_asset *asset, const kerf_primitive *primitive,
                            uint32_t triangle, kerf_vertex corners[3])
{
    const uint32_t number = asset->order.items[primitive->triangles.first + triangle].triangle;
    kerf_soup_corners(&asset->soup, number, asset->is_y_up, corners);
    if (primitive->has_material &&
        kerf_soup_face(&asset->soup, number).material & KERF_MATERIAL_TEXELS) {
        const int *size = asset->materials.items[primitive->asset_material].source->image.size;
        for (int k = 0; k < 6; k++) {
            corners[k / 2].uv[k % 2] /= (float)size[k % 2];
        }
    }
}

kerf_vertex_layout kerf_primitive_layout(const kerf_asset *asset, const kerf_primitive *primitive)
{
    if (!primitive->has_material) {
        return (kerf_vertex_layout){{3}, 3};
    }
    const uint32_t lightmap = asset->lightmap.size > 0 ? 2 : 0;
    const uint32_t tangent =
        asset->materials.items[primitive->asset_material].has_normal_map ? 4 : 0;
    return (kerf_vertex_layout){{3, 3, 2, lightmap, tangent}, 8 + lightmap + tangent};
}

static void find_vertices(const kerf_asset *asset, const kerf_primitive *primitive,
                          const kerf_vertex_layout *layout, uint32_t triangle,
                          float vertices[3][MOST_FLOATS])
{
    kerf_vertex corners[3];
    kerf_primitive_corners(asset, primitive, triangle, corners);
    for (int i = 0; i < 3; i++) {
        memcpy(vertices[i], &corners[i], sizeof corners[i]);
        float *next = vertices[i] + sizeof corners[i] / sizeof(float);
        for (uint32_t k = 0; k < layout->sizes[KERF_LIGHTMAP_UV]; k++) {
            const uint32_t chart =
                asset->lightmap.chart_of.items[primitive->triangles.first + triangle];
            *next++ = (float)kerf_chart_coordinate(asset->lightmap.maps.items[chart].axes[k],
                                                   corners[i].position);
        }
        if (layout->sizes[KERF_TANGENT] > 0) {
            kerf_find_tangent(corners, i, next);
        }
    }
}

/* The triangles are sorted by their lowest x, so a vertex that is behind that cannot come again. */
bool kerf_primitive_weld(const kerf_asset *asset, const kerf_primitive *primitive,
                         kerf_corner_visitor *visit, void *user)
{
    const kerf_vertex_layout layout = kerf_primitive_layout(asset, primitive);
    float vertices[3][MOST_FLOATS];
    kerf_numbering seen = {asset->soup.allocator, layout.total, .sweep = &vertices[0][0]};
    bool ok = true;
    for (uint32_t triangle = 0; ok && triangle < primitive->triangles.count; triangle++) {
        find_vertices(asset, primitive, &layout, triangle, vertices);
        for (int i = 0; ok && i < 3; i++) {
            bool is_new;
            const uint32_t index = kerf_numbering_add(&seen, vertices[i], &is_new);
            ok = index != KERF_NO_NUMBER;
            if (ok) {
                visit(user, vertices[i], index, is_new);
            }
        }
    }
    kerf_numbering_release(&seen);
    return ok;
}

static void measure_corner(void *user, const float *vertex, uint32_t index, bool is_new)
{
    kerf_primitive *primitive = user;
    primitive->vertex_count += is_new;
    for (int k = 0; is_new && k < 3; k++) {
        const float at = vertex[k];
        primitive->low[k] = index == 0 ? at : KERF_MIN(primitive->low[k], at);
        primitive->high[k] = index == 0 ? at : KERF_MAX(primitive->high[k], at);
    }
}

bool kerf_primitive_measure(const kerf_asset *asset, kerf_primitive *primitive)
{
    primitive->vertex_count = 0;
    return kerf_primitive_weld(asset, primitive, measure_corner, primitive);
}
