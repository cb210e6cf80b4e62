/* The public calls for journals. Their format is in journal/. */
#include "base/float_mode.h"
#include "level/journal/upgrade.h"
#include "level/load.h"
#include "level/models/paths.h"
#include "level/worlds/build.h"
#include "text/relative_path.h"

#include <string.h>

static kerf_step_target target_of(kerf_level *level)
{
    return (kerf_step_target){&level->document, .materials = &level->materials,
                              .path = level->opened_as};
}

/* ---- Writing ---- */

static kerf_status start(kerf_level *level, const kerf_file *file, kerf_file *text,
                         kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_load_request request = {.reading.is_for_journal = true};
    kerf_bytes source = {0};
    if (kerf_is_given(&context, text) &&
        kerf_read_level_text(&context, file, &request.is_map, &source) &&
        kerf_level_load_copy(&context, level, source.items, source.count, request)) {
        kerf_buffer head = {.allocator = context.allocator};
        kerf_journal_write_head(&level->document, source.items, source.count, &head);
        kerf_level_lend(&context, level, &head, NULL, text);
    }
    KERF_RELEASE(context.allocator, &source);
    return context.status;
}

kerf_status kerf_journal_start(kerf_level *level, const kerf_file *file, kerf_file *text,
                               kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, start(level, file, text, error));
}

static kerf_status write_step(kerf_level *level, const kerf_change *changes, uint32_t count,
                              kerf_file *text)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    bool ok = kerf_is_given(&context, text && (changes || count == 0));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = !changes[i].desc ||
             kerf_check_brush_desc(&context, &level->models, &level->materials, changes[i].desc);
    }
    if (ok) {
        kerf_buffer line = {.allocator = context.allocator};
        const kerf_scene_names names = {&context, &level->materials, &level->models,
                                        level->opened_as};
        kerf_steps_write(&names, changes, count, &line);
        kerf_level_lend(&context, level, &line, NULL, text);
    }
    return context.status;
}

kerf_status kerf_journal_step(kerf_level *level, const kerf_change *changes, uint32_t count,
                              kerf_file *text)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, write_step(level, changes, count, text));
}

static kerf_status write_move(kerf_level *level, const char *path, kerf_file *text)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    kerf_buffer location = {.allocator = context.allocator}, name = location, line = location;
    char folders[2][KERF_PATH_SIZE];
    if (!kerf_is_given(&context, path && text)) {
        return context.status;
    }
    if (level->has_journal_moved || strcmp(kerf_folder_of(path, folders[0]),
                                           kerf_folder_of(level->opened_as, folders[1])) != 0) {
        kerf_add_location(&context, level->opened_as, &location);
        kerf_buffer_add(&location, "", 1);
        kerf_add_reference(&context, path, location.failed ? "" : location.bytes.items, &name);
        kerf_steps_write_move(name.failed ? "" : name.bytes.items, &line);
        line.failed |= location.failed || name.failed;
        level->has_journal_moved = true;
    }
    kerf_level_lend(&context, level, &line, NULL, text);
    kerf_buffer_release(&location);
    kerf_buffer_release(&name);
    return context.status;
}

kerf_status kerf_journal_move(kerf_level *level, const char *path, kerf_file *text)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, write_move(level, path, text));
}

/* ---- Reading ---- */

static bool load_level_of(kerf_context *context, kerf_level *level, const kerf_journal_parts *parts,
                          bool is_literal)
{
    char path[KERF_PATH_SIZE];
    const char *name = parts->opened_as.bytes.items;
    bool has_moved = name && kerf_path_beside(context, context->file, name, path);
    const kerf_load_request request = {
        parts->is_map,
        {.is_for_journal = true, .is_literal = is_literal, .opened_as = has_moved ? path : NULL},
        .known_maps = &parts->external_maps};
    return kerf_level_load_copy(context, level, parts->text.bytes.items + parts->level.first,
                                parts->level.count, request);
}

/* Makes the steps, and then the parts' text is a journal of today's version. upgrade.h says why it
 * needs a second level, read literally. */
