/* Follows each counter frame by frame. A reading holds until the next. */
#include "tools/profile/steps.h"

#include <math.h>

/* A capture that begins in mid-run has told every counter within this many frames. */
enum { COUNTER_REPEAT_FRAMES = 64 };

static bool is_gauge(const kerf_counter_profile *counter)
{
    return counter->name->kind == KERF_FIGURE_GAUGE;
}

static bool may_be_repeated(const kerf_stream *stream, uint32_t frame)
{
    return stream->frames.items[0].number > 0 && frame <= COUNTER_REPEAT_FRAMES;
}

static bool prepare_plots(kerf_profile *profile, kerf_counter_profile *counter)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    counter->bins = kerf_alloc(allocator, profile->bin_count * sizeof *counter->bins);
    for (uint32_t i = 0; counter->bins && i < profile->bin_count; i++) {
        counter->bins[i] = (kerf_counter_bin){NAN, 0, 0};
    }
    if (profile->hitches.count > 0) {
        counter->at_hitches = kerf_alloc_zeroed(allocator, profile->hitches.count * sizeof(float));
    }
    return counter->bins && (counter->at_hitches || profile->hitches.count == 0);
}

bool kerf_counter_prepare(kerf_profile *profile, const kerf_log_name *name)
{
    kerf_counter_profile counter = {
        .name = name,
        .start_up = NAN,
        .last = NAN,
        .at_last_frame = NAN,
        .change = NAN,
        .peak = NAN,
        .held = {.value = NAN, .frame_peak = NAN, .previous = NAN, .first = NAN}};
    for (int i = 0; i < KERF_FLOORS; i++) {
        counter.floors[i] = NAN;
    }
    return KERF_PUSH(kerf_profile_allocator(profile), &profile->counters, counter) &&
           (profile->counters.count > KERF_MAX_PLOTS ||
            prepare_plots(profile, &profile->counters.items[profile->counters.count - 1]));
}

static double plus(double sum, double amount)
{
    return isnan(sum) ? amount : sum + amount;
}

/* What the held reading adds: a count since the last one, or a gauge's peak. */
static double take_amount(kerf_counter_profile *counter, bool may_have_history)
{
    double value = counter->held.value, previous = counter->held.previous;
    double peak = fmax(counter->held.frame_peak, counter->held.peak);
    counter->held.previous = value;
    counter->held.frame_peak = NAN;
    if (counter->name->kind != KERF_FIGURE_CUMULATIVE) {
        return is_gauge(counter) ? fmax(peak, value) : value;
    }
    if (isnan(previous)) {
        return may_have_history ? 0 : value;
    }
    counter->resets += value < previous;
    return value < previous ? value : value - previous;
}

static void add_to_totals(kerf_counter_profile *counter, const kerf_frame_range *range,
                          int64_t time, double amount)
{
    double value = counter->held.value;
    if (time < range->start_ns) {
        counter->start_up = is_gauge(counter) ? value : plus(counter->start_up, amount);
        counter->held.first = value;
    } else if (time <= range->end_ns) {
        counter->held.first = isnan(counter->held.first) ? value : counter->held.first;
        counter->change =
            is_gauge(counter) ? value - counter->held.first : plus(counter->change, amount);
        counter->peak = fmax(counter->peak, amount);
        counter->last = value;
    }
}

static void plot(kerf_counter_profile *counter, uint32_t bin, double amount)
{
    if (counter->bins) {
        counter->bins[bin].most = fmaxf(counter->bins[bin].most, (float)amount);
    }
}

static void add_quiet_frame(kerf_counter_profile *counter, uint32_t bin, double amount)
{
    counter->quiet_sum += amount;
    counter->busy_quiet_frames += amount > 0;
    if (counter->bins) {
        counter->bins[bin].quiet_sum += (float)amount;
        counter->bins[bin].quiet_count++;
    }
}

