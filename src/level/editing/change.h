/* A kerf_change, made to a built document. Both the public call and journals come here. */
#ifndef KERF_LEVEL_EDITING_CHANGE_H
#define KERF_LEVEL_EDITING_CHANGE_H

#include "level/document/document.h"

#include <kerf/editing.h>

/* Whether its serials, its index and its source make sense in the document as it is. */
bool kerf_change_fits(const kerf_document *document, const kerf_change *change);

/* Of one that fits. It changes the document and its worlds, or neither. */
bool kerf_change_make(kerf_context *context, kerf_document *document, const kerf_change *change);

#endif
