/* A kerf_change, made to a built document. Both the public call and journals come here. */
#ifndef KERF_LEVEL_EDITING_CHANGE_H
#define KERF_LEVEL_EDITING_CHANGE_H

#include "level/document/document.h"

#include <kerf/editing.h>

/* Fails unless its serials, its index and its source make sense in the document as it is. `line` is
 * its line in a journal, or 0 if it came from a call. */
bool kerf_check_change(kerf_context *context, const kerf_document *document,
                       const kerf_change *change, uint32_t line);

/* Of one that fits. It changes the document and its worlds, or neither. */
bool kerf_change_make(kerf_context *context, kerf_document *document, const kerf_change *change);

#endif
