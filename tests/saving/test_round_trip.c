/* Each shared level is edited at random, through Builder and through an edit stream, and saved as a
 * scene and as a .map. Each file loads as the level that was shown, or is refused with the reason.
 */
#include "editor/desk.h"
#include "likeness.h"

#include <stdio.h>
#include <string.h>

enum { SKIPPED = 77, BUILDER_EDITS = 6, STREAM_EDITS = 6, REACH = 128 };

/* A small level gets more rounds than a large one, so that each takes about as long. */
enum { BYTES_FOR_EACH_LEVEL = 1500000, MOST_ROUNDS = 6 };

typedef struct trial {
    fixture *f;
    uint64_t seed;
    desk d;
    double places[BUILDER_EDITS + STREAM_EDITS][3]; /* of the edits */
    uint32_t place_count;
    bool has_odd_contents; /* which its material's name does not give, and only Quake 2 can hold */
    uint32_t maps_saved, maps_refused, refused_for_odd_contents, rays_met;
} trial;

static uint32_t below(trial *t, uint32_t limit)
{
    return random_below(&t->seed, limit);
}

/* Mostly one of the level's own, and sometimes a name that makes other contents. */
static const char *any_material(trial *t)
{
    static const char *const special[] = {"*water", "{grate", "clip", "skip", "sky1", "new one"};
    const kerf_materials *materials = &t->d.level->materials;
    return below(t, 3) == 0 ? special[below(t, KERF_COUNT_OF(special))]
                            : materials->names.items[below(t, materials->names.count)];
}

/* Notes the brush's centre as the place of an edit, and gives its bounds. */
static kerf_bounds visit(trial *t, uint32_t brush)
{
    kerf_context context = kerf_context_begin(&t->d.options, NULL, NULL);
    wireframe shape;
    assert_true(wireframe_create(&context, t->d.level, brush, &shape));
    const kerf_bounds bounds = shape.bounds;
    kerf_polyhedron_destroy(shape.solid);
    for (int k = 0; k < 3; k++) {
        t->places[t->place_count][k] = (bounds.low[k] + bounds.high[k]) / 2;
    }
    t->place_count++;
    return bounds;
}

/* ---- Builder's edits, to the brushes of any entity ---- */

static void edit_in_builder(trial *t)
{
    editor *of = t->d.editor;
    level_item brush = {0};
    while (!brush.serial || is_group(&brush)) {
        brush = editor_item(of, below(t, kerf_level_next_serial(of->level)));
    }
    editor_select_none(of);
    editor_select(of, brush.serial, true);
    bool is_in_world = brush.parent == WORLD_ROOT;
    visit(t, brush.serial);
    double by = random_between(&t->seed, 1, 40);
    by = below(t, 2) ? round(by) : by;
    switch (below(t, 8)) {
    case 0: assert_true(drag_by(of, DRAG_MOVE, 0, by, -8, 24)); break;
    case 1: assert_true(drag_by(of, DRAG_TURN, below(t, 3), by, 0, 0)); break;
    case 2: assert_true(drag_by(of, DRAG_RESIZE, below(t, 6), by, 0, 0)); break;
    case 3: assert_true(editor_duplicate(of, (const double[3]){by, 0, 0})); break;
    case 4: assert_true(editor_paint(of, any_material(t), KERF_ALL_SIDES)); break;
    case 5: assert_true(editor_paint(of, any_material(t), (int)below(t, 4))); break;
    case 6: assert_true(editor_group(of) && drag_by(of, DRAG_TURN, 2, by, 0, 0)); break;
    default: assert_true(is_in_world ? editor_set_op(of, KERF_SUBTRACT) : editor_delete(of));
    }
}

/* ---- An edit stream's edits, to the static world ---- */

/* The first is flush with the brush whose bounds these are. */
static const char *any_shape(trial *t, const kerf_bounds *b)
{
    static const char *const shapes[] = {
        "'box': [48, 64, 80]", "'wedge': [64, 40, 56]", "'cylinder': {'radius': 30, 'height': 70}",
        "'cone': {'radius': 40, 'height': 60, 'sides': 7}", "'sphere': {'radius': 36, 'sides': 8}"};
    const double *at = t->places[t->place_count - 1];
    const char *place = text("'position': [%.9g, %.9g, %.9g]", at[0], at[1], at[2]);
    if (below(t, 4) == 0) {
        return text("'box': [%.9g, %.9g, %.9g], %s", b->high[0] - b->low[0], b->high[1] - b->low[1],
                    b->high[2] - b->low[2], place);
    }
    const char *shape = shapes[below(t, KERF_COUNT_OF(shapes))];
    uint32_t pitch = below(t, 2) * 25, yaw = below(t, 4) * 45;
    return text("%s, %s, 'rotation': [0, %u, %u], 'scale': [%d, 1, 1]", shape, place, pitch, yaw,
                below(t, 4) ? 1 : -1);
}

