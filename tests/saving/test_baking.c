/* Bake cuts, on small levels whose right answers are known, and on random trees. */
#include "baked.h"
#include "editor/desk.h"

#include <string.h>

#define WALL "{'box': [128, 16, 96], 'material': 'brick', 'id': 'wall'}"
#define WINDOW "{'op': 'subtract', 'box': [32, 64, 32], 'material': 'frame'}"

static const double ORIGIN[3] = {0};

/* In a .map's units, so that the saved level has the same coordinates. */
static void load_brushes(fixture *f, const char *brushes)
{
    assert_ok(load(f, "a.json",
                   json(text("{'kerf': 1, 'brushes': [%s], 'entities': "
                             "[{'classname': 'worldspawn', '_kerf_metre': '32'}]}",
                             brushes))));
}

static kerf_bake_report bake_and_compare(fixture *f)
{
    kerf_bake_report report;
    uint64_t seed = 1;
    kerf_level *baked = save_baked(f, &report);
    for (int i = 0; i < 4; i++) {
        assert_same_near(f->level, baked, ORIGIN, 80, &seed);
    }
    kerf_level_destroy(baked);
    return report;
}

static uint32_t count_in(const char *whole, const char *part)
{
    uint32_t count = 0;
    for (; (whole = strstr(whole, part)); whole++) {
        count++;
    }
    return count;
}

/* A cube of 64 at the origin, with a square shaft of 16 through it. */
static const char *pierced(const char *class_name, const char *texture, const char *top,
                           const char *cutter)
{
    const char *block = map_box((const int[3]){0, 0, 0}, (const int[3]){64, 64, 64}, texture, top);
    const char *shaft =
        map_box((const int[3]){24, 24, -8}, (const int[3]){16, 16, 80}, cutter, cutter);
    return text("%s%s%s", entity("worldspawn", ""), entity(class_name, block),
                entity("func_kerf", shaft));
}

/* ---- Shapes ---- */

static void a_wall_with_a_window_is_four_brushes(void **state)
{
    load_brushes(*state, WALL "," WINDOW);
    const kerf_bake_report report = bake_and_compare(*state);
    assert_int_equal(report.cutters, 1);
    assert_int_equal(report.replaced, 1);
    assert_int_equal(report.pieces, 4);
    assert_int_equal(count_in(read_file("baked.map"), "wall"), 1);
}

static void a_brush_loses_nothing_to_one_that_overlaps_it(void **state)
{
    load_brushes(*state, WALL ", {'box': [8, 32, 8], 'position': [40, 0, 0]}, "
                              "{'op': 'subtract', 'box': [32, 64, 200], 'position': [-64, 0, 0]}");
    const kerf_bake_report report = bake_and_compare(*state);
    assert_int_equal(report.replaced, 1);
    assert_int_equal(report.pieces, 1);
}

static void an_intersection_removes_what_lies_outside_it(void **state)
{
    load_brushes(*state, WALL ", {'box': [8, 8, 8], 'position': [500, 0, 0]}, "
                              "{'box': [8, 8, 8], 'position': [0, 20, 0]}, "
                              "{'op': 'intersect', 'sphere': {'radius': 40}, 'material': 'skin'}");
    const kerf_bake_report report = bake_and_compare(*state);
    assert_int_equal(report.replaced, 2);
    assert_int_equal(report.pieces, 1);
}

static void two_cutters_with_one_floor_keep_their_own_textures(void **state)
{
    load_brushes(*state, "{'box': [128, 128, 64], 'material': 'rock'}, "
                         "{'op': 'subtract', 'box': [80, 200, 64], 'position': [-40, 0, 32], "
                         "'material': 'left'}, "
                         "{'op': 'subtract', 'box': [80, 200, 64], 'position': [30, 0, 32], "
                         "'material': 'right'}");
    assert_int_equal(bake_and_compare(*state).pieces, 2);
}

static void shapes_that_are_not_convex_add_and_cut(void **state)
{
    load_brushes(*state,
                 WALL ", {'op': 'subtract', 'rotation': [90, 0, 0], 'material': 'ring', "
                      "'torus': {'radius': 30, 'tube': 12, 'sides': 8, 'tube_sides': 5}}, "
                      "{'position': [0, 40, 0], 'material': 'ell', 'extrusion': {'height': 16, "
                      "'outline': [[0, 0], [32, 0], [32, 8], [8, 8], [8, 32], [0, 32]]}}");
    assert_int_equal(bake_and_compare(*state).replaced, 2);
}

