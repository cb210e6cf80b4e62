/* Turns the contents of the meter's rings into the blocks of a capture.
 *
 * The collector is the consumer of each ring, but the producer does not know of it and never
 * waits. So it reads optimistically. It copies a batch of words, and then loads `head` again. A
 * writer stores up to 1 + KERF_MAX_VALUES words before it advances `head`, so a word is known to
 * be intact only if it lies within the ring's capacity, less that many, of `head`. Older words
 * are dropped and counted as lost. If a copied word came from a later lap, the acquire load that
 * read it also made the earlier advance of `head` visible, so the second check cannot miss it.
 *
 * An event holds only the low 43 bits of its time. The rest comes from the ring's `last_tick`.
 *
 * The memory may belong to another process, which may have corrupted it. Nothing read from it is
 * trusted as a size or an index. */
#include "meter/capture.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, RECORD_BYTES = 256, BATCH = 2048 };

typedef struct cursor {
    uint64_t next; /* event */
    uint64_t thread_id, thread_name;
} cursor;

typedef struct payload {
    uint32_t size;
    uint8_t bytes[BLOCK_BYTES + RECORD_BYTES];
} payload;

struct kerf_collector {
    kerf_view view;
    kerf_block_sink *sink;
    void *user;
    uint64_t start_tick, start_ns;
    double ns_per_tick;
    uint32_t names_sent;
    uint64_t settings_sent, lost;
    const cursor *current_thread; /* whose thread the block last named */
    uint64_t last_ns;
    payload events, other;
    uint64_t batch[BATCH];
    cursor cursors[];
};

static void put_number(payload *p, uint64_t number)
{
    p->size += kerf_encode_number(p->bytes + p->size, number);
}

static void put_signed(payload *p, uint64_t bits)
{
    put_number(p, kerf_zigzag(bits));
}

static void put_text(payload *p, const char *text, size_t size)
{
    size_t length = strnlen(text, size - 1);
    memcpy(p->bytes + p->size, text, length);
    p->size += (uint32_t)length;
    p->bytes[p->size++] = 0;
}

static void send(kerf_collector *c, kerf_block_type type, payload *p)
{
    KERF_ASSERT(p->size <= sizeof p->bytes);
    if (p->size > 0) {
        c->sink(c->user, type, p->bytes, p->size);
    }
    p->size = 0;
}

/* ---- Names and info ---- */

static void send_names(kerf_collector *c)
{
    uint32_t count = KERF_LOAD(&c->view.mapping->name_count);
    for (; c->names_sent < KERF_MIN(count, c->view.name_capacity); c->names_sent++) {
        const kerf_name *name = &c->view.names[c->names_sent];
        put_number(&c->other, c->names_sent);
        put_number(&c->other, name->kind);
        put_text(&c->other, name->text, sizeof name->text);
        put_text(&c->other, name->tag, sizeof name->tag);
        if (c->other.size >= BLOCK_BYTES) {
            send(c, KERF_BLOCK_NAMES, &c->other);
        }
    }
    send(c, KERF_BLOCK_NAMES, &c->other);
}

static void put_info(kerf_collector *c, const char *key, const char *value)
{
    put_text(&c->other, key, RECORD_BYTES);
    put_text(&c->other, value, RECORD_BYTES);
}

static void put_count(kerf_collector *c, const char *key, uint64_t count)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRIu64, count);
    put_info(c, key, text);
}

/* This is the reader's side of a sequence lock. Settings that are being changed are sent at the
 * next flush. */
static void send_settings(kerf_collector *c)
{
    const kerf_mapping *m = c->view.mapping;
    uint64_t sequence = KERF_LOAD(&m->settings_sequence);
    if (sequence == c->settings_sent || sequence % 2) {
        return;
    }
    kerf_setting settings[KERF_MAX_SETTINGS];
    kerf_load_words(settings, m->settings, sizeof settings);
    if (KERF_LOAD(&m->settings_sequence) != sequence) {
        return;
    }
    for (const kerf_setting *s = settings; s < settings + KERF_MAX_SETTINGS && s->key[0]; s++) {
        put_text(&c->other, "setting.", RECORD_BYTES);
        c->other.size--;
        put_text(&c->other, (const char *)s->key, sizeof s->key);
        put_text(&c->other, (const char *)s->value, sizeof s->value);
    }
    send(c, KERF_BLOCK_INFO, &c->other);
    c->settings_sent = sequence;
}

