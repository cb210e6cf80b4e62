/* What the sampled stacks say: each function's share, the zone that it ran in, and what ran in each
 * hitch that does not usually. A sample counts as `self` for its innermost function, and once as
 * `total` for each function on its stack. */
#include "tools/profile/steps.h"

#include <math.h>

/* A function is rare if it is on the stack of fewer than this share of the samples outside
 * hitches. To be a cause, it must explain this share of a hitch's extra time, and so many samples
 * that chance is unlikely to. */
#define RARE_SHARE 0.002
#define MIN_CAUSE_SHARE 0.15
#define MIN_CAUSE_SAMPLES 2

/* Two numbers in one key, so that sorting brings equal pairs together. */
typedef KERF_ARRAY(uint64_t) pairs;

/* The counts for a function in the frames that are no hitch. */
typedef struct usual_counts {
    uint32_t self, total;
    uint32_t last_sample; /* in which it was counted, plus 1 */
} usual_counts;

typedef struct tally {
    kerf_profile *profile;
    const kerf_stack_samples *samples;
    usual_counts *usual; /* by function */
    uint32_t usual_samples;
    pairs zones;   /* each sample's innermost function and its zone */
    pairs hitches; /* each hitch and its samples */
    pairs causes;  /* in one hitch, each sample's cause and its innermost function */
} tally;

static bool add_pair(const tally *self, pairs *list, uint32_t first, uint32_t second)
{
    return KERF_PUSH(kerf_profile_allocator(self->profile), list, (uint64_t)first << 32 | second);
}

static uint32_t first_of(uint64_t pair)
{
    return (uint32_t)(pair >> 32);
}