static void a_models_own_texture_coordinates_are_kept(void **state)
{
    write_file("tent.obj", "v 0 0 0\nv 60 0 0\nv 60 60 0\nv 0 60 0\nv 30 30 50\n"
                           "vt 0 0\nvt 1 0\nvt 3 2\nvt 0 1\nvt 0.25 0.75\n"
                           "f 1/1 3/3 2/2\nf 1/1 4/4 3/3\nf 1/1 2/2 5/5\nf 2/2 3/3 5/5\n"
                           "f 3/3 4/4 5/5\nf 4/4 1/1 5/5\n");
    load_brushes(*state, "{'mesh': 'tent.obj', 'material': 'cloth', 'rotation': [10, 0, 20]}");
    assert_int_equal(bake_and_compare(*state).pieces, 2); /* its floor has two mappings */
}

static void a_model_that_is_painted_from_a_palette_keeps_its_colours(void **state)
{
    write_file("spike.obj", "v 0 0 0\nv 60 0 0\nv 0 60 0\nv 0 0 60\nvt 0.25 0.5\nvt 0.25 0.75\n"
                            "f 1/1 3/1 2/1\nf 1/1 2/1 4/2\nf 2/1 3/1 4/2\nf 3/2 1/2 4/2\n");
    load_brushes(*state, "{'mesh': 'spike.obj', 'material': 'palette'}");
    assert_int_equal(bake_and_compare(*state).pieces, 1);
}

static double least_width(const kerf_brush_desc *brush)
{
    kerf_polyhedron *shape;
    double width = INFINITY;
    assert_ok(kerf_polyhedron_create(NULL, brush, &shape));
    for (uint32_t side = 0; side < shape->side_count; side++) {
        const double *p = shape->planes[side];
        double depth = 0;
        for (uint32_t i = 0; i < shape->corner_count; i++) {
            const double *at = shape->corners[i];
            depth = fmax(depth, p[3] - p[0] * at[0] - p[1] * at[1] - p[2] * at[2]);
        }
        width = fmin(width, depth);
    }
    kerf_polyhedron_destroy(shape);
    return width;
}

static void windows_that_nearly_line_up_leave_no_sliver(void **state)
{
    fixture *f = *state;
    kerf_bake bake;
    load_brushes(f, WALL "," WINDOW ", {'op': 'subtract', 'box': [32.02, 64, 8], "
                         "'position': [0, 0, 32]}, {'op': 'subtract', 'box': [8, 64, 32.02], "
                         "'position': [40, 0, 0]}");
    assert_ok(kerf_level_bake_cuts(f->level, &bake, NULL));
    for (uint32_t i = 0; i < bake.change_count; i++) {
        assert_true(!bake.changes[i].desc || least_width(&bake.changes[i].desc->brush) > 0.1);
    }
    bake_and_compare(f);
}

/* Each quad's triangles are a step or so from coplanar, and the wedge between them must close. */
static void a_turned_models_quads_leave_no_crack(void **state)
{
    load_brushes(*state, "{'box': [128, 128, 64], 'position': [0, 0, -32]}, {'op': 'subtract', "
                         "'rotation': [0, 23, 41], "
                         "'torus': {'radius': 20, 'tube': 7, 'sides': 8, 'tube_sides': 4}}");
    assert_true(bake_and_compare(*state).pieces < 64);
}

/* ---- Random trees ---- */

