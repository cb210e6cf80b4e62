#include "fresh_build.h"

#include "base/system.h"

#define TOP_LEVEL UINT32_MAX

/* A brush or a group of the subject. */
typedef struct insertion {
    kerf_brush_desc desc;
    uint32_t parent;            /* its index, or TOP_LEVEL */
    kerf_brush original, brush; /* in the subject's world, and in the new one */
} insertion;

typedef struct trial {
    kerf_world_options options;
    KERF_ARRAY(insertion) insertions;
    bench_record *record;
} trial;

static bool list_insertions(kerf_context *context, const kerf_world *world, uint32_t parent,
                            trial *t)
{
    const kerf_brush group =
        parent == TOP_LEVEL ? (kerf_brush){0} : t->insertions.items[parent].original;
    bool ok = true;
    for (kerf_brush brush = kerf_brush_first(world, group); ok && !kerf_brush_is_none(brush);
         brush = kerf_brush_next(world, brush)) {
        insertion next = {.parent = parent, .original = brush};
        ok = kerf_succeeded(context, kerf_brush_describe(world, brush, &next.desc)) &&
             kerf_allocated(context, KERF_PUSH(context->allocator, &t->insertions, next)) &&
             (next.desc.shape != KERF_GROUP ||
              list_insertions(context, world, t->insertions.count - 1, t));
    }
    return ok;
}

/* The report outlives its world, so it comes to name the subject's brush, and no ranges. */
static void keep_report(const trial *t, kerf_update_report *report)
{
    report->vertex_ranges = report->index_ranges = NULL;
    for (uint32_t i = 0; i < t->insertions.count && !kerf_brush_is_none(report->first_rebuilt);
         i++) {
        if (t->insertions.items[i].brush.slot == report->first_rebuilt.slot) {
            report->first_rebuilt = t->insertions.items[i].original;
            return;
        }
    }
}

static kerf_status build(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    insertion *all = t->insertions.items;
    kerf_world *world = NULL;
    uint64_t start = kerf_now_ns();
    kerf_status status = kerf_world_create(&t->options, &world);
    for (uint32_t i = 0; status == KERF_OK && i < t->insertions.count; i++) {
        const kerf_place place = {.parent = all[i].parent == TOP_LEVEL ? (kerf_brush){0}
                                                                       : all[all[i].parent].brush};
        status = kerf_brush_insert(world, &all[i].desc, &place, &all[i].brush);
    }
    status = status == KERF_OK ? kerf_world_update(world, NULL, &t->record->update) : status;
    *nanoseconds = kerf_now_ns() - start;
    if (status == KERF_OK) {
        keep_report(t, &t->record->update);
    }
    kerf_world_destroy(world);
    return status;
}

bool bench_time_fresh_build(kerf_context *context, bench_subject *subject, bench_record *record)
{
    trial t = {.options = {.threads = context->options->threads,
                           .grid = subject->grid,
                           .is_all_solid = subject->level != NULL},
               .record = record};
    bool ok = list_insertions(context, subject->world, TOP_LEVEL, &t) &&
              kerf_succeeded(context, bench_repeat(build, &t, &record->times));
    KERF_RELEASE(context->allocator, &t.insertions);
    return ok;
}
