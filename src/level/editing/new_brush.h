/* What an edit's brush takes from the level that it goes into. */
#ifndef KERF_LEVEL_EDITING_NEW_BRUSH_H
#define KERF_LEVEL_EDITING_NEW_BRUSH_H

#include "level/state.h"

typedef struct kerf_new_brush_site {
    kerf_item *parent;             /* that the brush is to go in */
    const kerf_entity *neighbours; /* whose faces give it its texel density */
    bool keeps_contents;           /* the edit has said what it holds */
} kerf_new_brush_site;

/* In a .map, a material's name means what it would in the file: "*water" is a liquid, and "skip" is
 * not drawn. In any level of a .map's units, textures get the scale of those around them.
 *
 * Takes a brush or a group, and returns the one to use in its place. */
kerf_item *kerf_fit_new_brush(kerf_context *context, kerf_level *level, kerf_item *given,
                              const kerf_new_brush_site *site);

/* Refuses an entity that can hold no brush, because the level has one world for them all. */
bool kerf_check_entity_is_editable(kerf_context *context, const kerf_level *level,
                                   const kerf_entity *entity, uint32_t line);

#endif
