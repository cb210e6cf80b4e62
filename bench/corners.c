#include "corners.h"

#include "csg/shapes/frame.h"

#include <math.h>

/* In steps of the grid. Corners that are in one place differ by less, once they are rounded. */
#define SAME_PLACE 0x1p-16

/* Where more than three sides meet, the kernel has several corners in one place. */
static bool is_repeated(const kerf_polyhedron *solid, uint32_t corner, uint32_t grid)
{
    const double *at = solid->corners[corner];
    for (uint32_t i = 0; i < corner; i++) {
        const double *other = solid->corners[i];
        if (fabs(at[0] - other[0]) + fabs(at[1] - other[1]) + fabs(at[2] - other[2]) <
            SAME_PLACE / grid) {
            return true;
        }
    }
    return false;
}

static bool corners_in_parent(kerf_context *context, const kerf_brush_desc *desc, uint32_t grid,
                              bench_points *corners)
{
    const kerf_world_options options = {*context->allocator, .grid = grid};
    kerf_polyhedron *solid = NULL;
    bool ok = kerf_succeeded(context, kerf_polyhedron_create(&options, desc, &solid));
    corners->count = 0;
    for (uint32_t i = 0; ok && i < solid->corner_count; i++) {
        const double *at = solid->corners[i];
        ok = is_repeated(solid, i, grid) ||
             kerf_allocated(context, KERF_PUSH(context->allocator, corners,
                                               (bench_point){{at[0], at[1], at[2]}}));
    }
    kerf_polyhedron_destroy(solid);
    return ok;
}

bool bench_find_corners(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                        bench_points *corners)
{
    const kerf_world *world = subject->world;
    kerf_brush_desc desc;
    if (!kerf_succeeded(context, kerf_brush_describe(world, brush, &desc)) ||
        !corners_in_parent(context, &desc, subject->grid, corners)) {
        return false;
    }
    for (kerf_brush group = kerf_brush_parent(world, brush); !kerf_brush_is_none(group);
         group = kerf_brush_parent(world, group)) {
        kerf_brush_describe(world, group, &desc);
        const kerf_frame frame = kerf_frame_of(&desc.transform);
        for (uint32_t i = 0; i < corners->count; i++) {
            const bench_point inner = corners->items[i];
            kerf_frame_point(&frame, inner.at, corners->items[i].at);
        }
    }
    return true;
}

/* The coordinate that a point of the parent's frame has along one of the brush's own axes. */
static double own_coordinate(const kerf_frame *frame, const bench_point *point, int axis)
{
    double along = 0;
    for (int k = 0; k < 3; k++) {
        along += frame->turn[k][axis] * (point->at[k] - frame->position[k]);
    }
    return along / frame->scale[axis];
}

bool bench_find_bounds(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                       bench_bounds *bounds)
{
    kerf_brush_desc desc;
    bench_points corners = {0};
    bool ok = kerf_succeeded(context, kerf_brush_describe(subject->world, brush, &desc)) &&
              corners_in_parent(context, &desc, subject->grid, &corners);
    for (int axis = 0; ok && axis < 3; axis++) {
        const kerf_frame frame = kerf_frame_of(&desc.transform);
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < corners.count; i++) {
            double coordinate = own_coordinate(&frame, &corners.items[i], axis);
            low = fmin(low, coordinate);
            high = fmax(high, coordinate);
        }
        bounds->centre[axis] = (low + high) / 2;
        bounds->size[axis] = high - low;
    }
    KERF_RELEASE(context->allocator, &corners);
    return ok;
}
