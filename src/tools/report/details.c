/* A report's tables. */
#include "tools/report/report.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_ROWS = 15, PAGE_ROWS = 100, TEXT_HITCHES = 10, PAGE_HITCHES = 15 };
enum { CAUSE_NAME_BYTES = 192 };

static uint32_t most_rows(const kerf_printer *printer)
{
    return printer->format == KERF_PRINT_HTML ? PAGE_ROWS : TEXT_ROWS;
}

static void put_ms(kerf_printer *printer, double ms)
{
    kerf_print_cell(printer, kerf_format_ms(ms).text);
}

static void put_count(kerf_printer *printer, double count)
{
    kerf_print_cell(printer, kerf_format_count(count).text);
}

static void put_rest(kerf_printer *printer, uint32_t count, uint32_t shown)
{
    if (count > shown) {
        kerf_print(printer, KERF_PARAGRAPH, "And %s more, which --json lists.",
                   kerf_format_count(count - shown).text);
    }
}

/* ---- Frames ---- */

static void put_times(kerf_printer *printer, const char *title, const kerf_times *times)
{
    kerf_print_cell(printer, title);
    put_count(printer, times->sorted.count);
    put_ms(printer, kerf_times_mean(times));
    const double percents[] = {50, 95, 99, 100};
    for (size_t i = 0; i < KERF_COUNT_OF(percents); i++) {
        put_ms(printer, kerf_times_percentile(times, percents[i]));
    }
}

static void put_streams(const kerf_profile *profile, kerf_printer *printer)
{
    const kerf_log *log = &profile->log;
    kerf_print(printer, KERF_HEADING, "Streams");
    kerf_print_table(printer, "Stream|>Frames|>Mean|>p50|>p95|>p99|>Max");
    for (uint32_t i = 0; i < log->streams.count; i++) {
        kerf_frame_profile frames;
        const kerf_stream *stream = &log->streams.items[i];
        printer->out->failed |= !kerf_frames_profile(log, stream, &profile->options, &frames);
        put_times(printer, stream->name, &frames.ms[KERF_INTERVAL]);
        kerf_frames_release(log->context->allocator, &frames);
    }
}

static void put_frames(const kerf_profile *profile, kerf_printer *printer)
{
    static const char *const titles[] = {"Interval", "CPU", "GPU"};
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_times *intervals = &frames->ms[KERF_INTERVAL];
    kerf_print(printer, KERF_HEADING, profile->log.is_sampled ? "Samples" : "Frames");
    kerf_print_markup(printer, "<div id=frames></div><div id=timeline></div>");
    kerf_print_table(printer, "Time|>Count|>Mean|>p50|>p95|>p99|>Max");
    for (int clock = 0; clock < KERF_CLOCKS; clock++) {
        if (frames->ms[clock].sorted.count > 0) {
            put_times(printer, titles[clock], &frames->ms[clock]);
        }
    }
    bool has_no_gpu =
        frames->stream->frames.items[frames->range.first].flags & KERF_FRAME_HAS_NO_GPU;
    kerf_print(printer, KERF_PARAGRAPH,
               "%s FPS on average, %s in the slowest 1%%, and %s in the slowest 0.1%%.%s",
               kerf_format_count(1000 / kerf_times_mean(intervals)).text,
               kerf_format_count(kerf_times_low_fps(intervals, 1)).text,
               kerf_format_count(kerf_times_low_fps(intervals, 0.1)).text,
               frames->ms[KERF_GPU].sorted.count > 0 ? ""
               : has_no_gpu                          ? " GPU time is unavailable."
                                                     : " GPU time was not collected.");
    kerf_print_markup(printer, "<div id=histogram></div>");
}

static void add_cause(char *text, const char *name, const char *value, const char *typical)
{
    size_t used = strlen(text);
    snprintf(text + used, KERF_CAUSES_BYTES - used, "%s%s %s (usually %s)", used > 0 ? "; " : "",
             name, value, typical);
}

