/* Taking parts, brushes and debris as bodies, on scenes whose answers are known. */
#include "body_checks.h"
#include "host_modes.h"
#include "meshes.h"

enum { STONE = 1, SAWN, GROUND };

static const kerf_brush none = {0, 0};

typedef struct yard {
    kerf_world *world;
    kerf_brush floor, pillar, saw;
} yard;

/* A pillar in a group that is moved and turned, sawn through at a slant, among others. */
static yard make_yard(const kerf_world_options *options)
{
    yard y;
    assert_ok(kerf_world_create(options, &y.world));
    y.floor = put(y.world, span(KERF_ADD, -50, -50, -1, 50, 50, 0));
    assert_ok(kerf_brush_set_material(y.world, y.floor, GROUND));
    const kerf_brush row = put(
        y.world, (kerf_brush_desc){.shape = KERF_GROUP, .transform = {{0.3}, .rotation[2] = 20}});
    for (int i = 3; i >= 0; i--) {
        y.pillar = put_in(y.world, row,
                          (kerf_brush_desc){.shape = KERF_CYLINDER,
                                            .radius = 0.5,
                                            .height = 6,
                                            .transform.position = {3.0 * i, 0, 3},
                                            .material = STONE});
    }
    y.saw = put(y.world, (kerf_brush_desc){KERF_SUBTRACT, .size = {2, 2, 0.1}, .material = SAWN,
                                           .transform = {{0.3, 0, 2}, .rotation = {25, 10}}});
    return y;
}

static void a_sawn_pillar_takes_one_brush_and_outlives_its_world(void **state)
{
    (void)state;
    const yard y = make_yard(NULL);
    const uint32_t brushes = size_of_tree(y.world).brushes;
    const kerf_part *parts;
    uint32_t count;
    kerf_body *body, *again;
    assert_ok(kerf_brush_loose_parts(y.world, y.saw, y.floor, &parts, &count));
    assert_ok(kerf_part_take(y.world, &parts[0], &(kerf_take_options){9, 77}, &body));
    assert_near(checked_volume(body), parts[0].volume, 1e-12);
    assert_ok(kerf_part_take(y.world, &parts[0], NULL, &again));
    assert_null(again);
    assert_int_equal(size_of_tree(y.world).brushes, brushes + 1);
    kerf_brush_desc selector;
    assert_ok(kerf_brush_describe(y.world, kerf_brush_next(y.world, y.saw), &selector));
    assert_int_equal(selector.op, KERF_SUBTRACT);
    assert_int_equal(selector.material, 9);
    assert_int_equal(selector.user_data, 77);
    assert_false(holds(y.world, 0.3, 0, 4));
    assert_true(holds(y.world, 0.3, 0, 1));
    kerf_world_destroy(y.world);

    assert_int_equal(size_of_tree(body->world).brushes, 3); /* the pillar, the saw, the selector */
    assert_near(body->high[2], 6, 1e-6);
    for (uint32_t i = 0; i < body->mesh->triangle_count; i++) {
        assert_in_range(body->mesh->triangles[i].material, STONE, SAWN);
    }
    const double whole = body->mass.volume;
    const kerf_brush cut = put(body->world, span(KERF_SUBTRACT, -2, -2, 5, 2, 2, 5.5));
    kerf_body *top = take_only_part(body->world, cut, none);
    assert_near(body->mass.volume, whole, 0);
    assert_ok(kerf_body_refresh(body, NULL));
    assert_near(checked_volume(body), whole - 2 * checked_volume(top), 1e-9);
    assert_near(body->high[2], 5, 1e-6);
    kerf_body_destroy(body);
    kerf_body_destroy(top);
}

/* Cubes in a chequer, on a slab that is then cut away. Each touches others along its edges. */
static void parts_that_touch_along_edges_lose_nothing(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush floor = put(world, span(KERF_ADD, 0, 0, -1, 5, 5, 0));
    for (int i = 0; i < 25; i += 2) {
        const int x = i % 5, y = i / 5;
        put(world, span(KERF_ADD, x, y, 0, x + 1, y + 1, 2));
    }
    const kerf_brush saw = put(world, span(KERF_SUBTRACT, -1, -1, 0, 6, 6, 1));
    const kerf_part *parts;
    uint32_t count;
    assert_ok(kerf_brush_loose_parts(world, saw, floor, &parts, &count));
    assert_int_equal(count, 13);
    for (uint32_t i = 0; i < count; i++) {
        kerf_body *body;
        assert_ok(kerf_part_take(world, &parts[i], NULL, &body));
        assert_near(checked_volume(body), 1, 1e-14);
        assert_int_equal(kerf_mesh_measure(body->mesh).triangles, 12);
        kerf_body_destroy(body);
    }
    assert_int_equal(size_of_tree(world).brushes, 15 + 13);
    assert_near(solid_of(world).volume, 25, 1e-12);
    kerf_world_destroy(world);
}

