#include "level/models/obtain.h"

#include "base/system.h"
#include "level/models/materials.h"
#include "level/models/paths.h"
#include "level/models/recipes.h"
#include "level/models/triangles.h"

#include <stdio.h>
#include <string.h>

enum { STL_TAIL = 1024 }; /* bytes, which hold its last line */

typedef struct request {
    kerf_context *context;
    kerf_document *document;
    kerf_materials *materials;
    const kerf_model_source *source;
    uint32_t line;
    const kerf_file *given; /* the file's bytes, or NULL */
} request;

/* ---- Preparing ---- */

static const char *fault_of(kerf_status status, const kerf_model_source *source)
{
    switch (status) {
    case KERF_NOT_FINITE: return "it has a number that is not finite";
    case KERF_OUT_OF_RANGE: return "it reaches too far from the origin";
    case KERF_TOO_LARGE: return "it has too many triangles or vertices";
    default: break;
    }
    return source->extrusion ? "it needs a height above 0, and outlines that enclose an area and "
                               "do not cross, with the holes inside"
           : source->lathe   ? "it needs an outline that encloses an area, with no radius below 0, "
                               "and enough sides for a turn of up to 360 degrees"
           : source->torus   ? "it needs a tube above 0 and below its radius, and 3 sides or more"
           : source->heightfield
               ? "it needs two rows and two columns, a cell above 0, and heights that rise from "
                 "the floor and never go below it"
           : status == KERF_EMPTY_BRUSH ? "none of its triangles has any area"
                                        : kerf_status_text(status);
}

static void report_repairs(const kerf_context *context, uint32_t line, const char *name,
                           const kerf_model_repairs *repairs)
{
    const struct {
        uint32_t count;
        const char *verb, *noun;
    } kinds[] = {{repairs->degenerate_triangles, "left out", "degenerate triangle"},
                 {repairs->doubled_triangles, "merged", "doubled triangle"},
                 {repairs->crossing_triangles, "resolved", "crossing triangle"},
                 {repairs->holes, "capped", "hole"},
                 {repairs->sheets, "kept", "sheet"}};
    char text[320];
    size_t used = (size_t)snprintf(text, sizeof text, "%s",
                                   repairs->was_inside_out ? "turned it right way out" : "");
    for (size_t i = 0; i < KERF_COUNT_OF(kinds); i++) {
        if (kinds[i].count > 0) {
            used += (size_t)snprintf(text + used, sizeof text - used, "%s%s %u %s%s",
                                     used ? ", " : "", kinds[i].verb, kinds[i].count, kinds[i].noun,
                                     kinds[i].count == 1 ? "" : "s");
        }
    }
    if (used > 0) {
        kerf_context_warn(context, line, "repaired the %s: %s", name, text);
    }
}

/* `desc` is NULL for a shape. */
static bool prepare(const request *r, const kerf_model_desc *desc, kerf_model_record *record)
{
    kerf_context *context = r->context;
    const kerf_world_options options = {.allocator = *context->allocator,
                                        .grid = r->document->grid};
    const char *name = desc ? "model" : kerf_model_source_name(r->source);
    uint64_t start = kerf_now_ns();
    kerf_status status = desc ? kerf_model_create(&options, desc, &record->model)
                              : kerf_recipe_make(&options, r->source, &record->model);
    r->document->models->prepare_ns += kerf_now_ns() - start;
    if (status != KERF_OK) {
        record->model = NULL;
        return kerf_allocated(context, status != KERF_NO_MEMORY) &&
               KERF_FAIL(context, status, r->line, "the %s is refused: %s", name,
                         fault_of(status, r->source));
    }
    const kerf_model_info info = kerf_model_describe(record->model);
    report_repairs(context, r->line, name, &info.repairs);
    return true;
}

/* ---- Files ---- */

