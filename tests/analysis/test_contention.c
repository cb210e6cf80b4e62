#include "support/support.h"

#include "analysis/record/rivals.h"
#include "analysis/verdict.h"

#define MS UINT64_C(1000000)

static kerf_verdict judge(uint64_t run_ms, uint64_t wait_ms, uint64_t others_ms)
{
    kerf_contention contention = {0};
    kerf_contention_add(&contention,
                        &(kerf_load){600 * MS, run_ms * MS, wait_ms * MS, others_ms * MS});
    return kerf_judge(&contention, false);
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

static void unmeasured_is_not_clean(void **state)
{
    (void)state;
    assert_int_equal(kerf_judge(&(kerf_contention){0}, false), KERF_VERDICT_UNKNOWN);
    assert_int_equal(kerf_judge(&(kerf_contention){0}, true), KERF_VERDICT_INSTRUMENTED);
}

static void rivals_are_summed_by_name_and_ranked(void **state)
{
    (void)state;
    kerf_rivals rivals = {0};
    kerf_rivals_add(&rivals, "ld", 30 * MS);
    kerf_rivals_add(&rivals, "cc1", 20 * MS);
    kerf_rivals_add(&rivals, "idle", 0);
    kerf_rivals_add(&rivals, "cc1", 20 * MS);
    char text[KERF_RIVALS_TEXT_SIZE];
    assert_string_equal(kerf_rivals_text(&rivals, text), "cc1 (40 ms), ld (30 ms)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(waiting_counts_only_while_others_run),
                                       cmocka_unit_test(unmeasured_is_not_clean),
                                       cmocka_unit_test(rivals_are_summed_by_name_and_ranked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
