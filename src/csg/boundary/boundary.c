/* Works through the list in five steps. It tiles again the patches that need it, builds the
 * surfaces of new brushes, sorts out the stale clusters of models, evaluates the stale patches, and
 * stitches. Each of the last four is a parallel loop that a budget can interrupt, and that the next
 * call takes up where it stopped. */
#include "csg/boundary/boundary.h"

#include "csg/boundary/clusters.h"
#include "csg/boundary/invalidate.h"

#include <kerf/meter.h>

/* How many jobs of each kind it takes to be worth waking the other threads. */
enum { SHARED_SOLIDS = 256, SHARED_BRUSHES = 16, SHARED_CLUSTERS = 24, SHARED_PATCHES = 48 };

enum { SMALL_WASTE = 64 << 10 };

void kerf_boundary_start(kerf_boundary *boundary)
{
    const kerf_brushes *brushes = boundary->brushes;
    const kerf_allocator *allocator = brushes->allocator;
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        kerf_pool *pool = &boundary->cache.pools[i];
        pool->allocator = allocator;
        boundary->scratch[i] = (kerf_patch_scratch){
            pool,
            .classifier = {allocator, .divide_beside = kerf_slice,
                           .beside_user = &boundary->scratch[i].slicer},
            .slicer = {&boundary->scratch[i].pieces, .planes.allocator = allocator},
            .pieces = {allocator, .simd = brushes->index.simd},
            .tracer = {brushes->grid, .triangulator.allocator = allocator},
            .stitcher = {pool, .finder = {allocator, &brushes->index, .grid = brushes->grid},
                         .smoother.finder.brushes = brushes},
            .builder.polytope.allocator = allocator};
    }
    boundary->cache.work.starts_over = true;
}

/* A freed block can be reused only for one of its own size, so the way to give memory back is to
 * start over. That is done when three quarters of it lie unused, or when the world has lost an
 * eighth of its brushes and of its memory. */
bool kerf_boundary_is_wasteful(const kerf_boundary *boundary)
{
    const kerf_pool *pool = &boundary->brushes->pool;
    size_t handed_out = pool->held_bytes - pool->unused_bytes, used = pool->used_bytes;
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        pool = &boundary->cache.pools[i];
        handed_out += pool->held_bytes - pool->unused_bytes;
        used += pool->used_bytes;
    }
    bool has_shrunk =
        boundary->brushes->tree.brush_count < boundary->most_brushes - boundary->most_brushes / 8;
    return !boundary->cache.work.is_full &&
           handed_out - used > (has_shrunk ? used / 8 : 3 * used) + SMALL_WASTE;
}

static void clear_work(kerf_boundary *boundary)
{
    kerf_work_list *work = &boundary->cache.work;
    work->to_tile.count = work->new_brushes.count = work->to_classify.count =
        work->to_stitch.count = 0;
    work->built = work->classified = work->stitched = work->vacated.count = work->brush_edits = 0;
    work->clusters.count = work->sorted_out = 0;
    work->retired_surfaces = NULL;
    work->retired_splits = NULL;
    work->is_full = work->starts_over = work->keeps_redundant = false;
}

void kerf_boundary_release(kerf_boundary *boundary)
{
    kerf_work_list *work = &boundary->cache.work;
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        kerf_patch_scratch *scratch = &boundary->scratch[i];
        kerf_classifier_release(&scratch->classifier);
        kerf_pieces_release(&scratch->pieces);
        kerf_slicer_release(&scratch->slicer);
        kerf_tracer_release(&scratch->tracer);
        kerf_stitcher_release(&scratch->stitcher);
        kerf_solid_builder_release(&scratch->builder);
        kerf_pool_reset(scratch->pool);
        kerf_pool_trim(scratch->pool);
    }
    kerf_pool_reset(&boundary->brushes->pool);
    kerf_pool_trim(&boundary->brushes->pool);
    KERF_RELEASE(boundary->cache.allocator, &boundary->sorted);
    KERF_RELEASE(boundary->cache.allocator, &work->to_tile);
    KERF_RELEASE(boundary->cache.allocator, &work->new_brushes);
    KERF_RELEASE(boundary->cache.allocator, &work->clusters);
    KERF_RELEASE(boundary->cache.allocator, &work->to_classify);
    KERF_RELEASE(boundary->cache.allocator, &work->to_stitch);
    KERF_RELEASE(boundary->cache.allocator, &work->vacated);
    KERF_RELEASE(boundary->cache.allocator, &boundary->cache.found);
    work->keeps_redundant = !work->starts_over;
    work->starts_over = true;
}

