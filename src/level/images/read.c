#include "level/images/read.h"

#include "level/images/palette.h"
#include "level/images/webp.h"

static bool read_indexed(kerf_context *context, kerf_textures *textures, kerf_found_file file,
                         bool needs_pixels, kerf_image *image)
{
    const kerf_indexed_format format = file.mount->kind != KERF_WAD_MOUNT ? KERF_QUAKE_2_WAL
                                       : file.mount->is_wad3              ? KERF_HALF_LIFE_MIPTEX
                                                                          : KERF_QUAKE_MIPTEX;
    const bool has_holes =
        format == KERF_QUAKE_2_WAL || kerf_entry_at(file.mount, file.entry)->name[0] == '{';
    uint8_t colours[KERF_PALETTE_BYTES];
    kerf_indexed indexed;
    bool has_palette = true;
    if (!kerf_indexed_parse(context, image, format, &indexed)) {
        return false;
    }
    if (needs_pixels && !indexed.palette) {
        indexed = (kerf_indexed){indexed.indices, colours, KERF_PALETTE_BYTES / 3};
        if (!kerf_palette_find(context, textures, file.mount, format, colours, &has_palette)) {
            return false;
        }
    }
    if (!has_palette) {
        kerf_image_release(context->allocator, image);
        image->alpha = KERF_NO_IMAGE;
        return true;
    }
    return !needs_pixels || kerf_indexed_expand(context, image, &indexed, has_holes);
}

/* The context names the file. */
static bool read_bytes(kerf_context *context, kerf_textures *textures, kerf_found_file file,
                       bool needs_pixels, kerf_image *image)
{
    image->alpha = KERF_NO_ALPHA;
    if (file.mount->kind == KERF_WAD_MOUNT || kerf_text_matches(context->file, "%.wal")) {
        return read_indexed(context, textures, file, needs_pixels, image);
    }
    if (kerf_is_webp(&image->bytes)) {
        return kerf_webp_read(context, image, needs_pixels);
    }
    if (!kerf_image_identify(image, context->file)) {
        return KERF_BAD(context, 0, "not a PNG, TGA, JPEG or WebP image, or a damaged one");
    }
    return file.mount->kind == KERF_FOLDER_MOUNT ||
           kerf_image_set_size(context, image, (uint32_t)image->size[0], (uint32_t)image->size[1],
                               KERF_MAX_PACKED_PIXELS);
}

bool kerf_image_read(kerf_context *context, kerf_textures *textures, kerf_found_file file,
                     bool needs_pixels, kerf_image *image)
{
    char path[KERF_PATH_SIZE], resolved[KERF_PATH_SIZE];
    const bool is_loose = file.mount->kind == KERF_FOLDER_MOUNT;
    const bool is_on_disk = is_loose && !context->options->read_file;
    kerf_context named = *context;
    kerf_entry_path(file.mount, file.entry, path);
    named.file = path;
    bool ok = kerf_mount_read(&named, file.mount, file.entry, KERF_MAX_FILE_BYTES, &image->bytes) &&
              (!is_on_disk ||
               kerf_file_succeeded(&named, kerf_file_resolve(path, resolved), path, "find it"));
    if (ok) {
        image->path = kerf_text_copy(context->allocator, is_on_disk ? resolved : path);
        ok = kerf_allocated(&named, image->path) &&
             read_bytes(&named, textures, file, needs_pixels, image);
    }
    image->is_embedded = !is_loose || image->is_raw;
    context->status = named.status;
    return ok;
}
