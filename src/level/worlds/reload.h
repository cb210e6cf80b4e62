/* Goes from one document to the next, building only the brushes that differ. */
#ifndef KERF_LEVEL_WORLDS_RELOAD_H
#define KERF_LEVEL_WORLDS_RELOAD_H

#include "level/worlds/build.h"

/* Makes twins of the entities, groups and brushes that can stay as they are built. */
bool kerf_pair_documents(kerf_context *context, kerf_document *old, kerf_document *fresh);

/* Builds `fresh`, the builder's document, in the worlds of its twins in `old`, which is then fit
 * only to release. On failure `old` and its worlds hold what they held. Updates no mesh. */
bool kerf_take_over_worlds(kerf_builder *builder, kerf_document *old, kerf_document *fresh);

/* The brushes, groups left out, that have no twin. */
uint32_t kerf_count_unpaired(const kerf_document *document);

void kerf_forget_twins(kerf_document *document);

/* After kerf_take_over_worlds has failed, makes `fresh` again as it was read. */
void kerf_forget_worlds(kerf_document *fresh);

#endif
