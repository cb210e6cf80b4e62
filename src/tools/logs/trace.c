/* Reads a Chrome trace as a log.
 *
 * Its events may come in any order, and may not fit in memory, so they go through external
 * sorts. Begin and end events are sorted by thread and time, and paired on a stack. The complete
 * zones are sorted again, so that a parent comes before its children. One sweep with a stack
 * then gives each zone its depth and its self time. */
#include "text/text.h"
#include "tools/logs/external_sort.h"
#include "tools/logs/trace_scan.h"

#include <math.h>
#include <string.h>

enum { RUN_LENGTH = 1 << 19, MAX_TRACKS = 1 << 18, MAX_OPEN = 1 << 16, PROGRESS_STEP = 1 << 14 };

#define NONE UINT32_MAX

/* A thread, or a process as a whole. Its index is the log's number for it. */
typedef struct track {
    char *key;
    uint32_t program, name;
    bool is_listed; /* a process, as one that may stand in for a stream */
} track;

typedef struct open_zone {
    kerf_sort_item zone;
    int64_t inner_ns;
} open_zone;

typedef struct trace {
    kerf_sorter marks;    /* beginnings, and ends, which have no name */
    kerf_sorter zones;    /* whole */
    kerf_sorter unended;  /* zones. One's `length` is -1 unless `kerf export` gave it */
    kerf_sorter readings; /* each counter is a track, `name` its program and `length` its flags */
    KERF_ARRAY(track) tracks;
    kerf_lookup track_keys;
    KERF_ARRAY(open_zone) open;
    KERF_ARRAY(uint32_t) times_open;  /* by name */
    KERF_ARRAY(uint32_t) plain_names; /* by a counter's name: the same without its process */
    kerf_meter_facts meters;
    uint64_t events, without_time, stray_ends;
} trace;

/* ---- Reading ---- */

/* A `program` of NONE makes the track its own. */
static bool find_track(kerf_log *log, const char *key, uint32_t program, uint32_t *index)
{
    trace *self = log->reader->state;
    kerf_context *context = log->context;
    kerf_lookup_entry *entry = kerf_lookup_find(&self->track_keys, key, strlen(key) + 1);
    *index = entry ? entry->number : self->tracks.count;
    if (entry) {
        return true;
    }
    if (self->tracks.count == MAX_TRACKS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d threads", MAX_TRACKS);
    }
    track added = {kerf_text_copy(context->allocator, key), program == NONE ? *index : program,
                   NONE, false};
    if (!added.key || !KERF_PUSH(context->allocator, &self->tracks, added)) {
        kerf_text_free(context->allocator, added.key);
        return kerf_allocated(context, false);
    }
    return kerf_lookup_set(context, &self->track_keys, added.key, strlen(key) + 1, *index);
}

static bool find_thread(kerf_log *log, const kerf_trace_event *event, uint32_t *program,
                        uint32_t *thread)
{
    char key[2 * KERF_TRACE_WORD_BYTES];
    size_t length = strlen(event->process);
    memcpy(key, event->process, length);
    key[length] = '\n';
    memcpy(key + length + 1, event->thread, strlen(event->thread) + 1);
    return find_track(log, event->process, NONE, program) && find_track(log, key, *program, thread);
}

static double argument_of(const kerf_trace_event *event, const char *key)
{
    for (uint32_t i = 0; i < event->argument_count; i++) {
        if (strcmp(event->arguments[i].key, key) == 0) {
            return event->arguments[i].value;
        }
    }
    return NAN;
}

static const char *stream_name(const kerf_trace_event *event)
{
    return *event->process ? event->process : "frames";
}

/* The format has no mark for a frame, but `kerf export` writes one. */
static bool add_frame(kerf_log *log, const kerf_trace_event *event, uint32_t program,
                      uint32_t thread)
{
    double ms = argument_of(event, "frame_ms"), number = argument_of(event, "number");
    double cpu_ms = argument_of(event, "cpu_ms");
    if (strcmp(event->name, "frame") != 0 || !(ms >= 0 && ms < (double)KERF_MAX_LOG_NS / 1e6)) {
        return true;
    }
    kerf_log_frame frame = {
        .end_ns = event->time_ns,
        .interval_ns = llround(ms * 1e6),
        .cpu_ms = cpu_ms >= 0 && cpu_ms < 1e12 ? (float)cpu_ms : NAN,
        .gpu_ms = NAN,
        .number = number >= 0 && number < UINT32_MAX ? (uint32_t)number : 0,
        .thread = thread,
        .flags = (argument_of(event, "active") == 1 ? KERF_FRAME_WAS_ACTIVE : 0u) |
                 (argument_of(event, "ends_start_up") == 1 ? KERF_FRAME_ENDS_START_UP : 0u)};
    char name[KERF_TRACE_WORD_BYTES + KERF_STREAM_SUFFIX_BYTES], suffix[KERF_STREAM_SUFFIX_BYTES];
    snprintf(name, sizeof name, "%s%s", stream_name(event),
             kerf_stream_suffix(suffix, argument_of(event, "meter"), argument_of(event, "window")));
    uint32_t stream;
    log->is_from_meter |= !isnan(number);
    return kerf_log_stream_index(log, name, program, &stream) &&
           kerf_log_add_frame(log, stream, &frame);
}

