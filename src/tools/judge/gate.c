/* Checks runs against limits. Every run must hold an absolute limit. A limit on growth compares
 * the median of the new runs with that of the baseline. */
#include "tools/judge/gate.h"

#include <math.h>
#include <stdio.h>

/* A figure that equals its limit holds it, however its sum was rounded. */
#define ROUNDING 1e-9

#define COULD_EXCEED "the frames that lack a time could be over the limit"

static bool take_run(void *user, const kerf_profile *profile, kerf_run_side side,
                     kerf_start_up_case start_up)
{
    (void)side;
    kerf_gate *gate = user;
    kerf_context *context = gate->runs.context;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        kerf_check *check = &gate->checks.items[i];
        if (!kerf_figure_is_size(check->figure) &&
            !KERF_PUSH(context->allocator, &check->measures[start_up],
                       kerf_measure_run(profile, check->figure, check->subject))) {
            return kerf_allocated(context, false);
        }
    }
    return true;
}

bool kerf_gate_add(kerf_gate *gate, const char *file, kerf_run_side side)
{
    return kerf_runs_add(&gate->runs, file, side, take_run, gate);
}

/* The first reason for the worst outcome stays. */
static void set_outcome(kerf_check *check, kerf_outcome outcome, const char *file,
                        const char *reason)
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

/* False if the measure cannot be compared with a limit. The check then says why. */
static bool is_usable(kerf_check *check, const kerf_run *run, kerf_measure measure,
                      bool forgives_contention)
{
    if (isnan(measure.value)) {
        set_outcome(check, KERF_FAILED, run->file, measure.caveat);
        return false;
    }
    if (kerf_figure_is_timing(check->figure) && kerf_verdict_spoils_times(run->verdict) &&
        !(forgives_contention && run->verdict == KERF_VERDICT_CONTENDED)) {
        set_outcome(check, KERF_UNDECIDED, run->file,
                    run->verdict == KERF_VERDICT_CONTENDED ? "the run is contended"
                                                           : "the run is instrumented");
        return false;
    }
    /* Samples are taken by the clock, so they meet long frames more often than short ones. */
    if (run->evidence.flaw == KERF_SAMPLED && kerf_figure_is_frame_percentile(check->figure)) {
        set_outcome(check, KERF_UNDECIDED, run->file,
                    "the log is sampled, so it has no percentile of frames");
        return false;
    }
    return true;
}

static bool holds(const kerf_check *check, double value)
{
    return check->bound == KERF_AT_MOST ? !exceeds(value, check->limit)
                                        : !exceeds(check->limit, value);
}

/* Every run must hold it. */
static void check_absolute(kerf_check *check, const kerf_run *run,
                           const kerf_measure cases[KERF_START_UP_CASES])
{
    kerf_measure measure = cases[KERF_WITHOUT_GUESSED], other = cases[KERF_WITH_GUESSED];
    bool is_most = check->bound == KERF_AT_MOST;
    check->value = (is_most ? fmax : fmin)(check->value, measure.value);
    /* Contention only lengthens times and lowers rates, so a limit that held in spite of it has
     * held. */
    const bool is_against_slowness = is_most != kerf_text_matches(check->figure, "%_fps");
    if (!is_usable(check, run, measure,
                   is_against_slowness && holds(check, measure.value) &&
                       holds(check, other.value))) {
        return;
    }
    kerf_evidence evidence = run->evidence;
    if (measure.caveat) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, "%s", measure.caveat);
    }
    if (!holds(check, measure.worst) || !holds(check, other.worst)) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, COULD_EXCEED);
    }
    bool is_good = holds(check, measure.value);
    kerf_judgement judgement = kerf_judge(&evidence, is_good, is_good == holds(check, other.value));
    if (!*judgement.reason) {
        /* The two may look alike once they are rounded. */
        snprintf(judgement.reason, sizeof judgement.reason, "it is %s %s the limit",
                 kerf_format_figure(check->figure, fabs(measure.value - check->limit)).text,
                 is_most ? "over" : "under");
    }
    set_outcome(check, judgement.outcome, run->file, judgement.reason);
}

typedef enum measure_part { VALUE, WORST, PER_CALL } measure_part;

/* `values` has room for every run. */
static double median_of(const kerf_runs *runs, const kerf_measure *measures, measure_part part,
                        kerf_run_side side, double *values)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        if (runs->all.items[i].side == side && !isnan(measures[i].value)) {
            values[count++] = part == VALUE   ? measures[i].value
                              : part == WORST ? measures[i].worst
                                              : measures[i].per_call;
        }
    }
    kerf_sort_doubles(values, count);
    return count > 0 ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

/* What every check needs to know of the runs as a whole. */
typedef struct gate_state {
    const kerf_runs *runs;
    kerf_evidence evidence;
    kerf_sentences mismatches;
    double *values; /* room for one of each run */
} gate_state;

static bool has_grown(const gate_state *state, const kerf_check *check, kerf_start_up_case start_up,
                      measure_part base_part, measure_part new_part)
{
    const kerf_measure *measures = check->measures[start_up].items;
    double baseline = median_of(state->runs, measures, base_part, KERF_BASE, state->values);
    return exceeds(median_of(state->runs, measures, new_part, KERF_NEW, state->values),
                   baseline + fabs(baseline) * check->limit / 100);
}

