/* Turns each run into one value of every figure. */
#include "tools/judge/compare.h"
#include "tools/judge/figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BYTES = 1024 };

typedef struct target {
    kerf_context *context;
    kerf_change_set *set;
    kerf_run_side side;
} target;

static kerf_change *find_change(const target *to, const char *figure, const char *subject,
                                kerf_role role)
{
    const kerf_allocator *allocator = to->context->allocator;
    kerf_change_set *set = to->set;
    char key[KEY_BYTES];
    size_t size = (size_t)snprintf(key, sizeof key, "%.200s%c%.800s", figure, 0, subject) + 1;
    kerf_lookup_entry *entry = kerf_lookup_find(&set->keys, key, size);
    if (entry) {
        return &set->changes.items[entry->number];
    }
    uint32_t index = set->changes.count;
    char *block =
        KERF_RESERVE(allocator, &set->changes, index + 1) ? kerf_alloc(allocator, size) : NULL;
    if (!block) {
        return NULL;
    }
    memcpy(block, key, size);
    set->changes.items[set->changes.count++] =
        (kerf_change){block, block + strlen(block) + 1, role, index, .in_run = NAN};
    return kerf_lookup_set(to->context, &set->keys, block, size, index) ? &set->changes.items[index]
                                                                        : NULL;
}

/* Values of one name in one run add up. False: out of memory. */
static bool add(const target *to, const char *figure, const char *subject, kerf_role role,
                double value)
{
    kerf_change *change = isnan(value) ? NULL : find_change(to, figure, subject, role);
    if (change) {
        change->in_run = isnan(change->in_run) ? value : change->in_run + value;
    }
    return change || isnan(value);
}

static bool add_frames(const target *to, const kerf_profile *profile)
{
    static const struct {
        const char *figure;
        kerf_role role;
    } figures[] = {{"frame.mean_ms", KERF_ROLE_MAIN},
                   {"frame.p95_ms", KERF_ROLE_DECIDING},
                   {"frame.p99_ms", KERF_ROLE_DECIDING},
                   {"cpu.mean_ms", KERF_ROLE_DECIDING},
                   {"gpu.mean_ms", KERF_ROLE_DECIDING},
                   {"frame.p50_ms", KERF_ROLE_SHOWN},
                   {"frame.slowest_1_percent_ms", KERF_ROLE_HITCH},
                   {"frame.slowest_5_percent_ms", KERF_ROLE_HITCH},
                   {"frame.max_ms", KERF_ROLE_HITCH},
                   {"frame.hitches", KERF_ROLE_SHOWN},
                   {"frame.low_1_percent_fps", KERF_ROLE_SHOWN},
                   {"cpu.p99_ms", KERF_ROLE_SHOWN}};
    bool ok = true;
    for (size_t i = 0; ok && i < KERF_COUNT_OF(figures); i++) {
        const char *figure = figures[i].figure;
        kerf_measure measure = kerf_measure_run(profile, figure, NULL);
        ok = add(to, figure, "", figures[i].role, measure.caveat ? NAN : measure.value);
    }
    for (uint32_t i = 0; ok && i < profile->spans.count; i++) {
        const kerf_timed_profile *span = &profile->spans.items[i];
        ok = add(to, "span.mean_ms", span->name->text, KERF_ROLE_SHOWN,
                 kerf_histogram_mean(&span->ms));
    }
    return ok;
}

static bool add_zones(const target *to, const kerf_profile *profile)
{
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        double ms = kerf_per_frame(profile, kerf_zone_cost(zone).self_ms +
                                                (profile->frames.stream ? 0 : zone->open.self_ms));
        bool is_wait = kerf_is_wait(zone->name->tag);
        if (!add(to, "zone.self_ms", zone->name->text, KERF_ROLE_ZONE, ms) ||
            (!profile->frames.stream && !is_wait &&
             !add(to, "zones.self_ms", "", KERF_ROLE_MAIN, ms))) {
            return false;
        }
        kerf_change *change = find_change(to, "zone.self_ms", zone->name->text, KERF_ROLE_ZONE);
        change->is_wait = is_wait;
        change->calls[to->side] += profile->frames.stream ? 0 : (double)kerf_zone_cost(zone).count;
    }
    return profile->zones.count == 0 || add(to, "zone.self_ms", "(in no zone)", KERF_ROLE_ZONE,
                                            kerf_per_frame(profile, profile->no_zone_ms));
}

/* A zone that was never measured had only short calls, which are taken to have run throughout.
 * There is no figure if a zone holds a wait, since a thread may spin there for longer on a busy
 * machine. */
static bool add_top_level_cpu_time(const target *to, const kerf_profile *profile)
{
    double ms = 0;
    bool is_measured = false;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (kerf_is_wait(zone->name->tag) && zone->has_nested_calls) {
            return true;
        }
        is_measured |= zone->top_level.is_measured;
        ms += kerf_is_wait(zone->name->tag) ? 0 : zone->top_level.total_ms - zone->top_level.off_ms;
    }
    return add(to, "zones.cpu_ms", "", KERF_ROLE_SHOWN,
               is_measured ? kerf_per_frame(profile, ms) : NAN);
}

