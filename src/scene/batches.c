/* Chunks, their batches, and the runs in those. A run that leaves makes a gap, so that an edit
 * moves nothing else. */
#include "scene/state.h"

#include <string.h>

/* Far within 16 bits, so that closing one batch's gaps never takes long. */
enum { MOST_INDICES = 3 * 4096, FIRST_CAPACITY = 24 };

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
        kerf_visibility_loosen(scene->visibility, chunk);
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

kerf_held_batch *kerf_batch_add(kerf_scene *scene, uint32_t chunk, uint32_t material)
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
    kerf_held_batch *batch = &scene->batches.items[id];
    *batch = (kerf_held_batch){{id, material, .bounds = kerf_bounds_empty()},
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

void kerf_batch_remove(kerf_scene *scene, kerf_held_batch *batch)
{
    const kerf_batch *shown = &batch->shown;
    uint32_t *link = &scene->chunks.items[batch->chunk].first_batch;
    while (*link != shown->id) {
        link = &scene->batches.items[*link].next;
    }
    *link = batch->next;
    kerf_batch_let_go(scene, batch);
    if (!batch->is_paged) {
        kerf_free(scene->allocator, (void *)shown->vertices,
                  shown->vertex_capacity * sizeof *shown->vertices);
        kerf_free(scene->allocator, (void *)shown->indices,
                  shown->index_capacity * sizeof *shown->indices);
    }
    KERF_RELEASE(scene->allocator, &batch->runs);
    batch->chunk = KERF_NO_INDEX;
    batch->next = scene->free_batch;
    scene->free_batch = shown->id;
}

/* `items` is the address of an array's pointer. */
static bool make_room(kerf_scene *scene, kerf_held_batch *batch, void *items, uint32_t *capacity,
                      uint32_t wanted, size_t item_size)
{
    batch->is_reshaped |= wanted > *capacity;
    return wanted <= *capacity || kerf_array_grow(scene->allocator, items, capacity,
                                                  KERF_MAX(wanted, FIRST_CAPACITY), item_size);
}

static kerf_held_batch *batch_for(kerf_scene *scene, const kerf_run_contents *contents)
{
    uint32_t id = scene->chunks.items[contents->chunk].first_batch;
    for (kerf_held_batch *batch; id != KERF_NO_INDEX; id = batch->next) {
        batch = &scene->batches.items[id];
        if (batch->shown.material == contents->material &&
            batch->shown.index_count + 3 * contents->triangle_count <= MOST_INDICES) {
            return batch;
        }
    }
    return kerf_batch_add(scene, contents->chunk, contents->material);
}

/* ---- Runs ---- */

static void append(kerf_scene *scene, kerf_held_batch *batch, const kerf_run_contents *contents)
{
    kerf_batch *shown = &batch->shown;
    for (uint32_t i = 0; i < 3 * contents->triangle_count; i++) {
        ((uint16_t *)shown->indices)[shown->index_count++] =
            (uint16_t)(shown->vertex_count + contents->indices[i]);
    }
    for (uint32_t i = 0; i < contents->vertex_count; i++) {
        ((kerf_vertex *)shown->vertices)[shown->vertex_count++] = contents->vertices[i];
        kerf_bounds_add(&shown->bounds, contents->vertices[i].position);
    }
    batch->triangle_count += contents->triangle_count;
    scene->counts[KERF_TRIANGLES_REBUILT] += contents->triangle_count;
    grow_chunk(scene, batch->chunk, &shown->bounds);
}

bool kerf_run_add(kerf_scene *scene, const kerf_run_contents *contents, uint32_t *run)
{
    kerf_held_batch *batch = batch_for(scene, contents);
    if (!batch) {
        return false;
    }
    kerf_batch *shown = &batch->shown;
    *run = scene->free_run == KERF_NO_INDEX ? scene->runs.count : scene->free_run;
    kerf_batch_changed(scene, batch);
    if (!KERF_RESERVE(scene->allocator, &scene->runs, (size_t)*run + 1) ||
        !make_room(scene, batch, (void *)&shown->vertices, &shown->vertex_capacity,
                   shown->vertex_count + contents->vertex_count, sizeof *shown->vertices) ||
        !make_room(scene, batch, (void *)&shown->indices, &shown->index_capacity,
                   shown->index_count + 3 * contents->triangle_count, sizeof *shown->indices) ||
        !KERF_PUSH(scene->allocator, &batch->runs, *run)) {
        return false;
    }
    if (*run == scene->runs.count) {
        scene->runs.count++;
    } else {
        scene->free_run = scene->runs.items[*run].batch;
    }
    scene->runs.items[*run] = (kerf_run){shown->id,
                                         contents->first_triangle,
                                         batch->runs.count - 1,
                                         (uint16_t)contents->triangle_count,
                                         (uint16_t)contents->vertex_count,
                                         (uint16_t)shown->index_count,
                                         (uint16_t)shown->vertex_count};
    append(scene, batch, contents);
    return true;
}

/* What is left of a batch with no triangles is all room. */
static void empty(kerf_held_batch *batch)
{
    batch->shown.vertex_count = batch->shown.index_count = batch->runs.count = 0;
    batch->sent_vertices = batch->sent_indices = batch->vacancy_count = 0;
    batch->shown.bounds = kerf_bounds_empty();
}

void kerf_run_remove(kerf_scene *scene, uint32_t run)
{
    kerf_run *leaving = &scene->runs.items[run];
    kerf_held_batch *batch = &scene->batches.items[leaving->batch];
    kerf_range indices = {leaving->first_index, 3u * leaving->triangle_count};
    memset((uint16_t *)batch->shown.indices + indices.first, 0, indices.count * sizeof(uint16_t));
    batch->runs.items[leaving->place] = KERF_NO_INDEX;
    batch->triangle_count -= leaving->triangle_count;
    kerf_batch_vacated(batch, indices);
    kerf_batch_changed(scene, batch);
    if (batch->triangle_count == 0) {
        empty(batch);
    }
    leaving->batch = scene->free_run;
    scene->free_run = run;
}

static void move_down(kerf_batch *shown, kerf_run *run)
{
    uint16_t *indices = (uint16_t *)shown->indices;
    for (uint32_t i = 0; i < 3u * run->triangle_count; i++) {
        indices[shown->index_count + i] =
            (uint16_t)(indices[run->first_index + i] - run->first_vertex + shown->vertex_count);
    }
    for (uint32_t i = 0; i < run->vertex_count; i++) {
        kerf_vertex *vertex = (kerf_vertex *)shown->vertices + shown->vertex_count + i;
        *vertex = shown->vertices[run->first_vertex + i];
        kerf_bounds_add(&shown->bounds, vertex->position);
    }
    run->first_index = (uint16_t)shown->index_count;
    run->first_vertex = (uint16_t)shown->vertex_count;
    shown->index_count += 3u * run->triangle_count;
    shown->vertex_count += run->vertex_count;
}

void kerf_batch_tidy(kerf_scene *scene, kerf_held_batch *batch)
{
    if (batch->shown.index_count <= 2 * 3 * batch->triangle_count) {
        return;
    }
    uint32_t count = batch->runs.count;
    empty(batch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t run = batch->runs.items[i];
        if (run != KERF_NO_INDEX) {
            move_down(&batch->shown, &scene->runs.items[run]);
            scene->runs.items[run].place = batch->runs.count;
            batch->runs.items[batch->runs.count++] = run;
        }
    }
    batch->shown.revision = ++scene->revision;
    scene->counts[KERF_TRIANGLES_REBUILT] += batch->triangle_count;
}
