/* Materials' images: find.c looks for them in folders, and decode.c reads them. */
#ifndef KERF_LEVEL_IMAGES_FIND_H
#define KERF_LEVEL_IMAGES_FIND_H

#include "level/document/materials.h"

#define KERF_DEFAULT_IMAGE_SIZE 64

typedef struct kerf_image {
    char *path;             /* NULL: there is no image, and only the size holds */
    const char *media_type; /* NULL: the bytes are a TGA's, which glTF cannot hold */
    kerf_bytes bytes;
    int size[2];
    kerf_image_alpha alpha; /* KERF_NO_ALPHA until it is decoded */
    bool has_key_colour;    /* its file marks holes with a colour, and not with alpha */
    bool is_prepared;
    bool is_embedded; /* `path` is that of a model, which holds it */
} kerf_image;

/* Where to look, in order. Either part may be NULL, and a NULL ends `more`. */
typedef struct kerf_texture_folders {
    const char *first;
    const char *const *more;
} kerf_texture_folders;

/* Refuses a folder of the disk that cannot be read. */
bool kerf_check_texture_folders(kerf_context *context, kerf_texture_folders folders);

/* A model's material has its own image, or none. For any other, it warns if there are folders and
 * none has it, and refuses a broken one. Release the image whatever the result. */
bool kerf_image_find(kerf_context *context, const kerf_materials *materials,
                     kerf_texture_folders folders, const char *material, kerf_image *image);

/* Whether those bytes, from a file of that name, are an image that can be decoded. */
bool kerf_is_image(const kerf_bytes *bytes, const char *path);

/* For an appearance that has an image. Release the image whatever the result. */
bool kerf_image_copy(kerf_context *context, const kerf_appearance *from, kerf_image *image);

/* Reads a file's bytes and its size. Release the image whatever the result. */
bool kerf_image_read(kerf_context *context, const char *path, kerf_image *image);

/* Returns its pixels as RGBA, from the top, and sets its `alpha`. A material whose name starts with
 * a brace gets holes where the image has the key colour. */
uint8_t *kerf_image_decode(kerf_context *context, kerf_image *image, const char *material);
void kerf_image_free_pixels(uint8_t *pixels);

/* Decodes it, once, and makes its bytes a PNG's if glTF could not hold it as it was. */
bool kerf_image_prepare(kerf_context *context, kerf_image *image, const char *material);

void kerf_image_release(const kerf_allocator *allocator, kerf_image *image);

#endif
