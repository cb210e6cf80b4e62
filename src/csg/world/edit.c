/* Each edit first allocates and builds all that it needs, and changes the tree only once nothing
 * can fail. That is why a refused edit leaves the world as it was. */
#include "csg/world/edit.h"

#include <string.h>

/* New solids for the brushes within a node, in their order. */
typedef KERF_ARRAY(kerf_solid *) solid_array;

/* Carries a map into the parent of a frame. Its origin is snapped in each frame, as a convex
 * brush's planes are, so that the two stay flush. */
static void carry_map(const kerf_transform *transform, uint32_t grid, kerf_matrix *map)
{
    kerf_frame frame = kerf_frame_of(transform);
    double origin[3];
    for (int k = 0; k < 3; k++) {
        frame.position[k] *= grid;
    }
    kerf_frame_point(&frame, map->origin, origin);
    for (int k = 0; k < 3; k++) {
        map->origin[k] = fabs(origin[k]) < 0x1p60 ? (double)kerf_nearest(origin[k]) : origin[k];
        frame.position[k] = 0;
    }
    for (int j = 0; j < 3; j++) {
        kerf_frame_point(&frame, map->axes[j], map->axes[j]);
    }
}

static kerf_status place_model(kerf_tree_editor *editor, const kerf_brush_desc *desc,
                               const kerf_tree_node *parent, kerf_solid **solid)
{
    const uint32_t grid = editor->brushes->grid.steps;
    kerf_matrix map = {.axes = {{grid, 0, 0}, {0, grid, 0}, {0, 0, grid}}};
    carry_map(&desc->transform, grid, &map);
    for (; parent->parent; parent = parent->parent) {
        carry_map(&parent->desc.transform, grid, &map);
    }
    return kerf_solid_create_placed(&editor->builder, desc->model, &map, solid);
}

static kerf_status make_solid(kerf_tree_editor *editor, const kerf_brush_desc *desc,
                              const kerf_tree_node *parent, kerf_solid **solid)
{
    if (desc->shape == KERF_MODEL) {
        return place_model(editor, desc, parent, solid);
    }
    kerf_plane_array *planes = &editor->planes;
    kerf_status status =
        kerf_shape_planes(editor->brushes->allocator, desc, editor->brushes->grid.steps, planes);
    for (; parent->parent && status == KERF_OK; parent = parent->parent) {
        if (!kerf_transform_is_identity(&parent->desc.transform)) {
            kerf_frame frame = kerf_frame_of(&parent->desc.transform);
            status = kerf_carry_planes(&frame, editor->brushes->grid.steps, planes->items,
                                       planes->count);
        }
    }
    return status != KERF_OK ? status
                             : kerf_solid_create(&editor->builder, planes->items, planes->count,
                                                 desc->shape == KERF_BOX, solid);
}

static void set_solid(kerf_tree_editor *editor, kerf_tree_node *node, kerf_solid *solid)
{
    kerf_solid_destroy(editor->brushes->allocator, node->solid);
    node->solid = solid;
    node->is_model = solid && solid->placement;
    node->box = solid ? solid->box : kerf_box_empty();
}

/* What the solids within a node would be, given another parent and transform. */
static kerf_status stage_solids(kerf_tree_editor *editor, kerf_tree_node *node,
                                kerf_tree_node *parent, kerf_transform transform,
                                solid_array *staged)
{
    kerf_tree_node *old_parent = node->parent;
    kerf_transform old_transform = node->desc.transform;
    node->parent = parent;
    node->desc.transform = transform;
    kerf_status status = KERF_OK;
    for (kerf_tree_node *in = node; in && status == KERF_OK; in = kerf_tree_after(in, node)) {
        if (in->solid && !KERF_PUSH(editor->brushes->allocator, staged, NULL)) {
            status = KERF_NO_MEMORY;
        } else if (in->solid) {
            status = make_solid(editor, &in->desc, in->parent, &staged->items[staged->count - 1]);
        }
    }
    node->parent = old_parent;
    node->desc.transform = old_transform;
    for (; status != KERF_OK && staged->count > 0; staged->count--) {
        kerf_solid_destroy(editor->brushes->allocator, staged->items[staged->count - 1]);
    }
    return status;
}

