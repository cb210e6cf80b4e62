/* A fixed-timestep loop with an accumulator, which sleeps when nothing is wanted.
 *
 * Elapsed time is added to the accumulator, and each whole step in it is handed out to be
 * simulated. The remainder is the fraction by which to interpolate. A turn runs at most
 * `max_steps` of catching up, and drops the rest, so that a slow frame cannot make the next one
 * slower still. Time spent idle, paused or hidden is never simulated. */
#include "base/memory.h"
#include "pace/timer.h"

#include <kerf/meter.h>

enum { DEFAULT_HZ = 60, DEFAULT_MAX_STEPS = 5, MAX_HZ = 100000 };

/* Longer ones would overflow, and no loop is ever late by a day. */
#define LONGEST_NS (86400 * KERF_SECOND)

struct kerf_clock {
    kerf_clock_options options;
    uint64_t pending, ticking; /* a bit for each system */
    uint64_t tick_intervals[KERF_MAX_SYSTEMS];
    uint64_t tick_times[KERF_MAX_SYSTEMS]; /* 0: counted from the next turn */
    bool wants_redraw, is_paused, is_hidden, swap_waits;
    bool is_idle;     /* the time since the last turn is not to be simulated */
    bool has_stopped; /* there was nothing to simulate at some moment since then */
    bool is_drawing;  /* frame after frame, with no rest */
    bool has_drawn;
    bool was_asked; /* for its next time, since the last turn */
    uint64_t frame_ns, frame_due_ns, last_turn_ns, last_draw_ns;
    uint64_t drawn_frame_ns; /* `frame_ns` at the last draw */
    uint64_t tick_due_ns;    /* as the last steps left it, whatever has been asked since; or 0 */
    uint64_t unsimulated;    /* nanoseconds times step_hz, so that no rounding adds up */
};

kerf_status kerf_clock_create(const kerf_clock_options *options, kerf_clock **clock)
{
    kerf_clock_options chosen = options ? *options : (kerf_clock_options){0};
    if (!clock || chosen.step_hz > MAX_HZ) {
        return clock ? KERF_TOO_LARGE : KERF_BAD_ARGUMENT;
    }
    chosen.step_hz = chosen.step_hz ? chosen.step_hz : DEFAULT_HZ;
    chosen.max_steps = chosen.max_steps ? chosen.max_steps : DEFAULT_MAX_STEPS;
    kerf_clock *created = kerf_alloc(&chosen.allocator, sizeof *created);
    if (!created) {
        return KERF_NO_MEMORY;
    }
    *created = (kerf_clock){chosen, .is_idle = true};
    kerf_clock_set_rate(created, chosen.step_hz, false);
    *clock = created;
    return KERF_OK;
}

void kerf_clock_destroy(kerf_clock *clock)
{
    if (clock) {
        kerf_allocator allocator = clock->options.allocator;
        kerf_free(&allocator, clock, sizeof *clock);
    }
}

/* ---- What is wanted ---- */

static bool simulates(const kerf_clock *clock)
{
    return (clock->pending | clock->ticking) != 0 && !clock->is_paused && !clock->is_hidden;
}

static bool wants_frame(const kerf_clock *clock)
{
    return !clock->is_hidden && (clock->wants_redraw || (clock->pending && !clock->is_paused));
}

static void set_bit(kerf_clock *clock, uint64_t *bits, uint32_t system, bool is_set)
{
    *bits = (*bits & ~(UINT64_C(1) << system)) | (uint64_t)is_set << system;
    clock->has_stopped |= !simulates(clock);
}

void kerf_clock_set_pending(kerf_clock *clock, uint32_t system, bool is_pending)
{
    if (system < KERF_MAX_SYSTEMS) {
        set_bit(clock, &clock->pending, system, is_pending);
    }
}

