/* What Builder shows of a .map is what the designer meant, and what it saves. */
#include "editor/desk.h"
#include "likeness.h"

#include "base/vector.h"

enum { FIRST_BRUSH = 2 }; /* worldspawn itself is 1 */

static editor *open_map(desk *d, fixture *f, const char *contents)
{
    write_file("a.map", contents);
    journal_discard_left("a.map");
    assert_true(desk_open(d, f, (editor_options){.path = "a.map"}, false));
    return d->editor;
}

static const char *block(int x, int size, const char *texture)
{
    return map_box((const int[3]){x}, (const int[3]){size, size, size}, texture, texture);
}

static void spawn_box(editor *of, kerf_op op, double size, double x, double y, double z)
{
    const kerf_brush_desc desc = {op, .size = {size, size, size}, .transform.position = {x, y, z}};
    assert_true(editor_spawn(of, &desc, "new"));
}

/* Saves, compares the file with the screen around a point, and closes. */
static void assert_saved_as_shown(desk *d, fixture *f, double x, double y, double z)
{
    uint64_t seed = 1;
    assert_true(editor_save(d->editor, "a.map"));
    wait_for_requests(d->editor);
    assert_string_equal(d->editor->notice, "Saved a.map");
    assert_ok(kerf_level_load(f->level, "a.map", NULL, NULL));
    assert_same_solids(d->level, f->level);
    assert_true(assert_same_look(d->level, f->level, (const double[3]){x, y, z}, 80, &seed) > 5);
    desk_close(d);
}

static void a_box_added_in_a_hole_shows_and_is_saved(void **state)
{
    desk d;
    editor *of = open_map(&d, *state,
                          text("%s%s", entity("worldspawn", cube(0, 64, "wall")),
                               entity("func_kerf", cube(0, 32, "hole"))));
    double volume = 64 * 64 * 64 - 32 * 32 * 32;
    for (int session = 0; session < 3; session++) {
        double at = 6 + 10 * session;
        spawn_box(of, KERF_ADD, 8, at, at, at);
        spawn_box(of, KERF_SUBTRACT, 4, at, at, at);
        spawn_box(of, KERF_ADD, 2, at, at, at);
        volume += 8 * 8 * 8 - 4 * 4 * 4 + 2 * 2 * 2;
        assert_near(measures_of(of).volume, volume, 1e-6);
        assert_saved_as_shown(&d, *state, at, at, at);
        of = open_map(&d, *state, read_file("a.map"));
        assert_near(measures_of(of).volume, volume, 1e-6);
    }
    desk_close(&d);
}

static void a_cutter_that_is_made_to_add_stays_in_sight(void **state)
{
    desk d;
    editor *of = open_map(&d, *state, entity("worldspawn", cube(0, 64, "wall")));
    spawn_box(of, KERF_SUBTRACT, 32, 32, 32, 64);
    spawn_box(of, KERF_SUBTRACT, 8, 32, 32, 60);
    assert_true(editor_set_op(of, KERF_ADD));
    assert_near(measures_of(of).volume, 64 * 64 * 64 - 32 * 32 * 16 + 8 * 8 * 8, 1e-6);
    assert_saved_as_shown(&d, *state, 32, 32, 64);
}

static void a_box_that_is_flush_with_a_layers_brush_keeps_its_face(void **state)
{
    desk d;
    editor *of = open_map(
        &d, *state, text("%s%s", entity("worldspawn", ""), entity("func_group", cube(0, 64, "a"))));
    spawn_box(of, KERF_ADD, 48, 32, 32, 40);
    assert_saved_as_shown(&d, *state, 32, 32, 64);
}

static void assert_centred_on(editor *of, double x, double y, double z)
{
    oriented_box box;
    double centre[3];
    assert_true(box_of_selection(of, &box));
    box_centre(&box, centre);
    assert_near(centre[0], x, 1e-3);
    assert_near(centre[1], y, 1e-3);
    assert_near(centre[2], z, 1e-3);
}

