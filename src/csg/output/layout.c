/* The patches are measured, a running sum gives each its place, and they are written in parallel.
 * They come in the index's order, which keeps neighbours together and does not depend on threads.
 * Under a budget the new mesh gets buffers of its own, so that the old one can be drawn meanwhile.
 */
#include "csg/output/layout.h"

#include "csg/output/writer.h"

enum { SPARE_ROOM = 128 /* vertices or triangles: the least to leave */, SHARED_JOBS = 256 };

void kerf_layout_release(kerf_layout *layout)
{
    const kerf_allocator *allocator = layout->brushes->allocator;
    KERF_RELEASE(allocator, &layout->found);
    KERF_RELEASE(allocator, &layout->waiting);
    KERF_RELEASE(allocator, &layout->jobs);
    kerf_buffers_release(&layout->buffers, allocator);
    layout->stage = KERF_NO_LAYOUT;
}

/* ---- Measuring ---- */

static bool start(kerf_layout *layout, kerf_chunks *chunks)
{
    const kerf_box everywhere = kerf_box_everywhere();
    layout->stage = KERF_MEASURING;
    layout->next_brush = layout->next_job = layout->done = 0;
    layout->vacant = 0;
    layout->size = (kerf_large_size){0, 0};
    kerf_chunks_start_layout(chunks);
    return kerf_find_active(layout->brushes, KERF_SNAPSHOT, &(kerf_sought){.box = &everywhere},
                            &layout->found);
}

static void add_size(kerf_size *sum, kerf_size size)
{
    sum->vertices += size.vertices;
    sum->triangles += size.triangles;
}

/* A block knows its own size, which saves reading its outlines. */
static bool measure_job(kerf_layout *layout, kerf_writer *writer, kerf_job job)
{
    const kerf_allocator *allocator = layout->brushes->allocator;
    const kerf_cluster *cluster = kerf_cluster_of_job(&job);
    const bool is_block = !cluster && !job.tile;
    kerf_size size = cluster    ? kerf_cluster_size(writer, job.surface, cluster)
                     : is_block ? kerf_surface_blocks(job.surface)[job.index].size
                                : (kerf_size){0, 0};
    kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
    bool ok = true, has_outline = false;
    for (uint32_t i = 0, count = kerf_list_shown(&job, refs); i < count && ok; i++) {
        const kerf_patch *patch = refs[i].patch;
        for (int half = 0; half < 2 && patch->is_split && ok; half++) {
            ok = KERF_PUSH(
                allocator, &layout->waiting,
                (kerf_job){refs[i].surface, &patch->split->halves[half], refs[i].face, 0});
        }
        add_size(&size, is_block ? (kerf_size){0, 0} : kerf_patch_size(writer, refs[i]));
        has_outline |= !patch->is_split;
    }
    const kerf_placed_job placed = {
        job.surface,
        job.tile,
        job.index,
        {(uint32_t)layout->size.vertices, (uint32_t)layout->size.triangles}};
    layout->size.vertices += size.vertices;
    layout->size.triangles += size.triangles;
    return ok && (!(cluster || has_outline) || KERF_PUSH(allocator, &layout->jobs, placed));
}

static bool measure(kerf_layout *layout, kerf_work_budget *budget)
{
    kerf_writer writer;
    kerf_writer_start(&writer, layout->brushes, NULL);
    bool ok = true;
    while (ok && layout->next_brush < layout->found.count && !kerf_spend_items(budget, 1)) {
        kerf_surface *surface =
            ((kerf_tree_node *)layout->found.items[layout->next_brush])->surface;
        const uint32_t count = !surface                         ? 0
                               : surface->kind == KERF_OF_MODEL ? surface->count
                                                                : kerf_block_count(surface);
        if (layout->waiting.count > 0) {
            ok = measure_job(layout, &writer, layout->waiting.items[--layout->waiting.count]);
        } else if (layout->next_job < count) {
            ok = measure_job(layout, &writer, (kerf_job){surface, .index = layout->next_job++});
        } else {
            layout->next_brush++;
            layout->next_job = 0;
        }
    }
    return ok;
}

static bool suits(uint64_t capacity, uint64_t count)
{
    return capacity >= count + count / 4 + SPARE_ROOM &&
           capacity <= count + 2 * count / 3 + 2 * SPARE_ROOM;
}

