/* Finds what was different in each hitch.
 *
 * The causes are the zones whose time in that frame, less their typical time, explains a good
 * share of the frame's excess. Where the frame's thread only waited, the wait is no cause: the
 * cause is what it waited for. That is a zone on another thread that ended within the frame, or a
 * GPU pass of that frame or of one that was still in flight. */
#include "tools/profile/steps.h"

#include <math.h>

/* Of the frame's excess. */
#define CAUSE_SHARE 0.15

/* Drivers queue up to this many frames, so a slow pass can hold up a later frame's present. */
enum { FRAMES_IN_FLIGHT = 3 };

/* ---- Suspects, as the events come ---- */

static int by_hitch_and_name(const void *a, const void *b)
{
    const kerf_candidate *x = a, *y = b;
    const uint32_t keys[][2] = {{x->hitch, y->hitch},
                                {x->kind, y->kind},
                                {x->place, y->place},
                                {x->program, y->program},
                                {x->thread, y->thread}};
    for (size_t i = 0; i < KERF_COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

/* A thread's calls of one zone mostly come together, and then share an entry. */
static bool add_candidate(kerf_profile *profile, kerf_candidate candidate)
{
    enum { RECENT = 16 };
    for (uint32_t i = 0; i < KERF_MIN(profile->candidates.count, RECENT); i++) {
        kerf_candidate *known = &profile->candidates.items[profile->candidates.count - 1 - i];
        if (by_hitch_and_name(known, &candidate) == 0) {
            known->calls += candidate.calls;
            known->ms += candidate.ms;
            return true;
        }
    }
    return KERF_PUSH(kerf_profile_allocator(profile), &profile->candidates, candidate);
}

bool kerf_consider_worker_zone(kerf_profile *profile, const kerf_log_event *zone)
{
    const kerf_stream *stream = profile->frames.stream;
    uint32_t index = kerf_profile_frame_at(profile, zone->end_ns);
    if (index == stream->frames.count || profile->marks[index].hitch == 0 ||
        kerf_is_wait(profile->log.names.items[zone->name].tag)) {
        return true;
    }
    const kerf_log_frame *frame = &stream->frames.items[index];
    profile->zones.items[profile->indices[zone->name]].calls_in_hitches++;
    int64_t within_ns = zone->end_ns - (frame->end_ns - frame->interval_ns);
    return within_ns <= 0 ||
           add_candidate(profile, (kerf_candidate){
                                      profile->marks[index].hitch - 1u, KERF_CANDIDATE_WORKER_ZONE,
                                      profile->indices[zone->name], zone->program, zone->thread, 1,
                                      (double)KERF_MIN(zone->self_ns, within_ns) / 1e6});
}

bool kerf_consider_gpu_pass(kerf_profile *profile, const kerf_log_event *pass)
{
    const kerf_stream *stream = profile->frames.stream;
    if (!stream || stream->program != pass->program) {
        return true;
    }
    /* It is given to the first hitch from its own frame on. */
    for (uint32_t i = kerf_frame_numbered(stream, pass->frame);
         i < stream->frames.count &&
         stream->frames.items[i].number - pass->frame <= FRAMES_IN_FLIGHT;
         i++) {
        if (profile->marks[i].hitch > 0) {
            bool is_own = stream->frames.items[i].number == pass->frame;
            /* Only a pass that outlasted its own frame can have held up another. */
            bool can_delay = i > 0 && pass->length_ns > stream->frames.items[i - 1].interval_ns;
            return !(is_own || can_delay) ||
                   add_candidate(profile, (kerf_candidate){profile->marks[i].hitch - 1u,
                                                           KERF_CANDIDATE_GPU_PASS,
                                                           profile->indices[pass->name], .calls = 1,
                                                           .ms = (double)pass->length_ns / 1e6});
        }
    }
    return true;
}

/* ---- Causes, once the typical times are known ---- */

static double excess_of(const kerf_cause *cause)
{
    return cause->value - cause->typical;
}

static double ratio_of(const kerf_cause *cause)
{
    return cause->value / (fabs(cause->typical) + 1);
}

static void add_cause(kerf_causes *causes, kerf_cause cause, double (*size_of)(const kerf_cause *))
{
    for (uint32_t i = 0; i < causes->count; i++) {
        if (size_of(&cause) > size_of(&causes->items[i])) {
            kerf_cause smaller = causes->items[i];
            causes->items[i] = cause;
            cause = smaller;
        }
    }
    if (causes->count < KERF_MAX_CAUSES) {
        causes->items[causes->count++] = cause;
    }
}

static void add_if_large(const kerf_hitch *hitch, kerf_causes *causes, kerf_cause cause)
{
    if (excess_of(&cause) >= CAUSE_SHARE * (hitch->ms - hitch->typical_ms)) {
        add_cause(causes, cause, excess_of);
    }
}

static const kerf_log_frame *frame_of(const kerf_profile *profile, const kerf_hitch *hitch)
{
    return &profile->frames.stream->frames.items[hitch->frame];
}

static void attribute_to_frame_thread(const kerf_profile *profile, kerf_hitch *hitch,
                                      const kerf_log_name *name, double ms, double typical_ms)
{
    add_if_large(hitch, &hitch->zones,
                 (kerf_cause){name, fmin(ms, hitch->ms), typical_ms,
                              profile->frames.stream->program, frame_of(profile, hitch)->thread});
}

static double no_zone_ms(const kerf_profile *profile, uint32_t frame)
{
    double ms = kerf_interval_ms(profile->frames.stream, frame);
    return fmax(ms - profile->marks[frame].zones_ms, 0);
}

static bool attribute_to_no_zone(kerf_profile *profile)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    const kerf_frame_range *range = &profile->frames.range;
    kerf_histogram histogram = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < range->count; i++) {
        ok = kerf_histogram_add(allocator, &histogram, no_zone_ms(profile, range->first + i));
    }
    double typical = kerf_histogram_percentile(&histogram, 50, 0);
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        kerf_hitch *hitch = &profile->hitches.items[i];
        attribute_to_frame_thread(profile, hitch, NULL, no_zone_ms(profile, hitch->frame), typical);
    }
    kerf_histogram_release(allocator, &histogram);
    return ok;
}

