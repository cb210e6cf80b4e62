/* A capture as a log: one pass for the frames, and one for all else. A program is a source. */
#include "tools/capture/reader.h"
#include "tools/capture/stall.h"
#include "tools/capture/zones.h"
#include "tools/logs/exported.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define NONE UINT32_MAX

enum { STREAM_NAME_BYTES = 24 + KERF_STREAM_SUFFIX_BYTES };

typedef struct meter {
    uint32_t streams[KERF_MAX_WINDOWS + 1]; /* by window, until one is chosen */
    uint32_t stream_count;
    uint32_t unknown_zone;      /* stands for zones whose names were lost */
    KERF_ARRAY(uint32_t) names; /* the log's, by slot */
    bool has_figures;           /* zones, counters, spans or passes */
    kerf_stall stall;
} meter;

/* One that was read before its frame was. */
typedef struct early_pass {
    uint32_t source, frame;
    float ms;
} early_pass;

typedef struct capture {
    kerf_reader reader;
    KERF_ARRAY(meter) meters;
    KERF_ARRAY(early_pass) passes;
    KERF_ARRAY(kerf_record) open_zones;
    bool has_unknown_zones;
} capture;

static int64_t bounded(uint64_t nanoseconds)
{
    return (int64_t)KERF_MIN(nanoseconds, (uint64_t)KERF_MAX_LOG_NS);
}

static float to_ms(uint64_t nanoseconds)
{
    return (float)((double)nanoseconds / 1e6);
}

/* ---- Frames ---- */

static const char *stream_name(const capture *self, uint32_t source, uint32_t window,
                               char name[STREAM_NAME_BYTES])
{
    char suffix[KERF_STREAM_SUFFIX_BYTES];
    snprintf(name, STREAM_NAME_BYTES, "%" PRIu64 "%s",
             kerf_source_process(&self->reader.sources.items[source]),
             kerf_stream_suffix(suffix, kerf_reader_meter_number(&self->reader, source), window));
    return name;
}

static bool open_stream(kerf_log *log, capture *self, const kerf_record *frame)
{
    char name[STREAM_NAME_BYTES];
    meter *from = &self->meters.items[frame->source];
    from->stream_count++;
    return kerf_log_stream_index(log, stream_name(self, frame->source, frame->window, name),
                                 frame->source, &from->streams[frame->window]);
}

static bool list_frameless(kerf_log *log, const capture *self)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < self->meters.count; i++) {
        char name[STREAM_NAME_BYTES];
        ok = !self->meters.items[i].has_figures ||
             kerf_streams_add(log->context, &log->frameless, stream_name(self, i, 0, name), i);
    }
    return ok;
}

static bool add_frame(kerf_log *log, capture *self, const kerf_record *record)
{
    meter *from = &self->meters.items[record->source];
    kerf_log_frame frame = {.end_ns = bounded(record->time),
                            .interval_ns = bounded(record->length_ns),
                            .cpu_ms = to_ms(record->cpu_ns),
                            .gpu_ms = NAN,
                            .queued_ms = to_ms(record->queued_ns),
                            .number = (uint32_t)record->frame,
                            .thread = (uint32_t)record->thread,
                            .flags = record->flags};
    return (from->streams[record->window] != NONE || open_stream(log, self, record)) &&
           kerf_log_add_frame(log, from->streams[record->window], &frame);
}

/* It belongs to the lowest window, as in telemetry. False: its frame may be yet to come. */
static bool place_pass(kerf_log *log, const capture *self, const early_pass *pass)
{
    uint32_t index = NONE;
    for (uint32_t window = 0; index == NONE && window <= KERF_MAX_WINDOWS; window++) {
        index = self->meters.items[pass->source].streams[window];
    }
    if (index == NONE) {
        return false;
    }
    kerf_log_frame *frames = log->streams.items[index].frames.items;
    uint32_t count = log->streams.items[index].frames.count;
    uint32_t at = kerf_frame_numbered(&log->streams.items[index], pass->frame);
    if (at < count && frames[at].number == pass->frame) {
        frames[at].gpu_ms = pass->ms + (isnan(frames[at].gpu_ms) ? 0 : frames[at].gpu_ms);
    }
    return at < count;
}

static bool index_record(kerf_log *log, capture *self, const kerf_record *record)
{
    meter *from = &self->meters.items[record->source];
    if (record->tag != KERF_RECORD_THREAD && record->tag != KERF_RECORD_LOST) {
        kerf_log_reach(log, bounded(record->time));
    }
    kerf_stall_follow(&from->stall, &self->reader.sources.items[record->source], record);
    from->has_figures |= record->tag == KERF_RECORD_END || record->tag == KERF_RECORD_OPEN ||
                         record->tag == KERF_RECORD_COUNTER || record->tag == KERF_RECORD_SPAN ||
                         record->tag == KERF_RECORD_GPU;
    if (record->tag == KERF_RECORD_END) {
        const kerf_source *source = &self->reader.sources.items[record->source];
        self->has_unknown_zones |= kerf_source_name(source, record->name)->kind != KERF_FIGURE_ZONE;
    } else if (record->tag == KERF_RECORD_GPU) {
        early_pass pass = {record->source, (uint32_t)record->frame, to_ms(record->length_ns)};
        return place_pass(log, self, &pass) || KERF_APPEND(log->context, &self->passes, pass);
    } else if (record->tag == KERF_RECORD_OPEN) {
        return KERF_APPEND(log->context, &self->open_zones, *record);
    }
    return record->tag != KERF_RECORD_FRAME || add_frame(log, self, record);
}

