/* A spatial index, which finds the brushes that may reach into a region or lie along a path. */
#ifndef KERF_CSG_WORLD_INDEX_H
#define KERF_CSG_WORLD_INDEX_H

#include "base/pool.h"
#include "base/sort.h"
#include "csg/world/path.h"
#include "csg/world/tree.h"

typedef struct kerf_index_node kerf_index_node;
typedef KERF_ARRAY(void *) kerf_pointer_array;

/* Its items are the nodes of brushes. After a failure, for want of memory, it can only be built
 * again. */
typedef struct kerf_index {
    kerf_pool *pool;
    const kerf_simd *simd;
    kerf_index_node *root;
} kerf_index;

bool kerf_index_insert(kerf_index *index, kerf_tree_node *item);
void kerf_index_remove(kerf_index *index, const kerf_tree_node *item);

/* For building one from the bottom up: makes a node of one to eight children, which are items if
 * its height is 0, and otherwise nodes. NULL: out of memory. */
kerf_index_node *kerf_index_pack(kerf_index *index, const kerf_keyed *children, uint32_t count,
                                 uint32_t height);

/* What a search is for. */
typedef struct kerf_sought {
    const kerf_box *box; /* every item that is found overlaps this with its own */
    /* If `is_tight`, it may leave out items that do not really come near to the part of the box
     * that is in `oriented`, which may be NULL. */
    bool is_tight;
    const kerf_oriented_box *oriented;
} kerf_sought;

/* Appends to `found`. False: out of memory. */
bool kerf_index_find(const kerf_index *index, const kerf_sought *sought, kerf_pointer_array *found);

/* Visits the items along a path, roughly nearest first, until `visit` returns false. That may bring
 * the path's end closer as it goes. */
typedef bool kerf_index_visit(void *user, void *item);
bool kerf_index_follow(const kerf_index *index, const kerf_path *path, kerf_index_visit *visit,
                       void *user);

/* The same for the items that kerf_index_find would give, in no order. */
bool kerf_index_visit_all(const kerf_index *index, const kerf_sought *sought,
                          kerf_index_visit *visit, void *user);

#endif
