/* Builds a profile in one pass over a log's events. The hitches are found first, from the frames
 * alone, so that the pass knows which frames to keep details of. */
#include "tools/profile/steps.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED_THREADS = 256 };

/* ---- Before the events ---- */

static bool prepare_frames(kerf_profile *profile)
{
    const kerf_stream *stream = profile->frames.stream;
    profile->bin_count = stream ? KERF_MIN(stream->frames.count, KERF_MAX_BINS) : KERF_MAX_BINS;
    if (!stream) {
        return true;
    }
    for (uint32_t i = 0; i < stream->frames.count; i++) {
        profile->knows_quiet |= (stream->frames.items[i].flags & KERF_FRAME_WAS_ACTIVE) != 0;
    }
    profile->marks = kerf_alloc_zeroed(kerf_profile_allocator(profile),
                                       stream->frames.count * sizeof *profile->marks);
    return profile->marks && kerf_hitches_find(profile) &&
           (!profile->options.keeps_timeline || kerf_timeline_prepare(profile));
}

static bool is_note(const kerf_log_name *name)
{
    return strcmp(name->tag, KERF_NOTE_TAG) == 0;
}

static bool prepare_name(kerf_profile *profile, uint32_t index, kerf_lookup *owners)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    const kerf_log_name *name = &profile->log.names.items[index];
    kerf_timed_profile timed = {.name = name, .first_ms = NAN};
    uint32_t *place = &profile->indices[index];
    switch (name->kind) {
    case KERF_FIGURE_ZONE:
        *place = profile->zones.count;
        return kerf_zone_prepare(profile, name, owners);
    case KERF_FIGURE_GAUGE:
    case KERF_FIGURE_CUMULATIVE:
    case KERF_FIGURE_PER_FRAME:
        *place = profile->counters.count;
        return kerf_counter_prepare(profile, name);
    case KERF_FIGURE_SPAN:
        *place = profile->spans.count;
        return is_note(name) || KERF_PUSH(allocator, &profile->spans, timed);
    case KERF_FIGURE_GPU_PASS:
        *place = profile->passes.count;
        return KERF_PUSH(allocator, &profile->passes, timed);
    default: return true;
    }
}

static size_t indices_size(const kerf_profile *profile)
{
    return (profile->log.names.count + 1) * sizeof *profile->indices;
}

static bool prepare_names(kerf_profile *profile)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    kerf_lookup owners = {0};
    profile->indices = kerf_alloc_zeroed(allocator, indices_size(profile));
    bool ok = profile->indices != NULL;
    for (uint32_t i = 0; ok && i < profile->log.names.count; i++) {
        ok = prepare_name(profile, i, &owners);
    }
    kerf_lookup_release(allocator, &owners);
    return ok;
}

/* ---- Events ---- */

static bool add_timed(kerf_profile *profile, kerf_timed_profile *timed, int64_t end_ns, double ms)
{
    const kerf_frame_range *range = &profile->frames.range;
    return end_ns < range->start_ns || end_ns > range->end_ns ||
           kerf_histogram_add(kerf_profile_allocator(profile), &timed->ms, ms);
}

/* Threads are read in turn, so the earliest need not come first. */
static bool add_span(kerf_profile *profile, const kerf_log_event *event)
{
    kerf_timed_profile *span = &profile->spans.items[profile->indices[event->name]];
    double ms = (double)event->length_ns / 1e6, old_ms = span->first_ms;
    int64_t old_end_ns = span->first_end_ns;
    if (!isnan(old_ms) && event->end_ns >= old_end_ns) {
        return add_timed(profile, span, event->end_ns, ms);
    }
    span->first_ms = ms;
    span->first_end_ns = event->end_ns;
    return isnan(old_ms) || add_timed(profile, span, old_end_ns, old_ms);
}

static bool add_note_event(kerf_profile *profile, const kerf_log_event *event)
{
    const kerf_stream *stream = profile->frames.stream;
    int64_t start_ns = stream ? stream->start_ns : profile->log.start_ns;
    kerf_note_event note = {profile->log.names.items[event->name].text,
                            (double)(event->end_ns - start_ns) / 1e9};
    return profile->note_events.count == KERF_MAX_NOTE_EVENTS ||
           KERF_PUSH(kerf_profile_allocator(profile), &profile->note_events, note);
}

static bool name_thread(kerf_profile *profile, const kerf_log_event *event)
{
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        kerf_named_thread *known = &profile->threads.items[i];
        if (known->program == event->program && known->thread == event->thread) {
            known->name = event->name;
            return true;
        }
    }
    kerf_named_thread added = {event->program, event->thread, event->name};
    return profile->threads.count == MAX_NAMED_THREADS ||
           KERF_PUSH(kerf_profile_allocator(profile), &profile->threads, added);
}

static bool add_event(kerf_profile *profile, const kerf_log_event *event)
{
    KERF_ASSERT(event->name < profile->log.names.count);
    switch (event->kind) {
    case KERF_LOG_ZONE:
        kerf_functions_see_zone(profile, event);
        return kerf_zone_add(profile, event);
    case KERF_LOG_OFF_CPU: kerf_zone_add_off_cpu(profile, event); return true;
    case KERF_LOG_OPEN_ZONE: return kerf_open_zone_add(profile, event);
    case KERF_LOG_COUNTER: return kerf_counter_take(profile, event);
    case KERF_LOG_SPAN:
        return (is_note(&profile->log.names.items[event->name]) ? add_note_event
                                                                : add_span)(profile, event);
    case KERF_LOG_GPU_PASS:
        return kerf_consider_gpu_pass(profile, event) &&
               add_timed(profile, &profile->passes.items[profile->indices[event->name]],
                         event->end_ns, (double)event->length_ns / 1e6);
    default: return name_thread(profile, event);
    }
}

