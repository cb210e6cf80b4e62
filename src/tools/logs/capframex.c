/* CapFrameX's own format: one JSON object, with `Info` about the machine and a list of `Runs`. A
 * run's `CaptureData` has an array for each of PresentMon's columns. CapFrameX shows the runs of a
 * file one after another, and so does Kerf. */
#include "text/json.h"
#include "tools/logs/formats.h"

#include <math.h>

/* NULL unless `object` is one, and has a member of that kind. Any member may be null. */
static const kerf_json *member_of(const kerf_json *object, const char *key, kerf_json_kind kind)
{
    const kerf_json *found =
        object && object->kind == KERF_JSON_OBJECT ? kerf_json_member(object, key) : NULL;
    return found && found->kind == kind ? found : NULL;
}

static const char *text_of(const kerf_json *object, const char *key)
{
    const kerf_json *found = member_of(object, key, KERF_JSON_STRING);
    return found ? found->string : "";
}

/* NAN for null, and for the string "NaN", which is how .NET writes one. */
static double ms_of(const kerf_json *value)
{
    bool is_time = value && value->kind == KERF_JSON_NUMBER && value->number >= 0 &&
                   value->number <= KERF_LONGEST_FRAME_MS;
    return is_time ? value->number : NAN;
}

/* The first value of a column of busy times. One that was not collected is absent, or all zeros. */
static const kerf_json *first_busy_time(const kerf_json *data, const char *key)
{
    const kerf_json *column = member_of(data, key, KERF_JSON_ARRAY);
    for (const kerf_json *value = column ? column->first : NULL; value; value = value->next) {
        if (ms_of(value) > 0) {
            return column->first;
        }
    }
    return NULL;
}

static bool read_run(kerf_log *log, const kerf_json *run, uint32_t index)
{
    const kerf_json *data = member_of(run, "CaptureData", KERF_JSON_OBJECT);
    const kerf_json *times = member_of(data, "MsBetweenPresents", KERF_JSON_ARRAY);
    if (!times) {
        return KERF_BAD(log->context, run->line, "this run has no CaptureData.MsBetweenPresents");
    }
    kerf_stream *stream = &log->streams.items[index];
    const kerf_json *cpu = first_busy_time(data, "CpuActive");
    const kerf_json *gpu = first_busy_time(data, "GpuActive");
    for (const kerf_json *time = times->first; time; time = time->next) {
        double ms = ms_of(time);
        if (isnan(ms) && time->kind == KERF_JSON_NUMBER) {
            return KERF_BAD(log->context, time->line,
                            "MsBetweenPresents has %g, which is out of range", time->number);
        }
        if (isnan(ms)) {
            stream->missing_after +=
                time != times->first; /* a run's first frame has none before it */
        } else {
            kerf_log_frame frame = kerf_stream_next_frame(stream, ms);
            frame.cpu_ms = (float)ms_of(cpu);
            frame.gpu_ms = (float)ms_of(gpu);
            kerf_frame_set_missing(&frame, (double)stream->missing_after);
            stream->missing_after = 0;
            if (!kerf_log_add_frame(log, index, &frame)) {
                return false;
            }
        }
        cpu = cpu ? cpu->next : NULL;
        gpu = gpu ? gpu->next : NULL;
    }
    return true;
}

static bool read_session(kerf_log *log, const kerf_json *root)
{
    const kerf_json *info = member_of(root, "Info", KERF_JSON_OBJECT);
    const kerf_json *runs = member_of(root, "Runs", KERF_JSON_ARRAY);
    const char *program = text_of(info, "ProcessName");
    char name[KERF_LOG_NAME_BYTES];
    snprintf(name, sizeof name, "%s", *program ? program : "frames");
    uint32_t index, run_count = 0;
    bool is_read = kerf_log_stream_index(log, name, 0, &index);
    for (const kerf_json *run = runs ? runs->first : NULL; is_read && run; run = run->next) {
        is_read = read_run(log, run, index);
        run_count++;
    }
    return is_read &&
           (log->streams.items[index].frames.count > 0 ||
            KERF_BAD(log->context, 0, "this CapFrameX record has no frames")) &&
           (run_count == 1 ||
            kerf_log_note_count(log, "Runs, which are read one after another", run_count)) &&
           kerf_log_set_machine(log, "machine.cpu", text_of(info, "Processor")) &&
           kerf_log_set_machine(log, "machine.gpu", text_of(info, "GPU")) &&
           kerf_log_set_fact(log, "column", "MsBetweenPresents");
}

static bool read_all(kerf_log *log, kerf_buffer *text)
{
    const kerf_log_reader *reader = log->reader;
    do {
        if (text->bytes.count + reader->chunk_bytes > KERF_MAX_FILE_BYTES) {
            return KERF_FAIL(log->context, KERF_TOO_LARGE, 0, "it is larger than 1 GiB");
        }
        kerf_buffer_add(text, reader->chunk, reader->chunk_bytes);
    } while (kerf_allocated(log->context, !text->failed) && kerf_log_next_chunk(log));
    return log->context->status == KERF_OK;
}

static bool read_capframex(kerf_log *log)
{
    kerf_context *context = log->context;
    kerf_buffer text = {.allocator = context->allocator};
    kerf_json_tree tree = {0};
    log->format = "capframex";
    bool is_read = read_all(log, &text) &&
                   kerf_json_parse_bytes(context, text.bytes.items, text.bytes.count, 1, &tree) &&
                   read_session(log, tree.root);
    kerf_json_release(context->allocator, &tree);
    kerf_buffer_release(&text);
    return is_read;
}

const kerf_log_format kerf_capframex_format = {.read = read_capframex};