void kerf_collector_resend_metadata(kerf_collector *c)
{
    const kerf_mapping *m = c->view.mapping;
    put_count(c, "pid", m->process_id);
    put_info(c, "level", m->level >= KERF_METER_DETAIL ? "detail" : "release");
    put_info(c, "instrumented", m->is_instrumented ? "true" : "false");
    put_count(c, "start_ns", c->start_ns);
    put_count(c, "meter_version", m->version);
    send(c, KERF_BLOCK_INFO, &c->other);
    c->settings_sent = c->names_sent = 0;
    send_settings(c);
    send_names(c);
}

void kerf_collector_flush(kerf_collector *c)
{
    if (c->names_sent == 0) {
        kerf_collector_resend_metadata(c);
    }
    send_settings(c);
    send_names(c);
    send(c, KERF_BLOCK_EVENTS, &c->events);
    c->current_thread = NULL;
    c->last_ns = 0;
}

/* ---- Records ---- */

static void begin_record(kerf_collector *c, const cursor *thread, uint32_t tag)
{
    payload *p = &c->events;
    if (p->size >= BLOCK_BYTES) {
        kerf_collector_flush(c);
    }
    if (c->current_thread != thread) {
        p->bytes[p->size++] = KERF_RECORD_THREAD;
        put_number(p, thread->thread_id);
        put_number(p, thread->thread_name);
        c->current_thread = thread;
    }
    p->bytes[p->size++] = (uint8_t)tag;
}

static uint64_t to_ns(const kerf_collector *c, uint64_t ticks)
{
    double ns = (double)(int64_t)ticks * c->ns_per_tick + 0.5;
    return fabs(ns) < 0x1p62 ? (uint64_t)(int64_t)ns : 0;
}

static void put_time(kerf_collector *c, uint64_t tick)
{
    uint64_t ns = c->start_ns + to_ns(c, tick - c->start_tick);
    put_signed(&c->events, ns - c->last_ns);
    c->last_ns = ns;
}

static uint64_t sign_extended(uint64_t bits, int width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return ((bits & (2 * sign - 1)) ^ sign) - sign;
}

/* `event` is followed by its values. */
static void put_event(kerf_collector *c, cursor *thread, const uint64_t *event,
                      uint32_t value_count, uint64_t last_tick)
{
    static const uint8_t tags[] = {KERF_RECORD_BEGIN, KERF_RECORD_END, KERF_RECORD_THREAD,
                                   KERF_RECORD_SPAN,  KERF_RECORD_GPU, KERF_RECORD_COUNTER,
                                   KERF_RECORD_FRAME};
    kerf_event_kind kind = (kerf_event_kind)(*event >> KERF_KIND_SHIFT);
    uint32_t name = *event >> KERF_TICK_BITS & ((1 << KERF_NAME_BITS) - 1);
    uint32_t detail = *event >> (KERF_TICK_BITS + KERF_NAME_BITS) & 63;
    if (kind == KERF_EVENT_THREAD) {
        thread->thread_id = sign_extended(event[1], KERF_KIND_SHIFT);
        thread->thread_name = name;
        c->current_thread = NULL;
        return;
    }
    uint32_t tag = kind == KERF_EVENT_FRAME && name > 0 ? KERF_RECORD_WINDOW_FRAME : tags[kind];
    begin_record(c, thread, tag + (kind <= KERF_EVENT_END ? detail : 0));
    if (tag != KERF_RECORD_FRAME) {
        put_number(&c->events, name);
    }
    put_time(c, last_tick - sign_extended(last_tick - *event, KERF_TICK_BITS));
    if (kind >= KERF_EVENT_COUNTER) {
        put_number(&c->events, detail);
    }
    for (uint32_t i = 1; i <= value_count; i++) {
        uint64_t value = sign_extended(event[i], KERF_KIND_SHIFT);
        if (kind == KERF_EVENT_COUNTER) {
            put_signed(&c->events, value);
        } else {
            put_number(&c->events, kind == KERF_EVENT_SPAN ? to_ns(c, value) : value);
        }
    }
}

/* Returns how many words of the batch it has used. An event whose values run past the end is
 * left for the next batch. */
static uint32_t put_batch(kerf_collector *c, cursor *thread, uint32_t first, uint32_t count,
                          uint64_t last_tick)
{
    static const uint8_t value_counts[8] = {[KERF_EVENT_THREAD] = 1,
                                            [KERF_EVENT_SPAN] = 1,
                                            [KERF_EVENT_GPU] = 2,
                                            [KERF_EVENT_COUNTER] = 2,
                                            [KERF_EVENT_FRAME] = 5};
    while (first < count) {
        uint64_t kind = c->batch[first] >> KERF_KIND_SHIFT;
        if (first + value_counts[kind] >= count) {
            break;
        }
        if (kind != KERF_EVENT_VALUE) {
            put_event(c, thread, &c->batch[first], value_counts[kind], last_tick);
        }
        first += 1u + value_counts[kind];
    }
    return first;
}

