/* A comparison as one HTML file: its tables, and the distributions that scripts/compare.js plots.
 */
#include "tools/judge/compare.h"
#include "tools/writing/page.h"

#include <math.h>

extern const unsigned char kerf_compare_script[];

/* The tail's points are spread evenly over the logarithm of the share of frames that are longer. */
enum { BARS = 80, TAIL_POINTS = 200, TAIL_DECADES = 4 };

static void put_side(kerf_json_writer *json, const kerf_histogram *times, double bar_ms)
{
    double shares[BARS] = {0};
    for (uint32_t i = 0; i < times->buckets.count; i++) {
        const kerf_histogram_bucket *bucket = &times->buckets.items[i];
        shares[(size_t)fmax(fmin(bucket->value / bar_ms, BARS - 1), 0)] +=
            bucket->count / (double)times->count;
    }
    kerf_json_open_object(json, NULL);
    kerf_json_put_numbers(json, "shares", shares, BARS);
    kerf_json_open_array(json, "tailMs");
    for (int i = 0; i < TAIL_POINTS; i++) {
        const double longer = pow(10, -TAIL_DECADES * (i + 0.5) / TAIL_POINTS);
        kerf_json_put_figure(json, NULL, kerf_histogram_percentile(times, 100 * (1 - longer), 0));
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

static void put_distributions(kerf_json_writer *json, const kerf_histogram times[KERF_RUN_SIDES])
{
    double reach_ms = 0.001;
    for (int side = 0; side < KERF_RUN_SIDES; side++) {
        reach_ms = fmax(reach_ms, fmin(1.05 * times[side].most,
                                       2 * kerf_histogram_percentile(&times[side], 95, 0)));
    }
    kerf_json_put_figure(json, "barMs", reach_ms / BARS);
    kerf_json_put_count(json, "tailDecades", TAIL_DECADES);
    kerf_json_open_array(json, "sides");
    for (int side = 0; side < KERF_RUN_SIDES; side++) {
        put_side(json, &times[side], reach_ms / BARS);
    }
    kerf_json_close_array(json);
}

void kerf_comparison_write_page(const kerf_comparison *comparison, kerf_buffer *out)
{
    const kerf_histogram *times = comparison->frame_ms;
    kerf_page_begin(out, kerf_result_text(comparison->result), "Kerf comparison");
    kerf_comparison_print(comparison, &(kerf_printer){.format = KERF_PRINT_HTML, .out = out});
    kerf_buffer data = {.allocator = out->allocator};
    kerf_json_writer json;
    kerf_json_writer_begin(&json, &data);
    kerf_json_open_object(&json, NULL);
    if (times[KERF_BASE].count > 0 && times[KERF_NEW].count > 0) {
        put_distributions(&json, times);
    }
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_page_end(out, &data, (const unsigned char *const[]){kerf_compare_script, NULL});
    kerf_buffer_release(&data);
}
