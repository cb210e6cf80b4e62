/* Convex decomposition of the solid.
 *
 * Each point of the solid belongs to the last source that holds it, so the fragments of different
 * sources never overlap. A source's box is halved into cells by a k-d tree for as long as many
 * small brushes lie in it, just as a side is halved into tiles. A model's clusters count
 * as small brushes. Each cell is split on its own: the
 * classifier keeps the parts of it that the source owns, and each part is a fragment.
 *
 * An edit only leaves a note, which is read when fragments are next wanted. A new cut is then taken
 * out of the fragments that it meets. After any other edit, the cells that it touches are split
 * again. */
#include "csg/volume/cells.h"

#include "csg/model/hierarchy.h"

#include <kerf/meter.h>

enum {
    SPLIT_THRESHOLD = 8, /* more small brushes than this halve a cell */
    MANY_NOTES = 128,
    SHARED_CELLS = 16
};

/* The arguments of one update. */
typedef struct cell_update {
    kerf_cells *cells;
    kerf_brushes *brushes;
    kerf_volume_scratch *scratch, *thread_scratch;
} cell_update;

/* ---- Dropping ---- */

static void take_out(kerf_fragment_array *list, const kerf_fragment_record *record)
{
    KERF_ASSERT(list->items[record->place] == &record->fragment);
    kerf_fragment_record *last = (kerf_fragment_record *)list->items[--list->count];
    list->items[record->place] = &last->fragment;
    last->place = record->place;
}

/* The caller may still hold those that it has been given. */
static void drop_records(kerf_cells *cells, kerf_fragment_record *record)
{
    for (kerf_fragment_record *next; record; record = next) {
        next = record->next;
        if (record->is_published) {
            record->next = cells->dropped;
            cells->dropped = record;
        } else {
            take_out(&cells->waiting, record);
            kerf_free_fragment(cells->allocator, record);
        }
    }
}

static void clear_cell(kerf_cells *cells, kerf_cell *cell)
{
    if (cell->halves) {
        clear_cell(cells, &cell->halves[0]);
        clear_cell(cells, &cell->halves[1]);
        kerf_free(cells->allocator, cell->halves, 2 * sizeof *cell);
    }
    drop_records(cells, cell->records);
    *cell = (kerf_cell){cell->box, .axis = -1};
}

static void drop_cells(kerf_cells *cells, kerf_tree_node *brush)
{
    if (kerf_cell_of(brush)) {
        clear_cell(cells, brush->cell);
        kerf_free(cells->allocator, brush->cell, sizeof *brush->cell);
        brush->cell = NULL;
    }
}

static void add_note(kerf_cells *cells, const kerf_tree *tree, kerf_cell_note note)
{
    cells->follows_edits = cells->follows_edits &&
                           cells->notes.count < MANY_NOTES + 2 * tree->brush_count &&
                           KERF_PUSH(cells->allocator, &cells->notes, note);
}

/* In the latest view. */
static bool is_redundant(const kerf_brushes *brushes, const kerf_tree_node *brush)
{
    return brush->is_redundant && !kerf_may_reactivate(brushes);
}

/* `change` is -1 if it is leaving, and 1 if it has come. */
static void note_node(kerf_cells *cells, const kerf_brushes *brushes, kerf_tree_node *node,
                      int change, bool keeps_role)
{
    if (node->op == KERF_INTERSECT && !keeps_role) {
        add_note(cells, &brushes->tree, (kerf_cell_note){.box = kerf_box_of_influence(node)});
    }
    if (node->solid) {
        drop_cells(cells, node);
        add_note(
            cells, &brushes->tree,
            (kerf_cell_note){node->box, change, is_redundant(brushes, node), node->is_model,
                             change > 0 && kerf_only_cuts(node) ? node->id : (kerf_brush){0, 0}});
    }
}

