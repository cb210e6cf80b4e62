/* Takes the brushes, and gives the solid as disjoint convex fragments. It keeps them from the first
 * time that they are asked for, and afterwards works only where edits reach. */
#ifndef KERF_CSG_VOLUME_CELLS_H
#define KERF_CSG_VOLUME_CELLS_H

#include "csg/volume/decompose.h"
#include "csg/volume/fragment_list.h"

struct kerf_cell {
    kerf_box box;
    kerf_cell *halves; /* two, or NULL */
    kerf_fragment_record *records;
    int8_t axis;     /* that the halves part, or -1 */
    bool may_change; /* that axis */
    bool is_stale;   /* it has no halves, and its fragments are out of date */
    bool has_work;   /* one of the last two is set, for it or for a cell within it */
};

/* Where an edit may have changed the solid. */
typedef struct kerf_cell_note {
    kerf_box box;
    kerf_oriented_box oriented; /* holds that too, if `is_loose` */
    bool is_loose;
    kerf_brush last_cutter; /* the brush, if it only cuts and came at the very end */
} kerf_cell_note;

typedef struct kerf_cell_job {
    const kerf_tree_node *source;
    kerf_cell *cell;
    kerf_fragment_record *made;
} kerf_cell_job;

/* All zero but the first four fields, and the list's allocator, is ready. */
typedef struct kerf_cells {
    const kerf_brushes *brushes;
    kerf_scheduler *scheduler;
    kerf_volume_scratch *scratch;
    kerf_decomposer *decomposers; /* one for each thread */
    kerf_fragment_list list;

    bool follows_edits; /* if not, every source is yet to be looked at */
    uint32_t next_slot; /* of the ids whose sources are being looked at, or KERF_NONE */
    KERF_ARRAY(kerf_cell_note) notes;
    KERF_ARRAY(kerf_brush) queue; /* the sources whose cells have work */
    uint32_t notes_done, queue_done;
    KERF_ARRAY(kerf_cell_job) jobs;
    kerf_cell *under_way; /* what the first decomposer is at work on, unless it is idle */
} kerf_cells;

/* Notes an edit, as world/edit.h tells of it. */
void kerf_cells_note(kerf_cells *cells, kerf_tree_node *old, kerf_tree_node *made,
                     kerf_likeness likeness);

/* Works until every cell is up to date, or the budget is spent. The indexes must be current. False:
 * out of memory. */
bool kerf_cells_update(kerf_cells *cells, kerf_work_budget *budget);

static inline bool kerf_are_cells_current(const kerf_cells *cells)
{
    return cells->follows_edits && cells->next_slot == KERF_NONE && cells->notes.count == 0 &&
           cells->queue.count == 0;
}

/* Appends the fragments whose boxes overlap a box, of a cell that may be NULL. False: out of
 * memory. */
bool kerf_cell_find(const kerf_allocator *allocator, const kerf_cell *cell, const kerf_box *box,
                    kerf_record_array *found);

/* Drops every cell and fragment. The second gives back all memory too. */
void kerf_cells_clear(kerf_cells *cells);
void kerf_cells_release(kerf_cells *cells);

#endif
