/* Fails each allocation in turn. */
#include "checks.h"
#include "model.h"

typedef struct snapshot {
    uint64_t generation, hash;
    const kerf_vertex *vertices;
} snapshot;

static snapshot snapshot_of(const kerf_world *world)
{
    const kerf_mesh *mesh = kerf_world_mesh(world);
    return (snapshot){kerf_world_generation(world), kerf_mesh_measure(mesh).hash, mesh->vertices};
}

typedef kerf_status action(model *m);

static kerf_status do_update(model *m)
{
    return kerf_world_update(m->worlds[0], NULL, NULL);
}

static kerf_status do_rebuild(model *m)
{
    return kerf_world_rebuild(m->worlds[0], NULL);
}

static kerf_status do_warn(model *m)
{
    return kerf_world_warnings(m->worlds[0], NULL, NULL);
}

/* A refused action has changed nothing, and works when it is tried again. */
static void persist(model *m, action *act)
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
static uint64_t play(counting_heap *heap, model_style style, int brushes)
{
    kerf_world_options options = {.allocator = counting_allocator(heap)};
    model *m = model_create(7, style, &options, 1);
    uint64_t digest = 0;
    for (int i = 0; i < brushes; i++) {
        persist(m, model_insert);
    }
    for (int i = 0; i < 12; i++) {
        persist(m, i == 9 ? do_rebuild : do_update);
        digest = digest * 31 + snapshot_of(m->worlds[0]).hash;
        persist(m, model_edit);
        if (i == 5) {
            persist(m, do_warn);
        }
    }
    model_destroy(m);
    assert_int_equal(heap->bytes, 0);
    return digest;
}

static void fail_each(model_style style, int brushes)
{
    counting_heap plenty = {0};
    uint64_t digest = play(&plenty, style, brushes);
    assert_true(digest != 0 && plenty.requests > 50);
    /* The first is the world itself. */
    for (size_t request = 2; request <= plenty.requests; request++) {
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
