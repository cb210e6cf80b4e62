/* Takes the brushes, and gives the solid as disjoint convex fragments. It keeps them from the first
 * time that they are asked for, and afterwards works only where edits reach. */
#ifndef KERF_CSG_VOLUME_CELLS_H
#define KERF_CSG_VOLUME_CELLS_H

#include "csg/volume/fragment.h"
#include "csg/world/parallel.h"

struct kerf_cell {
    kerf_box box;
    kerf_cell *halves;         /* two, or NULL */
    int axis;                  /* that they part, or -1 */
    uint32_t small_counts[3];  /* brushes in it that are small along each axis */
    uint8_t cluster_counts[3]; /* the same for the clusters of models, up to a limit */
    bool needs_recount;        /* of those */
    bool is_stale;             /* it, or a cell within it */
    kerf_fragment_record *records;
};

typedef struct kerf_cell_note {
    kerf_box box;
    int count_change;  /* 1 if a brush with that box came, -1 if one went, and otherwise 0 */
    bool is_redundant; /* that brush was redundant */
    bool is_model;
    kerf_brush cutter; /* that brush, if it came and only cuts */
} kerf_cell_note;

typedef struct kerf_cell_job {
    const kerf_tree_node *source;
    kerf_cell *cell;
    kerf_fragment_record *made;
} kerf_cell_job;

typedef struct kerf_cells {
    const kerf_allocator *allocator;
    bool follows_edits; /* if not, the cells are to be made anew */
    KERF_ARRAY(kerf_cell_note) notes;
    KERF_ARRAY(kerf_cell_job) jobs;
    uint64_t last_id;
    kerf_fragment_array published, waiting;
    kerf_fragment_record *dropped; /* still in `published` */
    KERF_ARRAY(uint64_t) removed_ids;
} kerf_cells;

/* Notes an edit, as world/edit.h tells of it. */
void kerf_cells_note(kerf_cells *cells, const kerf_brushes *brushes, kerf_tree_node *old,
                     kerf_tree_node *made, kerf_likeness likeness);

/* Brings every cell up to date. The indexes must be current. `thread_scratch` has an entry for each
 * thread. False: out of memory. */
bool kerf_cells_update(kerf_cells *cells, kerf_brushes *brushes, kerf_scheduler *scheduler,
                       kerf_volume_scratch *scratch, kerf_volume_scratch *thread_scratch);

/* Hands the fragments to the caller, with the changes since the last time. False: out of memory. */
bool kerf_cells_publish(kerf_cells *cells, kerf_fragments *fragments);

/* Appends the fragments whose boxes overlap a box, of a cell that may be NULL. False: out of
 * memory. */
bool kerf_cell_find(const kerf_allocator *allocator, const kerf_cell *cell, const kerf_box *box,
                    kerf_record_array *found);

void kerf_cells_release(kerf_cells *cells, kerf_tree *tree);

#endif
