/* The meter's HUD, a line of status, the keys and a crosshair. */
#ifndef KERF_VIEWER_HUD_H
#define KERF_VIEWER_HUD_H

#include "render/gl.h"

#include <kerf/meter.h>

typedef enum hud_part {
    HUD_KEYS,
    HUD_FPS,
    HUD_CPU,
    HUD_GPU,
    HUD_ZONE,
    HUD_MEMORY,
    HUD_STATUS,
    HUD_PARTS
} hud_part;

enum { MAX_HUD_QUADS = 8192 };

typedef struct hud {
    bool shows[HUD_PARTS];
    kerf_hud meter;
    instances boxes;
    kerf_quad quads[MAX_HUD_QUADS];
    uint32_t quad_count;
} hud;

/* It begins as all zero. Release its boxes whatever the result. */
bool hud_create(hud *self, kerf_context *context, bool is_on);

/* Over the target that is in use. */
void hud_draw(hud *self, const target *over, const char *status, double target_fps);

#endif
