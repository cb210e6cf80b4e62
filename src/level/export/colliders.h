/* Takes an entity, and adds its colliders to an asset. */
#ifndef KERF_LEVEL_EXPORT_COLLIDERS_H
#define KERF_LEVEL_EXPORT_COLLIDERS_H

#include "level/export/gather.h"

/* It does nothing unless the options ask for colliders. */
bool kerf_add_colliders(kerf_gatherer *gatherer, const kerf_entity *entity, kerf_asset_node *node);

#endif
