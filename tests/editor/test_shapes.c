/* The numbers of the shapes that are given by lists. */
#include "desk.h"

#include "editor/shape_form.h"

#define assert_volume(of, expected) assert_near(measures_of(of).volume, expected, 2e-3)

enum { BRUSH = 2 };

static bool apply(const shape_form *form, editor *of)
{
    editor_begin(of, "Change a number");
    return editor_end(of, shape_form_apply(form, of));
}

static void each_shape_is_placed_edited_saved_and_undone(void **state)
{
    fixture *f = *state;
    for (stock_shape shape = 0; shape < STOCK_SHAPES; shape++) {
        desk d;
        editor *of = desk_with(&d, f, "");
        kerf_brush_desc brush = {0};
        double numbers[MAX_STOCK_NUMBERS];
        shape_form form = {0};
        assert_true(editor_make_shape(of, shape, 2, numbers, &brush));
        assert_true(editor_spawn(of, &brush, "stone"));
        const char *placed = text_of(of);
        double volume = measures_of(of).volume;
        assert_contains(placed, text("\"%s\":", stock_shape_names[shape]));
        assert_true(shape_form_read(&form, of, BRUSH));
        assert_int_equal(form.shape, shape);
        *(form_layouts[shape].singles[0].name ? &form.singles[0]
                                              : &form.values.items[form.values.count - 1]) *= 1.5;
        assert_true(apply(&form, of));
        assert_true(fabs(measures_of(of).volume - volume) > 1e-3);
        assert_contains(save_and_read(of), "stone");
        assert_ok(kerf_level_load(f->level, "a.json", NULL, NULL));
        assert_int_equal(digest_of(f->level), digest_of(d.level));
        assert_true(editor_undo(of));
        assert_string_equal(text_of(of), placed);
        shape_form_release(&form, of->context.allocator);
        desk_close(&d);
    }
}

static void an_extrusion_gains_and_loses_points_and_holes(void **state)
{
    desk d;
    editor *of =
        desk_with(&d, *state, "{'extrusion':{'outline':[[0,0],[12,0],[12,12],[0,12]],'height':1}}");
    shape_form form = {0};
    assert_true(shape_form_read(&form, of, BRUSH));
    assert_true(shape_form_add_hole(&form, of));
    assert_volume(of, 144 - 0.25);
    assert_true(shape_form_read(&form, of, BRUSH));
    assert_true(shape_form_add_row(&form, of, 3));
    assert_contains(text_of(of), "[0,12],[0,6]]");
    for (int i = 0; i < 2; i++) {
        assert_true(shape_form_read(&form, of, BRUSH));
        assert_true(shape_form_remove_row(&form, of, 5));
    }
    assert_volume(of, 144);
    assert_true(shape_form_read(&form, of, BRUSH));
    form.values.items[0] = 20;
    form.values.items[1] = 6;
    assert_false(apply(&form, of)); /* the outline would cross itself */
    assert_volume(of, 144);
    shape_form_release(&form, of->context.allocator);
    desk_close(&d);
}

static void a_heightfield_grows_by_its_last_column(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, "{'heightfield':{'heights':[[1,2],[3,4]]}}");
    shape_form form = {0};
    assert_true(shape_form_read(&form, of, BRUSH));
    form.singles[2] = 3;
    assert_true(apply(&form, of));
    assert_contains(text_of(of), "[[1,2,2],[3,4,4]]");
    shape_form_release(&form, of->context.allocator);
    desk_close(&d);
}

static void sides_keep_their_materials_when_a_plane_goes(void **state)
{
    desk d;
    editor *of = desk_with(
        &d, *state,
        "{'planes':[[1,1,1,2],[1,0,0,1],[-1,0,0,1],[0,1,0,1],[0,-1,0,1],[0,0,1,1],[0,0,-1,1]],"
        "'sides':['corner','east']}");
    shape_form form = {0};
    assert_true(shape_form_read(&form, of, BRUSH));
    assert_true(shape_form_remove_row(&form, of, 0));
    const level_item cube = editor_item(of, BRUSH);
    assert_string_equal(editor_material(of, &cube, 0), "east");
    assert_volume(of, 8);
    assert_true(shape_form_read(&form, of, BRUSH));
    assert_false(shape_form_remove_row(&form, of, 0)); /* it would have no end */
    assert_volume(of, 8);
    shape_form_release(&form, of->context.allocator);
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(each_shape_is_placed_edited_saved_and_undone),
                                       LEVEL_TEST(an_extrusion_gains_and_loses_points_and_holes),
                                       LEVEL_TEST(a_heightfield_grows_by_its_last_column),
                                       LEVEL_TEST(sides_keep_their_materials_when_a_plane_goes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
