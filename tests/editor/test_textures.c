/* Aligning a face's texture, and the list of materials to choose from. */
#include "desk.h"

#include "editor/alignment.h"
#include "editor/material_list.h"

#include <stdio.h>

enum { BRUSH = 2, WIDTH = 4, HEIGHT = 2 };

/* A black TGA. */
static void write_image(const char *path)
{
    const uint8_t bytes[18 + 3 * WIDTH * HEIGHT] = {
        [2] = 2, [12] = WIDTH, [14] = HEIGHT, [16] = 24};
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, sizeof bytes, file), sizeof bytes);
    fclose(file);
}

static editor *desk_with_images(desk *d, fixture *f)
{
    write_image("brick.tga");
    write_image("oak.tga");
    write_file("a.map",
               entity("worldspawn", text("%s%s", cube(32, 16, "BRICK"), cube(64, 16, "slime"))));
    assert_true(desk_open(d, f, (editor_options){.path = "a.map", .textures = "."}, false));
    return d->editor;
}

static bool align(editor *of, uint32_t side, const alignment *wanted)
{
    editor_begin(of, "Change a number");
    return editor_end(of, editor_align(of, BRUSH, side, wanted));
}

static void assert_alignment(editor *of, uint32_t side, const alignment *expected)
{
    alignment found;
    assert_true(editor_find_alignment(of, BRUSH, side, &found));
    assert_near(found.shift[0], expected->shift[0], 1e-5);
    assert_near(found.shift[1], expected->shift[1], 1e-5);
    assert_near(found.scale[0], expected->scale[0], 1e-5);
    assert_near(found.scale[1], expected->scale[1], 1e-5);
    assert_near(found.degrees, expected->degrees, 1e-4);
}

static void the_default_projection_is_upright_on_every_side(void **state)
{
    for (int cuts = 0; cuts < 2; cuts++) {
        desk d;
        editor *of =
            desk_with(&d, *state, cuts ? "{'op':'subtract','box':[1,2,3]}" : "{'box':[1,2,3]}");
        for (uint32_t side = 0; side < 6; side++) {
            assert_alignment(of, side, &(alignment){.scale = {1, 1}});
        }
        desk_close(&d);
    }
}

static void an_alignment_comes_back_from_either_format(void **state)
{
    const alignment wanted = {{3, -0.5}, {-2, 0.25}, .degrees = 30};
    for (int is_map = 0; is_map < 2; is_map++) {
        desk d;
        editor *of = is_map
                         ? desk_with_images(&d, *state)
                         : desk_with(&d, *state,
                                     "{'wedge':[1,2,3],'rotation':[10,20,30],'position':[4,5,6]}");
        const editor_options same = of->settings;
        assert_true(align(of, 1, &wanted));
        assert_false(align(of, 1, &(alignment){.scale = {0, 1}}));
        assert_contains(of->notice, "cannot be 0");
        save_and_read(of);
        desk_close(&d);
        journal_discard_left(same.path);
        assert_true(desk_open(&d, *state, same, false));
        assert_alignment(d.editor, 1, &wanted);
        desk_close(&d);
    }
}

static void a_fitted_image_spans_its_face_in_texels(void **state)
{
    enum { TOP = 5 };
    desk d;
    editor *of = desk_with_images(&d, *state);
    assert_true(editor_fit_texture(of, BRUSH, TOP));
    assert_alignment(of, TOP, &(alignment){{-8, 2}, .scale = {16.0 / WIDTH, 16.0 / HEIGHT}});
    desk_close(&d);
}

static const char *shown_names(material_list *list, editor *of, const char *filter, bool is_for_own)
{
    const char *names = "";
    material_list_refresh(list, of, filter, is_for_own);
    for (uint32_t i = 0; i < list->shown.count; i++) {
        names = text("%s%s;", names, list->all.items[list->shown.items[i]].name);
    }
    return names;
}

static void the_list_has_the_levels_materials_and_the_offered_ones_once(void **state)
{
    desk d;
    editor *of = desk_with_images(&d, *state);
    material_list list = {0};
    assert_string_equal(shown_names(&list, of, "", false), ";slime;brick;oak;");
    assert_string_equal(shown_names(&list, of, "K", false), "brick;oak;");
    assert_string_equal(shown_names(&list, of, "K", true), "brick;");
    assert_true(editor_paint_brush(of, BRUSH, "oak", 0));
    assert_string_equal(shown_names(&list, of, "K", true), "brick;oak;");
    material_list_release(&list, of->context.allocator);
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(the_default_projection_is_upright_on_every_side),
        LEVEL_TEST(an_alignment_comes_back_from_either_format),
        LEVEL_TEST(a_fitted_image_spans_its_face_in_texels),
        LEVEL_TEST(the_list_has_the_levels_materials_and_the_offered_ones_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
