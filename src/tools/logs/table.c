/* Logs with a row for each frame: PresentMon and its kin, MangoHud, and a column of frame_ms. */
#include "tools/logs/columns.h"
#include "tools/logs/coverage.h"
#include "tools/logs/exported.h"
#include "tools/logs/mangohud.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* People set rows apart with a blank one or two. More in a row are frames that were emptied. */
enum { MAX_SPACING_ROWS = 2 };

/* So many rows that end in the same number of decimals show that the tool always writes them. */
enum { MIN_LIKE_ROWS = 8 };

/* What the rows of one stream have shown so far. */
typedef struct stream_state {
    KERF_ARRAY(double) sequence; /* the cell of each frame in the column that shows missing rows */
    bool follows_generated;      /* the last row was a generated frame's */
    double generated_ms;         /* between the presents of those since the program's last frame */
} stream_state;

typedef struct table {
    kerf_log *log;
    kerf_columns columns;
    kerf_column time;      /* KERF_COLUMN_COUNT until the header is read */
    uint32_t width;        /* of the header */
    uint32_t narrowest;    /* of the rows so far */
    uint32_t decimals;     /* of the last cell of the last frame's row */
    uint32_t like_rows;    /* frames' rows that had as many */
    uint32_t machine_line; /* that has MangoHud's description of the machine */
    bool is_mangohud;
    kerf_mangohud mangohud;
    KERF_ARRAY(stream_state) states;
    uint32_t last_stream;
    uint64_t timeless_rows, unread_cells;
} table;

/* ---- Before the frames ---- */

static bool has(const table *self, kerf_column column)
{
    return self->columns.at[column] != KERF_ABSENT_COLUMN;
}

static void choose_time(table *self)
{
    const char **format = &self->log->format;
    if (has(self, KERF_COLUMN_FRAME_MS) || has(self, KERF_COLUMN_BETWEEN_PRESENTS)) {
        self->time =
            has(self, KERF_COLUMN_FRAME_MS) ? KERF_COLUMN_FRAME_MS : KERF_COLUMN_BETWEEN_PRESENTS;
        *format = has(self, KERF_COLUMN_FRAME_MS) ? "csv" : "presentmon";
    } else if (has(self, KERF_COLUMN_APPLICATION) &&
               (has(self, KERF_COLUMN_FRAME_TIME) ||
                (has(self, KERF_COLUMN_CPU_BUSY) && has(self, KERF_COLUMN_CPU_WAIT)))) {
        self->time =
            has(self, KERF_COLUMN_FRAME_TIME) ? KERF_COLUMN_FRAME_TIME : KERF_COLUMN_CPU_BUSY;
        *format = "presentmon";
    } else if (has(self, KERF_COLUMN_FPS) &&
               (has(self, KERF_COLUMN_FRAME_TIME) || has(self, KERF_COLUMN_ELAPSED))) {
        self->time = has(self, KERF_COLUMN_FRAME_TIME) ? KERF_COLUMN_FRAME_TIME : KERF_COLUMN_FPS;
        self->is_mangohud = true;
        self->mangohud.has_only_fps = self->time == KERF_COLUMN_FPS;
        *format = "mangohud";
    }
}

static bool read_preamble(table *self, const kerf_rows *rows)
{
    const char *first = kerf_rows_cell(rows, 0);
    if (kerf_text_matches(first, "os")) {
        self->machine_line = rows->line + 1;
    } else if (rows->line == self->machine_line) {
        return kerf_log_set_machine(self->log, "machine.system", first) &&
               kerf_log_set_machine(self->log, "machine.cpu", kerf_rows_cell(rows, 1)) &&
               kerf_log_set_machine(self->log, "machine.gpu", kerf_rows_cell(rows, 2));
    } else if (kerf_text_matches(first, "//Processor=%") || kerf_text_matches(first, "//GPU=%")) {
        const char *key = kerf_text_matches(first, "//GPU=%") ? "machine.gpu" : "machine.cpu";
        return kerf_log_set_machine(self->log, key, strchr(first, '=') + 1);
    }
    return true;
}

