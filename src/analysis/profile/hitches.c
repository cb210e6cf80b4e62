/* Finds the frames that stand out from those around them, and what was different in each. */
#include "analysis/profile/steps.h"

#include <math.h>
#include <stdlib.h>

/* A missed vsync doubles a frame, and less than the second figure is never seen. */
#define HITCH_FACTOR 1.5
#define LEAST_EXCESS_MS 2.0
/* Of the frame's excess. */
#define CAUSE_SHARE 0.15

static bool is_hitch(double ms, double typical_ms)
{
    return ms > HITCH_FACTOR * typical_ms && ms > typical_ms + LEAST_EXCESS_MS;
}

static double ms_of(const kerf_profile *profile, uint32_t frame)
{
    return kerf_frame_ms(&profile->frames.stream->frames.items[frame], KERF_INTERVAL);
}

static int worse_first(const void *a, const void *b)
{
    const kerf_hitch *x = a, *y = b;
    return x->ms != y->ms ? (x->ms < y->ms) - (x->ms > y->ms) : x->frame < y->frame ? -1 : 1;
}

static void keep_worst(kerf_profile *profile)
{
    if (profile->hitches.count > 0) {
        qsort(profile->hitches.items, profile->hitches.count, sizeof(kerf_hitch), worse_first);
    }
    profile->hitches.count = KERF_MIN(profile->hitches.count, KERF_MAX_HITCHES);
}

static bool find_in_stretch(kerf_profile *profile, uint32_t first, uint32_t count)
{
    const kerf_log_frame *frames = profile->frames.stream->frames.items;
    double typical_ms = kerf_typical_interval_ns(frames + first, count, 50) / 1e6;
    for (uint32_t i = first; i < first + count; i++) {
        kerf_hitch hitch = {.frame = i, .ms = ms_of(profile, i), .typical_ms = typical_ms};
        if (is_hitch(hitch.ms, typical_ms)) {
            profile->hitch_count++;
            if (!KERF_PUSH(kerf_profile_allocator(profile), &profile->hitches, hitch)) {
                return false;
            }
        }
    }
    if (profile->hitches.count >= 2 * KERF_MAX_HITCHES) {
        keep_worst(profile);
    }
    return true;
}

bool kerf_hitches_find(kerf_profile *profile)
{
    const kerf_window *window = &profile->frames.window;
    uint64_t stretches = (window->count + KERF_NEIGHBOURS - 1) / KERF_NEIGHBOURS;
    for (uint64_t i = 0; i < stretches; i++) {
        uint32_t first = (uint32_t)(i * window->count / stretches);
        uint32_t end = (uint32_t)((i + 1) * window->count / stretches);
        if (!find_in_stretch(profile, window->first + first, end - first)) {
            return false;
        }
    }
    keep_worst(profile);
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        profile->notes[profile->hitches.items[i].frame].hitch = (uint16_t)(i + 1);
    }
    return true;
}

/* ---- Explaining ---- */

static double excess_of(const kerf_cause *cause)
{
    return cause->value - cause->typical;
}

static double ratio_of(const kerf_cause *cause)
{
    return cause->value / (fabs(cause->typical) + 1);
}

static void add_cause(kerf_cause *causes, uint32_t *count, kerf_cause cause,
                      double (*size_of)(const kerf_cause *))
{
    for (uint32_t i = 0; i < *count; i++) {
        if (size_of(&cause) > size_of(&causes[i])) {
            kerf_cause smaller = causes[i];
            causes[i] = cause;
            cause = smaller;
        }
    }
    if (*count < KERF_MAX_CAUSES) {
        causes[(*count)++] = cause;
    }
}

static void suspect_time(kerf_hitch *hitch, kerf_cause cause)
{
    if (excess_of(&cause) >= CAUSE_SHARE * (hitch->ms - hitch->typical_ms)) {
        add_cause(hitch->zones, &hitch->zone_count, cause, excess_of);
    }
}

static double no_zone_ms(const kerf_profile *profile, uint32_t frame)
{
    return fmax(ms_of(profile, frame) - profile->notes[frame].zones_ms, 0);
}

static bool suspect_no_zone(kerf_profile *profile)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    const kerf_window *window = &profile->frames.window;
    kerf_tally tally = {0};
    bool fits = true;
    for (uint32_t i = 0; fits && i < window->count; i++) {
        fits = kerf_tally_add(allocator, &tally, no_zone_ms(profile, window->first + i));
    }
    double typical = kerf_tally_percentile(&tally, 50, 0);
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        kerf_hitch *hitch = &profile->hitches.items[i];
        suspect_time(hitch, (kerf_cause){NULL, no_zone_ms(profile, hitch->frame), typical});
    }
    kerf_tally_release(allocator, &tally);
    return fits;
}

static void suspect_counter(kerf_profile *profile, const kerf_counter_profile *counter)
{
    double typical = kerf_tally_percentile(&counter->per_frame, 50, 0);
    double usual_most = kerf_tally_percentile(&counter->per_frame, 75, 0);
    for (uint32_t i = 0; counter->at_hitches && i < profile->hitches.count; i++) {
        kerf_hitch *hitch = &profile->hitches.items[i];
        kerf_cause cause = {counter->name, counter->at_hitches[i], typical};
        if (cause.value > 2 * fabs(usual_most)) {
            add_cause(hitch->counters, &hitch->counter_count, cause, ratio_of);
        }
    }
}

bool kerf_hitches_explain(kerf_profile *profile)
{
    for (uint32_t i = 0; i < profile->suspects.count; i++) {
        const kerf_suspect *suspect = &profile->suspects.items[i];
        const kerf_zone_profile *zone = &profile->zones.items[suspect->zone];
        double typical =
            kerf_tally_percentile(&zone->frame_self_ms, 50, profile->frames.window.count);
        suspect_time(&profile->hitches.items[suspect->hitch],
                     (kerf_cause){zone->name, suspect->ms, typical});
    }
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        suspect_counter(profile, &profile->counters.items[i]);
    }
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        kerf_hitch *hitch = &profile->hitches.items[i];
        hitch->queued_ms = profile->frames.stream->frames.items[hitch->frame].queued_ms;
        hitch->is_machine = hitch->queued_ms >= (hitch->ms - hitch->typical_ms) / 2 &&
                            !is_hitch(hitch->ms - hitch->queued_ms, hitch->typical_ms);
    }
    return profile->hitches.count == 0 || profile->zones.count == 0 || suspect_no_zone(profile);
}
