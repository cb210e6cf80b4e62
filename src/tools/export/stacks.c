/* Sampled stacks, for speedscope and as the folded lines that flame graph tools read. */
#include "text/json.h"
#include "tools/capture/samples.h"
#include "tools/export/export.h"

static bool read_samples(kerf_reader *reader, kerf_stack_samples *samples,
                         kerf_export_report *report)
{
    if (!kerf_stack_samples_read(samples, reader, NULL, 0)) {
        return false;
    }
    report->samples = samples->all.count;
    return samples->all.count > 0 ||
           KERF_BAD(reader->blocks.context, 0, "it has no sampled stacks: record it with --sample");
}

/* ---- Folded ---- */

/* The format has no escapes, and a semicolon or a line's end would split the name. */
static void put_folded_name(kerf_buffer *line, const char *name)
{
    const uint32_t start = line->bytes.count;
    kerf_buffer_add_utf8(line, name);
    for (uint32_t i = start; i < line->bytes.count; i++) {
        char *at = &line->bytes.items[i];
        *at = (char)(*at == ';' ? ':' : (unsigned char)*at < ' ' ? ' ' : *at);
    }
}

static void put_folded_line(kerf_buffer *line, const kerf_stack_samples *samples,
                            const kerf_sampled_thread *thread, uint32_t stack, uint32_t count)
{
    uint32_t functions[KERF_MAX_STACK_DEPTH];
    const uint32_t depth = kerf_stack_functions(samples, stack, functions);
    put_folded_name(line, kerf_sampled_text(samples, thread->name));
    for (uint32_t i = 0; i < depth; i++) {
        kerf_buffer_add_text(line, ";");
        put_folded_name(line, kerf_sampled_text(samples, functions[i]));
    }
    char ending[16];
    snprintf(ending, sizeof ending, " %u\n", count);
    kerf_buffer_add_text(line, ending);
}

static void put_folded_thread(kerf_buffer *text, FILE *out, const kerf_stack_samples *samples,
                              const kerf_sampled_thread *thread, uint32_t *counts)
{
    for (uint32_t i = thread->first; i < thread->end; i++) {
        counts[samples->all.items[i].stack]++;
    }
    for (uint32_t i = thread->first; i < thread->end; i++) {
        const uint32_t stack = samples->all.items[i].stack;
        if (counts[stack] > 0) {
            put_folded_line(text, samples, thread, stack, counts[stack]);
            kerf_export_flush(&text->bytes, out);
            counts[stack] = 0;
        }
    }
}

void kerf_export_folded(kerf_reader *reader, FILE *out, kerf_export_report *report)
{
    kerf_context *context = reader->blocks.context;
    kerf_stack_samples samples;
    if (read_samples(reader, &samples, report)) {
        const size_t bytes = samples.stacks.keys.count * sizeof(uint32_t);
        kerf_buffer text = {.allocator = context->allocator};
        uint32_t *counts = kerf_alloc_zeroed(context->allocator, bytes);
        for (uint32_t i = 0; counts && i < samples.threads.count; i++) {
            put_folded_thread(&text, out, &samples, &samples.threads.items[i], counts);
        }
        kerf_allocated(context, counts && !text.failed);
        kerf_buffer_release(&text);
        kerf_free(context->allocator, counts, bytes);
    }
    kerf_stack_samples_release(context->allocator, &samples);
}

/* ---- speedscope ---- */

static void put_profile(kerf_json_writer *json, FILE *out, const kerf_stack_samples *samples,
                        const kerf_sampled_thread *thread)
{
    char name[96];
    snprintf(name, sizeof name, "%.64s (%u/%u)", kerf_sampled_text(samples, thread->name),
             thread->process, thread->id);
    kerf_json_open_object(json, NULL);
    kerf_json_put_string(json, "type", "sampled");
    kerf_json_put_string(json, "name", name);
    kerf_json_put_string(json, "unit", "milliseconds");
    kerf_json_put_count(json, "startValue", 0);
    kerf_json_put_figure(json, "endValue", (thread->end - thread->first) * samples->period_ms);
    kerf_json_open_array(json, "samples");
    for (uint32_t i = thread->first; i < thread->end; i++) {
        uint32_t functions[KERF_MAX_STACK_DEPTH];
        const uint32_t depth =
            kerf_stack_functions(samples, samples->all.items[i].stack, functions);
        kerf_json_open_array(json, NULL);
        for (uint32_t k = 0; k < depth; k++) {
            kerf_json_put_count(json, NULL, functions[k]);
        }
        kerf_json_close_array(json);
        kerf_export_flush(&json->out->bytes, out);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "weights");
    for (uint32_t i = thread->first; i < thread->end; i++) {
        kerf_json_put_figure(json, NULL, samples->period_ms);
        kerf_export_flush(&json->out->bytes, out);
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

static void put_speedscope(kerf_json_writer *json, FILE *out, const kerf_stack_samples *samples)
{
    uint32_t busiest = 0, most = 0;
    kerf_json_open_object(json, NULL);
    kerf_json_put_string(json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    kerf_json_put_string(json, "exporter", "kerf " KERF_VERSION);
    kerf_json_open_object(json, "shared");
    kerf_json_open_array(json, "frames");
    for (uint32_t i = 0; i < samples->texts.keys.count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "name", kerf_sampled_text(samples, i));
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
    kerf_json_open_array(json, "profiles");
    for (uint32_t i = 0; i < samples->threads.count; i++) {
        const kerf_sampled_thread *thread = &samples->threads.items[i];
        busiest = thread->end - thread->first > most ? i : busiest;
        most = KERF_MAX(most, thread->end - thread->first);
        put_profile(json, out, samples, thread);
    }
    kerf_json_close_array(json);
    kerf_json_put_count(json, "activeProfileIndex", busiest);
    kerf_json_close_object(json);
}

void kerf_export_speedscope(kerf_reader *reader, FILE *out, kerf_export_report *report)
{
    kerf_context *context = reader->blocks.context;
    kerf_stack_samples samples;
    if (read_samples(reader, &samples, report)) {
        kerf_buffer text = {.allocator = context->allocator};
        kerf_json_writer json;
        kerf_json_writer_begin(&json, &text);
        put_speedscope(&json, out, &samples);
        kerf_json_writer_end(&json);
        kerf_export_flush(&text.bytes, out);
        kerf_allocated(context, !text.failed);
        kerf_buffer_release(&text);
    }
    kerf_stack_samples_release(context->allocator, &samples);
}
