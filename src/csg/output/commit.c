/* Usually each patch that changed gives back its slot and takes a new one, so that nothing else
 * moves and the caller uploads little. A cluster that only loses triangles keeps its slot. All that
 * can fail is done before the first write.
 *
 * The mesh is laid out afresh instead after a full rebuild, and when the buffers are full or half
 * vacant. Writing in place cannot be interrupted, so that is also done when the changes are too
 * many for the budget. */
#include "csg/output/commit.h"

#include "csg/output/writer.h"

enum {
    TOLERATED = 1024, /* vertices or triangles that lie vacant */
    /* The work of writing in place is counted in vertices and triangles. */
    SLOT_WORK = 8,
    SMALL_WORK = 4096, /* may be done whatever the budget */
    NS_FOR_WORK = 50   /* allowed for each: about four times what it takes */
};

void kerf_store_release(kerf_mesh_store *out)
{
    kerf_buffers_release(&out->buffers, out->allocator);
    kerf_chunks_release(&out->chunks);
    kerf_layout_release(&out->layout);
    KERF_RELEASE(out->allocator, &out->vertex_room.vacancies);
    KERF_RELEASE(out->allocator, &out->triangle_room.vacancies);
    KERF_RELEASE(out->allocator, &out->vertex_changes);
    KERF_RELEASE(out->allocator, &out->triangle_changes);
    KERF_RELEASE(out->allocator, &out->vertex_ranges);
    KERF_RELEASE(out->allocator, &out->index_ranges);
}

static void publish(kerf_mesh_store *out, uint32_t drawn)
{
    kerf_chunks_publish(&out->chunks);
    out->mesh =
        (kerf_mesh){out->buffers.vertices, out->buffers.indices,   out->buffers.triangles,
                    out->vertex_room.end,  out->triangle_room.end, out->triangle_room.end - drawn,
                    out->mesh.generation};
}

/* ---- Laying out afresh ---- */

void kerf_abandon_layout(kerf_mesh_store *out)
{
    if (out->layout.stage != KERF_NO_LAYOUT) {
        kerf_layout_release(&out->layout);
    }
}

static void adopt_layout(kerf_mesh_store *out)
{
    kerf_layout *layout = &out->layout;
    const uint32_t vertices = (uint32_t)layout->size.vertices,
                   triangles = (uint32_t)layout->size.triangles;
    kerf_buffers_release(&out->buffers, out->allocator);
    out->buffers = layout->buffers;
    layout->buffers = (kerf_buffers){0};
    kerf_ranges_reset(&out->vertex_room, out->allocator, vertices);
    kerf_ranges_reset(&out->triangle_room, out->allocator, triangles);
    out->used_vertices = vertices;
    out->needs_layout = false;
    out->vertex_ranges.items[0] = (kerf_range){0, vertices};
    out->index_ranges.items[0] = (kerf_range){0, 3 * triangles};
    /* A mesh that has become empty has changed too. */
    out->vertex_ranges.count = out->index_ranges.count = vertices > 0 || out->mesh.vertex_count > 0;
    KERF_TRIM(out->allocator, &out->vertex_ranges, 1);
    KERF_TRIM(out->allocator, &out->index_ranges, 1);
    KERF_TRIM(out->allocator, &out->vertex_changes, 0);
    KERF_TRIM(out->allocator, &out->triangle_changes, 0);
    kerf_chunks_end_layout(&out->chunks);
    publish(out, triangles - layout->vacant);
    kerf_layout_release(layout);
}

static bool lay_out(kerf_mesh_store *out, kerf_scheduler *scheduler, kerf_work_budget *budget,
                    bool *is_done)
{
    out->needs_layout = true;
    const bool ok =
        KERF_RESERVE(out->allocator, &out->vertex_ranges, 1) &&
        KERF_RESERVE(out->allocator, &out->index_ranges, 1) &&
        kerf_layout_advance(&out->layout, &out->buffers, &out->chunks, scheduler, budget);
    *is_done = ok && out->layout.stage == KERF_LAID_OUT;
    if (*is_done) {
        adopt_layout(out);
    } else if (!ok) {
        kerf_abandon_layout(out);
    }
    return ok;
}

/* ---- Whether the changes fit in place ---- */

typedef struct forecast {
    kerf_large_size growth; /* of the buffers' ends, at most */
    int64_t drawn, used_vertices;
    size_t slots; /* that change or go */
    uint64_t work;
} forecast;

static void foresee_going(forecast *f, const kerf_mesh_slot *slot)
{
    f->drawn -= slot->drawn;
    f->used_vertices -= slot->vertices.count;
    f->slots++;
    f->work += SLOT_WORK + slot->triangles.count / 4;
}

static void foresee_coming(forecast *f, kerf_size size)
{
    f->growth.vertices += kerf_padded(size.vertices);
    f->growth.triangles += kerf_padded(size.triangles);
    f->drawn += size.triangles;
    f->used_vertices += size.vertices;
    f->slots++;
    f->work += SLOT_WORK + size.vertices + size.triangles;
}

/* A job that is listed twice counts twice. That can only make the forecast less exact, and never
 * makes it reserve too little. */
