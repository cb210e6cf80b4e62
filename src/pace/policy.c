/* The governor's policy: a feedback controller over discrete tiers, with hysteresis and
 * exponential backoff. It decides once for each bucket of a quarter of a second.
 *
 * It steps down when too many frames miss their budget. Two measures can show that: a trimmed
 * mean over five seconds, which ignores one short burst, and an exponential moving average,
 * which catches a small but steady share. On a fast display it first caps the rate at 60 FPS.
 *
 * It steps up when the recent frames, scaled by what the higher tier is expected to cost, would
 * fit with room to spare. That margin is the hysteresis. If a step up has to be undone, the next
 * try needs a wider margin or a longer wait. Where vsync hides the true cost, it probes by
 * trying.
 *
 * The cost of each tier relative to the one above starts as a guess, and is measured across
 * every change. A step down that saved nothing is undone. docs/pacing.md lists the thresholds. */
#include "pace/policy.h"

#include "base/memory.h"

#include <math.h>

#define CAPPED_FPS 60.0

/* A tier's cost relative to the one above: the guess until it is measured, and the ratio above
 * which the tier saves nothing. */
#define ASSUMED_RATIO 0.7
#define NO_GAIN 0.93

/* Shares of frames: more than the first is too many to miss, and a step up may risk the second. */
#define MAX_MISS_SHARE 0.02
#define MAX_RISKED_SHARE 0.01

/* The moving average: its time constant in buckets, the most that one bucket may contribute, and
 * the value at which to step down. */
#define AVERAGE_BUCKETS 96
#define MAX_BUCKET_SHARE 0.15
#define MAX_MISS_AVERAGE 0.016

/* Shares of a budget that those frames must fit in. Each near failure tightens them. */
#define ROOM_FOR_TIER 0.93
#define ROOM_TO_UNCAP 0.75
#define TIGHTENING 0.82

/* In buckets. A burst of one second touches five. */
enum { BURST = 5, MEASURED = 2, CALM = 16 };

#define MEMORY_NS (600 * KERF_SECOND)
#define QUICK_NS (30 * KERF_SECOND)
#define PROBE_WAIT_NS (15 * KERF_SECOND)
#define SUDDEN_NS (3 * KERF_SECOND)
#define SUDDEN_RISE 1.3

void kerf_policy_begin(kerf_policy *policy, double refresh_hz, uint32_t first, uint32_t floor)
{
    KERF_ASSERT(first <= floor && floor < KERF_MAX_TIERS);
    *policy = (kerf_policy){refresh_hz, floor, {first, false}, .time_ns = 1};
    for (int i = 0; i < KERF_MAX_TIERS; i++) {
        policy->ratios[i] = ASSUMED_RATIO;
    }
}

static bool can_cap(const kerf_policy *policy)
{
    return policy->refresh_hz > CAPPED_FPS + 1;
}

static double budget_of(const kerf_policy *policy, bool is_capped)
{
    return KERF_SECOND / (is_capped ? CAPPED_FPS : policy->refresh_hz);
}

double kerf_policy_fps(const kerf_policy *policy)
{
    return policy->now.is_capped ? CAPPED_FPS : policy->refresh_hz;
}

/* What tier `to` costs, as a multiple of `from`. */
static double cost_factor(const kerf_policy *policy, uint32_t from, uint32_t to)
{
    double factor = 1;
    for (uint32_t tier = KERF_MIN(from, to) + 1; tier <= KERF_MAX(from, to); tier++) {
        factor *= policy->ratios[tier];
    }
    return to > from ? factor : 1 / factor;
}

/* The median cost of the latest frames, or 0 if waiting for the display hides it. */
static double measured_cost(const kerf_policy *policy)
{
    bool is_hidden = kerf_costs_count_waiting(&policy->costs, MEASURED) == MEASURED;
    return is_hidden ? 0 : kerf_costs_median(&policy->costs, MEASURED);
}

static bool move(kerf_policy *policy, kerf_quality to, const char *reason)
{
    KERF_ASSERT(to.tier <= policy->floor);
    KERF_ASSERT(!to.is_capped || can_cap(policy));
    if (to.tier != policy->now.tier) {
        policy->trial.from = policy->now.tier;
        policy->trial.cost_ns = measured_cost(policy);
        policy->trial.was_sudden = to.tier > policy->now.tier &&
                                   policy->calm_ns > policy->changed_ns &&
                                   policy->time_ns - policy->calm_ns < SUDDEN_NS &&
                                   policy->trial.cost_ns > SUDDEN_RISE * policy->calm_cost_ns;
    }
    policy->now = to;
    policy->reason = reason;
    policy->changed_ns = policy->time_ns;
    policy->miss_average = 0;
    kerf_costs_clear(&policy->costs);
    return true;
}

