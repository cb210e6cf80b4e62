/* Fails each allocation of a call in turn. Nothing may leak, and the level must be as it was before
 * the call or, if only its meshes were left to do, as it is after. */
#include "fixture.h"

#include <string.h>

typedef struct step {
    const char *path, *contents;
} step;

static kerf_status take(fixture *f, step s)
{
    return s.path ? load(f, s.path, s.contents) : replay(f, s.contents);
}

static void fail_request(fixture *f, size_t request)
{
    f->heap.failing_request = f->heap.requests + request;
}

/* Whether the call went far enough to meet the failure. */
static bool stop_failing(fixture *f, kerf_status status)
{
    bool met = f->heap.requests >= f->heap.failing_request;
    f->heap.failing_request = 0;
    assert_true(status == KERF_OK || (met && status == KERF_NO_MEMORY));
    return met;
}

static void check_step(fixture *f, step first, step second)
{
    assert_ok(restart(f, false));
    assert_ok(take(f, first));
    const char *before = snapshot(f);
    assert_ok(take(f, second));
    const char *after = snapshot(f);
    uint32_t refusals = 0;
    for (size_t request = 1, met = true; met; request++) {
        assert_ok(restart(f, false));
        assert_ok(take(f, first));
        fail_request(f, request);
        kerf_status status = take(f, second);
        met = stop_failing(f, status);
        const char *now = snapshot(f);
        if (status != KERF_OK && strcmp(now, before) == 0) {
            refusals++;
            assert_ok(take(f, second));
            now = snapshot(f);
        }
        assert_string_equal(now, after);
    }
    assert_true(refusals > 0);
}

static step map_of(int size)
{
    const char *curve = "{ patchDef2 { a ( 3 3 0 0 0 ) ( ( (0 0 0 0 0) (0 1 0 0 0) (0 2 0 0 0) )"
                        "( (1 0 0 0 0) (1 1 0 0 0) (1 2 0 0 0) )"
                        "( (2 0 0 0 0) (2 1 0 0 0) (2 2 0 0 0) ) ) } }\n";
    const char *world = text("%s%s%s{\n}\n", cube(0, 8, "a"), cube(2, size, "*b"), curve);
    const char *layer = "\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"1\"\n"
                        "\"_tb_layer_omit_from_export\" \"1\"\n";
    return (step){
        "a.map",
        text("%s%s%s%s", entity("worldspawn", world), entity("func_group", layer),
             entity("trigger_x", text("%s%s", cube(0, size, "a"), cube(0, 2, "origin"))),
             entity("func_kerf", text("\"_kerf_op\" \"intersect\"\n%s", cube(1, 9, "c"))))};
}

static step scene_of(void)
{
    return (step){"a.json",
                  json("{'kerf': 1, 'brushes': [{'id': 'a', 'box': [4, 1, 4], 'sides': ['s']},"
                       "{'box': [5, 5, 1], 'contents': 'liquid'},"
                       "{'id': 'g', 'op': 'subtract', 'position': [0, 0.0000625, 0], 'group': ["
                       "{'id': 'b', 'box': [1, 1, 1]}]}], 'entities': [{'origin': [1, 2, 3], "
                       "'brushes': [{'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}]}]}")};
}

static void creating(void **state)
{
    for (size_t request = 1, met = true; met; request++) {
        fail_request(*state, request);
        kerf_status status = restart(*state, false);
        met = stop_failing(*state, status);
        assert_int_equal(status == KERF_OK, !met);
    }
}

static void loading(void **state)
{
    const step empty = {"a.json", scene("")};
    check_step(*state, empty, scene_of());
    check_step(*state, empty, map_of(3));
    check_step(*state, map_of(3), map_of(4));
}

/* It has an external map, and a brush that the default grid cannot hold. */
static void loading_from_several_files(void **state)
{
    write_file("part.map", entity("worldspawn", cube(0, 4, "a")));
    const step level = {"a.map",
                        text("%s%s", entity("worldspawn", cube(70000, 8, "a")),
                             entity("misc_external_map", "\"_external_map\" \"part.map\"\n"))};
    check_step(*state, (step){"a.json", scene("{'box': [1, 1, 1]}")}, level);
}

static void loading_by_a_materials_file(void **state)
{
    fixture *f = *state;
    write_file("a.map", entity("worldspawn", cube(0, 8, "a")));
    write_file("m.json", json("{'clip': ['a'], 'sky': ['b*']}"));
    const kerf_level_options options = {.allocator = counting_allocator(&f->heap),
                                        .materials = "m.json"};
    for (size_t request = 1, met = true; met; request++) {
        kerf_level *level;
        assert_ok(kerf_level_create(&options, &level));
        fail_request(f, request);
        met = stop_failing(f, kerf_level_load(level, "a.map", NULL, NULL));
        assert_ok(kerf_level_load(level, "a.map", NULL, NULL));
        assert_int_equal(kerf_level_measure(level).triangles, 0);
        assert_string_equal(kerf_level_input(level, 1), "m.json");
        assert_null(kerf_level_input(level, 2));
        kerf_level_destroy(level);
    }
}

static void editing(void **state)
{
    static const char *const edits[] = {
        "{'insert': {'id': 'c', 'op': 'subtract', 'box': [9, 0.5, 0.5], 'material': 'm'}, 'at': 2}",
        "{'insert': {'box': [1, 1, 9], 'contents': 'see-through'}, 'at': 0}",
        "{'replace': 'a', 'with': {'box': [3, 3, 3]}}",
        "{'replace': 'g', 'with': {'op': 'subtract', 'group': [{'id': 'b', 'box': [2, 2, 2]}]}}",
        "{'move': 'a', 'to': 2}",
        "{'move': 'g', 'to': 0}",
        "{'remove': 'b'}"};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        check_step(*state, scene_of(), (step){NULL, edits[i]});
    }
}

