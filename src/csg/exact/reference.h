/* The predicates in full-width integers, with no filter and no shortcut. They are the last resort
 * of the fast ones, and a KERF_VALIDATE build checks every fast answer against them. */
#ifndef KERF_CSG_EXACT_REFERENCE_H
#define KERF_CSG_EXACT_REFERENCE_H

#include "csg/exact/geometry.h"
#include "csg/exact/wide.h"

/* A point in homogeneous coordinates: it is xyz / w. A part of a normal is at most 2^30, so a part
 * of a cross product is at most 2^61. Then w, a sum of three of those times a part of a normal, is
 * under 2^93. Each of xyz, a sum of three of those times an offset under 2^62, is under 2^125. */
typedef struct kerf_fraction {
    kerf_i128 xyz[3], w;
} kerf_fraction;

static inline int64_t kerf_cross_part(const kerf_plane *a, const kerf_plane *b, int axis)
{
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    return (int64_t)a->normal[i] * b->normal[j] - (int64_t)a->normal[j] * b->normal[i];
}

/* Cramer's rule, for narrow planes. */
static inline kerf_fraction kerf_fraction_of(const kerf_plane *const planes[3])
{
    const kerf_plane *a = planes[0], *b = planes[1], *c = planes[2];
    const int64_t offsets[3] = {a->offset, b->offset, c->offset};
    const int64_t first[3] = {a->normal[0], b->normal[0], c->normal[0]};
    const int64_t x[3] = {kerf_cross_part(b, c, 0), kerf_cross_part(c, a, 0),
                          kerf_cross_part(a, b, 0)};
    const int64_t y[3] = {kerf_cross_part(b, c, 1), kerf_cross_part(c, a, 1),
                          kerf_cross_part(a, b, 1)};
    const int64_t z[3] = {kerf_cross_part(b, c, 2), kerf_cross_part(c, a, 2),
                          kerf_cross_part(a, b, 2)};
    return (kerf_fraction){
        {kerf_i128_dot(offsets, x), kerf_i128_dot(offsets, y), kerf_i128_dot(offsets, z)},
        kerf_i128_dot(first, x)};
}

/* A part of the cross product of its sides, in fine units. Differences are under 2^62, so it is
 * under 2^125. */
static inline kerf_i128 kerf_spanned_normal_part(const kerf_derived_plane *plane, int axis)
{
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    const int64_t *a = plane->points[0].at, *b = plane->points[1].at, *c = plane->points[2].at;
    return kerf_i128_add(kerf_product(b[i] - a[i], c[j] - a[j]),
                         kerf_product(b[j] - a[j], a[i] - c[i]));
}

/* The height of a fine point above a narrow plane, in fine units. */
static inline kerf_i128 kerf_fine_height(const kerf_plane *plane, const kerf_fine_point *point)
{
    KERF_ASSERT(!plane->is_wide);
    const int64_t normal[3] = {plane->normal[0], plane->normal[1], plane->normal[2]};
    return kerf_i128_add(kerf_i128_dot(normal, point->at), kerf_product(plane->offset, -KERF_FINE));
}

/* Each coordinate is off by at most eight roundings. */
void kerf_reference_position(const kerf_point *point, double at[3]);

/* Each has had at most eight roundings. */
kerf_coefficients kerf_reference_coefficients(const kerf_plane *plane);

/* Works out a lattice's doubles from its axes. */
void kerf_reference_map(kerf_lattice *lattice);

/* As kerf_handedness. */
int kerf_reference_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c);

/* Whether two planes hold the same points. */
bool kerf_reference_coincide(const kerf_plane *a, const kerf_plane *b);

/* As kerf_fine_side, for a spanned plane of the point's own lattice. */
int kerf_reference_fine_side(const kerf_fine_point *point, const kerf_derived_plane *plane);

/* As kerf_point_side, kerf_point_order and kerf_point_turn. */
int kerf_reference_side(const kerf_point *point, const kerf_plane *plane);
int kerf_reference_order(const kerf_point *a, const kerf_point *b, int axis);
int kerf_reference_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c,
                        kerf_axes axes);

/* Of two adjacent floats, the one nearer to a coordinate in units. A tie goes to the even one. */
float kerf_reference_round(const kerf_point *point, int axis, uint32_t grid, float a, float b);

#ifdef KERF_VALIDATE
#define KERF_AUDIT(agrees) kerf_audit(agrees)
void kerf_audit(bool agrees);
#else
#define KERF_AUDIT(agrees) ((void)0)
#endif

/* The process's totals; zero unless this is a KERF_VALIDATE build. */
void kerf_audit_totals(uint64_t *checked, uint64_t *wrong);

#endif