/* MangoHud 0.4 names no columns. */
static bool is_nameless_mangohud(table *self, kerf_rows *rows)
{
    if (self->machine_line == 0 || rows->line <= self->machine_line || rows->count != 4 ||
        isnan(kerf_rows_number(rows, 0))) {
        return false;
    }
    self->columns.at[KERF_COLUMN_FPS] = 0;
    self->columns.at[KERF_COLUMN_ELAPSED] = 3;
    choose_time(self);
    return true;
}

/* ---- Frames ---- */

static const char *cell_of(const table *self, const kerf_rows *rows, kerf_column column)
{
    return kerf_rows_cell(rows, self->columns.at[column]);
}

static bool read_time(const table *self, kerf_rows *rows, kerf_column column, double *time)
{
    *time = kerf_rows_number(rows, self->columns.at[column]);
    return (*time >= 0 && *time <= KERF_LONGEST_FRAME_MS) ||
           KERF_BAD(self->log->context, rows->line, "%s is \"%.40s\", which is %s",
                    kerf_column_title(column), cell_of(self, rows, column),
                    isnan(*time) ? "not a number" : "out of range");
}

static float optional_ms(table *self, kerf_rows *rows, kerf_column column)
{
    double ms = kerf_rows_number(rows, self->columns.at[column]);
    if (ms >= 0 && ms <= KERF_LONGEST_FRAME_MS) {
        return (float)ms;
    }
    self->unread_cells += !kerf_is_blank_cell(cell_of(self, rows, column));
    return NAN;
}

static double other_number(const table *self, const kerf_rows *rows, kerf_column column)
{
    return kerf_rows_other_number(rows, self->columns.at[column]);
}

static uint32_t flag_of(const table *self, const kerf_rows *rows, kerf_column column, uint32_t flag)
{
    return other_number(self, rows, column) == 1 ||
                   kerf_text_matches(cell_of(self, rows, column), "true")
               ? flag
               : 0;
}

/* Sets `last_stream`. */
static bool find_stream(table *self, const kerf_rows *rows)
{
    kerf_log *log = self->log;
    const char *address = cell_of(self, rows, KERF_COLUMN_SWAP_CHAIN);
    char name[KERF_LOG_NAME_BYTES], chain[KERF_STREAM_SUFFIX_BYTES] = "", *end;
    if (*address) {
        uint64_t number = strtoull(address, &end, 16);
        if (*end) {
            snprintf(chain, sizeof chain, "/%.32s", address);
        } else {
            snprintf(chain, sizeof chain, "/0x%" PRIX64, number);
        }
    } else if (kerf_is_exported_table(&self->columns)) {
        kerf_stream_suffix(chain, other_number(self, rows, KERF_COLUMN_METER),
                           other_number(self, rows, KERF_COLUMN_WINDOW));
    }
    const char *program = cell_of(self, rows, KERF_COLUMN_APPLICATION),
               *process = cell_of(self, rows, KERF_COLUMN_PROCESS);
    snprintf(name, sizeof name, "%.400s%s%.32s%s", *program || *process ? program : "frames",
             *program && *process ? "/" : "", process, chain);
    return kerf_log_stream_index(log, name, log->streams.count, &self->last_stream) &&
           (self->last_stream < self->states.count ||
            KERF_APPEND(log->context, &self->states, (stream_state){0}));
}

/* Counts them against the row's stream or, if it names none, that of the row before. */
static bool add_timeless_rows(table *self, const kerf_rows *rows, uint32_t count)
{
    bool names_stream =
        *cell_of(self, rows, KERF_COLUMN_APPLICATION) || *cell_of(self, rows, KERF_COLUMN_PROCESS);
    if ((names_stream || self->states.count == 0) && !find_stream(self, rows)) {
        return false;
    }
    self->timeless_rows += count;
    self->log->streams.items[self->last_stream].missing_after += count;
    return true;
}

/* ---- Generated frames ----
 *
 * From version 2.1, PresentMon writes a row for each frame that is shown, and FrameType tells
 * whose it is. Only the program's own row has its work: in the others the CPU's times are zero. */

