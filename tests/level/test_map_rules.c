/* What a .map draws, and what it does not. */
#include "fixture.h"

#include "base/memory.h"

#include <string.h>

/* A wall's cube of 8 lies within a cube of 16, and shares a corner with it. */
enum { SMALL = 512, SMALL_AREA = 384, LARGE = 4096, LARGE_AREA = 1536 };

static void load_in_cube(fixture *f, const char *texture, const char *top)
{
    const char *large = map_box((const int[3]){0, 0, 0}, (const int[3]){16, 16, 16}, texture, top);
    assert_ok(load(f, "a.map", entity("worldspawn", text("%s%s", cube(0, 8, "wall"), large))));
}

static void check_textures(fixture *f, const char *const *textures, double volume, double area)
{
    for (; *textures; textures++) {
        const char *full = strchr(*textures, ' ') ? *textures : text("%s 0 0 0 1 1", *textures);
        load_in_cube(f, full, full);
        assert_measures(f, volume, area);
    }
}

static const char *const tools[] = {"CLIP",
                                    "common/playerclip",
                                    "textures/common/monster_clip",
                                    "hint",
                                    "hintskip",
                                    "Trigger",
                                    "origin",
                                    "common/origin",
                                    "common/areaportal",
                                    "common/lightgrid",
                                    "common/nodraw",
                                    "a 0 0 0 1 1 65536 0 0",
                                    "a 0 0 0 1 1 131072 0 0",
                                    "a 0 0 0 1 1 16777216 0 0",
                                    "a 0 0 0 1 1 0 256 0",
                                    "a 0 0 0 1 1 0 512 0",
                                    NULL};
static const char *const clear[] = {"*water1",
                                    "*LAVA1",
                                    "!toxic",
                                    "liquids/pool",
                                    "{fence",
                                    "base/glass01",
                                    "a 0 0 0 1 1 32 0 0",
                                    "a 0 0 0 1 1 8 0 0",
                                    "a 0 0 0 1 1 2 0 0",
                                    "a 0 0 0 1 1 1 16 0",
                                    NULL};
static const char *const undrawn[] = {
    "skip", "NULL", "bevel", "common/caulk", "a 0 0 0 1 1 1 128 0", NULL};

static void tools_neither_show_nor_cut(void **state)
{
    check_textures(*state, tools, SMALL, SMALL_AREA);
}

static void liquids_and_glass_keep_what_they_hold(void **state)
{
    check_textures(*state, clear, SMALL + LARGE, SMALL_AREA + LARGE_AREA);
}

static void other_names_are_solid(void **state)
{
    static const char *const solid[] = {"sky1",    "eclipse",    "ammo_clip",
                                        "skipper", "water_pipe", "e1u1/water 0 0 0 1 1 1 0 0",
                                        NULL};
    check_textures(*state, solid, LARGE, LARGE_AREA);
}

static void undrawn_faces_leave_the_brush_solid(void **state)
{
    check_textures(*state, undrawn, LARGE, 0);
    load_in_cube(*state, "common/caulk 0 0 0 1 1", "floor 0 0 0 1 1");
    assert_measures((fixture *)*state, LARGE, 256);
}

static void one_face_can_decide_a_brush(void **state)
{
    fixture *f = *state;
    load_in_cube(f, "skip 0 0 0 1 1", "hint 0 0 0 1 1");
    assert_measures(f, SMALL, SMALL_AREA);
    load_in_cube(f, "common/nodraw 0 0 0 1 1", "decal 0 0 0 1 1");
    assert_measures(f, SMALL + LARGE, SMALL_AREA + 256);
}

static void all_solid_unites_everything(void **state)
{
    assert_ok(restart(*state, true));
    check_textures(*state, tools, LARGE, LARGE_AREA);
    check_textures(*state, clear, LARGE, LARGE_AREA);
    check_textures(*state, undrawn, LARGE, LARGE_AREA);
}

static void classes_decide_where_brushes_go(void **state)
{
    fixture *f = *state;
    static const struct {
        const char *name;
        double volume, area;
        bool has_own_mesh;
    } classes[] = {{"func_group", LARGE, LARGE_AREA, false},
                   {"func_detail", LARGE, LARGE_AREA, false},
                   {"func_detail_wall", LARGE, LARGE_AREA, false},
                   {"worldspawn", LARGE, LARGE_AREA, false},
                   {"func_detail_fence", SMALL + LARGE, SMALL_AREA + LARGE_AREA, false},
                   {"func_detail_illusionary", SMALL + LARGE, SMALL_AREA + LARGE_AREA, false},
                   {"func_door", SMALL + LARGE, SMALL_AREA + LARGE_AREA, true},
                   {"trigger_once", SMALL, SMALL_AREA, false},
                   {"func_areaportal", SMALL, SMALL_AREA, false}};
    for (size_t i = 0; i < KERF_COUNT_OF(classes); i++) {
        const char *map = text("%s%s", entity("worldspawn", cube(0, 8, "wall")),
                               entity(classes[i].name, cube(0, 16, "wall")));
        assert_ok(restart(f, false));
        assert_ok(load(f, "a.map", map));
        assert_measures(f, classes[i].volume, classes[i].area);
        const char *second_object = strstr(strstr(snapshot(f), "\no ") + 1, "\no ");
        assert_int_equal(second_object != NULL, classes[i].has_own_mesh);
        assert_ok(restart(f, true));
        assert_ok(load(f, "a.map", map));
        assert_measures(f, LARGE, LARGE_AREA);
    }
}

