/* Writes every file to the disk beside its target, and only then replaces any. A mesh goes there a
 * piece at a time, and the others are first made in memory. */
#include "base/float_mode.h"
#include "base/staged_file.h"
#include "level/export/leak.h"
#include "level/export/lightmap.h"
#include "level/export/make_asset.h"
#include "level/export/solid.h"
#include "level/export/writers.h"
#include "level/load.h"
#include "level/save_baked.h"
#include "level/state.h"
#include "level/worlds/direct_edits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SMALLEST_SCALE 1e-6
#define LARGEST_SCALE 1e6

/* The mesh comes last, so that whoever watches it finds its materials in place. */
enum { EXTRA, SCENE, LEAK, MTL, MESH, FILE_COUNT };

/* An image that lies within a model or an archive, and that an OBJ needs beside it. */
typedef struct image_file {
    char *path;
    kerf_bytes bytes;
} image_file;

typedef struct output_files {
    const char *paths[FILE_COUNT]; /* NULL: not wanted */
    kerf_file extra;
    kerf_buffer scene, mtl, leak;
    kerf_air air;
    kerf_textures textures;
    kerf_asset asset;
    kerf_document solid; /* for an STL of a level that is not one solid already */
    char mtl_path[KERF_PATH_SIZE], leak_path[KERF_PATH_SIZE];
    KERF_ARRAY(image_file) images;
    kerf_bake_report baked;
    kerf_write_report report;
} output_files;

/* ---- Names ---- */

/* NULL: there is none. */
static const char *find_mistake(const kerf_output *output)
{
    const char *mesh = output->mesh;
    const bool is_glb = mesh && kerf_text_matches(mesh, "%.glb");
    const bool has_nodes = is_glb || (mesh && kerf_text_matches(mesh, "%.obj"));
    if (mesh && !has_nodes && !kerf_text_matches(mesh, "%.stl")) {
        return "a mesh's name ends in .glb, .obj or .stl";
    }
    if (!is_glb && output->has_colliders) {
        return "only a .glb mesh can hold colliders";
    }
    if (!is_glb && output->has_lights) {
        return "only a .glb mesh can hold lights";
    }
    if (!is_glb && (output->has_lightmap || output->lightmap_size > 0)) {
        return "only a .glb mesh can hold lightmap coordinates";
    }
    if (output->lightmap_size > 0 && (output->lightmap_size < KERF_LEAST_LIGHTMAP ||
                                      output->lightmap_size > KERF_LARGEST_LIGHTMAP)) {
        return "a lightmap must be from 16 to 16384 texels wide";
    }
    if (!(output->chunk_size >= 0 && isfinite(output->chunk_size))) {
        return "the size of a chunk must be a number above 0";
    }
    if (!has_nodes && output->chunk_size > 0) {
        return "only a .glb or an .obj mesh can be split into chunks";
    }
    return !mesh && output->is_inside_only ? "only a mesh can leave out the outside" : NULL;
}

static bool check_output(kerf_context *context, const kerf_output *output)
{
    const char *mistake = find_mistake(output);
    if (mistake) {
        context->file = output->mesh;
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "%s", mistake);
    }
    bool is_map;
    const char *source = context->file;
    context->file = output->level;
    if (output->level && !kerf_path_is_map(context, output->level, &is_map)) {
        return false;
    }
    context->file = source;
    if (output->scale != 0 &&
        !(output->scale >= SMALLEST_SCALE && output->scale <= LARGEST_SCALE)) {
        context->file = NULL;
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "the scale must be from 1e-6 to 1e6");
    }
    return true;
}

static void name_files(const kerf_output *output, output_files *files)
{
    const char *mesh = output->mesh;
    *files = (output_files){
        .paths = {[EXTRA] = output->extra.path, [SCENE] = output->level, [MESH] = mesh},
        .extra = output->extra};
    if (mesh && kerf_text_matches(mesh, "%.obj")) {
        snprintf(files->mtl_path, sizeof files->mtl_path, "%.*smtl", (int)strlen(mesh) - 3, mesh);
        files->paths[MTL] = files->mtl_path;
    }
    if (mesh && output->is_inside_only) {
        snprintf(files->leak_path, sizeof files->leak_path, "%.*spts", (int)strlen(mesh) - 3, mesh);
        files->paths[LEAK] = files->leak_path;
    }
}

static bool check_differs(kerf_context *context, const char *path, const char *other,
                          const char *role)
{
    if (!kerf_is_same_file(path, other)) {
        return true;
    }
    context->file = path;
    return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                     "writing it would replace %.256s, which is %s: choose another name", other,
                     role);
}

