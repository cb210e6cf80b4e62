/* kerf-meter-cost: what the meter costs the program that it measures. Run it under `kerf record`.
 */
#include "base/system.h"
#include "scenarios.h"
#include "timing.h"

#include <kerf/meter.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#if defined(__x86_64__) || defined(__i386__)
#define READ_COUNTER() __builtin_ia32_rdtsc()
#else
#define READ_COUNTER() kerf_now_ns()
#endif

enum { ZONES_A_FRAME = 2000, FRAMES = 50000, REBUILDS = 41 };

static void check(kerf_status status)
{
    if (status != KERF_OK) {
        (void)fprintf(stderr, "kerf-meter-cost: %s\n", kerf_status_text(status));
        exit(1);
    }
}

static double median(uint64_t *times, uint32_t count)
{
    return (double)bench_summarise(times, count).p50_ns;
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void hear_telemetry(void *user, const kerf_summary *summary)
{
    *(uint64_t *)user += summary->frames;
}

/* Frames of bare reads and frames of zones take turns. Ending the frame counts as the zones' cost.
 */
static void compare_zones(void)
{
    static uint64_t bare[FRAMES], zoned[FRAMES];
    uint64_t heard = 0;
    long early_kib = 0;
    for (int i = 0; i < FRAMES; i++) {
        bare[i] = zoned[i] = 1; /* so that this program's own memory does not grow */
    }
    check(kerf_meter_start(NULL));
    check(kerf_meter_subscribe(hear_telemetry, &heard));
    for (int frame = 0; frame < FRAMES; frame++) {
        uint64_t start = kerf_now_ns();
        for (int i = 0; i < ZONES_A_FRAME; i++) {
            volatile uint64_t begin = READ_COUNTER(), end = READ_COUNTER();
            (void)(begin + end);
        }
        uint64_t middle = kerf_now_ns();
        for (int i = 0; i < ZONES_A_FRAME; i++) {
            KERF_ZONE_BEGIN("empty");
            KERF_ZONE_END();
        }
        KERF_FRAME();
        bare[frame] = middle - start;
        zoned[frame] = kerf_now_ns() - middle;
        early_kib = frame == FRAMES / 10 ? peak_kib() : early_kib;
    }
    printf("%d zones: peak memory %ld KiB after a tenth, %ld KiB after all; telemetry covered %d "
           "frames\n",
           ZONES_A_FRAME * FRAMES, early_kib, peak_kib(), (int)heard);
    check(kerf_meter_stop());
    double reads = median(bare, FRAMES) / ZONES_A_FRAME,
           zone = median(zoned, FRAMES) / ZONES_A_FRAME;
    printf("a zone %.1f ns, two bare reads %.1f ns, ratio %.2f\n", zone, reads, zone / reads);
}

static void compare_rebuilds(const char *name)
{
    uint64_t times[2][REBUILDS];
    kerf_world *world = NULL;
    check(kerf_world_create(NULL, &world));
    check(scenario_insert(scenario_named(name), world, NULL));
    for (int i = 0; i < 2 * REBUILDS; i++) {
        check(i % 2 ? kerf_meter_start(NULL) : KERF_OK);
        uint64_t start = kerf_now_ns();
        check(kerf_world_rebuild(world, NULL));
        KERF_FRAME();
        times[i % 2][i / 2] = kerf_now_ns() - start;
        check(kerf_meter_stop());
    }
    kerf_world_destroy(world);
    double stopped = median(times[0], REBUILDS), running = median(times[1], REBUILDS);
    printf("%s: %.2f ms stopped, %.2f ms running, ratio %.3f\n", name, stopped / 1e6, running / 1e6,
           running / stopped);
}

int main(void)
{
    compare_zones();
    compare_rebuilds("room_grid_64x64_doors");
    compare_rebuilds("perforated_slab_10000");
    compare_rebuilds("crater_field_2000");
    return 0;
}
