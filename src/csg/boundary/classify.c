/* Set-membership classification against the active zone of a brush.
 *
 * A point on a brush's side is on the solid's boundary if the tree is solid just on one side of it
 * and empty just on the other. That is so where the brush itself decides the tree's value.
 * Rossignac and Voelcker call that region the brush's active zone, and show that it is an
 * intersection of nodes of the tree ("Active zones in CSG for accelerating boundary evaluation,
 * redundancy elimination, interference detection, and shading algorithms", ACM Transactions on
 * Graphics 8, 1989).
 *
 * So the classifier walks from the brush up to the root, and collects conditions in each group:
 *
 *   - If the node adds, what precedes it must be empty on the node's outer side.
 *   - If it subtracts or intersects, what precedes it must be solid on both sides.
 *   - Each later child must leave the value alone: the piece must be outside a child that adds or
 *     subtracts, and inside one that intersects.
 *
 * A piece is kept if it meets every condition. They can be tested in any order, so those that seem
 * likely to discard the most go first. A condition on a group is tested by going through its
 * children from last to first, since the last child that holds a piece decides it.
 *
 * Coplanar sides need no tolerance. A brush with a side in the face's own plane counts as present
 * only in front of the face or only behind it, and each condition says which of the two it is
 * about. The rules above leave exactly one of several coplanar sides showing. */
#include "csg/boundary/classify.h"

#include "base/bits.h"
#include "csg/model/winding.h"
#include "csg/shapes/snap.h"

enum { UNKNOWN_CONTACT = KERF_THROUGH + 1, STRIDE = 8 };

/* With no more than this, finding a good order costs more than it saves. */
enum { FEW_ITEMS = 4 };

/* Consecutive items: those within a node, or within the first children of a group. */
typedef struct span {
    const kerf_tree_node *node;
    uint32_t first, end;
} span;

/* A condition: a span must be solid, or must be empty, on some sides of the face. */
struct kerf_condition {
    span items;
    bool wanted;
    kerf_contact sides;
    uint32_t next; /* of the same rank */
};

void kerf_classifier_release(kerf_classifier *classifier)
{
    KERF_RELEASE(classifier->allocator, &classifier->found);
    KERF_RELEASE(classifier->allocator, &classifier->neighbours);
    KERF_RELEASE(classifier->allocator, &classifier->items);
    KERF_RELEASE(classifier->allocator, &classifier->conditions);
}

static bool add_distant_intersects(kerf_classifier *classifier, const kerf_tree_node *group,
                                   kerf_keyed_array *brushes, const kerf_box *box)
{
    bool ok = true;
    for (kerf_tree_node *child = group->first_intersect; child && ok;
         child = child->next_intersect) {
        ok =
            kerf_box_overlaps(&child->box, box) ||
            KERF_PUSH(classifier->allocator, brushes, (kerf_keyed){child->order, .pointer = child});
    }
    return ok;
}

/* An intersecting child empties its group wherever it is not, so it needs an item even there. */
static bool add_placeholders(kerf_classifier *classifier, kerf_keyed_array *brushes,
                             const kerf_box *box)
{
    uint32_t count = brushes->count;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_tree_node *brush = brushes->items[i].pointer;
        /* A group that began before the previous brush holds that too, and has been seen. */
        for (const kerf_tree_node *group = brush->parent;
             group && (i == 0 || group->order > brushes->items[i - 1].key); group = group->parent) {
            if (!add_distant_intersects(classifier, group, brushes, box)) {
                return false;
            }
        }
    }
    return brushes->count == count || kerf_sort(classifier->allocator, brushes);
}

