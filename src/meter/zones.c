/* The hot path: the functions that the meter's macros call.
 *
 * Each thread writes to a ring of its own, so a zone takes no lock and no atomic
 * read-modify-write. It reads the cycle counter, appends one word to the ring, and updates the
 * thread's stack of open zones. A call site caches the slot of its name together with the epoch,
 * so the name is looked up once for each start of the meter. Counters are shared among threads,
 * and are updated by compare-and-swap loops. layout.h explains the memory ordering. */
#include "meter/cpu_time.h"

#include "base/system.h"

#ifdef KERF_FREESTANDING
static kerf_ring_writer own_writer;
#else
static _Thread_local kerf_ring_writer own_writer;
#endif

static inline kerf_ring_writer *writer(void)
{
    kerf_ring_writer *w = &own_writer;
    if (w->epoch != KERF_LOAD(&kerf_meter.epoch)) {
        KERF_TO_TRACY(end(0)); /* the meter has forgotten them, and Tracy has not */
        kerf_meter_attach(w);
    }
    return w->ring ? w : NULL;
}

kerf_ring_writer *kerf_meter_writer(void)
{
    return writer();
}

static inline uint64_t now(const kerf_ring_writer *w)
{
    return KERF_HAS_CYCLES && w->uses_cycles ? KERF_CYCLES() : kerf_meter_now();
}

/* Once a recorder has read the ring, its cache lines are shared, and the next store to each
 * would stall. This asks for ownership of a line ahead of time. It is assembly because compilers
 * emit `prefetchw` only when told of a newer processor. */
static inline void prefetch_for_write(const kerf_ring_writer *w)
{
    enum { EVENTS_AHEAD = 64 };
    const uint64_t *later = &w->events[(w->head + EVENTS_AHEAD) & w->mask];
#if KERF_HAS_CYCLES && defined(__x86_64__) && defined(__GNUC__)
    __asm__("prefetchw %0" : : "m"(*later));
#elif defined(__GNUC__)
    __builtin_prefetch(later, 1);
#else
    (void)later;
#endif
}

/* This bit is set in the cached slot of a wait zone. It puts the slot out of range, so the fast
 * path rejects it with no further test. */
#define IS_WAIT (UINT32_C(1) << 31)

/* A site's key is its slot, XOR the epoch shifted above it. If the key is from another epoch,
 * high bits remain and the result is out of range. */
static inline uint32_t cached_slot(const kerf_ring_writer *w, const kerf_site *site)
{
    return KERF_LOAD(&site->key) ^ w->epoch << KERF_NAME_BITS;
}

/* The site's slot, with IS_WAIT if that applies. */
static inline uint32_t resolve(const kerf_ring_writer *w, kerf_site *site)
{
    uint32_t slot = cached_slot(w, site);
    if ((slot & ~IS_WAIT) >> KERF_NAME_BITS) {
        slot = kerf_meter_slot(site->kind, site->name, site->tag);
        /* A slot from a later start might lie beyond this writer's tables. */
        slot = KERF_LOAD(&kerf_meter.epoch) == w->epoch ? slot : 0;
        if (site->kind == KERF_FIGURE_ZONE &&
            kerf_is_same_text(KERF_WAIT, KERF_NAME_BYTES, site->tag)) {
            slot |= IS_WAIT;
        }
        KERF_STORE(&site->key, w->epoch << KERF_NAME_BITS ^ slot);
    }
    return slot;
}

static inline uint32_t slot_of(const kerf_ring_writer *w, kerf_site *site)
{
    return resolve(w, site) & ~IS_WAIT;
}

/* ---- Zones ----
 * The fast path makes no call but at its very end, and so saves no register. A wait zone and the
 * zones within it take the slow path, since they start or stop the thread's CPU time. */

static inline bool can_take_fast_path(const kerf_ring_writer *w)
{
    return KERF_HAS_CYCLES && w->epoch == KERF_LOAD(&kerf_meter.epoch) && w->is_on_fast_path;
}

KERF_NOT_INLINED static void note_long_gap(kerf_ring_writer *w, uint64_t tick)
{
    kerf_cpu_time_anchor(&w->cpu_time, tick);
}

KERF_NOT_INLINED static void note_long_zone(kerf_ring_writer *w, uint64_t tick)
{
    const kerf_open_zone *zone = &w->ring->open[0];
    const int64_t off = kerf_cpu_time_off_in_zone(&w->cpu_time, zone->start, tick);
    kerf_write(w, kerf_event(KERF_EVENT_SPAN, 0, (uint32_t)zone->name, tick), tick, &off, 1);
}