/* Skips what the writer has overwritten, or may be overwriting now. Returns how much that is. */
static uint64_t skip_lost(kerf_collector *c, const kerf_ring *ring, cursor *thread)
{
    uint64_t waiting = KERF_LOAD(&ring->head) - thread->next,
             safe = c->view.ring_events - KERF_MAX_VALUES - 1;
    if (waiting <= safe) {
        return 0;
    }
    /* The event that named the thread may be among them. */
    thread->thread_id = KERF_LOAD(&ring->thread_id);
    thread->thread_name = KERF_LOAD(&ring->thread_name);
    c->current_thread = NULL;
    begin_record(c, thread, KERF_RECORD_LOST);
    put_number(&c->events, waiting - safe);
    c->lost += waiting - safe;
    return waiting - safe;
}

static uint64_t drain_ring(kerf_collector *c, const kerf_ring *ring, cursor *thread)
{
    const uint64_t *events = (const uint64_t *)(kerf_ring_totals(ring) + c->view.name_capacity);
    uint64_t head = KERF_LOAD(&ring->head), last_tick = KERF_LOAD(&ring->last_tick),
             waiting = head - thread->next;
    thread->next += skip_lost(c, ring, thread);
    /* From 1 to a ringful of events wait. With none, or a cursor past the head, this wraps round.
     */
    for (uint64_t used = 1; used > 0 && head - thread->next - 1 < c->view.ring_events;
         thread->next += used) {
        uint32_t count = (uint32_t)KERF_MIN(head - thread->next, BATCH);
        for (uint32_t i = 0; i < count; i++) {
            c->batch[i] = KERF_LOAD(&events[(thread->next + i) & (c->view.ring_events - 1)]);
        }
        uint64_t lost = skip_lost(c, ring, thread);
        used = lost < count ? put_batch(c, thread, (uint32_t)lost, count, last_tick) : lost;
    }
    return waiting;
}

static uint32_t ring_count(const kerf_collector *c)
{
    uint32_t count = KERF_LOAD(&c->view.mapping->ring_count);
    return KERF_MIN(count, c->view.ring_capacity);
}

double kerf_collector_drain(kerf_collector *c)
{
    uint64_t most = 0;
    /* Frames last, so that a frame mostly follows its zones. */
    for (uint32_t i = ring_count(c); i-- > 0;) {
        uint64_t waiting = drain_ring(c, kerf_view_ring(&c->view, i), &c->cursors[i]);
        most = KERF_MAX(most, waiting);
    }
    return (double)KERF_MIN(most, c->view.ring_events) / c->view.ring_events;
}

void kerf_collector_finish(kerf_collector *c)
{
    const kerf_mapping *m = c->view.mapping;
    kerf_collector_drain(c);
    for (uint32_t i = 1, count = ring_count(c); i < count; i++) {
        const kerf_ring *ring = kerf_view_ring(&c->view, i);
        uint64_t depth = KERF_LOAD(&ring->depth);
        for (uint32_t k = 0; k < KERF_MIN(depth, KERF_MAX_ZONE_DEPTH); k++) {
            begin_record(c, &c->cursors[i], KERF_RECORD_OPEN);
            put_number(&c->events, KERF_LOAD(&ring->open[k].name));
            put_time(c, KERF_LOAD(&ring->open[k].start));
            put_number(&c->events, k);
        }
    }
    kerf_collector_flush(c);
    put_info(c, "stopped", KERF_LOAD(&m->has_stopped) ? "true" : "false");
    put_count(c, "lost_events", c->lost);
    put_count(c, "unbalanced_zones", KERF_LOAD(&m->unbalanced_zones));
    put_count(c, "refused_names", KERF_LOAD(&m->refused_names));
    put_count(c, "refused_threads", KERF_LOAD(&m->refused_threads));
    send(c, KERF_BLOCK_INFO, &c->other);
}

kerf_collector *kerf_collector_create(const kerf_view *view, kerf_block_sink *sink, void *user)
{
    kerf_collector *c = calloc(1, sizeof *c + view->ring_capacity * sizeof(cursor));
    if (c) {
        c->view = *view;
        c->sink = sink;
        c->user = user;
        c->start_tick = view->mapping->start_tick;
        c->start_ns = view->mapping->start_ns;
        c->ns_per_tick = 1e9 / (double)view->mapping->ticks_per_second;
    }
    return c;
}

void kerf_collector_destroy(kerf_collector *collector)
{
    free(collector);
}
