/* Convex decomposition of the solid.
 *
 * Each point of the solid belongs to the last source that holds it, so the fragments of different
 * sources never overlap. A source's box is halved into cells by a k-d tree, just as a side is
 * halved into tiles, and each cell is decomposed on its own. Neither step knows of earlier edits,
 * so the fragments are history-free.
 *
 * An edit only leaves a note. When fragments are next wanted, the notes mark the cells that they
 * reach, and those are decomposed again. */
#include "csg/volume/cells.h"

#include "csg/volume/halving.h"

#include <kerf/meter.h>

enum { MANY_NOTES = 128, SHARED_CELLS = 8 };

/* ---- Dropping ---- */

static void interrupt(kerf_cells *cells, const kerf_box *box)
{
    kerf_decomposer *decomposer = cells->decomposers;
    if (decomposer->stage != KERF_IDLE && kerf_box_overlaps(&decomposer->search.box, box)) {
        kerf_decomposer_stop(decomposer);
    }
}

static kerf_cell new_cell(kerf_box box)
{
    return (kerf_cell){box, .axis = -1, .may_change = true, .is_stale = true, .has_work = true};
}

static void move_records(kerf_cell *from, kerf_cell *const to[2], int axis, int32_t middle)
{
    for (kerf_fragment_record *record; (record = from->records) != NULL;) {
        kerf_cell *cell = to[kerf_box_middle(&record->box, axis) >= middle];
        from->records = record->next;
        record->next = cell->records;
        cell->records = record;
    }
}

/* Leaves a cell stale, with no halves. It gets their records, since some may come out the same. */
static void flatten(kerf_cells *cells, kerf_cell *cell)
{
    for (int i = 0; i < 2 && cell->halves; i++) {
        flatten(cells, &cell->halves[i]);
        move_records(&cell->halves[i], (kerf_cell *[2]){cell, cell}, 0, 0);
    }
    kerf_free(cells->brushes->allocator, cell->halves, 2 * sizeof *cell);
    cell->halves = NULL;
    cell->axis = -1;
    cell->is_stale = true;
}

static void drop_cells(kerf_cells *cells, kerf_tree_node *brush)
{
    if (kerf_cell_of(brush)) {
        interrupt(cells, &brush->box);
        flatten(cells, brush->cell);
        kerf_drop_fragments(&cells->list, brush->cell->records);
        kerf_free(cells->brushes->allocator, brush->cell, sizeof *brush->cell);
        brush->cell = NULL;
    }
}

/* ---- Notes ---- */

static void add_note(kerf_cells *cells, const kerf_cell_note *note)
{
    const uint32_t unread = cells->notes.count - cells->notes_done;
    interrupt(cells, &note->box);
    cells->follows_edits = cells->follows_edits &&
                           unread < MANY_NOTES + cells->brushes->tree.brush_count / 2 &&
                           KERF_PUSH(cells->brushes->allocator, &cells->notes, *note);
}

static bool is_last(const kerf_tree_node *node)
{
    return !kerf_tree_after(node, NULL);
}

static void note_node(kerf_cells *cells, kerf_tree_node *node, bool has_come, bool keeps_role)
{
    if (node->op == KERF_INTERSECT && !keeps_role) {
        add_note(cells, &(kerf_cell_note){.box = kerf_box_of_influence(node)});
    }
    if (node->solid) {
        kerf_cell_note note = {node->box, .is_loose = node->is_loose};
        if (node->is_loose) {
            note.oriented = *kerf_oriented_of(node);
        }
        if (has_come && kerf_only_cuts(node) && is_last(node)) {
            note.last_cutter = node->id;
        }
        drop_cells(cells, node);
        add_note(cells, &note);
    }
}

void kerf_cells_note(kerf_cells *cells, kerf_tree_node *old, kerf_tree_node *made,
                     kerf_likeness likeness)
{
    if (likeness == KERF_SAME_SOLID) {
        interrupt(cells, &old->box);
        if (kerf_cell_of(old)) {
            made->cell = old->cell;
            old->cell = NULL;
        }
        return;
    }
    if (old) {
        note_node(cells, old, false, likeness == KERF_SAME_ROLE);
    }
    if (made) {
        note_node(cells, made, true, likeness == KERF_SAME_ROLE);
    }
}

static bool may_cut(const kerf_cells *cells, const kerf_cell *cell, const kerf_solid *cutter)
{
    const kerf_fragment_record *record = cell->records;
    while (record && !kerf_fragment_may_meet(record, cutter, cells->brushes->grid.steps)) {
        record = record->next;
    }
    return record != NULL;
}

/* A last cutter, which may be NULL, changes nothing in a cell whose fragments it misses. */
static void mark_cell(const kerf_cells *cells, kerf_cell *cell, const kerf_box *box,
                      const kerf_solid *last_cutter)
{
    if (!kerf_boxes_share_volume(&cell->box, box)) {
        return;
    }
    cell->has_work = cell->may_change = true;
    if (cell->halves) {
        mark_cell(cells, &cell->halves[0], box, last_cutter);
        mark_cell(cells, &cell->halves[1], box, last_cutter);
    } else {
        cell->is_stale = cell->is_stale || !last_cutter || may_cut(cells, cell, last_cutter);
    }
}

