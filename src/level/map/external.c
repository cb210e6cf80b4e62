#include "level/map/external.h"

#include "csg/shapes/frame.h"
#include "level/map/map.h"
#include "level/map/place.h"
#include "text/relative_path.h"

#include <stdio.h>
#include <string.h>

/* ---- Finding the file ---- */

/* The caller's `read_file` may look in an archive, where "maps/../a.map" would find nothing. The
 * disk gets the path as it is, since there a link can give ".." another meaning. */
static bool is_found(const kerf_context *context, char *path)
{
    if (context->options->read_file) {
        kerf_simplify_path(path);
    }
    return kerf_can_read(context, path);
}

/* A name counts from the folder of the map that gives it. Compilers also look in the game's folder,
 * which is the one above, so that "maps/prefab.map" is found. False: `path` is the first of those,
 * and neither is a file. */
static bool find_file(const kerf_context *context, const char *beside, const char *given,
                      char path[KERF_PATH_SIZE])
{
    char name[KERF_PATH_SIZE], above[KERF_PATH_SIZE];
    snprintf(name, sizeof name, "%s", given);
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    bool is_absolute = name[0] == '/' || name[1] == ':';
    int folder = is_absolute ? 0 : (int)(kerf_file_name(beside) - beside);
    if (snprintf(path, KERF_PATH_SIZE, "%.*s%s", folder, beside, name) >= KERF_PATH_SIZE) {
        return false;
    }
    if (is_found(context, path)) {
        return true;
    }
    bool is_above =
        !is_absolute &&
        snprintf(above, sizeof above, "%.*s../%s", folder, beside, name) < KERF_PATH_SIZE &&
        is_found(context, above);
    if (is_above) {
        memcpy(path, above, sizeof above);
    }
    return is_above;
}

bool kerf_map_rename_external(const kerf_context *context, const char *to, const char *name,
                              kerf_buffer *out)
{
    char meant[KERF_PATH_SIZE], found[KERF_PATH_SIZE], folder[KERF_PATH_SIZE];
    if (context->options->read_file || !find_file(context, context->file, name, meant) ||
        (find_file(context, to, name, found) && kerf_is_same_file(meant, found)) ||
        kerf_file_resolve(kerf_folder_of(to, found), folder) != 0 ||
        kerf_file_resolve(meant, found) != 0) {
        return false;
    }
    kerf_add_relative_path(out, folder, found);
    return true;
}

static bool check_nesting(kerf_context *context, const kerf_map_file *file, const char *path,
                          uint32_t line)
{
    int depth = 0;
    for (const kerf_map_file *at = file; at; at = at->outer) {
        if (context->options->read_file ? strcmp(at->path, path) == 0
                                        : kerf_is_same_file(at->path, path)) {
            return KERF_BAD(context, line, "the external map %.256s brings in itself", path);
        }
        depth++;
    }
    return (depth <= KERF_MAX_EXTERNAL_DEPTH && ++*file->external_maps <= KERF_MAX_EXTERNAL_MAPS) ||
           KERF_FAIL(context, KERF_TOO_LARGE, line,
                     "the level is past the limit of %d external maps, or of %d within each other",
                     KERF_MAX_EXTERNAL_MAPS, KERF_MAX_EXTERNAL_DEPTH);
}

/* ---- Placing its brushes ---- */

/* Fills `values`, which are all zero, from a key of three numbers or of only the first. */
static bool read_vector(kerf_context *context, const kerf_entity *entity, const char *key,
                        double values[3])
{
    const char *text = kerf_entity_get(entity, key);
    if (!*text || kerf_parse_numbers(text, values, 3)) {
        return true;
    }
    values[1] = values[2] = 0;
    return kerf_parse_numbers(text, values, 1) ||
           KERF_BAD(context, entity->root.line, "\"%s\" needs one number or three, not \"%.64s\"",
                    key, text);
}

