/* The statistics against printed tables, and the sort on disk against its own definition. */
#include "support/support.h"

#include "base/bits.h"
#include "tools/judge/statistics.h"
#include "tools/logs/external_sort.h"
#include "tools/profile/histogram.h"

#include <math.h>

static void student_t_matches_its_table(void **state)
{
    (void)state;
    const double rows[][3] = {{0.99, 1, 63.657}, {0.99, 2, 9.925},  {0.99, 8, 3.355},
                              {0.95, 30, 2.042}, {0.999, 4, 8.610}, {0.99, 1e6, 2.576}};
    for (size_t i = 0; i < KERF_COUNT_OF(rows); i++) {
        assert_true(fabs(kerf_student_t(rows[i][0], rows[i][1]) - rows[i][2]) < 0.002);
    }
}

static void check_spool(uint32_t count, uint32_t run_length)
{
    kerf_message error;
    kerf_level_options options = {0};
    kerf_context context = kerf_context_begin(&options, "spool", &error);
    kerf_sorter sorter = {&context, .run_length = run_length};
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        kerf_sort_item item = {.time = (int64_t)(kerf_mix(i) % 500), .order = i};
        sum += kerf_mix(i);
        assert_true(kerf_sorter_add(&sorter, &item));
    }
    kerf_sort_item last = {.time = -1};
    for (kerf_sort_item item; kerf_sorter_take(&sorter, &item); last = item) {
        assert_true(item.time > last.time || (item.time == last.time && item.order > last.order));
        sum -= kerf_mix(item.order);
    }
    assert_int_equal(sum, 0);
    assert_int_equal(context.status, KERF_OK);
    kerf_sorter_release(&sorter);
}

static void a_spool_sorts_whatever_its_runs(void **state)
{
    (void)state;
    const uint32_t lengths[] = {1, 7, 256, 600, 3000, 9000};
    for (size_t i = 0; i < KERF_COUNT_OF(lengths); i++) {
        check_spool(0, lengths[i]);
        check_spool(3000, lengths[i]);
    }
}

static void a_tally_grows_with_its_values_and_not_their_range(void **state)
{
    (void)state;
    const double values[] = {0x1p40, -3, 0x1p-10, 0, -3};
    counting_heap heap = {0};
    kerf_allocator allocator = counting_allocator(&heap);
    kerf_histogram histogram = {0};
    for (size_t i = 0; i < KERF_COUNT_OF(values); i++) {
        assert_true(kerf_histogram_add(&allocator, &histogram, values[i]));
    }
    assert_int_equal(histogram.buckets.count, 4);
    assert_true(kerf_histogram_percentile(&histogram, 40, 0) == -3);
    assert_true(kerf_histogram_percentile(&histogram, 80, 0) == 0x1p-10);
    kerf_histogram_release(&allocator, &histogram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_t_matches_its_table),
        cmocka_unit_test(a_spool_sorts_whatever_its_runs),
        cmocka_unit_test(a_tally_grows_with_its_values_and_not_their_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
