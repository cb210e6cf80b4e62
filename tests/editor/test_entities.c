/* Making, moving and removing entities, and editing their keys. */
#include "desk.h"

#include "editor/entities.h"
#include "editor/markers.h"
#include "editor/shapes.h"

#include <string.h>

#define assert_scene_has(of, part) assert_contains(text_of(of), json(part))

enum { WALL = 2, SECOND_WALL, LIGHT, DOOR, PLANK }; /* the serials of the .map below */

static const pick on_the_floor = {.point = {1.1, 2, 0}, .normal = {0, 0, 1}};

static const char *small_map(void)
{
    return text(
        "%s// the lamp\n{\n\"classname\"   \"light\"\n\"origin\" \"0 0 64\"\n\"wait\" \"2\"\n}\n%s",
        entity("worldspawn", text("%s%s", cube(0, 16, "wall"), cube(32, 16, "wall"))),
        entity("func_door", cube(100, 8, "oak")));
}

static editor *desk_with_map(desk *d, fixture *f)
{
    write_file("a.map", small_map());
    journal_discard_left("a.map");
    assert_true(desk_open(d, f, (editor_options){.path = "a.map"}, false));
    return d->editor;
}

static void select_serial(editor *of, uint32_t serial)
{
    editor_select_none(of);
    editor_select(of, serial, true);
}

static void a_point_entity_is_placed_moved_turned_and_deleted(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, "");
    const char *empty = text_of(of);
    assert_true(editor_place_stock_entity(of, STOCK_START, &on_the_floor, 0.25, -90));
    assert_scene_has(of, "{'classname':'info_player_start','angle':'270','origin':'1 2 0.75'}");
    assert_true(drag_by(of, DRAG_MOVE, 0, 0.1, 0, 1));
    assert_true(drag_by(of, DRAG_TURN, 2, 135, 0, 0));
    assert_scene_has(of, "'angle':'45','origin':'1.1 2 1.75'");
    assert_false(drag_by(of, DRAG_RESIZE, 0, 1, 0, 0));
    assert_contains(of->notice, "has no size");
    assert_true(editor_delete(of));
    assert_string_equal(text_of(of), empty);
    assert_int_equal(of->history.done, 4);
    desk_close(&d);
}

static void only_a_light_with_a_direction_turns(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, "");
    assert_true(editor_place_stock_entity(of, STOCK_LIGHT, &on_the_floor, 0, 0));
    assert_false(drag_by(of, DRAG_TURN, 1, 30, 0, 0));
    assert_true(editor_place_stock_entity(of, STOCK_SPOT_LIGHT, &on_the_floor, 0, 0));
    assert_true(drag_by(of, DRAG_TURN, 1, -30, 0, 0));
    assert_scene_has(of, "'mangle':'0 -60 0','angle':'60'");
    assert_true(editor_set_key(of, of->selection.items[0], "_color", "255 0 0"));
    const marker cone = marker_of(of, of->selection.items[0]);
    assert_int_equal(cone.kind, MARKER_SPOT_LIGHT);
    assert_int_equal(cone.colour, 0xFF0000FFu);
    assert_near(cone.frame.axes[0][0], 0.5, 1e-6);
    desk_close(&d);
}

static void a_ray_finds_the_nearest_marker(void **state)
{
    desk d;
    editor *of = desk_with_map(&d, *state);
    markers index = {0};
    pick found = {.distance = 1000};
    markers_refresh(&index, of);
    assert_int_equal(index.list.count, 1);
    markers_pick(&index, (const double[3]){0, 0, 100}, (const double[3]){0, 0, -1}, &found);
    assert_int_equal(found.serial, LIGHT);
    assert_near(found.distance, 28, 1e-9);
    select_serial(of, LIGHT);
    assert_true(editor_delete(of));
    markers_refresh(&index, of);
    assert_int_equal(index.list.count, 0);
    markers_release(&index, of->context.allocator);
    desk_close(&d);
}

