/* Opens a log of any format: recognises it, runs that format's reader, and chooses a stream. */
#include "text/text.h"
#include "tools/logs/formats.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_STREAMS = 6 };

/* As Linux numbers them, where captures with a signal are recorded. A shell that was ended by a
 * signal exits with SHELL_SIGNAL_BASE plus its number. */
enum { INTERRUPT_SIGNAL = 2, TERMINATE_SIGNAL = 15, SHELL_SIGNAL_BASE = 128 };

/* A shorter silence may be the time that the system took to end the process. */
#define MIN_SILENCE_NS 200000000

/* ---- Streams ---- */

static int earlier_first(const void *a, const void *b)
{
    const kerf_log_frame *x = a, *y = b;
    return x->end_ns != y->end_ns ? (x->end_ns > y->end_ns) - (x->end_ns < y->end_ns)
                                  : (x->number > y->number) - (x->number < y->number);
}

static void settle_stream(kerf_log *log, kerf_stream *stream)
{
    KERF_ASSERT(stream->frames.count > 0);
    kerf_log_frame *frames = stream->frames.items;
    for (uint32_t i = 1; i < stream->frames.count; i++) {
        if (frames[i].end_ns < frames[i - 1].end_ns) {
            qsort(frames, stream->frames.count, sizeof *frames, earlier_first);
            break;
        }
    }
    /* A meter's frames count up in ones, and other tools' are numbered by their rows. */
    for (uint32_t i = 1; i < stream->frames.count; i++) {
        kerf_frame_set_missing(&frames[i], (double)frames[i].number - frames[i - 1].number - 1);
    }
    kerf_log_reach(log, stream->start_ns);
    kerf_log_reach(log, frames[stream->frames.count - 1].end_ns);
}

/* Whether `part` is one or more of the name's parts between slashes. */
static bool has_part(const char *name, const char *part)
{
    size_t length = strlen(part);
    for (const char *at = name; at; at = strchr(at, '/'), at = at ? at + 1 : NULL) {
        if (strlen(at) >= length && kerf_text_same(at, part, length) &&
            (at[length] == 0 || at[length] == '/')) {
            return true;
        }
    }
    return false;
}

/* Lists the streams that have `part`, or all if that is NULL. */
static bool refuse_with_list(const kerf_log *log, const char *problem, const char *part)
{
    const kerf_streams *streams = KERF_LOG_CHOICES(log);
    char list[KERF_LOG_NAME_BYTES] = "";
    uint32_t listed = 0;
    for (uint32_t i = 0; i < streams->count && listed <= LISTED_STREAMS; i++) {
        const char *name = streams->items[i].name;
        size_t used = strlen(list);
        if (!part || has_part(name, part)) {
            snprintf(list + used, sizeof list - used, "%s%.60s", listed > 0 ? ", " : "",
                     listed < LISTED_STREAMS ? name : "...");
            listed++;
        }
    }
    return KERF_BAD(log->context, 0, "%s: %s", problem, listed > 0 ? list : "none");
}

static bool find_stream(kerf_log *log, const char *wanted)
{
    const kerf_streams *streams = KERF_LOG_CHOICES(log);
    uint32_t matches = 0;
    if (streams->count == 0) {
        return KERF_BAD(log->context, 0,
                        "it has no frames, zones or counters for --stream to pick");
    }
    for (uint32_t i = 0; i < streams->count; i++) {
        if (strcmp(streams->items[i].name, wanted) == 0) {
            log->chosen = i;
            return true;
        }
        if (has_part(streams->items[i].name, wanted)) {
            log->chosen = i;
            matches++;
        }
    }
    if (matches > 1) {
        return refuse_with_list(log, "--stream fits several streams", wanted);
    }
    return matches == 1 || refuse_with_list(log, "--stream fits none of its streams", NULL);
}

static void keep_only_chosen(kerf_log *log)
{
    kerf_streams *streams = KERF_LOG_CHOICES(log);
    for (uint32_t i = 0; i < streams->count; i++) {
        if (i != log->chosen) {
            kerf_stream_release(log->context->allocator, &streams->items[i]);
        }
    }
    streams->items[0] = streams->items[log->chosen];
    streams->count = 1;
    log->chosen = 0;
    log->is_chosen = true;
}

static uint64_t interest_of(const kerf_stream *stream)
{
    return stream->frames.count + (has_part(stream->name, "dwm.exe") ? 0 : (uint64_t)UINT32_MAX);
}

static bool choose_stream(kerf_log *log, const char *wanted)
{
    int64_t last_frame_ns = INT64_MIN;
    for (uint32_t i = 0; i < log->streams.count; i++) {
        kerf_stream *stream = &log->streams.items[i];
        settle_stream(log, stream);
        last_frame_ns =
            KERF_MAX(last_frame_ns, stream->frames.items[stream->frames.count - 1].end_ns);
        if (interest_of(&log->streams.items[i]) > interest_of(&log->streams.items[log->chosen])) {
            log->chosen = i;
        }
    }
    /* A capture knows better, since it keeps each program's events apart. */
    log->stall_ns = log->streams.count > 0 ? log->end_ns - last_frame_ns : 0;
    if (wanted && !find_stream(log, wanted)) {
        return false;
    }
    if (wanted) {
        keep_only_chosen(log);
    }
    return true;
}

