/* The sizes of materials' images, to convert between texels and whole images. */
#ifndef KERF_LEVEL_IMAGES_SIZES_H
#define KERF_LEVEL_IMAGES_SIZES_H

#include "level/document/materials.h"
#include "level/images/find.h"

typedef struct kerf_image_sizes {
    const kerf_materials *materials;
    kerf_textures *textures;
    /* By the index of the material's name, and without their bytes. One that has not been looked
     * for has no size. */
    KERF_ARRAY(kerf_image) images;
} kerf_image_sizes;

void kerf_image_sizes_release(const kerf_allocator *allocator, kerf_image_sizes *sizes);

/* Makes the side's mapping count in texels, or in whole images, and sets its material's flag. An
 * image that is not found has the default size, as it does in an exported mesh. */
bool kerf_convert_mapping(kerf_context *context, kerf_image_sizes *sizes, bool to_texels,
                          kerf_side *side);

#endif
