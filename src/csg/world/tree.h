/* The ordered tree of brushes and groups, and the ids that name them.
 *
 * A node never changes. An edit makes a new version of it, which takes over its id, and the old one
 * stays in memory until the mesh no longer shows it. So there are two views of the tree at once, as
 * in a database with multi-version concurrency control. An update that takes several frames sees
 * the tree as it was when that began, whatever edits have come since. */
#ifndef KERF_CSG_WORLD_TREE_H
#define KERF_CSG_WORLD_TREE_H

#include "csg/shapes/frame.h"
#include "csg/shapes/solid.h"
#include "csg/world/packed_desc.h"

typedef struct kerf_tree_node kerf_tree_node;
typedef struct kerf_surface kerf_surface;
typedef struct kerf_cell kerf_cell;

typedef enum kerf_view {
    KERF_LATEST = 1,  /* after every edit so far. The user and the queries see this */
    KERF_SNAPSHOT = 2 /* after those that the patch cache has been told of */
} kerf_view;

/* What a version has in common with the one before it. Each implies those above it. */
typedef enum kerf_likeness {
    KERF_UNLIKE,
    KERF_SAME_ROLE, /* its op and its place, and that it is a brush or a group */
    KERF_SAME_SOLID /* so only its materials, mappings or smoothing differ */
} kerf_likeness;

typedef struct kerf_group {
    kerf_tree_node *first, *last;
    /* An intersecting child matters wherever it lies, so those of either view are listed apart. */
    kerf_tree_node *first_intersect;
    kerf_box solid_box; /* holds every adding brush that has been in it, and so its solid */
    bool is_moved;      /* its transform is not the identity */
    kerf_frame frame;
    const kerf_lattice *lattice; /* a share of its own one, if that carries it into the world */
} kerf_group;

struct kerf_tree_node {
    kerf_box box;      /* first, for the index; empty for a group */
    uint64_t order;    /* rises along the tree, each group before its children */
    kerf_solid *solid; /* a share. NULL: a group */
    union {
        kerf_surface *surface; /* of a brush; NULL while nothing could show it */
        kerf_group *group;
    };
    kerf_tree_node *parent;
    kerf_brush id;
    uint32_t birth_place; /* see changes.h. KERF_NONE once it is in the snapshot */
    uint8_t op;
    uint8_t views;                   /* that it is in */
    uint8_t successor;               /* a kerf_likeness */
    bool is_model : 1;               /* its solid has a placement */
    bool is_loose : 1;               /* its solid has an oriented box */
    bool is_redundant : 1;           /* it is in the index of redundant cutters; see brushes.h */
    bool is_excluded : 1;            /* set while the solid is evaluated as if it were not there */
    bool is_moving : 1;              /* it came by a change in place, and so may well go by one */
    bool has_smooth : 1;             /* its own `smooth` is not zero */
    kerf_packed_desc *desc;          /* a share */
    kerf_tree_node *previous, *next; /* its siblings in the latest view */
    kerf_tree_node *earlier, *later; /* its neighbours by `order`, of either view */
    union {
        kerf_cell *cell; /* if it adds; NULL unless fragments are kept, and some can be its own */
        kerf_tree_node *next_intersect;
    };
};

typedef struct kerf_id_slot {
    uint64_t links; /* the address of its node, unless it is free */
} kerf_id_slot;

/* Its counts are of nodes in either view, but for the first two. */
typedef struct kerf_tree {
    kerf_tree_node root;
    kerf_group root_group;
    kerf_tree_node *latest; /* the last by `order` */
    KERF_ARRAY(kerf_id_slot) slots;
    uint32_t first_free, last_serial;
    uint32_t node_count, brush_count;
    uint32_t intersect_count, smooth_count;
} kerf_tree;

void kerf_tree_start(kerf_tree *tree);

/* Frees every version of every node. */
void kerf_tree_release(kerf_tree *tree, const kerf_allocator *allocator);

/* ---- Ids ---- */

/* NULL if the id is stale or none. */
kerf_tree_node *kerf_tree_find(const kerf_tree *tree, kerf_brush id);
kerf_tree_node *kerf_node_in_slot(const kerf_tree *tree, uint32_t slot);

