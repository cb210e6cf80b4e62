/* Reads an image of any format out of a folder or an archive. */
#ifndef KERF_LEVEL_IMAGES_READ_H
#define KERF_LEVEL_IMAGES_READ_H

#include "level/images/textures.h"

/* Without `needs_pixels`, only its path and sizes may be used. An image whose palette is missing
 * gets its sizes and no path. Release the image whatever the result. */
bool kerf_image_read(kerf_context *context, kerf_textures *textures, kerf_found_file file,
                     bool needs_pixels, kerf_image *image);

#endif
