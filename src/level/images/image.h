/* One image: its file's bytes, and their pixels. */
#ifndef KERF_LEVEL_IMAGES_IMAGE_H
#define KERF_LEVEL_IMAGES_IMAGE_H

#include "level/document/materials.h"
#include "level/images/pixels.h"

enum {
    KERF_DEFAULT_IMAGE_SIZE = 64,
    KERF_MAX_PIXELS = 1 << 28,
    KERF_MAX_PACKED_PIXELS = 1 << 26 /* of a WebP, a WAL, or an image in an archive */
};

typedef struct kerf_image {
    char *path;             /* NULL: there is no image, and only `size` holds */
    const char *media_type; /* NULL: glTF cannot hold the bytes, which are a TGA's or are raw */
    kerf_bytes bytes;
    bool is_raw;       /* the bytes are its pixels */
    int pixel_size[2]; /* its own width and height */
    int size[2];       /* in texels. That of another image, if this one stands in for it */
    kerf_conversion conversion;
    kerf_image_alpha alpha; /* KERF_NO_ALPHA until it is decoded */
    bool has_key_colour;    /* its file marks holes with a colour, and not with alpha */
    bool is_prepared;
    bool is_embedded; /* `path` is no file that an OBJ could refer to */
} kerf_image;

/* Whether those bytes, from a file of that name, are a PNG, a JPEG or a TGA. */
bool kerf_is_image(const kerf_bytes *bytes, const char *path);

/* The same, of the image's own bytes. It sets the type and both sizes. */
bool kerf_image_identify(kerf_image *image, const char *path);

/* Sets both sizes, and refuses them if they make more pixels than the limit. */
bool kerf_image_set_size(kerf_context *context, kerf_image *image, uint32_t width, uint32_t height,
                         uint32_t limit);

/* Makes room in an empty array for the pixels of an image whose size has been set. */
bool kerf_image_reserve_pixels(kerf_context *context, const kerf_image *image, kerf_bytes *pixels);

/* For an appearance that has an image. Release the image whatever the result. */
bool kerf_image_copy(kerf_context *context, const kerf_appearance *from, kerf_image *image);

/* Fills an empty array with its converted pixels, from the top, and sets its `alpha`. A material
 * whose name starts with a brace gets holes where the image has the key colour. Release the array
 * whatever the result. */
bool kerf_image_decode(kerf_context *context, kerf_image *image, const char *material,
                       kerf_bytes *pixels);

/* Whether its bytes can go into a glTF file as they are. */
static inline bool kerf_image_suits_gltf(const kerf_image *image)
{
    return image->media_type && image->conversion == KERF_AS_IT_IS;
}

/* Decodes it, once, and makes its bytes a PNG's if glTF could not hold it as it was. */
bool kerf_image_prepare(kerf_context *context, kerf_image *image, const char *material);

void kerf_image_release(const kerf_allocator *allocator, kerf_image *image);

#endif