static bool mark_source(kerf_cells *cells, kerf_tree_node *brush, const kerf_box *box,
                        const kerf_solid *last_cutter)
{
    const kerf_allocator *allocator = cells->brushes->allocator;
    if (!kerf_is_source(brush) || !kerf_boxes_share_volume(&brush->box, box)) {
        return true;
    }
    const bool is_queued = brush->cell && brush->cell->has_work;
    if (!is_queued && !KERF_PUSH(allocator, &cells->queue, brush->id)) {
        return false;
    }
    if (brush->cell) {
        mark_cell(cells, brush->cell, box, last_cutter);
    } else if ((brush->cell = kerf_alloc(allocator, sizeof *brush->cell)) != NULL) {
        *brush->cell = new_cell(brush->box);
    }
    return brush->cell != NULL;
}

static bool read_note(kerf_cells *cells, const kerf_cell_note *note, kerf_work_budget *budget)
{
    /* If the cutter has changed again, later notes say so. */
    const kerf_tree_node *cutter = kerf_tree_find(&cells->brushes->tree, note->last_cutter);
    const kerf_sought sought = {&note->box, note->is_loose,
                                note->is_loose ? &note->oriented : NULL};
    kerf_pointer_array *found = &cells->scratch->found;
    bool ok = kerf_find_active(cells->brushes, KERF_LATEST, &sought, found);
    for (uint32_t i = 0; ok && i < found->count; i++) {
        ok = mark_source(cells, found->items[i], &note->box, cutter ? cutter->solid : NULL);
    }
    kerf_spend(budget, 1);
    return ok;
}

static bool mark_sources(kerf_cells *cells, kerf_work_budget *budget)
{
    const kerf_tree *tree = &cells->brushes->tree;
    const kerf_box everywhere = kerf_box_everywhere();
    bool ok = true;
    if (!cells->follows_edits) {
        cells->follows_edits = true;
        cells->next_slot = cells->notes.count = cells->notes_done = 0;
    }
    while (ok && cells->next_slot < tree->slots.count && !kerf_is_spent(budget)) {
        kerf_tree_node *node = kerf_node_in_slot(tree, cells->next_slot++);
        ok = !node || mark_source(cells, node, &everywhere, NULL);
        kerf_spend_items(budget, 4);
    }
    cells->next_slot = cells->next_slot < tree->slots.count ? cells->next_slot : KERF_NONE;
    while (ok && cells->notes_done < cells->notes.count && !kerf_is_spent(budget)) {
        ok = read_note(cells, &cells->notes.items[cells->notes_done++], budget);
    }
    if (cells->notes_done == cells->notes.count) {
        cells->notes.count = cells->notes_done = 0;
        KERF_TRIM(cells->brushes->allocator, &cells->notes, 0);
    }
    cells->follows_edits = ok;
    return ok;
}

/* ---- Working through the cells ---- */

static bool halve(kerf_cells *cells, const kerf_tree_node *source, kerf_cell *cell)
{
    int axis;
    if (!kerf_choose_halving(cells->scratch, cells->brushes, source, &cell->box, &axis)) {
        return false;
    }
    if (axis != cell->axis) {
        flatten(cells, cell);
    }
    if (axis >= 0 && !cell->halves) {
        kerf_cell *halves = cell->halves = kerf_alloc(cells->brushes->allocator, 2 * sizeof *cell);
        if (!halves) {
            return false;
        }
        halves[0] = halves[1] = new_cell(cell->box);
        halves[0].box.high[axis] = halves[1].box.low[axis] = kerf_box_middle(&cell->box, axis);
        move_records(cell, (kerf_cell *[2]){halves, halves + 1}, axis, halves[0].box.high[axis]);
        cell->axis = (int8_t)axis;
        cell->is_stale = false;
    }
    cell->may_change = false;
    return true;
}

/* Goes on with the cell that is under way, if there is one. */
static bool resume(kerf_cells *cells, kerf_work_budget *budget)
{
    kerf_decomposer *decomposer = cells->decomposers;
    if (decomposer->stage == KERF_IDLE) {
        return true;
    }
    bool ok = kerf_decomposer_advance(decomposer, budget);
    if (ok && decomposer->stage == KERF_IDLE) {
        ok = kerf_replace_fragments(&cells->list, &cells->under_way->records, decomposer->made);
        decomposer->made = NULL;
        cells->under_way->is_stale = !ok;
    }
    return ok;
}

/* Under a budget it decomposes the stale cells as it comes to them. Otherwise it lists them as
 * jobs.
 */
