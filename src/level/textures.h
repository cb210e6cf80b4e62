/* Finds materials' images in a folder. */
#ifndef KERF_LEVEL_TEXTURES_H
#define KERF_LEVEL_TEXTURES_H

#include "text/context.h"

#define KERF_DEFAULT_IMAGE_SIZE 64

typedef struct kerf_image {
    char *path; /* from the root. NULL: there is no image, and only the size holds */
    const char *media_type;
    kerf_bytes bytes;
    int size[2];
    bool has_alpha;
} kerf_image;

/* Refuses a folder that cannot be read. */
bool kerf_check_texture_folder(kerf_context *context, const char *folder);

/* Warns if there is none, and refuses a broken one. `folder` may be NULL. Release the image
 * whatever the result. */
bool kerf_image_find(kerf_context *context, const char *folder, const char *material,
                     kerf_image *image);
void kerf_image_release(const kerf_allocator *allocator, kerf_image *image);

#endif
