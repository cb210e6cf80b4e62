/* The timeline's part of a page's data. scripts/timeline.js reads it. */
#include "tools/report/report.h"
#include "tools/writing/wording.h"

#include <math.h>
#include <stdio.h>

static const char *const kinds[KERF_TRACK_KINDS] = {"frames", "zones", "gpu", "functions"};

typedef struct page_name {
    const char *text, *owner;
} page_name;

typedef struct writer {
    kerf_json_writer *json;
    const kerf_profile *profile;
    int64_t origin_ns;
    kerf_interned names; /* those that the boxes use */
} writer;

static uint32_t name_of(writer *self, kerf_track_kind kind, const kerf_timeline_box *box)
{
    const kerf_log *log = &self->profile->log;
    if (kind == KERF_TRACK_FRAMES) {
        return box->name;
    }
    page_name name = {NULL, NULL};
    if (kind == KERF_TRACK_FUNCTIONS) {
        name.text = kerf_sampled_text(&log->samples, box->name);
    } else {
        const kerf_log_name *known = &log->names.items[box->name];
        name = (page_name){known->text,
                           kind == KERF_TRACK_ZONES ? kerf_report_owner(known->tag) : NULL};
    }
    const uint32_t number =
        kerf_intern(self->json->out->allocator, &self->names, &name, sizeof name);
    self->json->out->failed |= number == KERF_NO_INDEX;
    return number;
}

static void put_integer(kerf_json_writer *json, double number)
{
    if (number >= 0) {
        kerf_json_put_count(json, NULL, (uint64_t)number);
    } else {
        kerf_json_put_number(json, NULL, number);
    }
}

/* A box is three numbers: its name less the last box's, the gap since that ended, and its length.
 * Returns the first box of the next row. */
static const kerf_timeline_box *put_row(writer *self, kerf_track_kind kind, double unit_ns,
                                        const kerf_timeline_box *first,
                                        const kerf_timeline_box *end)
{
    const kerf_timeline_box *box = first;
    double last_name = 0, last_end = 0;
    kerf_json_open_array(self->json, NULL);
    for (; box < end && box->track == first->track && box->depth == first->depth; box++) {
        const double start_ns = (double)box->start_ns - (double)self->origin_ns;
        const double name = name_of(self, kind, box), from = round(start_ns / unit_ns),
                     to = round((start_ns + (double)box->length_ns) / unit_ns);
        put_integer(self->json, name - last_name);
        put_integer(self->json, from - last_end);
        put_integer(self->json, to - from);
        last_name = name;
        last_end = to;
    }
    kerf_json_close_array(self->json);
    return box;
}

static const char *thread_name_of(const kerf_profile *profile, const kerf_track *track)
{
    const kerf_stack_samples *samples = &profile->log.samples;
    const kerf_sampled_thread *sampled = kerf_sampled_thread_with(samples, track->thread);
    const char *name = kerf_thread_name(profile, track->program, track->thread);
    return name ? name : sampled ? kerf_sampled_text(samples, sampled->name) : NULL;
}

static void put_tracks(writer *self, kerf_track_kind kind)
{
    const kerf_profile *profile = self->profile;
    const kerf_stream *stream = profile->frames.stream;
    const kerf_timeline_boxes *boxes = &profile->timeline.boxes[kind];
    if (boxes->kept.count == 0) {
        return;
    }
    /* Fewer digits do for a kind whose boxes are all long. */
    const double unit_ns = kind == KERF_TRACK_FUNCTIONS || boxes->shortest_ns >= 100000 ? 1000 : 1;
    const kerf_timeline_box *box = boxes->kept.items, *end = box + boxes->kept.count;
    while (box < end) {
        const uint32_t number = box->track;
        const kerf_track *track = profile->timeline.tracks.keys.items[number];
        kerf_json_open_object(self->json, NULL);
        kerf_json_put_string(self->json, "kind", kinds[kind]);
        kerf_json_put_count(self->json, "thread", track->thread);
        kerf_json_put_string(self->json, "name", thread_name_of(profile, track));
        kerf_json_put_boolean(self->json, "drawsFrames",
                              stream && track->thread == stream->frames.items[0].thread);
        kerf_json_put_figure(self->json, "unitNs", unit_ns);
        kerf_json_open_array(self->json, "rows");
        while (box < end && box->track == number) {
            box = put_row(self, kind, unit_ns, box, end);
        }
        kerf_json_close_array(self->json);
        kerf_json_close_object(self->json);
    }
}

static void put_names(const writer *self)
{
    kerf_json_open_array(self->json, "names");
    for (uint32_t i = 0; i < self->names.keys.count; i++) {
        const page_name *name = self->names.keys.items[i];
        kerf_json_open_object(self->json, NULL);
        kerf_json_put_string(self->json, "text", name->text);
        kerf_json_put_string(self->json, "owner", name->owner);
        kerf_json_close_object(self->json);
    }
    kerf_json_close_array(self->json);
}

static void put_omissions(kerf_json_writer *json, const kerf_timeline *timeline)
{
    static const char *const nouns[] = {"frames", "zones", "GPU passes", "runs of samples"};
    kerf_json_open_array(json, "omissions");
    for (int kind = 0; kind < KERF_TRACK_KINDS; kind++) {
        const kerf_timeline_boxes *boxes = &timeline->boxes[kind];
        char text[256];
        snprintf(text, sizeof text, "%s of %s %s: %s%s.",
                 kerf_format_count((double)(boxes->seen - boxes->kept.count)).text,
                 kerf_format_count((double)boxes->seen).text, nouns[kind],
                 boxes->shortest_ns > 0 ? "those under "
                                        : "the deepest, or those of further threads",
                 boxes->shortest_ns > 0 ? kerf_format_ns((uint64_t)boxes->shortest_ns).text : "");
        if (boxes->seen > boxes->kept.count) {
            kerf_json_put_string(json, NULL, text);
        }
    }
    kerf_json_close_array(json);
}

void kerf_report_page_timeline(const kerf_profile *profile, kerf_json_writer *json)
{
    const kerf_stream *stream = profile->frames.stream;
    writer self = {json, profile, .origin_ns = stream ? stream->start_ns : profile->log.start_ns};
    kerf_json_open_object(json, "timeline");
    kerf_json_open_array(json, "tracks");
    for (kerf_track_kind kind = 0; kind < KERF_TRACK_KINDS; kind++) {
        put_tracks(&self, kind);
    }
    kerf_json_close_array(json);
    put_names(&self);
    put_omissions(json, &profile->timeline);
    kerf_json_close_object(json);
    kerf_interned_release(json->out->allocator, &self.names);
}