bool kerf_classifier_gather(kerf_classifier *classifier, const kerf_brushes *brushes,
                            const kerf_box *box, bool with_redundant)
{
    kerf_pointer_array *found = &classifier->found;
    kerf_keyed_array *sorted = &classifier->neighbours;
    if (!kerf_index_find(&brushes->index, box, found) ||
        (with_redundant && !kerf_index_find_more(&brushes->redundant, box, found)) ||
        !KERF_RESERVE(classifier->allocator, sorted, found->count)) {
        return false;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        kerf_tree_node *brush = found->items[i];
        sorted->items[i] = (kerf_keyed){brush->order, .pointer = brush};
    }
    sorted->count = found->count;
    return kerf_sort(classifier->allocator, sorted) &&
           (brushes->tree.intersect_count == 0 || add_placeholders(classifier, sorted, box)) &&
           KERF_RESERVE(classifier->allocator, &classifier->items, sorted->count) &&
           KERF_RESERVE(classifier->allocator, &classifier->conditions,
                        sorted->count + KERF_MAX_DEPTH + 1);
}

uint32_t kerf_classifier_load(kerf_classifier *classifier, const kerf_box *box)
{
    const kerf_keyed_array *brushes = &classifier->neighbours;
    kerf_classifier_item *item = classifier->items.items;
    uint32_t overlapping = 0;
    for (uint32_t i = 0, count = brushes->count; i < count; i++) {
        const kerf_tree_node *node = brushes->items[i].pointer;
        bool overlaps = kerf_box_overlaps(&node->box, box);
        *item = (kerf_classifier_item){node, KERF_NONE, overlaps * UNKNOWN_CONTACT};
        item += overlaps | (node->op == KERF_INTERSECT);
        overlapping += overlaps;
    }
    classifier->items.count = (uint32_t)(item - classifier->items.items);
    classifier->box = box;
    classifier->dependencies = 0;
    classifier->depends_on_moving = false;
    classifier->clipped = 0;
    return overlapping;
}

static const kerf_tree_node *node_at(const kerf_classifier *classifier, uint32_t index)
{
    KERF_ASSERT(index < classifier->items.count);
    return classifier->items.items[index].node;
}

static bool reaches(kerf_classifier *classifier, kerf_classifier_item *item)
{
    if (item->contact == UNKNOWN_CONTACT) {
        item->contact = classifier->face ? kerf_solid_contact(item->node->solid, classifier->face,
                                                              &item->flush_side)
                                         : KERF_THROUGH;
        classifier->clipped += item->contact != KERF_APART;
    }
    classifier->met_flush |= item->flush_side != KERF_NONE;
    return (item->contact & classifier->side) != 0;
}

static void move_all(kerf_classifier *classifier, uint32_t pieces, uint32_t *list)
{
    if (list && *list == KERF_NONE) {
        *list = pieces;
    } else if (pieces != KERF_NONE) {
        classifier->divide(classifier->user, NULL, KERF_NONE, pieces, NULL, list);
    }
}

static void classify_by_brush(kerf_classifier *classifier, kerf_classifier_item *item,
                              uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    const kerf_tree_node *brush = item->node;
    uint32_t outcome = KERF_SOME_OUTSIDE;
    if (!reaches(classifier, item)) {
        move_all(classifier, pieces, outside);
    } else if (brush->is_model && classifier->face) {
        outcome = classifier->divide_beside(classifier->beside_user, brush->solid->placement,
                                            classifier->side, pieces, inside, outside);
        classifier->met_flush |= (outcome & KERF_SOME_FLUSH) != 0;
        outcome &= ~(uint32_t)KERF_SOME_FLUSH;
    } else {
        outcome = classifier->divide(classifier->user, brush->solid, item->flush_side, pieces,
                                     inside, outside);
    }
    uint32_t as_if_absent = brush->op == KERF_INTERSECT ? KERF_SOME_INSIDE : KERF_SOME_OUTSIDE;
    if (outcome != as_if_absent) {
        classifier->dependencies |= brush->bloom_bits;
        classifier->depends_on_moving |= brush == classifier->moving;
    }
}

