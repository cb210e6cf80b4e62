/* WebP images, through libwebp, which is loaded on demand. */
#ifndef KERF_LEVEL_IMAGES_WEBP_H
#define KERF_LEVEL_IMAGES_WEBP_H

#include "level/images/image.h"

bool kerf_is_webp(const kerf_bytes *bytes);

/* Sets the sizes of an image that has such bytes, and if asked puts its pixels in their place. */
bool kerf_webp_read(kerf_context *context, kerf_image *image, bool needs_pixels);

#endif
