/* Ends a frame, and turns the meter's running totals into telemetry.
 *
 * Each thread adds to its zones' totals and never resets them. A frame's figure is the
 * difference from the totals that the previous frame saw, so the frame's thread only reads what
 * other threads write. Frames are then summed over an interval. Both results are published under
 * a sequence lock, as layout.h describes.
 *
 * The flag `is_ending_frame` is a try-lock. It makes its holder the only writer of ring 0 and of
 * kerf_frames. */
#include "meter/cpu_time.h"

enum { COUNTER_REPEAT_FRAMES = 64, FPS_FRAMES = 30, FPS_NS = 250000000, QUEUE_READ_NS = 2000000 };

static int64_t maximum(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t exchange(int64_t *place, int64_t replacement)
{
    int64_t old = KERF_LOAD(place);
    while (old != replacement && !KERF_COMPARE_EXCHANGE(place, &old, replacement)) {
    }
    return old;
}

/* ---- One frame's readings ---- */

/* A zone's totals on the calling thread, including the time that it has been open so far. A zone
 * that spans frames is thus divided among them. */
static kerf_zone_total total_so_far(const kerf_ring_writer *w, uint32_t slot, uint64_t tick)
{
    kerf_zone_total sum = kerf_ring_totals(w->ring)[slot];
    uint32_t depth = w->depth < KERF_MAX_ZONE_DEPTH ? w->depth : KERF_MAX_ZONE_DEPTH;
    for (uint32_t i = 0; i < depth; i++) {
        const kerf_open_zone *zone = &w->ring->open[i];
        if (zone->name == slot) {
            uint64_t self_until = i + 1 < depth ? zone[1].start : tick;
            sum.total += tick - zone->start;
            sum.self += self_until - zone->start - zone->inner;
        }
    }
    return sum;
}

/* `is_first_reading` means that this thread has no earlier totals to subtract. */
static void read_zone(uint32_t slot, const kerf_ring_writer *w, uint64_t tick,
                      bool is_first_reading)
{
    const kerf_view *view = &kerf_meter.view;
    kerf_accumulator *accumulator = &kerf_meter.accumulators[slot];
    kerf_zone_total own = total_so_far(w, slot, tick),
                    seen = is_first_reading ? own : accumulator->seen;
    uint64_t anywhere = 0, own_ended = kerf_ring_totals(w->ring)[slot].self;
    for (uint32_t i = 1, count = KERF_LOAD(&view->mapping->ring_count); i < count; i++) {
        anywhere += KERF_LOAD(&kerf_ring_totals(kerf_view_ring(view, i))[slot].self);
    }
    uint64_t on_workers = anywhere - accumulator->seen_anywhere -
                          (is_first_reading ? 0 : own_ended - accumulator->seen_ended);
    /* A zone within another of its name is in the total twice. */
    const kerf_frames *f = &kerf_meter.frames;
    uint64_t total = own.total - seen.total, frame = tick - f->windows[f->followed].last_tick;
    accumulator->frame = (kerf_reading){.value = kerf_ticks_to_ns(total < frame ? total : frame),
                                        .count = (int64_t)(own.count - seen.count),
                                        .self_ns = kerf_ticks_to_ns(own.self - seen.self),
                                        .workers_ns = kerf_ticks_to_ns(on_workers),
                                        .availability = KERF_COLLECTED};
    accumulator->seen = own;
    accumulator->seen_ended = own_ended;
    accumulator->seen_anywhere = anywhere;
}

static void read_counter(kerf_accumulator *accumulator, uint32_t kind)
{
    kerf_reading *r = &accumulator->frame;
    bool had_value = r->availability == KERF_COLLECTED;
    /* Only a cumulative count stays wrong once it has saturated. */
    uint64_t flags = kerf_change_flags(
        &accumulator->flags, kind == KERF_FIGURE_CUMULATIVE ? 0 : KERF_COUNTER_SATURATED, 0);
    r->availability = flags & KERF_COUNTER_IS_UNAVAILABLE ? KERF_UNAVAILABLE
                      : flags & KERF_HAS_VALUE            ? KERF_COLLECTED
                                                          : KERF_NOT_COLLECTED;
    r->value = kind == KERF_FIGURE_PER_FRAME ? exchange(&accumulator->value, 0)
                                             : KERF_LOAD(&accumulator->value);
    bool is_at_limit = r->value == KERF_MAX_COUNT || r->value == -KERF_MAX_COUNT;
    r->saturated = flags & KERF_COUNTER_SATURATED || (r->saturated && is_at_limit);
    if (kind == KERF_FIGURE_GAUGE && r->availability == KERF_COLLECTED) {
        r->peak = maximum(exchange(&accumulator->peak, r->value), r->value);
        r->high_water = had_value || r->high_water > 0 ? maximum(r->high_water, r->peak) : r->peak;
    }
}

static void record_counter(kerf_accumulator *accumulator, uint32_t slot, uint64_t tick,
                           bool even_if_same)
{
    const kerf_reading *r = &accumulator->frame, *recorded = &accumulator->recorded;
    bool is_same = r->value == recorded->value && r->peak == recorded->peak &&
                   r->availability == recorded->availability && r->saturated == recorded->saturated;
    if (r->availability != KERF_NOT_COLLECTED && (even_if_same || !is_same)) {
        uint32_t flags = (r->saturated ? KERF_COUNTER_SATURATED : 0) |
                         (r->availability == KERF_UNAVAILABLE ? KERF_COUNTER_IS_UNAVAILABLE : 0);
        const int64_t values[2] = {r->value, r->peak};
        kerf_write(&kerf_meter.frames.writer, kerf_event(KERF_EVENT_COUNTER, flags, slot, tick),
                   tick, values, 2);
        accumulator->recorded = *r;
    }
}

static bool is_counter(uint32_t kind)
{
    return kind == KERF_FIGURE_GAUGE || kind == KERF_FIGURE_CUMULATIVE ||
           kind == KERF_FIGURE_PER_FRAME;
}

void kerf_meter_record_counters(uint64_t tick, bool even_if_same)
{
    for (uint32_t slot = 1, count = KERF_LOAD(&kerf_meter.mapping->name_count); slot < count;
         slot++) {
        uint32_t kind = kerf_meter.view.names[slot].kind;
        if (is_counter(kind)) {
            read_counter(&kerf_meter.accumulators[slot], kind);
            record_counter(&kerf_meter.accumulators[slot], slot, tick, even_if_same);
        }
    }
}

/* Reads every figure but the counters. An owner's slot comes before those of its zones, so it is
 * cleared before they add to it. */
static void read_times(uint32_t count, const kerf_ring_writer *w, uint64_t tick,
                       bool is_first_reading)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        const kerf_name *name = &kerf_meter.view.names[slot];
        kerf_accumulator *accumulator = &kerf_meter.accumulators[slot];
        if (name->kind == KERF_FIGURE_ZONE) {
            read_zone(slot, w, tick, is_first_reading);
            kerf_reading *owner = &kerf_meter.accumulators[name->owner].frame;
            owner->value = owner->self_ns += accumulator->frame.self_ns;
            owner->workers_ns += accumulator->frame.workers_ns;
            owner->count += accumulator->frame.count;
        } else if (!is_counter(name->kind)) {
            accumulator->frame =
                (kerf_reading){exchange(&accumulator->value, 0), exchange(&accumulator->count, 0),
                               .availability = KERF_COLLECTED};
        }
    }
}