static void install_solids(kerf_tree_editor *editor, kerf_tree_node *node,
                           const solid_array *staged)
{
    for (uint32_t i = 0; i < staged->count; node = kerf_tree_after(node, NULL)) {
        if (node->solid) {
            KERF_ASSERT(staged->items[i]);
            set_solid(editor, node, staged->items[i++]);
        }
    }
}

static size_t owned_bytes(const kerf_brush_desc *desc)
{
    return kerf_value_count(desc) * sizeof(double) + desc->side_count * sizeof(kerf_side);
}

/* The values and then the sides go in one block. */
static kerf_status copy_desc(kerf_tree_editor *editor, const kerf_brush_desc *desc,
                             kerf_brush_desc *copy)
{
    size_t value_count = kerf_value_count(desc), bytes = owned_bytes(desc);
    double *block = bytes > 0 ? kerf_alloc(editor->brushes->allocator, bytes) : NULL;
    if (bytes > 0 && !block) {
        return KERF_NO_MEMORY;
    }
    *copy = *desc;
    copy->values =
        block && value_count > 0 ? memcpy(block, desc->values, value_count * sizeof(double)) : NULL;
    copy->sides = block && desc->side_count > 0 ? memcpy(block + value_count, desc->sides,
                                                         desc->side_count * sizeof(kerf_side))
                                                : NULL;
    return KERF_OK;
}

static void free_desc(kerf_tree_editor *editor, const kerf_brush_desc *desc)
{
    void *block = desc->values ? (void *)desc->values : (void *)desc->sides;
    kerf_free(editor->brushes->allocator, block, owned_bytes(desc));
}

static void free_node(kerf_tree_editor *editor, kerf_tree_node *node)
{
    for (kerf_tree_node *child = node->last, *previous; child; child = previous) {
        previous = child->previous;
        free_node(editor, child);
    }
    if (!kerf_brush_is_none(node->id)) {
        kerf_tree_release_id(&editor->brushes->tree, editor->brushes->allocator, node);
    }
    kerf_solid_destroy(editor->brushes->allocator, node->solid);
    free_desc(editor, &node->desc);
    kerf_free(editor->brushes->allocator, node, sizeof *node);
}

static kerf_status accept(kerf_tree_editor *editor)
{
    editor->brushes->generation++;
    return KERF_OK;
}

static kerf_status find_place(kerf_tree_editor *editor, const kerf_place *place,
                              kerf_tree_node **parent, kerf_tree_node **before)
{
    kerf_tree *tree = &editor->brushes->tree;
    kerf_place given = place ? *place : (kerf_place){0};
    *parent = kerf_brush_is_none(given.parent) ? &tree->root : kerf_tree_find(tree, given.parent);
    *before = kerf_tree_find(tree, given.before);
    if (!*parent || (!*before && !kerf_brush_is_none(given.before))) {
        return KERF_STALE_ID;
    }
    return (*parent)->solid || (*before && (*before)->parent != *parent) ? KERF_BAD_ARGUMENT
                                                                         : KERF_OK;
}

/* For something in which groups nest `height` deep. */
static kerf_status check_depth(const kerf_tree_node *parent, uint32_t height)
{
    uint32_t depth = parent->parent ? kerf_tree_depth(parent) + 1 : 0;
    return depth + height > KERF_MAX_DEPTH ? KERF_TOO_DEEP : KERF_OK;
}

static kerf_status check_desc(const kerf_brush_desc *desc, const kerf_tree_node *parent)
{
    kerf_status status = desc ? kerf_desc_check(desc) : KERF_BAD_ARGUMENT;
    return status == KERF_OK && desc->shape == KERF_GROUP ? check_depth(parent, 1) : status;
}

