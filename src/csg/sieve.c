#include "csg/sieve.h"

enum { UNKNOWN_CONTACT = KERF_THROUGH + 1 };

/* Consecutive items: those within a node, or within the first children of a group. */
typedef struct span {
    const kerf_node *node;
    uint32_t first, end;
} span;

static bool add_distant_intersects(kerf_sieve *sieve, const kerf_node *group,
                                   kerf_keyed_array *brushes, const kerf_box *box)
{
    bool ok = true;
    for (kerf_node *child = group->first_intersect; child && ok; child = child->next_intersect) {
        ok = kerf_box_overlaps(&child->box, box) ||
             KERF_PUSH(sieve->allocator, brushes, (kerf_keyed){child->order, .pointer = child});
    }
    return ok;
}

/* An intersecting child empties its group wherever it is not, so it needs an item even there. */
static bool add_placeholders(kerf_sieve *sieve, kerf_keyed_array *brushes, const kerf_box *box)
{
    uint32_t count = brushes->count;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_node *brush = brushes->items[i].pointer;
        /* A group that began before the previous brush holds that too, and has been seen. */
        for (const kerf_node *group = brush->parent;
             group && (i == 0 || group->order > brushes->items[i - 1].key); group = group->parent) {
            if (!add_distant_intersects(sieve, group, brushes, box)) {
                return false;
            }
        }
    }
    return brushes->count == count || kerf_sort(sieve->allocator, brushes);
}

bool kerf_sieve_prepare(kerf_sieve *sieve, const kerf_tree *tree, kerf_keyed_array *brushes,
                        const kerf_box *box)
{
    return kerf_sort(sieve->allocator, brushes) &&
           (tree->intersect_count == 0 || add_placeholders(sieve, brushes, box)) &&
           KERF_RESERVE(sieve->allocator, &sieve->items, brushes->count);
}

uint32_t kerf_sieve_load(kerf_sieve *sieve, const kerf_keyed_array *brushes, const kerf_box *box)
{
    kerf_sieve_item *item = sieve->items.items;
    uint32_t overlapping = 0;
    for (uint32_t i = 0, count = brushes->count; i < count; i++) {
        const kerf_node *node = brushes->items[i].pointer;
        bool overlaps = kerf_box_overlaps(&node->box, box);
        *item = (kerf_sieve_item){node, KERF_NONE, overlaps * UNKNOWN_CONTACT};
        item += overlaps | (node->op == KERF_INTERSECT);
        overlapping += overlaps;
    }
    sieve->items.count = (uint32_t)(item - sieve->items.items);
    sieve->shapers = 0;
    sieve->clipped = 0;
    return overlapping;
}

static const kerf_node *node_at(const kerf_sieve *sieve, uint32_t index)
{
    return sieve->items.items[index].node;
}

static bool reaches(kerf_sieve *sieve, kerf_sieve_item *item)
{
    if (item->contact == UNKNOWN_CONTACT) {
        item->contact = sieve->face
                            ? kerf_solid_contact(item->node->solid, sieve->face, &item->flush_side)
                            : KERF_THROUGH;
        sieve->clipped += item->contact != KERF_APART;
    }
    sieve->met_flush |= item->flush_side != KERF_NONE;
    return (item->contact & sieve->side) != 0;
}

static void pour(kerf_sieve *sieve, uint32_t pieces, uint32_t *list)
{
    if (list && *list == KERF_NONE) {
        *list = pieces;
    } else if (pieces != KERF_NONE) {
        sieve->divide(sieve->user, NULL, KERF_NONE, pieces, NULL, list);
    }
}

static void sift_brush(kerf_sieve *sieve, kerf_sieve_item *item, uint32_t pieces, uint32_t *inside,
                       uint32_t *outside)
{
    const kerf_node *brush = item->node;
    uint32_t outcome = KERF_SOME_OUTSIDE;
    if (reaches(sieve, item)) {
        outcome =
            sieve->divide(sieve->user, brush->solid, item->flush_side, pieces, inside, outside);
    } else {
        pour(sieve, pieces, outside);
    }
    uint32_t as_if_absent = brush->op == KERF_INTERSECT ? KERF_SOME_INSIDE : KERF_SOME_OUTSIDE;
    sieve->shapers |= (uint64_t)(outcome != as_if_absent) << brush->mark;
}

/* The first item from `first` on that is an adding brush, or `end`. */
static uint32_t find_add(const kerf_sieve *sieve, uint32_t first, uint32_t end)
{
    while (first < end && node_at(sieve, first)->op != KERF_ADD) {
        first++;
    }
    return first;
}