static void check_relative(const gate_state *state, kerf_check *check)
{
    const kerf_measure *shown = check->measures[KERF_WITHOUT_GUESSED].items;
    check->value = median_of(state->runs, shown, VALUE, KERF_NEW, state->values);
    check->baseline = median_of(state->runs, shown, VALUE, KERF_BASE, state->values);
    bool is_good = !has_grown(state, check, KERF_WITHOUT_GUESSED, VALUE, VALUE);
    bool has_grown_with_guessed = has_grown(state, check, KERF_WITH_GUESSED, VALUE, VALUE);
    kerf_evidence evidence = state->evidence;
    if (has_grown(state, check, KERF_WITHOUT_GUESSED, VALUE, WORST)) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, COULD_EXCEED);
    }
    if (has_grown(state, check, KERF_WITHOUT_GUESSED, PER_CALL, PER_CALL)) {
        kerf_evidence_add_flaw(&evidence, KERF_PARTIAL,
                               "it has fewer calls, and each has grown past the limit");
    }
    for (uint32_t i = 0; i < state->runs->all.count; i++) {
        const kerf_run *run = &state->runs->all.items[i];
        kerf_measure measure = shown[i];
        const char *caveat = measure.caveat                       ? measure.caveat
                             : run->evidence.flaw == KERF_PARTIAL ? run->evidence.reason
                                                                  : NULL;
        if (is_usable(check, run, measure, false) && caveat) {
            kerf_evidence_add_flaw(&evidence, KERF_PARTIAL, "%.150s: %.240s", run->file, caveat);
            /* A baseline that is too small makes anything look grown. */
            if (run->side == KERF_BASE) {
                set_outcome(check, KERF_UNDECIDED, run->file, caveat);
            }
        }
    }
    if (state->runs->counts[KERF_BASE] == 0) {
        set_outcome(check, KERF_UNDECIDED, NULL, "it needs --baseline runs");
    } else if (kerf_text_matches(check->figure, "cpu.%") && kerf_runs_mix_cpu_times(state->runs)) {
        set_outcome(check, KERF_UNDECIDED, NULL,
                    "runs from release 0.1 count sleep as CPU time: record them again");
    } else if (state->mismatches.count > 0 && kerf_figure_is_timing(check->figure)) {
        set_outcome(check, KERF_UNDECIDED, NULL, state->mismatches.items[0]);
    }
    if (check->outcome == KERF_PASSED) {
        kerf_judgement judgement =
            kerf_judge(&evidence, is_good, is_good != has_grown_with_guessed);
        set_outcome(check, judgement.outcome, NULL,
                    *judgement.reason ? judgement.reason : "it has grown past the limit");
    }
}

static void check_limit(const gate_state *state, kerf_check *check)
{
    const kerf_runs *runs = state->runs;
    if (kerf_figure_is_size(check->figure)) {
        KERF_ASSERT(check->bound != KERF_MAX_INCREASE);
        kerf_measure size =
            kerf_measure_file(runs->context->allocator, check->figure, check->subject);
        check_absolute(check, &(kerf_run){0}, (kerf_measure[]){size, size});
        return;
    }
    KERF_ASSERT(check->measures[KERF_WITH_GUESSED].count == runs->all.count);
    if (runs->counts[KERF_NEW] == 0) {
        set_outcome(check, KERF_FAILED, NULL, "no run was given");
        return;
    }
    /* A failure is the first thing to tell, whatever else is wrong. */
    if (state->evidence.flaw == KERF_RUN_FAILED) {
        set_outcome(check, KERF_FAILED, NULL, state->evidence.reason);
    }
    if (check->bound == KERF_MAX_INCREASE) {
        check_relative(state, check);
        return;
    }
    for (uint32_t i = 0; i < runs->all.count; i++) {
        if (runs->all.items[i].side == KERF_NEW) {
            check_absolute(check, &runs->all.items[i],
                           (kerf_measure[]){check->measures[KERF_WITHOUT_GUESSED].items[i],
                                            check->measures[KERF_WITH_GUESSED].items[i]});
        }
    }
    if (state->evidence.flaw == KERF_UNEVEN) {
        set_outcome(check, KERF_UNDECIDED, NULL, state->evidence.reason);
    }
}

bool kerf_gate_judge(kerf_gate *gate)
{
    kerf_context *context = gate->runs.context;
    size_t size = (gate->runs.all.count + 1) * sizeof(double);
    gate_state state = {&gate->runs, kerf_runs_evidence(&gate->runs),
                        .values = kerf_alloc(context->allocator, size)};
    bool ok = kerf_allocated(context, state.values != NULL) &&
              kerf_runs_find_mismatches(&gate->runs, &state.mismatches);
    for (uint32_t i = 0; ok && i < gate->checks.count; i++) {
        check_limit(&state, &gate->checks.items[i]);
        gate->outcome = KERF_MAX(gate->outcome, gate->checks.items[i].outcome);
    }
    kerf_sentences_release(context->allocator, &state.mismatches);
    kerf_free(context->allocator, state.values, size);
    return ok;
}

void kerf_gate_release(kerf_gate *gate)
{
    const kerf_allocator *allocator = gate->runs.context->allocator;
    for (uint32_t i = 0; i < gate->checks.count; i++) {
        kerf_check *check = &gate->checks.items[i];
        kerf_text_free(allocator, check->figure);
        kerf_text_free(allocator, check->subject);
        for (int start_up = 0; start_up < KERF_START_UP_CASES; start_up++) {
            KERF_RELEASE(allocator, &check->measures[start_up]);
        }
    }
    KERF_RELEASE(allocator, &gate->checks);
    kerf_runs_release(&gate->runs);
}
