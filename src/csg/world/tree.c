/* Ids are slots with serial numbers, and free slots form a doubly linked list.
 *
 * To say which of two nodes comes first in constant time, the tree solves the order-maintenance
 * problem by list labelling. Each node has a 64-bit label that rises along the tree. A new node
 * takes a label between its neighbours'. When there is no room, a range of nodes around it is
 * spread out. */
#include "csg/world/tree.h"

#include "csg/shapes/mapping.h"

/* Labels start in the middle of their range and a fixed step apart, so that inserting at either end
 * never has to change one. */
#define FIRST_ORDER ((uint64_t)1 << 62)
#define ORDER_STEP ((uint64_t)1 << 32)

enum { NO_SLOT = INT32_MAX };

void kerf_tree_start(kerf_tree *tree)
{
    *tree = (kerf_tree){.first_free = NO_SLOT, .latest = &tree->root};
    tree->root_group.solid_box = tree->root.box = kerf_box_empty();
    tree->root.group = &tree->root_group;
    tree->root.views = KERF_LATEST | KERF_SNAPSHOT;
}

void kerf_tree_release(kerf_tree *tree, const kerf_allocator *allocator)
{
    for (kerf_tree_node *node = tree->root.later, *next; node; node = next) {
        next = node->later;
        if (!node->solid) {
            node->group->first = NULL;
        }
        kerf_free_node(allocator, node);
    }
    KERF_RELEASE(allocator, &tree->slots);
}

/* ---- Ids ----
 * A free slot holds the numbers of the free ones before and after it, and a lowest bit of 1. */

static kerf_id_slot free_slot(uint32_t previous, uint32_t next)
{
    return (kerf_id_slot){.links = (uint64_t)previous << 33 | (uint64_t)next << 1 | 1};
}

static uint32_t previous_free(kerf_id_slot slot)
{
    return (uint32_t)(slot.links >> 33);
}

static uint32_t next_free(kerf_id_slot slot)
{
    return (uint32_t)(slot.links >> 1);
}

kerf_tree_node *kerf_node_in_slot(const kerf_tree *tree, uint32_t slot)
{
    const uint64_t links = slot < tree->slots.count ? tree->slots.items[slot].links : 1;
    return links & 1 ? NULL
                     : (kerf_tree_node *)(uintptr_t)links; /* NOLINT(performance-no-int-to-ptr) */
}

kerf_tree_node *kerf_tree_find(const kerf_tree *tree, kerf_brush id)
{
    kerf_tree_node *node = kerf_node_in_slot(tree, id.slot);
    return node && node->id.serial == id.serial ? node : NULL;
}

static void claim_slot(kerf_tree *tree, uint32_t index)
{
    kerf_id_slot *slots = tree->slots.items;
    const uint32_t previous = previous_free(slots[index]), next = next_free(slots[index]);
    if (next != NO_SLOT) {
        slots[next] = free_slot(previous, next_free(slots[next]));
    }
    if (previous != NO_SLOT) {
        slots[previous] = free_slot(previous_free(slots[previous]), next);
    } else {
        tree->first_free = next;
    }
}

void kerf_tree_assign_id(kerf_tree *tree, kerf_tree_node *node)
{
    uint32_t slot = tree->first_free;
    if (slot != NO_SLOT) {
        claim_slot(tree, slot);
    } else {
        KERF_ASSERT(tree->slots.count < tree->slots.capacity);
        slot = tree->slots.count++;
    }
    /* Serials count across all slots, so that a slot can be given up and still never repeat. */
    tree->last_serial = tree->last_serial == UINT32_MAX ? 1 : tree->last_serial + 1;
    node->id = (kerf_brush){slot, tree->last_serial};
    kerf_tree_take_over_id(tree, node);
}

void kerf_tree_take_over_id(kerf_tree *tree, kerf_tree_node *node)
{
    tree->slots.items[node->id.slot].links = (uintptr_t)node;
}

