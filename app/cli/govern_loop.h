/* Plays a log's frames through the governor, in a closed loop on a simulated clock. */
#ifndef KERF_CLI_GOVERN_LOOP_H
#define KERF_CLI_GOVERN_LOOP_H

#include "tools/profile/frames.h"

#include <kerf/pace.h>

typedef struct kerf_govern_plan {
    double refresh_hz;
    double tier_costs[KERF_MAX_TIERS]; /* of each tier, as a multiple of what the log holds */
    uint32_t tier_count;
    bool uses_busy_time; /* a frame costs its CPU or GPU time, and not its interval */
} kerf_govern_plan;

typedef struct kerf_timed_decision {
    uint32_t frame; /* the first that it holds for */
    double time_s;
    kerf_decision chosen;
} kerf_timed_decision;

typedef struct kerf_governed {
    KERF_ARRAY(kerf_timed_decision) decisions;
    uint32_t frames;
    double missed_share, mean_tier;
} kerf_governed;

/* Release the decisions even after a failure. */
bool kerf_govern_log(kerf_log *log, const kerf_govern_plan *plan, kerf_governed *replay);

/* As text or JSON. */
void kerf_governed_write(const kerf_governed *replay, const kerf_log *log, kerf_print_format format,
                         kerf_buffer *out);

#endif
