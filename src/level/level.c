#include "level/state.h"

#include "base/float_mode.h"
#include "base/system.h"
#include "base/vector.h"
#include "level/document/index.h"
#include "level/worlds/build.h"
#include "level/worlds/sheets.h"

#include <stdio.h>

/* ---- Life ---- */

static void run_on_thread_pool(void *thread_pool, kerf_task *task, void *data, uint32_t task_count)
{
    kerf_thread_pool_run(thread_pool, task, data, task_count);
}

/* Left alone, each of a level's hundreds of worlds would start threads of its own. */
static bool start_thread_pool(kerf_context *context, kerf_level *level)
{
    kerf_threads *threads = &level->options.threads;
    if (threads->count < 2 || threads->run) {
        return true;
    }
    level->thread_pool =
        kerf_thread_pool_create(context->allocator, KERF_MIN(threads->count, KERF_MAX_THREADS) - 1);
    *threads = (kerf_threads){threads->count, run_on_thread_pool, level->thread_pool};
    return kerf_allocated(context, level->thread_pool);
}

static bool keep_materials_path(kerf_context *context, kerf_level *level)
{
    const char *given = level->options.materials;
    if (!given) {
        return true;
    }
    level->options.materials = level->materials_path;
    return snprintf(level->materials_path, KERF_PATH_SIZE, "%s", given) < KERF_PATH_SIZE ||
           kerf_succeeded(context, KERF_TOO_LARGE);
}

static bool keep_texture_paths(kerf_context *context, kerf_level *level)
{
    const char *const *given = level->options.textures;
    bool ok = true;
    for (; ok && given && *given; given++) {
        char *copy = kerf_text_copy(context->allocator, *given);
        ok = copy && KERF_PUSH(context->allocator, &level->texture_paths, copy);
        kerf_text_free(context->allocator, ok ? NULL : copy);
    }
    ok = ok && (level->texture_paths.count == 0 ||
                KERF_PUSH(context->allocator, &level->texture_paths, NULL));
    level->options.textures = (const char *const *)level->texture_paths.items;
    return kerf_allocated(context, ok);
}

kerf_status kerf_level_create(const kerf_level_options *options, kerf_level **level)
{
    if (!level) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_level_options given = options ? *options : (kerf_level_options){0};
    kerf_level *made = kerf_alloc_zeroed(&given.allocator, sizeof *made);
    if (!made) {
        return KERF_NO_MEMORY;
    }
    made->options = given;
    made->units_per_metre = 1;
    /* By its address, so that one level is unlikely to accept the ids of another. */
    made->generation = (uint32_t)((uintptr_t)made * 0x9E3779B97F4A7C15ull >> 32) | 1;
    kerf_context context = kerf_context_begin(&made->options, NULL, NULL);
    kerf_build build = {.context = &context, .document = &made->document};
    if (keep_materials_path(&context, made) && keep_texture_paths(&context, made) &&
        start_thread_pool(&context, made) && kerf_document_begin(&context, &made->document) &&
        kerf_build_open_world(&build, kerf_document_world(&made->document), KERF_SOLID) &&
        kerf_document_reserve_serials(&context, &made->document)) {
        kerf_document_number(&made->document);
        made->document.models = &made->models;
        *level = made;
        return KERF_OK;
    }
    kerf_status status = context.status;
    kerf_level_destroy(made);
    return status;
}

void kerf_level_destroy(kerf_level *level)
{
    if (level) {
        const kerf_allocator allocator = level->options.allocator;
        kerf_document_release(&allocator, &level->document);
        kerf_models_release(&allocator, &level->models);
        kerf_materials_release(&allocator, &level->materials);
        if (level->browser) {
            level->destroy_browser(&allocator, level->browser);
        }
        for (uint32_t i = 0; i < level->texture_paths.count; i++) {
            kerf_text_free(&allocator, level->texture_paths.items[i]);
        }
        KERF_RELEASE(&allocator, &level->texture_paths);
        KERF_RELEASE(&allocator, &level->edit_ns);
        KERF_RELEASE(&allocator, &level->saved);
        KERF_RELEASE(&allocator, &level->image);
        KERF_RELEASE(&allocator, &level->painted);
        KERF_RELEASE(&allocator, &level->baked);
        KERF_RELEASE(&allocator, &level->sides);
        KERF_RELEASE(&allocator, &level->warnings);
        kerf_thread_pool_destroy(&allocator, level->thread_pool);
        kerf_free(&allocator, level, sizeof *level);
    }
}

