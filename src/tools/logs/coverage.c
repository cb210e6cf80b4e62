/* Detects rows that are missing from a table of frames. Three things can show them: a jump in
 * the frames' numbers, a step of the clock that is longer than the frames on either side, and
 * many times of zero. */
#include "tools/logs/coverage.h"

#include <math.h>

/* A few frames of no time are within what tools really write. */
enum { MAX_ZERO_PERCENT = 5 };

/* False for rows that somebody sorted by another column, and for a NAN. */
static bool never_falls(const double *values, uint32_t count)
{
    uint32_t i = 1;
    while (i < count && values[i] >= values[i - 1]) {
        i++;
    }
    return i >= count;
}

void kerf_coverage_check_numbers(kerf_stream *stream, const double *numbers)
{
    if (never_falls(numbers, stream->frames.count)) {
        for (uint32_t i = 1; i < stream->frames.count; i++) {
            kerf_frame_set_missing(&stream->frames.items[i],
                                   floor(numbers[i] - numbers[i - 1] - 1));
        }
    }
}

/* The geometric mean, which a few rows of junk hardly move. */
static double typical_ms(const kerf_stream *stream)
{
    double sum = 0;
    for (uint32_t i = 0; i < stream->frames.count; i++) {
        sum += log(fmax(kerf_interval_ms(stream, i), 0.001));
    }
    return exp(sum / stream->frames.count);
}

/* The time between two rows that neither's frame accounts for, if another frame would fit in it. A
 * clock may be read at the start of each frame or at its end, so either may be the one between. */
static double hole_before(const kerf_stream *stream, uint32_t index, double step_ms,
                          double frame_ms)
{
    double hole_ms =
        step_ms - fmax(kerf_interval_ms(stream, index - 1), kerf_interval_ms(stream, index));
    return hole_ms > frame_ms / 2 ? hole_ms : 0;
}

void kerf_coverage_check_clock(kerf_stream *stream, const double *clock)
{
    uint32_t count = stream->frames.count;
    double span = clock[count - 1] - clock[0], frame_ms = typical_ms(stream);
    if (!never_falls(clock, count) || !(span > 0)) {
        return;
    }
    /* The smallest unit in which the clock covers at least a third of what the frames do. */
    double unit_ms = 1e-6;
    while (unit_ms < 100 && span * unit_ms < frame_ms * (count - 1) / 3) {
        unit_ms *= 1000;
    }
    double holes_ms = 0, unaccounted_ms = span * unit_ms;
    for (uint32_t i = 1; i < count; i++) {
        holes_ms += hole_before(stream, i, (clock[i] - clock[i - 1]) * unit_ms, frame_ms);
        /* MangoHud's first rows can hold the machine's uptime. */
        unaccounted_ms -=
            kerf_interval_ms(stream, i) <= span * unit_ms ? kerf_interval_ms(stream, i) : 0;
    }
    /* A clock that is coarse, or read at an uneven point of the frame, makes up for each long step
     * with short ones. Only holes that also show in the total are real. */
    if (unaccounted_ms < holes_ms / 2) {
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        double hole_ms = hole_before(stream, i, (clock[i] - clock[i - 1]) * unit_ms, frame_ms);
        kerf_frame_set_missing(&stream->frames.items[i], round(hole_ms / frame_ms));
    }
}

void kerf_coverage_check_zeros(kerf_stream *stream)
{
    kerf_log_frame *frames = stream->frames.items;
    uint64_t zeros = 0;
    for (uint32_t i = 1; i < stream->frames.count; i++) {
        zeros += frames[i].interval_ns == 0;
    }
    if (100 * zeros <= (uint64_t)MAX_ZERO_PERCENT * stream->frames.count) {
        return;
    }
    for (uint32_t i = 1; i < stream->frames.count; i++) {
        kerf_frame_set_missing(&frames[i], frames[i].interval_ns == 0);
    }
}