static void foresee_job(forecast *f, kerf_writer *writer, const kerf_job *job)
{
    const kerf_cluster *cluster = kerf_cluster_of_job(job);
    if (cluster && cluster->needs_writing) {
        foresee_going(f, &cluster->slot);
        foresee_coming(f, kerf_cluster_size(writer, job->surface, cluster));
    }
    kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
    for (uint32_t i = 0, count = kerf_list_shown(job, refs); i < count; i++) {
        if (!refs[i].patch->is_split && !refs[i].patch->outline->is_written) {
            foresee_coming(f, kerf_patch_size(writer, refs[i]));
        }
    }
}

/* It stops once the work is more than `most`. */
static forecast forecast_changes(const kerf_mesh_store *out, const kerf_patch_cache *cache,
                                 uint64_t most)
{
    forecast f = {.drawn = out->mesh.triangle_count - out->mesh.vacant_count,
                  .used_vertices = out->used_vertices};
    for (const kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count;
         shard++) {
        for (uint32_t i = 0; i < shard->vacated.count && f.work <= most; i++) {
            foresee_going(&f, &shard->vacated.items[i]);
        }
    }
    kerf_writer writer;
    kerf_writer_start(&writer, out->brushes, NULL);
    for (uint32_t i = 0; i < cache->to_stitch.jobs.count && f.work <= most; i++, f.work++) {
        if (!kerf_is_job_retired(&cache->to_stitch.jobs.items[i])) {
            foresee_job(&f, &writer, &cache->to_stitch.jobs.items[i]);
        }
    }
    return f;
}

static bool fits_in_place(const kerf_mesh_store *out, const forecast *f)
{
    const uint32_t vertices = out->vertex_room.end, triangles = out->triangle_room.end;
    return f->slots == 0 ||
           (vertices + f->growth.vertices <= out->buffers.capacity.vertices &&
            triangles + f->growth.triangles <= out->buffers.capacity.triangles &&
            vertices <= 2 * f->used_vertices + TOLERATED && triangles <= 2 * f->drawn + TOLERATED);
}

/* ---- Writing in place ---- */

typedef struct rewriting {
    kerf_mesh_store *out;
    kerf_writer writer;
    uint32_t drawn; /* triangles in the mesh */
} rewriting;

static void note_change(kerf_keyed_array *changes, kerf_range range)
{
    if (range.count > 0) {
        KERF_ASSERT(changes->count < changes->capacity);
        changes->items[changes->count++] = (kerf_keyed){range.first, .index = range.count};
    }
}

static void vacate(rewriting *r, kerf_mesh_slot slot)
{
    kerf_mesh_store *out = r->out;
    KERF_ASSERT(slot.vertices.count <= out->used_vertices);
    kerf_chunks_remove(&out->chunks, &out->buffers, slot.vertices);
    kerf_buffers_vacate(&out->buffers, slot.triangles);
    note_change(&out->triangle_changes, slot.triangles);
    kerf_ranges_give(&out->vertex_room, out->allocator, slot.vertices);
    kerf_ranges_give(&out->triangle_room, out->allocator, slot.triangles);
    out->used_vertices -= slot.vertices.count;
    r->drawn -= slot.drawn;
}

/* Threads vacate slots in any order. Taking them in the order of the buffer makes the mesh the same
 * however many there are. There is room to sort them, so that cannot fail. */
static void vacate_all(rewriting *r, const kerf_patch_cache *cache)
{
    kerf_keyed_array *sorted = &r->out->vertex_changes;
    for (const kerf_shard *shard = cache->shards; shard < cache->shards + cache->shard_count;
         shard++) {
        for (kerf_mesh_slot *slot = shard->vacated.items;
             slot && slot < shard->vacated.items + shard->vacated.count; slot++) {
            sorted->items[sorted->count++] = (kerf_keyed){slot->vertices.first, .pointer = slot};
        }
    }
    kerf_sort(r->out->allocator, sorted);
    for (uint32_t i = 0; i < sorted->count; i++) {
        vacate(r, *(const kerf_mesh_slot *)sorted->items[i].pointer);
    }
    sorted->count = 0;
}

/* The room to spare may be new, and then has yet to be given a value. */
static kerf_mesh_slot take_slot(kerf_mesh_store *out, kerf_size size)
{
    const kerf_mesh_slot slot = {kerf_ranges_take(&out->vertex_room, size.vertices),
                                 kerf_ranges_take(&out->triangle_room, size.triangles),
                                 size.triangles};
    if (slot.vertices.count > size.vertices) {
        memset(out->buffers.vertices + slot.vertices.first + size.vertices, 0,
               (slot.vertices.count - size.vertices) * sizeof(kerf_vertex));
    }
    if (slot.triangles.count > size.triangles) {
        kerf_buffers_vacate(&out->buffers, (kerf_range){slot.triangles.first + size.triangles,
                                                        slot.triangles.count - size.triangles});
    }
    out->used_vertices += slot.vertices.count;
    note_change(&out->vertex_changes, slot.vertices);
    note_change(&out->triangle_changes, slot.triangles);
    return slot;
}

