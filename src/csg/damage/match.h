/* Finds which nodes of a baseline a world still has, unchanged and in their places. */
#ifndef KERF_CSG_DAMAGE_MATCH_H
#define KERF_CSG_DAMAGE_MATCH_H

#include "csg/damage/listing.h"

#define KERF_UNMATCHED UINT32_MAX

/* Each holds the ordinal of a node's match in the other listing, or KERF_UNMATCHED. The top levels
 * match. Nodes that match have the same description, parents that match, and the same order. */
typedef struct kerf_matching {
    kerf_ordinals of_old, of_new;
} kerf_matching;

/* `matching` is empty at first, and is to be released either way. False: out of memory. */
bool kerf_match_listings(const kerf_allocator *allocator, const kerf_listing *old,
                         const kerf_listing *now, kerf_matching *matching);
void kerf_matching_release(const kerf_allocator *allocator, kerf_matching *matching);

#endif
