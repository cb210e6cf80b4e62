/* Gives each zone's time to a frame, an owner and a thread. */
#include "tools/profile/steps.h"

#include <math.h>
#include <string.h>

/* Less than this is what it takes to see that there is nothing to do. */
#define IDLE_MS 0.01

enum { ON_FRAME_THREAD, ON_OTHER_THREAD };
enum { MAX_MARK_BYTES = 32 << 20 };

static void add_cost(kerf_cost *sum, const kerf_cost *cost)
{
    sum->count += cost->count;
    sum->total_ms += cost->total_ms;
    sum->self_ms += cost->self_ms;
}

kerf_cost kerf_zone_cost(const kerf_zone_profile *zone)
{
    kerf_cost sum = zone->in_frames;
    add_cost(&sum, &zone->elsewhere);
    return sum;
}

bool kerf_zone_ran(const kerf_zone_profile *zone)
{
    return kerf_zone_cost(zone).count > 0 || zone->start_up_ms > 0;
}

const kerf_histogram *kerf_zone_histogram(const kerf_zone_profile *zone)
{
    return zone->in_frames.count > 0 ? &zone->frame_total_ms : &zone->elsewhere_call_ms;
}

bool kerf_zone_prepare(kerf_profile *profile, const kerf_log_name *name, kerf_lookup *owners)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    bool is_new;
    kerf_lookup_entry *owner =
        kerf_lookup_add(allocator, owners, name->tag, strlen(name->tag), &is_new);
    if (owner && is_new) {
        owner->number = profile->owners.count;
    }
    return owner &&
           (!is_new ||
            KERF_PUSH(allocator, &profile->owners, (kerf_owner_profile){.name = name->tag})) &&
           KERF_PUSH(allocator, &profile->zones,
                     (kerf_zone_profile){.name = name, .owner = owner->number});
}

/* `place` is the index of the zone or owner that the bins belong to. */
static bool add_to_bin(kerf_profile *profile, float **bins, uint32_t place,
                       const kerf_frame_sum *sum)
{
    if (place >= KERF_MAX_PLOTS) {
        return true;
    }
    if (!*bins) {
        *bins =
            kerf_alloc_zeroed(kerf_profile_allocator(profile), profile->bin_count * sizeof **bins);
    }
    if (*bins) {
        (*bins)[kerf_bin_of(profile, sum->frame)] += (float)sum->cost.self_ms;
    }
    return *bins != NULL;
}

static bool settle_frame_thread(kerf_profile *profile, uint32_t place, const kerf_frame_sum *sum)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    kerf_zone_profile *zone = &profile->zones.items[place];
    kerf_frame_marks *marks = &profile->marks[sum->frame];
    marks->zones_ms += (float)sum->cost.self_ms;
    if (!add_to_bin(profile, &profile->owners.items[zone->owner].bins, zone->owner, sum)) {
        return false;
    }
    if (!kerf_range_has(&profile->frames.range, sum->frame)) {
        return true;
    }
    double frame_ms = kerf_interval_ms(profile->frames.stream, sum->frame);
    kerf_candidate candidate = {marks->hitch - 1u, KERF_CANDIDATE_FRAME_ZONE, place,
                                .ms = sum->cost.self_ms};
    bool is_candidate = marks->hitch > 0 && candidate.ms > frame_ms / 100;
    return (!is_candidate || KERF_PUSH(allocator, &profile->candidates, candidate)) &&
           kerf_histogram_add(allocator, &zone->frame_total_ms, sum->cost.total_ms) &&
           kerf_histogram_add(allocator, &zone->frame_self_ms, sum->cost.self_ms);
}

