#include "chunks.h"

void chunk_tree_release(chunk_tree *tree)
{
    RELEASE(&tree->cells);
    RELEASE(&tree->chunks);
    RELEASE(&tree->changed);
}

static bool mark(chunk_tree *tree, uint32_t index)
{
    chunk *it = &tree->chunks.items[index];
    it->is_changed = it->is_changed || PUSH(&tree->changed, index);
    return it->is_changed;
}

/* Puts a cell in the leaf that holds it, below a chunk. */
static void insert(chunk_tree *tree, uint32_t number, uint32_t below)
{
    cell *own = &tree->cells.items[number];
    chunk *it = &tree->chunks.items[below];
    while (it->halves > 0) {
        it = &tree->chunks.items[it->halves + (own->at[it->axis] > it->split)];
    }
    own->chunk = (uint32_t)(it - tree->chunks.items);
    own->next = it->first_cell;
    it->first_cell = number;
    it->triangles += own->triangles;
}

/* Across the longest side of its cells' bounds, at their centre of mass. False: it is one cell. */
static bool choose_split(const chunk_tree *tree, chunk *it)
{
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    double sums[3] = {0};
    for (uint32_t i = it->first_cell; i != NO_INDEX; i = tree->cells.items[i].next) {
        const cell *own = &tree->cells.items[i];
        for (int k = 0; k < 3 && own->triangles > 0; k++) {
            low[k] = own->at[k] < low[k] ? own->at[k] : low[k];
            high[k] = own->at[k] > high[k] ? own->at[k] : high[k];
            sums[k] += (double)own->at[k] * own->triangles;
        }
    }
    int axis = 0;
    for (int k = 1; k < 3; k++) {
        axis = (int64_t)high[k] - low[k] > (int64_t)high[axis] - low[axis] ? k : axis;
    }
    const int32_t middle = (int32_t)(sums[axis] / it->triangles);
    it->axis = axis;
    it->split = middle < high[axis] ? middle : high[axis] - 1;
    return low[axis] < high[axis];
}

static bool split(chunk_tree *tree, uint32_t index)
{
    if (!RESERVE(&tree->chunks, tree->chunks.count + 2)) {
        return false;
    }
    chunk *it = &tree->chunks.items[index];
    if (!choose_split(tree, it)) {
        return true;
    }
    it->halves = (uint32_t)tree->chunks.count;
    for (int i = 0; i < 2; i++) {
        tree->chunks.items[tree->chunks.count++] = (chunk){.first_cell = NO_INDEX};
    }
    for (uint32_t i = it->first_cell, next; i != NO_INDEX; i = next) {
        next = tree->cells.items[i].next;
        insert(tree, i, index);
    }
    it->first_cell = NO_INDEX;
    it->triangles = 0;
    return mark(tree, it->halves) && mark(tree, it->halves + 1);
}

static kerf_status note_cell(chunk_tree *tree, kerf_world *world, uint32_t number)
{
    kerf_chunk read;
    const kerf_status status = kerf_world_chunk(world, number, &read);
    if (status != KERF_OK) {
        return status;
    }
    cell *own = &tree->cells.items[number];
    if (own->chunk == NO_INDEX) {
        *own = (cell){{read.cell[0], read.cell[1], read.cell[2]}, .triangles = 0};
        insert(tree, number, 0);
    }
    tree->chunks.items[own->chunk].triangles += read.mesh.triangle_count - own->triangles;
    own->triangles = read.mesh.triangle_count;
    return mark(tree, own->chunk) ? KERF_OK : KERF_NO_MEMORY;
}

kerf_status chunk_tree_follow(chunk_tree *tree, kerf_world *world, const kerf_update_report *report,
                              uint32_t limit)
{
    bool ok = tree->chunks.count > 0 || PUSH(&tree->chunks, (chunk){.first_cell = NO_INDEX});
    while (ok && tree->cells.count < kerf_world_chunk_count(world)) {
        ok = PUSH(&tree->cells, (cell){.chunk = NO_INDEX});
    }
    kerf_status status = ok ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = 0; status == KERF_OK && i < report->changed_chunk_count; i++) {
        status = note_cell(tree, world, report->changed_chunks[i]);
    }
    /* The halves of a split join the list, and so are looked at too. */
    for (size_t i = tree->changes_taken; status == KERF_OK && i < tree->changed.count; i++) {
        const uint32_t index = tree->changed.items[i];
        status = tree->chunks.items[index].triangles <= limit || split(tree, index)
                     ? KERF_OK
                     : KERF_NO_MEMORY;
    }
    return status;
}

uint32_t chunk_tree_take_changed(chunk_tree *tree)
{
    if (tree->changes_taken == tree->changed.count) {
        tree->changes_taken = tree->changed.count = 0;
        return NO_INDEX;
    }
    const uint32_t index = tree->changed.items[tree->changes_taken++];
    tree->chunks.items[index].is_changed = false;
    return index;
}