void kerf_clock_set_ticks(kerf_clock *clock, uint32_t system, uint64_t interval_ns)
{
    interval_ns = KERF_MIN(interval_ns, LONGEST_NS);
    if (system < KERF_MAX_SYSTEMS && clock->tick_intervals[system] != interval_ns) {
        clock->tick_intervals[system] = interval_ns;
        clock->tick_times[system] = 0;
        set_bit(clock, &clock->ticking, system, interval_ns > 0);
    }
}

void kerf_clock_redraw(kerf_clock *clock)
{
    clock->wants_redraw = true;
}

static void become_idle(kerf_clock *clock)
{
    clock->is_idle = true;
    clock->is_drawing = false;
}

void kerf_clock_set_paused(kerf_clock *clock, bool is_paused)
{
    if (is_paused != clock->is_paused) {
        become_idle(clock);
    }
    clock->is_paused = is_paused;
}

void kerf_clock_set_hidden(kerf_clock *clock, bool is_hidden)
{
    if (is_hidden != clock->is_hidden) {
        become_idle(clock);
        clock->wants_redraw = true;
    }
    clock->is_hidden = is_hidden;
}

void kerf_clock_set_rate(kerf_clock *clock, double fps, bool swap_waits)
{
    if (fps >= 1e-3 && fps <= 1e9) {
        clock->frame_ns = (uint64_t)(KERF_SECOND / fps + 0.5);
        clock->frame_due_ns = KERF_MIN(clock->frame_due_ns, clock->last_draw_ns + clock->frame_ns);
        clock->swap_waits = swap_waits;
    }
}

/* ---- Turns ---- */

static uint64_t next_tick(const kerf_clock *clock)
{
    uint64_t next = KERF_NEVER;
    for (uint32_t i = 0; i < KERF_MAX_SYSTEMS && clock->ticking >> i; i++) {
        next = clock->tick_intervals[i] > 0 ? KERF_MIN(next, clock->tick_times[i]) : next;
    }
    return next;
}

uint64_t kerf_clock_next(kerf_clock *clock)
{
    clock->was_asked = true;
    clock->is_idle |= !simulates(clock);
    clock->is_drawing &= wants_frame(clock);
    uint64_t frame = !wants_frame(clock) ? KERF_NEVER : clock->swap_waits ? 0 : clock->frame_due_ns;
    uint64_t tick = !simulates(clock) || !clock->ticking ? KERF_NEVER
                    : clock->is_idle                     ? 0
                                                         : next_tick(clock);
    return KERF_MIN(frame, tick);
}

/* Skips to `now_ns` without simulating the time between. Each tick keeps the time that it had
 * left. */
static void rebase(kerf_clock *clock, uint64_t now_ns)
{
    for (uint32_t i = 0; i < KERF_MAX_SYSTEMS && clock->ticking >> i; i++) {
        uint64_t *time = &clock->tick_times[i];
        *time = *time ? now_ns + kerf_elapsed(clock->last_turn_ns, *time) : 0;
    }
    clock->last_turn_ns = now_ns;
    clock->is_idle = false;
}

static uint64_t take_ticks(kerf_clock *clock, uint64_t now_ns)
{
    uint64_t due = 0;
    for (uint32_t i = 0; i < KERF_MAX_SYSTEMS && clock->ticking >> i; i++) {
        uint64_t interval = clock->tick_intervals[i], *time = &clock->tick_times[i];
        if (interval > 0 && *time <= now_ns) {
            due |= (uint64_t)(*time > 0) << i;
            *time = *time > 0 && *time + interval > now_ns ? *time + interval : now_ns + interval;
        }
    }
    return due;
}

/* A rate that was raised since the last draw makes no frame late. */
static uint64_t allowed_frame_ns(const kerf_clock *clock)
{
    return KERF_MAX(clock->frame_ns, clock->drawn_frame_ns);
}

