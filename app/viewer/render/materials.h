/* How each material looks: its image if there is one, or else a colour that its name suggests. */
#ifndef KERF_VIEWER_MATERIALS_H
#define KERF_VIEWER_MATERIALS_H

#include "common/settings.h"
#include "render/gl.h"
#include "stage/stage.h"

typedef struct gl_material {
    float colour[3], glow;
    kerf_image_alpha alpha;
    GLuint image;
    int size[2];
} gl_material;

/* An array, as KERF_ARRAY has them. All zero is empty. */
typedef struct gl_materials {
    gl_material *items; /* by the index of the name */
    uint32_t count, capacity;
    const settings *asked;
} gl_materials;

/* Loads those that it lacks. `folder` may be NULL. Release them whatever the result. */
bool materials_load(gl_materials *self, kerf_context *context, const stage *level_stage,
                    const char *folder);
void materials_release(gl_materials *self);

const gl_material *materials_find(const gl_materials *self, uint32_t material);

kerf_look materials_look(const gl_materials *self, const stage *level_stage, uint32_t material);

#endif
