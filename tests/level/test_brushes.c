/* Walking and editing a level's brushes from C. */
#include "fixture.h"

#include <string.h>

enum { DOOR = 32 * 8 * 64, HOLE = 8 * 8 * 8 };

static const kerf_level_brush none;
static const kerf_level_brush_desc hole = {
    .brush = {.op = KERF_SUBTRACT, .size = {8, 64, 8}, .transform.position = {0, 0, 32}},
    .id = "hole"};

/* Returns the end of the door's top level. */
static kerf_level_place load_door(fixture *f)
{
    assert_ok(kerf_level_load(f->level, INPUTS "/door.map", NULL, NULL));
    return (kerf_level_place){.entity = kerf_level_entity(f->level, 1)};
}

static double updated_volume(fixture *f, uint32_t entity, kerf_contents contents)
{
    assert_ok(kerf_level_update(f->level));
    return volume_of(f, entity, contents);
}

static kerf_level_brush_info describe(fixture *f, kerf_level_brush brush)
{
    kerf_level_brush_info info;
    assert_ok(kerf_level_describe_brush(f->level, brush, &info));
    return info;
}

static void a_door_is_cut_and_the_mesh_waits_for_an_update(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    kerf_world *world = describe_entity(f, 1).worlds[KERF_SOLID];
    kerf_level_brush cutter;
    kerf_update_report report;
    kerf_fragments debris;
    bool is_solid;
    assert_ok(kerf_level_insert(f->level, &hole, &door, &cutter, NULL));
    assert_ok(kerf_world_contains(world, hole.brush.transform.position, &is_solid));
    assert_false(is_solid);
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR, 1e-6);
    assert_ok(kerf_world_update(world, NULL, &report));
    assert_int_not_equal(report.index_range_count, 0);
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR - HOLE, 1e-6);
    assert_ok(kerf_brush_debris(world, describe(f, cutter).in_worlds[KERF_SOLID], &debris));
    assert_int_equal(debris.count, 1);
    assert_near(debris.list[0]->volume, HOLE, 1e-9);
    assert_ok(kerf_level_remove(f->level, cutter, NULL));
    assert_near(updated_volume(f, 1, KERF_SOLID), DOOR, 1e-6);
}

static void an_edit_from_c_equals_one_from_a_stream(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    kerf_level_brush_desc pool = {.brush.size = {4, 4, 4}};
    assert_ok(kerf_level_insert(f->level, &hole, &door, NULL, NULL));
    assert_ok(kerf_level_add_material(f->level, "*water", &pool.brush.material));
    assert_ok(kerf_level_insert(f->level, &pool, NULL, NULL, NULL));
    assert_near(updated_volume(f, 0, KERF_LIQUID), 64, 1e-6);
    const char *from_c = snapshot(f);
    assert_ok(restart(f, false));
    load_door(f);
    assert_ok(replay(f, "{'entity': 1, 'insert': {'id': 'hole', 'op': 'subtract', "
                        "'box': [8, 64, 8], 'position': [0, 0, 32]}}\n"
                        "{'insert': {'box': [4, 4, 4], 'material': '*water'}}"));
    assert_string_equal(snapshot(f), from_c);
}

static void a_hole_has_the_texel_density_of_its_own_entity(void **state)
{
    fixture *f = *state;
    const char *fine = "oak 0 0 0 0.25 0.25";
    const char *door = map_box((const int[3]){-16, -4, 0}, (const int[3]){32, 8, 64}, fine, fine);
    kerf_level_brush cutter;
    assert_ok(
        load(f, "a.map",
             text("%s%s", entity("worldspawn", cube(99, 8, "a")), entity("func_door", door))));
    const kerf_level_place place = {.entity = kerf_level_entity(f->level, 1)};
    assert_ok(kerf_level_insert(f->level, &hole, &place, &cutter, NULL));
    assert_near(fabs(describe(f, cutter).desc.brush.sides[0].u[1]), 4, 1e-9);
}

