/* Ids, order, groups, materials and warnings. */
#include "checks.h"
#include "csg/state.h"

static const kerf_brush top_level = {0, 0};

static int open_world(void **state)
{
    *state = new_world();
    return 0;
}

static int close_world(void **state)
{
    kerf_world_destroy(*state);
    return 0;
}

static kerf_brush_desc painted(uint32_t material, kerf_brush_desc desc)
{
    desc.material = material;
    return desc;
}

static double area_of_material(kerf_world *world, uint32_t material)
{
    solid_of(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    double area = 0, corners[3][3], n[3];
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        triangle_corners(mesh, i, corners);
        normal_of(corners, n);
        area += mesh->triangles[i].material == material ? hypot(hypot(n[0], n[1]), n[2]) / 2 : 0;
    }
    return area;
}

static void a_flush_add_shows_the_later_material(void **state)
{
    kerf_brush first = put(*state, painted(1, span(KERF_ADD, 0, 0, 0, 2, 1, 1)));
    put(*state, painted(2, span(KERF_ADD, 1, 0, 0, 2, 1, 1)));
    assert_near(area_of_material(*state, 2), 5, 0);
    assert_ok(kerf_brush_move(*state, first, NULL));
    assert_near(area_of_material(*state, 1), 10, 0);
}

static void a_cutter_paints_only_what_it_cuts(void **state)
{
    put(*state, painted(1, span(KERF_ADD, 0, 0, 0, 3, 1, 1)));
    put(*state, painted(2, span(KERF_SUBTRACT, 3, 0, 0, 4, 1, 1)));
    put(*state, painted(3, span(KERF_SUBTRACT, 2, 0, 0, 2.5, 1, 1)));
    put(*state, painted(4, span(KERF_INTERSECT, 1, 0, 0, 3, 1, 1)));
    assert_near(area_of_material(*state, 2), 0, 0);
    assert_near(area_of_material(*state, 3), 2, 0);
    assert_near(area_of_material(*state, 4), 1, 0);
    assert_near(area_of_material(*state, 1), 7, 0);
}

static void a_distant_intersect_empties_only_its_group(void **state)
{
    put(*state, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    kerf_brush group = put(*state, (kerf_brush_desc){.shape = KERF_GROUP});
    put_in(*state, group, span(KERF_ADD, 5, 0, 0, 7, 1, 1));
    assert_near(solid_of(*state).volume, 3, 1e-9);
    kerf_brush far = put_in(*state, group, span(KERF_INTERSECT, 900, 0, 0, 901, 1, 1));
    assert_near(solid_of(*state).volume, 1, 1e-9);
    assert_ok(kerf_brush_move(*state, far, NULL));
    kerf_update_report report = update(*state);
    assert_int_equal(solid_of(*state).triangles, 0);
    assert_int_not_equal(report.index_range_count, 0);
    assert_ok(kerf_brush_remove(*state, far));
    assert_near(solid_of(*state).volume, 3, 1e-9);
}

static void flush_sides_stay_flush_in_a_turned_group(void **state)
{
    kerf_brush group = put(*state, (kerf_brush_desc){.shape = KERF_GROUP});
    put_in(*state, group, span(KERF_ADD, 0, 0, 0, 4, 0.25, 3));
    put_in(*state, group, span(KERF_SUBTRACT, 1, 0, 0, 2, 0.25, 2));
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        kerf_transform t = {0};
        for (int k = 0; k < 3; k++) {
            t.position[k] = random_between(&seed, -100, 100);
            t.rotation[k] = random_between(&seed, 0, 360);
        }
        assert_ok(kerf_brush_set_transform(*state, group, &t));
        assert_near(solid_of(*state).area, 24.5, 0.01);
    }
}

