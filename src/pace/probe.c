#include "base/memory.h"
#include "pace/timer.h"

#include <kerf/meter.h>

#include <stdio.h>

enum { RUNS = 3, FAR_OVER = 4 };

kerf_probe_result kerf_probe(const char *name, void (*path)(void *user), void *user,
                             uint64_t limit_ns, const kerf_timer *timer)
{
    uint64_t best_ns = UINT64_MAX;
    /* The first run also pays for compiling shaders and the like, so there is always a second. */
    for (int run = 0; path && run < RUNS && (run < 2 || best_ns / FAR_OVER <= limit_ns); run++) {
        uint64_t start_ns = kerf_timer_now(timer);
        path(user);
        uint64_t cost_ns = kerf_elapsed(start_ns, kerf_timer_now(timer));
        best_ns = KERF_MIN(best_ns, cost_ns);
    }
    kerf_probe_result result = {path && best_ns <= limit_ns, path ? best_ns : 0};
    char text[KERF_NAME_BYTES];
    snprintf(text, sizeof text, "%.24s is %s: it takes %u us", name ? name : "a path",
             result.is_affordable ? "on" : "off",
             (uint32_t)KERF_MIN(result.cost_ns / 1000, UINT32_MAX));
    KERF_NOTE(text);
    return result;
}
