/* Which file holds the image of a name. A NULL `mount` is none, or a failure: see the status. */
#ifndef KERF_LEVEL_IMAGES_LOCATE_H
#define KERF_LEVEL_IMAGES_LOCATE_H

#include "level/archives/search_path.h"

/* The file with that very path and any image's ending. */
kerf_found_file kerf_locate_stem(kerf_context *context, kerf_mount *mount, const char *stem);

/* By any spelling of a material's name or of a path in a shader. Sub-folders come last. */
kerf_found_file kerf_locate_image(kerf_context *context, kerf_search_path *search,
                                  const char *name);

/* The same, among WADs' textures and WAL files alone, and in no sub-folder. */
kerf_found_file kerf_locate_indexed(kerf_context *context, kerf_search_path *search,
                                    const char *name);

/* Undoes, in place, what tools do to the name of a WAD's texture to make it a file's. */
void kerf_restore_wad_name(char *stem);

#endif
