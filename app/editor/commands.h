/* What the steps of commands.c share with those of entities.c. */
#ifndef KERF_EDITOR_COMMANDS_H
#define KERF_EDITOR_COMMANDS_H

#include "editor/editor.h"

/* Both begin a step, which must be ended whatever the result. They refuse an empty selection, and
 * the second also refuses one that has an entity. */
bool editor_begin_on_selection(editor *ed, const char *name);
bool editor_begin_on_brushes(editor *ed, const char *name);

/* Adds it to a list for editor_end_selecting. A `serial` of 0 is a failure that the context already
 * has. */
bool editor_note_made(editor *ed, serial_array *made, uint32_t serial);
/* Ends the step, selects what it made, and releases the list. */
bool editor_end_selecting(editor *ed, bool ok, serial_array *made);

/* To another group or entity, or within its own. It stays where it is in the world, and an entity
 * that it leaves empty is removed. `index` counts once it has moved. */
bool editor_transfer(editor *ed, uint32_t serial, uint32_t parent, uint32_t index);

/* What a top-level item holds in that entity, once it is no longer of a class with `old_class`. */
kerf_contents editor_contents_in(const editor *ed, kerf_level_brush_desc desc,
                                 kerf_contents old_class, kerf_entity_id entity);

#endif
