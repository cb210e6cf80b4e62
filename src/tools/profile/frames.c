/* Chooses the frames that count, and computes their statistics. Percentiles are exact, by the
 * nearest-rank method on the sorted times. Where the program does not mark the end of start-up,
 * it is guessed by comparing the leading frames with the second half of the log. */
#include "tools/profile/frames.h"

#include "tools/profile/histogram.h"

#include <math.h>
#include <stdlib.h>

/* Under vsync, frames that are shown on time still vary by a few percent. */
#define LATE_FACTOR 1.1

enum { SETTLED_RUN = 5, MIN_TO_SETTLE = 10, MAX_START_UP_PERCENT = 10 };

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void kerf_sort_doubles(double *values, size_t count)
{
    if (count > 1) {
        qsort(values, count, sizeof *values, compare_doubles);
    }
}

double kerf_frame_ms(const kerf_log_frame *frame, kerf_clock_kind clock)
{
    if (clock == KERF_INTERVAL) {
        return (double)frame->interval_ns / 1e6;
    }
    return round((double)(clock == KERF_CPU ? frame->cpu_ms : frame->gpu_ms) * 1e6) / 1e6;
}

double kerf_frame_time_s(const kerf_stream *stream, uint32_t index)
{
    const kerf_log_frame *frame = &stream->frames.items[index];
    return fmax((double)(frame->end_ns - frame->interval_ns - stream->start_ns) / 1e9, 0);
}

