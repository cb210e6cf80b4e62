/* What a shader's words say of its surface, and the traits that follow. */
#ifndef KERF_LEVEL_SHADERS_SURFACE_H
#define KERF_LEVEL_SHADERS_SURFACE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    KERF_SURFACE_NODRAW = 1 << 0,
    KERF_SURFACE_NONSOLID = 1 << 1,
    KERF_SURFACE_PLAYER_CLIP = 1 << 2,
    KERF_SURFACE_SOLID = 1 << 3, /* whatever else it says */
    KERF_SURFACE_LIQUID = 1 << 4,
    KERF_SURFACE_TRANSLUCENT = 1 << 5,
    KERF_SURFACE_SKY = 1 << 6,
    KERF_SURFACE_MARKER = 1 << 7,
    KERF_SURFACE_ORIGIN = 1 << 8,
    KERF_SURFACE_TRIGGER = 1 << 9,
    KERF_SURFACE_FORCE_OPAQUE = 1 << 10,
    KERF_SURFACE_NO_SHADOWS = 1 << 11,

    /* It has a stage of each of these sorts. */
    KERF_SURFACE_OPAQUE_STAGE = 1 << 12,
    KERF_SURFACE_MASKED_STAGE = 1 << 13,
    KERF_SURFACE_BLENDED_STAGE = 1 << 14
};

/* Of the word after Quake 3's "surfaceparm", or of one that stands alone in Doom 3. Most give 0. */
uint32_t kerf_surface_of_word(const char *word, bool is_doom_3);

/* As document/traits.h has them. 0: the shader does not say. */
uint32_t kerf_surface_traits(uint32_t surface, bool is_doom_3);

#endif
