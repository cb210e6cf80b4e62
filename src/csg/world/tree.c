/* Ids are slots with serial numbers, and free slots form a doubly linked list.
 *
 * To say which of two nodes comes first in constant time, the tree solves the order-maintenance
 * problem by list labelling. Each node has a 64-bit label that rises along the tree. A new node
 * takes a label between its neighbours'. When there is no room, a range of nodes around it is
 * spread out. */
#include "csg/world/tree.h"

#include "base/bits.h"
#include "csg/shapes/mapping.h"

/* Labels start in the middle of their range and a fixed step apart, so that inserting at either end
 * never has to change one. */
#define FIRST_ORDER ((uint64_t)1 << 62)
#define ORDER_STEP ((uint64_t)1 << 32)

void kerf_tree_start(kerf_tree *tree)
{
    *tree = (kerf_tree){.first_free = KERF_NONE};
    tree->root.desc.shape = KERF_GROUP;
}

kerf_tree_node *kerf_tree_find(const kerf_tree *tree, kerf_brush id)
{
    kerf_tree_node *node = id.slot < tree->slots.count ? tree->slots.items[id.slot].node : NULL;
    return node && node->id.serial == id.serial ? node : NULL;
}

static void claim_slot(kerf_tree *tree, uint32_t index)
{
    kerf_id_slot *slots = tree->slots.items, slot = slots[index];
    if (slot.next_free != KERF_NONE) {
        slots[slot.next_free].previous_free = slot.previous_free;
    }
    *(slot.previous_free == KERF_NONE ? &tree->first_free : &slots[slot.previous_free].next_free) =
        slot.next_free;
}

bool kerf_tree_assign_id(kerf_tree *tree, const kerf_allocator *allocator, kerf_tree_node *node)
{
    uint32_t slot = tree->first_free;
    if (slot != KERF_NONE) {
        claim_slot(tree, slot);
    } else if (KERF_RESERVE(allocator, &tree->slots, tree->slots.count + 1)) {
        slot = tree->slots.count++;
    } else {
        return false;
    }
    /* Serials count across all slots, so that a slot can be given up and still never repeat. */
    tree->last_serial = tree->last_serial == UINT32_MAX ? 1 : tree->last_serial + 1;
    tree->slots.items[slot].node = node;
    tree->node_count++;
    node->id = (kerf_brush){slot, tree->last_serial};
    uint64_t bits = kerf_mix(tree->last_serial);
    node->bloom_bits = (uint64_t)1 << (bits & 63) | (uint64_t)1 << (bits >> 6 & 63);
    return true;
}

void kerf_tree_release_id(kerf_tree *tree, const kerf_allocator *allocator,
                          const kerf_tree_node *node)
{
    KERF_ASSERT(kerf_tree_find(tree, node->id) == node);
    kerf_id_slot *slots = tree->slots.items;
    slots[node->id.slot] = (kerf_id_slot){NULL, KERF_NONE, tree->first_free};
    if (tree->first_free != KERF_NONE) {
        slots[tree->first_free].previous_free = node->id.slot;
    }
    tree->first_free = node->id.slot;
    tree->node_count--;
    while (tree->slots.count > 0 && !slots[tree->slots.count - 1].node) {
        claim_slot(tree, --tree->slots.count);
    }
    KERF_TRIM(allocator, &tree->slots, tree->slots.count);
}

static kerf_tree_node *last_within(kerf_tree_node *node)
{
    while (node->last) {
        node = node->last;
    }
    return node;
}

static kerf_tree_node *node_before(const kerf_tree_node *node)
{
    return node->previous ? last_within(node->previous) : node->parent;
}

/* Labels the `count` nodes between two others. Where they do not fit with room to spare, it takes
 * in twice as many neighbours, which keeps the mean cost logarithmic. */
