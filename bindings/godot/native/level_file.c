/* Loading, and the level's images. */
#include "level_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_EXISTS_HASH INT64_C(2323990056)
#define FILE_BYTES_HASH INT64_C(659035735)

enum { LINE_SIZE = sizeof(kerf_message) + 32 };

/* A path on the disk is read from there. Others are within Godot's pack, and are given with "/" in
 * place of "res://", since Kerf would take two slashes for one. */
static bool read_from_pack(void *user, kerf_file *file)
{
    level_file *f = user;
    char path[LINE_SIZE];
    snprintf(path, sizeof path, "res:/%s", file->path);
    gd_storage string = gd_string(path);
    GDExtensionBool exists = false;
    gd_call_method("FileAccess", "file_exists", FILE_EXISTS_HASH, NULL, (const void *[]){&string},
                   &exists);
    if (exists) {
        gd_call_method("FileAccess", "get_file_as_bytes", FILE_BYTES_HASH, NULL,
                       (const void *[]){&string}, &f->bytes);
        file->size = gd_size(&f->bytes, GD_TYPE(PACKED_BYTE_ARRAY));
        file->bytes = file->size > 0 ? gd_elements(&f->bytes, GD_TYPE(PACKED_BYTE_ARRAY)) : "";
    }
    gd_release(&string, GD_TYPE(STRING));
    return exists;
}

static void format_message(const kerf_message *message, char line[LINE_SIZE])
{
    char number[16] = "";
    if (message->line > 0) {
        snprintf(number, sizeof number, ":%u", message->line);
    }
    snprintf(line, LINE_SIZE, "%s%s%s%s", message->file, number, *message->file ? ": " : "",
             message->cause);
}

static void note_warning(void *user, const kerf_message *warning)
{
    level_file *f = user;
    char line[LINE_SIZE];
    format_message(warning, line);
    const size_t length = strlen(line);
    if (RESERVE(&f->warnings, f->warnings.count + length + 2)) {
        snprintf(f->warnings.items + f->warnings.count, length + 2, "%s\n", line);
        f->warnings.count += length + 1;
    }
}

static void release(void *self)
{
    level_file *f = self;
    kerf_level_destroy(f->level);
    for (size_t i = 0; i < f->folders.count; i++) {
        free(f->folders.items[i]);
    }
    RELEASE(&f->folders);
    RELEASE(&f->warnings);
    gd_release(&f->bytes, GD_TYPE(PACKED_BYTE_ARRAY));
    *f = (level_file){0};
}

static bool list_folders(level_file *f, const void *array)
{
    const size_t count = gd_size(array, GD_TYPE(PACKED_STRING_ARRAY));
    bool ok = RESERVE(&f->folders, count + 1);
    for (size_t i = 0; ok && i <= count; i++) {
        char *text =
            i < count
                ? gd_text(gd.packed_string_array_operator_index_const(array, (GDExtensionInt)i))
                : NULL;
        f->folders.items[f->folders.count++] = text;
        ok = text || i == count;
    }
    return ok;
}

static bool load_level(level_file *f, kerf_level_options options, const char *path,
                       kerf_message *error)
{
#ifdef _WIN32
    /* This build has no JSON reader, which scenes and the search for shaders would link. */
    const char *ending = strrchr(path, '.');
    if (ending && _stricmp(ending, ".json") == 0) {
        *error = (kerf_message){
            .cause = "on Windows, the add-on reads only .map files: save the scene as one"};
        return false;
    }
    return kerf_level_create(&options, &f->level) == KERF_OK &&
           kerf_level_load_map(f->level, &(kerf_file){.path = path}, NULL, error) == KERF_OK;
#else
    options.textures = (const char *const *)f->folders.items;
    return kerf_level_create(&options, &f->level) == KERF_OK &&
           kerf_level_load(f->level, path, NULL, error) == KERF_OK;
#endif
}

/* Returns what is wrong, or nothing. A `unit` of 0 is the level's own. */
static void load(void *self, gd_arguments arguments, void *result)
{
    level_file *f = self;
    release(f);
    const kerf_level_options options = {counted_allocator, .warn = note_warning, .user = f,
                                        .read_file = gd_bool(arguments[3]) ? read_from_pack : NULL};
    kerf_message error = {.cause = "out of memory"};
    char *path = gd_text(arguments[0]);
    if (path && list_folders(f, arguments[1]) && load_level(f, options, path, &error)) {
        f->unit = gd_float(arguments[2]) != 0 ? gd_float(arguments[2])
                                              : 1 / kerf_level_units_per_metre(f->level);
    } else {
        char line[LINE_SIZE];
        format_message(&error, line);
        gd_return_text(result, line);
        release(f);
    }
    free(path);
}

static void take_warnings(void *self, gd_arguments arguments, void *result)
{
    level_file *f = self;
    (void)arguments;
    gd_return_text(result, f->warnings.count > 0 ? f->warnings.items : "");
    f->warnings.count = 0;
}

static void get_entity_count(void *self, gd_arguments arguments, void *result)
{
    const level_file *f = self;
    (void)arguments;
    *(int64_t *)result = f->level ? kerf_level_entity_count(f->level) : 0;
}

static void list_inputs(void *self, gd_arguments arguments, void *result)
{
    const level_file *f = self;
    (void)arguments;
    for (uint32_t i = 0; f->level && kerf_level_input(f->level, i); i++) {
        gd_set_text(gd_append(result), kerf_level_input(f->level, i));
    }
}

