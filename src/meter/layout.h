/* The layout of the meter's memory, which other processes and raw dumps also see. It holds no
 * pointer, and no padding that depends on the target. Only the measured program writes to it,
 * and a reader never makes a writer wait. Three lock-free schemes allow that.
 *
 * Events go into single-producer ring buffers that overwrite their oldest entries. The writer
 * stores an event's words and then advances `head`. A reader loads `head`, copies words, and
 * loads `head` again to learn which of them may have been overwritten meanwhile. collector.c has
 * the details.
 *
 * Totals and settings are each guarded by a sequence lock. The writer makes the sequence odd,
 * stores the data, and makes it even. A reader accepts its copy only if it saw the same even
 * number before and after.
 *
 * The table of names only grows. An entry is filled in before the count is raised to include it.
 *
 * All three rely on one rule of memory ordering: every shared word is stored with release and
 * loaded with acquire. So a reader that sees one store also sees all that its writer stored
 * earlier, and no separate fence is needed. On x86 both are plain moves. */
#ifndef KERF_METER_LAYOUT_H
#define KERF_METER_LAYOUT_H

/* The meter itself is the same at every level. */
#if defined(KERF_METER_LEVEL) && KERF_METER_LEVEL == 0
#undef KERF_METER_LEVEL
#endif
#include <kerf/meter.h>

#define KERF_METER_MAGIC UINT64_C(0x52544d2d4652454b) /* "KERF-MTR", if little-endian */
/* Version 1 is the same, but that its frames have no window. */
enum { KERF_LAYOUT_VERSION = 2 };

/* Where a program under `kerf record` creates its memory, as a file that outlives it. Otherwise
 * that is a file with no name. Either way a link in /proc/PID/fd contains KERF_MAPPING_NAME. */
#define KERF_RECORD_VARIABLE "KERF_RECORD_FOLDER"
#define KERF_MAPPING_NAME "kerf-meter"

/* Every word that another thread or process may read is accessed through these. A freestanding
 * build has one thread, and needs no atomics. */
#ifdef KERF_FREESTANDING
#define KERF_LOAD(place) (*(place))
#define KERF_STORE(place, value) ((void)(*(place) = (value)))
#define KERF_COMPARE_EXCHANGE(place, expected, value)                                              \
    (*(place) == *(expected) ? (*(place) = (value), true) : (*(expected) = *(place), false))
#elif defined(__GNUC__)
#define KERF_LOAD(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define KERF_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define KERF_COMPARE_EXCHANGE(place, expected, value)                                              \
    __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
#else
#include <stdatomic.h>
#define KERF_ATOMIC(place)                                                                         \
    _Generic(*(place) + 0, uint32_t                                                                \
             : (_Atomic uint32_t *)(place), uint64_t                                               \
             : (_Atomic uint64_t *)(place), int64_t                                                \
             : (_Atomic int64_t *)(place))
#define KERF_LOAD(place) atomic_load_explicit(KERF_ATOMIC(place), memory_order_acquire)
#define KERF_STORE(place, value)                                                                   \
    atomic_store_explicit(KERF_ATOMIC(place), value, memory_order_release)
#define KERF_COMPARE_EXCHANGE(place, expected, value)                                              \
    atomic_compare_exchange_strong(KERF_ATOMIC(place), expected, value)
#endif

/* A freestanding build has no <string.h>, and calls a function for a plain memcpy of one word. */
#ifdef __GNUC__
#define KERF_COPY __builtin_memcpy
#define KERF_FILL __builtin_memset
#else
#include <string.h>
#define KERF_COPY memcpy
#define KERF_FILL memset
#endif

/* ---- Events ----
 * From the top: 3 bits of kind, 6 of detail, 12 of name and the clock's low 43. A KERF_EVENT_VALUE
 * has a signed number below its kind instead, and belongs to the event before it. */

typedef enum kerf_event_kind {
    KERF_EVENT_BEGIN,   /* detail: the depth, from 0 */
    KERF_EVENT_END,     /* likewise */
    KERF_EVENT_THREAD,  /* name: the thread's. Value: its id. The ring is that thread's from here on
                         */
    KERF_EVENT_SPAN,    /* at its end. Value: its length in ticks. See also KERF_RECORD_SPAN */
    KERF_EVENT_GPU,     /* values: the frame, and nanoseconds */
    KERF_EVENT_COUNTER, /* detail: KERF_COUNTER_ flags. Values: the value, and a gauge's peak */
    KERF_EVENT_FRAME,   /* detail: KERF_FRAME_ flags. Name: the window, or 0. Values: as in
                           KERF_RECORD_FRAME */
    KERF_EVENT_VALUE
} kerf_event_kind;

enum { KERF_COUNTER_SATURATED = 1, KERF_COUNTER_IS_UNAVAILABLE = 2 };
enum { KERF_FRAME_WAS_ACTIVE = 1, KERF_FRAME_ENDS_START_UP = 2, KERF_FRAME_HAS_NO_GPU = 4 };
enum { KERF_TICK_BITS = 43, KERF_NAME_BITS = 12, KERF_KIND_SHIFT = 61, KERF_MAX_VALUES = 5 };

#define KERF_TICK_MASK ((UINT64_C(1) << KERF_TICK_BITS) - 1)

