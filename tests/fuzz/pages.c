/* The target that streams a paged file and draws it. */
#include "fuzz.h"

#include "meter/capture.h"
#include "scene/pages.h"
#include "stage/stage.h"

#include <string.h>

enum { FRAMES = 4 };

static bool holds(const trial *t, uint64_t offset, uint64_t size)
{
    return offset <= t->size && size <= t->size - offset;
}

static void put_checksum(trial *t, uint64_t at, uint64_t offset, uint64_t size)
{
    if (holds(t, offset, size)) {
        uint32_t crc = kerf_crc32(0, t->bytes + offset, (size_t)size);
        for (uint32_t i = 0; i < 4; i++) {
            t->bytes[at + i] = (uint8_t)(crc >> 8 * i);
        }
    }
}

/* Makes the checksums true, so that a change gets to the parser. */
static void seal_pages(trial *t)
{
    if (t->size < KERF_PAGES_HEADER_BYTES) {
        return;
    }
    uint64_t table_bytes = (uint64_t)kerf_word_at(t->bytes + 12) * KERF_PAGE_ENTRY_BYTES,
             index_bytes = table_bytes + kerf_word_at(t->bytes + 16),
             offset = KERF_PAGES_HEADER_BYTES + index_bytes;
    for (uint64_t at = 0; at < table_bytes && offset <= t->size; at += KERF_PAGE_ENTRY_BYTES) {
        uint32_t size = kerf_word_at(t->bytes + KERF_PAGES_HEADER_BYTES + at);
        put_checksum(t, KERF_PAGES_HEADER_BYTES + at + 4, offset, size);
        offset += size;
    }
    put_checksum(t, 20, KERF_PAGES_HEADER_BYTES, index_bytes);
}

static bool read_input(void *user, uint64_t offset, void *bytes, size_t size)
{
    const trial *t = user;
    return holds(t, offset, size) && memcpy(bytes, t->bytes + offset, size);
}

/* A renderer may trust what it is given. */
static void check_batch(const kerf_batch *batch)
{
    assert_int_equal(batch->index_count % 3, 0);
    for (uint32_t i = 0; i < 3 * batch->vertex_count; i++) {
        assert_true(isfinite(batch->vertices[i / 3].position[i % 3]));
    }
    for (uint32_t i = 0; i < batch->index_count; i++) {
        assert_true(batch->indices[i] < batch->vertex_count);
    }
}

static void upload(void *user, const kerf_upload *sent)
{
    (void)user;
    assert_true(sent->vertices.first + sent->vertices.count <= sent->batch->vertex_capacity);
    assert_true(sent->indices.first + sent->indices.count <= sent->batch->index_capacity);
}

static void release(void *user, uint32_t batch_id)
{
    (void)user;
    (void)batch_id;
}

static void draw(kerf_scene *scene, kerf_jobs *jobs, const stage *notes, uint32_t frame)
{
    float side = frame % 2 ? 1 : -1;
    const kerf_camera camera = {{side * 10, 0, 0}, .forward = {-side, 0, 0}};
    kerf_scene_stream(scene, &camera, frame * UINT64_C(1000000000));
    kerf_jobs_commit(jobs, 0, 0);
    kerf_scene_begin_frame(scene);
    kerf_batches batches = kerf_scene_view(scene, &camera);
    for (uint32_t i = 0; i < batches.count; i++) {
        check_batch(batches.list[i]);
        assert_non_null(
            stage_material_at(notes, kerf_material_index(batches.list[i]->material)).name);
    }
    const kerf_bounds all = kerf_scene_bounds(scene);
    kerf_scene_batches_in(scene, &all);
    kerf_scene_needs_shadow(scene, &(kerf_light){.range = 5}, &camera, 1);
    if (frame == 1) {
        kerf_scene_precompute_visibility(scene, &camera);
    }
    kerf_scene_end_frame(scene);
}

bool fuzz_pages(trial *t)
{
    seal_pages(t);
    kerf_jobs *jobs;
    kerf_scene *scene;
    const kerf_allocator allocator = t->options.allocator;
    assert_ok(kerf_jobs_create(&(kerf_jobs_options){.allocator = allocator}, &jobs));
    assert_ok(kerf_scene_create(&(kerf_scene_options){allocator, upload, release, .max_objects = 1},
                                &scene));
    const kerf_stream_options options = {read_input, t, jobs,
                                         .pool_bytes = t->size % 3 * KERF_PAGE_BYTES};
    const void *text;
    uint32_t size;
    stage notes = {.allocator = &allocator};
    bool is_open = kerf_scene_open_pages(scene, &options, &text, &size) == KERF_OK &&
                   is_explained(t, stage_read_notes(&notes, begin_call(t, NULL), text, size));
    for (uint32_t frame = 0; is_open && frame < FRAMES; frame++) {
        draw(scene, jobs, &notes, frame);
    }
    bool is_whole = is_open && kerf_scene_count(scene, KERF_PAGE_FAILURES) == 0;
    stage_release(&notes);
    kerf_scene_destroy(scene);
    kerf_jobs_destroy(jobs);
    return is_whole;
}
