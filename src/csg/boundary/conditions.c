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
 */
#include "csg/boundary/classify.h"

/* ---- Gathering ---- */

void kerf_classifier_release(kerf_classifier *classifier)
{
    KERF_RELEASE(classifier->allocator, &classifier->found);
    KERF_RELEASE(classifier->allocator, &classifier->neighbours);
    KERF_RELEASE(classifier->allocator, &classifier->items);
    KERF_RELEASE(classifier->allocator, &classifier->conditions);
}

static bool is_listed(const kerf_keyed *sorted, uint32_t count, const kerf_tree_node *node)
{
    for (; count > 1; count -= count / 2) {
        sorted += sorted[count / 2].key <= node->order ? count / 2 : 0;
    }
    return sorted->key == node->order;
}

/* The first `count` of the neighbours are those that were found. */
static bool add_distant_intersects(kerf_classifier *classifier, const kerf_tree_node *group,
                                   kerf_view view, uint32_t count)
{
    kerf_keyed_array *sorted = &classifier->neighbours;
    bool ok = true;
    for (kerf_tree_node *child = group->group->first_intersect; child && ok;
         child = child->next_intersect) {
        ok = !(child->views & view) || is_listed(sorted->items, count, child) ||
             KERF_PUSH(classifier->allocator, sorted, (kerf_keyed){child->order, .pointer = child});
    }
    return ok;
}

/* An intersecting child empties its group wherever it is not, so it needs an item even there. */
static bool add_placeholders(kerf_classifier *classifier, kerf_view view)
{
    kerf_keyed_array *sorted = &classifier->neighbours;
    const uint32_t count = sorted->count;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_tree_node *brush = sorted->items[i].pointer;
        /* A group that began before the previous brush holds that too, and has been seen. */
        for (const kerf_tree_node *group = brush->parent;
             group && (i == 0 || group->order > sorted->items[i - 1].key); group = group->parent) {
            if (!add_distant_intersects(classifier, group, view, count)) {
                return false;
            }
        }
    }
    return sorted->count == count || kerf_sort(classifier->allocator, sorted);
}

bool kerf_classifier_sort(kerf_classifier *classifier, const kerf_tree *tree, kerf_view view)
{
    const kerf_pointer_array *found = &classifier->found;
    kerf_keyed_array *sorted = &classifier->neighbours;
    if (!KERF_RESERVE(classifier->allocator, sorted, found->count)) {
        return false;
    }
    uint32_t intersects = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        kerf_tree_node *brush = found->items[i];
        sorted->items[i] = (kerf_keyed){brush->order, .pointer = brush};
        intersects += brush->op == KERF_INTERSECT;
    }
    sorted->count = found->count;
    return kerf_sort(classifier->allocator, sorted) &&
           (intersects == tree->intersect_count || add_placeholders(classifier, view)) &&
           KERF_RESERVE(classifier->allocator, &classifier->items, sorted->count) &&
           KERF_RESERVE(classifier->allocator, &classifier->conditions,
                        sorted->count + KERF_MAX_DEPTH + 1);
}

bool kerf_classifier_gather(kerf_classifier *classifier, const kerf_brushes *brushes,
                            kerf_view view, const kerf_sought *sought)
{
    return kerf_find_active(brushes, view, sought, &classifier->found) &&
           kerf_classifier_sort(classifier, &brushes->tree, view);
}

/* ---- Conditions ---- */

static void start(kerf_classifier *classifier)
{
    classifier->conditions.count = 0;
    classifier->decisive = KERF_NONE;
}

static inline void require(kerf_classifier *classifier, kerf_span items, bool wanted,
                           kerf_contact sides)
{
    KERF_ASSERT(classifier->conditions.count < classifier->conditions.capacity);
    kerf_condition *c = &classifier->conditions.items[classifier->conditions.count++];
    *c = (kerf_condition){items.node->box, items, wanted, (uint8_t)sides, false, KERF_NONE};
    for (uint32_t i = items.first; i < items.end && !items.node->solid; i++) {
        const kerf_tree_node *brush = kerf_neighbour(classifier, i);
        if (brush->op == KERF_ADD) {
            kerf_box_add(&c->box, &brush->box);
        }
    }
}

/* Requires that a group's first children together be solid, or be empty. For as long as the last of
 * them can only spoil that value, it becomes a condition of its own, which can be reordered. */
