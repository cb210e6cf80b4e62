/* Each stage works through a list, so that a budget can interrupt it and the next call can take it
 * up where it stopped. Classifying and stitching, which are most of the work, are parallel loops.
 */
#include "csg/boundary/boundary.h"

#include "csg/boundary/changed_corners.h"
#include "csg/boundary/clusters.h"
#include "csg/boundary/retire.h"

#include <kerf/meter.h>

enum {
    SHARED_JOBS = 24,  /* so many are worth waking the other threads */
    MANY_CHANGES = 64, /* with more, and more than there are nodes, starting over is cheaper */
    SMALL_WASTE = 64 << 10,
    FEW_OPEN_CHANGES = 64
};

void kerf_boundary_start(kerf_boundary *boundary)
{
    kerf_brushes *brushes = boundary->brushes;
    kerf_patch_cache *cache = &boundary->cache;
    cache->allocator = brushes->allocator;
    cache->grid = brushes->grid;
    cache->shard_count = boundary->scheduler->threads.count;
    for (uint32_t i = 0; i < cache->shard_count; i++) {
        kerf_patch_scratch_start(&boundary->scratch[i], brushes, cache, &cache->shards[i]);
    }
    boundary->invalidator.marker.cache = cache;
    boundary->invalidator.marker.brushes = brushes;
    kerf_boundary_start_over(boundary, false);
}

/* ---- Starting over ---- */

void kerf_boundary_start_over(kerf_boundary *boundary, bool keeps_redundant)
{
    kerf_cache_reset(&boundary->cache);
    kerf_lose_index(boundary->brushes);
    boundary->brushes->keeps_redundant &= keeps_redundant;
    boundary->stage = KERF_SKIPPING;
    boundary->queued = KERF_NONE;
    boundary->changes = boundary->suspects.count = 0;
    for (uint32_t i = 0; i < boundary->cache.shard_count; i++) {
        boundary->scratch[i].stats = (kerf_patch_stats){0};
    }
}

/* A freed block can be reused only for one of its own size, so the way to give memory back is to
 * start over. That is done when three quarters of it lie unused, or when the world has lost an
 * eighth of its brushes and of its memory. */
bool kerf_boundary_is_wasteful(const kerf_boundary *boundary)
{
    const kerf_pool *pool = &boundary->brushes->pool;
    size_t handed_out = pool->held_bytes - pool->unused_bytes, used = pool->used_bytes;
    for (uint32_t i = 0; i < boundary->cache.shard_count; i++) {
        pool = &boundary->cache.shards[i].pool;
        handed_out += pool->held_bytes - pool->unused_bytes;
        used += pool->used_bytes;
    }
    const bool has_shrunk =
        boundary->brushes->tree.brush_count < boundary->most_brushes - boundary->most_brushes / 8;
    return boundary->cache.is_full
               ? has_shrunk
               : handed_out - used > (has_shrunk ? used / 8 : 3 * used) + SMALL_WASTE;
}

void kerf_boundary_release_scratch(kerf_boundary *boundary)
{
    for (uint32_t i = 0; i < boundary->cache.shard_count; i++) {
        kerf_patch_scratch_release(&boundary->scratch[i]);
    }
}

void kerf_boundary_release(kerf_boundary *boundary, bool keeps_redundant)
{
    const kerf_allocator *allocator = boundary->cache.allocator;
    kerf_boundary_start_over(boundary, keeps_redundant);
    kerf_boundary_release_scratch(boundary);
    kerf_cache_release(&boundary->cache);
    kerf_release_indexes(boundary->brushes);
    KERF_RELEASE(allocator, &boundary->invalidator.marker.found);
    KERF_RELEASE(allocator, &boundary->invalidator.marker.stack);
    KERF_RELEASE(allocator, &boundary->brushes_to_queue);
    KERF_RELEASE(allocator, &boundary->suspects);
    boundary->most_brushes = 0;
}

static void take_changes(kerf_boundary *boundary)
{
    kerf_changes *changes = &boundary->brushes->changes;
    kerf_take_changes(changes);
    boundary->generation = boundary->brushes->generation;
    boundary->changes += changes->taken + changes->taken_deaths.count;
}

void kerf_boundary_take(kerf_boundary *boundary)
{
    KERF_ASSERT(boundary->stage == KERF_CURRENT);
    kerf_brushes *brushes = boundary->brushes;
    take_changes(boundary);
    boundary->stage = KERF_MARKING;
    boundary->invalidator.moving = NULL;
    if (boundary->changes >= KERF_MAX(MANY_CHANGES, brushes->tree.node_count)) {
        kerf_boundary_start_over(boundary, !brushes->changes.batch_may_add);
    }
}

