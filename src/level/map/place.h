/* Puts the brushes and curves of a .map's entity where its keys say. */
#ifndef KERF_LEVEL_MAP_PLACE_H
#define KERF_LEVEL_MAP_PLACE_H

#include "level/document/document.h"

/* Doom 3's planes count from the entity's "origin", and its "rotation" turns all that it holds. */
bool kerf_map_place_entity(kerf_context *context, kerf_entity *entity, kerf_game game);

/* Moves every brush and curve of the entity, with their textures. The brushes' points and planes
 * are changed, and are left with no transform of their own. */
void kerf_map_move_entity(kerf_entity *entity, const kerf_transform *transform);

#endif
