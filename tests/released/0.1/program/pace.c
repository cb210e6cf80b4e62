#include "program.h"

#include <kerf/pace.h>

static void use_clock(void)
{
    kerf_clock *clock;
    OK(kerf_clock_create(&(kerf_clock_options){.allocator = heap, .step_hz = 100}, &clock));
    CHECK(kerf_clock_next(clock) == KERF_NEVER);
    kerf_clock_redraw(clock);
    kerf_turn turn = kerf_clock_turn(clock, 0);
    CHECK(turn.draws && turn.steps == 0);

    kerf_clock_set_rate(clock, 50, false);
    kerf_clock_set_pending(clock, 0, true);
    kerf_clock_turn(clock, 1000 * MS);
    CHECK(kerf_clock_next(clock) == 1020 * MS);
    turn = kerf_clock_turn(clock, 1020 * MS);
    CHECK(turn.draws && turn.steps == 2 && turn.interval_ns == 20 * MS && !turn.is_late);
    turn = kerf_clock_turn(clock, 1120 * MS);
    CHECK(turn.is_late && turn.steps == 6 && turn.dropped_steps == 4); /* the sleep's, and five */

    kerf_clock_set_pending(clock, 0, false);
    kerf_clock_set_ticks(clock, 3, 50 * MS);
    kerf_clock_turn(clock, 1130 * MS);
    turn = kerf_clock_turn(clock, kerf_clock_next(clock));
    CHECK(!turn.draws && turn.ticks == 1 << 3);
    kerf_clock_set_paused(clock, true);
    kerf_clock_set_hidden(clock, true);
    CHECK(kerf_clock_next(clock) == KERF_NEVER);
    kerf_clock_destroy(clock);
}

static uint64_t read_time(void *user)
{
    return *(const uint64_t *)user;
}

static void spend_a_millisecond(void *user)
{
    *(uint64_t *)user += MS;
}

static void use_governor(void)
{
    static const kerf_tier tiers[] = {{.name = "fine", .scale = 1},
                                      {.name = "rough", .scale = 0.5}};
    static const kerf_tier_budget budgets[] = {{.name = "sparks", .full = 1000}};
    const kerf_governor_options options = {.allocator = heap,
                                           .tiers = tiers,
                                           .tier_count = 2,
                                           .budgets = budgets,
                                           .budget_count = 1,
                                           .first_tier = "fine"};
    kerf_governor *governor;
    uint64_t now_ns = 0;
    OK(kerf_governor_create(&options, &governor));
    CHECK(kerf_governor_budget(governor, "sparks") == 1000);
    const kerf_frame_cost heavy = {.cpu_ns = 20 * MS, .is_late = true};
    while (!kerf_governor_observe(governor, now_ns += 20 * MS, heavy)) {
        CHECK(now_ns < 60000 * MS);
    }
    kerf_decision decision = kerf_governor_decision(governor);
    SAME(decision.tier_name, "rough");
    CHECK(decision.tier == 1 && decision.target_fps == 60 && *decision.reason);
    CHECK(kerf_governor_budget(governor, "sparks") == 500);
    kerf_governor_destroy(governor);

    const kerf_timer timer = {.now_ns = read_time, .user = &now_ns};
    kerf_probe_result bloom = kerf_probe("bloom", spend_a_millisecond, &now_ns, 2 * MS, &timer);
    CHECK(bloom.is_affordable && bloom.cost_ns == MS);
}

static kerf_status square(void *data)
{
    int *number = data;
    *number *= *number;
    return KERF_OK;
}

static void add_up(void *user, kerf_job_result result)
{
    *(int *)user += result.outcome == KERF_JOB_DONE ? *(const int *)result.data : 100;
}

static void note_change(void *user, uint32_t id, const void *value)
{
    *(int *)user += (int)id * (value ? *(const int *)value : -1);
}

static void use_jobs_and_store(kerf_jobs *jobs)
{
    kerf_store *store;
    int number = 3, sum = 0;
    OK(kerf_store_create(&(kerf_store_options){.allocator = heap, .value_bytes = sizeof number},
                         &store));
    OK(kerf_store_set(store, 10, &number));
    const kerf_job job = {.prepare = square,
                          .data = &number,
                          .finish = add_up,
                          .user = &sum,
                          .key = 1,
                          .owner = store,
                          .revision = &kerf_store_revisions(store)->values};
    OK(kerf_jobs_submit(jobs, &job));
    OK(kerf_jobs_submit(jobs, &job));
    CHECK(kerf_jobs_submit(jobs, &job) == KERF_FULL);
    CHECK(kerf_jobs_commit(jobs, 0, 0) == 2 && sum == 18);
    OK(kerf_jobs_submit(jobs, &job));
    OK(kerf_store_set(store, 10, &number));
    CHECK(kerf_jobs_commit(jobs, 1, 0) == 1 && sum == 118);
    OK(kerf_jobs_submit(jobs, &job));
    kerf_jobs_close(jobs, store);
    kerf_jobs_counts counts = kerf_jobs_count(jobs);
    CHECK(counts.done == 2 && counts.shared == 1 && counts.rejected == 1 && counts.discarded == 2);

    sum = 0;
    CHECK(kerf_store_drain(store, note_change, &sum) == 1 && sum == 90);
    kerf_store_remove(store, 10);
    CHECK(!kerf_store_get(store, 10) && kerf_store_drain(store, note_change, &sum) == 1);
    CHECK(sum == 80);
    kerf_store_destroy(store);
}

static void use_history(kerf_jobs *jobs)
{
    kerf_history *history;
    kerf_snapshot *snapshot;
    kerf_extent halves[2];
    OK(kerf_history_create(&(kerf_history_options){.allocator = heap, .jobs = jobs}, &history));
    for (int i = 0; i < 1000; i++) {
        OK(kerf_history_add(history, (float)i));
    }
    kerf_samples all = kerf_history_samples(history);
    CHECK(all.first == 0 && all.count == 1000 && kerf_history_plot(history, all, 10).width == 0);
    kerf_jobs_commit(jobs, 0, 0);
    kerf_plot plot = kerf_history_plot(history, all, 10);
    CHECK(plot.width == 10 && plot.columns[1].least == 100 && plot.bounds.most == 999);
    OK(kerf_history_snapshot(history, &snapshot));
    kerf_history_destroy(history);
    kerf_snapshot_decimate(snapshot, all, halves, 2);
    CHECK(halves[0].most == 499 && halves[1].least == 500);
    kerf_snapshot_release(snapshot);
}

void use_pace(void)
{
    PINNED(KERF_JOB_DONE, KERF_JOB_FAILED, KERF_JOB_DISCARDED);
    kerf_jobs *jobs;
    use_clock();
    use_governor();
    OK(kerf_jobs_create(&(kerf_jobs_options){.allocator = heap, .capacity = 2}, &jobs));
    use_jobs_and_store(jobs);
    use_history(jobs);
    kerf_jobs_destroy(jobs);
}