/* ---- The stages. Each returns whether it is over ---- */

/* Nothing has been built yet, so the changes that are open may as well join in. That is done only
 * if no call has come between, so a stream of edits cannot hold it up. */
static bool skip(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_brushes *brushes = boundary->brushes;
    const bool is_first = boundary->changes == 0;
    if (!kerf_skip_batch(&boundary->invalidator, budget)) {
        return false;
    }
    if (is_first) {
        take_changes(boundary);
        if (brushes->changes.batch_may_add && brushes->keeps_redundant) {
            brushes->keeps_redundant = false;
            kerf_lose_index(brushes);
        }
    }
    return kerf_skip_batch(&boundary->invalidator, budget);
}

static bool provide_index(kerf_boundary *boundary, kerf_work_budget *budget)
{
    boundary->cache.starts_over |= !kerf_index_batch(boundary->brushes, budget);
    return kerf_is_batch_indexed(boundary->brushes);
}

/* In the index's order, which keeps neighbours together. */
static bool queue_all(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_patch_cache *cache = &boundary->cache;
    kerf_pointer_array *list = &boundary->brushes_to_queue;
    if (boundary->queued == KERF_NONE) {
        const kerf_box everywhere = kerf_box_everywhere();
        if (!provide_index(boundary, budget) || kerf_is_spent(budget)) {
            return false;
        }
        cache->starts_over |= !kerf_find_active(boundary->brushes, KERF_SNAPSHOT,
                                                &(kerf_sought){.box = &everywhere}, list);
        boundary->brushes->keeps_redundant = true;
        boundary->queued = 0;
    }
    while (boundary->queued < list->count && !cache->starts_over && !kerf_is_spent(budget)) {
        kerf_tree_node *brush = list->items[boundary->queued++];
        brush->surface = NULL;
        kerf_queue_brush(cache, boundary->brushes, brush);
        kerf_spend_items(budget, 1 + (brush->surface ? brush->surface->count / 8 : 0));
    }
    if (boundary->queued < list->count) {
        return false;
    }
    KERF_RELEASE(cache->allocator, list);
    boundary->changes = boundary->most_brushes = 0;
    return true;
}

static bool mark(kerf_boundary *boundary, kerf_work_budget *budget)
{
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.mark");
    const bool is_over = kerf_invalidate_batch(&boundary->invalidator, budget);
    KERF_ZONE_END();
    return is_over;
}

static void count_split(kerf_boundary *boundary, kerf_patch_ref ref)
{
    kerf_patch_cache *cache = &boundary->cache;
    kerf_tiler *tiler = &boundary->scratch->tiler;
    kerf_face_reader reader;
    kerf_face face;
    kerf_face_reader_start(&reader, ref.surface);
    kerf_read_face(&reader, ref.face, &face);
    const int along = ref.patch->split->along;
    const kerf_tile *tile = kerf_tile_of(ref);
    const kerf_box *box = tile ? &tile->box : &face.box;
    cache->starts_over |= !kerf_list_small(tiler, boundary->brushes, face.brush, box, NULL) ||
                          !kerf_count_patch(tiler, &face, box, ref.patch);
    if (kerf_wanted_split(&face, box, ref.patch->small_counts) == along) {
        return;
    }
    kerf_clear_patch(cache, ref.patch, NULL);
    cache->shards->patch_count++;
    kerf_queue_classifying(cache, ref, KERF_IS_STALE | KERF_NEEDS_COUNTING);
    if (!tile) {
        kerf_bound_block(ref.surface, ref.face / KERF_BLOCK_SIZE, cache->grid);
    }
}

static bool retile(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_patch_cache *cache = &boundary->cache;
    while (cache->to_count.count > 0 && !cache->starts_over && !kerf_is_spent(budget)) {
        const kerf_patch_ref ref = cache->to_count.items[--cache->to_count.count];
        if (!ref.surface->is_retired) {
            count_split(boundary, ref);
        }
        kerf_spend(budget, 1);
    }
    while (cache->to_clear && !cache->starts_over && !kerf_is_spent(budget)) {
        kerf_clear_split(cache);
        kerf_spend_items(budget, 4);
    }
    return cache->to_count.count == 0 && !cache->to_clear;
}

typedef struct classifying {
    kerf_boundary *boundary;
    kerf_work_budget *budget;
} classifying;