/* `input` may be NULL. */
static bool check_spares(kerf_context *context, const output_files *files, const char *input)
{
    bool ok = true;
    for (int i = 0; ok && i < FILE_COUNT; i++) {
        ok = check_differs(context, files->paths[i], input, "an input");
    }
    for (uint32_t i = 0; ok && i < files->images.count; i++) {
        ok = check_differs(context, files->images.items[i].path, input, "an input");
    }
    return ok;
}

static bool check_apart(kerf_context *context, const output_files *files)
{
    bool ok = true;
    for (int i = 0; i < FILE_COUNT; i++) {
        for (int j = i + 1; ok && j < FILE_COUNT; j++) {
            ok = check_differs(context, files->paths[i], files->paths[j], "another output");
        }
    }
    return ok;
}

/* Names the files too. */
static bool check_files(kerf_context *context, const kerf_output *output, output_files *files)
{
    name_files(output, files);
    bool ok = check_output(context, output) && check_apart(context, files);
    for (const char *const *input = output->inputs; ok && input && *input; input++) {
        ok = check_spares(context, files, *input);
    }
    return ok;
}

static kerf_status check(const kerf_output *output, kerf_message *error)
{
    const kerf_level_options options = {0};
    kerf_context context = kerf_context_begin(&options, NULL, error);
    output_files files;
    if (check_files(&context, output, &files)) {
        kerf_check_texture_paths(
            &context, &(kerf_texture_paths){output->textures, .more = output->more_textures});
    }
    return context.status;
}

kerf_status kerf_output_check(const kerf_output *output, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, check(output, error));
}

/* An editor saves a level over its own file. Nothing else may replace what it was read from. */
static bool check_spares_level(kerf_context *context, const kerf_level *level,
                               const output_files *files)
{
    bool ok = true;
    for (int i = 0; ok && i < FILE_COUNT; i++) {
        ok = i == SCENE || check_differs(context, files->paths[i], level->path, "an input");
    }
    for (uint32_t i = 0; ok && i < level->document.inputs.count; i++) {
        ok = check_spares(context, files, level->document.inputs.items[i]);
    }
    return ok;
}

typedef struct spare_check {
    kerf_context *context;
    const output_files *files;
} spare_check;

static bool check_spares_texture(void *user, const char *path)
{
    const spare_check *check = user;
    return check_spares(check->context, check->files, path);
}

/* ---- Contents ---- */

/* Gives each embedded image a file, named after the mesh. `folder` is that of the mesh, resolved.
 */
static bool unpack_images(kerf_context *context, kerf_asset *asset, const char *folder,
                          output_files *files)
{
    const kerf_allocator *allocator = context->allocator;
    const char *name = kerf_file_name(files->paths[MESH]);
    for (uint32_t i = 0; i < asset->sources.count; i++) {
        kerf_material_source *source = &asset->sources.items[i];
        kerf_image *image = &source->image;
        if (!image->is_embedded || source->last_material == 0) {
            continue;
        }
        /* A hash keeps it from replacing another image. A model's material ends in one. */
        char hash[17], path[2 * KERF_PATH_SIZE];
        snprintf(hash, sizeof hash, "%016" PRIx64,
                 kerf_hash_bytes(0, source->name, strlen(source->name)));
        snprintf(path, sizeof path, "%s/%.*s_%s.%s", strcmp(folder, "/") == 0 ? "" : folder,
                 (int)strlen(name) - 4, name,
                 source->appearance ? strrchr(source->name, '@') + 1 : hash,
                 strcmp(image->media_type, "image/png") == 0 ? "png" : "jpg");
        kerf_text_free(allocator, image->path);
        image->path = kerf_text_copy(allocator, path);
        const image_file file = {kerf_text_copy(allocator, path), image->bytes};
        if (!image->path || !file.path || !KERF_PUSH(allocator, &files->images, file)) {
            kerf_text_free(allocator, file.path);
            return kerf_allocated(context, false);
        }
        image->bytes = (kerf_bytes){0};
    }
    return true;
}