static uint64_t sum_of_passes(uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (kerf_meter.view.names[slot].kind == KERF_FIGURE_GPU_PASS) {
            sum += (uint64_t)kerf_meter.accumulators[slot].frame.value;
        }
    }
    return sum;
}

/* ---- Publishing ---- */

static void store_words(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes / 8; i++) {
        uint64_t word;
        KERF_COPY(&word, (const char *)from + 8 * i, 8);
        KERF_STORE((uint64_t *)to + i, word);
    }
}

static void publish(kerf_period period, const kerf_summary *summary)
{
    kerf_totals *totals = kerf_mapping_totals(kerf_meter.mapping, period);
    KERF_STORE(&totals->sequence, totals->sequence + 1);
    store_words(&totals->summary, summary, sizeof *summary);
    for (uint32_t slot = 0; slot < summary->figure_count; slot++) {
        const kerf_accumulator *accumulator = &kerf_meter.accumulators[slot];
        store_words(&totals->readings[slot],
                    period == KERF_LAST_FRAME ? &accumulator->frame : &accumulator->interval,
                    sizeof(kerf_reading));
    }
    KERF_STORE(&totals->sequence, totals->sequence + 1);
}

/* ---- Telemetry ---- */

static void add_reading(kerf_reading *sum, const kerf_reading *r, uint32_t kind)
{
    bool is_level = kind == KERF_FIGURE_GAUGE || kind == KERF_FIGURE_CUMULATIVE;
    int64_t value = is_level ? r->value : sum->value + r->value;
    bool saturates = value > KERF_MAX_COUNT || value < -KERF_MAX_COUNT;
    *sum =
        (kerf_reading){saturates ? (value > 0 ? KERF_MAX_COUNT : -KERF_MAX_COUNT) : value,
                       sum->count + r->count,
                       sum->self_ns + r->self_ns,
                       sum->workers_ns + r->workers_ns,
                       sum->availability == KERF_COLLECTED ? maximum(sum->peak, r->peak) : r->peak,
                       r->high_water,
                       r->availability,
                       sum->saturated | r->saturated | saturates};
}