static void an_origin_brush_sets_the_origin(void **state)
{
    const char *brushes = text("%s%s", cube(0, 8, "wall"), cube(20, 3, "origin"));
    assert_ok(load(*state, "a.map", entity("func_rotating", brushes)));
    assert_contains(snapshot(*state), "\"origin\":\"21.5 1.5 1.5\"");
    assert_ok(load(*state, "a.map", entity("worldspawn", brushes)));
    assert_null(strstr(snapshot(*state), "\"origin\":"));
}

#define OMIT "\"_tb_layer_omit_from_export\" \"1\"\n"

/* Each cube has a size of its own, so that the volume says which were kept. */
static const char *layered_map(const char *world_keys, const char *layer_keys)
{
    const char *group = "\"_tb_type\" \"_tb_group\"\n\"_tb_id\"";
    return text(
        "%s%s%s%s%s%s", entity("worldspawn", text("%s%s", world_keys, cube(0, 1, "a"))),
        entity("func_door", text("\"_tb_group\" \"3\"\n%s", cube(10, 2, "a"))),
        entity("func_group", text("%s \"3\"\n\"_tb_group\" \"2\"\n%s", group, cube(20, 3, "a"))),
        entity("func_group", text("%s \"2\"\n\"_tb_layer\" \"1\"\n", group)),
        entity("func_group", text("\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"1\"\n%s%s", layer_keys,
                                  cube(30, 4, "a"))),
        entity("func_group", text("%s \"9\"\n\"_tb_group\" \"9\"\n%s", group, cube(40, 5, "a"))));
}

static void omitted_layers_are_left_out(void **state)
{
    fixture *f = *state;
    assert_ok(load(f, "a.map", layered_map("", "")));
    assert_measures(f, 1 + 8 + 27 + 64 + 125, 6 * (1 + 4 + 9 + 16 + 25));
    assert_ok(load(f, "a.map", layered_map("", OMIT)));
    assert_measures(f, 1 + 125, 6 * (1 + 25));
    assert_null(strstr(snapshot(f), "func_door"));
    assert_ok(load(f, "a.map", layered_map(OMIT, "")));
    assert_measures(f, 8 + 27 + 64, 6 * (4 + 9 + 16));
    assert_ok(restart(f, true));
    assert_ok(load(f, "a.map", layered_map(OMIT, OMIT)));
    assert_int_equal(kerf_level_measure(f->level).brushes, 5);
}

static const char *cutter(const char *op, const char *brushes)
{
    return entity("func_wall", text("\"_kerf_op\" \"%s\"\n%s", op, brushes));
}

static void cutters_follow_the_whole_static_world(void **state)
{
    fixture *f = *state;
    const char *map =
        text("%s%s%s%s", entity("worldspawn", ""), cutter("subtract", cube(0, 8, "cut")),
             entity("func_detail", cube(0, 16, "wall")), entity("func_door", cube(0, 2, "door")));
    assert_ok(load(f, "a.map", map));
    assert_measures(f, LARGE - SMALL + 8, LARGE_AREA + 24);
    assert_contains(snapshot(f), "usemtl cut\n");
    assert_ok(restart(f, true));
    assert_ok(load(f, "a.map", map));
    assert_measures(f, LARGE - SMALL, LARGE_AREA);
}

static void an_intersecting_entity_keeps_what_any_brush_holds(void **state)
{
    fixture *f = *state;
    const char *kept = text("%s%s", cube(0, 4, "a"), cube(14, 4, "a"));
    assert_ok(load(f, "a.map",
                   text("%s%s%s", entity("worldspawn", cube(0, 16, "wall")),
                        cutter("intersect", kept), cutter("subtract", cube(0, 2, "a")))));
    assert_measures(f, 64 + 32 - 8, 96 + 64);
}

static void a_cutter_cuts_glass_and_never_paints_a_tool(void **state)
{
    fixture *f = *state;
    const char *world = entity("worldspawn", text("%s%s", cube(0, 16, "a"), cube(0, 16, "glass")));
    assert_ok(load(f, "a.map", text("%s%s", world, entity("func_kerf", cube(0, 8, "trigger")))));
    assert_measures(f, 2 * (LARGE - SMALL), 2 * LARGE_AREA);
    assert_null(strstr(snapshot(f), "usemtl trigger"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(tools_neither_show_nor_cut),
        LEVEL_TEST(liquids_and_glass_keep_what_they_hold),
        LEVEL_TEST(other_names_are_solid),
        LEVEL_TEST(undrawn_faces_leave_the_brush_solid),
        LEVEL_TEST(one_face_can_decide_a_brush),
        LEVEL_TEST(all_solid_unites_everything),
        LEVEL_TEST(classes_decide_where_brushes_go),
        LEVEL_TEST(an_origin_brush_sets_the_origin),
        LEVEL_TEST(omitted_layers_are_left_out),
        LEVEL_TEST(cutters_follow_the_whole_static_world),
        LEVEL_TEST(an_intersecting_entity_keeps_what_any_brush_holds),
        LEVEL_TEST(a_cutter_cuts_glass_and_never_paints_a_tool)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
