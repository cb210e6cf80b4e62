/* Loads a level of either format, which its name tells. See load.h for why this stands apart. */
#include "level/load.h"

#include "base/float_mode.h"
#include "level/document/materials_file.h"
#include "level/map/foreign.h"
#include "level/models/paths.h"
#include "level/scene/read.h"
#include "level/shaders/read.h"
#include "text/json.h"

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

static bool write_scene_of_model(kerf_context *context, const char *path, kerf_bytes *text)
{
    kerf_buffer out = {.allocator = context->allocator};
    kerf_json_writer json;
    kerf_json_writer_begin(&json, &out);
    kerf_json_open_object(&json, NULL);
    kerf_json_put_number(&json, "kerf", 1);
    kerf_json_open_array(&json, "brushes");
    kerf_json_open_object(&json, NULL);
    kerf_json_put_string(&json, "mesh", kerf_file_name(path));
    kerf_json_close_object(&json);
    kerf_json_close_array(&json);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add(&out, "\n", sizeof "\n");
    if (out.failed) {
        kerf_buffer_release(&out);
        return kerf_allocated(context, false);
    }
    *text = out.bytes;
    text->count--; /* the NUL stays after it */
    return true;
}

bool kerf_read_level_text(kerf_context *context, const kerf_file *file, bool *is_map,
                          kerf_bytes *text)
{
    *is_map = false;
    if (!kerf_begin_file(context, file)) {
        return false;
    }
    if (kerf_path_is_model(file->path)) {
        return write_scene_of_model(context, file->path, text);
    }
    if (!kerf_text_matches(file->path, "%.map") && !kerf_text_matches(file->path, "%.json") &&
        !kerf_foreign_format(file->path)) {
        return KERF_FAIL(
            context, KERF_BAD_ARGUMENT, 0,
            "a level's name ends in .map or .json, and a model's in " KERF_MODEL_ENDINGS);
    }
    return kerf_path_is_map(context, file->path, is_map) &&
           kerf_read_file_text(context, file, text);
}

static bool load_text(kerf_context *context, kerf_level *level, kerf_bytes *text,
                      kerf_load_request request, kerf_load_report *report)
{
    request.read_scene = kerf_scene_file_read;
    request.read_rules = kerf_material_rules_read;
    request.read_shaders = kerf_shaders_read_for;
    return kerf_level_load_with(context, level, text, &request, report);
}

bool kerf_level_load_copy(kerf_context *context, kerf_level *level, const char *text, size_t size,
                          kerf_load_request request)
{
    kerf_bytes copy = {0};
    const kerf_file file = {.bytes = size > 0 ? text : "", .size = size};
    return kerf_read_file_bytes(context, &file, KERF_MAX_FILE_BYTES, &copy) &&
           load_text(context, level, &copy, request, NULL);
}

bool kerf_level_load_world(kerf_context *context, kerf_level *level, const char *path,
                           kerf_world **world)
{
    kerf_load_request request = {.skips_update = true};
    kerf_bytes text = {0};
    if (!kerf_read_level_text(context, &(kerf_file){.path = path}, &request.is_map, &text) ||
        !load_text(context, level, &text, request, NULL)) {
        return false;
    }
    kerf_world **own = &kerf_document_world(&level->document)->worlds[KERF_SOLID];
    *world = *own;
    *own = NULL;
    kerf_document_release(context->allocator, &level->document);
    level->document = (kerf_document){0};
    return true;
}

static kerf_status load(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                        kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_bytes text = {0};
    bool is_map;
    kerf_context_progress(&context, "reading", 0, 0);
    if (kerf_read_level_text(&context, file, &is_map, &text)) {
        level->models.given = file->bytes && kerf_path_is_model(file->path) ? file : NULL;
        load_text(&context, level, &text, (kerf_load_request){.is_map = is_map}, report);
        level->models.given = NULL;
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
