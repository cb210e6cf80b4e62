/* A log's names, streams, notes and facts. */
#include "text/text.h"
#include "tools/logs/formats.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <string.h>

/* A name is stored as its kind, text and tag in one block, which is also its key. */
enum { KEY_BYTES = 1 + 2 * KERF_LOG_NAME_BYTES };

static size_t put_part(char *to, const char *text)
{
    size_t length = strlen(text);
    length = KERF_MIN(length, KERF_LOG_NAME_BYTES - 1);
    memcpy(to, text, length);
    to[length] = 0;
    return length + 1;
}

static size_t stored_size(const kerf_log_name *name)
{
    return (size_t)(name->tag - name->text) + strlen(name->tag) + 2;
}

static void lower(char *text)
{
    for (; *text; text++) {
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    }
}

static bool add_name(kerf_log *log, const char *key, size_t tag_at, size_t key_size)
{
    const kerf_allocator *allocator = log->context->allocator;
    size_t size = tag_at + strlen(key + tag_at) + 1;
    char *stored = KERF_RESERVE(allocator, &log->names, log->names.count + 1)
                       ? kerf_alloc(allocator, size)
                       : NULL;
    if (!stored) {
        return false;
    }
    memcpy(stored, key, size);
    log->names.items[log->names.count++] =
        (kerf_log_name){(kerf_figure_kind)key[0], stored + 1, stored + tag_at};
    return kerf_lookup_set(log->context, &log->reader->names, stored, key_size,
                           log->names.count - 1) &&
           KERF_PUSH(allocator, &log->reader->programs, UINT32_MAX);
}

bool kerf_log_name_index(kerf_log *log, kerf_figure_kind kind, const char *text, const char *tag,
                         bool is_tag_loose, uint32_t *index)
{
    static const char overflow[] = "(names past the limit)";
    for (;;) {
        char key[KEY_BYTES];
        key[0] = (char)kind;
        size_t tag_at = 1 + put_part(key + 1, text), size = tag_at + put_part(key + tag_at, tag);
        if (kind == KERF_FIGURE_ZONE) {
            lower(key + tag_at);
        }
        size = is_tag_loose ? tag_at : size;
        const kerf_lookup_entry *known = kerf_lookup_find(&log->reader->names, key, size);
        if (known || log->names.count < KERF_MAX_LOG_NAMES || text == overflow) {
            *index = known ? known->number : log->names.count;
            return known || kerf_allocated(log->context, add_name(log, key, tag_at, size));
        }
        text = overflow;
        tag = "";
    }
}

bool kerf_log_counter_index(kerf_log *log, kerf_figure_kind kind, const char *text,
                            const char *unit, uint32_t program, const char *label, uint32_t *index)
{
    if (!kerf_log_name_index(log, kind, text, unit, true, index)) {
        return false;
    }
    uint32_t *first = &log->reader->programs.items[*index];
    if (*first == UINT32_MAX || *first == program) {
        *first = program;
        return true;
    }
    char longer[KERF_LOG_NAME_BYTES];
    snprintf(longer, sizeof longer, "%.400s (%.100s)", text, label);
    return kerf_log_name_index(log, kind, longer, unit, true, index);
}

bool kerf_streams_add(kerf_context *context, kerf_streams *streams, const char *name,
                      uint32_t program)
{
    kerf_stream stream = {.name = kerf_text_copy(context->allocator, name), .program = program};
    if (!stream.name || !KERF_PUSH(context->allocator, streams, stream)) {
        kerf_text_free(context->allocator, stream.name);
        return kerf_allocated(context, false);
    }
    return true;
}

bool kerf_log_stream_index(kerf_log *log, const char *name, uint32_t program, uint32_t *index)
{
    kerf_context *context = log->context;
    const kerf_lookup_entry *known = kerf_lookup_find(&log->reader->streams, name, strlen(name));
    *index = known ? known->number : log->streams.count;
    if (known) {
        return true;
    }
    if (log->streams.count == KERF_MAX_STREAMS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d streams",
                         KERF_MAX_STREAMS);
    }
    return kerf_streams_add(context, &log->streams, name, program) &&
           kerf_lookup_set(context, &log->reader->streams, log->streams.items[*index].name,
                           strlen(name), *index);
}

