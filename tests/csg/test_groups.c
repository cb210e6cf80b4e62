/* Groups that are turned or scaled, and long brushes that are turned. */
#include "checks.h"
#include "hard_scenes.h"

static kerf_transform any_placing(uint64_t *seed)
{
    kerf_transform placing = {0};
    const uint32_t kind = random_below(seed, 4);
    for (int k = 0; k < 3; k++) {
        placing.position[k] = random_between(seed, -300, 300);
        placing.rotation[k] =
            kind == 0 ? 45.0 * random_below(seed, 8) : random_between(seed, 0, 360);
        placing.scale[k] =
            kind < 2 ? 1 : random_between(seed, 0.4, 2.5) * (kind == 3 && k == 1 ? -1 : 1);
    }
    return placing;
}

/* A wall of bricks and prisms that are flush with each other, and a flush door. They are too few
 * for any face to be tiled. */
static void put_wall(kerf_world *world, kerf_brush group)
{
    for (int i = 0; i < 8; i++) {
        const int row = i / 4;
        put_in(
            world, group,
            span(KERF_ADD, i % 4 * 0.7, 0, row * 0.45, (i % 4 + 1) * 0.7, 0.2, (row + 1) * 0.45));
    }
    const double points[2][18] = {
        {0, 0, 0.9, 2.8, 0, 0.9, 0, 0, 2, 0, 0.2, 0.9, 2.8, 0.2, 0.9, 0, 0.2, 2},
        {2.8, 0, 2, 2.8, 0, 0.9, 0, 0, 2, 2.8, 0.2, 2, 2.8, 0.2, 0.9, 0, 0.2, 2}};
    for (int i = 0; i < 2; i++) {
        put_in(world, group,
               (kerf_brush_desc){.shape = KERF_HULL, .values = points[i], .count = 6});
    }
    put_in(world, group, span(KERF_SUBTRACT, 0.7, 0, 0, 1.4, 0.2, 0.9));
}

static void flush_faces_stay_flush_however_groups_are_placed(void **state)
{
    (void)state;
    uint32_t triangles = 0;
    for (uint64_t round = 0, seed = 1; round < share_of(60, 12); round++) {
        kerf_world *world = new_world();
        kerf_brush group = {0, 0};
        double volume = (2.8 * 2 - 0.7 * 0.9) * 0.2;
        for (uint64_t depth = 0; depth < round % 4; depth++) {
            const kerf_transform placing = any_placing(&seed);
            group =
                put_in(world, group, (kerf_brush_desc){.shape = KERF_GROUP, .transform = placing});
            volume *= fabs(placing.scale[0] * placing.scale[1] * placing.scale[2]);
        }
        put_wall(world, group);
        const kerf_mesh_measures solid = solid_of(world);
        triangles = round == 0 ? solid.triangles : triangles;
        assert_int_equal(solid.triangles, triangles);
        assert_near(solid.volume, volume, 2e-3 * volume);
        uint32_t warnings;
        assert_ok(kerf_world_warnings(world, NULL, &warnings));
        assert_int_equal(warnings, 0);
        kerf_fragments fragments;
        assert_ok(kerf_world_fragments(world, &fragments));
        assert_int_equal(fragments.count, 8);
        assert_near(volume_of(fragments.list, fragments.count), volume, 1e-6 * volume);
        kerf_world_destroy(world);
    }
}

static kerf_update_report build(scenario scene, uint32_t *triangles)
{
    kerf_world *world = new_world();
    assert_ok(scenario_insert(&scene, world, NULL));
    const kerf_update_report report = update(world);
    *triangles = solid_of(world).triangles;
    kerf_world_destroy(world);
    return report;
}

static void a_turned_terrain_has_no_more_triangles(void **state)
{
    (void)state;
    uint32_t straight, turned;
    build(hard_terrain(12, 0), &straight);
    for (int degrees = 1; degrees < 90; degrees += 22) {
        build(hard_terrain(12, degrees), &turned);
        assert_int_equal(turned, straight);
    }
}

static void turned_planks_meet_only_their_neighbours(void **state)
{
    (void)state;
    enum { PLANKS = 200 };
    for (int degrees = 5; degrees < 180; degrees += 40) {
        uint32_t triangles;
        const kerf_update_report report = build(hard_deck(PLANKS, degrees), &triangles);
        assert_int_equal(triangles, 12 * PLANKS);
        assert_in_range(report.rejected_pairs, 6 * PLANKS * (PLANKS - 3), 6 * PLANKS * PLANKS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flush_faces_stay_flush_however_groups_are_placed),
        cmocka_unit_test(a_turned_terrain_has_no_more_triangles),
        cmocka_unit_test(turned_planks_meet_only_their_neighbours)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
