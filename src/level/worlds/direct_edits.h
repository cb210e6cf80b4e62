/* A level lends its entities' worlds to the caller, who may edit them. The level's document knows
 * nothing of such edits, so what works from the document must not go on as if there were none. */
#ifndef KERF_LEVEL_WORLDS_DIRECT_EDITS_H
#define KERF_LEVEL_WORLDS_DIRECT_EDITS_H

#include "level/document/document.h"

/* Call these when the worlds are known to agree with the document, such as after the level's own
 * edit. Until a world next changes, the questions below then need not compare its brushes. */
void kerf_note_entity_worlds(kerf_entity *entity);
void kerf_note_worlds(const kerf_document *document);

/* Whether any world differs from the document. Edits that were taken back do not count. */
bool kerf_is_any_world_edited(const kerf_document *document);

/* If one does, these fail with "the level cannot be `done`", and the reason. */
bool kerf_check_entity_unedited(kerf_context *context, const kerf_entity *entity, const char *done);
bool kerf_check_worlds_unedited(kerf_context *context, const kerf_document *document,
                                const char *done);

#endif
