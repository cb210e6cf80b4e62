/* Logs with a row for each frame: PresentMon and its kin, MangoHud, and a column of frame_ms. */
#include "analysis/logs/mangohud.h"
#include "analysis/logs/rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT UINT32_MAX
/* An uptime in microseconds, taken for milliseconds, must still fit. */
#define LONGEST_TIME 2e12

typedef enum column {
    FRAME_MS,
    BETWEEN_PRESENTS,
    FRAME_TIME,
    CPU_BUSY,
    CPU_WAIT,
    GPU_BUSY,
    APPLICATION,
    PROCESS,
    SWAP_CHAIN,
    FRAME_TYPE,
    FPS,
    ELAPSED,
    ACTIVE,
    ENDS_START_UP,
    PROCESSOR,
    GRAPHICS,
    COLUMNS
} column;

static const char *const titles[COLUMNS][4] = {
    [FRAME_MS] = {"frame_ms"},
    [BETWEEN_PRESENTS] = {"MsBetweenPresents"},
    [FRAME_TIME] = {"FrameTime"},
    [CPU_BUSY] = {"CPUBusy", "MsCPUBusy", "cpu_ms"},
    [CPU_WAIT] = {"CPUWait", "MsCPUWait"},
    [GPU_BUSY] = {"GPUBusy", "MsGPUBusy", "MsGPUActive", "gpu_ms"},
    [APPLICATION] = {"Application"},
    [PROCESS] = {"ProcessID", "pid"},
    [SWAP_CHAIN] = {"SwapChainAddress"},
    [FRAME_TYPE] = {"FrameType"},
    [FPS] = {"fps"},
    [ELAPSED] = {"elapsed"},
    [ACTIVE] = {"active"},
    [ENDS_START_UP] = {"ends_start_up"},
    [PROCESSOR] = {"Processor"},
    [GRAPHICS] = {"GPU"}};

typedef struct table {
    kerf_log *log;
    uint32_t at[COLUMNS];
    column time;           /* COLUMNS until the header is read */
    uint32_t width;        /* of the header */
    uint32_t narrowest;    /* of the rows so far */
    uint32_t machine_line; /* that has MangoHud's description of the machine */
    bool is_mangohud;
    kerf_mangohud mangohud;
    uint64_t timeless_rows, generated_rows, unread_cells;
} table;

/* The commonest outside quotes. A comma must outnumber the others, since a title may hold one and
 * in a lone column it can only be part of a number. */
static char separator_of(const char *header)
{
    uint32_t commas = 0, semicolons = 0, tabs = 0;
    for (bool is_quoted = false; *header; header++) {
        is_quoted ^= *header == '"';
        commas += !is_quoted && *header == ',';
        semicolons += !is_quoted && *header == ';';
        tabs += !is_quoted && *header == '\t';
    }
    return (char)(commas > KERF_MAX(semicolons, tabs) ? ',' : tabs > semicolons ? '\t' : ';');
}

char kerf_table_separator(const char *text)
{
    static const char *const headers[] = {
        "%frame_ms%",   "%MsBetweenPresents%", "%Application%Process%", "%ProcessID%Application%",
        "fps%cpu%",     "\"fps%cpu%",          "fps%frametime%",        "os%cpu%gpu%",
        "\"os%cpu%gpu%"};
    for (size_t length; *text; text += length + (text[length] != 0)) {
        char line[4096];
        length = strcspn(text, "\r\n");
        snprintf(line, sizeof line, "%.*s", (int)KERF_MIN(length, sizeof line - 1), text);
        for (size_t i = 0; i < KERF_COUNT_OF(headers) && *line != '/' && *line != '#'; i++) {
            if (kerf_text_matches(line, headers[i])) {
                return separator_of(line);
            }
        }
    }
    return 0;
}

/* ---- Before the frames ---- */

static bool has(const table *in, column which)
{
    return in->at[which] != ABSENT;
}

/* Returns a column that is there twice, or COLUMNS. */
static column find_columns(table *in, const kerf_rows *rows)
{
    column repeated = COLUMNS;
    memset(in->at, 0xFF, sizeof in->at);
    for (uint32_t i = 0; i < rows->count; i++) {
        for (column which = 0; which < COLUMNS; which++) {
            for (size_t t = 0; t < KERF_COUNT_OF(titles[0]) && titles[which][t]; t++) {
                if (kerf_text_same(kerf_rows_cell(rows, i), titles[which][t], SIZE_MAX)) {
                    repeated = has(in, which) && which <= FRAME_TIME ? which : repeated;
                    in->at[which] = KERF_MIN(in->at[which], i);
                }
            }
        }
    }
    return repeated;
}

