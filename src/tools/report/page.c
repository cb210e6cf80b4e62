/* A report as one HTML file: the tables as markup, and what page.js plots as JSON. */
#include "tools/report/report.h"
#include "tools/writing/wording.h"

#include <math.h>

/* From page.css and page.js. */
extern const unsigned char kerf_page_style[], kerf_page_script[];

/* These bound the page's size, whatever the log's. */
enum { MAX_POINTS = 250000, PLOTTED_OWNERS = 8, PLOTTED_COUNTERS = 48, HISTOGRAM_BARS = 80 };

static void put_microseconds(kerf_json_writer *json, double ms)
{
    kerf_json_put_figure(json, NULL, round(1000 * ms));
}

/* ---- Frames ---- */

/* Each point is the longest of its frames, so that no spike is lost. */
static void put_points(kerf_json_writer *json, const char *key, const kerf_stream *stream,
                       uint32_t stride, kerf_clock_kind clock)
{
    kerf_json_open_array(json, key);
    for (uint32_t first = 0; first < stream->frames.count; first += stride) {
        double most = NAN;
        for (uint32_t i = first; i < KERF_MIN(first + stride, stream->frames.count); i++) {
            most = fmax(most, kerf_frame_ms(&stream->frames.items[i], clock));
        }
        put_microseconds(json, most);
    }
    kerf_json_close_array(json);
}

/* The last bar takes all that is longer. */
static void put_histogram(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    double reach_ms =
        fmin(1.05 * kerf_times_percentile(times, 100), 4 * kerf_times_percentile(times, 95));
    double bar_ms = fmax(reach_ms, 0.001) / HISTOGRAM_BARS, counts[HISTOGRAM_BARS] = {0};
    for (uint32_t i = 0; i < times->sorted.count; i++) {
        counts[(size_t)fmin(times->sorted.items[i] / bar_ms, HISTOGRAM_BARS - 1)]++;
    }
    kerf_json_put_figure(json, "barMs", bar_ms);
    kerf_json_put_numbers(json, "histogram", counts, HISTOGRAM_BARS);
}

static void put_frames(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_stream *stream = frames->stream;
    uint32_t stride = (stream->frames.count + MAX_POINTS - 1) / MAX_POINTS;
    kerf_json_open_object(json, "frames");
    kerf_json_put_count(json, "count", stream->frames.count);
    kerf_json_put_count(json, "firstNumber", stream->frames.items[0].number);
    kerf_json_put_count(json, "from", frames->range.first);
    kerf_json_put_count(json, "to", frames->range.first + frames->range.count);
    kerf_json_put_count(json, "stride", stride);
    kerf_json_put_figure(json, "budgetMs", profile->options.budget_ms);
    put_points(json, "intervalUs", stream, stride, KERF_INTERVAL);
    if (frames->ms[KERF_CPU].sorted.count > 0) {
        put_points(json, "cpuUs", stream, stride, KERF_CPU);
    }
    put_histogram(json, profile);
    kerf_json_close_object(json);
}

/* ---- Plots ---- */

