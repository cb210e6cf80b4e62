/* When the governor moves, and where to. docs/pacing.md gives the rules in words. */
#ifndef KERF_PACE_POLICY_H
#define KERF_PACE_POLICY_H

#include "pace/costs.h"
#include "pace/rates.h"

typedef struct kerf_quality {
    uint32_t tier;
    uint32_t rate; /* an index of the rates */
} kerf_quality;

/* The backoff for one step up, which grows each time that the step has to be undone. */
typedef struct kerf_backoff {
    uint64_t tried_ns, failed_ns; /* 0: never */
    uint32_t near_failures, quick_failures;
} kerf_backoff;

/* Its times count only the frames that were drawn. */
typedef struct kerf_policy {
    kerf_rates rates;
    uint32_t floor;
    kerf_quality now;
    const char *reason;
    kerf_costs costs;
    uint64_t time_ns, changed_ns, calm_ns; /* the last is when all frames last fitted */
    double calm_cost_ns;                   /* a typical frame's then */
    double miss_average;                   /* the share of frames missed, over a longer time */
    double ratios[KERF_MAX_TIERS];         /* of a tier's cost to that of the one above */
    double useless_at_ns;                  /* the cost at which a tier bought nothing, or 0 */
    bool is_doubtful[KERF_MAX_TIERS];      /* the ratio was measured as a burst may have ended */
    uint32_t settling_frames;              /* still to be ignored after a change of tier */
    struct {
        uint32_t from;
        double cost_ns; /* before the change; 0 if none is being measured */
        bool was_sudden;
    } trial;
    kerf_backoff tier_backoff[KERF_MAX_TIERS], rate_backoff[KERF_MAX_RATES]; /* to each rate */
} kerf_policy;

void kerf_policy_begin(kerf_policy *policy, const kerf_rates *rates, uint32_t first,
                       uint32_t floor);

/* True: `now` and `reason` have changed. */
bool kerf_policy_observe(kerf_policy *policy, uint64_t interval_ns, double cost_ns, bool is_late);

double kerf_policy_fps(const kerf_policy *policy);

#endif
