/* The ordered tree of brushes and groups, and the ids that name them. */
#ifndef KERF_CSG_WORLD_TREE_H
#define KERF_CSG_WORLD_TREE_H

#include "csg/shapes/solid.h"

typedef struct kerf_tree_node kerf_tree_node;
typedef struct kerf_surface kerf_surface;
typedef struct kerf_cell kerf_cell;

struct kerf_tree_node {
    kerf_box box;          /* first, for the index; empty for a group */
    uint64_t order;        /* rises along the tree, each group before its children */
    kerf_solid *solid;     /* NULL: a group */
    kerf_surface *surface; /* NULL until it is built, and while nothing could show it */
    kerf_tree_node *parent;
    uint8_t op;
    bool is_model;       /* its solid has a placement */
    bool is_redundant;   /* it is in the index of redundant cutters; see brushes.h */
    bool is_excluded;    /* set while the solid is evaluated as if it were not there */
    uint32_t queued_at;  /* its place among the brushes that wait for a surface, or KERF_NONE */
    uint64_t bloom_bits; /* the two bits that stand for it in a patch's `dependencies` */
    kerf_brush id;
    kerf_cell *cell; /* NULL unless fragments are kept, and some can be its own */
    kerf_tree_node *previous, *next, *first, *last;
    /* An intersecting child matters wherever it lies, so a group lists those apart, in no order. */
    kerf_tree_node *first_intersect, *previous_intersect, *next_intersect;
    kerf_brush_desc desc; /* owns what it points to */
};

typedef struct kerf_id_slot {
    kerf_tree_node *node;
    uint32_t previous_free, next_free;
} kerf_id_slot;

typedef struct kerf_tree {
    kerf_tree_node root;
    KERF_ARRAY(kerf_id_slot) slots;
    uint32_t first_free, last_serial;
    uint32_t node_count, brush_count, intersect_count;
    uint32_t smooth_count; /* nodes whose own `smooth` is an angle */
} kerf_tree;

void kerf_tree_start(kerf_tree *tree);

/* NULL if the id is stale or none. */
kerf_tree_node *kerf_tree_find(const kerf_tree *tree, kerf_brush id);

/* Gives a node its id, or takes it back. False: out of memory. */
bool kerf_tree_assign_id(kerf_tree *tree, const kerf_allocator *allocator, kerf_tree_node *node);
void kerf_tree_release_id(kerf_tree *tree, const kerf_allocator *allocator,
                          const kerf_tree_node *node);

/* A node comes and goes with its children. Its op must not change while it is linked. */
void kerf_tree_link(kerf_tree *tree, kerf_tree_node *node, kerf_tree_node *parent,
                    kerf_tree_node *before);
void kerf_tree_unlink(kerf_tree *tree, kerf_tree_node *node);

/* The node after this one in the order, or NULL if that is not within `top`. */
static inline kerf_tree_node *kerf_tree_after(const kerf_tree_node *node, const kerf_tree_node *top)
{
    if (node->first) {
        return node->first;
    }
    while (node != top && !node->next && node->parent) {
        node = node->parent;
    }
    return node == top ? NULL : node->next;
}

/* The child of `group` that is or holds `node`, or NULL. */
static inline const kerf_tree_node *kerf_child_toward(const kerf_tree_node *group,
                                                      const kerf_tree_node *node)
{
    while (node && node->parent != group) {
        node = node->parent;
    }
    return node;
}

/* Whether an odd number of subtractions, from the node up to below `top`, turn it inside out. */
bool kerf_tree_is_negative(const kerf_tree_node *node, const kerf_tree_node *top);

/* Whether a node is a brush whose arrival can only take from the solid. */
bool kerf_only_cuts(const kerf_tree_node *node);

/* Whether a node is a source: a brush that adds, in groups that all add. Each point of the solid
 * belongs to the last source that holds it. */
bool kerf_is_source(const kerf_tree_node *node);

/* The node if it has a `smooth`, or else the nearest group around it that has, or else the root. */
static inline const kerf_tree_node *kerf_smooth_source(const kerf_tree_node *node)
{
    while (node->desc.smooth == 0 && node->parent) {
        node = node->parent;
    }
    return node;
}

static inline double kerf_smooth_of(const kerf_tree_node *node)
{
    return kerf_smooth_source(node)->desc.smooth;
}

/* A side as the mesh shows it: with its material, and its mapping in the world's frame. */
kerf_side kerf_shown_side(const kerf_tree_node *brush, uint32_t side, bool is_reversed);

/* The box outside which a node changes nothing. An intersect removes whatever precedes it in its
 * group and lies outside it, so its box of influence holds all of that too. */
kerf_box kerf_box_of_influence(const kerf_tree_node *node);

/* How many groups hold the node, the top level not counted; and how deep groups nest in it. */
uint32_t kerf_tree_depth(const kerf_tree_node *node);
uint32_t kerf_tree_height(const kerf_tree_node *node);

#endif
