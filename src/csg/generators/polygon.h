/* A polygon with holes, snapped to the grid: the cap of an extrusion, or the outline of a lathe. */
#ifndef KERF_CSG_GENERATORS_POLYGON_H
#define KERF_CSG_GENERATORS_POLYGON_H

#include "base/sort.h"

#include <kerf/model.h>

/* The cosine of 35 degrees. A contour that turns by less than that at a corner is shaded smooth. */
#define KERF_CREASE_COSINE 0.8191520442889918

/* An edge has the number of the corner that it leaves. The polygon is on its left. */
typedef struct kerf_polygon_corner {
    int64_t u, v; /* in steps */
    uint32_t previous, next;
} kerf_polygon_corner;

/* The outline runs anticlockwise and the holes clockwise. Each contour turns at every corner. */
typedef struct kerf_polygon {
    const kerf_allocator *allocator;
    uint32_t grid;
    KERF_ARRAY(kerf_polygon_corner) corners;
    uint32_t outline_count;       /* the outline's corners come first */
    kerf_keyed_array sweep_order; /* the corners' indices, ascending by u and then v */
} kerf_polygon;

/* Checks the pointers, the counts, and that every number is finite. */
kerf_status kerf_contours_check(const kerf_contour *outline, const kerf_contour *holes,
                                uint32_t hole_count);

/* Fills a polygon that has only its allocator and grid, from contours that passed the check. It
 * leaves out repeated points, points in line with their neighbours, and holes with no area. It does
 * not look for crossings. */
kerf_status kerf_polygon_read(kerf_polygon *polygon, const kerf_contour *outline,
                              const kerf_contour *holes, uint32_t hole_count);

void kerf_polygon_release(kerf_polygon *polygon);

/* 1 if the corners turn anticlockwise, -1 if clockwise, and 0 if they are in line. It is exact,
 * since a difference is under 2^31 and so a product is under 2^62. */
static inline int kerf_corner_turn(const kerf_polygon_corner *a, const kerf_polygon_corner *b,
                                   const kerf_polygon_corner *c)
{
    int64_t left = (b->u - a->u) * (c->v - a->v), right = (b->v - a->v) * (c->u - a->u);
    return (left > right) - (left < right);
}

/* Whether `a` comes first by u, and then by v. */
static inline bool kerf_corner_precedes(const kerf_polygon_corner *a, const kerf_polygon_corner *b)
{
    return a->u != b->u ? a->u < b->u : a->v < b->v;
}

/* In units. */
void kerf_polygon_position(const kerf_polygon *polygon, uint32_t corner, double position[2]);

/* An edge's outward normal, which is as long as the edge is in units. Returns that length. */
double kerf_polygon_edge_normal(const kerf_polygon *polygon, uint32_t edge, double normal[2]);

/* The sum of the normals of a corner's two edges. The longer edge counts for more, so a long wall
 * between rounded corners still looks flat. */
void kerf_polygon_corner_normal(const kerf_polygon *polygon, uint32_t corner, double normal[2]);

/* Whether the contour turns by 35 degrees or more there. */
bool kerf_polygon_is_crease(const kerf_polygon *polygon, uint32_t corner);

#endif