static void choose_time(table *in)
{
    const char **format = &in->log->format;
    if (has(in, FRAME_MS) || has(in, BETWEEN_PRESENTS)) {
        in->time = has(in, FRAME_MS) ? FRAME_MS : BETWEEN_PRESENTS;
        *format = has(in, FRAME_MS) ? "csv" : "presentmon";
    } else if (has(in, APPLICATION) &&
               (has(in, FRAME_TIME) || (has(in, CPU_BUSY) && has(in, CPU_WAIT)))) {
        in->time = has(in, FRAME_TIME) ? FRAME_TIME : CPU_BUSY;
        *format = "presentmon";
    } else if (has(in, FPS) && (has(in, FRAME_TIME) || has(in, ELAPSED))) {
        in->time = has(in, FRAME_TIME) ? FRAME_TIME : FPS;
        in->is_mangohud = true;
        in->mangohud.has_only_fps = in->time == FPS;
        *format = "mangohud";
    }
}

static bool set_machine(kerf_log *log, const char *key, const char *value)
{
    return !*value || kerf_log_set_fact(log, key, value);
}

static bool read_preamble(table *in, const kerf_rows *rows)
{
    const char *first = kerf_rows_cell(rows, 0);
    if (kerf_text_matches(first, "os")) {
        in->machine_line = rows->line + 1;
    } else if (rows->line == in->machine_line) {
        return set_machine(in->log, "machine.system", first) &&
               set_machine(in->log, "machine.cpu", kerf_rows_cell(rows, 1)) &&
               set_machine(in->log, "machine.gpu", kerf_rows_cell(rows, 2));
    } else if (kerf_text_matches(first, "//Processor=%") || kerf_text_matches(first, "//GPU=%")) {
        const char *key = kerf_text_matches(first, "//GPU=%") ? "machine.gpu" : "machine.cpu";
        return set_machine(in->log, key, strchr(first, '=') + 1);
    }
    return true;
}

/* MangoHud 0.4 names no columns. */
static bool is_nameless_mangohud(table *in, kerf_rows *rows)
{
    if (in->machine_line == 0 || rows->line <= in->machine_line || rows->count != 4 ||
        isnan(kerf_rows_number(rows, 0))) {
        return false;
    }
    in->at[FPS] = 0;
    in->at[ELAPSED] = 3;
    choose_time(in);
    return true;
}

/* ---- Frames ---- */

static const char *cell_of(const table *in, const kerf_rows *rows, column which)
{
    return kerf_rows_cell(rows, in->at[which]);
}

static bool is_blank(const char *cell)
{
    return !*cell || kerf_text_matches(cell, "NA") || kerf_text_matches(cell, "%N/A");
}

static bool read_time(const table *in, kerf_rows *rows, column which, double *time)
{
    *time = kerf_rows_number(rows, in->at[which]);
    return (*time >= 0 && *time <= LONGEST_TIME) ||
           KERF_BAD(in->log->context, rows->line, "%s is \"%.40s\", which is %s", titles[which][0],
                    cell_of(in, rows, which), isnan(*time) ? "not a number" : "out of range");
}

static float optional_ms(table *in, kerf_rows *rows, column which)
{
    double ms = kerf_rows_number(rows, in->at[which]);
    if (ms >= 0 && ms <= LONGEST_TIME) {
        return (float)ms;
    }
    in->unread_cells += !is_blank(cell_of(in, rows, which));
    return NAN;
}

static uint32_t flag_of(const table *in, const kerf_rows *rows, column which, uint32_t flag)
{
    const char *cell = cell_of(in, rows, which);
    return strcmp(cell, "1") == 0 || kerf_text_matches(cell, "true") ? flag : 0;
}

static bool find_stream(const table *in, const kerf_rows *rows, uint32_t *stream)
{
    const char *address = cell_of(in, rows, SWAP_CHAIN);
    char name[KERF_LOG_NAME_BYTES], chain[40] = "", *end;
    if (*address) {
        uint64_t number = strtoull(address, &end, 16);
        if (*end) {
            snprintf(chain, sizeof chain, "/%.32s", address);
        } else {
            snprintf(chain, sizeof chain, "/0x%" PRIX64, number);
        }
    }
    const char *program = cell_of(in, rows, APPLICATION), *process = cell_of(in, rows, PROCESS);
    snprintf(name, sizeof name, "%.400s%s%.32s%s", *program || *process ? program : "frames",
             *program && *process ? "/" : "", process, chain);
    return kerf_log_stream_index(in->log, name, in->log->streams.count, stream);
}

