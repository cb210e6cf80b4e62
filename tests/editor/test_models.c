/* Models in Builder: placing, dragging, undoing, recovering and saving them. */
#include "desk.h"

#include "editor/shapes.h"

#include <stdio.h>
#include <sys/stat.h>

/* Its volume is 1. */
#define TETRAHEDRON                                                                                \
    "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\n"                                 \
    "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

static void write_model(void)
{
    write_file("m.obj", TETRAHEDRON);
    write_file("m.mtl", "newmtl a\nKd 1 0 0\n");
}

static void place(editor *ed, const char *path, double x)
{
    kerf_brush_desc brush = {.transform.position = {x, 0, 0}};
    assert_true(editor_read_model(ed, path, &brush));
    assert_true(editor_spawn(ed, &brush, "stone"));
}

static void a_model_is_dragged_and_undone(void **state)
{
    desk d;
    editor *ed = desk_with(&d, *state, "");
    write_model();
    place(ed, "m.obj", 0);
    const char *placed = text_of(ed);
    assert_contains(placed, "{\"mesh\":\"m.obj\"}");
    assert_true(drag_by(ed, DRAG_MOVE, 0, 1, 2, 3));
    assert_true(drag_by(ed, DRAG_RESIZE, 1, 3, 0, 0));
    assert_true(drag_by(ed, DRAG_FACE, 5, 1, 0, 0));
    assert_near(measures_of(ed).volume, 4, 1e-3);
    assert_true(editor_paint(ed, "gold", KERF_ALL_SIDES));
    assert_true(editor_delete(ed));
    for (int i = 0; i < 5; i++) {
        assert_true(editor_undo(ed));
    }
    assert_string_equal(text_of(ed), placed);
    assert_false(editor_read_model(ed, "gone.glb", &(kerf_brush_desc){0}));
    assert_contains(ed->notice, "gone.glb");
    desk_close(&d);
}

static void each_shape_is_recovered(void **state)
{
    desk d;
    editor *ed = desk_with(&d, *state, "");
    for (stock_shape shape = 0; shape < STOCK_HULL; shape++) {
        double numbers[MAX_STOCK_NUMBERS];
        kerf_brush_desc brush = {.transform.position = {4 * (double)shape, 0, 0}, .smooth = 20};
        assert_true(editor_make_shape(ed, shape, 2, numbers, &brush));
        assert_true(editor_spawn(ed, &brush, "stone"));
        assert_string_equal(editor_model_name(ed, brush.model), stock_shape_names[shape]);
    }
    const char *made = text_of(ed);
    desk_close(&d);
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
    assert_string_equal(text_of(d.editor), made);
    desk_close(&d);
}

static void a_journal_finds_its_models_from_another_folder(void **state)
{
    desk d;
    write_model();
    editor *ed = desk_with(&d, *state, "{'mesh': 'm.obj'}");
    assert_int_equal(mkdir("other", 0700), 0);
    assert_true(editor_save(ed, "other/b.json"));
    wait_for_requests(ed);
    assert_contains(read_file("other/b.json"), "\"../m.obj\"");
    place(ed, "m.obj", 5);
    desk_close(&d);

    assert_int_equal(journal_count_left(&(kerf_allocator){0}, "other/b.json"), 1);
    assert_true(desk_open(&d, *state, (editor_options){.path = "other/b.json"}, true));
    place(d.editor, "m.obj", 10);
    assert_true(editor_save(d.editor, "c.json"));
    wait_for_requests(d.editor);
    assert_true(editor_is_saved(d.editor));
    place(d.editor, "m.obj", 15);
    desk_close(&d);

    assert_true(desk_open(&d, *state, (editor_options){.path = "c.json"}, true));
    assert_near(measures_of(d.editor).volume, 4, 1e-3);
    desk_close(&d);
    assert_int_equal(remove("other/b.json"), 0);
    assert_int_equal(remove("other"), 0);
}

static void a_model_that_is_opened_alone_is_saved_as_a_scene(void **state)
{
    desk d;
    write_model();
    assert_true(desk_open(&d, *state, (editor_options){.path = "m.obj"}, false));
    assert_false(editor_save(d.editor, "m.obj"));
    assert_true(editor_save(d.editor, "m.json"));
    wait_for_requests(d.editor);
    assert_contains(read_file("m.json"), "{\"mesh\":\"m.obj\"}");
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_model_is_dragged_and_undone), LEVEL_TEST(each_shape_is_recovered),
        LEVEL_TEST(a_journal_finds_its_models_from_another_folder),
        LEVEL_TEST(a_model_that_is_opened_alone_is_saved_as_a_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
