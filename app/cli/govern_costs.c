#include "govern_costs.h"

#include "tools/profile/frames.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <string.h>

/* The governor's other rate, on a display that is faster. */
#define CAPPED_HZ 60.0

/* Shares of the display's period. Its true rate may be this far from the stated one, as 59.94 Hz is
 * from 60. A frame that is longer by half is nearer to the next refresh, and has missed its own. */
#define RATE_ERROR 0.0075
#define MAX_JITTER 0.5

/* Of the period: a frame that was on time is just within its budget, whatever the rounding. */
#define JUST_WITHIN 0.999

enum { BLOCK_FRAMES = 180, CONVINCING_BLOCKS = 4 };

/* NAN: the log has neither. */
static double busy_ms_of(const kerf_log_frame *frame)
{
    return fmax(kerf_frame_ms(frame, KERF_CPU), kerf_frame_ms(frame, KERF_GPU));
}

/* ---- Zones ----
 * CPU time leaves out a thread that is blocked, as on a file or on its workers. In a zone that is
 * no wait zone, the program has said that this is part of the frame's work. */

typedef struct zone_sums {
    const kerf_log *log;
    kerf_logged_cost *costs;
} zone_sums;

static bool add_zone(void *user, const kerf_log_event *event)
{
    const zone_sums *sums = user;
    const kerf_stream *stream = &sums->log->streams.items[sums->log->chosen];
    if (event->kind != KERF_LOG_ZONE || event->program != stream->program ||
        strcmp(sums->log->names.items[event->name].tag, KERF_WAIT) == 0) {
        return true;
    }
    uint32_t index = kerf_frame_at(stream, event->end_ns);
    const kerf_log_frame *frame =
        index < stream->frames.count ? &stream->frames.items[index] : NULL;
    if (frame && frame->thread == event->thread &&
        event->end_ns - event->length_ns >= frame->end_ns - frame->interval_ns) {
        sums->costs[index].ms += (double)event->self_ns / 1e6;
    }
    return true;
}

/* ---- Waiting for the display ----
 * Under vsync, or a limiter at the display's rate, a frame that is on time lasts one period
 * whatever it cost. Its measured time has some jitter, which goes both ways, since a late time
 * stamp shortens the next frame. Work only ever makes a frame longer. So the shortest frame shows
 * how much of an excess is jitter, and the frames within that must average one period.
 *
 * This is judged in blocks of frames. A game with no vsync may pass through that rate by chance, so
 * where it is seen to outrun the display, only several such blocks in a row count. */

typedef struct block {
    uint32_t first, count;
} block;

typedef struct blocks {
    const kerf_log_frame *frames;
    kerf_logged_cost *costs;
    uint32_t frame_count, count;
} blocks;

static block block_at(const blocks *all, uint64_t index)
{
    uint32_t first = (uint32_t)(index * all->frame_count / all->count);
    return (block){first, (uint32_t)((index + 1) * all->frame_count / all->count) - first};
}

static double mean_of(const blocks *all, uint32_t index)
{
    block at = block_at(all, index);
    double sum = 0;
    for (uint32_t i = 0; i < at.count; i++) {
        sum += all->costs[at.first + i].ms;
    }
    return sum / at.count;
}

/* The longest time of a frame that waited, or 0 if these frames do not keep the display's rate. */
static double longest_on_time(const blocks *all, uint32_t index, double period_ms)
{
    const kerf_logged_cost *costs = all->costs + block_at(all, index).first;
    const uint32_t count = block_at(all, index).count;
    double shortest = period_ms;
    for (uint32_t i = 0; i < count; i++) {
        shortest = fmin(shortest, costs[i].ms);
    }
    double jitter = fmin(1.5 * (1 - shortest / period_ms) + RATE_ERROR, MAX_JITTER);
    double within = 0, within_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(costs[i].ms / period_ms - 1) < jitter) {
            within += costs[i].ms;
            within_count++;
        }
    }
    /* After a miss, frames that were queued may catch up. The mean of all then keeps the rate. */
    bool keeps_rate = fabs(within - within_count * period_ms) < RATE_ERROR * within ||
                      fabs(mean_of(all, index) / period_ms - 1) < RATE_ERROR;
    return keeps_rate ? (1 + jitter) * period_ms : 0;
}

/* These return how many frames waited and have no busy time. */
static uint32_t leave_out_of_block(const blocks *all, uint32_t index, double period_ms)
{
    double longest = longest_on_time(all, index, period_ms);
    block at = block_at(all, index);
    uint32_t unknown = 0;
    for (uint32_t i = at.first; i < at.first + at.count; i++) {
        double busy_ms = busy_ms_of(&all->frames[i]);
        if (all->costs[i].ms < longest) {
            unknown += isnan(busy_ms) != 0;
            all->costs[i] =
                (kerf_logged_cost){fmin(busy_ms, JUST_WITHIN * period_ms), isnan(busy_ms)};
        }
    }
    return unknown;
}

static uint32_t leave_out_waiting(const blocks *all, double period_ms)
{
    bool outruns_display = false;
    for (uint32_t i = 0; i < all->count; i++) {
        outruns_display |= mean_of(all, i) < (1 - 2 * RATE_ERROR) * period_ms;
    }
    uint32_t unknown = 0;
    for (uint32_t first = 0, end = 0; first < all->count; first = ++end) {
        while (end < all->count && longest_on_time(all, end, period_ms) > 0) {
            end++;
        }
        for (uint32_t i = first; i < end && (!outruns_display || end - first >= CONVINCING_BLOCKS);
             i++) {
            unknown += leave_out_of_block(all, i, period_ms);
        }
    }
    return unknown;
}

bool kerf_find_frame_costs(kerf_log *log, double refresh_hz, bool uses_busy_time,
                           kerf_logged_cost *costs)
{
    const kerf_log_frame *frames = log->streams.items[log->chosen].frames.items;
    const uint32_t count = log->streams.items[log->chosen].frames.count;
    const bool is_metered = log->names.count > 0;
    memset(costs, 0, count * sizeof *costs);
    if (is_metered && !uses_busy_time &&
        !kerf_log_replay(log, add_zone, &(zone_sums){log, costs})) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        double busy_ms = is_metered || uses_busy_time ? busy_ms_of(&frames[i]) : NAN;
        costs[i].ms =
            isnan(busy_ms) ? kerf_frame_ms(&frames[i], KERF_INTERVAL) : fmax(busy_ms, costs[i].ms);
    }
    const blocks all = {frames, costs, count, KERF_MAX(count / BLOCK_FRAMES, 1)};
    uint32_t unknown = leave_out_waiting(&all, 1000 / refresh_hz);
    unknown += refresh_hz > CAPPED_HZ + 1 ? leave_out_waiting(&all, 1000 / CAPPED_HZ) : 0;
    return unknown == 0 ||
           kerf_sentences_add(log->context, &log->notes,
                              "%s frames kept the display's rate. The log has no CPU or GPU time "
                              "for them, so it does not show how much room they had.",
                              kerf_format_count(unknown).text);
}
