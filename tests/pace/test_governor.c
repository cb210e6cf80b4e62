/* The governor in a closed loop, on a simulated clock. */
#include "support/support.h"

#include <kerf/meter.h>
#include <kerf/pace.h>

#include <string.h>

#define SEEDS share_of(20, 4)

typedef struct loop {
    kerf_governor *governor;
    kerf_decision now;
    uint64_t seed;
    double time_s, costs[3], noise;
    bool is_on_gpu, is_presented_late;
    uint32_t changes;
} loop;

static loop begin(uint64_t seed, kerf_governor_options options)
{
    loop made = {.seed = seed, .costs = {1, 0.7, 0.4}, .noise = 0.1};
    options.cores = 8;
    options.memory_bytes = UINT64_C(16) << 30;
    assert_ok(kerf_governor_create(&options, &made.governor));
    made.now = kerf_governor_decision(made.governor);
    return made;
}

static loop at(uint64_t seed, double refresh_hz)
{
    return begin(seed, (kerf_governor_options){.refresh_hz = refresh_hz});
}

/* The top tier's cost goes evenly from `from_ms` to `to_ms`. */
static void ramp(loop *run, double seconds, double from_ms, double to_ms)
{
    for (double start_s = run->time_s; run->time_s < start_s + seconds;) {
        double noise =
            run->noise * (random_between(&run->seed, 0, 1) - random_between(&run->seed, 0, 1));
        double ms = (from_ms + (to_ms - from_ms) * (run->time_s - start_s) / seconds) *
                    (1 + noise) * run->costs[run->now.tier];
        double frame_ms = 1000 / run->now.target_fps;
        run->time_s += fmax(ms, frame_ms * (1 + run->is_presented_late)) / 1000;
        kerf_frame_cost cost = {1000, 0, run->is_presented_late || ms > frame_ms};
        *(run->is_on_gpu ? &cost.gpu_ns : &cost.cpu_ns) = (uint64_t)(ms * 1e6);
        run->changes += kerf_governor_observe(run->governor, (uint64_t)(run->time_s * 1e9), cost);
        run->now = kerf_governor_decision(run->governor);
    }
}

static void hold(loop *run, double seconds, double ms)
{
    ramp(run, seconds, ms, ms);
}

static void expect(const loop *run, uint32_t tier, double fps)
{
    assert_int_equal(run->now.tier, tier);
    assert_near(run->now.target_fps, fps, 0);
}

#define FOR_EACH_SEED(run, refresh_hz)                                                             \
    for (uint64_t seed = 1; seed <= SEEDS && ((run) = at(seed, refresh_hz), true);                 \
         kerf_governor_destroy((run).governor), seed++)

static void an_explosion_is_ridden_out(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        hold(&run, 10 + (double)seed / 17, 13);
        hold(&run, 1, 20 + 4 * (double)seed);
        hold(&run, 10, 13);
        assert_int_equal(run.changes, 0);
        /* One that is long enough to be answered is over as soon, whenever it ends. */
        hold(&run, 1.3 + (double)seed / 20, 22);
        hold(&run, 10, 12);
        expect(&run, 0, 60);
    }
}

static void very_slow_frames_reach_the_lowest_tier(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, seed % 2 ? 60 : 144)
    {
        run.is_on_gpu = seed % 4 < 2;
        hold(&run, (double)(seed % 3) * 4, 2);
        hold(&run, 3, 100);
        assert_int_equal(run.now.tier, 2);
        hold(&run, 5, 100);
        expect(&run, 2, seed % 2 ? 60 : 48);
    }
}

static void the_hitch_of_a_change_is_not_held_against_the_new_tier(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        while (run.now.tier == 0) {
            hold(&run, 0.001, 100);
        }
        hold(&run, 0.001, 2000);
        hold(&run, 0.001, 2000);
        for (int second = 0; second < 20; second++) {
            hold(&run, 1, 100);
            assert_int_equal(run.now.tier, 2);
        }
    }
}

