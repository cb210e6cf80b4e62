/* Takes a batch of changes, and brings it into the snapshot. It works in slices, and can stop after
 * any. When memory runs out, it sets the cache's `starts_over`. */
#ifndef KERF_CSG_BOUNDARY_INVALIDATE_H
#define KERF_CSG_BOUNDARY_INVALIDATE_H

#include "csg/boundary/mark.h"

typedef struct kerf_invalidator {
    kerf_marker marker;
    uint32_t compared, arrived; /* so many of the births; both start as zero */
    kerf_node_queue gone; /* the nodes that have left both views. Outlines may point into them */
    const kerf_tree_node *moving; /* the last brush that was changed in place, or NULL */
} kerf_invalidator;

/* Each of these returns whether the batch is over. */

/* Queues the patches that it can have changed. Its births are in the index. */
bool kerf_invalidate_batch(kerf_invalidator *invalidator, kerf_work_budget *budget);

/* Marks nothing, for a cache that starts over. It may take over from the other. */
bool kerf_skip_batch(kerf_invalidator *invalidator, kerf_work_budget *budget);

#endif
