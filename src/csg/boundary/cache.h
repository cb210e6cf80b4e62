/* The patch cache, and the lists of jobs that will bring it up to date.
 *
 * Changes add to the lists (invalidate.h), an update works through them (boundary.h), and the
 * output stage reads the last to learn which patches have changed. Nothing here touches the mesh,
 * so an update can stop or fail at any point.
 *
 * No function here can fail. When memory runs out, it sets `starts_over`. */
#ifndef KERF_CSG_BOUNDARY_CACHE_H
#define KERF_CSG_BOUNDARY_CACHE_H

#include "csg/boundary/surface.h"

/* A tile, or a block's faces that have none, or a cluster with its triangles that have none. */
typedef struct kerf_job {
    kerf_surface *surface;
    kerf_tile *tile;  /* or NULL */
    uint32_t index;   /* of the tile's face, of the block, or of the cluster */
    uint32_t outcome; /* set by a job that classifies: see evaluate.h */
} kerf_job;

typedef struct kerf_job_list {
    KERF_ARRAY(kerf_job) jobs;
    uint32_t done;
} kerf_job_list;

static inline bool kerf_is_list_done(const kerf_job_list *list)
{
    return list->done == list->jobs.count;
}

static inline bool kerf_is_job_retired(const kerf_job *job)
{
    return job->surface->is_retired || (job->tile && job->tile->patch.flags & KERF_IS_RETIRED);
}

/* Some corners that have come or gone, and lie close together. */
typedef struct kerf_corner_run {
    kerf_float_box bounds;
    const kerf_oriented_box *oriented; /* holds them too, or is NULL */
    uint32_t count, turn;              /* see kerf_shard */
} kerf_corner_run;

/* The part of the cache that one thread changes. */
typedef struct kerf_shard {
    /* The heap of surfaces, tiles and outlines. A thread frees into its own pool, whichever pool
     * the block came from. */
    kerf_pool pool;
    uint32_t patch_count;               /* modulo 2^32: only the sum of all is right */
    KERF_ARRAY(kerf_mesh_slot) vacated; /* the slots of what has gone or changed */
    /* Other patches' edges may pass through these, and then need stitching again. */
    KERF_ARRAY(kerf_float_point) corners;
    KERF_ARRAY(kerf_corner_run) runs;
    bool has_open_run; /* the last may get more corners, until work on another block or tile begins
                        */
    /* When that work would come on one thread. The runs are read in that order, so that the mesh is
     * laid out in the same way however many there are. */
    uint32_t turn;
    KERF_ARRAY(uint32_t) table; /* scratch memory for comparing outlines */
    bool failed;
} kerf_shard;

typedef struct kerf_patch_cache {
    const kerf_allocator *allocator;
    kerf_grid grid;
    kerf_shard *shards; /* one for each thread */
    uint32_t shard_count;

    bool starts_over; /* memory has run out. Nothing else here, and no patch, can be trusted */
    bool is_full;     /* it started over, and the mesh has not been written since */
    bool is_fresh;    /* nor has anything been stitched since */

    KERF_ARRAY(kerf_patch_ref)
    to_count; /* split patches that may now want another split, or none */
    kerf_job_list to_classify, to_stitch;
    kerf_split *to_clear; /* retired, with their tiles still in them */

    /* These are freed at the end, since the lists may still name them. */
    kerf_surface *retired_surfaces;
    kerf_split *retired_splits;
} kerf_patch_cache;

/* Forgets every patch, so that the cache starts over. The first keeps the memory. */
void kerf_cache_reset(kerf_patch_cache *cache);
void kerf_cache_release(kerf_patch_cache *cache);

/* Call once the mesh has taken the changes. It empties the lists, and frees what has been retired.
 */
void kerf_cache_finish(kerf_patch_cache *cache);

/* ---- Jobs ---- */

/* A stray triangle has two surfaces. */
enum { KERF_MOST_JOB_PATCHES = 2 * KERF_CLUSTER_SIZE };

/* Lists those of a job's patches that have an outline or a split, and returns how many there are.
 */
uint32_t kerf_list_shown(const kerf_job *job, kerf_patch_ref refs[KERF_MOST_JOB_PATCHES]);

/* NULL unless the job is of one. */
static inline kerf_cluster *kerf_cluster_of_job(const kerf_job *job)
{
    return job->surface->kind == KERF_OF_MODEL ? &kerf_surface_clusters(job->surface)[job->index]
                                               : NULL;
}

/* Notes that a job has left the list, so that it can be queued again. */
void kerf_start_classify_job(const kerf_job *job);

/* ---- Queueing ---- */

/* `flags` is KERF_IS_STALE, KERF_NEEDS_COUNTING or both. The patch is not split. */
void kerf_queue_classifying(kerf_patch_cache *cache, kerf_patch_ref ref, uint32_t flags);
void kerf_queue_stitching(kerf_patch_cache *cache, kerf_patch_ref ref);

/* Each does nothing if the job is in that list already. */
void kerf_queue_classify_job(kerf_patch_cache *cache, kerf_job job);
void kerf_queue_stitch_job(kerf_patch_cache *cache, kerf_job job);

/* Gives a brush that has none its surface, if it could show, and queues all of that. */
void kerf_queue_brush(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_tree_node *brush);

/* Queues a cluster, of which what overlaps `box` is stale. */
void kerf_queue_cluster(kerf_patch_cache *cache, kerf_surface *surface, uint32_t cluster,
                        const kerf_box *box);

/* Queues every tile of a patch that has just been split. */
void kerf_queue_tiles(kerf_patch_cache *cache, kerf_patch_ref ref);

/* ---- Giving up ---- */

/* Each notes a slot of the mesh that the next commit is to free. */
void kerf_vacate_slot(kerf_shard *shard, kerf_mesh_slot slot);
void kerf_vacate_outline(kerf_shard *shard, kerf_outline *outline);

#endif
