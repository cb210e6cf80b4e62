#include "level/export/materials.h"

#include "level/export/names.h"

#include <string.h>

bool kerf_finisher_begin(kerf_finisher *finisher)
{
    const kerf_allocator *allocator = finisher->context->allocator;
    bool ok = true;
    for (uint32_t i = 0; ok && i <= finisher->materials->names.count; i++) {
        ok = KERF_PUSH(allocator, &finisher->model->sources, (kerf_finish_source){0});
    }
    return kerf_allocated(finisher->context, ok);
}

void kerf_finisher_end(kerf_finisher *finisher)
{
    kerf_lookup_release(finisher->context->allocator, &finisher->names);
}

static kerf_finish_source *source_of(const kerf_finisher *finisher, uint32_t material)
{
    return &finisher->model->sources.items[kerf_material_index(material)];
}

bool kerf_finisher_look(kerf_finisher *finisher, uint32_t material, double opacity, kerf_look *look)
{
    kerf_finish_source *source = source_of(finisher, material);
    kerf_image *image = &source->image;
    if (!source->name) {
        source->name = kerf_materials_get(finisher->materials, material).name;
        source->hints = kerf_look_hints_of_name(finisher->materials, source->name);
        if (!kerf_image_find(finisher->context, finisher->options->textures, source->name, image)) {
            return false;
        }
    }
    material = kerf_look_with_name(material, source->hints);
    /* Decoding is slow, so an image that can go in as it is, on a plain wall, is spared it. */
    bool needs_pixels = kerf_look_needs_alpha(material) || opacity < 1 || !image->media_type;
    if (needs_pixels && !kerf_image_prepare(finisher->context, image, source->name)) {
        return false;
    }
    *look = kerf_look_of(material, image->alpha, opacity);
    return true;
}

/* A quiet colour that follows from the name, so that an untextured level can still be read. */
static void choose_colour(const char *name, float colour[3])
{
    uint64_t hash = kerf_hash_bytes(0, name, strlen(name));
    for (int k = 0; k < 3; k++) {
        colour[k] = (float)(*name ? 9 + (hash >> 8 * k & 7) : 16) / 32;
    }
}

bool kerf_finisher_add(kerf_finisher *finisher, uint32_t material, kerf_look look, uint32_t *finish)
{
    kerf_context *context = finisher->context;
    kerf_model *model = finisher->model;
    kerf_finish_source *source = source_of(finisher, material);
    for (uint32_t at = source->last_finish; at > 0; at = model->finishes.items[at - 1].previous) {
        const kerf_look *had = &model->finishes.items[at - 1].look;
        if (had->mode == look.mode && had->opacity == look.opacity) {
            *finish = at - 1;
            return true;
        }
    }
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, &model->finishes,
                                              (size_t)model->finishes.count + 1))) {
        return false;
    }
    kerf_finish added = {.source = source, .look = look, .previous = source->last_finish};
    added.name =
        kerf_export_name(context, &finisher->names, *source->name ? source->name : "default",
                         finisher->options->is_gltf ? "_material" : NULL);
    if (!added.name) {
        return false;
    }
    choose_colour(source->name, added.colour);
    if (source->image.path && source->last_finish == 0) {
        source->image_number = model->image_count++;
    }
    *finish = model->finishes.count;
    model->finishes.items[model->finishes.count++] = added;
    source->last_finish = model->finishes.count;
    return true;
}
