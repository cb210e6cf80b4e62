/* What must change in a .map's text, apart from its brushes, for it to have the level's entities
 * and their keys. A key that is as it was keeps its text. */
#ifndef KERF_LEVEL_MAP_KEY_EDITS_H
#define KERF_LEVEL_MAP_KEY_EDITS_H

#include "level/map/plan.h"

/* It takes bytes of the source out, and may put a key in their place. */
typedef struct kerf_text_edit {
    kerf_range removed;
    const kerf_key *key; /* or NULL */
    bool is_new;         /* the key gets a line of its own. Otherwise only its value is written */
} kerf_text_edit;

typedef KERF_ARRAY(kerf_text_edit) kerf_text_edits;

/* They come in the order of the text. Release them whatever the result. */
bool kerf_map_list_key_edits(const kerf_map_writer *writer, const kerf_map_plan *plan,
                             kerf_text_edits *edits);

void kerf_map_write_key_edit(const kerf_map_writer *writer, const kerf_text_edit *edit);

#endif