static kerf_new_brush *new_brush_at(const kerf_work_list *work, uint32_t index)
{
    kerf_new_brush *entry = &work->new_brushes.items[index];
    if (index + 2 < work->new_brushes.count) {
        /* As in kerf_prefetch_surfaces: the second next brush, and the solid of the next. */
        kerf_prefetch(entry[2].brush, offsetof(kerf_tree_node, id));
        kerf_prefetch(entry[1].brush ? entry[1].brush->solid : NULL, KERF_BOX_SOLID_BYTES);
    }
    return entry;
}

static uint32_t refresh_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    kerf_tree_node *brush = new_brush_at(&boundary->cache.work, index)->brush;
    return kerf_solid_refresh(&boundary->scratch[thread].builder, brush->solid) ? 0 : KERF_NONE;
}

/* Drops every cache, and queues each brush that could show, neighbours together. */
static bool start_over(kerf_boundary *boundary)
{
    kerf_work_list *work = &boundary->cache.work;
    kerf_pointer_array *brushes = &boundary->cache.found;
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        kerf_pool_reset(&boundary->cache.pools[i]);
        boundary->scratch[i].stats = (kerf_patch_stats){0};
    }
    bool keeps_redundant = work->keeps_redundant;
    clear_work(boundary);
    work->is_full = true;
    boundary->most_brushes = boundary->cache.patch_count = 0;
    if (!kerf_index_brushes(boundary->brushes, keeps_redundant, brushes, &boundary->sorted) ||
        !KERF_RESERVE(boundary->cache.allocator, &work->new_brushes, brushes->count)) {
        return false;
    }
    for (uint32_t i = 0; i < brushes->count; i++) {
        kerf_tree_node *brush = brushes->items[i];
        if (kerf_box_overlaps(&brush->box, &boundary->brushes->solid_box)) {
            brush->queued_at = work->new_brushes.count++;
            work->new_brushes.items[brush->queued_at] = (kerf_new_brush){.brush = brush};
        }
    }
    return true;
}

static uint32_t build_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    kerf_new_brush *entry = new_brush_at(&boundary->cache.work, index);
    if (!entry->brush) {
        return 0;
    }
    return kerf_build_surface(&boundary->scratch[thread], boundary->brushes, entry)
               ? entry->brush->solid->side_count
               : KERF_NONE;
}

static uint32_t cluster_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    kerf_patch_ref ref = boundary->cache.work.clusters.items[index];
    ref.patch->needs_classifying = false;
    return kerf_sort_out_cluster(&boundary->scratch[thread], boundary->brushes, ref);
}

static uint32_t classify_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    kerf_patch_ref ref = boundary->cache.work.to_classify.items[index];
    ref.patch->needs_classifying = false;
    return kerf_evaluate_patch(&boundary->scratch[thread], boundary->brushes, ref,
                               boundary->cache.work.is_full)
               ? 1
               : KERF_NONE;
}

/* Triangles of one cluster have much the same neighbours. So those that follow each other in the
 * list are stitched together, by the job of the first. */
static bool joins_previous_job(const kerf_work_list *work, uint32_t index)
{
    if (index <= work->first_to_stitch || index >= work->to_stitch.count) {
        return false;
    }
    const kerf_patch_ref a = work->to_stitch.items[index - 1], b = work->to_stitch.items[index];
    return a.patch == a.surface->sides && b.patch == b.surface->sides &&
           a.surface->kind == KERF_OF_TRIANGLE && a.surface->brush == b.surface->brush &&
           b.surface->kind == KERF_OF_TRIANGLE && a.surface->is_sheet == b.surface->is_sheet &&
           a.surface->triangle / KERF_CLUSTER_SIZE == b.surface->triangle / KERF_CLUSTER_SIZE;
}

static uint32_t stitch_triangles(kerf_stitcher *stitcher, const kerf_work_list *work,
                                 uint32_t index)
{
    kerf_seam_finder *finder = &stitcher->finder;
    finder->surface = work->to_stitch.items[index].surface;
    finder->prefetches = false;
    finder->patches.count = 0;
    do {
        kerf_patch *patch = work->to_stitch.items[index].patch;
        patch->needs_stitching = false;
        if (patch->outline &&
            !KERF_PUSH(finder->allocator, &finder->patches, (kerf_seamed_patch){.patch = patch})) {
            return KERF_NONE;
        }
    } while (joins_previous_job(work, ++index));
    return kerf_stitch(stitcher) ? finder->patches.count : KERF_NONE;
}

