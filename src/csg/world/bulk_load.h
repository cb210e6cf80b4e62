/* Takes a list of brushes, and gives an index of them. It works in slices, and can stop after any.
 */
#ifndef KERF_CSG_WORLD_BULK_LOAD_H
#define KERF_CSG_WORLD_BULK_LOAD_H

#include "csg/world/budget.h"
#include "csg/world/index.h"

typedef enum kerf_load_stage {
    KERF_KEYING,
    KERF_MERGING,
    KERF_PACKING,
    KERF_LOADED
} kerf_load_stage;

typedef struct kerf_bulk_load {
    /* In: the brushes, and a box around them. */
    kerf_keyed_array items;
    kerf_box box;

    kerf_load_stage stage; /* this and the rest start as zero */
    uint32_t at;           /* how far the pass over the items has come */
    uint32_t run;          /* the length of the runs that are sorted */
    uint32_t left, right;  /* the next items to merge */
    uint32_t height, packed;
    kerf_keyed_array spare; /* room to merge into, and then the nodes of the last level */
} kerf_bulk_load;

/* Goes on until the stage is KERF_LOADED, or the budget is spent. The index was empty at the start.
 * False: out of memory. */
bool kerf_bulk_load_advance(kerf_bulk_load *load, kerf_index *index, kerf_work_budget *budget);

#endif
