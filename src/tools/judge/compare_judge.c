/* Checks whether the result of the t-tests may stand as the comparison's verdict. It may not if
 * there are too few runs, if they were not made alike, if a log is flawed, or if the new runs
 * are faster only because they did less work. */
#include "tools/judge/compare.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <string.h>

enum { MIN_RUNS = 3 };

#define ADD_REASON(comparison, ...)                                                                \
    kerf_sentences_add((comparison)->runs.context, &(comparison)->reasons, __VA_ARGS__)

/* ---- Runs that cannot be compared at all ---- */

static bool check_runs(kerf_comparison *comparison, bool forgives_contention)
{
    const kerf_runs *runs = &comparison->runs;
    bool ok =
        KERF_MIN(runs->counts[KERF_BASE], runs->counts[KERF_NEW]) >= MIN_RUNS ||
        ADD_REASON(comparison, "There are too few runs: it takes %d a side, and has %u and %u.",
                   MIN_RUNS, runs->counts[KERF_BASE], runs->counts[KERF_NEW]);
    for (uint32_t i = 0; ok && i < runs->all.count; i++) {
        const kerf_run *run = &runs->all.items[i];
        ok = !kerf_verdict_spoils_times(run->verdict) ||
             (forgives_contention && run->verdict == KERF_VERDICT_CONTENDED) ||
             ADD_REASON(comparison, "%s is %s.", run->file, kerf_verdict_text(run->verdict));
        /* A base that lacks its worst part would make anything look slower. */
        if (ok && run->side == KERF_BASE && run->evidence.flaw == KERF_PARTIAL) {
            ok = ADD_REASON(comparison, "%s: %s.", run->file, run->evidence.reason);
        }
    }
    return ok && kerf_runs_find_mismatches(runs, &comparison->reasons);
}

/* ---- Runs that are quicker because they did less ---- */

/* 1 if more of it means less work done, -1 if less of it does, and otherwise 0. */
static int lost_work_sign(const kerf_change *change)
{
    if (change->role != KERF_ROLE_COUNTER) {
        return 0;
    }
    if (kerf_change_counts_lost_work(change) || kerf_text_matches(change->subject, "%tier")) {
        return 1;
    }
    return -(kerf_text_matches(change->subject, "%quality") ||
             strcmp(change->figure, "bench.brushes") == 0);
}

/* From 0, the top. NAN: it is none that Kerf knows. */
static double tier_of(const char *name)
{
    static const char *const tiers[] = {"high", "balanced", "low"};
    for (size_t i = 0; name && i < KERF_COUNT_OF(tiers); i++) {
        if (kerf_text_matches(name, tiers[i])) {
            return (double)i;
        }
    }
    return NAN;
}

static bool check_work_done(kerf_comparison *comparison)
{
    static const char *const settings[] = {"setting.tier", "setting.quality"};
    const kerf_runs *runs = &comparison->runs;
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    bool ok = true;
    for (uint32_t i = 0; ok && i < shown->changes.count; i++) {
        const kerf_change *change = &shown->changes.items[i];
        double base = change->sides[KERF_BASE].mean;
        ok = !(lost_work_sign(change) * change->difference > 0.01 * fabs(base)) ||
             ADD_REASON(comparison,
                        "The new runs take less time, but did less work: %s went from %s to %s.",
                        change->subject, kerf_format_count(base).text,
                        kerf_format_count(change->sides[KERF_NEW].mean).text);
    }
    for (size_t i = 0; ok && i < KERF_COUNT_OF(settings); i++) {
        const char *base = kerf_runs_fact(runs, KERF_BASE, settings[i]);
        const char *now = kerf_runs_fact(runs, KERF_NEW, settings[i]);
        ok = !base || !now || strcmp(base, now) == 0 || tier_of(now) < tier_of(base) ||
             ADD_REASON(comparison,
                        "The new runs take less time, but may do less work: %s went from %s to %s.",
                        settings[i], base, now);
    }
    return ok;
}

/* ---- The result ---- */