/* No convex bound holds a ring and leaves out the post within it. */
static void a_ring_around_a_post_takes_several_brushes(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush floor = put(world, span(KERF_ADD, -9, -9, -1, 9, 9, 0));
    kerf_brush_desc round = {
        .shape = KERF_CYLINDER, .radius = 3, .height = 2, .transform.position = {0, 0, 1}};
    put(world, round);
    round.op = KERF_SUBTRACT;
    round.radius = 2;
    put(world, round);
    const kerf_brush saw = put(world, span(KERF_SUBTRACT, -4, -4, 0, 4, 4, 1));
    put(world, span(KERF_ADD, -0.5, -0.5, 0, 0.5, 0.5, 5));
    const double whole = volume_of_world(world);
    kerf_body *ring = take_only_part(world, saw, floor);
    assert_near(volume_of_world(world), 324 + 5, 1e-9);
    assert_near(checked_volume(ring), whole - 329, 1e-9);
    assert_in_range(size_of_tree(world).brushes - 5, 2, 8);
    kerf_body_destroy(ring);
    kerf_world_destroy(world);
}

/* The saw goes now to one end and now to the other, square or at a slant. */
static void a_body_that_is_sawn_again_and_again_stays_a_small_tree(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_body *body;
    assert_ok(kerf_brush_take(world, put(world, span(KERF_ADD, 0, 0, -100, 1, 1, 100)), &body));
    kerf_world_destroy(world);
    for (int i = 0; i < 80; i++) {
        const double z = (i % 2 ? 1 : -1) * (98 - i);
        const kerf_brush end =
            put(body->world, span(KERF_ADD, 0, 0, z * 1.012, 1, 1, z * 1.012 + 0.1));
        const kerf_brush saw = put(
            body->world, (kerf_brush_desc){KERF_SUBTRACT, .size = {4, 4, 0.1},
                                           .transform = {{0, 0, z}, .rotation = {i % 3 * 5.0}}});
        kerf_body *middle = take_only_part(body->world, saw, end);
        kerf_body_destroy(body);
        body = middle;
        assert_in_range(size_of_tree(body->world).brushes, 3, 7);
        assert_int_equal(size_of_tree(body->world).depth, 1);
    }
    assert_near(checked_volume(body), 39, 0.3);
    kerf_body_destroy(body);
}

static double sheet_area(const kerf_mesh *mesh)
{
    double area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        double corners[3][3], normal[3];
        triangle_corners(mesh, i, corners);
        normal_of(corners, normal);
        area += mesh->triangles[i].side & KERF_SHEET_SIDE ? fabs(normal[2]) / 2 : 0;
    }
    return area;
}

/* The trunk has no top, and so has a cap. One leaf grows from it, and another from that leaf. */
static void a_tree_falls_closed_and_with_its_leaves(void **state)
{
    (void)state;
    soup tree = {0};
    soup_add_box(&tree, (const double[3]){0, 0, 0}, (const double[3]){1, 1, 8}, 1, 1u << 5);
    soup_add(&tree, (const double[3]){0.5, 0, 7}, (const double[3]){4.5, 0, 7},
             (const double[3]){4.5, 1, 7});
    soup_add(&tree, (const double[3]){4, 0, 6}, (const double[3]){7, 0, 7.5},
             (const double[3]){7, 2, 7.5});
    kerf_model *model = model_of(&tree);
    kerf_world *world = new_world();
    const kerf_brush floor = put(world, span(KERF_ADD, -9, -9, -1, 9, 9, 0));
    put(world, span(KERF_ADD, 3, 0, 0, 4, 1, 4)); /* under the leaves */
    put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    kerf_model_destroy(model);
    soup_release(&tree);

    put(world, span(KERF_SUBTRACT, 0.7, -1, 0.9, 2, 2, 1));
    put(world, span(KERF_SUBTRACT, 0.7, -1, 1.5, 2, 2, 1.6));
    kerf_body *chip =
        take_only_part(world, put(world, span(KERF_SUBTRACT, 0.7, -1, 1, 0.8, 2, 1.5)), floor);
    assert_near(checked_volume(chip), 0.1, 1e-9);
    assert_near(sheet_area(chip->mesh), 0, 0);

    kerf_body *top =
        take_only_part(world, put(world, span(KERF_SUBTRACT, -1, -1, 4.5, 2, 2, 5)), floor);
    assert_near(checked_volume(top), 3, 1e-9);
    assert_near(sheet_area(top->mesh), 2 + 3, 1e-5);
    update(world);
    assert_near(sheet_area(kerf_world_mesh(world)), 0, 0);
    assert_true(holds(world, 3.5, 0.5, 3.9));
    kerf_body_destroy(chip);
    kerf_body_destroy(top);
    kerf_world_destroy(world);
}

