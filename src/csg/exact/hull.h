/* Takes some grid points, and gives their convex hull. */
#ifndef KERF_CSG_EXACT_HULL_H
#define KERF_CSG_EXACT_HULL_H

#include "base/sort.h"
#include "csg/exact/geometry.h"

/* A triangle of the hull, or one that was on the way to it. */
typedef struct kerf_facet {
    uint32_t corners[3];    /* anticlockwise from outside */
    uint32_t neighbours[3]; /* across the edge opposite each corner */
    int64_t normal[3];
    uint32_t
        face; /* the facet that stands for all in its plane. KERF_NONE: it is not of the hull */
    uint32_t first_outside;
    bool gone;
} kerf_facet;

typedef struct kerf_waiting_point kerf_waiting_point;

/* All zero but the allocator is ready. */
typedef struct kerf_hull {
    const kerf_allocator *allocator;
    KERF_ARRAY(kerf_grid_point) points; /* in; fewer than 2^20 */
    /* Out. Each face has the index of its facet, and they are in the order of their points. */
    KERF_ARRAY(kerf_facet) facets;
    kerf_keyed_array faces;

    KERF_ARRAY(kerf_waiting_point) waiting;
    KERF_ARRAY(uint32_t) visited;
} kerf_hull;

void kerf_hull_release(kerf_hull *hull);

/* KERF_EMPTY_BRUSH: the points span no volume. */
kerf_status kerf_find_hull(kerf_hull *hull);

#endif