/* ---- Materials ---- */

static const char *name_at(const level_file *f, int64_t index)
{
    return f->level ? kerf_level_material_name(f->level, (uint32_t)index) : NULL;
}

static void get_material_name(void *self, gd_arguments arguments, void *result)
{
    const char *name = name_at(self, gd_int(arguments[0]));
    gd_return_text(result, name ? name : "");
}

/* Warns once of all of these that have no image. */
static void check_images(void *self, gd_arguments arguments, void *result)
{
    level_file *f = self;
    (void)result;
    const int64_t *indices = gd_elements(arguments[0], GD_TYPE(PACKED_INT64_ARRAY));
    ARRAY(const char *) names = {0};
    bool ok = f->level != NULL;
    for (size_t i = 0; ok && i < gd_size(arguments[0], GD_TYPE(PACKED_INT64_ARRAY)); i++) {
        ok = !name_at(f, indices[i]) || PUSH(&names, name_at(f, indices[i]));
    }
    kerf_message error;
    if (ok && kerf_level_check_images(f->level, names.items, (uint32_t)names.count,
                                      (const char *const *)f->folders.items, &error) != KERF_OK) {
        note_warning(f, &error);
    }
    RELEASE(&names);
}

/* The result is empty if there is no such material, or if its image is damaged. */
static void read_image(void *self, gd_arguments arguments, void *result)
{
    level_file *f = self;
    const char *name = name_at(f, gd_int(arguments[0]));
    if (!name) {
        return;
    }
    kerf_image_info image;
    kerf_message error;
    const size_t warned = f->warnings.count;
    const kerf_status status = kerf_level_read_image(
        f->level, name, (const char *const *)f->folders.items, &image, &error);
    if (f->warnings.count > warned) { /* check_images has said it, or Godot has the image itself */
        f->warnings.items[f->warnings.count = warned] = '\0';
    }
    if (status != KERF_OK) {
        note_warning(f, &error);
        return;
    }
    const size_t bytes = image.pixels ? (size_t)image.width * image.height * 4 : 0;
    void *pixels = gd_make_array(gd_entry(result, "pixels"), GD_TYPE(PACKED_BYTE_ARRAY), bytes);
    if (pixels && image.pixels) {
        memcpy(pixels, image.pixels, bytes);
    }
    gd_set_text(gd_entry(result, "path"), image.path ? image.path : "");
    gd_set(gd_entry(result, "size"), GD_TYPE(VECTOR2I),
           (const uint32_t[2]){image.width, image.height});
    gd_set(gd_entry(result, "mapped_size"), GD_TYPE(VECTOR2I),
           (const uint32_t[2]){image.mapped_width, image.mapped_height});
    gd_set_int(gd_entry(result, "alpha"), image.alpha);
    if (image.has_colour) {
        gd_set(gd_entry(result, "colour"), GD_TYPE(COLOR),
               (const float[4]){image.colour[0], image.colour[1], image.colour[2], 1});
    }
}

static void describe_look(void *self, gd_arguments arguments, void *result)
{
    const level_file *f = self;
    const uint32_t material = (uint32_t)gd_int(arguments[0]);
    const uint64_t alpha = (uint64_t)gd_int(arguments[1]),
                   contents = (uint64_t)gd_int(arguments[3]);
    const char *name = name_at(f, kerf_material_index(material));
    kerf_entity_info entity;
    if (!name || alpha > KERF_SMOOTH_ALPHA || contents > CURVES ||
        kerf_level_describe_entity(f->level,
                                   kerf_level_entity(f->level, (uint32_t)gd_int(arguments[2])),
                                   &entity) != KERF_OK) {
        return;
    }
    const kerf_look_query face = {material,
                                  kerf_level_name_hints(f->level, name),
                                  (kerf_image_alpha)alpha,
                                  contents == CURVES ? KERF_SOLID : (kerf_contents)contents,
                                  contents == CURVES,
                                  &entity};
    const kerf_look look = kerf_look_of(&face);
    gd_set_int(gd_entry(result, "mode"), look.mode);
    gd_set_float(gd_entry(result, "opacity"), look.opacity);
    gd_set_bool(gd_entry(result, "is_sky"), material & KERF_MATERIAL_SKY || face.name.is_sky);
}

static const gd_method methods[] = {
    {"String", "load", "String path, PackedStringArray textures, float unit, bool is_in_pack",
     load},
    {"String", "take_warnings", "", take_warnings},
    {"Array", "list_inputs", "", list_inputs},
    {"int", "get_entity_count", "", get_entity_count},
    {"Dictionary", "describe_entity", "int entity", level_file_describe_entity},
    {"PackedInt64Array", "list_materials", "int entity, int contents", level_file_list_materials},
    {"bool", "copy_into",
     "KerfSolid solid, int entity, int contents, PackedVector2Array image_sizes",
     level_file_copy_into},
    {"String", "get_material_name", "int index", get_material_name},
    {"void", "check_images", "PackedInt64Array indices", check_images},
    {"Dictionary", "read_image", "int index", read_image},
    {"Dictionary", "describe_look", "int material, int alpha, int entity, int contents",
     describe_look},
    {0}};

const gd_class level_file_class = {"KerfLevelFile", "RefCounted", sizeof(level_file), methods,
                                   .release = release};
