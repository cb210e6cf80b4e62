/* A .map has no place for a brush's id, so that is kept in a comment on the brush's first line. */
#ifndef KERF_LEVEL_MAP_IDS_H
#define KERF_LEVEL_MAP_IDS_H

#include "level/document/document.h"

/* It follows the brush's opening brace, and the id is the rest of the line. */
#define KERF_ID_COMMENT " // kerf id: "

/* Gives their ids to the brushes of a .map that has been read and arranged. Of brushes that have
 * one id, as after copying in a text editor, the first keeps it. */
bool kerf_map_read_ids(kerf_context *context, kerf_document *document);

#endif
