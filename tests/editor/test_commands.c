#include "desk.h"

#include <string.h>

#define WALL "{'id':'wall','box':[6,1,3],'material':'brick'},"
#define DOOR "{'id':'door','op':'subtract','box':[1,2,2]}"

#define assert_volume(of, expected) assert_near(measures_of(of).volume, expected, 2e-3)
#define assert_scene_has(of, part) assert_contains(text_of(of), json(part))

static void handles_change_sizes_and_leave_round_numbers(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, WALL DOOR);
    select_only(of, "door");
    assert_true(drag_by(of, DRAG_MOVE, 0, 0.1, 0, 0));
    assert_true(drag_by(of, DRAG_MOVE, 0, 0.2, 0, 0));
    assert_true(drag_by(of, DRAG_RESIZE, 1, 0.5, 0, 0));
    assert_true(drag_by(of, DRAG_FACE, 4, 0.25, 0, 0));
    assert_scene_has(of, "'box':[1.5,2,2.25],'position':[0.55,0,-0.125]");
    assert_volume(of, 18 - 1.5 * 2.25);
    assert_true(drag_by(of, DRAG_TURN, 2, 30, 0, 0));
    assert_true(drag_by(of, DRAG_RESIZE, 3, 1, 0, 0));
    assert_scene_has(of, "'box':[1.5,3,2.25],'rotation':[0,0,30],");
    assert_true(drag_by(of, DRAG_TURN, 2, 60, 0, 0));
    assert_scene_has(of, "'rotation':[0,0,90],");
    assert_false(drag_by(of, DRAG_RESIZE, 0, -1.5, 0, 0));
    assert_contains(of->notice, "nothing would be left");
    assert_int_equal(of->history.done, 7);
    desk_close(&d);
}

/* At some counts the step's array of changes is just full when the drag goes on. */
static void any_number_of_brushes_can_be_dragged_together(void **state)
{
    for (uint32_t count = 1; count <= 33; count++) {
        desk d;
        editor *of = desk_with(&d, *state,
                               text("%s{'box':[1,1,1]}", repeated("{'box':[1,1,1]},", count - 1)));
        const char *first = text_of(of);
        editor_select_children(of, WORLD_ROOT);
        assert_true(drag_by(of, DRAG_MOVE, 0, 4, 0, 0));
        assert_true(editor_undo(of));
        assert_string_equal(text_of(of), first);
        assert_true(editor_redo(of));
        assert_volume(of, 1);
        desk_close(&d);
    }
}

static void any_face_can_be_dragged(void **state)
{
    static const struct {
        const char *shape;
        uint32_t side;
        double volume;
    } cases[] = {{"'cylinder':{'radius':1,'height':2,'sides':4}", 5, 2 * 3},
                 {"'cylinder':{'radius':1,'height':2,'sides':4}", 0, 4 + 2 * 1.41421356},
                 {"'wedge':[3,1,4]", 1, (3 + 1.25) * (4 + 5.0 / 3) / 2},
                 {"'box':[1,1,1],'scale':[2,3,4],'rotation':[10,20,30]", 1, 36},
                 {"'planes':[[2,0,0,2],[-1,0,0,0],[0,1,0,1],[0,-1,0,0],[0,0,1,1],[0,0,-1,0]],"
                  "'scale':[-2,1,1]",
                  0, 3}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        desk d;
        editor *of = desk_with(&d, *state, text("{'id':'a',%s}", cases[i].shape));
        select_only(of, "a");
        assert_true(drag_by(of, DRAG_FACE, cases[i].side, 1, 0, 0));
        assert_volume(of, cases[i].volume);
        desk_close(&d);
    }
}

static void groups_keep_the_solid_where_it_is(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, WALL DOOR ",{'id':'slot','op':'subtract','box':[4,2,0.5]}");
    uint64_t whole = digest_of(d.level);
    select_only(of, "door");
    editor_select(of, 4, true);
    assert_true(editor_group(of));
    assert_true(editor_rename(of, "cuts"));
    assert_scene_has(of, "{'id':'cuts','op':'subtract','group':[");
    assert_int_equal(digest_of(d.level), whole);
    editor_select_children(of, WORLD_ROOT);
    assert_true(editor_group(of));
    assert_true(drag_by(of, DRAG_TURN, 0, 90, 0, 0));
    assert_true(drag_by(of, DRAG_MOVE, 0, 5, 0, 0));
    uint64_t moved = digest_of(d.level);
    assert_true(editor_ungroup(of));
    select_only(of, "cuts");
    assert_true(editor_ungroup(of));
    assert_scene_has(of, "'op':'subtract','box':[1,2,2],'rotation':[90,0,0],'position':[5,0,0]}");
    assert_int_equal(digest_of(d.level), moved);
    assert_true(editor_reorder(of, -1));
    assert_volume(of, 18);
    desk_close(&d);
}