static void debris_has_the_outside_and_the_cutter_s_sides(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_brush_desc wall = span(KERF_ADD, -5, 0, 0, 5, 1, 5);
    kerf_brush_desc hole = span(KERF_SUBTRACT, 0, -1, 1, 2, 0.5, 2);
    wall.material = STONE;
    hole.material = SAWN;
    put(world, wall);
    const kerf_brush cutter = put(world, hole);
    for (int is_last = 1; is_last >= 0; is_last--) {
        kerf_body *body;
        look seen = {0};
        assert_ok(kerf_brush_debris_body(world, cutter, &body));
        add_look(&seen, body->mesh);
        assert_near(checked_volume(body), 1, 1e-12);
        assert_near(seen.sums[STONE][0], 2, 1e-9);
        assert_near(seen.sums[STONE][7], 2, 1e-9); /* u is still x */
        assert_near(seen.sums[SAWN][0], 5, 1e-9);
        assert_int_equal(size_of_tree(body->world).depth, is_last ? 1 : 2);
        kerf_body_destroy(body);
        put(world, span(KERF_SUBTRACT, 0, -1, 1, 1, 0, 2)); /* a later one, which cuts air */
    }
    kerf_world_destroy(world);
}

static void a_brush_is_taken_with_its_cuts(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush early = put(world, span(KERF_SUBTRACT, 0, 0, 0, 1, 1, 1));
    const kerf_brush wall = put(world, span(KERF_ADD, 0, 0, 0, 4, 1, 4));
    put(world, span(KERF_ADD, 4, 0, 0, 8, 1, 4));
    put(world, span(KERF_SUBTRACT, 3, -1, 1, 5, 2, 2));
    const kerf_brush gone = put(world, span(KERF_ADD, 20, 0, 0, 21, 1, 1));
    put(world, span(KERF_SUBTRACT, 19, -1, -1, 22, 2, 2));
    kerf_body *body, *nothing;
    assert_int_equal(kerf_brush_take(world, early, &body), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_brush_debris_body(world, wall, &body), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_part_take(world, &(kerf_part){0}, NULL, &body), KERF_BAD_ARGUMENT);
    assert_ok(kerf_brush_take(world, gone, &nothing));
    assert_null(nothing);
    assert_int_equal(size_of_tree(world).brushes, 6);
    assert_ok(kerf_brush_take(world, wall, &body));
    assert_near(checked_volume(body), 15, 1e-12);
    assert_near(solid_of(world).volume, 15, 1e-12);
    assert_int_equal(kerf_brush_take(world, wall, &nothing), KERF_STALE_ID);
    assert_int_equal(kerf_brush_debris_body(world, wall, &nothing), KERF_STALE_ID);
    kerf_body_destroy(body);
    kerf_world_destroy(world);
}