/* On a coarse grid and with few angles, so that many faces are flush. */
static const char *any_item(uint64_t *seed, int depth, bool is_first)
{
    static const char *const shapes[] = {
        "'box': [64, 32, 48]",
        "'box': [32, 32, 96]",
        "'box': [96, 64, 16]",
        "'wedge': [64, 32, 32]",
        "'cone': {'radius': 30, 'height': 64, 'sides': 5}",
        "'cylinder': {'radius': 20, 'height': 64, 'sides': 6}",
        "'extrusion': {'height': 32, 'outline': [[0, 0], [48, 0], [48, 16], [16, 16], [0, 48]]}"};
    static const char *const ops[] = {"add", "add",      "subtract", "subtract",
                                      "add", "subtract", "intersect"};
    const char *op = is_first ? "add" : ops[random_below(seed, depth ? 7 : 6)];
    int at[3];
    for (int k = 0; k < 3; k++) {
        at[k] = 8 * (int)random_below(seed, 7) - 24;
    }
    const uint32_t turn = random_below(seed, 4) ? 0 : 15 * random_below(seed, 7);
    const char *place =
        text("'op': '%s', 'position': [%d, %d, %d], 'rotation': [0, 0, %u], 'scale': [%s, 1, 1]",
             op, at[0], at[1], at[2], turn, random_below(seed, 8) ? "1" : "-1.5");
    if (depth == 2 || random_below(seed, 4)) {
        const char *shape = shapes[random_below(seed, KERF_COUNT_OF(shapes))];
        return text("{%s, %s, 'material': 'm%u'}", place, shape, random_below(seed, 100));
    }
    const char *children = any_item(seed, depth + 1, true);
    for (uint32_t i = random_below(seed, 3); i-- > 0;) {
        children = text("%s, %s", children, any_item(seed, depth + 1, false));
    }
    return text("{%s, 'group': [%s]}", place, children);
}

/* False if it has a sheet thinner than two steps, which may or may not survive. */
static bool load_random_tree(fixture *f, uint64_t seed)
{
    const char *brushes = any_item(&seed, 0, true);
    for (int i = 0; i < 5; i++) {
        brushes = text("%s, %s", brushes, any_item(&seed, 0, false));
    }
    load_brushes(f, brushes);
    const kerf_level_warning *warnings;
    uint32_t count;
    assert_ok(kerf_level_warnings(f->level, &warnings, &count, NULL));
    return count == 0;
}

static void random_trees_come_back_baked(void **state)
{
    for (uint32_t seed = 0; seed < share_of(80, 10); seed++) {
        if (load_random_tree(*state, seed)) {
            bake_and_compare(*state);
        }
    }
}

static void no_random_tree_is_refused_for_its_cuts(void **state)
{
    fixture *f = *state;
    kerf_level *saved;
    assert_ok(kerf_level_create(NULL, &saved));
    for (uint64_t round = 0; round < share_of(40, 10); round++) {
        kerf_file file;
        uint64_t seed = 1000000 + round;
        if (!load_random_tree(f, seed)) {
            continue;
        }
        if (kerf_level_save(f->level, "b.map", &file, &f->error) != KERF_OK) {
            fail_msg("%s", f->error.cause);
        }
        assert_ok(kerf_level_load_from(saved, &file, NULL, NULL));
        assert_same_solids(f->level, saved);
        assert_same_near(f->level, saved, ORIGIN, 80, &seed);
    }
    kerf_level_destroy(saved);
}

/* ---- What a .map has ---- */

static void brushes_that_nothing_cuts_keep_their_text(void **state)
{
    /* The second lies within the wedge's bounds, and outside the wedge. */
    const char *far = cube(500, 16, "far   /* mine */"), *near = cube(100, 4, "near ");
    assert_ok(
        load(*state, "a.map", entity("worldspawn", text("%s%s%s", far, cube(0, 64, "cut"), near))));
    assert_ok(replay(*state, "{'insert': {'op': 'subtract', 'wedge': [100, 200, 100], "
                             "'position': [60, 0, 40], 'scale': [1, 1, -1]}}"));
    assert_int_equal(bake_and_compare(*state).replaced, 1);
    assert_contains(read_file("baked.map"), far);
    assert_contains(read_file("baked.map"), near);
}

static void pieces_stay_in_their_entity_with_the_files_points(void **state)
{
    const char *level = pierced("func_detail", "a 0 0 0 1 1", "a 0 0 0 1 1", "b 3 4 30 2 2");
    assert_ok(load(*state, "a.map", level));
    assert_int_equal(bake_and_compare(*state).pieces, 4);
    const char *baked = read_file("baked.map");
    assert_int_equal(count_in(baked, "classname"), 2);
    assert_true(strstr(baked, "func_detail") < strstr(baked, "("));
    assert_int_equal(count_in(baked, " b 3 4 30 2 2\n"), 4);
    assert_null(strstr(baked, "."));
}

