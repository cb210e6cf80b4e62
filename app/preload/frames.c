/* Each swap ends a frame of its window. */
#include "preload.h"

#include <kerf/meter.h>

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* Under the windows' lock. */
static struct {
    uint64_t start_ns;
    bool has_meter;
    uint32_t first_window; /* the lowest that has had a frame, or 0 */
    allocations at_last_frame;
    allocations at_frame_of[KERF_MAX_WINDOWS + 1];
} process;

static _Atomic uint64_t first_window_frames;

static PER_THREAD struct {
    uint32_t depth, driver_depth; /* of the swaps under way */
    uint64_t driver_entered_ns;
    uint64_t left_out_ns; /* of its time on a processor: in the driver, and before the start */
    uint64_t work_ns;     /* the rest of that time, as of its last frame */
} thread;

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The meter's thread clock. The meter would leave out all of the swap's wait zone, but only the
 * driver's part is waiting: SDL may draw the whole frame in its own part. So this clock stands
 * still in the zone, and has caught up by the end of the frame. */
static uint64_t read_work(void *unused)
{
    (void)unused;
    return thread.work_ns;
}

static void reset_timing(void)
{
    allocations before = allocations_so_far();
    process = (__typeof__(process)){read_ns(CLOCK_MONOTONIC), .at_last_frame = before};
    thread.left_out_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);
    thread.work_ns = 0;
}

/* After a fork the meter is stopped in the child, which starts one of its own if it draws. */
static void start_in_child(void)
{
    forget_all_windows();
    forget_gl_context(0);
    first_window_frames = 0;
    reset_timing();
}

void start_timing(void)
{
    /* A library's constructor may have drawn already. */
    if (!process.has_meter) {
        reset_timing();
    }
    pthread_atfork(NULL, NULL, start_in_child);
}

/* Only a process that draws gets a meter, and its first frame reaches back to the process's start.
 * Should the meter fail, the program runs unmeasured. */
static void start_meter(void)
{
    uint64_t start_up_ns = process.start_ns ? read_ns(CLOCK_MONOTONIC) - process.start_ns : 0;
    process.has_meter = true;
    /* Under `kerf record`, any KERF_CAPTURE is meant for a meter of the program's own. */
    (void)kerf_meter_start(
        &(kerf_meter_options){.capture_path = getenv("KERF_RECORD_FOLDER") ? "" : NULL,
                              .thread_clock = read_work,
                              .start_up_ns = start_up_ns});
}

void begin_swap(bool is_in_driver)
{
    if (thread.depth++ == 0) {
        lock_windows();
        if (!process.has_meter) {
            start_meter();
        }
        KERF_ZONE_BEGIN_AS(KERF_WAIT, "swap");
        unlock_windows();
    }
    if (is_in_driver && thread.driver_depth++ == 0) {
        thread.driver_entered_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);
    }
}

static void count_allocations(allocations since, allocations now)
{
    /* The meter has itself allocated by now, so none means that the executable has its own malloc.
     */
    if (now.count == 0) {
        KERF_COUNTER_UNAVAILABLE(PER_FRAME, "allocations", "calls");
        KERF_COUNTER_UNAVAILABLE(PER_FRAME, "allocated_bytes", "bytes");
    } else {
        KERF_FRAME_COUNT("allocations", "calls", now.count - since.count);
        KERF_FRAME_COUNT("allocated_bytes", "bytes", now.bytes - since.bytes);
    }
}

static void end_frame(surface shown)
{
    bool is_first;
    uint32_t window = window_of(shown, &is_first);
    if (process.first_window == 0 || window < process.first_window) {
        process.first_window = window;
        first_window_frames = 0;
    }
    allocations now = allocations_so_far();
    count_allocations(is_first ? process.at_last_frame : process.at_frame_of[window], now);
    process.at_last_frame = process.at_frame_of[window] = now;
    thread.work_ns = read_ns(CLOCK_THREAD_CPUTIME_ID) - thread.left_out_ns;
    KERF_WINDOW_FRAME(window);
    first_window_frames += window == process.first_window;
}

uint64_t frame_under_way(void)
{
    return first_window_frames;
}

void report_gpu_time(uint64_t frame, uint64_t nanoseconds)
{
    /* Once the first window has closed, its last frame never ends. */
    if (frame < frame_under_way()) {
        KERF_GPU_PASS("frame", frame, nanoseconds);
    }
}

void end_swap(bool is_in_driver, surface shown)
{
    if (is_in_driver && --thread.driver_depth == 0) {
        thread.left_out_ns += read_ns(CLOCK_THREAD_CPUTIME_ID) - thread.driver_entered_ns;
    }
    if (--thread.depth == 0) {
        KERF_ZONE_END();
        lock_windows();
        end_frame(shown);
        unlock_windows();
    }
}
