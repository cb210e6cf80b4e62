/* The public calls that bring the mesh up to date. An update has the boundary stage work through a
 * batch of changes. Only when all of that is done does the output stage write to the mesh.
 *
 * Edits that come while that is under way join in, but only for the first few calls. Then they
 * wait, and the mesh is written without them. So no stream of edits can starve it. */
#include "csg/state.h"
#include "csg/volume/debris.h"

#include <kerf/meter.h>

enum { MERGING_CALLS = 4 };

static bool judge_suspects(kerf_world *world, kerf_work_budget *budget)
{
    kerf_pointer_array *suspects = &world->boundary.suspects;
    bool ok = true;
    while (ok && suspects->count > 0 && !kerf_is_spent(budget)) {
        kerf_tree_node *cutter = suspects->items[--suspects->count];
        ok = cutter->is_redundant || kerf_surface_may_show(cutter->surface) ||
             !kerf_is_redundant_cutter(&world->scratch, &world->brushes, cutter) ||
             kerf_boundary_set_aside(&world->boundary, cutter);
        kerf_spend(budget, 1);
    }
    return ok;
}

static bool is_evaluated(const kerf_world *world)
{
    return world->boundary.stage == KERF_CURRENT && world->boundary.suspects.count == 0;
}

static bool wants_next_batch(const kerf_world *world, const kerf_work_budget *budget)
{
    const bool is_young =
        world->calls_behind < MERGING_CALLS && world->store.layout.stage == KERF_NO_LAYOUT;
    return world->boundary.generation != world->brushes.generation &&
           (!budget || (is_young && !kerf_is_spent(budget)));
}

static bool evaluate(kerf_world *world, kerf_work_budget *budget)
{
    kerf_boundary *boundary = &world->boundary;
    for (;;) {
        const kerf_stage stage = boundary->stage;
        if (!kerf_boundary_advance(boundary, budget) ||
            (stage == KERF_CURRENT && kerf_is_batch_indexed(&world->brushes) &&
             !judge_suspects(world, budget))) {
            return false;
        }
        if (stage == KERF_CURRENT && is_evaluated(world) && wants_next_batch(world, budget)) {
            kerf_abandon_layout(&world->store);
            kerf_boundary_take(boundary);
        }
        if (boundary->stage == stage) {
            return true;
        }
        const bool has_freed =
            boundary->stage == KERF_SKIPPING || boundary->stage == KERF_CLASSIFYING;
        if (has_freed && kerf_boundary_is_wasteful(boundary)) {
            kerf_world_release_caches(world);
        }
    }
}

bool kerf_provide_outlines(kerf_world *world)
{
    const bool ok = evaluate(world, NULL);
    if (!ok) {
        kerf_abandon_layout(&world->store);
    }
    return ok;
}

/* The indexes are built a batch at a time, so this does an update's work for as long as that helps.
 * A few brushes that no batch has yet are soon indexed. */
bool kerf_index_within(kerf_world *world, kerf_work_budget *budget)
{
    enum { FEW_BRUSHES = 256 };
    const kerf_brushes *brushes = &world->brushes;
    const bool is_long = brushes->state != KERF_INDEX_SOUND ||
                         brushes->changes.births.count > brushes->changes.indexed + FEW_BRUSHES;
    if (budget && is_long && !evaluate(world, budget)) {
        kerf_abandon_layout(&world->store);
        return false;
    }
    return kerf_is_spent(budget) || kerf_provide_index(&world->brushes);
}