/* A time that decides in the base, such as a bench record's, could have got worse unseen. */
static void check_figures(const kerf_comparison *comparison, kerf_evidence *evidence)
{
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    for (uint32_t i = 0; i < shown->changes.count; i++) {
        const kerf_change *change = &shown->changes.items[i];
        if (change->role <= KERF_ROLE_DECIDING &&
            change->sides[KERF_BASE].count == comparison->runs.counts[KERF_BASE] &&
            change->sides[KERF_NEW].count < comparison->runs.counts[KERF_NEW]) {
            kerf_evidence_add_flaw(evidence, KERF_PARTIAL,
                                   "a new run lacks %.100s%s%.200s, which the base has",
                                   change->figure, *change->subject ? " of " : "", change->subject);
        }
    }
}

/* A log with no frames is compared by its zones' sums. In a recording of fixed length, a slower
 * zone is called less often, and its sum does not change. So the new sums are also scaled to the
 * base's number of calls. */
static void check_calls(const kerf_comparison *comparison, kerf_evidence *evidence)
{
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    const kerf_change *most_scaled = NULL;
    double base_ms = 0, new_ms = 0, added_ms = 0, most_added_ms = 0;
    for (uint32_t i = 0; i < shown->changes.count; i++) {
        const kerf_change *zone = &shown->changes.items[i];
        if (zone->is_wait || zone->calls[KERF_BASE] + zone->calls[KERF_NEW] == 0) {
            continue;
        }
        double ratio = zone->calls[KERF_BASE] * comparison->runs.counts[KERF_NEW] /
                       comparison->runs.counts[KERF_BASE] / fmax(zone->calls[KERF_NEW], 1);
        double ms = zone->sides[KERF_NEW].mean * fmax(ratio - 1, 0);
        base_ms += zone->sides[KERF_BASE].mean;
        new_ms += zone->sides[KERF_NEW].mean;
        added_ms += ms;
        most_scaled = ms > most_added_ms ? zone : most_scaled;
        most_added_ms = fmax(most_added_ms, ms);
    }
    double least_ms = comparison->min_change * base_ms;
    if (most_scaled && added_ms >= least_ms && new_ms + added_ms - base_ms >= least_ms) {
        kerf_evidence_add_flaw(
            evidence, KERF_PARTIAL,
            "the new runs call %.100s less often, and would be slower with as many calls",
            most_scaled->subject);
    }
}

/* Whether the result stays the same when the frames guessed to be start-up are counted. Those
 * are noisy, and may turn `slower` into `inconclusive`. The result then stands if the deciding
 * figure has still grown by `min_change`. */
static bool holds_either_way(const kerf_comparison *comparison)
{
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    const kerf_change_set *other = &comparison->cases[KERF_WITH_GUESSED];
    if (shown->result != KERF_SLOWER || other->result != KERF_INCONCLUSIVE) {
        return shown->result == other->result;
    }
    for (uint32_t i = 0; i < other->changes.count; i++) {
        const kerf_change *change = &other->changes.items[i];
        if (strcmp(change->figure, shown->deciding->figure) == 0 &&
            strcmp(change->subject, shown->deciding->subject) == 0) {
            return change->difference >= comparison->min_change * change->sides[KERF_BASE].mean;
        }
    }
    return false;
}

static bool add_judgement(kerf_comparison *comparison, kerf_judgement judgement)
{
    if (!judgement.starts_with_file) {
        KERF_ASSERT(*judgement.reason >= 'a' && *judgement.reason <= 'z');
        *judgement.reason = (char)(*judgement.reason - 'a' + 'A');
    }
    return ADD_REASON(comparison, "%s.", judgement.reason);
}

static bool add_noise(kerf_comparison *comparison, const kerf_change *noisy)
{
    double hidden = (fabs(noisy->difference) + noisy->margin) / noisy->sides[KERF_BASE].mean;
    return ADD_REASON(comparison,
                      "The runs vary too much: a change of %s in %s%s%s could hide. Add runs.",
                      kerf_format_percent(hidden).text, noisy->figure,
                      *noisy->subject ? " of " : "", noisy->subject);
}

