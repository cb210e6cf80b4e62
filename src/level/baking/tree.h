/* One entity's brushes and groups as a bake sees them: in a list, each with its part in the solid.
 */
#ifndef KERF_LEVEL_BAKING_TREE_H
#define KERF_LEVEL_BAKING_TREE_H

#include "level/baking/planes.h"

typedef enum kerf_bake_role {
    KERF_SOURCE,      /* it adds, in groups that all add */
    KERF_CUTTER,      /* it does not, or it is within one that does not */
    KERF_KEPT_CUTTER, /* the same, but it is to stay a cutter */
} kerf_bake_role;

typedef struct kerf_bake_node {
    const kerf_item *item;
    uint32_t parent; /* KERF_NONE at the top level */
    uint32_t end;    /* the index after all that it holds */
    kerf_bake_role role;
    kerf_box box;            /* holds it, with a few steps to spare */
    kerf_world_brush planes; /* of a convex brush, once they have been asked for */
} kerf_bake_node;

typedef KERF_ARRAY(uint32_t) kerf_index_array;

typedef struct kerf_bake_tree {
    kerf_context *context;
    const kerf_document *document;
    const kerf_entity *entity;
    double metre;                     /* in units */
    KERF_ARRAY(kerf_bake_node) nodes; /* each group is followed by what it holds */
    kerf_index_array cutters;         /* the outermost nodes that are a KERF_CUTTER */
    kerf_plane_table table;           /* with the planes of every node that has them */
} kerf_bake_tree;

/* Whether a .map could not hold the entity for its cuts or its models. */
bool kerf_needs_baking(const kerf_document *document, const kerf_entity *entity);

/* The first four fields are set, and the entity is built. With `keeps_map_cutters`, those that a
 * .map can hold are to stay. Release the tree whatever the result. */
bool kerf_bake_tree_fill(kerf_bake_tree *tree, bool keeps_map_cutters);
void kerf_bake_tree_release(kerf_bake_tree *tree);

/* Of a convex brush. NULL: a failure. */
const kerf_world_brush *kerf_bake_planes(kerf_bake_tree *tree, uint32_t node);

/* Lists the cutters that act on a source, and that touch it or else intersect, in their order. */
bool kerf_bake_find_cutters(const kerf_bake_tree *tree, uint32_t source, kerf_index_array *found);

/* The node that a source's pieces are to follow. That is the source itself, unless a group around
 * it could not hold their planes exactly: one that scales, or one that is turned and is cut from
 * outside. Then it is the outermost such group. */
uint32_t kerf_bake_anchor(const kerf_bake_tree *tree, uint32_t source,
                          const kerf_index_array *cutters);

#endif
