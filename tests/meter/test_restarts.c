/* A meter that is stopped and started again reuses its addresses, when that is safe. */
#include "base/thread.h"
#include "meter/state.h"
#include "support/support.h"

#include <stdio.h>

#ifdef __linux__
#include <sys/stat.h>
#include <unistd.h>
#endif

enum { RESTARTS = 40 };

static const kerf_meter_options small = {.max_threads = 4, .ring_events = 256};

/* Returns where its memory is. */
static const void *start(const kerf_meter_options *options)
{
    assert_ok(kerf_meter_start(options));
    return kerf_meter.mapping;
}

static void count_a_job(void *unused)
{
    (void)unused;
    KERF_ZONE("job");
    KERF_COUNT("jobs", "", 1);
}

static void count_on_a_thread(void)
{
    kerf_thread thread;
    assert_true(kerf_thread_start(&thread, count_a_job, NULL));
    kerf_thread_join(&thread);
}

static void each_start_has_the_same_addresses_and_fresh_figures(void **state)
{
    (void)state;
    const void *first = start(NULL);
    for (int i = 0; i < RESTARTS; i++) {
        count_a_job(NULL);
        count_on_a_thread();
        KERF_FRAME();
        assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_CUMULATIVE, "jobs").value,
                         2);
        assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_ZONE, "job").count, 1);
        assert_ok(kerf_meter_stop());
        assert_ptr_equal(start(i % 2 ? NULL : &small), first);
    }
    assert_ok(kerf_meter_stop());
}

static kerf_lock gate;
static int stage;

static void reach_stage(int next)
{
    kerf_lock_acquire(&gate);
    stage = next;
    kerf_lock_broadcast(&gate, KERF_HAS_WORK);
    kerf_lock_release(&gate);
}

static void wait_for_stage(int wanted)
{
    kerf_lock_acquire(&gate);
    while (stage < wanted) {
        kerf_lock_wait(&gate, KERF_HAS_WORK);
    }
    kerf_lock_release(&gate);
}

static void idle_in_a_zone(void *unused)
{
    (void)unused;
    KERF_ZONE("idle");
    reach_stage(1);
    wait_for_stage(2);
}

static void an_idle_thread_holds_one_start_and_no_more(void **state)
{
    (void)state;
    kerf_thread thread;
    kerf_lock_init(&gate);
    const void *held = start(&small);
    assert_true(kerf_thread_start(&thread, idle_in_a_zone, NULL));
    wait_for_stage(1);
    assert_ok(kerf_meter_stop());
    const void *second = start(&small);
    assert_ptr_not_equal(second, held);
    for (int i = 0; i < RESTARTS; i++) {
        assert_ok(kerf_meter_stop());
        assert_ptr_equal(start(&small), second);
    }
    reach_stage(2);
    kerf_thread_join(&thread);
    assert_ok(kerf_meter_stop());
    assert_ptr_equal(start(NULL), held); /* the second is too small */
    assert_ok(kerf_meter_stop());
}

#ifdef __linux__
static void a_descriptor_that_the_program_took_over_is_left_alone(void **state)
{
    (void)state;
    FILE *own = tmpfile();
    int lowest_free = dup(fileno(own));
    assert_int_equal(close(lowest_free), 0);
    start(&small);
    assert_int_equal(dup2(fileno(own), lowest_free), lowest_free);
    count_on_a_thread();
    assert_ok(kerf_meter_stop());
    struct stat facts;
    assert_int_equal(fstat(lowest_free, &facts), 0);
    assert_int_equal(facts.st_size, 0);
    assert_int_equal(close(lowest_free), 0);
    assert_int_equal(fclose(own), 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_start_has_the_same_addresses_and_fresh_figures),
        cmocka_unit_test(an_idle_thread_holds_one_start_and_no_more),
#ifdef __linux__
        cmocka_unit_test(a_descriptor_that_the_program_took_over_is_left_alone),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