static void attribute_to_counter(kerf_profile *profile, const kerf_counter_profile *counter)
{
    double typical = kerf_histogram_percentile(&counter->per_frame, 50, 0);
    double usual_most = kerf_histogram_percentile(&counter->per_frame, 75, 0);
    for (uint32_t i = 0; counter->at_hitches && i < profile->hitches.count; i++) {
        kerf_cause cause = {counter->name, counter->at_hitches[i], .typical = typical};
        if (cause.value > 2 * fabs(usual_most)) {
            add_cause(&profile->hitches.items[i].counters, cause, ratio_of);
        }
    }
}

/* What a worker's zone would have taken in that frame if nothing were amiss. */
static double typical_of_worker(const kerf_profile *profile, const kerf_hitch *hitch,
                                const kerf_zone_profile *zone, uint32_t calls)
{
    const kerf_histogram *calls_ms = &zone->elsewhere_call_ms;
    if (2 * zone->calls_in_hitches > calls_ms->count) {
        return 0; /* it mostly runs when there is a hitch */
    }
    /* A thread that works in the background goes on at its own rate, however long the frame is. */
    double share = fmin(zone->elsewhere.self_ms / profile->frames.ms[KERF_INTERVAL].sum, 1);
    return calls == 1 ? kerf_histogram_percentile(calls_ms, 50, 1) : share * hitch->ms;
}

/* Likewise. A pass that most frames lack typically takes no time. */
static double typical_of_pass(const kerf_profile *profile, const kerf_timed_profile *pass)
{
    return kerf_histogram_percentile(&pass->ms, 50, profile->frames.range.count);
}

static bool is_wait(const kerf_cause *cause)
{
    return cause->name && kerf_is_wait(cause->name->tag);
}