static kerf_status fill_node(kerf_tree_editor *editor, kerf_tree_node *node,
                             const kerf_brush_desc *desc, const kerf_tree_node *parent)
{
    kerf_solid *solid = NULL;
    kerf_status status =
        desc->shape == KERF_GROUP ? KERF_OK : make_solid(editor, desc, parent, &solid);
    set_solid(editor, node, solid);
    node->op = (uint8_t)desc->op;
    node->queued_at = KERF_NONE;
    status = status == KERF_OK ? copy_desc(editor, desc, &node->desc) : status;
    if (status == KERF_OK &&
        !kerf_tree_assign_id(&editor->brushes->tree, editor->brushes->allocator, node)) {
        return KERF_NO_MEMORY;
    }
    return status;
}

kerf_status kerf_tree_insert(kerf_tree_editor *editor, const kerf_brush_desc *desc,
                             const kerf_place *place, kerf_brush *brush)
{
    kerf_tree_node *parent, *before;
    kerf_status status = find_place(editor, place, &parent, &before);
    status = status == KERF_OK ? check_desc(desc, parent) : status;
    if (status != KERF_OK || editor->brushes->tree.node_count == KERF_MAX_BRUSHES) {
        return status != KERF_OK ? status : KERF_TOO_LARGE;
    }
    kerf_tree_node *node = kerf_alloc_zeroed(editor->brushes->allocator, sizeof *node);
    if (!node) {
        return KERF_NO_MEMORY;
    }
    status = fill_node(editor, node, desc, parent);
    if (status != KERF_OK) {
        free_node(editor, node);
        return status;
    }
    kerf_tree_link(&editor->brushes->tree, node, parent, before);
    editor->on_arrived(editor->user, node, NULL);
    if (brush) {
        *brush = node->id;
    }
    return accept(editor);
}

static bool is_same_transform(const kerf_transform *a, const kerf_transform *b)
{
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static bool is_same_solid(const kerf_solid *a, const kerf_solid *b)
{
    if (a && b && (a->placement || b->placement)) {
        return a->placement && b->placement && kerf_is_same_placement(a->placement, b->placement);
    }
    bool same = a && b && a->side_count == b->side_count && a->is_box == b->is_box;
    for (uint32_t i = 0; same && i < a->side_count; i++) {
        same = kerf_plane_match(&a->planes[i], &b->planes[i]) > 0;
    }
    return same;
}

/* A change to one node that can no longer fail. */
typedef struct change {
    kerf_op op;
    kerf_tree_node *parent, *before;
    bool changes_kind;  /* between brush and group */
    kerf_solid *solid;  /* the node's own from now on, if not NULL */
    solid_array staged; /* otherwise those within it, if any */
} change;

static void apply(kerf_tree_editor *editor, kerf_tree_node *node, change *c)
{
    bool stays = c->op == node->op && c->parent == node->parent && c->before == node->next &&
                 !c->changes_kind;
    kerf_box old_box = node->box;
    editor->on_leaving(editor->user, node, stays);
    if (!stays) {
        kerf_tree_unlink(&editor->brushes->tree, node);
    }
    for (kerf_tree_node *child = c->changes_kind ? node->last : NULL, *previous; child;
         child = previous) {
        previous = child->previous;
        free_node(editor, child);
        node->first = node->last = node->first_intersect = NULL;
    }
    if (c->solid || c->changes_kind) {
        set_solid(editor, node, c->solid);
    }
    install_solids(editor, node, &c->staged);
    node->op = (uint8_t)c->op;
    if (!stays) {
        kerf_tree_link(&editor->brushes->tree, node, c->parent, c->before);
    }
    editor->on_arrived(editor->user, node, stays ? &old_box : NULL);
}

static void repaint(kerf_tree_editor *editor, kerf_tree_node *top, bool with_children)
{
    for (kerf_tree_node *node = top; node;
         node = with_children ? kerf_tree_after(node, top) : NULL) {
        editor->on_repainted(editor->user, node);
    }
}

static kerf_status replace(kerf_tree_editor *editor, kerf_tree_node *node,
                           const kerf_brush_desc *desc)
{
    bool is_group = desc->shape == KERF_GROUP;
    change c = {desc->op, node->parent, node->next, .changes_kind = is_group != !node->solid};
    kerf_brush_desc copy;
    kerf_status status = copy_desc(editor, desc, &copy);
    if (status != KERF_OK) {
        return status;
    }
    if (!is_group) {
        status = make_solid(editor, desc, node->parent, &c.solid);
    } else if (!c.changes_kind && !is_same_transform(&desc->transform, &node->desc.transform)) {
        status = stage_solids(editor, node, node->parent, desc->transform, &c.staged);
    }
    const bool changes_smooth = desc->smooth != node->desc.smooth;
    free_desc(editor, status == KERF_OK ? &node->desc : &copy);
    if (status == KERF_OK) {
        editor->brushes->tree.smooth_count -= node->desc.smooth > 0;
        editor->brushes->tree.smooth_count += copy.smooth > 0;
        node->desc = copy;
        if (is_same_solid(c.solid, node->solid)) {
            kerf_solid_destroy(editor->brushes->allocator, c.solid);
            c.solid = NULL;
        }
        if (c.solid || c.staged.count > 0 || c.changes_kind || c.op != node->op) {
            apply(editor, node, &c);
        } else {
            repaint(editor, node, changes_smooth);
        }
    }
    KERF_RELEASE(editor->brushes->allocator, &c.staged);
    return status == KERF_OK ? accept(editor) : status;
}

kerf_status kerf_tree_replace(kerf_tree_editor *editor, kerf_brush brush,
                              const kerf_brush_desc *desc)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    kerf_status status = node ? check_desc(desc, node->parent) : KERF_STALE_ID;
    return status == KERF_OK ? replace(editor, node, desc) : status;
}