static uint32_t classify_job(void *context, uint32_t thread, uint32_t index)
{
    const classifying *c = context;
    kerf_job *job = &c->boundary->cache.to_classify.jobs.items[index];
    kerf_patch_scratch *scratch = &c->boundary->scratch[thread];
    job->outcome = 0;
    if (kerf_is_job_retired(job)) {
        return 0;
    }
    kerf_start_classify_job(job);
    scratch->shard->has_open_run = false;
    scratch->shard->turn = 2 * index + 1;
    scratch->classifier.moving = c->boundary->invalidator.moving;
    if (job->surface->kind == KERF_OF_MODEL) {
        job->outcome = KERF_SORTED_OUT;
        return kerf_sort_out_cluster(scratch, job);
    }
    return kerf_evaluate_job(scratch, job, c->budget) ? 0 : KERF_NONE;
}

static void queue_new_tiles(kerf_patch_cache *cache, const kerf_job *job)
{
    kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
    for (uint32_t i = 0, count = kerf_list_shown(job, refs); i < count; i++) {
        if (refs[i].patch->flags & KERF_HAS_NEW_TILES) {
            kerf_queue_tiles(cache, refs[i]);
        }
    }
    if (!job->tile && job->surface->kind == KERF_OF_TRIANGLE) {
        kerf_pin_neighbours(cache, job->surface);
    }
}

/* Queues what a job has left to do. Settling one cluster may have retired the surface of another
 * job. */
static void follow_up(kerf_boundary *boundary, kerf_job job)
{
    kerf_patch_cache *cache = &boundary->cache;
    if (job.outcome == 0 || kerf_is_job_retired(&job)) {
        return;
    }
    if (job.outcome & KERF_SORTED_OUT) {
        kerf_settle_cluster(cache, &job);
    }
    if (job.outcome & KERF_SOME_CHANGED) {
        kerf_queue_stitch_job(cache, job);
    }
    if (job.outcome & KERF_SOME_TILED) {
        queue_new_tiles(cache, &job);
    }
    if (job.outcome & KERF_SOME_LEFT) {
        kerf_queue_classify_job(cache, job);
    }
    if (job.outcome & KERF_SEEMS_REDUNDANT && job.index == 0) {
        cache->starts_over |=
            !KERF_PUSH(cache->allocator, &boundary->suspects, (void *)job.surface->brush);
    }
}

static bool classify(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_patch_cache *cache = &boundary->cache;
    kerf_job_list *list = &cache->to_classify;
    classifying context = {boundary, budget};
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.classify");
    while (retile(boundary, budget) && !kerf_is_list_done(list) && !cache->starts_over &&
           !kerf_is_spent(budget)) {
        const kerf_loop loop = {classify_job, &context, list->jobs.count, SHARED_JOBS, budget};
        uint32_t next = list->done;
        cache->starts_over |= !kerf_parallel_for(boundary->scheduler, loop, &list->done);
        cache->shards->turn = 2 * list->done;
        for (; next < list->done && !cache->starts_over; next++) {
            follow_up(boundary, list->jobs.items[next]);
        }
    }
    KERF_ZONE_END();
    if (!kerf_is_list_done(list) || cache->to_clear) {
        return false;
    }
    list->jobs.count = list->done = cache->shards->turn = 0;
    KERF_TRIM(cache->allocator, &list->jobs, 0);
    return true;
}

/* NULL if none has a run. */
static kerf_shard *shard_with_last_run(const kerf_patch_cache *cache)
{
    kerf_shard *last = NULL;
    for (kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count; shard++) {
        if (shard->runs.count > 0 && (!last || shard->runs.items[shard->runs.count - 1].turn >
                                                   last->runs.items[last->runs.count - 1].turn)) {
            last = shard;
        }
    }
    return last;
}

static bool settle(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_patch_cache *cache = &boundary->cache;
    kerf_node_queue *gone = &boundary->invalidator.gone;
    kerf_pointer_array *found = &boundary->invalidator.marker.found;
    cache->starts_over |= cache->shards->failed;
    for (kerf_shard *shard; (shard = shard_with_last_run(cache)) != NULL;) {
        if (cache->starts_over || kerf_is_spent(budget)) {
            return false;
        }
        kerf_restitch_around(cache, boundary->brushes, shard, found);
        kerf_spend_items(budget, 4 + found->count);
    }
    while (gone->first && !cache->starts_over && !kerf_is_spent(budget)) {
        kerf_tree_forget(&boundary->brushes->tree, cache->allocator, kerf_dequeue(gone));
        kerf_spend_items(budget, 1);
    }
    return !gone->first;
}

