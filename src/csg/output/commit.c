/* Puts the patches that changed into the mesh, in one of two ways.
 *
 * Usually each patch gives back its slot and takes a new one, so that nothing else moves and the
 * caller uploads little. A cluster that only loses triangles keeps its slot. After a full rebuild,
 * or when the buffers are full or half vacant, the mesh is laid out afresh: the patches are
 * measured, a prefix sum gives each its place, and they are written in parallel. Either way, all
 * that can fail is done before the first write. */
#include "csg/output/commit.h"

#include "csg/output/models.h"

enum {
    SPARE_ROOM = 1024, /* vertices or triangles: the least to leave, and to put up with vacant */
    SHARED_PLACEMENTS = 256
};

/* A job in a fresh layout: first its size, then where it starts, and last how much it drew. */
struct kerf_patch_placement {
    kerf_patch_ref ref;
    kerf_size size;
};

typedef struct patches {
    kerf_patch *first, *end;
} patches;

static patches patches_of(kerf_patch_ref ref)
{
    kerf_patch *sides = ref.surface->sides;
    return ref.patch ? (patches){ref.patch, ref.patch + 1}
                     : (patches){sides, sides + ref.surface->side_count};
}

static kerf_size size_of(const kerf_mesh_store *out, const kerf_surface *surface,
                         const kerf_patch *patch)
{
    return surface->kind == KERF_OF_CONVEX ? kerf_outline_size(patch->outline)
                                           : kerf_model_patch_size(out->brushes, surface, patch);
}

static void write_patch(const kerf_mesh_store *out, const kerf_surface *surface, kerf_patch *patch,
                        kerf_round_surface *round)
{
    if (surface->kind == KERF_OF_CONVEX) {
        kerf_buffers_write(&out->buffers, surface->brush, patch, round);
    } else {
        kerf_write_model_patch(&out->buffers, out->brushes, surface, patch);
    }
}

void kerf_store_release(kerf_mesh_store *out)
{
    kerf_buffers_release(&out->buffers, out->allocator);
    KERF_RELEASE(out->allocator, &out->vertex_room.vacancies);
    KERF_RELEASE(out->allocator, &out->triangle_room.vacancies);
    KERF_RELEASE(out->allocator, &out->vertex_changes);
    KERF_RELEASE(out->allocator, &out->triangle_changes);
    KERF_RELEASE(out->allocator, &out->vertex_ranges);
    KERF_RELEASE(out->allocator, &out->index_ranges);
    KERF_RELEASE(out->allocator, &out->placements);
    KERF_RELEASE(out->allocator, &out->found);
}

static void publish(kerf_mesh_store *out, uint32_t drawn)
{
    out->mesh =
        (kerf_mesh){out->buffers.vertices, out->buffers.indices,   out->buffers.triangles,
                    out->vertex_room.end,  out->triangle_room.end, out->triangle_room.end - drawn,
                    out->mesh.generation};
}

/* ---- Laying out afresh ---- */

static bool list_tiles(kerf_mesh_store *out, kerf_surface *surface, kerf_patch *patch)
{
    if (patch->split) {
        return list_tiles(out, surface, &patch->split->halves[0]) &&
               list_tiles(out, surface, &patch->split->halves[1]);
    }
    return KERF_PUSH(out->allocator, &out->placements,
                     (kerf_patch_placement){.ref = {surface, patch}});
}

static bool list_clusters(kerf_mesh_store *out, kerf_surface *surface)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < surface->cluster_count; i++) {
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[i];
        ok = list_tiles(out, surface, &cluster->patch);
        for (kerf_surface *own = cluster->surfaces; ok && own; own = own->next) {
            ok = list_tiles(out, own, own->sides);
        }
    }
    return ok;
}

