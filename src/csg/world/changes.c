/* The births are in no order, but for the two prefixes that are taken and indexed. */
#include "csg/world/changes.h"

static void put_birth(kerf_changes *changes, uint32_t place, kerf_birth birth)
{
    changes->births.items[place] = birth;
    birth.node->birth_place = place;
}

void kerf_log_birth(kerf_changes *changes, kerf_birth birth)
{
    KERF_ASSERT(changes->births.count < changes->births.capacity);
    put_birth(changes, changes->births.count++, birth);
    atomic_store_explicit(&changes->is_all_indexed, false, memory_order_relaxed);
    changes->may_add |= !kerf_only_cuts(birth.node) || birth.node->is_model;
    changes->reaches_far |= birth.node->op == KERF_INTERSECT;
}

void kerf_log_death(kerf_changes *changes, kerf_tree_node *node)
{
    kerf_enqueue(&changes->open_deaths, node);
    changes->may_add = true;
    changes->reaches_far |= node->op == KERF_INTERSECT;
}

kerf_tree_node *kerf_cancel_birth(kerf_changes *changes, const kerf_tree_node *node)
{
    KERF_ASSERT(kerf_is_open(changes, node));
    const kerf_birth *births = changes->births.items;
    uint32_t gap = node->birth_place;
    kerf_tree_node *replaced = births[gap].replaced;
    if (gap < changes->indexed) {
        put_birth(changes, gap, births[--changes->indexed]);
        gap = changes->indexed;
    }
    if (gap != --changes->births.count) {
        put_birth(changes, gap, births[changes->births.count]);
    }
    return replaced;
}

void kerf_take_changes(kerf_changes *changes)
{
    KERF_ASSERT(changes->taken == 0);
    KERF_ASSERT(!changes->taken_deaths.first);
    changes->taken = changes->births.count;
    changes->taken_deaths = changes->open_deaths;
    changes->open_deaths = (kerf_node_queue){0};
    changes->batch_may_add = changes->may_add;
    changes->batch_reaches_far = changes->reaches_far;
    changes->may_add = changes->reaches_far = false;
}

void kerf_end_batch(kerf_changes *changes, const kerf_allocator *allocator)
{
    KERF_ASSERT(!changes->taken_deaths.first);
    for (uint32_t i = changes->taken; changes->taken > 0 && i < changes->births.count; i++) {
        put_birth(changes, i - changes->taken, changes->births.items[i]);
    }
    changes->births.count -= changes->taken;
    changes->indexed -= KERF_MIN(changes->indexed, changes->taken);
    changes->taken = 0;
    changes->batch_may_add = changes->batch_reaches_far = false;
    KERF_TRIM(allocator, &changes->births, changes->births.count);
}