static bool import_materials(const request *r, kerf_model_files *files, const struct aiScene *scene,
                             const kerf_model_arrays *arrays, kerf_model_record *record)
{
    bool ok = true, has_any = false;
    for (uint32_t i = 0; ok && i < arrays->materials.count; i++) {
        kerf_side side = {0};
        ok = kerf_import_material(files, scene, arrays->materials.items[i], r->materials,
                                  &side.material) &&
             kerf_allocated(r->context, KERF_PUSH(r->context->allocator, &record->sides, side));
        has_any |= side.material != 0;
    }
    record->sides.count = has_any ? record->sides.count : 0;
    return ok;
}

/* Assimp tries several spellings of a name, so only a library that none of them found counts. */
static void warn_of_losses(const kerf_context *context, const kerf_model_inputs *inputs,
                           uint32_t skipped)
{
    const char *missing = NULL;
    bool has_library = false;
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (kerf_text_matches(inputs->items[i].path, "%.mtl")) {
            has_library |= inputs->items[i].was_there;
            missing = missing ? missing : inputs->items[i].path;
        }
    }
    if (missing && !has_library) {
        kerf_context_warn(context, 0, "the material library %.256s is missing", missing);
    }
    if (skipped > 0) {
        kerf_context_warn(context, 0, "skipped %u %s: only triangles and polygons count", skipped,
                          skipped == 1 ? "point or line" : "points or lines");
    }
}

/* Assimp takes a text STL that ends between two facets. A binary one says how long it is. */
static bool is_stl_cut_short(const char *path, const kerf_bytes *bytes)
{
    const char *last = bytes->items + (bytes->count > STL_TAIL ? bytes->count - STL_TAIL : 0);
    if (!kerf_text_matches(path, "%.stl") || strlen(bytes->items) != bytes->count) {
        return false;
    }
    return !kerf_text_matches(last, "%end%solid%");
}

/* Its messages name the model's file. */
static bool read_file(const request *r, kerf_model_record *record)
{
    kerf_context *context = r->context;
    kerf_model_files files = {context, context->file, r->given, .inputs = &record->inputs};
    kerf_model_arrays arrays = {0};
    kerf_bytes own;
    bool ok = kerf_model_files_read(&files, files.path, &own) &&
              (own.count > 0 || KERF_BAD(context, 0, "the model's file is empty")) &&
              (!is_stl_cut_short(files.path, &own) ||
               KERF_BAD(context, 0, "the model is cut short: a text STL ends with \"endsolid\""));
    const struct aiScene *scene = ok ? kerf_model_files_import(&files) : NULL;
    ok = scene && kerf_gather_triangles(context, &files.assimp, scene, &arrays) &&
         import_materials(r, &files, scene, &arrays, record);
    if (scene) {
        files.assimp.aiReleaseImport(scene);
    }
    kerf_model_files_release(&files);
    if (ok) {
        const kerf_model_desc desc = kerf_model_arrays_describe(&arrays);
        record->source.path = record->inputs.items[0].path;
        warn_of_losses(context, &record->inputs, arrays.skipped);
        ok = prepare(r, &desc, record);
    }
    kerf_model_arrays_release(context->allocator, &arrays);
    return ok;
}

static bool check_file(const request *r)
{
    kerf_context *context = r->context, named = *context;
    const char *path = named.file = r->source->path;
    if (!kerf_path_is_model(path)) {
        return KERF_FAIL(context, r->line ? KERF_BAD_FILE : KERF_BAD_ARGUMENT, r->line,
                         "a model's name ends in " KERF_MODEL_ENDINGS ", and \"%.256s\" does not",
                         path);
    }
    if (r->given || kerf_can_read(context, path)) {
        return true;
    }
    context->status = KERF_IO_ERROR;
    if (r->line == 0 || !context->file || kerf_path_is_model(context->file)) {
        return KERF_FAIL(&named, KERF_IO_ERROR, 0, "there is no such file");
    }
    return KERF_FAIL(&named, KERF_IO_ERROR, 0,
                     "there is no such file, and line %u of %.256s names it as a model", r->line,
                     context->file);
}

