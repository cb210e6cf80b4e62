/* The mesh in spatial chunks. */
#include "checks.h"
#include "oracle.h"
#include "scenarios.h"

#include <stdlib.h>

static void chunks_that_follow_the_reports_are_the_mesh(void **state)
{
    (void)state;
    uint32_t changes = 0;
    for (uint64_t seed = 0; seed < rounds(24); seed++) {
        oracle *m = oracle_for(7000 + seed, &(kerf_world_options){.chunk_size = 1.5}, 1);
        chunk_mirror copy = {0};
        oracle_populate(m);
        for (int step = 0; step < 40; step++) {
            kerf_update_report report;
            const kerf_update_budget budget = {.max_patches =
                                                   seed % 2 ? 0 : 1 + random_below(&m->seed, 200)};
            assert_ok(kerf_world_update(m->worlds[0], &budget, &report));
            chunk_mirror_follow(&copy, m->worlds[0], &report);
            changes += report.changed_chunk_count;
            assert_ok(oracle_edit(m));
        }
        chunk_mirror_release(&copy);
        oracle_destroy(m);
    }
    assert_true(changes > rounds(24) * 20);
}

static void an_edit_changes_only_the_chunks_near_it(void **state)
{
    (void)state;
    const scenario *rooms = scenario_named("room_grid_8x8_doors");
    kerf_world *world;
    kerf_brush brushes[192];
    assert_ok(kerf_world_create(&(kerf_world_options){.chunk_size = 12}, &world));
    assert_ok(scenario_insert(rooms, world, brushes));
    kerf_update_report report = update(world);
    assert_int_equal(report.changed_chunk_count, kerf_world_chunk_count(world));
    assert_in_range(kerf_world_chunk_count(world), 16, 50);

    assert_ok(kerf_brush_set_material(world, brushes[2], 7));
    report = update(world);
    assert_int_equal(report.changed_chunk_count, 1);
    kerf_chunk chunk;
    assert_ok(kerf_world_chunk(world, report.changed_chunks[0], &chunk));
    assert_memory_equal(chunk.cell, ((int32_t[3]){-2, -2, 0}), sizeof chunk.cell);
    assert_near(chunk.low[0], -23.8, 1e-5);
    assert_near(chunk.high[2], 3, 1e-5);
    assert_int_equal(chunk.mesh.generation, kerf_world_generation(world));

    /* Every range has moved, and yet no chunk draws anything else. */
    assert_ok(kerf_world_rebuild(world, &report));
    assert_int_equal(report.index_range_count, 1);
    assert_int_equal(report.changed_chunk_count, 0);
    kerf_world_destroy(world);
}

static void a_chunk_that_empties_keeps_its_number(void **state)
{
    (void)state;
    kerf_world *world;
    kerf_chunk chunk;
    assert_ok(kerf_world_create(&(kerf_world_options){.chunk_size = 10}, &world));
    const kerf_brush box = put(world, span(KERF_ADD, 11, 1, -3, 12, 2, -2));
    update(world);
    assert_ok(kerf_brush_remove(world, box));
    const kerf_update_report report = update(world);
    assert_int_equal(report.changed_chunk_count, 1);
    assert_ok(kerf_world_chunk(world, 0, &chunk));
    assert_int_equal(chunk.mesh.triangle_count + chunk.mesh.vertex_count, 0);
    assert_memory_equal(chunk.cell, ((int32_t[3]){1, 0, -1}), sizeof chunk.cell);
    assert_int_equal(kerf_world_chunk(world, 1, &chunk), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_chunk(world, 0, NULL), KERF_BAD_ARGUMENT);
    kerf_world_destroy(world);
}

static void sizes_are_checked(void **state)
{
    (void)state;
    kerf_world *world;
    assert_int_equal(kerf_world_create(&(kerf_world_options){.chunk_size = -1}, &world),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_create(&(kerf_world_options){.chunk_size = 1e-6}, &world),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_create(&(kerf_world_options){.chunk_size = NAN}, &world),
                     KERF_NOT_FINITE);
    world = new_world();
    put(world, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    assert_int_equal(update(world).changed_chunk_count + kerf_world_chunk_count(world), 0);
    kerf_world_destroy(world);
}

static void a_failed_allocation_leaves_the_last_chunks(void **state)
{
    (void)state;
    bool has_failed = true;
    for (size_t request = 1; has_failed; request++) {
        counting_heap heap = {0};
        kerf_world *world;
        chunk_mirror copy = {0};
        assert_ok(kerf_world_create(
            &(kerf_world_options){counting_allocator(&heap), .chunk_size = 1}, &world));
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 12; i++) {
                put(world, span(KERF_ADD, 2 * i, 3 * round, 0, 2 * i + 1.5, 3 * round + 1.5, 1.5));
            }
            kerf_update_report report = {0};
            heap.failing_request = round ? heap.requests + request : 0;
            const kerf_status status = kerf_world_update(world, NULL, &report);
            has_failed = heap.requests >= heap.failing_request;
            heap.failing_request = 0;
            chunk_mirror_follow(&copy, world, &report);
            report = status == KERF_OK ? (kerf_update_report){0} : update(world);
            chunk_mirror_follow(&copy, world, &report);
        }
        assert_int_equal(solid_of(world).triangles, 24 * 12);
        chunk_mirror_release(&copy);
        kerf_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_that_follow_the_reports_are_the_mesh),
        cmocka_unit_test(an_edit_changes_only_the_chunks_near_it),
        cmocka_unit_test(a_chunk_that_empties_keeps_its_number),
        cmocka_unit_test(sizes_are_checked),
        cmocka_unit_test(a_failed_allocation_leaves_the_last_chunks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