static void only_whole_fractions_of_the_refresh_rate_are_held(void **state)
{
    (void)state;
    static const struct {
        double refresh_hz, ms, fps;
        uint32_t tier;
    } cases[] = {{144, 10, 72, 0}, {144, 16, 72, 1}, {144, 42, 48, 2},
                 {240, 6, 120, 0}, {240, 10, 80, 0}, {165, 9, 82.5, 0},
                 {90, 13, 90, 1},  {90, 40, 45, 2},  {75, 100, 75, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        loop run = at(i, cases[i].refresh_hz);
        hold(&run, 60, cases[i].ms);
        expect(&run, cases[i].tier, cases[i].fps);
        hold(&run, 60, 1);
        expect(&run, 0, cases[i].refresh_hz);
        kerf_governor_destroy(run.governor);
    }
}

static void a_variable_refresh_rate_is_followed_within_its_range(void **state)
{
    (void)state;
    loop run = begin(1, (kerf_governor_options){.refresh_hz = 144, .min_refresh_hz = 50});
    hold(&run, 60, 8);
    assert_int_equal(run.now.tier, 0);
    assert_in_range(run.now.target_fps, 90, 125);
    hold(&run, 60, 100);
    expect(&run, 2, 50);
    hold(&run, 60, 1);
    expect(&run, 0, 144);
    kerf_governor_destroy(run.governor);
    const kerf_governor_options wrong = {.refresh_hz = 60, .min_refresh_hz = 61};
    assert_int_equal(kerf_governor_create(&wrong, &run.governor), KERF_BAD_ARGUMENT);
}

static void a_fast_display_is_capped_and_released(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 144)
    {
        hold(&run, 60, 10);
        hold(&run, 60, 6); /* it would fit, but not comfortably */
        expect(&run, 0, 72);
        hold(&run, 10, 2);
        expect(&run, 0, 144);
        assert_int_equal(run.changes, 2);
    }
}

static void lateness_counts_only_when_the_work_is_dear(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, seed % 2 ? 60 : 144)
    {
        run.is_presented_late = true;
        hold(&run, 120, 3);
        assert_int_equal(run.changes, 0);
        hold(&run, 10, 0.85 * 1000 / run.now.target_fps);
        assert_true(run.changes > 0);
    }
}

/* A loop that times its frames around the swap: each seems to cost a whole number of refreshes, and
 * its time stamp is off by up to `jitter_ms`. Returns the share of frames that missed a refresh. */
static double hold_under_vsync(loop *run, double seconds, double ms, double jitter_ms)
{
    double frames = 0, missed = 0, stamp_s = run->time_s;
    for (double start_s = run->time_s; run->time_s < start_s + seconds; frames++) {
        double period_ms = 1.001 * 1000 / run->now.target_fps; /* as 59.94 Hz is to 60 */
        double refreshes = ceil(ms * run->costs[run->now.tier] / period_ms), last_s = stamp_s;
        run->time_s += refreshes * period_ms / 1000;
        stamp_s = run->time_s + random_between(&run->seed, 0, jitter_ms) / 1000;
        kerf_frame_cost cost = {(uint64_t)((stamp_s - last_s) * 1e9), 0, refreshes > 1};
        run->changes += kerf_governor_observe(run->governor, (uint64_t)(stamp_s * 1e9), cost);
        run->now = kerf_governor_decision(run->governor);
        missed += refreshes > 1;
    }
    return missed / frames;
}

static void waiting_for_the_display_is_no_cost(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, seed % 2 ? 60 : 144)
    {
        hold_under_vsync(&run, 120, 5, (double)seed / 8);
        hold_under_vsync(&run, 0.9, 40, (double)seed / 8);
        hold_under_vsync(&run, 20, 5, (double)seed / 8);
        assert_int_equal(run.changes, 0);
    }
}

static void missed_refreshes_cost_a_tier_until_the_load_has_gone(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        hold_under_vsync(&run, 10, 10, 0.5);
        hold_under_vsync(&run, 5, 20, 0.5);
        assert_true(run.now.tier > 0);
        hold_under_vsync(&run, 40, 10, 0.5);
        expect(&run, 0, 60);
    }
}