/* In the index's order, which keeps neighbours together and does not depend on threads. */
static bool list_placements(kerf_mesh_store *out)
{
    const kerf_brushes *brushes = out->brushes;
    bool ok = kerf_index_find(&brushes->index, &brushes->solid_box, &out->found);
    out->placements.count = 0;
    for (uint32_t at = 0; at < out->found.count && ok; at++) {
        kerf_surface *surface = ((kerf_tree_node *)out->found.items[at])->surface;
        if (!surface || surface->kind == KERF_OF_MODEL) {
            ok = !surface || list_clusters(out, surface);
            continue;
        }
        ok = KERF_PUSH(out->allocator, &out->placements,
                       (kerf_patch_placement){.ref = {surface, NULL}});
        for (uint32_t i = 0; ok && surface->has_tiles && i < surface->side_count; i++) {
            ok = !surface->sides[i].split || list_tiles(out, surface, &surface->sides[i]);
        }
    }
    return ok;
}

static kerf_patch_placement *placement_at(const kerf_mesh_store *out, uint32_t index)
{
    kerf_patch_placement *placement = &out->placements.items[index];
    if (index + 2 < out->placements.count) {
        kerf_prefetch_surfaces(placement[1].ref.surface, placement[2].ref.surface);
    }
    return placement;
}

static uint32_t measure_job(void *context, uint32_t thread, uint32_t index)
{
    (void)thread;
    kerf_patch_placement *placement = placement_at(context, index);
    patches all = patches_of(placement->ref);
    for (const kerf_patch *patch = all.first; patch < all.end; patch++) {
        kerf_size size = size_of(context, placement->ref.surface, patch);
        placement->size.vertices += size.vertices;
        placement->size.triangles += size.triangles;
    }
    return 0;
}

static uint32_t write_job(void *context, uint32_t thread, uint32_t index)
{
    (void)thread;
    const kerf_mesh_store *out = context;
    kerf_patch_placement *placement = placement_at(out, index);
    uint32_t vertex = (uint32_t)placement->size.vertices,
             triangle = (uint32_t)placement->size.triangles;
    patches all = patches_of(placement->ref);
    kerf_round_surface round = {0};
    placement->size.triangles = 0;
    for (kerf_patch *patch = all.first; patch < all.end; patch++) {
        kerf_size size = size_of(out, placement->ref.surface, patch);
        uint32_t vertices = (uint32_t)size.vertices, triangles = (uint32_t)size.triangles;
        patch->slot = (kerf_mesh_slot){{vertex, vertices}, {triangle, triangles}, triangles};
        patch->needs_writing = false;
        if (vertices > 0) {
            write_patch(out, placement->ref.surface, patch, &round);
        }
        placement->size.triangles += patch->slot.drawn;
        vertex += vertices;
        triangle += triangles;
    }
    return 0;
}

static bool suits(uint64_t capacity, uint64_t count)
{
    return capacity >= count + count / 4 + SPARE_ROOM &&
           capacity <= count + 2 * count / 3 + 2 * SPARE_ROOM;
}

static bool provide_buffers(kerf_mesh_store *out, kerf_size size)
{
    kerf_buffers *buffers = &out->buffers, fresh;
    if (suits(buffers->capacity.vertices, size.vertices) &&
        suits(buffers->capacity.triangles, size.triangles)) {
        return true;
    }
    kerf_size capacity = {size.vertices * 3 / 2 + SPARE_ROOM, size.triangles * 3 / 2 + SPARE_ROOM};
    if (!kerf_buffers_create(&fresh, out->allocator, capacity)) {
        return false;
    }
    kerf_buffers_release(buffers, out->allocator);
    *buffers = fresh;
    return true;
}

static void run_placements(kerf_mesh_store *out, kerf_scheduler *scheduler,
                           kerf_loop_body *function)
{
    uint32_t done = 0;
    kerf_loop loop = {function, out, out->placements.count, SHARED_PLACEMENTS, NULL};
    kerf_parallel_for(scheduler, loop, &done);
}

static void report_everything(kerf_mesh_store *out, kerf_size size)
{
    /* A mesh that has become empty has changed too. */
    uint32_t count = size.vertices > 0 || out->mesh.vertex_count > 0;
    out->vertex_ranges.items[0] = (kerf_range){0, (uint32_t)size.vertices};
    out->index_ranges.items[0] = (kerf_range){0, 3 * (uint32_t)size.triangles};
    out->vertex_ranges.count = out->index_ranges.count = count;
    KERF_TRIM(out->allocator, &out->vertex_ranges, 1);
    KERF_TRIM(out->allocator, &out->index_ranges, 1);
    KERF_TRIM(out->allocator, &out->vertex_changes, 0);
    KERF_TRIM(out->allocator, &out->triangle_changes, 0);
    KERF_TRIM(out->allocator, &out->placements, out->placements.count);
}

