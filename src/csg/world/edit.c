/* Each edit first allocates and builds all that it needs, and changes the tree only once nothing
 * can fail. That is why a refused edit leaves the world as it was. */
#include "csg/world/edit.h"

enum { BRUSHES_AT_ONCE = 1024, SHARED_BRUSHES = 64 };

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

static bool reserve_births(kerf_brushes *brushes, uint32_t count)
{
    return KERF_RESERVE(brushes->allocator, &brushes->changes.births,
                        (size_t)brushes->changes.births.count + count);
}

/* ---- Inserting ---- */

/* Some of the brushes of one call. */
typedef struct insertion {
    const kerf_tree_editor *editor;
    kerf_tree_node *parent;
    const kerf_brush_desc *descs;
    kerf_tree_node *nodes[BRUSHES_AT_ONCE];
    uint8_t statuses[BRUSHES_AT_ONCE];
} insertion;

static uint32_t make_job(void *context, uint32_t thread, uint32_t index)
{
    insertion *batch = context;
    const kerf_brush_desc *desc = &batch->descs[index];
    const kerf_node_maker maker = kerf_maker_for(batch->editor, thread);
    kerf_status status = check_desc(desc, batch->parent);
    batch->nodes[index] = NULL;
    if (status == KERF_OK) {
        status = kerf_make_node(&maker, desc, NULL, batch->parent, NULL, &batch->nodes[index]);
    }
    batch->statuses[index] = (uint8_t)status;
    return 0;
}

static kerf_status link_new(kerf_tree_editor *editor, kerf_tree_node *node, kerf_tree_node *before)
{
    kerf_brushes *brushes = editor->brushes;
    kerf_tree *tree = &brushes->tree;
    const bool is_full = tree->node_count >= KERF_MAX_BRUSHES;
    if (is_full || !reserve_births(brushes, 1) ||
        !KERF_RESERVE(brushes->allocator, &tree->slots, tree->slots.count + 1)) {
        kerf_free_node(brushes->allocator, node);
        return is_full ? KERF_TOO_LARGE : KERF_NO_MEMORY;
    }
    kerf_tree_assign_id(tree, node);
    kerf_tree_link(tree, node, before);
    kerf_log_birth(&brushes->changes, (kerf_birth){node, NULL});
    editor->listener(editor->user, NULL, node, KERF_UNLIKE);
    return accept(editor);
}

kerf_status kerf_tree_insert(kerf_tree_editor *editor, const kerf_brush_desc *descs, uint32_t count,
                             const kerf_place *place, kerf_brush *brushes, kerf_status *statuses)
{
    insertion batch;
    kerf_tree_node *before;
    const kerf_status placed = find_place(editor, place, &batch.parent, &before);
    const kerf_status refusal =
        placed == KERF_OK && !descs && count > 0 ? KERF_BAD_ARGUMENT : placed;
    kerf_status first_failure = refusal;
    batch.editor = editor;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = i % BRUSHES_AT_ONCE;
        if (at == 0 && refusal == KERF_OK) {
            const kerf_loop loop = {make_job, &batch, KERF_MIN(count - i, BRUSHES_AT_ONCE),
                                    SHARED_BRUSHES, NULL};
            batch.descs = descs + i;
            kerf_parallel_for(editor->scheduler, loop, &(uint32_t){0});
        }
        kerf_status status = refusal == KERF_OK ? (kerf_status)batch.statuses[at] : refusal;
        status = status == KERF_OK ? link_new(editor, batch.nodes[at], before) : status;
        if (brushes) {
            brushes[i] = status == KERF_OK ? batch.nodes[at]->id : (kerf_brush){0, 0};
        }
        if (statuses) {
            statuses[i] = status;
        }
        first_failure = first_failure == KERF_OK ? status : first_failure;
    }
    return first_failure;
}

