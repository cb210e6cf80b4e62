/* How each material looks: its image if there is one, or else a colour that its name suggests. */
#ifndef KERF_VIEWER_PAINTS_H
#define KERF_VIEWER_PAINTS_H

#include "render/gl.h"
#include "stage/stage.h"

typedef struct paint {
    float colour[3], glow;
    bool is_sky;
    GLuint image;
    int size[2];
} paint;

/* By the index of the name. All zero is empty. */
typedef KERF_ARRAY(paint) paints;

/* Loads those that it lacks. `folder` may be NULL. Release them whatever the result. */
bool paints_load(paints *made, kerf_context *context, const stage *on, const char *folder);
void paints_release(paints *made);

const paint *paint_of(const paints *made, uint32_t material);

#endif