static bool add_functions(const target *to, const kerf_profile *profile)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < profile->functions.count; i++) {
        const kerf_function_profile *function = &profile->functions.items[i];
        ok = function->self == 0 ||
             add(to, "function.self_ms", function->name, KERF_ROLE_FUNCTION,
                 kerf_per_frame(profile, function->self * profile->log.samples.period_ms));
    }
    return ok;
}

static bool add_counters(const target *to, const kerf_profile *profile)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < profile->counters.count; i++) {
        const kerf_counter_profile *counter = &profile->counters.items[i];
        const char *name = counter->name->text;
        ok = profile->frames.stream
                 ? add(to, "counter.mean", name, KERF_ROLE_COUNTER,
                       kerf_histogram_mean(&counter->per_frame))
                 : add(to, "counter.last", name, KERF_ROLE_COUNTER, counter->last);
    }
    return ok;
}

/* A reference's records are there to be beaten, and decide nothing. */
static bool add_bench(const target *to, const kerf_log *log)
{
    bool ok = true, has_own = false;
    for (uint32_t i = 0; i < log->bench.count; i++) {
        has_own |= kerf_text_matches(log->bench.items[i].record, "%/kerf");
    }
    for (uint32_t i = 0; ok && i < log->bench.count; i++) {
        const kerf_bench_field *field = &log->bench.items[i];
        bool decides = !has_own || kerf_text_matches(field->record, "%/kerf");
        char figure[KEY_BYTES];
        snprintf(figure, sizeof figure, "bench.%s", field->key);
        if (strcmp(field->key, "p50_ns") == 0) {
            ok = add(to, figure, field->record, decides ? KERF_ROLE_DECIDING : KERF_ROLE_SHOWN,
                     field->value);
        } else if (!kerf_figure_is_timing(figure) && !kerf_text_matches(figure, "%iterations")) {
            ok = add(to, figure, field->record, KERF_ROLE_COUNTER, field->value);
        }
    }
    return ok;
}

static bool take_run(void *user, const kerf_profile *profile, kerf_run_side side,
                     kerf_start_up_case start_up)
{
    kerf_comparison *comparison = user;
    kerf_change_set *set = &comparison->cases[start_up];
    target to = {comparison->runs.context, set, side};
    bool ok = add_frames(&to, profile) && add_zones(&to, profile) &&
              add_top_level_cpu_time(&to, profile) && add_functions(&to, profile) &&
              add_counters(&to, profile) && add_bench(&to, &profile->log);
    for (uint32_t i = 0; i < set->changes.count; i++) {
        kerf_change *change = &set->changes.items[i];
        if (!isnan(change->in_run)) {
            kerf_sample_add(&change->sides[side], change->in_run);
        }
        if (change->role == KERF_ROLE_HITCH && change->in_run > 0) {
            kerf_sample_add(&change->logarithms[side], log(change->in_run));
        }
        change->in_run = NAN;
    }
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    for (uint32_t i = 0; ok && start_up == KERF_WITHOUT_GUESSED && i < times->sorted.count; i++) {
        ok = kerf_histogram_add(to.context->allocator, &comparison->frame_ms[side],
                                times->sorted.items[i]);
    }
    set->has_hitches |= profile->hitch_count > 0;
    if (side == KERF_BASE && profile->frames.stream) {
        kerf_sample_add(&set->frame_counts, profile->frames.range.count);
        kerf_sample_add(&set->frame_ms, kerf_times_mean(times));
    }
    return kerf_allocated(comparison->runs.context, ok);
}

bool kerf_comparison_add(kerf_comparison *comparison, const char *file, kerf_run_side side)
{
    return kerf_runs_add(&comparison->runs, file, side, take_run, comparison);
}

void kerf_comparison_release(kerf_comparison *comparison)
{
    const kerf_allocator *allocator = comparison->runs.context->allocator;
    for (int start_up = 0; start_up < KERF_START_UP_CASES; start_up++) {
        kerf_change_set *set = &comparison->cases[start_up];
        for (uint32_t i = 0; i < set->changes.count; i++) {
            const kerf_change *change = &set->changes.items[i];
            kerf_free(allocator, change->figure,
                      strlen(change->figure) + strlen(change->subject) + 2);
        }
        KERF_RELEASE(allocator, &set->changes);
        kerf_lookup_release(allocator, &set->keys);
    }
    for (int side = 0; side < KERF_RUN_SIDES; side++) {
        kerf_histogram_release(allocator, &comparison->frame_ms[side]);
    }
    kerf_sentences_release(allocator, &comparison->reasons);
    kerf_runs_release(&comparison->runs);
}