static void rewrite_cluster(rewriting *r, const kerf_surface *surface, kerf_cluster *cluster)
{
    kerf_mesh_store *out = r->out;
    if (kerf_can_thin(cluster)) {
        r->drawn -= cluster->slot.drawn;
        kerf_chunks_remove(&out->chunks, &out->buffers, cluster->slot.vertices);
        note_change(&out->triangle_changes, kerf_thin_cluster(&out->buffers, cluster));
    } else {
        vacate(r, cluster->slot);
        cluster->slot = take_slot(out, kerf_cluster_size(&r->writer, surface, cluster));
        kerf_write_cluster(&r->writer, surface, cluster);
    }
    r->drawn += cluster->slot.drawn;
    kerf_chunks_add(&out->chunks, &out->buffers, cluster->slot, false);
}

static void rewrite_patch(rewriting *r, kerf_patch_ref ref)
{
    const kerf_size size = kerf_patch_size(&r->writer, ref);
    const kerf_mesh_slot slot = take_slot(r->out, size);
    kerf_place_outline(ref.patch->outline, (kerf_size){slot.vertices.first, slot.triangles.first},
                       size, true);
    if (size.vertices > 0) {
        kerf_write_patch(&r->writer, ref);
        kerf_chunks_add(&r->out->chunks, &r->out->buffers, kerf_slot_in_use(ref.patch->outline),
                        false);
    }
    r->drawn += size.triangles;
}

static void rewrite_job(rewriting *r, const kerf_job *job)
{
    kerf_cluster *cluster = kerf_cluster_of_job(job);
    if (cluster && cluster->needs_writing) {
        rewrite_cluster(r, job->surface, cluster);
    }
    kerf_patch_ref refs[KERF_MOST_JOB_PATCHES];
    for (uint32_t i = 0, count = kerf_list_shown(job, refs); i < count; i++) {
        if (!refs[i].patch->is_split && !refs[i].patch->outline->is_written) {
            rewrite_patch(r, refs[i]);
        }
    }
}

/* Joins changes that overlap or abut. There is room to sort them, so that cannot fail. */
static uint32_t join_changes(const kerf_allocator *allocator, kerf_keyed_array *changes,
                             uint32_t scale, kerf_range *ranges)
{
    kerf_sort(allocator, changes);
    uint32_t count = 0, end = 0;
    for (uint32_t i = 0; i < changes->count; i++) {
        uint32_t first = (uint32_t)changes->items[i].key * scale;
        if (count == 0 || first > end) {
            ranges[count++].first = first;
        }
        end = KERF_MAX(end, first + changes->items[i].index * scale);
        ranges[count - 1].count = end - ranges[count - 1].first;
    }
    return count;
}

static bool write_in_place(kerf_mesh_store *out, const kerf_patch_cache *cache, size_t slots)
{
    const kerf_allocator *allocator = out->allocator;
    if (!KERF_RESERVE(allocator, &out->vertex_changes, 2 * slots) ||
        !KERF_RESERVE(allocator, &out->triangle_changes, 2 * slots) ||
        !KERF_RESERVE(allocator, &out->vertex_ranges, slots) ||
        !KERF_RESERVE(allocator, &out->index_ranges, slots) ||
        !kerf_chunks_reserve(&out->chunks, slots)) {
        return false;
    }
    rewriting r;
    r.out = out;
    r.drawn = out->mesh.triangle_count - out->mesh.vacant_count;
    kerf_writer_start(&r.writer, out->brushes, &out->buffers);
    kerf_chunks_begin(&out->chunks);
    out->vertex_changes.count = out->triangle_changes.count = 0;
    vacate_all(&r, cache);
    for (uint32_t i = 0; i < cache->to_stitch.jobs.count; i++) {
        if (!kerf_is_job_retired(&cache->to_stitch.jobs.items[i])) {
            rewrite_job(&r, &cache->to_stitch.jobs.items[i]);
        }
    }
    out->vertex_ranges.count =
        join_changes(allocator, &out->vertex_changes, 1, out->vertex_ranges.items);
    out->index_ranges.count =
        join_changes(allocator, &out->triangle_changes, 3, out->index_ranges.items);
    publish(out, r.drawn);
    return true;
}

bool kerf_commit(kerf_mesh_store *out, const kerf_patch_cache *cache, kerf_scheduler *scheduler,
                 kerf_work_budget *budget, bool *is_done)
{
    KERF_ASSERT(kerf_is_list_done(&cache->to_stitch));
    *is_done = false;
    if (!cache->is_full && !out->needs_layout) {
        const bool is_timed = budget && budget->length_ns > 0;
        const uint64_t most =
            !is_timed ? UINT64_MAX
                      : SMALL_WORK + (kerf_is_spent(budget) ? 0 : budget->length_ns / NS_FOR_WORK);
        const forecast f = forecast_changes(out, cache, most);
        if (f.work <= most && fits_in_place(out, &f)) {
            return *is_done = write_in_place(out, cache, f.slots);
        }
    }
    return kerf_is_spent(budget) || lay_out(out, scheduler, budget, is_done);
}
