/* A report as one HTML file: the tables as markup, and what the scripts plot as JSON. */
#include "tools/writing/page.h"
#include "tools/report/report.h"
#include "tools/writing/wording.h"

#include <math.h>

/* From the files in scripts/. */
extern const unsigned char kerf_data_script[], kerf_tracks_script[], kerf_timeline_script[],
    kerf_frames_script[], kerf_report_script[];

/* These bound the page's size, whatever the log's. */
enum { MAX_POINTS = 250000, PLOTTED_OWNERS = 8, PLOTTED_COUNTERS = 48, HISTOGRAM_BARS = 80 };
enum { MAX_NUMBERING_JUMPS = 100000 };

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

static void put_numbering(kerf_json_writer *json, const kerf_stream *stream)
{
    const kerf_log_frame *frames = stream->frames.items;
    kerf_json_open_array(json, "numbering");
    for (uint32_t i = 0, jumps = 0; i < stream->frames.count && jumps < MAX_NUMBERING_JUMPS; i++) {
        if (i == 0 || frames[i].number != frames[i - 1].number + 1) {
            kerf_json_put_numbers(json, NULL, (const double[]){i, frames[i].number}, 2);
            jumps++;
        }
    }
    kerf_json_close_array(json);
}

static void put_remark(kerf_json_writer *json, uint32_t frame, const char *text)
{
    kerf_json_open_object(json, NULL);
    kerf_json_put_count(json, "index", frame);
    kerf_json_put_string(json, "text", text);
    kerf_json_close_object(json);
}

static void put_causes_and_notes(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_stream *stream = profile->frames.stream;
    kerf_json_open_array(json, "causes");
    for (uint32_t i = 0; i < profile->hitches.count; i++) {
        const kerf_hitch *hitch = &profile->hitches.items[i];
        char causes[KERF_CAUSES_BYTES];
        put_remark(json, hitch->frame, kerf_report_causes(profile, hitch, causes));
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "notes");
    for (uint32_t i = 0; i < profile->note_events.count; i++) {
        const kerf_note_event *note = &profile->note_events.items[i];
        const uint32_t frame =
            kerf_frame_at(stream, stream->start_ns + llround(note->time_s * 1e9));
        put_remark(json, KERF_MIN(frame, stream->frames.count - 1), note->text);
    }
    kerf_json_close_array(json);
}

static void put_frames(kerf_json_writer *json, const kerf_profile *profile)
{
    const kerf_frame_profile *frames = &profile->frames;
    const kerf_stream *stream = frames->stream;
    uint32_t stride = (stream->frames.count + MAX_POINTS - 1) / MAX_POINTS;
    kerf_json_open_object(json, "frames");
    kerf_json_put_count(json, "count", stream->frames.count);
    put_numbering(json, stream);
    kerf_json_put_count(json, "from", frames->range.first);
    kerf_json_put_count(json, "to", frames->range.first + frames->range.count);
    kerf_json_put_count(json, "stride", stride);
    kerf_json_put_figure(json, "budgetMs", profile->options.budget_ms);
    put_points(json, "intervalUs", stream, stride, KERF_INTERVAL);
    if (frames->ms[KERF_CPU].sorted.count > 0) {
        put_points(json, "cpuUs", stream, stride, KERF_CPU);
    }
    if (frames->ms[KERF_GPU].sorted.count > 0) {
        put_points(json, "gpuUs", stream, stride, KERF_GPU);
    }
    put_histogram(json, profile);
    put_causes_and_notes(json, profile);
    kerf_json_open_array(json, "pinned");
    for (uint32_t i = 0; i < profile->timeline.pinned_frames.count; i++) {
        kerf_json_put_count(json, NULL, profile->timeline.pinned_frames.items[i]);
    }
    kerf_json_close_array(json);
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

/* ---- The page ---- */

static void put_data(const kerf_profile *profile, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    kerf_json_open_object(&json, NULL);
    if (profile->frames.stream) {
        put_frames(&json, profile);
    }
    if (profile->frames.stream && profile->zones.count > 0) {
        put_owners(&json, profile);
    }
    put_counters(&json, profile);
    kerf_report_page_timeline(profile, &json);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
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
    kerf_page_begin(out, kerf_report_file_name(profile), "Kerf report");
    kerf_print(&printer, KERF_TITLE, "%s", kerf_report_file_name(profile));
    put_cards(profile, budget->outcome, out);
    kerf_report_overview(profile, budget, &printer);
    kerf_report_details(profile, &printer);
    kerf_buffer data = {.allocator = out->allocator};
    put_data(profile, &data);
    kerf_page_end(out, &data,
                  (const unsigned char *const[]){kerf_data_script, kerf_tracks_script,
                                                 kerf_timeline_script, kerf_frames_script,
                                                 kerf_report_script, NULL});
    kerf_buffer_release(&data);
}
