/* Keeps each brush in one of the two indexes. A few new brushes are inserted one by one. If they
 * are many beside those that are there, the index is built again. */
#include "csg/world/brushes.h"

#include <kerf/meter.h>

enum { MANY_BIRTHS = 64 };

static bool add_redundant(kerf_brushes *brushes, kerf_tree_node *brush)
{
    KERF_ASSERT(kerf_only_cuts(brush));
    kerf_box *smallest = &brushes->smallest_redundant;
    for (int k = 0; k < 3; k++) {
        int32_t extent = brush->is_loose ? 0 : (int32_t)kerf_box_extent(&brush->box, k);
        smallest->high[k] = brushes->redundant.root ? KERF_MIN(smallest->high[k], extent) : extent;
    }
    return kerf_index_insert(&brushes->redundant, brush);
}

static bool lose_unless(kerf_brushes *brushes, bool ok)
{
    if (!ok) {
        kerf_lose_index(brushes);
    }
    return ok;
}

bool kerf_set_redundant(kerf_brushes *brushes, kerf_tree_node *cutter, bool is_redundant)
{
    KERF_ASSERT(brushes->state == KERF_INDEX_SOUND);
    kerf_unindex(brushes, cutter);
    cutter->is_redundant = is_redundant;
    return lose_unless(brushes, is_redundant ? add_redundant(brushes, cutter)
                                             : kerf_index_insert(&brushes->index, cutter));
}

void kerf_unindex(kerf_brushes *brushes, kerf_tree_node *brush)
{
    if (brushes->state == KERF_INDEX_SOUND) {
        kerf_index_remove(brush->is_redundant ? &brushes->redundant : &brushes->index, brush);
    }
}

static void release_load(kerf_brushes *brushes)
{
    KERF_RELEASE(brushes->allocator, &brushes->load.items);
    KERF_RELEASE(brushes->allocator, &brushes->load.spare);
}

void kerf_release_indexes(kerf_brushes *brushes)
{
    kerf_pool_reset(&brushes->pool);
    kerf_pool_trim(&brushes->pool);
    release_load(brushes);
    kerf_lose_index(brushes);
}

/* ---- Building again ---- */

/* The index is to hold the first `births` of those. */
static void start_listing(kerf_brushes *brushes, uint32_t births)
{
    kerf_bulk_load *load = &brushes->load;
    kerf_pool_reset(&brushes->pool);
    brushes->index.root = brushes->redundant.root = NULL;
    *load = (kerf_bulk_load){load->items, kerf_box_empty(), .spare = load->spare};
    load->items.count = 0;
    brushes->listed = &brushes->tree.root;
    brushes->changes.indexed = births;
    brushes->state = KERF_INDEX_LISTING;
}

/* It rests only on a node that is to be indexed, since an edit can free any other. */
static bool list_brushes(kerf_brushes *brushes, kerf_work_budget *budget)
{
    kerf_bulk_load *load = &brushes->load;
    bool ok = KERF_RESERVE(brushes->allocator, &load->items, brushes->tree.brush_count);
    for (kerf_tree_node *node = brushes->listed->later; node && ok; node = node->later) {
        const bool is_waiting =
            node->birth_place != KERF_NONE && node->birth_place >= brushes->changes.indexed;
        if (is_waiting || (node->views == 0 && node->birth_place == KERF_NONE)) {
            continue;
        }
        node->is_redundant &= brushes->keeps_redundant;
        if (node->is_redundant) {
            ok = add_redundant(brushes, node);
        } else if (node->solid) {
            ok = KERF_PUSH(brushes->allocator, &load->items, (kerf_keyed){.pointer = node});
            kerf_box_add(&load->box, &node->box);
        }
        brushes->listed = node;
        if (kerf_spend_items(budget, 1)) {
            return ok;
        }
    }
    brushes->state = KERF_INDEX_LOADING;
    return ok;
}

/* A budget is given only if all those births are of the batch. */
static bool index_births(kerf_brushes *brushes, uint32_t births, kerf_work_budget *budget)
{
    kerf_changes *changes = &brushes->changes;
    const uint32_t waiting = births - KERF_MIN(changes->indexed, births);
    if (brushes->state == KERF_INDEX_LOST ||
        (brushes->state == KERF_INDEX_SOUND &&
         waiting > MANY_BIRTHS + brushes->tree.node_count / 4)) {
        start_listing(brushes, births);
    }
    bool ok = brushes->state != KERF_INDEX_LISTING || list_brushes(brushes, budget);
    if (ok && brushes->state == KERF_INDEX_LOADING) {
        ok = kerf_bulk_load_advance(&brushes->load, &brushes->index, budget);
    }
    if (ok && brushes->state == KERF_INDEX_LOADING && brushes->load.stage == KERF_LOADED) {
        brushes->state = KERF_INDEX_SOUND;
        release_load(brushes);
        kerf_pool_trim(&brushes->pool);
    }
    while (ok && brushes->state == KERF_INDEX_SOUND && changes->indexed < births &&
           !kerf_is_spent(budget)) {
        kerf_tree_node *node = changes->births.items[changes->indexed++].node;
        ok = !node->solid || kerf_index_insert(&brushes->index, node);
        kerf_spend_items(budget, 8);
    }
    return lose_unless(brushes, ok);
}

static bool index_in_zone(kerf_brushes *brushes, uint32_t births, kerf_work_budget *budget)
{
    if (brushes->state == KERF_INDEX_SOUND && brushes->changes.indexed >= births) {
        return true;
    }
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.index");
    const bool ok = index_births(brushes, births, budget);
    KERF_ZONE_END();
    return ok;
}

bool kerf_index_batch(kerf_brushes *brushes, kerf_work_budget *budget)
{
    return index_in_zone(brushes, brushes->changes.taken, budget);
}

/* Double-checked locking: the first query after an edit does the work, and the others wait. */
bool kerf_provide_index(kerf_brushes *brushes)
{
    kerf_changes *changes = &brushes->changes;
    if (atomic_load_explicit(&changes->is_all_indexed, memory_order_acquire)) {
        KERF_ASSERT(brushes->state == KERF_INDEX_SOUND);
        KERF_ASSERT(changes->indexed == changes->births.count);
        return true;
    }
    kerf_lock_acquire(&brushes->lock);
    const bool ok = index_in_zone(brushes, changes->births.count, NULL);
    atomic_store_explicit(&changes->is_all_indexed, ok, memory_order_release);
    kerf_lock_release(&brushes->lock);
    return ok;
}

/* ---- Searching ---- */

static bool find(const kerf_brushes *brushes, kerf_view view, bool with_redundant,
                 const kerf_sought *sought, kerf_pointer_array *found)
{
    KERF_ASSERT(brushes->state == KERF_INDEX_SOUND);
    found->count = 0;
    if (!kerf_index_find(&brushes->index, sought, found) ||
        (with_redundant && !kerf_index_find(&brushes->redundant, sought, found))) {
        return false;
    }
    if (kerf_has_changes(&brushes->changes)) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < found->count; i++) {
            kerf_tree_node *brush = found->items[kept] = found->items[i];
            kept += (brush->views & view) != 0;
        }
        found->count = kept;
    }
    return true;
}

bool kerf_find_active(const kerf_brushes *brushes, kerf_view view, const kerf_sought *sought,
                      kerf_pointer_array *found)
{
    return find(brushes, view, view == KERF_LATEST && kerf_may_reactivate(brushes), sought, found);
}

bool kerf_find_brushes(const kerf_brushes *brushes, kerf_view view, const kerf_sought *sought,
                       kerf_pointer_array *found)
{
    return find(brushes, view, true, sought, found);
}
