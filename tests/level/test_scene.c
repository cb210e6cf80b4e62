#include "fixture.h"

#include "base/memory.h"

static void every_shape_has_its_volume(void **state)
{
    fixture *f = *state;
    static const struct {
        const char *brush;
        double volume;
    } shapes[] = {
        {"{'box': [1, 2, 3]}", 6},
        {"{'box': [1, 2, 3], 'scale': 2}", 48},
        {"{'wedge': [1, 2, 3], 'scale': [-2, 1, 1]}", 6},
        {"{'cylinder': {'radius': 2, 'height': 3, 'sides': 4}}", 24},
        {"{'cone': {'radius': 2, 'height': 3, 'sides': 4}}", 8},
        {"{'sphere': {'radius': 3, 'sides': 4}}", 36},
        {"{'hull': [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1], [0.1, 0.1, 0.1]]}", 1},
        {"{'planes': [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 0], [1, 1, 1, 6]]}", 36},
        {"{'faces': [[[0, 0, 0], [0, 1, 0], [1, 0, 0]], [[0, 0, 0], [0, 0, 1], [0, 1, 0]],"
         "[[0, 0, 0], [1, 0, 0], [0, 0, 1]], [[6, 0, 0], [0, 6, 0], [0, 0, 6]]]}",
         36},
        {"{'group': [{'box': [2, 2, 2]}, {'op': 'intersect', 'box': [1, 9, 9]}]}", 4},
        {"{'group': []}", 0}};
    for (size_t i = 0; i < KERF_COUNT_OF(shapes); i++) {
        assert_ok(load(f, "a.json", scene(shapes[i].brush)));
        assert_near(kerf_level_measure(f->level).volume, shapes[i].volume, 5e-3);
    }
}

static void scale_then_rotation_then_position(void **state)
{
    static const char *const rotations[] = {"[0, 0, 90]", "[0, 0, 1, 1]"};
    for (int i = 0; i < 2; i++) {
        const char *brush = "{'position': [10, 0, 0], 'box': [2, 2, 2], 'scale': [3, 1, 1]";
        assert_ok(load(*state, "a.json", scene(text("%s, 'rotation': %s}", brush, rotations[i]))));
        assert_contains(snapshot(*state), "v 11 3 1\n");
    }
}

static void materials_pass_from_group_to_brush_to_side(void **state)
{
    fixture *f = *state;
    assert_ok(
        load(f, "a.json",
             scene("{'material': 'outer', 'group': [{'box': [2, 2, 2], 'sides': "
                   "['left', null, {'hidden': true}, {'u': [0, 0, 0, 7], 'v': [0, 0, 0, 3]}]}]}")));
    assert_measures(f, 8, 20);
    const char *files = snapshot(f);
    assert_contains(files, "usemtl left\n");
    assert_contains(files, "usemtl outer\n");
    assert_contains(files, "vt 7 -2\n");
}

static void check_round_trip(fixture *f)
{
    const char *expected = snapshot(f), *saved = read_file("snapshot.json");
    assert_ok(restart(f, false));
    assert_ok(load(f, "saved.json", saved));
    assert_string_equal(snapshot(f), expected);
}

static void a_saved_scene_loads_the_same(void **state)
{
    fixture *f = *state;
    assert_ok(load(
        f, "a.json",
        json("{'grid': 1024, 'kerf': 1, 'brushes': ["
             "{'id': 'a\\n\\u00e9', 'box': [6, 0.1, 3], 'rotation': [1e-3, 33.333333333333336, 0]},"
             "{'op': 'subtract', 'rotation': [0.1, 0.2, 0.3, 0.4], 'material': 'm', 'group': ["
             "  {'sphere': {'radius': 1}, 'sides': [{'texels': true}, {'material': 'n'}]},"
             "  {'op': 'intersect', 'cone': {'radius': 1, 'height': 2, 'sides': 5}}]},"
             "{'contents': 'liquid', 'wedge': [1, 2, 3], 'scale': [1, -1, 0.3]}],"
             "'entities': [{}, {'classname': 'worldspawn', 'message': 'hi'},"
             "{'origin': [1, 2.5, 3], 'speed': 4, 'brushes': [{'hull': "
             "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0.7]]}], 'curves': [{'steps': [2, 3], "
             "'points': ["
             "[[0, 0, 0, 0, 0], [0, 1, 1, 0, 1], [0, 2, 0, 0, 2]],"
             "[[1, 0, 0, 1, 0], [1, 1, 2, 1, 1], [1, 2, 0, 1, 2]],"
             "[[2, 0, 0, 2, 0], [2, 1, 1, 2, 1], [2, 2, 0, 2, 2]]]}]}]}")));
    assert_contains(snapshot(f), json("{'kerf':1,'grid':1024,"));
    assert_contains(snapshot(f), json("{'origin':'1 2.5 3','speed':'4','brushes':["));
    check_round_trip(f);
}

