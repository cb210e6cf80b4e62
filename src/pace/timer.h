#ifndef KERF_PACE_TIMER_H
#define KERF_PACE_TIMER_H

#include "base/system.h"

#include <kerf/pace.h>

#define KERF_SECOND UINT64_C(1000000000)

/* `timer` may be NULL. */
static inline uint64_t kerf_timer_now(const kerf_timer *timer)
{
    return timer && timer->now_ns ? timer->now_ns(timer->user) : kerf_now_ns();
}

/* 0 if the clock went back. */
static inline uint64_t kerf_elapsed(uint64_t from_ns, uint64_t to_ns)
{
    return to_ns > from_ns ? to_ns - from_ns : 0;
}

#endif