static void checking(void **state)
{
    fixture *f = *state;
    for (size_t request = 1, met = true; met; request++) {
        assert_ok(restart(f, false));
        assert_ok(take(f, scene_of()));
        fail_request(f, request);
        met = stop_failing(f, kerf_level_check(f->level, NULL));
        f->warnings = 0;
        assert_ok(kerf_level_check(f->level, NULL));
        assert_int_equal(f->warnings, 1);
    }
}

static void writing(void **state)
{
    fixture *f = *state;
    static const char *const meshes[] = {"out.glb", "out.obj", "out.stl"};
    assert_ok(take(f, map_of(3)));
    /* The worlds keep their fragments, so let them have those first. */
    assert_ok(kerf_level_write(f->level, &(kerf_output){.mesh = meshes[0], .has_colliders = true},
                               NULL, NULL));
    size_t held = f->heap.bytes;
    for (int i = 0; i < 3; i++) {
        const kerf_output output = {meshes[i], "out.json", ".", 2, .has_colliders = i == 0};
        for (size_t request = 1, met = true; met; request++) {
            write_file(output.mesh, "old");
            write_file(output.level, "old");
            fail_request(f, request);
            kerf_status status = kerf_level_write(f->level, &output, NULL, NULL);
            met = stop_failing(f, status);
            assert_int_equal(strcmp(read_file(output.mesh), "old") == 0, status != KERF_OK);
            assert_int_equal(strcmp(read_file(output.level), "old") == 0, status != KERF_OK);
            assert_int_equal(f->heap.bytes, held);
        }
    }
}

/* Floats are coarse out there, so these have slivers to mend. */
static void mending(void **state)
{
    fixture *f = *state;
    static const char *const meshes[] = {"out.glb", "out.obj"};
    assert_ok(load(f, "a.json",
                   scene("{'position': [40000, 50000, 60000], 'rotation': [1, 2, 3], 'group': ["
                         "{'cylinder': {'radius': 0.02, 'height': 1, 'sides': 48}},"
                         "{'op': 'subtract', 'box': [1, 1, 0.1], 'rotation': [40, 0, 0]}]}")));
    size_t held = f->heap.bytes;
    for (int i = 0; i < 2; i++) {
        kerf_write_report report = {0};
        for (size_t request = 1, met = true; met; request++) {
            fail_request(f, request);
            met = stop_failing(
                f, kerf_level_write(f->level, &(kerf_output){.mesh = meshes[i]}, &report, NULL));
            assert_int_equal(f->heap.bytes, held);
        }
        assert_true(report.triangles < kerf_level_measure(f->level).triangles);
        assert_int_equal(report.flawed_triangles, 0);
    }
}

static void writing_for_the_last_time(void **state)
{
    fixture *f = *state;
    const kerf_output output = {"out.stl", "out.json", .is_last_use = true};
    kerf_write_report kept, last = {0};
    assert_ok(take(f, scene_of()));
    assert_ok(kerf_level_write(f->level, &(kerf_output){.mesh = "out.stl"}, &kept, NULL));
    for (size_t request = 1, met = true; met; request++) {
        assert_ok(restart(f, false));
        assert_ok(take(f, scene_of()));
        fail_request(f, request);
        met = stop_failing(f, kerf_level_write(f->level, &output, &last, NULL));
    }
    assert_int_equal(last.triangles, kept.triangles);
    assert_near(last.volume, kept.volume, 1e-9);
}

typedef struct peak_heap {
    kerf_allocator inner;
    size_t held, most;
} peak_heap;

static void *resize_and_note_peak(void *user, void *block, size_t old_size, size_t new_size)
{
    peak_heap *heap = user;
    heap->held += new_size - old_size;
    heap->most = heap->held > heap->most ? heap->held : heap->most;
    return heap->inner.resize(heap->inner.user, block, old_size, new_size);
}

static void writing_holds_no_copy_of_the_mesh(void **state)
{
    fixture *f = *state;
    static const char *const meshes[] = {"out.glb", "out.stl"};
    peak_heap heap = {.inner = counting_allocator(&f->heap)};
    const kerf_level_options options = {
        .allocator = {.resize = resize_and_note_peak, .user = &heap}};
    kerf_level *level;
    write_file("a.json",
               scene("{'sphere': {'radius': 1, 'sides': 8}},"
                     "{'torus': {'radius': 9, 'tube': 2, 'sides': 250, 'tube_sides': 100}}"));
    assert_ok(kerf_level_create(&options, &level));
    assert_ok(kerf_level_load(level, "a.json", NULL, NULL));
    for (int i = 0; i < 2; i++) {
        kerf_write_report report;
        heap.most = heap.held;
        assert_ok(kerf_level_write(level, &(kerf_output){.mesh = meshes[i]}, &report, NULL));
        assert_true(heap.most - heap.held < 16 * (size_t)report.triangles);
    }
    kerf_level_destroy(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(creating),
                                       LEVEL_TEST(loading),
                                       LEVEL_TEST(loading_from_several_files),
                                       LEVEL_TEST(loading_by_a_materials_file),
                                       LEVEL_TEST(editing),
                                       LEVEL_TEST(checking),
                                       LEVEL_TEST(writing),
                                       LEVEL_TEST(mending),
                                       LEVEL_TEST(writing_for_the_last_time),
                                       LEVEL_TEST(writing_holds_no_copy_of_the_mesh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