static void require_earlier(kerf_classifier *classifier, kerf_span earlier, bool wanted,
                            kerf_contact sides)
{
    uint32_t first_add = kerf_find_add(classifier, earlier);
    while (earlier.end > first_add) {
        kerf_span child = kerf_last_child(classifier, earlier);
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
    if (wanted || earlier.end > first_add) {
        require(classifier, earlier, wanted, sides);
    }
}

/* Requires that a group's later children leave its value as it is, and extends `group` over their
 * items. A child that adds takes over a face that it is flush with, so it matters on both sides.
 * The others matter only on the solid side. */
static void require_unchanged(kerf_classifier *classifier, kerf_span *group,
                              kerf_contact solid_side, bool minds_adds)
{
    const uint32_t count = classifier->neighbours.count;
    const kerf_tree_node *child;
    while (group->end < count &&
           (child = kerf_child_toward(group->node, kerf_neighbour(classifier, group->end))) !=
               NULL) {
        kerf_span items = {child, group->end, group->end + 1};
        while (!child->solid && items.end < count &&
               kerf_child_toward(child, kerf_neighbour(classifier, items.end))) {
            items.end++;
        }
        if (minds_adds || child->op != KERF_ADD) {
            require(classifier, items, child->op == KERF_INTERSECT,
                    child->op == KERF_ADD ? KERF_THROUGH : solid_side);
        }
        group->end = items.end;
    }
}

static kerf_span span_of(const kerf_classifier *classifier, const kerf_tree_node *brush)
{
    uint32_t index = 0;
    while (kerf_neighbour(classifier, index) != brush) {
        index++;
    }
    return (kerf_span){brush, index, index + 1};
}

/* For the parts of a face that bound the node `top`, which is the owner or holds it. Returns that
 * node's items, and gives the side on which it is solid. */
static inline kerf_span require_boundary_of(kerf_classifier *classifier,
                                            const kerf_tree_node *owner, const kerf_tree_node *top,
                                            kerf_contact *solid_side)
{
    kerf_span own = span_of(classifier, owner);
    *solid_side = KERF_BEHIND;
    while (own.node != top && own.node->parent) {
        const kerf_tree_node *group = own.node->parent;
        kerf_span earlier = {group, group->parent ? kerf_start_of(classifier, group, own.first) : 0,
                             own.first};
        kerf_contact empty_side = *solid_side ^ KERF_THROUGH;
        bool is_add = own.node->op == KERF_ADD;
        require_earlier(classifier, earlier, !is_add, is_add ? empty_side : KERF_THROUGH);
        *solid_side = own.node->op == KERF_SUBTRACT ? empty_side : *solid_side;
        own = (kerf_span){group, earlier.first, own.end};
        require_unchanged(classifier, &own, *solid_side, true);
    }
    return own;
}

void kerf_require_boundary(kerf_classifier *classifier, const kerf_tree_node *owner)
{
    kerf_contact solid_side;
    start(classifier);
    require_boundary_of(classifier, owner, NULL, &solid_side);
}

static void require_all_unchanged(kerf_classifier *classifier, const kerf_tree_node *owner,
                                  bool minds_adds)
{
    KERF_ASSERT(kerf_is_source(owner));
    for (kerf_span own = span_of(classifier, owner); own.node->parent;) {
        own.node = own.node->parent;
        require_unchanged(classifier, &own, KERF_BEHIND, minds_adds);
    }
}

void kerf_require_owned(kerf_classifier *classifier, const kerf_tree_node *owner)
{
    start(classifier);
    require_all_unchanged(classifier, owner, true);
}

void kerf_require_uncut(kerf_classifier *classifier, const kerf_tree_node *owner)
{
    start(classifier);
    require_all_unchanged(classifier, owner, false);
}

bool kerf_owns_behind(const kerf_tree_node *source, const kerf_tree_node *owner)
{
    const kerf_tree_node *child = kerf_child_apart(owner, source);
    return owner == source || kerf_tree_is_negative(owner, child) != (child->op == KERF_INTERSECT);
}

/* The volume is an intersection of the source and of each later child or its complement. The face
 * must bound one of those. The earlier ones must hold on both sides of it, and the later ones on
 * the volume's side. */
void kerf_require_owned_boundary(kerf_classifier *classifier, const kerf_tree_node *source,
                                 const kerf_tree_node *owner)
{
    const kerf_tree_node *child = kerf_child_apart(owner, source);
    const kerf_contact side = kerf_owns_behind(source, owner) ? KERF_BEHIND : KERF_IN_FRONT;
    start(classifier);
    require(classifier, span_of(classifier, source), true, KERF_THROUGH);
    require_all_unchanged(classifier, source, true);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < classifier->conditions.count; i++) {
        kerf_condition *c = &classifier->conditions.items[i];
        c->sides = (uint8_t)(c->items.node->order < child->order ? KERF_THROUGH : side);
        classifier->conditions.items[kept] = *c;
        kept += c->items.node != child;
    }
    classifier->conditions.count = kept;
    kerf_contact solid_side;
    require_boundary_of(classifier, owner, child, &solid_side);
}

void kerf_require_fill(kerf_classifier *classifier, const kerf_tree_node *root, bool is_solid)
{
    start(classifier);
    require_earlier(classifier, (kerf_span){root, 0, classifier->neighbours.count}, is_solid,
                    KERF_BEHIND);
}

void kerf_require_solid_before(kerf_classifier *classifier, const kerf_tree_node *node)
{
    const uint32_t end = kerf_start_of(classifier, node, classifier->neighbours.count);
    start(classifier);
    require_earlier(classifier,
                    (kerf_span){node->parent, kerf_start_of(classifier, node->parent, end), end},
                    true, KERF_BEHIND);
}