/* The first item from `first` on that is an adding brush, or `end`. */
static uint32_t find_add(const kerf_classifier *classifier, uint32_t first, uint32_t end)
{
    while (first < end && node_at(classifier, first)->op != KERF_ADD) {
        first++;
    }
    return first;
}

bool kerf_classifier_has_solid(const kerf_classifier *classifier)
{
    return find_add(classifier, 0, classifier->items.count) < classifier->items.count;
}

/* Goes back from an item within a node to the first such. */
static uint32_t start_of(const kerf_classifier *classifier, const kerf_tree_node *node,
                         uint32_t index)
{
    while (index > 0 && node_at(classifier, index - 1)->order >= node->order) {
        index--;
    }
    return index;
}

static span last_child(const kerf_classifier *classifier, span group)
{
    uint32_t last = group.end - 1;
    const kerf_tree_node *child = kerf_child_toward(group.node, node_at(classifier, last));
    return (span){child, child->solid ? last : start_of(classifier, child, last), group.end};
}

/* Divides pieces into those inside a span and those outside it. The last child that holds a piece
 * decides it, as does the last intersect that does not hold it. */
static void classify_by_span(kerf_classifier *classifier, span group, uint32_t pieces,
                             uint32_t *inside, uint32_t *outside)
{
    if (group.node->solid) {
        classify_by_brush(classifier, &classifier->items.items[group.first], pieces, inside,
                          outside);
        return;
    }
    uint32_t first_add = find_add(classifier, group.first, group.end);
    while (group.end > first_add && pieces != KERF_NONE) {
        span items = last_child(classifier, group);
        const kerf_tree_node *child = items.node;
        uint32_t undecided = KERF_NONE;
        if (child->op == KERF_INTERSECT) {
            classify_by_span(classifier, items, pieces, &undecided, outside);
        } else {
            classify_by_span(classifier, items, pieces, child->op == KERF_ADD ? inside : outside,
                             &undecided);
        }
        pieces = undecided;
        group.end = items.first;
    }
    move_all(classifier, pieces, outside);
}

/* ---- Conditions ---- */

static uint32_t keep_on_side(kerf_classifier *classifier, const kerf_condition *c,
                             kerf_contact side, uint32_t pieces)
{
    uint32_t kept = KERF_NONE;
    classifier->side = side;
    classifier->met_flush = false;
    classify_by_span(classifier, c->items, pieces, c->wanted ? &kept : NULL,
                     c->wanted ? NULL : &kept);
    return kept;
}

/* Keeps the pieces that meet the condition. */
static uint32_t keep(kerf_classifier *classifier, const kerf_condition *c, uint32_t pieces)
{
    const kerf_tree_node *node = c->items.node;
    if (c->sides != KERF_THROUGH || (node->solid && !c->wanted && !node->is_model)) {
        return keep_on_side(classifier, c, c->sides, pieces);
    }
    pieces = keep_on_side(classifier, c, KERF_IN_FRONT, pieces);
    return classifier->met_flush && pieces != KERF_NONE
               ? keep_on_side(classifier, c, KERF_BEHIND, pieces)
               : pieces;
}

/* The order of conditions does not change the result, only the work. Those that keep the inside of
 * a brush never make more pieces, and are met at once. */
