/* Queries on a const world: from four threads at once, on every platform, and when memory runs out.
 */
#include "base/bits.h"
#include "base/thread.h"
#include "brute_force.h"
#include "checks.h"
#include "oracle.h"

#include <string.h>

enum { THREADS = 4, SHAPES = 6 };

typedef struct asker {
    const kerf_world *world;
    uint64_t seed;
    atomic_int *waiting; /* threads that have yet to start, or NULL */
    kerf_status status;  /* of the first query that failed */
    uint64_t hash;       /* of all the answers */
} asker;

static void note(asker *a, kerf_status status, const double *values, int count)
{
    a->status = a->status == KERF_OK ? status : a->status;
    for (int i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        a->hash = kerf_mix(a->hash + bits + 1);
    }
}

static void ask_everything(void *data)
{
    asker *a = data;
    if (a->waiting) {
        for (atomic_fetch_sub(a->waiting, 1); atomic_load(a->waiting) > 0;) {
            kerf_thread_yield();
        }
    }
    uint64_t seed = a->seed;
    for (int i = 0; i < SHAPES; i++) {
        kerf_query_shape shape = random_query_shape(&seed, 0.02, 0.1);
        double to[3];
        for (int k = 0; k < 3; k++) {
            shape.position[k] = random_between(&seed, -3, 3);
            to[k] = random_between(&seed, -1, 1);
        }
        kerf_hit hit = {0};
        kerf_overlap overlap = {0};
        kerf_nearest_point nearest = {0};
        kerf_character_move move = {0};
        bool is_solid = false;
        note(a, kerf_world_cast_ray(a->world, shape.position, to, &hit), hit.point, 3);
        note(a, kerf_world_sweep_sphere(a->world, shape.position, to, 0.1, &hit), hit.point, 3);
        note(a, kerf_world_sweep(a->world, &shape, to, &hit), hit.point, 3);
        note(a, kerf_world_overlap(a->world, &shape, &overlap), &overlap.depth, 1);
        note(a, kerf_world_nearest(a->world, to, 1, &nearest), nearest.point, 3);
        note(a, kerf_move_character(&a->world, 1, &shape, to, NULL, &move), move.position, 3);
        note(a, kerf_world_contains(a->world, to, &is_solid), NULL, 0);
        a->hash += is_solid;
    }
}

static asker ask_alone(const kerf_world *world, uint64_t seed)
{
    asker alone = {world, .seed = seed};
    ask_everything(&alone);
    return alone;
}

/* The threads ask first, so that they race to index the edits. */
static void ask_together(const kerf_world *world, uint64_t seed)
{
    atomic_int waiting = THREADS;
    asker askers[THREADS];
    kerf_thread threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        askers[i] = (asker){world, seed + (uint64_t)i % 2, .waiting = &waiting};
        assert_true(kerf_thread_start(&threads[i], ask_everything, &askers[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        kerf_thread_join(&threads[i]);
    }
    const asker alone[2] = {ask_alone(world, seed), ask_alone(world, seed + 1)};
    for (int i = 0; i < THREADS; i++) {
        assert_ok(askers[i].status);
        assert_int_equal(askers[i].hash, alone[i % 2].hash);
    }
}

static void four_threads_get_the_answers_of_one(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < share_of(15, 3); seed++) {
        oracle *m = oracle_for(18700 + seed, NULL, 2);
        kerf_world *world = m->worlds[0];
        oracle_populate(m);
        ask_together(world, 8 * seed); /* before the first update */
        update(world);
        ask_together(world, 8 * seed + 2);
        assert_ok(oracle_insert(m));
        assert_ok(oracle_edit(m));
        ask_together(world, 8 * seed + 4);
        assert_ok(kerf_world_update(world, &(kerf_update_budget){.max_patches = 3}, NULL));
        ask_together(world, 8 * seed + 6);
        assert_int_equal(solid_of(world).hash, solid_of(m->worlds[1]).hash);
        oracle_destroy(m);
    }
}

static kerf_world *cut_block(counting_heap *heap)
{
    kerf_world *world;
    assert_ok(
        kerf_world_create(&(kerf_world_options){.allocator = counting_allocator(heap)}, &world));
    put(world, span(KERF_ADD, -2, -2, -2, 2, 2, 0));
    put(world,
        (kerf_brush_desc){KERF_SUBTRACT, .size = {1, 2, 1}, .transform.rotation = {10, 20, 30}});
    return world;
}

static void a_warm_query_allocates_nothing(void **state)
{
    (void)state;
    counting_heap heap = {0};
    kerf_world *world = cut_block(&heap);
    for (int pass = 0; pass < 2; pass++) { /* with no patches, and then with them */
        assert_ok(ask_alone(world, 1).status);
        const size_t requests = heap.requests;
        assert_ok(ask_alone(world, 1).status);
        assert_int_equal(heap.requests, requests);
        update(world);
    }
    kerf_world_destroy(world);
    assert_int_equal(heap.bytes, 0);
}

/* Lockstep needs this. The hash changes only when a query's arithmetic does. */
static void every_platform_gives_the_same_bits(void **state)
{
    (void)state;
    counting_heap heap = {0};
    kerf_world *world = cut_block(&heap);
    uint64_t hash = 0;
    update(world);
    for (uint64_t seed = 0; seed < 50; seed++) {
        hash = kerf_mix(hash + ask_alone(world, seed).hash);
    }
    assert_int_equal(hash, UINT64_C(0xa7bccf0afa200735));
    kerf_world_destroy(world);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    counting_heap heap = {0};
    kerf_world *world = cut_block(&heap);
    const size_t before = heap.requests;
    const uint64_t expected = ask_alone(world, 1).hash;
    const size_t count = heap.requests - before;
    kerf_world_destroy(world);
    assert_true(count > 5);
    for (size_t failing = 1; failing <= count; failing++) {
        world = cut_block(&heap);
        heap.failing_request = heap.requests + failing;
        const asker starved = ask_alone(world, 1);
        heap.failing_request = 0;
        if (starved.status != KERF_NO_MEMORY) { /* it did without */
            assert_int_equal(starved.hash, expected);
        }
        assert_int_equal(ask_alone(world, 1).hash, expected);
        kerf_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(four_threads_get_the_answers_of_one),
                                       cmocka_unit_test(a_warm_query_allocates_nothing),
                                       cmocka_unit_test(every_platform_gives_the_same_bits),
                                       cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