static uint32_t stitch_job(void *context, uint32_t thread, uint32_t index)
{
    kerf_boundary *boundary = context;
    const kerf_patch_ref_array *jobs = &boundary->cache.work.to_stitch;
    kerf_patch_ref ref = jobs->items[index];
    if (ref.surface->kind == KERF_OF_TRIANGLE) {
        return joins_previous_job(&boundary->cache.work, index)
                   ? 0
                   : stitch_triangles(&boundary->scratch[thread].stitcher, &boundary->cache.work,
                                      index);
    }
    if (!ref.patch && index + 2 < jobs->count) {
        kerf_prefetch_surfaces(jobs->items[index + 1].surface, jobs->items[index + 2].surface);
    }
    kerf_seam_finder *finder = &boundary->scratch[thread].stitcher.finder;
    kerf_patch *first = ref.patch ? ref.patch : ref.surface->sides;
    uint32_t count = ref.patch ? 1 : ref.surface->side_count;
    if (!KERF_RESERVE(boundary->cache.allocator, &finder->patches, count)) {
        return KERF_NONE;
    }
    if (!ref.patch) {
        KERF_ASSERT(ref.surface->has_brush_job);
        ref.surface->has_brush_job = false;
    }
    finder->surface = ref.surface;
    finder->prefetches = ref.patch && boundary->cache.work.is_full;
    finder->patches.count = 0;
    for (kerf_patch *patch = first; patch < first + count; patch++) {
        if (ref.patch || patch->in_brush_job) {
            patch->needs_stitching = false;
            finder->patches.items[finder->patches.count].patch = patch;
            finder->patches.count += patch->outline != NULL;
        }
        if (!ref.patch) {
            patch->in_brush_job = false;
        }
    }
    return kerf_stitch(&boundary->scratch[thread].stitcher) ? finder->patches.count : KERF_NONE;
}

static void count_new_patches(kerf_boundary *boundary)
{
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        boundary->cache.patch_count += boundary->scratch[i].stats.patches_made;
        boundary->scratch[i].stats.patches_made = 0;
    }
}

/* Queues the rest of the work on surfaces that have just been built. */
static bool follow_up(kerf_boundary *boundary, uint32_t first, uint32_t end)
{
    kerf_work_list *work = &boundary->cache.work;
    for (kerf_new_brush *entry = work->new_brushes.items; first < end; first++) {
        kerf_new_brush built = entry[first];
        entry[first] = (kerf_new_brush){0};
        if (built.has_clusters) {
            kerf_queue_clusters(&boundary->cache, built.brush->surface);
        }
        if (built.to_stitch) {
            work->starts_over |= !KERF_PUSH(boundary->cache.allocator, &work->to_stitch,
                                            (kerf_patch_ref){built.to_stitch, NULL});
        }
        for (uint32_t side = 0; built.has_tiles && side < built.brush->solid->side_count; side++) {
            kerf_surface *surface = built.brush->surface;
            if (surface->sides[side].split) {
                kerf_queue_tiles(&boundary->cache, surface, &surface->sides[side]);
            }
        }
    }
    count_new_patches(boundary);
    return !work->starts_over;
}

static bool build_surfaces(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_work_list *work = &boundary->cache.work;
    uint32_t first = work->built;
    const kerf_loop build = {build_job, boundary, work->new_brushes.count, SHARED_BRUSHES, budget};
    return kerf_parallel_for(boundary->scheduler, build, &work->built) &&
           follow_up(boundary, first, work->built);
}

/* Settling some clusters can queue more, so it goes on until there are none, or the budget is
 * spent. */
static bool sort_out_clusters(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_work_list *work = &boundary->cache.work;
    for (uint32_t end = work->sorted_out; work->sorted_out == end && end < work->clusters.count;) {
        const uint32_t first = end;
        end = work->clusters.count;
        const kerf_loop loop = {cluster_job, boundary, end, SHARED_CLUSTERS, budget};
        if (!kerf_parallel_for(boundary->scheduler, loop, &work->sorted_out)) {
            return false;
        }
        count_new_patches(boundary);
        for (uint32_t i = first; i < work->sorted_out; i++) {
            kerf_settle_cluster(&boundary->cache, boundary->brushes, work->clusters.items[i]);
        }
    }
    return !work->starts_over;
}

bool kerf_provide_cluster(kerf_boundary *boundary, kerf_patch_ref ref)
{
    if (!ref.patch->is_stale) {
        return true;
    }
    if (kerf_sort_out_cluster(&boundary->scratch[KERF_CALLING_THREAD], boundary->brushes, ref) ==
        KERF_NONE) {
        return false;
    }
    count_new_patches(boundary);
    kerf_settle_cluster(&boundary->cache, boundary->brushes, ref);
    return !boundary->cache.work.starts_over;
}

