/* Takes a description and a parent, and gives a node that is not yet in the tree, with its solid.
 * Threads may make nodes at once, each with its own builder. */
#ifndef KERF_CSG_WORLD_MAKE_NODE_H
#define KERF_CSG_WORLD_MAKE_NODE_H

#include "csg/shapes/make_solid.h"
#include "csg/world/tree.h"

typedef struct kerf_node_maker {
    const kerf_allocator *allocator;
    uint32_t grid;
    kerf_solid_builder *builder;
} kerf_node_maker;

/* The description has been checked. If `placed_like` is not NULL, it is a node with the same shape
 * in the same frame, whose solid or lattice is shared. `packed` is the description, or NULL. */
kerf_status kerf_make_node(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                           kerf_packed_desc *packed, kerf_tree_node *parent,
                           const kerf_tree_node *placed_like, kerf_tree_node **node);

/* Snaps a brush in its parent's frame, and carries it into the world. */
kerf_status kerf_solid_of_desc(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                               const kerf_tree_node *parent, kerf_solid **solid);

#endif