/* ---- Learning ---- */

/* Compares the frames just before a change of tier with those just after it, so that the scene
 * has had little time to change. */
static void measure_ratios(kerf_policy *policy)
{
    uint32_t from = policy->trial.from, to = policy->now.tier;
    uint32_t upper = KERF_MIN(from, to), lower = KERF_MAX(from, to);
    double before = policy->trial.cost_ns,
           after = fmax(kerf_costs_median(&policy->costs, MEASURED), 1);
    policy->trial.cost_ns = 0;
    if (measured_cost(policy) == 0) {
        return;
    }
    KERF_ASSERT(upper < lower && before > 0);
    double ratio = to > from ? after / before : before / after;
    double correction =
        pow(fmin(ratio, 1) / cost_factor(policy, upper, lower), 1.0 / (lower - upper));
    for (uint32_t tier = upper + 1; tier <= lower; tier++) {
        policy->ratios[tier] = ratio > NO_GAIN ? 1 : fmin(policy->ratios[tier] * correction, 1);
        policy->is_doubtful[tier] = policy->trial.was_sudden;
    }
    policy->useless_at_ns = ratio > NO_GAIN ? after : policy->useless_at_ns;
}

/* A much higher cost may have another cause, which a lower tier does reduce. So tiers that saved
 * nothing are given another chance. */
static void reconsider_useless_tiers(kerf_policy *policy, double cost_ns)
{
    if (policy->useless_at_ns > 0 && cost_ns > 1.5 * policy->useless_at_ns) {
        policy->useless_at_ns = 0;
        for (uint32_t tier = policy->now.tier + 1; tier <= policy->floor; tier++) {
            policy->ratios[tier] =
                policy->ratios[tier] > NO_GAIN ? ASSUMED_RATIO : policy->ratios[tier];
        }
    }
}

static void note_failed_step(const kerf_policy *policy, kerf_backoff *step, bool is_near)
{
    uint64_t since_try = policy->time_ns - step->tried_ns;
    if (step->tried_ns > 0 && since_try < MEMORY_NS) {
        step->near_failures = KERF_MIN(step->near_failures + is_near, 2);
        step->quick_failures = since_try < QUICK_NS ? KERF_MIN(step->quick_failures + 1, 4) : 0;
        step->failed_ns = policy->time_ns;
    }
}

/* Whether the latest frames, at `factor` times their cost, would fit `room_ns` with ease. */
static bool would_fit(const kerf_policy *policy, const kerf_backoff *step, double factor,
                      double room_ns)
{
    bool remembers = step->failed_ns > 0 && policy->time_ns - step->failed_ns < MEMORY_NS;
    uint64_t wait_ns = CALM * KERF_BUCKET_NS << (remembers ? step->quick_failures : 0);
    room_ns *= remembers ? pow(TIGHTENING, step->near_failures) : 1;
    return policy->costs.finished >= CALM && policy->time_ns - policy->changed_ns >= wait_ns &&
           kerf_costs_share_over(&policy->costs, CALM, room_ns / factor) <= MAX_RISKED_SHARE;
}

/* Where waiting for the display hides how much room there is, only a try can show it. Each that
 * fails makes the wait for the next four times as long, and one that works is followed at once. */
static bool should_probe(const kerf_policy *policy, const kerf_backoff *step)
{
    const kerf_costs *costs = &policy->costs;
    bool remembers = step->failed_ns > 0 && policy->time_ns - step->failed_ns < MEMORY_NS;
    bool is_climbing = policy->trial.from > policy->now.tier;
    uint64_t wait_ns = remembers     ? PROBE_WAIT_NS << 2 * step->quick_failures
                       : is_climbing ? 0
                                     : PROBE_WAIT_NS;
    return kerf_costs_count_waiting(costs, CALM) == CALM &&
           policy->time_ns - policy->changed_ns >= wait_ns &&
           kerf_costs_share_over(costs, CALM, budget_of(policy, policy->now.is_capped)) == 0;
}

/* ---- Moves ---- */