static void add_zone(const kerf_profile *profile, const kerf_hitch *hitch, const kerf_cause *zone,
                     char *text)
{
    const kerf_stream *stream = profile->frames.stream;
    const char *thread = kerf_thread_name(profile, zone->program, zone->thread);
    bool is_frame_thread = zone->program == stream->program &&
                           zone->thread == stream->frames.items[hitch->frame].thread;
    char name[CAUSE_NAME_BYTES];
    snprintf(name, sizeof name, "%.80s%s%.40s", zone->name ? zone->name->text : "time in no zone",
             is_frame_thread ? "" : " on ",
             is_frame_thread ? ""
             : thread        ? thread
                             : "another thread");
    add_cause(text, name, kerf_format_ms(zone->value).text, kerf_format_ms(zone->typical).text);
}

const char *kerf_report_causes(const kerf_profile *profile, const kerf_hitch *hitch,
                               char text[KERF_CAUSES_BYTES])
{
    char name[CAUSE_NAME_BYTES];
    *text = 0;
    if (hitch->is_machine) {
        snprintf(text, KERF_CAUSES_BYTES, "the machine: its thread waited %s for a CPU",
                 kerf_format_ms(hitch->queued_ms).text);
        return text;
    }
    for (uint32_t i = 0; i < hitch->zones.count; i++) {
        add_zone(profile, hitch, &hitch->zones.items[i], text);
    }
    for (uint32_t i = 0; i < hitch->functions.count; i++) {
        const kerf_function_cause *function = &hitch->functions.items[i];
        const bool is_caller = function->innermost != function->name;
        snprintf(name, sizeof name, "the function %.80s%s%.60s%s", function->name,
                 is_caller ? ", mostly in " : "", is_caller ? function->innermost : "",
                 is_caller ? "," : "");
        add_cause(text, name, kerf_format_ms(function->ms).text,
                  kerf_format_ms(function->typical_ms).text);
    }
    for (uint32_t i = 0; i < hitch->passes.count; i++) {
        const kerf_cause *pass = &hitch->passes.items[i];
        snprintf(name, sizeof name, "the GPU pass %.80s", pass->name->text);
        add_cause(text, name, kerf_format_ms(pass->value).text, kerf_format_ms(pass->typical).text);
    }
    for (uint32_t i = 0; i < hitch->counters.count; i++) {
        const kerf_cause *counter = &hitch->counters.items[i];
        snprintf(name, sizeof name, "%.80s", counter->name->text);
        add_cause(text, name, kerf_format_count(counter->value).text,
                  kerf_format_count(counter->typical).text);
    }
    return text;
}

static void put_hitches(const kerf_profile *profile, kerf_printer *printer)
{
    const kerf_stream *stream = profile->frames.stream;
    uint32_t most = printer->format == KERF_PRINT_HTML ? PAGE_HITCHES : TEXT_HITCHES;
    uint32_t shown = KERF_MIN(profile->hitches.count, most);
    bool has_causes = profile->log.names.count > 0 || profile->sample_count > 0;
    kerf_print(printer, KERF_HEADING, "Hitches");
    kerf_print_table(printer, has_causes ? ">Frame|>At|>Took|>Usually|Because of"
                                         : ">Frame|>At|>Took|>Usually");
    for (const kerf_hitch *hitch = profile->hitches.items; hitch < profile->hitches.items + shown;
         hitch++) {
        char text[KERF_CAUSES_BYTES];
        put_count(printer, stream->frames.items[hitch->frame].number);
        snprintf(text, sizeof text, "%.2f s", kerf_frame_time_s(stream, hitch->frame));
        kerf_print_cell(printer, text);
        put_ms(printer, hitch->ms);
        put_ms(printer, hitch->typical_ms);
        if (has_causes) {
            kerf_print_cell(printer, *kerf_report_causes(profile, hitch, text)
                                         ? text
                                         : "nothing that stands out");
        }
    }
    if (profile->hitch_count > shown) {
        kerf_print(printer, KERF_PARAGRAPH, "These are the worst of %s.",
                   kerf_format_count(profile->hitch_count).text);
    }
}

/* ---- Zones ---- */

