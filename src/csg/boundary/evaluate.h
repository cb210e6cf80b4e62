/* Takes patches and the brushes around them, and gives each patch its outline: the part of it that
 * lies on the solid's boundary, as corners, edges and triangles. Threads may do this at once for
 * different jobs. Each function that returns a bool returns false if memory ran out. */
#ifndef KERF_CSG_BOUNDARY_EVALUATE_H
#define KERF_CSG_BOUNDARY_EVALUATE_H

#include "csg/boundary/slicer.h"
#include "csg/boundary/stitch.h"
#include "csg/boundary/tiles.h"

/* Work that has yet to be reported. */
typedef struct kerf_patch_stats {
    uint32_t patches_classified;
    uint64_t pairs_rejected, pairs_clipped;
    kerf_brush first_classified;
    uint64_t first_order;
} kerf_patch_stats;

/* What one thread needs to work on patches. */
typedef struct kerf_patch_scratch {
    const kerf_brushes *brushes;
    const kerf_patch_cache *cache;
    kerf_shard *shard; /* in which the results are allocated */
    kerf_patch_stats stats;
    kerf_tiler tiler;
    kerf_classifier classifier;
    kerf_pieces pieces;
    kerf_slicer slicer;
    kerf_tracer tracer;
    kerf_stitcher stitcher;
} kerf_patch_scratch;

/* The shard is all zero. The scratch memory may not move afterwards. */
void kerf_patch_scratch_start(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                              const kerf_patch_cache *cache, kerf_shard *shard);

/* Leaves the shard alone. */
void kerf_patch_scratch_release(kerf_patch_scratch *scratch);

/* What came of a job, as bits. */
enum {
    KERF_SOME_CHANGED = 1,    /* it needs a job to stitch it */
    KERF_SOME_TILED = 2,      /* some patches have new tiles */
    KERF_SOME_LEFT = 4,       /* the budget was spent before it was done */
    KERF_SEEMS_REDUNDANT = 8, /* it is of a new cutter in a deep pile, and none of it shows */
    KERF_SORTED_OUT = 16      /* it is a cluster: see clusters.h */
};

/* Counts, tiles and evaluates those patches of a block's job or a tile's that need it. It spends
 * from the budget itself. */
bool kerf_evaluate_job(kerf_patch_scratch *scratch, kerf_job *job, kerf_work_budget *budget);

/* The same for a triangle's new surface. The classifier has gathered the brushes around it, and has
 * its conditions. The tiler has listed those that are small. */
bool kerf_evaluate_triangle(kerf_patch_scratch *scratch, kerf_surface *surface);

/* Finds what shows of a face in a box after every edit so far, and leaves the cache alone. The
 * caller frees the outline, which may be NULL, into the shard. Only its floats and edges may be
 * read. */
bool kerf_evaluate_latest(kerf_patch_scratch *scratch, const kerf_face *face, const kerf_box *box,
                          kerf_outline **outline);

/* Returns the convex pieces of a face, strictly within a box, that meet the classifier's
 * conditions. The pieces' `failed` says whether memory ran out. */
uint32_t kerf_classify_in_box(kerf_patch_scratch *scratch, const kerf_face *face,
                              const kerf_box *box, const kerf_plane walls[6]);

/* Counts a patch of that brush as classified. */
void kerf_count_classified(kerf_patch_stats *stats, const kerf_tree_node *brush);

#endif
