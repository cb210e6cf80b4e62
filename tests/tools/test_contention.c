#include "support/support.h"

#include "tools/record/gpu.h"

#define MS UINT64_C(1000000)

static kerf_verdict judge(uint64_t run_ms, uint64_t wait_ms, uint64_t others_ms)
{
    kerf_contention contention = {0};
    kerf_contention_add(&contention,
                        &(kerf_load){600 * MS, run_ms * MS, wait_ms * MS, others_ms * MS, 0});
    return kerf_contention_verdict(&contention, false);
}

static void waiting_counts_only_while_others_run(void **state)
{
    (void)state;
    assert_int_equal(judge(200, 400, 400), KERF_VERDICT_CONTENDED);
    assert_int_equal(judge(1180, 3600, 10), KERF_VERDICT_CLEAN);    /* its own threads */
    assert_int_equal(judge(598, 2, 600), KERF_VERDICT_CLEAN);       /* others on another CPU */
    assert_int_equal(judge(38000, 38000, 400), KERF_VERDICT_CLEAN); /* one CPU of 64 is taken */
    assert_int_equal(judge(20, 10, 40), KERF_VERDICT_CLEAN);        /* a sleeper on a desktop */
}

/* Recorded on two CPUs beside a compiler: a busy thread had a CPU to itself, and eight had not. */
static void recorded_runs_are_judged_both_ways(void **state)
{
    (void)state;
    assert_int_equal(judge(588, 16, 630), KERF_VERDICT_CLEAN);
    assert_int_equal(judge(953, 3340, 160), KERF_VERDICT_CONTENDED);
}

static void stolen_time_is_lost_though_nothing_else_runs(void **state)
{
    (void)state;
    kerf_contention contention = {0};
    kerf_contention_add(&contention, &(kerf_load){200 * MS, 100 * MS, .stolen_ns = 10 * MS});
    assert_int_equal(kerf_contention_verdict(&contention, false), KERF_VERDICT_CLEAN);
    kerf_contention_add(&contention, &(kerf_load){200 * MS, 140 * MS, .stolen_ns = 60 * MS});
    assert_int_equal(kerf_contention_verdict(&contention, false), KERF_VERDICT_CONTENDED);
    assert_near(kerf_contention_lost_share(&contention), 0.2, 1e-9);
}

static void unmeasured_is_not_clean(void **state)
{
    (void)state;
    assert_int_equal(kerf_contention_verdict(&(kerf_contention){0}, false), KERF_VERDICT_UNKNOWN);
    assert_int_equal(kerf_contention_verdict(&(kerf_contention){0}, true),
                     KERF_VERDICT_INSTRUMENTED);
}

static void competitors_are_summed_by_name_and_ranked(void **state)
{
    (void)state;
    kerf_competitors competitors = {0};
    kerf_competitors_add(&competitors, "ld", 30 * MS);
    kerf_competitors_add(&competitors, "cc1", 20 * MS);
    kerf_competitors_add(&competitors, "idle", 0);
    kerf_competitors_add(&competitors, "cc1", 20 * MS);
    char text[KERF_COMPETITORS_TEXT_SIZE];
    assert_string_equal(kerf_competitors_text(&competitors, text), "cc1 (40 ms), ld (30 ms)");
}

static void gpu_time_is_counted_once_for_each_client(void **state)
{
    (void)state;
    kerf_process process = {.id = 7, .name = "browser"};
    kerf_process_scan scan = {.processes = {&process, 1, 1}};
    static kerf_gpu_clients before = {{{.id = 3, .used_ns = 10 * MS}}, 1}, after;
    kerf_gpu_list(MOCK_PROC, &scan, &after);
    kerf_competitors competitors = {0};
    kerf_gpu_compare(&before, &after, &competitors);
    char text[KERF_COMPETITORS_TEXT_SIZE];
    assert_string_equal(kerf_competitors_text(&competitors, text), "browser (25 ms)");
    process.is_descendant = true;
    kerf_gpu_list(MOCK_PROC, &scan, &after);
    assert_int_equal(after.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waiting_counts_only_while_others_run),
        cmocka_unit_test(recorded_runs_are_judged_both_ways),
        cmocka_unit_test(gpu_time_is_counted_once_for_each_client),
        cmocka_unit_test(stolen_time_is_lost_though_nothing_else_runs),
        cmocka_unit_test(unmeasured_is_not_clean),
        cmocka_unit_test(competitors_are_summed_by_name_and_ranked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
