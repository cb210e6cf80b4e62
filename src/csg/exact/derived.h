/* Planes that are derived from something else: spanned by three points, as a model's are, or
 * carried out of a lattice, or both.
 *
 * A model is placed by an exact integer map, so its corners are fine points, and a triangle's plane
 * is the one through them. Its normal then has up to 125 bits, and its offset 188. Such a wide
 * plane keeps only what it came from, and some doubles for the filter. The integers are worked out
 * when the filter fails, and nothing that the planes have in common proves a tie. A derived plane
 * that fits machine words can be narrow too, and takes the quick paths.
 *
 * A fine point lies in a lattice or, where that is NULL, in the world. */
#ifndef KERF_CSG_EXACT_DERIVED_H
#define KERF_CSG_EXACT_DERIVED_H

#include "csg/exact/lattice.h"

/* The points must not be in line. */
void kerf_span_plane(kerf_derived_plane *plane, const kerf_lattice *lattice,
                     const kerf_fine_point *a, const kerf_fine_point *b, const kerf_fine_point *c);

/* The plane through the edge from `a` to `b` of a polygon in `face`, with the polygon inside it. */
void kerf_span_edge(kerf_derived_plane *plane, const kerf_derived_plane *face,
                    const kerf_fine_point *a, const kerf_fine_point *b);

/* The plane through a point whose inside is below it on the axis. */
void kerf_span_across(kerf_derived_plane *plane, const kerf_lattice *lattice, int axis,
                      const kerf_fine_point *at);

static inline size_t kerf_plane_bytes(const kerf_plane *plane)
{
    return plane->is_derived ? sizeof(kerf_derived_plane) : sizeof(kerf_plane);
}

/* Copies a plane of either kind, or its reverse, into that many bytes. The copy has no share of
 * its lattice. */
kerf_plane *kerf_copy_plane(void *memory, const kerf_plane *plane, bool is_reversed);

static inline bool kerf_is_same_fine_point(const kerf_fine_point *a, const kerf_fine_point *b)
{
    return ((a->at[0] ^ b->at[0]) | (a->at[1] ^ b->at[1]) | (a->at[2] ^ b->at[2])) == 0;
}

static inline bool kerf_is_spanned_by(const kerf_plane *plane, const kerf_lattice *lattice,
                                      const kerf_fine_point *point)
{
    if (!plane->is_spanned || kerf_lattice_of(plane) != lattice) {
        return false;
    }
    const kerf_fine_point *points = kerf_derived(plane)->points;
    return kerf_is_same_fine_point(&points[0], point) ||
           kerf_is_same_fine_point(&points[1], point) || kerf_is_same_fine_point(&points[2], point);
}

/* In the steps of its own lattice. Each coordinate has had three roundings. */
static inline void kerf_fine_to_own_steps(const kerf_fine_point *point, double at[3])
{
    for (int k = 0; k < 3; k++) {
        at[k] = (double)point->at[k] * (1.0 / KERF_FINE);
    }
}

/* Sets exactly those coordinates that are whole steps, and returns a bit for each. */
static inline uint32_t kerf_notice_steps(const kerf_fine_point *point, double at[3])
{
    uint32_t integer_axes = 0;
    for (int k = 0; k < 3; k++) {
        const int64_t steps = point->at[k] / KERF_FINE;
        if (steps * KERF_FINE == point->at[k]) {
            at[k] = (double)steps;
            integer_axes |= 1u << k;
        }
    }
    return integer_axes;
}

/* In the world's steps. Returns what a kerf_point would have as its `error`. */
float kerf_fine_in_lattice(const kerf_lattice *lattice, const kerf_fine_point *point, double at[3]);

static inline float kerf_fine_to_steps(const kerf_lattice *lattice, const kerf_fine_point *point,
                                       double at[3])
{
    if (lattice) {
        return kerf_fine_in_lattice(lattice, point, at);
    }
    kerf_fine_to_own_steps(point, at);
    return 0;
}

/* Makes the point where three planes are known to meet in a fine point of the first
 * one's lattice. */
void kerf_point_at(kerf_point *point, const kerf_fine_point *at, const kerf_plane *a,
                   const kerf_plane *b, const kerf_plane *c);

/* A fine point as the meeting of three planes across the axes. It must stay where it was made. */
typedef struct kerf_fine_meeting {
    kerf_point point;
    kerf_derived_plane planes[3];
} kerf_fine_meeting;

void kerf_meet_at(kerf_fine_meeting *meeting, const kerf_lattice *lattice,
                  const kerf_fine_point *at);

/* The fine point that spans all three of a point's planes, and so is that point, or NULL. */
const kerf_fine_point *kerf_fine_point_of(const kerf_point *point);

/* 1 outside the plane, 0 on it, -1 inside. */
int kerf_fine_side(const kerf_lattice *lattice, const kerf_fine_point *point,
                   const kerf_plane *plane);

static inline bool kerf_point_is_wide(const kerf_point *point)
{
    return point->planes[0]->is_wide | point->planes[1]->is_wide | point->planes[2]->is_wide;
}

/* Makes the point where three planes meet, of which one or more are wide. */
void kerf_meet_wide(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                    const kerf_plane *c);

#endif