/* From the start of the program's frame to that of its next. NAN: the log does not have it. */
static double program_ms(const table *self, const kerf_rows *rows)
{
    double ms = other_number(self, rows, KERF_COLUMN_BETWEEN_APP_STARTS);
    ms = isnan(ms) ? other_number(self, rows, KERF_COLUMN_FRAME_TIME) : ms;
    return isnan(ms) ? other_number(self, rows, KERF_COLUMN_CPU_BUSY) +
                           other_number(self, rows, KERF_COLUMN_CPU_WAIT)
                     : ms;
}

/* The lack of work tells where the type does not: a frame that the driver only shows again is
 * also called "Application". */
static bool is_generated(const table *self, const kerf_rows *rows)
{
    const char *type = cell_of(self, rows, KERF_COLUMN_FRAME_TYPE);
    if (kerf_is_blank_cell(type)) {
        return false;
    }
    if (kerf_text_matches(type, "%AFMF") || kerf_text_matches(type, "%FG")) {
        return true;
    }
    double ms = program_ms(self, rows);
    return isnan(ms) ? !kerf_text_matches(type, "Application") && !kerf_text_matches(type, "NotSet")
                     : ms == 0;
}

static bool add_generated(table *self, const kerf_rows *rows)
{
    if (!find_stream(self, rows)) {
        return false;
    }
    stream_state *state = &self->states.items[self->last_stream];
    self->log->streams.items[self->last_stream].generated_frames++;
    state->follows_generated = true;
    /* AMD's driver shows several frames for one present, whose time is then in each row. Intel's
     * library makes presents of its own, which take their share of the program's frame. */
    double ms = other_number(self, rows, KERF_COLUMN_BETWEEN_PRESENTS);
    if (ms > 0 && !kerf_text_matches(cell_of(self, rows, KERF_COLUMN_FRAME_TYPE), "%AFMF")) {
        state->generated_ms += ms;
    }
    return true;
}

/* The time since the last present is the whole of the program's frame only if that present was
 * the program's too. */
static double whole_frame_ms(table *self, const kerf_rows *rows, double ms)
{
    stream_state *state = &self->states.items[self->last_stream];
    if (state->follows_generated && self->time == KERF_COLUMN_BETWEEN_PRESENTS) {
        double own_ms = program_ms(self, rows);
        ms = fmin(own_ms > 0 ? own_ms : ms + state->generated_ms, KERF_LONGEST_FRAME_MS);
    }
    state->follows_generated = false;
    state->generated_ms = 0;
    return ms;
}

/* ---- Rows ---- */

/* Numbers are better than a clock, since a program that sleeps while idle leaves gaps in time. */
static kerf_column sequence_column(const table *self)
{
    return has(self, KERF_COLUMN_FRAME_NUMBER) ? KERF_COLUMN_FRAME_NUMBER
           : self->is_mangohud                 ? KERF_COLUMN_ELAPSED
                                               : KERF_COLUMN_CLOCK;
}

static bool add_frame(table *self, kerf_rows *rows, double ms)
{
    kerf_log *log = self->log;
    kerf_stream *stream = &log->streams.items[self->last_stream];
    kerf_log_frame frame = kerf_stream_next_frame(stream, ms);
    frame.cpu_ms = optional_ms(self, rows, KERF_COLUMN_CPU_BUSY);
    frame.gpu_ms = optional_ms(self, rows, KERF_COLUMN_GPU_BUSY);
    frame.flags = flag_of(self, rows, KERF_COLUMN_ACTIVE, KERF_FRAME_WAS_ACTIVE) |
                  flag_of(self, rows, KERF_COLUMN_ENDS_START_UP, KERF_FRAME_ENDS_START_UP);
    if (self->is_mangohud) {
        kerf_mangohud_take(&self->mangohud, rows, self->columns.at[KERF_COLUMN_FPS],
                           self->columns.at[KERF_COLUMN_ELAPSED], &frame);
    }
    /* A stream's first row has no frame before it, and so may well have no time. */
    kerf_frame_set_missing(&frame, (double)stream->missing_after - (frame.number == 0));
    stream->missing_after = 0;
    stream_state *state = &self->states.items[self->last_stream];
    if (has(self, sequence_column(self)) &&
        !KERF_PUSH(log->context->allocator, &state->sequence,
                   other_number(self, rows, sequence_column(self)))) {
        return kerf_allocated(log->context, false);
    }
    /* `kerf export` writes both columns, and keeps the meter's numbers. */
    log->is_from_meter |= has(self, KERF_COLUMN_ENDS_START_UP) &&
                          other_number(self, rows, KERF_COLUMN_FRAME_NUMBER) == 0;
    if (frame.number == 0 && kerf_is_exported_table(&self->columns) &&
        !kerf_read_exported_row(log, log->reader->state, self->last_stream, &self->columns, rows)) {
        return false;
    }
    return kerf_log_add_frame(log, self->last_stream, &frame) &&
           (frame.number > 0 ||
            (kerf_log_set_machine(log, "machine.cpu", cell_of(self, rows, KERF_COLUMN_PROCESSOR)) &&
             kerf_log_set_machine(log, "machine.gpu", cell_of(self, rows, KERF_COLUMN_GRAPHICS))));
}