static bool make_from_file(const request *r, kerf_model_record *record)
{
    if (!check_file(r)) {
        return false;
    }
    kerf_context context = *r->context;
    kerf_buffer location = {.allocator = context.allocator};
    request inner = *r;
    context.file = r->source->path;
    inner.context = &context;
    inner.line = 0;
    kerf_add_location(&context, context.file, &location);
    kerf_buffer_add(&location, "", 1);
    record->location =
        location.failed ? NULL : kerf_text_copy(context.allocator, location.bytes.items);
    kerf_buffer_release(&location);
    kerf_context_progress(&context, "reading models", 0, 0);
    bool ok = kerf_allocated(&context, record->location) && read_file(&inner, record);
    r->context->status = context.status;
    return ok;
}

/* ---- The table ---- */

/* The grid, and then a shape's numbers, or a zero and a file's path with every link followed. */
static bool make_key(const request *r, kerf_buffer *key)
{
    const char *path = r->source->path;
    char resolved[KERF_PATH_SIZE];
    kerf_buffer_add(key, (const double[2]){r->document->grid, 0}, (path ? 2 : 1) * sizeof(double));
    if (path && !r->context->options->read_file && kerf_file_resolve(path, resolved) == 0) {
        kerf_buffer_add_text(key, resolved);
    } else if (path) {
        kerf_add_location(r->context, path, key);
    }
    return (path || kerf_recipe_add_key(r->context, r->source, r->line, key)) &&
           kerf_allocated(r->context, !key->failed);
}

static bool note_inputs(const request *r, const kerf_model_record *record)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < record->inputs.count; i++) {
        const kerf_model_input *input = &record->inputs.items[i];
        ok = !input->was_there || kerf_document_add_input(r->context, r->document, input->path);
    }
    return ok;
}

/* Takes the key's bytes. */
static kerf_model_record *make_record(const request *r, kerf_buffer *key)
{
    kerf_context *context = r->context;
    kerf_model_record *record = kerf_alloc_zeroed(context->allocator, sizeof *record);
    if (!kerf_allocated(context, record)) {
        return NULL;
    }
    record->key = key->bytes;
    key->bytes = (kerf_bytes){0};
    record->is_placed = true;
    bool is_made = r->source->path
                       ? make_from_file(r, record)
                       : kerf_recipe_keep(context, r->source, record) && prepare(r, NULL, record);
    if (is_made && note_inputs(r, record) &&
        kerf_models_add(context, r->document->models, record)) {
        return record;
    }
    kerf_model_record_destroy(context->allocator, record);
    return NULL;
}

/* A load looks at each model's files again, the first time that it places that model. */
static const kerf_model_record *find_or_make(const request *r, kerf_buffer *key)
{
    const kerf_models *models = r->document->models;
    const kerf_model_record *lent =
        models->lender ? kerf_models_find(models->lender, &key->bytes) : NULL;
    if (lent) {
        return lent;
    }
    kerf_model_record *record = kerf_models_find(models, &key->bytes);
    if (record && models->is_loading && !record->is_placed &&
        (!kerf_model_inputs_compare(r->context, &record->inputs, r->given, &record->is_placed) ||
         (record->is_placed && !note_inputs(r, record)))) {
        return NULL;
    }
    return record && (record->is_placed || !models->is_loading) ? record : make_record(r, key);
}

const kerf_model_record *kerf_obtain_model(kerf_context *context, kerf_document *document,
                                           kerf_materials *materials,
                                           const kerf_model_source *source, uint32_t line)
{
    if (!kerf_model_source_name(source)) {
        kerf_context_fail(context, KERF_BAD_ARGUMENT, 0,
                          "a model's source needs a path or a shape, and only one");
        return NULL;
    }
    const request r = {context, document, materials, source, line, document->models->given};
    kerf_buffer key = {.allocator = context->allocator};
    const kerf_model_record *record = make_key(&r, &key) ? find_or_make(&r, &key) : NULL;
    kerf_buffer_release(&key);
    return record;
}
