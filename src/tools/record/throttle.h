/* Imitates a slower CPU by stopping the recorded processes for most of each millisecond or so. */
#ifndef KERF_TOOLS_RECORD_THROTTLE_H
#define KERF_TOOLS_RECORD_THROTTLE_H

#include "tools/record/monitor.h"

enum { KERF_THROTTLE_RUN_NS = 500000 };

/* All zero but the factor and `resumed_ns` is ready. */
typedef struct kerf_throttle {
    double factor;
    uint64_t resumed_ns, stopped_ns;
    int64_t owed_ns;             /* late wake-ups are made up for in later stops */
    KERF_ARRAY(int) stopped_ids; /* just those are resumed, whatever the next scan finds */
    const kerf_allocator *allocator;
} kerf_throttle;

/* Returns when to resume, on kerf_now_ns's clock. */
uint64_t kerf_throttle_stop(kerf_throttle *throttle, kerf_monitor *monitor, int program);
void kerf_throttle_resume(kerf_throttle *throttle);
void kerf_throttle_release(kerf_throttle *throttle);

#endif