static void type_transform(editor *of, double pitch, double yaw, double scale)
{
    kerf_level_brush_desc typed = editor_only_selected(of).desc;
    typed.brush.transform.rotation[1] = pitch;
    typed.brush.transform.rotation[2] = yaw;
    for (int k = 0; k < 3; k++) {
        typed.brush.transform.scale[k] = scale;
    }
    editor_begin(of, "Type");
    assert_true(editor_end(of, editor_take_numbers(of, typed)));
}

static void typed_numbers_turn_and_scale_about_the_centre(void **state)
{
    for (int is_grouped = 0; is_grouped < 2; is_grouped++) {
        desk d;
        editor *of = open_map(&d, *state, entity("worldspawn", cube(1000, 64, "wall")));
        uint64_t before = digest_of(d.level);
        editor_select(of, FIRST_BRUSH, true);
        assert_true(!is_grouped || editor_group(of));
        type_transform(of, 0, 90, 1);
        assert_centred_on(of, 1032, 32, 32);
        type_transform(of, 20, 35, 2);
        assert_centred_on(of, 1032, 32, 32);
        assert_near(measures_of(of).volume, 128 * 128 * 128, 20);
        type_transform(of, 0, 0, 1);
        assert_int_equal(digest_of(d.level), before);
        /* Turned about two axes, its textures are sheared in the Quake dialect's terms. */
        type_transform(of, 20, 35, 1);
        assert_saved_as_shown(&d, *state, 1032, 32, 32);
        assert_contains(read_file("a.map"), " //TX");
    }
}

/* Every face of that material has its texture unmirrored, at so many texels to a unit. */
static void assert_density(editor *of, const char *material, double texels)
{
    measures_of(of);
    const kerf_mesh *mesh = kerf_world_mesh(kerf_level_world(of->level));
    uint32_t count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const kerf_material own = kerf_level_material(of->level, mesh->triangles[i].material);
        const kerf_vertex *a = &mesh->vertices[mesh->indices[3 * i]];
        const kerf_vertex *b = &mesh->vertices[mesh->indices[3 * i + 1]];
        const kerf_vertex *c = &mesh->vertices[mesh->indices[3 * i + 2]];
        if (!kerf_text_matches(own.name, material)) {
            continue;
        }
        double normal[3];
        triangle_normal(normal, a->position, b->position, c->position);
        double projected = fmax(fabs(normal[0]), fmax(fabs(normal[1]), fabs(normal[2])));
        double covered = (b->uv[1] - a->uv[1]) * (c->uv[0] - a->uv[0]) -
                         (b->uv[0] - a->uv[0]) * (c->uv[1] - a->uv[1]);
        assert_true(own.is_in_texels);
        assert_near(covered, texels * texels * projected, 0.1);
        count++;
    }
    assert_true(count >= 10);
}

static void a_new_brush_keeps_the_texel_density_of_its_neighbours(void **state)
{
    desk d;
    editor *of = open_map(&d, *state,
                          entity("worldspawn", text("%s%s", block(0, 64, "coarse 0 0 0 2 2"),
                                                    block(500, 64, "fine 0 0 0 0.25 0.25"))));
    spawn_box(of, KERF_SUBTRACT, 16, 32, 32, 64);
    assert_density(of, "new", 0.5);
    assert_true(editor_delete(of));
    spawn_box(of, KERF_ADD, 16, 532, 32, 66);
    assert_density(of, "new", 4);
    assert_true(editor_set_op(of, KERF_SUBTRACT));
    assert_density(of, "new", 4);
    assert_true(drag_by(of, DRAG_TURN, 2, 60, 0, 0));
    assert_true(drag_by(of, DRAG_RESIZE, 1, 9, 0, 0));
    assert_density(of, "new", 4);
    assert_true(editor_group(of));
    assert_density(of, "new", 4);
    assert_true(editor_set_op(of, KERF_ADD));
    assert_density(of, "new", 4);
    assert_saved_as_shown(&d, *state, 532, 32, 64);
}