void kerf_cells_note(kerf_cells *cells, const kerf_brushes *brushes, kerf_tree_node *old,
                     kerf_tree_node *made, kerf_likeness likeness)
{
    if (likeness == KERF_SAME_SOLID) {
        if (kerf_cell_of(old)) {
            made->cell = old->cell;
            old->cell = NULL;
        }
        return;
    }
    if (old) {
        note_node(cells, brushes, old, -1, likeness == KERF_SAME_ROLE);
    }
    if (made) {
        note_node(cells, brushes, made, 1, likeness == KERF_SAME_ROLE);
    }
}

/* Gives a new fragment its id, puts it in a cell, and adds it to those that wait to be
 * published. */
static void add_to_cell(kerf_cells *cells, kerf_cell *cell, kerf_fragment_record *record)
{
    KERF_ASSERT(cells->waiting.count < cells->waiting.capacity);
    record->fragment.id = ++cells->last_id;
    record->place = cells->waiting.count;
    cells->waiting.items[cells->waiting.count++] = &record->fragment;
    record->next = cell->records;
    cell->records = record;
}

/* ---- Taking a cut out of the fragments ---- */

/* `parts` gets what is left of a fragment, unless the cutter misses it. False: out of memory. */
static bool cut_record(kerf_volume_scratch *scratch, const kerf_fragment_record *record,
                       const kerf_solid *cutter, bool *was_cut, kerf_fragment_record **parts)
{
    *was_cut = false;
    if (!kerf_fragment_may_meet(record, cutter, scratch->grid.steps)) {
        return true;
    }
    uint32_t whole = kerf_splitter_start_within(&scratch->splitter, &record->box, record->planes,
                                                record->plane_count),
             left = KERF_NONE;
    kerf_splitter_divide(&scratch->splitter, cutter, KERF_NONE, whole, NULL, &left);
    *was_cut = left != whole;
    return *was_cut ? kerf_make_fragments(scratch, left, record->fragment.brush, parts)
                    : !scratch->splitter.failed;
}

static bool cut_cell(const cell_update *u, kerf_cell *cell, const kerf_solid *cutter)
{
    kerf_cells *cells = u->cells;
    kerf_fragment_record *parts = NULL;
    bool ok = true, was_cut;
    for (kerf_fragment_record **link = &cell->records, *record; ok && (record = *link) != NULL;) {
        ok = cut_record(u->scratch, record, cutter, &was_cut, &parts);
        if (was_cut) {
            *link = record->next;
            record->next = NULL;
            drop_records(u->cells, record);
        } else {
            link = &record->next;
        }
    }
    while (parts && ok &&
           (ok = KERF_RESERVE(u->cells->allocator, &cells->waiting, cells->waiting.count + 1))) {
        kerf_fragment_record *part = parts;
        parts = part->next;
        add_to_cell(cells, cell, part);
    }
    kerf_free_fragments(u->cells->allocator, parts);
    return ok;
}

/* ---- Dividing a source into cells ---- */

static void update_small_counts(kerf_cell *cell, const kerf_box *box, int change)
{
    for (int k = 0; k < 3; k++) {
        cell->small_counts[k] += kerf_is_small(box, &cell->box, k) ? (uint32_t)change : 0;
    }
}

static void count_clusters(kerf_cell *cell, const kerf_placement *placement)
{
    const kerf_box box = kerf_box_to_model(placement, &cell->box);
    uint8_t *counts = cell->cluster_counts;
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_CLUSTER_LEVEL);
    for (uint32_t i; KERF_MIN(KERF_MIN(counts[0], counts[1]), counts[2]) <= SPLIT_THRESHOLD &&
                     (i = kerf_search_next(&search)) != KERF_NONE;) {
        const kerf_box own = kerf_model_box(placement->model, KERF_CLUSTER_LEVEL, i);
        const kerf_box placed = kerf_box_to_world(placement, &own);
        for (int k = 0; k < 3 && kerf_boxes_share_volume(&placed, &cell->box); k++) {
            if (counts[k] <= SPLIT_THRESHOLD && kerf_is_small(&placed, &cell->box, k)) {
                counts[k]++;
            }
        }
    }
}

