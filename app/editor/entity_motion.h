/* Moves and turns an entity by rewriting its keys. Its brushes move as any others do. */
#ifndef KERF_EDITOR_ENTITY_MOTION_H
#define KERF_EDITOR_ENTITY_MOTION_H

#include "editor/key_list.h"

typedef struct entity_pose {
    kerf_matrix frame; /* at its origin, with x the way that it faces */
    bool has_origin;
    bool is_point; /* it has no brush and no curve */
    bool has_curves;
} entity_pose;

entity_pose editor_entity_pose(const editor *ed, uint32_t root);

/* Whether it has a direction that its own keys give. A plain light has none, and one with a target
 * looks at that. */
bool entity_can_turn(const kerf_entity_desc *keys);

/* Within a step, gives the entity the keys that it needs to stand where `motion` takes `pose`,
 * which is what `keys` gave it. With `turns`, a point entity faces another way too. */
bool editor_move_entity(editor *ed, uint32_t root, const kerf_entity_desc *keys,
                        const entity_pose *pose, kerf_matrix motion, bool turns);

#endif
