/* Finds hitches as outliers from a local median. The frames are cut into stretches of at most
 * KERF_NEIGHBOURS, and a frame is a hitch if it is much longer than its stretch's median. It is
 * not if most frames on one side of it are as long, since that is a step to a slower scene. */
#include "tools/profile/steps.h"

#include <math.h>

/* A hitch is longer than the median by this factor, which a missed vsync exceeds, and by this
 * much time, less than which nobody sees. */
#define HITCH_FACTOR 1.5
#define MIN_EXCESS_MS 2.0

static bool is_hitch(double ms, double typical_ms)
{
    return ms > HITCH_FACTOR * typical_ms && ms > typical_ms + MIN_EXCESS_MS;
}

static int worse_first(const void *a, const void *b)
{
    const kerf_hitch *x = a, *y = b;
    return x->ms != y->ms ? (x->ms < y->ms) - (x->ms > y->ms) : x->frame < y->frame ? -1 : 1;
}

static void keep_worst(kerf_profile *profile)
{
    KERF_QSORT(&profile->hitches, worse_first);
    profile->hitches.count = KERF_MIN(profile->hitches.count, KERF_MAX_HITCHES);
}

/* Whether most of the frames from `first` up to `end` are about as long as this one. */
static bool is_usual_among(const kerf_profile *profile, double ms, uint32_t first, uint32_t end)
{
    enum { MIN_FRAMES = 32 };
    uint32_t alike = 0;
    for (uint32_t i = first; i < end; i++) {
        alike += !is_hitch(ms, kerf_interval_ms(profile->frames.stream, i));
    }
    return end - first >= MIN_FRAMES && 2 * alike > end - first;
}

/* Where a run steps to a slower scene or from one, a stretch has two usual lengths. */
static bool is_in_slow_phase(const kerf_profile *profile, const kerf_hitch *hitch)
{
    const kerf_frame_range *range = &profile->frames.range;
    uint32_t at = hitch->frame, end = range->first + range->count;
    return is_usual_among(profile, hitch->ms, at - KERF_MIN(at - range->first, KERF_NEIGHBOURS),
                          at) ||
           is_usual_among(profile, hitch->ms, at + 1,
                          at + 1 + KERF_MIN(end - at - 1, KERF_NEIGHBOURS));
}

static bool find_in_stretch(kerf_profile *profile, uint32_t first, uint32_t count)
{
    const kerf_log_frame *frames = profile->frames.stream->frames.items;
    double typical_ms = kerf_typical_interval_ns(frames + first, count, 50) / 1e6;
    for (uint32_t i = first; i < first + count; i++) {
        kerf_hitch hitch = {.frame = i,
                            .ms = kerf_interval_ms(profile->frames.stream, i),
                            .typical_ms = typical_ms};
        if (is_hitch(hitch.ms, typical_ms) && !is_in_slow_phase(profile, &hitch)) {
            hitch.queued_ms = fmin(frames[i].queued_ms, hitch.ms);
            hitch.is_machine = hitch.queued_ms >= (hitch.ms - typical_ms) / 2 &&
                               !is_hitch(hitch.ms - hitch.queued_ms, typical_ms);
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
    const kerf_frame_range *range = &profile->frames.range;
    uint64_t stretches = (range->count + KERF_NEIGHBOURS - 1) / KERF_NEIGHBOURS;
    for (uint64_t i = 0; i < stretches; i++) {
        uint32_t first = (uint32_t)(i * range->count / stretches);
        uint32_t end = (uint32_t)((i + 1) * range->count / stretches);
        if (!find_in_stretch(profile, range->first + first, end - first)) {
            return false;
        }
    }
    keep_worst(profile);
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        profile->marks[profile->hitches.items[i].frame].hitch = (uint16_t)(i + 1);
    }
    return true;
}
