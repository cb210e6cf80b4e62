/* The program that the tests sample: sampled FRAMES [zones|thread|more]. A frame spends 70% and 30%
 * of its time in two functions, and every 50th also calls a third. */
#include <kerf/meter.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NOT_INLINED __attribute__((noinline))

enum { HITCH_PERIOD = 50, STEPS_IN_A_TENTH = 100000 };

static _Thread_local volatile uint64_t result;

/* The seeds differ, so that the compiler cannot merge the functions. */
static inline __attribute__((always_inline)) void work(uint64_t seed, int tenths)
{
    for (int i = 0; i < tenths * STEPS_IN_A_TENTH; i++) {
        seed = (seed ^ seed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    }
    result = seed;
}

static NOT_INLINED void simulate(int tenths)
{
    work(1, tenths);
}

static NOT_INLINED void draw(void)
{
    work(2, 3);
}

static NOT_INLINED void decode(void)
{
    work(3, 100);
}

static NOT_INLINED void load_texture(void)
{
    decode();
    result++;
}

/* Its stacks pass through libc and the vDSO. */
static NOT_INLINED void *read_clocks(void *unused)
{
    struct timespec now;
    for (int i = 0; i < 3000000; i++) {
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    return unused;
}

static NOT_INLINED void run_frame(int frame, const char *mode)
{
    if (strcmp(mode, "zones") == 0) {
        KERF_ZONE("physics");
        simulate(7);
    } else {
        simulate(strcmp(mode, "more") == 0 ? 14 : 7);
    }
    draw();
    if (frame % HITCH_PERIOD == HITCH_PERIOD / 2) {
        load_texture();
    }
    KERF_FRAME();
}

int main(int count, char **arguments)
{
    const char *mode = count > 2 ? arguments[2] : "";
    if (strcmp(mode, "thread") == 0) {
        pthread_t thread;
        return pthread_create(&thread, NULL, read_clocks, NULL) || pthread_join(thread, NULL);
    }
    if (count < 2 || kerf_meter_start(NULL) != KERF_OK) {
        return 1;
    }
    KERF_STARTED();
    KERF_FRAME();
    const long frames = strtol(arguments[1], NULL, 10);
    for (int frame = 0; frame < frames; frame++) {
        run_frame(frame, mode);
    }
    kerf_meter_stop();
    return 0;
}
