#include "support/support.h"

#include <kerf/pace.h>

enum { IDS = 50 };

/* -1 is absent. */
static void copy_change(void *user, uint32_t id, const void *value)
{
    ((int *)user)[id] = value ? *(const int *)value : -1;
}

static void only_real_changes_are_counted_and_passed_on(void **state)
{
    (void)state;
    counting_heap heap = {0};
    kerf_allocator allocator = counting_allocator(&heap);
    kerf_store *store;
    assert_ok(kerf_store_create(&(kerf_store_options){allocator, sizeof(int)}, &store));
    int truth[IDS], copy[IDS];
    for (int i = 0; i < IDS; i++) {
        truth[i] = copy[i] = -1;
    }
    kerf_revisions expected = {0};
    for (uint64_t seed = 1, round = 0; round < 2000; round++) {
        uint32_t id = random_below(&seed, IDS);
        int value = (int)random_below(&seed, 3) - 1;
        if (value < 0) {
            kerf_store_remove(store, id);
        } else {
            assert_ok(kerf_store_set(store, id, &value));
        }
        expected.structure += (value < 0) != (truth[id] < 0);
        expected.values += value >= 0 && truth[id] >= 0 && value != truth[id];
        truth[id] = value;
        assert_memory_equal(kerf_store_revisions(store), &expected, sizeof expected);
        if (round % 100 == 99) {
            assert_in_range(kerf_store_drain(store, copy_change, copy), 1, IDS);
            assert_memory_equal(copy, truth, sizeof truth);
            assert_int_equal(kerf_store_drain(store, copy_change, NULL), 0);
        }
    }
    kerf_store_destroy(store);
    assert_int_equal(heap.bytes, 0);
}

static void copy_far_away(void *store, uint32_t id, const void *value)
{
    assert_ok(kerf_store_set(store, id + 1000, value));
}

static void a_reader_may_write(void **state)
{
    (void)state;
    kerf_store *store;
    assert_ok(kerf_store_create(&(kerf_store_options){.value_bytes = sizeof(int)}, &store));
    assert_ok(kerf_store_set(store, 0, &(int){7}));
    for (int round = 0; round < 3; round++) {
        assert_int_equal(kerf_store_drain(store, copy_far_away, store), 1);
    }
    assert_int_equal(*(const int *)kerf_store_get(store, 3000), 7);
    assert_int_equal(kerf_store_set(store, KERF_MAX_STORE_ID + 1, &(int){7}), KERF_TOO_LARGE);
    kerf_store_destroy(store);
}

static void a_value_needs_a_size_within_the_limit(void **state)
{
    (void)state;
    kerf_store *none;
    assert_int_equal(kerf_store_create(NULL, &none), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_store_create(&(kerf_store_options){.value_bytes = 0}, &none),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_store_create(&(kerf_store_options){.value_bytes = 65537}, &none),
                     KERF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_real_changes_are_counted_and_passed_on),
        cmocka_unit_test(a_reader_may_write),
        cmocka_unit_test(a_value_needs_a_size_within_the_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