/* Goes back from an item within a node to the first such. */
static uint32_t start_of(const kerf_sieve *sieve, const kerf_node *node, uint32_t index)
{
    while (index > 0 && node_at(sieve, index - 1)->order >= node->order) {
        index--;
    }
    return index;
}

/* Last to first: the last child to hold a piece, or for an intersect not to, decides it. */
static void sift(kerf_sieve *sieve, span group, uint32_t pieces, uint32_t *inside,
                 uint32_t *outside)
{
    if (group.node->solid) {
        sift_brush(sieve, &sieve->items.items[group.first], pieces, inside, outside);
        return;
    }
    uint32_t first_add = find_add(sieve, group.first, group.end);
    for (uint32_t end = group.end; end > first_add && pieces != KERF_NONE;) {
        const kerf_node *child = kerf_child_toward(group.node, node_at(sieve, end - 1));
        span items = {child, child->solid ? end - 1 : start_of(sieve, child, end - 1), end};
        uint32_t undecided = KERF_NONE;
        if (child->op == KERF_INTERSECT) {
            sift(sieve, items, pieces, &undecided, outside);
        } else {
            sift(sieve, items, pieces, child->op == KERF_ADD ? inside : outside, &undecided);
        }
        pieces = undecided;
        end = items.first;
    }
    pour(sieve, pieces, outside);
}

/* Keeps the pieces where the span's value is the one wanted, on each of the sides given. */
static uint32_t keep(kerf_sieve *sieve, span items, bool wanted, kerf_contact sides,
                     uint32_t pieces)
{
    sieve->side = sides == KERF_THROUGH ? KERF_IN_FRONT : sides;
    sieve->met_flush = false;
    uint32_t kept = KERF_NONE;
    sift(sieve, items, pieces, wanted ? &kept : NULL, wanted ? NULL : &kept);
    bool again = sides == KERF_THROUGH && sieve->met_flush && kept != KERF_NONE;
    return again ? keep(sieve, items, wanted, KERF_BEHIND, kept) : kept;
}

/* A cutter shows only within what precedes it. Where that comes from one brush, as it mostly does,
 * clipping to it first saves dividing all that sticks out. */
static uint32_t keep_within(kerf_sieve *sieve, span earlier, uint32_t pieces)
{
    uint32_t add = find_add(sieve, earlier.first, earlier.end);
    if (add + 1 < earlier.end && find_add(sieve, add + 1, earlier.end) == earlier.end) {
        pieces = keep(sieve, (span){node_at(sieve, add), add, add + 1}, true, KERF_THROUGH, pieces);
    }
    return pieces == KERF_NONE ? pieces : keep(sieve, earlier, true, KERF_THROUGH, pieces);
}

/* Keeps what a group's later children leave as it is, and extends `group` over their items. An add
 * takes over a face that it is flush with; the others matter on the solid side alone. */
static uint32_t keep_unchanged(kerf_sieve *sieve, span *group, kerf_contact solid_side,
                               uint32_t pieces)
{
    const kerf_node *child;
    while (pieces != KERF_NONE && group->end < sieve->items.count &&
           (child = kerf_child_toward(group->node, node_at(sieve, group->end))) != NULL) {
        span items = {child, group->end, group->end + 1};
        while (!child->solid && items.end < sieve->items.count &&
               kerf_child_toward(child, node_at(sieve, items.end))) {
            items.end++;
        }
        kerf_contact sides = child->op == KERF_ADD ? KERF_THROUGH : solid_side;
        pieces = keep(sieve, items, child->op == KERF_INTERSECT, sides, pieces);
        group->end = items.end;
    }
    return pieces;
}

static span span_of(const kerf_sieve *sieve, const kerf_node *brush)
{
    uint32_t index = 0;
    while (node_at(sieve, index) != brush) {
        index++;
    }
    return (span){brush, index, index + 1};
}

uint32_t kerf_sieve_shown(kerf_sieve *sieve, const kerf_node *owner, uint32_t pieces)
{
    kerf_contact solid_side = KERF_BEHIND;
    for (span own = span_of(sieve, owner); own.node->parent && pieces != KERF_NONE;) {
        const kerf_node *group = own.node->parent;
        span earlier = {group, group->parent ? start_of(sieve, group, own.first) : 0, own.first};
        kerf_contact empty_side = solid_side ^ KERF_THROUGH;
        if (own.node->op == KERF_ADD) {
            pieces = keep(sieve, earlier, false, empty_side, pieces);
        } else {
            pieces = keep_within(sieve, earlier, pieces);
        }
        solid_side = own.node->op == KERF_SUBTRACT ? empty_side : solid_side;
        own = (span){group, earlier.first, own.end};
        pieces = keep_unchanged(sieve, &own, solid_side, pieces);
    }
    return pieces;
}
