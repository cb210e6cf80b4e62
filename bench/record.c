#include "record.h"

#include "text/json.h"

static void put_text_if_set(kerf_json_writer *json, const char *key, const char *text)
{
    if (text) {
        kerf_json_put_string(json, key, text);
    }
}

static void put_count_or_null(kerf_json_writer *json, const char *key, bool known, uint32_t count)
{
    if (known) {
        kerf_json_put_count(json, key, count);
    } else {
        kerf_json_put_null(json, key);
    }
}

static void put_times(kerf_json_writer *json, const bench_times *times)
{
    kerf_json_put_count(json, "iterations", times->iterations);
    kerf_json_put_count(json, "warmup_iterations", times->warmup_iterations);
    kerf_json_put_count(json, "mean_ns", times->mean_ns);
    kerf_json_put_count(json, "min_ns", times->min_ns);
    kerf_json_put_count(json, "p50_ns", times->p50_ns);
    kerf_json_put_count(json, "p95_ns", times->p95_ns);
    kerf_json_put_count(json, "p99_ns", times->p99_ns);
    kerf_json_put_count(json, "max_ns", times->max_ns);
}

static void put_update(kerf_json_writer *json, const bench_record *record)
{
    const kerf_update_report *update = &record->update;
    kerf_json_put_count(json, "threads", record->threads);
    kerf_json_put_count(json, "patches_rebuilt", update->patches_rebuilt);
    kerf_json_put_count(json, "patches_kept", update->patches_kept);
    kerf_json_put_count(json, "candidate_pairs", update->candidate_pairs);
    kerf_json_put_count(json, "rejected_pairs", update->rejected_pairs);
    kerf_json_put_boolean(json, "reused_mesh",
                          update->vertex_range_count == 0 && update->index_range_count == 0);
    kerf_json_put_boolean(json, "direct_dirty_rebuild", update->is_full_rebuild);
    kerf_json_put_boolean(json, "used_checkpoint", update->patches_kept > 0);
    put_count_or_null(json, "checkpoint_rebuild_from", !kerf_brush_is_none(update->first_rebuilt),
                      record->first_rebuilt);
}

static void put_figures(kerf_json_writer *json, const bench_record *record)
{
    kerf_json_put_count(json, "brushes", record->brushes);
    if (record->times.iterations > 0) {
        put_times(json, &record->times);
    }
    if (record->calls > 0) {
        kerf_json_put_count(json, "calls", record->calls);
        kerf_json_put_count(json, "call_max_ns", record->call_max_ns);
        kerf_json_put_count(json, "budget_ns", record->budget_ns);
    }
    kerf_json_put_count(json, "triangles", record->triangles);
    kerf_json_put_number(json, "volume", record->volume);
    put_count_or_null(json, "fragments", record->has_fragments, record->fragments);
    kerf_json_put_count(json, "warnings", record->warnings);
    if (record->has_update) {
        put_update(json, record);
    }
}

void bench_record_write(const bench_record *record, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    kerf_json_open_object(&json, NULL);
    put_text_if_set(&json, "kernel", record->kernel);
    put_text_if_set(&json, "mode", record->mode);
    put_text_if_set(&json, "scenario", record->scenario);
    put_text_if_set(&json, "status", record->status);
    if (!record->status) {
        put_figures(&json, record);
    }
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
}

void bench_note_fragments(bench_record *record, const kerf_fragments *fragments)
{
    record->has_fragments = true;
    record->fragments = fragments->count;
    record->volume = 0;
    for (uint32_t i = 0; i < fragments->count; i++) {
        record->volume += fragments->list[i]->volume;
    }
}