kerf_status kerf_tree_append_all(kerf_tree_editor *editor, const kerf_brush_desc *descs,
                                 uint32_t count)
{
    kerf_brushes *brushes = editor->brushes;
    kerf_tree *tree = &brushes->tree;
    if (count > KERF_MAX_BRUSHES - tree->node_count) {
        return KERF_TOO_LARGE;
    }
    const kerf_node_maker maker = kerf_maker_for(editor, KERF_CALLING_THREAD);
    kerf_node_queue made = {0};
    const bool has_room =
        reserve_births(brushes, count) &&
        KERF_RESERVE(brushes->allocator, &tree->slots, (size_t)tree->slots.count + count);
    kerf_status status = has_room ? KERF_OK : KERF_NO_MEMORY;
    while (made.count < count && status == KERF_OK) {
        const kerf_brush_desc *desc = &descs[made.count];
        kerf_tree_node *node;
        status = check_desc(desc, &tree->root);
        status = status == KERF_OK ? kerf_make_node(&maker, desc, NULL, &tree->root, NULL, &node)
                                   : status;
        if (status == KERF_OK) {
            kerf_enqueue(&made, node);
        }
    }
    while (made.first) {
        kerf_tree_node *node = kerf_dequeue(&made);
        if (status == KERF_OK) {
            status = link_new(editor, node, NULL);
            KERF_ASSERT(status == KERF_OK);
        } else {
            kerf_free_node(brushes->allocator, node);
        }
    }
    return status;
}

static const kerf_tree_node *if_same_frame(const kerf_tree_node *like, const kerf_tree_node *parent)
{
    for (; parent && like; parent = parent->parent) {
        like = parent->group->is_moved ? NULL : like;
    }
    return like;
}

kerf_status kerf_tree_insert_like(kerf_tree_editor *editor, const kerf_tree_node *like,
                                  const kerf_place *place, kerf_brush *brush)
{
    const kerf_node_maker maker = kerf_maker_for(editor, KERF_CALLING_THREAD);
    kerf_tree_node *parent, *before, *made;
    kerf_brush_desc desc;
    kerf_unpack_desc(like->desc, &desc);
    kerf_status status = find_place(editor, place, &parent, &before);
    if (status == KERF_OK) {
        status =
            kerf_make_node(&maker, &desc, like->desc, parent, if_same_frame(like, parent), &made);
    }
    status = status == KERF_OK ? link_new(editor, made, before) : status;
    if (status == KERF_OK && brush) {
        *brush = made->id;
    }
    return status;
}

/* ---- Retiring versions ---- */

/* Takes a node with no children out of the latest view. One that no update has taken is freed at
 * once. Returns the version that the snapshot has or will have, if a successor can be like that. */
static kerf_tree_node *retire(kerf_brushes *brushes, kerf_tree_node *node, kerf_likeness likeness)
{
    kerf_changes *changes = &brushes->changes;
    kerf_tree_unlink(&brushes->tree, node);
    if (kerf_is_open(changes, node)) {
        if (node->solid && node->birth_place < changes->indexed) {
            kerf_unindex(brushes, node);
        }
        kerf_tree_node *replaced = kerf_cancel_birth(changes, node);
        kerf_tree_forget(&brushes->tree, brushes->allocator, node);
        node = replaced;
        likeness = replaced ? KERF_MIN(likeness, (kerf_likeness)replaced->successor) : KERF_UNLIKE;
    } else {
        kerf_log_death(changes, node);
    }
    if (node) {
        node->successor = (uint8_t)likeness;
    }
    return likeness == KERF_UNLIKE ? NULL : node;
}

static void remove_subtree(kerf_tree_editor *editor, kerf_tree_node *node);

static void remove_children(kerf_tree_editor *editor, const kerf_tree_node *node)
{
    while (kerf_first_child(node)) {
        remove_subtree(editor, node->group->last);
    }
}

static void remove_subtree(kerf_tree_editor *editor, kerf_tree_node *node)
{
    remove_children(editor, node);
    editor->listener(editor->user, node, NULL, KERF_UNLIKE);
    kerf_tree_release_id(&editor->brushes->tree, node);
    retire(editor->brushes, node, KERF_UNLIKE);
}