static void brushes_become_an_entity_and_return(void **state)
{
    desk d;
    editor *of = desk_with(
        &d, *state,
        "{'id':'a','box':[1,1,1]},{'id':'b','op':'subtract','box':[9,1,1],'position':[0,5,0]}");
    select_only(of, "b");
    assert_false(editor_make_entity(of, "func_door"));
    assert_contains(of->notice, "needs a brush that adds");
    select_only(of, "a");
    assert_true(editor_make_entity(of, "trigger_once"));
    assert_scene_has(of, "{'id':'a','contents':'trigger','box':[1,1,1]}");
    assert_true(editor_set_key(of, of->selection.items[0], "classname", "func_door"));
    assert_scene_has(of, "{'id':'a','box':[1,1,1]}");
    assert_true(editor_return_to_world(of));
    assert_int_equal(kerf_level_entity_count(d.level), 1);
    assert_near(measures_of(of).volume, 1, 1e-9);
    desk_close(&d);
}

static void a_map_keeps_the_text_that_no_edit_touched(void **state)
{
    desk d;
    editor *of = desk_with_map(&d, *state);
    assert_true(editor_set_key(of, LIGHT, "origin", "8 8 8"));
    assert_true(editor_set_key(of, LIGHT, "wait", NULL));
    assert_true(editor_add_key(of, LIGHT, "style", "1"));
    assert_true(editor_add_key(of, WORLD_ROOT, "message", "Hall"));
    select_serial(of, DOOR);
    assert_true(editor_delete(of));
    const char *saved = save_and_read(of);
    assert_contains(
        saved,
        "// the lamp\n{\n\"classname\"   \"light\"\n\"origin\" \"8 8 8\"\n\"style\" \"1\"\n}\n");
    assert_contains(saved, "\"message\" \"Hall\"\n");
    assert_null(strstr(saved, "func_door"));
    assert_null(strstr(saved, "oak"));
    while (editor_undo(of)) {
    }
    assert_string_equal(save_and_read(of), small_map());
    desk_close(&d);
}

static void keys_that_a_save_could_not_hold_are_refused(void **state)
{
    static const struct {
        uint32_t root;
        const char *name, *value, *cause;
    } cases[] = {{LIGHT, "", "1", "needs a name"},
                 {LIGHT, "message", "a\" \"b", "cannot hold the key \"message\""},
                 {LIGHT, "origin", "here", "three numbers"},
                 {LIGHT, "classname", NULL, "needs a class"},
                 {LIGHT, "classname", "worldspawn", "no other entity is"},
                 {WORLD_ROOT, "classname", "light", "is the worldspawn"},
                 {DOOR, "classname", "func_group", "part of the static world"},
                 {DOOR, "classname", "func_kerf", "cutters"},
                 {DOOR, "_external_map", "b.map", "another file"}};
    desk d;
    editor *of = desk_with_map(&d, *state);
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        assert_false(editor_set_key(of, cases[i].root, cases[i].name, cases[i].value));
        assert_contains(of->notice, cases[i].cause);
    }
    assert_false(editor_add_key(of, LIGHT, "wait", ""));
    assert_contains(of->notice, "has the key \"wait\" already");
    assert_false(editor_rename_key(of, LIGHT, "wait", "origin"));
    assert_contains(of->notice, "the same name");
    assert_int_equal(of->history.done, 0);
    desk_close(&d);
    of = desk_with(&d, *state, "");
    assert_false(editor_set_key(of, WORLD_ROOT, "brushes", "1"));
    assert_contains(of->notice, "a scene lists");
    desk_close(&d);
}

static void a_save_that_must_bake_keeps_the_entities_edits(void **state)
{
    desk d;
    editor *of = desk_with_map(&d, *state);
    kerf_brush_desc ring = {.transform.position = {0, 200, 0}};
    double numbers[MAX_STOCK_NUMBERS];
    assert_true(editor_set_key(of, LIGHT, "wait", "3"));
    select_serial(of, DOOR);
    assert_true(editor_delete(of));
    assert_true(editor_make_shape(of, STOCK_EXTRUSION, 64, numbers, &ring));
    assert_true(editor_spawn(of, &ring, "wall"));
    assert_true(editor_make_entity(of, "func_plat"));
    assert_true(editor_save(of, "a.map"));
    wait_for_requests(of);
    assert_contains(of->notice, "Saved with cuts baked");
    assert_contains(read_file("a.map"), "\"wait\" \"3\"");
    assert_contains(read_file("a.map"), "\"func_plat\"\n{");
    assert_null(strstr(read_file("a.map"), "func_door"));
    desk_close(&d);
}

