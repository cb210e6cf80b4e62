/* A baked copy of a document, so that a save can write that and leave the level as it is. */
#ifndef KERF_LEVEL_BAKING_COPY_H
#define KERF_LEVEL_BAKING_COPY_H

#include "level/baking/bake.h"

/* The copy has brushes and worlds of its own, and borrows all the rest. It is built, and its meshes
 * are up to date. Release it whatever the result, and before the original next changes. */
bool kerf_baked_copy_make(kerf_context *context, const kerf_document *original,
                          const kerf_bake_result *baked, kerf_document *copy);
void kerf_baked_copy_release(const kerf_allocator *allocator, kerf_document *copy);

#endif