static bool lay_out(kerf_mesh_store *out, kerf_scheduler *scheduler)
{
    if (!list_placements(out) || !KERF_RESERVE(out->allocator, &out->vertex_ranges, 1) ||
        !KERF_RESERVE(out->allocator, &out->index_ranges, 1)) {
        return false;
    }
    run_placements(out, scheduler, measure_job);
    kerf_size total = {0, 0};
    for (uint32_t i = 0; i < out->placements.count; i++) {
        kerf_size size = out->placements.items[i].size;
        out->placements.items[i].size = total;
        total = (kerf_size){total.vertices + size.vertices, total.triangles + size.triangles};
    }
    if (!provide_buffers(out, total)) {
        return false;
    }
    run_placements(out, scheduler, write_job);
    uint64_t drawn = 0;
    for (uint32_t i = 0; i < out->placements.count; i++) {
        drawn += out->placements.items[i].size.triangles;
    }
    kerf_ranges_reset(&out->vertex_room, out->allocator, (uint32_t)total.vertices);
    kerf_ranges_reset(&out->triangle_room, out->allocator, (uint32_t)total.triangles);
    out->used_vertices = (uint32_t)total.vertices;
    report_everything(out, total);
    publish(out, (uint32_t)drawn);
    return true;
}

/* ---- In place ---- */

typedef struct forecast {
    kerf_size growth; /* of the buffers' ends, at most */
    uint64_t drawn, used_vertices;
    size_t patches; /* that change or go */
} forecast;

static forecast forecast_changes(const kerf_mesh_store *out, const kerf_work_list *work)
{
    forecast f = {{0, 0},
                  out->mesh.triangle_count - out->mesh.vacant_count,
                  out->used_vertices,
                  work->vacated.count};
    for (uint32_t i = 0; i < work->vacated.count; i++) {
        f.drawn -= work->vacated.items[i].drawn;
        f.used_vertices -= work->vacated.items[i].vertices.count;
    }
    /* A patch that is listed twice counts twice. That can only make the forecast less exact, and
     * never makes it reserve too little. */
    for (uint32_t i = 0; i < work->to_stitch.count; i++) {
        patches all = patches_of(work->to_stitch.items[i]);
        for (const kerf_patch *patch = all.first; patch < all.end; patch++) {
            if (patch->needs_writing) {
                kerf_size size = size_of(out, work->to_stitch.items[i].surface, patch);
                f.growth.vertices += kerf_ranges_growth((uint32_t)size.vertices);
                f.growth.triangles += kerf_ranges_growth((uint32_t)size.triangles);
                f.drawn += size.triangles - KERF_MIN(patch->slot.drawn, f.drawn);
                f.used_vertices +=
                    size.vertices - KERF_MIN(patch->slot.vertices.count, f.used_vertices);
                f.patches++;
            }
        }
    }
    return f;
}

static bool fits_in_place(const kerf_mesh_store *out, const forecast *f)
{
    uint64_t vertices = out->vertex_room.end, triangles = out->triangle_room.end;
    return vertices + f->growth.vertices <= out->buffers.capacity.vertices &&
           triangles + f->growth.triangles <= out->buffers.capacity.triangles &&
           vertices <= 2 * f->used_vertices + SPARE_ROOM && triangles <= 2 * f->drawn + SPARE_ROOM;
}

static void note_change(kerf_keyed_array *changes, uint32_t first, uint32_t count)
{
    if (count > 0) {
        KERF_ASSERT(changes->count < changes->capacity);
        changes->items[changes->count++] = (kerf_keyed){first, .index = count};
    }
}

