/* How each material looks: its image if there is one, or else a colour that its name suggests. */
#ifndef KERF_VIEWER_MATERIALS_H
#define KERF_VIEWER_MATERIALS_H

#include "render/gl.h"
#include "settings.h"
#include "stage/stage.h"

typedef struct paint {
    float colour[3], glow;
    kerf_image_alpha alpha;
    GLuint image;
    int size[2];
} paint;

/* An array, as KERF_ARRAY has them. All zero is empty. */
typedef struct paints {
    paint *items; /* by the index of the name */
    uint32_t count, capacity;
    const settings *asked;
} paints;

/* Loads those that it lacks. `folder` may be NULL. Release them whatever the result. */
bool paints_load(paints *made, kerf_context *context, const stage *on, const char *folder);
void paints_release(paints *made);

const paint *paint_of(const paints *made, uint32_t material);

kerf_look paint_look(const paints *made, const stage *on, uint32_t material);

#endif
