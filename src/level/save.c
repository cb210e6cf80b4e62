/* A writer refuses what it knows that its format cannot hold. But a .map's meaning depends on
 * names, classes, flags and order in more ways than a writer can foresee. So every save is loaded
 * again from memory, built, and compared with the level, before any file is touched. */
#include "level/save.h"

#include "level/document/traits.h"
#include "level/document/units.h"
#include "level/load.h"
#include "level/map/write.h"
#include "level/scene/write.h"
#include "level/worlds/same_level.h"
#include "text/relative_path.h"

#include <string.h>

typedef struct saving {
    kerf_context *context;
    const kerf_level *level;
    const kerf_document *document;
    const char *path;
    bool is_map;
    double scale;
    kerf_image_sizes *images;
    kerf_buffer *out;
} saving;

/* So that both levels give a material the same number. A scene spells every name in UTF-8. */
static bool copy_materials(const saving *job, kerf_context *context, kerf_level *copy)
{
    const kerf_materials *materials = &job->level->materials;
    kerf_buffer name = {.allocator = context->allocator};
    bool ok = true;
    for (uint32_t i = 0, number; ok && i < materials->names.count; i++) {
        name.bytes.count = 0;
        (job->is_map ? kerf_buffer_add_text : kerf_buffer_add_utf8)(&name,
                                                                    materials->names.items[i]);
        kerf_buffer_add(&name, "", 1);
        ok = kerf_allocated(context, !name.failed) &&
             kerf_materials_add(context, &copy->materials, name.bytes.items, 0, &number);
    }
    kerf_buffer_release(&name);
    return ok;
}

static bool share_a_folder(const char *a, const char *b)
{
    char folders[2][KERF_PATH_SIZE];
    return kerf_is_same_file(kerf_folder_of(a, folders[0]), kerf_folder_of(b, folders[1]));
}

static bool load_text(const saving *job, kerf_context *context, kerf_level *copy)
{
    /* That an external map has been edited meanwhile is no fault of this save. */
    const kerf_document *document = job->document;
    bool keeps_maps =
        document->reading.is_for_journal && share_a_folder(job->path, job->level->path);
    const kerf_load_request request = {
        job->is_map, {.needs_files = true}, .known_maps = keeps_maps ? &document->kept_maps : NULL};
    return kerf_allocated(context, !job->out->failed) &&
           kerf_level_load_copy(context, copy, job->out->bytes.items, job->out->bytes.count,
                                request);
}

/* Destroy the copy whatever the result. */
static bool load_copy(const saving *job, kerf_level **copy, uint32_t *placeholder)
{
    const kerf_level_options *given = &job->level->options;
    /* A scene that was made all solid is so in its text. A .map must be so by its names. */
    const kerf_level_options options = {given->allocator,
                                        given->threads,
                                        given->is_all_solid && !job->is_map,
                                        .user = given->user,
                                        .materials = given->materials,
                                        .read_file = given->read_file,
                                        .textures = given->textures};
    kerf_message error = {0};
    kerf_context context = kerf_context_begin(&options, job->path, &error);
    if (kerf_succeeded(&context, kerf_level_create(&options, copy))) {
        (*copy)->models.lender = &job->level->models;
    }
    if (context.status == KERF_OK && copy_materials(job, &context, *copy) &&
        kerf_materials_add(&context, &(*copy)->materials, job->is_map ? KERF_NO_TEXTURE : "", 0,
                           placeholder) &&
        load_text(job, &context, *copy)) {
        return true;
    }
    bool is_elsewhere = strcmp(error.file, job->path) != 0;
    return kerf_allocated(job->context, context.status != KERF_NO_MEMORY) &&
           KERF_FAIL(job->context, KERF_BAD_ARGUMENT, 0,
                     "once saved as %.100s, the level would not load: %.100s%s%.256s", job->path,
                     is_elsewhere ? error.file : "", is_elsewhere ? ": " : "", error.cause);
}

static uint32_t count_smooth(const kerf_document *document)
{
    uint32_t count = 0;
    KERF_EACH_ENTITY(entity, document)
    {
        KERF_EACH_BRUSH(brush, &entity->root)
        {
            const kerf_item *decides = brush;
            while (decides->desc.smooth == 0 && decides->parent) {
                decides = decides->parent;
            }
            count += decides->desc.smooth > 0;
        }
    }
    return count;
}

/* A .map smooths only whole entities, and the writer adds no key to one. */
static void warn_of_lost_smoothing(const saving *job, const kerf_document *copy)
{
    uint32_t had = count_smooth(job->document), has = count_smooth(copy);
    kerf_context named = *job->context;
    named.file = job->path;
    if (has < had) {
        kerf_context_warn(&named, 0,
                          "%u smooth brush%s will be flat: a .map smooths only the brushes of an "
                          "entity that has \"_phong\"",
                          had - has, had - has == 1 ? "" : "es");
    }
}

static bool check_text(const saving *job)
{
    kerf_level *copy = NULL;
    uint32_t placeholder;
    bool ok =
        load_copy(job, &copy, &placeholder) &&
        kerf_check_same_level(
            job->context,
            &(kerf_level_pair){job->document, &copy->document, job->scale, placeholder, job->images,
                               .is_baked = job->document != &job->level->document});
    if (ok && job->is_map) {
        warn_of_lost_smoothing(job, &copy->document);
    }
    kerf_level_destroy(copy);
    return ok;
}

/* A new brush belongs in worldspawn. Only if that changes which of two flush faces shows is it put
 * after the file's other entities instead. */
static bool save_map(const saving *job)
{
    kerf_map_writer writer = {job->context, job->document,     &job->level->materials, job->images,
                              job->scale,   .path = job->path, .out = job->out};
    if (!kerf_map_write_text(&writer)) {
        return false;
    }
    if (check_text(job)) {
        return true;
    }
    if (job->context->status == KERF_NO_MEMORY) {
        return false;
    }
    job->context->status = KERF_OK;
    job->out->bytes.count = 0;
    writer.keeps_order = true;
    return kerf_map_write_text(&writer) && check_text(job);
}

bool kerf_save_text(kerf_context *context, const kerf_level *level, const kerf_document *document,
                    const char *path, kerf_image_sizes *images, kerf_buffer *out)
{
    bool is_map = kerf_text_matches(path, "%.map");
    double scale = is_map ? KERF_MAP_UNITS_PER_METRE / level->units_per_metre : 1;
    const saving job = {context, level, document, path, is_map, scale, images, out};
    if (is_map) {
        return save_map(&job);
    }
    bool is_guessed = level->units_per_metre == kerf_guess_units_per_metre(document);
    const kerf_scene_names names = {context, &level->materials, &level->models, path};
    kerf_scene_file_write(document, &names, is_guessed ? 0 : level->units_per_metre, out);
    return check_text(&job);
}
