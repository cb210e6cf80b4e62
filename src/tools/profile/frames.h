/* Which of a stream's frames count, and their exact statistics. */
#ifndef KERF_TOOLS_PROFILE_FRAMES_H
#define KERF_TOOLS_PROFILE_FRAMES_H

#include "tools/logs/log.h"

#define KERF_DEFAULT_BUDGET_MS (1000.0 / 60)

typedef struct kerf_profile_options {
    const char *stream; /* as for kerf_log_open */
    bool counts_start_up;
    bool
        counts_guessed_start_up; /* but still leaves out the frames that are known to be start-up */
    double from_s, to_s;         /* from the first frame's start. NAN: not given */
    double budget_ms;
    bool keeps_timeline;
} kerf_profile_options;

typedef struct kerf_frame_range {
    const char *origin; /* of its start: all, marked, found or given */
    uint32_t first, count;
    uint32_t guessed;         /* of the frames before `first`, those that only look like start-up */
    int64_t start_ns, end_ns; /* INT64_MIN and INT64_MAX where it is open */
} kerf_frame_range;

typedef struct kerf_times {
    KERF_ARRAY(double) sorted; /* empty: not collected */
    double sum;
} kerf_times;

typedef enum kerf_clock_kind { KERF_INTERVAL, KERF_CPU, KERF_GPU, KERF_CLOCKS } kerf_clock_kind;

typedef struct kerf_frame_profile {
    const kerf_stream *stream; /* NULL: the log has no frames */
    kerf_frame_range range;
    kerf_times ms[KERF_CLOCKS];
    double start_up_ms;
    uint32_t late_count, quiet_count;
    uint64_t missing_count, longest_gap; /* of frames that the log lacks, in all and in a row */
} kerf_frame_profile;

/* `stream` may be NULL. Release it even after a failure. */
bool kerf_frames_profile(const kerf_log *log, const kerf_stream *stream,
                         const kerf_profile_options *options, kerf_frame_profile *frames);
void kerf_frames_release(const kerf_allocator *allocator, kerf_frame_profile *frames);

/* NAN: not collected. */
double kerf_frame_ms(const kerf_log_frame *frame, kerf_clock_kind clock);

/* Seconds from the first frame's start to this one's. */
double kerf_frame_time_s(const kerf_stream *stream, uint32_t index);

/* The first frame that ends at `time` or later, or the count. */
uint32_t kerf_frame_at(const kerf_stream *stream, int64_t time);

/* Of up to KERF_NEIGHBOURS frames, evenly spread over those given. */
enum { KERF_NEIGHBOURS = 255 };
double kerf_typical_interval_ns(const kerf_log_frame *frames, uint32_t count, double percent);

/* All NAN where there are none. */
double kerf_times_mean(const kerf_times *times);
double kerf_times_percentile(const kerf_times *times, double percent);
double kerf_times_slowest_mean(const kerf_times *times, double percent);
double kerf_times_low_fps(const kerf_times *times, double percent); /* of that slowest share */

void kerf_sort_doubles(double *values, size_t count);

#endif
