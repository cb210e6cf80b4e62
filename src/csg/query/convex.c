#include "csg/query/convex.h"

#include "base/memory.h"
#include "csg/shapes/frame.h"

/* An axis whose cosine to a normal is under this lies in the plane, but for rounding. */
#define IN_PLANE 1e-12

static kerf_status make_round(const kerf_query_shape *shape, kerf_convex *convex)
{
    const bool has_ends = shape->kind == KERF_QUERY_CAPSULE;
    if (!isfinite(shape->radius) ||
        (has_ends && !(kerf_all_finite(shape->ends[0], 3) && kerf_all_finite(shape->ends[1], 3)))) {
        return KERF_NOT_FINITE;
    }
    convex->radius = shape->radius;
    if (has_ends) {
        const vector first = vector_of(shape->ends[0]), second = vector_of(shape->ends[1]);
        if (KERF_MAX(largest_part(first), largest_part(second)) > KERF_FARTHEST_QUERY) {
            return KERF_OUT_OF_RANGE;
        }
        const vector half = scaled(minus(second, first), 0.5);
        convex->centre = plus(convex->centre, plus(first, half, 1), 1);
        /* The square of anything much shorter would underflow. */
        if (largest_part(half) > 0x1p-100) {
            convex->axis_count = 1;
            convex->axes[0] = normalised(half);
            convex->halves[0] = length_of(half);
        }
    }
    return shape->radius > 0 ? KERF_OK : KERF_BAD_ARGUMENT;
}

static kerf_status make_box(const kerf_query_shape *shape, kerf_convex *convex)
{
    kerf_transform transform = {0};
    memcpy(transform.rotation, shape->rotation, sizeof transform.rotation);
    memcpy(transform.quaternion, shape->quaternion, sizeof transform.quaternion);
    const kerf_status status =
        kerf_all_finite(shape->size, 3) ? kerf_transform_check(&transform) : KERF_NOT_FINITE;
    if (status != KERF_OK) {
        return status;
    }
    const kerf_frame frame = kerf_frame_of(&transform);
    convex->axis_count = 3;
    for (int i = 0; i < 3; i++) {
        convex->axes[i] = (vector){frame.turn[0][i], frame.turn[1][i], frame.turn[2][i]};
        convex->halves[i] = shape->size[i] / 2;
    }
    return kerf_inner_radius(convex) > 0 ? KERF_OK : KERF_BAD_ARGUMENT;
}

kerf_status kerf_convex_of(const kerf_query_shape *shape, kerf_convex *convex)
{
    if (!shape || (unsigned)shape->kind > KERF_QUERY_BOX) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(shape->position, 3)) {
        return KERF_NOT_FINITE;
    }
    *convex = kerf_convex_sphere(vector_of(shape->position), 0);
    const kerf_status status =
        shape->kind == KERF_QUERY_BOX ? make_box(shape, convex) : make_round(shape, convex);
    /* No grid could take more, and the squares of what passes cannot overflow. */
    return status == KERF_OK &&
                   kerf_outer_radius(convex) + largest_part(convex->centre) > KERF_FARTHEST_QUERY
               ? KERF_OUT_OF_RANGE
               : status;
}

kerf_convex kerf_convex_grown(const kerf_convex *convex, double margin)
{
    kerf_convex grown = *convex;
    if (!kerf_is_box(convex)) {
        grown.radius += margin;
        return grown;
    }
    for (int i = 0; i < 3; i++) {
        grown.halves[i] += margin;
    }
    return grown;
}

double kerf_inner_radius(const kerf_convex *convex)
{
    const double *halves = convex->halves;
    return kerf_is_box(convex) ? KERF_MIN(KERF_MIN(halves[0], halves[1]), halves[2])
                               : convex->radius;
}

double kerf_outer_radius(const kerf_convex *convex)
{
    return convex->radius + length_of(vector_of(convex->halves));
}

/* It follows a line within the shape: from the lowest point straight up by the inner radius, and
 * from there to the centre. So a shallow section gives the point above the deepest one. */
vector kerf_convex_section(const kerf_convex *convex, vector normal, double height)
{
    if (convex->axis_count == 0) {
        return scaled(normal, -KERF_MIN(height, convex->radius));
    }
    vector lowest = scaled(normal, -convex->radius);
    for (int i = 0; i < convex->axis_count; i++) {
        const double cosine = dot(convex->axes[i], normal);
        if (fabs(cosine) > IN_PLANE) {
            lowest =
                plus(lowest, convex->axes[i], cosine > 0 ? -convex->halves[i] : convex->halves[i]);
        }
    }
    const double extent = -dot(lowest, normal), inner = kerf_inner_radius(convex);
    if (height >= extent - inner || height <= 0) {
        return height > 0 ? plus(lowest, normal, KERF_MAX(extent - height, 0))
                          : scaled(normal, -height);
    }
    return scaled(plus(lowest, normal, inner), height / (extent - inner));
}