void kerf_tree_release_id(kerf_tree *tree, const kerf_tree_node *node)
{
    KERF_ASSERT(kerf_tree_find(tree, node->id) == node);
    kerf_id_slot *slots = tree->slots.items;
    slots[node->id.slot] = free_slot(NO_SLOT, tree->first_free);
    if (tree->first_free != NO_SLOT) {
        slots[tree->first_free] = free_slot(node->id.slot, next_free(slots[tree->first_free]));
    }
    tree->first_free = node->id.slot;
    while (tree->slots.count > 0 && !kerf_node_in_slot(tree, tree->slots.count - 1)) {
        claim_slot(tree, --tree->slots.count);
    }
}

/* ---- Order ---- */

/* Labels the `count` nodes between two others. Where they do not fit with room to spare, it takes
 * in twice as many neighbours, which keeps the mean cost logarithmic. */
static void label_between(kerf_tree_node *before, kerf_tree_node *after, uint64_t count)
{
    while ((before->earlier || after) &&
           ((after ? after->order : UINT64_MAX) - before->order) / (count + 1) <= count) {
        for (uint64_t i = count; i > 0; i--) {
            count += (uint64_t)(before->earlier != NULL) + (after != NULL);
            before = before->earlier ? before->earlier : before;
            after = after ? after->later : NULL;
        }
    }
    uint64_t order = before->earlier || after ? before->order : FIRST_ORDER;
    uint64_t step = ((after ? after->order : UINT64_MAX) - order) / (count + 1);
    step = KERF_MIN(step, ORDER_STEP);
    KERF_ASSERT(step > 0);
    if (!before->earlier && after) {
        order = after->order - step * (count + 1);
    }
    for (kerf_tree_node *node = before->later; node != after; node = node->later) {
        node->order = order += step;
    }
}

/* The node that a new child goes in front of, or NULL at the very end. It passes over old versions,
 * which is safe, since those go in the same update in which the new one comes, or sooner. */
static kerf_tree_node *node_after(const kerf_tree_node *node)
{
    while (!node->next && node->parent) {
        node = node->parent;
    }
    return node->next;
}

void kerf_link_sibling(kerf_tree_node *node, kerf_tree_node *before)
{
    kerf_group *group = node->parent->group;
    KERF_ASSERT(!node->parent->solid);
    KERF_ASSERT(!before || before->parent == node->parent);
    node->next = before;
    node->previous = before ? before->previous : group->last;
    *(node->previous ? &node->previous->next : &group->first) = node;
    *(before ? &before->previous : &group->last) = node;
}

static void count_in(kerf_tree *tree, kerf_tree_node *node)
{
    node->views = KERF_LATEST;
    tree->node_count++;
    tree->brush_count += node->solid != NULL;
    tree->smooth_count += node->has_smooth;
    if (node->op == KERF_INTERSECT) {
        tree->intersect_count++;
        node->next_intersect = node->parent->group->first_intersect;
        node->parent->group->first_intersect = node;
    }
    for (kerf_tree_node *outer = node->parent; outer && node->solid && node->op == KERF_ADD;
         outer = outer->parent) {
        kerf_box_add(&outer->group->solid_box, &node->box);
    }
}

void kerf_tree_link(kerf_tree *tree, kerf_tree_node *node, kerf_tree_node *before)
{
    kerf_link_sibling(node, before);
    kerf_tree_node *const after = node_after(node), *const start =
                                                        after ? after->earlier : tree->latest;
    kerf_tree_node *last = start;
    uint64_t count = 0;
    for (kerf_tree_node *inner = node; inner; inner = kerf_tree_after(inner, node), count++) {
        count_in(tree, inner);
        inner->earlier = last;
        last = last->later = inner;
    }
    last->later = after;
    *(after ? &after->earlier : &tree->latest) = last;
    label_between(start, after, count);
    KERF_ASSERT(start->order < node->order);
}