/* Gives a node a new id, for which `slots` has room; makes it the version that its id names; or
 * takes its id back. */
void kerf_tree_assign_id(kerf_tree *tree, kerf_tree_node *node);
void kerf_tree_take_over_id(kerf_tree *tree, kerf_tree_node *node);
void kerf_tree_release_id(kerf_tree *tree, const kerf_tree_node *node);

/* ---- Coming and going ---- */

/* Puts a node among its parent's children, and nothing more. */
void kerf_link_sibling(kerf_tree_node *node, kerf_tree_node *before);

/* Brings a node, with all that is in it, into the latest view. */
void kerf_tree_link(kerf_tree *tree, kerf_tree_node *node, kerf_tree_node *before);

/* Takes one with no children out of that view. */
void kerf_tree_unlink(kerf_tree *tree, kerf_tree_node *node);

/* Frees a node that has left both views. Its children go before it. */
void kerf_tree_forget(kerf_tree *tree, const kerf_allocator *allocator, kerf_tree_node *node);

/* Frees a node that was never linked, with all that is in it. It may be NULL. */
void kerf_free_node(const kerf_allocator *allocator, kerf_tree_node *node);

/* ---- Walking ---- */

static inline kerf_tree_node *kerf_first_child(const kerf_tree_node *node)
{
    return node->solid ? NULL : node->group->first;
}

/* The node after this one in the latest view, or NULL if that is not within `top`. */
static inline kerf_tree_node *kerf_tree_after(const kerf_tree_node *node, const kerf_tree_node *top)
{
    if (kerf_first_child(node)) {
        return node->group->first;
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

/* The highest node that is or holds `node`, and does not hold `other`. */
static inline const kerf_tree_node *kerf_child_apart(const kerf_tree_node *node,
                                                     const kerf_tree_node *other)
{
    while (!kerf_child_toward(node->parent, other)) {
        node = node->parent;
    }
    return node;
}

/* How many groups hold the node, the top level not counted; and how deep groups nest in it. */
uint32_t kerf_tree_depth(const kerf_tree_node *node);
uint32_t kerf_tree_height(const kerf_tree_node *node);

/* ---- What a node means ---- */

/* Whether an odd number of subtractions, from the node up to below `top`, turn it inside out. */
static inline bool kerf_tree_is_negative(const kerf_tree_node *node, const kerf_tree_node *top)
{
    bool negative = false;
    for (; node != top; node = node->parent) {
        negative ^= node->op == KERF_SUBTRACT;
    }
    return negative;
}

/* Whether a node is a brush whose arrival can only take from the solid. */
bool kerf_only_cuts(const kerf_tree_node *node);

/* Whether a node is a source: a brush that adds, in groups that all add. Each point of the solid
 * belongs to the last source that holds it. */
bool kerf_is_source(const kerf_tree_node *node);

static inline kerf_cell *kerf_cell_of(const kerf_tree_node *node)
{
    return node->op == KERF_ADD ? node->cell : NULL;
}

static inline const kerf_oriented_box *kerf_oriented_of(const kerf_tree_node *node)
{
    return node->is_loose ? node->solid->details->oriented : NULL;
}

/* The node if it has a `smooth`, or else the nearest group around it that has, or else the root. */
static inline const kerf_tree_node *kerf_smooth_source(const kerf_tree_node *node)
{
    while (!node->has_smooth && node->parent) {
        node = node->parent;
    }
    return node;
}

double kerf_smooth_of(const kerf_tree_node *node);

/* A side as the mesh shows it: with its material, and its mapping in the world's frame. `desc` is
 * the brush's. `face` is the side's plane, and is needed only if it has no mapping of its own. */
kerf_side kerf_shown_side(const kerf_tree_node *brush, const kerf_brush_desc *desc, uint32_t side,
                          const kerf_plane *face, bool is_reversed);

/* The box outside which a node changes nothing. An intersect removes whatever precedes it in its
 * group and lies outside it, so its box of influence holds all of that too. */
kerf_box kerf_box_of_influence(const kerf_tree_node *node);

#endif
