/* What its cutters leave of one source, in a world of its own.
 *
 * The level's own fragments would not do. They do not overlap, so a brush loses to them whatever a
 * later brush covers, and comes apart where nothing has cut it. */
#ifndef KERF_LEVEL_BAKING_REMAINDER_H
#define KERF_LEVEL_BAKING_REMAINDER_H

#include "level/baking/tree.h"

typedef struct kerf_remainder {
    kerf_bake_tree *tree;
    uint32_t source;
    kerf_world *world;
    kerf_brush group; /* the source, and then its cutters */
    bool has_model;
} kerf_remainder;

/* `cutters` are from kerf_bake_find_cutters. Release it whatever the result. */
bool kerf_remainder_make(kerf_bake_tree *tree, uint32_t source, const kerf_index_array *cutters,
                         kerf_remainder *remainder);
void kerf_remainder_release(kerf_remainder *remainder);

/* They last until the next of these calls. */
bool kerf_remainder_fragments(kerf_remainder *remainder, kerf_fragments *fragments);

/* Whether all of a convex brush lies within it, exactly. */
bool kerf_remainder_holds(kerf_remainder *remainder, const kerf_brush_desc *brush, bool *holds);

#endif
