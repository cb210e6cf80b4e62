/* How thin a triangle is, beside the spacing of the floats that hold its corners. */
#ifndef KERF_LEVEL_EXPORT_SLIVER_H
#define KERF_LEVEL_EXPORT_SLIVER_H

#include "base/memory.h"
#include "base/vector.h"

typedef struct kerf_triangle_shape {
    double normal[3];      /* its length is twice the area */
    double normal_squared; /* that length's square */
    double longest_squared;
    double spacing; /* no two neighbouring floats at its corners are further apart */
} kerf_triangle_shape;

static inline double kerf_distance_squared(const float a[3], const float b[3])
{
    const double way[3] = {(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]};
    return dot3(way, way);
}

/* The corners were first rounded in a frame whose origin is up to `offset` away along each axis. */
static inline kerf_triangle_shape kerf_shape_of_triangle(const float a[3], const float b[3],
                                                         const float c[3], double offset)
{
    kerf_triangle_shape shape;
    triangle_normal(shape.normal, a, b, c);
    shape.normal_squared = dot3(shape.normal, shape.normal);
    const double ab = kerf_distance_squared(a, b), bc = kerf_distance_squared(b, c),
                 ca = kerf_distance_squared(c, a);
    shape.longest_squared = KERF_MAX(ab, KERF_MAX(bc, ca));
    float largest = 0;
    for (int k = 0; k < 3; k++) {
        const float here = KERF_MAX(fabsf(a[k]), KERF_MAX(fabsf(b[k]), fabsf(c[k])));
        largest = KERF_MAX(largest, here);
    }
    shape.spacing = (largest + offset) * 0x1p-23;
    return shape;
}

/* Whether its height over its longest edge is at most so many spacings. */
static inline bool kerf_is_thinner_than(const kerf_triangle_shape *shape, double spacings)
{
    const double height = spacings * shape->spacing;
    return shape->normal_squared <= height * height * shape->longest_squared;
}

/* Whether rounding can have flattened or flipped it. A coordinate is rounded twice, by the kernel
 * and after scaling, and each time by half a spacing at most. So a corner moves by up to sqrt(3)
 * spacings, and a height changes by up to twice that, which is less than 4. */
static inline bool kerf_is_sliver(const kerf_triangle_shape *shape)
{
    return kerf_is_thinner_than(shape, 4);
}

/* Whether it has no area, or so little that a reader may find none. Each part of a cross product in
 * doubles is off by less than 2^-50 of the longest edge's square, from whichever corner. */
static inline bool kerf_is_flat(const kerf_triangle_shape *shape)
{
    const double noise = 0x1p-48 * shape->longest_squared;
    return shape->normal_squared <= noise * noise;
}

/* Where the point of the line through `a` and `b` that is nearest to `p` lies: 0 at `a`, 1 at `b`.
 */
static inline double kerf_share_along(const float a[3], const float b[3], const float p[3])
{
    double along = 0;
    for (int k = 0; k < 3; k++) {
        along += ((double)b[k] - a[k]) * ((double)p[k] - a[k]);
    }
    return along / kerf_distance_squared(a, b);
}

/* From `p` to the point that is at `share` along that line. */
static inline double kerf_miss_squared(const float a[3], const float b[3], double share,
                                       const float p[3])
{
    double way[3];
    for (int k = 0; k < 3; k++) {
        way[k] = ((double)a[k] - p[k]) + share * ((double)b[k] - a[k]);
    }
    return dot3(way, way);
}

#endif
