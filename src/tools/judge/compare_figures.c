/* From the figures of two sides to a result, by a t-test on each figure that decides.
 *
 * The mean frame time has 1% of error to itself, and the other figures share a further 1% by
 * Bonferroni's correction. The figures of hitches vary by factors and not by amounts, so they are
 * tested on their logarithms. */
#include "base/sort.h"
#include "tools/judge/compare.h"

#include <math.h>

/* Runs are not called the same if their interval is wider than this share of the base, or if they
 * differ with this confidence. */
#define WIDEST_MARGIN 0.10
#define SUSPICION 0.95

/* Any run may miss a refresh or two by chance. Hitches matter when they add more than this many
 * mean frames to a run, within these bounds. */
#define MIN_HITCH_FRAMES 2.5
#define MIN_HITCH_MS 10.0
#define MAX_IGNORED_HITCH_MS 100.0

typedef struct test_plan {
    kerf_change_set *set;
    const uint32_t *run_counts; /* by side */
    double min_change;
    uint32_t test_count; /* of the second 1% */
} test_plan;

static double rounding_of(const kerf_change *change)
{
    return 1e-9 * fabs(change->sides[KERF_BASE].mean);
}

static bool is_significant(const kerf_change *change, double confidence)
{
    const kerf_sample *sides = change->role == KERF_ROLE_HITCH ? change->logarithms : change->sides;
    double lead = sides[KERF_NEW].mean - sides[KERF_BASE].mean;
    return lead * change->difference > 0 && fabs(change->difference) > rounding_of(change) &&
           fabs(lead) > kerf_difference_margin(&sides[KERF_BASE], &sides[KERF_NEW], confidence);
}

bool kerf_change_is_clear(const kerf_change *change)
{
    return change->role == KERF_ROLE_HITCH
               ? is_significant(change, KERF_CONFIDENCE)
               : fabs(change->difference) > change->margin + rounding_of(change);
}

bool kerf_change_counts_lost_work(const kerf_change *change)
{
    return change->role == KERF_ROLE_COUNTER && kerf_text_matches(change->subject, "%drop%");
}

static void measure(const test_plan *plan, kerf_change *change)
{
    kerf_sample *sides = change->sides;
    /* A run in which these never came up had none of them. */
    for (int side = 0; side < KERF_RUN_SIDES; side++) {
        while ((change->role == KERF_ROLE_ZONE || change->role == KERF_ROLE_FUNCTION ||
                kerf_change_counts_lost_work(change)) &&
               sides[side].count < plan->run_counts[side]) {
            kerf_sample_add(&sides[side], 0);
        }
    }
    bool has_both = sides[KERF_BASE].count > 0 && sides[KERF_NEW].count > 0;
    change->difference = has_both ? sides[KERF_NEW].mean - sides[KERF_BASE].mean : NAN;
    change->margin = kerf_difference_margin(&sides[KERF_BASE], &sides[KERF_NEW], KERF_CONFIDENCE);
}

/* ---- The result ---- */

static bool decides(const test_plan *plan, const kerf_change *change)
{
    return change->role <= (plan->set->has_hitches ? KERF_ROLE_HITCH : KERF_ROLE_DECIDING) &&
           change->sides[KERF_BASE].mean > 0 &&
           change->sides[KERF_BASE].count == plan->run_counts[KERF_BASE] &&
           change->sides[KERF_NEW].count == plan->run_counts[KERF_NEW];
}

/* The smallest difference in this figure that matters. */
static double threshold_of(const test_plan *plan, const kerf_change *change)
{
    double least = plan->min_change * change->sides[KERF_BASE].mean;
    if (change->role != KERF_ROLE_HITCH) {
        return least;
    }
    const kerf_change_set *set = plan->set;
    double added_ms =
        fmin(fmax(MIN_HITCH_FRAMES * set->frame_ms.mean, MIN_HITCH_MS), MAX_IGNORED_HITCH_MS);
    double percent = kerf_text_matches(change->figure, "%_5_percent%")   ? 5
                     : kerf_text_matches(change->figure, "%_1_percent%") ? 1
                                                                         : 0;
    return fmax(least, added_ms / fmax(ceil(set->frame_counts.mean * percent / 100), 1));
}

/* Whether it is large enough to matter, and real with that confidence. */
static bool stands_out(const test_plan *plan, const kerf_change *change, double confidence)
{
    uint32_t test_count = change->role == KERF_ROLE_MAIN ? 1 : plan->test_count;
    KERF_ASSERT(test_count > 0);
    return fabs(change->difference) >= threshold_of(plan, change) &&
           is_significant(change, 1 - (1 - confidence) / test_count);
}

