/* Reads a fresh document, builds it beside the level's own, and only then exchanges the two. */
#include "level/load.h"

#include "base/float_mode.h"
#include "base/system.h"
#include "level/document/index.h"
#include "level/document/units.h"
#include "level/map/ids.h"
#include "level/map/late.h"
#include "level/map/map.h"
#include "level/worlds/direct_edits.h"
#include "level/worlds/reload.h"

#include <stdio.h>

static bool read_rules(kerf_context *context, kerf_level *level, const kerf_load_request *request,
                       kerf_document *document)
{
    const char *path = level->options.materials;
    if (path && !request->read_rules) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "kerf_level_load_map reads no JSON, and so no materials file: "
                         "use kerf_level_load_from");
    }
    return !path || (request->read_rules(context, path, &level->materials.rules) &&
                     kerf_document_add_input(context, document, path));
}

static bool read_shaders(kerf_context *context, kerf_level *level, const kerf_load_request *request,
                         kerf_document *document)
{
    if (level->options.textures && !request->read_shaders) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "kerf_level_load_map reads no archive, and so no textures: "
                         "use kerf_level_load_from");
    }
    return !level->options.textures ||
           request->read_shaders(context, document, &level->materials.shaders);
}

static bool read_document(kerf_context *context, kerf_level *level, kerf_bytes *text,
                          const kerf_load_request *request, kerf_document *document)
{
    document->reading = request->reading;
    document->models = &level->models;
    if (request->is_map) {
        return kerf_kept_maps_copy(context, &document->kept_maps, request->known_maps) &&
               kerf_map_read(context, text->items, &level->materials, document) &&
               kerf_map_arrange_in_order(context, document) && kerf_map_read_ids(context, document);
    }
    return request->read_scene(context, text, &level->materials, document) &&
           (!level->options.is_all_solid || kerf_document_unite(context, document));
}

/* A few kilobytes of text can ask for a curve of 60 MB. One too large alone is refused later. */
static bool count_curves(kerf_context *context, const kerf_document *document)
{
    uint32_t triangles = 0;
    KERF_EACH_ENTITY(entity, document)
    {
        for (uint32_t i = 0; i < entity->curves.count; i++) {
            const kerf_curve *curve = &entity->curves.items[i];
            uint32_t more = kerf_curve_count_triangles(curve);
            triangles += more <= KERF_MAX_CURVE_TRIANGLES ? more : 0;
            if (triangles > KERF_MAX_CURVED_TRIANGLES) {
                return KERF_FAIL(context, KERF_TOO_LARGE, curve->line,
                                 "the level's curves are past the limit of %d triangles",
                                 KERF_MAX_CURVED_TRIANGLES);
            }
        }
    }
    return true;
}

/* A .map names no grid, so it gets the finest that holds it. False: the context's failure stands.
 */
static bool try_coarser_grid(kerf_context *context, kerf_document *document)
{
    if (context->status != KERF_OUT_OF_RANGE || !document->is_map ||
        document->grid == KERF_COARSEST_MAP_GRID) {
        return false;
    }
    document->grid /= 2;
    context->status = KERF_OK;
    return true;
}

