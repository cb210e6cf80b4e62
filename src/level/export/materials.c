#include "level/export/materials.h"

#include "level/export/names.h"

#include <string.h>

bool kerf_material_table_begin(kerf_material_table *table)
{
    const kerf_allocator *allocator = table->context->allocator;
    bool ok = true;
    for (uint32_t i = 0; ok && i <= table->materials->names.count; i++) {
        ok = KERF_PUSH(allocator, &table->asset->sources, (kerf_material_source){0});
    }
    return kerf_allocated(table->context, ok);
}

void kerf_material_table_end(kerf_material_table *table)
{
    kerf_lookup_release(table->context->allocator, &table->names);
}

static kerf_material_source *source_of(const kerf_material_table *table, uint32_t material)
{
    return &table->asset->sources.items[kerf_material_index(material)];
}

bool kerf_material_table_look(kerf_material_table *table, uint32_t material, double opacity,
                              kerf_look *look)
{
    kerf_material_source *source = source_of(table, material);
    kerf_image *image = &source->image;
    if (!source->name) {
        source->name = kerf_materials_get(table->materials, material).name;
        source->hints = kerf_look_hints_of_name(table->materials, source->name);
        if (!kerf_image_find(table->context, table->options->textures, source->name, image)) {
            return false;
        }
    }
    material = kerf_look_with_name(material, source->hints);
    /* Decoding is slow, so an image that can go in as it is, on a plain wall, is spared it. */
    bool needs_pixels = kerf_look_needs_alpha(material) || opacity < 1 || !image->media_type;
    if (needs_pixels && !kerf_image_prepare(table->context, image, source->name)) {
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

bool kerf_material_table_add(kerf_material_table *table, uint32_t material, kerf_look look,
                             uint32_t *asset_material)
{
    kerf_context *context = table->context;
    kerf_asset *asset = table->asset;
    kerf_material_source *source = source_of(table, material);
    for (uint32_t at = source->last_material; at > 0;
         at = asset->materials.items[at - 1].previous) {
        const kerf_look *had = &asset->materials.items[at - 1].look;
        if (had->mode == look.mode && had->opacity == look.opacity) {
            *asset_material = at - 1;
            return true;
        }
    }
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, &asset->materials,
                                              (size_t)asset->materials.count + 1))) {
        return false;
    }
    kerf_asset_material added = {.source = source, .look = look, .previous = source->last_material};
    added.name = kerf_export_name(context, &table->names, *source->name ? source->name : "default",
                                  table->options->is_gltf ? "_material" : NULL);
    if (!added.name) {
        return false;
    }
    choose_colour(source->name, added.colour);
    if (source->image.path && source->last_material == 0) {
        source->image_number = asset->image_count++;
    }
    *asset_material = asset->materials.count;
    asset->materials.items[asset->materials.count++] = added;
    source->last_material = asset->materials.count;
    return true;
}
