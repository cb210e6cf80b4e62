/* Walking a level's entities, and cutting them from a stream. */
#include "fixture.h"

enum { FLOOR = 256 * 256 * 16, DOOR = 32 * 8 * 64, HOLE = 8 * 8 * 8 };

static void entities_have_keys_a_placement_and_a_world_for_each_contents(void **state)
{
    fixture *f = *state;
    const char *door =
        text("\"angle\" \"90\"\n\"alpha\" \"0.5\"\n%s%s", cube(0, 8, "oak"), cube(16, 4, "*water"));
    const char *lamp = entity("light", "\"origin\" \"1 2 3\"\n\"target\" \"spot\"\n");
    const char *spot = entity("info_null", "\"origin\" \"1 2 -9\"\n\"targetname\" \"spot\"\n");
    assert_ok(
        load(f, "a.map",
             text("%s%s%s%s", entity("worldspawn", ""), entity("func_door", door), lamp, spot)));
    assert_int_equal(kerf_level_entity_count(f->level), 4);
    assert_near(kerf_level_units_per_metre(f->level), 32, 0);
    assert_ptr_equal(describe_entity(f, 0).worlds[KERF_SOLID], kerf_level_world(f->level));

    kerf_entity_info info = describe_entity(f, 1);
    assert_string_equal(info.class_name, "func_door");
    assert_int_equal(info.line, 4);
    assert_int_equal(info.key_count, 3);
    assert_string_equal(info.keys[1].name, "angle");
    assert_string_equal(info.keys[1].value, "90");
    assert_false(info.has_origin);
    assert_near(info.facing[2], sqrt(0.5), 1e-12);
    assert_near(info.opacity, 0.5, 0);
    assert_int_not_equal(kerf_level_child(f->level, info.root, 1).serial, 0);
    assert_int_equal(kerf_level_child(f->level, info.root, 2).serial, 0);
    assert_near(volume_of(f, 1, KERF_SOLID), 512, 1e-6);
    assert_near(volume_of(f, 1, KERF_LIQUID), 64, 1e-6);
    assert_null(info.worlds[KERF_CLIP]);

    info = describe_entity(f, 2);
    assert_true(info.has_origin);
    assert_near(info.origin[2], 3, 0);
    assert_near(info.facing[1], sqrt(0.5), 1e-12); /* down, at its target */
    assert_null(info.worlds[KERF_SOLID]);
    assert_string_equal(kerf_level_key(f->level, kerf_level_entity(f->level, 2), "target"), "spot");
    assert_null(kerf_level_key(f->level, kerf_level_entity(f->level, 2), "speed"));
}