static bool note_losses(kerf_log *log, const capture *self)
{
    const kerf_losses *losses = &self->reader.losses;
    log->is_complete = kerf_capture_is_complete(losses);
    log->has_lost_events = losses->lost_events > 0;
    return (!losses->is_cut_short ||
            KERF_LOG_NOTE(log, "The capture was cut short: its end is missing.")) &&
           kerf_log_note_count(log, "Damaged bytes skipped", losses->skipped_bytes) &&
           kerf_log_note_count(log, "Blocks missing", losses->missing_blocks) &&
           kerf_log_note_count(log, "Blocks not understood", losses->unreadable_blocks) &&
           kerf_log_note_count(log, "Events lost to a full ring, so that sums are too small",
                               losses->lost_events);
}

static bool read_frames(kerf_log *log, FILE *file)
{
    capture *self = log->reader->state;
    kerf_context *context = log->context;
    log->is_from_meter = true;
    if (!kerf_reader_open(&self->reader, context, file)) {
        return false;
    }
    for (uint32_t i = 0; i < self->reader.sources.count; i++) {
        meter fresh = {.unknown_zone = NONE};
        memset(fresh.streams, 0xff, sizeof fresh.streams);
        if (!KERF_APPEND(context, &self->meters, fresh)) {
            return false;
        }
    }
    for (kerf_record record;
         kerf_reader_next(&self->reader, &record) && index_record(log, self, &record);) {
    }
    for (uint32_t i = 0; i < self->passes.count; i++) {
        place_pass(log, self, &self->passes.items[i]);
    }
    return context->status == KERF_OK && list_frameless(log, self);
}

static bool read_capture(kerf_log *log)
{
    log->format = "capture";
    return read_frames(log, NULL);
}

static bool read_dump(kerf_log *log)
{
    log->format = "dump";
    FILE *file = kerf_dump_to_capture(log->context);
    return file && read_frames(log, file);
}

/* ---- Names and facts ---- */

static bool name_slot(kerf_log *log, const capture *self, uint32_t source, const kerf_name *name,
                      uint32_t *index)
{
    kerf_figure_kind kind = (kerf_figure_kind)name->kind;
    char label[24];
    switch (name->kind) {
    case KERF_FIGURE_OWNER:
    case KERF_NO_NAME: return true;
    case KERF_FIGURE_GAUGE:
    case KERF_FIGURE_CUMULATIVE:
    case KERF_FIGURE_PER_FRAME:
        snprintf(label, sizeof label, "meter %u", self->reader.sources.items[source].number);
        return kerf_log_counter_index(log, kind, name->text, name->tag, source, label, index);
    default: return kerf_log_name_index(log, kind, name->text, name->tag, false, index);
    }
}

static bool name_meter(kerf_log *log, capture *self, uint32_t source)
{
    const kerf_source *from = &self->reader.sources.items[source];
    meter *to = &self->meters.items[source];
    for (uint32_t slot = 0; slot < from->names.count; slot++) {
        uint32_t index = NONE;
        if (!name_slot(log, self, source, &from->names.items[slot], &index) ||
            !KERF_APPEND(log->context, &to->names, index)) {
            return false;
        }
    }
    return !self->has_unknown_zones ||
           kerf_log_name_index(log, KERF_FIGURE_ZONE, "(unknown)", "", false, &to->unknown_zone);
}

static bool read_samples(kerf_log *log, capture *self, const kerf_source *chosen)
{
    const kerf_stack_samples *samples = &log->samples;
    if (!kerf_stack_samples_read(&log->samples, &self->reader, chosen,
                                 log->is_chosen ? kerf_source_process(chosen) : 0)) {
        return false;
    }
    for (uint32_t i = 0; i < samples->all.count; i++) {
        kerf_log_reach(log, samples->all.items[i].time_ns);
    }
    return true;
}

static bool name_all(kerf_log *log)
{
    capture *self = log->reader->state;
    const kerf_streams *streams = KERF_LOG_CHOICES(log);
    uint32_t main_source =
        streams->count > 0 ? streams->items[log->chosen].program : self->meters.count > 1;
    log->stall_ns = bounded(kerf_stall_ns(&self->meters.items[main_source].stall));
    bool ok = name_meter(log, self, main_source);
    for (uint32_t i = 0; ok && i < self->meters.count; i++) {
        ok = i == main_source || !kerf_log_keeps(log, i) || name_meter(log, self, i);
    }
    return ok && read_samples(log, self, &self->reader.sources.items[main_source]) &&
           note_losses(log, self) &&
           kerf_log_copy_facts(log, &self->reader.sources.items[main_source]) &&
           kerf_log_copy_facts(log, &self->reader.sources.items[0]);
}

