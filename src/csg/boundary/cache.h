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

/* ---- Queueing. If memory runs out, the next update starts over ---- */

static inline void kerf_queue(kerf_patch_cache *cache, kerf_patch_ref_array *list, bool *is_queued,
                              kerf_patch_ref ref)
{
    if (!*is_queued) {
        *is_queued = true;
        cache->work.starts_over |= !KERF_PUSH(cache->allocator, list, ref);
    }
}

static inline void kerf_queue_stitching(kerf_patch_cache *cache, kerf_patch_ref ref)
{
    kerf_queue(cache, &cache->work.to_stitch, &ref.patch->needs_stitching, ref);
}

static inline void kerf_queue_classifying(kerf_patch_cache *cache, kerf_patch_ref ref)
{
    ref.patch->is_stale = true;
    kerf_queue(cache, &cache->work.to_classify, &ref.patch->needs_classifying, ref);
    kerf_queue_stitching(cache, ref);
}

/* Queues a brush that has no surface, if it could show. */
void kerf_queue_brush(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_tree_node *brush);

/* Queues a cluster, of which what overlaps `box` is stale. */
void kerf_queue_cluster(kerf_patch_cache *cache, kerf_surface *surface, kerf_cluster *cluster,
                        const kerf_box *box);

/* Queues every cluster of a model's new surface. */
void kerf_queue_clusters(kerf_patch_cache *cache, kerf_surface *surface);

/* Queues every tile of a patch to be classified and stitched. */
void kerf_queue_tiles(kerf_patch_cache *cache, kerf_surface *surface, kerf_patch *patch);

/* ---- Retiring ---- */

/* Leaves the patch with no tile, outline or slot, and uncounted. */
void kerf_clear_patch(kerf_patch_cache *cache, kerf_surface *surface, kerf_patch *patch);
void kerf_retire_surface(kerf_patch_cache *cache, kerf_surface *surface);
void kerf_retire_brush(kerf_patch_cache *cache, kerf_tree_node *brush);

/* Frees the surfaces and tiles that edits retired. No list may name them any more. */
void kerf_free_retired(kerf_patch_cache *cache);

#endif
