/* A report as one JSON object. Its keys are a promise: see docs/report.md. */
#include "tools/report/report.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *key;
    double percent;
} ranks[] = {{"p50_ms", 50}, {"p95_ms", 95}, {"p99_ms", 99}, {"max_ms", 100}};

/* Opens an element of an array, and gives it its name. */
static void open_named(kerf_json_writer *json, const char *name)
{
    kerf_json_open_object(json, NULL);
    kerf_json_put_string(json, "name", name);
}

static void put_times(kerf_json_writer *json, const kerf_times *times)
{
    kerf_json_put_figure(json, "mean_ms", kerf_times_mean(times));
    for (size_t i = 0; i < KERF_COUNT_OF(ranks); i++) {
        kerf_json_put_figure(json, ranks[i].key, kerf_times_percentile(times, ranks[i].percent));
    }
}

static void put_ranks(kerf_json_writer *json, const kerf_histogram *histogram)
{
    for (size_t i = 0; i < KERF_COUNT_OF(ranks); i++) {
        kerf_json_put_figure(json, ranks[i].key,
                             kerf_histogram_percentile(histogram, ranks[i].percent, 0));
    }
}

static void put_clock(kerf_json_writer *json, const char *key, const kerf_times *times)
{
    if (times->sorted.count == 0) {
        kerf_json_put_null(json, key);
        return;
    }
    kerf_json_open_object(json, key);
    put_times(json, times);
    kerf_json_close_object(json);
}

static void put_stream(kerf_json_writer *json, const kerf_profile *profile,
                       const kerf_frame_profile *frames)
{
    const kerf_times *intervals = &frames->ms[KERF_INTERVAL];
    open_named(json, frames->stream->name);
    kerf_json_put_count(json, "frames", frames->range.count);
    kerf_json_put_count(json, "generated_frames", frames->stream->generated_frames);
    kerf_json_put_count(json, "missing_frames", frames->missing_count);
    put_times(json, intervals);
    kerf_json_put_figure(json, "low_1_percent_fps", kerf_times_low_fps(intervals, 1));
    kerf_json_put_figure(json, "low_0_1_percent_fps", kerf_times_low_fps(intervals, 0.1));
    kerf_json_put_count(json, "late_frames", frames->late_count);
    kerf_judgement budget;
    json->out->failed |= !kerf_judge_budget(profile, frames, &budget);
    kerf_json_put_boolean(json, "budget_held", budget.outcome == KERF_PASSED);
    kerf_json_put_string(json, "budget_result", kerf_report_budget_word(budget.outcome));
    kerf_json_put_string(json, "budget_reason", *budget.reason ? budget.reason : NULL);
    put_clock(json, "cpu", &frames->ms[KERF_CPU]);
    put_clock(json, "gpu", &frames->ms[KERF_GPU]);
    kerf_json_open_object(json, "start_up");
    kerf_json_put_string(json, "origin", frames->range.origin);
    kerf_json_put_count(json, "frames", frames->range.first);
    kerf_json_put_count(json, "guessed_frames", frames->range.guessed);
    kerf_json_put_figure(json, "ms", frames->start_up_ms);
    kerf_json_close_object(json);
    kerf_json_close_object(json);
}

static void put_streams(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_log *log = &profile->log;
    kerf_json_put_figure(json, "budget_ms", profile->options.budget_ms);
    kerf_json_put_string(json, "stream",
                         profile->frames.stream ? profile->frames.stream->name : NULL);
    kerf_json_open_array(json, "streams");
    for (uint32_t i = 0; profile->frames.stream && i < log->streams.count; i++) {
        kerf_frame_profile other = {0};
        json->out->failed |= i != log->chosen && !kerf_frames_profile(log, &log->streams.items[i],
                                                                      &profile->options, &other);
        put_stream(json, profile, i == log->chosen ? &profile->frames : &other);
        kerf_frames_release(log->context->allocator, &other);
    }
    kerf_json_close_array(json);
}

static void put_cost(kerf_json_writer *json, kerf_cost cost)
{
    kerf_json_put_count(json, "count", cost.count);
    kerf_json_put_figure(json, "total_ms", cost.total_ms);
    kerf_json_put_figure(json, "self_ms", cost.self_ms);
}