static bool list_program(kerf_log *log, const kerf_trace_event *event, uint32_t program)
{
    track *process = &((trace *)log->reader->state)->tracks.items[program];
    bool was_listed = process->is_listed;
    process->is_listed = true;
    return was_listed ||
           kerf_streams_add(log->context, &log->frameless, stream_name(event), program);
}

/* Only `kerf export` gives a kind. */
static kerf_figure_kind counter_kind(const kerf_trace_event *event)
{
    kerf_figure_kind kind = KERF_FIGURE_PER_FRAME;
    while (kind != KERF_FIGURE_GAUGE &&
           strcmp(event->category, kerf_counter_kind_text(kind)) != 0) {
        kind = (kerf_figure_kind)(kind - 1);
    }
    return kind;
}

/* The stream is chosen later. The counters of its process then go by their plain names. */
static bool name_counter(kerf_log *log, const kerf_trace_event *event, uint32_t program,
                         const char *name, uint32_t *index)
{
    trace *self = log->reader->state;
    kerf_figure_kind kind = counter_kind(event);
    bool ok = kerf_log_counter_index(log, kind, name, "", program, event->process, index);
    while (ok && self->plain_names.count <= *index) {
        ok = KERF_APPEND(log->context, &self->plain_names, NONE);
    }
    return ok && (self->plain_names.items[*index] != NONE ||
                  kerf_log_name_index(log, kind, name, "", true, &self->plain_names.items[*index]));
}

static bool add_reading(kerf_log *log, const kerf_trace_event *event, uint32_t program,
                        const char *name, double value, uint32_t flags)
{
    trace *self = log->reader->state;
    kerf_sort_item reading = {0, program, event->time_ns, flags, self->events, value};
    kerf_log_reach(log, event->time_ns);
    return list_program(log, event, program) &&
           name_counter(log, event, program, name, &reading.track) &&
           kerf_sorter_add(&self->readings, &reading);
}

static bool add_readings(kerf_log *log, const kerf_trace_event *event, uint32_t program)
{
    for (uint32_t i = 0; i < event->argument_count; i++) {
        const char *key = event->arguments[i].key;
        bool is_plain = strcmp(key, event->name) == 0 || strcmp(key, "value") == 0;
        char name[KERF_LOG_NAME_BYTES];
        snprintf(name, sizeof name, "%.340s%s%s%s%s%s", event->name, *event->id ? "[" : "",
                 event->id, *event->id ? "]" : "", is_plain ? "" : ".", is_plain ? "" : key);
        if (!add_reading(log, event, program, name, event->arguments[i].value, 0)) {
            return false;
        }
    }
    return true;
}

/* Besides frames, `kerf export` marks where a counter has no value, too small a one, or a peak. */
static bool add_instant(kerf_log *log, const kerf_trace_event *event, uint32_t program,
                        uint32_t thread)
{
    double value = argument_of(event, "value");
    bool is_of_counter = strcmp(event->category, kerf_counter_kind_text(counter_kind(event))) == 0;
    if (is_of_counter && strcmp(event->name, "unavailable") == 0) {
        return add_reading(log, event, program, event->given_name, 0, KERF_COUNTER_IS_UNAVAILABLE);
    }
    if (is_of_counter && strcmp(event->name, "saturated") == 0 && !isnan(value)) {
        return add_reading(log, event, program, event->given_name, value, KERF_COUNTER_SATURATED);
    }
    if (is_of_counter && strcmp(event->name, "peak") == 0 && !isnan(value)) {
        return add_reading(log, event, program, event->given_name, value, 0);
    }
    return add_frame(log, event, program, thread);
}

static bool add_zone(kerf_log *log, const kerf_trace_event *event, uint32_t program,
                     uint32_t thread)
{
    trace *self = log->reader->state;
    bool is_whole = *event->phase == 'X';
    /* Chrome writes a zone that has not ended as a whole one with no duration. */
    bool is_unended = is_whole && (event->length_ns < 0 || argument_of(event, "open_at_end") == 1);
    if (!list_program(log, event, program)) {
        return false;
    }
    /* Of two with the same times the first is the parent, unless `kerf export` marked the other. */
    uint64_t order =
        argument_of(event, "filled") == 1 ? INT64_MAX - self->events : INT64_MAX + self->events;
    kerf_sort_item zone = {thread, NONE, event->time_ns, 0, order, 0};
    if (is_whole) {
        zone.length =
            event->length_ns < 0 ? -1 : KERF_MIN(event->length_ns, KERF_MAX_LOG_NS - zone.time);
    }
    kerf_log_reach(log, zone.time + KERF_MAX(zone.length, 0));
    return (*event->phase == 'E' ||
            kerf_log_name_index(log, KERF_FIGURE_ZONE, *event->name ? event->name : "(unnamed)",
                                event->category, true, &zone.name)) &&
           kerf_sorter_add(is_unended ? &self->unended
                           : is_whole ? &self->zones
                                      : &self->marks,
                           &zone);
}

