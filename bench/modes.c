#include "modes.h"

#include "base/system.h"
#include "corners.h"
#include "csg/shapes/frame.h"
#include "edit_stream.h"
#include "fresh_build.h"
#include "random_cuts.h"

#include <string.h>

#define GROWTH 0.01

typedef struct trial {
    kerf_world *world;
    bench_record *record;

    /* In an incremental mode. */
    kerf_brush brush;
    kerf_transform given, grown;
    bool is_grown;
} trial;

/* ---- One iteration of each mode ---- */

static kerf_status update(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    uint64_t start = kerf_now_ns();
    kerf_status status = kerf_world_update(t->world, NULL, &t->record->update);
    *nanoseconds = kerf_now_ns() - start;
    return status;
}

static kerf_status rebuild(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    uint64_t start = kerf_now_ns();
    kerf_status status = kerf_world_rebuild(t->world, &t->record->update);
    *nanoseconds = kerf_now_ns() - start;
    return status;
}

static kerf_status grow_or_shrink(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    t->is_grown = !t->is_grown;
    uint64_t start = kerf_now_ns();
    kerf_status status =
        kerf_brush_set_transform(t->world, t->brush, t->is_grown ? &t->grown : &t->given);
    status = status == KERF_OK ? kerf_world_update(t->world, NULL, &t->record->update) : status;
    *nanoseconds = kerf_now_ns() - start;
    return status;
}

static kerf_status rebuild_fragments(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    kerf_fragments fragments = {0};
    uint64_t start = kerf_now_ns();
    kerf_status status = kerf_world_rebuild_fragments(t->world, &fragments);
    *nanoseconds = kerf_now_ns() - start;
    bench_note_fragments(t->record, &fragments);
    return status;
}

/* ---- The modes ---- */

static bool repeat(kerf_context *context, bench_step *step, trial *t)
{
    return kerf_succeeded(context, bench_repeat(step, t, &t->record->times));
}

static bool time_stable(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return repeat(context, update, &(trial){.world = subject->world, .record = record});
}

static bool time_dirty(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return repeat(context, rebuild, &(trial){.world = subject->world, .record = record});
}

static bool time_fragments(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return kerf_succeeded(context, kerf_world_update(subject->world, NULL, &record->update)) &&
           repeat(context, rebuild_fragments, &(trial){.world = subject->world, .record = record});
}

/* Scales about the centre of the bounds, which then grow by GROWTH along each axis. */
static kerf_transform grown_transform(const kerf_transform *given, const bench_bounds *bounds)
{
    const kerf_frame frame = kerf_frame_of(given);
    kerf_transform grown = *given;
    double shift[3];
    for (int k = 0; k < 3; k++) {
        double factor = 1 + GROWTH / (bounds->size[k] * frame.scale[k]);
        grown.scale[k] = (given->scale[k] != 0 ? given->scale[k] : 1) * factor;
        shift[k] = bounds->centre[k] * (1 - factor);
    }
    kerf_frame_point(&frame, shift, grown.position);
    return grown;
}

static bool time_edits(kerf_context *context, bench_subject *subject, uint32_t place,
                       bench_record *record)
{
    trial t = {.world = subject->world, .record = record, .brush = subject->brushes.items[place]};
    kerf_brush_desc desc;
    bench_bounds bounds;
    if (!kerf_succeeded(context, kerf_brush_describe(t.world, t.brush, &desc)) ||
        !bench_find_bounds(context, subject, t.brush, &bounds)) {
        return false;
    }
    t.given = desc.transform;
    t.grown = grown_transform(&t.given, &bounds);
    uint64_t untimed;
    return repeat(context, grow_or_shrink, &t) &&
           (!t.is_grown || kerf_succeeded(context, grow_or_shrink(&t, &untimed)));
}

static bool time_last(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return time_edits(context, subject, subject->brushes.count - 1, record);
}

static bool time_middle(kerf_context *context, bench_subject *subject, bench_record *record)
{
    return time_edits(context, subject, subject->brushes.count / 2, record);
}

const bench_mode bench_modes[MODE_COUNT] = {{"stable", time_stable},
                                            {"dirty", time_dirty},
                                            {"incremental_dirty", time_last},
                                            {"incremental_middle", time_middle},
                                            {"fragments", time_fragments},
                                            {"random_cuts", bench_time_random_cuts},
                                            {"fresh", bench_time_fresh_build},
                                            {"edits", bench_time_edit_stream},
                                            {"destruction", bench_time_destruction}};

const bench_mode *bench_mode_named(const char *name)
{
    for (size_t i = 0; i < MODE_COUNT; i++) {
        if (strcmp(bench_modes[i].name, name) == 0) {
            return &bench_modes[i];
        }
    }
    return NULL;
}

/* ---- Records ---- */

static uint32_t place_of(const bench_subject *subject, kerf_brush brush)
{
    uint32_t place = 0;
    while (place < subject->brushes.count && subject->brushes.items[place].slot != brush.slot) {
        place++;
    }
    return place;
}

bool bench_measure(kerf_context *context, const bench_mode *mode, bench_subject *subject,
                   bench_record *record)
{
    *record = (bench_record){.kernel = "kerf",
                             .mode = mode->name,
                             .scenario = subject->name,
                             .has_update = true,
                             .threads = context->options->threads.count};
    const kerf_warning *warnings;
    if (!mode->time(context, subject, record) ||
        !kerf_succeeded(context,
                        kerf_world_warnings(subject->world, &warnings, &record->warnings))) {
        return false;
    }
    const kerf_mesh_measures measures = kerf_mesh_measure(kerf_world_mesh(subject->world));
    record->brushes = subject->brushes.count;
    record->triangles = measures.triangles;
    record->volume = record->has_fragments ? record->volume : measures.volume;
    record->first_rebuilt = place_of(subject, record->update.first_rebuilt);
    return true;
}
