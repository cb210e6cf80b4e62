#include "level/images/textures.h"

#include "level/shaders/read.h"

#include <stdio.h>
#include <string.h>

bool kerf_textures_open(kerf_context *context, kerf_textures *textures)
{
    if (!textures->is_open) {
        textures->is_open = kerf_search_path_open(context, &textures->paths, &textures->search) &&
                            kerf_shaders_read(context, &textures->search, &textures->shaders);
    }
    if (!textures->is_open) {
        kerf_textures_close(context->allocator, textures);
    }
    return textures->is_open;
}

void kerf_textures_close(const kerf_allocator *allocator, kerf_textures *textures)
{
    const kerf_texture_paths paths = textures->paths;
    kerf_search_path_close(allocator, &textures->search);
    kerf_shader_table_release(allocator, &textures->shaders);
    for (uint32_t i = 0; i < textures->missing.count; i++) {
        kerf_text_free(allocator, textures->missing.items[i]);
    }
    KERF_RELEASE(allocator, &textures->missing);
    kerf_lookup_release(allocator, &textures->missing_names);
    *textures = (kerf_textures){.paths = paths};
}

bool kerf_textures_note_missing(kerf_context *context, kerf_textures *textures,
                                const char *material)
{
    const kerf_allocator *allocator = context->allocator;
    const size_t length = strlen(material);
    bool is_new;
    if (kerf_lookup_find(&textures->missing_names, material, length)) {
        return true;
    }
    char *copy = kerf_text_copy(allocator, material);
    if (!copy || !KERF_PUSH(allocator, &textures->missing, copy)) {
        kerf_text_free(allocator, copy);
        return kerf_allocated(context, false);
    }
    return kerf_allocated(
        context, kerf_lookup_add(allocator, &textures->missing_names, copy, length, &is_new));
}

/* ---- Warnings ---- */

/* A message has 512 bytes, of which the places take up to 180. Further names get further messages.
 */
enum { FIRST_LIST_SIZE = 270, LIST_SIZE = 470 };

/* Lists as many as fit of the names that are yet to be reported. One always does. */
static void take_names(kerf_textures *textures, char *list, size_t size)
{
    for (size_t used = 0; textures->reported_count < textures->missing.count;
         textures->reported_count++) {
        const char *name = textures->missing.items[textures->reported_count];
        if (used > 0 && used + strlen(name) + sizeof ", \"\"" > size) {
            break;
        }
        used +=
            (size_t)snprintf(list + used, size - used, "%s\"%.255s\"", used > 0 ? ", " : "", name);
    }
}

static void report_images(const kerf_context *context, kerf_textures *textures)
{
    const kerf_bytes *places = &textures->search.places.bytes;
    const kerf_bytes *lost_wads = &textures->search.lost_wads.bytes;
    const uint32_t count = textures->missing.count - textures->reported_count;
    char list[LIST_SIZE];
    if (lost_wads->count > 0 && textures->reported_count == 0) {
        kerf_context_warn(
            context, 0,
            "%u material%s no image, and the \"wad\" key names %.300s, which Kerf cannot "
            "find in the level's folder or with the textures: give --textures the WADs' folder",
            count, count == 1 ? " has" : "s have", lost_wads->items);
    }
    /* With nowhere to look, every material is missing, and their names would tell nothing. */
    if (places->count == 0) {
        textures->reported_count = textures->missing.count;
        return;
    }
    take_names(textures, list, FIRST_LIST_SIZE);
    kerf_context_warn(context, 0, "no image for %u material%s: %s. Kerf looked in %.180s%s", count,
                      count == 1 ? "" : "s", list, places->items, places->count > 181 ? "..." : "");
    while (textures->reported_count < textures->missing.count) {
        take_names(textures, list, LIST_SIZE);
        kerf_context_warn(context, 0, "nor for %s", list);
    }
}

void kerf_textures_report(const kerf_context *context, kerf_textures *textures)
{
    static const char *const wanted[] = {
        [KERF_QUAKE_MIPTEX] = "Quake's palette.lmp", [KERF_QUAKE_2_WAL] = "Quake 2's colormap.pcx"};
    kerf_context named = *context;
    named.file = textures->paths.level_path;
    if (textures->reported_count < textures->missing.count) {
        report_images(&named, textures);
    }
    for (size_t i = 0; i < KERF_COUNT_OF(wanted); i++) {
        kerf_game_palette *palette = &textures->palettes[i];
        if (palette->needed_by[0] && !palette->is_reported) {
            named.file = palette->needed_by;
            kerf_context_warn(&named, 0,
                              "its images are left out, since their colours are in %s: put that "
                              "file with the textures, or give --textures the game's pak0.pak",
                              wanted[i]);
            palette->is_reported = true;
        }
    }
}
