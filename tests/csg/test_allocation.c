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
static uint64_t play(counting_heap *heap, oracle_style style, int brushes, bool has_models)
{
    kerf_world_options options = {.allocator = counting_allocator(heap)};
    oracle *m = oracle_create(7, style, &options, 1);
    uint64_t digest = 0;
    if (has_models) {
        oracle_add_models(m);
    }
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

static void fail_each(oracle_style style, int brushes, bool has_models)
{
    counting_heap plenty = {0};
    uint64_t digest = play(&plenty, style, brushes, has_models);
    assert_int_not_equal(digest, 0);
    assert_true(plenty.requests > 50);
    size_t stride = STRIDE * (size_t)ceil(1 / test_share());
    /* The first is the world itself. Most of a model's are for its fragments, and are alike. */
    stride *= has_models ? plenty.requests / 300 + 1 : 1;
    for (size_t request = 2; request <= plenty.requests; request += stride) {
        counting_heap heap = {.failing_request = request};
        assert_int_equal(play(&heap, style, brushes, has_models), digest);
    }
}

static void nested_scenes_survive(void **state)
{
    (void)state;
    fail_each(NESTED, 10, false);
}

static void tiled_scenes_survive(void **state)
{
    (void)state;
    fail_each(CROWDED, 30, false);
}

static void scenes_with_models_survive(void **state)
{
    (void)state;
    fail_each(ON_GRID, 6, true);
    fail_each(CROWDED, 24, true);
}

static void a_model_that_cannot_be_made_leaves_nothing(void **state)
{
    (void)state;
    soup mesh = {0}, meant = {0};
    random_soup(&(uint64_t){1}, OPEN_BOXES, &mesh, &meant);
    const kerf_model_desc desc = soup_desc(&mesh);
    uint32_t refusals = 0;
    for (size_t request = 1, made = SIZE_MAX; request <= made; request++) {
        counting_heap heap = {.failing_request = request};
        kerf_model *model = NULL;
        kerf_status status = kerf_model_create(
            &(kerf_world_options){.allocator = counting_allocator(&heap)}, &desc, &model);
        assert_int_equal(status, model ? KERF_OK : KERF_NO_MEMORY);
        refusals += !model;
        made = model ? heap.requests : made;
        kerf_model_destroy(model);
        assert_int_equal(heap.bytes, 0);
    }
    assert_true(refusals > 12);
    soup_release(&mesh);
    soup_release(&meant);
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
                                       cmocka_unit_test(scenes_with_models_survive),
                                       cmocka_unit_test(a_model_that_cannot_be_made_leaves_nothing),
                                       cmocka_unit_test(a_world_that_cannot_be_made_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