void kerf_tree_unlink(kerf_tree *tree, kerf_tree_node *node)
{
    kerf_group *group = node->parent->group;
    KERF_ASSERT(!kerf_first_child(node));
    *(node->previous ? &node->previous->next : &group->first) = node->next;
    *(node->next ? &node->next->previous : &group->last) = node->previous;
    node->previous = node->next = NULL;
    node->views &= (uint8_t)~KERF_LATEST;
    tree->node_count--;
    tree->brush_count -= node->solid != NULL;
}

void kerf_tree_forget(kerf_tree *tree, const kerf_allocator *allocator, kerf_tree_node *node)
{
    KERF_ASSERT(node->views == 0);
    node->earlier->later = node->later;
    *(node->later ? &node->later->earlier : &tree->latest) = node->earlier;
    tree->smooth_count -= node->has_smooth;
    if (node->op == KERF_INTERSECT) {
        kerf_tree_node **link = &node->parent->group->first_intersect;
        while (*link != node) {
            link = &(*link)->next_intersect;
        }
        *link = node->next_intersect;
        tree->intersect_count--;
    }
    kerf_free_node(allocator, node);
}

void kerf_free_node(const kerf_allocator *allocator, kerf_tree_node *node)
{
    if (!node) {
        return;
    }
    if (!node->solid && node->group) {
        for (kerf_tree_node *child = node->group->first, *next; child; child = next) {
            next = child->next;
            kerf_free_node(allocator, child);
        }
        kerf_lattice_unshare(node->group->lattice);
        kerf_free(allocator, node->group, sizeof *node->group);
    }
    kerf_solid_unshare(allocator, node->solid);
    kerf_packed_desc_unshare(allocator, node->desc);
    kerf_free(allocator, node, sizeof *node);
}

uint32_t kerf_tree_depth(const kerf_tree_node *node)
{
    uint32_t depth = 0;
    for (; node->parent && node->parent->parent; node = node->parent) {
        depth++;
    }
    return depth;
}

uint32_t kerf_tree_height(const kerf_tree_node *node)
{
    uint32_t height = 0;
    for (const kerf_tree_node *child = kerf_first_child(node); child; child = child->next) {
        uint32_t below = kerf_tree_height(child);
        height = KERF_MAX(height, below);
    }
    return height + (node->solid == NULL);
}

/* ---- What a node means ---- */

kerf_box kerf_box_of_influence(const kerf_tree_node *node)
{
    kerf_box box = node->box;
    if (node->op == KERF_INTERSECT) {
        kerf_box_add(&box, &node->parent->group->solid_box);
    }
    return box;
}

bool kerf_only_cuts(const kerf_tree_node *node)
{
    return node->solid && node->op == KERF_SUBTRACT && !kerf_tree_is_negative(node->parent, NULL);
}

bool kerf_is_source(const kerf_tree_node *node)
{
    bool is_source = node->solid != NULL;
    for (; node && is_source; node = node->parent) {
        is_source = node->op == KERF_ADD;
    }
    return is_source;
}

double kerf_smooth_of(const kerf_tree_node *node)
{
    const kerf_tree_node *source = kerf_smooth_source(node);
    if (!source->has_smooth) {
        return 0;
    }
    kerf_brush_desc desc;
    kerf_unpack_desc(source->desc, &desc);
    return desc.smooth;
}

kerf_side kerf_shown_side(const kerf_tree_node *brush, const kerf_brush_desc *desc, uint32_t side,
                          const kerf_plane *face, bool is_reversed)
{
    kerf_side shown;
    if (kerf_has_mapping(desc, side)) {
        shown = desc->sides[side];
        kerf_carry_mapping(&desc->transform, &shown);
        for (const kerf_tree_node *group = brush->parent; group; group = group->parent) {
            if (group->group->is_moved) {
                kerf_carry_mapping_by(&group->group->frame, &shown);
            }
        }
    } else {
        shown = kerf_default_mapping(face, is_reversed);
    }
    shown.material = kerf_side_material(desc, side);
    return shown;
}