static void every_face_keeps_the_detail_bit_and_its_own_numbers(void **state)
{
    assert_ok(load(*state, "a.map",
                   pierced("func_group", "a 0 0 0 1 1 134217728 0 0",
                           "lamp 0 0 0 1 1 134217728 1 300", "b 0 0 0 1 1 0 0 0")));
    bake_and_compare(*state);
    assert_int_equal(count_in(read_file("baked.map"), " 134217728 "), 4 * 6);
    assert_int_equal(count_in(read_file("baked.map"), "lamp 0 0 0 1 1 134217728 1 300\n"), 4);
    assert_int_equal(count_in(read_file("baked.map"), " 300\n"), 4);
}

static void a_cutters_material_never_changes_what_a_brush_holds(void **state)
{
    static const char *const pairs[][2] = {
        {"*lava", "stone"}, {"clip", "stone"}, {"stone", "*water"}, {"stone", "{fence"}};
    for (size_t i = 0; i < KERF_COUNT_OF(pairs); i++) {
        const char *own = text("%s 0 0 0 1 1", pairs[i][0]);
        kerf_bake_report report;
        assert_ok(load(*state, "a.map",
                       pierced("func_group", own, own, text("%s 0 0 0 1 1", pairs[i][1]))));
        kerf_level_destroy(save_baked(*state, &report));
        assert_null(strstr(read_file("baked.map"), pairs[i][1]));
    }
}

static void each_piece_of_a_pane_is_still_see_through(void **state)
{
    fixture *f = *state;
    kerf_bake_report report;
    assert_ok(load(f, "a.map",
                   entity("worldspawn", map_box((const int[3]){0, 0, 0}, (const int[3]){64, 64, 64},
                                                "skip 0 0 0 1 1", "{a 0 0 0 1 1"))));
    assert_ok(replay(f, "{'insert': {'op': 'subtract', 'box': [200, 200, 8], "
                        "'position': [0, 0, 32], 'material': 'b'}}"));
    kerf_level_destroy(save_baked(f, &report));
    assert_int_equal(report.pieces, 2);
}

/* ---- Saves that do not ask for it ---- */

static void a_save_bakes_only_what_a_map_cannot_hold(void **state)
{
    fixture *f = *state;
    kerf_write_report report;
    load_brushes(f, "{'group': [" WALL "," WINDOW "]}, "
                    "{'op': 'subtract', 'box': [8, 64, 8], 'position': [40, 0, 0]}");
    const char *before = snapshot(f);
    assert_ok(kerf_level_write(f->level, &(kerf_output){.level = "b.map"}, &report, NULL));
    assert_int_equal(report.baked.cutters, 1);
    assert_contains(f->last_warning.cause, "baked into 4 plain brushes");
    assert_int_equal(count_in(read_file("b.map"), "func_kerf"), 1);
    assert_string_equal(snapshot(f), before);
}

static void a_models_sheet_is_left_out_only_on_request(void **state)
{
    fixture *f = *state;
    kerf_write_report report;
    write_file("flag.obj", "v 0 20 0\nv 60 20 0\nv 60 20 60\nf 1 2 3\n");
    load_brushes(f, WALL ", {'mesh': 'flag.obj'}");
    kerf_output output = {.level = "b.map"};
    assert_int_equal(kerf_level_write(f->level, &output, &report, &f->error), KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "a model's sheets");
    output.bakes_cuts = true;
    assert_ok(kerf_level_write(f->level, &output, &report, NULL));
    assert_int_equal(report.baked.lost_triangles, 1);
    assert_contains(f->last_warning.cause, "left out 1 triangle");
}

static void a_lack_of_memory_changes_nothing(void **state)
{
    fixture *f = *state;
    kerf_file saved;
    assert_ok(load(f, "a.map", pierced("func_group", "a 0 0 0 1 1", "a 0 0 0 1 1", "b 0 0 0 1 1")));
    assert_ok(replay(f, "{'insert': {'op': 'subtract', 'position': [0, 0, 64], 'extrusion': "
                        "{'height': 8, 'outline': [[0, 0], [9, 0], [4, 4], [0, 9]]}}}\n"
                        "{'remove': 1}"));
    const char *before = snapshot(f);
    kerf_status status = KERF_NO_MEMORY;
    for (size_t request = 1; status == KERF_NO_MEMORY; request++) {
        f->heap.failing_request = f->heap.requests + request;
        status = kerf_level_save(f->level, "b.map", &saved, NULL);
        status = f->heap.requests >= f->heap.failing_request && !status ? KERF_NO_MEMORY : status;
    }
    f->heap.failing_request = 0;
    assert_ok(status);
    assert_string_equal(snapshot(f), before);
}

