#include "editor/wireframe.h"

#include "base/vector.h"
#include "editor/matrix.h"

kerf_polyhedron *polyhedron_in_level(kerf_context *context, kerf_level *level,
                                     const kerf_brush_desc *desc)
{
    const kerf_world_options options = {*context->allocator,
                                        .grid = kerf_world_grid(kerf_level_world(level))};
    kerf_polyhedron *solid = NULL;
    kerf_succeeded(context, kerf_polyhedron_create(&options, desc, &solid));
    return solid;
}

bool wireframe_create(kerf_context *context, kerf_level *level, uint32_t brush, wireframe *made)
{
    const level_item own = item_at(level, brush);
    kerf_polyhedron *solid = polyhedron_in_level(context, level, &own.desc.brush);
    if (!solid) {
        return false;
    }
    const kerf_matrix to_world = item_to_world(level, own.parent);
    *made = (wireframe){solid, kerf_bounds_empty()};
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        double *at = solid->corners[i];
        transform_point(&to_world, at);
        kerf_bounds_add(&made->bounds, (const float[3]){(float)at[0], (float)at[1], (float)at[2]});
    }
    for (uint32_t i = 0; i < solid->side_count; i++) {
        transform_plane(&to_world, solid->planes[i]);
    }
    return true;
}

void wireframe_side_centre(const wireframe *shape, uint32_t side, double centre[3])
{
    const kerf_polyhedron *solid = shape->solid;
    const kerf_range face = solid->faces[side];
    for (int k = 0; k < 3; k++) {
        centre[k] = 0;
        for (uint32_t i = 0; i < face.count; i++) {
            centre[k] += solid->corners[solid->loops[face.first + i]][k] / face.count;
        }
    }
}

/* Clips the ray by each side's plane in turn: it is inside from its last entry to its first exit.
 */
double wireframe_entry(const wireframe *shape, const double from[3], const double direction[3],
                       uint32_t *side)
{
    double enters = 0, leaves = INFINITY;
    for (uint32_t i = 0; i < shape->solid->side_count; i++) {
        const double *plane = shape->solid->planes[i];
        double height = dot3(plane, from) - plane[3], rate = dot3(plane, direction);
        if (rate < 0 && -height / rate > enters) {
            enters = -height / rate;
            *side = i;
        } else if (rate >= 0) {
            leaves = fmin(leaves, rate > 0 ? -height / rate : height > 0 ? 0 : INFINITY);
        }
    }
    return enters > 0 && enters < leaves ? enters : INFINITY;
}

/* Two faces run along each edge, in opposite directions. The one that rises along a fixed direction
 * passes it, and no real edge is perpendicular to that direction. */
void wireframe_visit_edges(const wireframe *shape, edge_visitor *visit, void *user)
{
    static const double oblique[3] = {1, 0.7548776662, 0.5698402910};
    const kerf_polyhedron *solid = shape->solid;
    for (uint32_t side = 0; side < solid->side_count; side++) {
        const uint32_t *loop = &solid->loops[solid->faces[side].first];
        for (uint32_t i = 0, count = solid->faces[side].count; i < count; i++) {
            const double *from = solid->corners[loop[i]],
                         *to = solid->corners[loop[(i + 1) % count]];
            if (dot3(from, oblique) < dot3(to, oblique)) {
                visit(user, from, to);
            }
        }
    }
}
