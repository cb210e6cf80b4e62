/* The palettes of Quake and Quake 2 belong to those games, so they come from the user's files. */
#ifndef KERF_LEVEL_IMAGES_PALETTE_H
#define KERF_LEVEL_IMAGES_PALETTE_H

#include "level/images/textures.h"

/* Finds the colours for an image in that mount. If there are none, `is_found` is false, and the
 * textures note it for their report. */
bool kerf_palette_find(kerf_context *context, kerf_textures *textures, kerf_mount *mount,
                       kerf_indexed_format format, uint8_t colours[KERF_PALETTE_BYTES],
                       bool *is_found);

#endif
