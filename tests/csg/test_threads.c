#include "checks.h"
#include "oracle.h"
#include "scenarios.h"

/* A caller's hook, which is free to run the tasks in any order. */
static void run_backwards(void *user, kerf_task *task, void *data, uint32_t task_count)
{
    ++*(uint32_t *)user;
    while (task_count > 0) {
        task(data, --task_count);
    }
}

static void assert_same_meshes(const oracle *m)
{
    uint64_t hash = solid_of(m->worlds[0]).hash;
    for (int i = 1; i < m->world_count; i++) {
        update(m->worlds[i]);
        assert_int_equal(kerf_mesh_measure(kerf_world_mesh(m->worlds[i])).hash, hash);
    }
}

static void random_scenes_do_not_depend_on_threads(void **state)
{
    (void)state;
    uint32_t hook_calls = 0;
    const kerf_world_options options[3] = {
        {.grid = 0}, {.threads.count = 2}, {.threads = {5, run_backwards, &hook_calls}}};
    for (uint64_t seed = 0; seed < rounds(12); seed++) {
        oracle *m = oracle_for(seed, options, 3);
        for (int i = 0; i < 40; i++) {
            assert_ok(oracle_insert(m));
        }
        for (int step = 0; step < 6; step++) {
            assert_same_meshes(m);
            for (int i = 0; i < 8; i++) {
                assert_ok(oracle_edit(m));
            }
        }
        oracle_destroy(m);
    }
    assert_true(hook_calls > rounds(12));
}

static void a_full_build_has_one_layout(void **state)
{
    (void)state;
    kerf_world *worlds[2];
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(kerf_world_create(&(kerf_world_options){.threads.count = 1 + 2 * i}, &worlds[i]));
        assert_ok(scenario_insert(scenario_named("perforated_slab_1024"), worlds[i], NULL));
    }
    assert_ok(kerf_world_rebuild(worlds[0], NULL));
    for (kerf_update_report report = {.is_unfinished = true}; report.is_unfinished;) {
        assert_ok(kerf_world_update(worlds[1], &(kerf_update_budget){.max_patches = 500}, &report));
    }
    const kerf_mesh *one = kerf_world_mesh(worlds[0]), *three = kerf_world_mesh(worlds[1]);
    assert_int_equal(one->vertex_count, three->vertex_count);
    assert_int_equal(one->triangle_count, three->triangle_count);
    assert_memory_equal(one->vertices, three->vertices, one->vertex_count * sizeof(kerf_vertex));
    assert_memory_equal(one->indices, three->indices, one->triangle_count * sizeof(uint32_t[3]));
    kerf_fragments fragments[2];
    assert_ok(kerf_world_fragments(worlds[0], &fragments[0]));
    assert_ok(kerf_world_fragments(worlds[1], &fragments[1]));
    assert_int_equal(fragments[0].count, fragments[1].count);
    assert_near(volume_of(fragments[0].list, fragments[0].count),
                volume_of(fragments[1].list, fragments[1].count), 0);
    kerf_world_destroy(worlds[0]);
    kerf_world_destroy(worlds[1]);
}

static void edits_have_one_layout(void **state)
{
    (void)state;
    kerf_world *worlds[2];
    for (uint32_t i = 0; i < 2; i++) {
        const kerf_threads threads = {1 + 3 * i, NULL, NULL};
        assert_ok(kerf_world_create(&(kerf_world_options){.threads = threads}, &worlds[i]));
        assert_ok(scenario_insert(scenario_named("perforated_slab_1024"), worlds[i], NULL));
        update(worlds[i]);
        put(worlds[i], span(KERF_SUBTRACT, -8, -8, 0, 8, 8, 1));
        assert_false(update(worlds[i]).is_full_rebuild);
    }
    const kerf_mesh *one = kerf_world_mesh(worlds[0]), *four = kerf_world_mesh(worlds[1]);
    assert_int_equal(one->triangle_count, four->triangle_count);
    assert_true(one->vacant_count > 0);
    assert_memory_equal(one->indices, four->indices, one->triangle_count * sizeof(uint32_t[3]));
    kerf_world_destroy(worlds[0]);
    kerf_world_destroy(worlds[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_scenes_do_not_depend_on_threads),
                                       cmocka_unit_test(a_full_build_has_one_layout),
                                       cmocka_unit_test(edits_have_one_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
