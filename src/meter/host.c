/* Starting and stopping under an operating system. Only on Linux can others read the memory. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create and gettid */

#include "base/file.h"
#include "base/system.h"
#include "meter/recorder.h"
#include "meter/state.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CALIBRATION_NS = 2000000 };

static struct {
    pthread_mutex_t lock; /* for starting, stopping and saving */
    pthread_once_t once;
    pthread_key_t thread_end;
    uint32_t starts;
    char *memory; /* NULL if it is the caller's */
    size_t bytes;
    int file;
    kerf_recorder *recorder;
    bool is_recorded; /* by another process */
} host = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_ONCE_INIT, .file = -1};

static uint64_t thread_id(void)
{
#ifdef __linux__
    return (uint64_t)gettid();
#else
    static _Atomic uint64_t last;
    return ++last;
#endif
}

/* Claiming the space first makes a full disk an error here, and not a signal in some zone. */
static bool prepare(void *part, size_t bytes)
{
    if (host.file >= 0 &&
        posix_fallocate(host.file, (char *)part - host.memory, (off_t)bytes) != 0) {
        return false;
    }
    memset(part, 0, bytes);
    return true;
}

static void watch_thread(void)
{
    pthread_setspecific(host.thread_end, &host);
}

static void end_thread(void *unused)
{
    (void)unused;
    kerf_meter_detach();
}

static bool read_second_number(const char *path, uint64_t *number)
{
    char text[128] = "", *rest;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool was_read = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0) {
        close(file);
    }
    (void)strtoull(text, &rest, 10);
    *number = strtoull(rest, NULL, 10);
    return was_read;
}

static bool resident_bytes(uint64_t *bytes)
{
    bool was_read = read_second_number("/proc/self/statm", bytes);
    *bytes *= (uint64_t)sysconf(_SC_PAGESIZE);
    return was_read;
}

/* Only a capture has a use for it. */
static bool queued_ns(uint64_t *total)
{
    return (host.recorder || host.is_recorded) &&
           read_second_number("/proc/thread-self/schedstat", total);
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

/* The cycle counter at a moment of the system's clock, from the tightest of a few tries. */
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

static int create_file(void)
{
    const char *folder = getenv(KERF_RECORD_VARIABLE);
    char path[KERF_PATH_SIZE];
    int file = -1;
    /* After exec the process id is the same, and the count starts again. */
    for (int tries = 0; folder && file < 0 && tries < 64; tries++) {
        (void)snprintf(path, sizeof path, "%s/%s-%d-%u", folder, KERF_MAPPING_NAME, getpid(),
                       host.starts++);
        file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
#ifdef __linux__
    file = file >= 0 ? file : memfd_create(KERF_MAPPING_NAME, MFD_CLOEXEC);
#endif
    return file;
}

/* Another thread may be in the middle of a zone, so the addresses stay valid, with nothing behind
 * them. */
static void retire_memory(void)
{
    if (host.memory) {
        (void)mmap(host.memory, host.bytes, PROT_READ | PROT_WRITE,
                   MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (host.file >= 0) {
        close(host.file);
    }
    host.memory = NULL;
    host.file = -1;
}

static void *map_memory(const kerf_mapping *plan)
{
    host.bytes = (size_t)plan->bytes;
    host.file = create_file();
    bool has_size = host.file < 0 || ftruncate(host.file, (off_t)host.bytes) == 0;
    int sharing = host.file >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
    void *memory = has_size ? mmap(NULL, host.bytes, PROT_READ | PROT_WRITE, sharing, host.file, 0)
                            : MAP_FAILED;
    host.memory = memory == MAP_FAILED ? NULL : memory;
    if (!host.memory || !prepare(host.memory, (size_t)(plan->rings_at + plan->ring_bytes))) {
        retire_memory();
    }
    return host.memory;
}

static void before_fork(void)
{
    pthread_mutex_lock(&host.lock);
    kerf_meter_lock();
}

static void after_fork(void)
{
    kerf_meter_unlock();
    pthread_mutex_unlock(&host.lock);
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
    (void)kerf_meter_stop();
}

static void install_handlers(void)
{
    pthread_key_create(&host.thread_end, end_thread);
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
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
    static const kerf_host calls = {thread_id,      prepare,   watch_thread,
                                    resident_bytes, queued_ns, frame_ended};
    if (!o->clock) {
        o->clock = KERF_HAS_CYCLES ? NULL : read_clock;
        o->ticks_per_second = KERF_HAS_CYCLES ? cycles_per_second() : 1000000000;
        o->clock_bits = 64;
    }
    kerf_mapping plan;
    size_t bytes = kerf_meter_plan(o, &plan);
    if (bytes == 0 || kerf_meter_is_running()) {
        return KERF_BAD_ARGUMENT;
    }
    void *memory = o->memory ? memset(o->memory, 0, bytes) : map_memory(&plan);
    if (!memory) {
        return KERF_NO_MEMORY;
    }
    host.is_recorded = getenv(KERF_RECORD_VARIABLE) != NULL;
    plan.level = (uint32_t)level;
    plan.process_id = (uint32_t)getpid();
#ifdef KERF_TRACY
    plan.is_instrumented = 1;
#endif
    plan.start_ns = kerf_now_ns();
    kerf_meter_open(o, &plan, memory, &calls);
    kerf_meter_writer();
    bool records = o->capture_path || o->flight_ns || o->hitch_ns;
    kerf_status status =
        records ? kerf_recorder_start(&kerf_meter.view, o, &host.recorder) : KERF_OK;
    if (status != KERF_OK) {
        stop();
    }
    return status;
}

kerf_status kerf_meter_start_at(int level, const kerf_meter_options *options)
{
    kerf_meter_options given = options ? *options : (kerf_meter_options){0};
    const char *path = getenv("KERF_CAPTURE");
    given.capture_path = path && *path ? path : given.capture_path;
    pthread_once(&host.once, install_handlers);
    pthread_mutex_lock(&host.lock);
    kerf_status status = start(level, &given);
    pthread_mutex_unlock(&host.lock);
    return status;
}

kerf_status kerf_meter_stop(void)
{
    pthread_mutex_lock(&host.lock);
    kerf_status status = stop();
    pthread_mutex_unlock(&host.lock);
    return status;
}

kerf_status kerf_meter_save(const char *path)
{
    pthread_mutex_lock(&host.lock);
    kerf_status status = kerf_recorder_save(host.recorder, path);
    pthread_mutex_unlock(&host.lock);
    return status;
}
