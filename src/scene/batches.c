/* Chunks, their batches, and the runs of triangles in each batch.
 *
 * A batch is an append-only pair of arrays. A new run goes at the end. A run that is removed
 * leaves degenerate triangles in its place, so an edit moves nothing else and uploads little.
 * When over half of a batch is such gaps, it is compacted. The cost of that is amortised over
 * the removals. */
#include "scene/state.h"

#include <string.h>

/* Far within 16 bits, so that closing one batch's gaps never takes long. */
enum { MAX_INDICES = 3 * 4096, FIRST_CAPACITY = 24 };

/* ---- Chunks ---- */

bool kerf_chunk_add(kerf_scene *scene, const kerf_bounds *bounds, uint64_t cell)
{
    kerf_scene_chunk chunk = {*bounds, cell, KERF_NO_INDEX, 0};
    if (!KERF_RESERVE(scene->allocator, &scene->near_chunks,
                      2 * ((size_t)scene->chunks.count + 1)) ||
        !KERF_PUSH(scene->allocator, &scene->chunks, chunk)) {
        return false;
    }
    kerf_bounds_join(&scene->bounds, bounds);
    return true;
}

static void grow_chunk(kerf_scene *scene, uint32_t chunk, const kerf_bounds *bounds)
{
    if (kerf_bounds_join(&scene->chunks.items[chunk].bounds, bounds)) {
        kerf_bounds_join(&scene->bounds, bounds);
        kerf_visibility_invalidate(scene->visibility, chunk);
    }
}

/* ---- Batches ---- */

static bool reserve_batches(kerf_scene *scene, size_t count)
{
    const kerf_allocator *allocator = scene->allocator;
    return KERF_RESERVE(allocator, &scene->batches, count) &&
           KERF_RESERVE(allocator, &scene->queued, count) &&
           KERF_RESERVE(allocator, &scene->listed, count) &&
           KERF_RESERVE(allocator, &scene->sorted, 2 * count);
}

kerf_batch_record *kerf_batch_add(kerf_scene *scene, uint32_t chunk, uint32_t material)
{
    uint32_t id = scene->free_batch;
    bool is_queued = false;
    if (id != KERF_NO_INDEX) {
        scene->free_batch = scene->batches.items[id].next;
        is_queued = scene->batches.items[id].is_queued;
    } else if (reserve_batches(scene, (size_t)scene->batches.count + 1)) {
        id = scene->batches.count++;
    } else {
        return NULL;
    }
    kerf_batch_record *batch = &scene->batches.items[id];
    *batch = (kerf_batch_record){{id, material, .bounds = kerf_bounds_empty()},
                                 chunk,
                                 KERF_NO_INDEX,
                                 .is_queued = is_queued};
    uint32_t *link = &scene->chunks.items[chunk].first_batch;
    while (*link != KERF_NO_INDEX) {
        link = &scene->batches.items[*link].next;
    }
    *link = id;
    kerf_batch_changed(scene, batch);
    return batch;
}

void kerf_batch_remove(kerf_scene *scene, kerf_batch_record *batch)
{
    const kerf_batch *exposed = &batch->exposed;
    uint32_t *link = &scene->chunks.items[batch->chunk].first_batch;
    while (*link != exposed->id) {
        KERF_ASSERT(*link != KERF_NO_INDEX);
        link = &scene->batches.items[*link].next;
    }
    *link = batch->next;
    kerf_batch_release_buffers(scene, batch);
    if (!batch->is_paged) {
        kerf_free(scene->allocator, (void *)exposed->vertices,
                  exposed->vertex_capacity * sizeof *exposed->vertices);
        kerf_free(scene->allocator, (void *)exposed->indices,
                  exposed->index_capacity * sizeof *exposed->indices);
    }
    KERF_RELEASE(scene->allocator, &batch->runs);
    batch->chunk = KERF_NO_INDEX;
    batch->next = scene->free_batch;
    scene->free_batch = exposed->id;
}

/* `items` is the address of an array's pointer. */
static bool make_room(kerf_scene *scene, kerf_batch_record *batch, void *items, uint32_t *capacity,
                      uint32_t wanted, size_t item_size)
{
    batch->is_resized |= wanted > *capacity;
    return wanted <= *capacity || kerf_array_grow(scene->allocator, items, capacity,
                                                  KERF_MAX(wanted, FIRST_CAPACITY), item_size);
}

static kerf_batch_record *batch_for(kerf_scene *scene, const kerf_run_contents *contents)
{
    uint32_t id = scene->chunks.items[contents->chunk].first_batch;
    for (kerf_batch_record *batch; id != KERF_NO_INDEX; id = batch->next) {
        batch = &scene->batches.items[id];
        if (batch->exposed.material == contents->material &&
            batch->exposed.index_count + 3 * contents->triangle_count <= MAX_INDICES) {
            return batch;
        }
    }
    return kerf_batch_add(scene, contents->chunk, contents->material);
}

/* ---- Runs ---- */