static inline void open_zone(kerf_ring_writer *w, uint32_t slot, uint64_t tick)
{
    kerf_ring *ring = w->ring;
    uint32_t depth = w->depth++;
    kerf_open_zone *zone = &ring->open[depth];
    kerf_write(w, kerf_event(KERF_EVENT_BEGIN, depth, slot, tick), tick, NULL, 0);
    zone->inner = 0;
    KERF_STORE(&zone->start, tick);
    KERF_STORE(&zone->name, slot);
    KERF_STORE(&ring->depth, depth + 1);
    if (depth == 0 && tick - w->cpu_time.zone_tick > w->cpu_time.long_ticks) {
        note_long_gap(w, tick);
    }
}

static inline void close_zone(kerf_ring_writer *w, uint64_t tick)
{
    kerf_ring *ring = w->ring;
    uint32_t depth = --w->depth;
    kerf_open_zone *zone = &ring->open[depth];
    uint64_t length = tick - zone->start, slot = zone->name;
    prefetch_for_write(w);
    kerf_write(w, kerf_event(KERF_EVENT_END, depth, (uint32_t)slot, tick), tick, NULL, 0);
    kerf_zone_total *total = &kerf_ring_totals(ring)[slot];
    KERF_STORE(&total->count, total->count + 1);
    KERF_STORE(&total->total, total->total + length);
    KERF_STORE(&total->self, total->self + length - zone->inner);
    KERF_STORE(&ring->depth, depth);
    KERF_TO_TRACY(end(depth));
    if (depth > 0) {
        zone[-1].inner += length;
    } else {
        w->cpu_time.zone_tick = tick;
        if (length > w->cpu_time.long_ticks) {
            note_long_zone(w, tick);
        }
    }
}

/* The thread is waiting while its innermost zone is a wait zone. */
static void note_waits(kerf_ring_writer *w, uint64_t open_waits, uint64_t tick)
{
    KERF_ASSERT(w->depth <= KERF_MAX_ZONE_DEPTH);
    w->open_waits = open_waits;
    w->is_on_fast_path = w->uses_cycles && open_waits == 0;
    kerf_cpu_time_set_waiting(&w->cpu_time, tick, w->depth > 0 && open_waits >> (w->depth - 1));
}

KERF_NOT_INLINED static void begin_zone_slow_path(kerf_site *site)
{
    kerf_ring_writer *w = writer();
    if (w && w->depth >= KERF_MAX_ZONE_DEPTH) {
        KERF_STORE(&w->ring->depth, ++w->depth);
    } else if (w) {
        uint32_t resolved = resolve(w, site), slot = resolved & ~IS_WAIT;
        uint64_t wait_bit = (uint64_t)(resolved != slot) << w->depth;
        KERF_TO_TRACY(begin(site, slot, w->depth));
        uint64_t tick = now(w);
        open_zone(w, slot, tick);
        note_waits(w, w->open_waits | wait_bit, tick);
    }
}

KERF_NOT_INLINED static void end_zone_slow_path(void)
{
    kerf_ring_writer *w = writer();
    if (w && w->depth == 0) {
        kerf_increment(&w->mapping->unbalanced_zones, 1);
    } else if (w && w->depth > KERF_MAX_ZONE_DEPTH) {
        KERF_STORE(&w->ring->depth, --w->depth);
    } else if (w) {
        uint64_t tick = now(w);
        close_zone(w, tick);
        note_waits(w, w->open_waits & ~(UINT64_C(1) << w->depth), tick);
    }
}

void kerf_zone_begin(kerf_site *site)
{
    kerf_ring_writer *w = &own_writer;
    uint32_t slot = cached_slot(w, site);
    if (can_take_fast_path(w) && w->depth < KERF_MAX_ZONE_DEPTH && slot >> KERF_NAME_BITS == 0) {
        KERF_TO_TRACY(begin(site, slot, w->depth));
        open_zone(w, slot, KERF_CYCLES());
    } else {
        begin_zone_slow_path(site);
    }
}

void kerf_zone_end(void)
{
    kerf_ring_writer *w = &own_writer;
    if (can_take_fast_path(w) && w->depth - 1 < KERF_MAX_ZONE_DEPTH) {
        close_zone(w, KERF_CYCLES());
    } else {
        end_zone_slow_path();
    }
}

void kerf_meter_detach(void)
{
    kerf_ring_writer *w = &own_writer;
    if (w->ring && w->epoch == KERF_LOAD(&kerf_meter.epoch)) {
        kerf_increment(&w->mapping->unbalanced_zones, w->depth);
        for (uint32_t open = w->depth; open > 0; open--) {
            kerf_zone_end();
        }
    }
    KERF_TO_TRACY(end(0));
    kerf_meter_release(w);
}

void kerf_meter_name_thread(const char *name)
{
    kerf_ring_writer *w = writer();
    if (w && name) {
        uint32_t slot = kerf_meter_slot(KERF_THREAD_NAME, name, "");
        int64_t id = (int64_t)w->ring->thread_id;
        uint64_t tick = now(w);
        KERF_STORE(&w->ring->thread_name, slot);
        kerf_write(w, kerf_event(KERF_EVENT_THREAD, 0, slot, tick), tick, &id, 1);
    }
}

/* ---- Counters ---- */

