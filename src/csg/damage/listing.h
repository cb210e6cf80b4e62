/* A world's tree in preorder. A node's place in that order is its *ordinal*, which unlike its id is
 * the same in every world that has the same tree. The top level is a group with the ordinal 0. */
#ifndef KERF_CSG_DAMAGE_LISTING_H
#define KERF_CSG_DAMAGE_LISTING_H

#include "base/memory.h"

#include <kerf/csg.h>

typedef struct kerf_listed_node {
    kerf_brush id;
    uint64_t hash, user_data; /* of its description */
    uint32_t parent;
    uint32_t
        end; /* the ordinal after it and all that is in it: its next sibling's, if it has one */
    kerf_shape shape;
} kerf_listed_node;

typedef KERF_ARRAY(kerf_listed_node) kerf_listing;

typedef KERF_ARRAY(uint32_t) kerf_ordinals;

/* A kerf_place, by ordinals. `before` is 0 for the end. New nodes are numbered on from the
 * baseline's last, so that one can be the parent of another. */
typedef struct kerf_listed_place {
    uint32_t parent, before;
} kerf_listed_place;

#endif
