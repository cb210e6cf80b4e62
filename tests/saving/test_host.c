/* The level API in a host that edits the world itself, runs out of memory, or has its own
 * floating-point mode. */
#include "csg/host_modes.h"
#include "level/fixture.h"

#include "base/file.h"

#include <kerf/damage.h>

#include <string.h>

#define WALL "{'box': [4, 1, 3], 'material': 'brick'}"

static const kerf_brush_desc door = {KERF_SUBTRACT, .size = {1, 2, 1}};

static kerf_status write_out(fixture *f, const char *mesh, const char *level,
                             kerf_write_report *report)
{
    return kerf_level_write(f->level, &(kerf_output){.mesh = mesh, .level = level}, report,
                            &f->error);
}

static void assert_refused(fixture *f, kerf_status status)
{
    assert_int_equal(status, KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "edited through kerf_level_world");
}

static void a_world_that_the_host_edited_is_not_saved_without_the_edit(void **state)
{
    fixture *f = *state;
    for (int edit = 0; edit < 6; edit++) {
        assert_ok(load(f, "a.json", scene(WALL ", {'group': [{'box': [1, 1, 5]}]}")));
        kerf_world *world = kerf_level_world(f->level);
        const kerf_brush wall = kerf_brush_first(world, (kerf_brush){0});
        const kerf_brush post = kerf_brush_first(world, kerf_brush_next(world, wall));
        assert_ok(edit == 0   ? kerf_brush_insert(world, &door, NULL, NULL)
                  : edit == 1 ? kerf_brush_remove(world, post)
                  : edit == 2 ? kerf_brush_move(world, wall, NULL)
                  : edit == 3 ? kerf_brush_set_material(world, post, 4)
                  : edit == 4
                      ? kerf_brush_set_op(world, wall, KERF_SUBTRACT)
                      : kerf_brush_set_transform(world, post, &(kerf_transform){.position = {1}}));
        assert_refused(f, write_out(f, NULL, "b.json", NULL));
        assert_refused(f, write_out(f, "b.glb", "b.map", NULL));
        assert_refused(f, kerf_level_check(f->level, &f->error));
        assert_refused(f, replay(f, "{'remove': 0}"));
        assert_true(kerf_file_stamp("b.json") == 0);
        assert_true(kerf_file_stamp("b.glb") == 0);
    }
}

static void a_mesh_has_the_hosts_edits_or_is_refused(void **state)
{
    fixture *f = *state;
    static const char *const meshes[] = {"a.glb", "a.obj", "a.stl"};
    kerf_write_report report;
    assert_ok(load(f, "a.json", scene(WALL)));
    assert_ok(kerf_brush_insert(kerf_level_world(f->level), &door, NULL, NULL));
    for (size_t i = 0; i < KERF_COUNT_OF(meshes); i++) {
        assert_ok(write_out(f, meshes[i], NULL, &report));
        assert_near(report.volume, 11, 1e-6);
        assert_int_equal(report.triangles, 32);
    }
    /* An STL of several kinds of contents is united afresh, from the document. */
    assert_ok(load(f, "a.json", scene(WALL ", {'box': [1, 9, 1], 'contents': 'see-through'}")));
    assert_ok(kerf_brush_insert(kerf_level_world(f->level), &door, NULL, NULL));
    assert_refused(f, write_out(f, "a.stl", NULL, NULL));
}

static void taking_the_edit_back_or_loading_again_ends_that(void **state)
{
    fixture *f = *state;
    kerf_brush cutter;
    assert_ok(load(f, "a.json", scene(WALL)));
    assert_ok(kerf_brush_insert(kerf_level_world(f->level), &door, NULL, &cutter));
    assert_ok(kerf_brush_remove(kerf_level_world(f->level), cutter));
    assert_ok(write_out(f, NULL, "b.json", NULL));
    assert_ok(kerf_brush_insert(kerf_level_world(f->level), &door, NULL, NULL));
    assert_ok(load(f, "a.json", scene(WALL)));
    assert_near(kerf_level_measure(f->level).volume, 12, 1e-6);
    assert_ok(write_out(f, NULL, "b.json", NULL));
}

