/* Loads a level of either format, which its name tells. See load.h for why this stands apart. */
#include "level/load.h"

#include "base/float_mode.h"
#include "level/map/foreign.h"
#include "level/scene/scene.h"

bool kerf_path_is_map(kerf_context *context, const char *path, bool *is_map)
{
    *is_map = kerf_text_matches(path, "%.map");
    const char *foreign = kerf_foreign_format(path);
    if (foreign) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "a level's name ends in .map or .json, and this is %s", foreign);
    }
    return *is_map || kerf_text_matches(path, "%.json") ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "a level's name ends in .map or .json");
}

bool kerf_level_load_text(kerf_context *context, kerf_level *level, kerf_bytes *text,
                          const kerf_map_reading *as_map, kerf_load_report *report)
{
    const kerf_level_readers readers = {as_map, kerf_scene_file_read, kerf_material_rules_read};
    return kerf_level_load_with(context, level, text, &readers, report);
}

static kerf_status load(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                        kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_bytes text = {0};
    bool is_map;
    kerf_context_progress(&context, "reading", 0, 0);
    if (kerf_begin_file(&context, file) && kerf_path_is_map(&context, file->path, &is_map) &&
        kerf_read_file_text(&context, file, &text)) {
        kerf_level_load_text(&context, level, &text, is_map ? &(kerf_map_reading){0} : NULL,
                             report);
    }
    return context.status;
}

kerf_status kerf_level_load_from(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                                 kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, load(level, file, report, error));
}

kerf_status kerf_level_load(kerf_level *level, const char *path, kerf_load_report *report,
                            kerf_message *error)
{
    return kerf_level_load_from(level, &(kerf_file){.path = path}, report, error);
}