static bool read_transform(kerf_context *context, const kerf_entity *entity,
                           kerf_transform *transform)
{
    double angles[3] = {0}, yaw[3] = {0}, *scale = transform->scale;
    *transform = (kerf_transform){0};
    kerf_entity_origin(entity, transform->position);
    if (!read_vector(context, entity, "_external_map_angles", angles) ||
        !read_vector(context, entity, "_external_map_angle", yaw) ||
        !read_vector(context, entity, "_external_map_scale", scale)) {
        return false;
    }
    /* The angles are pitch, yaw and roll. */
    bool has_angles = angles[0] != 0 || angles[1] != 0 || angles[2] != 0;
    transform->rotation[0] = angles[2];
    transform->rotation[1] = angles[0];
    transform->rotation[2] = has_angles ? angles[1] : yaw[0];
    if (scale[1] == 0 && scale[2] == 0) {
        scale[1] = scale[2] = scale[0];
    }
    return kerf_transform_check(transform) == KERF_OK ||
           KERF_BAD(context, entity->root.line, "an \"_external_map_scale\" of 0 leaves no volume");
}

/* As in the compiler, every entity's brushes come along, and no entity does. */
static bool take_brushes(kerf_context *context, kerf_document *from, kerf_entity *entity)
{
    KERF_EACH_ENTITY(giver, from)
    {
        KERF_EACH_CHILD(brush, &giver->root)
        {
            if (brush->desc.op != KERF_ADD) {
                return KERF_BAD(context, brush->line, "an external map cannot hold a cutter");
            }
            brush->line = entity->root.line;
            brush->source = 0;
        }
        for (uint32_t i = 0; i < giver->curves.count; i++) {
            giver->curves.items[i].line = entity->root.line;
        }
        if (!kerf_entity_take(context, entity, giver)) {
            return false;
        }
    }
    return true;
}

/* From the level's kept maps, or else from the file, which is then kept. */
static bool fetch_text(kerf_context *context, kerf_map_file *file, const char *name,
                       kerf_bytes *text)
{
    kerf_kept_maps *maps = file->level->reading.kept;
    if (file->kept > 0) {
        kerf_buffer copy = {.allocator = context->allocator};
        kerf_buffer_add_text(&copy, maps->list.items[file->kept - 1].text);
        kerf_buffer_add(&copy, "", 1);
        *text = copy.bytes;
        return kerf_allocated(context, !copy.failed);
    }
    bool ok = kerf_read_text(context, file->path, text) &&
              (!maps || kerf_kept_maps_add(context, maps, file->outer->kept, name, text->items));
    file->kept = maps ? maps->list.count : 0;
    return ok;
}

static bool read_external(kerf_context *context, kerf_map_file *file, const char *name,
                          kerf_entity *entity)
{
    kerf_context inner = *context;
    kerf_document document;
    kerf_bytes text = {0};
    inner.file = file->path;
    bool ok = kerf_document_begin(&inner, &document) && fetch_text(&inner, file, name, &text) &&
              kerf_map_read_file(&inner, text.items, file, &document) &&
              kerf_map_arrange(&inner, &document) && take_brushes(&inner, &document, entity);
    KERF_RELEASE(context->allocator, &text);
    kerf_document_release(context->allocator, &document);
    context->status = inner.status;
    return ok;
}

bool kerf_map_import_external(kerf_context *context, const kerf_map_file *file, kerf_entity *entity)
{
    const char *name = kerf_entity_get(entity, "_external_map");
    const char *class_name = kerf_entity_get(entity, "_external_map_classname");
    uint32_t line = entity->root.line;
    char path[KERF_PATH_SIZE];
    kerf_transform transform;
    if (!*name || entity->root.children.top || entity->curves.count > 0) {
        return KERF_BAD(context, line,
                        "a misc_external_map needs \"_external_map\", and no brushes of its own");
    }
    const kerf_map_reading *reading = &file->level->reading;
    uint32_t kept = reading->kept ? kerf_kept_maps_find(reading->kept, file->kept, name) : 0;
    if (!find_file(context, file->path, name, path) && (kept == 0 || reading->needs_files)) {
        kerf_context missing = *context;
        missing.file = path;
        context->status = KERF_IO_ERROR;
        return KERF_FAIL(&missing, KERF_IO_ERROR, 0,
                         "there is no such file, and line %u of %.256s names it as an external map",
                         line, file->path);
    }
    kerf_map_file external = *file;
    external.path = path;
    external.kept = kept;
    external.outer = file;
    if (!check_nesting(context, file, path, line) || !read_transform(context, entity, &transform) ||
        !kerf_document_add_input(context, file->level, path) ||
        !read_external(context, &external, name, entity)) {
        return false;
    }
    kerf_map_move_entity(entity, &transform);
    return kerf_entity_set(context, entity, "classname", *class_name ? class_name : "func_group",
                           line);
}