static void put_owner(const kerf_profile *profile, kerf_printer *printer, const char *name,
                      double in_frames_ms, double elsewhere_ms)
{
    kerf_print_cell(printer, name);
    if (profile->frames.stream) {
        put_ms(printer, kerf_per_frame(profile, in_frames_ms));
        kerf_print_cell(
            printer,
            kerf_format_percent(in_frames_ms / profile->frames.ms[KERF_INTERVAL].sum).text);
    }
    put_ms(printer, kerf_per_frame(profile, elsewhere_ms));
}

static void put_owners(const kerf_profile *profile, kerf_printer *printer)
{
    bool has_frames = profile->frames.stream != NULL;
    kerf_print(printer, KERF_HEADING, has_frames ? "Owners, per frame" : "Owners");
    kerf_print_markup(printer, "<div id=owners></div>");
    kerf_print_table(printer, has_frames ? "Owner|>Frame's thread|>Share|>Workers" : "Owner|>Self");
    for (uint32_t i = 0; i < KERF_MIN(profile->owners.count, most_rows(printer)); i++) {
        const kerf_owner_profile *owner = &profile->owners.items[i];
        if (owner->in_frames_ms + owner->elsewhere_ms > 0) {
            put_owner(profile, printer, kerf_report_owner(owner->name), owner->in_frames_ms,
                      owner->elsewhere_ms);
        }
    }
    if (has_frames) {
        put_owner(profile, printer, "(in no zone)", profile->no_zone_ms, NAN);
    }
    put_rest(printer, profile->owners.count, most_rows(printer));
}

static void put_zone(const kerf_profile *profile, kerf_printer *printer,
                     const kerf_zone_profile *zone, bool is_in_frames)
{
    const kerf_cost *cost = is_in_frames ? &zone->in_frames : &zone->elsewhere;
    const kerf_histogram *histogram =
        is_in_frames ? &zone->frame_total_ms : &zone->elsewhere_call_ms;
    kerf_print_cell(printer, zone->name->text);
    kerf_print_cell(printer, zone->name->tag);
    put_count(printer, kerf_per_frame(profile, (double)cost->count));
    put_ms(printer, kerf_per_frame(profile, cost->self_ms));
    put_ms(printer, kerf_per_frame(profile, cost->total_ms));
    put_ms(printer, kerf_histogram_percentile(histogram, 99, 0));
    put_ms(printer, kerf_histogram_percentile(histogram, 100, 0));
}

static void put_zones(const kerf_profile *profile, kerf_printer *printer, bool is_in_frames)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->zones.count; i++) {
        const kerf_zone_profile *zone = &profile->zones.items[i];
        if ((is_in_frames ? zone->in_frames : zone->elsewhere).count == 0) {
            continue;
        }
        if (count == 0) {
            kerf_print(printer, KERF_HEADING,
                       is_in_frames             ? "Zones on the frame's thread, per frame"
                       : profile->frames.stream ? "Zones on workers and between frames, per frame"
                                                : "Zones");
            kerf_print_table(printer, is_in_frames
                                          ? "Zone|Owner|>Calls|>Self|>Total|>p99 frame|>Worst frame"
                                          : "Zone|Owner|>Calls|>Self|>Total|>p99 call|>Worst call");
        }
        if (count++ < most_rows(printer)) {
            put_zone(profile, printer, zone, is_in_frames);
        }
    }
    put_rest(printer, count, most_rows(printer));
}

static void put_functions(const kerf_profile *profile, kerf_printer *printer)
{
    const bool has_zones = profile->zones.count > 0;
    kerf_print(printer, KERF_HEADING, "Functions, from %s samples of all threads",
               kerf_format_count(profile->sample_count).text);
    kerf_print_table(printer, has_zones ? ">Self|>Total|Function|Mostly in the zone"
                                        : ">Self|>Total|Function");
    for (uint32_t i = 0; i < KERF_MIN(profile->functions.count, most_rows(printer)); i++) {
        const kerf_function_profile *function = &profile->functions.items[i];
        kerf_print_cell(printer,
                        kerf_format_percent(kerf_sample_share(profile, function->self)).text);
        kerf_print_cell(printer,
                        kerf_format_percent(kerf_sample_share(profile, function->total)).text);
        kerf_print_cell(printer, function->name);
        if (has_zones) {
            kerf_print_cell(printer, function->zone ? function->zone->text : "");
        }
    }
    put_rest(printer, profile->functions.count, most_rows(printer));
}