static int64_t clamped(int64_t value, int64_t limit)
{
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* Returns what the sum would have been. */
static int64_t add_saturating(int64_t *sum, int64_t amount)
{
    amount = clamped(amount, 4 * KERF_MAX_COUNT);
    int64_t old = KERF_LOAD(sum);
    while (!KERF_COMPARE_EXCHANGE(sum, &old, clamped(old + amount, KERF_MAX_COUNT))) {
    }
    return old + amount;
}

static void note_value(kerf_accumulator *accumulator, const kerf_site *site, int64_t wanted)
{
    int64_t value = clamped(wanted, KERF_MAX_COUNT), peak = KERF_LOAD(&accumulator->peak);
    bool is_first = !(KERF_LOAD(&accumulator->flags) & KERF_HAS_VALUE);
    while (site->kind == KERF_FIGURE_GAUGE && (value > peak || (is_first && peak == 0)) &&
           !KERF_COMPARE_EXCHANGE(&accumulator->peak, &peak, value)) {
    }
    kerf_change_flags(&accumulator->flags, KERF_COUNTER_IS_UNAVAILABLE,
                      KERF_HAS_VALUE | (value != wanted ? KERF_COUNTER_SATURATED : 0));
    KERF_TO_TRACY(plot(site, value));
}

void kerf_counter_add(kerf_site *site, int64_t amount)
{
    kerf_ring_writer *w = writer();
    if (w) {
        kerf_accumulator *accumulator = &w->accumulators[slot_of(w, site)];
        note_value(accumulator, site, add_saturating(&accumulator->value, amount));
    }
}

void kerf_counter_set(kerf_site *site, int64_t value)
{
    kerf_ring_writer *w = writer();
    if (w) {
        kerf_accumulator *accumulator = &w->accumulators[slot_of(w, site)];
        KERF_STORE(&accumulator->value, clamped(value, KERF_MAX_COUNT));
        note_value(accumulator, site, value);
    }
}

void kerf_counter_unavailable(kerf_site *site)
{
    kerf_ring_writer *w = writer();
    if (w) {
        kerf_change_flags(&w->accumulators[slot_of(w, site)].flags, 0, KERF_COUNTER_IS_UNAVAILABLE);
    }
}

/* ---- Spans, passes and marks ---- */

uint64_t kerf_span_begin(void)
{
    kerf_ring_writer *w = writer();
    return w ? now(w) + 1 : 0; /* 0 stands for one that began before the meter did */
}

static void add_duration(kerf_accumulator *accumulator, int64_t nanoseconds)
{
    add_saturating(&accumulator->value, nanoseconds);
    add_saturating(&accumulator->count, 1);
}

void kerf_span_end(kerf_site *site, uint64_t start)
{
    kerf_ring_writer *w = writer();
    if (w && start > w->mapping->start_tick) {
        uint32_t slot = slot_of(w, site);
        uint64_t tick = now(w);
        int64_t length = tick >= start ? clamped((int64_t)(tick - start + 1), KERF_MAX_COUNT) : 0;
        kerf_write(w, kerf_event(KERF_EVENT_SPAN, 0, slot, tick), tick, &length, 1);
        add_duration(&w->accumulators[slot], kerf_ticks_to_ns((uint64_t)length));
    }
}

void kerf_note(const char *text)
{
    kerf_site site = {text ? text : "", KERF_NOTE_TAG, KERF_FIGURE_SPAN, 0};
    kerf_span_end(&site, kerf_span_begin());
}

void kerf_gpu_pass(kerf_site *site, uint64_t frame, uint64_t nanoseconds)
{
    kerf_ring_writer *w = writer();
    if (!w || frame > KERF_MAX_COUNT || nanoseconds > KERF_MAX_COUNT) {
        return;
    }
    uint32_t slot = slot_of(w, site);
    uint64_t tick = now(w), last = KERF_LOAD(&kerf_meter.last_gpu_frame);
    const int64_t values[2] = {(int64_t)frame, (int64_t)nanoseconds};
    kerf_write(w, kerf_event(KERF_EVENT_GPU, 0, slot, tick), tick, values, 2);
    add_duration(&w->accumulators[slot], values[1]);
    if (last <= frame && KERF_COMPARE_EXCHANGE(&kerf_meter.last_gpu_frame, &last, frame + 1)) {
        kerf_increment(&kerf_meter.gpu_frames, 1);
    }
    kerf_change_flags(&kerf_meter.frame_flags, KERF_FRAME_HAS_NO_GPU, 0);
}

void kerf_frame_mark(int mark)
{
    if (writer()) {
        kerf_change_flags(&kerf_meter.frame_flags, 0,
                          mark == KERF_MARK_ACTIVE    ? KERF_FRAME_WAS_ACTIVE
                          : mark == KERF_MARK_STARTED ? KERF_FRAME_ENDS_START_UP
                                                      : KERF_FRAME_HAS_NO_GPU);
    }
}