static void a_tier_that_misses_refreshes_is_seldom_tried(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        hold_under_vsync(&run, 5, 20, 0.5);
        assert_true(hold_under_vsync(&run, 900, 20, 0.5) < 0.005);
        expect(&run, 1, 60);
    }
}

static void work_just_over_the_budget_is_not_taken_for_waiting(void **state)
{
    (void)state;
    loop run = at(1, 60);
    for (uint64_t now_ns = 0; now_ns < UINT64_C(3000000000); now_ns += 17000000) {
        kerf_governor_observe(run.governor, now_ns, (kerf_frame_cost){.cpu_ns = 17000000});
    }
    assert_true(kerf_governor_decision(run.governor).tier > 0);
    kerf_governor_destroy(run.governor);
}

static void hovering_does_not_flap(void **state)
{
    (void)state;
    static const double periods_s[] = {3, 20, 60, 150}, swings[] = {0, 0.05, 0.12};
    for (uint64_t seed = 0; seed < share_of(144, 12); seed++) {
        loop run = at(seed, seed % 2 ? 60 : 144);
        double ms = random_between(&run.seed, 0.85, 1.05) * 1000 / run.now.target_fps;
        double half_s = periods_s[seed / 2 % 4] / 2, swing = swings[seed / 8 % 3];
        ms /= seed % 6 == 1 ? 0.7 : 1;
        while (run.time_s < 600) {
            ramp(&run, half_s, ms * (1 - swing), ms * (1 + swing));
            ramp(&run, half_s, ms * (1 + swing), ms * (1 - swing));
        }
        assert_in_range(run.changes, 0, 4);
        kerf_governor_destroy(run.governor);
    }
}

static void a_drift_is_followed_down_and_up(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        ramp(&run, 150, 10, 19);
        expect(&run, 1, 60);
        ramp(&run, 150, 19, 30);
        expect(&run, 2, 60);
        ramp(&run, 300, 30, 10);
        expect(&run, 0, 60);
        assert_int_equal(run.changes, 4);
    }
}

static void a_tier_that_will_not_fit_is_not_retried(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        run.costs[1] = 0.3;
        hold(&run, 600, 21);
        expect(&run, 1, 60);
        assert_int_equal(run.changes, 1);
    }
}

static void quality_that_bought_nothing_is_given_back(void **state)
{
    (void)state;
    loop run;
    FOR_EACH_SEED(run, 60)
    {
        run.costs[1] = run.costs[2] = 1;
        hold(&run, 600, 19 + (double)seed);
        expect(&run, 0, 60);
        assert_in_range(run.changes, 2, 5);
        /* A new burden, which the tiers do lighten. */
        run.costs[1] = 0.7;
        run.costs[2] = 0.4;
        hold(&run, 10, 100);
        expect(&run, 2, 60);
    }
}

static void a_floor_a_fixed_tier_and_off_are_obeyed(void **state)
{
    (void)state;
    const kerf_governor_options options[] = {
        {.is_off = true}, {.floor_tier = "balanced"}, {.fixed_tier = "low"}};
    for (uint32_t tier = 0; tier < 3; tier++) {
        loop run = begin(1, options[tier]);
        hold(&run, 20, 1);
        hold(&run, 20, 100);
        expect(&run, tier, 60);
        assert_int_equal(run.changes, tier == 1);
        kerf_governor_destroy(run.governor);
    }
    kerf_governor *none = NULL;
    assert_int_equal(kerf_governor_create(&(kerf_governor_options){.fixed_tier = "ultra"}, &none),
                     KERF_BAD_ARGUMENT);
    const kerf_tier many[KERF_MAX_TIERS + 1] = {{"high", 1}};
    assert_int_equal(
        kerf_governor_create(
            &(kerf_governor_options){.tiers = many, .tier_count = KERF_MAX_TIERS + 1}, &none),
        KERF_TOO_LARGE);
}

