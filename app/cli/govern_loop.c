#include "govern_loop.h"

#include "govern_costs.h"
#include "tools/writing/wording.h"

#include <math.h>

/* A log rounds its times, and a frame that took just its budget has not missed it. */
#define ROUNDING_NS 1000

static bool add_decision(const kerf_log *log, const kerf_governor *governor, double time_ns,
                         kerf_governed *replay)
{
    kerf_timed_decision added = {replay->frames, time_ns / 1e9, kerf_governor_decision(governor)};
    return KERF_APPEND(log->context, &replay->decisions, added);
}

static bool play(const kerf_log *log, const kerf_govern_plan *plan, const kerf_logged_cost *costs,
                 kerf_governor *governor, kerf_governed *replay)
{
    const kerf_stream *stream = &log->streams.items[log->chosen];
    double time_ns = 0;
    bool ok = add_decision(log, governor, time_ns, replay);
    while (ok && replay->frames < stream->frames.count) {
        kerf_decision now = kerf_governor_decision(governor);
        kerf_logged_cost logged = costs[replay->frames++];
        double factor = fmax(plan->tier_costs[now.tier], logged.includes_waiting ? 1 : 0);
        /* A log that a limiter held at 60 FPS does not show that a higher rate would be missed. */
        const double frame_ns = 1e9 / now.target_fps;
        const double cost_ns = fmin(
            fmin(1e6 * logged.ms, logged.includes_waiting ? frame_ns : INFINITY) * factor, 1e15);
        bool is_missed = cost_ns > frame_ns + ROUNDING_NS;
        time_ns = fmin(time_ns + fmax(cost_ns, frame_ns), (double)KERF_MAX_LOG_NS);
        replay->missed_share += is_missed;
        replay->mean_tier += now.tier;
        kerf_frame_cost cost = {(uint64_t)(is_missed ? cost_ns : fmin(cost_ns, frame_ns - 2)), 0,
                                is_missed};
        ok = !kerf_governor_observe(governor, (uint64_t)time_ns, cost) ||
             add_decision(log, governor, time_ns, replay);
    }
    replay->missed_share /= replay->frames;
    replay->mean_tier /= replay->frames;
    return ok;
}

bool kerf_govern_log(kerf_log *log, const kerf_govern_plan *plan, kerf_governed *replay)
{
    static const kerf_tier tiers[KERF_MAX_TIERS] = {{"0", 1}, {"1", 1}, {"2", 1}, {"3", 1},
                                                    {"4", 1}, {"5", 1}, {"6", 1}, {"7", 1}};
    *replay = (kerf_governed){0};
    if (log->streams.count == 0) {
        return KERF_BAD(log->context, 0, "it has no frames");
    }
    kerf_governor_options options = {*log->context->allocator, plan->refresh_hz, tiers,
                                     .tier_count = plan->tier_count, .first_tier = "0"};
    kerf_governor *governor = NULL;
    size_t bytes = log->streams.items[log->chosen].frames.count * sizeof(kerf_logged_cost);
    kerf_logged_cost *costs = kerf_alloc(log->context->allocator, bytes);
    bool is_done = kerf_allocated(log->context, costs != NULL) && kerf_log_expect_one_stream(log) &&
                   kerf_find_frame_costs(log, plan->refresh_hz, plan->uses_busy_time, costs) &&
                   kerf_succeeded(log->context, kerf_governor_create(&options, &governor)) &&
                   play(log, plan, costs, governor, replay);
    kerf_free(log->context->allocator, costs, bytes);
    kerf_governor_destroy(governor);
    return is_done;
}

static void write_json(const kerf_governed *replay, const kerf_log *log, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_line_begin(&json, out);
    kerf_json_open_array(&json, "decisions");
    for (uint32_t i = 0; i < replay->decisions.count; i++) {
        const kerf_timed_decision *decision = &replay->decisions.items[i];
        kerf_json_open_object(&json, NULL);
        kerf_json_put_count(&json, "frame", decision->frame);
        kerf_json_put_figure(&json, "time_s", decision->time_s);
        kerf_json_put_count(&json, "tier", decision->chosen.tier);
        kerf_json_put_figure(&json, "target_fps", decision->chosen.target_fps);
        kerf_json_put_string(&json, "reason", decision->chosen.reason);
        kerf_json_close_object(&json);
    }
    kerf_json_close_array(&json);
    kerf_json_put_count(&json, "frames", replay->frames);
    kerf_json_put_figure(&json, "missed_share", replay->missed_share);
    kerf_json_put_figure(&json, "mean_tier", replay->mean_tier);
    kerf_sentences_put(&log->notes, &json, "notes");
    kerf_json_line_end(&json);
}

void kerf_governed_write(const kerf_governed *replay, const kerf_log *log, kerf_print_format format,
                         kerf_buffer *out)
{
    if (format == KERF_PRINT_JSON) {
        write_json(replay, log, out);
        return;
    }
    kerf_printer printer = {.format = format, .out = out};
    kerf_print(&printer, KERF_TITLE, "%s of %s frames missed their budget, at a mean tier of %.2f",
               kerf_format_percent(replay->missed_share).text,
               kerf_format_count(replay->frames).text, replay->mean_tier);
    kerf_sentences_print(&log->notes, &printer);
    kerf_print_table(&printer, ">Frame|>At|>Tier|>FPS|Reason");
    for (uint32_t i = 0; i < replay->decisions.count; i++) {
        const kerf_timed_decision *decision = &replay->decisions.items[i];
        kerf_print_cell(&printer, kerf_format_count(decision->frame).text);
        kerf_print_cell(&printer, kerf_format_ms(1000 * decision->time_s).text);
        kerf_print_cell(&printer, kerf_format_count(decision->chosen.tier).text);
        kerf_print_cell(&printer, kerf_format_count(decision->chosen.target_fps).text);
        kerf_print_cell(&printer, decision->chosen.reason);
    }
    kerf_print_end(&printer);
}