static void take_steps(kerf_clock *clock, uint64_t now_ns, kerf_turn *turn)
{
    uint64_t hz = clock->options.step_hz;
    uint64_t elapsed = KERF_MIN(kerf_elapsed(clock->last_turn_ns, now_ns), LONGEST_NS);
    /* A sleep that the clock itself asked for, until a tick or a slow frame, does not count
     * against `max_steps`. */
    uint64_t planned = clock->is_drawing ? kerf_elapsed(KERF_SECOND / hz, allowed_frame_ns(clock))
                                         : kerf_elapsed(clock->last_turn_ns, clock->tick_due_ns);
    uint64_t allowed = clock->options.max_steps + KERF_MIN(planned, elapsed) * hz / KERF_SECOND;
    clock->unsimulated += elapsed * hz;
    uint64_t steps = clock->unsimulated / KERF_SECOND;
    clock->unsimulated %= KERF_SECOND;
    turn->steps = (uint32_t)KERF_MIN(KERF_MIN(steps, allowed), UINT32_MAX);
    turn->dropped_steps = steps - turn->steps;
    clock->last_turn_ns = now_ns;
}

static void draw(kerf_clock *clock, uint64_t now_ns, kerf_turn *turn)
{
    turn->draws = true;
    turn->interval_ns = clock->is_drawing ? kerf_elapsed(clock->last_draw_ns, now_ns) : 0;
    turn->is_late = 2 * turn->interval_ns >= 3 * allowed_frame_ns(clock);
    /* The first frame keeps all of start-up. */
    if (!clock->is_drawing && clock->has_drawn) {
        KERF_FRAME_RESTART();
    }
    /* After a slightly late frame the next keeps its place in the schedule. After a very late
     * one the schedule starts again from now. */
    bool keeps_cadence = clock->has_drawn && !clock->swap_waits &&
                         now_ns < clock->frame_due_ns + clock->frame_ns / 2;
    clock->frame_due_ns = (keeps_cadence ? clock->frame_due_ns : now_ns) + clock->frame_ns;
    clock->last_draw_ns = now_ns;
    clock->drawn_frame_ns = clock->frame_ns;
    clock->is_drawing = clock->has_drawn = true;
    clock->wants_redraw = false;
}

/* Detects a clock that went back, and a loop that slept without asking kerf_clock_next first. */
static void detect_idle(kerf_clock *clock, uint64_t now_ns)
{
    uint64_t last_ns = KERF_MAX(clock->last_turn_ns, clock->last_draw_ns);
    bool was_away = kerf_elapsed(last_ns, now_ns) > 2 * clock->frame_ns;
    if (now_ns < last_ns) {
        clock->frame_due_ns = clock->last_draw_ns = now_ns;
        rebase(clock, now_ns);
        become_idle(clock);
    } else if (clock->has_stopped && was_away && !clock->was_asked) {
        become_idle(clock);
    }
}

kerf_turn kerf_clock_turn(kerf_clock *clock, uint64_t now_ns)
{
    kerf_turn turn = {0};
    detect_idle(clock, now_ns);
    if (now_ns < kerf_clock_next(clock)) {
        return turn;
    }
    if (simulates(clock)) {
        if (clock->is_idle) {
            rebase(clock, now_ns);
        }
        take_steps(clock, now_ns, &turn);
        turn.ticks = take_ticks(clock, now_ns);
        clock->tick_due_ns = clock->ticking ? next_tick(clock) : 0;
    }
    if (wants_frame(clock) && (clock->swap_waits || now_ns >= clock->frame_due_ns)) {
        draw(clock, now_ns, &turn);
    }
    turn.fraction = (double)clock->unsimulated / KERF_SECOND;
    clock->has_stopped = !simulates(clock);
    clock->was_asked = false;
    KERF_COUNT("clock.dropped_steps", "steps", (int64_t)turn.dropped_steps);
    KERF_COUNT("clock.late_frames", "frames", turn.is_late);
    return turn;
}
