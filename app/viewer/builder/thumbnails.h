/* Small pictures of materials, in one texture. They are read a few in a frame as they come into
 * sight, and the one that was shown longest ago makes room for the next. */
#ifndef KERF_VIEWER_THUMBNAILS_H
#define KERF_VIEWER_THUMBNAILS_H

#include "builder/ui.h"
#include "editor/material_list.h"
#include "render/gl.h"

enum { THUMBNAILS_ACROSS = 32, THUMBNAIL_SLOTS = THUMBNAILS_ACROSS * THUMBNAILS_ACROSS };

typedef struct thumbnail {
    uint32_t owner;   /* the material's index in the list, plus 1 */
    uint64_t frame;   /* in which it was last shown */
    uint32_t size[2]; /* of the whole image. 0: there is none, or it cannot be read */
} thumbnail;

/* All zero is ready. */
typedef struct thumbnails {
    GLuint atlas;
    thumbnail slots[THUMBNAIL_SLOTS];
    uint64_t frame;
    uint32_t reads; /* in this frame */
    bool is_behind; /* one was wanted in this frame, and must wait for another */
} thumbnails;

void thumbnails_begin_frame(thumbnails *self);
/* Gives the tile its picture, if there is one yet. An image that cannot be read becomes the
 * editor's notice. NULL: it must wait. */
const thumbnail *thumbnails_fetch(thumbnails *self, editor *ed, uint32_t index, const char *name,
                                  ui_tile_look *tile);
void thumbnails_release(thumbnails *self);

#endif
