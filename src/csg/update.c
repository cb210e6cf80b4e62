/* The public calls that bring the mesh up to date. An update has the boundary stage work through
 * what the edits invalidated. Only when all of that is done does the output stage write to the
 * mesh. */
#include "csg/state.h"

#include <kerf/meter.h>

static bool advance(kerf_world *world, kerf_work_budget *budget, kerf_update_report *report)
{
    kerf_boundary *boundary = &world->boundary;
    kerf_mesh_store *store = &world->store;
    if (kerf_boundary_is_wasteful(boundary)) {
        kerf_world_release_caches(world);
    }
    bool is_done, ok = kerf_boundary_update(boundary, budget, &is_done);
    report->is_full_rebuild = boundary->cache.work.is_full;
    if (is_done) {
        KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.commit");
        ok = is_done = kerf_commit(store, &boundary->cache.work, &world->scheduler);
        boundary->cache.work.starts_over = !ok;
        if (ok) {
            kerf_boundary_finish(boundary);
            world->wants_rebuild = false;
            report->vertex_ranges = store->vertex_ranges.items;
            report->vertex_range_count = store->vertex_ranges.count;
            report->index_ranges = store->index_ranges.items;
            report->index_range_count = store->index_ranges.count;
        }
        KERF_ZONE_END();
    }
    report->is_unfinished = !is_done;
    kerf_boundary_report(boundary, report);
    KERF_FRAME_COUNT("csg.patches_rebuilt", "patches", report->patches_rebuilt);
    KERF_FRAME_COUNT("csg.candidate_pairs", "pairs", report->candidate_pairs);
    KERF_COUNT("csg.full_rebuilds", "rebuilds", report->is_full_rebuild && is_done);
    return ok;
}

static kerf_status update(kerf_world *world, const kerf_update_budget *budget,
                          kerf_update_report *report)
{
    kerf_update_report done = {0};
    if (world->wants_rebuild || world->store.mesh.generation != world->brushes.generation) {
        kerf_work_budget limits = {budget ? budget->max_patches : 0, 0, 0};
        if (budget && budget->max_ns > 0) {
            limits.deadline_ns = kerf_now_ns() + KERF_MIN(budget->max_ns, UINT64_MAX / 2);
        }
        bool has_limit = limits.patches > 0 || limits.deadline_ns > 0;
        if (!advance(world, has_limit ? &limits : NULL, &done)) {
            return KERF_NO_MEMORY;
        }
    }
    if (report) {
        *report = done;
        uint32_t rebuilt = done.is_full_rebuild ? UINT32_MAX : done.patches_rebuilt;
        uint32_t count = world->boundary.cache.patch_count;
        report->patches_kept = count - KERF_MIN(rebuilt, count);
        kerf_audit_totals(&report->checked_decisions, &report->wrong_decisions);
    }
    return KERF_OK;
}

kerf_status kerf_world_update(kerf_world *world, const kerf_update_budget *budget,
                              kerf_update_report *report)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, update(world, budget, report));
}

kerf_status kerf_world_rebuild(kerf_world *world, kerf_update_report *report)
{
    kerf_work_list *work = &world->boundary.cache.work;
    work->starts_over = work->refreshes_solids = world->wants_rebuild = true;
    return kerf_world_update(world, NULL, report);
}

const kerf_mesh *kerf_world_mesh(const kerf_world *world)
{
    return &world->store.mesh;
}