/* Many editors save a file with no last line end, so a cut must also show in the row itself: it
 * has fewer cells than any other, or its last number has fewer decimals than all the others. */
static bool is_cut_short(const table *self, const kerf_rows *rows)
{
    uint32_t frames = self->log->reader->frame_count;
    uint32_t least_cells = frames == 0 ? self->columns.at[self->time] + 1 : self->narrowest;
    bool are_alike = self->like_rows == frames && frames >= MIN_LIKE_ROWS;
    return rows->is_unended && !kerf_is_summary_row(rows) &&
           (rows->count < least_cells || (are_alike && kerf_last_decimals(rows) < self->decimals));
}

static bool read_frame(table *self, kerf_rows *rows)
{
    if (is_cut_short(self, rows)) {
        self->log->is_complete = false;
        return KERF_LOG_NOTE(self->log, "The last row was cut short, and is left out.");
    }
    /* OCAT's first row describes the machine, with commas that are not always quoted. */
    if (rows->count > self->width && !has(self, KERF_COLUMN_PROCESSOR)) {
        return KERF_BAD(
            self->log->context, rows->line,
            "this row has %u cells and the header has %u: do commas also mark decimals?",
            rows->count, self->width);
    }
    if (kerf_is_summary_row(rows) && !*cell_of(self, rows, KERF_COLUMN_PROCESS)) {
        self->timeless_rows++;
        return true;
    }
    if (is_generated(self, rows)) {
        return add_generated(self, rows);
    }
    if (kerf_is_blank_cell(cell_of(self, rows, self->time)) ||
        (self->time == KERF_COLUMN_CPU_BUSY &&
         kerf_is_blank_cell(cell_of(self, rows, KERF_COLUMN_CPU_WAIT)))) {
        return add_timeless_rows(self, rows, 1);
    }
    double time, wait = 0;
    if (!read_time(self, rows, self->time, &time) ||
        (self->time == KERF_COLUMN_CPU_BUSY &&
         !read_time(self, rows, KERF_COLUMN_CPU_WAIT, &wait))) {
        return false;
    }
    if (self->time == KERF_COLUMN_FPS && time < 1e-6) {
        return add_timeless_rows(self, rows, 1);
    }
    self->narrowest = KERF_MIN(self->narrowest, rows->count);
    uint32_t decimals = kerf_last_decimals(rows);
    self->like_rows = decimals == self->decimals ? self->like_rows + 1 : 1;
    self->decimals = decimals;
    return find_stream(self, rows) &&
           add_frame(self, rows,
                     whole_frame_ms(self, rows,
                                    self->time == KERF_COLUMN_FPS ? 1000 / time : time + wait));
}

/* Spreadsheets pad a file's end with blank rows, so those count only if they are most of it. */
static bool take_blank_rows(table *self, const kerf_rows *rows)
{
    uint32_t most = rows->count > 0 ? MAX_SPACING_ROWS
                                    : KERF_MAX(self->log->reader->frame_count, MIN_LIKE_ROWS);
    return rows->blank_rows <= most || add_timeless_rows(self, rows, rows->blank_rows);
}

