/* The brushes of a world: the tree that orders them, and the spatial indexes that find them. This
 * is the input of every later stage.
 *
 * A game that keeps cutting one place piles up cutters, and most of the later ones cut only air.
 * Such a cutter is redundant: it changes nothing. It goes into a second index, which classification
 * does not read, until an edit may have put something solid in its way. A cutter whose box meets a
 * model's is never redundant, since it may cut a sheet.
 *
 * Each function that returns a bool returns false if memory ran out. */
#ifndef KERF_CSG_WORLD_BRUSHES_H
#define KERF_CSG_WORLD_BRUSHES_H

#include "csg/world/index.h"
#include "csg/world/tree.h"

typedef struct kerf_brushes {
    const kerf_allocator *allocator;
    kerf_grid grid;
    uint32_t cap_bits; /* these two are the world's options */
    bool is_all_solid;
    uint64_t generation; /* how many edits have been accepted */
    kerf_tree tree;
    kerf_pool pool; /* holds the nodes of both indexes */
    kerf_index index, redundant;
    kerf_box smallest_redundant;  /* no redundant cutter is smaller than this along any axis */
    kerf_box solid_box;           /* holds every adding brush, and so the solid */
    const kerf_tree_node *moving; /* the brush that was last changed in place, or NULL */
} kerf_brushes;

/* Builds both indexes again, and makes every node forget its surface. `active` gets the brushes
 * that are not redundant, with neighbours close together. */
bool kerf_index_brushes(kerf_brushes *brushes, bool keeps_redundant, kerf_pointer_array *active,
                        kerf_keyed_array *scratch);

/* Indexes a cutter as redundant. It must not be in either index. */
bool kerf_add_redundant(kerf_brushes *brushes, kerf_tree_node *brush);

/* Moves the redundant cutters that overlap a box to the main index, and lists them in `found`. */
bool kerf_reactivate(kerf_brushes *brushes, const kerf_box *box, kerf_pointer_array *found);

/* Lists the brushes that overlap a box, redundant or not. */
bool kerf_find_brushes(const kerf_brushes *brushes, const kerf_box *box, kerf_pointer_array *found);

/* Appends at least those redundant cutters that overlap a box and are small beside it. They count
 * when a side is tiled, so that the tiles do not depend on the order of the edits. */
bool kerf_find_small_redundant(const kerf_brushes *brushes, const kerf_box *box,
                               kerf_pointer_array *found);

#endif