static void damage_carries_the_hosts_edits_to_another_load_of_the_level(void **state)
{
    fixture *f = *state;
    kerf_level *server = NULL;
    kerf_baseline *baseline = NULL;
    kerf_damage *damage = NULL;
    assert_ok(load(f, "a.json", scene(WALL ", {'torus': {'radius': 1, 'tube': 0.25}}")));
    assert_ok(kerf_level_create(NULL, &server));
    assert_ok(kerf_level_load(server, "a.json", NULL, &f->error));
    kerf_world *sender = kerf_level_world(server), *receiver = kerf_level_world(f->level);
    const kerf_brush ring = kerf_brush_next(sender, kerf_brush_first(sender, (kerf_brush){0}));
    assert_ok(kerf_baseline_create(sender, &baseline));
    assert_ok(kerf_brush_insert(sender, &door, NULL, NULL));
    assert_ok(kerf_brush_set_transform(sender, ring, &(kerf_transform){.position = {0, 0, 1}}));
    assert_ok(kerf_damage_create(sender, baseline, &damage));
    assert_ok(kerf_damage_apply(receiver, damage->bytes, damage->size, NULL));
    assert_ok(kerf_world_update(sender, NULL, NULL));
    assert_ok(kerf_world_update(receiver, NULL, NULL));
    assert_int_equal(kerf_mesh_measure(kerf_world_mesh(receiver)).hash,
                     kerf_mesh_measure(kerf_world_mesh(sender)).hash);
    assert_refused(f, write_out(f, NULL, "b.json", NULL));
    assert_ok(kerf_level_load(f->level, "a.json", NULL, &f->error));
    assert_ok(kerf_damage_apply(kerf_level_world(f->level), damage->bytes, damage->size, NULL));
    kerf_damage_destroy(damage);
    kerf_baseline_destroy(baseline);
    kerf_level_destroy(server);
}

/* The box is flush with a later entity's brush, and so the .map is written and checked twice. */
static void a_save_that_runs_out_of_memory_changes_nothing(void **state)
{
    fixture *f = *state;
    assert_ok(load(f, "a.map",
                   text("%s%s", entity("worldspawn", ""), entity("func_group", cube(0, 8, "a")))));
    assert_ok(replay(f, "{'insert': {'box': [4, 4, 4], 'position': [2, 2, 2], 'material': 'b'}}\n"
                        "{'insert': {'op': 'subtract', 'box': [2, 2, 2], 'position': [8, 8, 8]}}"));
    assert_ok(write_out(f, NULL, "b.map", NULL));
    const char *saved = read_file("b.map");
    assert_contains(saved, "_kerf_after_cutters");
    for (size_t request = 1, met = true; met; request++) {
        write_file("b.map", "old");
        f->heap.failing_request = f->heap.requests + request;
        kerf_status status = write_out(f, NULL, "b.map", NULL);
        met = f->heap.requests >= f->heap.failing_request;
        f->heap.failing_request = 0;
        assert_true(status == KERF_OK || (met && status == KERF_NO_MEMORY));
        assert_string_equal(read_file("b.map"), status == KERF_OK ? saved : "old");
    }
}

/* Returns every file that the level gives, as one text. */
static const char *files_in(host_mode mode, kerf_level_measures *measures)
{
    kerf_level *level;
    const kerf_output outputs[] = {{"a.obj", "b.json", .scale = 0.3}, {.level = "b.map"}};
    uint32_t failures = 0;
    host_mode_set(mode);
    uint64_t before = host_mode_fingerprint();
    failures += kerf_level_create(NULL, &level) != KERF_OK;
    failures += kerf_output_check(&(kerf_output){.mesh = "a.obj", .scale = NAN}, NULL) == KERF_OK;
    failures += kerf_level_load(level, "a.map", NULL, NULL) != KERF_OK;
    failures += kerf_level_replay(level, "a.jsonl", NULL, NULL) != KERF_OK;
    failures += kerf_level_check(level, NULL) != KERF_OK;
    *measures = kerf_level_measure(level);
    failures += kerf_level_write(level, &outputs[0], NULL, NULL) != KERF_OK;
    failures += kerf_level_write(level, &outputs[1], NULL, NULL) != KERF_OK;
    kerf_level_destroy(level);
    failures += host_mode_fingerprint() != before;
    host_mode_set(HOST_DEFAULT);
    assert_int_equal(failures, 0);
    return text("%s%s%s", read_file("a.obj"), read_file("b.json"), read_file("b.map"));
}

static void the_hosts_floating_point_mode_changes_no_file(void **state)
{
    (void)state;
    const char *texture = "a 0.1 0.7 33.3 0.30000000000000004441 1.1";
    write_file("a.map", entity("worldspawn", map_box((const int[3]){0}, (const int[3]){64, 64, 64},
                                                     texture, texture)));
    write_file("a.jsonl", json("{'insert': {'op': 'subtract', 'sphere': {'radius': 20.1},"
                               "'rotation': [10.3, 20, 30], 'position': [1e-310, 0.1, 0.7]}}"));
    kerf_level_measures expected, found;
    const char *files = files_in(HOST_DEFAULT, &expected);
    for (host_mode mode = HOST_DEFAULT + 1; mode < HOST_MODES; mode++) {
        assert_true(strcmp(files_in(mode, &found), files) == 0);
        assert_near(found.volume, expected.volume, 0);
        assert_near(found.area, expected.area, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_world_that_the_host_edited_is_not_saved_without_the_edit),
        LEVEL_TEST(a_mesh_has_the_hosts_edits_or_is_refused),
        LEVEL_TEST(taking_the_edit_back_or_loading_again_ends_that),
        LEVEL_TEST(damage_carries_the_hosts_edits_to_another_load_of_the_level),
        LEVEL_TEST(a_save_that_runs_out_of_memory_changes_nothing),
        LEVEL_TEST(the_hosts_floating_point_mode_changes_no_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
