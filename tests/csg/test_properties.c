/* Seeded random scenes and edits. */
#include "checks.h"
#include "oracle.h"

static void assert_holds_same_points(oracle *m, const kerf_mesh *mesh)
{
    for (int i = 0; i < 40; i++) {
        double point[3];
        oracle_random_point(m, point);
        int holds = oracle_holds(m, point, ORACLE_MARGIN);
        if (holds >= 0) {
            assert_int_equal(mesh_holds(mesh, point), holds);
        }
    }
}

/* Solid behind and air before: no internal face, and none the wrong way round. */
static void assert_on_boundary(const oracle *m, const kerf_mesh *mesh, uint32_t triangle)
{
    double corners[3][3], normal[3], behind[3], before[3], along = 0;
    triangle_corners(mesh, triangle, corners);
    normal_of(corners, normal);
    const float *stated = mesh->vertices[mesh->indices[3 * triangle]].normal;
    const double area =
        fmax(sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]), 1e-30);
    for (int k = 0; k < 3; k++) {
        double middle = corners[0][k] * 0.31 + corners[1][k] * 0.33 + corners[2][k] * 0.36;
        behind[k] = middle - 1e-5 * normal[k] / area;
        before[k] = middle + 1e-5 * normal[k] / area;
        along += normal[k] * stated[k];
    }
    assert_true(along > -1e-5);
    /* Off the grid, snapping moves a side by more than that. */
    if (m->style == ON_GRID && along > 0.1) {
        assert_int_not_equal(oracle_holds(m, behind, 0), 0);
        assert_int_not_equal(oracle_holds(m, before, 0), 1);
    }
}

static void assert_right(oracle *m)
{
    const kerf_mesh *mesh = kerf_world_mesh(m->worlds[0]);
    assert_closed(mesh);
    assert_holds_same_points(m, mesh);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i].brush)) {
            assert_on_boundary(m, mesh, i);
        }
    }
}

static uint64_t hash_of(const kerf_world *world)
{
    return kerf_mesh_measure(kerf_world_mesh(world)).hash;
}

static void scenes_are_closed_and_right(void **state)
{
    (void)state;
    uint64_t triangles = 0;
    for (uint64_t seed = 0; seed < rounds(240); seed++) {
        oracle *m = oracle_for(seed, NULL, 1);
        oracle_populate(m);
        update(m->worlds[0]);
        assert_right(m);
        triangles += kerf_world_mesh(m->worlds[0])->triangle_count;
        oracle_destroy(m);
    }
    assert_true(triangles > rounds(240) * 100);
}

/* One world follows the edits, and the other builds everything anew each time, without SIMD. */
static void edits_give_what_a_full_build_does(void **state)
{
    (void)state;
    const kerf_world_options options[2] = {{.grid = 0}, {.is_portable = true}};
    uint64_t local_updates = 0;
    for (uint64_t seed = 0; seed < rounds(48); seed++) {
        oracle *m = oracle_for(1000 + seed, options, 2);
        mirror copy = {0};
        oracle_populate(m);
        for (int step = 0; step < 24; step++) {
            kerf_update_report report = update(m->worlds[0]);
            local_updates += !report.is_full_rebuild;
            assert_ok(kerf_world_rebuild(m->worlds[1], NULL));
            assert_int_equal(hash_of(m->worlds[0]), hash_of(m->worlds[1]));
            mirror_follow(&copy, kerf_world_mesh(m->worlds[0]), &report);
            for (uint32_t edits = step % 4 ? 1 : 1 + random_below(&m->seed, 4); edits > 0;
                 edits--) {
                assert_ok(oracle_edit(m));
            }
        }
        update(m->worlds[0]);
        assert_right(m);
        mirror_release(&copy);
        oracle_destroy(m);
    }
    assert_true(local_updates > rounds(48) * 22);
}

/* Edits keep coming while an update is part of the way through. */
static void budgeted_updates_keep_a_whole_mesh(void **state)
{
    (void)state;
    uint32_t unfinished = 0;
    for (uint64_t seed = 0; seed < rounds(32); seed++) {
        oracle *m = oracle_for(2000 + seed, NULL, 2);
        kerf_world *world = m->worlds[0];
        mirror copy = {0};
        uint64_t hashes[1024] = {0}; /* by generation */
        oracle_populate(m);
        for (int step = 0;
             step < 100 || kerf_world_mesh(world)->generation != kerf_world_generation(world);
             step++) {
            kerf_update_report report;
            kerf_update_budget budget = {.max_patches = 1 + random_below(&m->seed, 24)};
            assert_ok(kerf_world_update(world, &budget, &report));
            mirror_follow(&copy, kerf_world_mesh(world), &report);
            update(m->worlds[1]);
            const uint64_t shown = kerf_world_mesh(world)->generation,
                           latest = kerf_world_generation(world);
            assert_in_range(latest, shown, 1024 - 1);
            hashes[latest] = hash_of(m->worlds[1]);
            assert_int_equal(hash_of(world), hashes[shown]);
            assert_int_equal(report.is_unfinished, shown < latest);
            unfinished += report.is_unfinished;
            if (step < 100 && random_below(&m->seed, 3) == 0) {
                assert_ok(oracle_edit(m));
            }
        }
        mirror_release(&copy);
        oracle_destroy(m);
    }
    assert_true(unfinished > 100);
}

static void fast_decisions_are_audited(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){.shape = KERF_SPHERE, .radius = 1});
    kerf_update_report report = update(world);
    kerf_world_destroy(world);
#ifdef KERF_VALIDATE
    assert_true(report.checked_decisions > 0);
#else
    assert_int_equal(report.checked_decisions, 0);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_are_closed_and_right),
                                       cmocka_unit_test(edits_give_what_a_full_build_does),
                                       cmocka_unit_test(budgeted_updates_keep_a_whole_mesh),
                                       cmocka_unit_test(fast_decisions_are_audited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