static void an_id_follows_its_brush_through_every_edit(void **state)
{
    fixture *f = *state;
    kerf_level_place door = load_door(f);
    kerf_level_brush_desc group = {.brush = {.op = KERF_SUBTRACT, .shape = KERF_GROUP}};
    kerf_level_brush_desc inner = hole;
    kerf_level_brush holes, cutter;
    inner.brush.op = KERF_ADD;
    assert_ok(kerf_level_insert(f->level, &group, NULL, &holes, NULL));
    assert_ok(
        kerf_level_insert(f->level, &inner, &(kerf_level_place){.parent = holes}, &cutter, NULL));
    assert_ok(kerf_level_move(f->level, holes, &door, NULL));
    assert_int_equal(describe(f, cutter).entity.index, 1);
    assert_near(updated_volume(f, 1, KERF_SOLID), DOOR - HOLE, 1e-6);

    group.brush.transform.position[2] = 32;
    assert_ok(kerf_level_replace(f->level, holes, &group, NULL));
    assert_int_equal(describe(f, holes).child_count, 1);
    assert_near(updated_volume(f, 1, KERF_SOLID), DOOR - HOLE / 2.0, 1e-6);

    inner.id = NULL;
    inner.brush.size[0] = 4;
    assert_ok(kerf_level_replace(f->level, cutter, &inner, NULL));
    assert_string_equal(describe(f, cutter).desc.id, "hole");
    assert_ok(replay(f, "{'replace': 'hole', 'with': {'box': [3, 3, 3]}}"));
    assert_near(describe(f, cutter).desc.brush.size[0], 3, 0);
    assert_int_equal(kerf_level_find_brush(f->level, "hole").serial, cutter.serial);
    assert_int_equal(kerf_level_child(f->level, holes, 0).serial, cutter.serial);
    assert_int_equal(kerf_level_parent(f->level, cutter).serial, holes.serial);

    door.before = kerf_level_child(f->level, describe_entity(f, 1).root, 0);
    assert_int_equal(kerf_level_next(f->level, door.before).serial, holes.serial);
    assert_int_equal(describe(f, door.before).desc.line, 14);
    assert_ok(kerf_level_move(f->level, holes, &(kerf_level_place){.before = door.before}, NULL));
    assert_int_equal(describe(f, holes).index, 0);
    assert_ok(kerf_level_move(f->level, holes, &door, NULL));
    assert_int_equal(describe(f, holes).index, 0);
    assert_near(updated_volume(f, 1, KERF_SOLID), DOOR, 1e-6);
}

static void assert_stale(fixture *f, kerf_level_brush brush)
{
    kerf_level_brush_info info;
    assert_int_equal(kerf_level_describe_brush(f->level, brush, &info), KERF_STALE_ID);
    assert_int_equal(kerf_level_replace(f->level, brush, &hole, NULL), KERF_STALE_ID);
    assert_int_equal(kerf_level_move(f->level, brush, NULL, NULL), KERF_STALE_ID);
    assert_int_equal(kerf_level_remove(f->level, brush, NULL), KERF_STALE_ID);
}

static void an_id_goes_stale_with_its_brush_or_at_a_load(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    kerf_level_brush first, second;
    assert_stale(f, none);
    assert_ok(kerf_level_insert(f->level, &hole, &door, &first, NULL));
    assert_ok(replay(f, "{'remove': 'hole'}"));
    assert_int_equal(kerf_level_find_brush(f->level, "hole").serial, 0);
    assert_ok(kerf_level_insert(f->level, &hole, &door, &second, NULL));
    assert_stale(f, first);
    assert_int_equal(kerf_level_move(f->level, second, &(kerf_level_place){.before = first}, NULL),
                     KERF_STALE_ID);
    load_door(f);
    assert_int_equal(kerf_level_insert(f->level, &hole, &door, NULL, NULL), KERF_STALE_ID);
    assert_ok(kerf_level_insert(f->level, &hole, NULL, &first, NULL));
    assert_stale(f, second);
}

