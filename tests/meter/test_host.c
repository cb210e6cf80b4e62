/* Threads, fork, captures and the flight recorder. */
#include "base/file.h"
#include "base/process.h"
#include "base/raw_output.h"
#include "base/thread.h"
#include "decode.h"
#include "meter/flight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#define HAS_FORK
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { THREADS = 64, ZONES = 300 };

static kerf_lock gate;
static int running;

static void wait_until_all_run(void)
{
    kerf_lock_acquire(&gate);
    if (++running == THREADS) {
        kerf_lock_broadcast(&gate, KERF_HAS_WORK);
    }
    while (running < THREADS) {
        kerf_lock_wait(&gate, KERF_HAS_WORK);
    }
    kerf_lock_release(&gate);
}

static void work(void *waits)
{
    kerf_meter_name_thread("worker");
    if (waits) {
        wait_until_all_run();
    }
    for (int i = 0; i < ZONES; i++) {
        KERF_ZONE("job");
        KERF_COUNT("jobs", "jobs", 1);
    }
    kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_CUMULATIVE, "jobs");
    KERF_ZONE_BEGIN("forgotten");
}

static void many_threads_lose_nothing(void **state)
{
    (void)state;
    kerf_thread threads[THREADS];
    kerf_lock_init(&gate);
    assert_ok(kerf_meter_start(
        &(kerf_meter_options){.ring_events = 1024, .capture_path = "threads.kerf"}));
    for (int i = 0; i < THREADS; i++) {
        assert_true(kerf_thread_start(&threads[i], work, &gate));
    }
    int64_t workers_ns = 0;
    for (int i = 0; i < THREADS; i++) {
        kerf_thread_join(&threads[i]);
        KERF_FRAME();
        kerf_figure job = kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_ZONE, "job");
        assert_int_equal(job.count + job.value, 0);
        workers_ns += job.workers_ns;
    }
    assert_true(workers_ns > 0);
    assert_ok(kerf_meter_stop());
    decoded *d = decode_file("threads.kerf");
    assert_true(d->has_end);
    assert_true(d->lost == 0);
    assert_true(d->frames == THREADS);
    assert_int_equal(decoded_named(d, "job")->ends, THREADS * ZONES);
    assert_int_equal(decoded_named(d, "jobs")->value, THREADS * ZONES);
    assert_non_null(strstr(d->info, "unbalanced_zones=64\n"));
    free(d);
}

static void short_lived_threads_share_a_ring(void **state)
{
    (void)state;
    assert_ok(kerf_meter_start(&(kerf_meter_options){.max_threads = 2}));
    for (int i = 0; i < 200; i++) {
        kerf_thread thread;
        assert_true(kerf_thread_start(&thread, work, NULL));
        kerf_thread_join(&thread);
    }
    KERF_FRAME();
    kerf_summary summary;
    kerf_meter_read(KERF_LAST_FRAME, &summary, NULL, 0);
    assert_int_equal(summary.refused_threads, 0);
    assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_CUMULATIVE, "jobs").value,
                     200 * ZONES);
    assert_ok(kerf_meter_stop());
}

static uint64_t stand_still(void *unused)
{
    (void)unused;
    return 0;
}

/* The reader races a writer that laps it, and must still account for every event. With a thread
 * clock of its own, a zone that is preempted adds no further events. */
static void what_a_small_ring_loses_is_counted(void **state)
{
    (void)state;
    assert_ok(kerf_meter_start(&(kerf_meter_options){
        .ring_events = 64, .capture_path = "lossy.kerf", .thread_clock = stand_still}));
    for (int i = 0; i < 300000; i++) {
        KERF_ZONE("flood");
    }
    assert_ok(kerf_meter_stop());
    decoded *d = decode_file("lossy.kerf");
    const decoded_name *flood = decoded_named(d, "flood");
    assert_true(d->lost > 0);
    assert_in_range(flood->begins + flood->ends + d->lost, 600000,
                    600002); /* two name the thread */
    free(d);
}

#ifdef HAS_FORK
static void a_child_of_fork_leaves_its_parent_alone(void **state)
{
    (void)state;
    assert_ok(kerf_meter_start(NULL));
    KERF_ZONE_BEGIN("forking");
    pid_t child = fork();
    KERF_ZONE_END();
    KERF_COUNT("steps", "", 1);
    KERF_FRAME();
    if (child == 0) {
        bool was_stopped = kerf_meter_frame_number() == 0 && kerf_meter_start(NULL) == KERF_OK;
        KERF_FRAME();
        _exit(was_stopped && kerf_meter_frame_number() == 1 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    KERF_FRAME();
    assert_int_equal(kerf_meter_frame_number(), 2);
    assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_CUMULATIVE, "steps").value, 1);
    assert_ok(kerf_meter_stop());
}
#endif

