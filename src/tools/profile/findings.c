/* The list that a programmer should work down. docs/report.md states each rule. */
#include "text/text.h"
#include "tools/profile/steps.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MIN_QUIET_FRAMES = 3, QUIET_SHARE = 50, MIN_BINS = 8 };
enum { MIN_FRAMES_TO_GROW = 4 * KERF_FLOORS };
#define MIN_CORRELATION 0.8

static bool add(kerf_profile *profile, const kerf_finding *finding)
{
    return KERF_PUSH(kerf_profile_allocator(profile), &profile->findings, *finding);
}

/* Whether it happens in more than the odd frame, in which the thread may just have been
 * descheduled. */
static bool is_frequent(const kerf_profile *profile, uint32_t busy_quiet_frames)
{
    return busy_quiet_frames >= MIN_QUIET_FRAMES &&
           busy_quiet_frames >= profile->frames.quiet_count / QUIET_SHARE;
}

static bool is_memory(const kerf_log_name *name)
{
    return kerf_text_matches(name->tag, "%byte%") || kerf_text_matches(name->text, "%bytes%") ||
           kerf_text_matches(name->text, "%heap%") || kerf_text_matches(name->text, "%memory%");
}

/* ---- Zones on quiet frames ---- */

/* The zone's mean cost in the quiet frames of each bin. Costs are capped at their 90th
 * percentile, so that a few stalls do not hide a correlation. */
static void find_costs(const kerf_profile *profile, const kerf_zone_profile *zone,
                       const uint32_t *quiet_frames, double *costs)
{
    double sorted[KERF_MAX_BINS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->bin_count; i++) {
        if (quiet_frames[i] > 0) {
            sorted[count++] = costs[i] = (double)zone->quiet_bins[i] / quiet_frames[i];
        }
    }
    kerf_sort_doubles(sorted, count);
    double cap = sorted[kerf_rank_of(90, count) - 1];
    for (uint32_t i = 0; i < profile->bin_count; i++) {
        costs[i] = fmin(costs[i], cap);
    }
}

/* Pearson's correlation of a zone's cost with a gauge, over the bins that have quiet frames. It
 * is 0 unless both vary by more than 5%. */
static double correlation(const kerf_profile *profile, const double *bin_costs,
                          const kerf_counter_profile *gauge)
{
    double levels[KERF_MAX_BINS], costs[KERF_MAX_BINS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->bin_count; i++) {
        const kerf_counter_bin *bin = &gauge->bins[i];
        if (bin->quiet_count > 0) {
            levels[count] = (double)bin->quiet_sum / bin->quiet_count;
            costs[count++] = bin_costs[i];
        }
    }
    if (count < MIN_BINS) {
        return 0;
    }
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (uint32_t i = 0; i < count; i++) {
        x += levels[i];
        y += costs[i];
    }
    x /= count;
    y /= count;
    for (uint32_t i = 0; i < count; i++) {
        double dx = levels[i] - x, dy = costs[i] - y;
        xx += dx * dx;
        yy += dy * dy;
        xy += dx * dy;
    }
    bool both_vary = sqrt(xx / count) > 0.05 * fabs(x) && sqrt(yy / count) > 0.05 * y;
    return both_vary ? xy / sqrt(xx * yy) : 0;
}

static const char *followed_gauge(const kerf_profile *profile, const kerf_zone_profile *zone,
                                  const uint32_t *quiet_frames)
{
    if (!zone->quiet_bins) {
        return NULL;
    }
    const char *best = NULL;
    double strongest = MIN_CORRELATION, costs[KERF_MAX_BINS] = {0};
    find_costs(profile, zone, quiet_frames, costs);
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        const kerf_counter_profile *gauge = &profile->counters.items[i];
        if (gauge->name->kind == KERF_FIGURE_GAUGE && gauge->bins && !is_memory(gauge->name)) {
            double strength = correlation(profile, costs, gauge);
            best = strength > strongest ? gauge->name->text : best;
            strongest = fmax(strongest, strength);
        }
    }
    return best;
}

static bool check_zone(kerf_profile *profile, const kerf_zone_profile *zone,
                       const uint32_t *quiet_frames)
{
    if (kerf_is_wait(zone->name->tag) || !is_frequent(profile, zone->busy_quiet_frames)) {
        return true;
    }
    uint32_t quiet = profile->frames.quiet_count;
    kerf_finding found = {"quiet_zone", zone->name->text,
                          followed_gauge(profile, zone, quiet_frames),
                          .cost_ms = zone->quiet.self_ms};
    snprintf(found.text, sizeof found.text, "%.100s works on %s of quiet frames, %s each%s%.100s",
             found.name, kerf_format_percent((double)zone->busy_quiet_frames / quiet).text,
             kerf_format_ms(zone->quiet.self_ms / zone->busy_quiet_frames).text,
             found.follows ? ", and its cost follows the gauge " : "",
             found.follows ? found.follows : "");
    return add(profile, &found);
}

/* ---- Counters ---- */