static inline void require(kerf_classifier *classifier, span items, bool wanted, kerf_contact sides)
{
    KERF_ASSERT(classifier->conditions.count < classifier->conditions.capacity);
    kerf_condition *conditions = classifier->conditions.items,
                   *c = &conditions[classifier->conditions.count];
    *c = (kerf_condition){items, wanted, sides, KERF_NONE};
    const kerf_tree_node *brush = items.node;
    bool is_moving = brush == classifier->moving && (!wanted || brush->op == KERF_INTERSECT);
    bool keeps_inside = wanted && brush->solid && !is_moving;
    /* Of a long run of those, a few that are far apart go first. Neighbours in the order tend to be
     * alike, and each would shave off only a sliver. */
    if (keeps_inside && (items.first % STRIDE == 0 || brush->op == KERF_ADD)) {
        classifier->pieces = keep(classifier, c, classifier->pieces);
        return;
    }
    /* The rest wait in buckets, by how much of the pieces their boxes cover. Rank 0 goes first. */
    uint32_t rank = KERF_RANKS - 2;
    if (is_moving || keeps_inside || !brush->solid) {
        rank = is_moving ? KERF_RANKS - 1 : 0;
    } else if (classifier->items.count > FEW_ITEMS) {
        rank -= (uint32_t)(kerf_box_share(classifier->box, &brush->box) * (KERF_RANKS - 2.01f));
    }
    KERF_ASSERT(rank < KERF_RANKS);
    uint32_t *link = classifier->ranks_in_use >> rank & 1
                         ? &conditions[classifier->last_of_rank[rank]].next
                         : &classifier->first_of_rank[rank];
    *link = classifier->last_of_rank[rank] = classifier->conditions.count++;
    classifier->ranks_in_use |= (uint64_t)1 << rank;
}

static uint32_t keep_required(kerf_classifier *classifier)
{
    uint32_t pieces = classifier->pieces;
    const kerf_condition *conditions = classifier->conditions.items;
    for (uint64_t ranks = classifier->ranks_in_use; ranks && pieces != KERF_NONE;
         ranks &= ranks - 1) {
        uint32_t i = classifier->first_of_rank[kerf_lowest_bit(ranks)];
        for (; i != KERF_NONE && pieces != KERF_NONE; i = conditions[i].next) {
            pieces = keep(classifier, &conditions[i], pieces);
        }
    }
    classifier->ranks_in_use = classifier->conditions.count = 0;
    return pieces;
}

/* Requires that a group's first children together be solid, or be empty. For as long as the last of
 * them can only spoil that value, it becomes a condition of its own, which can be reordered. */
static void require_earlier(kerf_classifier *classifier, span earlier, bool wanted,
                            kerf_contact sides)
{
    uint32_t first_add = find_add(classifier, earlier.first, earlier.end);
    while (earlier.end > first_add && classifier->pieces != KERF_NONE) {
        span child = last_child(classifier, earlier);
        bool is_add = child.node->op == KERF_ADD;
        if (is_add == wanted && !(is_add && child.first <= first_add)) {
            break;
        }
        require(classifier, child, wanted && child.node->op != KERF_SUBTRACT, sides);
        if (child.first <= first_add && is_add) {
            return;
        }
        earlier.end = child.first;
    }
    if ((wanted || earlier.end > first_add) && classifier->pieces != KERF_NONE) {
        require(classifier, earlier, wanted, sides);
    }
}

/* Requires that a group's later children leave its value as it is, and extends `group` over their
 * items. A child that adds takes over a face that it is flush with, so it matters on both sides.
 * The others matter only on the solid side. */
static void require_unchanged(kerf_classifier *classifier, span *group, kerf_contact solid_side,
                              bool minds_adds)
{
    const kerf_tree_node *child;
    while (group->end < classifier->items.count && classifier->pieces != KERF_NONE &&
           (child = kerf_child_toward(group->node, node_at(classifier, group->end))) != NULL) {
        span items = {child, group->end, group->end + 1};
        while (!child->solid && items.end < classifier->items.count &&
               kerf_child_toward(child, node_at(classifier, items.end))) {
            items.end++;
        }
        if (minds_adds || child->op != KERF_ADD) {
            require(classifier, items, child->op == KERF_INTERSECT,
                    child->op == KERF_ADD ? KERF_THROUGH : solid_side);
        }
        group->end = items.end;
    }
}

static span span_of(const kerf_classifier *classifier, const kerf_tree_node *brush)
{
    uint32_t index = 0;
    while (node_at(classifier, index) != brush) {
        index++;
    }
    return (span){brush, index, index + 1};
}

