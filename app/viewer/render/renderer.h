/* Draws a game: shadows, the scene, the effects layer, and the picture that they make. */
#ifndef KERF_VIEWER_RENDERER_H
#define KERF_VIEWER_RENDERER_H

#include "game/game.h"
#include "render/materials.h"
#include "render/meshes.h"

enum { MOST_LAMPS = 16, MOST_GLOWS = 4, SHADOWED_LAMPS = 4, CUBE_FACES = 6 };

/* What the tier and the settings allow. */
typedef struct quality {
    uint32_t lamps, shadowed_lamps;
    int sun_texels, lamp_texels; /* 0: no shadows */
    double most_pixels, effects_scale;
    bool softens, blooms, culls_shadows;
    bool shadows_debris; /* which draws the sun's map again at every move */
} quality;

typedef struct lamp {
    stage_light light;
    uint32_t number; /* in the stage */
    float shadow;    /* how dark, from 0 to 1 */
    uint32_t row;    /* of the atlas, if it has a shadow */
} lamp;

typedef struct shadow_row {
    uint32_t lamp; /* its number plus 1 */
    kerf_camera views[CUBE_FACES];
    bool is_drawn[CUBE_FACES];
} shadow_row;

/* A shadow view is drawn again only when it would differ. */
typedef struct shadows {
    target sun, atlas;
    kerf_camera sun_view;
    bool is_sun_drawn;
    uint64_t debris_moves; /* that the sun's map shows */
    shadow_row rows[SHADOWED_LAMPS];
} shadows;

typedef enum program { SURFACE, DEPTH, SKY, BLUR, COMPOSE, POLISH, PROGRAMS } program;

typedef struct renderer {
    game *shown;
    quality allowed;
    kerf_camera camera;
    GLuint programs[PROGRAMS], no_arrays;
    instances dots; /* of the sprites */
    meshes meshes;
    paints paints;
    gpu_timers timers;
    shadows shadows;
    target scene, effects, bloom[2], picture;
    lamp lamps[MOST_LAMPS];
    uint32_t lamp_count;
    sprite sprites[MOST_PARTICLES + 2 * MOST_CHARGES];
} renderer;

/* It begins as all zero. Release it whatever the result, and only after the scene. */
bool renderer_create(renderer *made, kerf_context *context, bool has_images);
void renderer_release(renderer *made);

/* Into `picture`, which the cap on pixels may make smaller than `size`. `lag` is in steps. */
void renderer_draw(renderer *made, const int size[2], float lag);

/* Adds a picture as a PNG file. */
void renderer_capture(const target *picture, kerf_buffer *png);

/* ---- Its parts ---- */

/* lamps.c: the nearest, which fade as others come nearer. */
void lamps_choose(renderer *made);

/* shadows.c */
void shadows_draw(renderer *made);
void shadows_bind(const renderer *made);

/* effects.c */
bool effects_create(renderer *made, kerf_context *context);
/* False: there are none. */
bool effects_draw(renderer *made, float lag);
void effects_bloom(renderer *made);

void renderer_set_view(const kerf_camera *camera);
void renderer_fill_screen(const renderer *made);

#endif
