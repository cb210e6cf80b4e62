/* Each thread's CPU time: its time on a processor, outside the zones that KERF_WAIT owns.
 *
 * A thread that sleeps is on no processor, with or without a zone. One that spins in a wait zone,
 * as some drivers do until vsync, is on one, and is left out because the zone says that it waits.
 * So the thread's clock is read when it starts or stops waiting, and at the end of a frame. A zone
 * of another owner within a wait zone is work again.
 *
 * Where there is no thread clock, the meter's own clock stands in for it. */
#ifndef KERF_METER_CPU_TIME_H
#define KERF_METER_CPU_TIME_H

#include "meter/state.h"

/* Asking the system costs about half a microsecond. For this long after an answer the thread is
 * taken to have kept running, which holds that cost to about 2% however many zones there are. The
 * next answer corrects the estimate, so errors do not add up. */
enum { KERF_THREAD_CLOCK_REUSE_NS = 20000 };

/* In nanoseconds if there is a thread clock, and otherwise in ticks. */
static inline int64_t kerf_cpu_time_read(kerf_cpu_time *time, uint64_t tick)
{
    if (!time->clock) {
        return (int64_t)tick;
    }
    if (tick - time->sampled_tick < time->reuse_ticks) {
        return time->sampled_ns +
               (int64_t)((double)(tick - time->sampled_tick) * time->ns_per_tick);
    }
    time->sampled_tick = tick;
    time->sampled_ns = (int64_t)time->clock(time->clock_user);
    return time->sampled_ns;
}

/* A caller's clock is asked every time. */
static inline void kerf_cpu_time_begin(kerf_cpu_time *time, uint64_t tick)
{
    const kerf_meter_options *options = &kerf_meter.options;
    *time = (kerf_cpu_time){.clock = options->thread_clock ? options->thread_clock
                                                           : kerf_meter.host.thread_clock,
                            .clock_user = options->clock_user,
                            .ns_per_tick = kerf_meter.ns_per_tick};
    time->reading = kerf_cpu_time_read(time, tick);
    if (!options->thread_clock) {
        time->reuse_ticks = (uint64_t)(KERF_THREAD_CLOCK_REUSE_NS / time->ns_per_tick);
    }
    const bool times_zones = time->clock && !options->clock && !options->thread_clock;
    time->long_ticks = times_zones ? time->reuse_ticks : UINT64_MAX;
    time->zone_tick = tick;
}

/* Brings `work` up to `tick`, which is now. */
static inline void kerf_cpu_time_update(kerf_cpu_time *time, uint64_t tick)
{
    int64_t reading = kerf_cpu_time_read(time, tick);
    time->work += time->is_waiting ? 0 : (int64_t)((uint64_t)reading - (uint64_t)time->reading);
    time->reading = reading;
}

static inline void kerf_cpu_time_set_waiting(kerf_cpu_time *time, uint64_t tick, bool is_waiting)
{
    if (is_waiting != time->is_waiting) {
        kerf_cpu_time_update(time, tick);
        time->is_waiting = is_waiting;
    }
}

/* The work since `work` had that value, in a frame of that length. The two clocks differ a little,
 * so it is kept within the frame. */
static inline uint64_t kerf_cpu_time_since(const kerf_cpu_time *time, int64_t earlier_work,
                                           uint64_t interval_ns)
{
    int64_t work = time->work - earlier_work;
    int64_t ns = time->clock ? work : kerf_ticks_to_ns((uint64_t)work);
    return ns <= 0 ? 0 : (uint64_t)ns < interval_ns ? (uint64_t)ns : interval_ns;
}

/* ---- Top-level zones ----
 * A thread cannot sleep, or be preempted for long, in a short zone or in a short gap between two.
 * So its clock is read only after a long one, and a flood of zones never reads it. */

static inline void kerf_cpu_time_anchor(kerf_cpu_time *time, uint64_t tick)
{
    time->anchor_ns = kerf_cpu_time_read(time, tick);
    time->anchor_tick = tick;
}

/* The ticks that a long zone, which ends now, spent off a processor. */
static inline int64_t kerf_cpu_time_off_in_zone(kerf_cpu_time *time, uint64_t start, uint64_t tick)
{
    /* A frame's end gives a fresher reading. */
    if (time->sampled_tick <= start && time->sampled_tick > time->anchor_tick) {
        time->anchor_tick = time->sampled_tick;
        time->anchor_ns = time->sampled_ns;
    }
    const uint64_t since_anchor = tick - time->anchor_tick;
    const int64_t earlier_ns = time->anchor_ns;
    kerf_cpu_time_anchor(time, tick);
    const double off =
        (double)since_anchor - (double)(time->anchor_ns - earlier_ns) / time->ns_per_tick;
    return off <= 0 ? 0 : off < (double)(tick - start) ? (int64_t)off : (int64_t)(tick - start);
}

#endif
