/* What a face's texture name and Quake 2 bits say about the face, and so about its brush. */
#ifndef KERF_LEVEL_TRAITS_H
#define KERF_LEVEL_TRAITS_H

#include "level/document.h"

/* A face's traits are never all zero. A brush's are the union of its faces'. */
enum {
    KERF_TRAIT_DRAWN = 1 << 0,
    KERF_TRAIT_BLENDED = 1 << 1,
    KERF_TRAIT_CUT_OUT = 1 << 2,
    KERF_TRAIT_LIQUID = 1 << 3,
    KERF_TRAIT_CAULK = 1 << 4,  /* not drawn, and the brush stays what it is */
    KERF_TRAIT_NODRAW = 1 << 5, /* not drawn, and one sees through it */
    KERF_TRAIT_CLIP = 1 << 6,
    KERF_TRAIT_TRIGGER = 1 << 7,
    KERF_TRAIT_MARKER = 1 << 8,
    KERF_TRAIT_ORIGIN = 1 << 9
};

uint32_t kerf_traits_of_name(const char *name);

/* A name's traits, overruled by a face's contents and flags. */
uint32_t kerf_traits_with_bits(uint32_t traits, uint32_t contents, uint32_t flags);

kerf_contents kerf_traits_contents(uint32_t brush_traits);

#endif