static int in_order(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Of the sorted pairs from `*at` on that share their first number: moves past them, and returns
 * their commonest second number. */
static uint32_t take_commonest(const pairs *list, uint32_t *at)
{
    const uint32_t first = first_of(list->items[*at]);
    uint32_t commonest = 0, most = 0;
    while (*at < list->count && first_of(list->items[*at]) == first) {
        const uint32_t start = *at;
        while (*at < list->count && list->items[*at] == list->items[start]) {
            ++*at;
        }
        if (*at - start > most) {
            most = *at - start;
            commonest = (uint32_t)list->items[start];
        }
    }
    return commonest;
}

/* ---- Zones ---- */

bool kerf_functions_prepare(kerf_profile *profile)
{
    const uint32_t count = profile->log.samples.all.count;
    if (!KERF_RESERVE(kerf_profile_allocator(profile), &profile->sample_zones, count)) {
        return false;
    }
    while (profile->sample_zones.count < count) {
        profile->sample_zones.items[profile->sample_zones.count++] = KERF_NO_INDEX;
    }
    return true;
}

/* An inner zone ends first, and so claims its samples first. */
void kerf_functions_see_zone(kerf_profile *profile, const kerf_log_event *zone)
{
    const kerf_stack_samples *samples = &profile->log.samples;
    const kerf_sampled_thread *thread =
        samples->all.count > 0 ? kerf_sampled_thread_with(samples, zone->thread) : NULL;
    if (!thread) {
        return;
    }
    uint32_t *zones = profile->sample_zones.items;
    for (uint32_t i = kerf_sample_at(samples, thread, zone->end_ns - zone->length_ns);
         i < thread->end && samples->all.items[i].time_ns < zone->end_ns; i++) {
        zones[i] = zones[i] == KERF_NO_INDEX ? zone->name : zones[i];
    }
}

/* ---- Shares ---- */

static bool count_sample(tally *self, uint32_t index)
{
    kerf_profile *profile = self->profile;
    const kerf_stack_sample *sample = &self->samples->all.items[index];
    const kerf_stream *stream = profile->frames.stream;
    const uint32_t frame = stream ? kerf_profile_frame_at(profile, sample->time_ns) : 0;
    const bool is_in_frame = stream && kerf_range_has(&profile->frames.range, frame);
    const uint32_t hitch = is_in_frame ? profile->marks[frame].hitch : 0;
    const bool is_usual = is_in_frame && hitch == 0;
    kerf_function_profile *functions = profile->functions.items;
    const uint32_t innermost = kerf_stack_at(self->samples, sample->stack).function;
    profile->sample_count++;
    self->usual_samples += is_usual;
    functions[innermost].self++;
    self->usual[innermost].self += is_usual;
    for (uint32_t stack = sample->stack; stack != KERF_NO_INDEX;) {
        const kerf_stack node = kerf_stack_at(self->samples, stack);
        usual_counts *usual = &self->usual[node.function];
        if (usual->last_sample != index + 1) {
            usual->last_sample = index + 1;
            usual->total += is_usual;
            functions[node.function].total++;
        }
        stack = node.caller;
    }
    return add_pair(self, &self->zones, innermost, profile->sample_zones.items[index]) &&
           (hitch == 0 || add_pair(self, &self->hitches, hitch - 1, index));
}

static bool count_samples(tally *self)
{
    kerf_profile *profile = self->profile;
    bool ok = true;
    for (uint32_t i = 0; ok && i < self->samples->texts.keys.count; i++) {
        ok = KERF_PUSH(kerf_profile_allocator(profile), &profile->functions,
                       (kerf_function_profile){.name = kerf_sampled_text(self->samples, i)});
    }
    for (uint32_t i = 0; ok && i < self->samples->all.count; i++) {
        const int64_t time_ns = self->samples->all.items[i].time_ns;
        ok = time_ns < profile->frames.range.start_ns || time_ns > profile->frames.range.end_ns ||
             count_sample(self, i);
    }
    KERF_QSORT(&self->zones, in_order);
    for (uint32_t at = 0; ok && at < self->zones.count;) {
        kerf_function_profile *function =
            &profile->functions.items[first_of(self->zones.items[at])];
        const uint32_t zone = take_commonest(&self->zones, &at);
        function->zone = zone == KERF_NO_INDEX ? NULL : &profile->log.names.items[zone];
    }
    return ok;
}

/* ---- Hitches ---- */

static bool is_rare(const tally *self, uint32_t function)
{
    return self->usual[function].total < RARE_SHARE * self->usual_samples;
}

/* A sample's cause is the outermost rare function on its stack, or else the innermost function. */
static bool add_cause_of(tally *self, uint32_t sample)
{
    uint32_t functions[KERF_MAX_STACK_DEPTH], cause = 0;
    const uint32_t stack = self->samples->all.items[sample].stack;
    const uint32_t innermost = kerf_stack_functions(self->samples, stack, functions) - 1;
    while (cause < innermost && !is_rare(self, functions[cause])) {
        cause++;
    }
    return add_pair(self, &self->causes, functions[cause], functions[innermost]);
}

static void keep_if_among_largest(kerf_function_causes *causes, kerf_function_cause cause)
{
    uint32_t at = causes->count;
    for (; at > 0 && causes->items[at - 1].ms - causes->items[at - 1].typical_ms <
                         cause.ms - cause.typical_ms;
         at--) {
        if (at < KERF_MAX_CAUSES) {
            causes->items[at] = causes->items[at - 1];
        }
    }
    if (at < KERF_MAX_CAUSES) {
        causes->items[at] = cause;
        causes->count = KERF_MIN(causes->count + 1, KERF_MAX_CAUSES);
    }
}

static void explain_hitch(tally *self, kerf_hitch *hitch)
{
    const kerf_profile *profile = self->profile;
    const double period_ms = self->samples->period_ms;
    const double usual_frames = fmax(profile->frames.range.count - profile->hitches.count, 1);
    const double least_ms =
        fmax(MIN_CAUSE_SHARE * (hitch->ms - hitch->typical_ms), MIN_CAUSE_SAMPLES * period_ms);
    KERF_QSORT(&self->causes, in_order);
    for (uint32_t at = 0; at < self->causes.count;) {
        const uint32_t start = at, function = first_of(self->causes.items[at]);
        const uint32_t innermost = take_commonest(&self->causes, &at);
        const usual_counts *usual = &self->usual[function];
        const kerf_function_cause cause = {
            kerf_sampled_text(self->samples, function), kerf_sampled_text(self->samples, innermost),
            (at - start) * period_ms,
            (is_rare(self, function) ? usual->total : usual->self) * period_ms / usual_frames};
        if (cause.ms - cause.typical_ms >= least_ms) {
            keep_if_among_largest(&hitch->functions, cause);
        }
    }
}

static bool explain_hitches(tally *self)
{
    KERF_QSORT(&self->hitches, in_order);
    for (uint32_t at = 0; at < self->hitches.count;) {
        const uint32_t hitch = first_of(self->hitches.items[at]);
        self->causes.count = 0;
        for (; at < self->hitches.count && first_of(self->hitches.items[at]) == hitch; at++) {
            if (!add_cause_of(self, (uint32_t)self->hitches.items[at])) {
                return false;
            }
        }
        explain_hitch(self, &self->profile->hitches.items[hitch]);
    }
    return true;
}

/* ---- The whole ---- */

static int costlier_first(const void *a, const void *b)
{
    const kerf_function_profile *x = a, *y = b;
    return x->self != y->self     ? (x->self < y->self ? 1 : -1)
           : x->total != y->total ? (x->total < y->total ? 1 : -1)
                                  : strcmp(x->name, y->name);
}

bool kerf_functions_finish(kerf_profile *profile)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    tally self = {profile, .samples = &profile->log.samples};
    if (self.samples->all.count == 0) {
        return true;
    }
    const size_t usual_bytes = self.samples->texts.keys.count * sizeof *self.usual;
    self.usual = kerf_alloc_zeroed(allocator, usual_bytes);
    const bool ok = self.usual && count_samples(&self) && explain_hitches(&self);
    KERF_QSORT(&profile->functions, costlier_first);
    while (profile->functions.count > 0 &&
           profile->functions.items[profile->functions.count - 1].total == 0) {
        profile->functions.count--;
    }
    kerf_free(allocator, self.usual, usual_bytes);
    KERF_RELEASE(allocator, &self.zones);
    KERF_RELEASE(allocator, &self.hitches);
    KERF_RELEASE(allocator, &self.causes);
    return ok;
}
