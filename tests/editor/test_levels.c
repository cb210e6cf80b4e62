/* Real levels, edited and saved as .map files. */
#include "desk.h"

#include "level/state.h"

#include <string.h>

enum { SKIPPED = 77, EDITS = 27 };

/* A checked build is ten times as slow, and so leaves out levels larger than this. */
enum { LARGE_BYTES = 750000 };

static void select_a_brush(editor *of, uint64_t *seed)
{
    editor_select_none(of);
    while (!editor_only_selected(of).parent) {
        editor_select_none(of);
        editor_select(of, random_below(seed, kerf_level_next_serial(of->level)), true);
    }
}

static void spawn_on_selection(editor *of, kerf_op op, kerf_shape shape)
{
    kerf_brush_desc desc = {op, shape, {48, 48, 96}, 40, .height = 96};
    oriented_box box;
    assert_true(box_of_selection(of, &box));
    box_centre(&box, desc.transform.position);
    for (int k = 0; k < 3; k++) {
        desc.transform.position[k] = 8 * round(desc.transform.position[k] / 8);
    }
    assert_true(editor_spawn(of, &desc, "rock"));
}

/* Off the grid, a brush is saved to within a step of where it was. */
static void edit(editor *of, uint64_t *seed, bool keeps_to_grid)
{
    for (uint32_t i = 0; i < EDITS; i++) {
        select_a_brush(of, seed);
        switch (i % 9) {
        case 0: assert_true(drag_by(of, DRAG_MOVE, 0, 16, -8, 24)); break;
        case 1: assert_true(drag_by(of, DRAG_TURN, 2, keeps_to_grid ? 90 : 15, 0, 0)); break;
        case 2: assert_true(editor_duplicate(of, (const double[3]){0, 32, 64})); break;
        case 3: assert_true(editor_delete(of)); break;
        case 4: assert_true(editor_paint(of, i < 8 ? "*water" : "plank", KERF_ALL_SIDES)); break;
        case 5:
            spawn_on_selection(of, KERF_SUBTRACT, keeps_to_grid ? KERF_BOX : KERF_CYLINDER);
            break;
        case 6: spawn_on_selection(of, KERF_ADD, KERF_WEDGE); break;
        case 7: assert_true(editor_reorder(of, 1)); break;
        default: assert_true(drag_by(of, i < 16 ? DRAG_FACE : DRAG_RESIZE, 1, 8, 0, 0)); break;
        }
    }
}

static void assert_same_entities(const kerf_document *one, const kerf_document *other)
{
    const kerf_entity *twin = kerf_document_world(other);
    assert_int_equal(kerf_sequence_count(&one->entities), kerf_sequence_count(&other->entities));
    KERF_EACH_ENTITY(each, one)
    {
        assert_int_equal(each->keys.count, twin->keys.count);
        for (uint32_t i = 0; i < each->keys.count; i++) {
            assert_string_equal(kerf_entity_get(twin, each->keys.items[i].name),
                                each->keys.items[i].value);
        }
        assert_int_equal(kerf_item_count_brushes(&each->root),
                         kerf_item_count_brushes(&twin->root));
        assert_int_equal(each->curves.count, twin->curves.count);
        twin = kerf_entity_next(twin);
    }
}

static void check_entity_edits(desk *d, fixture *f, uint64_t *seed)
{
    const char *before = read_file(d->editor->path);
    editor_forget_history(d->editor);
    for (uint32_t i = 0; i < 2 * EDITS; i++) {
        edit_entities_at_random(d->editor, seed, 16);
    }
    save_and_read(d->editor);
    assert_ok(kerf_level_load(f->level, d->editor->path, NULL, NULL));
    assert_same_entities(&d->level->document, &f->level->document);
    while (editor_undo(d->editor)) {
    }
    assert_true(strcmp(save_and_read(d->editor), before) == 0);
}

static void check_level(void *user, const char *name)
{
    fixture *f = user;
    uint64_t seed = 1;
    desk d;
    kerf_file_facts facts;
    assert_int_equal(kerf_file_inspect(text("%s/%s", LEVELS, name), &facts), 0);
    if (!kerf_text_matches(name, "%.map") || (test_share() < 1 && facts.bytes > LARGE_BYTES)) {
        return;
    }
    print_message("%s\n", name);
    write_file(name, read_file(text("%s/%s", LEVELS, name)));
    assert_true(desk_open(&d, f, (editor_options){.path = name}, false));
    for (int keeps_to_grid = 1; keeps_to_grid >= 0; keeps_to_grid--) {
        uint64_t before = digest_of(d.level);
        edit(d.editor, &seed, keeps_to_grid);
        assert_true(editor_save(d.editor, name));
        wait_for_requests(d.editor);
        assert_contains(d.editor->notice, "Saved");
        assert_ok(kerf_level_load(f->level, name, NULL, NULL));
        const kerf_level_measures shown = measures_of(d.editor),
                                  built = kerf_level_measure(f->level);
        assert_near(built.volume / shown.volume, 1, 1e-7);
        assert_near(built.area / shown.area, 1, 1e-7);
        assert_true(!keeps_to_grid || digest_of(f->level) == digest_of(d.level));
        assert_int_not_equal(digest_of(d.level), before);
        assert_same_entities(&d.level->document, &f->level->document);
    }
    check_entity_edits(&d, f, &seed);
    desk_close(&d);
}

static void every_level_saves_as_it_was_shown(void **state)
{
    assert_int_equal(kerf_folder_visit(LEVELS, check_level, *state), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(every_level_saves_as_it_was_shown)};
    return kerf_file_stamp(LEVELS) ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
