#include "program.h"

#include <kerf/scene.h>

#include <stdio.h>

typedef struct paged_file {
    char bytes[4 * KERF_PAGE_BYTES];
    size_t size;
} paged_file;

static const kerf_camera facing = {.position = {-50, 0, 0}}, away = {.position = {50, 0, 0}};

static void make_buffers(void *user, const kerf_upload *upload)
{
    CHECK(upload->indices.first + upload->indices.count <= upload->batch->index_capacity);
    *(int *)user += upload->is_new;
}

static void free_buffers(void *user, uint32_t batch_id)
{
    (void)batch_id;
    --*(int *)user;
}

static uint32_t count_triangles(kerf_batches batches)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < batches.count; i++) {
        const kerf_batch *batch = batches.list[i];
        for (uint32_t k = 0; k < batch->index_count; k += 3) {
            count += batch->indices[k] != batch->indices[k + 1];
        }
    }
    return count;
}

static void use_views(kerf_scene *scene)
{
    float matrix[16];
    kerf_bounds bounds = kerf_scene_bounds(scene);
    CHECK(bounds.low[0] == 1 && bounds.high[2] == 3);
    OK(kerf_scene_precompute_visibility(scene, &facing));
    kerf_batches seen = kerf_scene_view(scene, &facing);
    CHECK(count_triangles(seen) == 12 && seen.list[0]->is_retained && seen.list[0]->material == 5);
    CHECK(kerf_scene_view(scene, &away).count == 0);
    CHECK(kerf_scene_count(scene, KERF_TRIANGLES_SUBMITTED) == 12);
    CHECK(count_triangles(kerf_scene_batches_in(scene, &bounds)) == 12);
    kerf_camera_matrix(&facing, matrix);
    NEAR(matrix[15], 50); /* the origin's distance ahead */
    const kerf_light lamp = {.range = 5};
    CHECK(kerf_scene_needs_shadow(scene, &lamp, &facing, 1));
    CHECK(!kerf_scene_needs_shadow(scene, &lamp, &away, 1));
}

static void use_objects(kerf_scene *scene)
{
    const kerf_bounds unit = {.high = {1, 1, 1}};
    const kerf_pose aside = {.position = {2, 0, 0}};
    kerf_object cart, wheel, spare;
    OK(kerf_object_spawn(scene, &aside, &unit, (kerf_object){0}, &cart));
    OK(kerf_object_spawn(scene, &aside, &unit, cart, &wheel));
    kerf_scene_limit_objects(scene, 2);
    CHECK(kerf_object_spawn(scene, &aside, &unit, cart, &spare) == KERF_FULL);
    OK(kerf_object_sync(scene, cart, &(kerf_pose){.position = {10, 0, 0}}));
    const kerf_placement *place = kerf_object_placement(scene, wheel);
    CHECK(place && place->local[12] == 2 && place->world[12] == 12 && place->bounds.high[0] == 13);
    OK(kerf_object_remove(scene, cart));
    CHECK(!kerf_object_placement(scene, wheel) && kerf_scene_count(scene, KERF_OBJECTS_PEAK) == 2);
}

static bool write_pages(void *user, const void *bytes, size_t size)
{
    paged_file *file = user;
    CHECK(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return true;
}

static bool read_pages(void *user, uint64_t offset, void *bytes, size_t size)
{
    const paged_file *file = user;
    return offset + size <= file->size && memcpy(bytes, file->bytes + offset, size);
}

static void check_pages(paged_file *file, const char *start_of_notes, uint32_t triangles)
{
    kerf_jobs *jobs;
    kerf_scene *scene;
    const void *notes;
    uint32_t note_bytes;
    OK(kerf_jobs_create(NULL, &jobs));
    OK(kerf_scene_create(NULL, &scene));
    const kerf_stream_options options = {.read = read_pages, .user = file, .jobs = jobs};
    OK(kerf_scene_open_pages(scene, &options, &notes, &note_bytes));
    size_t length = strlen(start_of_notes);
    CHECK(note_bytes >= length && memcmp(notes, start_of_notes, length) == 0);
    for (int frame = 0; kerf_scene_stream(scene, &facing, 0); frame++) {
        CHECK(frame < 100);
        kerf_jobs_commit(jobs, 0, 0);
    }
    kerf_scene_begin_frame(scene);
    CHECK(count_triangles(kerf_scene_view(scene, &facing)) == triangles);
    CHECK(kerf_scene_count(scene, KERF_PAGE_FAILURES) == 0);
    kerf_scene_destroy(scene);
    kerf_jobs_destroy(jobs);
}

static void use_pages(const kerf_scene *scene)
{
    static paged_file cooked, stored;
    OK(kerf_scene_cook(scene, "a cube", 6, write_pages, &cooked));
    check_pages(&cooked, "a cube", 12);
    FILE *file = fopen(SAMPLES "/yard.pages", "rb");
    CHECK(file);
    stored.size = fread(stored.bytes, 1, sizeof stored.bytes, file);
    fclose(file);
    check_pages(&stored, "{\"metre\"", 160);
}

void use_scene(void)
{
    PINNED(KERF_CHUNKS_TESTED, KERF_CHUNKS_VISIBLE, KERF_TRIANGLES_SUBMITTED,
           KERF_TRIANGLES_RETAINED, KERF_TRIANGLES_REBUILT, KERF_TRIANGLES_DROPPED, KERF_UPLOADS,
           KERF_UPLOAD_BYTES, KERF_SHADOW_VIEWS_SKIPPED, KERF_SYNC_CALLS, KERF_MATRIX_REBUILDS,
           KERF_PAGE_READS, KERF_PAGE_FAILURES, KERF_PAGE_TIMEOUTS, KERF_OBJECTS_SPAWNED,
           KERF_OBJECTS_DEFERRED, KERF_OBJECTS_REJECTED, KERF_OBJECTS_ALIVE, KERF_OBJECTS_PEAK,
           KERF_RETAINED_BYTES, KERF_POOL_BYTES);
    SAME(kerf_scene_counter_name(KERF_CHUNKS_TESTED), "chunks_tested");
    int buffers = 0;
    const kerf_scene_options options = {
        .allocator = heap, .upload = make_buffers, .release = free_buffers, .user = &buffers};
    const kerf_brush_desc cube = {
        .size = {2, 2, 2}, .transform.position = {2, 2, 2}, .material = 1};
    kerf_world *world;
    kerf_scene *scene;
    kerf_update_report report;
    OK(kerf_world_create(NULL, &world));
    OK(kerf_scene_create(&options, &scene));
    OK(kerf_brush_insert(world, &cube, NULL, NULL));
    OK(kerf_world_update(world, NULL, &report));
    OK(kerf_scene_sync(scene, 0, kerf_world_mesh(world), &report, 4));
    kerf_world_destroy(world);
    kerf_scene_begin_frame(scene);
    CHECK(buffers == 1);
    use_views(scene);
    use_objects(scene);
    use_pages(scene);
    kerf_scene_end_frame(scene);
    kerf_scene_destroy(scene);
    CHECK(buffers == 0);
}