static bool provide_buffers(kerf_layout *layout, kerf_buffers *mesh, kerf_chunks *chunks,
                            const kerf_work_budget *budget)
{
    const kerf_allocator *allocator = layout->brushes->allocator;
    const kerf_large_size size = layout->size;
    /* Adding to the chunks can fail, and so must not spoil the old mesh. */
    const bool may_spoil = !budget && chunks->size == 0;
    KERF_RELEASE(allocator, &layout->found);
    if (may_spoil && suits(mesh->capacity.vertices, size.vertices) &&
        suits(mesh->capacity.triangles, size.triangles)) {
        layout->buffers = *mesh;
        *mesh = (kerf_buffers){0};
        return true;
    }
    const kerf_large_size capacity = {size.vertices * 3 / 2 + SPARE_ROOM,
                                      size.triangles * 3 / 2 + SPARE_ROOM};
    const bool ok = kerf_buffers_create(&layout->buffers, allocator, capacity, chunks->size > 0);
    if (ok && kerf_is_ample(budget)) {
        kerf_advise_huge_pages(layout->buffers.vertices,
                               (size_t)size.vertices * sizeof(kerf_vertex));
        kerf_advise_huge_pages(layout->buffers.triangles,
                               (size_t)size.triangles * sizeof(kerf_triangle));
        kerf_advise_huge_pages(layout->buffers.indices,
                               (size_t)size.triangles * sizeof(uint32_t[3]));
    }
    if (ok && may_spoil) {
        kerf_buffers_release(mesh, allocator);
    }
    return ok;
}

/* ---- Writing ---- */

static kerf_job job_at(const kerf_layout *layout, uint32_t index)
{
    const kerf_placed_job *placed = &layout->jobs.items[index];
    return (kerf_job){placed->surface, placed->tile, placed->index, 0};
}

static uint32_t write_job(void *context, uint32_t thread, uint32_t index)
{
    (void)thread;
    kerf_layout *layout = context;
    const kerf_job job = job_at(layout, index);
    kerf_size at = layout->jobs.items[index].start;
    kerf_writer writer;
    kerf_writer_start(&writer, layout->brushes, &layout->buffers);
    kerf_cluster *cluster = kerf_cluster_of_job(&job);
    if (cluster) {
        const kerf_size size = kerf_cluster_size(&writer, job.surface, cluster);
        cluster->slot = (kerf_mesh_slot){
            {at.vertices, size.vertices}, {at.triangles, size.triangles}, size.triangles};
        kerf_write_cluster(&writer, job.surface, cluster);
        layout->vacant += size.triangles - cluster->slot.drawn;
        add_size(&at, size);
    }
    kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
    for (uint32_t i = 0, count = kerf_list_shown(&job, refs); i < count; i++) {
        kerf_outline *outline = kerf_outline_of(refs[i].patch);
        if (outline) {
            const kerf_size size = kerf_patch_size(&writer, refs[i]);
            kerf_place_outline(outline, at, size, false);
            if (outline->is_drawn) {
                kerf_write_patch(&writer, refs[i]);
            }
            add_size(&at, size);
        }
    }
    return 1;
}

static bool add_to_chunks(kerf_layout *layout, kerf_chunks *chunks, kerf_work_budget *budget)
{
    for (; layout->done < layout->jobs.count && !kerf_is_spent(budget); layout->done++) {
        const kerf_job job = job_at(layout, layout->done);
        kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
        const uint32_t count = kerf_list_shown(&job, refs);
        if (!kerf_chunks_reserve(chunks, count + 1)) {
            return false;
        }
        if (kerf_cluster_of_job(&job)) {
            kerf_chunks_add(chunks, &layout->buffers, kerf_cluster_of_job(&job)->slot, true);
        }
        for (uint32_t i = 0; i < count; i++) {
            kerf_chunks_add(chunks, &layout->buffers,
                            kerf_slot_in_use(kerf_outline_of(refs[i].patch)), true);
        }
        kerf_spend(budget, 1);
    }
    return true;
}

bool kerf_layout_advance(kerf_layout *layout, kerf_buffers *mesh, kerf_chunks *chunks,
                         kerf_scheduler *scheduler, kerf_work_budget *budget)
{
    if (layout->stage == KERF_NO_LAYOUT && !start(layout, chunks)) {
        return false;
    }
    if (layout->stage == KERF_MEASURING) {
        const bool ok = measure(layout, budget);
        if (!ok || layout->next_brush < layout->found.count) {
            return ok;
        }
        if (!provide_buffers(layout, mesh, chunks, budget)) {
            return false;
        }
        layout->stage = KERF_WRITING;
    }
    if (layout->stage == KERF_WRITING) {
        const kerf_loop loop = {write_job, layout, layout->jobs.count, SHARED_JOBS, budget};
        kerf_parallel_for(scheduler, loop, &layout->done);
        if (layout->done < layout->jobs.count) {
            return true;
        }
        layout->stage = KERF_CHUNKING;
        layout->done = chunks->size > 0 ? 0 : layout->done;
    }
    const bool ok = add_to_chunks(layout, chunks, budget);
    layout->stage = layout->done == layout->jobs.count ? KERF_LAID_OUT : KERF_CHUNKING;
    return ok;
}
