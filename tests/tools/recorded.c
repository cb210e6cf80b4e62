/* The program that the tests record: 100 frames of 200 zones, and then what its argument says. */
#include "base/system.h"

#include <kerf/meter.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { FRAMES = 100, ZONES = 200, PEAK_BODIES = 1000, BUSY_THREADS = 8, BUSY_NS = 600000000 };

/* Longer than a program may draw nothing for: when it is interrupted, and when it ends well. */
#define STALL_NS UINT64_C(1200000000)
#define IDLE_NS UINT64_C(2200000000)

static void run_frames(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int zone = 0; zone < ZONES; zone++) {
            KERF_ZONE_AS(KERF_PHYSICS, "step");
        }
        KERF_GAUGE("bodies", "count", frame + PEAK_BODIES);
        KERF_GAUGE("bodies", "count", frame);
        KERF_FRAME();
    }
}

static uint64_t thread_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

/* It sleeps in a zone, and then between two. */
static void nap_and_work(void)
{
    enum { STRETCH_NS = 20000000 };
    KERF_ZONE_BEGIN("nap");
    kerf_sleep_ns(STRETCH_NS);
    KERF_ZONE_END();
    kerf_sleep_ns(STRETCH_NS);
    KERF_ZONE_BEGIN("work");
    const uint64_t start = thread_ns();
    while (thread_ns() < start + STRETCH_NS) {
    }
    KERF_GAUGE("work", "ns", thread_ns() - start);
    KERF_ZONE_END();
    KERF_FRAME();
}

static void *spin(void *unused)
{
    for (uint64_t end = kerf_now_ns() + BUSY_NS; kerf_now_ns() < end;) {
    }
    return unused;
}

static void spin_on_threads(void)
{
    pthread_t threads[BUSY_THREADS];
    int count = 0;
    while (count < BUSY_THREADS && pthread_create(&threads[count], NULL, spin, NULL) == 0) {
        count++;
    }
    while (count > 0) {
        pthread_join(threads[--count], NULL);
    }
}

static void die_in_zones(int number)
{
    KERF_ZONE("outer");
    KERF_ZONE("inner");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL); /* a sanitizer has its own handler */
    raise(number);
}

int main(int argc, char **argv)
{
    const char *ending = argc > 1 ? argv[1] : "";
    int level = strcmp(ending, "detail") == 0 ? KERF_METER_DETAIL : KERF_METER_RELEASE;
    if (kerf_meter_start_at(level, NULL) != KERF_OK) {
        return 1;
    }
    run_frames();
    if (strcmp(ending, "kill") == 0 || strcmp(ending, "segv") == 0) {
        die_in_zones(*ending == 'k' ? SIGKILL : SIGSEGV);
    } else if (strcmp(ending, "spin") == 0) {
        spin(NULL);
    } else if (strcmp(ending, "nap") == 0) {
        nap_and_work();
    } else if (strcmp(ending, "threads") == 0) {
        spin_on_threads();
    } else if (strcmp(ending, "idle") == 0) {
        KERF_ZONE_AS(KERF_WAIT, "idle");
        kerf_sleep_ns(IDLE_NS);
    } else if (strcmp(ending, "wait") == 0 || strcmp(ending, "stall") == 0) {
        kerf_sleep_ns(*ending == 's' ? STALL_NS : 0);
        signal(SIGINT, SIG_DFL);
        puts("ready");
        fflush(stdout);
        getchar();
    }
    return kerf_meter_stop() != KERF_OK;
}
