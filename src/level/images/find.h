/* The images of a material. A shader of its name says which they are, and otherwise the name does.
 */
#ifndef KERF_LEVEL_IMAGES_FIND_H
#define KERF_LEVEL_IMAGES_FIND_H

#include "level/images/textures.h"

/* A model's material has its own image, or none. Any other that has none is noted for
 * kerf_textures_report, and a broken one is refused. `textures` may be NULL. Without
 * `needs_pixels`, only the path and the sizes may be used. Release the image whatever the result.
 */
bool kerf_image_find(kerf_context *context, const kerf_materials *materials,
                     kerf_textures *textures, const char *material, bool needs_pixels,
                     kerf_image *image);

/* Only notes the material if it has no image. It reads none. */
bool kerf_image_check(kerf_context *context, const kerf_materials *materials,
                      kerf_textures *textures, const char *material);

/* For a material that is no model's, and whose image was found. The maps start all zero, and those
 * that it has are made ready for glTF. Release them whatever the result. */
bool kerf_image_find_maps(kerf_context *context, kerf_textures *textures, const char *material,
                          kerf_image maps[KERF_MAP_KIND_COUNT]);

#endif