static const char *any_edit(trial *t)
{
    static const char *const contents[] = {"liquid", "see-through", "clip", "solid"};
    static const char *const names[] = {"*lava", "{fence", "clip", "plank"};
    const kerf_item *world = &kerf_document_world(&t->d.level->document)->root;
    uint32_t count = kerf_sequence_count(&world->children), index;
    /* Often one of the last, so that edits pile up on each other. */
    do {
        index = count - 1 - below(t, below(t, 3) ? count : KERF_MIN(count, 3));
    } while (kerf_item_at(world, index)->desc.shape == KERF_GROUP);
    const kerf_bounds bounds = visit(t, kerf_item_at(world, index)->serial);
    const char *shape = any_shape(t, &bounds);
    const char *brush = text("%s, 'material': '%s'", shape, any_material(t));
    uint32_t kind = below(t, KERF_COUNT_OF(contents)), other = below(t, count);
    bool is_odd;
    switch (below(t, 9)) {
    case 0: return text("{'insert': {%s}, 'at': %u}", brush, other);
    case 1: return text("{'move': %u, 'to': %u}", index, other);
    case 2: return text("{'replace': %u, 'with': {%s}}", index, brush);
    case 3: return text("{'remove': %u}", index);
    case 4:
        is_odd = below(t, 4) == 0;
        t->has_odd_contents |= is_odd;
        return text("{'insert': {%s, 'contents': '%s', 'material': '%s'}}", shape, contents[kind],
                    is_odd ? "plank" : names[kind]);
    case 5:
    case 6: return text("{'insert': {'op': 'subtract', %s}}", brush);
    default: return text("{'insert': {%s}}", brush);
    }
}

/* ---- Saving ---- */

static void assert_loads_as_shown(trial *t, const char *path)
{
    assert_ok(kerf_level_load(t->f->level, path, NULL, NULL));
    assert_same_solids(t->d.level, t->f->level);
    for (uint32_t i = 0; i < t->place_count; i++) {
        t->rays_met += assert_same_look(t->d.level, t->f->level, t->places[i], REACH, &t->seed);
    }
}

static void save_both_ways(trial *t)
{
    kerf_message error;
    assert_ok(kerf_level_write(t->d.level, &(kerf_output){.level = "saved.json"}, NULL, &error));
    assert_loads_as_shown(t, "saved.json");
    write_file("saved.map", "old");
    if (kerf_level_write(t->d.level, &(kerf_output){.level = "saved.map"}, NULL, &error) ==
        KERF_OK) {
        assert_loads_as_shown(t, "saved.map");
        t->maps_saved++;
        return;
    }
    print_message("  refused: %s\n", error.cause);
    assert_contains(error.cause, "a .map cannot hold");
    assert_string_equal(read_file("saved.map"), "old");
    t->maps_refused++;
    t->refused_for_odd_contents += t->has_odd_contents && strstr(error.cause, "other contents");
}

static void play_round(trial *t, const char *path)
{
    t->place_count = 0;
    t->has_odd_contents = false;
    assert_true(desk_open(&t->d, t->f, (editor_options){.path = path, .is_scripted = true}, false));
    for (int i = 0; i < BUILDER_EDITS; i++) {
        edit_in_builder(t);
    }
    editor_destroy(t->d.editor);
    t->d.editor = NULL;
    for (int i = 0; i < STREAM_EDITS; i++) {
        write_file("edit.jsonl", json(any_edit(t)));
        assert_ok(kerf_level_replay(t->d.level, "edit.jsonl", NULL, NULL));
    }
    save_both_ways(t);
    desk_close(&t->d);
}

static void try_level(void *user, const char *name)
{
    trial *t = user;
    const char *path = text("%s/%s", LEVELS, name);
    kerf_file_facts facts;
    if (!kerf_text_matches(name, "%.map")) {
        return;
    }
    assert_int_equal(kerf_file_inspect(path, &facts), 0);
    if (test_share() < 1 && facts.bytes > BYTES_FOR_EACH_LEVEL / 2) {
        return; /* a checked build is ten times as slow */
    }
    uint32_t rounds = (uint32_t)KERF_MIN(BYTES_FOR_EACH_LEVEL / facts.bytes + 1, MOST_ROUNDS);
    print_message("%s\n", name);
    for (uint32_t round = 0; round < share_of(rounds, 1); round++) {
        t->seed = kerf_hash_bytes(round, name, strlen(name));
        play_round(t, path);
    }
}

static void every_level_comes_back_or_is_refused(void **state)
{
    trial t = {.f = *state};
    assert_int_equal(kerf_folder_visit(LEVELS, try_level, &t), 0);
    print_message("%u maps saved and %u refused; %u rays met a face\n", t.maps_saved,
                  t.maps_refused, t.rays_met);
    assert_true(t.maps_saved > t.maps_refused);
    assert_true(t.maps_saved >= 20 * (t.maps_refused - t.refused_for_odd_contents));
    assert_true(t.rays_met > 200 * t.maps_saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(every_level_comes_back_or_is_refused)};
    if (kerf_file_stamp(LEVELS) == 0) {
        puts("Skipped: ../shared/levels is not there");
        return SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
