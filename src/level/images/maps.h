/* Normal, roughness and emission maps, which lie beside an image and have a suffix. */
#ifndef KERF_LEVEL_IMAGES_MAPS_H
#define KERF_LEVEL_IMAGES_MAPS_H

#include "level/archives/search_path.h"
#include "level/document/shader_table.h"
#include "level/images/pixels.h"

/* A NULL `mount` is none, or a failure. `conversion` gets what the map's pixels need. */
kerf_found_file kerf_locate_map(kerf_context *context, kerf_search_path *search,
                                kerf_found_file image, kerf_map_kind kind,
                                kerf_conversion *conversion);

/* Whether the image with that stem is a map of some other image in the mount. */
bool kerf_is_map_of_another(kerf_context *context, kerf_mount *mount, const char *stem);

#endif
