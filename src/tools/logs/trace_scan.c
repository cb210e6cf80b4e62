/* A streaming parse of a trace's JSON with yajl's callbacks. It keeps only the keys on the path
 * to the current value, and one event. */
#include "tools/logs/trace_scan.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { KEPT_KEYS = 6, DEEPEST = 1000, MAX_FACTS = 256 };

typedef struct scanner {
    kerf_log *log;
    kerf_trace_sink *sink;
    kerf_meter_facts *meters;
    uint32_t meter_count; /* in otherData, so far */
    uint32_t depth;       /* containers open */
    uint32_t event_depth; /* that of an event's members; 0 outside the list of events */
    bool has_events, is_finished;
    char keys[KEPT_KEYS][KERF_TRACE_WORD_BYTES + 32]; /* by depth. "" in an array */
    kerf_trace_event event;
} scanner;

static void copy(char *to, size_t room, const void *text, size_t length)
{
    length = KERF_MIN(length, room - 1);
    memcpy(to, text, length);
    to[length] = 0;
}

static bool key_is(const scanner *scan, uint32_t depth, const char *key)
{
    return scan->keys[depth][0] == key[0] && strcmp(scan->keys[depth], key) == 0;
}

static double number_of(const char *text, size_t length)
{
    double value;
    return kerf_parse_number(text, text + length, &value) == text + length ? value : NAN;
}

/* In two parts, since microseconds since 1970 leave a double no room for a fraction. */
static int64_t nanoseconds_of(const char *text, size_t length)
{
    double value = number_of(text, length);
    if (!(fabs(value) < (double)KERF_MAX_LOG_NS / 1000)) {
        return KERF_NO_TIME;
    }
    if (fabs(value) < 1e12) {
        return llround(value * 1000);
    }
    const char *point = memchr(text, '.', length);
    size_t whole = point ? (size_t)(point - text) : length;
    double fraction = point ? number_of(point, length - whole) : 0;
    if (!(fraction < 1) || value < 0) {
        return llround(value) * 1000;
    }
    return llround(number_of(text, whole)) * 1000 + llround(fraction * 1000);
}

static void take_member(scanner *scan, const char *text, size_t length)
{
    kerf_trace_event *event = &scan->event;
    uint32_t depth = scan->depth;
    if (key_is(scan, depth, "ts")) {
        event->time_ns = nanoseconds_of(text, length);
    } else if (key_is(scan, depth, "dur")) {
        event->length_ns = nanoseconds_of(text, length);
    } else if (key_is(scan, depth, "ph")) {
        copy(event->phase, sizeof event->phase, text, length);
    } else if (key_is(scan, depth, "name")) {
        copy(event->name, sizeof event->name, text, length);
    } else if (key_is(scan, depth, "pid")) {
        copy(event->process, sizeof event->process, text, length);
    } else if (key_is(scan, depth, "tid")) {
        copy(event->thread, sizeof event->thread, text, length);
    } else if (key_is(scan, depth, "id")) {
        copy(event->id, sizeof event->id, text, length);
    } else if (key_is(scan, depth, "cat")) {
        copy(event->category, sizeof event->category, text, length);
        event->category[strcspn(event->category, ",")] = 0;
    }
}

static void take_argument(scanner *scan, const char *text, size_t length)
{
    kerf_trace_event *event = &scan->event;
    if (key_is(scan, scan->depth, "name")) {
        copy(event->given_name, sizeof event->given_name, text, length);
    }
    double value = number_of(text, length);
    if (isfinite(value) && event->argument_count < KERF_MAX_TRACE_ARGUMENTS) {
        kerf_trace_argument *argument = &event->arguments[event->argument_count++];
        memcpy(argument->key, scan->keys[scan->depth], sizeof argument->key);
        argument->value = value;
    }
}

static bool is_in_meter(const scanner *scan)
{
    return scan->depth == 4 && key_is(scan, 1, "otherData") && key_is(scan, 2, "meters");
}

