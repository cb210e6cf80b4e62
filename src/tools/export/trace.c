/* Chrome's trace event format. speedscope wants `ts` on every event. Tracy's importer names a plot
 * by its key in `args`, takes only numbers there, and finds frames in instants called "frame". */
#include "tools/export/export.h"

#include "base/bits.h"
#include "tools/capture/zones.h"
#include "tools/writing/printer.h"

#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_gen.h>

enum { WRITE_BYTES = 1 << 16, NAMED_THREADS = 1024 };

/* Tracy nests spans among their thread's zones, so each name gets a thread id that Linux lacks. */
enum { FIRST_SPAN_THREAD = 1 << 30 };

typedef struct trace {
    kerf_reader *reader;
    kerf_json_writer json;
    kerf_zone_pairer zones;
    uint64_t start_ns, latest_ns, span_count;
    const kerf_source *source; /* of the record at hand */
    uint64_t process;
    uint64_t named[NAMED_THREADS]; /* hashes, so that not every block names its threads again */
} trace;

static void put_time(trace *out, const char *key, uint64_t nanoseconds, int decimals)
{
    char digits[KERF_TIME_SIZE];
    kerf_format_time(digits, nanoseconds, decimals);
    yajl_gen_string(out->json.generator, (const unsigned char *)key, strlen(key));
    yajl_gen_number(out->json.generator, digits, strlen(digits));
}

static void open_event(trace *out, const char *phase, const char *name, uint64_t thread,
                       uint64_t time)
{
    kerf_json_open_object(&out->json, NULL);
    kerf_json_put_string(&out->json, "ph", phase);
    kerf_json_put_string(&out->json, "name", name);
    kerf_json_put_count(&out->json, "pid", out->process);
    kerf_json_put_count(&out->json, "tid", thread & UINT32_MAX);
    put_time(out, "ts", kerf_time_since(out->start_ns, time), 3);
}

static void close_arguments_and_event(trace *out)
{
    kerf_json_close_object(&out->json);
    kerf_json_close_object(&out->json);
}

static const kerf_name *name_of(const trace *out, const kerf_record *record)
{
    return kerf_source_name(out->source, record->name);
}

static void name_thread(trace *out, uint64_t thread, const kerf_record *record)
{
    uint64_t place = kerf_mix(kerf_mix(thread) + record->source), mark = place + record->name + 1;
    if (out->named[place % NAMED_THREADS] != mark) {
        out->named[place % NAMED_THREADS] = mark;
        open_event(out, "M", "thread_name", thread, 0);
        kerf_json_open_object(&out->json, "args");
        kerf_json_put_string(&out->json, "name", name_of(out, record)->text);
        close_arguments_and_event(out);
    }
}

/* `mark` is an argument to set, or NULL. */
static void put_zone(trace *out, const kerf_record *record, uint64_t start, uint64_t end,
                     const char *mark)
{
    open_event(out, "X", name_of(out, record)->text, record->thread, start);
    put_time(out, "dur", kerf_time_since(start, end), 3);
    kerf_json_put_string(&out->json, "cat", name_of(out, record)->tag);
    if (mark) {
        kerf_json_open_object(&out->json, "args");
        kerf_json_put_boolean(&out->json, mark, true);
        kerf_json_close_object(&out->json);
    }
    kerf_json_close_object(&out->json);
}

static void put_frame(trace *out, const kerf_record *record)
{
    open_event(out, "i", "frame", record->thread, record->time);
    kerf_json_put_string(&out->json, "s", "p");
    kerf_json_open_object(&out->json, "args");
    kerf_json_put_count(&out->json, "number", record->frame & INT64_MAX);
    put_time(out, "frame_ms", record->length_ns, 6);
    put_time(out, "cpu_ms", record->cpu_ns, 6);
    kerf_json_put_boolean(&out->json, "active", record->flags & KERF_FRAME_WAS_ACTIVE);
    if (record->flags & KERF_FRAME_ENDS_START_UP) {
        kerf_json_put_boolean(&out->json, "ends_start_up", true);
    }
    uint32_t meter = kerf_reader_meter_number(out->reader, record->source);
    if (meter != 0) {
        kerf_json_put_count(&out->json, "meter", meter);
    }
    if (record->window != 0) {
        kerf_json_put_count(&out->json, "window", record->window);
    }
    close_arguments_and_event(out);
}

/* A counter's kind goes in its category, which viewers pass over. */
static void open_counter(trace *out, const char *phase, const char *name, const kerf_record *record)
{
    const char *kind = kerf_counter_kind_text(name_of(out, record)->kind);
    open_event(out, phase, name, 0, record->time);
    if (kind) {
        kerf_json_put_string(&out->json, "cat", kind);
    }
    kerf_json_open_object(&out->json, "args");
}

static void put_plot(trace *out, const char *name, const kerf_record *record, double value)
{
    open_counter(out, "C", name, record);
    kerf_json_put_number(&out->json, name, value);
    close_arguments_and_event(out);
}

/* A plot cannot show that there is no value, or a peak between two values, so a mark says it. */
static void put_counter(trace *out, const kerf_record *record)
{
    const char *name = name_of(out, record)->text;
    bool is_unavailable = record->flags & KERF_COUNTER_IS_UNAVAILABLE;
    if (!is_unavailable && name_of(out, record)->kind == KERF_FIGURE_GAUGE &&
        record->peak > record->value) {
        open_counter(out, "i", "peak", record);
        kerf_json_put_string(&out->json, "name", name);
        kerf_json_put_number(&out->json, "value", (double)record->peak);
        close_arguments_and_event(out);
    }
    if (!is_unavailable) {
        put_plot(out, name, record, (double)record->value);
    }
    if (is_unavailable || record->flags & KERF_COUNTER_SATURATED) {
        open_counter(out, "i", is_unavailable ? "unavailable" : "saturated", record);
        kerf_json_put_string(&out->json, "name", name);
        if (!is_unavailable) {
            kerf_json_put_number(&out->json, "value", (double)record->value);
        }
        close_arguments_and_event(out);
    }
}