static bool work_on(kerf_cells *cells, const kerf_tree_node *source, kerf_cell *cell,
                    kerf_work_budget *budget)
{
    bool ok = true;
    if (cell->may_change && !kerf_is_spent(budget)) {
        ok = halve(cells, source, cell);
        kerf_spend(budget, 1);
    }
    if (!ok || !cell->has_work || kerf_is_spent(budget)) {
        return ok;
    }
    if (cell->halves) {
        ok = work_on(cells, source, &cell->halves[0], budget) &&
             work_on(cells, source, &cell->halves[1], budget);
        cell->has_work = cell->halves[0].has_work || cell->halves[1].has_work;
        return ok;
    }
    if (cell->is_stale && budget) {
        cells->under_way = cell;
        kerf_decomposer_start(cells->decomposers, source, &cell->box);
        ok = resume(cells, budget);
    } else if (cell->is_stale) {
        ok =
            KERF_PUSH(cells->brushes->allocator, &cells->jobs, (kerf_cell_job){source, cell, NULL});
        cell->is_stale = !ok;
    }
    cell->has_work = cell->is_stale;
    return ok;
}

static bool work_through_queue(kerf_cells *cells, kerf_work_budget *budget)
{
    bool ok = resume(cells, budget);
    while (ok && cells->queue_done < cells->queue.count && !kerf_is_spent(budget)) {
        const kerf_tree_node *source =
            kerf_tree_find(&cells->brushes->tree, cells->queue.items[cells->queue_done]);
        kerf_cell *cell = source ? kerf_cell_of(source) : NULL;
        ok = !cell || work_on(cells, source, cell, budget);
        cells->queue_done += !cell || !cell->has_work;
    }
    if (cells->queue_done == cells->queue.count) {
        cells->queue.count = cells->queue_done = 0;
        KERF_TRIM(cells->brushes->allocator, &cells->queue, 0);
    }
    return ok;
}

static uint32_t decompose_job(void *context, uint32_t thread, uint32_t index)
{
    const kerf_cells *cells = context;
    kerf_decomposer *decomposer = &cells->decomposers[thread];
    kerf_cell_job *job = &cells->jobs.items[index];
    kerf_decomposer_start(decomposer, job->source, &job->cell->box);
    const bool ok = kerf_decomposer_advance(decomposer, NULL);
    job->made = decomposer->made;
    decomposer->made = NULL;
    return ok ? 0 : KERF_NONE;
}

/* `ok` says whether all were listed. The cells of jobs that fail are not marked as stale, so every
 * source must then be looked at again. */
static bool do_jobs(kerf_cells *cells, bool ok)
{
    const kerf_loop loop = {decompose_job, cells, cells->jobs.count, SHARED_CELLS, NULL};
    ok = ok && kerf_parallel_for(cells->scheduler, loop, &(uint32_t){0});
    for (uint32_t i = 0; i < cells->jobs.count; i++) {
        const kerf_cell_job *job = &cells->jobs.items[i];
        if (ok) {
            ok = kerf_replace_fragments(&cells->list, &job->cell->records, job->made);
        } else {
            kerf_free_fragments(cells->brushes->allocator, job->made);
        }
    }
    cells->follows_edits &= ok || cells->jobs.count == 0;
    cells->jobs.count = 0;
    KERF_TRIM(cells->brushes->allocator, &cells->jobs, 0);
    return ok;
}

bool kerf_cells_update(kerf_cells *cells, kerf_work_budget *budget)
{
    if (kerf_are_cells_current(cells)) {
        return true;
    }
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.fragments");
    const bool ok =
        mark_sources(cells, budget) && do_jobs(cells, work_through_queue(cells, budget));
    KERF_ZONE_END();
    return ok;
}

/* ---- Finding and freeing ---- */

bool kerf_cell_find(const kerf_allocator *allocator, const kerf_cell *cell, const kerf_box *box,
                    kerf_record_array *found)
{
    if (!cell || !kerf_box_overlaps(&cell->box, box)) {
        return true;
    }
    bool ok = !cell->halves || (kerf_cell_find(allocator, &cell->halves[0], box, found) &&
                                kerf_cell_find(allocator, &cell->halves[1], box, found));
    for (kerf_fragment_record *record = cell->records; record && ok; record = record->next) {
        ok = !kerf_box_overlaps(&record->box, box) || KERF_PUSH(allocator, found, record);
    }
    return ok;
}

void kerf_cells_clear(kerf_cells *cells)
{
    for (kerf_tree_node *node = kerf_first_child(&cells->brushes->tree.root); node;
         node = kerf_tree_after(node, NULL)) {
        drop_cells(cells, node);
    }
    cells->follows_edits = false;
}

void kerf_cells_release(kerf_cells *cells)
{
    kerf_cells_clear(cells);
    kerf_fragment_list_release(&cells->list);
    KERF_RELEASE(cells->brushes->allocator, &cells->notes);
    KERF_RELEASE(cells->brushes->allocator, &cells->queue);
    KERF_RELEASE(cells->brushes->allocator, &cells->jobs);
}
