#include "analysis/judge/gate.h"

#include <math.h>
#include <stdio.h>

/* A figure that equals its limit holds it, however its sum was rounded. */
#define ROUNDING 1e-9

static bool take_run(void *user, const kerf_profile *profile, kerf_party party)
{
    (void)party;
    kerf_gate *gate = user;
    kerf_context *context = gate->runs.context;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        kerf_check *check = &gate->checks.items[i];
        if (!kerf_figure_is_size(check->figure) &&
            !KERF_PUSH(context->allocator, &check->measures,
                       kerf_measure_run(profile, check->figure, check->of))) {
            return kerf_allocated(context, false);
        }
    }
    return true;
}

bool kerf_gate_add(kerf_gate *gate, const char *file, kerf_party party)
{
    return kerf_runs_add(&gate->runs, file, party, take_run, gate);
}

/* The first reason for the worst outcome stays. */
static void conclude(kerf_check *check, kerf_outcome outcome, const char *file, const char *reason)
{
    if (outcome > check->outcome) {
        check->outcome = outcome;
        snprintf(check->reason, sizeof check->reason, "%.150s%s%.240s", file ? file : "",
                 file ? ": " : "", reason);
    }
}

static bool exceeds(double value, double limit)
{
    return value > limit + ROUNDING * fabs(limit);
}

/* False: the limit cannot be held against it, and the check says why. */
static bool is_usable(kerf_check *check, const kerf_run *run, kerf_measure measure)
{
    if (isnan(measure.value)) {
        conclude(check, KERF_FAILED, run->file, measure.doubt);
        return false;
    }
    if (kerf_figure_is_timing(check->figure) && kerf_verdict_spoils_times(run->verdict)) {
        conclude(check, KERF_UNDECIDED, run->file,
                 run->verdict == KERF_VERDICT_CONTENDED ? "the run is contended"
                                                        : "the run is instrumented");
        return false;
    }
    if (measure.doubt) {
        conclude(check, KERF_UNDECIDED, run->file, measure.doubt);
    }
    return true;
}

/* Every run must hold it. */
static void hold_absolute(kerf_check *check, const kerf_run *run, kerf_measure measure)
{
    bool is_most = check->bound == KERF_AT_MOST;
    check->value = (is_most ? fmax : fmin)(check->value, measure.value);
    if (is_usable(check, run, measure) &&
        (is_most ? exceeds(measure.value, check->limit) : exceeds(check->limit, measure.value))) {
        /* The two may look alike once they are rounded. */
        char reason[128];
        snprintf(reason, sizeof reason, "it is %s %s the limit",
                 kerf_say_figure(check->figure, fabs(measure.value - check->limit)).text,
                 is_most ? "over" : "under");
        conclude(check, KERF_FAILED, run->file, reason);
    }
}

/* `values` has room for every run. */
static double median_of(const kerf_runs *runs, const kerf_check *check, kerf_party party,
                        double *values)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < check->measures.count; i++) {
        if (runs->all.items[i].party == party && !isnan(check->measures.items[i].value)) {
            values[count++] = check->measures.items[i].value;
        }
    }
    kerf_sort_doubles(values, count);
    return count > 0 ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

static void hold_relative(const kerf_runs *runs, kerf_check *check,
                          const kerf_sentences *mismatches, double *values)
{
    check->value = median_of(runs, check, KERF_NEW, values);
    check->baseline = median_of(runs, check, KERF_BASE, values);
    for (uint32_t i = 0; i < check->measures.count; i++) {
        is_usable(check, &runs->all.items[i], check->measures.items[i]);
    }
    if (runs->counts[KERF_BASE] == 0) {
        conclude(check, KERF_UNDECIDED, NULL, "it needs --baseline runs");
    } else if (mismatches->count > 0 && kerf_figure_is_timing(check->figure)) {
        conclude(check, KERF_UNDECIDED, NULL, mismatches->items[0]);
    }
    if (check->outcome == KERF_PASSED &&
        exceeds(check->value, check->baseline + fabs(check->baseline) * check->limit / 100)) {
        conclude(check, KERF_FAILED, NULL, "it has grown past the limit");
    }
}

static void hold(const kerf_runs *runs, kerf_check *check, const kerf_sentences *mismatches,
                 double *values)
{
    if (kerf_figure_is_size(check->figure)) {
        hold_absolute(check, &(kerf_run){0},
                      kerf_measure_file(runs->context->allocator, check->figure, check->of));
    } else if (runs->counts[KERF_NEW] == 0) {
        conclude(check, KERF_FAILED, NULL, "no run was given");
    } else if (check->bound == KERF_MOST_INCREASE) {
        hold_relative(runs, check, mismatches, values);
    } else {
        for (uint32_t i = 0; i < check->measures.count; i++) {
            if (runs->all.items[i].party == KERF_NEW) {
                hold_absolute(check, &runs->all.items[i], check->measures.items[i]);
            }
        }
    }
}

bool kerf_gate_judge(kerf_gate *gate)
{
    kerf_context *context = gate->runs.context;
    kerf_sentences mismatches = {0};
    size_t size = (gate->runs.all.count + 1) * sizeof(double);
    double *values = kerf_alloc(context->allocator, size);
    bool fits = kerf_allocated(context, values != NULL) &&
                kerf_runs_find_mismatches(&gate->runs, &mismatches);
    for (uint32_t i = 0; fits && i < gate->checks.count; i++) {
        hold(&gate->runs, &gate->checks.items[i], &mismatches, values);
        gate->outcome = KERF_MAX(gate->outcome, gate->checks.items[i].outcome);
    }
    kerf_sentences_release(context->allocator, &mismatches);
    kerf_free(context->allocator, values, size);
    return fits;
}

void kerf_gate_release(kerf_gate *gate)
{
    const kerf_allocator *allocator = gate->runs.context->allocator;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        kerf_check *check = &gate->checks.items[i];
        kerf_text_free(allocator, check->figure);
        kerf_text_free(allocator, check->of);
        KERF_RELEASE(allocator, &check->measures);
    }
    KERF_RELEASE(allocator, &gate->checks);
    kerf_runs_release(&gate->runs);
}