static void a_cutter_is_carried_into_a_body_that_has_moved(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_body *body;
    assert_ok(kerf_brush_take(world, put(world, span(KERF_ADD, 10, 0, 0, 11, 1, 6)), &body));
    const kerf_body_pose pose = {{-3, 20, 0.5}, {0.2, -0.7, 0.1, 0.6}};
    const kerf_matrix placed = kerf_body_matrix(body, &pose);
    const kerf_transform cutters[2] = {{{1, 2, 3}, {10, 200, -35}, .scale = {1, -2, 3}},
                                       {{-3, 20, 0.5}, .quaternion = {3, 1, 4, 1}}};
    for (int i = 0; i < 2; i++) {
        kerf_transform carried = cutters[i];
        assert_ok(kerf_body_carry(body, &pose, &carried));
        const kerf_matrix given = kerf_transform_to_matrix(&cutters[i]);
        const kerf_matrix own = kerf_transform_to_matrix(&carried);
        for (int j = 0; j < 12; j++) { /* carried in, and then placed with the body */
            const double *column = j < 9 ? own.axes[j / 3] : own.origin;
            const int k = j % 3;
            assert_near(placed.axes[0][k] * column[0] + placed.axes[1][k] * column[1] +
                            placed.axes[2][k] * column[2] + (j < 9 ? 0 : placed.origin[k]),
                        j < 9 ? given.axes[j / 3][k] : given.origin[k], 1e-12);
        }
        assert_true(i == 0 || carried.position[0] == 10.5);
    }
    assert_int_equal(
        kerf_body_carry(body, &(kerf_body_pose){.position = {NAN}}, &(kerf_transform){0}),
        KERF_NOT_FINITE);
    assert_int_equal(kerf_body_carry(body, &pose, NULL), KERF_BAD_ARGUMENT);
    kerf_body_destroy(body);
    kerf_world_destroy(world);
}

typedef struct outcome {
    kerf_mass masses[4];
    kerf_matrix placed;
    kerf_transform carried;
} outcome;

/* Between setting the mode and restoring it, this does no arithmetic of its own. */
static outcome outcome_in(host_mode mode)
{
    const yard y = make_yard(NULL);
    const kerf_body_pose pose = {{1, 2, 3}, {0.1, 0.2, 0.3, 0.4}};
    const kerf_shatter_options blow = {3, 5, {0.3, 0.1, 4.7}, .radius = 0.7};
    outcome made = {.carried = {{0.1, 0.2, 0.3}, .rotation = {10, 20, 30}}};
    const kerf_part *parts;
    uint32_t count;
    kerf_body *top = NULL, *debris = NULL, *halves[2] = {NULL}, *shards[3] = {NULL};
    assert_ok(kerf_brush_loose_parts(y.world, y.saw, y.floor, &parts, &count));
    host_mode_set(mode);
    const uint64_t before = host_mode_fingerprint();
    const bool failed =
        kerf_fragments_mass(y.world, parts[0].fragments, parts[0].count, &made.masses[0]) ||
        kerf_part_take(y.world, &parts[0], NULL, &top) ||
        kerf_brush_debris_body(y.world, y.saw, &debris) ||
        kerf_body_split(top, (const double[4]){0.1, 0.2, 0.9, 3.7}, NULL, halves) ||
        kerf_body_shatter(top, &blow, shards, &count) || kerf_body_carry(top, &pose, &made.carried);
    if (!failed) {
        made.placed = kerf_body_matrix(top, &pose);
    }
    const uint64_t after = host_mode_fingerprint();
    host_mode_set(HOST_DEFAULT);
    assert_false(failed);
    assert_int_equal(after, before);
    kerf_body *const pieces[3] = {debris, halves[0], shards[0]};
    for (int i = 0; i < 3; i++) {
        assert_true(checked_volume(pieces[i]) > 0);
        made.masses[1 + i] = pieces[i] ? pieces[i]->mass : (kerf_mass){0};
    }
    destroy_bodies(shards, 3);
    destroy_bodies(halves, 2);
    kerf_body_destroy(debris);
    kerf_body_destroy(top);
    kerf_world_destroy(y.world);
    return made;
}

static void the_host_s_floating_point_mode_changes_nothing(void **state)
{
    (void)state;
    const outcome usual = outcome_in(HOST_DEFAULT);
    for (host_mode mode = HOST_ROUNDS_UP; mode < HOST_MODES; mode++) {
        const outcome other = outcome_in(mode);
        assert_memory_equal(&other, &usual, sizeof usual);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sawn_pillar_takes_one_brush_and_outlives_its_world),
        cmocka_unit_test(parts_that_touch_along_edges_lose_nothing),
        cmocka_unit_test(a_ring_around_a_post_takes_several_brushes),
        cmocka_unit_test(a_body_that_is_sawn_again_and_again_stays_a_small_tree),
        cmocka_unit_test(a_tree_falls_closed_and_with_its_leaves),
        cmocka_unit_test(debris_has_the_outside_and_the_cutter_s_sides),
        cmocka_unit_test(a_brush_is_taken_with_its_cuts),
        cmocka_unit_test(a_cutter_is_carried_into_a_body_that_has_moved),
        cmocka_unit_test(the_host_s_floating_point_mode_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
