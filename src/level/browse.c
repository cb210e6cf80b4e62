/* The public calls that hand materials' images, and the names of those on offer, to the caller. */
#include "base/float_mode.h"
#include "level/images/catalogue.h"
#include "level/images/find.h"
#include "level/state.h"

#include <string.h>

/* Archives take long to open, so they stay open from one call to the next. */
typedef struct kerf_browser {
    kerf_textures textures;
    kerf_bytes opened_for; /* the level's generation, and the paths that were given */
    kerf_catalogue names;
} kerf_browser;

static void destroy_browser(const kerf_allocator *allocator, kerf_browser *browser)
{
    kerf_textures_close(allocator, &browser->textures);
    KERF_RELEASE(allocator, &browser->opened_for);
    kerf_catalogue_release(allocator, &browser->names);
    kerf_free(allocator, browser, sizeof *browser);
}

static void describe_request(const kerf_level *level, const kerf_texture_paths *paths,
                             kerf_buffer *request)
{
    kerf_buffer_add(request, &level->generation, sizeof level->generation);
    kerf_buffer_add(request, paths->wad_key, strlen(paths->wad_key) + 1);
    for (size_t i = 0; kerf_texture_path_at(paths, i); i++) {
        const char *path = kerf_texture_path_at(paths, i);
        kerf_buffer_add(request, path, strlen(path) + 1);
    }
}

static kerf_textures *open_textures(kerf_context *context, kerf_level *level,
                                    const char *const *folders)
{
    if (!level->browser) {
        level->browser = kerf_alloc_zeroed(context->allocator, sizeof *level->browser);
        level->destroy_browser = destroy_browser;
    }
    kerf_browser *browser = level->browser;
    const kerf_texture_paths paths = kerf_level_search_paths(level, NULL, folders);
    kerf_buffer request = {.allocator = context->allocator};
    describe_request(level, &paths, &request);
    if (!browser || request.failed) {
        kerf_buffer_release(&request);
        kerf_allocated(context, false);
        return NULL;
    }
    const kerf_bytes *before = &browser->opened_for;
    if (before->count != request.bytes.count ||
        memcmp(before->items, request.bytes.items, before->count) != 0 ||
        kerf_search_path_has_changed(&browser->textures.search)) {
        kerf_textures_close(context->allocator, &browser->textures);
    }
    KERF_RELEASE(context->allocator, &browser->opened_for);
    browser->opened_for = request.bytes;
    browser->textures.paths = paths;
    return kerf_textures_open(context, &browser->textures) ? &browser->textures : NULL;
}

/* Running out of memory may have left a folder half listed. */
static kerf_status end_call(const kerf_context *context, kerf_textures *textures)
{
    if (textures && context->status == KERF_NO_MEMORY) {
        kerf_textures_close(context->allocator, textures);
    } else if (textures) {
        kerf_textures_report(context, textures);
    }
    return context->status;
}

static bool lend_pixels(kerf_context *context, kerf_level *level, kerf_image *image,
                        const char *name, kerf_image_info *info)
{
    kerf_buffer lent = {.allocator = context->allocator};
    bool ok = kerf_image_decode(context, image, name, &lent.bytes);
    const size_t size = lent.bytes.count;
    kerf_buffer_add(&lent, image->path, strlen(image->path) + 1);
    if (!ok || !kerf_allocated(context, !lent.failed)) {
        kerf_buffer_release(&lent);
        return false;
    }
    KERF_RELEASE(context->allocator, &level->image);
    level->image = lent.bytes;
    info->pixels = (const uint8_t *)level->image.items;
    info->path = level->image.items + size;
    info->width = (uint32_t)image->pixel_size[0];
    info->height = (uint32_t)image->pixel_size[1];
    info->alpha = image->alpha;
    return true;
}

static kerf_status read_image(kerf_level *level, const char *name, const char *const *folders,
                              kerf_image_info *info, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    if (!name || !info) {
        kerf_context_fail(&context, KERF_BAD_ARGUMENT, 0, "neither `name` nor `info` may be NULL");
        return context.status;
    }
    kerf_textures *textures = open_textures(&context, level, folders);
    kerf_image image = {0};
    bool ok =
        textures && kerf_image_find(&context, &level->materials, textures, name, true, &image);
    kerf_image_info found = {0};
    found.width = found.mapped_width = (uint32_t)image.size[0];
    found.height = found.mapped_height = (uint32_t)image.size[1];
    const kerf_appearance *appearance = kerf_materials_appearance(&level->materials, name);
    if (appearance) {
        found.has_colour = true;
        memcpy(found.colour, appearance->colour, sizeof found.colour);
    }
    if (ok && (!image.path || lend_pixels(&context, level, &image, name, &found))) {
        *info = found;
    }
    kerf_image_release(context.allocator, &image);
    return end_call(&context, textures);
}

kerf_status kerf_level_read_image(kerf_level *level, const char *name, const char *const *folders,
                                  kerf_image_info *info, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, read_image(level, name, folders, info, error));
}

kerf_status kerf_level_check_images(kerf_level *level, const char *const *names, uint32_t count,
                                    const char *const *folders, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_textures *textures = kerf_is_given(&context, names || count == 0)
                                  ? open_textures(&context, level, folders)
                                  : NULL;
    bool ok = textures != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = kerf_is_given(&context, names[i]) &&
             kerf_image_check(&context, &level->materials, textures, names[i]);
    }
    return end_call(&context, textures);
}

kerf_status kerf_level_list_materials(kerf_level *level, const char *const *folders,
                                      const char *const **names, uint32_t *count,
                                      kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_textures *textures =
        kerf_is_given(&context, names && count) ? open_textures(&context, level, folders) : NULL;
    const char *prefix = level->document.source.game == KERF_DOOM_3 ? "textures/" : "";
    kerf_catalogue made = {0};
    if (textures && kerf_catalogue_make(&context, textures, prefix, &made)) {
        const kerf_catalogue previous = level->browser->names;
        level->browser->names = made;
        *names = (const char *const *)made.items;
        *count = made.count;
        made = previous;
    }
    kerf_catalogue_release(context.allocator, &made);
    return end_call(&context, textures);
}