static bool take_fact(scanner *scan, const char *text, size_t length)
{
    kerf_log *log = scan->log;
    char value[KERF_LOG_NAME_BYTES];
    copy(value, sizeof value, text, length);
    if (scan->depth == 2) {
        log->is_complete &= !key_is(scan, 2, "complete") || strcmp(value, "0") != 0;
        log->has_lost_events |= key_is(scan, 2, "lost_events") && strcmp(value, "0") != 0;
    }
    if (is_in_meter(scan)) {
        return kerf_meter_facts_set(log, scan->meters, scan->meter_count - 1,
                                    scan->keys[scan->depth], value);
    }
    bool is_fact = scan->depth == 3 && key_is(scan, 2, "run");
    return !is_fact || log->source.facts.count == MAX_FACTS ||
           kerf_log_set_fact(log, scan->keys[scan->depth], value);
}

static int on_text(void *user, const char *text, size_t length)
{
    scanner *scan = user;
    uint32_t members = scan->event_depth;
    if (members == 0) {
        return !key_is(scan, 1, "otherData") || take_fact(scan, text, length);
    }
    if (scan->depth == members) {
        take_member(scan, text, length);
    } else if (scan->depth == members + 1 && key_is(scan, members, "args")) {
        take_argument(scan, text, length);
    }
    return scan->depth >= members ||
           KERF_BAD(scan->log->context, 0, "this JSON is no trace: its list holds no events");
}

static int on_string(void *user, const unsigned char *text, size_t length)
{
    return on_text(user, (const char *)text, length);
}

static int on_boolean(void *user, int truth)
{
    return on_text(user, truth ? "1" : "0", 1);
}

static int on_key(void *user, const unsigned char *text, size_t length)
{
    scanner *scan = user;
    if (scan->depth < KEPT_KEYS) {
        copy(scan->keys[scan->depth], sizeof scan->keys[0], text, length);
    }
    return true;
}

static int on_open(void *user)
{
    scanner *scan = user;
    kerf_trace_event *event = &scan->event;
    if (++scan->depth < KEPT_KEYS) {
        scan->keys[scan->depth][0] = 0;
    }
    scan->meter_count += is_in_meter(scan);
    if (scan->depth == scan->event_depth) {
        *event->phase = *event->name = *event->category = 0;
        *event->process = *event->thread = *event->id = *event->given_name = 0;
        event->time_ns = event->length_ns = KERF_NO_TIME;
        event->argument_count = 0;
    }
    return scan->depth <= DEEPEST ||
           KERF_BAD(scan->log->context, 0, "its JSON is nested more than %d deep", DEEPEST);
}

static int on_open_array(void *user)
{
    scanner *scan = user;
    if (scan->depth == 0 || (scan->depth == 1 && key_is(scan, 1, "traceEvents"))) {
        scan->event_depth = scan->depth + 2;
        scan->has_events = true;
    }
    return on_open(user);
}

static int on_close(void *user)
{
    scanner *scan = user;
    uint32_t depth = scan->depth--;
    scan->is_finished = depth == 1;
    if (depth + 1 == scan->event_depth) {
        scan->event_depth = 0;
    }
    return depth != scan->event_depth || scan->sink(scan->log, &scan->event);
}

/* ---- Long strings ----
 * yajl holds a token whole, and reads it again from its start with each chunk. Traces have strings
 * of many megabytes, of which Kerf wants only the start, so the rest is taken out before. */

enum { LONGEST_TOKEN = 1 << 16, HEX_DIGITS = 4 };

/* All zero is at the start of a JSON text. */
typedef struct string_limit {
    uint32_t length;      /* of the token so far, as it is kept */
    uint32_t escape_left; /* bytes to the end of an escape, at most */
    bool is_in_string, is_after_backslash, is_dropping;
} string_limit;

/* Returns whether to keep the byte. A string is never cut within an escape. */
static bool take_in_string(string_limit *state, char byte)
{
    bool is_escaped = state->is_after_backslash;
    if (byte == '"' && !is_escaped) {
        *state = (string_limit){0};
        return true;
    }
    state->is_dropping |= state->length >= LONGEST_TOKEN && !is_escaped && state->escape_left == 0;
    state->is_after_backslash = byte == '\\' && !is_escaped;
    state->escape_left =
        is_escaped && byte == 'u' ? HEX_DIGITS : state->escape_left - (state->escape_left > 0);
    state->length += !state->is_dropping;
    return !state->is_dropping || byte == '\n'; /* which yajl must see, to refuse it */
}

