/* Duty-cycle throttling with SIGSTOP and SIGCONT. After each short run the processes owe a pause
 * of `factor` - 1 times as long. The debt is carried over, so that late wake-ups even out. */
#include "tools/record/throttle.h"

#include "base/system.h"

#include <signal.h>

/* A longer debt comes of a suspended recorder, and paying it would be one great hitch. */
enum { MAX_DEBT_NS = 20000000 };

static void stop_process(void *user, int id)
{
    kerf_throttle *throttle = user;
    if (KERF_PUSH(throttle->allocator, &throttle->stopped_ids, id)) {
        kill(id, SIGSTOP);
    }
}

uint64_t kerf_throttle_stop(kerf_throttle *throttle, kerf_monitor *monitor, int program)
{
    kerf_monitor_visit_descendants(monitor, stop_process, throttle);
    if (throttle->stopped_ids.count == 0) { /* no scan has seen it yet */
        stop_process(throttle, program);
    }
    throttle->stopped_ns = kerf_now_ns();
    uint64_t ran_ns = KERF_MIN(throttle->stopped_ns - throttle->resumed_ns, MAX_DEBT_NS);
    throttle->owed_ns += (int64_t)((double)ran_ns * (throttle->factor - 1));
    return throttle->stopped_ns + (uint64_t)KERF_MAX(throttle->owed_ns, 0);
}

void kerf_throttle_resume(kerf_throttle *throttle)
{
    /* Read first, as a resumed process may take this thread's CPU. */
    throttle->resumed_ns = kerf_now_ns();
    throttle->owed_ns -= (int64_t)(throttle->resumed_ns - throttle->stopped_ns);
    throttle->owed_ns = KERF_MAX(throttle->owed_ns, -MAX_DEBT_NS);
    for (uint32_t i = 0; i < throttle->stopped_ids.count; i++) {
        kill(throttle->stopped_ids.items[i], SIGCONT);
    }
    throttle->stopped_ids.count = 0;
}

void kerf_throttle_release(kerf_throttle *throttle)
{
    KERF_RELEASE(throttle->allocator, &throttle->stopped_ids);
}
