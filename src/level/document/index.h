/* Finds a document's items by their ids and by their serials.
 *
 * An edit may put a copy in the place of an item, so callers outside the level hold serials and not
 * pointers. */
#ifndef KERF_LEVEL_DOCUMENT_INDEX_H
#define KERF_LEVEL_DOCUMENT_INDEX_H

#include "level/document/document.h"

/* Both are NULL if there is none. */
kerf_item *kerf_document_item(const kerf_document *document, uint32_t serial);
kerf_item *kerf_document_find_id(const kerf_document *document, const char *id);

/* A load makes room before it builds. It numbers the items afterwards, once the refused brushes are
 * gone, and may no longer fail. */
bool kerf_document_reserve_serials(kerf_context *context, kerf_document *document);
void kerf_document_number(kerf_document *document);

/* Enters `item` and all that it holds, or refuses an id that is taken and enters none. In a
 * numbered document, each that has no serial gets the next. */
bool kerf_document_enter(kerf_context *context, kerf_document *document, kerf_item *item);
void kerf_document_forget(kerf_document *document, const kerf_item *item);

#endif