bool kerf_log_add_frame(kerf_log *log, uint32_t stream, const kerf_log_frame *frame)
{
    kerf_context *context = log->context;
    if (log->reader->frame_count++ == KERF_MAX_LOG_FRAMES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d frames",
                         KERF_MAX_LOG_FRAMES);
    }
    KERF_ASSERT(stream < log->streams.count);
    kerf_stream *to = &log->streams.items[stream];
    int64_t start_ns = frame->end_ns - frame->interval_ns;
    to->start_ns = to->frames.count > 0 ? KERF_MIN(to->start_ns, start_ns) : start_ns;
    return KERF_APPEND(context, &to->frames, *frame);
}

uint32_t kerf_frame_numbered(const kerf_stream *stream, uint32_t number)
{
    uint32_t low = 0, high = stream->frames.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (stream->frames.items[middle].number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

kerf_log_frame kerf_stream_next_frame(const kerf_stream *stream, double ms)
{
    uint32_t count = stream->frames.count;
    int64_t start_ns = count > 0 ? stream->frames.items[count - 1].end_ns : 0;
    int64_t interval_ns = llround(ms * 1e6);
    return (kerf_log_frame){.end_ns = KERF_MIN(start_ns + interval_ns, KERF_MAX_LOG_NS),
                            .interval_ns = interval_ns,
                            .number = count};
}

void kerf_frame_set_missing(kerf_log_frame *frame, double count)
{
    if (count > frame->missing_before) {
        frame->missing_before = (uint32_t)fmin(count, UINT32_MAX);
    }
}

bool kerf_log_note_count(kerf_log *log, const char *what, uint64_t count)
{
    return count == 0 || KERF_LOG_NOTE(log, "%s: %s.", what, kerf_format_count((double)count).text);
}

bool kerf_log_set_fact(kerf_log *log, const char *key, const char *value)
{
    return kerf_allocated(log->context,
                          kerf_source_set_fact(log->context->allocator, &log->source, key, value));
}

bool kerf_log_set_machine(kerf_log *log, const char *key, const char *value)
{
    return !*value || kerf_log_set_fact(log, key, value);
}

bool kerf_log_copy_facts(kerf_log *log, const kerf_source *from)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->facts.count; i++) {
        ok = kerf_log_set_fact(log, from->facts.items[i].key, from->facts.items[i].value);
    }
    return ok;
}

void kerf_log_reach(kerf_log *log, int64_t time)
{
    log->start_ns = KERF_MIN(log->start_ns, time);
    log->end_ns = KERF_MAX(log->end_ns, time);
}

bool kerf_log_keeps(const kerf_log *log, uint32_t program)
{
    return !log->is_chosen || KERF_LOG_CHOICES(log)->items[0].program == program;
}

void kerf_stream_release(const kerf_allocator *allocator, kerf_stream *stream)
{
    kerf_text_free(allocator, stream->name);
    KERF_RELEASE(allocator, &stream->frames);
}

static void release_streams(const kerf_allocator *allocator, kerf_streams *streams)
{
    for (uint32_t i = 0; i < streams->count; i++) {
        kerf_stream_release(allocator, &streams->items[i]);
    }
    KERF_RELEASE(allocator, streams);
}

void kerf_log_release_contents(kerf_log *log)
{
    const kerf_allocator *allocator = log->context->allocator;
    release_streams(allocator, &log->streams);
    release_streams(allocator, &log->frameless);
    for (uint32_t i = 0; i < log->names.count; i++) {
        kerf_free(allocator, log->names.items[i].text - 1, stored_size(&log->names.items[i]));
    }
    for (uint32_t i = 0; i < log->bench.count; i++) {
        kerf_text_free(allocator, log->bench.items[i].record);
        kerf_text_free(allocator, log->bench.items[i].key);
    }
    KERF_RELEASE(allocator, &log->names);
    kerf_sentences_release(allocator, &log->notes);
    KERF_RELEASE(allocator, &log->bench);
    kerf_stack_samples_release(allocator, &log->samples);
    kerf_source_release(allocator, &log->source);
}