static void put_timed(kerf_printer *printer, const kerf_timed_profile *timed, uint32_t count,
                      bool are_spans)
{
    kerf_print(printer, KERF_HEADING, are_spans ? "Spans, which are not frame time" : "GPU passes");
    kerf_print_table(printer, are_spans ? "Span|>First (cold)|>Others|>Mean|>p50|>p99|>Max"
                                        : "Pass|>Count|>Mean|>p50|>p99|>Max");
    for (uint32_t i = 0; i < KERF_MIN(count, PAGE_ROWS); i++) {
        kerf_print_cell(printer, timed[i].name->text);
        if (are_spans) {
            put_ms(printer, timed[i].first_ms);
        }
        put_count(printer, (double)timed[i].ms.count);
        put_ms(printer, kerf_histogram_mean(&timed[i].ms));
        put_ms(printer, kerf_histogram_percentile(&timed[i].ms, 50, 0));
        put_ms(printer, kerf_histogram_percentile(&timed[i].ms, 99, 0));
        put_ms(printer, kerf_histogram_percentile(&timed[i].ms, 100, 0));
    }
    put_rest(printer, count, PAGE_ROWS);
}

/* ---- Counters ---- */

static void put_counter(kerf_printer *printer, const kerf_counter_profile *counter, bool is_gauge)
{
    char remark[64] = "";
    if (counter->availability != KERF_COLLECTED) {
        snprintf(remark, sizeof remark, "%s",
                 counter->availability == KERF_UNAVAILABLE ? "unavailable" : "not collected");
    } else if (counter->resets > 0) {
        snprintf(remark, sizeof remark, "%sresets: %u", counter->is_saturated ? "saturated; " : "",
                 counter->resets);
    }
    kerf_print_cell(printer, counter->name->text);
    kerf_print_cell(printer, counter->name->tag);
    put_count(printer, counter->start_up);
    put_count(printer, counter->change);
    put_count(printer, is_gauge ? counter->last : kerf_histogram_mean(&counter->per_frame));
    put_count(printer, counter->peak);
    kerf_print_cell(printer, !*remark && counter->is_saturated ? "saturated" : remark);
}

static void put_counters(const kerf_profile *profile, kerf_printer *printer, bool are_gauges)
{
    uint32_t count = 0;
    kerf_print_table(printer, are_gauges
                                  ? "Gauge|Unit|>After start-up|>Change|>Last|>Peak|Remark"
                                  : "Count|Unit|>In start-up|>Since|>Per frame|>Peak frame|Remark");
    for (uint32_t i = 0; i < profile->counters.count; i++) {
        const kerf_counter_profile *counter = &profile->counters.items[i];
        if ((counter->name->kind == KERF_FIGURE_GAUGE) == are_gauges && count++ < PAGE_ROWS) {
            put_counter(printer, counter, are_gauges);
        }
    }
    put_rest(printer, count, PAGE_ROWS);
}

/* ---- The rest ---- */

static void put_note_events(const kerf_profile *profile, kerf_printer *printer)
{
    kerf_print(printer, KERF_HEADING, "Events");
    kerf_print_table(printer, ">At|Event");
    for (uint32_t i = 0; i < KERF_MIN(profile->note_events.count, most_rows(printer)); i++) {
        put_ms(printer, 1000 * profile->note_events.items[i].time_s);
        kerf_print_cell(printer, profile->note_events.items[i].text);
    }
    put_rest(printer, profile->note_events.count, most_rows(printer));
}