/* ---- Events ---- */

/* Once the chosen window has had its last frame, per-frame counts are those of the others. */
static bool is_of_later_window(const kerf_log *log, const meter *from, const kerf_log_event *event)
{
    const kerf_stream *chosen = from->stream_count > 1 ? &log->streams.items[log->chosen] : NULL;
    return chosen && chosen->program == event->program &&
           event->end_ns > chosen->frames.items[chosen->frames.count - 1].end_ns;
}

/* False: the record is no event, or its name is lost or of another kind. */
static bool to_event(const kerf_log *log, const kerf_record *record, kerf_log_event *event)
{
    const meter *from = &((const capture *)log->reader->state)->meters.items[record->source];
    uint32_t name = record->name < from->names.count ? from->names.items[record->name] : NONE;
    uint32_t kind = name == NONE ? KERF_NO_NAME : (uint32_t)log->names.items[name].kind;
    *event = (kerf_log_event){.name = name,
                              .program = record->source,
                              .thread = (uint32_t)record->thread,
                              .end_ns = bounded(record->time),
                              .length_ns = bounded(record->length_ns),
                              .depth = record->depth,
                              .frame = (uint32_t)record->frame,
                              .flags = record->flags,
                              .value = (double)record->value,
                              .peak = (double)record->peak};
    switch (record->tag) {
    case KERF_RECORD_END:
        event->name = kind == KERF_FIGURE_ZONE ? name : from->unknown_zone;
        return event->name != NONE;
    case KERF_RECORD_OPEN:
        event->kind = KERF_LOG_OPEN_ZONE;
        event->length_ns = bounded(from->stall.end_ns) - event->end_ns;
        event->end_ns = bounded(from->stall.end_ns);
        return kind == KERF_FIGURE_ZONE;
    case KERF_RECORD_COUNTER:
        event->kind = KERF_LOG_COUNTER;
        return kind == KERF_FIGURE_GAUGE || kind == KERF_FIGURE_CUMULATIVE ||
               (kind == KERF_FIGURE_PER_FRAME && !is_of_later_window(log, from, event));
    case KERF_RECORD_SPAN:
        event->kind = kind == KERF_FIGURE_ZONE ? KERF_LOG_OFF_CPU : KERF_LOG_SPAN;
        return kind == KERF_FIGURE_SPAN || kind == KERF_FIGURE_ZONE;
    case KERF_RECORD_GPU: event->kind = KERF_LOG_GPU_PASS; return kind == KERF_FIGURE_GPU_PASS;
    case KERF_RECORD_THREAD: event->kind = KERF_LOG_THREAD; return kind == KERF_THREAD_NAME;
    default: return false;
    }
}

static bool replay_record(kerf_log *log, kerf_zone_pairer *pairer, const kerf_record *record,
                          kerf_log_event *event)
{
    kerf_paired_zone zone;
    bool is_paired = kerf_zones_pair(pairer, record, &zone);
    if (record->tag == KERF_RECORD_OPEN || (record->tag == KERF_RECORD_END && !is_paired) ||
        !kerf_log_keeps(log, record->source) || !to_event(log, record, event)) {
        return false;
    }
    if (is_paired) {
        event->length_ns = KERF_MAX(event->end_ns - bounded(zone.start), 0);
        event->self_ns = KERF_MAX(event->length_ns - bounded(zone.inner_ns), 0);
        event->is_recursive = zone.is_recursive;
    }
    return true;
}

static bool replay(kerf_log *log, kerf_log_sink *sink, void *user)
{
    capture *self = log->reader->state;
    for (uint32_t i = 0; i < self->open_zones.count; i++) {
        const kerf_record *record = &self->open_zones.items[i];
        kerf_log_event event;
        if (kerf_log_keeps(log, record->source) && to_event(log, record, &event) &&
            !sink(user, &event)) {
            return false;
        }
    }
    kerf_zone_pairer pairer = {.context = log->context};
    kerf_reader_rewind(&self->reader, "Adding up");
    for (kerf_record record; kerf_reader_next(&self->reader, &record);) {
        kerf_log_event event;
        if (replay_record(log, &pairer, &record, &event) && !sink(user, &event)) {
            break;
        }
    }
    kerf_zones_release(&pairer);
    return log->context->status == KERF_OK;
}

static void release(kerf_log *log)
{
    const kerf_allocator *allocator = log->context->allocator;
    capture *self = log->reader->state;
    for (uint32_t i = 0; i < self->meters.count; i++) {
        KERF_RELEASE(allocator, &self->meters.items[i].names);
    }
    KERF_RELEASE(allocator, &self->meters);
    KERF_RELEASE(allocator, &self->passes);
    KERF_RELEASE(allocator, &self->open_zones);
    if (self->reader.blocks.context) {
        kerf_reader_close(&self->reader);
    }
}

const kerf_log_format kerf_capture_format = {read_capture, name_all,        replay,
                                             release,      sizeof(capture), .opens_its_file = true};
const kerf_log_format kerf_dump_format = {read_dump, name_all,        replay,
                                          release,   sizeof(capture), .opens_its_file = true};