/* Shell's sort, which needs neither memory nor the C library. */
static void sort(uint64_t *values, uint32_t count)
{
    for (uint32_t gap = 1093; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            uint64_t value = values[i];
            uint32_t at = i;
            for (; at >= gap && values[at - gap] > value; at -= gap) {
                values[at] = values[at - gap];
            }
            values[at] = value;
        }
    }
}

static void end_interval(kerf_frames *f, const kerf_summary *last)
{
    kerf_summary s = *last;
    uint32_t count = (uint32_t)f->interval.frames;
    KERF_ASSERT(count > 0);
    sort(f->cpu_ns, count);
    s.frames = count;
    s.quiet_frames = f->interval.quiet_frames;
    s.duration_ns = f->interval.duration_ns;
    s.interval_ns = s.duration_ns / count;
    s.interval_max_ns = f->interval.interval_max_ns;
    s.cpu_ns = f->interval.cpu_ns / count;
    /* By nearest rank. */
    s.cpu_p50_ns = f->cpu_ns[(count * 50 + 99) / 100 - 1];
    s.cpu_p95_ns = f->cpu_ns[(count * 95 + 99) / 100 - 1];
    s.cpu_p99_ns = f->cpu_ns[(count * 99 + 99) / 100 - 1];
    s.cpu_max_ns = f->cpu_ns[count - 1];
    s.gpu_ns = f->interval_gpu_frames > 0 && s.gpu_availability == KERF_COLLECTED
                   ? f->interval_gpu_ns / f->interval_gpu_frames
                   : s.gpu_ns;
    bool has_memory =
        kerf_meter.host.resident_bytes && kerf_meter.host.resident_bytes(&s.memory_bytes);
    s.memory_availability = has_memory ? KERF_COLLECTED : KERF_UNAVAILABLE;
    publish(KERF_LAST_INTERVAL, &s);

    f->interval = (kerf_summary){.memory_bytes = s.memory_bytes,
                                 .memory_availability = s.memory_availability};
    f->interval_gpu_frames = f->interval_gpu_ns = 0;
    for (uint32_t slot = 0; slot < s.figure_count; slot++) {
        kerf_meter.accumulators[slot].interval = (kerf_reading){0};
    }
    for (int i = 0; i < KERF_MAX_SUBSCRIBERS; i++) {
        if (f->subscribers[i]) {
            f->subscribers[i](f->users[i], &s);
        }
    }
}

static void add_to_interval(kerf_frames *f, const kerf_summary *frame)
{
    kerf_summary *sum = &f->interval;
    for (uint32_t slot = 0; slot < frame->figure_count; slot++) {
        kerf_accumulator *accumulator = &kerf_meter.accumulators[slot];
        add_reading(&accumulator->interval, &accumulator->frame, kerf_meter.view.names[slot].kind);
    }
    KERF_ASSERT(sum->frames < KERF_INTERVAL_FRAMES);
    f->cpu_ns[sum->frames++] = frame->cpu_ns;
    sum->quiet_frames += frame->quiet_frames;
    sum->duration_ns += frame->duration_ns;
    sum->cpu_ns += frame->cpu_ns;
    sum->interval_max_ns =
        (uint64_t)maximum((int64_t)sum->interval_max_ns, (int64_t)frame->duration_ns);
    f->fps_ns += frame->duration_ns;
    if (++f->fps_frames >= FPS_FRAMES && f->fps_ns >= FPS_NS) {
        f->fps =
            (uint32_t)maximum((int64_t)(1e9 * (double)f->fps_frames / (double)f->fps_ns + 0.5), 1);
        f->fps_frames = f->fps_ns = 0;
    }
    if (sum->duration_ns >= kerf_meter.options.telemetry_ns ||
        sum->frames == KERF_INTERVAL_FRAMES) {
        end_interval(f, frame);
    }
}