static bool add_frame(table *in, kerf_rows *rows, double ms)
{
    kerf_log *log = in->log;
    uint32_t index;
    if (!find_stream(in, rows, &index)) {
        return false;
    }
    const kerf_stream *stream = &log->streams.items[index];
    uint32_t number = stream->frames.count;
    kerf_log_frame frame = {.interval_ns = llround(ms * 1e6),
                            .cpu_ms = optional_ms(in, rows, CPU_BUSY),
                            .gpu_ms = optional_ms(in, rows, GPU_BUSY),
                            .number = number,
                            .flags = flag_of(in, rows, ACTIVE, KERF_FRAME_WAS_ACTIVE) |
                                     flag_of(in, rows, ENDS_START_UP, KERF_FRAME_ENDS_START_UP)};
    int64_t start_ns = number > 0 ? stream->frames.items[number - 1].end_ns : 0;
    frame.end_ns = KERF_MIN(start_ns + frame.interval_ns, KERF_MAX_LOG_NS);
    if (in->is_mangohud) {
        kerf_mangohud_take(&in->mangohud, rows, in->at[FPS], in->at[ELAPSED], &frame);
    }
    const char *type = cell_of(in, rows, FRAME_TYPE);
    in->generated_rows += !is_blank(type) && !kerf_text_matches(type, "Application");
    return kerf_log_add_frame(log, index, &frame) &&
           (number > 0 || (set_machine(log, "machine.cpu", cell_of(in, rows, PROCESSOR)) &&
                           set_machine(log, "machine.gpu", cell_of(in, rows, GRAPHICS))));
}

/* One that somebody added in a spreadsheet. */
static bool is_summary(const kerf_rows *rows)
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

static bool read_frame(table *in, kerf_rows *rows)
{
    bool is_first = in->log->streams.count == 0;
    if (rows->is_unended && rows->count < (is_first ? in->at[in->time] + 1 : in->narrowest)) {
        in->log->is_complete = false;
        return KERF_LOG_NOTE(in->log, "The last row was cut short, and is left out.");
    }
    /* OCAT's first row describes the machine, with commas that are not always quoted. */
    if (rows->count > in->width && !has(in, PROCESSOR)) {
        return KERF_BAD(
            in->log->context, rows->line,
            "this row has %u cells and the header has %u: do commas also mark decimals?",
            rows->count, in->width);
    }
    if (is_blank(cell_of(in, rows, in->time)) ||
        (is_summary(rows) && !*cell_of(in, rows, PROCESS))) {
        in->timeless_rows++;
        return true;
    }
    in->narrowest = KERF_MIN(in->narrowest, rows->count);
    double time, wait = 0;
    if (!read_time(in, rows, in->time, &time) ||
        (in->time == CPU_BUSY && !read_time(in, rows, CPU_WAIT, &wait))) {
        return false;
    }
    if (in->time == FPS && time < 1e-6) {
        in->timeless_rows++;
        return true;
    }
    return add_frame(in, rows, in->time == FPS ? 1000 / time : time + wait);
}

static bool take_row(void *user, kerf_rows *rows)
{
    table *in = user;
    if (in->time != COLUMNS) {
        return read_frame(in, rows);
    }
    column repeated = find_columns(in, rows);
    in->width = rows->count;
    choose_time(in);
    if (in->time != COLUMNS) {
        return repeated == COLUMNS || KERF_BAD(in->log->context, rows->line,
                                               "two columns are called %s", titles[repeated][0]);
    }
    return is_nameless_mangohud(in, rows) ? read_frame(in, rows) : read_preamble(in, rows);
}

static bool read_table(kerf_log *log)
{
    table in = {.log = log, .time = COLUMNS, .narrowest = UINT32_MAX};
    if (!kerf_rows_read(log, kerf_table_separator(log->reader->chunk), take_row, &in)) {
        return false;
    }
    if (in.time == COLUMNS) {
        return KERF_BAD(log->context, 0,
                        "it has no column of frame times: frame_ms, MsBetweenPresents, FrameTime, "
                        "CPUBusy with CPUWait, or MangoHud's frametime");
    }
    /* PresentMon's two times differ, so runs that have one of each cannot be compared. */
    if (has(&in, APPLICATION) &&
        !kerf_log_set_fact(log, "column", titles[in.time == CPU_BUSY ? FRAME_TIME : in.time][0])) {
        return false;
    }
    if (log->streams.count == 0) {
        return KERF_BAD(log->context, 0, "it has a header, but no frames");
    }
    return (!in.is_mangohud || kerf_mangohud_finish(&in.mangohud, log)) &&
           kerf_log_note_count(log, "Rows that hold no frame, which are left out",
                               in.timeless_rows) &&
           kerf_log_note_count(log, "CPU and GPU cells that hold no time, which are left out",
                               in.unread_cells) &&
           kerf_log_note_count(log, "Frames that the driver generated, which are counted",
                               in.generated_rows);
}

const kerf_log_format kerf_table_format = {.read = read_table};
