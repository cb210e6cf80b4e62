#include "program.h"

#include <kerf/meter.h>

#include <stdio.h>

static uint64_t now_ns;

static uint64_t read_clock(void *user)
{
    return *(const uint64_t *)user;
}

static void count_frames(void *user, const kerf_summary *summary)
{
    *(uint64_t *)user += summary->frames;
}

static void solve(void)
{
    KERF_ZONE_AS(KERF_PHYSICS, "solve");
    now_ns += 2 * MS;
    KERF_DETAIL(KERF_COUNT("contacts", "", 1));
}

/* It takes 10 ms, of which it waits for 7. */
static void play_frame(uint64_t frame)
{
    uint64_t start = KERF_SPAN_BEGIN();
    KERF_ZONE_BEGIN("step");
    now_ns += MS;
    solve();
    KERF_ZONE_END();
    KERF_SPAN_END("load", start);
    KERF_ZONE_BEGIN_AS(KERF_WAIT, "swap");
    now_ns += 7 * MS;
    KERF_ZONE_END();
    KERF_GAUGE("bodies", "bodies", frame);
    KERF_GAUGE_ADD("heap", "bytes", 16);
    KERF_COUNT("shots", "", 2);
    KERF_FRAME_COUNT("draws", "", 5);
    KERF_COUNTER_UNAVAILABLE(GAUGE, "battery", "%");
    if (frame == 0) {
        KERF_STARTED();
        KERF_NOTE("the level is in");
    } else {
        KERF_GPU_PASS("shadows", frame - 1, 4 * MS);
    }
    KERF_FRAME_ACTIVE();
    KERF_FRAME();
}

static kerf_figure last(kerf_figure_kind kind, const char *name)
{
    return kerf_meter_figure(KERF_LAST_FRAME, kind, name);
}

static void read_figures(void)
{
    kerf_summary summary;
    kerf_figure first, step = last(KERF_FIGURE_ZONE, "step");
    CHECK(kerf_meter_read(KERF_LAST_INTERVAL, &summary, &first, 1) == KERF_COLLECTED);
    CHECK(summary.frames == 10 && summary.quiet_frames == 0 && summary.figure_count > 1);
    CHECK(summary.interval_ns == 10 * MS && summary.cpu_p95_ns == 3 * MS);
    CHECK(summary.gpu_ns == 4 * MS && summary.level == KERF_METER_RELEASE && *first.name);
    CHECK(step.value == 3 * MS && step.self_ns == MS && step.count == 1);
    SAME(step.tag, KERF_OTHER);
    CHECK(last(KERF_FIGURE_OWNER, KERF_PHYSICS).value == 2 * MS);
    CHECK(last(KERF_FIGURE_GAUGE, "bodies").value == 19);
    CHECK(last(KERF_FIGURE_GAUGE, "heap").high_water == 320);
    CHECK(last(KERF_FIGURE_CUMULATIVE, "shots").value == 40);
    CHECK(last(KERF_FIGURE_PER_FRAME, "draws").value == 5);
    CHECK(last(KERF_FIGURE_SPAN, "load").value == 3 * MS);
    CHECK(last(KERF_FIGURE_GPU_PASS, "shadows").value == 4 * MS);
    CHECK(last(KERF_FIGURE_GAUGE, "battery").availability == KERF_UNAVAILABLE);
    CHECK(last(KERF_FIGURE_CUMULATIVE, "contacts").availability == KERF_NOT_COLLECTED);
}

void use_meter(void)
{
    PINNED(KERF_METER_OFF, KERF_METER_RELEASE, KERF_METER_DETAIL);
    PINNED(KERF_NOT_COLLECTED, KERF_UNAVAILABLE, KERF_COLLECTED);
    PINNED(KERF_FIGURE_ZONE, KERF_FIGURE_OWNER, KERF_FIGURE_GAUGE, KERF_FIGURE_CUMULATIVE,
           KERF_FIGURE_PER_FRAME, KERF_FIGURE_SPAN, KERF_FIGURE_GPU_PASS);
    PINNED(KERF_LAST_FRAME, KERF_LAST_INTERVAL);
    PINNED(KERF_BAR_OFF, KERF_BAR_CPU, KERF_BAR_GPU, KERF_BAR_ZONE, KERF_BAR_MEMORY);
    PINNED(KERF_MARK_ACTIVE, KERF_MARK_STARTED, KERF_MARK_NO_GPU);
    const kerf_meter_options options = {.telemetry_ns = 100 * MS,
                                        .flight_ns = 1000 * MS,
                                        .clock = read_clock,
                                        .clock_user = &now_ns,
                                        .ticks_per_second = 1000 * MS,
                                        .clock_bits = 64};
    uint64_t reported_frames = 0;
    OK(kerf_meter_start(&options));
    kerf_meter_name_thread("main");
    kerf_meter_set("scene", "yard");
    OK(kerf_meter_subscribe(count_frames, &reported_frames));
    KERF_FRAME_RESTART();
    while (kerf_meter_frame_number() < 20) {
        play_frame(kerf_meter_frame_number());
    }
    kerf_meter_unsubscribe(count_frames, &reported_frames);
    CHECK(reported_frames == 20);
    read_figures();

    kerf_hud hud = {.shows_fps = true, .bars = {{.kind = KERF_BAR_ZONE, .name = "solve"}}};
    CHECK(kerf_hud_update(&hud) && hud.quad_count > 0 && hud.quads[0].width > 0);
    CHECK(!kerf_hud_update(&hud));
    OK(kerf_meter_save("flight.kerf"));
    OK(kerf_meter_stop());
    CHECK(remove("flight.kerf") == 0);
}
