/* Collects the timeline in one pass. Each kind of box has a limit, and whenever that is reached the
 * shortest length that is kept rises. A box is never longer than the one around it, so none is
 * left without its parent. The slowest frames, and a typical one, keep their short boxes too. */
#include "tools/profile/steps.h"

enum { MAX_TRACKS = 256, MAX_DEPTH = 64, SLOWEST_FRAMES = 30, PINS_IN_A_FRAME = 3000 };

static const uint32_t limits[KERF_TRACK_KINDS] = {[KERF_TRACK_FRAMES] = 1000000,
                                                  [KERF_TRACK_ZONES] = 1500000,
                                                  [KERF_TRACK_GPU] = 500000,
                                                  [KERF_TRACK_FUNCTIONS] = 500000};

static bool stays(const kerf_timeline_boxes *boxes, const kerf_timeline_box *box)
{
    return box->is_pinned || box->length_ns >= boxes->shortest_ns;
}

static void drop_shortest(kerf_timeline_boxes *boxes, uint32_t wanted)
{
    KERF_ASSERT(wanted > (SLOWEST_FRAMES + 1) * PINS_IN_A_FRAME);
    while (boxes->kept.count > wanted) {
        int64_t least_ns = KERF_MAX_LOG_NS;
        for (uint32_t i = 0; i < boxes->kept.count; i++) {
            const kerf_timeline_box *box = &boxes->kept.items[i];
            least_ns = box->is_pinned ? least_ns : KERF_MIN(least_ns, box->length_ns);
        }
        boxes->shortest_ns = least_ns + least_ns / 8 + 1;
        uint32_t count = 0;
        for (uint32_t i = 0; i < boxes->kept.count; i++) {
            boxes->kept.items[count] = boxes->kept.items[i];
            count += stays(boxes, &boxes->kept.items[i]);
        }
        boxes->kept.count = count;
        if (least_ns == KERF_MAX_LOG_NS) {
            boxes->kept.count = KERF_MIN(count, wanted);
        }
    }
}

static bool take_pin(kerf_profile *profile, const kerf_timeline_box *box)
{
    const kerf_stream *stream = profile->frames.stream;
    const uint32_t frame =
        stream ? kerf_profile_frame_at(profile, box->start_ns + box->length_ns / 2) : 0;
    if (!stream || frame == stream->frames.count || profile->marks[frame].pins == 0) {
        return false;
    }
    profile->marks[frame].pins--;
    return true;
}

static bool add(kerf_profile *profile, kerf_track track, uint32_t depth, kerf_timeline_box box)
{
    const kerf_allocator *allocator = kerf_profile_allocator(profile);
    const kerf_frame_range *range = &profile->frames.range;
    const bool is_early =
        strcmp(range->origin, "given") == 0 && box.start_ns + box.length_ns < range->start_ns;
    if (is_early || box.start_ns >= range->end_ns) {
        return true;
    }
    kerf_timeline *timeline = &profile->timeline;
    kerf_timeline_boxes *boxes = &timeline->boxes[track.kind];
    boxes->seen++;
    box.is_pinned = box.is_pinned || take_pin(profile, &box);
    if (depth >= MAX_DEPTH || !stays(boxes, &box) ||
        (timeline->tracks.keys.count == MAX_TRACKS &&
         !kerf_lookup_find(&timeline->tracks.numbers, &track, sizeof track))) {
        return true;
    }
    const uint32_t number = kerf_intern(allocator, &timeline->tracks, &track, sizeof track);
    box.track = (uint16_t)number;
    box.depth = (uint8_t)depth;
    if (number == KERF_NO_INDEX || !KERF_PUSH(allocator, &boxes->kept, box)) {
        return false;
    }
    if (boxes->kept.count > limits[track.kind]) {
        drop_shortest(boxes, limits[track.kind] / 8 * 7);
    }
    return true;
}

/* ---- Frames ---- */

/* The first frame of that length that is not yet pinned, if there is one. */
static bool pin_one_of(kerf_profile *profile, double ms)
{
    const kerf_frame_range *range = &profile->frames.range;
    for (uint32_t i = range->first; kerf_range_has(range, i); i++) {
        if (profile->marks[i].pins == 0 && kerf_interval_ms(profile->frames.stream, i) == ms) {
            profile->marks[i].pins = PINS_IN_A_FRAME;
            return KERF_PUSH(kerf_profile_allocator(profile), &profile->timeline.pinned_frames, i);
        }
    }
    return true;
}

bool kerf_timeline_prepare(kerf_profile *profile)
{
    const kerf_stream *stream = profile->frames.stream;
    const kerf_times *times = &profile->frames.ms[KERF_INTERVAL];
    const uint32_t count = times->sorted.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < KERF_MIN(count / 2, SLOWEST_FRAMES); i++) {
        ok = pin_one_of(profile, times->sorted.items[count - 1 - i]);
    }
    ok = ok && pin_one_of(profile, kerf_times_percentile(times, 50));
    for (uint32_t i = 0; ok && i < stream->frames.count; i++) {
        const kerf_log_frame *frame = &stream->frames.items[i];
        ok = add(profile, (kerf_track){.kind = KERF_TRACK_FRAMES}, 0,
                 (kerf_timeline_box){frame->end_ns - frame->interval_ns, frame->interval_ns, i,
                                     .is_pinned = profile->marks[i].pins > 0});
    }
    profile->timeline.gpu_end_ns = INT64_MIN;
    return ok;
}

