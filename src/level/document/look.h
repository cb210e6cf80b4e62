/* How transparent a face is drawn. The mesh writers and the viewer both ask here. */
#ifndef KERF_LEVEL_DOCUMENT_LOOK_H
#define KERF_LEVEL_DOCUMENT_LOOK_H

#include "level/document/document.h"

/* Hints that join a material's own flags, in the bits that those leave free. A wall's image may use
 * its alpha for something else, such as gloss, so alpha counts only where a hint or a flag says. */
/* The image alone decides. With no other hint, only its holes count. */
#define KERF_LOOK_BY_IMAGE (UINT32_C(1) << 23)
#define KERF_LOOK_SEE_THROUGH (UINT32_C(1) << 30)
#define KERF_LOOK_LIQUID (UINT32_C(1) << 31)

uint32_t kerf_look_hints(kerf_contents contents);

/* The hints and flags that a name brings, since a scene need not give its sides any. */
uint32_t kerf_look_hints_of_name(const kerf_materials *materials, const char *name);
/* The same, by the level's own materials file. */
uint32_t kerf_level_hints_of_name(const kerf_level *level, const char *name);

/* Joins them to a material that has its contents' hints. */
uint32_t kerf_look_with_name(uint32_t material, uint32_t name_hints);

/* Whether kerf_look_of will ask what the image's alpha holds. */
bool kerf_look_needs_alpha(uint32_t material);

/* `material` has its hints, and `opacity` is the entity's. */
kerf_look kerf_look_of(uint32_t material, kerf_image_alpha alpha, double opacity);

#endif
