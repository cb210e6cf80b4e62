/* Where a log's time went. Its memory grows with the frames, names and samples, never the events.
 * Times are in milliseconds, and NAN is a figure that was not collected. */
#ifndef KERF_TOOLS_PROFILE_PROFILE_H
#define KERF_TOOLS_PROFILE_PROFILE_H

#include "tools/profile/frames.h"
#include "tools/profile/histogram.h"
#include "tools/profile/timeline.h"

#include <string.h>

enum {
    KERF_MAX_BINS = 1024,    /* stretches of the log, for plots */
    KERF_MAX_PLOTS = 4096,   /* the names that get bins */
    KERF_MAX_HITCHES = 4096, /* the worst are explained, and the rest counted */
    KERF_MAX_NOTE_EVENTS = 1000,
    KERF_MAX_CAUSES = 3,
    KERF_FLOORS = 8
};

typedef struct kerf_cost {
    uint64_t count;
    double total_ms, self_ms;
} kerf_cost;

/* What a zone has cost in the frame that it was last seen in. */
typedef struct kerf_frame_sum {
    uint32_t frame;
    kerf_cost cost;
} kerf_frame_sum;

typedef struct kerf_zone_profile {
    const kerf_log_name *name;
    uint32_t owner;
    kerf_cost in_frames; /* on the frame's thread */
    kerf_cost elsewhere; /* on other threads, and between frames */
    double start_up_ms;  /* of self time, on any thread */
    double longest_call_ms;
    uint64_t calls_in_hitches; /* on other threads */
    kerf_histogram frame_total_ms, frame_self_ms, elsewhere_call_ms;
    kerf_cost quiet;            /* on any thread */
    uint32_t busy_quiet_frames; /* in which it did more than look and leave */
    uint8_t *busy_marks;        /* a bit for each frame that is counted there, or NULL */
    float *quiet_bins;          /* sums of self time; NULL if there are none */
    kerf_frame_sum current[2];  /* on the frame's thread, and on others */
    struct {
        double total_ms, off_ms; /* of its top-level calls in the range, and off a processor */
        bool is_measured, has_counted_last_call;
    } top_level;
    bool has_nested_calls; /* within another zone */
    /* Its calls that never ended, which are in none of the above. Their times are lower bounds. */
    kerf_cost open;
    double longest_open_ms;
} kerf_zone_profile;

typedef struct kerf_owner_profile {
    const char *name;
    double in_frames_ms, elsewhere_ms;
    float *bins; /* sums on the frame's thread */
} kerf_owner_profile;

typedef struct kerf_counter_bin {
    float most; /* the highest of a gauge's level, or another counter's amount in a frame */
    float quiet_sum;
    uint32_t quiet_count;
} kerf_counter_bin;

typedef struct kerf_counter_profile {
    const kerf_log_name *name;
    kerf_availability availability;
    double start_up;            /* a gauge's level when start-up ended, or the count until then */
    double last, at_last_frame; /* its reading: the first may follow the last frame */
    double change;              /* over the range; of a count, its sum */
    double peak;                /* a gauge's highest level, or the largest count in a frame */
    uint32_t resets;
    bool is_saturated;
    kerf_histogram per_frame;
    double quiet_sum;
    uint32_t busy_quiet_frames;
    double quiet_rise;          /* a gauge's change within quiet frames */
    double floors[KERF_FLOORS]; /* a gauge's lowest in each part of the range */
    kerf_counter_bin *bins;
    float *at_hitches;
    struct {
        uint32_t next_frame;
        double value, peak, frame_peak, previous, first;
    } held;
} kerf_counter_profile;

/* A span or a GPU pass. */
typedef struct kerf_timed_profile {
    const kerf_log_name *name;
    double first_ms; /* a span's first, which is cold and so not in the histogram */
    int64_t first_end_ns;
    kerf_histogram ms;
} kerf_timed_profile;

/* A KERF_NOTE. */
typedef struct kerf_note_event {
    const char *text;
    double time_s;
} kerf_note_event;

typedef struct kerf_cause {
    const kerf_log_name *name; /* NULL: time in no zone */
    double value, typical;
    uint32_t program, thread; /* on which a zone ran */
} kerf_cause;

typedef struct kerf_causes {
    kerf_cause items[KERF_MAX_CAUSES]; /* the largest first */
    uint32_t count;
} kerf_causes;

typedef struct kerf_function_cause {
    const char *name;
    const char *innermost; /* the function in which most of those samples fell */
    double ms, typical_ms;
} kerf_function_cause;

typedef struct kerf_function_causes {
    kerf_function_cause items[KERF_MAX_CAUSES]; /* the largest first */
    uint32_t count;
} kerf_function_causes;

typedef struct kerf_function_profile {
    const char *name;
    uint32_t self, total;      /* counts of samples */
    const kerf_log_name *zone; /* in which most of its own samples fell. NULL: none */
} kerf_function_profile;

