/* A row for each frame, and a column for each counter. */
#include "tools/export/export.h"

#include <csv.h>
#include <inttypes.h>
#include <string.h>

typedef struct cell {
    uint32_t column;
    kerf_availability availability;
    int64_t value;
} cell;

/* A counter is recorded only when it changes, so each source keeps its last values, by slot. */
typedef struct meter {
    KERF_ARRAY(cell) cells;
} meter;

typedef struct table {
    const kerf_allocator *allocator;
    KERF_ARRAY(const kerf_name *) columns;
    KERF_ARRAY(meter) meters;
    KERF_ARRAY(cell) row;
} table;

#define NO_COLUMN UINT32_MAX

/* False: out of memory. */
static bool find_column(table *self, const kerf_name *name, uint32_t *column)
{
    for (*column = 0; *column < self->columns.count; ++*column) {
        const kerf_name *other = self->columns.items[*column];
        if (other->kind == name->kind && strcmp(other->text, name->text) == 0) {
            return true;
        }
    }
    return KERF_PUSH(self->allocator, &self->columns, name);
}

static bool add_meter(table *self, const kerf_source *source)
{
    if (!KERF_PUSH(self->allocator, &self->meters, (meter){0})) {
        return false;
    }
    meter *added = &self->meters.items[self->meters.count - 1];
    for (uint32_t slot = 0; slot < source->names.count; slot++) {
        const kerf_name *name = &source->names.items[slot];
        cell fresh = {.column = NO_COLUMN};
        if ((kerf_counter_kind_text(name->kind) && !find_column(self, name, &fresh.column)) ||
            !KERF_PUSH(self->allocator, &added->cells, fresh)) {
            return false;
        }
    }
    return true;
}

static bool lay_out(table *self, const kerf_reader *reader)
{
    for (uint32_t i = 0; i < reader->sources.count; i++) {
        if (!add_meter(self, &reader->sources.items[i])) {
            return false;
        }
    }
    return KERF_RESERVE(self->allocator, &self->row, self->columns.count + 1);
}

/* The prefix also keeps a spreadsheet from taking a name for a formula. */
static void put_header(const table *self, FILE *out)
{
    fputs("pid,frame,time_s,frame_ms,cpu_ms,active,ends_start_up", out);
    for (uint32_t i = 0; i < self->columns.count; i++) {
        const kerf_name *name = self->columns.items[i];
        char title[KERF_NAME_BYTES + 16];
        snprintf(title, sizeof title, "%s.%s", kerf_counter_kind_text(name->kind), name->text);
        fputc(',', out);
        csv_fwrite(out, title, strlen(title));
    }
    fputs(",meter,window,last_frame,stopped,stalled_ms,"
          "root_pid,exit_status,signal,verdict,complete,lost_events\n",
          out);
}

static void put_frame(const kerf_record *frame, uint64_t process, uint64_t start_ns, FILE *out)
{
    char times[3][KERF_TIME_SIZE];
    fprintf(out, "%" PRIu64 ",%" PRIu64 ",%s,%s,%s,%d,%d", process, frame->frame,
            kerf_format_time(times[0], kerf_time_since(start_ns, frame->time), 9),
            kerf_format_time(times[1], frame->length_ns, 6),
            kerf_format_time(times[2], frame->cpu_ns, 6),
            (frame->flags & KERF_FRAME_WAS_ACTIVE) != 0,
            (frame->flags & KERF_FRAME_ENDS_START_UP) != 0);
}

static void put_counters(table *self, const meter *counters, FILE *out)
{
    cell *row = self->row.items;
    memset(row, 0, self->columns.count * sizeof *row);
    for (uint32_t slot = 0; slot < counters->cells.count; slot++) {
        const cell *known = &counters->cells.items[slot];
        if (known->column != NO_COLUMN) {
            row[known->column] = *known;
        }
    }
    for (uint32_t i = 0; i < self->columns.count; i++) {
        if (row[i].availability == KERF_COLLECTED) {
            fprintf(out, ",%" PRId64, row[i].value);
        } else {
            fputs(row[i].availability == KERF_UNAVAILABLE ? ",unavailable" : ",", out);
        }
    }
}