static bool take_event(void *user, const kerf_log_event *event)
{
    kerf_profile *profile = user;
    return kerf_allocated(profile->log.context,
                          add_event(profile, event) && (!profile->options.keeps_timeline ||
                                                        kerf_timeline_add(profile, event)));
}

/* ---- After them ---- */

static int costlier_zone_first(const void *a, const void *b)
{
    const kerf_zone_profile *x = a, *y = b;
    /* To the nanosecond, so that equal sums go by name whatever their rounding. */
    double lead = round(1e6 * kerf_zone_cost(x).self_ms) - round(1e6 * kerf_zone_cost(y).self_ms);
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(x->name->text, y->name->text);
}

static int costlier_owner_first(const void *a, const void *b)
{
    const kerf_owner_profile *x = a, *y = b;
    double lead = x->in_frames_ms != y->in_frames_ms ? x->in_frames_ms - y->in_frames_ms
                                                     : x->elsewhere_ms - y->elsewhere_ms;
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(x->name, y->name);
}

static bool finish(kerf_profile *profile)
{
    if (!kerf_zones_finish(profile) || !kerf_open_zones_finish(profile) ||
        !kerf_counters_finish(profile) || !kerf_functions_finish(profile) ||
        !kerf_hitches_explain(profile)) {
        return false;
    }
    KERF_QSORT(&profile->zones, costlier_zone_first);
    KERF_QSORT(&profile->owners, costlier_owner_first);
    return (!profile->options.keeps_timeline || kerf_timeline_finish(profile)) &&
           kerf_findings_make(profile);
}

bool kerf_profile_read(kerf_profile *profile, kerf_context *context,
                       const kerf_profile_options *options)
{
    *profile = (kerf_profile){.options = *options};
    kerf_log *log = &profile->log;
    if (!kerf_log_open(log, context, options->stream)) {
        return false;
    }
    const kerf_stream *stream = log->streams.count > 0 ? &log->streams.items[log->chosen] : NULL;
    if (!kerf_frames_profile(log, stream, options, &profile->frames)) {
        return false;
    }
    if (stream && profile->frames.range.count == 0) {
        bool is_in_start_up = profile->frames.range.first > 0 && isnan(options->from_s);
        return is_in_start_up
                   ? KERF_BAD(context, 0, "--to lies within start-up: --all counts that")
                   : KERF_BAD(context, 0,
                              "no frame lies between --from and --to: the last is at %.3f s",
                              kerf_frame_time_s(stream, stream->frames.count - 1));
    }
    uint64_t missing = profile->frames.missing_count;
    return (missing == 0 ||
            kerf_sentences_add(context, &log->notes, "Frames whose times are missing: %s.",
                               kerf_format_count((double)missing).text)) &&
           kerf_allocated(context, prepare_frames(profile) && prepare_names(profile) &&
                                       kerf_functions_prepare(profile)) &&
           kerf_log_replay(log, take_event, profile) && kerf_allocated(context, finish(profile));
}

static void release_names(const kerf_allocator *allocator, kerf_profile *profile)
{
    size_t bins = profile->bin_count;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        kerf_zone_profile *zone = &profile->zones.items[i];
        kerf_histogram_release(allocator, &zone->frame_total_ms);
        kerf_histogram_release(allocator, &zone->frame_self_ms);
        kerf_histogram_release(allocator, &zone->elsewhere_call_ms);
        kerf_free(allocator, zone->busy_marks, kerf_marks_size(profile));
        kerf_free(allocator, zone->quiet_bins, bins * sizeof(float));
    }
    for (uint32_t i = 0; i < profile->owners.count; i++) {
        kerf_free(allocator, profile->owners.items[i].bins, bins * sizeof(float));
    }
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        kerf_counter_profile *counter = &profile->counters.items[i];
        kerf_histogram_release(allocator, &counter->per_frame);
        kerf_free(allocator, counter->bins, bins * sizeof *counter->bins);
        kerf_free(allocator, counter->at_hitches, profile->hitches.count * sizeof(float));
    }
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        kerf_histogram_release(allocator, &profile->spans.items[i].ms);
    }
    for (uint32_t i = 0; i < profile->passes.count; i++) {
        kerf_histogram_release(allocator, &profile->passes.items[i].ms);
    }
    kerf_free(allocator, profile->indices, indices_size(profile));
}

void kerf_profile_release(kerf_profile *profile)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    release_names(allocator, profile);
    kerf_timeline_release(allocator, &profile->timeline);
    if (profile->marks) {
        kerf_free(allocator, profile->marks,
                  profile->frames.stream->frames.count * sizeof *profile->marks);
    }
    KERF_RELEASE(allocator, &profile->zones);
    KERF_RELEASE(allocator, &profile->owners);
    KERF_RELEASE(allocator, &profile->counters);
    KERF_RELEASE(allocator, &profile->spans);
    KERF_RELEASE(allocator, &profile->passes);
    KERF_RELEASE(allocator, &profile->note_events);
    KERF_RELEASE(allocator, &profile->hitches);
    KERF_RELEASE(allocator, &profile->candidates);
    KERF_RELEASE(allocator, &profile->open_threads);
    KERF_RELEASE(allocator, &profile->threads);
    KERF_RELEASE(allocator, &profile->findings);
    KERF_RELEASE(allocator, &profile->functions);
    KERF_RELEASE(allocator, &profile->sample_zones);
    kerf_frames_release(allocator, &profile->frames);
    kerf_log_close(&profile->log);
}
