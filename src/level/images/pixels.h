/* Looks at decoded pixels, and changes them in place. */
#ifndef KERF_LEVEL_IMAGES_PIXELS_H
#define KERF_LEVEL_IMAGES_PIXELS_H

#include "text/context.h"

enum { KERF_PIXEL_BYTES = 4 }; /* red, green, blue and alpha */

typedef struct kerf_pixels {
    uint8_t *bytes;
    size_t count;
} kerf_pixels;

/* What an image's pixels need, to mean in glTF what they meant in their game. */
typedef enum kerf_conversion {
    KERF_AS_IT_IS,
    KERF_BLACK_IS_CLEAR, /* the game adds it to what is behind */
    KERF_WHITE_IS_CLEAR, /* the game multiplies what is behind by it */
    KERF_FLIP_GREEN,     /* a normal map whose green points down the image */
    KERF_GREY_TO_GREEN   /* a roughness map */
} kerf_conversion;

void kerf_pixels_convert(kerf_pixels pixels, kerf_conversion conversion);

kerf_image_alpha kerf_pixels_classify_alpha(kerf_pixels pixels);

/* Clear pixels take the mean colour of the rest, or filtering would give every edge a fringe.
 * Returns whether there were any. */
bool kerf_pixels_fill_holes(kerf_pixels pixels);

/* Makes holes of the colours that stand for them. Returns whether there were any. */
bool kerf_pixels_cut_key_colours(kerf_pixels pixels);

#endif