static void append(kerf_scene *scene, kerf_batch_record *batch, const kerf_run_contents *contents)
{
    KERF_ASSERT(batch->exposed.index_count + 3 * contents->triangle_count <=
                batch->exposed.index_capacity);
    KERF_ASSERT(batch->exposed.vertex_count + contents->vertex_count <= UINT16_MAX);
    kerf_batch *exposed = &batch->exposed;
    for (uint32_t i = 0; i < 3 * contents->triangle_count; i++) {
        ((uint16_t *)exposed->indices)[exposed->index_count++] =
            (uint16_t)(exposed->vertex_count + contents->indices[i]);
    }
    for (uint32_t i = 0; i < contents->vertex_count; i++) {
        ((kerf_vertex *)exposed->vertices)[exposed->vertex_count++] = contents->vertices[i];
        kerf_bounds_add(&exposed->bounds, contents->vertices[i].position);
    }
    batch->triangle_count += contents->triangle_count;
    scene->counts[KERF_TRIANGLES_REBUILT] += contents->triangle_count;
    grow_chunk(scene, batch->chunk, &exposed->bounds);
}

bool kerf_run_add(kerf_scene *scene, const kerf_run_contents *contents, uint32_t *run)
{
    KERF_ASSERT(contents->triangle_count > 0 && contents->triangle_count <= KERF_RUN_TRIANGLES);
    kerf_batch_record *batch = batch_for(scene, contents);
    if (!batch) {
        return false;
    }
    kerf_batch *exposed = &batch->exposed;
    *run = scene->free_run == KERF_NO_INDEX ? scene->runs.count : scene->free_run;
    kerf_batch_changed(scene, batch);
    if (!KERF_RESERVE(scene->allocator, &scene->runs, (size_t)*run + 1) ||
        !make_room(scene, batch, (void *)&exposed->vertices, &exposed->vertex_capacity,
                   exposed->vertex_count + contents->vertex_count, sizeof *exposed->vertices) ||
        !make_room(scene, batch, (void *)&exposed->indices, &exposed->index_capacity,
                   exposed->index_count + 3 * contents->triangle_count, sizeof *exposed->indices) ||
        !KERF_PUSH(scene->allocator, &batch->runs, *run)) {
        return false;
    }
    if (*run == scene->runs.count) {
        scene->runs.count++;
    } else {
        scene->free_run = scene->runs.items[*run].batch;
    }
    scene->runs.items[*run] = (kerf_triangle_run){exposed->id,
                                                  contents->first_triangle,
                                                  batch->runs.count - 1,
                                                  (uint16_t)contents->triangle_count,
                                                  (uint16_t)contents->vertex_count,
                                                  (uint16_t)exposed->index_count,
                                                  (uint16_t)exposed->vertex_count};
    append(scene, batch, contents);
    return true;
}

/* Makes the whole of a batch's arrays free for new runs. */
static void empty(kerf_batch_record *batch)
{
    batch->exposed.vertex_count = batch->exposed.index_count = batch->runs.count = 0;
    batch->sent_vertices = batch->sent_indices = batch->vacancy_count = 0;
    batch->exposed.bounds = kerf_bounds_empty();
}

void kerf_run_remove(kerf_scene *scene, uint32_t run)
{
    kerf_triangle_run *removed = &scene->runs.items[run];
    kerf_batch_record *batch = &scene->batches.items[removed->batch];
    KERF_ASSERT(batch->runs.items[removed->place] == run);
    kerf_range indices = {removed->first_index, 3u * removed->triangle_count};
    memset((uint16_t *)batch->exposed.indices + indices.first, 0, indices.count * sizeof(uint16_t));
    batch->runs.items[removed->place] = KERF_NO_INDEX;
    batch->triangle_count -= removed->triangle_count;
    kerf_batch_vacated(batch, indices);
    kerf_batch_changed(scene, batch);
    if (batch->triangle_count == 0) {
        empty(batch);
    }
    removed->batch = scene->free_run;
    scene->free_run = run;
}

static void move_down(kerf_batch *exposed, kerf_triangle_run *run)
{
    uint16_t *indices = (uint16_t *)exposed->indices;
    for (uint32_t i = 0; i < 3u * run->triangle_count; i++) {
        indices[exposed->index_count + i] =
            (uint16_t)(indices[run->first_index + i] - run->first_vertex + exposed->vertex_count);
    }
    for (uint32_t i = 0; i < run->vertex_count; i++) {
        kerf_vertex *vertex = (kerf_vertex *)exposed->vertices + exposed->vertex_count + i;
        *vertex = exposed->vertices[run->first_vertex + i];
        kerf_bounds_add(&exposed->bounds, vertex->position);
    }
    run->first_index = (uint16_t)exposed->index_count;
    run->first_vertex = (uint16_t)exposed->vertex_count;
    exposed->index_count += 3u * run->triangle_count;
    exposed->vertex_count += run->vertex_count;
}

void kerf_batch_compact(kerf_scene *scene, kerf_batch_record *batch)
{
    if (batch->exposed.index_count <= 2 * 3 * batch->triangle_count) {
        return;
    }
    uint32_t count = batch->runs.count;
    empty(batch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t run = batch->runs.items[i];
        if (run != KERF_NO_INDEX) {
            move_down(&batch->exposed, &scene->runs.items[run]);
            scene->runs.items[run].place = batch->runs.count;
            batch->runs.items[batch->runs.count++] = run;
        }
    }
    KERF_ASSERT(batch->exposed.index_count == 3 * batch->triangle_count);
    batch->exposed.revision = ++scene->revision;
    scene->counts[KERF_TRIANGLES_REBUILT] += batch->triangle_count;
}
