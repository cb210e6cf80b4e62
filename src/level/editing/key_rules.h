/* Which keys a user may give an entity: those that a saved file can spell, and that a load would
 * not take for orders to itself. */
#ifndef KERF_LEVEL_EDITING_KEY_RULES_H
#define KERF_LEVEL_EDITING_KEY_RULES_H

#include "level/document/document.h"

/* Judges only how the keys of `wanted` differ from those of `old`, which is NULL for a new entity.
 */
bool kerf_check_keys(kerf_context *context, const kerf_entity *old, const kerf_entity *wanted,
                     bool is_world, bool is_for_map);

#endif
