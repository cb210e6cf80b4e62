/* Fails each allocation in turn. */
#include "checks.h"
#include "oracle.h"

#ifdef KERF_VALIDATE
enum { STRIDE = 13 }; /* each run takes many times as long */
#else
enum { STRIDE = 1 };
#endif

typedef struct snapshot {
    uint64_t generation, hash;
    const kerf_vertex *vertices;
} snapshot;

static snapshot snapshot_of(const kerf_world *world)
{
    const kerf_mesh *mesh = kerf_world_mesh(world);
    return (snapshot){kerf_world_generation(world), kerf_mesh_measure(mesh).hash, mesh->vertices};
}

typedef kerf_status action(oracle *m);

static kerf_status do_update(oracle *m)
{
    return kerf_world_update(m->worlds[0], NULL, NULL);
}

static kerf_status do_rebuild(oracle *m)
{
    return kerf_world_rebuild(m->worlds[0], NULL);
}

static kerf_status do_warn(oracle *m)
{
    return kerf_world_warnings(m->worlds[0], NULL, NULL);
}

static kerf_status do_fragment(oracle *m)
{
    kerf_fragments fragments;
    kerf_status status = kerf_world_fragments(m->worlds[0], &fragments);
    if (status == KERF_OK) {
        assert_near(volume_of(fragments.list, fragments.count),
                    kerf_mesh_measure(kerf_world_mesh(m->worlds[0])).volume, 1e-3);
    }
    return status;
}

static kerf_status do_ask(oracle *m)
{
    kerf_world *world = m->worlds[0];
    const double low[3] = {-2, -1, -1}, high[3] = {2, 2, 1};
    const kerf_brush *brushes;
    const kerf_part *parts;
    kerf_fragments debris;
    kerf_hit hit;
    uint32_t count;
    bool is_solid;
    kerf_status status = kerf_world_sweep_sphere(world, low, high, 0.5, &hit);
    status = status == KERF_OK ? kerf_world_contains(world, low, &is_solid) : status;
    status = status == KERF_OK ? kerf_world_brushes_in(world, low, high, &brushes, &count) : status;
    for (int i = 1; i < 6 && status == KERF_OK; i++) {
        if (m->nodes[i].exists && m->nodes[i].desc.op != KERF_ADD) {
            status = kerf_brush_debris(world, m->nodes[i].ids[0], &debris);
            status = status == KERF_OK ? kerf_brush_loose_parts(world, m->nodes[i].ids[0],
                                                                (kerf_brush){0, 0}, &parts, &count)
                                       : status;
        }
    }
    return status;
}

static kerf_status do_retire(oracle *m)
{
    return kerf_world_retire_cutters(m->worlds[0], (kerf_brush){0, 0}, NULL);
}

/* A refused action has changed nothing, and works when it is tried again. */
static void persist(oracle *m, action *act)
{
    snapshot before = snapshot_of(m->worlds[0]);
    uint64_t seed = m->seed;
    kerf_status status = act(m);
    if (status != KERF_OK) {
        snapshot after = snapshot_of(m->worlds[0]);
        assert_int_equal(status, KERF_NO_MEMORY);
        assert_int_equal(after.generation, before.generation);
        assert_int_equal(after.hash, before.hash);
        assert_ptr_equal(after.vertices, before.vertices);
        m->seed = seed;
        assert_ok(act(m));
    }
}

/* Returns a digest of every mesh on the way. */
static uint64_t play(counting_heap *heap, oracle_style style, int brushes)
{
    kerf_world_options options = {.allocator = counting_allocator(heap)};
    oracle *m = oracle_create(7, style, &options, 1);
    uint64_t digest = 0;
    for (int i = 0; i < brushes; i++) {
        persist(m, oracle_insert);
    }
    for (int i = 0; i < 12; i++) {
        persist(m, i == 9 ? do_rebuild : do_update);
        digest = digest * 31 + snapshot_of(m->worlds[0]).hash;
        if (i == 3 || i == 4) {
            persist(m, do_fragment);
        }
        persist(m, oracle_edit);
        if (i == 5 || i == 6) {
            persist(m, i == 5 ? do_warn : do_ask);
        }
    }
    persist(m, do_retire);
    digest += kerf_world_generation(m->worlds[0]);
    oracle_destroy(m);
    assert_int_equal(heap->bytes, 0);
    return digest;
}

static void fail_each(oracle_style style, int brushes)
{
    counting_heap plenty = {0};
    uint64_t digest = play(&plenty, style, brushes);
    assert_int_not_equal(digest, 0);
    assert_true(plenty.requests > 50);
    size_t stride = STRIDE * (size_t)ceil(1 / test_share());
    /* The first is the world itself. */
    for (size_t request = 2; request <= plenty.requests; request += stride) {
        counting_heap heap = {.failing_request = request};
        assert_int_equal(play(&heap, style, brushes), digest);
    }
}

static void nested_scenes_survive(void **state)
{
    (void)state;
    fail_each(NESTED, 10);
}

static void tiled_scenes_survive(void **state)
{
    (void)state;
    fail_each(CROWDED, 30);
}

static void a_world_that_cannot_be_made_is_refused(void **state)
{
    (void)state;
    counting_heap heap = {.failing_request = 1};
    kerf_world *world = NULL;
    kerf_world_options options = {.allocator = counting_allocator(&heap)};
    assert_int_equal(kerf_world_create(&options, &world), KERF_NO_MEMORY);
    assert_null(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nested_scenes_survive),
                                       cmocka_unit_test(tiled_scenes_survive),
                                       cmocka_unit_test(a_world_that_cannot_be_made_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
