/* Zones that were still open when the log ended. Each lasted at least until then, which is how a
 * hang shows. They are kept apart from the zones that ended, since their true lengths are unknown.
 */
#include "tools/profile/steps.h"
#include "tools/writing/wording.h"

#include <math.h>

enum { MAX_OPEN_THREADS = 256, NOTED_ZONES = 6 };

/* NULL: that thread has no open zone. Zones come thread by thread, so the last answer mostly holds.
 */
static kerf_open_thread *find_thread(kerf_profile *profile, const kerf_log_event *event)
{
    uint32_t count = profile->open_threads.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (profile->open_cursor + i) % count;
        kerf_open_thread *open = &profile->open_threads.items[at];
        if (open->thread == event->thread && open->program == event->program) {
            profile->open_cursor = at;
            return open;
        }
    }
    return NULL;
}

bool kerf_open_zone_add(kerf_profile *profile, const kerf_log_event *event)
{
    const kerf_frame_range *range = &profile->frames.range;
    const kerf_stream *stream = profile->frames.stream;
    int64_t silent_ns = !stream || stream->program == event->program ? profile->log.silent_ns : 0;
    int64_t start_ns = KERF_MAX(event->end_ns - event->length_ns, range->start_ns);
    int64_t end_ns = KERF_MIN(event->end_ns + silent_ns, range->end_ns);
    if (end_ns < start_ns) {
        return true;
    }
    uint32_t place = profile->indices[event->name];
    kerf_zone_profile *zone = &profile->zones.items[place];
    double ms = (double)(end_ns - start_ns) / 1e6;
    zone->open.count++;
    zone->open.total_ms += ms;
    zone->longest_open_ms = fmax(zone->longest_open_ms, ms);

    kerf_open_thread added = {event->program, event->thread, zone->name,
                              start_ns,       end_ns,        start_ns};
    kerf_open_thread *known = find_thread(profile, event);
    if (known && start_ns >= known->start_ns) {
        *known = added;
    }
    return known || profile->open_threads.count == MAX_OPEN_THREADS ||
           KERF_PUSH(kerf_profile_allocator(profile), &profile->open_threads, added);
}

void kerf_open_zones_see(kerf_profile *profile, const kerf_log_event *ended_zone)
{
    kerf_open_thread *open = find_thread(profile, ended_zone);
    if (open) {
        open->alone_since_ns = KERF_MAX(open->alone_since_ns, ended_zone->end_ns);
    }
}

bool kerf_open_zones_finish(kerf_profile *profile)
{
    /* Of a zone's self time, only the stretch since its thread last did anything else is sure. */
    for (uint32_t i = 0; i < profile->open_threads.count; i++) {
        const kerf_open_thread *open = &profile->open_threads.items[i];
        int64_t alone_ns = KERF_MAX(open->end_ns - open->alone_since_ns, 0);
        profile->zones.items[profile->indices[open->name - profile->log.names.items]]
            .open.self_ms += (double)alone_ns / 1e6;
    }
    kerf_log *log = &profile->log;
    bool ok = true;
    for (uint32_t i = 0, noted = 0; ok && i < profile->zones.count && noted < NOTED_ZONES; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (zone->open.count > 0) {
            noted++;
            ok = kerf_sentences_add(log->context, &log->notes,
                                    "The zone %.100s was still open at the end, after at least %s.",
                                    zone->name->text, kerf_format_ms(zone->longest_open_ms).text);
        }
    }
    return ok;
}