/* `found` has the brushes in the cell. */
static void recount_clusters(kerf_cell *cell, const kerf_pointer_array *found)
{
    memset(cell->cluster_counts, 0, sizeof cell->cluster_counts);
    cell->needs_recount = false;
    for (uint32_t i = 0; i < found->count; i++) {
        const kerf_tree_node *brush = found->items[i];
        if (brush->solid->placement && kerf_boxes_share_volume(&brush->box, &cell->box)) {
            count_clusters(cell, brush->solid->placement);
        }
    }
}

static int wanted_axis(const kerf_cell *cell)
{
    int axis = -1;
    for (int k = 0; k < 3; k++) {
        bool is_longer =
            axis < 0 || kerf_box_extent(&cell->box, k) > kerf_box_extent(&cell->box, axis);
        axis = cell->small_counts[k] + cell->cluster_counts[k] > SPLIT_THRESHOLD && is_longer
                   ? k
                   : axis;
    }
    return axis;
}

static bool queue_cell(kerf_cells *cells, const kerf_tree_node *source, kerf_cell *cell)
{
    return KERF_PUSH(cells->allocator, &cells->jobs, (kerf_cell_job){source, cell, NULL});
}

/* For a clear cell. Queues each of the cells that it comes to. */
static bool lay_out(const cell_update *u, const kerf_tree_node *source, kerf_cell *cell)
{
    KERF_ASSERT(!cell->halves);
    KERF_ASSERT(!cell->records);
    kerf_pointer_array *found = &u->scratch->classifier.found;
    if (!kerf_find_brushes(u->brushes, KERF_LATEST, &(kerf_sought){.box = &cell->box}, found)) {
        return false;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        update_small_counts(cell, found->items[i],
                            kerf_boxes_share_volume(found->items[i], &cell->box));
    }
    recount_clusters(cell, found);
    int axis = cell->axis = wanted_axis(cell);
    if (axis < 0) {
        return queue_cell(u->cells, source, cell);
    }
    kerf_cell *halves = cell->halves = kerf_alloc(u->cells->allocator, 2 * sizeof *halves);
    if (!halves) {
        return false;
    }
    halves[0] = halves[1] = (kerf_cell){cell->box, .axis = -1};
    halves[0].box.high[axis] = halves[1].box.low[axis] = kerf_box_middle(&cell->box, axis);
    return lay_out(u, source, &halves[0]) && lay_out(u, source, &halves[1]);
}

/* Applies a note to a cell. If the edit `spoils` the cell's fragments, the cell becomes stale.
 * Otherwise `cutter`, which may be NULL, is taken out of them. */
static bool read_note(const cell_update *u, kerf_cell *cell, const kerf_cell_note *note,
                      bool spoils, const kerf_solid *cutter)
{
    if (!kerf_boxes_share_volume(&cell->box, &note->box)) {
        return true;
    }
    update_small_counts(cell, &note->box, note->count_change);
    cell->needs_recount |= note->is_model;
    cell->is_stale |= spoils || note->is_model || cell->halves || wanted_axis(cell) >= 0;
    if (cell->halves) {
        return read_note(u, &cell->halves[0], note, spoils, cutter) &&
               read_note(u, &cell->halves[1], note, spoils, cutter);
    }
    return cell->is_stale || !cutter || cut_cell(u, cell, cutter);
}

static bool read_note_for(const cell_update *u, const kerf_tree_node *source,
                          const kerf_cell_note *note)
{
    /* If the cutter has changed again, later notes say so. */
    const kerf_tree_node *cutter = kerf_tree_find(&u->brushes->tree, note->cutter);
    bool is_cut = cutter && kerf_only_cuts(cutter);
    bool is_idle = note->is_redundant ||
                   (is_cut && (is_redundant(u->brushes, cutter) || cutter->order < source->order));
    bool cuts_source = is_cut && !is_idle && kerf_child_toward(cutter->parent, source);
    return read_note(u, source->cell, note, !is_idle && !cuts_source,
                     cuts_source ? cutter->solid : NULL);
}

