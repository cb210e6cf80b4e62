#include "subject.h"

#include "level/load.h"

#include <string.h>

#define RELATIVE_TOLERANCE 1e-5

static bool list_brushes(kerf_context *context, bench_subject *subject, kerf_brush group)
{
    const kerf_world *world = subject->world;
    bool ok = true;
    for (kerf_brush brush = kerf_brush_first(world, group); ok && !kerf_brush_is_none(brush);
         brush = kerf_brush_next(world, brush)) {
        kerf_brush_desc desc = {0};
        ok = kerf_succeeded(context, kerf_brush_describe(world, brush, &desc)) &&
             (desc.shape == KERF_GROUP
                  ? list_brushes(context, subject, brush)
                  : kerf_allocated(context,
                                   KERF_PUSH(context->allocator, &subject->brushes, brush)));
        subject->has_models |= desc.shape == KERF_MODEL;
    }
    subject->given_count = subject->brushes.count;
    return ok;
}

bool bench_subject_of_scenario(kerf_context *context, const scenario *source,
                               bench_subject *subject)
{
    *subject = (bench_subject){.name = source->name,
                               .source = source,
                               .grid = KERF_DEFAULT_GRID,
                               .volume = source->volume,
                               .tolerance = source->volume * RELATIVE_TOLERANCE};
    const kerf_world_options options = {.threads = context->options->threads};
    return kerf_succeeded(context, kerf_world_create(&options, &subject->world)) &&
           kerf_succeeded(context, scenario_insert(source, subject->world, NULL)) &&
           kerf_succeeded(context, kerf_world_update(subject->world, NULL, NULL)) &&
           list_brushes(context, subject, (kerf_brush){0});
}

bool bench_subject_of_level(kerf_context *context, const char *path, bench_subject *subject)
{
    *subject = (bench_subject){.name = kerf_file_name(path)};
    kerf_level_options options = *context->options;
    options.is_all_solid = true;
    if (!kerf_succeeded(context, kerf_level_create(&options, &subject->level))) {
        return false;
    }
    kerf_context loading = kerf_context_begin(&subject->level->options, NULL, context->error);
    if (!kerf_level_load_world(&loading, subject->level, path, &subject->world) ||
        !kerf_succeeded(&loading, kerf_world_update(subject->world, NULL, NULL))) {
        return false;
    }
    subject->grid = kerf_world_grid(subject->world);
    const kerf_mesh_measures measures = kerf_mesh_measure(kerf_world_mesh(subject->world));
    if (measures.triangles == 0) {
        context->file = path;
        return KERF_BAD(context, 0, "there is no solid to measure");
    }
    /* The answer is Kerf's own, and snapping may have moved each face by a grid step. */
    subject->volume = measures.volume;
    subject->tolerance = measures.volume * RELATIVE_TOLERANCE + measures.area / subject->grid;
    return list_brushes(context, subject, (kerf_brush){0});
}

void bench_subject_release(const kerf_allocator *allocator, bench_subject *subject)
{
    kerf_world_destroy(subject->world);
    kerf_level_destroy(subject->level);
    KERF_RELEASE(allocator, &subject->brushes);
}

bool bench_subject_restore(kerf_context *context, bench_subject *subject)
{
    while (subject->brushes.count > subject->given_count) {
        kerf_brush_remove(subject->world, subject->brushes.items[--subject->brushes.count]);
    }
    kerf_status status = KERF_OK;
    while (status == KERF_OK && subject->edits_made > 0) {
        const scenario *source = subject->source;
        scenario_step edit, given;
        scenario_step_at(source, source->brush_count + --subject->edits_made, &edit);
        if (edit.replaced != SCENARIO_INSERTS) {
            scenario_step_at(source, edit.replaced, &given);
            status = kerf_brush_replace(subject->world, subject->brushes.items[edit.replaced],
                                        &given.desc);
        }
    }
    return kerf_succeeded(context, status);
}