/* The highest lower tier that should fit the budget, or else the lowest that helps at all. */
static uint32_t lower_tier(const kerf_policy *policy, double cost_ns, double budget_ns)
{
    uint32_t tier = policy->now.tier, best = tier;
    while (tier < policy->floor &&
           (best == policy->now.tier ||
            cost_ns * cost_factor(policy, policy->now.tier, best) > budget_ns)) {
        tier++;
        best = cost_factor(policy, best, tier) <= NO_GAIN ? tier : best;
    }
    return best;
}

static bool step_down(kerf_policy *policy)
{
    kerf_quality to = policy->now;
    double cost_ns = kerf_costs_median(&policy->costs, MEASURED);
    bool is_near = cost_ns < 1.25 * budget_of(policy, to.is_capped);
    if (can_cap(policy) && !to.is_capped) {
        to.is_capped = true;
        note_failed_step(policy, &policy->uncap_backoff, is_near);
        if (cost_ns <= budget_of(policy, true)) {
            return move(policy, to, "too slow for the display, but fits 60");
        }
    }
    reconsider_useless_tiers(policy, cost_ns);
    to.tier = lower_tier(policy, cost_ns, budget_of(policy, to.is_capped));
    if (to.tier != policy->now.tier) {
        note_failed_step(policy, &policy->tier_backoff[policy->now.tier], is_near);
    }
    return (to.tier != policy->now.tier || to.is_capped != policy->now.is_capped) &&
           move(policy, to, "frames keep missing their budget");
}

static bool restore_useless_tiers(kerf_policy *policy)
{
    kerf_quality to = policy->now;
    while (to.tier > 0 && cost_factor(policy, to.tier - 1, policy->now.tier) > NO_GAIN) {
        to.tier--;
    }
    return to.tier != policy->now.tier && move(policy, to, "lower quality bought nothing");
}

/* A higher tier is preferred to a frame rate above 60. */
static bool step_up(kerf_policy *policy)
{
    kerf_quality to = policy->now;
    double native_ns = ROOM_TO_UNCAP * budget_of(policy, false);
    if (to.tier > 0) {
        double ratio = policy->ratios[to.tier];
        double factor = 1 / (policy->is_doubtful[to.tier] ? fmax(ratio, ASSUMED_RATIO) : ratio);
        kerf_backoff *step = &policy->tier_backoff[--to.tier];
        if (would_fit(policy, step, factor, ROOM_FOR_TIER * budget_of(policy, can_cap(policy)))) {
            step->tried_ns = policy->time_ns;
            to.is_capped =
                can_cap(policy) && !would_fit(policy, &policy->uncap_backoff, factor, native_ns);
            return move(policy, to, "there is room for more");
        }
        if (should_probe(policy, step)) {
            step->tried_ns = policy->time_ns;
            return move(policy, to, "every frame is on time");
        }
    }
    if (!policy->now.is_capped || !would_fit(policy, &policy->uncap_backoff, 1, native_ns)) {
        return false;
    }
    policy->uncap_backoff.tried_ns = policy->time_ns;
    return move(policy, (kerf_quality){policy->now.tier, false},
                "it fits the display's rate again");
}

bool kerf_policy_observe(kerf_policy *policy, uint64_t interval_ns, double cost_ns, bool is_late)
{
    const kerf_costs *costs = &policy->costs;
    policy->time_ns += interval_ns;
    if (!kerf_costs_add(&policy->costs, interval_ns, cost_ns, is_late)) {
        return false;
    }
    double budget_ns = budget_of(policy, policy->now.is_capped);
    kerf_costs_discount_vsync(&policy->costs, budget_ns);
    double missed = kerf_costs_share_over(costs, 1, budget_ns);
    policy->miss_average +=
        (fmin(missed, MAX_BUCKET_SHARE) - policy->miss_average) / AVERAGE_BUCKETS;
    if (missed == 0) {
        policy->calm_ns = policy->time_ns;
        policy->calm_cost_ns = kerf_costs_median(costs, 1);
    }
    if (policy->trial.cost_ns > 0 && costs->finished == MEASURED) {
        measure_ratios(policy);
    }
    /* A tier that bought nothing stays until the next has been tried. */
    if (kerf_costs_trimmed_misses(costs, budget_ns, BURST) > MAX_MISS_SHARE ||
        (missed > 0 && policy->miss_average > MAX_MISS_AVERAGE)) {
        return step_down(policy) || restore_useless_tiers(policy);
    }
    return costs->finished >= CALM && (restore_useless_tiers(policy) || step_up(policy));
}