/* Threads are read in turn, so a frame comes up once for each that ran the zone. */
static bool count_busy_frame(kerf_profile *profile, uint32_t place, uint32_t frame)
{
    kerf_zone_profile *zone = &profile->zones.items[place];
    size_t size = kerf_marks_size(profile), bit = frame - profile->frames.range.first;
    KERF_ASSERT(bit < profile->frames.range.count);
    if (place > MAX_MARK_BYTES / size) {
        zone->busy_quiet_frames += zone->busy_quiet_frames < profile->frames.quiet_count;
        return true;
    }
    if (!zone->busy_marks) {
        zone->busy_marks = kerf_alloc_zeroed(kerf_profile_allocator(profile), size);
    }
    if (zone->busy_marks) {
        zone->busy_quiet_frames += !(zone->busy_marks[bit / 8] & 1 << bit % 8);
        zone->busy_marks[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    return zone->busy_marks != NULL;
}

static bool settle(kerf_profile *profile, uint32_t place, int thread)
{
    kerf_zone_profile *zone = &profile->zones.items[place];
    kerf_frame_sum sum = zone->current[thread];
    zone->current[thread].cost = (kerf_cost){0};
    if (sum.cost.count == 0) {
        return true;
    }
    if (thread == ON_FRAME_THREAD && !settle_frame_thread(profile, place, &sum)) {
        return false;
    }
    if (!kerf_range_has(&profile->frames.range, sum.frame) || !kerf_is_quiet(profile, sum.frame)) {
        return true;
    }
    add_cost(&zone->quiet, &sum.cost);
    return (sum.cost.self_ms < IDLE_MS || count_busy_frame(profile, place, sum.frame)) &&
           add_to_bin(profile, &zone->quiet_bins, place, &sum);
}

/* NULL: there is no such frame, or the time falls in a sleep or a loss before it. */
static const kerf_log_frame *frame_holding(const kerf_stream *stream, uint32_t index, int64_t time)
{
    const kerf_log_frame *frame = stream->frames.items + index;
    return index < stream->frames.count && time >= frame->end_ns - frame->interval_ns - 1 ? frame
                                                                                          : NULL;
}

/* A zone that began before its frame, or ended after it, can be longer than the frame. The frame
 * takes no more than its own length, and `rest` gets what is left. */
static void fit_to_frame(const kerf_log_frame *frame, kerf_cost *cost, kerf_cost *rest)
{
    double frame_ms = kerf_frame_ms(frame, KERF_INTERVAL);
    *rest = (kerf_cost){0, fmax(cost->total_ms - frame_ms, 0), fmax(cost->self_ms - frame_ms, 0)};
    cost->total_ms -= rest->total_ms;
    cost->self_ms -= rest->self_ms;
}

static bool add_to_frame(kerf_profile *profile, const kerf_log_event *event, const kerf_cost *cost,
                         uint32_t index, int thread)
{
    uint32_t place = profile->indices[event->name];
    kerf_frame_sum *sum = &profile->zones.items[place].current[thread];
    if (sum->frame != index && !settle(profile, place, thread)) {
        return false;
    }
    sum->frame = index;
    add_cost(&sum->cost, cost);
    return true;
}

bool kerf_zone_add(kerf_profile *profile, const kerf_log_event *event)
{
    kerf_zone_profile *zone = &profile->zones.items[profile->indices[event->name]];
    const kerf_stream *stream = profile->frames.stream;
    double ms = (double)event->length_ns / 1e6;
    kerf_cost cost = {1, event->is_recursive ? 0 : ms, (double)event->self_ns / 1e6}, rest = {0};
    kerf_open_zones_see(profile, event);

    /* By its middle, so that a zone scoped to the loop's body stays with the frame that it ends. */
    int64_t middle = event->end_ns - event->length_ns / 2;
    uint32_t index = stream ? kerf_profile_frame_at(profile, middle) : 0;
    const kerf_log_frame *frame = stream ? frame_holding(stream, index, middle) : NULL;
    bool is_frame_thread =
        frame && event->program == stream->program && event->thread == frame->thread;
    /* A zone around the whole loop is no one frame's. */
    bool is_frame_time = is_frame_thread && event->length_ns / 2 <= frame->interval_ns;
    if (is_frame_time) {
        fit_to_frame(frame, &cost, &rest);
    }
    if (frame && !add_to_frame(profile, event, &cost, index,
                               is_frame_time ? ON_FRAME_THREAD : ON_OTHER_THREAD)) {
        return false;
    }
    if (stream && !is_frame_thread && !kerf_consider_worker_zone(profile, event)) {
        return false;
    }
    zone->top_level.has_counted_last_call = event->depth == 0 &&
                                            middle >= profile->frames.range.start_ns &&
                                            middle <= profile->frames.range.end_ns;
    zone->has_nested_calls |= event->depth > 0;
    zone->top_level.total_ms += zone->top_level.has_counted_last_call ? ms : 0;
    if (middle < profile->frames.range.start_ns) {
        zone->start_up_ms += cost.self_ms + rest.self_ms;
    } else if (middle <= profile->frames.range.end_ns) {
        zone->longest_call_ms = fmax(zone->longest_call_ms, ms);
        add_cost(is_frame_time ? &zone->in_frames : &zone->elsewhere, &cost);
        add_cost(&zone->elsewhere, &rest);
        return is_frame_time ||
               kerf_histogram_add(kerf_profile_allocator(profile), &zone->elsewhere_call_ms, ms);
    }
    return true;
}

void kerf_zone_add_off_cpu(kerf_profile *profile, const kerf_log_event *event)
{
    kerf_zone_profile *zone = &profile->zones.items[profile->indices[event->name]];
    if (zone->top_level.has_counted_last_call) {
        zone->top_level.off_ms += (double)event->length_ns / 1e6;
        zone->top_level.is_measured = true;
    }
}

double kerf_zone_cpu_ms(const kerf_zone_profile *zone)
{
    return zone->top_level.is_measured ? fmax(zone->top_level.total_ms - zone->top_level.off_ms, 0)
                                       : NAN;
}

bool kerf_zones_finish(kerf_profile *profile)
{
    double in_zones_ms = 0;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (!settle(profile, i, ON_FRAME_THREAD) || !settle(profile, i, ON_OTHER_THREAD)) {
            return false;
        }
        profile->owners.items[zone->owner].in_frames_ms += zone->in_frames.self_ms;
        profile->owners.items[zone->owner].elsewhere_ms += zone->elsewhere.self_ms;
        in_zones_ms += zone->in_frames.self_ms;
    }
    bool has_both = profile->frames.stream && profile->zones.count > 0;
    profile->no_zone_ms =
        has_both ? fmax(profile->frames.ms[KERF_INTERVAL].sum - in_zones_ms, 0) : NAN;
    return true;
}
