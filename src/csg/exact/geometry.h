/* Planes and points, in grid steps.
 *
 * The kernel is plane-based. A plane has integer coefficients, and a point is stored as the three
 * planes that meet in it. Cutting makes new points but never a new plane, so the numbers do not
 * grow and no error builds up, however many cuts there are.
 *
 * The planes of a convex brush are narrow: their coefficients fit machine words. Those of a model,
 * and those in a turned group, are derived from something else, and most are wide. See derived.h.
 */
#ifndef KERF_CSG_EXACT_GEOMETRY_H
#define KERF_CSG_EXACT_GEOMETRY_H

#include "csg/exact/box.h"

#include <math.h>

#define KERF_NONE UINT32_MAX

/* The error bound of the floating-point filter, in steps. A result that is nearer to zero than this
 * is decided in integers. Let u = 2^-53 be the relative error of one rounding.
 *
 * A point's coordinate is a quotient of two wide integers. Converting each costs 3u, and the
 * reciprocal and the product cost u each. A coordinate is at most 2^30, so it is off by about 8u *
 * 2^30 = 2^-20 steps, and certainly by less than 2^-19.
 *
 * A point's height above a plane inherits size * 2^-20 from that, where size is the plane's. The
 * three products add up to at most size * 2^30, and the offset is at most twice as much. In units
 * of u * size * 2^30, which is size * 2^-23, the products then cost 1, converting the offset 2, and
 * the three additions 1, 3 and 3. Scaling a plane for a SIMD batch costs 3 more. The total is 8 +
 * 13 = 21 such units, which is less than size * 2^-18.
 *
 * A wide plane's normal is itself off by 4u, over a distance of up to 2^31, and its offset by 5
 * more units. That makes 34. In a lattice the normal is off by up to 3 * 13u, over 1.25 * 2^30, and
 * the point that gives the offset by 8 units. That makes 79.
 *
 * The bound is 128 units, which also covers the rounding of `size` itself. */
#define KERF_ERROR_BOUND 0x1p-16

/* The most that a point from doubles alone may be off by, in steps. */
#define KERF_POINT_ERROR 0x1p-20

/* The corners of the range are sqrt(3) * KERF_RANGE from the origin, so no plane further out than
 * this meets it. */
#define KERF_FARTHEST_PLANE (2.0 * KERF_RANGE)

/* Rounds to a step. Typed values such as 1/256 are exactly half-way between steps, where noise
 * would pick the side. So the boundary is put a little off the half. */
static inline int64_t kerf_nearest(double value)
{
    return (int64_t)(value + copysign(0.50073, value));
}

/* The inside is normal . x <= offset. The four numbers have no common factor, so a plane has one
 * form. */
typedef struct kerf_plane {
    int64_t offset;    /* up to 62 bits */
    int32_t normal[3]; /* up to 30 bits */
    float size;        /* |x| + |y| + |z| of the normal, which scales the error bound */
    uint8_t axis;      /* the axis that the normal is nearest to. Ties go to z, then x */
    uint8_t slopes;    /* bit k: the normal has a part along axis k */
    bool is_axial;     /* it is narrow, and one of the grid's own planes */
    bool is_derived;   /* it is the first field of a kerf_derived_plane */
    bool is_spanned;   /* and that has `points` */
    bool is_wide;      /* then `normal` is only rounded, and `offset` has no meaning */
} kerf_plane;

/* A step is divided into this many fine units: 2^20 5^4 3, so that a model can be scaled exactly by
 * a tenth or a third. A coordinate in them is under 2^61. */
#define KERF_FINE 1966080000

typedef struct kerf_fine_point {
    int64_t at[3];
} kerf_fine_point;

typedef struct kerf_lattice kerf_lattice;

enum { KERF_LASTING = INT32_MAX };

typedef struct kerf_derived_plane {
    kerf_plane plane;
    double normal[3], offset; /* if it is wide; on the scale of `plane.normal` */
    float reach;     /* these are as good as if they came from a point this many steps out */
    uint32_t number; /* KERF_LASTING if it lasts as long as its brush; else for whoever copies it */
    /* What it is exactly, in a lattice or, if that is NULL, in the world. */
    const kerf_lattice *lattice;
    union {
        kerf_fine_point points[3]; /* anticlockwise from outside, once they are in the world */
        kerf_plane own;
    };
} kerf_derived_plane;

static inline const kerf_derived_plane *kerf_derived(const kerf_plane *plane)
{
    KERF_ASSERT(plane->is_derived);
    return (const kerf_derived_plane *)plane;
}

static inline const kerf_lattice *kerf_lattice_of(const kerf_plane *plane)
{
    return plane->is_derived ? kerf_derived(plane)->lattice : NULL;
}

/* The narrow plane of a lattice that this was carried from, or NULL. */
static inline const kerf_plane *kerf_own_plane(const kerf_plane *plane, const kerf_lattice *lattice)
{
    return lattice && kerf_lattice_of(plane) == lattice && !plane->is_spanned
               ? &kerf_derived(plane)->own
               : NULL;
}

/* The normal and the offset, as nearly as doubles hold them. */
typedef struct kerf_coefficients {
    double normal[3], offset;
} kerf_coefficients;

static inline kerf_coefficients kerf_plane_coefficients(const kerf_plane *plane)
{
    if (plane->is_wide) {
        const kerf_derived_plane *wide = kerf_derived(plane);
        return (kerf_coefficients){{wide->normal[0], wide->normal[1], wide->normal[2]},
                                   wide->offset};
    }
    const int32_t *n = plane->normal;
    return (kerf_coefficients){{n[0], n[1], n[2]}, (double)plane->offset};
}