static bool commit(kerf_world *world, kerf_work_budget *budget, kerf_update_report *report)
{
    kerf_mesh_store *store = &world->store;
    bool is_done;
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.commit");
    const bool ok = kerf_commit(store, &world->boundary.cache, &world->scheduler, budget, &is_done);
    if (is_done) {
        if (world->brushes.is_body) { /* each is built whole once, which is no fault */
            KERF_COUNT("csg.body_builds", "builds", report->is_full_rebuild);
        } else {
            KERF_COUNT("csg.full_rebuilds", "rebuilds", report->is_full_rebuild);
        }
        kerf_boundary_finish(&world->boundary);
        if (store->mesh.generation ==
            0) { /* many worlds, such as a level's doors, are never edited */
            kerf_world_release_scratch(world);
        }
        store->mesh.generation = world->boundary.generation;
        world->wants_rebuild = false;
        world->calls_behind = 0;
        report->vertex_ranges = store->vertex_ranges.items;
        report->vertex_range_count = store->vertex_ranges.count;
        report->index_ranges = store->index_ranges.items;
        report->index_range_count = store->index_ranges.count;
        report->changed_chunks = store->chunks.changed.items;
        report->changed_chunk_count = store->chunks.changed.count;
    }
    KERF_ZONE_END();
    return ok;
}

static bool advance(kerf_world *world, kerf_work_budget *budget, kerf_update_report *report)
{
    kerf_boundary *boundary = &world->boundary;
    bool ok = evaluate(world, budget);
    report->is_full_rebuild = boundary->cache.is_full;
    world->calls_behind++;
    if (ok && is_evaluated(world) && kerf_is_batch_indexed(&world->brushes)) {
        ok = kerf_boundary_stitch(boundary, budget) &&
             (!kerf_is_list_done(&boundary->cache.to_stitch) || commit(world, budget, report));
    }
    if (!ok) {
        kerf_abandon_layout(&world->store);
    }
    return ok;
}

static bool is_behind(const kerf_world *world)
{
    return world->wants_rebuild || world->store.mesh.generation != world->brushes.generation;
}

static kerf_status update(kerf_world *world, const kerf_update_budget *budget,
                          kerf_update_report *report)
{
    kerf_update_report done = {0};
    const bool has_work = is_behind(world);
    if (has_work) {
        kerf_work_budget limits;
        if (!advance(world, kerf_start_budget(&limits, budget), &done)) {
            return KERF_NO_MEMORY;
        }
    }
    done.is_unfinished = is_behind(world);
    kerf_boundary_report(&world->boundary, &done);
    if (has_work) {
        KERF_FRAME_COUNT("csg.patches_rebuilt", "patches", done.patches_rebuilt);
        KERF_FRAME_COUNT("csg.candidate_pairs", "pairs", done.candidate_pairs);
    }
    if (report) {
        kerf_audit_totals(&done.checked_decisions, &done.wrong_decisions);
        *report = done;
    }
    return KERF_OK;
}

kerf_status kerf_world_update(kerf_world *world, const kerf_update_budget *budget,
                              kerf_update_report *report)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, update(world, budget, report));
}

static kerf_status rebuild(kerf_world *world, kerf_update_report *report)
{
    kerf_abandon_layout(&world->store);
    kerf_decomposer_stop(world->cells.decomposers);
    kerf_boundary_start_over(&world->boundary, false);
    world->wants_rebuild = true;
    return kerf_tree_refresh(&world->editor) ? update(world, NULL, report) : KERF_NO_MEMORY;
}

kerf_status kerf_world_rebuild(kerf_world *world, kerf_update_report *report)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, rebuild(world, report));
}

const kerf_mesh *kerf_world_mesh(const kerf_world *world)
{
    return &world->store.mesh;
}

uint32_t kerf_world_chunk_count(const kerf_world *world)
{
    return world->store.chunks.published;
}

kerf_status kerf_world_chunk(kerf_world *world, uint32_t index, kerf_chunk *chunk)
{
    kerf_mesh_store *store = &world->store;
    if (!chunk || index >= store->chunks.published) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_chunks_read(&store->chunks, &store->buffers, index, chunk)) {
        return KERF_NO_MEMORY;
    }
    chunk->mesh.generation = store->mesh.generation;
    return KERF_OK;
}
