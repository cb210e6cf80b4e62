/* The public calls for a level's models. They stand apart so that only a program which calls them,
 * or reads a scene, links the library that reads models. */
#include "base/float_mode.h"
#include "level/models/obtain.h"
#include "level/state.h"

static kerf_status add_model(kerf_level *level, const kerf_model_source *source,
                             kerf_brush_desc *desc, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    const kerf_model_record *record =
        kerf_is_given(&context, source && desc)
            ? kerf_obtain_model(&context, &level->document, &level->materials, source, 0)
            : NULL;
    if (record) {
        desc->shape = KERF_MODEL;
        desc->model = record->model;
        desc->sides = record->sides.items;
        desc->side_count = record->sides.count;
    }
    return context.status;
}

kerf_status kerf_level_add_model(kerf_level *level, const kerf_model_source *source,
                                 kerf_brush_desc *desc, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, add_model(level, source, desc, error));
}

kerf_model_source kerf_level_model_source(const kerf_level *level, const kerf_model *model)
{
    const kerf_model_record *record = kerf_models_record(&level->models, model);
    return record ? record->source : (kerf_model_source){0};
}
