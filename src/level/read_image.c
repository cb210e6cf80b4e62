/* Hands a material's image to the caller. */
#include "base/float_mode.h"
#include "level/images/find.h"
#include "level/state.h"

#include <string.h>

enum { BYTES_PER_PIXEL = 4 };

/* The level keeps a copy of its own, so that destroying a level needs no image library. */
static bool keep_image(kerf_context *context, kerf_level *level, kerf_image *image,
                       const char *name, kerf_image_info *info)
{
    uint8_t *pixels = kerf_image_decode(context, image, name);
    if (!pixels) {
        return false;
    }
    size_t size = (size_t)info->width * info->height * BYTES_PER_PIXEL;
    size_t path_size = strlen(image->path) + 1;
    bool ok =
        kerf_allocated(context, KERF_RESERVE(context->allocator, &level->image, size + path_size));
    if (ok) {
        info->pixels = memcpy(level->image.items, pixels, size);
        info->path = memcpy(level->image.items + size, image->path, path_size);
        info->alpha = image->alpha;
    }
    kerf_image_free_pixels(pixels);
    return ok;
}

static kerf_status read_image(kerf_level *level, const char *name, const char *const *folders,
                              kerf_image_info *info, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    if (!name || !info) {
        kerf_context_fail(&context, KERF_BAD_ARGUMENT, 0, "neither `name` nor `info` may be NULL");
        return context.status;
    }
    const kerf_texture_folders where = {.more = folders};
    kerf_image image = {0};
    bool ok = kerf_check_texture_folders(&context, where) &&
              kerf_image_find(&context, &level->materials, where, name, &image);
    kerf_image_info found = {.width = (uint32_t)image.size[0], .height = (uint32_t)image.size[1]};
    const kerf_appearance *appearance = kerf_materials_appearance(&level->materials, name);
    if (appearance) {
        found.has_colour = true;
        memcpy(found.colour, appearance->colour, sizeof found.colour);
    }
    if (ok && (!image.path || keep_image(&context, level, &image, name, &found))) {
        *info = found;
    }
    kerf_image_release(context.allocator, &image);
    return context.status;
}

kerf_status kerf_level_read_image(kerf_level *level, const char *name, const char *const *folders,
                                  kerf_image_info *info, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, read_image(level, name, folders, info, error));
}