static bool take_event(kerf_log *log, const kerf_trace_event *event)
{
    trace *self = log->reader->state;
    char phase = (char)(event->phase[0] && !event->phase[1] ? event->phase[0] : '?');
    uint32_t program, thread;
    self->events += *event->phase != 0;
    if (!strchr("BEXCMiI", phase)) {
        return true;
    }
    if (!find_thread(log, event, &program, &thread)) {
        return false;
    }
    if (phase == 'M') {
        return strcmp(event->name, "thread_name") != 0 ||
               kerf_log_name_index(log, (kerf_figure_kind)KERF_THREAD_NAME, event->given_name, "",
                                   true, &self->tracks.items[thread].name);
    }
    if (event->time_ns == KERF_NO_TIME) {
        self->without_time++;
        return true;
    }
    if (phase == 'i' || phase == 'I') {
        return add_instant(log, event, program, thread);
    }
    kerf_log_reach(log, event->time_ns);
    return phase == 'C' ? add_readings(log, event, program) : add_zone(log, event, program, thread);
}

static void show_progress(const kerf_sorter *sorter, const char *activity)
{
    if (sorter->taken % PROGRESS_STEP == 0) {
        kerf_context_progress(sorter->context, activity, (uint32_t)(sorter->taken / PROGRESS_STEP),
                              (uint32_t)(sorter->added / PROGRESS_STEP));
    }
}

static bool push_open(kerf_log *log, const kerf_sort_item *zone)
{
    trace *self = log->reader->state;
    kerf_context *context = log->context;
    if (self->open.count == MAX_OPEN) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "its zones nest more than %d deep", MAX_OPEN);
    }
    return KERF_APPEND(context, &self->open, (open_zone){*zone, 0});
}

/* Once a thread has no more marks, the zones that it began and did not end. */
static bool keep_unended(trace *self)
{
    for (; self->open.count > 0; self->open.count--) {
        kerf_sort_item *zone = &self->open.items[self->open.count - 1].zone;
        zone->length = -1;
        if (!kerf_sorter_add(&self->unended, zone)) {
            return false;
        }
    }
    return true;
}

static bool pair_mark(kerf_log *log, const kerf_sort_item *mark)
{
    trace *self = log->reader->state;
    if (self->open.count > 0 && self->open.items[0].zone.track != mark->track &&
        !keep_unended(self)) {
        return false;
    }
    if (mark->name != NONE) {
        return push_open(log, mark);
    }
    if (self->open.count == 0) {
        self->stray_ends++;
        return true;
    }
    kerf_sort_item *zone = &self->open.items[--self->open.count].zone;
    zone->length = mark->time - zone->time;
    return kerf_sorter_add(&self->zones, zone);
}

static bool read_trace(kerf_log *log)
{
    trace *self = log->reader->state;
    self->marks = self->zones = self->unended = self->readings =
        (kerf_sorter){log->context, .run_length = RUN_LENGTH};
    log->format = "trace";
    if (!kerf_trace_scan(log, take_event, &self->meters)) {
        return false;
    }
    if (self->events == 0) {
        return KERF_BAD(log->context, 0, "it has no trace events");
    }
    for (kerf_sort_item mark; kerf_sorter_take(&self->marks, &mark) && pair_mark(log, &mark);) {
        show_progress(&self->marks, "Pairing");
    }
    kerf_sorter_release(&self->marks);
    return log->context->status == KERF_OK && keep_unended(self) &&
           kerf_log_note_count(log, "Events with no usable time, left out", self->without_time) &&
           kerf_log_note_count(log, "Ends of no zone, left out", self->stray_ends) &&
           (!log->has_lost_events ||
            KERF_LOG_NOTE(log, "Events were lost to a full ring, so that sums are too small."));
}

static bool adopt_facts(kerf_log *log)
{
    return kerf_meter_facts_adopt(log, &((trace *)log->reader->state)->meters);
}

/* ---- Replaying ---- */

