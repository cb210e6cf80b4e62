/* The log of the nodes that have come into the latest view or left it, since the snapshot.
 *
 * An edit only adds to the log, which is why it never has to search. An update takes all that is in
 * the log at some moment as one batch. What comes after that is *open*, and waits for a later one.
 */
#ifndef KERF_CSG_WORLD_CHANGES_H
#define KERF_CSG_WORLD_CHANGES_H

#include "csg/world/tree.h"

#include <stdatomic.h>

typedef struct kerf_birth {
    kerf_tree_node *node; /* whose `birth_place` is the index of this */
    kerf_tree_node
        *replaced; /* the version in the snapshot, if its `successor` is alike; or NULL */
} kerf_birth;

/* A queue, linked through `next`. Children come before their groups. */
typedef struct kerf_node_queue {
    kerf_tree_node *first, *last;
    uint32_t count;
} kerf_node_queue;

typedef struct kerf_changes {
    KERF_ARRAY(kerf_birth) births;
    uint32_t taken;   /* so many of the births are of the batch */
    uint32_t indexed; /* and so many are in the index */
    kerf_node_queue open_deaths, taken_deaths;
    /* Whether some open change, and some of the batch, may put solid where there was none. */
    bool may_add, batch_may_add;
    /* The same for changes that reach beyond their own boxes, as those of an intersect do. */
    bool reaches_far, batch_reaches_far;
    /* A query has found every brush in the index, and since then no birth has been logged and the
     * index has not been lost. */
    atomic_bool is_all_indexed;
} kerf_changes;

static inline void kerf_enqueue(kerf_node_queue *queue, kerf_tree_node *node)
{
    node->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = node;
    queue->last = node;
    queue->count++;
}

static inline kerf_tree_node *kerf_dequeue(kerf_node_queue *queue)
{
    kerf_tree_node *node = queue->first;
    queue->first = node->next;
    queue->count--;
    return node;
}

static inline bool kerf_has_open_changes(const kerf_changes *changes)
{
    return changes->births.count > changes->taken || changes->open_deaths.first;
}

/* Whether the two views may differ. */
static inline bool kerf_has_changes(const kerf_changes *changes)
{
    return changes->births.count > 0 || changes->open_deaths.first || changes->taken_deaths.first;
}

static inline bool kerf_is_open(const kerf_changes *changes, const kerf_tree_node *node)
{
    return node->birth_place != KERF_NONE && node->birth_place >= changes->taken;
}

/* `births` has room. */
void kerf_log_birth(kerf_changes *changes, kerf_birth birth);
void kerf_log_death(kerf_changes *changes, kerf_tree_node *node);

/* Strikes out an open birth, and returns the version that it replaced, or NULL. */
kerf_tree_node *kerf_cancel_birth(kerf_changes *changes, const kerf_tree_node *node);

/* Makes a batch of the open changes. The last batch is over. */
void kerf_take_changes(kerf_changes *changes);

/* Call when all of the batch is in the snapshot. */
void kerf_end_batch(kerf_changes *changes, const kerf_allocator *allocator);

#endif