/* ---- The frame ---- */

static void read_gpu(kerf_frames *f, kerf_summary *s, uint64_t flags)
{
    uint64_t reported = KERF_LOAD(&kerf_meter.gpu_frames), frames = reported - f->gpu_frames_seen;
    uint64_t total = sum_of_passes(s->figure_count);
    /* With no new frame, these are more passes of the last one. */
    f->gpu_ns = frames > 0 ? total / frames : f->gpu_ns + total;
    f->gpu_frames_seen = reported;
    f->interval_gpu_frames += frames;
    f->interval_gpu_ns += total;
    s->gpu_availability = flags & KERF_FRAME_HAS_NO_GPU ? KERF_UNAVAILABLE
                          : reported > 0                ? KERF_COLLECTED
                                                        : KERF_NOT_COLLECTED;
    s->gpu_ns = s->gpu_availability == KERF_COLLECTED ? f->gpu_ns : 0;
}

typedef struct ended_frame {
    uint64_t number, tick, flags, interval_ns, cpu_ns, queued_ns;
} ended_frame;

static kerf_summary summarise(kerf_frames *f, uint32_t count, const ended_frame *frame)
{
    const kerf_mapping *m = kerf_meter.mapping;
    kerf_summary s = {.last_frame = frame->number,
                      .frames = 1,
                      .quiet_frames = !(frame->flags & KERF_FRAME_WAS_ACTIVE),
                      .memory_bytes = f->interval.memory_bytes,
                      .unbalanced_zones = KERF_LOAD(&m->unbalanced_zones),
                      .refused_names = KERF_LOAD(&m->refused_names),
                      .refused_threads = KERF_LOAD(&m->refused_threads),
                      .memory_availability = f->interval.memory_availability,
                      .figure_count = count,
                      .level = m->level};
    s.duration_ns = s.interval_ns = s.interval_max_ns = frame->interval_ns;
    s.cpu_ns = s.cpu_p50_ns = s.cpu_p95_ns = s.cpu_p99_ns = s.cpu_max_ns = frame->cpu_ns;
    read_gpu(f, &s, frame->flags);
    return s;
}

/* Returns the thread's time in the run queue since the last reading. A reading takes
 * microseconds, so very short frames share one. A long frame always gets its own. */
static uint64_t read_queued(kerf_window_frames *window, bool is_same_thread, uint64_t interval_ns)
{
    uint64_t before = window->queued_ns;
    window->since_queued_ns += interval_ns;
    if (is_same_thread && window->since_queued_ns < QUEUE_READ_NS) {
        return 0;
    }
    window->since_queued_ns = 0;
    bool is_known = kerf_meter.host.queued_ns && kerf_meter.host.queued_ns(&window->queued_ns);
    return is_known && is_same_thread && window->queued_ns > before ? window->queued_ns - before
                                                                    : 0;
}

/* The thread's CPU time is up to date. */
static void begin_frame(kerf_window_frames *window, kerf_ring_writer *w, uint64_t tick)
{
    window->last_tick = kerf_meter.frames.last_tick = tick;
    window->thread_id = w->ring->thread_id;
    window->work = w->cpu_time.work_at_frame = w->cpu_time.work;
}

static ended_frame measure(kerf_window_frames *window, kerf_ring_writer *w)
{
    ended_frame frame = {.number = window->count++, .tick = kerf_meter_now()};
    frame.flags = kerf_change_flags(&kerf_meter.frame_flags,
                                    KERF_FRAME_WAS_ACTIVE | KERF_FRAME_ENDS_START_UP, 0);
    kerf_cpu_time_update(&w->cpu_time, frame.tick);
    /* A window's first frame begins where the last of any other ended, or at the start. */
    if (window->thread_id == 0) {
        window->last_tick = kerf_meter.frames.last_tick;
    }
    frame.interval_ns = (uint64_t)maximum(kerf_ticks_to_ns(frame.tick - window->last_tick), 0);
    /* If the frame began on another thread, this one's work counts from its own last frame. */
    bool is_same_thread = window->thread_id == w->ring->thread_id;
    int64_t earlier_work = is_same_thread ? window->work : w->cpu_time.work_at_frame;
    frame.cpu_ns = kerf_cpu_time_since(&w->cpu_time, earlier_work, frame.interval_ns);
    frame.queued_ns = read_queued(window, is_same_thread, frame.interval_ns);
    return frame;
}

