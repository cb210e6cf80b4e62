#include "analysis/logs/formats.h"
#include "text/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LISTED_STREAMS = 6 };

/* ---- The file ---- */

bool kerf_log_next_chunk(kerf_log *log)
{
    kerf_log_reader *reader = log->reader;
    kerf_context *context = log->context;
    reader->chunk_bytes = fread(reader->chunk, 1, KERF_LOG_CHUNK_BYTES, reader->file);
    reader->chunk[reader->chunk_bytes] = 0;
    reader->bytes_read += reader->chunk_bytes;
    kerf_context_progress(context, "Reading", (uint32_t)(reader->bytes_read >> 12),
                          (uint32_t)(reader->file_bytes >> 12));
    return kerf_file_succeeded(context, ferror(reader->file) ? EIO : 0, context->file, "read it") &&
           reader->chunk_bytes > 0;
}

static bool open_file(kerf_log *log)
{
    kerf_log_reader *reader = log->reader;
    kerf_context *context = log->context;
    kerf_file_facts facts;
    int error = kerf_file_inspect(context->file, &facts);
    if (!error && facts.kind != KERF_REGULAR_FILE) {
        return KERF_BAD(context, 0, "this is %s, and a log must be a regular file",
                        facts.kind == KERF_FOLDER ? "a folder" : "a pipe or a device");
    }
    error = error ? error : kerf_file_open(context->file, KERF_FILE_READ, &reader->file);
    if (error) {
        kerf_file_succeeded(context, error, context->file, "read it");
        return false;
    }
    reader->file_bytes = facts.bytes;
    char mark[3];
    if (fread(mark, 1, 3, reader->file) != 3 || memcmp(mark, "\xEF\xBB\xBF", 3) != 0) {
        fseek(reader->file, 0, SEEK_SET);
    }
    return kerf_log_next_chunk(log) || context->status == KERF_OK;
}

/* ---- Streams ---- */

static int earlier_first(const void *a, const void *b)
{
    const kerf_log_frame *x = a, *y = b;
    return x->end_ns != y->end_ns ? (x->end_ns > y->end_ns) - (x->end_ns < y->end_ns)
                                  : (x->number > y->number) - (x->number < y->number);
}

static void settle_stream(kerf_log *log, kerf_stream *stream)
{
    kerf_log_frame *frames = stream->frames.items;
    for (uint32_t i = 1; i < stream->frames.count; i++) {
        if (frames[i].end_ns < frames[i - 1].end_ns) {
            qsort(frames, stream->frames.count, sizeof *frames, earlier_first);
            break;
        }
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
    for (uint32_t i = 0; i < log->streams.count; i++) {
        settle_stream(log, &log->streams.items[i]);
        if (interest_of(&log->streams.items[i]) > interest_of(&log->streams.items[log->chosen])) {
            log->chosen = i;
        }
    }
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

static bool states(const kerf_log *log, const char *key, const char *value)
{
    const char *stated = kerf_source_info(&log->facts, key);
    return stated && strcmp(stated, value) == 0;
}

/* Only `kerf record` states one, but any meter says whether it was instrumented. */
static kerf_verdict stated_verdict(const kerf_log *log)
{
    kerf_verdict verdict = KERF_VERDICT_INSTRUMENTED;
    if (states(log, "instrumented", "true") || states(log, "level", "detail")) {
        return verdict;
    }
    while (verdict != KERF_VERDICT_UNKNOWN && !states(log, "verdict", kerf_verdict_text(verdict))) {
        verdict = (kerf_verdict)(verdict - 1);
    }
    return verdict;
}

bool kerf_log_open(kerf_log *log, kerf_context *context, const char *stream)
{
    *log = (kerf_log){
        .context = context, .is_complete = true, .start_ns = INT64_MAX, .end_ns = INT64_MIN};
    kerf_log_reader *reader = log->reader = kerf_alloc_zeroed(context->allocator, sizeof *reader);
    if (!kerf_allocated(context, reader != NULL) || !open_file(log)) {
        return false;
    }
    const kerf_log_format *format = reader->format = kerf_log_recognise(log);
    if (!format) {
        return false;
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
    log->verdict = stated_verdict(log);
    return log->names.count <= KERF_MAX_LOG_NAMES ||
           KERF_LOG_NOTE(log, "Names past the first %d are counted as one.", KERF_MAX_LOG_NAMES);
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
    if (reader->file) {
        fclose(reader->file);
    }
    kerf_lookup_release(allocator, &reader->names);
    kerf_lookup_release(allocator, &reader->streams);
    KERF_RELEASE(allocator, &reader->programs);
    kerf_free(allocator, reader, sizeof *reader);
    log->reader = NULL;
    kerf_log_release_contents(log);
}