static void put_part(kerf_json_writer *json, const char *key, kerf_cost cost,
                     const kerf_histogram *histogram)
{
    if (cost.count == 0) {
        kerf_json_put_null(json, key);
        return;
    }
    kerf_json_open_object(json, key);
    put_cost(json, cost);
    if (histogram) {
        put_ranks(json, histogram);
    }
    kerf_json_close_object(json);
}

static void put_zones(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "zones");
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (kerf_zone_ran(zone)) {
            open_named(json, zone->name->text);
            kerf_json_put_string(json, "owner", zone->name->tag);
            put_cost(json, kerf_zone_cost(zone));
            kerf_json_put_figure(json, "cpu_ms", kerf_zone_cpu_ms(zone));
            kerf_json_put_figure(json, "start_up_ms", zone->start_up_ms);
            put_part(json, "frame_thread", zone->in_frames, &zone->frame_total_ms);
            put_part(json, "workers", zone->elsewhere, &zone->elsewhere_call_ms);
            put_part(json, "quiet", profile->knows_quiet ? zone->quiet : (kerf_cost){0}, NULL);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_open_zones(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "open_zones");
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if (zone->open.count > 0) {
            open_named(json, zone->name->text);
            kerf_json_put_count(json, "count", zone->open.count);
            kerf_json_put_figure(json, "max_ms", zone->longest_open_ms);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_owners(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "owners");
    for (uint32_t i = 0; i < profile->owners.count; i++) {
        const kerf_owner_profile *owner = &profile->owners.items[i];
        open_named(json, owner->name);
        kerf_json_put_figure(json, "frame_thread_ms",
                             profile->frames.stream ? owner->in_frames_ms : NAN);
        kerf_json_put_figure(json, "workers_ms", owner->elsewhere_ms);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_put_figure(json, "no_zone_ms", profile->no_zone_ms);
}

static void put_timed(kerf_json_writer *json, const char *key, const kerf_timed_profile *timed,
                      uint32_t count)
{
    kerf_json_open_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        open_named(json, timed[i].name->text);
        if (timed[i].name->kind == KERF_FIGURE_SPAN) {
            kerf_json_put_figure(json, "first_ms", timed[i].first_ms);
        }
        kerf_json_put_count(json, "count", timed[i].ms.count);
        kerf_json_put_figure(json, "mean_ms", kerf_histogram_mean(&timed[i].ms));
        put_ranks(json, &timed[i].ms);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_counter(kerf_json_writer *json, const kerf_counter_profile *counter)
{
    static const char *const states[] = {[KERF_NOT_COLLECTED] = "not_collected",
                                         [KERF_UNAVAILABLE] = "unavailable",
                                         [KERF_COLLECTED] = "collected"};
    open_named(json, counter->name->text);
    kerf_json_put_string(json, "kind", kerf_counter_kind_text(counter->name->kind));
    kerf_json_put_string(json, "unit", counter->name->tag);
    kerf_json_put_string(json, "availability", states[counter->availability]);
    kerf_json_put_figure(json, "start_up", counter->start_up);
    kerf_json_put_figure(json, "change", counter->change);
    kerf_json_put_figure(json, "last", counter->last);
    kerf_json_put_figure(json, "mean", kerf_histogram_mean(&counter->per_frame));
    kerf_json_put_figure(json, "peak", counter->peak);
    kerf_json_put_count(json, "resets", counter->resets);
    kerf_json_put_boolean(json, "saturated", counter->is_saturated);
    kerf_json_close_object(json);
}

/* `profile` is NULL for causes that have no thread. */
static void put_causes(kerf_json_writer *json, const char *key, const kerf_causes *causes,
                       const kerf_profile *profile)
{
    kerf_json_open_array(json, key);
    for (const kerf_cause *cause = causes->items; cause < causes->items + causes->count; cause++) {
        open_named(json, cause->name ? cause->name->text : NULL);
        if (profile) {
            kerf_json_put_string(json, "thread",
                                 kerf_thread_name(profile, cause->program, cause->thread));
        }
        kerf_json_put_figure(json, "value", cause->value);
        kerf_json_put_figure(json, "typical", cause->typical);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_function_causes(kerf_json_writer *json, const kerf_function_causes *causes)
{
    kerf_json_open_array(json, "functions");
    for (uint32_t i = 0; i < causes->count; i++) {
        open_named(json, causes->items[i].name);
        kerf_json_put_string(json, "innermost", causes->items[i].innermost);
        kerf_json_put_figure(json, "value", causes->items[i].ms);
        kerf_json_put_figure(json, "typical", causes->items[i].typical_ms);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_functions(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_put_count(json, "sample_count", profile->sample_count);
    kerf_json_open_array(json, "functions");
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const kerf_function_profile *function = &profile->functions.items[i];
        open_named(json, function->name);
        kerf_json_put_figure(json, "self_share", kerf_sample_share(profile, function->self));
        kerf_json_put_figure(json, "total_share", kerf_sample_share(profile, function->total));
        kerf_json_put_string(json, "zone", function->zone ? function->zone->text : NULL);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_hitches(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_stream *stream = profile->frames.stream;
    kerf_json_put_count(json, "hitch_count", profile->hitch_count);
    kerf_json_open_array(json, "hitches");
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        const kerf_hitch *hitch = &profile->hitches.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_count(json, "frame", stream->frames.items[hitch->frame].number);
        kerf_json_put_figure(json, "time_s", kerf_frame_time_s(stream, hitch->frame));
        kerf_json_put_figure(json, "ms", hitch->ms);
        kerf_json_put_figure(json, "typical_ms", hitch->typical_ms);
        kerf_json_put_boolean(json, "machine", hitch->is_machine);
        put_causes(json, "zones", &hitch->zones, profile);
        put_causes(json, "gpu_passes", &hitch->passes, NULL);
        put_causes(json, "counters", &hitch->counters, NULL);
        put_function_causes(json, &hitch->functions);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_findings(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "findings");
    for (uint32_t i = 0; i < profile->findings.count; i++) {
        const kerf_finding *finding = &profile->findings.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "kind", finding->kind);
        kerf_json_put_string(json, "name", finding->name);
        kerf_json_put_string(json, "follows", finding->follows);
        kerf_json_put_figure(json, "cost_ms", finding->cost_ms);
        kerf_json_put_string(json, "text", finding->text);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_note_events(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "events");
    for (uint32_t i = 0; i < profile->note_events.count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_figure(json, "time_s", profile->note_events.items[i].time_s);
        kerf_json_put_string(json, "text", profile->note_events.items[i].text);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_bench(kerf_json_writer *json, const kerf_log *log)
{
    const kerf_bench_field *fields = log->bench.items;
    kerf_json_open_array(json, "bench");
    for (uint32_t i = 0; i < log->bench.count; i++) {
        if (i == 0 || strcmp(fields[i].record, fields[i - 1].record) != 0) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "record", fields[i].record);
        }
        kerf_json_put_figure(json, fields[i].key, fields[i].value);
        if (i + 1 == log->bench.count || strcmp(fields[i].record, fields[i + 1].record) != 0) {
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_run(kerf_json_writer *json, const kerf_log *log)
{
    kerf_json_put_string(json, "verdict", kerf_verdict_text(log->verdict));
    kerf_json_put_boolean(json, "complete", log->is_complete);
    kerf_json_put_string(json, "format", log->format);
    kerf_json_put_boolean(json, "sampled", log->is_sampled);
    kerf_sentences_put(&log->notes, json, "notes");
    kerf_json_open_object(json, "run");
    for (uint32_t i = 0; i < log->source.facts.count; i++) {
        kerf_json_put_string(json, log->source.facts.items[i].key,
                             log->source.facts.items[i].value);
    }
    kerf_json_close_object(json);
}

void kerf_report_json(const kerf_profile *profile, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_line_begin(&json, out);
    put_run(&json, &profile->log);
    put_streams(&json, profile);
    put_findings(&json, profile);
    put_owners(&json, profile);
    put_zones(&json, profile);
    put_open_zones(&json, profile);
    put_functions(&json, profile);
    put_timed(&json, "spans", profile->spans.items, profile->spans.count);
    put_timed(&json, "gpu_passes", profile->passes.items, profile->passes.count);
    kerf_json_open_array(&json, "counters");
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        put_counter(&json, &profile->counters.items[i]);
    }
    kerf_json_close_array(&json);
    put_hitches(&json, profile);
    put_note_events(&json, profile);
    put_bench(&json, &profile->log);
    kerf_json_line_end(&json);
}