static void a_round_shape_keeps_its_density_with_more_sides(void **state)
{
    desk d;
    editor *of = open_map(&d, *state, entity("worldspawn", block(0, 64, "a 0 0 0 0.5 0.5")));
    assert_true(
        editor_spawn(of, &(kerf_brush_desc){KERF_SUBTRACT, KERF_SPHERE, .radius = 20}, "new"));
    kerf_level_brush_desc typed = editor_only_selected(of).desc;
    typed.brush.count = 24;
    typed.brush.side_count = 0;
    editor_begin(of, "Type");
    assert_true(editor_end(of, editor_take_numbers(of, typed)));
    assert_density(of, "new", 2);
    assert_saved_as_shown(&d, *state, 0, 0, 0);
}

static void paint_changes_contents_as_the_file_will(void **state)
{
    static const struct {
        const char *class_name, *texture, *paint;
        kerf_contents contents;
    } cases[] = {{"func_group", "a 0 0 0 1 1", "*water", KERF_LIQUID},
                 {"func_group", "*water 0 0 0 1 1", "a", KERF_SOLID},
                 {"func_detail_illusionary", "a 0 0 0 1 1", "b", KERF_ILLUSIONARY},
                 {"func_detail_fence", "a 0 0 0 1 1", "*water", KERF_LIQUID},
                 {"func_illusionary", "a 0 0 0 1 1", "*water", KERF_LIQUID},
                 {"func_group", "e1u1/a 0 0 0 1 1 1 0 0", "e1u1/water1", KERF_LIQUID},
                 {"func_group", "e1u1/water1 0 0 0 1 1 32 0 0", "e1u1/a", KERF_SOLID},
                 {"func_group", "e1u1/a 0 0 0 1 1 32 16 0", "e1u1/b", KERF_LIQUID},
                 {"func_group", "*water 0 0 0 1 1 32 16 0", "e1u1/b", KERF_SOLID},
                 {"func_group", "e1u1/a 0 0 0 1 1 64 0 0", "skip", KERF_SOLID}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        desk d;
        editor *of = open_map(&d, *state,
                              text("%s%s", entity("worldspawn", ""),
                                   entity(cases[i].class_name, block(0, 64, cases[i].texture))));
        uint32_t brush = kerf_level_next_serial(of->level) - 1;
        editor_select(of, brush, true);
        assert_true(editor_paint(of, cases[i].paint, KERF_ALL_SIDES));
        assert_int_equal(editor_item(of, brush).desc.contents, cases[i].contents);
        assert_saved_as_shown(&d, *state, 32, 32, 32);
    }
}

static void a_level_with_an_external_map_is_saved(void **state)
{
    desk d;
    write_file("part.map", entity("worldspawn", cube(100, 8, "a")));
    editor *of = open_map(&d, *state,
                          text("%s%s", entity("worldspawn", cube(0, 64, "wall")),
                               entity("misc_external_map", "\"_external_map\" \"part.map\"\n")));
    editor_select(of, FIRST_BRUSH + 1, true);
    assert_true(editor_duplicate(of, (const double[3]){0, 16, 0}));
    assert_true(editor_save(of, "part.map"));
    wait_for_requests(of);
    assert_contains(of->notice, "would replace part.map");
    assert_saved_as_shown(&d, *state, 64, 8, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_box_added_in_a_hole_shows_and_is_saved),
        LEVEL_TEST(a_cutter_that_is_made_to_add_stays_in_sight),
        LEVEL_TEST(a_box_that_is_flush_with_a_layers_brush_keeps_its_face),
        LEVEL_TEST(typed_numbers_turn_and_scale_about_the_centre),
        LEVEL_TEST(a_new_brush_keeps_the_texel_density_of_its_neighbours),
        LEVEL_TEST(a_round_shape_keeps_its_density_with_more_sides),
        LEVEL_TEST(paint_changes_contents_as_the_file_will),
        LEVEL_TEST(a_level_with_an_external_map_is_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
