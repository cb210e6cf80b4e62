/* What a light entity's keys mean to its game's light compiler. */
#ifndef KERF_LEVEL_DOCUMENT_LIGHTS_H
#define KERF_LEVEL_DOCUMENT_LIGHTS_H

#include "level/document/document.h"

/* `target` is the entity that its "target" key names, or NULL. A worldspawn can have a sun. */
kerf_entity_light kerf_light_of(const kerf_entity *entity, const kerf_entity *target,
                                double units_per_metre);

#endif