/* Telemetry follows the lowest window, until that has had no frame for a whole interval. */
static bool is_to_be_followed(const kerf_frames *f, uint32_t window, uint64_t tick)
{
    int64_t undrawn_ns = kerf_ticks_to_ns(tick - f->windows[f->followed].last_tick);
    return window <= f->followed || f->windows[f->followed].count == 0 ||
           undrawn_ns > (int64_t)kerf_meter.options.telemetry_ns;
}

static void update_telemetry(kerf_frames *f, uint32_t window, const kerf_ring_writer *w,
                             const ended_frame *frame)
{
    uint32_t count = KERF_LOAD(&w->mapping->name_count);
    bool is_first_reading = f->ring && (f->ring != w->ring || f->followed != window);
    f->followed = window;
    f->ring = w->ring;
    read_times(count, w, frame->tick, is_first_reading);
    kerf_summary s = summarise(f, count, frame);
    publish(KERF_LAST_FRAME, &s);
    KERF_STORE(&kerf_meter.frame_number, frame->number + 1);
    KERF_TO_TRACY(frame());
    if (kerf_meter.host.frame_ended) {
        kerf_meter.host.frame_ended(frame->number, frame->interval_ns);
    }
    add_to_interval(f, &s);
}

/* The caller has set `is_ending_frame`. */
static void end_frame(uint32_t window, kerf_ring_writer *w)
{
    kerf_frames *f = &kerf_meter.frames;
    ended_frame frame = measure(&f->windows[window], w);
    kerf_meter_record_counters(frame.tick, frame.number % COUNTER_REPEAT_FRAMES == 0);
    const int64_t values[5] = {(int64_t)frame.number, (int64_t)frame.interval_ns,
                               (int64_t)frame.cpu_ns, (int64_t)w->ring->thread_id,
                               (int64_t)frame.queued_ns};
    kerf_write(&f->writer, kerf_event(KERF_EVENT_FRAME, (uint32_t)frame.flags, window, frame.tick),
               frame.tick, values, 5);
    if (is_to_be_followed(f, window, frame.tick)) {
        update_telemetry(f, window, w, &frame);
    }
    begin_frame(&f->windows[window], w, frame.tick);
    KERF_STORE(&kerf_meter.is_ending_frame, 0);
}

void kerf_frame_end(void)
{
    kerf_ring_writer *w = kerf_meter_writer();
    uint64_t idle = 0;
    /* If two threads end a frame at once, one of the calls does nothing. */
    if (w && KERF_COMPARE_EXCHANGE(&kerf_meter.is_ending_frame, &idle, 1)) {
        end_frame(0, w);
    }
}

/* Windows may well end their frames at once, so here a thread waits the microseconds for its turn.
 */
void kerf_window_frame_end(uint32_t window)
{
    kerf_ring_writer *w = kerf_meter_writer();
    if (w && window <= KERF_LAST_WINDOW && kerf_meter_wait_for_frame()) {
        end_frame(window, w);
    }
}

void kerf_window_closed(uint32_t window)
{
    if (window <= KERF_LAST_WINDOW && kerf_meter_wait_for_frame()) {
        kerf_meter.frames.windows[window].thread_id = 0;
        KERF_STORE(&kerf_meter.is_ending_frame, 0);
    }
}

void kerf_frame_restart(void)
{
    kerf_ring_writer *w = kerf_meter_writer();
    uint64_t idle = 0;
    if (!w || !KERF_COMPARE_EXCHANGE(&kerf_meter.is_ending_frame, &idle, 1)) {
        return;
    }
    kerf_frames *f = &kerf_meter.frames;
    uint64_t tick = kerf_meter_now();
    kerf_cpu_time_update(&w->cpu_time, tick);
    for (uint32_t slot = 0, count = KERF_LOAD(&w->mapping->name_count); slot < count; slot++) {
        if (kerf_meter.view.names[slot].kind == KERF_FIGURE_ZONE) {
            read_zone(slot, w, tick, true);
        }
    }
    f->ring = w->ring;
    for (uint32_t i = 0; i <= KERF_LAST_WINDOW; i++) {
        if (i == 0 || f->windows[i].thread_id == w->ring->thread_id) {
            read_queued(&f->windows[i], false, 0);
            begin_frame(&f->windows[i], w, tick);
        }
    }
    KERF_STORE(&kerf_meter.is_ending_frame, 0);
}

uint64_t kerf_meter_frame_number(void)
{
    return kerf_meter_is_running() ? KERF_LOAD(&kerf_meter.frame_number) : 0;
}