static void a_saved_map_loads_the_same(void **state)
{
    const char *odd = map_box((const int[3]){1, 2, 3}, (const int[3]){4, 5, 60}, "a 1 2 33 0.7 3",
                              "skip 0 0 0 1 1");
    const char *world = text("%s%s%s", odd, cube(0, 9, "*water"), cube(0, 20, "clip"));
    const char *cut = text("\"_kerf_op\" \"intersect\"\n%s", cube(2, 30, "b"));
    assert_ok(load(*state, "a.map",
                   text("%s%s%s", entity("worldspawn", world), entity("func_kerf", cut),
                        entity("trigger_once", cube(0, 4, "a")))));
    check_round_trip(*state);
}

static void the_deepest_nesting_is_saved(void **state)
{
    fixture *f = *state;
    const char *brush = text("%s{'box': [1, 1, 1]}%s", repeated("{'group': [", KERF_MAX_DEPTH),
                             repeated("]}", KERF_MAX_DEPTH));
    assert_ok(load(f, "a.json", scene(brush)));
    check_round_trip(f);
    assert_measures(f, 1, 6);
}

static void all_solid_keeps_an_entitys_cutters_to_it(void **state)
{
    fixture *f = *state;
    assert_ok(restart(f, true));
    assert_ok(
        load(f, "a.json",
             json("{'kerf': 1, 'brushes': [{'box': [2, 2, 2], 'contents': 'clip'}], 'entities': "
                  "[{'brushes': [{'box': [4, 4, 4]}, {'op': 'subtract', 'box': [3, 3, 3]}]}]}")));
    assert_measures(f, 8 + 64 - 27, 24 + 96 + 54);
}

static void a_thin_sheet_is_named(void **state)
{
    fixture *f = *state;
    assert_ok(load(f, "a.json",
                   scene("\n{'id': 'wall', 'box': [4, 1, 4]},\n"
                         "{'op': 'subtract', 'box': [1, 1, 1], 'position': [0, 0.0000625, 0]}")));
    assert_ok(kerf_level_check(f->level, NULL));
    assert_int_equal(f->warnings, 1);
    assert_int_equal(f->last_warning.line, 3);
    assert_string_equal(f->last_warning.file, "a.json");
    assert_contains(f->last_warning.cause, "brush \"wall\" on line 2");
    assert_contains(f->last_warning.cause, "brush 1 on line 3");
}

typedef struct peak_heap {
    counting_heap heap;
    size_t peak;
} peak_heap;

static void *resize_noting_peak(void *user, void *block, size_t old_size, size_t new_size)
{
    peak_heap *noted = user;
    const kerf_allocator counting = counting_allocator(&noted->heap);
    block = counting.resize(counting.user, block, old_size, new_size);
    noted->peak = noted->heap.bytes > noted->peak ? noted->heap.bytes : noted->peak;
    return block;
}

/* The last brush is refused, so no world is built. A tree of one hull's JSON is 800 bytes. */
static void brushes_are_parsed_one_at_a_time(void **state)
{
    (void)state;
    enum { COUNT = 2000, MOST_BYTES_EACH = 900 };
    const char *hulls =
        repeated("{'hull': [[0,0,0],[1,0,0],[0,1,0],[0,0,1],[1,0,1],[0,1,1]]},\n", COUNT);
    const char *const lists[] = {text("%s{}", hulls), text("{'group': [%s{}]}", hulls)};
    for (int i = 0; i < 2; i++) {
        peak_heap noted = {0};
        kerf_level *level;
        kerf_message error;
        const kerf_level_options options = {
            .allocator = {.resize = resize_noting_peak, .user = &noted}};
        write_file("a.json", scene(lists[i]));
        assert_ok(kerf_level_create(&options, &level));
        const size_t empty = noted.heap.bytes;
        assert_int_equal(kerf_level_load(level, "a.json", NULL, &error), KERF_BAD_FILE);
        assert_int_equal(error.line, COUNT + 1);
        assert_in_range(noted.peak - empty, 1, COUNT * MOST_BYTES_EACH);
        kerf_level_destroy(level);
        assert_int_equal(noted.heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(every_shape_has_its_volume),
                                       LEVEL_TEST(scale_then_rotation_then_position),
                                       LEVEL_TEST(materials_pass_from_group_to_brush_to_side),
                                       LEVEL_TEST(a_saved_scene_loads_the_same),
                                       LEVEL_TEST(a_saved_map_loads_the_same),
                                       LEVEL_TEST(the_deepest_nesting_is_saved),
                                       LEVEL_TEST(all_solid_keeps_an_entitys_cutters_to_it),
                                       LEVEL_TEST(a_thin_sheet_is_named),
                                       LEVEL_TEST(brushes_are_parsed_one_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