bool kerf_level_begin(kerf_level *level, kerf_message *error, kerf_context *context)
{
    *context = kerf_context_begin(&level->options, level->path, error);
    kerf_build build = {.context = context, .document = &level->document};
    return kerf_build_update(&build);
}

const char *const *kerf_level_texture_paths(const kerf_level *level)
{
    return level->options.textures;
}

kerf_texture_paths kerf_level_search_paths(const kerf_level *level, const char *first,
                                           const char *const *more)
{
    const kerf_entity *world = kerf_document_world(&level->document);
    const char *wads = kerf_entity_get(world, "wad");
    return (kerf_texture_paths){first, more, level->options.textures,
                                level->path[0] ? level->path : NULL,
                                *wads ? wads : kerf_entity_get(world, "_wad")};
}

bool kerf_level_lend(kerf_context *context, kerf_level *level, kerf_buffer *buffer,
                     const char *path, kerf_file *file)
{
    bool ok = kerf_allocated(context, !buffer->failed);
    if (ok) {
        const kerf_bytes previous = level->saved;
        level->saved = buffer->bytes;
        buffer->bytes = previous;
        *file = (kerf_file){path, level->saved.items, level->saved.count};
    }
    kerf_buffer_release(buffer);
    return ok;
}

static kerf_status update(kerf_level *level)
{
    kerf_context context;
    kerf_level_begin(level, NULL, &context);
    return context.status;
}

kerf_status kerf_level_update(kerf_level *level)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, update(level));
}

/* ---- Looking inside ---- */

static void measure_triangle(kerf_level_measures *measures, const kerf_vertex *vertices,
                             const uint32_t indices[3])
{
    double normal[3];
    triangle_normal(normal, vertices[indices[0]].position, vertices[indices[1]].position,
                    vertices[indices[2]].position);
    measures->area += length3(normal) / 2;
    measures->triangles++;
}

static void measure_mesh(kerf_level_measures *measures, const kerf_mesh *mesh)
{
    measures->volume += kerf_mesh_measure(mesh).volume;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i];
        if (!kerf_brush_is_none(triangle->brush) && !(triangle->material & KERF_MATERIAL_HIDDEN)) {
            measure_triangle(measures, mesh->vertices, &mesh->indices[3 * i]);
        }
    }
}

static bool measure_curve(void *measures, const kerf_curve *curve, const kerf_vertex *vertices,
                          const uint32_t indices[3])
{
    if (!(curve->material & KERF_MATERIAL_HIDDEN)) {
        measure_triangle(measures, vertices, indices);
    }
    return true;
}

KERF_NOT_INLINED kerf_level_measures kerf_document_measure(const kerf_document *document)
{
    kerf_level_measures measures = {0};
    KERF_EACH_ENTITY(entity, document)
    {
        measures.brushes += kerf_item_count_brushes(&entity->root);
        for (int contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            if (entity->worlds[contents]) {
                measure_mesh(&measures, kerf_world_mesh(entity->worlds[contents]));
            }
        }
        kerf_visit_curves(entity, measure_curve, &measures);
    }
    return measures;
}

kerf_level_measures kerf_level_measure(const kerf_level *level)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_level_measures, kerf_document_measure(&level->document));
}

const char *kerf_level_input(const kerf_level *level, uint32_t index)
{
    if (index == 0) {
        return *level->path ? level->path : NULL;
    }
    return index <= level->document.inputs.count ? level->document.inputs.items[index - 1] : NULL;
}

double kerf_level_units_per_metre(const kerf_level *level)
{
    return level->units_per_metre;
}

kerf_world *kerf_level_world(kerf_level *level)
{
    return kerf_document_world(&level->document)->worlds[KERF_SOLID];
}

kerf_material kerf_level_material(const kerf_level *level, uint32_t material)
{
    return kerf_materials_get(&level->materials, material);
}

const char *kerf_level_material_name(const kerf_level *level, uint32_t index)
{
    if (index == 0) {
        return "";
    }
    return index <= level->materials.names.count ? level->materials.names.items[index - 1] : NULL;
}

kerf_status kerf_level_add_material(kerf_level *level, const char *name, uint32_t *material)
{
    if (!name || !material) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    kerf_materials_add(&context, &level->materials, name, 0, material);
    return context.status;
}