static bool upgrade(kerf_context *context, kerf_level *level, kerf_journal_parts *parts,
                    kerf_step_target target)
{
    kerf_level_options options = kerf_quiet_options(context);
    options.materials = level->options.materials;
    options.textures = level->options.textures;
    kerf_context quiet = kerf_context_begin(&options, level->path, context->error);
    kerf_buffer text = {.allocator = context->allocator};
    kerf_level *literal = NULL;
    bool ok = kerf_succeeded(&quiet, kerf_level_create(&options, &literal)) &&
              kerf_materials_extend(&quiet, &literal->materials, &level->materials) &&
              load_level_of(&quiet, literal, parts, true);
    context->status = quiet.status;
    kerf_journal_write_head(&level->document, parts->text.bytes.items + parts->level.first,
                            parts->level.count, &text);
    ok = ok && kerf_journal_upgrade(context, parts, target_of(literal), target, &text);
    kerf_level_destroy(literal);
    kerf_buffer_release(ok ? &parts->text : &text);
    parts->text = ok ? text : parts->text;
    return ok;
}

/* Loads the journal's level, makes its steps and updates the meshes. `text` may be NULL. If a step
 * is refused, the parts are cut off before it, and `*is_cut` is set. */
static bool restore(kerf_context *context, kerf_level *level, const char *level_path,
                    kerf_journal_parts *parts, kerf_file *text, bool *is_cut)
{
    const char *journal_path = context->file, *refused = NULL;
    const char *steps = parts->text.bytes.items + parts->steps.first;
    kerf_step_target target = target_of(level);
    target.refused_step = &refused;
    if (!kerf_begin_file(context, &(kerf_file){.path = level_path}) ||
        !load_level_of(context, level, parts, false)) {
        return false;
    }
    context->file = journal_path;
    bool ok = parts->needs_upgrade ? upgrade(context, level, parts, target)
                                   : kerf_steps_replay(context, &target, steps, parts->steps.count,
                                                       parts->first_step_line);
    *is_cut = refused && context->status != KERF_NO_MEMORY;
    if (*is_cut) {
        parts->steps.count = (uint32_t)(refused - steps);
        parts->text.bytes.count = parts->steps.first + parts->steps.count;
    }
    return ok && kerf_succeeded(context, kerf_level_update(level)) &&
           (!text || kerf_level_lend(context, level, &parts->text, NULL, text));
}

static kerf_status recover(kerf_level *level, const char *level_path, const kerf_file *journal,
                           kerf_file *text, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_journal_parts parts;
    const kerf_level_options quiet = kerf_quiet_options(&context); /* outlives the parts */
    kerf_file kept = {0};
    bool is_cut = false;
    if (kerf_journal_parse(&context, journal, &parts) &&
        (parts.steps.first > 0 || KERF_BAD(&context, 0, "it ends before its first step")) &&
        kerf_steps_find_move(&context, parts.text.bytes.items + parts.steps.first,
                             parts.steps.count, &parts.opened_as)) {
        restore(&context, level, level_path, &parts, text ? &kept : NULL, &is_cut);
    }
    if (is_cut) { /* the refused step may be half made, so start again without it */
        kerf_context again = kerf_context_begin(&quiet, journal->path, NULL);
        restore(&again, level, level_path, &parts, text ? &kept : NULL, &is_cut);
    }
    if (text) {
        *text = kept;
    }
    kerf_journal_parts_release(&parts);
    return context.status;
}

kerf_status kerf_journal_recover(kerf_level *level, const char *level_path,
                                 const kerf_file *journal, kerf_file *text, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      recover(level, level_path, journal, text, error));
}

static kerf_status replay(kerf_level *level, const char *steps, size_t size, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    const kerf_step_target target = target_of(level);
    if (kerf_is_given(&context, steps || size == 0) &&
        (size == 0 || steps[size - 1] == '\n' ||
         KERF_BAD(&context, 0, "the last step has no line end"))) {
        kerf_steps_replay(&context, &target, steps, size, 1);
    }
    return context.status;
}

kerf_status kerf_journal_replay(kerf_level *level, const char *steps, size_t size,
                                kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, replay(level, steps, size, error));
}

static kerf_status count_unsaved(const kerf_allocator *allocator, const kerf_file *journal,
                                 uint32_t *count)
{
    const kerf_level_options options = {.allocator = allocator ? *allocator : (kerf_allocator){0}};
    kerf_context context = kerf_context_begin(&options, NULL, NULL);
    kerf_journal_parts parts;
    if (kerf_journal_parse(&context, journal, &parts) && kerf_is_given(&context, count)) {
        *count =
            kerf_steps_count_unsaved(parts.text.bytes.items + parts.steps.first, parts.steps.count);
    }
    kerf_journal_parts_release(&parts);
    return context.status;
}

kerf_status kerf_journal_count_unsaved(const kerf_allocator *allocator, const kerf_file *journal,
                                       uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, count_unsaved(allocator, journal, count));
}
