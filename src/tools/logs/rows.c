#include "tools/logs/rows.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { MAX_ROW_BYTES = 1 << 20, MAX_NUMBER_BYTES = 64 };

static bool is_going(const kerf_rows *rows)
{
    return rows->log->context->status == KERF_OK;
}

static bool fits_row(const kerf_rows *rows, size_t more_bytes)
{
    return rows->text.bytes.count + more_bytes <= MAX_ROW_BYTES ||
           KERF_BAD(rows->log->context, rows->line,
                    "this row is over 1 MiB long: is a quote left open?");
}

static void on_cell(void *text, size_t size, void *user)
{
    kerf_rows *rows = user;
    kerf_context *context = rows->log->context;
    if (!is_going(rows) || !fits_row(rows, size)) {
        return;
    }
    if (size > 0 && rows->is_unended && memchr(text, '\n', size)) {
        kerf_context_fail(context, KERF_BAD_FILE, rows->line, "a quote is left open");
        return;
    }
    bool ok = KERF_PUSH(context->allocator, &rows->starts, rows->text.bytes.count);
    if (size > 0) {
        rows->count = rows->starts.count;
        kerf_buffer_add(&rows->text, text, size);
    }
    kerf_buffer_add(&rows->text, "", 1);
    kerf_allocated(context, ok && !rows->text.failed);
}

static void on_row_end(int end, void *user)
{
    kerf_rows *rows = user;
    if (is_going(rows) && rows->count > 0) {
        rows->sink(rows->user, rows);
    }
    bool is_rest_of_crlf = end == '\n' && rows->last_end == '\r' && rows->starts.count == 0;
    rows->line += !is_rest_of_crlf;
    rows->blank_rows = rows->count > 0 ? 0 : rows->blank_rows + !is_rest_of_crlf;
    rows->last_end = end;
    rows->count = rows->starts.count = rows->text.bytes.count = 0;
}

/* A comma may also set off thousands, and a wrong guess would be wrong by a thousand. */
static bool check_decimal_marks(const kerf_rows *rows)
{
    if (rows->with_comma > 0 && rows->with_point > 0) {
        return KERF_BAD(rows->log->context, 0,
                        "its numbers have both points and commas: save it with no thousands mark");
    }
    return rows->with_comma == 0 || rows->like_thousands < rows->with_comma ||
           rows->whole < rows->with_comma ||
           KERF_BAD(rows->log->context, 0,
                    "the commas in its numbers may mark thousands or decimals: save it with none");
}

static uint64_t count_rows(FILE *file)
{
    char chunk[1 << 14];
    uint64_t count = 0;
    bool was_end = true;
    for (size_t size;
         count <= KERF_MAX_LOG_FRAMES && (size = fread(chunk, 1, sizeof chunk, file));) {
        for (size_t i = 0; i < size; i++) {
            bool is_end = chunk[i] == '\n' || chunk[i] == '\r';
            count += was_end && !is_end;
            was_end = is_end;
        }
    }
    return count;
}

/* Counting takes a moment, where reading up to the limit would take gigabytes. */
static bool check_row_count(const kerf_log *log)
{
    kerf_context *context = log->context;
    if (log->reader->gzip || log->reader->converted.items ||
        log->reader->file_bytes / 2 < KERF_MAX_LOG_FRAMES) {
        return true;
    }
    FILE *file;
    int error = kerf_file_open(context->file, KERF_FILE_READ, &file);
    if (error) {
        return kerf_file_succeeded(context, error, context->file, "read it");
    }
    uint64_t count = count_rows(file);
    fclose(file);
    return count <= KERF_MAX_LOG_FRAMES ||
           KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d rows", KERF_MAX_LOG_FRAMES);
}

