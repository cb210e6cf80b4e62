/* Lets into a patch's edges every corner that lies exactly on them, so that no T-junction is left.
 */
#ifndef KERF_CSG_STITCH_H
#define KERF_CSG_STITCH_H

#include "csg/index.h"
#include "csg/surface.h"

typedef struct kerf_seam kerf_seam;
typedef struct kerf_corner_source kerf_corner_source;

typedef struct kerf_spot {
    float at[3];
} kerf_spot;

typedef struct kerf_stitcher {
    kerf_pool *pool;
    const kerf_index *index;
    uint32_t grid;
    const kerf_surface *surface;      /* in */
    KERF_ARRAY(kerf_patch *) patches; /* in: some of its patches that have outlines */

    float low[3], high[3];
    kerf_pointer_array brushes;
    KERF_ARRAY(float) x, y, z; /* of the corners nearby */
    KERF_ARRAY(kerf_corner_source) sources;
    KERF_ARRAY(kerf_seam) seams;
    KERF_ARRAY(kerf_spot) stitches, vertices;
    KERF_ARRAY(kerf_corner_triple) triangles;
    KERF_ARRAY(uint32_t) found, seam_order, first_seams;
} kerf_stitcher;

void kerf_stitcher_release(kerf_stitcher *stitcher);

/* Sets `needs_writing` on each patch whose stitching changed. No outline in the world may be stale.
 * False: out of memory. */
bool kerf_stitch(kerf_stitcher *stitcher);

#endif
