/* Starting and stopping under an operating system. Only on Linux can others read the memory. */
#include "base/process.h"
#include "base/region.h"
#include "base/system.h"
#include "base/thread.h"
#include "base/thread_time.h"
#include "meter/recorder.h"
#include "meter/state.h"

#include <stdlib.h>
#include <string.h>

enum { CALIBRATION_NS = 2000000 };

/* A thread may be inside a zone call when the meter stops, and that call makes no further check.
 * So the memory of a start is never unmapped. It is reference-counted, and a later start reuses
 * it once the count is zero. A thread drops its reference when it next calls the meter, or
 * exits. */
typedef struct memory {
    struct memory *next;
    kerf_region region;
    uint64_t reference_count;
} memory;

static struct {
    kerf_lock lock; /* for starting, stopping and saving */
    kerf_once_flag once;
    kerf_thread_exit_hook thread_exit_hook;
    memory *memories; /* a list of all that there have been */
    memory *in_use;   /* NULL: it is stopped, or the memory is the caller's */
    kerf_recorder *recorder;
    bool is_recorded; /* by another process */
} host = {.lock.mutex = KERF_MUTEX_INITIALIZER, .once = KERF_ONCE_INITIALIZER};

static bool prepare(void *part, size_t bytes)
{
    return !host.in_use || kerf_region_prepare(&host.in_use->region, part, bytes);
}

static void watch_thread(void)
{
    kerf_thread_exit_hook_attach(&host.thread_exit_hook);
}

/* Only a capture has a use for it. */
static bool queued_ns(uint64_t *total)
{
    return (host.recorder || host.is_recorded) && kerf_run_queue_ns(total);
}

static void frame_ended(uint64_t number, uint64_t interval_ns)
{
    if (host.recorder) {
        kerf_recorder_note_frame(host.recorder, number, interval_ns);
    }
}

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return kerf_now_ns();
}

/* Reads the cycle counter and the system's clock at the same moment. Of several tries it keeps
 * the one that took least time. */
static uint64_t paired_cycles(uint64_t *ns)
{
    uint64_t cycles = 0, tightest = UINT64_MAX;
    for (int i = 0; i < 8; i++) {
        uint64_t before = kerf_now_ns(), between = KERF_CYCLES(), gap = kerf_now_ns() - before;
        if (gap < tightest) {
            tightest = gap;
            cycles = between;
            *ns = before + gap / 2;
        }
    }
    return cycles;
}

static uint64_t cycles_per_second(void)
{
    static uint64_t rate;
    if (rate == 0) {
        uint64_t start_ns = 0, end_ns = 0, start = paired_cycles(&start_ns);
        while (kerf_now_ns() < start_ns + CALIBRATION_NS) {
            kerf_sleep_ns(CALIBRATION_NS);
        }
        uint64_t cycles = paired_cycles(&end_ns) - start;
        rate = (uint64_t)((double)cycles * 1e9 / (double)(end_ns - start_ns));
    }
    return rate;
}

static uint64_t read_thread_clock(void *unused)
{
    (void)unused;
    return kerf_thread_time_ns(KERF_HAS_CYCLES ? cycles_per_second() : 0);
}

/* Finds unreferenced memory that is large enough, or adds a new entry. NULL: out of memory. */
static memory *find_memory(size_t bytes)
{
    for (memory *old = host.memories; old; old = old->next) {
        bool fits = old->region.size == 0 || old->region.size >= bytes;
        if (fits && KERF_LOAD(&old->reference_count) == 0) {
            return old;
        }
    }
    memory *added = calloc(1, sizeof *added);
    if (added) {
        added->next = host.memories;
        host.memories = added;
    }
    return added;
}

static void retire_memory(void)
{
    if (host.in_use) {
        kerf_region_retire(&host.in_use->region);
    }
    host.in_use = NULL;
}

static void *map_memory(const kerf_mapping *plan)
{
    memory *found = find_memory((size_t)plan->bytes);
    if (!found || !kerf_region_create(&found->region, (size_t)plan->bytes,
                                      getenv(KERF_RECORD_VARIABLE), KERF_MAPPING_NAME)) {
        return NULL;
    }
    host.in_use = found;
    if (!prepare(found->region.bytes, (size_t)(plan->rings_at + plan->ring_bytes))) {
        retire_memory();
        return NULL;
    }
    return found->region.bytes;
}

