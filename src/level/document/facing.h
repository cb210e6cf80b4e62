/* Which way an entity's keys turn it. */
#ifndef KERF_LEVEL_DOCUMENT_FACING_H
#define KERF_LEVEL_DOCUMENT_FACING_H

#include "level/document/document.h"

/* The unit quaternion (x, y, z, w) that turns +x to where a point entity faces, and +z to its top.
 * False, with no turn, if its keys give none. */
bool kerf_entity_facing(const kerf_entity *entity, double turn[4]);

/* The same, for a light that points at `target`, with its y axis level. Light compilers put that
 * before any angles. False if it is no light, or if `target` is NULL or gives no direction. */
bool kerf_light_aim(const kerf_entity *light, const kerf_entity *target, double turn[4]);

/* How a game turns the brushes and curves of this entity about its origin, as a transform of the
 * places that the .map gives them. Only Doom 3 does: elsewhere the same keys say how the entity
 * moves. False, with no turn, if its "rotation" is sheared or flat. */
bool kerf_entity_placement(const kerf_entity *entity, kerf_game game, kerf_transform *placement);

#endif
