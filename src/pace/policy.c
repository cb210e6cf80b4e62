/* The governor's policy: a feedback controller over discrete tiers, with hysteresis and
 * exponential backoff. It decides once for each bucket of a quarter of a second.
 *
 * It steps down when too many frames miss their budget. Two measures can show that: a trimmed
 * mean over five seconds, which ignores one short burst, and an exponential moving average,
 * which catches a small but steady share. On a fast display it first lowers the frame rate
 * towards 60 FPS. It goes below that only when no tier helps.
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
#define ROOM_FOR_RATE 0.75
#define TIGHTENING 0.82

/* In buckets. A burst of one second touches five. */
enum { BURST = 5, MEASURED = 2, CALM = 16 };

/* A change of tier has a cost of its own, as shaders are compiled and targets resized. It
 * shows in the first frame and in the three that may be in flight, so they say nothing about the
 * new tier. */
enum { SETTLING_FRAMES = 4 };

#define MEMORY_NS (600 * KERF_SECOND)
#define QUICK_NS (30 * KERF_SECOND)
#define PROBE_WAIT_NS (15 * KERF_SECOND)
#define SUDDEN_NS (3 * KERF_SECOND)
#define SUDDEN_RISE 1.3

void kerf_policy_begin(kerf_policy *policy, const kerf_rates *rates, uint32_t first, uint32_t floor)
{
    KERF_ASSERT(first <= floor && floor < KERF_MAX_TIERS);
    *policy = (kerf_policy){*rates, floor, {first, 0}, .time_ns = 1};
    for (int i = 0; i < KERF_MAX_TIERS; i++) {
        policy->ratios[i] = ASSUMED_RATIO;
    }
}

static double budget_of(const kerf_policy *policy, uint32_t rate)
{
    return KERF_SECOND / policy->rates.fps[rate];
}

double kerf_policy_fps(const kerf_policy *policy)
{
    return policy->rates.fps[policy->now.rate];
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
    KERF_ASSERT(to.rate < policy->rates.count);
    if (to.tier != policy->now.tier) {
        policy->settling_frames = SETTLING_FRAMES;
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
           kerf_costs_share_over(costs, CALM, budget_of(policy, policy->now.rate)) == 0;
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

/* The highest lower rate that should fit, down to `lowest`. */
static uint32_t lower_rate(kerf_policy *policy, uint32_t lowest, double cost_ns, bool is_near)
{
    uint32_t rate = policy->now.rate;
    KERF_ASSERT(rate < lowest);
    note_failed_step(policy, &policy->rate_backoff[rate], is_near);
    do {
        rate++;
    } while (rate < lowest && cost_ns > budget_of(policy, rate));
    return rate;
}

static bool step_down(kerf_policy *policy)
{
    const kerf_rates *rates = &policy->rates;
    kerf_quality to = policy->now;
    double cost_ns = kerf_costs_median(&policy->costs, MEASURED);
    bool is_near = cost_ns < 1.25 * budget_of(policy, to.rate);
    if (to.rate < rates->smooth) {
        to.rate = lower_rate(policy, rates->smooth, cost_ns, is_near);
        if (cost_ns <= budget_of(policy, to.rate)) {
            return move(policy, to, "too slow for that frame rate");
        }
    }
    reconsider_useless_tiers(policy, cost_ns);
    to.tier = lower_tier(policy, cost_ns, budget_of(policy, to.rate));
    if (to.tier != policy->now.tier) {
        note_failed_step(policy, &policy->tier_backoff[policy->now.tier], is_near);
    } else if (to.rate == policy->now.rate && to.rate + 1 < rates->count) {
        to.rate = lower_rate(policy, rates->count - 1, cost_ns, is_near);
        return move(policy, to, "no tier is quick enough for that rate");
    }
    return (to.tier != policy->now.tier || to.rate != policy->now.rate) &&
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

/* The highest rate above `slowest` that would fit with room, at `factor` times the cost. */
static uint32_t highest_rate(const kerf_policy *policy, uint32_t slowest, double factor)
{
    uint32_t rate = 0;
    for (; rate < slowest; rate++) {
        const double room = rate < policy->rates.smooth ? ROOM_FOR_RATE : ROOM_FOR_TIER;
        if (would_fit(policy, &policy->rate_backoff[rate], factor,
                      room * budget_of(policy, rate))) {
            break;
        }
    }
    return rate;
}

static bool raise_tier(kerf_policy *policy)
{
    const uint32_t smooth = policy->rates.smooth;
    kerf_quality to = policy->now;
    double ratio = policy->ratios[to.tier];
    double factor = 1 / (policy->is_doubtful[to.tier] ? fmax(ratio, ASSUMED_RATIO) : ratio);
    kerf_backoff *step = &policy->tier_backoff[--to.tier];
    if (would_fit(policy, step, factor, ROOM_FOR_TIER * budget_of(policy, smooth))) {
        step->tried_ns = policy->time_ns;
        to.rate = highest_rate(policy, smooth, factor);
        return move(policy, to, "there is room for more");
    }
    if (should_probe(policy, step)) {
        step->tried_ns = policy->time_ns;
        return move(policy, to, "every frame is on time");
    }
    return false;
}

static bool raise_rate(kerf_policy *policy)
{
    kerf_quality to = policy->now;
    const bool is_slow = to.rate > policy->rates.smooth;
    to.rate = highest_rate(policy, to.rate, 1);
    const bool fits = to.rate < policy->now.rate;
    if (!fits && !(is_slow && should_probe(policy, &policy->rate_backoff[--to.rate]))) {
        return false;
    }
    policy->rate_backoff[to.rate].tried_ns = policy->time_ns;
    return move(policy, to, fits ? "it fits a higher frame rate again" : "every frame is on time");
}

/* A higher tier is preferred to a frame rate above the smooth one, but not to that one. */
static bool step_up(kerf_policy *policy)
{
    const bool may_raise_tier = policy->now.tier > 0 && policy->now.rate <= policy->rates.smooth;
    return (may_raise_tier && raise_tier(policy)) || raise_rate(policy);
}

bool kerf_policy_observe(kerf_policy *policy, uint64_t interval_ns, double cost_ns, bool is_late)
{
    const kerf_costs *costs = &policy->costs;
    policy->time_ns += interval_ns;
    if (policy->settling_frames > 0) {
        policy->settling_frames--;
        return false;
    }
    if (!kerf_costs_add(&policy->costs, interval_ns, cost_ns, is_late)) {
        return false;
    }
    double budget_ns = budget_of(policy, policy->now.rate);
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
