/* The public calls that edit the tree and read it back. */
#include "csg/state.h"

kerf_status kerf_brush_insert(kerf_world *world, const kerf_brush_desc *desc,
                              const kerf_place *place, kerf_brush *brush)
{
    kerf_brush made;
    const kerf_status status = kerf_brush_insert_many(world, desc, 1, place, &made, NULL);
    if (status == KERF_OK && brush) {
        *brush = made;
    }
    return status;
}

kerf_status kerf_brush_insert_many(kerf_world *world, const kerf_brush_desc *descs, uint32_t count,
                                   const kerf_place *place, kerf_brush *brushes,
                                   kerf_status *statuses)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(
        kerf_status, kerf_tree_insert(&world->editor, descs, count, place, brushes, statuses));
}

kerf_status kerf_brush_replace(kerf_world *world, kerf_brush brush, const kerf_brush_desc *desc)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, kerf_tree_replace(&world->editor, brush, desc));
}

kerf_status kerf_brush_set_transform(kerf_world *world, kerf_brush brush,
                                     const kerf_transform *transform)
{
    kerf_brush_desc desc;
    kerf_status status = transform ? kerf_brush_describe(world, brush, &desc) : KERF_BAD_ARGUMENT;
    if (status != KERF_OK) {
        return status;
    }
    desc.transform = *transform;
    return kerf_brush_replace(world, brush, &desc);
}

kerf_status kerf_brush_set_op(kerf_world *world, kerf_brush brush, kerf_op op)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, kerf_tree_set_op(&world->editor, brush, op));
}

kerf_status kerf_brush_set_material(kerf_world *world, kerf_brush brush, uint32_t material)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      kerf_tree_set_material(&world->editor, brush, material));
}

kerf_status kerf_brush_move(kerf_world *world, kerf_brush brush, const kerf_place *place)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, kerf_tree_move(&world->editor, brush, place));
}

kerf_status kerf_brush_remove(kerf_world *world, kerf_brush brush)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, kerf_tree_remove(&world->editor, brush));
}

kerf_status kerf_brush_describe(const kerf_world *world, kerf_brush brush, kerf_brush_desc *desc)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    if (!node || !desc) {
        return node ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    kerf_unpack_desc(node->desc, desc);
    return KERF_OK;
}

static kerf_brush id_of(const kerf_tree_node *node)
{
    return node ? node->id : (kerf_brush){0, 0};
}

kerf_brush kerf_brush_first(const kerf_world *world, kerf_brush group)
{
    const kerf_tree *tree = &world->brushes.tree;
    const kerf_tree_node *node =
        kerf_brush_is_none(group) ? &tree->root : kerf_tree_find(tree, group);
    return id_of(node ? kerf_first_child(node) : NULL);
}

kerf_brush kerf_brush_next(const kerf_world *world, kerf_brush brush)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    return id_of(node ? node->next : NULL);
}

kerf_brush kerf_brush_parent(const kerf_world *world, kerf_brush brush)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    return id_of(node ? node->parent : NULL);
}

uint64_t kerf_world_generation(const kerf_world *world)
{
    return world->brushes.generation;
}
