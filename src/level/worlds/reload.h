/* Goes from one document to the next, building only the brushes that differ. */
#ifndef KERF_LEVEL_WORLDS_RELOAD_H
#define KERF_LEVEL_WORLDS_RELOAD_H

#include "level/worlds/build.h"

/* Makes matches of the entities, groups and brushes that can stay as they are built. */
bool kerf_match_documents(kerf_context *context, kerf_document *old, kerf_document *fresh);

/* Builds `fresh`, the build's document, in the worlds of its matches in `old`, which is then fit
 * only to release. On failure `old` and its worlds hold what they held. Updates no mesh. */
bool kerf_take_over_worlds(kerf_build *build, kerf_document *old, kerf_document *fresh);

/* The brushes, groups left out, that have no match. */
uint32_t kerf_count_unmatched(const kerf_document *document);

void kerf_forget_matches(kerf_document *document);

/* After kerf_take_over_worlds has failed, makes `fresh` again as it was read. */
void kerf_forget_worlds(kerf_document *fresh);

#endif