static inline uint64_t kerf_event(kerf_event_kind kind, uint32_t detail, uint32_t name,
                                  uint64_t tick)
{
    return (uint64_t)kind << KERF_KIND_SHIFT |
           (uint64_t)(detail << KERF_NAME_BITS | name) << KERF_TICK_BITS | (tick & KERF_TICK_MASK);
}

/* ---- Tables ---- */

/* Beyond kerf_figure_kind. Slot 0 has the kind KERF_NO_NAME, and stands for those with no room. */
enum { KERF_THREAD_NAME = KERF_FIGURE_GPU_PASS + 1, KERF_NO_NAME };

/* A span with this tag is a KERF_NOTE. */
#define KERF_NOTE_TAG "note"

/* An entry never changes once `name_count` includes it. */
typedef struct kerf_name {
    uint32_t kind;
    uint32_t owner; /* a zone's slot for it */
    char text[KERF_NAME_BYTES], tag[24];
} kerf_name;

enum { KERF_MAX_SETTINGS = 32 };

typedef struct kerf_setting {
    uint64_t key[KERF_NAME_BYTES / 8], value[16]; /* text, in words that can be read whole */
} kerf_setting;

typedef struct kerf_open_zone {
    uint64_t start;
    uint64_t inner; /* ticks in the zones that ended within it */
    uint64_t name;
} kerf_open_zone;

/* The newest events overwrite the oldest. Ring 0 has the frames and counters, so that no flood of
 * zones can push those out, and each other ring is one thread's at a time. */
typedef struct kerf_ring {
    uint64_t head;      /* events written; the next goes at this modulo the capacity */
    uint64_t last_tick; /* in full, and never behind the head's */
    uint64_t thread_id, thread_name, is_taken;
    uint64_t depth; /* of open zones, those too deep for the stack included */
    kerf_open_zone open[KERF_MAX_ZONE_DEPTH];
    /* Then a kerf_zone_total for each name, and then the events. */
} kerf_ring;

/* In ticks, since the start. */
typedef struct kerf_zone_total {
    uint64_t count, total, self;
} kerf_zone_total;

/* As in kerf_figure. */
typedef struct kerf_reading {
    int64_t value, count, self_ns, workers_ns, peak, high_water;
    uint64_t availability, saturated;
} kerf_reading;

/* `sequence` is odd while it is being written, and 0 until it first is. */
typedef struct kerf_totals {
    uint64_t sequence;
    kerf_summary summary;
    kerf_reading readings[]; /* one for each name */
} kerf_totals;

typedef struct kerf_mapping {
    uint64_t magic; /* written last */
    uint32_t version, level;
    uint32_t is_instrumented; /* it also feeds another profiler */
    uint32_t process_id;
    uint32_t name_capacity, ring_capacity, ring_events;
    uint32_t name_count, ring_count; /* in use so far */
    uint32_t has_stopped;
    uint64_t bytes;
    uint64_t ticks_per_second;
    uint64_t start_tick, start_ns; /* one moment, on the meter's clock and on CLOCK_MONOTONIC */
    uint64_t names_at, totals_at[2], rings_at, ring_bytes; /* totals by kerf_period */
    uint64_t unbalanced_zones, refused_names, refused_threads;
    uint64_t settings_sequence; /* as for totals */
    kerf_setting settings[KERF_MAX_SETTINGS];
} kerf_mapping;

_Static_assert(sizeof(kerf_mapping) == 152 + KERF_MAX_SETTINGS * 192 && sizeof(kerf_summary) == 144,
               "the layout must be the same on every target");

static inline kerf_name *kerf_mapping_names(const kerf_mapping *m)
{
    return (kerf_name *)((const char *)m + m->names_at);
}

static inline kerf_totals *kerf_mapping_totals(const kerf_mapping *m, kerf_period period)
{
    return (kerf_totals *)((const char *)m + m->totals_at[period]);
}

static inline kerf_zone_total *kerf_ring_totals(const kerf_ring *ring)
{
    return (kerf_zone_total *)(ring + 1);
}

/* ---- Reading it from outside (view.c) ---- */

/* A validated copy of the sizes and offsets. The memory may be corrupt, or change after it is
 * checked, so a reader indexes only by this copy. */
typedef struct kerf_view {
    const kerf_mapping *mapping;
    const kerf_name *names;
    const kerf_totals *totals[2];
    const char *rings;
    size_t ring_bytes;
    uint32_t name_capacity, ring_capacity, ring_events;
} kerf_view;

static inline kerf_ring *kerf_view_ring(const kerf_view *view, uint32_t index)
{
    return (kerf_ring *)(view->rings + index * view->ring_bytes);
}

/* False if this is not, or not yet, a meter's memory of a known version and this byte order. */
bool kerf_view_open(kerf_view *view, const void *memory, size_t bytes);

/* Copies what may be changing, a word at a time. */
void kerf_load_words(void *to, const void *from, size_t bytes);

/* As kerf_meter_read. Names point into the memory, and end within their arrays. */
kerf_availability kerf_view_read(const kerf_view *view, kerf_period period, kerf_summary *summary,
                                 kerf_figure *figures, uint32_t capacity);

#endif
