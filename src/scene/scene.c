/* A scene's life and its counts. */
#include "scene/state.h"

#include <kerf/meter.h>

#include <string.h>

#define DEFAULT_RETAINED_BYTES (UINT64_C(256) << 20)

enum { DEFAULT_CHUNK_SIZE = 16, DEFAULT_OBJECTS = 1024, MAX_OBJECTS = 1 << 22 };

kerf_status kerf_scene_create(const kerf_scene_options *options, kerf_scene **scene)
{
    kerf_scene_options chosen = options ? *options : (kerf_scene_options){0};
    if (!scene || !(chosen.chunk_size >= 0 && isfinite(chosen.chunk_size)) ||
        chosen.max_objects > MAX_OBJECTS) {
        return chosen.max_objects > MAX_OBJECTS ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    chosen.retained_bytes = chosen.retained_bytes ? chosen.retained_bytes : DEFAULT_RETAINED_BYTES;
    chosen.chunk_size = chosen.chunk_size > 0 ? chosen.chunk_size : DEFAULT_CHUNK_SIZE;
    chosen.max_objects = chosen.max_objects ? chosen.max_objects : DEFAULT_OBJECTS;
    kerf_scene *created = kerf_alloc(&chosen.allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    *created = (kerf_scene){chosen, &created->options.allocator, .free_run = KERF_NO_INDEX,
                            .free_batch = KERF_NO_INDEX, .bounds = kerf_bounds_empty()};
    if (!kerf_objects_create(created)) {
        kerf_scene_destroy(created);
        return KERF_NO_MEMORY;
    }
    *scene = created;
    return KERF_OK;
}

void kerf_scene_destroy(kerf_scene *scene)
{
    if (!scene) {
        return;
    }
    const kerf_allocator kept = scene->options.allocator, *allocator = &kept;
    for (uint32_t i = 0; i < scene->chunks.count; i++) {
        while (scene->chunks.items[i].first_batch != KERF_NO_INDEX) {
            kerf_batch_remove(scene, &scene->batches.items[scene->chunks.items[i].first_batch]);
        }
    }
    kerf_pager_close(scene);
    kerf_objects_destroy(scene);
    kerf_scene_precompute_visibility(scene, NULL);
    for (uint32_t i = 0; i < scene->sources.count; i++) {
        KERF_RELEASE(allocator, &scene->sources.items[i].runs);
    }
    KERF_RELEASE(allocator, &scene->sources);
    KERF_RELEASE(allocator, &scene->runs);
    KERF_RELEASE(allocator, &scene->batches);
    KERF_RELEASE(allocator, &scene->chunks);
    KERF_RELEASE(allocator, &scene->cells);
    KERF_RELEASE(allocator, &scene->queued);
    KERF_RELEASE(allocator, &scene->listed);
    KERF_RELEASE(allocator, &scene->sorted);
    KERF_RELEASE(allocator, &scene->near_chunks);
    kerf_free(allocator, scene, sizeof *scene);
}

void kerf_scene_begin_frame(kerf_scene *scene)
{
    kerf_objects_admit(scene);
    kerf_scene_upload(scene);
}

kerf_bounds kerf_scene_bounds(const kerf_scene *scene)
{
    return scene->bounds;
}

/* ---- Counts ---- */

#define PREFIX "scene."
#define TOTAL(name, unit)                                                                          \
    {                                                                                              \
        PREFIX name, unit, KERF_FIGURE_CUMULATIVE, 0                                               \
    }
#define LEVEL(name, unit)                                                                          \
    {                                                                                              \
        PREFIX name, unit, KERF_FIGURE_GAUGE, 0                                                    \
    }

static kerf_site sites[KERF_SCENE_COUNTERS] = {TOTAL("chunks_tested", "chunks"),
                                               TOTAL("chunks_visible", "chunks"),
                                               TOTAL("triangles_submitted", "triangles"),
                                               TOTAL("triangles_retained", "triangles"),
                                               TOTAL("triangles_rebuilt", "triangles"),
                                               TOTAL("triangles_dropped", "triangles"),
                                               TOTAL("uploads", "uploads"),
                                               TOTAL("upload_bytes", "bytes"),
                                               TOTAL("shadow_views_skipped", "views"),
                                               TOTAL("sync_calls", "calls"),
                                               TOTAL("matrix_rebuilds", "matrices"),
                                               TOTAL("page_reads", "pages"),
                                               TOTAL("page_failures", "pages"),
                                               TOTAL("page_timeouts", "pages"),
                                               TOTAL("objects_spawned", "objects"),
                                               TOTAL("objects_deferred", "objects"),
                                               TOTAL("objects_rejected", "objects"),
                                               LEVEL("objects_alive", "objects"),
                                               LEVEL("objects_peak", ""),
                                               LEVEL("retained_bytes", "bytes"),
                                               LEVEL("pool_bytes", "bytes")};

uint64_t kerf_scene_count(const kerf_scene *scene, kerf_scene_counter counter)
{
    return (uint32_t)counter < KERF_SCENE_COUNTERS ? scene->counts[counter] : 0;
}

const char *kerf_scene_counter_name(kerf_scene_counter counter)
{
    return (uint32_t)counter < KERF_SCENE_COUNTERS ? sites[counter].name + strlen(PREFIX) : NULL;
}

void kerf_scene_end_frame(kerf_scene *scene)
{
    for (int i = 0; i < KERF_SCENE_COUNTERS; i++) {
        if (sites[i].kind == KERF_FIGURE_GAUGE) {
            KERF_METERED(kerf_counter_set(&sites[i], (int64_t)scene->counts[i]));
        } else {
            KERF_METERED(
                kerf_counter_add(&sites[i], (int64_t)(scene->counts[i] - scene->reported[i])));
        }
        scene->reported[i] = scene->counts[i];
    }
}