static void a_click_goes_one_group_deeper(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, "{'id':'g','group':[" WALL DOOR "]}");
    pick jamb =
        editor_pick(of, (const double[3]){0, 0, 0}, (const double[3]){1, 0, 0}, 99, NULL, NULL);
    assert_string_equal(editor_item(of, jamb.serial).desc.id, "door");
    assert_near(jamb.distance, 0.5, 1e-9);
    assert_string_equal(editor_item(of, editor_resolve_click(of, jamb.serial)).desc.id, "g");
    select_only(of, "g");
    assert_int_equal(editor_resolve_click(of, jamb.serial), jamb.serial);
    editor_select(of, jamb.serial, true);
    assert_int_equal(of->selection.count, 1);
    desk_close(&d);
}

static void a_duplicate_has_names_of_its_own(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, WALL DOOR);
    editor_select_children(of, WORLD_ROOT);
    assert_true(editor_duplicate(of, (const double[3]){0, 5, 0}));
    assert_true(editor_duplicate(of, (const double[3]){0, 5, 0}));
    assert_volume(of, 3 * 16);
    select_only(of, "door 3");
    assert_false(editor_rename(of, "wall"));
    assert_contains(of->notice, "already in use");
    assert_true(editor_paint(of, "oak", 1));
    const level_item door = editor_only_selected(of);
    assert_string_equal(editor_material(of, &door, 1), "oak");
    assert_string_equal(editor_material(of, &door, 0), "");
    desk_close(&d);
}

static void a_step_over_the_budget_is_refused_and_nothing_is_lost(void **state)
{
    desk d;
    write_file("a.json", scene(text("%s" DOOR, repeated("{'box':[9,9,9]},", 100))));
    assert_true(
        desk_open(&d, *state, (editor_options){.path = "a.json", .undo_bytes = 16384}, false));
    editor *of = d.editor;
    const char *first = text_of(of), *last = first;
    editor_select_children(of, WORLD_ROOT);
    assert_false(editor_delete(of));
    assert_contains(of->notice, "would not fit the undo budget of 16 KiB");
    assert_string_equal(text_of(of), first);
    select_only(of, "door");
    uint32_t steps = 0;
    for (; drag_by(of, DRAG_MOVE, 0, 1, 0, 0); steps++) {
        last = text_of(of);
    }
    assert_in_range(steps, 20, 30);
    assert_contains(of->notice, "Forget history");
    assert_string_equal(text_of(of), last);
    for (uint32_t i = 0; i < 2 * steps; i++) {
        assert_true((i < steps ? editor_undo : editor_redo)(of));
        assert_true(i + 1 != steps || strcmp(text_of(of), first) == 0);
    }
    assert_string_equal(text_of(of), last);
    editor_forget_history(of);
    assert_true(drag_by(of, DRAG_MOVE, 0, 1, 0, 0));
    desk_close(&d);
}

static void random_steps_undo_redo_and_save_exactly(void **state)
{
    fixture *f = *state;
    for (uint64_t trial = 1, seed = 1; trial <= 12; trial++) {
        desk d;
        editor *of = desk_with(&d, f, WALL DOOR ",{'box':[2,2,2],'contents':'liquid'}");
        const char *first = text_of(of);
        for (int i = 0; i < 80; i++) {
            edit_at_random(of, &seed, 0.5);
        }
        const char *last = text_of(of);
        uint32_t steps = of->history.done;
        assert_true(steps > 20);
        while (editor_undo(of)) {
        }
        assert_string_equal(text_of(of), first);
        while (of->history.done < steps) {
            assert_true(editor_redo(of));
        }
        assert_true(editor_save(of, "a.json"));
        wait_for_requests(of);
        assert_string_equal(read_file("a.json"), last);
        assert_ok(kerf_level_load(f->level, "a.json", NULL, NULL));
        assert_int_equal(digest_of(f->level), digest_of(d.level));
        desk_close(&d);
    }
}

static void a_step_that_runs_out_of_memory_changes_nothing(void **state)
{
    fixture *f = *state;
    for (size_t request = 1;; request++) {
        desk d;
        editor *of = desk_with(&d, f, WALL DOOR);
        const char *before = text_of(of);
        editor_select_children(of, WORLD_ROOT);
        f->heap.failing_request = f->heap.requests + request;
        bool is_done = editor_group(of), has_failed = f->heap.requests >= f->heap.failing_request;
        f->heap.failing_request = 0;
        assert_true(is_done != (strcmp(text_of(of), before) == 0));
        assert_volume(of, 16);
        desk_close(&d);
        if (!has_failed) {
            return;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(handles_change_sizes_and_leave_round_numbers),
        LEVEL_TEST(any_number_of_brushes_can_be_dragged_together),
        LEVEL_TEST(any_face_can_be_dragged),
        LEVEL_TEST(groups_keep_the_solid_where_it_is),
        LEVEL_TEST(a_click_goes_one_group_deeper),
        LEVEL_TEST(a_duplicate_has_names_of_its_own),
        LEVEL_TEST(a_step_over_the_budget_is_refused_and_nothing_is_lost),
        LEVEL_TEST(random_steps_undo_redo_and_save_exactly),
        LEVEL_TEST(a_step_that_runs_out_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
