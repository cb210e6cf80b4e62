/* The part of a kerf_change that inserts or removes an entity, or sets its keys. */
#ifndef KERF_LEVEL_EDITING_ENTITY_CHANGE_H
#define KERF_LEVEL_EDITING_ENTITY_CHANGE_H

#include "level/document/document.h"

#include <kerf/editing.h>

/* Whether it has keys, or names an entity's root. */
bool kerf_is_entity_change(const kerf_document *document, const kerf_change *change);

/* These return why it is refused, or NULL. The first is for what is wrong in itself. */
const char *kerf_entity_desc_fault(const kerf_entity_desc *desc);
const char *kerf_entity_change_fault(const kerf_document *document, const kerf_change *change);

/* Of one that has no fault. It is made whole or not at all. */
bool kerf_entity_change_make(kerf_context *context, kerf_document *document,
                             const kerf_change *change);

#endif
