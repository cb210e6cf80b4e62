/* The places where a level's images are, with what has been learned of them so far. */
#ifndef KERF_LEVEL_IMAGES_TEXTURES_H
#define KERF_LEVEL_IMAGES_TEXTURES_H

#include "level/archives/search_path.h"
#include "level/images/indexed.h"

typedef struct kerf_game_palette {
    bool is_sought, is_found, is_reported;
    char needed_by[KERF_PATH_SIZE]; /* the first file that went without it, or empty */
    uint8_t colours[KERF_PALETTE_BYTES];
} kerf_game_palette;

/* Set `paths`, and leave the rest zero. No file is opened until an image is sought. */
typedef struct kerf_textures {
    kerf_texture_paths paths;
    bool is_open;
    kerf_search_path search;
    kerf_shader_table shaders;
    kerf_game_palette palettes[KERF_HALF_LIFE_MIPTEX]; /* by the format that needs it */

    /* The materials that have no image, and how many of them a warning has named. */
    KERF_ARRAY(char *) missing;
    kerf_lookup missing_names;
    uint32_t reported_count;
} kerf_textures;

/* Opens the folders and archives, and reads their shaders, unless it has done so. */
bool kerf_textures_open(kerf_context *context, kerf_textures *textures);

/* Leaves only its `paths`, so it can be opened again. */
void kerf_textures_close(const kerf_allocator *allocator, kerf_textures *textures);

bool kerf_textures_note_missing(kerf_context *context, kerf_textures *textures,
                                const char *material);

/* Warns of the images and palettes that were found missing since it was last called. */
void kerf_textures_report(const kerf_context *context, kerf_textures *textures);

#endif
