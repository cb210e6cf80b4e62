/* Exact geometric predicates, with a floating-point filter.
 *
 * Each predicate asks for the sign of an expression. It first evaluates the expression in doubles,
 * and accepts the sign if the value is further from zero than its error can be. Only otherwise does
 * it use integers. Doing no more work than the sign needs is the idea of Shewchuk's "Adaptive
 * Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997). The numbers
 * here have a fixed range, so constant bounds and integers of a limited width are enough. */
#ifndef KERF_CSG_EXACT_PREDICATES_H
#define KERF_CSG_EXACT_PREDICATES_H

#include "csg/exact/derived.h"
#include "csg/exact/geometry.h"
#include "csg/exact/meet.h"
#include "csg/exact/reference.h"
#include "csg/exact/simd.h"

int kerf_wide_match(const kerf_plane *a, const kerf_plane *b);

/* 1 if the planes are the same, -1 if they are each other's reverse, and otherwise 0. */
static inline int kerf_plane_match(const kerf_plane *a, const kerf_plane *b)
{
    if (a->is_wide | b->is_wide) {
        return kerf_wide_match(a, b);
    }
    const int32_t *m = a->normal, *n = b->normal;
    if (a->offset == b->offset && m[0] == n[0] && m[1] == n[1] && m[2] == n[2]) {
        return 1;
    }
    return -(a->offset == -b->offset && m[0] == -n[0] && m[1] == -n[1] && m[2] == -n[2]);
}

/* The sign of the determinant of three normals: 0 if the planes do not meet in one point. */
int kerf_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c);

/* The planes must meet in one point, and outlive it. */
static inline void kerf_point_make(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                                   const kerf_plane *c)
{
    KERF_ASSERT(kerf_handedness(a, b, c) != 0);
    if (a->is_wide | b->is_wide | c->is_wide) {
        kerf_meet_wide(point, a, b, c);
    } else {
        kerf_meet_narrow(point, a, b, c);
    }
}

typedef struct kerf_grid {
    uint32_t steps; /* in a unit */
    double step;    /* in units */
} kerf_grid;

/* The nearest floats to a point's exact position in units, and so the same by whatever planes. They
 * are stored `stride` apart. */
void kerf_point_round(const kerf_point *point, kerf_grid grid, float *position, size_t stride);
void kerf_fine_round(const kerf_lattice *lattice, const kerf_fine_point *point, kerf_grid grid,
                     float position[3]);

/* The same for the doubles of a point that has no `error`. False if they cannot tell. */
bool kerf_round_if_sure(const double at[3], kerf_grid grid, float position[3]);

/* Holds whatever a point in the box rounds to. */
static inline kerf_float_box kerf_box_rounded(const kerf_box *box, kerf_grid grid)
{
    kerf_float_box rounded;
    for (int k = 0; k < 3; k++) {
        rounded.low[k] = (float)((box->low[k] - 0.5) * grid.step);
        rounded.high[k] = (float)((box->high[k] + 0.5) * grid.step);
    }
    return rounded;
}

/* Holds every point that rounds to a position in the box. */
static inline kerf_box kerf_box_unrounded(const kerf_float_box *rounded, kerf_grid grid)
{
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        const double low = (double)rounded->low[k] * grid.steps,
                     high = (double)rounded->high[k] * grid.steps;
        box.low[k] = (int32_t)(low - fabs(low) * 0x1p-23 - 1);
        box.high[k] = (int32_t)(high + fabs(high) * 0x1p-23 + 1);
    }
    return box;
}

/* The side of a plane that a point is on, given only the floats that it rounded to, or 0 if they
 * cannot tell. Each float is off by at most 2^-24 of itself, and so is each of the three terms. The
 * bound allows twice that, which covers the far smaller roundings of the doubles. */
static inline int kerf_rounded_side(const float at[3], const kerf_plane *plane, double steps)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    double x = c.normal[0] * at[0], y = c.normal[1] * at[1], z = c.normal[2] * at[2];
    double height = (x + y + z) * steps - c.offset;
    double error_bound = (fabs(x) + fabs(y) + fabs(z)) * steps * 0x1p-23 +
                         (plane->is_wide ? plane->size : 1) * KERF_ERROR_BOUND;
    return (height > error_bound) - (height < -error_bound);
}

/* The second step of each predicate. Call these only when the filter could not decide. */
int kerf_exact_side(const kerf_point *point, const kerf_plane *plane);
int kerf_exact_order(const kerf_point *a, const kerf_point *b, int axis);
int kerf_exact_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c, kerf_axes axes);

/* 1 outside the plane, 0 on it, -1 inside. */
static inline int kerf_point_side(const kerf_point *point, const kerf_plane *plane)
{
    double height = kerf_plane_height(plane, point->at);
    int side = fabs(height) > plane->size * KERF_ERROR_BOUND ? (height > 0) - (height < 0)
                                                             : kerf_exact_side(point, plane);
    KERF_AUDIT(side == kerf_reference_side(point, plane));
    return side;
}

/* The sign of a - b on one axis, for two points of one face: each has the face as its first plane.
 * Each coordinate is off by under 2^-19, so their difference is well within the error bound. */
static inline int kerf_point_order(const kerf_point *a, const kerf_point *b, int axis)
{
    double gap = a->at[axis] - b->at[axis];
    bool sure = fabs(gap) > KERF_ERROR_BOUND || (a->integer_axes & b->integer_axes) >> axis & 1;
    int order = sure ? (gap > 0) - (gap < 0) : kerf_exact_order(a, b, axis);
    KERF_AUDIT(order == kerf_reference_order(a, b, axis));
    return order;
}

/* Whether `a` comes first by u, and then by v. */
static inline bool kerf_point_precedes(const kerf_point *a, const kerf_point *b, kerf_axes axes)
{
    double gap = a->at[axes.u] - b->at[axes.u];
    if (fabs(gap) > KERF_ERROR_BOUND) {
        KERF_AUDIT((gap < 0 ? -1 : 1) == kerf_reference_order(a, b, axes.u));
        return gap < 0;
    }
    int order = kerf_point_order(a, b, axes.u);
    return (order != 0 ? order : kerf_point_order(a, b, axes.v)) < 0;
}

/* 1 if three points of one face turn anticlockwise, -1 if clockwise, and 0 if they are in line.
 *
 * Each of the four differences is off by e < 2^-18. If s is the sum of their magnitudes, the area
 * is off by at most e * s + 2 * e^2. Rounding the products and their difference adds 2^-21 * s,
 * since no factor exceeds 2^31. Together that is less than (s + 2^-16) * 2^-16. */
static inline int kerf_point_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c,
                                  kerf_axes axes)
{
    double bu = b->at[axes.u] - a->at[axes.u], bv = b->at[axes.v] - a->at[axes.v];
    double cu = c->at[axes.u] - a->at[axes.u], cv = c->at[axes.v] - a->at[axes.v];
    double area = bu * cv - bv * cu;
    double error_bound =
        (fabs(bu) + fabs(bv) + fabs(cu) + fabs(cv) + KERF_ERROR_BOUND) * KERF_ERROR_BOUND;
    int turn = fabs(area) > error_bound ? (area > 0) - (area < 0) : kerf_exact_turn(a, b, c, axes);
    KERF_AUDIT(turn == kerf_reference_turn(a, b, c, axes));
    return turn;
}

#endif
