/* Triangulates a model's polygon, which may be concave and need not be quite flat. */
#ifndef KERF_LEVEL_MODELS_EARS_H
#define KERF_LEVEL_MODELS_EARS_H

#include <stdint.h>

typedef struct kerf_ear_corner {
    double at[3];
    uint32_t vertex;
    uint32_t previous, next; /* among the corners that are left */
} kerf_ear_corner;

/* The corners have `at` and `vertex`. `triangles` gets three vertices for each of `count` - 2. */
void kerf_clip_ears(kerf_ear_corner *corners, uint32_t count, uint32_t *triangles);

#endif