static bool take_row(void *user, kerf_rows *rows)
{
    table *self = user;
    if (self->time != KERF_COLUMN_COUNT) {
        return take_blank_rows(self, rows) && (rows->count == 0 || read_frame(self, rows));
    }
    self->columns = kerf_columns_find(rows);
    self->width = rows->count;
    choose_time(self);
    if (self->time != KERF_COLUMN_COUNT) {
        return self->columns.repeated == KERF_COLUMN_COUNT ||
               KERF_BAD(self->log->context, rows->line, "two columns are called %s",
                        kerf_column_title(self->columns.repeated));
    }
    return is_nameless_mangohud(self, rows) ? read_frame(self, rows) : read_preamble(self, rows);
}

/* Drops the streams that have rows but no frame. No stream is looked up by its name after this. */
static void drop_empty_streams(const table *self)
{
    kerf_streams *streams = &self->log->streams;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < streams->count; i++) {
        if (streams->items[i].frames.count == 0) {
            kerf_stream_release(self->log->context->allocator, &streams->items[i]);
        } else {
            streams->items[kept++] = streams->items[i];
        }
    }
    streams->count = kept;
}

static void find_missing_rows(const table *self)
{
    for (uint32_t i = 0; i < self->log->streams.count; i++) {
        kerf_stream *stream = &self->log->streams.items[i];
        const double *sequence = self->states.items[stream->program].sequence.items;
        if (sequence && sequence_column(self) == KERF_COLUMN_FRAME_NUMBER) {
            kerf_coverage_check_numbers(stream, sequence);
            kerf_check_exported_rows(self->log, self->log->reader->state, stream, sequence);
        } else if (sequence && !self->log->is_sampled) {
            kerf_coverage_check_clock(stream, sequence);
        }
        kerf_coverage_check_zeros(stream);
    }
}

static bool finish_table(const table *self)
{
    kerf_log *log = self->log;
    if (self->time == KERF_COLUMN_COUNT) {
        return KERF_BAD(log->context, 0,
                        "it has no column of frame times: frame_ms, MsBetweenPresents, FrameTime, "
                        "CPUBusy with CPUWait, or MangoHud's frametime");
    }
    /* PresentMon's two times differ, so runs that have one of each cannot be compared. */
    if (has(self, KERF_COLUMN_APPLICATION) &&
        !kerf_log_set_fact(log, "column",
                           kerf_column_title(self->time == KERF_COLUMN_CPU_BUSY
                                                 ? KERF_COLUMN_FRAME_TIME
                                                 : self->time))) {
        return false;
    }
    drop_empty_streams(self);
    if (log->streams.count == 0) {
        return KERF_BAD(log->context, 0, "it has a header, but no frames");
    }
    if (self->is_mangohud && !kerf_mangohud_finish(&self->mangohud, log)) {
        return false;
    }
    find_missing_rows(self);
    return kerf_log_note_count(log, "Rows that hold no frame, which are left out",
                               self->timeless_rows) &&
           kerf_log_note_count(log, "CPU and GPU cells that hold no time, which are left out",
                               self->unread_cells);
}

static bool read_table(kerf_log *log)
{
    table self = {.log = log, .time = KERF_COLUMN_COUNT, .narrowest = UINT32_MAX};
    bool is_read =
        kerf_rows_read(log, kerf_columns_separator(log->reader->chunk), take_row, &self) &&
        finish_table(&self);
    for (uint32_t i = 0; i < self.states.count; i++) {
        KERF_RELEASE(log->context->allocator, &self.states.items[i].sequence);
    }
    KERF_RELEASE(log->context->allocator, &self.states);
    return is_read;
}

static bool adopt_facts(kerf_log *log)
{
    return kerf_meter_facts_adopt(log, log->reader->state);
}

static void release(kerf_log *log)
{
    kerf_meter_facts_release(log, log->reader->state);
}

const kerf_log_format kerf_table_format = {read_table, adopt_facts, NULL, release,
                                           .state_bytes = sizeof(kerf_meter_facts)};
