/* Lists the materials that a level's textures offer, for an editor's browser. */
#ifndef KERF_LEVEL_IMAGES_CATALOGUE_H
#define KERF_LEVEL_IMAGES_CATALOGUE_H

#include "level/images/textures.h"

typedef KERF_ARRAY(char *) kerf_catalogue;

/* Fills an empty one, in order and with no name twice in any case. `prefix` goes before each name.
 * Release it whatever the result. */
bool kerf_catalogue_make(kerf_context *context, kerf_textures *textures, const char *prefix,
                         kerf_catalogue *names);
void kerf_catalogue_release(const kerf_allocator *allocator, kerf_catalogue *names);

#endif
