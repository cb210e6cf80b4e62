/* Adds to the lists of jobs, and frees what has been retired. */
#include "csg/boundary/cache.h"

void kerf_cache_reset(kerf_patch_cache *cache)
{
    for (kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count; shard++) {
        kerf_pool_reset(&shard->pool);
        shard->patch_count = shard->vacated.count = shard->corners.count = shard->runs.count = 0;
        shard->failed = false;
        shard->turn = 0;
    }
    cache->starts_over = false;
    cache->is_full = cache->is_fresh = true;
    cache->to_count.count = cache->to_classify.jobs.count = cache->to_stitch.jobs.count = 0;
    cache->to_classify.done = cache->to_stitch.done = 0;
    cache->to_clear = cache->retired_splits = NULL;
    cache->retired_surfaces = NULL;
}

void kerf_cache_release(kerf_patch_cache *cache)
{
    kerf_cache_reset(cache);
    for (kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count; shard++) {
        kerf_pool_trim(&shard->pool);
        KERF_RELEASE(cache->allocator, &shard->vacated);
        KERF_RELEASE(cache->allocator, &shard->corners);
        KERF_RELEASE(cache->allocator, &shard->runs);
        KERF_RELEASE(cache->allocator, &shard->table);
    }
    KERF_RELEASE(cache->allocator, &cache->to_count);
    KERF_RELEASE(cache->allocator, &cache->to_classify.jobs);
    KERF_RELEASE(cache->allocator, &cache->to_stitch.jobs);
}

/* ---- Jobs ---- */

uint32_t kerf_list_shown(const kerf_job *job, kerf_patch_ref refs[KERF_MOST_JOB_PATCHES])
{
    kerf_surface *surface = job->surface;
    uint32_t count = 0;
    if (job->tile) {
        refs[0] = (kerf_patch_ref){surface, &job->tile->patch, job->index};
        return job->tile->patch.outline != NULL;
    }
    if (surface->kind == KERF_OF_MODEL) {
        for (kerf_surface *own = kerf_cluster_of_job(job)->surfaces; own;
             own = kerf_triangle_of(own)->next) {
            KERF_ASSERT(count < KERF_MOST_JOB_PATCHES);
            refs[count] = (kerf_patch_ref){own, kerf_surface_patches(own), 0};
            count += refs[count].patch->outline != NULL;
        }
        return count;
    }
    for (uint32_t left = kerf_surface_blocks(surface)[job->index].shown; left; left &= left - 1) {
        const uint32_t face = job->index * KERF_BLOCK_SIZE + kerf_lowest_bit(left);
        refs[count++] = (kerf_patch_ref){surface, &kerf_surface_patches(surface)[face], face};
    }
    return count;
}

static bool *classify_flag(const kerf_job *job)
{
    return job->surface->kind == KERF_OF_MODEL
               ? &kerf_cluster_of_job(job)->has_classify_job
               : &kerf_surface_blocks(job->surface)[job->index].has_classify_job;
}

void kerf_start_classify_job(const kerf_job *job)
{
    if (job->tile) {
        job->tile->patch.flags &= (uint8_t)~KERF_HAS_CLASSIFY_JOB;
    } else {
        *classify_flag(job) = false;
    }
}

/* ---- Queueing ---- */

static void push(kerf_patch_cache *cache, kerf_job_list *list, kerf_job job)
{
    cache->starts_over |= !KERF_PUSH(cache->allocator, &list->jobs, job);
}

/* Sets a tile's bit or else the flag, and returns whether it was clear. */
static bool claim(kerf_tile *tile, uint32_t bit, bool *flag)
{
    const bool was_clear = tile ? !(tile->patch.flags & bit) : !*flag;
    if (tile) {
        tile->patch.flags |= (uint8_t)bit;
    } else {
        *flag = true;
    }
    return was_clear;
}

void kerf_queue_classify_job(kerf_patch_cache *cache, kerf_job job)
{
    bool *flag = job.tile ? NULL : classify_flag(&job);
    if (claim(job.tile, KERF_HAS_CLASSIFY_JOB, flag)) {
        push(cache, &cache->to_classify, job);
    }
}

/* The triangles of one cluster have much the same neighbours, and so are stitched together. */
void kerf_queue_stitch_job(kerf_patch_cache *cache, kerf_job job)
{
    if (!job.tile && job.surface->kind == KERF_OF_TRIANGLE) {
        job = (kerf_job){job.surface->brush->surface,
                         .index = kerf_triangle_of(job.surface)->triangle / KERF_CLUSTER_SIZE};
    }
    bool *flag = job.tile ? NULL
                 : job.surface->kind == KERF_OF_MODEL
                     ? &kerf_surface_clusters(job.surface)[job.index].has_stitch_job
                     : &kerf_surface_blocks(job.surface)[job.index].has_stitch_job;
    if (claim(job.tile, KERF_HAS_STITCH_JOB, flag)) {
        push(cache, &cache->to_stitch, job);
    }
}

