/* What an entity's class and keys say about its brushes. */
#ifndef KERF_LEVEL_DOCUMENT_CLASSES_H
#define KERF_LEVEL_DOCUMENT_CLASSES_H

#include "level/document/document.h"

/* What its class makes of a plain brush. KERF_SOLID: it changes nothing. */
kerf_contents kerf_class_contents(const kerf_entity *entity);

/* What a brush with contents of its `own` holds, in a class that has those. */
kerf_contents kerf_contents_under(kerf_contents of_class, kerf_contents own);

/* The flags that its class adds to the material of each drawn face. */
uint32_t kerf_class_flags(const kerf_entity *entity);

/* Whether a map compiler moves its brushes into the static world. */
bool kerf_class_is_static(const kerf_entity *entity);

/* From 0 to 1, as its keys ask the game to draw it. */
double kerf_entity_opacity(const kerf_entity *entity);

/* Whether the key holds a number other than 0. */
bool kerf_entity_has_set(const kerf_entity *entity, const char *key);

#endif