static void put_gpu_pass(trace *out, const kerf_record *record)
{
    char name[KERF_NAME_BYTES + 16];
    snprintf(name, sizeof name, "gpu.%s_ms", name_of(out, record)->text);
    put_plot(out, name, record, (double)record->length_ns / 1e6);
}

static void put_span(trace *out, const kerf_record *record)
{
    uint64_t thread = FIRST_SPAN_THREAD + (uint64_t)record->name;
    const uint64_t times[] = {kerf_time_since(record->length_ns, record->time), record->time};
    name_thread(out, thread, record);
    out->span_count++;
    for (size_t i = 0; i < KERF_COUNT_OF(times); i++) {
        open_event(out, i == 0 ? "b" : "e", name_of(out, record)->text, thread, times[i]);
        kerf_json_put_string(&out->json, "cat", "span");
        kerf_json_put_count(&out->json, "id", out->span_count);
        kerf_json_close_object(&out->json);
    }
}

static void put_record(trace *out, const kerf_record *record)
{
    const kerf_source *source = &out->reader->sources.items[record->source];
    if (source != out->source) {
        out->source = source;
        out->process = kerf_source_process(source);
    }
    out->latest_ns = KERF_MAX(out->latest_ns, record->time);
    kerf_paired_zone zone;
    if (kerf_zones_pair(&out->zones, record, &zone)) {
        /* A zone that a child fills has the same times as that child, so a mark says which is
         * the parent. */
        bool is_filled = zone.inner_ns > 0 && zone.inner_ns == record->time - zone.start;
        put_zone(out, record, zone.start, record->time, is_filled ? "filled" : NULL);
    }
    switch (record->tag) {
    case KERF_RECORD_THREAD:
        if (record->name != 0) {
            name_thread(out, record->thread, record);
        }
        break;
    case KERF_RECORD_FRAME: put_frame(out, record); break;
    case KERF_RECORD_COUNTER: put_counter(out, record); break;
    case KERF_RECORD_SPAN:
        if (name_of(out, record)->kind != KERF_FIGURE_ZONE) {
            put_span(out, record);
        }
        break;
    case KERF_RECORD_GPU: put_gpu_pass(out, record); break;
    /* Past every other time, or a viewer could not tell how the open zones nest. */
    case KERF_RECORD_OPEN:
        put_zone(out, record, record->time, out->latest_ns + 1000, "open_at_end");
        break;
    default: break;
    }
}

static void put_facts(kerf_json_writer *json, const kerf_source *source)
{
    for (uint32_t i = 0; i < source->facts.count; i++) {
        kerf_json_put_string(json, source->facts.items[i].key, source->facts.items[i].value);
    }
}

/* As a text, like the facts beside it. */
static void put_counted_fact(kerf_json_writer *json, const char *key, uint64_t count)
{
    char digits[KERF_TIME_SIZE];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    kerf_json_put_string(json, key, digits);
}

static void put_other_data(kerf_json_writer *json, const kerf_reader *reader,
                           const kerf_export_summary *summary)
{
    kerf_json_open_object(json, "otherData");
    kerf_json_put_boolean(json, "complete", kerf_capture_is_complete(&reader->losses));
    kerf_json_put_count(json, "lost_events", reader->losses.lost_events & INT64_MAX);
    kerf_json_open_object(json, "run");
    put_facts(json, &reader->sources.items[0]);
    kerf_json_close_object(json);
    kerf_json_open_array(json, "meters");
    for (uint32_t i = 1; i < summary->meters.count; i++) {
        kerf_json_open_object(json, NULL);
        put_facts(json, &reader->sources.items[i]);
        put_counted_fact(json, "meter", reader->sources.items[i].number);
        put_counted_fact(json, "stall_ns", kerf_stall_ns(&summary->meters.items[i].stall));
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

void kerf_export_trace(kerf_reader *reader, FILE *out, kerf_export_report *report)
{
    kerf_context *context = reader->blocks.context;
    kerf_buffer text = {.allocator = context->allocator};
    trace self = {
        .reader = reader, .zones.context = context, .start_ns = kerf_reader_start_ns(reader)};
    kerf_export_summary summary;
    bool is_readable = kerf_export_summarise(reader, &summary);
    kerf_json_line_begin(&self.json, &text);
    kerf_json_open_array(&self.json, "traceEvents");
    for (kerf_record record; is_readable && kerf_reader_next(reader, &record);) {
        put_record(&self, &record);
        report->frames += record.tag == KERF_RECORD_FRAME;
        if (text.bytes.count >= WRITE_BYTES && !kerf_export_flush(&text.bytes, out)) {
            break;
        }
    }
    kerf_json_close_array(&self.json);
    put_other_data(&self.json, reader, &summary);
    kerf_json_line_end(&self.json);
    kerf_export_flush(&text.bytes, out);
    kerf_allocated(context, !text.failed);
    kerf_buffer_release(&text);
    kerf_zones_release(&self.zones);
    KERF_RELEASE(context->allocator, &summary.meters);
}
