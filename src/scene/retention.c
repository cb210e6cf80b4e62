/* Keeps the renderer's buffers equal to the batches, within a budget of memory.
 *
 * A batch that changes is queued, and uploads only its dirty ranges: what was appended since the
 * last upload, and a few ranges of indices that were vacated. A batch that does not fit the
 * budget stays unretained, and is tried again when memory is freed. */
#include "scene/state.h"

#include <kerf/meter.h>

uint64_t kerf_batch_bytes(uint32_t vertex_count, uint32_t index_count)
{
    return (uint64_t)vertex_count * sizeof(kerf_vertex) + (uint64_t)index_count * sizeof(uint16_t);
}

static void queue(kerf_scene *scene, kerf_batch_record *batch)
{
    if (!batch->is_queued) {
        batch->is_queued = true;
        KERF_ASSERT(scene->queued.count < scene->queued.capacity);
        scene->queued.items[scene->queued.count++] = batch->exposed.id;
    }
}

void kerf_batch_changed(kerf_scene *scene, kerf_batch_record *batch)
{
    batch->exposed.revision = ++scene->revision;
    queue(scene, batch);
}

void kerf_batch_vacated(kerf_batch_record *batch, kerf_range indices)
{
    if (indices.first >= batch->sent_indices) {
        return;
    }
    kerf_range *last = &batch->vacancies[KERF_MAX(batch->vacancy_count, 1) - 1];
    bool follows = batch->vacancy_count > 0 && last->first + last->count == indices.first;
    if (!follows && batch->vacancy_count < KERF_VACANCIES) {
        batch->vacancies[batch->vacancy_count++] = indices;
        return;
    }
    uint32_t end = KERF_MAX(last->first + last->count, indices.first + indices.count);
    last->first = KERF_MIN(last->first, indices.first);
    last->count = end - last->first;
}

void kerf_batch_release_buffers(kerf_scene *scene, kerf_batch_record *batch)
{
    if (batch->exposed.is_retained) {
        if (scene->options.release) {
            scene->options.release(scene->options.user, batch->exposed.id);
        }
        KERF_ASSERT(scene->counts[KERF_RETAINED_BYTES] >= batch->retained_bytes);
        scene->counts[KERF_RETAINED_BYTES] -= batch->retained_bytes;
        scene->has_freed_room = true;
    }
    batch->exposed.is_retained = false;
    batch->sent_vertices = batch->sent_indices = batch->vacancy_count = 0;
}

static void send(kerf_scene *scene, kerf_upload upload)
{
    if (upload.vertices.count > 0 || upload.indices.count > 0) {
        scene->counts[KERF_UPLOADS]++;
        scene->counts[KERF_UPLOAD_BYTES] +=
            kerf_batch_bytes(upload.vertices.count, upload.indices.count);
        scene->options.upload(scene->options.user, &upload);
    }
}

static bool retain(kerf_scene *scene, kerf_batch_record *batch)
{
    uint64_t bytes =
        kerf_batch_bytes(batch->exposed.vertex_capacity, batch->exposed.index_capacity);
    if (!scene->options.upload ||
        scene->counts[KERF_RETAINED_BYTES] + bytes > scene->options.retained_bytes) {
        scene->has_waiting_batches = scene->options.upload != NULL;
        return false;
    }
    batch->retained_bytes = bytes;
    batch->exposed.is_retained = true;
    scene->counts[KERF_RETAINED_BYTES] += bytes;
    return true;
}

static void upload_batch(kerf_scene *scene, kerf_batch_record *batch)
{
    const kerf_batch *exposed = &batch->exposed;
    if (batch->triangle_count == 0) {
        kerf_batch_remove(scene, batch);
        return;
    }
    kerf_batch_compact(scene, batch);
    if (batch->is_resized) {
        kerf_batch_release_buffers(scene, batch);
        batch->is_resized = false;
    }
    KERF_ASSERT(batch->sent_vertices <= exposed->vertex_count);
    KERF_ASSERT(batch->sent_indices <= exposed->index_count);
    bool is_new = !exposed->is_retained;
    if (is_new && !retain(scene, batch)) {
        return;
    }
    for (uint32_t i = 0; i < batch->vacancy_count; i++) {
        send(scene, (kerf_upload){exposed, .indices = batch->vacancies[i]});
    }
    send(scene, (kerf_upload){exposed,
                              is_new,
                              {batch->sent_vertices, exposed->vertex_count - batch->sent_vertices},
                              {batch->sent_indices, exposed->index_count - batch->sent_indices}});
    batch->sent_vertices = exposed->vertex_count;
    batch->sent_indices = exposed->index_count;
    batch->vacancy_count = 0;
}

void kerf_scene_upload(kerf_scene *scene)
{
    if (scene->has_freed_room && scene->has_waiting_batches) {
        scene->has_waiting_batches = false;
        for (uint32_t i = 0; i < scene->batches.count; i++) {
            if (!scene->batches.items[i].exposed.is_retained) {
                queue(scene, &scene->batches.items[i]);
            }
        }
    }
    scene->has_freed_room = false;
    if (scene->queued.count == 0) {
        return;
    }
    KERF_ZONE_BEGIN_AS(KERF_SCENE_OWNER, "scene.upload");
    for (uint32_t i = 0; i < scene->queued.count; i++) {
        kerf_batch_record *batch = &scene->batches.items[scene->queued.items[i]];
        batch->is_queued = false;
        if (batch->chunk != KERF_NO_INDEX) {
            upload_batch(scene, batch);
        }
    }
    scene->queued.count = 0;
    KERF_ZONE_END();
}
