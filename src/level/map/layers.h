/* TrenchBroom's layers and groups, and which entities they omit from export. */
#ifndef KERF_LEVEL_MAP_LAYERS_H
#define KERF_LEVEL_MAP_LAYERS_H

#include "level/document/document.h"

/* It starts as all zero, and borrows the entities that it is shown. */
typedef struct kerf_layers {
    kerf_lookup by_id; /* to the entities that are layers or groups */
    bool default_is_omitted;
} kerf_layers;

/* Remembers the entity if it is a layer, a group or the world, which is the default layer. */
bool kerf_layers_note(kerf_context *context, kerf_layers *layers, kerf_entity *entity);

/* An entity that names a layer or group that was not noted is in the default layer. */
bool kerf_layers_omit(const kerf_layers *layers, const kerf_entity *entity);

/* The same, while the file is being read: such a layer may still come, so this is then false. */
bool kerf_layers_surely_omit(const kerf_layers *layers, const kerf_entity *entity);

void kerf_layers_release(const kerf_allocator *allocator, kerf_layers *layers);

#endif