static bool add_frame(kerf_profile *profile, kerf_counter_profile *counter, uint32_t frame)
{
    const kerf_log_frame *frames = profile->frames.stream->frames.items;
    const kerf_frame_range *range = &profile->frames.range;
    double rise = counter->held.value - counter->held.previous;
    double amount = take_amount(counter, may_be_repeated(profile->frames.stream, frame));
    uint32_t bin = kerf_bin_of(profile, frame), hitch = profile->marks[frame].hitch;
    add_to_totals(counter, range, frames[frame].end_ns, amount);
    plot(counter, bin, amount);
    if (!kerf_range_has(range, frame)) {
        return true;
    }
    double *floor = &counter->floors[(uint64_t)(frame - range->first) * KERF_FLOORS / range->count];
    *floor = fmin(*floor, counter->held.value);
    counter->at_last_frame = counter->held.value;
    if (hitch > 0 && counter->at_hitches) {
        counter->at_hitches[hitch - 1] = (float)amount;
    }
    if (kerf_is_quiet(profile, frame)) {
        add_quiet_frame(counter, bin, amount);
        counter->quiet_rise += isnan(rise) ? 0 : rise;
    }
    return kerf_histogram_add(kerf_profile_allocator(profile), &counter->per_frame, amount);
}

static bool add_frames_before(kerf_profile *profile, kerf_counter_profile *counter, uint32_t end)
{
    for (uint32_t i = counter->held.next_frame; i < end && !isnan(counter->held.value); i++) {
        if (!add_frame(profile, counter, i)) {
            return false;
        }
    }
    counter->held.next_frame = KERF_MAX(counter->held.next_frame, end);
    return true;
}

/* After the last frame, or in a log that has none. */
static void add_reading(kerf_profile *profile, kerf_counter_profile *counter, int64_t time)
{
    const kerf_log *log = &profile->log;
    double amount = take_amount(counter, false), last = counter->last;
    bool is_first = isnan(counter->held.first);
    add_to_totals(counter, &profile->frames.range, time, amount);
    if (is_gauge(counter) && is_first) {
        counter->change = NAN; /* it may have been set many times before this one reading */
    }
    if (profile->frames.stream && counter->name->kind == KERF_FIGURE_PER_FRAME && !isnan(last)) {
        counter->last = last; /* what follows the last frame is no frame's count */
    }
    if (!profile->frames.stream) {
        double share = (double)(time - log->start_ns) / ((double)(log->end_ns - log->start_ns) + 1);
        plot(counter, (uint32_t)fmin(fmax(share * KERF_MAX_BINS, 0), KERF_MAX_BINS - 1), amount);
        counter->at_last_frame = counter->last;
    }
}

bool kerf_counter_take(kerf_profile *profile, const kerf_log_event *event)
{
    kerf_counter_profile *counter = &profile->counters.items[profile->indices[event->name]];
    const kerf_stream *stream = profile->frames.stream;
    uint32_t frame = stream ? kerf_profile_frame_at(profile, event->end_ns) : 0;
    bool is_unavailable = event->flags & KERF_COUNTER_IS_UNAVAILABLE;
    if (stream && !is_gauge(counter) && counter->availability == KERF_NOT_COLLECTED &&
        !is_unavailable && !may_be_repeated(stream, frame)) {
        counter->held.value = 0; /* the frames before its first use counted nothing */
    }
    if (!add_frames_before(profile, counter, frame)) {
        return false;
    }
    if (is_unavailable) {
        counter->availability = KERF_MAX(counter->availability, KERF_UNAVAILABLE);
        counter->held.value = NAN;
        return true;
    }
    counter->is_saturated |= (event->flags & KERF_COUNTER_SATURATED) != 0;
    counter->availability = KERF_COLLECTED;
    counter->held.value = event->value;
    counter->held.peak = event->peak;
    counter->held.frame_peak = fmax(counter->held.frame_peak, event->peak);
    if (!stream || frame == stream->frames.count) {
        add_reading(profile, counter, event->end_ns);
    }
    return true;
}

bool kerf_counters_finish(kerf_profile *profile)
{
    const kerf_stream *stream = profile->frames.stream;
    for (uint32_t i = 0; stream && i < profile->counters.count; i++) {
        if (!add_frames_before(profile, &profile->counters.items[i], stream->frames.count)) {
            return false;
        }
    }
    return true;
}
