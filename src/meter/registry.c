/* Lays out the meter's memory, and hands out its names, settings, subscriptions and rings.
 *
 * These are the slow paths, and they share one spin lock. The epoch counts starts and stops, and
 * is odd while the meter runs. Each thread and each call site remembers the epoch that its ring
 * or slot belongs to, so a restart invalidates them all without visiting any. */
#include "meter/cpu_time.h"

#ifdef KERF_FREESTANDING
enum { DEFAULT_NAMES = 64, DEFAULT_THREADS = 1, MAX_THREADS = 1 };
#define KERF_YIELD() ((void)0)
#else
#include "base/thread.h"
#define KERF_YIELD() kerf_thread_yield()
enum { DEFAULT_NAMES = 512, DEFAULT_THREADS = 128, MAX_THREADS = 4096 };
#endif

enum {
    MIN_EVENTS = 64,
    DEFAULT_EVENTS = 1 << 16,
    MAX_EVENTS = 1 << 26,
    CACHE_LINE = 64,
    MAX_YIELDS = 100000
};

kerf_meter_state kerf_meter;

static uint64_t reserve(kerf_mapping *plan, uint64_t bytes)
{
    uint64_t at = plan->bytes;
    plan->bytes += (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return at;
}

/* The accounts come straight after the header. */
static void lay_out(kerf_mapping *plan)
{
    uint64_t names = plan->name_capacity;
    plan->bytes = 0;
    reserve(plan, sizeof(kerf_mapping) + names * sizeof(kerf_accumulator));
    plan->names_at = reserve(plan, names * sizeof(kerf_name));
    for (int period = 0; period < 2; period++) {
        plan->totals_at[period] = reserve(plan, sizeof(kerf_totals) + names * sizeof(kerf_reading));
    }
    plan->rings_at = reserve(plan, sizeof(kerf_ring) + names * sizeof(kerf_zone_total) +
                                       (uint64_t)plan->ring_events * sizeof(uint64_t));
    plan->ring_bytes = plan->bytes - plan->rings_at;
    plan->bytes = plan->rings_at + plan->ring_capacity * plan->ring_bytes;
}

static kerf_status fill_defaults(kerf_meter_options *o)
{
    o->max_names = o->max_names ? o->max_names : DEFAULT_NAMES;
    o->max_threads = o->max_threads ? o->max_threads : o->memory ? 1 : DEFAULT_THREADS;
    o->ring_events = o->ring_events ? o->ring_events : o->memory ? MAX_EVENTS : DEFAULT_EVENTS;
    o->telemetry_ns = o->telemetry_ns ? o->telemetry_ns : 500000000;
    o->clock_bits = o->clock_bits ? o->clock_bits : 64;
    if (o->max_names > 1 << KERF_NAME_BITS || o->max_threads > MAX_THREADS ||
        o->ring_events > MAX_EVENTS) {
        return KERF_TOO_LARGE;
    }
    bool is_valid = (uintptr_t)o->memory % 8 == 0 && o->clock_bits >= 16 && o->clock_bits <= 64 &&
                    (!o->clock || o->ticks_per_second > 0);
    return is_valid ? KERF_OK : KERF_BAD_ARGUMENT;
}

kerf_status kerf_meter_plan(kerf_meter_options *o, kerf_mapping *plan)
{
    kerf_status status = fill_defaults(o);
    if (status != KERF_OK) {
        return status;
    }
    *plan = (kerf_mapping){.version = KERF_LAYOUT_VERSION,
                           .name_capacity = o->max_names,
                           .ring_capacity = o->max_threads + 1,
                           .ring_events = MIN_EVENTS,
                           .ticks_per_second = o->ticks_per_second};
    while (plan->ring_events < o->ring_events) {
        plan->ring_events *= 2;
    }
    for (lay_out(plan); o->memory && plan->bytes > o->memory_bytes; lay_out(plan)) {
        plan->ring_events /= 2;
        if (plan->ring_events < MIN_EVENTS) {
            return KERF_NO_MEMORY;
        }
    }
    return plan->bytes <= SIZE_MAX / 2 ? KERF_OK : KERF_NO_MEMORY;
}

void kerf_meter_lock(void)
{
    for (uint32_t unlocked = 0; !KERF_COMPARE_EXCHANGE(&kerf_meter.lock, &unlocked, 1);
         unlocked = 0) {
        KERF_YIELD();
    }
}

void kerf_meter_unlock(void)
{
    KERF_ASSERT(KERF_LOAD(&kerf_meter.lock) == 1);
    KERF_STORE(&kerf_meter.lock, 0);
}

uint64_t kerf_meter_now(void)
{
    const kerf_meter_options *o = &kerf_meter.options;
    if (!o->clock) {
        return KERF_CYCLES();
    }
    if (o->clock_bits == 64) {
        return o->clock(o->clock_user);
    }
    /* Extends a narrow clock to 64 bits. The last value is loaded before the clock is read. In
     * the other order, a thread that was delayed between the two would see time go back, and
     * take it for a wrap. */
    uint64_t last = KERF_LOAD(&kerf_meter.long_tick), now;
    do {
        now = last + ((o->clock(o->clock_user) - last) & ((UINT64_C(1) << o->clock_bits) - 1));
    } while (!KERF_COMPARE_EXCHANGE(&kerf_meter.long_tick, &last, now));
    return now;
}

/* ---- Names ---- */

/* How much of a text fits an array, without cutting a UTF-8 character in two. */
static size_t fitting_length(const char *text, size_t size)
{
    size_t length = 0;
    while (length + 1 < size && text[length]) {
        length++;
    }
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

static void copy_text(char *to, size_t size, const char *text)
{
    for (size_t i = 0, length = fitting_length(text, size); i < size; i++) {
        to[i] = (char)(i < length ? text[i] : 0);
    }
}

bool kerf_is_same_text(const char *stored, size_t size, const char *text)
{
    size_t length = fitting_length(text, size), same = 0;
    while (same < length && stored[same] == text[same]) {
        same++;
    }
    return same == length && stored[length] == 0;
}

static uint32_t find_or_add(uint32_t kind, const char *text, const char *tag)
{
    kerf_mapping *m = kerf_meter.mapping;
    kerf_name *names = kerf_mapping_names(m);
    for (uint32_t slot = 1; slot < m->name_count; slot++) {
        const kerf_name *name = &names[slot];
        if (name->kind == kind && kerf_is_same_text(name->text, sizeof name->text, text) &&
            kerf_is_same_text(name->tag, sizeof name->tag, tag)) {
            return slot;
        }
    }
    uint32_t owner = kind == KERF_FIGURE_ZONE ? find_or_add(KERF_FIGURE_OWNER, tag, "") : 0;
    uint32_t slot = m->name_count;
    if (slot == m->name_capacity) {
        kerf_increment(&m->refused_names, kind != KERF_FIGURE_OWNER);
        return 0;
    }
    names[slot].kind = kind;
    names[slot].owner = owner;
    copy_text(names[slot].text, sizeof names->text, text);
    copy_text(names[slot].tag, sizeof names->tag, tag);
    KERF_STORE(&m->name_count, slot + 1);
    return slot;
}

uint32_t kerf_meter_slot(uint32_t kind, const char *text, const char *tag)
{
    kerf_meter_lock();
    uint32_t slot = kerf_meter_is_running() ? find_or_add(kind, text, tag) : 0;
    kerf_meter_unlock();
    return slot;
}

static void store_setting(kerf_mapping *m, kerf_setting *place, const char *key, const char *value)
{
    kerf_setting words;
    copy_text((char *)words.key, sizeof words.key, key);
    copy_text((char *)words.value, sizeof words.value, value);
    KERF_STORE(&m->settings_sequence, m->settings_sequence + 1);
    for (size_t i = 0; i < sizeof words.value / 8; i++) {
        KERF_STORE(&place->key[i / 2], words.key[i / 2]);
        KERF_STORE(&place->value[i], words.value[i]);
    }
    KERF_STORE(&m->settings_sequence, m->settings_sequence + 1);
}

void kerf_meter_set(const char *key, const char *value)
{
    kerf_meter_lock();
    for (int i = 0; i < KERF_MAX_SETTINGS && kerf_meter_is_running() && key && *key && value; i++) {
        kerf_setting *setting = &kerf_meter.mapping->settings[i];
        bool is_same_key = kerf_is_same_text((const char *)setting->key, sizeof setting->key, key);
        if (is_same_key &&
            kerf_is_same_text((const char *)setting->value, sizeof setting->value, value)) {
            break;
        }
        if (is_same_key || setting->key[0] == 0) {
            store_setting(kerf_meter.mapping, setting, key, value);
            break;
        }
    }
    kerf_meter_unlock();
}

/* ---- Subscribers ---- */

kerf_status kerf_meter_subscribe(kerf_subscriber *subscriber, void *user)
{
    kerf_frames *f = &kerf_meter.frames;
    if (!subscriber || !kerf_meter_is_running()) {
        return KERF_BAD_ARGUMENT;
    }
    for (int i = 0; i < KERF_MAX_SUBSCRIBERS; i++) {
        if (!f->subscribers[i]) {
            f->subscribers[i] = subscriber;
            f->users[i] = user;
            return KERF_OK;
        }
    }
    return KERF_TOO_LARGE;
}

void kerf_meter_unsubscribe(kerf_subscriber *subscriber, void *user)
{
    kerf_frames *f = &kerf_meter.frames;
    for (int i = 0; i < KERF_MAX_SUBSCRIBERS; i++) {
        if (f->subscribers[i] == subscriber && f->users[i] == user) {
            f->subscribers[i] = NULL;
        }
    }
}

/* ---- Rings ---- */

static void bind_ring(kerf_ring_writer *w, uint32_t index)
{
    kerf_mapping *m = kerf_meter.mapping;
    kerf_ring *ring = kerf_view_ring(&kerf_meter.view, index);
    *w = (kerf_ring_writer){.epoch = w->epoch,
                            .mask = m->ring_events - 1,
                            .is_on_fast_path = !kerf_meter.options.clock,
                            .uses_cycles = !kerf_meter.options.clock,
                            .head = ring->head,
                            .ring = ring,
                            .events = (uint64_t *)(kerf_ring_totals(ring) + m->name_capacity),
                            .mapping = m,
                            .accumulators = kerf_meter.accumulators};
}

/* Finds a ring that a thread has released, or else adds one. 0: there is none left. */
static uint32_t find_ring(kerf_mapping *m)
{
    uint32_t index = 1;
    while (index < m->ring_count && KERF_LOAD(&kerf_view_ring(&kerf_meter.view, index)->is_taken)) {
        index++;
    }
    if (index == m->ring_count) {
        bool (*prepare)(void *, size_t) = kerf_meter.host.prepare;
        if (index == m->ring_capacity ||
            (prepare &&
             !prepare(kerf_view_ring(&kerf_meter.view, index), kerf_meter.view.ring_bytes))) {
            kerf_increment(&m->refused_threads, 1);
            return 0;
        }
        KERF_STORE(&m->ring_count, index + 1);
    }
    return index;
}

void kerf_meter_attach(kerf_ring_writer *w)
{
    const kerf_host *host = &kerf_meter.host;
    kerf_meter_release(w);
    /* This comes first, so that any zone within the host's calls finds a thread with no ring,
     * and does not recurse. */
    *w = (kerf_ring_writer){.epoch = KERF_LOAD(&kerf_meter.epoch)};
    if (!(w->epoch & 1)) {
        return;
    }
    kerf_meter_lock();
    uint32_t index = KERF_LOAD(&kerf_meter.epoch) == w->epoch ? find_ring(kerf_meter.mapping) : 0;
    if (index > 0) {
        if (host->watch_thread) {
            host->watch_thread();
        }
        bind_ring(w, index);
        w->reference_count = host->reference_count;
        if (w->reference_count) {
            kerf_increment(w->reference_count, 1);
        }
        int64_t id = host->thread_id ? (int64_t)host->thread_id() : 1;
        KERF_STORE(&w->ring->is_taken, 1);
        KERF_STORE(&w->ring->thread_id, (uint64_t)id);
        KERF_STORE(&w->ring->thread_name, 0);
        uint64_t tick = kerf_meter_now();
        kerf_write(w, kerf_event(KERF_EVENT_THREAD, 0, 0, tick), tick, &id, 1);
        kerf_cpu_time_begin(&w->cpu_time, tick);
    }
    kerf_meter_unlock();
}

void kerf_meter_release(kerf_ring_writer *w)
{
    /* The memory of an earlier start may have been the caller's, and be gone. */
    if (w->ring && w->epoch == KERF_LOAD(&kerf_meter.epoch)) {
        KERF_STORE(&w->ring->is_taken, 0);
    }
    if (w->reference_count) {
        kerf_increment(w->reference_count, (uint64_t)-1);
    }
    w->reference_count = NULL;
    w->ring = NULL;
    w->is_on_fast_path = false;
}

/* ---- Starting and stopping ---- */

/* The start is `ago_ns` before now, or as far back as the clock goes. */
static void set_start(kerf_mapping *m, uint64_t ago_ns)
{
    uint64_t now = kerf_meter_now();
    double ticks = (double)ago_ns / kerf_meter.ns_per_tick;
    uint64_t ago = ticks < (double)now ? (uint64_t)ticks : now;
    uint64_t back_ns = (uint64_t)kerf_ticks_to_ns(ago);
    m->start_tick = now - ago;
    m->start_ns -= back_ns < m->start_ns ? back_ns : m->start_ns;
}

void kerf_meter_open(const kerf_meter_options *options, const kerf_mapping *plan, void *memory,
                     const kerf_host *host)
{
    kerf_mapping *m = memory;
    kerf_meter_lock();
    KERF_ASSERT(!kerf_meter_is_running());
    KERF_ASSERT((plan->ring_events & (plan->ring_events - 1)) == 0);
    *m = *plan;
    m->name_count = m->ring_count = 1;
    kerf_mapping_names(m)->kind = KERF_NO_NAME;
    copy_text(kerf_mapping_names(m)->text, KERF_NAME_BYTES, "(no room for the name)");
    kerf_meter.options = *options;
    kerf_meter.host = *host;
    kerf_meter.mapping = m;
    kerf_meter.accumulators = (kerf_accumulator *)(m + 1);
    kerf_meter.ns_per_tick = 1e9 / (double)m->ticks_per_second;
    kerf_meter.frame_number = kerf_meter.frame_flags = kerf_meter.long_tick = 0;
    KERF_STORE(&kerf_meter.is_ending_frame, 0);
    kerf_meter.gpu_frames = kerf_meter.last_gpu_frame = 0;
    set_start(m, options->start_up_ns);
    kerf_meter.frames = (kerf_frames){.last_tick = m->start_tick};
    KERF_STORE(&m->magic, KERF_METER_MAGIC);
    kerf_view_open(&kerf_meter.view, m, (size_t)m->bytes);
    bind_ring(&kerf_meter.frames.writer, 0);
    KERF_STORE(&kerf_meter.epoch, kerf_meter.epoch + 1);
    kerf_meter_unlock();
}

bool kerf_meter_wait_for_frame(void)
{
    for (int i = 0; i < MAX_YIELDS && kerf_meter_is_running(); i++) {
        uint64_t idle = 0;
        if (KERF_COMPARE_EXCHANGE(&kerf_meter.is_ending_frame, &idle, 1)) {
            return true;
        }
        KERF_YIELD();
    }
    return false;
}

void kerf_meter_close(void)
{
    kerf_meter_wait_for_frame(); /* exit may come from any thread */
    kerf_meter_lock();
    if (kerf_meter_is_running()) {
        kerf_meter_record_counters(kerf_meter_now(), false);
        KERF_STORE(&kerf_meter.epoch, kerf_meter.epoch + 1);
        KERF_STORE(&kerf_meter.mapping->has_stopped, 1);
    }
    kerf_meter_unlock();
}
