/* No level is refused for its cuts. A .map keeps as many cutters as it can, since a designer can
 * still move those. So a save first bakes only the cuts that no .map can hold, if there are any.
 * The cutters that are left may still be refused, as for their order among flush faces, and then
 * they are baked too. */
#include "level/save_baked.h"

#include "base/float_mode.h"
#include "level/baking/copy.h"
#include "level/baking/tree.h"
#include "level/load.h"
#include "level/save.h"
#include "level/worlds/direct_edits.h"

typedef struct saving {
    kerf_context *context;
    const kerf_level *level;
    const kerf_save_request *request;
    kerf_buffer *out;
    kerf_bake_report *baked;
} saving;

static bool check_loses_no_sheet(const saving *job, const kerf_bake_report *report)
{
    return job->request->bakes_cuts || report->lost_triangles == 0 ||
           KERF_FAIL(job->context, KERF_BAD_ARGUMENT, 0,
                     "a .map cannot hold a model's sheets, which enclose no volume: save a scene, "
                     "or bake the cuts, which leaves those %u triangles out",
                     report->lost_triangles);
}

static bool save_baked_copy(const saving *job, bool keeps_map_cutters)
{
    kerf_context *context = job->context;
    const kerf_level *level = job->level;
    const kerf_bake_job baking = {&level->document, &level->materials, level->units_per_metre,
                                  keeps_map_cutters};
    kerf_bake_result result;
    job->out->bytes.count = 0;
    bool ok =
        kerf_bake_document(context, &baking, &result) && check_loses_no_sheet(job, &result.report);
    if (ok) {
        kerf_document copy;
        ok = kerf_baked_copy_make(context, &level->document, &result, &copy) &&
             kerf_save_text(context, level, &copy, job->request->path, job->request->images,
                            job->out);
        kerf_baked_copy_release(context->allocator, &copy);
    }
    *job->baked = result.report;
    kerf_bake_result_release(context->allocator, &result);
    return ok;
}

static bool needs_baking(const kerf_document *document)
{
    bool needs = false;
    KERF_EACH_ENTITY(entity, document)
    {
        needs = needs || kerf_needs_baking(document, entity);
    }
    return needs;
}

static bool has_top_level_cutter(const kerf_document *document)
{
    bool has = false;
    KERF_EACH_CHILD(item, &kerf_document_world(document)->root)
    {
        has |= item->desc.op != KERF_ADD;
    }
    return has;
}

/* If baking does not help, the first refusal stands, since it names a brush that the user knows. */
static bool save_with_every_cut_baked(const saving *job)
{
    kerf_context *context = job->context;
    if (context->status != KERF_BAD_ARGUMENT || !has_top_level_cutter(&job->level->document)) {
        return false;
    }
    kerf_context again = *context;
    again.error = NULL;
    again.status = KERF_OK;
    saving retry = *job;
    retry.context = &again;
    if (!save_baked_copy(&retry, false)) {
        kerf_allocated(context, again.status != KERF_NO_MEMORY);
        return false;
    }
    context->status = KERF_OK;
    return true;
}

static bool save_map(const saving *job)
{
    const kerf_level *level = job->level;
    bool ok = needs_baking(&level->document)
                  ? save_baked_copy(job, true)
                  : kerf_save_text(job->context, level, &level->document, job->request->path,
                                   job->request->images, job->out);
    return ok || save_with_every_cut_baked(job);
}

bool kerf_save_baking(kerf_context *context, const kerf_level *level,
                      const kerf_save_request *request, kerf_buffer *out, kerf_bake_report *baked)
{
    const saving job = {context, level, request, out, baked};
    *baked = (kerf_bake_report){0};
    bool ok = kerf_check_worlds_unedited(context, &level->document, "saved") &&
              (request->bakes_cuts ? save_baked_copy(&job, false)
               : kerf_text_matches(request->path, "%.map")
                   ? save_map(&job)
                   : kerf_save_text(context, level, &level->document, request->path,
                                    request->images, out));
    kerf_context named = *context;
    named.file = request->path;
    if (ok && !request->bakes_cuts && baked->cutters + baked->replaced > 0) {
        kerf_context_warn(&named, 0,
                          "a .map cannot hold all of the level's cutters and models, so those are "
                          "baked into %u plain brush%s there. A scene would keep them",
                          baked->pieces, baked->pieces == 1 ? "" : "es");
    }
    if (ok) {
        kerf_warn_of_bake(&named, baked);
    }
    return ok;
}

/* ---- Saving to memory ---- */

static bool check_name(kerf_context *context, const char *path)
{
    kerf_context named = *context;
    bool is_map;
    bool ok = kerf_begin_file(&named, &(kerf_file){.path = path}) &&
              kerf_path_is_map(&named, path, &is_map);
    context->status = named.status;
    return ok;
}

static kerf_status save(kerf_level *level, const char *path, kerf_file *saved, kerf_message *error)
{
    kerf_context context;
    kerf_textures textures = {.paths = kerf_level_search_paths(level, NULL, NULL)};
    kerf_image_sizes images = {&level->materials, .textures = &textures};
    kerf_bake_report baked;
    kerf_buffer text = {.allocator = &level->options.allocator};
    bool ok = kerf_level_begin(level, error, &context) && check_name(&context, path) &&
              kerf_is_given(&context, saved) &&
              kerf_save_baking(&context, level, &(kerf_save_request){path, &images, false}, &text,
                               &baked);
    if (ok) {
        kerf_level_lend(&context, level, &text, path, saved);
    }
    kerf_buffer_release(&text);
    kerf_image_sizes_release(context.allocator, &images);
    kerf_textures_close(context.allocator, &textures);
    return context.status;
}

kerf_status kerf_level_save(kerf_level *level, const char *path, kerf_file *saved,
                            kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, save(level, path, saved, error));
}