static void label_between(kerf_tree_node *before, kerf_tree_node *after, uint64_t count)
{
    while ((before->parent || after) &&
           ((after ? after->order : UINT64_MAX) - before->order) / (count + 1) <= count) {
        for (uint64_t i = count; i > 0; i--) {
            count += (uint64_t)(before->parent != NULL) + (after != NULL);
            before = before->parent ? node_before(before) : before;
            after = after ? kerf_tree_after(after, NULL) : NULL;
        }
    }
    uint64_t order = before->parent || after ? before->order : FIRST_ORDER;
    uint64_t step = ((after ? after->order : UINT64_MAX) - order) / (count + 1);
    step = KERF_MIN(step, ORDER_STEP);
    KERF_ASSERT(step > 0);
    if (!before->parent && after) {
        order = after->order - step * (count + 1);
    }
    for (kerf_tree_node *node = kerf_tree_after(before, NULL); node != after;
         node = kerf_tree_after(node, NULL)) {
        node->order = order += step;
    }
}

void kerf_tree_link(kerf_tree *tree, kerf_tree_node *node, kerf_tree_node *parent,
                    kerf_tree_node *before)
{
    KERF_ASSERT(!parent->solid);
    KERF_ASSERT(!before || before->parent == parent);
    node->parent = parent;
    node->next = before;
    node->previous = before ? before->previous : parent->last;
    *(node->previous ? &node->previous->next : &parent->first) = node;
    *(before ? &before->previous : &parent->last) = node;
    if (node->op == KERF_INTERSECT) {
        node->previous_intersect = NULL;
        node->next_intersect = parent->first_intersect;
        if (node->next_intersect) {
            node->next_intersect->previous_intersect = node;
        }
        parent->first_intersect = node;
    }
    uint64_t count = 0;
    for (const kerf_tree_node *inner = node; inner; inner = kerf_tree_after(inner, node)) {
        count++;
        tree->brush_count += inner->solid != NULL;
        tree->intersect_count += inner->op == KERF_INTERSECT;
        tree->smooth_count += inner->desc.smooth > 0;
    }
    label_between(node_before(node), kerf_tree_after(last_within(node), NULL), count);
    KERF_ASSERT(node_before(node)->order < node->order);
}

void kerf_tree_unlink(kerf_tree *tree, kerf_tree_node *node)
{
    kerf_tree_node *parent = node->parent;
    *(node->previous ? &node->previous->next : &parent->first) = node->next;
    *(node->next ? &node->next->previous : &parent->last) = node->previous;
    if (node->op == KERF_INTERSECT) {
        kerf_tree_node *previous = node->previous_intersect, *next = node->next_intersect;
        *(previous ? &previous->next_intersect : &parent->first_intersect) = next;
        if (next) {
            next->previous_intersect = previous;
        }
    }
    for (const kerf_tree_node *inner = node; inner; inner = kerf_tree_after(inner, node)) {
        tree->brush_count -= inner->solid != NULL;
        tree->intersect_count -= inner->op == KERF_INTERSECT;
        tree->smooth_count -= inner->desc.smooth > 0;
    }
}

bool kerf_tree_is_negative(const kerf_tree_node *node, const kerf_tree_node *top)
{
    bool negative = false;
    for (; node != top; node = node->parent) {
        negative ^= node->op == KERF_SUBTRACT;
    }
    return negative;
}

kerf_box kerf_box_of_influence(const kerf_tree_node *node)
{
    kerf_box box = node->box;
    for (const kerf_tree_node *earlier = node->parent;
         node->op == KERF_INTERSECT && earlier && earlier != node;
         earlier = kerf_tree_after(earlier, NULL)) {
        kerf_box_add(&box, &earlier->box);
    }
    return box;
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
    for (const kerf_tree_node *child = node->first; child; child = child->next) {
        uint32_t below = kerf_tree_height(child);
        height = KERF_MAX(height, below);
    }
    return height + (node->solid == NULL);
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

kerf_side kerf_shown_side(const kerf_tree_node *brush, uint32_t side, bool is_reversed)
{
    kerf_side shown;
    if (kerf_has_mapping(&brush->desc, side)) {
        shown = brush->desc.sides[side];
        for (const kerf_tree_node *node = brush; node->parent; node = node->parent) {
            kerf_carry_mapping(&node->desc.transform, &shown);
        }
    } else {
        shown = kerf_default_mapping(&brush->solid->planes[side], is_reversed);
    }
    shown.material = kerf_side_material(&brush->desc, side);
    return shown;
}