static bool make_mtl(kerf_context *context, kerf_asset *asset, output_files *files)
{
    const char *path = files->paths[MESH];
    int folder_length = (int)(kerf_file_name(path) - path);
    char folder[KERF_PATH_SIZE], resolved[KERF_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", folder_length, path);
    if (!kerf_file_succeeded(context, kerf_file_resolve(folder, resolved), path, "write it") ||
        !unpack_images(context, asset, resolved, files)) {
        return false;
    }
    kerf_write_mtl(asset, resolved, &files->mtl);
    return kerf_allocated(context, !files->mtl.failed);
}

static uint32_t count_curves(const kerf_document *document)
{
    uint32_t count = 0;
    KERF_EACH_ENTITY(entity, document)
    {
        count += entity->curves.count;
    }
    return count;
}

static bool find_inside(kerf_context *context, const kerf_level *level, output_files *files)
{
    kerf_context_progress(context, "finding the inside", 0, 0);
    if (!kerf_find_air(context, &level->document, kerf_level_units_per_metre(level), &files->air)) {
        return false;
    }
    kerf_report_leak(context, &files->air, files->leak_path, &files->leak);
    files->paths[LEAK] = files->air.leaking ? files->leak_path : NULL;
    return kerf_allocated(context, !files->leak.failed);
}

static bool make_mesh(kerf_context *context, kerf_level *level, const kerf_output *output,
                      output_files *files)
{
    bool is_glb = kerf_text_matches(output->mesh, "%.glb");
    bool is_stl = kerf_text_matches(output->mesh, "%.stl");
    if (output->is_inside_only && !find_inside(context, level, files)) {
        return false;
    }
    const kerf_asset_options options = {
        .scale = output->scale != 0 ? output->scale : 1,
        .textures = is_stl ? NULL : &files->textures,
        .is_gltf = is_glb,
        .collision = output->has_colliders,
        .has_lights = output->has_lights,
        .has_lightmap = output->has_lightmap || output->lightmap_size > 0,
        .draws_sky = output->draws_sky || is_stl || level->options.is_all_solid,
        .lightmap_size = output->lightmap_size,
        .chunk_size = output->chunk_size,
        .units_per_metre = kerf_level_units_per_metre(level),
        .air = files->air.has_inside ? &files->air : NULL};
    bool unites = is_stl && !kerf_is_one_solid(&level->document);
    const kerf_document *document = unites ? &files->solid : &level->document;
    kerf_asset *asset = &files->asset;
    bool ok = kerf_check_texture_paths(context, &files->textures.paths) &&
              (!unites ||
               (kerf_check_worlds_unedited(context, &level->document, "united for an STL") &&
                kerf_unite_level(context, &level->document, output->is_last_use, &files->solid))) &&
              kerf_asset_make(context, document, &level->materials, &options, asset);
    for (uint32_t i = 0; ok && i < asset->sources.count; i++) {
        ok = check_spares(context, files, asset->sources.items[i].image.path);
    }
    if (!ok || (files->paths[MTL] && !make_mtl(context, asset, files))) {
        return false;
    }
    if (!is_stl) {
        kerf_textures_report(context, &files->textures);
    }
    const kerf_level_measures measures = kerf_document_measure(document);
    files->report = (kerf_write_report){asset->triangles,
                                        asset->convex_colliders,
                                        fmax(measures.area - asset->outside_area, 0),
                                        measures.volume,
                                        is_stl ? count_curves(&level->document) : 0,
                                        asset->model_colliders,
                                        asset->flawed_triangles,
                                        asset->lights.count,
                                        asset->lightmap.size,
                                        asset->lightmap.used,
                                        asset->outside_area,
                                        .has_leak = files->air.leaking && !files->air.is_hairline};
    return true;
}

static bool make_level(kerf_context *context, const kerf_level *level, const kerf_output *output,
                       output_files *files)
{
    kerf_image_sizes sizes = {&level->materials, .textures = &files->textures};
    const kerf_save_request request = {output->level, &sizes, output->bakes_cuts};
    bool ok = kerf_save_baking(context, level, &request, &files->scene, &files->baked) &&
              kerf_allocated(context, !files->scene.failed);
    for (uint32_t i = 0; ok && i < sizes.images.count; i++) {
        ok = check_spares(context, files, sizes.images.items[i].path);
    }
    kerf_image_sizes_release(context->allocator, &sizes);
    return ok;
}

/* A saved level's images must spare those that an OBJ brings, so the mesh comes first. An STL
 * brings none, and comes last, because it may take the level's worlds away. */
static bool make_contents(kerf_context *context, kerf_level *level, const kerf_output *output,
                          output_files *files)
{
    bool is_stl = output->mesh && kerf_text_matches(output->mesh, "%.stl");
    return (!output->mesh || is_stl || make_mesh(context, level, output, files)) &&
           (!output->level || make_level(context, level, output, files)) &&
           (!is_stl || make_mesh(context, level, output, files));
}

/* ---- Writing ---- */

typedef struct pending_file {
    const char *path;
    kerf_staged_file staged;
} pending_file;

typedef KERF_ARRAY(pending_file) pending_files;

/* The list has room for it, here and below. A NULL `path` is a file that is not wanted. */
static bool stage_file(kerf_context *context, const char *path, const void *bytes, size_t size,
                       pending_files *pending)
{
    if (!path) {
        return true;
    }
    pending_file *file = &pending->items[pending->count];
    file->path = path;
    bool ok = kerf_file_succeeded(context, kerf_file_stage(&file->staged, path, bytes, size), path,
                                  "write it");
    pending->count += ok;
    return ok;
}

static bool stage_mesh(kerf_context *context, const output_files *files, pending_files *pending)
{
    const char *path = files->paths[MESH];
    pending_file *file = &pending->items[pending->count];
    kerf_sink out = {.buffer.allocator = context->allocator};
    file->path = path;
    if (!kerf_file_succeeded(context, kerf_file_stage_open(&file->staged, path, &out.file), path,
                             "write it")) {
        return false;
    }
    pending->count++;
    if (files->paths[MTL]) {
        kerf_write_obj(&files->asset, kerf_file_name(files->mtl_path), &out);
    } else {
        (kerf_text_matches(path, "%.glb") ? kerf_write_glb : kerf_write_stl)(&files->asset, &out);
    }
    kerf_sink_flush(&out);
    kerf_buffer_release(&out.buffer);
    int error = kerf_file_finish(out.file);
    return kerf_allocated(context, !out.buffer.failed) &&
           kerf_file_succeeded(context, out.error ? out.error : error, path, "write it");
}

static bool replace_files(kerf_context *context, const output_files *files)
{
    pending_files pending = {0};
    bool ok = kerf_allocated(context, KERF_RESERVE(context->allocator, &pending,
                                                   (size_t)files->images.count + FILE_COUNT));
    for (uint32_t i = 0; ok && i < files->images.count; i++) {
        const image_file *image = &files->images.items[i];
        ok = stage_file(context, image->path, image->bytes.items, image->bytes.count, &pending);
    }
    const kerf_file *extra = &files->extra;
    const kerf_bytes *scene = &files->scene.bytes, *mtl = &files->mtl.bytes,
                     *leak = &files->leak.bytes;
    ok = ok &&
         stage_file(context, extra->path, extra->bytes, extra->bytes ? extra->size : 0, &pending) &&
         stage_file(context, files->paths[SCENE], scene->items, scene->count, &pending) &&
         stage_file(context, files->paths[LEAK], leak->items, leak->count, &pending) &&
         stage_file(context, files->paths[MTL], mtl->items, mtl->count, &pending) &&
         (!files->paths[MESH] || stage_mesh(context, files, &pending));
    for (uint32_t i = 0; i < pending.count; i++) {
        pending_file *file = &pending.items[i];
        if (ok) {
            ok = kerf_file_succeeded(context, kerf_file_commit(&file->staged), file->path,
                                     "replace it");
        } else {
            kerf_file_discard(&file->staged);
        }
    }
    KERF_RELEASE(context->allocator, &pending);
    return ok;
}

static kerf_status write_files(kerf_level *level, const kerf_output *output,
                               kerf_write_report *report, kerf_message *error)
{
    kerf_context context;
    output_files files;
    if (!kerf_level_begin(level, error, &context) || !kerf_is_given(&context, output) ||
        !check_files(&context, output, &files)) {
        return context.status;
    }
    files.scene.allocator = files.mtl.allocator = files.leak.allocator = files.air.allocator =
        context.allocator;
    files.textures.paths = kerf_level_search_paths(level, output->textures, output->more_textures);
    bool ok = check_spares_level(&context, level, &files) &&
              make_contents(&context, level, output, &files) &&
              (files.images.count == 0 || check_spares_level(&context, level, &files)) &&
              kerf_search_path_visit_inputs(&files.textures.search, check_spares_texture,
                                            &(spare_check){&context, &files}) &&
              replace_files(&context, &files);
    if (ok && report) {
        *report = files.report;
        report->baked = files.baked;
    }
    kerf_buffer_release(&files.scene);
    kerf_buffer_release(&files.mtl);
    kerf_buffer_release(&files.leak);
    kerf_air_release(&files.air);
    kerf_asset_release(context.allocator, &files.asset);
    kerf_textures_close(context.allocator, &files.textures);
    kerf_document_release(context.allocator, &files.solid);
    for (uint32_t i = 0; i < files.images.count; i++) {
        kerf_text_free(context.allocator, files.images.items[i].path);
        KERF_RELEASE(context.allocator, &files.images.items[i].bytes);
    }
    KERF_RELEASE(context.allocator, &files.images);
    return context.status;
}

kerf_status kerf_level_write(kerf_level *level, const kerf_output *output,
                             kerf_write_report *report, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, write_files(level, output, report, error));
}