typedef struct kerf_hitch {
    uint32_t frame;
    double ms, queued_ms;
    double typical_ms; /* of the frames around it */
    bool is_machine;   /* it would be none, had its thread not waited for a CPU */
    kerf_causes zones, passes, counters;
    kerf_function_causes functions;
} kerf_hitch;

typedef enum kerf_candidate_kind {
    KERF_CANDIDATE_FRAME_ZONE,
    KERF_CANDIDATE_WORKER_ZONE,
    KERF_CANDIDATE_GPU_PASS
} kerf_candidate_kind;

/* A zone's self time or a GPU pass's time in a hitch, until the typical one is known. */
typedef struct kerf_candidate {
    uint32_t hitch;
    kerf_candidate_kind kind;
    uint32_t place; /* in the profile's zones or passes */
    uint32_t program, thread, calls;
    double ms;
} kerf_candidate;

/* The innermost zone that a thread never ended. */
typedef struct kerf_open_thread {
    uint32_t program, thread;
    const kerf_log_name *name;
    int64_t start_ns, end_ns;
    int64_t alone_since_ns; /* the end of the last zone within it, or its start */
} kerf_open_thread;

typedef struct kerf_named_thread {
    uint32_t program, thread, name;
} kerf_named_thread;

typedef struct kerf_frame_marks {
    float zones_ms;
    uint16_t hitch; /* an index plus 1 */
    uint16_t pins;  /* how many more of its boxes the timeline keeps, however short */
} kerf_frame_marks;

typedef struct kerf_finding {
    const char *kind;    /* quiet_zone, quiet_counter, periodic_hitch, growth or saturation */
    const char *name;    /* of the zone or counter; NULL if there is none */
    const char *follows; /* the gauge that a quiet zone's cost goes with, or NULL */
    double cost_ms;      /* over the range */
    double weight;       /* ranks those with no cost */
    char text[400];
} kerf_finding;

typedef struct kerf_profile {
    kerf_log log;
    kerf_profile_options options;
    kerf_frame_profile frames;             /* of the chosen stream */
    KERF_ARRAY(kerf_zone_profile) zones;   /* by self time */
    KERF_ARRAY(kerf_owner_profile) owners; /* likewise */
    KERF_ARRAY(kerf_counter_profile) counters;
    KERF_ARRAY(kerf_timed_profile) spans, passes;
    KERF_ARRAY(kerf_note_event) note_events; /* the first KERF_MAX_NOTE_EVENTS, in start-up too */
    KERF_ARRAY(kerf_hitch) hitches;          /* the worst first */
    KERF_ARRAY(kerf_candidate) candidates;
    KERF_ARRAY(kerf_open_thread) open_threads;
    kerf_timeline timeline; /* if the options ask for it */
    KERF_ARRAY(kerf_named_thread) threads;
    KERF_ARRAY(kerf_finding) findings;           /* the costliest first */
    KERF_ARRAY(kerf_function_profile) functions; /* by their own samples */
    KERF_ARRAY(uint32_t) sample_zones; /* the name of the innermost zone at each of the log's */
    uint32_t hitch_count, bin_count;
    uint32_t sample_count; /* in the range */
    double no_zone_ms;
    bool knows_quiet;        /* the program marks the frames that are not */
    uint32_t *indices;       /* of each name, in the array for its kind */
    kerf_frame_marks *marks; /* by frame */
    uint32_t cursor;         /* the frame last looked up */
    uint32_t open_cursor;    /* the open thread last looked up */
} kerf_profile;

/* Reads the context's file. It must not move, and is released even after a failure. */
bool kerf_profile_read(kerf_profile *profile, kerf_context *context,
                       const kerf_profile_options *options);
void kerf_profile_release(kerf_profile *profile);

/* A sum over the range, as a mean for each frame. With no frames it stays a sum. */
static inline double kerf_per_frame(const kerf_profile *profile, double sum)
{
    return sum / KERF_MAX(profile->frames.range.count, 1);
}

static inline double kerf_sample_share(const kerf_profile *profile, uint32_t samples)
{
    return (double)samples / profile->sample_count;
}

/* On all threads. */
kerf_cost kerf_zone_cost(const kerf_zone_profile *zone);

/* Of its time in the frames where it ran or, if it ran only elsewhere, of its calls. */
const kerf_histogram *kerf_zone_histogram(const kerf_zone_profile *zone);

/* The time on a processor of its top-level calls. NAN: that was not measured. */
double kerf_zone_cpu_ms(const kerf_zone_profile *zone);

/* False for a name that the log has, but never uses. */
bool kerf_zone_ran(const kerf_zone_profile *zone);

/* NULL: it has none. */
const char *kerf_thread_name(const kerf_profile *profile, uint32_t program, uint32_t thread);

static inline bool kerf_is_wait(const char *owner)
{
    return strcmp(owner, KERF_WAIT) == 0;
}

/* As kerf_frame_at, and quicker for times that come in order. */
uint32_t kerf_profile_frame_at(kerf_profile *profile, int64_t time);

/* Of a frame, counting all of the stream's. */
uint32_t kerf_bin_of(const kerf_profile *profile, uint32_t frame);

#endif
