/* Takes some patches with outlines, and gives each a stitching: its triangles, divided at the
 * corners of other patches that lie within its edges, so that no T-junction is left. Where a brush
 * is smoothed by angle, the stitching also has the normals of the vertices. */
#ifndef KERF_CSG_BOUNDARY_STITCH_H
#define KERF_CSG_BOUNDARY_STITCH_H

#include "csg/boundary/cache.h"
#include "csg/boundary/seams.h"
#include "csg/boundary/smooth.h"

typedef struct kerf_stitched_edge kerf_stitched_edge;

typedef struct kerf_stitcher {
    kerf_shard *shard;
    kerf_seam_finder finder;
    kerf_smoother smoother;
    KERF_ARRAY(kerf_float_point) vertices;
    KERF_ARRAY(kerf_corner_triple) triangles;
    KERF_ARRAY(kerf_stitched_edge) edges;
    KERF_ARRAY(uint32_t) first_edges; /* from each corner */
} kerf_stitcher;

static inline float *kerf_stitching_normals(const kerf_stitching *stitching)
{
    return (float *)(kerf_stitching_triangles(stitching) + stitching->triangle_count);
}

void kerf_stitcher_release(kerf_stitcher *stitcher);

/* Stitches those of a job's patches that need it, and gives up the slot of each that changes.
 * Returns how many there were, or KERF_NONE if memory ran out. */
uint32_t kerf_stitch_job(kerf_stitcher *stitcher, const kerf_job *job);

#endif