uint32_t kerf_keep_boundary(kerf_classifier *classifier, const kerf_tree_node *owner,
                            uint32_t pieces)
{
    kerf_contact solid_side = KERF_BEHIND;
    classifier->pieces = pieces;
    for (span own = span_of(classifier, owner);
         own.node->parent && classifier->pieces != KERF_NONE;) {
        const kerf_tree_node *group = own.node->parent;
        span earlier = {group, group->parent ? start_of(classifier, group, own.first) : 0,
                        own.first};
        kerf_contact empty_side = solid_side ^ KERF_THROUGH;
        bool is_add = own.node->op == KERF_ADD;
        require_earlier(classifier, earlier, !is_add, is_add ? empty_side : KERF_THROUGH);
        solid_side = own.node->op == KERF_SUBTRACT ? empty_side : solid_side;
        own = (span){group, earlier.first, own.end};
        require_unchanged(classifier, &own, solid_side, true);
    }
    return keep_required(classifier);
}

static uint32_t keep_unchanged(kerf_classifier *classifier, const kerf_tree_node *owner,
                               uint32_t pieces, bool minds_adds)
{
    KERF_ASSERT(kerf_is_source(owner));
    classifier->pieces = pieces;
    for (span own = span_of(classifier, owner);
         own.node->parent && classifier->pieces != KERF_NONE;) {
        own.node = own.node->parent;
        require_unchanged(classifier, &own, KERF_BEHIND, minds_adds);
    }
    return keep_required(classifier);
}

uint32_t kerf_keep_owned(kerf_classifier *classifier, const kerf_tree_node *owner, uint32_t pieces)
{
    return keep_unchanged(classifier, owner, pieces, true);
}

uint32_t kerf_keep_uncut(kerf_classifier *classifier, const kerf_tree_node *owner, uint32_t pieces)
{
    return keep_unchanged(classifier, owner, pieces, false);
}

uint32_t kerf_keep_where(kerf_classifier *classifier, const kerf_tree_node *root, bool is_solid,
                         uint32_t pieces)
{
    classifier->pieces = pieces;
    require_earlier(classifier, (span){root, 0, classifier->items.count}, is_solid, KERF_BEHIND);
    return keep_required(classifier);
}

uint32_t kerf_keep_solid_before(kerf_classifier *classifier, const kerf_tree_node *node,
                                uint32_t pieces)
{
    uint32_t end = start_of(classifier, node, classifier->items.count);
    classifier->pieces = pieces;
    require_earlier(classifier, (span){node->parent, start_of(classifier, node->parent, end), end},
                    true, KERF_BEHIND);
    return keep_required(classifier);
}

static bool is_in_model(const kerf_placement *placement, const int64_t at[3])
{
    kerf_plane planes[4][3];
    kerf_point points[4];
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            planes[i][k] = kerf_plane_across(k, at[k] + (i == k + 1));
        }
        kerf_point_make(&points[i], &planes[i][0], &planes[i][1], &planes[i][2]);
    }
    return kerf_winding_at(placement, &(kerf_probe){points, sizeof *points, .count = 4}) > 0;
}

uint32_t kerf_divide_point(void *user, const kerf_solid *solid, uint32_t flush_side,
                           uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_side;
    const int64_t *at = ((const kerf_grid_point *)user)->at;
    bool is_inside = solid != NULL;
    for (uint32_t i = 0; is_inside && i < solid->side_count; i++) {
        const int32_t *n = solid->planes[i].normal;
        int64_t height = kerf_grid_height(&solid->planes[i], at);
        is_inside = (height != 0 ? height : n[0] != 0 ? n[0] : n[1] != 0 ? n[1] : n[2]) < 0;
    }
    is_inside = is_inside && (!solid->placement || is_in_model(solid->placement, at));
    return kerf_put_single(is_inside, pieces, inside, outside);
}
