/* A batch is applied to the snapshot one node at a time, in three passes. First each new version
 * that has the same solid as its old one takes over that one's surface. Then the other old versions
 * go, and last the other new ones come. */
#include "csg/boundary/invalidate.h"

#include "csg/boundary/classify.h"
#include "csg/boundary/invalidate_smooth.h"
#include "csg/boundary/retire.h"

static void enter_snapshot(kerf_tree_node *node)
{
    node->views |= KERF_SNAPSHOT;
    node->birth_place = KERF_NONE;
}

static void leave_snapshot(kerf_brushes *brushes, kerf_tree_node *node)
{
    if (node->solid && node->views) {
        kerf_unindex(brushes, node);
    }
    node->views = 0;
}

static void hand_over(kerf_marker *m, kerf_tree_node *old, kerf_tree_node *made)
{
    enter_snapshot(made);
    leave_snapshot(m->brushes, old);
    if (!made->solid) {
        return;
    }
    m->cache->starts_over |= old->is_redundant && !kerf_set_redundant(m->brushes, made, true);
    made->surface = old->surface;
    if (made->surface) {
        made->surface->brush = made;
        kerf_mark_smooth(m->cache, m->brushes, made, &m->found);
        kerf_start_marking(m,
                           &(kerf_change){KERF_REPAINTED, made, kerf_box_everywhere(), .bits = 0});
    }
}

static void regroup(kerf_marker *m, kerf_tree_node *group, bool keeps_role)
{
    if (group->op == KERF_INTERSECT && !keeps_role) {
        kerf_start_marking(m, &(kerf_change){KERF_REGROUPED, group, kerf_box_of_influence(group),
                                             .reactivates = true});
    }
}

/* An intersect that moves leaves alone the patches that are far from it, and they may have been
 * classified before it was dragged. So their Bloom filters need not have KERF_MOVING_BIT. */
static uint32_t distant_bits(const kerf_tree_node *intersect)
{
    return kerf_bloom_bits(intersect) & ~KERF_MOVING_BIT;
}

static void depart(kerf_marker *m, kerf_tree_node *node)
{
    const bool keeps_role = node->successor == KERF_SAME_ROLE;
    if (!node->solid) {
        node->views = 0;
        regroup(m, node, keeps_role);
        return;
    }
    kerf_mark_smooth(m->cache, m->brushes, node, &m->found);
    leave_snapshot(m->brushes, node);
    if (node->surface) {
        kerf_retire_surface(m->cache, node->surface);
    }
    const bool reaches_far = node->op == KERF_INTERSECT && !keeps_role;
    kerf_start_marking(
        m, &(kerf_change){KERF_WENT, node, reaches_far ? kerf_box_of_influence(node) : node->box,
                          reaches_far ? distant_bits(node) : kerf_bloom_bits(node),
                          kerf_box_empty(), !node->is_redundant && !kerf_is_source(node)});
}

static void arrive(kerf_marker *m, kerf_birth birth)
{
    kerf_tree_node *node = birth.node;
    enter_snapshot(node);
    if (!node->solid) {
        regroup(m, node, birth.replaced != NULL);
        return;
    }
    kerf_change change = {KERF_CAME, node, kerf_box_of_influence(node),
                          .reactivates = !kerf_only_cuts(node) || node->is_model};
    if (node->op == KERF_INTERSECT && birth.replaced) {
        /* Outside both its boxes it empties just what it did before. */
        change.box = change.spared = birth.replaced->box;
        kerf_box_add(&change.box, &node->box);
        change.bits = distant_bits(node);
    }
    kerf_mark_smooth(m->cache, m->brushes, node, &m->found);
    kerf_start_marking(m, &change); /* it finds the brush itself too, and gives it a surface */
}

static bool end_batch(kerf_invalidator *v)
{
    kerf_end_batch(&v->marker.brushes->changes, v->marker.brushes->allocator);
    v->compared = v->arrived = 0;
    return true;
}

/* False if the batch has no more nodes. */
static bool take_next(kerf_invalidator *v)
{
    kerf_marker *m = &v->marker;
    kerf_changes *changes = &m->brushes->changes;
    if (v->compared < changes->taken) {
        const kerf_birth birth = changes->births.items[v->compared++];
        if (birth.replaced && birth.replaced->successor == KERF_SAME_SOLID) {
            hand_over(m, birth.replaced, birth.node);
        } else if (birth.replaced) {
            v->moving = birth.node;
        }
    } else if (changes->taken_deaths.first) {
        kerf_tree_node *node = kerf_dequeue(&changes->taken_deaths);
        kerf_enqueue(&v->gone, node);
        if (node->views) {
            depart(m, node);
        }
    } else if (v->arrived < changes->taken) {
        const kerf_birth birth = changes->births.items[v->arrived++];
        if (!(birth.node->views & KERF_SNAPSHOT)) {
            arrive(m, birth);
        }
    } else {
        return false;
    }
    return true;
}

bool kerf_invalidate_batch(kerf_invalidator *v, kerf_work_budget *budget)
{
    for (;;) {
        kerf_mark(&v->marker, budget);
        if (v->marker.cache->starts_over || kerf_is_spent(budget)) {
            return false;
        }
        if (!take_next(v)) {
            return end_batch(v);
        }
        kerf_spend_items(budget, 1);
    }
}

bool kerf_skip_batch(kerf_invalidator *v, kerf_work_budget *budget)
{
    kerf_brushes *brushes = v->marker.brushes;
    kerf_changes *changes = &brushes->changes;
    v->marker.is_busy = false;
    v->moving = NULL;
    if (changes->indexed < changes->taken) {
        kerf_lose_index(brushes);
    }
    while (changes->taken_deaths.first && !kerf_is_spent(budget)) {
        kerf_tree_node *node = kerf_dequeue(&changes->taken_deaths);
        leave_snapshot(brushes, node);
        kerf_enqueue(&v->gone, node);
        kerf_spend_items(budget, 1);
    }
    while (v->arrived < changes->taken && !kerf_is_spent(budget)) {
        enter_snapshot(changes->births.items[v->arrived++].node);
        kerf_spend_items(budget, 1);
    }
    return !changes->taken_deaths.first && v->arrived == changes->taken && end_batch(v);
}