static void put_bench(const kerf_log *log, kerf_printer *printer)
{
    static const char *const keys[] = {"p50_ns", "p95_ns", "max_ns", "brushes", "triangles"};
    kerf_print(printer, KERF_HEADING, "Bench records");
    kerf_print_table(printer, "Record|>p50|>p95|>Max|>Brushes|>Triangles");
    for (uint32_t first = 0, end = 0; first < log->bench.count; first = end) {
        const kerf_bench_field *fields = log->bench.items;
        double values[KERF_COUNT_OF(keys)] = {NAN, NAN, NAN, NAN, NAN};
        for (; end < log->bench.count && strcmp(fields[end].record, fields[first].record) == 0;
             end++) {
            for (size_t k = 0; k < KERF_COUNT_OF(keys); k++) {
                values[k] = strcmp(fields[end].key, keys[k]) == 0 ? fields[end].value : values[k];
            }
        }
        kerf_print_cell(printer, fields[first].record);
        for (size_t k = 0; k < KERF_COUNT_OF(keys); k++) {
            kerf_print_cell(printer, strstr(keys[k], "_ns") ? kerf_format_ms(values[k] / 1e6).text
                                                            : kerf_format_count(values[k]).text);
        }
    }
}

static void put_facts(const kerf_source *facts, kerf_printer *printer)
{
    static const char *const shown[] = {"command", "level", "setting.%", "machine.%", "%gpu_users"};
    kerf_print(printer, KERF_HEADING, "The run");
    kerf_print_table(printer, "Fact|Value");
    for (size_t k = 0; k < KERF_COUNT_OF(shown); k++) {
        for (uint32_t i = 0; i < facts->facts.count; i++) {
            if (kerf_text_matches(facts->facts.items[i].key, shown[k]) &&
                *facts->facts.items[i].value) {
                kerf_print_cell(printer, facts->facts.items[i].key);
                kerf_print_cell(printer, facts->facts.items[i].value);
            }
        }
    }
}

void kerf_report_details(const kerf_profile *profile, kerf_printer *printer)
{
    if (profile->frames.stream) {
        put_frames(profile, printer);
    } else {
        kerf_print_markup(printer, "<div id=timeline></div>");
    }
    if (profile->frames.stream && profile->hitch_count > 0) {
        put_hitches(profile, printer);
    }
    if (profile->note_events.count > 0) {
        put_note_events(profile, printer);
    }
    if (profile->zones.count > 0) {
        put_owners(profile, printer);
        put_zones(profile, printer, true);
        put_zones(profile, printer, false);
    }
    if (profile->functions.count > 0) {
        put_functions(profile, printer);
    }
    if (profile->passes.count > 0) {
        put_timed(printer, profile->passes.items, profile->passes.count, false);
    }
    if (profile->spans.count > 0) {
        put_timed(printer, profile->spans.items, profile->spans.count, true);
    }
    if (profile->counters.count > 0) {
        kerf_print(printer, KERF_HEADING, "Counters");
        kerf_print_markup(printer, "<div id=counters></div>");
        put_counters(profile, printer, true);
        put_counters(profile, printer, false);
    }
    if (profile->log.streams.count > 1) {
        put_streams(profile, printer);
    }
    if (profile->log.bench.count > 0) {
        put_bench(&profile->log, printer);
    }
    if (profile->log.source.facts.count > 0) {
        put_facts(&profile->log.source, printer);
    }
    kerf_print_end(printer);
}

void kerf_report_write(const kerf_profile *profile, kerf_print_format format, kerf_buffer *out)
{
    if (format == KERF_PRINT_JSON) {
        kerf_report_json(profile, out);
        return;
    }
    kerf_judgement budget = {0};
    out->failed |= profile->frames.stream && !kerf_judge_budget(profile, &profile->frames, &budget);
    if (format == KERF_PRINT_HTML) {
        kerf_report_page(profile, &budget, out);
    } else {
        kerf_printer printer = {.format = format, .out = out};
        kerf_print(&printer, KERF_TITLE, "%s", kerf_report_file_name(profile));
        kerf_report_overview(profile, &budget, &printer);
        kerf_report_details(profile, &printer);
    }
}