static bool check_quiet_count(kerf_profile *profile, const kerf_counter_profile *counter)
{
    bool allocates = kerf_text_matches(counter->name->text, "%alloc%");
    if (!(profile->knows_quiet || allocates) || !is_frequent(profile, counter->busy_quiet_frames)) {
        return true;
    }
    double share = (double)counter->busy_quiet_frames / profile->frames.quiet_count;
    kerf_finding found = {"quiet_counter", counter->name->text, NULL, NAN, .weight = share};
    snprintf(found.text, sizeof found.text, "%.100s %s on %s of %sframes, %s each", found.name,
             allocates ? "shows allocation" : "counts work", kerf_format_percent(share).text,
             profile->knows_quiet ? "quiet " : "",
             kerf_format_count(counter->quiet_sum / counter->busy_quiet_frames).text);
    return add(profile, &found);
}

/* Its lowest level rises all through the range, where a cache's would level off. */
static bool keeps_growing(const kerf_counter_profile *gauge)
{
    int rises = 0;
    for (int i = 1; i < KERF_FLOORS; i++) {
        if (!(gauge->floors[i] >= gauge->floors[i - 1])) {
            return false;
        }
        rises += gauge->floors[i] > gauge->floors[i - 1];
    }
    double late = gauge->floors[KERF_FLOORS - 1] - gauge->floors[KERF_FLOORS - 3];
    return rises >= KERF_FLOORS - 3 &&
           10 * late > gauge->floors[KERF_FLOORS - 1] - gauge->floors[0];
}

/* The same work leaks the same amount, so a leak rises by about as much in each part. */
static bool grows_evenly(const kerf_counter_profile *gauge)
{
    double mean = (gauge->floors[KERF_FLOORS - 1] - gauge->floors[0]) / (KERF_FLOORS - 1);
    for (int i = 1; i < KERF_FLOORS; i++) {
        if (fabs(gauge->floors[i] - gauge->floors[i - 1] - mean) > mean / 2) {
            return false;
        }
    }
    return true;
}

static bool check_growth(kerf_profile *profile, const kerf_counter_profile *gauge)
{
    /* Another tool's counter has no unit, and may well be a running total. */
    bool is_level = *gauge->name->tag || is_memory(gauge->name);
    uint32_t frames = profile->frames.range.count;
    if (!is_level || frames < MIN_FRAMES_TO_GROW || !keeps_growing(gauge)) {
        return true;
    }
    double growth = gauge->at_last_frame - gauge->held.first;
    /* A world that is being added to needs more memory, by as much as each change happens to take.
     * Quiet frames have no change, and so no such excuse. */
    if (2 * gauge->quiet_rise < growth && !grows_evenly(gauge)) {
        return true;
    }
    kerf_finding found = {"growth", gauge->name->text, NULL, NAN, .weight = 3};
    snprintf(found.text, sizeof found.text, "%.100s %s: up by %s, or %s a frame", found.name,
             is_memory(gauge->name) ? "grows like a leak" : "only ever grows",
             kerf_format_count(growth).text, kerf_format_count(growth / frames).text);
    return add(profile, &found);
}

static bool check_counter(kerf_profile *profile, const kerf_counter_profile *counter)
{
    if (counter->is_saturated) {
        kerf_finding found = {"saturation", counter->name->text, NULL, NAN, .weight = 2};
        snprintf(found.text, sizeof found.text, "%.100s saturated, so its figures are too small",
                 found.name);
        return add(profile, &found);
    }
    return counter->name->kind == KERF_FIGURE_GAUGE ? check_growth(profile, counter)
                                                    : check_quiet_count(profile, counter);
}

/* ---- All of them ---- */

static int costlier_first(const void *a, const void *b)
{
    const kerf_finding *x = a, *y = b;
    double lead = fmax(x->cost_ms, 0) - fmax(y->cost_ms, 0);
    lead = lead != 0 ? lead : x->weight - y->weight;
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(x->text, y->text);
}

bool kerf_findings_make(kerf_profile *profile)
{
    const kerf_frame_range *range = &profile->frames.range;
    uint32_t quiet_frames[KERF_MAX_BINS] = {0};
    for (uint32_t i = range->first; kerf_range_has(range, i); i++) {
        quiet_frames[kerf_bin_of(profile, i)] += kerf_is_quiet(profile, i);
    }
    bool ok = kerf_find_period(profile, NULL);
    for (uint32_t i = 0; ok && i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        ok = (!profile->knows_quiet || check_zone(profile, zone, quiet_frames)) &&
             kerf_find_period(profile, zone->name);
    }
    for (uint32_t i = 0; ok && i < profile->passes.count; i++) {
        ok = kerf_find_period(profile, profile->passes.items[i].name);
    }
    for (uint32_t i = 0; ok && i < profile->counters.count; i++) {
        ok = check_counter(profile, &profile->counters.items[i]);
    }
    KERF_QSORT(&profile->findings, costlier_first);
    return ok;
}
