/* How each material looks: its image if there is one, or else a colour that its name suggests. */
#ifndef KERF_VIEWER_MATERIALS_H
#define KERF_VIEWER_MATERIALS_H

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
} gl_materials;

/* Where to look for images. The first two are as kerf_output has them. */
typedef struct image_search {
    const char *folder;
    const char *const *more_folders;
    bool (*is_output)(const void *user, const char *path); /* such an image is refused */
    const void *user;
} image_search;

/* Loads those that it lacks. Release them whatever the result. */
bool materials_load(gl_materials *self, kerf_context *context, const stage *level_stage,
                    const image_search *search);
void materials_release(gl_materials *self);

const gl_material *materials_find(const gl_materials *self, uint32_t material);

kerf_look materials_look(const gl_materials *self, const stage *level_stage, uint32_t material);

#endif
