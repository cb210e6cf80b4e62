#include "level/images/find.h"

#include "level/document/traits.h"
#include "level/images/locate.h"
#include "level/images/maps.h"
#include "level/images/read.h"

#include <string.h>

/* The first of these names that has a file. Any may be NULL. */
static kerf_found_file locate_first(kerf_context *context, kerf_textures *textures,
                                    const char *const *names, size_t count)
{
    kerf_found_file file = {0};
    for (size_t i = 0; i < count && !file.mount; i++) {
        file = names[i] ? kerf_locate_image(context, &textures->search, names[i]) : file;
    }
    return file;
}

static kerf_found_file locate_colour(kerf_context *context, kerf_textures *textures,
                                     const char *material)
{
    const kerf_shader *shader = kerf_shader_table_find(&textures->shaders, material);
    const char *const names[] = {shader ? shader->image : NULL, material,
                                 shader ? shader->editor_image : NULL};
    return locate_first(context, textures, names, KERF_COUNT_OF(names));
}

/* A mapper aligned the texture by the image that the editor showed, so texels are that image's. It
 * is a shader's editor image, or the WAD's texture or the WAL that a larger image replaces. */
static kerf_found_file locate_mapped(kerf_context *context, kerf_textures *textures,
                                     const char *material)
{
    const kerf_shader *shader = kerf_shader_table_find(&textures->shaders, material);
    if (!shader) {
        return kerf_locate_indexed(context, &textures->search, material);
    }
    const char *const names[] = {shader->editor_image, material};
    return locate_first(context, textures, names, KERF_COUNT_OF(names));
}

static bool take_mapped_size(kerf_context *context, kerf_textures *textures, const char *material,
                             kerf_found_file colour, kerf_image *image)
{
    const kerf_found_file file = locate_mapped(context, textures, material);
    if (!file.mount || (file.mount == colour.mount && file.entry == colour.entry)) {
        return context->status == KERF_OK;
    }
    kerf_image mapped = {0};
    bool ok = kerf_image_read(context, textures, file, false, &mapped);
    if (ok) {
        memcpy(image->size, mapped.size, sizeof image->size);
    }
    kerf_image_release(context->allocator, &mapped);
    return ok;
}

/* It is no fault to have no image where none was asked for, nor for a material that is not drawn or
 * stands for none, nor for a shader's sky, which is often a box of six. */
static bool note_missing(kerf_context *context, const kerf_materials *materials,
                         kerf_textures *textures, const char *material)
{
    const kerf_search_path *search = &textures->search;
    const kerf_shader *shader = kerf_shader_table_find(&textures->shaders, material);
    return (search->mounts.count == 0 && search->lost_wads.bytes.count == 0) ||
           !(kerf_face_traits(materials, KERF_UNKNOWN_GAME, material, NULL) & KERF_TRAIT_DRAWN) ||
           strcmp(material, KERF_NO_TEXTURE) == 0 || (shader && shader->traits & KERF_TRAIT_SKY) ||
           kerf_textures_note_missing(context, textures, material);
}

/* `file` is left as none if the material has no image. */
static bool locate(kerf_context *context, const kerf_materials *materials, kerf_textures *textures,
                   const char *material, kerf_found_file *file)
{
    if (!textures || !*material) {
        return true;
    }
    if (!kerf_textures_open(context, textures)) {
        return false;
    }
    *file = locate_colour(context, textures, material);
    return context->status == KERF_OK &&
           (file->mount || note_missing(context, materials, textures, material));
}

bool kerf_image_find(kerf_context *context, const kerf_materials *materials,
                     kerf_textures *textures, const char *material, bool needs_pixels,
                     kerf_image *image)
{
    *image = (kerf_image){.size = {KERF_DEFAULT_IMAGE_SIZE, KERF_DEFAULT_IMAGE_SIZE}};
    const kerf_appearance *appearance = kerf_materials_appearance(materials, material);
    if (appearance) {
        return !appearance->path || kerf_image_copy(context, appearance, image);
    }
    kerf_found_file file = {0};
    if (!locate(context, materials, textures, material, &file) || !file.mount) {
        return context->status == KERF_OK;
    }
    /* The user's materials file overrules all that a shader says of how a surface is drawn. */
    const kerf_shader *shader = kerf_shader_table_find(&textures->shaders, material);
    const uint32_t said = kerf_material_rules_find(&materials->rules, material);
    if (shader && said != KERF_TRAIT_DRAWN) {
        image->conversion = shader->blend == KERF_BLEND_ADD        ? KERF_BLACK_IS_CLEAR
                            : shader->blend == KERF_BLEND_MULTIPLY ? KERF_WHITE_IS_CLEAR
                                                                   : KERF_AS_IT_IS;
    }
    return kerf_image_read(context, textures, file, needs_pixels, image) &&
           take_mapped_size(context, textures, material, file, image);
}

bool kerf_image_check(kerf_context *context, const kerf_materials *materials,
                      kerf_textures *textures, const char *material)
{
    return kerf_materials_appearance(materials, material) ||
           locate(context, materials, textures, material, &(kerf_found_file){0});
}

static kerf_found_file locate_map(kerf_context *context, kerf_textures *textures,
                                  const char *material, kerf_map_kind kind,
                                  kerf_conversion *conversion)
{
    const kerf_shader *shader = kerf_shader_table_find(&textures->shaders, material);
    if (shader && shader->maps[kind]) {
        bool flips = kind == KERF_NORMAL_MAP && !shader->has_green_upward;
        *conversion = flips ? KERF_FLIP_GREEN : KERF_AS_IT_IS;
        return kerf_locate_image(context, &textures->search, shader->maps[kind]);
    }
    const kerf_found_file colour = locate_colour(context, textures, material);
    return colour.mount ? kerf_locate_map(context, &textures->search, colour, kind, conversion)
                        : colour;
}

bool kerf_image_find_maps(kerf_context *context, kerf_textures *textures, const char *material,
                          kerf_image maps[KERF_MAP_KIND_COUNT])
{
    for (int kind = 0; kind < KERF_MAP_KIND_COUNT && context->status == KERF_OK; kind++) {
        kerf_image *map = &maps[kind];
        const kerf_found_file file =
            locate_map(context, textures, material, (kerf_map_kind)kind, &map->conversion);
        if (file.mount && kerf_image_read(context, textures, file, true, map) &&
            !kerf_image_suits_gltf(map)) {
            kerf_image_prepare(context, map, "");
        }
    }
    return context->status == KERF_OK;
}