/* A t-test cannot confirm freezes that vary greatly, or that only some runs have, even if no
 * base run has any like them. So this compares the extremes. The fewer new runs have a freeze,
 * the longer it must be. */
static bool has_new_freezes(const test_plan *plan, const kerf_change *change)
{
    const kerf_sample *now = &change->sides[KERF_NEW];
    double base_ms = change->sides[KERF_BASE].most, threshold_ms = threshold_of(plan, change);
    return now->least > fmax(1.5 * base_ms, base_ms + threshold_ms) ||
           now->second_most > fmax(2 * base_ms, base_ms + threshold_ms) ||
           now->most > fmax(5 * base_ms, base_ms + 2 * threshold_ms);
}

/* Whether the result, which is `same` or `faster`, could well be wrong by this figure. */
static bool leaves_doubt(const test_plan *plan, const kerf_change *change)
{
    bool is_same = plan->set->result == KERF_SAME;
    if (change->role == KERF_ROLE_HITCH) {
        return change->difference > 0 &&
               (stands_out(plan, change, SUSPICION) || has_new_freezes(plan, change));
    }
    if (!is_same && change->difference <= 0) {
        return false;
    }
    double bearable = fmax(WIDEST_MARGIN, plan->min_change) * change->sides[KERF_BASE].mean;
    /* A wide interval is tolerated for the high percentiles, which are noisy by nature, and for
     * any other figure that has hardly moved. It is not for the one that gave the result. */
    bool must_be_steady =
        change == plan->set->deciding ||
        (!kerf_text_matches(change->figure, "frame.p%") && fabs(change->difference) > 2 * bearable);
    return stands_out(plan, change, SUSPICION) || (must_be_steady && change->margin > bearable);
}

/* One figure that is slower outweighs any that are faster. */
static void decide(const test_plan *plan)
{
    kerf_change_set *set = plan->set;
    const kerf_change *changes = set->changes.items, *end = changes + set->changes.count;
    for (const kerf_change *change = changes; change < end; change++) {
        if (!decides(plan, change)) {
            continue;
        }
        kerf_result result = !stands_out(plan, change, KERF_CONFIDENCE) ? KERF_SAME
                             : change->difference > 0                   ? KERF_SLOWER
                                                                        : KERF_FASTER;
        if (!set->deciding || result > set->result) {
            set->result = result;
            set->deciding = change;
        }
    }
    for (const kerf_change *change = changes; change < end && set->result < KERF_SLOWER; change++) {
        if (decides(plan, change) && leaves_doubt(plan, change)) {
            set->result = KERF_INCONCLUSIVE;
            set->noisy = change;
        }
    }
}

/* ---- What explains it ---- */

static double weight_of(const kerf_change *change, kerf_result result)
{
    double size = result == KERF_SLOWER   ? change->difference
                  : result == KERF_FASTER ? -change->difference
                                          : fabs(change->difference);
    if (change->role == KERF_ROLE_COUNTER) {
        size = fabs(change->difference) /
               fmax(fabs(change->sides[KERF_BASE].mean), fabs(change->sides[KERF_NEW].mean));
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

static void rank(kerf_change_set *set)
{
    kerf_change *changes = set->changes.items;
    uint32_t count = set->changes.count;
    uint32_t deciding = set->deciding ? set->deciding->order : UINT32_MAX;
    uint32_t noisy = set->noisy ? set->noisy->order : UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        changes[i].weight = weight_of(&changes[i], set->result);
    }
    KERF_QSORT(&set->changes, in_shown_order);
    for (uint32_t i = 0; i < count; i++) {
        set->deciding = changes[i].order == deciding ? &changes[i] : set->deciding;
        set->noisy = changes[i].order == noisy ? &changes[i] : set->noisy;
    }
}

void kerf_change_set_test(kerf_change_set *set, const uint32_t run_counts[KERF_RUN_SIDES],
                          double min_change)
{
    if (set->changes.count == 0) {
        return;
    }
    test_plan plan = {set, run_counts, min_change, 0};
    for (uint32_t i = 0; i < set->changes.count; i++) {
        kerf_change *change = &set->changes.items[i];
        measure(&plan, change);
        plan.test_count += change->role != KERF_ROLE_MAIN && decides(&plan, change);
    }
    decide(&plan);
    rank(set);
}
