/* Steps that make entities and edit their keys. An entity goes by the serial of its root, and is
 * moved, duplicated and deleted as a brush is. */
#ifndef KERF_EDITOR_ENTITIES_H
#define KERF_EDITOR_ENTITIES_H

#include "editor/editor.h"

typedef enum stock_entity { STOCK_START, STOCK_LIGHT, STOCK_SPOT_LIGHT } stock_entity;

/* Both stand a point entity clear of the surface that is hit `at`, on the editor's `grid` unless
 * that is 0, and select it. A start faces along `yaw`, in degrees, and a spot light shines down. */
bool editor_place_stock_entity(editor *ed, stock_entity kind, const pick *at, double grid,
                               double yaw);
bool editor_place_entity(editor *ed, const char *class_name, const pick *at, double grid);

/* Moves the selected brushes into a new entity, such as a func_door. */
bool editor_make_entity(editor *ed, const char *class_name);
/* Moves the selected brushes, and those of the selected entities, to the end of the static world.
 */
bool editor_return_to_world(editor *ed);

/* It refuses a name that the entity has already. */
bool editor_add_key(editor *ed, uint32_t root, const char *name, const char *value);
/* A NULL `value` removes the key. */
bool editor_set_key(editor *ed, uint32_t root, const char *name, const char *value);
bool editor_rename_key(editor *ed, uint32_t root, const char *name, const char *new_name);

#endif
