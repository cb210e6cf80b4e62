/* A sliding window over the costs of the last five seconds of frames, as a ring of buckets of a
 * quarter of a second each. */
#ifndef KERF_PACE_COSTS_H
#define KERF_PACE_COSTS_H

#include "pace/timer.h"

#define KERF_BUCKET_NS (KERF_SECOND / 4)

enum { KERF_BUCKETS = 20, KERF_BUCKET_FRAMES = 64 };

/* A bucket that fills up drops every other sample and doubles its stride, so it keeps an even
 * spread of its frames. */
typedef struct kerf_cost_bucket {
    float ns[KERF_BUCKET_FRAMES];
    uint64_t late; /* a bit for each */
    uint32_t count, seen, stride;
    uint64_t length_ns;
    /* Of the frames that were not far over their budget, before any waiting was left out. */
    double on_time_ns;
    uint32_t on_time_count;
    bool has_waited; /* its costs include waiting for the display, and so are only upper limits */
} kerf_cost_bucket;

/* All zero is empty. */
typedef struct kerf_costs {
    kerf_cost_bucket buckets[KERF_BUCKETS + 1]; /* a ring, in which one is open */
    uint32_t open, finished;
} kerf_costs;

/* True: it has finished a bucket. */
bool kerf_costs_add(kerf_costs *costs, uint64_t interval_ns, double cost_ns, bool is_late);
void kerf_costs_clear(kerf_costs *costs);

/* For a bucket that has just finished: if its costs include waiting for the display, those of the
 * frames that were on time are brought within the budget. */
void kerf_costs_discount_vsync(kerf_costs *costs, double budget_ns);

/* These look at the latest `count` finished buckets, or at all if there are fewer. */
double kerf_costs_median(const kerf_costs *costs, uint32_t count);
uint32_t kerf_costs_count_waiting(const kerf_costs *costs, uint32_t count);
double kerf_costs_share_over(const kerf_costs *costs, uint32_t count, double limit_ns);

/* The share of frames that missed their budget, as a trimmed mean: the `ignored` worst buckets
 * are left out. A late frame counts as a miss only if its own cost came close to the budget. */
double kerf_costs_trimmed_misses(const kerf_costs *costs, double budget_ns, uint32_t ignored);

#endif