bool kerf_provide_surface(kerf_boundary *boundary, kerf_tree_node *brush)
{
    uint32_t at = brush->queued_at;
    return at == KERF_NONE || (build_job(boundary, KERF_CALLING_THREAD, at) != KERF_NONE &&
                               follow_up(boundary, at, at + 1));
}

bool kerf_provide_outline(kerf_boundary *boundary, kerf_patch_ref ref)
{
    return kerf_evaluate_patch(&boundary->scratch[KERF_CALLING_THREAD], boundary->brushes, ref,
                               boundary->cache.work.is_full);
}

bool kerf_provide_index(kerf_boundary *boundary)
{
    kerf_work_list *work = &boundary->cache.work;
    if (work->starts_over) {
        KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.index");
        work->starts_over = !start_over(boundary);
        KERF_ZONE_END();
    }
    return !work->starts_over;
}

static bool evaluate(kerf_boundary *boundary, kerf_work_budget *budget)
{
    kerf_work_list *work = &boundary->cache.work;
    bool refreshes = work->refreshes_solids;
    work->refreshes_solids = false;
    for (uint32_t i = 0; i < work->to_tile.count && !work->starts_over; i++) {
        kerf_retile(&boundary->cache, boundary->brushes, work->to_tile.items[i]);
    }
    work->to_tile.count = 0;
    if (!kerf_provide_index(boundary)) {
        return false;
    }
    uint32_t refreshed = refreshes ? 0 : work->new_brushes.count;
    const kerf_loop refresh = {refresh_job, boundary, work->new_brushes.count, SHARED_SOLIDS, NULL};
    if (!kerf_parallel_for(boundary->scheduler, refresh, &refreshed) ||
        !build_surfaces(boundary, budget) || !sort_out_clusters(boundary, budget)) {
        return false;
    }
    const kerf_loop classify = {classify_job, boundary, work->to_classify.count, SHARED_PATCHES,
                                budget};
    return kerf_parallel_for(boundary->scheduler, classify, &work->classified);
}

bool kerf_provide_outlines(kerf_boundary *boundary)
{
    bool ok = evaluate(boundary, NULL);
    boundary->cache.work.starts_over = !ok;
    return ok;
}

void kerf_boundary_finish(kerf_boundary *boundary)
{
    KERF_ASSERT(!boundary->cache.work.starts_over);
    kerf_pool_trim(&boundary->brushes->pool);
    kerf_free_retired(&boundary->cache);
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        kerf_pool_trim(&boundary->cache.pools[i]);
    }
    clear_work(boundary);
    boundary->most_brushes = KERF_MAX(boundary->most_brushes, boundary->brushes->tree.brush_count);
}

void kerf_boundary_report(kerf_boundary *boundary, kerf_update_report *report)
{
    uint64_t first_order = UINT64_MAX;
    for (uint32_t i = 0; i < boundary->scheduler->threads.count; i++) {
        kerf_patch_stats *stats = &boundary->scratch[i].stats;
        report->patches_rebuilt += stats->patches_classified;
        report->candidate_pairs += stats->pairs_clipped;
        report->rejected_pairs += stats->pairs_rejected;
        if (stats->patches_classified > 0 && stats->first_order < first_order) {
            first_order = stats->first_order;
            report->first_rebuilt = stats->first_classified;
        }
        *stats = (kerf_patch_stats){0};
    }
}

bool kerf_boundary_update(kerf_boundary *boundary, kerf_work_budget *budget, bool *is_done)
{
    kerf_work_list *work = &boundary->cache.work;
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.classify");
    bool ok = evaluate(boundary, budget);
    KERF_ZONE_END();
    /* Stitching reads the outlines of other patches, so all of them must be current first. */
    *is_done = ok && work->built == work->new_brushes.count &&
               work->sorted_out == work->clusters.count &&
               work->classified == work->to_classify.count;
    if (*is_done) {
        KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.stitch");
        const kerf_loop stitch = {stitch_job, boundary, work->to_stitch.count, SHARED_PATCHES,
                                  budget};
        work->first_to_stitch = work->stitched;
        ok = kerf_parallel_for(boundary->scheduler, stitch, &work->stitched);
        while (joins_previous_job(work, work->stitched)) {
            work->stitched++;
        }
        *is_done = ok && work->stitched == work->to_stitch.count;
        KERF_ZONE_END();
    }
    work->starts_over = !ok;
    return ok;
}
