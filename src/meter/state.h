/* The process's one meter. What this declares also builds freestanding, with bare.c for host.c. */
#ifndef KERF_METER_STATE_H
#define KERF_METER_STATE_H

#include "base/assert.h"
#include "meter/layout.h"

enum { KERF_MAX_SUBSCRIBERS = 8, KERF_HAS_VALUE = 4 /* beside the KERF_COUNTER_ flags */ };

#ifdef KERF_FREESTANDING
enum { KERF_INTERVAL_FRAMES = 64, KERF_LAST_WINDOW = 2 };
#else
enum { KERF_INTERVAL_FRAMES = 4096 }; /* an interval ends early rather than hold more */
enum { KERF_LAST_WINDOW = KERF_MAX_WINDOWS };
#endif

/* The running figures for one name, which only the measured process uses. */
typedef struct kerf_accumulator {
    /* Any thread may change these. Spans and passes sum their nanoseconds and their count here. */
    int64_t value, peak, count;
    uint64_t flags;
    /* Only the frame's thread uses the rest. */
    kerf_zone_total seen;               /* with the zones that were open */
    uint64_t seen_ended, seen_anywhere; /* self ticks of ended zones: its own, and all threads' */
    kerf_reading frame, interval, recorded;
} kerf_accumulator;

/* One thread's CPU time. See cpu_time.h. */
typedef struct kerf_cpu_time {
    uint64_t (*clock)(void *user); /* the thread's, or NULL */
    void *clock_user;
    double ns_per_tick;
    int64_t work;                       /* so far */
    int64_t work_at_frame;              /* when this thread last ended a frame */
    int64_t reading;                    /* of its clock, when `work` was last updated */
    int64_t sampled_ns;                 /* the clock's last */
    uint64_t sampled_tick, reuse_ticks; /* when it gave that, and how long that serves */
    bool is_waiting;
    /* For top-level zones. */
    uint64_t long_ticks;  /* a zone or a gap of this length may hold a sleep. UINT64_MAX: never */
    uint64_t zone_tick;   /* when the last ended */
    uint64_t anchor_tick; /* of a reading, since which the thread is taken to have kept running */
    int64_t anchor_ns;
} kerf_cpu_time;

/* The producer's side of a ring, one for each thread. It has its own copy of every pointer that
 * a zone needs, so a thread that is still in a zone call when the meter stops does no harm. */
typedef struct kerf_ring_writer {
    uint32_t epoch;
    uint32_t depth, mask;
    /* It has a ring, the processor's counter is the clock, and no wait zone is open. */
    bool is_on_fast_path;
    bool uses_cycles;
    uint64_t head;
    kerf_ring *ring; /* NULL: this thread is not measured */
    uint64_t *events;
    kerf_mapping *mapping;
    kerf_accumulator *accumulators;
    uint64_t *reference_count; /* as in kerf_host, while it counts there */
    uint64_t open_waits;       /* a bit for each depth at which a wait zone is open */
    kerf_cpu_time cpu_time;
} kerf_ring_writer;

/* What the meter asks of the operating system. Any may be NULL. */
typedef struct kerf_host {
    uint64_t (*thread_id)(void);
    bool (*prepare)(void *ring, size_t bytes); /* backs it with memory */
    void (*watch_thread)(void);                /* for its end, to call kerf_meter_detach */
    bool (*resident_bytes)(uint64_t *bytes);
    bool (*queued_ns)(uint64_t *total); /* the calling thread's wait for a CPU, so far */
    void (*frame_ended)(uint64_t number, uint64_t interval_ns);
    uint64_t (*thread_clock)(void *unused); /* as in kerf_meter_options */
    /* Counts the threads that may write to this start's memory, even after it has stopped. */
    uint64_t *reference_count;
} kerf_host;

/* The frames of one window. Window 0 has those of KERF_FRAME. */
typedef struct kerf_window_frames {
    uint64_t count;
    uint64_t last_tick; /* when the frame under way began */
    uint64_t thread_id; /* that it began on, or 0 */
    int64_t work;       /* that thread's CPU time then */
    /* That thread's wait for a CPU when it was last read, and how long ago that was. */
    uint64_t queued_ns, since_queued_ns;
} kerf_window_frames;

typedef struct kerf_frames {
    kerf_ring_writer writer; /* of ring 0 */
    const kerf_ring *ring;   /* the frame's thread's */
    kerf_window_frames windows[KERF_LAST_WINDOW + 1];
    uint32_t followed;  /* the window that telemetry shows */
    uint64_t last_tick; /* at the end of the last frame of any window */
    uint64_t gpu_frames_seen, gpu_ns;
    kerf_summary interval;
    uint64_t interval_gpu_frames, interval_gpu_ns;
    uint64_t cpu_ns[KERF_INTERVAL_FRAMES];
    uint64_t fps_frames, fps_ns; /* so far */
    uint32_t fps;                /* for the HUD; 0 until there are enough frames */
    kerf_subscriber *subscribers[KERF_MAX_SUBSCRIBERS];
    void *users[KERF_MAX_SUBSCRIBERS];
} kerf_frames;