/* Takes the text's next chunk, and changes it in place. False: a number is too long. */
static bool shorten_strings(string_limit *state, char *chunk, size_t *size)
{
    string_limit now = *state; /* which a write to the chunk cannot alias */
    size_t kept = 0, count = *size;
    for (size_t i = 0; i < count; i++) {
        char byte = chunk[i];
        chunk[kept] = byte;
        if (now.is_in_string) {
            kept += take_in_string(&now, byte);
            continue;
        }
        kept++;
        now.is_in_string = byte == '"';
        now.length = byte >= '0' && byte <= '9' ? now.length + 1 : 0;
        if (now.length > LONGEST_TOKEN) {
            return false;
        }
    }
    chunk[kept] = '\0';
    *size = kept;
    *state = now;
    return true;
}

/* ---- Parsing ---- */

static uint32_t count_lines(const char *text, size_t size)
{
    uint32_t count = 0;
    for (const char *at = text; (at = memchr(at, '\n', size - (size_t)(at - text))); at++) {
        count++;
    }
    return count;
}

static bool refuse_syntax(scanner *scan, yajl_handle yajl, uint32_t line)
{
    const kerf_log_reader *reader = scan->log->reader;
    size_t offset = KERF_MIN(yajl_get_bytes_consumed(yajl), reader->chunk_bytes);
    /* Many writers put a comma after every event, the last too. */
    if (offset > 0 && reader->chunk[offset - 1] == ']' && scan->depth + 1 == scan->event_depth) {
        scan->is_finished = true;
        return true;
    }
    unsigned char *reason = yajl_get_error(yajl, 0, NULL, 0);
    kerf_context_fail(scan->log->context, KERF_BAD_FILE, line + count_lines(reader->chunk, offset),
                      "this is not valid JSON: %.*s", (int)strcspn((char *)reason, "\n"), reason);
    yajl_free_error(yajl, reason);
    return false;
}

static bool feed(scanner *scan, yajl_handle yajl)
{
    kerf_log_reader *reader = scan->log->reader;
    string_limit limit = {0};
    uint32_t line = 1;
    do {
        if (!shorten_strings(&limit, reader->chunk, &reader->chunk_bytes)) {
            return KERF_FAIL(scan->log->context, KERF_TOO_LARGE, line,
                             "a number has more than %d digits", LONGEST_TOKEN);
        }
        yajl_status status =
            yajl_parse(yajl, (const unsigned char *)reader->chunk, reader->chunk_bytes);
        if (status != yajl_status_ok) {
            return status == yajl_status_error && refuse_syntax(scan, yajl, line);
        }
        line += count_lines(reader->chunk, reader->chunk_bytes);
    } while (kerf_log_next_chunk(scan->log));
    return scan->log->context->status == KERF_OK;
}

bool kerf_trace_scan(kerf_log *log, kerf_trace_sink *sink, kerf_meter_facts *meters)
{
    static const yajl_callbacks callbacks = {NULL,     on_boolean,    NULL,    NULL,
                                             on_text,  on_string,     on_open, on_key,
                                             on_close, on_open_array, on_close};
    scanner scan = {.log = log, .sink = sink, .meters = meters};
    yajl_handle yajl = yajl_alloc(&callbacks, NULL, &scan);
    if (!kerf_allocated(log->context, yajl != NULL)) {
        return false;
    }
    yajl_config(yajl, yajl_dont_validate_strings, 1);
    bool is_read = feed(&scan, yajl);
    yajl_free(yajl);
    if (is_read && !scan.has_events) {
        return KERF_BAD(log->context, 0, "this JSON is no trace: it has no \"traceEvents\"");
    }
    log->is_complete &= scan.is_finished;
    return is_read && (scan.is_finished ||
                       KERF_LOG_NOTE(log, "The trace is unterminated: its end may be missing."));
}