kerf_status kerf_tree_remove(kerf_tree_editor *editor, kerf_brush brush)
{
    kerf_tree *tree = &editor->brushes->tree;
    kerf_tree_node *node = kerf_tree_find(tree, brush);
    if (!node) {
        return KERF_STALE_ID;
    }
    remove_subtree(editor, node);
    KERF_TRIM(editor->brushes->allocator, &tree->slots, tree->slots.count);
    return accept(editor);
}

/* ---- New versions ---- */

typedef struct revision {
    const kerf_brush_desc *desc;
    kerf_packed_desc *packed; /* the same, or NULL */
    kerf_tree_node *parent, *before;
    bool keeps_solids;          /* of the node, and of all that is in it */
    const kerf_tree_node *like; /* otherwise one whose solid it shares, or NULL */
} revision;

/* Makes a version of each node in a group, and counts them. */
static kerf_status copy_children(const kerf_node_maker *maker, const kerf_tree_node *old,
                                 kerf_tree_node *made, bool keeps_solids, uint32_t *count)
{
    kerf_status status = KERF_OK;
    for (const kerf_tree_node *child = made->solid ? NULL : kerf_first_child(old);
         child && status == KERF_OK; child = child->next, ++*count) {
        kerf_brush_desc desc;
        kerf_tree_node *copy;
        kerf_unpack_desc(child->desc, &desc);
        status =
            kerf_make_node(maker, &desc, child->desc, made, keeps_solids ? child : NULL, &copy);
        if (status == KERF_OK) {
            kerf_link_sibling(copy, NULL);
            status = copy_children(maker, child, copy, keeps_solids, count);
        }
    }
    return status;
}

/* The brushes in a group that moves are not alike one by one, since their neighbours move too. */
static void succeed(kerf_tree_editor *editor, kerf_tree_node *old, kerf_tree_node *made,
                    kerf_likeness likeness)
{
    kerf_brushes *brushes = editor->brushes;
    for (kerf_tree_node *child = kerf_first_child(made); child; child = child->next) {
        succeed(editor, old->group->first, child,
                likeness == KERF_SAME_SOLID ? likeness : KERF_UNLIKE);
    }
    remove_children(editor, old);
    made->id = old->id;
    made->is_moving = likeness == KERF_SAME_SOLID ? old->is_moving : likeness == KERF_SAME_ROLE;
    kerf_tree_take_over_id(&brushes->tree, made);
    editor->listener(editor->user, old, made, likeness);
    kerf_log_birth(&brushes->changes, (kerf_birth){made, retire(brushes, old, likeness)});
}

/* If the two turn out to have the same planes, they come to share one solid. */
static bool share_if_same(const kerf_allocator *allocator, const kerf_tree_node *old,
                          kerf_tree_node *made)
{
    const bool is_same = old->solid && made->solid && kerf_is_same_solid(old->solid, made->solid);
    if (is_same) {
        old->solid->shares++;
        kerf_solid_unshare(allocator, made->solid);
        made->solid = old->solid;
        made->box = old->box;
        made->is_loose = old->is_loose;
    }
    return is_same;
}

static kerf_status revise(kerf_tree_editor *editor, kerf_tree_node *old, revision r)
{
    const kerf_node_maker maker = kerf_maker_for(editor, KERF_CALLING_THREAD);
    kerf_tree_node *made = NULL;
    uint32_t count = 1;
    kerf_status status =
        kerf_make_node(&maker, r.desc, r.packed, r.parent, r.keeps_solids ? old : r.like, &made);
    status = status == KERF_OK ? copy_children(&maker, old, made, r.keeps_solids, &count) : status;
    if (status != KERF_OK || !reserve_births(editor->brushes, count)) {
        kerf_free_node(maker.allocator, made);
        return status == KERF_OK ? KERF_NO_MEMORY : status;
    }
    kerf_likeness likeness = KERF_UNLIKE;
    if (made->op == old->op && r.parent == old->parent && r.before == old->next &&
        !made->solid == !old->solid) {
        likeness = r.keeps_solids || share_if_same(maker.allocator, old, made) ? KERF_SAME_SOLID
                                                                               : KERF_SAME_ROLE;
    }
    kerf_tree_link(&editor->brushes->tree, made, r.before);
    succeed(editor, old, made, likeness);
    return accept(editor);
}