static void a_quake_2_window_stays_one_in_any_class(void **state)
{
    const char *glass = "e1u1/pane 0 0 0 1 1 2 16 0";
    write_file("a.map", entity("worldspawn",
                               map_box((const int[3]){0}, (const int[3]){8, 8, 8}, glass, glass)));
    desk d;
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.map"}, false));
    select_serial(d.editor, WALL);
    assert_true(editor_make_entity(d.editor, "func_door"));
    assert_int_equal(editor_item(d.editor, WALL).desc.contents, KERF_SEE_THROUGH);
    assert_true(
        editor_set_key(d.editor, d.editor->selection.items[0], "classname", "func_illusionary"));
    assert_true(editor_return_to_world(d.editor));
    assert_contains(save_and_read(d.editor), "e1u1/pane");
    desk_close(&d);
}

static void random_steps_are_saved_undone_and_recovered(void **state)
{
    fixture *f = *state;
    for (uint64_t trial = 0, seed = 1; trial < 24; trial++) {
        desk d;
        bool is_map = trial % 2;
        const char *path = is_map ? "a.map" : "a.json";
        editor *of =
            is_map ? desk_with_map(&d, f) : desk_with(&d, f, "{'box':[1,2,3]},{'wedge':[3,1,1]}");
        const char *first = save_and_read(of);
        for (int i = 0; i < 60; i++) {
            edit_entities_at_random(of, &seed, is_map ? 16 : 0.5);
        }
        uint32_t steps = of->history.done;
        assert_true(steps > 5);
        const char *last = save_and_read(of), *shown = text_of(of);
        assert_ok(kerf_level_load(f->level, path, NULL, NULL));
        assert_int_equal(kerf_level_entity_count(f->level), kerf_level_entity_count(d.level));
        assert_int_equal(digest_of(f->level), digest_of(d.level));
        while (editor_undo(of)) {
        }
        assert_string_equal(save_and_read(of), first);
        while (of->history.done < steps) {
            assert_true(editor_redo(of));
        }
        desk_close(&d);
        assert_true(desk_open(&d, f, (editor_options){.path = path}, true));
        assert_string_equal(text_of(d.editor), shown);
        assert_string_equal(save_and_read(d.editor), last);
        desk_close(&d);
    }
}

static void a_step_that_runs_out_of_memory_changes_nothing(void **state)
{
    fixture *f = *state;
    bool has_failed = true;
    for (size_t request = 1; has_failed; request++) {
        desk d;
        editor *of = desk_with_map(&d, f);
        const char *before = text_of(of);
        select_serial(of, PLANK);
        f->heap.failing_request = f->heap.requests + request;
        bool is_done = editor_make_entity(of, "func_plat");
        has_failed = f->heap.requests >= f->heap.failing_request;
        f->heap.failing_request = 0;
        assert_int_equal(is_done, strcmp(text_of(of), before) != 0);
        desk_close(&d);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_point_entity_is_placed_moved_turned_and_deleted),
        LEVEL_TEST(only_a_light_with_a_direction_turns),
        LEVEL_TEST(a_ray_finds_the_nearest_marker),
        LEVEL_TEST(brushes_become_an_entity_and_return),
        LEVEL_TEST(a_map_keeps_the_text_that_no_edit_touched),
        LEVEL_TEST(keys_that_a_save_could_not_hold_are_refused),
        LEVEL_TEST(a_save_that_must_bake_keeps_the_entities_edits),
        LEVEL_TEST(a_quake_2_window_stays_one_in_any_class),
        LEVEL_TEST(random_steps_are_saved_undone_and_recovered),
        LEVEL_TEST(a_step_that_runs_out_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
