#include "level/images/palette.h"

#include "level/archives/wad.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PALETTE_FILE_BYTES = 1 << 20, PCX_SIGNATURE = 10, PCX_HEADER_BYTES = 128 };

/* Where each game keeps it. */
static const char *const paths_in_games[] = {
    [KERF_QUAKE_MIPTEX] = "gfx/" KERF_PALETTE_NAME, [KERF_QUAKE_2_WAL] = "pics/colormap.pcx"};

/* A .lmp is just the colours, and a PCX file ends with them. It releases the bytes. */
static bool take_colours(kerf_context *context, kerf_bytes *bytes, bool is_read, uint8_t *colours)
{
    bool ok = is_read;
    if (ok && kerf_text_matches(context->file, "%.pcx")) {
        ok = (bytes->count > PCX_HEADER_BYTES + KERF_PALETTE_BYTES &&
              bytes->items[0] == PCX_SIGNATURE) ||
             KERF_BAD(context, 0, "it is not a PCX file with a palette, or is a damaged one");
    } else if (ok) {
        ok = bytes->count == KERF_PALETTE_BYTES ||
             KERF_BAD(context, 0, "a palette has %d bytes, and this has %u", KERF_PALETTE_BYTES,
                      bytes->count);
    }
    if (ok) {
        memcpy(colours, bytes->items + bytes->count - KERF_PALETTE_BYTES, KERF_PALETTE_BYTES);
    }
    KERF_RELEASE(context->allocator, bytes);
    return ok;
}

/* These two are false if there is no such file, as well as on a failure. */
static bool read_entry(kerf_context *context, kerf_found_file file, uint8_t *colours)
{
    char path[KERF_PATH_SIZE];
    kerf_context named = *context;
    kerf_bytes bytes = {0};
    if (file.entry == 0) {
        return false;
    }
    kerf_entry_path(file.mount, file.entry, path);
    named.file = path;
    bool is_read = kerf_mount_read(&named, file.mount, file.entry, MAX_PALETTE_FILE_BYTES, &bytes);
    is_read = take_colours(&named, &bytes, is_read, colours);
    context->status = named.status;
    return is_read;
}

/* Looks in the folder that holds `neighbour`, which may be a game's folder or one within that. */
static bool read_beside(kerf_context *context, const char *neighbour, const char *name,
                        uint8_t *colours)
{
    const char *const ways[][2] = {{"", kerf_file_name(name)}, {"", name}, {"../", name}};
    for (size_t i = 0; neighbour && context->status == KERF_OK && i < KERF_COUNT_OF(ways); i++) {
        char path[KERF_PATH_SIZE];
        if (snprintf(path, sizeof path, "%.*s%s%s", (int)(kerf_file_name(neighbour) - neighbour),
                     neighbour, ways[i][0], ways[i][1]) < KERF_PATH_SIZE &&
            kerf_can_read(context, path)) {
            kerf_context named = *context;
            kerf_bytes bytes = {0};
            named.file = path;
            bool is_read = kerf_read_file_bytes(&named, &(kerf_file){.path = path},
                                                MAX_PALETTE_FILE_BYTES, &bytes);
            is_read = take_colours(&named, &bytes, is_read, colours);
            context->status = named.status;
            return is_read;
        }
    }
    return false;
}

static bool seek(kerf_context *context, kerf_textures *textures, const kerf_mount *mount,
                 const char *name, uint8_t *colours)
{
    kerf_search_path *search = &textures->search;
    const char *file_name = kerf_file_name(name);
    return read_entry(context, kerf_search_path_find(context, search, name, false), colours) ||
           read_entry(context, kerf_search_path_find(context, search, file_name, false), colours) ||
           read_beside(context, mount->path, name, colours) ||
           read_beside(context, textures->paths.level_path, name, colours) ||
           read_entry(context, kerf_search_path_find(context, search, file_name, true), colours);
}

bool kerf_palette_find(kerf_context *context, kerf_textures *textures, kerf_mount *mount,
                       kerf_indexed_format format, uint8_t colours[KERF_PALETTE_BYTES],
                       bool *is_found)
{
    KERF_ASSERT(format < KERF_COUNT_OF(textures->palettes));
    kerf_game_palette *palette = &textures->palettes[format];
    const uint32_t own =
        mount->kind == KERF_WAD_MOUNT ? kerf_entries_find(mount, KERF_PALETTE_NAME) : 0;
    if (own) {
        return *is_found = read_entry(context, (kerf_found_file){mount, own}, colours);
    }
    if (!palette->is_sought) {
        palette->is_found =
            seek(context, textures, mount, paths_in_games[format], palette->colours);
        palette->is_sought = context->status == KERF_OK;
    }
    if (!palette->is_found && !palette->needed_by[0]) {
        snprintf(palette->needed_by, sizeof palette->needed_by, "%s", mount->path);
    }
    memcpy(colours, palette->colours, KERF_PALETTE_BYTES);
    *is_found = palette->is_found;
    return context->status == KERF_OK;
}
