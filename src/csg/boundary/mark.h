/* Takes one change of the tree, and queues the patches that it can have changed. It works in
 * slices, and can stop after any. When memory runs out, it sets the cache's `starts_over`. */
#ifndef KERF_CSG_BOUNDARY_MARK_H
#define KERF_CSG_BOUNDARY_MARK_H

#include "csg/boundary/cache.h"
#include "csg/boundary/tiles.h"

typedef enum kerf_change_kind {
    KERF_CAME,
    KERF_WENT,
    KERF_REPAINTED, /* it has taken over the surface of a version with the same solid */
    KERF_REGROUPED  /* an intersecting group has come or gone, which may change anything in the box
                     */
} kerf_change_kind;

typedef struct kerf_change {
    kerf_change_kind kind;
    kerf_tree_node *node;
    kerf_box box; /* outside it the solid stays as it was */
    /* A patch in that box is stale if its Bloom filter has all these bits, and it does not overlap
     * `spared`. Zero: none is, for that reason. */
    uint32_t bits;
    kerf_box spared;
    bool reactivates; /* the redundant cutters in the box */
} kerf_change;

typedef struct kerf_marker {
    kerf_patch_cache *cache;
    kerf_brushes *brushes;
    kerf_change change;
    bool is_busy;

    kerf_pointer_array found;         /* first the redundant cutters, and then the neighbours */
    uint32_t next;                    /* of those */
    kerf_tree_node *other;            /* the neighbour that is being marked, or NULL */
    uint32_t block;                   /* its next */
    bool may_be_small, only_hides;    /* the brush, to that neighbour */
    KERF_ARRAY(kerf_patch_ref) stack; /* more of its patches */

    /* The last face that was read, and where the brush touches it. */
    kerf_face_reader reader;
    kerf_face face;
    uint32_t face_index;
    kerf_footprint footprint;
    bool has_footprint;
} kerf_marker;

/* The marker is not busy. */
void kerf_start_marking(kerf_marker *marker, const kerf_change *change);

/* Goes on until it is no longer busy, or the budget is spent. */
void kerf_mark(kerf_marker *marker, kerf_work_budget *budget);

#endif
