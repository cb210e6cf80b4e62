/* A convex region of a plane, carried into a model's steps, to find the triangles that may meet it.
 * The tests are in doubles, and err only towards "may". */
#ifndef KERF_CSG_MODEL_REGION_H
#define KERF_CSG_MODEL_REGION_H

#include "csg/model/hierarchy.h"
#include "csg/model/placement.h"

enum { KERF_REGION_EDGES = 6 };

typedef struct kerf_region {
    const kerf_placement *placement;
    kerf_rough_plane face;
    kerf_rough_plane edges[KERF_REGION_EDGES]; /* it is inside each. Any may be left out */
    uint32_t edge_count;
} kerf_region;

static inline void kerf_region_start(kerf_region *region, const kerf_placement *placement,
                                     const kerf_plane *face)
{
    region->placement = placement;
    region->face = kerf_plane_to_model(placement, face);
    region->edge_count = 0;
}

/* `inner_side` is the side of the plane that the region is on. */
void kerf_region_add_edge(kerf_region *region, const kerf_plane *edge, int inner_side);

/* For a search of the hierarchy; `user` is the region. */
kerf_box_filter kerf_region_may_meet_box;

/* False too for a triangle that is not solid. If it is true, `sides` gets the side of the face that
 * each of the triangle's corners is certainly on, or 0. */
bool kerf_region_may_meet(const kerf_region *region, uint32_t triangle, int sides[3]);

#endif
