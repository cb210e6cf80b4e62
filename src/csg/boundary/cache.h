/* The patch cache, and the list of work that will bring it up to date.
 *
 * Edits add to the list (invalidate.h), an update works through it (boundary.h), and the output
 * stage reads it to learn which patches have changed. Nothing here touches the mesh, so an update
 * can stop or fail at any point, and more edits can come before it goes on. */
#ifndef KERF_CSG_BOUNDARY_CACHE_H
#define KERF_CSG_BOUNDARY_CACHE_H

#include "csg/boundary/surface.h"

typedef struct kerf_patch_ref {
    kerf_surface *surface;
    kerf_patch *patch; /* NULL stands for several of the surface's untiled sides */
} kerf_patch_ref;

typedef KERF_ARRAY(kerf_patch_ref) kerf_patch_ref_array;

/* A brush that waits for its surface. The other fields are set when that has been built. */
typedef struct kerf_new_brush {
    kerf_tree_node *brush;   /* NULL if it has gone again */
    kerf_surface *to_stitch; /* its surface, if an untiled side shows */
    bool has_tiles, has_clusters;
} kerf_new_brush;

/* What the next update has to do, in this order. */
typedef struct kerf_work_list {
    bool starts_over;      /* nothing else here, no patch and no index can be trusted */
    bool refreshes_solids; /* it also computes each brush's corners again */
    bool keeps_redundant;  /* it starts over, but the redundant cutters have missed no edit */
    bool is_full;          /* it started over, and has not finished since */
    kerf_patch_ref_array to_tile;
    KERF_ARRAY(kerf_new_brush) new_brushes;
    kerf_patch_ref_array clusters, to_classify, to_stitch;
    uint32_t built, sorted_out, classified, stitched; /* how much of the last four lists is done */
    uint32_t first_to_stitch;                         /* in the call that is under way */
    uint32_t brush_edits;
    KERF_ARRAY(kerf_mesh_slot) vacated; /* the slots of patches that have gone */
    kerf_surface *retired_surfaces;     /* freed at the end, since the lists may still name them */
    kerf_split *retired_splits;
} kerf_work_list;

typedef struct kerf_patch_cache {
    const kerf_allocator *allocator;
    /* The heap of surfaces, tiles and outlines. Each thread allocates from a pool of its own, and
     * frees into it, whichever pool the block came from. */
    kerf_pool *pools;
    uint32_t patch_count;
    kerf_work_list work;
    kerf_pointer_array found; /* scratch memory for searches of the index */
} kerf_patch_cache;

#endif