/* Whether the largest cause on its thread is a wait: in such a zone, or asleep in none. */
static bool has_waited(const kerf_profile *profile, const kerf_hitch *hitch)
{
    if (hitch->zones.count > 0 && hitch->zones.items[0].name) {
        return is_wait(&hitch->zones.items[0]);
    }
    double excess_ms = hitch->ms - hitch->typical_ms;
    return hitch->ms - frame_of(profile, hitch)->cpu_ms >= excess_ms / 2;
}

/* `candidates` are all of the hitch's, with no two for one zone and thread. */
static void attribute_to_awaited(const kerf_profile *profile, kerf_hitch *hitch,
                                 const kerf_candidate *candidates, uint32_t count)
{
    kerf_causes zones = {0}, passes = {0};
    for (const kerf_candidate *at = candidates; at < candidates + count; at++) {
        if (at->kind == KERF_CANDIDATE_WORKER_ZONE) {
            const kerf_zone_profile *zone = &profile->zones.items[at->place];
            double typical = typical_of_worker(profile, hitch, zone, at->calls);
            add_if_large(hitch, &zones,
                         (kerf_cause){zone->name, at->ms, typical, at->program, at->thread});
        } else if (at->kind == KERF_CANDIDATE_GPU_PASS) {
            const kerf_timed_profile *pass = &profile->passes.items[at->place];
            add_if_large(
                hitch, &passes,
                (kerf_cause){pass->name, at->ms, .typical = typical_of_pass(profile, pass)});
        }
    }
    double explained_ms = 0;
    for (uint32_t i = 0; i < KERF_MAX_CAUSES; i++) {
        explained_ms += excess_of(&zones.items[i]) + excess_of(&passes.items[i]);
    }
    /* The waits stay unless most of the excess is explained without them. */
    bool is_explained = explained_ms >= (hitch->ms - hitch->typical_ms) / 2;
    for (uint32_t i = 0; i < hitch->zones.count; i++) {
        const kerf_cause *own = &hitch->zones.items[i];
        if (!is_explained || (own->name && !is_wait(own))) {
            add_cause(&zones, *own, excess_of);
        }
    }
    hitch->zones = zones;
    hitch->passes = passes;
}

static void merge_candidates(kerf_profile *profile)
{
    kerf_candidate *candidates = profile->candidates.items;
    uint32_t kept = 0;
    KERF_QSORT(&profile->candidates, by_hitch_and_name);
    for (uint32_t i = 0; i < profile->candidates.count; i++) {
        if (kept > 0 && by_hitch_and_name(&candidates[kept - 1], &candidates[i]) == 0) {
            candidates[kept - 1].calls += candidates[i].calls;
            candidates[kept - 1].ms += candidates[i].ms;
        } else {
            candidates[kept++] = candidates[i];
        }
    }
    profile->candidates.count = kept;
}

bool kerf_hitches_explain(kerf_profile *profile)
{
    if (profile->hitches.count > 0 && profile->zones.count > 0 && !attribute_to_no_zone(profile)) {
        return false;
    }
    merge_candidates(profile);
    const kerf_candidate *candidates = profile->candidates.items;
    for (uint32_t first = 0, end = 0; first < profile->candidates.count; first = end) {
        kerf_hitch *hitch = &profile->hitches.items[candidates[first].hitch];
        for (; end < profile->candidates.count && candidates[end].hitch == candidates[first].hitch;
             end++) {
            if (candidates[end].kind == KERF_CANDIDATE_FRAME_ZONE) {
                const kerf_zone_profile *zone = &profile->zones.items[candidates[end].place];
                attribute_to_frame_thread(profile, hitch, zone->name, candidates[end].ms,
                                          kerf_histogram_percentile(&zone->frame_self_ms, 50,
                                                                    profile->frames.range.count));
            }
        }
        if (has_waited(profile, hitch)) {
            attribute_to_awaited(profile, hitch, candidates + first, end - first);
        }
    }
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        attribute_to_counter(profile, &profile->counters.items[i]);
    }
    return true;
}