/* One step around a face of a convex solid: from a corner, along another face. */
typedef struct kerf_ring_edge {
    uint32_t corner, face;
} kerf_ring_edge;

typedef struct kerf_grid_point {
    int64_t at[3];
} kerf_grid_point;

/* Twice the area vector of a triangle, which fits since each corner is in range. */
static inline void kerf_triangle_normal(const kerf_grid_point *a, const kerf_grid_point *b,
                                        const kerf_grid_point *c, int64_t normal[3])
{
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = (b->at[i] - a->at[i]) * (c->at[j] - a->at[j]) -
                    (b->at[j] - a->at[j]) * (c->at[i] - a->at[i]);
    }
}

enum { KERF_ON_GRID = 7 };

/* Where three planes meet. */
typedef struct kerf_point {
    double at[3];
    const kerf_plane *planes[3];
    uint32_t integer_axes; /* bit k: at[k] is known to be exact, and an integer */
    /* If it is not zero, a coordinate may be off by this many steps, however small it is itself.
     * That is still within what the error bound allows. */
    float error;
} kerf_point;

static inline kerf_plane kerf_plane_make(int64_t x, int64_t y, int64_t z, int64_t offset)
{
    int64_t a = x < 0 ? -x : x, b = y < 0 ? -y : y, c = z < 0 ? -z : z;
    KERF_ASSERT(a + b + c > 0);
    KERF_ASSERT(KERF_MAX(KERF_MAX(a, b), c) <= KERF_RANGE);
    return (kerf_plane){offset,
                        {(int32_t)x, (int32_t)y, (int32_t)z},
                        (float)(a + b + c),
                        .axis = c >= a && c >= b ? 2 : a < b,
                        .slopes = (uint8_t)((x != 0) | (y != 0) << 1 | (z != 0) << 2),
                        .is_axial = a + b + c == 1};
}

/* Of the magnitudes. It is zero only if both are. */
int64_t kerf_gcd(int64_t first, int64_t second);

/* Makes a plane from a normal and an offset. False if it is not narrow even in its lowest terms, or
 * misses the range. */
bool kerf_plane_in_lowest_terms(const int64_t terms[4], kerf_plane *plane);

/* The inside is below `position` on the axis. */
static inline kerf_plane kerf_plane_across(int axis, int64_t position)
{
    return kerf_plane_make(axis == 0, axis == 1, axis == 2, position);
}

static inline kerf_plane kerf_plane_reversed(const kerf_plane *plane)
{
    KERF_ASSERT(!plane->is_wide);
    const int32_t *n = plane->normal;
    return kerf_plane_make(-n[0], -n[1], -n[2], -plane->offset);
}

/* -x, +x, -y, +y, -z, +z */
static inline void kerf_box_walls(const kerf_box *box, kerf_plane walls[6])
{
    for (int k = 0; k < 3; k++) {
        walls[2 * k] = kerf_plane_make(-(k == 0), -(k == 1), -(k == 2), -box->low[k]);
        walls[2 * k + 1] = kerf_plane_across(k, box->high[k]);
    }
}

/* Where an axial plane crosses its axis. */
static inline int64_t kerf_plane_position(const kerf_plane *plane)
{
    KERF_ASSERT(plane->is_axial);
    return plane->offset * plane->normal[plane->axis];
}

/* How far outside the plane, times the length of its normal. */
static inline double kerf_plane_height(const kerf_plane *plane, const double at[3])
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    return c.normal[0] * at[0] + c.normal[1] * at[1] + (c.normal[2] * at[2] - c.offset);
}

/* The same for a grid point, exactly. The sum of the products is under 2^62, as is the offset. */
static inline int64_t kerf_grid_height(const kerf_plane *plane, const int64_t at[3])
{
    KERF_ASSERT(!plane->is_wide);
    const int32_t *n = plane->normal;
    return n[0] * at[0] + n[1] * at[1] + n[2] * at[2] - plane->offset;
}

/* Whether a height that the filter cannot decide must be zero. That is so if every coordinate that
 * the plane depends on is an integer, and size is under 2^15. The height is then an integer too,
 * and is at most size * (2^-16 + 2^-18), which is under 1. */
static inline bool kerf_height_is_integer(const kerf_plane *plane, uint32_t integer_axes)
{
    return (plane->slopes & ~integer_axes) == 0 && plane->size < 0x1p15f;
}

static inline double kerf_plane_length(const kerf_plane *plane)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    return sqrt(c.normal[0] * c.normal[0] + c.normal[1] * c.normal[1] + c.normal[2] * c.normal[2]);
}

/* The two axes that a face is laid out in: anticlockwise in them is anticlockwise from outside. */
typedef struct kerf_axes {
    int u, v;
} kerf_axes;

static inline kerf_axes kerf_plane_axes(const kerf_plane *plane)
{
    int axis = plane->axis;
    int next = axis == 2 ? 0 : axis + 1, last = axis == 0 ? 2 : axis - 1;
    return plane->normal[axis] > 0 ? (kerf_axes){next, last} : (kerf_axes){last, next};
}

/* False only if the box is wholly to one side of the plane. */
static inline bool kerf_box_may_touch(const kerf_box *box, const kerf_plane *plane)
{
    double middle[3], reach = plane->size * KERF_ERROR_BOUND;
    for (int k = 0; k < 3; k++) {
        middle[k] = 0.5 * ((double)box->low[k] + box->high[k]);
        reach += fabs(kerf_plane_coefficients(plane).normal[k] * (box->high[k] - middle[k]));
    }
    return fabs(kerf_plane_height(plane, middle)) <= reach;
}

/* Sets a wide plane's doubles, from those of any scale. */
void kerf_describe_wide(kerf_derived_plane *derived, const double normal[3], double offset,
                        double reach);

#endif