/* Adds the reasons, if there are any, why the figures' result is no verdict. */
static bool check_result(kerf_comparison *comparison, const kerf_judgement *judgement)
{
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    if (!shown->deciding) {
        return ADD_REASON(comparison, "The runs have no time in common to compare.");
    }
    return (judgement->outcome != KERF_UNDECIDED || add_judgement(comparison, *judgement)) &&
           (!shown->noisy || add_noise(comparison, shown->noisy)) &&
           (shown->result != KERF_FASTER || check_work_done(comparison));
}

static void only_show_cpu_time(kerf_change_set *set)
{
    for (uint32_t i = 0; i < set->changes.count; i++) {
        kerf_change *change = &set->changes.items[i];
        change->role = kerf_text_matches(change->figure, "cpu.%") ? KERF_ROLE_SHOWN : change->role;
    }
}

/* If a run is contended, and the new ones are slower all the same, makes that the result. */
static bool find_slowdown_despite_contention(kerf_comparison *comparison)
{
    bool is_contended = false;
    for (uint32_t i = 0; i < comparison->runs.all.count; i++) {
        is_contended |= comparison->runs.all.items[i].verdict == KERF_VERDICT_CONTENDED;
    }
    kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    const kerf_change *slowdown =
        is_contended ? kerf_find_unexplained_slowdown(comparison, KERF_WITHOUT_GUESSED) : NULL;
    if (!slowdown || !kerf_find_unexplained_slowdown(comparison, KERF_WITH_GUESSED)) {
        return false;
    }
    shown->result = comparison->cases[KERF_WITH_GUESSED].result = KERF_SLOWER;
    shown->deciding = slowdown;
    shown->noisy = NULL;
    return true;
}

static bool note_deciding_measure(kerf_comparison *comparison)
{
    const char *figure = comparison->cases[KERF_WITHOUT_GUESSED].deciding->figure;
    return kerf_sentences_add(
        comparison->runs.context, &comparison->runs.notes,
        "The machine was busy, so %s decided: %s grew by more than contention can explain.",
        kerf_text_matches(figure, "%cpu%") ? "time on a processor"
                                           : "frame time, less the time that was lost,",
        figure);
}

bool kerf_comparison_judge(kerf_comparison *comparison)
{
    bool mixes_cpu_times = kerf_runs_mix_cpu_times(&comparison->runs);
    if (mixes_cpu_times &&
        !kerf_sentences_add(
            comparison->runs.context, &comparison->runs.notes,
            "CPU time decides nothing, since runs from release 0.1 count sleep in it.")) {
        return false;
    }
    for (int start_up = 0; start_up < KERF_START_UP_CASES; start_up++) {
        if (mixes_cpu_times) {
            only_show_cpu_time(&comparison->cases[start_up]);
        }
        kerf_change_set_test(&comparison->cases[start_up], comparison->runs.counts,
                             comparison->min_change);
    }
    const bool is_slower_anyway = find_slowdown_despite_contention(comparison);
    const kerf_change_set *shown = &comparison->cases[KERF_WITHOUT_GUESSED];
    kerf_evidence evidence = kerf_runs_evidence(&comparison->runs);
    check_figures(comparison, &evidence);
    check_calls(comparison, &evidence);
    kerf_judgement judgement =
        kerf_judge(&evidence, shown->result != KERF_SLOWER, holds_either_way(comparison));
    if (evidence.flaw == KERF_RUN_FAILED) {
        comparison->result = KERF_NOT_COMPARED;
        return add_judgement(comparison, judgement);
    }
    bool ok = check_runs(comparison, is_slower_anyway) &&
              (comparison->reasons.count > 0 || check_result(comparison, &judgement));
    comparison->result = comparison->reasons.count > 0 ? KERF_INCONCLUSIVE : shown->result;
    return ok && (!is_slower_anyway || comparison->result != KERF_SLOWER ||
                  note_deciding_measure(comparison));
}
