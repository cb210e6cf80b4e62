/* The reader's game, wherever the manual records one. Its clock is simulated, so its frames take
 * the same time on any machine. With --linger it prints its process id and waits to be killed. */
#include <kerf/meter.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FRAMES = 300, PHYSICS_US = 4000, VSYNC_US = 6000 };

static uint64_t microseconds;

static uint64_t read_clock(void *user)
{
    (void)user;
    return microseconds;
}

int main(int count, char **arguments)
{
    const kerf_meter_options options = {
        .clock = read_clock, .ticks_per_second = 1000000, .clock_bits = 64};
    if (kerf_meter_start(&options) != KERF_OK) {
        return 1;
    }
    KERF_STARTED();
    for (int frame = 0; frame < FRAMES; frame++) {
        KERF_ZONE_BEGIN_AS(KERF_PHYSICS, "physics");
        microseconds += PHYSICS_US;
        KERF_ZONE_END();
        KERF_ZONE_BEGIN_AS(KERF_WAIT, "vsync");
        microseconds += VSYNC_US;
        KERF_ZONE_END();
        KERF_FRAME_COUNT("allocations", "calls", 0);
        KERF_FRAME();
    }
    if (count > 1 && strcmp(arguments[1], "--linger") == 0) {
        printf("%d\n", (int)getpid());
        fflush(stdout);
        pause();
    }
    return kerf_meter_stop() != KERF_OK;
}
