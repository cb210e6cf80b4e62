/* The governor's options, budgets and reports. policy.c decides. */
#include "base/memory.h"
#include "pace/policy.h"

#include <kerf/meter.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GIB (UINT64_C(1) << 30)

struct kerf_governor {
    kerf_governor_options options;
    kerf_policy policy;
    uint64_t last_ns;
    bool has_observed;
};

static const kerf_tier default_tiers[] = {{"high", 1}, {"balanced", 0.7}, {"low", 0.4}};

/* Returns `otherwise` for a NULL name, and the count of tiers for a name that none has. */
static uint32_t tier_named(const kerf_governor_options *options, const char *name,
                           uint32_t otherwise)
{
    uint32_t tier = 0;
    while (name && tier < options->tier_count && strcmp(options->tiers[tier].name, name) != 0) {
        tier++;
    }
    return name ? tier : otherwise;
}

static bool are_valid(const kerf_governor_options *options)
{
    bool is_valid = options->tiers && options->tier_count > 0 &&
                    options->tier_count <= KERF_MAX_TIERS &&
                    (options->budgets || options->budget_count == 0) && options->refresh_hz >= 1 &&
                    options->refresh_hz <= 10000 && options->min_refresh_hz >= 0 &&
                    options->min_refresh_hz <= options->refresh_hz;
    for (uint32_t i = 0; is_valid && i < options->tier_count; i++) {
        is_valid = options->tiers[i].name && isfinite(options->tiers[i].scale);
    }
    for (uint32_t i = 0; is_valid && i < options->budget_count; i++) {
        is_valid = options->budgets[i].name != NULL;
    }
    const char *const names[] = {options->first_tier, options->floor_tier, options->fixed_tier};
    for (size_t i = 0; is_valid && i < KERF_COUNT_OF(names); i++) {
        is_valid = tier_named(options, names[i], 0) < options->tier_count;
    }
    return is_valid;
}

/* A machine reports a little less memory than it was sold with. */
static uint32_t tier_for_machine(const kerf_governor_options *options, const char **reason)
{
    uint32_t cores = options->cores ? options->cores : kerf_cpu_count();
    uint64_t memory = options->memory_bytes ? options->memory_bytes : kerf_memory_bytes();
    uint32_t lowest = options->tier_count - 1;
    memory = memory ? memory : UINT64_MAX;
    if (options->saves || cores < 2 || memory < 3 * GIB) {
        *reason = options->saves ? "start: asked to save" : "start: a small machine";
        return lowest;
    }
    bool is_modest = cores < 4 || memory < 6 * GIB;
    *reason = is_modest ? "start: a modest machine" : "start: a capable machine";
    return is_modest ? (lowest + 1) / 2 : 0;
}

static void begin_policy(kerf_governor *governor)
{
    const kerf_governor_options *options = &governor->options;
    const char *reason = "start: as asked";
    uint32_t floor = tier_named(options, options->floor_tier, options->tier_count - 1), first;
    if (options->is_off || options->fixed_tier) {
        reason = options->is_off ? "the governor is off" : "the tier is fixed";
        first = floor = options->is_off ? 0 : tier_named(options, options->fixed_tier, 0);
    } else {
        first = options->first_tier ? tier_named(options, options->first_tier, 0)
                                    : tier_for_machine(options, &reason);
    }
    const kerf_rates rates = kerf_rates_of(options->refresh_hz, options->min_refresh_hz);
    kerf_policy_begin(&governor->policy, &rates, KERF_MIN(first, floor), floor);
    governor->policy.reason = reason;
}

kerf_status kerf_governor_create(const kerf_governor_options *options, kerf_governor **governor)
{
    kerf_governor_options chosen = options ? *options : (kerf_governor_options){0};
    chosen.refresh_hz = chosen.refresh_hz == 0 ? 60 : chosen.refresh_hz;
    if (!chosen.tiers && chosen.tier_count == 0) {
        chosen.tiers = default_tiers;
        chosen.tier_count = KERF_COUNT_OF(default_tiers);
    }
    if (!governor || !are_valid(&chosen)) {
        return chosen.tier_count > KERF_MAX_TIERS ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    kerf_governor *created = kerf_alloc_zeroed(&chosen.allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    created->options = chosen;
    begin_policy(created);
    *governor = created;
    return KERF_OK;
}

void kerf_governor_destroy(kerf_governor *governor)
{
    if (governor) {
        kerf_allocator allocator = governor->options.allocator;
        kerf_free(&allocator, governor, sizeof *governor);
    }
}

kerf_decision kerf_governor_decision(const kerf_governor *governor)
{
    const kerf_policy *policy = &governor->policy;
    return (kerf_decision){policy->now.tier, governor->options.tiers[policy->now.tier].name,
                           kerf_policy_fps(policy), policy->reason};
}

static void report(const kerf_governor *governor)
{
    if (KERF_METER_LEVEL == KERF_METER_OFF) {
        return; /* which spares a small build all of printf */
    }
    kerf_decision decision = kerf_governor_decision(governor);
    char text[KERF_NAME_BYTES];
    snprintf(text, sizeof text, "%.12s at %.0f FPS: %s", decision.tier_name, decision.target_fps,
             decision.reason);
    KERF_NOTE(text);
    KERF_GAUGE("governor.tier", "", decision.tier);
    KERF_GAUGE("governor.target_fps", "", llround(decision.target_fps));
}

bool kerf_governor_observe(kerf_governor *governor, uint64_t now_ns, kerf_frame_cost cost)
{
    if (governor->options.is_off) {
        return false;
    }
    double cost_ns = (double)KERF_MAX(cost.cpu_ns, cost.gpu_ns);
    double frame_ns = fmax(KERF_SECOND / kerf_policy_fps(&governor->policy), cost_ns);
    /* Idle time between frames says nothing about their cost, so it is not counted. */
    double since_ns = (double)kerf_elapsed(governor->last_ns, now_ns);
    bool was_idle = !governor->has_observed || since_ns > 4 * frame_ns;
    uint64_t interval_ns = (uint64_t)fmin(was_idle ? frame_ns : since_ns, KERF_SECOND);
    if (!governor->has_observed) {
        report(governor);
    }
    governor->has_observed = true;
    governor->last_ns = now_ns;
    bool has_moved = !governor->options.fixed_tier &&
                     kerf_policy_observe(&governor->policy, interval_ns, cost_ns, cost.is_late);
    if (has_moved) {
        report(governor);
    }
    return has_moved;
}

double kerf_governor_budget(const kerf_governor *governor, const char *name)
{
    const kerf_governor_options *options = &governor->options;
    uint32_t tier = governor->policy.now.tier;
    for (uint32_t i = 0; name && i < options->budget_count; i++) {
        const kerf_tier_budget *budget = &options->budgets[i];
        if (strcmp(budget->name, name) == 0) {
            return budget->by_tier ? budget->by_tier[tier]
                                   : budget->full * options->tiers[tier].scale;
        }
    }
    return NAN;
}