bool kerf_rows_read(kerf_log *log, char separator, kerf_row_sink *sink, void *user)
{
    if (!check_row_count(log)) {
        return false;
    }
    kerf_context *context = log->context;
    const kerf_log_reader *reader = log->reader;
    kerf_rows rows = {
        .log = log, .line = 1, .sink = sink, .user = user, .text.allocator = context->allocator};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    do {
        size_t parsed =
            csv_parse(&parser, reader->chunk, reader->chunk_bytes, on_cell, on_row_end, &rows);
        kerf_allocated(context, parsed == reader->chunk_bytes);
    } while (is_going(&rows) && fits_row(&rows, csv_get_buffer_size(&parser)) &&
             kerf_log_next_chunk(log));
    rows.is_unended = true;
    csv_fini(&parser, on_cell, on_row_end, &rows);
    csv_free(&parser);
    if (is_going(&rows)) {
        sink(user, &rows);
    }
    kerf_buffer_release(&rows.text);
    KERF_RELEASE(context->allocator, &rows.starts);
    return is_going(&rows) && check_decimal_marks(&rows);
}

const char *kerf_rows_cell(const kerf_rows *rows, uint32_t column)
{
    return column < rows->count ? rows->text.bytes.items + rows->starts.items[column] : "";
}

double kerf_rows_other_number(const kerf_rows *rows, uint32_t column)
{
    const char *cell = kerf_rows_cell(rows, column);
    char text[MAX_NUMBER_BYTES];
    size_t length = strlen(cell), mark = strcspn(cell, ".,");
    double value;
    if (length == 0 || length >= sizeof text) {
        return NAN;
    }
    memcpy(text, cell, length + 1);
    text[mark] = mark < length ? '.' : 0;
    const char *end = kerf_parse_number(text, text + length, &value);
    bool is_number = end && (!*end || strcmp(end + (*end == ' '), "ms") == 0);
    return is_number && !isinf(value) ? value : NAN;
}

double kerf_rows_number(kerf_rows *rows, uint32_t column)
{
    double value = kerf_rows_other_number(rows, column);
    if (!isnan(value)) {
        const char *cell = kerf_rows_cell(rows, column);
        size_t length = strcspn(cell, " m"), mark = strcspn(cell, "., m");
        rows->whole += mark == length;
        rows->with_point += cell[mark] == '.';
        rows->with_comma += cell[mark] == ',';
        rows->like_thousands +=
            cell[mark] == ',' && length - mark == 4 && mark <= 3 && cell[0] != '0';
    }
    return value;
}

bool kerf_is_blank_cell(const char *cell)
{
    static const char *const patterns[] = {"-",    "NA",   "%N/A", "nan",     "-nan",    "%nan(%)",
                                           "null", "none", "#%!",  "%.#IND%", "%.#QNAN%"};
    if (!*cell) {
        return true;
    }
    bool is_number = *cell >= '0' && *cell <= '9' && !strchr(cell, '#');
    for (size_t i = 0; !is_number && i < KERF_COUNT_OF(patterns); i++) {
        if (kerf_text_matches(cell, patterns[i])) {
            return true;
        }
    }
    return false;
}

bool kerf_is_summary_row(const kerf_rows *rows)
{
    static const char *const labels[] = {"total",   "totals", "grand total", "sum",    "count",
                                         "average", "avg",    "mean",        "median", "min",
                                         "minimum", "max",    "maximum"};
    const char *cell = kerf_rows_cell(rows, 0);
    size_t length = strcspn(cell, ":.");
    for (size_t i = 0; i < KERF_COUNT_OF(labels); i++) {
        if (strlen(labels[i]) == length && kerf_text_same(cell, labels[i], length) &&
            strlen(cell) <= length + 1) {
            return true;
        }
    }
    return false;
}

uint32_t kerf_last_decimals(const kerf_rows *rows)
{
    const char *cell = kerf_rows_cell(rows, rows->count - 1);
    size_t whole = strspn(cell, "0123456789");
    return cell[whole] == '.' || cell[whole] == ','
               ? (uint32_t)strspn(cell + whole + 1, "0123456789")
               : 0;
}