static void a_bad_edit_is_refused_and_changes_nothing(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    const kerf_brush_desc box = {.size = {1, 1, 1}};
    kerf_level_brush group, cutter;
    assert_ok(kerf_level_insert(f->level, &(kerf_level_brush_desc){.brush.shape = KERF_GROUP}, NULL,
                                &group, NULL));
    assert_ok(kerf_level_insert(f->level, &hole, &door, &cutter, NULL));
    const struct {
        kerf_level_brush_desc desc;
        kerf_level_place place;
        kerf_status status;
        const char *cause;
    } cases[] = {
        {{.brush = {.shape = KERF_HULL, .count = 4}}, door, KERF_BAD_ARGUMENT, "description"},
        {{.brush.size = {NAN, 1, 1}}, door, KERF_NOT_FINITE, "description"},
        {{.brush.size = {1e6, 1, 1}}, door, KERF_OUT_OF_RANGE, "out of range"},
        {{.brush = {.size = {1, 1, 1}, .material = 4000}}, door, KERF_BAD_ARGUMENT, "material"},
        {{.brush = box, .contents = 99}, door, KERF_BAD_ARGUMENT, "contents"},
        {{.brush = box, .id = "hole"}, door, KERF_BAD_ARGUMENT, "in use"},
        {{.brush = box, .id = "\xff"}, door, KERF_BAD_ARGUMENT, "UTF-8"},
        {{.brush = box, .contents = KERF_CLIP}, {.parent = group}, KERF_BAD_ARGUMENT, "outermost"},
        {{.brush = box}, {.parent = cutter}, KERF_BAD_ARGUMENT, "not a group"},
        {{.brush = box}, {door.entity, .parent = group}, KERF_BAD_ARGUMENT, "another entity"},
        {{.brush = box}, {.parent = group, .before = cutter}, KERF_BAD_ARGUMENT, "not a child"}};
    const char *before = snapshot(f);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(
            kerf_level_insert(f->level, &cases[i].desc, &cases[i].place, NULL, &f->error),
            cases[i].status);
        assert_contains(f->error.cause, cases[i].cause);
    }
    assert_int_equal(kerf_level_insert(f->level, NULL, NULL, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_replace(f->level, cutter, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_replace(f->level, cutter, &cases[2].desc, NULL), KERF_OUT_OF_RANGE);
    assert_int_equal(kerf_level_move(f->level, group, &(kerf_level_place){.parent = group}, NULL),
                     KERF_BAD_ARGUMENT);
    const kerf_level_brush root = describe_entity(f, 1).root;
    assert_int_equal(kerf_level_child(f->level, root, 2).serial, 0);
    assert_int_equal(kerf_level_remove(f->level, root, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_replace(f->level, root, &hole, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_move(f->level, root, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_describe_brush(f->level, cutter, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(describe(f, cutter).index, 1);
    assert_string_equal(snapshot(f), before);
}

static void a_door_that_was_cut_behind_the_levels_back_is_noticed(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    kerf_file saved;
    assert_ok(kerf_brush_insert(describe_entity(f, 1).worlds[KERF_SOLID], &hole.brush, NULL, NULL));
    assert_int_equal(kerf_level_insert(f->level, &hole, &door, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_ok(kerf_level_insert(f->level, &hole, NULL, NULL, NULL));
    assert_int_equal(kerf_level_save(f->level, "a.json", &saved, &f->error), KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "take those edits back");
    load_door(f);
    assert_near(volume_of(f, 1, KERF_SOLID), DOOR, 1e-6);
}

static void what_only_c_can_describe_is_saved_too(void **state)
{
    fixture *f = *state;
    const kerf_level_place door = load_door(f);
    kerf_level_brush_desc ball = {.brush = {.op = KERF_SUBTRACT,
                                            .shape = KERF_SPHERE,
                                            .radius = 7,
                                            .height = 3,
                                            .transform = {.position = {1.3, 0, 30},
                                                          .rotation = {10, 0, 0},
                                                          .quaternion = {1, 2, 3, 4}},
                                            .sides = &(kerf_side){.u = {1}, .v = {0, 1}},
                                            .side_count = 1,
                                            .user_data = 7}};
    kerf_file saved;
    assert_ok(kerf_level_add_material(f->level, "splinters", &ball.brush.material));
    assert_ok(kerf_level_insert(f->level, &ball, &door, NULL, NULL));
    assert_ok(kerf_level_save(f->level, "a.json", &saved, NULL));
    const kerf_mesh_measures before =
        kerf_mesh_measure(kerf_world_mesh(describe_entity(f, 1).worlds[KERF_SOLID]));
    assert_true(before.volume < DOOR);
    load_door(f);
    assert_ok(kerf_level_load_from(f->level, &saved, NULL, NULL));
    assert_int_equal(
        kerf_mesh_measure(kerf_world_mesh(describe_entity(f, 1).worlds[KERF_SOLID])).hash,
        before.hash);
}

enum { INSERT, INSERT_IN_POOL, REPLACE, MOVE, SAVE, CALL_COUNT };

static kerf_status call(fixture *f, int which, kerf_level_brush cutter)
{
    const kerf_level_place pool = {.entity = kerf_level_entity(f->level, 1)};
    const kerf_level_brush_desc other = {.brush = {.op = KERF_SUBTRACT, .size = {2, 2, 2}}};
    kerf_level_brush made;
    kerf_file saved;
    switch (which) {
    case INSERT: return kerf_level_insert(f->level, &other, NULL, &made, NULL);
    case INSERT_IN_POOL: return kerf_level_insert(f->level, &other, &pool, &made, NULL);
    case REPLACE: return kerf_level_replace(f->level, cutter, &other, NULL);
    case MOVE: return kerf_level_move(f->level, cutter, &pool, NULL);
    default: return kerf_level_save(f->level, "b.json", &saved, NULL);
    }
}

/* Like a snapshot, but it writes no file, and so is quick enough for hundreds of trials. */
static const char *scene_and_area(fixture *f)
{
    kerf_file saved;
    assert_ok(kerf_level_save(f->level, "a.json", &saved, NULL));
    return text("%.*s%.3f", (int)saved.size, (const char *)saved.bytes,
                kerf_level_measure(f->level).area);
}

static void a_failed_allocation_leaves_the_level_as_it_was(void **state)
{
    fixture *f = *state;
    const char *map = text("%s%s", entity("worldspawn", cube(0, 40, "a")),
                           entity("func_water", cube(0, 8, "*water")));
    for (int which = 0; which < CALL_COUNT; which++) {
        kerf_status status = KERF_NO_MEMORY;
        for (size_t request = 1; status != KERF_OK; request++) {
            kerf_level_brush cutter;
            assert_ok(restart(f, false));
            assert_ok(
                kerf_level_load_map(f->level, &(kerf_file){"a.map", map, strlen(map)}, NULL, NULL));
            assert_ok(kerf_level_insert(f->level, &hole, NULL, &cutter, NULL));
            const char *before = scene_and_area(f);
            f->heap.failing_request = f->heap.requests + request;
            status = call(f, which, cutter);
            f->heap.failing_request = 0;
            if (status != KERF_OK) {
                assert_int_equal(status, KERF_NO_MEMORY);
                assert_string_equal(scene_and_area(f), before);
                assert_null(describe_entity(f, 1).worlds[KERF_SOLID]);
                assert_int_equal(describe(f, cutter).index, 1);
                assert_ok(call(f, which, cutter));
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_door_is_cut_and_the_mesh_waits_for_an_update),
        LEVEL_TEST(an_edit_from_c_equals_one_from_a_stream),
        LEVEL_TEST(a_hole_has_the_texel_density_of_its_own_entity),
        LEVEL_TEST(an_id_follows_its_brush_through_every_edit),
        LEVEL_TEST(an_id_goes_stale_with_its_brush_or_at_a_load),
        LEVEL_TEST(a_bad_edit_is_refused_and_changes_nothing),
        LEVEL_TEST(a_door_that_was_cut_behind_the_levels_back_is_noticed),
        LEVEL_TEST(what_only_c_can_describe_is_saved_too),
        LEVEL_TEST(a_failed_allocation_leaves_the_level_as_it_was)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