kerf_status kerf_tree_set_op(kerf_tree_editor *editor, kerf_brush brush, kerf_op op)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    if (!node || (unsigned)op > KERF_INTERSECT) {
        return node ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    if (op != node->op) {
        node->desc.op = op;
        apply(editor, node, &(change){op, node->parent, .before = node->next});
    }
    return accept(editor);
}

kerf_status kerf_tree_set_material(kerf_tree_editor *editor, kerf_brush brush, uint32_t material)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    if (!node) {
        return KERF_STALE_ID;
    }
    if (material != node->desc.material) {
        node->desc.material = material;
        editor->on_repainted(editor->user, node);
    }
    return accept(editor);
}

kerf_status kerf_tree_move(kerf_tree_editor *editor, kerf_brush brush, const kerf_place *place)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    change c = {0};
    kerf_status status = node ? find_place(editor, place, &c.parent, &c.before) : KERF_STALE_ID;
    if (status != KERF_OK || c.parent == node || kerf_child_toward(node, c.parent)) {
        return status != KERF_OK ? status : KERF_BAD_ARGUMENT;
    }
    c.op = node->op;
    c.before = c.before == node ? node->next : c.before;
    if (c.parent != node->parent) {
        status = check_depth(c.parent, kerf_tree_height(node));
        status = status == KERF_OK
                     ? stage_solids(editor, node, c.parent, node->desc.transform, &c.staged)
                     : status;
    }
    if (status == KERF_OK && (c.parent != node->parent || c.before != node->next)) {
        apply(editor, node, &c);
    }
    KERF_RELEASE(editor->brushes->allocator, &c.staged);
    return status == KERF_OK ? accept(editor) : status;
}

kerf_status kerf_tree_remove(kerf_tree_editor *editor, kerf_brush brush)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    if (!node) {
        return KERF_STALE_ID;
    }
    editor->on_leaving(editor->user, node, false);
    kerf_tree_unlink(&editor->brushes->tree, node);
    free_node(editor, node);
    return accept(editor);
}
