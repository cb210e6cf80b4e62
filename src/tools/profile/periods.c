/* Period detection: finds hitches of one cause that recur at even steps, in frames or in time.
 *
 * The first test is whether most gaps between them are close to the median gap. That fails when
 * unrelated hitches fall among the regular ones. So the second test lets each pair of nearby
 * hitches propose a period, and follows the chain of hitches at that step. A chain counts only
 * if random hitches of the same density would hardly ever make one so long. That chance is
 * multiplied by the number of pairs tried, which is Bonferroni's correction. */
#include "tools/profile/steps.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MIN_REPEATS = 4,
    MIN_FRAMES = 100, /* that the repeats cover, or else a quarter of the run */
    MAX_STARTS = 64,  /* a chain begins at one of the first hitches */
    MAX_STRAYS = 7    /* between its first two */
};

#define ALIKE_SHARE 0.7 /* of the gaps, that must be within ALIKE_TOLERANCE of their median */
#define ALIKE_TOLERANCE 0.1
#define CHAIN_TOLERANCE 0.03 /* of the period, and at least one frame */
#define MAX_CHANCE 0.001

typedef struct spike {
    double at; /* in frames or milliseconds */
    double excess_ms;
} spike;

typedef struct series {
    double period; /* 0: there is none */
    uint32_t count;
    double excess_ms;
} series;

static series from_gaps(const spike *spikes, uint32_t count)
{
    KERF_ASSERT(count >= 2 && count <= KERF_MAX_HITCHES);
    double gaps[KERF_MAX_HITCHES];
    series found = {0, count, spikes[0].excess_ms};
    for (uint32_t i = 1; i < count; i++) {
        gaps[i - 1] = spikes[i].at - spikes[i - 1].at;
        found.excess_ms += spikes[i].excess_ms;
    }
    kerf_sort_doubles(gaps, count - 1);
    double median = gaps[(count - 1) / 2];
    uint32_t alike = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        alike += fabs(gaps[i] - median) <= ALIKE_TOLERANCE * median;
    }
    found.period = alike >= ALIKE_SHARE * (count - 1) ? median : 0;
    return found;
}

/* The chain that begins with two spikes. `frame` is the length of a frame in the spikes'
 * unit. */
static series follow_chain(const spike *spikes, uint32_t count, uint32_t first, uint32_t second,
                           double frame)
{
    double period = spikes[second].at - spikes[first].at;
    double tolerance = fmax(CHAIN_TOLERANCE * period, frame);
    series chain = {0, 2, spikes[first].excess_ms + spikes[second].excess_ms};
    uint32_t last = second;
    for (uint32_t i = second + 1; i < count && spikes[i].at <= spikes[last].at + period + tolerance;
         i++) {
        if (spikes[i].at >= spikes[last].at + period - tolerance) {
            chain.count++;
            chain.excess_ms += spikes[i].excess_ms;
            last = i;
        }
    }
    /* Each link after the first pair had this chance of being there anyway. */
    double span = spikes[last].at - spikes[first].at;
    double link_chance = fmin((last - first) / span * (2 * tolerance + frame), 1);
    double pairs = (double)KERF_MIN(count, MAX_STARTS) * (MAX_STRAYS + 1);
    bool is_significant =
        chain.count >= MIN_REPEATS && pairs * pow(link_chance, chain.count - 2) < MAX_CHANCE;
    chain.period = is_significant ? span / (chain.count - 1) : 0;
    return chain;
}

/* `least` is the shortest period: slow frames in a row are one long hitch. */
static series find_series(const spike *spikes, uint32_t count, double frame, double least)
{
    series best = from_gaps(spikes, count);
    if (best.period >= least) {
        return best;
    }
    best = (series){0};
    for (uint32_t first = 0; first < KERF_MIN(count, MAX_STARTS); first++) {
        for (uint32_t second = first + 1; second < KERF_MIN(count, first + 2 + MAX_STRAYS);
             second++) {
            series chain = follow_chain(spikes, count, first, second, frame);
            best = chain.period >= least && chain.excess_ms > best.excess_ms ? chain : best;
        }
    }
    return best;
}

static const kerf_log_name *main_cause_of(const kerf_hitch *hitch)
{
    const kerf_cause *zone = &hitch->zones.items[0], *pass = &hitch->passes.items[0];
    return pass->value - pass->typical > zone->value - zone->typical ? pass->name : zone->name;
}

static int earlier_first(const void *a, const void *b)
{
    const spike *x = a, *y = b;
    return (x->at > y->at) - (x->at < y->at);
}

bool kerf_find_period(kerf_profile *profile, const kerf_log_name *main_cause)
{
    spike spikes[KERF_MAX_HITCHES];
    uint32_t count = 0;
    double longest_ms = 0;
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        const kerf_hitch *hitch = &profile->hitches.items[i];
        if (!hitch->is_machine && main_cause_of(hitch) == main_cause) {
            spikes[count++] = (spike){hitch->frame, hitch->ms - hitch->typical_ms};
            longest_ms = fmax(longest_ms, hitch->ms);
        }
    }
    if (count < MIN_REPEATS) {
        return true;
    }
    qsort(spikes, count, sizeof *spikes, earlier_first);
    series found = find_series(spikes, count, 1, 2);
    bool is_in_frames = found.period > 0;
    if (!is_in_frames) {
        for (uint32_t i = 0; i < count; i++) {
            spikes[i].at = 1000 * kerf_frame_time_s(profile->frames.stream, (uint32_t)spikes[i].at);
        }
        found = find_series(spikes, count, kerf_times_mean(&profile->frames.ms[KERF_INTERVAL]),
                            2 * longest_ms);
    }
    /* One burst of stutter is no rhythm, however even. */
    double frames = found.period * found.count /
                    (is_in_frames ? 1 : kerf_times_mean(&profile->frames.ms[KERF_INTERVAL]));
    if (found.period == 0 || frames < fmin(MIN_FRAMES, profile->frames.range.count / 4.0)) {
        return true;
    }
    kerf_finding finding = {"periodic_hitch", main_cause ? main_cause->text : NULL,
                            .cost_ms = found.excess_ms};
    snprintf(finding.text, sizeof finding.text, "%.100s%s hitch every %s%s: %u times, %s each",
             main_cause ? main_cause->text : "", main_cause ? " causes a" : "There is a",
             is_in_frames ? kerf_format_count(found.period).text
                          : kerf_format_ms(found.period).text,
             is_in_frames ? " frames" : "", found.count,
             kerf_format_ms(found.excess_ms / found.count).text);
    return KERF_PUSH(kerf_profile_allocator(profile), &profile->findings, finding);
}