/* The text may be any, since it comes from the file. One that is no plain word or number is left
 * out, so that no spreadsheet can take it for a formula. */
static void put_word(const char *text, FILE *out)
{
    bool is_plain = text && text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789")] == 0;
    fprintf(out, ",%s", is_plain ? text : "");
}

static void put_unless_zero(uint32_t number, FILE *out)
{
    fputc(',', out);
    if (number != 0) {
        fprintf(out, "%u", number);
    }
}

/* The meter's columns and the run's are repeated in every row, so that they survive any sorting
 * or filtering. */
static void put_meter(const kerf_reader *reader, const kerf_meter_summary *summary,
                      const kerf_record *frame, FILE *out)
{
    const kerf_source *source = &reader->sources.items[frame->source];
    const char *stopped = kerf_source_fact(source, "stopped");
    uint64_t stalled_ns = kerf_stall_ns(&summary->stall) + kerf_source_count(source, "silent_ns");
    char digits[KERF_TIME_SIZE];
    put_unless_zero(kerf_reader_meter_number(reader, frame->source), out);
    put_unless_zero(frame->window, out);
    fprintf(out, ",%" PRIu64, summary->last_frames[frame->window]);
    put_word(!stopped ? NULL : strcmp(stopped, "true") == 0 ? "1" : "0", out);
    fprintf(out, ",%s", kerf_format_time(digits, summary->stall.ends_idle ? 0 : stalled_ns, 6));
}

static void put_run(const kerf_source *run, const kerf_export_summary *summary, FILE *out)
{
    put_word(kerf_source_fact(run, "root_pid"), out);
    put_word(kerf_source_fact(run, "exit_status"), out);
    put_word(kerf_source_fact(run, "signal"), out);
    put_word(summary->verdict, out);
    fprintf(out, ",%d,%" PRIu64 "\n", kerf_capture_is_complete(&summary->losses),
            summary->losses.lost_events);
}

static void forget(meter *counters)
{
    for (uint32_t slot = 0; slot < counters->cells.count; slot++) {
        counters->cells.items[slot].availability = KERF_NOT_COLLECTED;
    }
}

/* After a loss, any counter may have changed unseen. */
static void follow_counters(table *self, const kerf_record *record)
{
    meter *counters = &self->meters.items[record->source];
    for (uint32_t i = 0; record->follows_gap && i < self->meters.count; i++) {
        forget(&self->meters.items[i]);
    }
    if (record->tag == KERF_RECORD_LOST && record->thread == 0) {
        forget(counters);
    } else if (record->tag == KERF_RECORD_COUNTER && record->name < counters->cells.count) {
        cell *changed = &counters->cells.items[record->name];
        changed->value = record->value;
        changed->availability =
            record->flags & KERF_COUNTER_IS_UNAVAILABLE ? KERF_UNAVAILABLE : KERF_COLLECTED;
    }
}

void kerf_export_csv(kerf_reader *reader, FILE *out, kerf_export_report *report)
{
    kerf_context *context = reader->blocks.context;
    table self = {.allocator = context->allocator};
    kerf_export_summary run;
    if (kerf_export_summarise(reader, &run) && kerf_allocated(context, lay_out(&self, reader))) {
        put_header(&self, out);
        uint64_t start_ns = kerf_reader_start_ns(reader);
        for (kerf_record record; kerf_reader_next(reader, &record) && !ferror(out);) {
            follow_counters(&self, &record);
            if (record.tag == KERF_RECORD_FRAME) {
                const kerf_source *source = &reader->sources.items[record.source];
                put_frame(&record, kerf_source_process(source), start_ns, out);
                put_counters(&self, &self.meters.items[record.source], out);
                put_meter(reader, &run.meters.items[record.source], &record, out);
                put_run(&reader->sources.items[0], &run, out);
                report->frames++;
            }
        }
    }
    for (uint32_t i = 0; i < self.meters.count; i++) {
        KERF_RELEASE(self.allocator, &self.meters.items[i].cells);
    }
    KERF_RELEASE(self.allocator, &self.meters);
    KERF_RELEASE(self.allocator, &self.columns);
    KERF_RELEASE(self.allocator, &self.row);
    KERF_RELEASE(self.allocator, &run.meters);
}