static void a_long_frame_saves_the_past(void **state)
{
    (void)state;
    static uint64_t now_ms;
    (void)remove("hitch-40.kerf");
    assert_ok(kerf_meter_start(&(kerf_meter_options){.flight_ns = 600000000000,
                                                     .hitch_ns = 50000000,
                                                     .hitch_path = "hitch.kerf",
                                                     .clock = simulated_clock,
                                                     .clock_user = &now_ms,
                                                     .ticks_per_second = 1000}));
    for (int frame = 0; frame < 60; frame++) {
        KERF_ZONE_BEGIN("step");
        now_ms += frame % 40 == 0 ? 80 : 16;
        KERF_ZONE_END();
        KERF_FRAME();
    }
    assert_ok(kerf_meter_save("asked.kerf"));
    assert_int_equal(kerf_meter_save("no/such/folder.kerf"), KERF_IO_ERROR);
    assert_ok(kerf_meter_stop());
    decoded *hitch = decode_file("hitch-40.kerf"), *asked = decode_file("asked.kerf");
    assert_true(hitch->has_end);
    assert_true(hitch->last_frame >= 40);
    assert_int_equal(asked->frames, 60);
    assert_int_equal(decoded_named(asked, "step")->total_ns,
                     (58 * 16 + 2 * 80) * UINT64_C(1000000));
    assert_int_equal(kerf_file_stamp("hitch-0.kerf"), 0);
    free(hitch);
    free(asked);
}

static void check_next(void *user, kerf_block_type type, const uint8_t *payload, uint32_t size)
{
    int *seen = user; /* the last byte, and the bytes in all */
    assert_true(type == KERF_BLOCK_EVENTS);
    assert_true(payload[0] == payload[size - 1]);
    assert_true(seen[1] == 0 || payload[0] == (uint8_t)(seen[0] + 1));
    seen[0] = payload[0];
    seen[1] += (int)size + 16;
}

static void the_past_is_the_newest_that_fits(void **state)
{
    (void)state;
    static uint8_t bytes[2000], payload[300];
    kerf_flight flight = {bytes, .capacity = sizeof bytes};
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint32_t size = 1 + random_below(&seed, sizeof payload);
        kerf_flight_add(&flight, (uint64_t)i, memset(payload, i, size), size);
        int all[2] = {0, 0}, newest[2] = {0, 0};
        kerf_flight_replay(&flight, 0, check_next, all);
        kerf_flight_replay(&flight, (uint64_t)i, check_next, newest);
        assert_true(all[0] == i % 256);
        assert_true(i < 50 || all[1] > 1300);
        assert_int_equal(newest[1], size + 16);
    }
}

static void failures_are_reported_and_harmless(void **state)
{
    (void)state;
    assert_int_equal(kerf_meter_start(&(kerf_meter_options){.capture_path = "no/such/folder.kerf"}),
                     KERF_IO_ERROR);
    assert_int_equal(kerf_meter_start(&(kerf_meter_options){.max_names = 5000}), KERF_TOO_LARGE);
    assert_int_equal(kerf_meter_read(KERF_LAST_FRAME, NULL, NULL, 0), KERF_UNAVAILABLE);
    assert_ok(kerf_meter_start(NULL));
    assert_int_equal(kerf_meter_start(NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_meter_save("off.kerf"), KERF_BAD_ARGUMENT);
    KERF_FRAME();
    assert_int_equal(kerf_meter_frame_number(), 1);
    assert_ok(kerf_meter_stop());
    assert_int_equal(kerf_crc32(0, "123456789", 9), 0xcbf43926);
}

#ifdef __linux__
static void a_full_disk_is_reported_at_the_end(void **state)
{
    (void)state;
    assert_int_equal(setenv("KERF_CAPTURE", "/dev/full", 1), 0);
    assert_ok(kerf_meter_start(NULL));
    assert_int_equal(unsetenv("KERF_CAPTURE"), 0);
    KERF_FRAME();
    assert_int_equal(kerf_meter_frame_number(), 1);
    assert_int_equal(kerf_meter_stop(), KERF_IO_ERROR);
}

static void a_save_survives_a_capture_that_nobody_reads(void **state)
{
    (void)state;
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_ok(kerf_meter_start(&(kerf_meter_options){.capture_path = path, .flight_ns = 1 << 30}));
    close(ends[0]);
    KERF_FRAME();
    assert_ok(kerf_meter_save("past.kerf"));
    assert_int_equal(kerf_meter_stop(), KERF_IO_ERROR);
    assert_int_equal(close(ends[1]) | remove("past.kerf"), 0);
}
#endif

#ifndef __EMSCRIPTEN__ /* which has no file locks */
static void a_capture_in_use_is_left_alone(void **state)
{
    (void)state;
    kerf_raw_output parents;
    assert_int_equal(kerf_raw_output_open(&parents, "taken.kerf"), 0);
    assert_ok(kerf_meter_start(&(kerf_meter_options){.capture_path = "taken.kerf"}));
    KERF_FRAME();
    assert_ok(kerf_meter_stop());
    assert_int_equal(kerf_raw_output_close(&parents), 0);
    char path[32];
    (void)snprintf(path, sizeof path, "taken-%u.kerf", (unsigned)kerf_process_id());
    decoded *d = decode_file(path);
    assert_true(d->has_end);
    assert_true(d->frames == 1);
    assert_int_equal(remove(path), 0);
    free(d);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_lose_nothing),
        cmocka_unit_test(short_lived_threads_share_a_ring),
        cmocka_unit_test(what_a_small_ring_loses_is_counted),
#ifdef HAS_FORK
        cmocka_unit_test(a_child_of_fork_leaves_its_parent_alone),
#endif
#ifdef __linux__
        cmocka_unit_test(a_full_disk_is_reported_at_the_end),
        cmocka_unit_test(a_save_survives_a_capture_that_nobody_reads),
#endif
#ifndef __EMSCRIPTEN__
        cmocka_unit_test(a_capture_in_use_is_left_alone),
#endif
        cmocka_unit_test(a_long_frame_saves_the_past),
        cmocka_unit_test(the_past_is_the_newest_that_fits),
        cmocka_unit_test(failures_are_reported_and_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