static bool tessellate_curves(kerf_context *context, kerf_document *document)
{
    if (!count_curves(context, document)) {
        return false;
    }
    KERF_EACH_ENTITY(entity, document)
    {
        for (uint32_t i = 0; i < entity->curves.count; i++) {
            kerf_curve *curve = &entity->curves.items[i];
            while (!kerf_curve_tessellate(context, curve, kerf_document_range(document))) {
                if (!try_coarser_grid(context, document)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* A world that the caller has edited is no longer what the old document says, so none is kept. */
static bool place_brushes(kerf_build *build, kerf_level *level, kerf_document *fresh)
{
    kerf_document *old = &level->document;
    if (!kerf_is_any_world_edited(old) && !kerf_match_documents(build->context, old, fresh)) {
        return false;
    }
    build->done = 0;
    build->total = build->context->options->progress ? kerf_count_unmatched(fresh) : 0;
    return kerf_take_over_worlds(build, old, fresh);
}

/* Once it is accepted, `fresh` changes places with the level's document. */
static bool build_document(kerf_context *context, kerf_level *level, kerf_document *fresh,
                           bool skips_update, kerf_load_report *report)
{
    kerf_build build = {.context = context, .document = fresh, .is_loading = true};
    double units_per_metre;
    if (!kerf_take_units_per_metre(context, fresh, &units_per_metre) ||
        !kerf_document_reserve_serials(context, fresh)) {
        return false;
    }
    uint64_t start = kerf_now_ns();
    while (!place_brushes(&build, level, fresh)) {
        if (!try_coarser_grid(context, fresh)) {
            return false;
        }
        kerf_forget_matches(&level->document);
        kerf_forget_worlds(fresh);
    }
    bool ok = skips_update || kerf_build_update(&build);
    report->build_ns = kerf_now_ns() - start - build.progress_ns;

    KERF_EACH_ITEM(root, &fresh->entities)
    {
        kerf_build_drop_refused(&build, root);
    }
    kerf_map_hold_sources(fresh);
    kerf_document_number(fresh);
    report->brushes_added = kerf_count_unmatched(fresh);
    report->brushes_removed = kerf_count_unmatched(&level->document);
    const kerf_document old = level->document;
    level->document = *fresh;
    *fresh = old;
    level->units_per_metre =
        units_per_metre > 0 ? units_per_metre : kerf_guess_units_per_metre(&level->document);
    kerf_note_worlds(&level->document);
    level->generation = level->generation % UINT32_MAX + 1;
    /* The caller may have had the path from kerf_level_input. */
    if (context->file != level->path) {
        snprintf(level->path, sizeof level->path, "%s", context->file);
    }
    const char *opened_as = level->document.reading.opened_as;
    snprintf(level->opened_as, sizeof level->opened_as, "%s", opened_as ? opened_as : level->path);
    level->has_journal_moved = opened_as != NULL;
    level->document.reading.opened_as = NULL;
    return ok;
}

bool kerf_level_load_with(kerf_context *context, kerf_level *level, kerf_bytes *text,
                          const kerf_load_request *request, kerf_load_report *report)
{
    kerf_document fresh;
    kerf_load_report made;
    const kerf_material_rules old_rules = level->materials.rules;
    kerf_shader_table unused_shaders = level->materials.shaders;
    uint64_t prepared_ns = level->models.prepare_ns;
    level->materials.rules = (kerf_material_rules){0};
    level->materials.shaders = (kerf_shader_table){0};
    kerf_models_begin_load(&level->models);
    bool ok = kerf_document_begin(context, &fresh) && read_rules(context, level, request, &fresh) &&
              read_shaders(context, level, request, &fresh) &&
              read_document(context, level, text, request, &fresh);
    const kerf_entity *fresh_world = kerf_document_world(&fresh);
    KERF_RELEASE(context->allocator, text);
    ok = ok && tessellate_curves(context, &fresh) &&
         build_document(context, level, &fresh, request->skips_update, &made);
    if (ok && report) {
        *report = made;
        report->prepare_ns = level->models.prepare_ns - prepared_ns;
    }
    /* The rules and the shaders stay with the document that was read by them. */
    kerf_material_rules unused = old_rules;
    bool is_accepted = kerf_document_world(&level->document) == fresh_world;
    if (!is_accepted) {
        unused = level->materials.rules;
        level->materials.rules = old_rules;
        const kerf_shader_table refused = level->materials.shaders;
        level->materials.shaders = unused_shaders;
        unused_shaders = refused;
    }
    kerf_shader_table_release(context->allocator, &unused_shaders);
    kerf_material_rules_release(context->allocator, &unused);
    kerf_forget_matches(&level->document);
    kerf_document_release(context->allocator, &fresh);
    kerf_models_end_load(context->allocator, &level->models, is_accepted);
    return ok;
}

static kerf_status load_map(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                            kerf_message *error)
{
    const kerf_load_request request = {.is_map = true};
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_bytes text = {0};
    kerf_context_progress(&context, "reading", 0, 0);
    if (kerf_begin_file(&context, file) && kerf_read_file_text(&context, file, &text)) {
        kerf_level_load_with(&context, level, &text, &request, report);
    }
    return context.status;
}

kerf_status kerf_level_load_map(kerf_level *level, const kerf_file *file, kerf_load_report *report,
                                kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, load_map(level, file, report, error));
}