static void before_fork(void)
{
    kerf_lock_acquire(&host.lock);
    kerf_meter_lock();
}

static void after_fork(void)
{
    kerf_meter_unlock();
    kerf_lock_release(&host.lock);
}

/* The memory is the parent's, and must not be written. */
static void after_fork_in_child(void)
{
    kerf_meter.epoch += kerf_meter.epoch & 1;
    if (host.recorder) {
        kerf_recorder_abandon(host.recorder);
    }
    host.recorder = NULL;
    retire_memory();
    after_fork();
}

static void stop_at_exit(void)
{
#ifndef __EMSCRIPTEN__ /* where waiting for the recorder at exit never ends */
    (void)kerf_meter_stop();
#endif
}

static void install_handlers(void)
{
    kerf_thread_exit_hook_create(&host.thread_exit_hook, kerf_meter_detach);
    kerf_at_fork(before_fork, after_fork, after_fork_in_child);
    (void)atexit(stop_at_exit);
}

static kerf_status stop(void)
{
    kerf_meter_close();
    kerf_status status = host.recorder ? kerf_recorder_stop(host.recorder) : KERF_OK;
    host.recorder = NULL;
    retire_memory();
    return status;
}

static kerf_status start(int level, kerf_meter_options *o)
{
    kerf_host calls = {.thread_id = kerf_thread_id,
                       .prepare = prepare,
                       .watch_thread = watch_thread,
                       .resident_bytes = kerf_resident_bytes,
                       .queued_ns = queued_ns,
                       .frame_ended = frame_ended};
    if (!o->clock) {
        bool is_fine = kerf_thread_time_is_fine(KERF_HAS_CYCLES ? cycles_per_second() : 0);
        calls.thread_clock = is_fine ? read_thread_clock : NULL;
        o->clock = KERF_HAS_CYCLES ? NULL : read_clock;
        o->ticks_per_second = KERF_HAS_CYCLES ? cycles_per_second() : 1000000000;
        o->clock_bits = 64;
    }
    kerf_mapping plan;
    kerf_status status = kerf_meter_is_running() ? KERF_BAD_ARGUMENT : kerf_meter_plan(o, &plan);
    if (status != KERF_OK) {
        return status;
    }
    kerf_meter_writer(); /* this thread lets go of the last start's memory */
    void *bytes = o->memory ? memset(o->memory, 0, (size_t)plan.bytes) : map_memory(&plan);
    if (!bytes) {
        return KERF_NO_MEMORY;
    }
    calls.reference_count = host.in_use ? &host.in_use->reference_count : NULL;
    host.is_recorded = getenv(KERF_RECORD_VARIABLE) != NULL;
    plan.level = (uint32_t)level;
    plan.process_id = kerf_process_id();
#ifdef KERF_TRACY
    plan.is_instrumented = 1;
#endif
    plan.start_ns = kerf_now_ns();
    kerf_meter_open(o, &plan, bytes, &calls);
    kerf_meter_writer();
    bool records = o->capture_path || o->flight_ns || o->hitch_ns;
    status = records ? kerf_recorder_start(&kerf_meter.view, o, &host.recorder) : KERF_OK;
    if (status != KERF_OK) {
        stop();
    }
    return status;
}

kerf_status kerf_meter_start_at(int level, const kerf_meter_options *options)
{
    kerf_meter_options given = options ? *options : (kerf_meter_options){0};
    const char *path = getenv("KERF_CAPTURE");
    if (given.capture_path && !*given.capture_path) {
        given.capture_path = NULL;
    } else if (path && *path) {
        given.capture_path = path;
    }
    kerf_once(&host.once, install_handlers);
    kerf_lock_acquire(&host.lock);
    kerf_status status = start(level, &given);
    kerf_lock_release(&host.lock);
    return status;
}

kerf_status kerf_meter_stop(void)
{
    kerf_lock_acquire(&host.lock);
    kerf_status status = stop();
    kerf_lock_release(&host.lock);
    return status;
}

kerf_status kerf_meter_save(const char *path)
{
    kerf_lock_acquire(&host.lock);
    kerf_status status = kerf_recorder_save(host.recorder, path);
    kerf_lock_release(&host.lock);
    return status;
}