static kerf_job job_of(kerf_patch_ref ref)
{
    kerf_tile *tile = kerf_tile_of(ref);
    return (kerf_job){ref.surface, tile, tile ? ref.face : ref.face / KERF_BLOCK_SIZE, 0};
}

void kerf_queue_classifying(kerf_patch_cache *cache, kerf_patch_ref ref, uint32_t flags)
{
    KERF_ASSERT(!ref.patch->is_split);
    ref.patch->flags |= (uint8_t)flags;
    kerf_queue_classify_job(cache, job_of(ref));
}

void kerf_queue_stitching(kerf_patch_cache *cache, kerf_patch_ref ref)
{
    ref.patch->flags |= KERF_NEEDS_STITCHING;
    kerf_queue_stitch_job(cache, job_of(ref));
}

void kerf_queue_cluster(kerf_patch_cache *cache, kerf_surface *surface, uint32_t cluster,
                        const kerf_box *box)
{
    kerf_box_add(&kerf_surface_clusters(surface)[cluster].stale_box, box);
    kerf_surface_clusters(surface)[cluster].is_stale = true;
    kerf_queue_classify_job(cache, (kerf_job){surface, .index = cluster});
}

void kerf_queue_brush(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_tree_node *brush)
{
    KERF_ASSERT(!brush->surface);
    if (!kerf_box_overlaps(&brush->box, kerf_solid_box(brushes))) {
        return;
    }
    kerf_surface *surface = brush->surface = kerf_surface_create(&cache->shards->pool, brush);
    cache->starts_over |= !surface;
    cache->shards->patch_count += surface ? surface->count : 0;
    for (uint32_t i = 0; surface && brush->is_model && i < surface->count; i++) {
        kerf_queue_cluster(cache, surface, i, &brush->box);
    }
    for (uint32_t i = 0; surface && i < kerf_block_count(surface); i++) {
        kerf_queue_classify_job(cache, (kerf_job){surface, .index = i});
    }
}

void kerf_queue_tiles(kerf_patch_cache *cache, kerf_patch_ref ref)
{
    ref.patch->flags &= (uint8_t)~KERF_HAS_NEW_TILES;
    for (int i = 0; i < 2; i++) {
        const kerf_patch_ref half = {ref.surface, &ref.patch->split->halves[i].patch, ref.face};
        if (half.patch->is_split) {
            kerf_queue_tiles(cache, half);
        } else {
            kerf_queue_classifying(cache, half, KERF_IS_STALE);
        }
    }
}

/* ---- Giving up ---- */

void kerf_vacate_slot(kerf_shard *shard, kerf_mesh_slot slot)
{
    shard->failed |=
        slot.vertices.count > 0 && !KERF_PUSH(shard->pool.allocator, &shard->vacated, slot);
}

void kerf_vacate_outline(kerf_shard *shard, kerf_outline *outline)
{
    if (outline->is_written) {
        kerf_mesh_slot slot = kerf_slot_in_use(outline);
        if (outline->is_padded) {
            slot.vertices.count = kerf_padded(slot.vertices.count);
            slot.triangles.count = kerf_padded(slot.triangles.count);
        }
        kerf_vacate_slot(shard, slot);
    }
    outline->is_written = false;
}

void kerf_cache_finish(kerf_patch_cache *cache)
{
    cache->is_full = false;
    cache->to_stitch.jobs.count = cache->to_stitch.done = 0;
    KERF_TRIM(cache->allocator, &cache->to_stitch.jobs, 0);
    for (kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count; shard++) {
        shard->vacated.count = 0;
        KERF_TRIM(cache->allocator, &shard->vacated, 0);
        KERF_TRIM(cache->allocator, &shard->corners, 0);
        kerf_pool_trim(&shard->pool);
    }
    while (cache->retired_surfaces) {
        kerf_surface *surface = cache->retired_surfaces;
        cache->retired_surfaces = surface->next_retired;
        kerf_pool_give(&cache->shards->pool, surface, kerf_surface_bytes(surface));
    }
    while (cache->retired_splits) {
        kerf_split *split = cache->retired_splits;
        cache->retired_splits = split->next;
        kerf_pool_give(&cache->shards->pool, split, sizeof *split);
    }
}
