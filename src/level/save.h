/* A level as the text of a scene or a .map, which is proved to load as the same level. */
#ifndef KERF_LEVEL_SAVE_H
#define KERF_LEVEL_SAVE_H

#include "level/images/sizes.h"
#include "level/state.h"
#include "text/text.h"

/* Fills `out` with what is to be written to `path`, or refuses with the reason. `document` is
 * the level's, or a baked copy of that. Its worlds have not been edited directly. */
bool kerf_save_text(kerf_context *context, const kerf_level *level, const kerf_document *document,
                    const char *path, kerf_image_sizes *images, kerf_buffer *out);

#endif
