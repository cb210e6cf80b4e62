/* Snaps each vertex as it arrives, so that it is known exactly which triangles collapse and whether
 * any volume is left. The volume comes from the divergence theorem: each triangle adds the signed
 * volume of the tetrahedron that it makes with the origin. */
#include "csg/generators/builder.h"

#include "base/vector.h"
#include "csg/shapes/snap.h"

void kerf_builder_start(kerf_shape_builder *builder, const kerf_world_options *options)
{
    *builder = (kerf_shape_builder){.allocator = &builder->options.allocator};
    if (options) {
        builder->options = *options;
    }
    if (builder->options.grid == 0) {
        builder->options.grid = KERF_DEFAULT_GRID;
    }
}

bool kerf_builder_accept(kerf_shape_builder *builder, kerf_status status)
{
    if (builder->status == KERF_OK) {
        builder->status = status;
    }
    return builder->status == KERF_OK;
}

void kerf_builder_add_vertex(kerf_shape_builder *builder, const double position[3],
                             const double normal[3], const double uv[2])
{
    if (builder->status != KERF_OK) {
        return;
    }
    kerf_grid_point point;
    if (!kerf_snap_point(position, builder->options.grid, &point)) {
        builder->status = KERF_OUT_OF_RANGE;
        return;
    }
    double length = length3(normal);
    KERF_ASSERT(length > 0);
    bool has_room = true;
    for (int k = 0; k < 3 && has_room; k++) {
        /* Adding zero turns -0 into 0, so that equal normals have equal bits. */
        has_room =
            KERF_PUSH(builder->allocator, &builder->positions, (double)point.at[k]) &&
            KERF_PUSH(builder->allocator, &builder->normals, (float)(normal[k] / length + 0.0));
    }
    for (int k = 0; k < 2 && has_room && uv; k++) {
        has_room = KERF_PUSH(builder->allocator, &builder->uvs, (float)(uv[k] + 0.0));
    }
    builder->status = has_room ? KERF_OK : KERF_NO_MEMORY;
}

static kerf_grid_point point_of(const kerf_shape_builder *builder, uint32_t vertex)
{
    KERF_ASSERT(vertex < kerf_builder_next_vertex(builder));
    const double *at = &builder->positions.items[3 * vertex];
    return (kerf_grid_point){{(int64_t)at[0], (int64_t)at[1], (int64_t)at[2]}};
}

static bool coincide(const kerf_grid_point *a, const kerf_grid_point *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->at[2] == b->at[2];
}

void kerf_builder_add_triangle(kerf_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                               uint32_t side)
{
    if (builder->status != KERF_OK) {
        return;
    }
    const kerf_grid_point p = point_of(builder, a), q = point_of(builder, b);
    const kerf_grid_point r = point_of(builder, c);
    if (coincide(&p, &q) || coincide(&q, &r) || coincide(&r, &p)) {
        return;
    }
    if (builder->sides.count == KERF_MAX_MODEL_TRIANGLES) {
        builder->status = KERF_TOO_LARGE;
        return;
    }
    bool has_room = KERF_PUSH(builder->allocator, &builder->indices, a) &&
                    KERF_PUSH(builder->allocator, &builder->indices, b) &&
                    KERF_PUSH(builder->allocator, &builder->indices, c) &&
                    KERF_PUSH(builder->allocator, &builder->sides, side);
    builder->status = has_room ? KERF_OK : KERF_NO_MEMORY;

    /* A term is under 3 * 2^30 * 2^63, and there are under 2^24 of them, so the sum fits. */
    int64_t normal[3];
    kerf_triangle_normal(&p, &q, &r, normal);
    builder->volume = kerf_i128_add(builder->volume, kerf_i128_dot(p.at, normal));
}

void kerf_builder_add_quad(kerf_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                           uint32_t d, uint32_t side)
{
    kerf_builder_add_triangle(builder, a, b, c, side);
    kerf_builder_add_triangle(builder, a, c, d, side);
}

kerf_status kerf_builder_finish(kerf_shape_builder *builder, kerf_model_desc *desc)
{
    if (builder->status != KERF_OK) {
        return builder->status;
    }
    if (kerf_i128_sign(builder->volume) <= 0) {
        return KERF_EMPTY_BRUSH;
    }
    uint32_t vertex_count = kerf_builder_next_vertex(builder);
    KERF_ASSERT(builder->uvs.count == 0 || builder->uvs.count == 2 * vertex_count);
    for (uint32_t i = 0; i < builder->positions.count; i++) {
        builder->positions.items[i] /= builder->options.grid;
    }
    *desc = (kerf_model_desc){.precise_positions = builder->positions.items,
                              .normals = builder->normals.items,
                              .uvs = builder->uvs.items,
                              .vertex_count = vertex_count,
                              .indices = builder->indices.items,
                              .sides = builder->sides.items,
                              .triangle_count = builder->sides.count,
                              .is_on_grid = true};
    return KERF_OK;
}

void kerf_builder_release(kerf_shape_builder *builder)
{
    KERF_RELEASE(builder->allocator, &builder->positions);
    KERF_RELEASE(builder->allocator, &builder->normals);
    KERF_RELEASE(builder->allocator, &builder->uvs);
    KERF_RELEASE(builder->allocator, &builder->indices);
    KERF_RELEASE(builder->allocator, &builder->sides);
}