/* ---- Builder ---- */

static void builder_bakes_in_one_step_that_its_journal_keeps(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state,
                           "{'group': [" WALL "," WINDOW "], 'rotation': [0, 0, 30]}, "
                           "{'box': [8, 8, 8], 'position': [0, 0, 90]}");
    const char *before = text_of(of);
    const double volume = measures_of(of).volume;
    assert_true(editor_bake_cuts(of));
    assert_contains(of->notice, "1 cutter and 1 other brush became 4");
    const char *after = text_of(of);
    assert_null(strstr(after, "subtract"));
    assert_contains(after, "group");
    assert_near(measures_of(of).volume, volume, 1);
    assert_false(editor_bake_cuts(of));
    assert_contains(of->notice, "no cutter");
    assert_true(editor_undo(of));
    assert_string_equal(text_of(of), before);
    assert_true(editor_redo(of));
    desk_close(&d);
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
    assert_string_equal(text_of(d.editor), after);
    desk_close(&d);
}

static void an_undone_bake_saves_the_map_as_it_was(void **state)
{
    desk d;
    const char *level = pierced("func_detail", "a 0 0 0 1 1", "a 0 0 0 1 1", "b 0 0 0 1 1");
    write_file("a.map", level);
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.map"}, false));
    assert_true(editor_bake_cuts(d.editor));
    assert_true(editor_save(d.editor, "a.map"));
    wait_for_requests(d.editor);
    assert_null(strstr(read_file("a.map"), "func_kerf"));
    assert_true(editor_undo(d.editor));
    assert_true(editor_save(d.editor, "a.map"));
    wait_for_requests(d.editor);
    assert_string_equal(read_file("a.map"), level);
    desk_close(&d);
}

static void builder_says_that_a_save_baked_and_keeps_its_cutters(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, "{'group': [" WALL "," WINDOW "]}");
    assert_true(editor_save(of, "b.map"));
    wait_for_requests(of);
    assert_contains(of->notice, "Saved with cuts baked");
    assert_contains(text_of(of), "subtract");
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_wall_with_a_window_is_four_brushes),
        LEVEL_TEST(a_brush_loses_nothing_to_one_that_overlaps_it),
        LEVEL_TEST(an_intersection_removes_what_lies_outside_it),
        LEVEL_TEST(two_cutters_with_one_floor_keep_their_own_textures),
        LEVEL_TEST(shapes_that_are_not_convex_add_and_cut),
        LEVEL_TEST(a_models_own_texture_coordinates_are_kept),
        LEVEL_TEST(a_model_that_is_painted_from_a_palette_keeps_its_colours),
        LEVEL_TEST(windows_that_nearly_line_up_leave_no_sliver),
        LEVEL_TEST(a_turned_models_quads_leave_no_crack),
        LEVEL_TEST(random_trees_come_back_baked),
        LEVEL_TEST(no_random_tree_is_refused_for_its_cuts),
        LEVEL_TEST(brushes_that_nothing_cuts_keep_their_text),
        LEVEL_TEST(pieces_stay_in_their_entity_with_the_files_points),
        LEVEL_TEST(every_face_keeps_the_detail_bit_and_its_own_numbers),
        LEVEL_TEST(a_cutters_material_never_changes_what_a_brush_holds),
        LEVEL_TEST(each_piece_of_a_pane_is_still_see_through),
        LEVEL_TEST(a_save_bakes_only_what_a_map_cannot_hold),
        LEVEL_TEST(a_models_sheet_is_left_out_only_on_request),
        LEVEL_TEST(a_lack_of_memory_changes_nothing),
        LEVEL_TEST(builder_bakes_in_one_step_that_its_journal_keeps),
        LEVEL_TEST(an_undone_bake_saves_the_map_as_it_was),
        LEVEL_TEST(builder_says_that_a_save_baked_and_keeps_its_cutters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
