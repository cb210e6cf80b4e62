/* Prunes a CSG tree to a region, and copies what is left.
 *
 * Within the region, a brush that does not touch it is the empty set, and one that holds it is
 * everything. So the first kind is left out if it adds or subtracts, and if it intersects, it
 * empties all that precedes it in its group. The second kind is left out if it intersects. So is a
 * cutter with nothing before it, and a group with nothing in it.
 *
 * A brush that only touches the region is kept, since a face of it may show there. Each brush is
 * copied by its description, into copies of its groups, and so snaps to the same planes. Nothing is
 * wrapped in a new group, so a copy of a copy is no deeper than the first. */
#include "csg/body/copy.h"

/* Redundant cutters are gathered too. Which are known to be so depends on when the world was
 * updated, and a body must not. */
bool kerf_gather_near(kerf_classifier *near, const kerf_brushes *brushes,
                      const kerf_selector *selector)
{
    const kerf_box box = kerf_box_grown(kerf_selector_box(selector), 1);
    return kerf_find_brushes(brushes, KERF_LATEST, &(kerf_sought){.box = &box}, &near->found) &&
           kerf_classifier_sort(near, &brushes->tree, KERF_LATEST);
}

/* Of a group of the copy. NULL if it is empty. */
static const kerf_tree_node *first_in(const kerf_copy *copy, kerf_brush group)
{
    const kerf_tree *tree = &copy->to->brushes->tree;
    return kerf_first_child(kerf_brush_is_none(group) ? &tree->root : kerf_tree_find(tree, group));
}

static kerf_status copy_children(const kerf_copy *copy, kerf_span items, kerf_brush group);

/* `is_there` gets whether it has anything in the region. */
static kerf_status copy_node(const kerf_copy *copy, kerf_span items, kerf_op op, kerf_brush group,
                             bool *is_there)
{
    const kerf_tree_node *node = items.node;
    *is_there = !node->solid || kerf_selector_may_touch(copy->selector, node->solid);
    if (!*is_there) {
        return KERF_OK;
    }
    kerf_brush_desc desc;
    kerf_brush made;
    kerf_unpack_desc(node->desc, &desc);
    desc.op = op;
    kerf_status status =
        kerf_tree_insert(copy->to, &desc, 1, &(kerf_place){.parent = group}, &made, NULL);
    if (status != KERF_OK || node->solid) {
        return status;
    }
    items.first += kerf_neighbour(copy->near, items.first) == node; /* it stands for itself too */
    status = copy_children(copy, items, made);
    *is_there = first_in(copy, made) != NULL;
    return status != KERF_OK || *is_there ? status : kerf_tree_remove(copy->to, made);
}

static kerf_span first_child(const kerf_classifier *near, kerf_span group)
{
    kerf_span child = {kerf_child_toward(group.node, kerf_neighbour(near, group.first)),
                       group.first, group.first + 1};
    KERF_ASSERT(child.node != NULL);
    while (child.end < group.end &&
           kerf_child_toward(child.node, kerf_neighbour(near, child.end))) {
        child.end++;
    }
    return child;
}

static kerf_status copy_children(const kerf_copy *copy, kerf_span items, kerf_brush group)
{
    kerf_status status = KERF_OK;
    while (items.first < items.end && status == KERF_OK) {
        const kerf_span child = first_child(copy->near, items);
        const kerf_op op = child.node == copy->inverted ? KERF_INTERSECT : (kerf_op)child.node->op;
        items.first = child.end;
        if (child.node == copy->left_out || (op != KERF_ADD && !first_in(copy, group)) ||
            (op == KERF_INTERSECT &&
             kerf_hold_on_selector(copy->selector, child.node) == KERF_HOLDS_WELL)) {
            continue;
        }
        bool is_there;
        status = copy_node(copy, child, op, group, &is_there);
        while (op == KERF_INTERSECT && !is_there && first_in(copy, group)) {
            kerf_tree_remove(copy->to, first_in(copy, group)->id);
        }
    }
    return status;
}

kerf_status kerf_copy_near(const kerf_copy *copy, const kerf_tree *from, kerf_brush group)
{
    return copy_children(copy, (kerf_span){&from->root, 0, copy->near->neighbours.count}, group);
}

/* ---- Selectors of earlier generations ----
 * A pillar that is sawn again and again gets a selector each time, and they are all flush with its
 * sides. Only the mesh tells those from a selector whose faces are the inside of a break. */

static bool shows(const kerf_mesh *mesh, const kerf_tree *tree, const kerf_tree_node *node)
{
    bool is_shown = false;
    for (uint32_t i = 0; i < mesh->triangle_count && !is_shown; i++) {
        const kerf_tree_node *brush = kerf_tree_find(tree, mesh->triangles[i].brush);
        is_shown = kerf_child_toward(&tree->root, brush) == node;
    }
    return is_shown;
}

void kerf_drop_idle_intersects(kerf_tree_editor *editor, const kerf_mesh *mesh,
                               const kerf_selector *selector)
{
    const kerf_tree *tree = &editor->brushes->tree;
    for (const kerf_tree_node *node = kerf_first_child(&tree->root), *next; node && node->next;
         node = next) {
        next = node->next;
        if (node->op == KERF_INTERSECT &&
            kerf_hold_on_selector(selector, node) != KERF_MAY_NOT_HOLD &&
            !shows(mesh, tree, node)) {
            kerf_tree_remove(editor, node->id);
        }
    }
}
