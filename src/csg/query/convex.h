/* The shape of a query, as its support mapping: how far it extends in each direction. */
#ifndef KERF_CSG_QUERY_CONVEX_H
#define KERF_CSG_QUERY_CONVEX_H

#include "csg/query/vector.h"

#include <kerf/query.h>

/* The points within `radius` of a core. That is the centre, moved by up to halves[i] either way
 * along each of the axes. A sphere has no axes, a capsule has one, and a box has three and no
 * radius. A ray is a sphere with no radius. */
typedef struct kerf_convex {
    vector centre;
    double radius;
    int axis_count;
    vector axes[3]; /* of length 1, and perpendicular */
    double halves[3];
} kerf_convex;

/* In grid steps. From any further out, doubles could not tell one step from the next. */
#define KERF_FARTHEST_QUERY 0x1p50

static inline kerf_convex kerf_convex_sphere(vector centre, double radius)
{
    return (kerf_convex){centre, .radius = radius};
}

/* Checks the shape too. */
kerf_status kerf_convex_of(const kerf_query_shape *shape, kerf_convex *convex);

static inline bool kerf_is_box(const kerf_convex *convex)
{
    return convex->axis_count == 3;
}

static inline kerf_convex kerf_convex_at(const kerf_convex *convex, vector centre)
{
    kerf_convex moved = *convex;
    moved.centre = centre;
    return moved;
}

/* With a margin all round. A box keeps its sharp edges. */
kerf_convex kerf_convex_grown(const kerf_convex *convex, double margin);

/* How far it extends from its centre, along a direction of length 1 or against it. */
static inline double kerf_convex_extent(const kerf_convex *convex, vector direction)
{
    double extent = convex->radius;
    for (int i = 0; i < convex->axis_count; i++) {
        extent += convex->halves[i] * fabs(dot(convex->axes[i], direction));
    }
    return extent;
}

/* The radii of the largest sphere within it, and of the smallest around it. */
double kerf_inner_radius(const kerf_convex *convex);
double kerf_outer_radius(const kerf_convex *convex);

/* From its centre, to a point of it in a plane that is `height` below that centre. If it does not
 * reach the plane, this is the point of it that is nearest to the plane. */
vector kerf_convex_section(const kerf_convex *convex, vector normal, double height);

#endif
