/* Takes a patch and the brushes around it, and gives the patch its outline: the part of it that
 * lies on the solid's boundary, as corners, edges and triangles.
 *
 * These functions return false if memory ran out. Threads may run them at once on different
 * patches. */
#ifndef KERF_CSG_BOUNDARY_EVALUATE_H
#define KERF_CSG_BOUNDARY_EVALUATE_H

#include "csg/boundary/cache.h"
#include "csg/boundary/slicer.h"
#include "csg/boundary/stitch.h"

/* Work that has yet to be reported. */
typedef struct kerf_patch_stats {
    uint32_t patches_made, patches_classified;
    uint64_t pairs_rejected, pairs_clipped;
    kerf_brush first_classified;
    uint64_t first_order;
} kerf_patch_stats;

/* What one thread needs to work on patches. */
typedef struct kerf_patch_scratch {
    kerf_pool *pool; /* in which the results are allocated */
    kerf_patch_stats stats;
    kerf_classifier classifier;
    kerf_pieces pieces;
    kerf_slicer slicer;
    kerf_tracer tracer;
    kerf_stitcher stitcher;
    kerf_solid_builder builder;
} kerf_patch_scratch;

/* Makes a brush's surface, tiles its sides, and evaluates those that need no tiles. */
bool kerf_build_surface(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                        kerf_new_brush *entry);

/* The same for one side of a new surface. The classifier has gathered the brushes around it, and
 * its `found` holds those that kerf_keep_small keeps. */
bool kerf_build_side(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                     kerf_surface *surface, kerf_patch *patch);

/* Counts a patch of that brush as classified. */
void kerf_count_patch(kerf_patch_stats *stats, const kerf_tree_node *brush);

/* Does nothing unless the patch is stale. It `prefetches` where the brushes around the patch are
 * unlikely to be in the processor's cache. */
bool kerf_evaluate_patch(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                         kerf_patch_ref ref, bool prefetches);

#endif