/* ---- Events ---- */

/* A pass has a length and a frame, but no time. So a frame's passes are laid end to end, from its
 * start or from the end of those before them. */
static bool add_pass(kerf_profile *profile, const kerf_log_event *pass)
{
    const kerf_stream *stream = profile->frames.stream;
    const uint32_t index = stream ? kerf_frame_numbered(stream, pass->frame) : 0;
    if (!stream || pass->program != stream->program || index == stream->frames.count) {
        return true;
    }
    const kerf_log_frame *frame = &stream->frames.items[index];
    int64_t *end_ns = &profile->timeline.gpu_end_ns;
    const int64_t start_ns = KERF_MAX(frame->end_ns - frame->interval_ns, *end_ns);
    *end_ns = KERF_MIN(start_ns + pass->length_ns, KERF_MAX_LOG_NS);
    return add(profile, (kerf_track){.kind = KERF_TRACK_GPU}, 0,
               (kerf_timeline_box){start_ns, pass->length_ns, .name = pass->name});
}

bool kerf_timeline_add(kerf_profile *profile, const kerf_log_event *event)
{
    if (event->kind == KERF_LOG_GPU_PASS) {
        return add_pass(profile, event);
    }
    return (event->kind != KERF_LOG_ZONE && event->kind != KERF_LOG_OPEN_ZONE) ||
           add(profile, (kerf_track){KERF_TRACK_ZONES, event->program, event->thread}, event->depth,
               (kerf_timeline_box){event->end_ns - event->length_ns, event->length_ns,
                                   .name = event->name});
}

/* ---- Samples ---- */

typedef struct open_stack {
    uint32_t functions[KERF_MAX_STACK_DEPTH], depth;
    int64_t starts_ns[KERF_MAX_STACK_DEPTH], end_ns;
} open_stack;

static bool close_down_to(kerf_profile *profile, uint32_t thread, open_stack *open, uint32_t depth)
{
    bool ok = true;
    while (ok && open->depth > depth) {
        const uint32_t at = --open->depth;
        ok = add(profile, (kerf_track){KERF_TRACK_FUNCTIONS, 0, thread}, at,
                 (kerf_timeline_box){open->starts_ns[at], open->end_ns - open->starts_ns[at],
                                     .name = open->functions[at]});
    }
    return ok;
}

/* A sample stands for the period around it. A function's box goes on while the stack up to it stays
 * the same, and the thread keeps running. */
static bool add_functions(kerf_profile *profile, const kerf_sampled_thread *thread)
{
    const kerf_stack_samples *samples = &profile->log.samples;
    const int64_t half_ns = (int64_t)KERF_MIN(samples->period_ms * 1e6, 1e9) / 2;
    open_stack open = {.end_ns = -KERF_MAX_LOG_NS};
    for (uint32_t i = thread->first; i < thread->end; i++) {
        const kerf_stack_sample *sample = &samples->all.items[i];
        uint32_t functions[KERF_MAX_STACK_DEPTH], shared = 0;
        const uint32_t depth = kerf_stack_functions(samples, sample->stack, functions);
        const bool goes_on = sample->time_ns < open.end_ns + 2 * half_ns;
        while (goes_on && shared < KERF_MIN(depth, open.depth) &&
               functions[shared] == open.functions[shared]) {
            shared++;
        }
        if (!close_down_to(profile, thread->id, &open, shared)) {
            return false;
        }
        for (; open.depth < depth; open.depth++) {
            open.functions[open.depth] = functions[open.depth];
            open.starts_ns[open.depth] = goes_on ? open.end_ns : sample->time_ns - half_ns;
        }
        open.end_ns = sample->time_ns + half_ns;
    }
    return close_down_to(profile, thread->id, &open, 0);
}

/* ---- The end ---- */

static int by_row_and_start(const void *a, const void *b)
{
    const kerf_timeline_box *x = a, *y = b;
    return x->track != y->track         ? x->track - y->track
           : x->depth != y->depth       ? x->depth - y->depth
           : x->start_ns != y->start_ns ? (x->start_ns > y->start_ns) - (x->start_ns < y->start_ns)
                                        : (x->name > y->name) - (x->name < y->name);
}

bool kerf_timeline_finish(kerf_profile *profile)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < profile->log.samples.threads.count; i++) {
        ok = add_functions(profile, &profile->log.samples.threads.items[i]);
    }
    for (int kind = 0; kind < KERF_TRACK_KINDS; kind++) {
        KERF_QSORT(&profile->timeline.boxes[kind].kept, by_row_and_start);
    }
    return ok;
}

void kerf_timeline_release(const kerf_allocator *allocator, kerf_timeline *timeline)
{
    for (int kind = 0; kind < KERF_TRACK_KINDS; kind++) {
        KERF_RELEASE(allocator, &timeline->boxes[kind].kept);
    }
    KERF_RELEASE(allocator, &timeline->pinned_frames);
    kerf_interned_release(allocator, &timeline->tracks);
}