static void an_entity_id_lasts_until_a_load_is_accepted(void **state)
{
    fixture *f = *state;
    kerf_entity_info info;
    kerf_curve_info curve;
    assert_ok(kerf_level_load(f->level, INPUTS "/door.map", NULL, NULL));
    const kerf_entity_id door = kerf_level_entity(f->level, 1);
    assert_int_equal(kerf_level_describe_entity(f->level, door, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_describe_entity(f->level, kerf_level_entity(f->level, 2), &info),
                     KERF_STALE_ID);
    assert_int_equal(kerf_level_describe_entity(f->level, (kerf_entity_id){.index = 1}, &info),
                     KERF_STALE_ID);
    assert_int_equal(load(f, "a.map", "{"), KERF_BAD_FILE);
    assert_ok(kerf_level_describe_entity(f->level, door, &info));

    assert_ok(kerf_level_load(f->level, kerf_level_input(f->level, 0), NULL, NULL));
    assert_string_equal(kerf_level_input(f->level, 0), INPUTS "/door.map");
    assert_int_equal(kerf_level_describe_entity(f->level, door, &info), KERF_STALE_ID);
    assert_int_equal(kerf_level_describe_curve(f->level, door, 0, &curve), KERF_STALE_ID);
    assert_null(kerf_level_key(f->level, door, "classname"));
    assert_string_equal(kerf_level_key(f->level, (kerf_entity_id){0}, "classname"), "worldspawn");
}

static void a_curve_comes_as_triangles(void **state)
{
    fixture *f = *state;
    kerf_curve_info curve;
    assert_ok(load(f, "a.map",
                   entity("worldspawn", "{ patchDef2 { arch ( 3 3 0 0 0 ) ("
                                        "( (0 0 0 0 0) (0 8 9 0 0) (0 16 0 0 0) )"
                                        "( (8 0 0 0 0) (8 8 9 0 0) (8 16 0 0 0) )"
                                        "( (16 0 0 0 0) (16 8 9 0 0) (16 16 0 0 0) ) ) } }\n")));
    assert_int_equal(describe_entity(f, 0).curve_count, 1);
    assert_ok(kerf_level_describe_curve(f->level, (kerf_entity_id){0}, 0, &curve));
    assert_int_not_equal(curve.triangle_count, 0);
    assert_int_equal(curve.triangle_count, kerf_level_measure(f->level).triangles);
    for (uint32_t i = 0; i < 3 * curve.triangle_count; i++) {
        assert_in_range(curve.indices[i], 0, curve.vertex_count - 1);
    }
    assert_string_equal(kerf_level_material(f->level, curve.material).name, "arch");
    assert_false(curve.is_passable);
    assert_int_equal(kerf_level_describe_curve(f->level, (kerf_entity_id){0}, 1, &curve),
                     KERF_BAD_ARGUMENT);
}

static void materials_have_names_and_looks(void **state)
{
    fixture *f = *state;
    assert_ok(load(f, "a.map",
                   text("%s%s", entity("worldspawn", cube(0, 8, "{fence")),
                        entity("func_wall", text("\"alpha\" \"0.25\"\n%s", cube(0, 8, "oak"))))));
    assert_string_equal(kerf_level_material_name(f->level, 0), "");
    assert_string_equal(kerf_level_material_name(f->level, 2), "oak");
    assert_null(kerf_level_material_name(f->level, 3));

    kerf_look_query query = {.alpha = KERF_NO_ALPHA};
    assert_ok(kerf_level_add_material(f->level, "oak", &query.material));
    assert_int_equal(kerf_level_material(f->level, query.material).index, 2);
    assert_int_equal(kerf_look_of(&query).mode, KERF_OPAQUE);
    const kerf_entity_info wall = describe_entity(f, 1);
    query.entity = &wall;
    assert_int_equal(kerf_look_of(&query).mode, KERF_BLEND);
    assert_near(kerf_look_of(&query).opacity, 0.25, 0);
    query = (kerf_look_query){.name = kerf_level_name_hints(f->level, "{fence")};
    assert_int_equal(kerf_look_of(&query).mode, KERF_MASK);
    assert_true(kerf_level_name_hints(NULL, "sky1").is_sky);

    assert_int_equal(kerf_level_add_material(f->level, NULL, &query.material), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_add_material(f->level, repeated("a", 256), &query.material),
                     KERF_TOO_LARGE);
}

static void a_stream_cuts_the_entity_that_it_names(void **state)
{
    fixture *f = *state;
    const char *shot = read_file(INPUTS "/shoot_door.jsonl");
    static const char *const names[] = {"1", "'func_door'"};
    assert_ok(kerf_level_load(f->level, INPUTS "/door.map", NULL, NULL));
    assert_ok(replay(f, shot));
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR, 1e-6);
    for (int i = 0; i < 2; i++) {
        assert_ok(kerf_level_load(f->level, INPUTS "/door.map", NULL, NULL));
        assert_ok(replay(f, text("{'entity': %s, %s", names[i], shot + 1)));
        assert_near(volume_of(f, 0, KERF_SOLID), FLOOR, 1e-6);
        assert_near(volume_of(f, 1, KERF_SOLID), DOOR - HOLE, 1e-6);
    }
    assert_ok(kerf_level_write(f->level, &(kerf_output){.level = "shot.json"}, NULL, NULL));
    assert_ok(restart(f, false));
    assert_ok(kerf_level_load(f->level, "shot.json", NULL, NULL));
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR - HOLE, 1e-6);

    assert_ok(replay(f, "{'entity': 1, 'move': 1, 'to': 0}"));
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR, 1e-6);
    assert_ok(replay(f, "{'entity': 1, 'replace': 1, 'with': {'box': [2, 2, 2]}}"));
    assert_near(volume_of(f, 1, KERF_SOLID), 8, 1e-6);
    assert_ok(replay(f, "{'entity': 1, 'remove': 1}"));
    assert_near(volume_of(f, 1, KERF_SOLID), 0, 1e-6);
    assert_near(volume_of(f, 0, KERF_SOLID), FLOOR, 1e-6);
}

static void a_stream_that_names_no_one_entity_is_refused(void **state)
{
    fixture *f = *state;
    static const char *const cases[][2] = {
        {"{'entity': 'lift', 'remove': 0}", "no entity has"},
        {"{'entity': 'gate', 'remove': 0}", "entities 1 and 2 are both called"},
        {"{'entity': 4, 'remove': 0}", "entity"},
        {"{'entity': [], 'remove': 0}", "entity"},
        {"{'entity': 3, 'remove': 0}", "the entity has no brush"},
        {"{'entity': 1, 'remove': 'post'}", "in another entity"}};
    const char *gate = entity("func_door", text("\"targetname\" \"gate\"\n%s", cube(0, 8, "a")));
    const char *map = text("%s%s%s%s", entity("worldspawn", ""), gate, gate, entity("light", ""));
    assert_ok(load(f, "a.map", map));
    assert_ok(replay(f, "{'insert': {'id': 'post', 'box': [1, 1, 1]}}"));
    const char *before = snapshot(f);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(replay(f, cases[i][0]), KERF_BAD_FILE);
        assert_contains(f->error.cause, cases[i][1]);
        assert_string_equal(snapshot(f), before);
    }
    assert_ok(restart(f, true));
    assert_ok(load(f, "a.map", map));
    assert_int_equal(replay(f, "{'entity': 1, 'insert': {'box': [1, 1, 1]}}"), KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "all solid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(entities_have_keys_a_placement_and_a_world_for_each_contents),
        LEVEL_TEST(an_entity_id_lasts_until_a_load_is_accepted),
        LEVEL_TEST(a_curve_comes_as_triangles),
        LEVEL_TEST(materials_have_names_and_looks),
        LEVEL_TEST(a_stream_cuts_the_entity_that_it_names),
        LEVEL_TEST(a_stream_that_names_no_one_entity_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
