/* One change to a built document. */
#ifndef KERF_LEVEL_WORLDS_EDIT_H
#define KERF_LEVEL_WORLDS_EDIT_H

#include "level/document/document.h"

/* An insert has no `old`, and a remove no `parent`. A move has `old` and no `fresh`. */
typedef struct kerf_edit {
    kerf_item *old;    /* that leaves its place */
    kerf_item *fresh;  /* that takes the place below; in no group yet */
    kerf_item *parent; /* a group, or an entity's root */
    uint32_t index;    /* within it, once the edit is done */
    /* It is taken as it is: `fresh` keeps its own line and source, and a group takes over the
     * children of `old`. */
    bool is_verbatim;
} kerf_edit;

/* Changes the document and its worlds, or neither. Either way `fresh` is no longer the caller's.
 * It refuses an entity whose worlds were edited directly. The meshes wait for an update. */
bool kerf_edit_make(kerf_context *context, kerf_document *document, kerf_edit edit);

#endif
