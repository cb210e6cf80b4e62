#include "level/export/materials.h"

#include "base/assert.h"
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
    KERF_ASSERT(kerf_material_index(material) < table->asset->sources.count);
    return &table->asset->sources.items[kerf_material_index(material)];
}

bool kerf_material_table_look(kerf_material_table *table, kerf_look_query face, double opacity,
                              kerf_look *look)
{
    kerf_material_source *source = source_of(table, face.material);
    kerf_image *image = &source->image;
    if (!source->name) {
        source->name = kerf_materials_get(table->materials, face.material).name;
        source->hints = kerf_hints_of_name(table->materials, source->name);
        source->appearance = kerf_materials_appearance(table->materials, source->name);
        if (!kerf_image_find(table->context, table->materials, table->options->textures,
                             source->name, true, image)) {
            return false;
        }
    }
    face.name = source->hints;
    /* Decoding is slow, so an image that can go in as it is, on a plain wall, is spared it. */
    bool needs_pixels =
        kerf_face_needs_alpha(&face) || opacity < 1 || !kerf_image_suits_gltf(image);
    if (needs_pixels && !kerf_image_prepare(table->context, image, source->name)) {
        return false;
    }
    face.alpha = image->alpha;
    *look = kerf_face_look(&face, opacity);
    return true;
}

/* A model's own colour, or white for an image. Failing those, a quiet colour that follows from the
 * name, so that an untextured level can still be read. */
static void choose_colour(const kerf_material_source *source, float colour[3])
{
    const char *name = source->name;
    uint64_t hash = kerf_hash_bytes(0, name, strlen(name));
    for (int k = 0; k < 3; k++) {
        colour[k] = source->appearance   ? source->appearance->colour[k]
                    : source->image.path ? 1
                                         : (float)(*name ? 9 + (hash >> 8 * k & 7) : 16) / 32;
    }
}

/* Shaders often share an image, which then goes into the file once. */
static bool number_image(kerf_material_table *table, const kerf_image *image, uint32_t *number)
{
    kerf_asset *asset = table->asset;
    for (*number = 0; *number < asset->images.count; ++*number) {
        const kerf_image *other = asset->images.items[*number];
        if (other->bytes.count == image->bytes.count && strcmp(other->path, image->path) == 0 &&
            memcmp(other->bytes.items, image->bytes.items, image->bytes.count) == 0) {
            return true;
        }
    }
    return kerf_allocated(table->context,
                          KERF_PUSH(table->context->allocator, &asset->images, image));
}

static bool add_images(kerf_material_table *table, kerf_material_source *source)
{
    const kerf_asset_options *options = table->options;
    bool ok = number_image(table, &source->image, &source->image_number) &&
              (source->appearance || !options->is_gltf ||
               kerf_image_find_maps(table->context, options->textures, source->name, source->maps));
    for (int kind = 0; ok && kind < KERF_MAP_KIND_COUNT; kind++) {
        ok = !source->maps[kind].path ||
             number_image(table, &source->maps[kind], &source->map_numbers[kind]);
    }
    return ok;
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
    if (source->image.path && source->last_material == 0 && !add_images(table, source)) {
        return false;
    }
    kerf_asset_material added = {.source = source,
                                 .look = look,
                                 .has_normal_map = source->maps[KERF_NORMAL_MAP].path != NULL,
                                 .previous = source->last_material};
    const char *name = source->appearance ? source->appearance->name : source->name;
    added.name = kerf_export_name(context, &table->names, *name ? name : "default",
                                  table->options->is_gltf ? "_material" : NULL);
    if (!added.name) {
        return false;
    }
    choose_colour(source, added.colour);
    *asset_material = asset->materials.count;
    asset->materials.items[asset->materials.count++] = added;
    source->last_material = asset->materials.count;
    return true;
}