static void put_owners(kerf_json_writer *json, const kerf_profile *profile)
{
    uint32_t frames_in[KERF_MAX_BINS] = {0};
    for (uint32_t i = 0; i < profile->frames.stream->frames.count; i++) {
        frames_in[kerf_bin_of(profile, i)]++;
    }
    kerf_json_open_array(json, "owners");
    for (uint32_t i = 0; i < KERF_MIN(profile->owners.count, PLOTTED_OWNERS); i++) {
        const kerf_owner_profile *owner = &profile->owners.items[i];
        if (owner->bins) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "name", kerf_report_owner(owner->name));
            kerf_json_open_array(json, "us");
            for (uint32_t bin = 0; bin < profile->bin_count; bin++) {
                put_microseconds(json, (double)owner->bins[bin] / frames_in[bin]);
            }
            kerf_json_close_array(json);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_counters(kerf_json_writer *json, const kerf_profile *profile)
{
    kerf_json_open_array(json, "counters");
    for (uint32_t i = 0, plotted = 0; i < profile->counters.count && plotted < PLOTTED_COUNTERS;
         i++) {
        const kerf_counter_profile *counter = &profile->counters.items[i];
        if (counter->bins && counter->availability == KERF_COLLECTED) {
            plotted++;
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "name", counter->name->text);
            kerf_json_put_string(json, "unit", counter->name->tag);
            kerf_json_put_boolean(json, "isGauge", counter->name->kind == KERF_FIGURE_GAUGE);
            kerf_json_open_array(json, "most");
            for (uint32_t bin = 0; bin < profile->bin_count; bin++) {
                kerf_json_put_figure(json, NULL, counter->bins[bin].most);
            }
            kerf_json_close_array(json);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

/* ---- Flames ---- */

/* Zones come thread by thread, and each as its name, depth, start and length. */
static void put_lanes(kerf_json_writer *json, const kerf_profile *profile, const kerf_flame *flame,
                      bool *is_used)
{
    const kerf_log_frame *frame = &profile->frames.stream->frames.items[flame->frame];
    const kerf_log_event *zones = flame->zones.items;
    kerf_json_open_array(json, "lanes");
    for (uint32_t i = 0; i < flame->zones.count; i++) {
        if (i == 0 || zones[i].thread != zones[i - 1].thread) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_count(json, "thread", zones[i].thread);
            kerf_json_put_string(json, "name",
                                 kerf_thread_name(profile, zones[i].program, zones[i].thread));
            kerf_json_put_boolean(json, "isFrames", zones[i].thread == frame->thread);
            kerf_json_open_array(json, "zones");
        }
        double start = (double)(zones[i].end_ns - zones[i].length_ns) -
                       (double)(frame->end_ns - frame->interval_ns);
        const double numbers[] = {zones[i].name, zones[i].depth, start, (double)zones[i].length_ns};
        kerf_json_put_numbers(json, NULL, numbers, KERF_COUNT_OF(numbers));
        is_used[zones[i].name] = true;
        if (i + 1 == flame->zones.count || zones[i].thread != zones[i + 1].thread) {
            kerf_json_close_array(json);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_flame(kerf_json_writer *json, const kerf_profile *profile, const kerf_flame *flame,
                      bool *is_used)
{
    const kerf_log_frame *frame = &profile->frames.stream->frames.items[flame->frame];
    uint32_t hitch = profile->marks[flame->frame].hitch;
    char causes[KERF_CAUSES_BYTES];
    kerf_json_open_object(json, NULL);
    kerf_json_put_count(json, "index", flame->frame);
    kerf_json_put_count(json, "number", frame->number);
    kerf_json_put_figure(json, "ns", (double)frame->interval_ns);
    kerf_json_put_string(
        json, "causes",
        hitch > 0 ? kerf_report_causes(profile, &profile->hitches.items[hitch - 1], causes) : "");
    put_lanes(json, profile, flame, is_used);
    kerf_json_close_object(json);
}

static void put_flames(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_log *log = &profile->log;
    bool *is_used = kerf_alloc_zeroed(json->out->allocator, log->names.count * sizeof *is_used);
    if (!is_used) {
        json->out->failed = true;
        return;
    }
    kerf_json_open_array(json, "flames");
    for (uint32_t i = 0; i < profile->flames.count; i++) {
        put_flame(json, profile, &profile->flames.items[i], is_used);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "names");
    for (uint32_t i = 0; i < log->names.count; i++) {
        kerf_json_open_array(json, NULL);
        if (is_used[i]) {
            kerf_json_put_string(json, NULL, log->names.items[i].text);
            kerf_json_put_string(json, NULL, kerf_report_owner(log->names.items[i].tag));
        }
        kerf_json_close_array(json);
    }
    kerf_json_close_array(json);
    kerf_free(json->out->allocator, is_used, log->names.count * sizeof *is_used);
}

/* ---- The page ---- */

static void put_data(const kerf_profile *profile, kerf_buffer *out)
{
    kerf_buffer text = {.allocator = out->allocator};
    kerf_json_writer json;
    kerf_json_writer_begin(&json, &text);
    kerf_json_open_object(&json, NULL);
    if (profile->frames.stream) {
        put_frames(&json, profile);
    }
    if (profile->frames.stream && profile->zones.count > 0) {
        put_owners(&json, profile);
        put_flames(&json, profile);
    }
    put_counters(&json, profile);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    /* Only '<' could end the element, and JSON has it nowhere but in strings. */
    for (uint32_t i = 0; i < text.bytes.count; i++) {
        bool is_bracket = text.bytes.items[i] == '<';
        kerf_buffer_add(out, is_bracket ? "\\u003c" : &text.bytes.items[i], is_bracket ? 6 : 1);
    }
    out->failed |= text.failed;
    kerf_buffer_release(&text);
}

/* Its texts are the program's own, and need no escaping. */
static void put_card(kerf_buffer *out, const char *title, const char *value, const char *mood)
{
    const char *const parts[] = {
        "<div class=\"card ", mood, "\"><b>", value, "</b>", title, "</div>"};
    for (size_t i = 0; i < KERF_COUNT_OF(parts); i++) {
        kerf_buffer_add_text(out, parts[i]);
    }
}

static void put_cards(const kerf_profile *profile, kerf_outcome budget, kerf_buffer *out)
{
    static const char *const moods[] = {"", "good", "bad", "bad"};
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    kerf_buffer_add_text(out, "<div class=cards>");
    put_card(out, "verdict", kerf_verdict_text(profile->log.verdict), moods[profile->log.verdict]);
    if (profile->frames.stream) {
        put_card(out, "budget", kerf_report_budget_word(budget),
                 budget == KERF_PASSED   ? "good"
                 : budget == KERF_FAILED ? "bad"
                                         : "");
        put_card(out, "FPS", kerf_format_count(1000 / kerf_times_mean(times)).text, "");
        put_card(out, "FPS, 1% low", kerf_format_count(kerf_times_low_fps(times, 1)).text, "");
        put_card(out, "p99 frame", kerf_format_ms(kerf_times_percentile(times, 99)).text, "");
        put_card(out, "hitches", kerf_format_count(profile->hitch_count).text, "");
    }
    kerf_buffer_add_text(out, "</div>\n");
}

void kerf_report_page(const kerf_profile *profile, const kerf_judgement *budget, kerf_buffer *out)
{
    kerf_printer printer = {.format = KERF_PRINT_HTML, .out = out};
    kerf_buffer_add_text(out,
                         "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
                         "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                         "<link rel=icon href=\"data:,\"><title>");
    kerf_add_escaped(out, kerf_report_file_name(profile));
    kerf_buffer_add_text(out, " - Kerf report</title>\n<style>\n");
    kerf_buffer_add_text(out, (const char *)kerf_page_style);
    kerf_buffer_add_text(out, "</style>\n<main>\n<p class=brand>Kerf report</p>\n");
    kerf_print(&printer, KERF_TITLE, "%s", kerf_report_file_name(profile));
    put_cards(profile, budget->outcome, out);
    kerf_report_overview(profile, budget, &printer);
    kerf_report_details(profile, &printer);
    kerf_buffer_add_text(out, "</main>\n<script id=data type=application/json>");
    put_data(profile, out);
    kerf_buffer_add_text(out, "</script>\n<script type=module>\n");
    kerf_buffer_add_text(out, (const char *)kerf_page_script);
    kerf_buffer_add_text(out, "</script>\n</html>\n");
}