static bool is_same_transform(const kerf_transform *a, const kerf_transform *b)
{
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

/* For a change that no brush in the group can see. */
static kerf_status relabel_group(kerf_tree_editor *editor, kerf_tree_node *group,
                                 const kerf_brush_desc *desc)
{
    kerf_packed_desc *packed = kerf_pack_desc(editor->brushes->allocator, desc);
    if (!packed) {
        return KERF_NO_MEMORY;
    }
    kerf_packed_desc_unshare(editor->brushes->allocator, group->desc);
    group->desc = packed;
    return accept(editor);
}

kerf_status kerf_tree_replace(kerf_tree_editor *editor, kerf_brush brush,
                              const kerf_brush_desc *desc)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    const kerf_status status = node ? check_desc(desc, node->parent) : KERF_STALE_ID;
    if (status != KERF_OK) {
        return status;
    }
    kerf_brush_desc old;
    kerf_unpack_desc(node->desc, &old);
    const bool keeps_solids = desc->shape == KERF_GROUP && old.shape == KERF_GROUP &&
                              is_same_transform(&desc->transform, &old.transform);
    return keeps_solids && desc->op == old.op && desc->smooth == old.smooth
               ? relabel_group(editor, node, desc)
               : revise(editor, node,
                        (revision){desc, NULL, node->parent, node->next, keeps_solids, NULL});
}

kerf_status kerf_tree_replace_like(kerf_tree_editor *editor, kerf_brush brush,
                                   const kerf_tree_node *like)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    kerf_brush_desc desc;
    kerf_unpack_desc(like->desc, &desc);
    return !node ? KERF_STALE_ID
                 : revise(editor, node,
                          (revision){&desc, like->desc, node->parent, node->next, false,
                                     if_same_frame(like, node->parent)});
}

kerf_status kerf_tree_set_op(kerf_tree_editor *editor, kerf_brush brush, kerf_op op)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    if (!node || (unsigned)op > KERF_INTERSECT) {
        return node ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    kerf_brush_desc desc;
    kerf_unpack_desc(node->desc, &desc);
    desc.op = op;
    return op == node->op ? accept(editor)
                          : revise(editor, node,
                                   (revision){&desc, NULL, node->parent, node->next, true, NULL});
}

kerf_status kerf_tree_set_material(kerf_tree_editor *editor, kerf_brush brush, uint32_t material)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush);
    if (!node) {
        return KERF_STALE_ID;
    }
    kerf_brush_desc desc;
    kerf_unpack_desc(node->desc, &desc);
    if (material == desc.material) {
        return accept(editor);
    }
    desc.material = material;
    return node->solid
               ? revise(editor, node, (revision){&desc, NULL, node->parent, node->next, true, NULL})
               : relabel_group(editor, node, &desc);
}

kerf_status kerf_tree_move(kerf_tree_editor *editor, kerf_brush brush, const kerf_place *place)
{
    kerf_tree_node *node = kerf_tree_find(&editor->brushes->tree, brush), *parent, *before;
    kerf_status status = node ? find_place(editor, place, &parent, &before) : KERF_STALE_ID;
    if (status != KERF_OK || parent == node || kerf_child_toward(node, parent)) {
        return status != KERF_OK ? status : KERF_BAD_ARGUMENT;
    }
    const bool stays_in_group = parent == node->parent;
    if (stays_in_group && (before == node || before == node->next)) {
        return accept(editor);
    }
    status = stays_in_group ? KERF_OK : check_depth(parent, kerf_tree_height(node));
    kerf_brush_desc desc;
    kerf_unpack_desc(node->desc, &desc);
    return status == KERF_OK
               ? revise(editor, node,
                        (revision){&desc, node->desc, parent, before, stays_in_group, NULL})
               : status;
}