static void ids_go_stale_and_never_return(void **state)
{
    kerf_brush group = put(*state, (kerf_brush_desc){.shape = KERF_GROUP});
    kerf_brush child = put_in(*state, group, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    assert_int_equal(kerf_brush_parent(*state, child).serial, group.serial);
    assert_int_equal(kerf_brush_move(*state, group, &(kerf_place){.parent = group}),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_brush_move(*state, group, &(kerf_place){.parent = child}),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_brush_move(*state, group, &(kerf_place){.before = child}),
                     KERF_BAD_ARGUMENT);
    assert_ok(kerf_brush_remove(*state, group));
    put(*state, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    put(*state, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    assert_int_equal(kerf_brush_remove(*state, child), KERF_STALE_ID);
    assert_int_equal(kerf_brush_set_op(*state, group, KERF_ADD), KERF_STALE_ID);
    assert_int_equal(kerf_brush_set_material(*state, top_level, 1), KERF_STALE_ID);
    assert_int_equal(kerf_world_generation(*state), 5);
}

/* Each insertion halves the same gap, which soon runs out of labels. */
static void the_order_survives_many_insertions_in_one_place(void **state)
{
    enum { COUNT = 3000 };
    kerf_brush last = put(*state, painted(1, span(KERF_ADD, -1, 0, 0, 0, 1, 1)));
    put(*state, span(KERF_ADD, -9, 0, 0, -8, 1, 1));
    assert_ok(kerf_brush_move(*state, last, NULL));
    for (uint32_t i = 0; i < COUNT; i++) {
        kerf_brush_desc desc = painted(2 + i % 2, span(KERF_ADD, i, 0, 0, i + 2, 1, 1));
        assert_ok(kerf_brush_insert(*state, &desc, &(kerf_place){.before = last}, NULL));
    }
    assert_near(area_of_material(*state, 2), 4.0 * COUNT / 2, 0);
    uint32_t count = 0;
    for (kerf_brush b = kerf_brush_first(*state, top_level); !kerf_brush_is_none(b);
         b = kerf_brush_next(*state, b)) {
        count++;
    }
    assert_int_equal(count, COUNT + 2);
}

static void nesting_stops_at_its_limit(void **state)
{
    const kerf_brush_desc group = {.shape = KERF_GROUP};
    kerf_brush inner = top_level, other = put(*state, group);
    for (int i = 0; i < KERF_MAX_DEPTH; i++) {
        inner = put_in(*state, inner, group);
    }
    kerf_place deepest = {.parent = inner};
    assert_int_equal(kerf_brush_insert(*state, &group, &deepest, NULL), KERF_TOO_DEEP);
    assert_int_equal(kerf_brush_move(*state, other, &deepest), KERF_TOO_DEEP);
    kerf_brush brush = put_in(*state, inner, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    assert_int_equal(kerf_brush_replace(*state, brush, &group), KERF_TOO_DEEP);
    assert_near(solid_of(*state).volume, 1, 1e-9);
}

/* So many real brushes would take 100 GiB, so the count is set by hand. */
static void brushes_stop_at_their_limit(void **state)
{
    kerf_world *world = *state;
    const kerf_brush_desc box = {.size = {1, 1, 1}};
    world->brushes.tree.node_count += KERF_MAX_BRUSHES - 1;
    kerf_brush last = put(world, box);
    assert_int_equal(kerf_brush_insert(world, &box, NULL, NULL), KERF_TOO_LARGE);
    assert_ok(kerf_brush_remove(world, last));
    put(world, box);
    world->brushes.tree.node_count -= KERF_MAX_BRUSHES - 1;
    assert_int_equal(solid_of(world).triangles, 12);
}

static void a_group_cannot_carry_a_child_out_of_range(void **state)
{
    kerf_brush group = put(*state, (kerf_brush_desc){.shape = KERF_GROUP});
    put_in(*state, group, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    put_in(*state, group, span(KERF_ADD, 60000, 0, 0, 60001, 1, 1));
    uint64_t hash = solid_of(*state).hash;
    kerf_transform away = {.position = {10000}};
    assert_int_equal(kerf_brush_set_transform(*state, group, &away), KERF_OUT_OF_RANGE);
    assert_ok(kerf_world_rebuild(*state, NULL));
    assert_int_equal(solid_of(*state).hash, hash);
}

static void a_mapping_moves_with_its_brush(void **state)
{
    kerf_side sides[6] = {[5] = {9, {2, 0, 0, 0.25}, {0, 1, 0, 0}}};
    kerf_brush group =
        put(*state, (kerf_brush_desc){.shape = KERF_GROUP, .transform.rotation = {0, 0, 90}});
    kerf_brush brush = put_in(
        *state, group,
        (kerf_brush_desc){
            .size = {2, 2, 2}, .transform.position = {10, 0, 0}, .sides = sides, .side_count = 6});
    sides[5].material = 0; /* the world has its own copy */
    assert_near(area_of_material(*state, 9), 4, 0);
    const kerf_mesh *mesh = kerf_world_mesh(*state);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const kerf_vertex *v = &mesh->vertices[mesh->indices[i]];
        uint32_t side = mesh->triangles[i / 3].side;
        assert_int_equal(mesh->triangles[i / 3].brush.serial, brush.serial);
        if (side == 5) {
            assert_near(v->normal[2], 1, 0);
            assert_near(v->uv[0], 2 * (v->position[1] - 10) + 0.25, 1e-6);
            assert_near(v->uv[1], -v->position[0], 1e-6);
        } else if (side == 1) {
            assert_near(v->normal[1], 1, 0);
            assert_near(v->uv[0], -v->position[0], 0);
            assert_near(v->uv[1], -v->position[2], 0);
        }
    }
}

/* Seen from outside with v downwards, u runs to the right if the corners of a triangle, which run
 * anticlockwise, run clockwise in (u, v). */
static uint32_t count_mirrored(kerf_world *world)
{
    update(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    uint32_t mirrored = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const float *a = mesh->vertices[mesh->indices[3 * i]].uv;
        const float *b = mesh->vertices[mesh->indices[3 * i + 1]].uv;
        const float *c = mesh->vertices[mesh->indices[3 * i + 2]].uv;
        mirrored += (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > 1e-4f;
    }
    return mirrored;
}

static void the_default_projection_is_never_mirrored(void **state)
{
    (void)state;
    static const kerf_transform transforms[] = {{.scale = {1, 1, 1}},
                                                {.scale = {-1, 1, 1}},
                                                {.rotation = {20, 45, 70}, .scale = {1, -2, 1}}};
    for (kerf_shape shape = KERF_BOX; shape <= KERF_SPHERE; shape++) {
        for (size_t i = 0; i < 2 * KERF_COUNT_OF(transforms); i++) {
            kerf_world *world = new_world();
            kerf_op op = i % 2 ? KERF_SUBTRACT : KERF_ADD;
            if (op == KERF_SUBTRACT) {
                put(world, (kerf_brush_desc){.size = {20, 20, 20}});
            }
            put(world,
                (kerf_brush_desc){op, shape, {2, 3, 4}, 2, 3, .transform = transforms[i / 2]});
            assert_int_equal(count_mirrored(world), 0);
            assert_true(solid_of(world).triangles >= 8);
            kerf_world_destroy(world);
        }
    }
}

static void the_projection_turns_round_when_a_group_starts_to_cut(void **state)
{
    put(*state, (kerf_brush_desc){.size = {4, 4, 4}});
    kerf_brush group = put(*state, (kerf_brush_desc){.shape = KERF_GROUP});
    put_in(*state, group, span(KERF_ADD, 1, 1, 1, 3, 3, 3));
    put_in(*state, group, span(KERF_SUBTRACT, 0, 0, 0, 1.5, 1.5, 4));
    assert_int_equal(count_mirrored(*state), 0);
    assert_ok(kerf_brush_set_op(*state, group, KERF_SUBTRACT));
    assert_int_equal(count_mirrored(*state), 0);
}

static uint32_t count_warnings(kerf_world *world, const kerf_warning **warnings)
{
    uint32_t count = 0;
    assert_ok(kerf_world_warnings(world, warnings, &count));
    return count;
}

static void a_sheet_under_two_steps_is_named(void **state)
{
    const double step = 1.0 / KERF_DEFAULT_GRID;
    kerf_brush wall = put(*state, span(KERF_ADD, 0, 0, 0, 4, 1, 3));
    kerf_brush door = put(*state, span(KERF_SUBTRACT, 1, step, 0, 2, 2, 2));
    const kerf_warning *warnings;
    assert_int_equal(count_warnings(*state, &warnings), 1);
    assert_int_equal(warnings[0].brushes[0].serial, wall.serial);
    assert_int_equal(warnings[0].brushes[1].serial, door.serial);
    assert_near(warnings[0].position[0], 1.5, 0.5);
    const double harmless[3] = {2 * step, 0, -step};
    for (int i = 0; i < 3; i++) {
        kerf_brush_desc desc = span(KERF_SUBTRACT, 1, harmless[i], 0, 2, 2, 2);
        assert_ok(kerf_brush_replace(*state, door, &desc));
        assert_int_equal(count_warnings(*state, NULL), 0);
    }
    put(*state, span(KERF_ADD, 4 + step, 0, 0, 5, 1, 3)); /* a thin gap is no sheet */
    assert_int_equal(count_warnings(*state, NULL), 0);
}

static void a_sheet_between_crossing_grooves_is_named(void **state)
{
    put(*state, span(KERF_ADD, 0, 0, 0, 20, 20, 2));
    put(*state, span(KERF_SUBTRACT, 1, -1, -1, 2, 21, 1));
    put(*state, span(KERF_SUBTRACT, -1, 1, 1 + 1.0 / KERF_DEFAULT_GRID, 21, 2, 3));
    const kerf_warning *warnings;
    assert_int_equal(count_warnings(*state, &warnings), 1);
    assert_near(warnings[0].position[0], 1.5, 0.5);
    assert_near(warnings[0].position[1], 1.5, 0.5);
}

static void a_lone_brush_can_be_a_sheet(void **state)
{
    kerf_brush_desc blade = {.shape = KERF_WEDGE, .size = {10, 5, 2.0 / KERF_DEFAULT_GRID}};
    kerf_brush brush = put(*state, blade);
    assert_int_equal(count_warnings(*state, NULL), 1);
    blade.size[2] = 2;
    assert_ok(kerf_brush_replace(*state, brush, &blade));
    assert_int_equal(count_warnings(*state, NULL), 0);
    put(*state, span(KERF_ADD, 0, 0, 9, 1, 1, 9 + 1.0 / KERF_DEFAULT_GRID));
    assert_int_equal(count_warnings(*state, NULL), 1);
}

#define WITH_WORLD(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

/* The short diagonal of each end rounds to nothing, whichever corner its ring starts at. */
static void a_thin_rhombus_far_out_has_no_edge_of_no_length(void **state)
{
    (void)state;
    for (int turn = 0; turn < 8; turn++) {
        kerf_world *world = new_world();
        const kerf_brush_desc prism = {
            .shape = KERF_CYLINDER,
            .radius = 1,
            .height = 1,
            .count = 4,
            .transform = {{60000, 60000, 0},
                          {0, 0, 90 * turn},
                          .scale = {turn < 4 ? 0.001 : 1, turn < 4 ? 1 : 0.001, 1}}};
        put(world, prism);
        assert_true(solid_of(world).triangles < 12);
        kerf_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORLD(a_flush_add_shows_the_later_material),
        WITH_WORLD(a_cutter_paints_only_what_it_cuts),
        WITH_WORLD(a_distant_intersect_empties_only_its_group),
        WITH_WORLD(flush_sides_stay_flush_in_a_turned_group),
        WITH_WORLD(ids_go_stale_and_never_return),
        WITH_WORLD(the_order_survives_many_insertions_in_one_place),
        WITH_WORLD(nesting_stops_at_its_limit),
        WITH_WORLD(brushes_stop_at_their_limit),
        WITH_WORLD(a_group_cannot_carry_a_child_out_of_range),
        WITH_WORLD(a_mapping_moves_with_its_brush),
        cmocka_unit_test(a_thin_rhombus_far_out_has_no_edge_of_no_length),
        cmocka_unit_test(the_default_projection_is_never_mirrored),
        WITH_WORLD(the_projection_turns_round_when_a_group_starts_to_cut),
        WITH_WORLD(a_sheet_under_two_steps_is_named),
        WITH_WORLD(a_lone_brush_can_be_a_sheet),
        WITH_WORLD(a_sheet_between_crossing_grooves_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
