/* The layer's containers and numbers, against plain arrays and the C library. */
#include "support/support.h"

#include "level/document/sequence.h"
#include "text/lookup.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 300 };

static void a_sequence_keeps_its_order(void **state)
{
    (void)state;
    kerf_link links[COUNT], *order[COUNT];
    kerf_sequence sequence = {0};
    uint64_t seed = 1;
    for (uint32_t count = 0, step = 0; step < 10 * COUNT; step++, count++) {
        kerf_link *link = &links[step % COUNT];
        if (count == COUNT) {
            uint32_t from = kerf_link_index(link);
            assert_ptr_equal(order[from], link);
            kerf_sequence_remove(&sequence, link);
            memmove(&order[from], &order[from + 1], (--count - from) * sizeof *order);
        }
        uint32_t to = random_below(&seed, count + 1);
        memmove(&order[to + 1], &order[to], (count - to) * sizeof *order);
        order[to] = link;
        kerf_sequence_insert(&sequence, link, to);
        assert_int_equal(kerf_sequence_count(&sequence), count + 1);
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_ptr_equal(kerf_sequence_at(&sequence, i), order[i]);
        assert_ptr_equal(kerf_link_next(order[i]), i + 1 < COUNT ? order[i + 1] : NULL);
    }
}

static void a_long_sequence_stays_shallow(void **state)
{
    (void)state;
    static kerf_link links[100000];
    kerf_sequence sequence = {0};
    for (uint32_t i = 0; i < KERF_COUNT_OF(links); i++) {
        kerf_sequence_insert(&sequence, &links[i], i);
    }
    for (uint32_t i = 0; i < KERF_COUNT_OF(links); i++) {
        uint32_t depth = 0;
        for (const kerf_link *link = &links[i]; link; link = link->up) {
            depth++;
        }
        assert_in_range(depth, 1, 100);
    }
}

static void a_lookup_finds_what_it_holds(void **state)
{
    (void)state;
    const kerf_allocator allocator = {0};
    kerf_lookup table = {0};
    uint32_t keys[COUNT];
    bool held[COUNT] = {false}, added;
    uint64_t seed = 2;
    for (int step = 0; step < 20 * COUNT; step++) {
        uint32_t i = random_below(&seed, COUNT);
        keys[i] = i;
        kerf_lookup_entry *entry = kerf_lookup_add(&allocator, &table, &keys[i], sizeof i, &added);
        assert_int_equal(added, !held[i]);
        if (held[i]) {
            kerf_lookup_remove(&table, entry);
        }
        held[i] = !held[i];
        assert_int_equal(kerf_lookup_find(&table, &i, sizeof i) != NULL, held[i]);
    }
    kerf_lookup_release(&allocator, &table);
}

static void numbers_read_back_bit_for_bit(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        double value = ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 200) - 100);
        value = i % 2 ? value : round(random_between(&seed, -1e7, 1e7)) / 1000;
        char digits[KERF_NUMBER_SIZE];
        double read = 0;
        assert_true(kerf_parse_numbers(kerf_format_double(digits, value), &read, 1));
        assert_true(read == value);
        assert_true(strtod(digits, NULL) == value);
        assert_true(strtof(kerf_format_float(digits, (float)value), NULL) == (float)value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sequence_keeps_its_order),
                                       cmocka_unit_test(a_long_sequence_stays_shallow),
                                       cmocka_unit_test(a_lookup_finds_what_it_holds),
                                       cmocka_unit_test(numbers_read_back_bit_for_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