static void vacate(kerf_mesh_store *out, kerf_mesh_slot slot)
{
    KERF_ASSERT(slot.vertices.count <= out->used_vertices);
    kerf_buffers_vacate(&out->buffers, slot.triangles);
    note_change(&out->triangle_changes, slot.triangles.first, slot.triangles.count);
    kerf_ranges_give(&out->vertex_room, out->allocator, slot.vertices);
    kerf_ranges_give(&out->triangle_room, out->allocator, slot.triangles);
    out->used_vertices -= slot.vertices.count;
}

/* Returns how many more triangles are drawn, modulo 2^32. */
static uint32_t rewrite(kerf_mesh_store *out, const kerf_surface *surface, kerf_patch *patch,
                        kerf_round_surface *round)
{
    kerf_mesh_slot *slot = &patch->slot;
    uint32_t drawn_before = slot->drawn;
    kerf_range thinned;
    patch->needs_writing = false;
    if (patch->is_cluster &&
        kerf_thin_cluster(&out->buffers, kerf_cluster_of_patch(patch), &thinned)) {
        note_change(&out->triangle_changes, thinned.first, thinned.count);
        return slot->drawn - drawn_before;
    }
    kerf_size size = size_of(out, surface, patch);
    vacate(out, *slot);
    *slot = (kerf_mesh_slot){kerf_ranges_take(&out->vertex_room, (uint32_t)size.vertices),
                             kerf_ranges_take(&out->triangle_room, (uint32_t)size.triangles),
                             (uint32_t)size.triangles};
    out->used_vertices += slot->vertices.count;
    if (size.vertices > 0) {
        /* The room to spare may be new, and then has yet to be given a value. */
        kerf_buffers_vacate(&out->buffers, slot->triangles);
        for (uint64_t i = size.vertices; i < slot->vertices.count; i++) {
            out->buffers.vertices[slot->vertices.first + i] = (kerf_vertex){0};
        }
        write_patch(out, surface, patch, round);
        note_change(&out->vertex_changes, slot->vertices.first, slot->vertices.count);
        note_change(&out->triangle_changes, slot->triangles.first, slot->triangles.count);
    }
    return slot->drawn - drawn_before;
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

static bool write_in_place(kerf_mesh_store *out, const kerf_work_list *work, size_t patch_count)
{
    const kerf_allocator *allocator = out->allocator;
    if (!KERF_RESERVE(allocator, &out->vertex_changes, 2 * patch_count) ||
        !KERF_RESERVE(allocator, &out->triangle_changes, 3 * patch_count) ||
        !KERF_RESERVE(allocator, &out->vertex_ranges, patch_count) ||
        !KERF_RESERVE(allocator, &out->index_ranges, 2 * patch_count)) {
        return false;
    }
    out->vertex_changes.count = out->triangle_changes.count = 0;
    uint32_t drawn = out->mesh.triangle_count - out->mesh.vacant_count;
    for (uint32_t i = 0; i < work->vacated.count; i++) {
        vacate(out, work->vacated.items[i]);
        drawn -= work->vacated.items[i].drawn;
    }
    kerf_round_surface round = {0};
    for (uint32_t i = 0; i < work->to_stitch.count; i++) {
        kerf_patch_ref ref = work->to_stitch.items[i];
        patches all = patches_of(ref);
        for (kerf_patch *patch = all.first; patch < all.end; patch++) {
            drawn += patch->needs_writing ? rewrite(out, ref.surface, patch, &round) : 0;
        }
    }
    out->vertex_ranges.count =
        join_changes(allocator, &out->vertex_changes, 1, out->vertex_ranges.items);
    out->index_ranges.count =
        join_changes(allocator, &out->triangle_changes, 3, out->index_ranges.items);
    publish(out, drawn);
    return true;
}

bool kerf_commit(kerf_mesh_store *out, const kerf_work_list *work, kerf_scheduler *scheduler)
{
    KERF_ASSERT(!work->starts_over);
    KERF_ASSERT(work->stitched == work->to_stitch.count);
    forecast f = work->is_full ? (forecast){0} : forecast_changes(out, work);
    bool is_in_place = !work->is_full && (f.patches == 0 || fits_in_place(out, &f));
    bool ok = is_in_place ? write_in_place(out, work, f.patches) : lay_out(out, scheduler);
    out->mesh.generation = ok ? out->brushes->generation : out->mesh.generation;
    return ok;
}
