#include "tools/logs/exported.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FACTS = 256, NUMBER_BYTES = 32 };

static uint32_t count_or_zero(double number)
{
    return number > 0 && number < UINT32_MAX ? (uint32_t)number : 0;
}

const char *kerf_stream_suffix(char suffix[KERF_STREAM_SUFFIX_BYTES], double meter, double window)
{
    int length = 0;
    suffix[0] = 0;
    if (count_or_zero(meter) > 0) {
        length = snprintf(suffix, KERF_STREAM_SUFFIX_BYTES, "/meter%u", count_or_zero(meter));
    }
    if (count_or_zero(window) > 0) {
        snprintf(suffix + length, KERF_STREAM_SUFFIX_BYTES - (size_t)length, "/window%u",
                 count_or_zero(window));
    }
    return suffix;
}

/* ---- Each meter's facts ---- */

bool kerf_meter_facts_set(kerf_log *log, kerf_meter_facts *facts, uint32_t meter, const char *key,
                          const char *value)
{
    const kerf_allocator *allocator = log->context->allocator;
    while (facts->count <= meter && meter < KERF_MAX_STREAMS) {
        if (!KERF_PUSH(allocator, facts, (kerf_source){0})) {
            return kerf_allocated(log->context, false);
        }
    }
    return meter >= facts->count || facts->items[meter].facts.count == MAX_FACTS ||
           kerf_allocated(log->context,
                          kerf_source_set_fact(allocator, &facts->items[meter], key, value));
}

/* The one that a stream's name stands for or, if that does not tell, the last. */
static const kerf_source *meter_of(const kerf_meter_facts *facts, const char *name)
{
    const char *part = strstr(name, "/meter");
    uint64_t wanted = strtoull(part ? part + strlen("/meter") : name, NULL, 10);
    uint32_t i = 0;
    while (i + 1 < facts->count &&
           kerf_source_count(&facts->items[i], part ? "meter" : "pid") != wanted) {
        i++;
    }
    return &facts->items[i];
}

bool kerf_meter_facts_adopt(kerf_log *log, const kerf_meter_facts *facts)
{
    if (facts->count == 0) {
        return true;
    }
    const kerf_streams *streams = KERF_LOG_CHOICES(log);
    const kerf_source *meter =
        meter_of(facts, streams->count > 0 ? streams->items[log->chosen].name : "");
    if (kerf_source_fact(meter, "stall_ns")) {
        log->stall_ns =
            (int64_t)KERF_MIN(kerf_source_count(meter, "stall_ns"), (uint64_t)KERF_MAX_LOG_NS);
    }
    return kerf_log_copy_facts(log, meter);
}

void kerf_meter_facts_release(const kerf_log *log, kerf_meter_facts *facts)
{
    for (uint32_t i = 0; i < facts->count; i++) {
        kerf_source_release(log->context->allocator, &facts->items[i]);
    }
    KERF_RELEASE(log->context->allocator, facts);
}

/* ---- CSV ----
 * A spreadsheet may have written a whole number with decimals, and a flag as a word. */

/* Another tool's log may well have a column called "signal" or "complete". */
bool kerf_is_exported_table(const kerf_columns *columns)
{
    return columns->at[KERF_COLUMN_EXIT_STATUS] != KERF_ABSENT_COLUMN ||
           columns->at[KERF_COLUMN_ENDS_START_UP] != KERF_ABSENT_COLUMN;
}

/* NAN: the cell is empty. */
static double flag_in(const kerf_rows *rows, uint32_t at)
{
    const char *cell = kerf_rows_cell(rows, at);
    return kerf_text_matches(cell, "true")    ? 1
           : kerf_text_matches(cell, "false") ? 0
                                              : kerf_rows_other_number(rows, at);
}

/* NULL: there is no such number. */
static const char *whole_text(char digits[NUMBER_BYTES], double number)
{
    if (!(number >= 0 && number < (double)KERF_MAX_LOG_NS)) {
        return NULL;
    }
    snprintf(digits, NUMBER_BYTES, "%.0f", number);
    return digits;
}

static bool read_run(kerf_log *log, const uint32_t *at, const kerf_rows *rows)
{
    static const kerf_column numbers[] = {KERF_COLUMN_EXIT_STATUS, KERF_COLUMN_SIGNAL,
                                          KERF_COLUMN_ROOT_PID};
    char digits[NUMBER_BYTES];
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++) {
        const char *text = whole_text(digits, kerf_rows_other_number(rows, at[numbers[i]]));
        if (text && !kerf_log_set_fact(log, kerf_column_title(numbers[i]), text)) {
            return false;
        }
    }
    for (kerf_verdict verdict = 0; verdict <= KERF_VERDICT_INSTRUMENTED; verdict++) {
        const char *word = kerf_verdict_text(verdict);
        if (kerf_text_matches(kerf_rows_cell(rows, at[KERF_COLUMN_VERDICT]), word) &&
            !kerf_log_set_fact(log, "verdict", word)) {
            return false;
        }
    }
    log->is_complete &= flag_in(rows, at[KERF_COLUMN_COMPLETE]) != 0;
    log->has_lost_events |= kerf_rows_other_number(rows, at[KERF_COLUMN_LOST_EVENTS]) > 0;
    return true;
}

bool kerf_read_exported_row(kerf_log *log, kerf_meter_facts *facts, uint32_t stream,
                            const kerf_columns *columns, const kerf_rows *rows)
{
    static const struct {
        kerf_column column;
        const char *key;
        double scale;
    } numbers[] = {{KERF_COLUMN_PROCESS, "pid", 1},
                   {KERF_COLUMN_METER, "meter", 1},
                   {KERF_COLUMN_LAST_FRAME, "last_frame", 1},
                   {KERF_COLUMN_STALLED_MS, "stall_ns", 1e6}};
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++) {
        char digits[NUMBER_BYTES];
        double number = kerf_rows_other_number(rows, columns->at[numbers[i].column]);
        const char *text = whole_text(digits, number * numbers[i].scale);
        if (text && !kerf_meter_facts_set(log, facts, stream, numbers[i].key, text)) {
            return false;
        }
    }
    double stopped = flag_in(rows, columns->at[KERF_COLUMN_STOPPED]);
    return (isnan(stopped) ||
            kerf_meter_facts_set(log, facts, stream, "stopped", stopped != 0 ? "true" : "false")) &&
           read_run(log, columns->at, rows);
}

void kerf_check_exported_rows(kerf_log *log, const kerf_meter_facts *facts, kerf_stream *stream,
                              const double *numbers)
{
    double first = NAN, last = NAN;
    for (uint32_t i = 0; i < stream->frames.count; i++) {
        first = fmin(first, numbers[i]);
        last = fmax(last, numbers[i]);
    }
    if (stream->program < facts->count &&
        last < (double)kerf_source_count(&facts->items[stream->program], "last_frame")) {
        log->is_complete = false;
    }
    /* People delete the first rows to leave out start-up, but a full ring also loses them. */
    if (log->has_lost_events) {
        kerf_frame_set_missing(&stream->frames.items[0], first);
    }
}