typedef struct kerf_meter_state {
    uint32_t epoch; /* odd while it runs */
    uint32_t lock;  /* for all that adds to the tables */
    kerf_meter_options options;
    kerf_host host;
    kerf_mapping *mapping;
    kerf_view view;
    kerf_accumulator *accumulators;
    double ns_per_tick;
    uint64_t long_tick; /* the caller's clock, widened */
    uint64_t frame_number, frame_flags, is_ending_frame;
    uint64_t gpu_frames, last_gpu_frame; /* the latter plus 1 */
    kerf_frames frames;
} kerf_meter_state;

extern kerf_meter_state kerf_meter;

static inline bool kerf_meter_is_running(void)
{
    return KERF_LOAD(&kerf_meter.epoch) & 1;
}

static inline int64_t kerf_ticks_to_ns(uint64_t ticks)
{
    return (int64_t)((double)(int64_t)ticks * kerf_meter.ns_per_tick + 0.5);
}

#if (defined(__x86_64__) || defined(__i386__)) && defined(__GNUC__) && !defined(KERF_FREESTANDING)
#define KERF_HAS_CYCLES 1
#define KERF_CYCLES() __builtin_ia32_rdtsc()
#elif (defined(_M_X64) || defined(_M_IX86)) && defined(_MSC_VER) && !defined(KERF_FREESTANDING)
#include <intrin.h>
#define KERF_HAS_CYCLES 1
#define KERF_CYCLES() __rdtsc()
#else
#define KERF_HAS_CYCLES 0
#define KERF_CYCLES() 0
#endif

/* ---- registry.c ---- */

/* Fills in the defaults, and lays out the `bytes` that they need. */
kerf_status kerf_meter_plan(kerf_meter_options *options, kerf_mapping *plan);
/* Starts in zeroed memory. The plan has gained its level, process, rate and start_ns. */
void kerf_meter_open(const kerf_meter_options *options, const kerf_mapping *plan, void *memory,
                     const kerf_host *host);
/* Does nothing if the meter is not running. */
void kerf_meter_close(void);

/* Sets `is_ending_frame`, after a wait for another thread that has. False: the meter has stopped,
 * or the wait was too long, as it is for a subscriber that calls back. */
bool kerf_meter_wait_for_frame(void);

void kerf_meter_lock(void);
void kerf_meter_unlock(void);
uint64_t kerf_meter_now(void);
uint32_t kerf_meter_slot(uint32_t kind, const char *text, const char *tag);
bool kerf_is_same_text(const char *stored, size_t size, const char *text);

/* Gives the writer a ring of the present start, if there is one, in place of any that it had. */
void kerf_meter_attach(kerf_ring_writer *writer);
/* Takes back its ring, if it has one. It does not touch that memory again. */
void kerf_meter_release(kerf_ring_writer *writer);

static inline void kerf_increment(uint64_t *counter, uint64_t amount)
{
    for (uint64_t old = KERF_LOAD(counter); !KERF_COMPARE_EXCHANGE(counter, &old, old + amount);) {
    }
}

/* Clears some flags and sets others, atomically. Returns the flags as they were. */
static inline uint64_t kerf_change_flags(uint64_t *flags, uint64_t cleared, uint64_t set)
{
    uint64_t old = KERF_LOAD(flags);
    while (((old & ~cleared) | set) != old &&
           !KERF_COMPARE_EXCHANGE(flags, &old, (old & ~cleared) | set)) {
    }
    return old;
}

/* Appends an event and its values. `head` advances once, after them all, so a reader never sees
 * an event without its values. */
static inline void kerf_write(kerf_ring_writer *w, uint64_t event, uint64_t tick,
                              const int64_t *values, uint32_t value_count)
{
    KERF_ASSERT(value_count <= KERF_MAX_VALUES);
    kerf_ring *ring = w->ring;
    uint64_t head = w->head;
    w->head = head + 1 + value_count;
    KERF_STORE(&w->events[head++ & w->mask], event);
    for (uint32_t i = 0; i < value_count; i++) {
        KERF_STORE(&w->events[head++ & w->mask],
                   (uint64_t)KERF_EVENT_VALUE << KERF_KIND_SHIFT | (uint64_t)values[i]);
    }
    KERF_STORE(&ring->last_tick, tick);
    KERF_STORE(&ring->head, head);
}

/* ---- zones.c ---- */

/* The calling thread's writer, or NULL if the thread is not measured. */
kerf_ring_writer *kerf_meter_writer(void);
/* For a thread that is ending. */
void kerf_meter_detach(void);

/* ---- frames.c ---- */

/* Writes to ring 0 the counters that have changed, or all of them. */
void kerf_meter_record_counters(uint64_t tick, bool even_if_same);

/* ---- tracy.c ---- */

#ifdef KERF_TRACY
void kerf_tracy_begin(const kerf_site *site, uint32_t slot, uint32_t depth);
/* Ends the thread's zones from this depth inwards. */
void kerf_tracy_end(uint32_t depth);
void kerf_tracy_frame(void);
void kerf_tracy_plot(const kerf_site *site, int64_t value);
#define KERF_TO_TRACY(call) kerf_tracy_##call
#else
#define KERF_TO_TRACY(call) ((void)0)
#endif

#endif
