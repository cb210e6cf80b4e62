/* Images whose pixels are places in a palette: the textures in WADs, and Quake 2's WAL files. */
#ifndef KERF_LEVEL_IMAGES_INDEXED_H
#define KERF_LEVEL_IMAGES_INDEXED_H

#include "level/images/image.h"

enum { KERF_PALETTE_BYTES = 3 * 256 };

typedef enum kerf_indexed_format {
    KERF_QUAKE_MIPTEX,
    KERF_QUAKE_2_WAL,
    KERF_HALF_LIFE_MIPTEX /* it has a palette of its own */
} kerf_indexed_format;

/* It points into an image's bytes. */
typedef struct kerf_indexed {
    const uint8_t *indices;
    const uint8_t *palette; /* NULL: it has none */
    uint32_t colour_count;
} kerf_indexed;

/* Checks the image's bytes, and sets its sizes. */
bool kerf_indexed_parse(kerf_context *context, kerf_image *image, kerf_indexed_format format,
                        kerf_indexed *indexed);

/* Puts the image's pixels in the place of its bytes. With `has_holes`, index 255 is clear. */
bool kerf_indexed_expand(kerf_context *context, kerf_image *image, const kerf_indexed *indexed,
                         bool has_holes);

#endif
