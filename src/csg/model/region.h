/* A convex region of a plane, carried into a model's steps, to find the triangles that may meet it.
 * The tests are in doubles, and err only towards "may". */
#ifndef KERF_CSG_MODEL_REGION_H
#define KERF_CSG_MODEL_REGION_H

#include "csg/model/hierarchy.h"
#include "csg/model/placement.h"

enum { KERF_REGION_PLANES = 7 };

typedef struct kerf_region {
    const kerf_placement *placement;
    /* Its face, and then edges that it is inside. Any edge may be left out. */
    kerf_rough_plane planes[KERF_REGION_PLANES];
    uint32_t plane_count;
} kerf_region;

static inline void kerf_region_start(kerf_region *region, const kerf_placement *placement,
                                     const kerf_plane *face)
{
    region->placement = placement;
    region->planes[0] = kerf_plane_to_model(placement, face);
    region->plane_count = 1;
}

/* `inner_side` is the side of the plane that the region is on. */
void kerf_region_add_edge(kerf_region *region, const kerf_plane *edge, int inner_side);

/* For a search of the hierarchy; `user` is the region. */
kerf_box_filter kerf_region_may_meet_box;

/* False too for a triangle that is not solid. If it is true, `sides` gets the side of the face that
 * each of the triangle's corners is certainly on, or 0. */
bool kerf_region_may_meet(const kerf_region *region, uint32_t triangle, int sides[3]);

#endif
