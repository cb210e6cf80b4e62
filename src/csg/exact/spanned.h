/* Planes that are spanned by three points, as a model's are.
 *
 * A model is placed by an exact integer map, so its corners are fine points, and a triangle's plane
 * is the one through them. Its normal then has up to 125 bits, and its offset 188. Such a wide
 * plane keeps only its points and some doubles for the filter. The integers are worked out when the
 * filter fails, and no shared point proves a tie. A spanned plane that is axial and on the grid is
 * narrow too, and takes the quick paths. */
#ifndef KERF_CSG_EXACT_SPANNED_H
#define KERF_CSG_EXACT_SPANNED_H

#include "csg/exact/geometry.h"

/* The points must not be in line. */
void kerf_span_plane(kerf_spanned_plane *plane, const kerf_fine_point *a, const kerf_fine_point *b,
                     const kerf_fine_point *c);

/* The plane through the edge from `a` to `b` of a polygon in `face`, with the polygon inside it. */
void kerf_span_edge(kerf_spanned_plane *plane, const kerf_plane *face, const kerf_fine_point *a,
                    const kerf_fine_point *b);

/* The plane through a point whose inside is below it on the axis. */
void kerf_span_across(kerf_spanned_plane *plane, int axis, const kerf_fine_point *at);

static inline size_t kerf_plane_bytes(const kerf_plane *plane)
{
    return plane->is_spanned ? sizeof(kerf_spanned_plane) : sizeof(kerf_plane);
}

/* Copies a plane of either kind, or its reverse, into that many bytes. */
kerf_plane *kerf_copy_plane(void *memory, const kerf_plane *plane, bool is_reversed);

static inline bool kerf_is_same_fine_point(const kerf_fine_point *a, const kerf_fine_point *b)
{
    return ((a->at[0] ^ b->at[0]) | (a->at[1] ^ b->at[1]) | (a->at[2] ^ b->at[2])) == 0;
}

/* In steps. Each coordinate has had three roundings. */
static inline void kerf_fine_to_steps(const kerf_fine_point *point, double at[3])
{
    for (int k = 0; k < 3; k++) {
        at[k] = (double)point->at[k] * (1.0 / KERF_FINE);
    }
}

/* Makes the point where three planes are known to meet in a fine point. */
void kerf_point_at(kerf_point *point, const kerf_fine_point *at, const kerf_plane *a,
                   const kerf_plane *b, const kerf_plane *c);

/* A fine point as the meeting of three planes across the axes. It must stay where it was made. */
typedef struct kerf_fine_meeting {
    kerf_point point;
    kerf_spanned_plane planes[3];
} kerf_fine_meeting;

void kerf_meet_at(kerf_fine_meeting *meeting, const kerf_fine_point *at);

/* The fine point that spans all three of a point's planes, and so is that point, or NULL. */
const kerf_fine_point *kerf_fine_point_of(const kerf_point *point);

/* 1 outside the plane, 0 on it, -1 inside. */
int kerf_fine_side(const kerf_fine_point *point, const kerf_plane *plane);

static inline bool kerf_point_is_wide(const kerf_point *point)
{
    return point->planes[0]->is_wide | point->planes[1]->is_wide | point->planes[2]->is_wide;
}

/* What predicates.h does where one of the planes is wide. For the first, the point has its planes
 * already. */
void kerf_meet_wide(kerf_point *point);
int kerf_wide_match(const kerf_plane *a, const kerf_plane *b);
int kerf_wide_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c);
int kerf_wide_side(const kerf_point *point, const kerf_plane *plane);
int kerf_wide_order(const kerf_point *a, const kerf_point *b, int axis);

#endif