bool kerf_log_expect_one_stream(const kerf_log *log)
{
    return KERF_LOG_CHOICES(log)->count <= 1 ||
           refuse_with_list(log, "it has several streams, so choose one with --stream", NULL);
}

/* ---- The whole ---- */

/* Only `kerf record` states one. */
static kerf_verdict stated_verdict(const kerf_log *log)
{
    for (kerf_verdict verdict = KERF_VERDICT_CLEAN; verdict <= KERF_VERDICT_INSTRUMENTED;
         verdict++) {
        if (kerf_source_fact_is(&log->source, "verdict", kerf_verdict_text(verdict))) {
            return verdict;
        }
    }
    return KERF_VERDICT_UNKNOWN;
}

kerf_ending kerf_log_ending(const kerf_log *log)
{
    uint64_t signal = kerf_source_count(&log->source, "signal"),
             status = kerf_source_count(&log->source, "exit_status");
    if (signal == 0 && status == 0) {
        bool has_ended = kerf_source_fact_is(&log->source, "exit_status", "0") ||
                         kerf_source_fact_is(&log->source, "stopped", "true");
        return has_ended ? KERF_ENDED_WELL : KERF_ENDING_UNKNOWN;
    }
    signal = signal != 0 ? signal : status - SHELL_SIGNAL_BASE;
    return signal == INTERRUPT_SIGNAL || signal == TERMINATE_SIGNAL ? KERF_INTERRUPTED
                                                                    : KERF_ENDED_BADLY;
}

static bool note_fact(kerf_log *log, const char *key, const char *what)
{
    const char *value = kerf_source_fact(&log->source, key);
    return !value || strcmp(value, "0") == 0 || KERF_LOG_NOTE(log, "%s: %s.", what, value);
}

static bool add_run_notes(kerf_log *log)
{
    const kerf_stream none = {0};
    const kerf_stream *stream = log->streams.count > 0 ? &log->streams.items[log->chosen] : &none;
    return note_fact(log, "signal", "The program was ended by a signal") &&
           note_fact(log, "exit_status", "The program ended with the status") &&
           note_fact(log, "unbalanced_zones", "Zones ended twice or never") &&
           note_fact(log, "lost_samples", "Samples lost to a full ring") &&
           note_fact(log, "refused_names", "Names that found no room in the meter") &&
           note_fact(log, "refused_threads", "Threads that found no room in the meter") &&
           kerf_log_note_count(log, "Frames that the driver generated, which are counted apart",
                               stream->generated_frames) &&
           (log->names.count <= KERF_MAX_LOG_NAMES ||
            KERF_LOG_NOTE(log, "Names past the first %d are counted as one.", KERF_MAX_LOG_NAMES));
}

bool kerf_log_open(kerf_log *log, kerf_context *context, const char *stream)
{
    *log = (kerf_log){
        .context = context, .is_complete = true, .start_ns = INT64_MAX, .end_ns = INT64_MIN};
    kerf_log_reader *reader = log->reader = kerf_alloc_zeroed(context->allocator, sizeof *reader);
    if (!kerf_allocated(context, reader != NULL) || !kerf_log_open_file(log)) {
        return false;
    }
    const kerf_log_format *format = reader->format = kerf_log_recognise(log);
    if (!format) {
        return false;
    }
    if (format->opens_its_file && reader->gzip) {
        return KERF_BAD(context, 0, "this file is compressed: unpack it first");
    }
    if (format->state_bytes > 0) {
        reader->state = kerf_alloc_zeroed(context->allocator, format->state_bytes);
    }
    if (!kerf_allocated(context, reader->state || format->state_bytes == 0) || !format->read(log) ||
        !choose_stream(log, stream) || (format->name && !format->name(log))) {
        return false;
    }
    if (log->start_ns > log->end_ns) {
        log->start_ns = log->end_ns = 0;
    }
    log->verdict =
        kerf_source_is_instrumented(&log->source) ? KERF_VERDICT_INSTRUMENTED : stated_verdict(log);
    /* A thread that the meter had no room for recorded nothing. */
    log->has_lost_events |= kerf_source_count(&log->source, "refused_threads") > 0;
    int64_t silent_ns =
        (int64_t)KERF_MIN(kerf_source_count(&log->source, "silent_ns"), (uint64_t)KERF_MAX_LOG_NS);
    log->silent_ns = silent_ns >= MIN_SILENCE_NS ? silent_ns : 0;
    return add_run_notes(log);
}

bool kerf_log_replay(kerf_log *log, kerf_log_sink *sink, void *user)
{
    return !log->reader->format->replay || log->reader->format->replay(log, sink, user);
}

void kerf_log_close(kerf_log *log)
{
    const kerf_allocator *allocator = log->context->allocator;
    kerf_log_reader *reader = log->reader;
    if (!reader) {
        return;
    }
    if (reader->state) {
        reader->format->release(log);
        kerf_free(allocator, reader->state, reader->format->state_bytes);
    }
    kerf_log_close_file(log);
    kerf_lookup_release(allocator, &reader->names);
    kerf_lookup_release(allocator, &reader->streams);
    KERF_RELEASE(allocator, &reader->programs);
    kerf_free(allocator, reader, sizeof *reader);
    log->reader = NULL;
    kerf_log_release_contents(log);
}