static void the_machine_sets_the_first_tier_and_that_the_budgets(void **state)
{
    (void)state;
    const kerf_tier_budget budgets[] = {{"sparks", 1000, NULL},
                                        {"shadows", 0, (const double[]){4, 2, 0}}};
    const struct {
        uint32_t cores, gibibytes;
        bool saves;
        double sparks, shadows;
    } machines[] = {{8, 16, false, 1000, 4},
                    {2, 16, false, 700, 2},
                    {8, 2, false, 400, 0},
                    {8, 16, true, 400, 0}};
    for (size_t i = 0; i < 4; i++) {
        kerf_governor_options options = {.budgets = budgets,
                                         .budget_count = 2,
                                         .cores = machines[i].cores,
                                         .memory_bytes = (uint64_t)machines[i].gibibytes << 30,
                                         .saves = machines[i].saves};
        kerf_governor *governor;
        assert_ok(kerf_governor_create(&options, &governor));
        assert_near(kerf_governor_budget(governor, "sparks"), machines[i].sparks, 1e-9);
        assert_near(kerf_governor_budget(governor, "shadows"), machines[i].shadows, 0);
        assert_true(isnan(kerf_governor_budget(governor, "rain")));
        kerf_governor_destroy(governor);
    }
}

static void decisions_go_to_the_meter(void **state)
{
    (void)state;
    assert_ok(kerf_meter_start(NULL));
    loop run = at(1, 60);
    hold(&run, 3, 100);
    KERF_FRAME();
    const char *note = "low at 60 FPS: frames keep missing their budget";
    assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_SPAN, note).count, 1);
    assert_int_equal(kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_GAUGE, "governor.tier").value,
                     2);
    kerf_governor_destroy(run.governor);
    assert_ok(kerf_meter_stop());
}

/* The clock, and then what each run costs. */
static void run_path(void *user)
{
    uint64_t *times = user;
    times[0] += times[1];
    memmove(times + 1, times + 2, 2 * sizeof *times);
}

static uint64_t read_first(void *user)
{
    return *(uint64_t *)user;
}

static void a_probe_forgives_the_first_run(void **state)
{
    (void)state;
    uint64_t quick[] = {0, 900, 7, 9}, slow[] = {0, 900, 800, 1};
    kerf_probe_result result =
        kerf_probe("quick", run_path, quick, 10, &(kerf_timer){read_first, quick});
    assert_true(result.is_affordable);
    assert_true(result.cost_ns == 7);
    result = kerf_probe("slow", run_path, slow, 10, &(kerf_timer){read_first, slow});
    assert_false(result.is_affordable);
    assert_true(result.cost_ns == 800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_explosion_is_ridden_out),
        cmocka_unit_test(very_slow_frames_reach_the_lowest_tier),
        cmocka_unit_test(the_hitch_of_a_change_is_not_held_against_the_new_tier),
        cmocka_unit_test(only_whole_fractions_of_the_refresh_rate_are_held),
        cmocka_unit_test(a_variable_refresh_rate_is_followed_within_its_range),
        cmocka_unit_test(a_fast_display_is_capped_and_released),
        cmocka_unit_test(lateness_counts_only_when_the_work_is_dear),
        cmocka_unit_test(waiting_for_the_display_is_no_cost),
        cmocka_unit_test(missed_refreshes_cost_a_tier_until_the_load_has_gone),
        cmocka_unit_test(a_tier_that_misses_refreshes_is_seldom_tried),
        cmocka_unit_test(work_just_over_the_budget_is_not_taken_for_waiting),
        cmocka_unit_test(hovering_does_not_flap),
        cmocka_unit_test(a_drift_is_followed_down_and_up),
        cmocka_unit_test(a_tier_that_will_not_fit_is_not_retried),
        cmocka_unit_test(quality_that_bought_nothing_is_given_back),
        cmocka_unit_test(a_floor_a_fixed_tier_and_off_are_obeyed),
        cmocka_unit_test(the_machine_sets_the_first_tier_and_that_the_budgets),
        cmocka_unit_test(decisions_go_to_the_meter),
        cmocka_unit_test(a_probe_forgives_the_first_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
