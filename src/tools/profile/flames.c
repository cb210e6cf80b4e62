/* Keeps every zone of a few frames, for flame charts. */
#include "tools/profile/steps.h"

/* In a frame that has more, those too short to be seen make room. */
enum { MANY_ZONES = 1000, MAX_ZONES = 3000, VISIBLE_SHARE = 1000 };

static bool keep(kerf_profile *profile, uint32_t frame)
{
    if (!KERF_PUSH(kerf_profile_allocator(profile), &profile->flames,
                   (kerf_flame){.frame = frame})) {
        return false;
    }
    profile->marks[frame].flame = (uint16_t)profile->flames.count;
    return true;
}

/* The first frame of that length that is not yet kept, if there is one. */
static bool keep_one_of(kerf_profile *profile, double ms)
{
    const kerf_frame_range *range = &profile->frames.range;
    for (uint32_t i = range->first; kerf_range_has(range, i); i++) {
        if (profile->marks[i].flame == 0 && kerf_interval_ms(profile->frames.stream, i) == ms) {
            return keep(profile, i);
        }
    }
    return true;
}

bool kerf_flames_choose(kerf_profile *profile)
{
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    uint32_t count = times->sorted.count;
    for (uint32_t i = 0; i < KERF_MIN(count / 2, KERF_MAX_FLAMES); i++) {
        if (!keep_one_of(profile, times->sorted.items[count - 1 - i])) {
            return false;
        }
    }
    return keep_one_of(profile, kerf_times_percentile(times, 50));
}

bool kerf_flames_add(kerf_profile *profile, uint32_t frame, const kerf_log_event *event)
{
    KERF_ASSERT(profile->marks[frame].flame > 0);
    kerf_flame *flame = &profile->flames.items[profile->marks[frame].flame - 1];
    int64_t visible_ns = profile->frames.stream->frames.items[frame].interval_ns / VISIBLE_SHARE;
    uint32_t room = event->length_ns >= visible_ns ? MAX_ZONES : MANY_ZONES;
    return flame->zones.count >= room ||
           KERF_PUSH(kerf_profile_allocator(profile), &flame->zones, *event);
}
