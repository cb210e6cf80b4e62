/* Draws a game: shadows, the scene, the effects layer, and the picture that they make. */
#ifndef KERF_VIEWER_RENDERER_H
#define KERF_VIEWER_RENDERER_H

#include "game/game.h"
#include "render/materials.h"
#include "render/meshes.h"

enum { MAX_LIGHTS = 16, MAX_GLOWS = 4, SHADOWED_LIGHTS = 4, CUBE_FACES = 6 };

/* What the tier and the settings allow. */
typedef struct render_quality {
    uint32_t lights, shadowed_lights;
    int sun_texels, light_texels; /* 0: no shadows */
    double most_pixels, effects_scale;
    bool antialiases, blooms, culls_shadows;
    bool shadows_debris; /* which draws the sun's map again at every move */
} render_quality;

typedef struct point_light {
    stage_light source;
    uint32_t number; /* in the stage */
    float shadow;    /* how dark, from 0 to 1 */
    uint32_t row;    /* of the atlas, if it has a shadow */
} point_light;

typedef struct shadow_row {
    uint32_t owner; /* its number plus 1 */
    kerf_camera views[CUBE_FACES];
    bool is_drawn[CUBE_FACES];
} shadow_row;

/* A shadow view is drawn again only when it would differ. */
typedef struct shadows {
    target sun, atlas;
    kerf_camera sun_view;
    bool is_sun_drawn;
    uint64_t debris_moves; /* that the sun's map shows */
    shadow_row rows[SHADOWED_LIGHTS];
} shadows;

typedef enum program { SURFACE, DEPTH, SKY, BLUR, COMPOSE, POLISH, PROGRAMS } program;

typedef struct renderer {
    game *sim;
    render_quality quality;
    kerf_camera camera;
    GLuint programs[PROGRAMS], no_arrays;
    bool has_images;
    instances sprite_quads; /* of the sprites */
    meshes meshes;
    gl_materials materials;
    gpu_timers timers;
    shadows shadows;
    target scene, effects, bloom[2], picture;
    point_light lights[MAX_LIGHTS];
    uint32_t light_count;
    sprite sprites[MAX_PARTICLES + 2 * MAX_CHARGES];
} renderer;

/* It begins as all zero. Release it whatever the result, and only after the scene. */
bool renderer_create(renderer *self, kerf_context *context);
/* Call it once materials have been loaded. Until one has an image, surfaces are drawn without
 * reading any, which is faster in software. */
bool renderer_follow_materials(renderer *self, kerf_context *context);
void renderer_release(renderer *self);

/* Into `picture`, which the cap on pixels may make smaller than `size`. `lag` is in steps. */
void renderer_draw(renderer *self, const int size[2], float lag);

/* Adds a picture as a PNG file. */
void renderer_capture(const target *picture, kerf_buffer *png);

/* ---- Its parts ---- */

/* lights.c: the nearest, which fade as others come nearer. */
void lights_choose(renderer *self);

/* shadows.c */
void shadows_draw(renderer *self);
/* Call it when the stage's lights have changed. */
void shadows_forget_lights(renderer *self);
void shadows_bind(const renderer *self);

/* effects.c */
bool effects_create(renderer *self, kerf_context *context);
/* False: there are none. */
bool effects_draw(renderer *self, float lag);
void effects_bloom(renderer *self);

void renderer_set_view(const kerf_camera *camera);
void renderer_fill_screen(const renderer *self);

#endif