uint32_t kerf_frame_at(const kerf_stream *stream, int64_t time)
{
    uint32_t low = 0, high = stream->frames.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (stream->frames.items[middle].end_ns < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double kerf_typical_interval_ns(const kerf_log_frame *frames, uint32_t count, double percent)
{
    KERF_ASSERT(count > 0);
    double intervals[KERF_NEIGHBOURS] = {0};
    uint32_t taken = KERF_MIN(count, KERF_NEIGHBOURS);
    for (uint32_t i = 0; i < taken; i++) {
        const kerf_log_frame *frame = &frames[(uint64_t)i * count / taken];
        intervals[i] = (double)frame->interval_ns;
    }
    kerf_sort_doubles(intervals, taken);
    return intervals[kerf_rank_of(percent, taken) - 1];
}

/* ---- The range ---- */

/* 0: the program marked none, or nothing follows the mark. */
static uint32_t marked_start_up(const kerf_stream *stream)
{
    for (uint32_t i = 0; i + 1 < stream->frames.count; i++) {
        if (stream->frames.items[i].flags & KERF_FRAME_ENDS_START_UP) {
            return i + 1;
        }
    }
    return 0;
}

/* The slow frames that lead the log, until a few in a row are like those of its second half. */
static uint32_t guessed_start_up(const kerf_stream *stream, uint32_t least)
{
    const kerf_log_frame *frames = stream->frames.items;
    uint32_t half = stream->frames.count / 2, first = least;
    if (stream->frames.count < MIN_TO_SETTLE) {
        return least;
    }
    double slow_ns = fmax(1.5 * kerf_typical_interval_ns(frames + half, half, 50),
                          1.25 * kerf_typical_interval_ns(frames + half, half, 90));
    uint32_t most = KERF_MAX(stream->frames.count / (100 / MAX_START_UP_PERCENT), SETTLED_RUN);
    for (uint32_t i = 0; i < first + SETTLED_RUN; i++) {
        if (i == half || first > most) {
            return least; /* it is a slower phase, and no start-up */
        }
        first = (double)frames[i].interval_ns > slow_ns ? i + 1 : first;
    }
    return first;
}

static void leave_out_start_up(const kerf_log *log, const kerf_stream *stream,
                               const kerf_profile_options *options, kerf_frame_range *range)
{
    range->first = marked_start_up(stream);
    range->origin = range->first > 0 ? "marked" : "found";
    if (range->first == 0) {
        /* A meter's first frame runs from its start, so it is no interval between two frames. */
        uint32_t known =
            log->is_from_meter && stream->frames.items[0].number == 0 && stream->frames.count > 1;
        range->first = options->counts_guessed_start_up ? known : guessed_start_up(stream, known);
        range->guessed = range->first - known;
    }
}

static int64_t time_after(int64_t origin_ns, double seconds)
{
    return origin_ns + (int64_t)fmin(seconds * 1e9, (double)KERF_MAX_LOG_NS);
}

static kerf_frame_range find_range(const kerf_log *log, const kerf_stream *stream,
                                   const kerf_profile_options *options)
{
    int64_t origin_ns = stream ? stream->start_ns : log->start_ns;
    kerf_frame_range range = {"all", .start_ns = INT64_MIN, .end_ns = INT64_MAX};
    if (!isnan(options->to_s)) {
        range.end_ns = time_after(origin_ns, options->to_s);
    }
    if (!isnan(options->from_s)) {
        range.origin = "given";
        range.start_ns = time_after(origin_ns, options->from_s);
        range.first = stream ? kerf_frame_at(stream, range.start_ns + 1) : 0;
    } else if (stream && !options->counts_start_up) {
        leave_out_start_up(log, stream, options, &range);
    }
    if (stream) {
        const kerf_log_frame *frames = stream->frames.items;
        uint32_t end =
            isnan(options->to_s) ? stream->frames.count : kerf_frame_at(stream, range.end_ns + 1);
        range.count = end - KERF_MIN(range.first, end);
        range.start_ns = range.first > 0 ? frames[range.first - 1].end_ns + 1 : INT64_MIN;
        if (end > 0 && end < stream->frames.count) {
            range.end_ns = frames[end - 1].end_ns;
        }
    }
    return range;
}

/* ---- Statistics ---- */

static bool gather(const kerf_allocator *allocator, kerf_frame_profile *frames,
                   kerf_clock_kind clock)
{
    kerf_times *times = &frames->ms[clock];
    for (uint32_t i = 0; i < frames->range.count; i++) {
        double ms = kerf_frame_ms(&frames->stream->frames.items[frames->range.first + i], clock);
        if (!isnan(ms) && !KERF_PUSH(allocator, &times->sorted, ms)) {
            return false;
        }
        times->sum += isnan(ms) ? 0 : ms;
    }
    kerf_sort_doubles(times->sorted.items, times->sorted.count);
    return true;
}

/* Those among the frames that only look like start-up count too. */
static void count_missing(kerf_frame_profile *frames)
{
    const kerf_stream *stream = frames->stream;
    uint32_t end = frames->range.first + frames->range.count;
    for (uint32_t i = frames->range.first - frames->range.guessed; i <= end; i++) {
        uint64_t gap = i < end                       ? stream->frames.items[i].missing_before
                       : end == stream->frames.count ? stream->missing_after
                                                     : 0;
        frames->missing_count += gap;
        frames->longest_gap = KERF_MAX(frames->longest_gap, gap);
    }
}

bool kerf_frames_profile(const kerf_log *log, const kerf_stream *stream,
                         const kerf_profile_options *options, kerf_frame_profile *frames)
{
    *frames = (kerf_frame_profile){.stream = stream, .range = find_range(log, stream, options)};
    if (!stream) {
        return true;
    }
    for (uint32_t i = 0; i < frames->range.first + frames->range.count; i++) {
        const kerf_log_frame *frame = &stream->frames.items[i];
        double ms = kerf_frame_ms(frame, KERF_INTERVAL);
        if (i < frames->range.first) {
            frames->start_up_ms += ms;
        } else {
            frames->late_count += ms > LATE_FACTOR * options->budget_ms;
            frames->quiet_count += !(frame->flags & KERF_FRAME_WAS_ACTIVE);
        }
    }
    count_missing(frames);
    const kerf_allocator *allocator = log->context->allocator;
    return kerf_allocated(log->context, gather(allocator, frames, KERF_INTERVAL) &&
                                            gather(allocator, frames, KERF_CPU) &&
                                            gather(allocator, frames, KERF_GPU));
}

void kerf_frames_release(const kerf_allocator *allocator, kerf_frame_profile *frames)
{
    for (int clock = 0; clock < KERF_CLOCKS; clock++) {
        KERF_RELEASE(allocator, &frames->ms[clock].sorted);
    }
}

double kerf_times_mean(const kerf_times *times)
{
    return times->sorted.count > 0 ? times->sum / times->sorted.count : NAN;
}

double kerf_times_percentile(const kerf_times *times, double percent)
{
    uint32_t count = times->sorted.count;
    return count > 0 ? times->sorted.items[kerf_rank_of(percent, count) - 1] : NAN;
}

double kerf_times_slowest_mean(const kerf_times *times, double percent)
{
    uint32_t count = times->sorted.count, slowest = (uint32_t)kerf_rank_of(percent, count);
    double sum = 0;
    for (uint32_t i = count - KERF_MIN(slowest, count); i < count; i++) {
        sum += times->sorted.items[i];
    }
    return count > 0 ? sum / slowest : NAN;
}

double kerf_times_low_fps(const kerf_times *times, double percent)
{
    double ms = kerf_times_slowest_mean(times, percent);
    return ms > 0 ? 1000 / ms : NAN;
}