static bool check_memory(kerf_boundary *boundary)
{
    const bool ok = !boundary->cache.starts_over;
    if (!ok) {
        kerf_boundary_start_over(boundary, false);
    }
    return ok;
}

bool kerf_boundary_advance(kerf_boundary *boundary, kerf_work_budget *budget)
{
    const kerf_stage stage = boundary->stage;
    for (uint32_t i = 0; i < boundary->cache.shard_count; i++) {
        boundary->cache.shards[i].pool.takes_huge_pages =
            boundary->cache.is_full && kerf_is_ample(budget);
    }
    /* A query that ran out of memory may have lost the index at any stage. */
    const bool is_ready = stage < KERF_MARKING || provide_index(boundary, budget);
    static bool (*const stages[KERF_CURRENT])(kerf_boundary *, kerf_work_budget *) = {
        skip, queue_all, mark, retile, classify, settle};
    if (is_ready && stage != KERF_CURRENT && stages[stage](boundary, budget)) {
        boundary->stage = stage == KERF_QUEUEING ? KERF_RETILING : (kerf_stage)(stage + 1);
    }
    return check_memory(boundary);
}

bool kerf_boundary_set_aside(kerf_boundary *boundary, kerf_tree_node *cutter)
{
    KERF_ASSERT(!kerf_surface_may_show(cutter->surface));
    kerf_retire_surface(&boundary->cache, cutter->surface);
    cutter->surface = NULL;
    boundary->cache.starts_over |= !kerf_set_redundant(boundary->brushes, cutter, true);
    return check_memory(boundary);
}

/* ---- Stitching ---- */

static uint32_t stitch_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    return kerf_stitch_job(&boundary->scratch[thread].stitcher,
                           &boundary->cache.to_stitch.jobs.items[index]);
}

bool kerf_boundary_stitch(kerf_boundary *boundary, kerf_work_budget *budget)
{
    KERF_ASSERT(boundary->stage == KERF_CURRENT);
    kerf_patch_cache *cache = &boundary->cache;
    const kerf_loop loop = {stitch_job, boundary, cache->to_stitch.jobs.count, SHARED_JOBS, budget};
    cache->is_fresh = false;
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.stitch");
    cache->starts_over |= !kerf_parallel_for(boundary->scheduler, loop, &cache->to_stitch.done);
    KERF_ZONE_END();
    return check_memory(boundary);
}

void kerf_boundary_finish(kerf_boundary *boundary)
{
    kerf_cache_finish(&boundary->cache);
    boundary->changes = 0;
    boundary->most_brushes = KERF_MAX(boundary->most_brushes, boundary->brushes->tree.brush_count);
}

/* ---- Questions ---- */

void kerf_boundary_report(kerf_boundary *boundary, kerf_update_report *report)
{
    uint64_t first_order = UINT64_MAX;
    uint32_t patch_count = 0;
    for (uint32_t i = 0; i < boundary->cache.shard_count; i++) {
        kerf_patch_stats *stats = &boundary->scratch[i].stats;
        patch_count += boundary->cache.shards[i].patch_count;
        report->patches_rebuilt += stats->patches_classified;
        report->candidate_pairs += stats->pairs_clipped;
        report->rejected_pairs += stats->pairs_rejected;
        if (stats->patches_classified > 0 && stats->first_order < first_order) {
            first_order = stats->first_order;
            report->first_rebuilt = stats->first_classified;
        }
        *stats = (kerf_patch_stats){0};
    }
    report->patches_kept =
        report->is_full_rebuild ? 0 : patch_count - KERF_MIN(report->patches_rebuilt, patch_count);
}

bool kerf_is_cache_valid_in(const kerf_boundary *boundary, const kerf_box *box)
{
    const kerf_changes *changes = &boundary->brushes->changes;
    bool is_valid = boundary->stage > KERF_RETILING && !changes->reaches_far &&
                    changes->births.count + changes->open_deaths.count <= FEW_OPEN_CHANGES;
    for (uint32_t i = 0; is_valid && i < changes->births.count; i++) {
        is_valid = !kerf_box_overlaps(&changes->births.items[i].node->box, box);
    }
    for (const kerf_tree_node *node = changes->open_deaths.first; is_valid && node;
         node = node->next) {
        is_valid = !kerf_box_overlaps(&node->box, box);
    }
    return is_valid;
}
