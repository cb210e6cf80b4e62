/* Takes a cluster of a model's triangles and another brush, and gives the triangles that the
 * brush's surface may touch. */
#ifndef KERF_CSG_BOUNDARY_TOUCH_H
#define KERF_CSG_BOUNDARY_TOUCH_H

#include "csg/shapes/solid.h"

/* Some triangles of a cluster, in the world's steps. */
typedef struct kerf_placed_cluster {
    const kerf_placement *placement;
    uint32_t first;
    const kerf_model_triangle *triangles;
    kerf_box boxes[KERF_CLUSTER_SIZE];
    /* By their local numbers: a bit for each triangle at a point, and if there is any, its place.
     */
    uint32_t point_count;
    uint64_t users[KERF_CLUSTER_CORNERS];
    double at[KERF_CLUSTER_CORNERS][3];
} kerf_placed_cluster;

void kerf_place_cluster(kerf_placed_cluster *placed, const kerf_placement *placement,
                        uint32_t first, uint64_t triangles);

/* Of some of the placed triangles. One that is left out has no point on the brush's surface. The
 * answer for each is the same on every platform, and whichever others are asked about. */
uint64_t kerf_find_touched(const kerf_placed_cluster *placed, uint64_t triangles,
                           const kerf_solid *solid);

#endif