static bool queue_stale(const cell_update *u, const kerf_tree_node *source, kerf_cell *cell)
{
    if (!cell->is_stale) {
        return true;
    }
    cell->is_stale = false;
    if (cell->needs_recount) {
        if (!kerf_find_latest(u->brushes, &cell->box, &u->scratch->classifier.found)) {
            return false;
        }
        recount_clusters(cell, &u->scratch->classifier.found);
    }
    if (cell->axis != wanted_axis(cell)) {
        clear_cell(u->cells, cell);
        return lay_out(u, source, cell);
    }
    return cell->halves ? queue_stale(u, source, &cell->halves[0]) &&
                              queue_stale(u, source, &cell->halves[1])
                        : queue_cell(u->cells, source, cell);
}

static bool queue_brush(const cell_update *u, kerf_tree_node *brush)
{
    if (!kerf_is_source(brush) || brush->cell) {
        return !kerf_cell_of(brush) || queue_stale(u, brush, brush->cell);
    }
    brush->cell = kerf_alloc(u->cells->allocator, sizeof *brush->cell);
    if (!brush->cell) {
        return false;
    }
    *brush->cell = (kerf_cell){brush->box, .axis = -1};
    return lay_out(u, brush, brush->cell);
}

static bool queue_noted(const cell_update *u)
{
    kerf_cells *cells = u->cells;
    kerf_pointer_array *brushes = &u->scratch->found;
    bool ok = true;
    /* Cells laid out from now on count what the index holds, so all notes are read first. */
    for (uint32_t i = 0, count = cells->notes.count; i < 2 * count && ok; i++) {
        const kerf_cell_note *note = &cells->notes.items[i < count ? i : i - count];
        ok = kerf_find_latest(u->brushes, &note->box, brushes);
        for (uint32_t j = 0; j < brushes->count && ok; j++) {
            kerf_tree_node *brush = brushes->items[j];
            if (i >= count) {
                ok = queue_brush(u, brush);
            } else if (kerf_cell_of(brush)) {
                ok = read_note_for(u, brush, note);
            }
        }
    }
    return ok;
}

static bool queue_everything(const cell_update *u)
{
    bool ok = true;
    for (kerf_tree_node *node = &u->brushes->tree.root; node && ok;
         node = kerf_tree_after(node, NULL)) {
        drop_cells(u->cells, node);
        ok = queue_brush(u, node);
    }
    return ok;
}

/* ---- Splitting cells ---- */

static uint32_t split_job(void *context, uint32_t thread, uint32_t index)
{
    const cell_update *u = context;
    kerf_volume_scratch *scratch = &u->thread_scratch[thread];
    kerf_cell_job *job = &u->cells->jobs.items[index];
    const kerf_box *box = &job->cell->box;
    /* Brushes that only touch the cell have no say in it. */
    bool is_thick =
        kerf_box_extent(box, 0) > 1 && kerf_box_extent(box, 1) > 1 && kerf_box_extent(box, 2) > 1;
    const kerf_box inner = kerf_box_grown(*box, is_thick ? -1 : 0);
    const kerf_sought sought = {.box = &inner};
    if (!kerf_classifier_gather(&scratch->classifier, u->brushes, KERF_LATEST, &sought)) {
        return KERF_NONE;
    }
    uint32_t pieces = kerf_splitter_start(&scratch->splitter, box, job->source->solid);
    kerf_require_owned(&scratch->classifier, job->source);
    pieces = kerf_keep_volume(scratch, &inner, pieces);
    return kerf_make_fragments(scratch, pieces, job->source->id, &job->made) ? 0 : KERF_NONE;
}

/* Takes from a list the fragment that is the same as another, if there is one. */
static kerf_fragment_record *take_same(kerf_fragment_record **list,
                                       const kerf_fragment_record *other)
{
    while (*list && !kerf_is_same_fragment(*list, other)) {
        list = &(*list)->next;
    }
    kerf_fragment_record *same = *list;
    *list = same ? same->next : NULL;
    return same;
}