/* Ends the open zones that do not hold the start of `next`, or all if that is NULL. */
static bool close_zones(kerf_log *log, const kerf_sort_item *next, kerf_log_sink *sink, void *user)
{
    trace *self = log->reader->state;
    while (self->open.count > 0) {
        const open_zone *top = &self->open.items[self->open.count - 1];
        const kerf_sort_item *zone = &top->zone;
        if (next && next->track == zone->track && next->time < zone->time + zone->length) {
            break;
        }
        kerf_log_event event = {.kind = KERF_LOG_ZONE,
                                .name = zone->name,
                                .program = self->tracks.items[zone->track].program,
                                .thread = zone->track,
                                .end_ns = zone->time + zone->length,
                                .length_ns = zone->length,
                                .self_ns = zone->length - top->inner_ns,
                                .depth = --self->open.count,
                                .is_recursive = --self->times_open.items[zone->name] > 0};
        if (!sink(user, &event)) {
            return false;
        }
    }
    return true;
}

static bool open_next(kerf_log *log, const kerf_sort_item *zone)
{
    trace *self = log->reader->state;
    if (self->open.count > 0) {
        /* A child that outlasts its parent takes only what the parent has. */
        open_zone *parent = &self->open.items[self->open.count - 1];
        int64_t room = parent->zone.time + parent->zone.length - zone->time;
        parent->inner_ns += KERF_MIN(zone->length, room);
    }
    self->times_open.items[zone->name]++;
    return push_open(log, zone);
}

static bool replay_zones(kerf_log *log, kerf_log_sink *sink, void *user)
{
    trace *self = log->reader->state;
    kerf_context *context = log->context;
    while (self->times_open.count < log->names.count) {
        if (!KERF_APPEND(context, &self->times_open, 0)) {
            return false;
        }
    }
    for (kerf_sort_item zone; kerf_sorter_take(&self->zones, &zone);) {
        show_progress(&self->zones, "Adding up");
        if (kerf_log_keeps(log, self->tracks.items[zone.track].program) &&
            !(close_zones(log, &zone, sink, user) && open_next(log, &zone))) {
            return false;
        }
    }
    return context->status == KERF_OK && close_zones(log, NULL, sink, user);
}

static bool replay_unended(kerf_log *log, kerf_log_sink *sink, void *user)
{
    trace *self = log->reader->state;
    for (kerf_sort_item zone; kerf_sorter_take(&self->unended, &zone);) {
        int64_t end_ns = zone.length < 0 ? log->end_ns : zone.time + zone.length;
        kerf_log_event event = {.kind = KERF_LOG_OPEN_ZONE,
                                .name = zone.name,
                                .program = self->tracks.items[zone.track].program,
                                .thread = zone.track,
                                .end_ns = end_ns,
                                .length_ns = end_ns - zone.time};
        if (kerf_log_keeps(log, event.program) && !sink(user, &event)) {
            return false;
        }
    }
    return log->context->status == KERF_OK;
}

static bool replay(kerf_log *log, kerf_log_sink *sink, void *user)
{
    trace *self = log->reader->state;
    for (uint32_t i = 0; i < self->tracks.count; i++) {
        const track *named = &self->tracks.items[i];
        kerf_log_event event = {KERF_LOG_THREAD, named->name, named->program, .thread = i};
        if (named->name != NONE && !sink(user, &event)) {
            return false;
        }
    }
    for (kerf_sort_item reading; kerf_sorter_take(&self->readings, &reading);) {
        kerf_log_event event = {.kind = KERF_LOG_COUNTER,
                                .name = log->is_chosen ? self->plain_names.items[reading.track]
                                                       : reading.track,
                                .program = reading.name,
                                .end_ns = reading.time,
                                .flags = (uint32_t)reading.length,
                                .value = reading.value,
                                .peak = reading.value};
        show_progress(&self->readings, "Counting");
        if (kerf_log_keeps(log, event.program) && !sink(user, &event)) {
            return false;
        }
    }
    return log->context->status == KERF_OK && replay_unended(log, sink, user) &&
           replay_zones(log, sink, user);
}

static void release(kerf_log *log)
{
    const kerf_allocator *allocator = log->context->allocator;
    trace *self = log->reader->state;
    kerf_sorter_release(&self->marks);
    kerf_sorter_release(&self->zones);
    kerf_sorter_release(&self->unended);
    kerf_sorter_release(&self->readings);
    kerf_meter_facts_release(log, &self->meters);
    for (uint32_t i = 0; i < self->tracks.count; i++) {
        kerf_text_free(allocator, self->tracks.items[i].key);
    }
    KERF_RELEASE(allocator, &self->tracks);
    KERF_RELEASE(allocator, &self->open);
    KERF_RELEASE(allocator, &self->times_open);
    KERF_RELEASE(allocator, &self->plain_names);
    kerf_lookup_release(allocator, &self->track_keys);
}

const kerf_log_format kerf_trace_format = {read_trace, adopt_facts, replay, release,
                                           .state_bytes = sizeof(trace)};
