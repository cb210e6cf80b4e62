/* From the figures of two sides to a result. */
#include "analysis/judge/compare.h"
#include "analysis/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_RUNS = 3 };

/* Runs are not called the same if their interval is wider than this share of the base, or if they
 * differ with this confidence. */
#define WIDEST_MARGIN 0.10
#define SUSPICION 0.95

static double rounding_of(const kerf_change *change)
{
    return 1e-9 * fabs(change->parties[KERF_BASE].mean);
}

bool kerf_change_is_clear(const kerf_change *change)
{
    return fabs(change->difference) > change->margin + rounding_of(change);
}

static bool counts_lost_work(const kerf_change *change)
{
    return change->role == KERF_ROLE_COUNTER && kerf_text_matches(change->of, "%drop%");
}

static void measure(const kerf_comparison *comparison, kerf_change *change)
{
    kerf_sample *parties = change->parties;
    /* A run in which these never came up had none of them. */
    for (int party = 0; party < KERF_PARTIES; party++) {
        while ((change->role == KERF_ROLE_ZONE || counts_lost_work(change)) &&
               parties[party].count < comparison->runs.counts[party]) {
            kerf_sample_add(&parties[party], 0);
        }
    }
    bool has_both = parties[KERF_BASE].count > 0 && parties[KERF_NEW].count > 0;
    change->difference = has_both ? parties[KERF_NEW].mean - parties[KERF_BASE].mean : NAN;
    change->margin =
        kerf_difference_margin(&parties[KERF_BASE], &parties[KERF_NEW], KERF_CONFIDENCE);
}

/* ---- Reasons for no verdict ---- */

static bool check_runs(kerf_comparison *comparison)
{
    const kerf_runs *runs = &comparison->runs;
    bool fits = KERF_MIN(runs->counts[KERF_BASE], runs->counts[KERF_NEW]) >= LEAST_RUNS ||
                kerf_sentences_add(runs->context, &comparison->reasons,
                                   "There are too few runs: it takes %d a side, and has %u and %u.",
                                   LEAST_RUNS, runs->counts[KERF_BASE], runs->counts[KERF_NEW]);
    for (uint32_t i = 0; fits && i < runs->all.count; i++) {
        const kerf_run *run = &runs->all.items[i];
        fits = !kerf_verdict_spoils_times(run->verdict) ||
               kerf_sentences_add(runs->context, &comparison->reasons, "%s is %s.", run->file,
                                  kerf_verdict_text(run->verdict));
        fits = fits && (!run->flaw || kerf_sentences_add(runs->context, &comparison->reasons,
                                                         "%s: %s.", run->file, run->flaw));
    }
    return fits && kerf_runs_find_mismatches(runs, &comparison->reasons);
}

/* 1 if more of it means less work done, -1 if less of it does, and otherwise 0. */
static int shirking_sign(const kerf_change *change)
{
    if (change->role != KERF_ROLE_COUNTER) {
        return 0;
    }
    if (counts_lost_work(change) || kerf_text_matches(change->of, "%tier")) {
        return 1;
    }
    return -(kerf_text_matches(change->of, "%quality") ||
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
    bool fits = true;
    for (uint32_t i = 0; fits && i < comparison->changes.count; i++) {
        const kerf_change *change = &comparison->changes.items[i];
        double base = change->parties[KERF_BASE].mean;
        fits = !(shirking_sign(change) * change->difference > 0.01 * fabs(base)) ||
               kerf_sentences_add(
                   runs->context, &comparison->reasons,
                   "The new runs take less time, but did less work: %s went from %s to %s.",
                   change->of, kerf_say_count(base).text,
                   kerf_say_count(change->parties[KERF_NEW].mean).text);
    }
    for (size_t i = 0; fits && i < KERF_COUNT_OF(settings); i++) {
        const char *base = kerf_runs_fact(runs, KERF_BASE, settings[i]);
        const char *now = kerf_runs_fact(runs, KERF_NEW, settings[i]);
        fits = !base || !now || strcmp(base, now) == 0 || tier_of(now) < tier_of(base) ||
               kerf_sentences_add(
                   runs->context, &comparison->reasons,
                   "The new runs take less time, but may do less work: %s went from %s to %s.",
                   settings[i], base, now);
    }
    return fits;
}

/* ---- The result ---- */

static bool decides(const kerf_comparison *comparison, const kerf_change *change)
{
    return change->role <= KERF_ROLE_DECIDING && change->parties[KERF_BASE].mean > 0 &&
           change->parties[KERF_BASE].count == comparison->runs.counts[KERF_BASE] &&
           change->parties[KERF_NEW].count == comparison->runs.counts[KERF_NEW];
}

static uint32_t count_sharers(const kerf_comparison *comparison)
{
    uint32_t sharers = 0;
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        const kerf_change *change = &comparison->changes.items[i];
        sharers += change->role == KERF_ROLE_DECIDING && decides(comparison, change);
    }
    return sharers;
}

