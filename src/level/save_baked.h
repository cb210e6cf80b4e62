/* Saves a level, and bakes its cuts on the way where the caller or the format asks for that. */
#ifndef KERF_LEVEL_SAVE_BAKED_H
#define KERF_LEVEL_SAVE_BAKED_H

#include "level/images/sizes.h"
#include "level/state.h"

typedef struct kerf_save_request {
    const char *path;
    kerf_image_sizes *images;
    bool bakes_cuts; /* all of them, and not only those that the format cannot hold */
} kerf_save_request;

/* kerf_save_text, with as much baked as is asked for or needed. The level stays as it is. `baked`
 * is all zero if nothing was. */
bool kerf_save_baking(kerf_context *context, const kerf_level *level,
                      const kerf_save_request *request, kerf_buffer *out, kerf_bake_report *baked);

#endif