/* A fragment that came out the same keeps its id, so that a physics engine can keep its shape. */
static bool adopt(kerf_cells *cells, kerf_cell_job *job)
{
    kerf_fragment_record *old = job->cell->records;
    job->cell->records = NULL;
    while (job->made && KERF_RESERVE(cells->allocator, &cells->waiting, cells->waiting.count + 1)) {
        kerf_fragment_record *record = job->made, *same = take_same(&old, record);
        job->made = record->next;
        if (same) {
            kerf_free_fragment(cells->allocator, record);
            same->next = job->cell->records;
            job->cell->records = same;
        } else {
            add_to_cell(cells, job->cell, record);
        }
    }
    drop_records(cells, old);
    return job->made == NULL;
}

bool kerf_cells_update(kerf_cells *cells, kerf_brushes *brushes, kerf_scheduler *scheduler,
                       kerf_volume_scratch *scratch, kerf_volume_scratch *thread_scratch)
{
    cell_update u = {cells, brushes, scratch, thread_scratch};
    uint32_t done = 0;
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.fragments");
    bool ok = cells->follows_edits ? queue_noted(&u) : queue_everything(&u);
    const kerf_loop split = {split_job, &u, cells->jobs.count, SHARED_CELLS, NULL};
    ok = ok && kerf_parallel_for(scheduler, split, &done);
    for (uint32_t i = 0; i < cells->jobs.count; i++) {
        ok = ok && adopt(cells, &cells->jobs.items[i]);
        kerf_free_fragments(cells->allocator, cells->jobs.items[i].made);
    }
    cells->jobs.count = cells->notes.count = 0;
    KERF_TRIM(cells->allocator, &cells->jobs, 0);
    KERF_TRIM(cells->allocator, &cells->notes, 0);
    cells->follows_edits = ok;
    KERF_ZONE_END();
    return ok;
}

/* ---- Handing out ---- */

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

bool kerf_cells_publish(kerf_cells *cells, kerf_fragments *fragments)
{
    uint32_t removed = 0, added = cells->waiting.count;
    for (const kerf_fragment_record *record = cells->dropped; record; record = record->next) {
        removed++;
    }
    KERF_TRIM(cells->allocator, &cells->removed_ids, removed);
    if (!KERF_RESERVE(cells->allocator, &cells->removed_ids, removed) ||
        !KERF_RESERVE(cells->allocator, &cells->published,
                      (size_t)cells->published.count - removed + added)) {
        return false;
    }
    cells->removed_ids.count = 0;
    for (const kerf_fragment_record *record = cells->dropped; record; record = record->next) {
        cells->removed_ids.items[cells->removed_ids.count++] = record->fragment.id;
        take_out(&cells->published, record);
    }
    kerf_free_fragments(cells->allocator, cells->dropped);
    cells->dropped = NULL;
    for (uint32_t i = 0; i < added; i++) {
        kerf_fragment_record *record = (kerf_fragment_record *)cells->waiting.items[i];
        record->is_published = true;
        record->place = cells->published.count;
        cells->published.items[cells->published.count++] = &record->fragment;
    }
    cells->waiting.count = 0;
    KERF_TRIM(cells->allocator, &cells->waiting, 0);
    KERF_TRIM(cells->allocator, &cells->published, cells->published.count);
    *fragments = (kerf_fragments){cells->published.items, cells->published.count, added,
                                  cells->removed_ids.items, removed};
    return true;
}

void kerf_cells_release(kerf_cells *cells, kerf_tree *tree)
{
    for (kerf_tree_node *node = &tree->root; node; node = kerf_tree_after(node, NULL)) {
        drop_cells(cells, node);
    }
    kerf_free_fragments(cells->allocator, cells->dropped);
    KERF_RELEASE(cells->allocator, &cells->notes);
    KERF_RELEASE(cells->allocator, &cells->jobs);
    KERF_RELEASE(cells->allocator, &cells->published);
    KERF_RELEASE(cells->allocator, &cells->waiting);
    KERF_RELEASE(cells->allocator, &cells->removed_ids);
}