/* Whether it is large enough to matter, and real with that confidence. */
static bool stands_out(const kerf_comparison *comparison, const kerf_change *change,
                       double confidence, uint32_t sharers)
{
    const kerf_sample *parties = change->parties;
    double own = 1 - (1 - confidence) / (change->role == KERF_ROLE_MAIN ? 1 : sharers);
    double size = fabs(change->difference);
    return size >= comparison->min_change * parties[KERF_BASE].mean &&
           size > kerf_difference_margin(&parties[KERF_BASE], &parties[KERF_NEW], own) +
                      rounding_of(change);
}

/* One figure that is slower outweighs any that are faster. */
static void decide(kerf_comparison *comparison)
{
    uint32_t sharers = count_sharers(comparison);
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        const kerf_change *change = &comparison->changes.items[i];
        if (!decides(comparison, change)) {
            continue;
        }
        kerf_result result = !stands_out(comparison, change, KERF_CONFIDENCE, sharers) ? KERF_SAME
                             : change->difference > 0                                  ? KERF_SLOWER
                                                      : KERF_FASTER;
        if (!comparison->telling || result > comparison->result) {
            comparison->result = result;
            comparison->telling = change;
        }
    }
}

static bool leaves_doubt(const kerf_comparison *comparison, const kerf_change *change,
                         uint32_t sharers)
{
    double bearable = fmax(WIDEST_MARGIN, comparison->min_change) * change->parties[KERF_BASE].mean;
    /* A frame's tail is noisy by nature, and so are a few of many records. */
    bool must_be_steady =
        change == comparison->telling ||
        (!kerf_text_matches(change->figure, "frame.p%") && fabs(change->difference) > 2 * bearable);
    return stands_out(comparison, change, SUSPICION, sharers) ||
           (must_be_steady && change->margin > bearable);
}

static bool check_noise(kerf_comparison *comparison)
{
    uint32_t sharers = count_sharers(comparison);
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        const kerf_change *change = &comparison->changes.items[i];
        if (decides(comparison, change) && leaves_doubt(comparison, change, sharers)) {
            double hidden =
                (fabs(change->difference) + change->margin) / change->parties[KERF_BASE].mean;
            return kerf_sentences_add(
                comparison->runs.context, &comparison->reasons,
                "The runs vary too much: a change of %s in %s%s%s could hide. Add runs.",
                kerf_say_percent(hidden).text, change->figure, *change->of ? " of " : "",
                change->of);
        }
    }
    return true;
}

static bool find_result(kerf_comparison *comparison)
{
    decide(comparison);
    if (!comparison->telling) {
        return kerf_sentences_add(comparison->runs.context, &comparison->reasons,
                                  "The runs have no time in common to compare.");
    }
    return comparison->result == KERF_SLOWER ||
           (comparison->result == KERF_FASTER ? check_work_done(comparison)
                                              : check_noise(comparison));
}

/* ---- What explains it ---- */

static double weight_of(const kerf_change *change, kerf_result result)
{
    double size = result == KERF_SLOWER   ? change->difference
                  : result == KERF_FASTER ? -change->difference
                                          : fabs(change->difference);
    if (change->role == KERF_ROLE_COUNTER) {
        size = fabs(change->difference) /
               fmax(fabs(change->parties[KERF_BASE].mean), fabs(change->parties[KERF_NEW].mean));
    }
    /* A large zone's noise must not outrank a clear change, nor a wait the work that caused it. */
    size *= (kerf_change_is_clear(change) ? 3 : 1) * (change->is_wait ? 0.01 : 1);
    return change->role >= KERF_ROLE_ZONE && !isnan(size) ? size : 0;
}

static int in_shown_order(const void *a, const void *b)
{
    const kerf_change *x = a, *y = b;
    if (x->role != y->role) {
        return x->role < y->role ? -1 : 1;
    }
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1)
                                  : (x->order > y->order) - (x->order < y->order);
}

static void rank(kerf_comparison *comparison)
{
    kerf_change *changes = comparison->changes.items;
    uint32_t count = comparison->changes.count;
    uint32_t telling = comparison->telling ? comparison->telling->order : UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        changes[i].weight = weight_of(&changes[i], comparison->result);
    }
    if (count > 0) {
        qsort(changes, count, sizeof *changes, in_shown_order);
    }
    for (uint32_t i = 0; i < count; i++) {
        comparison->telling = changes[i].order == telling ? &changes[i] : comparison->telling;
    }
}

bool kerf_comparison_judge(kerf_comparison *comparison)
{
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        measure(comparison, &comparison->changes.items[i]);
    }
    if (!check_runs(comparison) || (comparison->reasons.count == 0 && !find_result(comparison))) {
        return false;
    }
    if (comparison->reasons.count > 0) {
        comparison->result = KERF_INCONCLUSIVE;
    }
    rank(comparison);
    return true;
}
