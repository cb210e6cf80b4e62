/* The public calls for brushes whose solids are made ahead of the edit. A prepared brush is a node
 * at the top level of a tree of its own. */
#include "csg/state.h"

struct kerf_prepared {
    kerf_allocator allocator;
    uint32_t grid;
    kerf_tree tree;
    kerf_tree_node *node;
};

static kerf_status create(const kerf_world_options *options, const kerf_brush_desc *desc,
                          kerf_prepared **prepared)
{
    const kerf_world_options given = options ? *options : (kerf_world_options){0};
    kerf_status status =
        desc && prepared && desc->shape != KERF_GROUP ? kerf_desc_check(desc) : KERF_BAD_ARGUMENT;
    kerf_prepared *made = status == KERF_OK ? kerf_alloc(&given.allocator, sizeof *made) : NULL;
    if (!made) {
        return status == KERF_OK ? KERF_NO_MEMORY : status;
    }
    *made = (kerf_prepared){given.allocator, .grid = given.grid ? given.grid : KERF_DEFAULT_GRID};
    kerf_tree_start(&made->tree);
    kerf_solid_builder builder = {.polytope.allocator = &made->allocator};
    const kerf_node_maker maker = {&made->allocator, made->grid, &builder};
    status = kerf_make_node(&maker, desc, NULL, &made->tree.root, NULL, &made->node);
    kerf_solid_builder_release(&builder);
    if (status == KERF_OK) {
        *prepared = made;
    } else {
        kerf_prepared_destroy(made);
    }
    return status;
}

kerf_status kerf_prepared_create(const kerf_world_options *options, const kerf_brush_desc *desc,
                                 kerf_prepared **prepared)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(options, desc, prepared));
}

void kerf_prepared_destroy(kerf_prepared *prepared)
{
    if (prepared) {
        const kerf_allocator allocator = prepared->allocator;
        kerf_free_node(&allocator, prepared->node);
        kerf_free(&allocator, prepared, sizeof *prepared);
    }
}

static bool suits(const kerf_prepared *prepared, const kerf_world *world)
{
    return prepared && prepared->grid == world->brushes.grid.steps &&
           prepared->allocator.resize == world->allocator.resize &&
           prepared->allocator.user == world->allocator.user;
}

static kerf_status use_up(kerf_prepared *prepared, kerf_status status)
{
    kerf_prepared_destroy(status == KERF_OK ? prepared : NULL);
    return status;
}

kerf_status kerf_brush_insert_prepared(kerf_world *world, kerf_prepared *prepared,
                                       const kerf_place *place, kerf_brush *brush)
{
    if (!suits(prepared, world)) {
        return KERF_BAD_ARGUMENT;
    }
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(
        kerf_status,
        use_up(prepared, kerf_tree_insert_like(&world->editor, prepared->node, place, brush)));
}

kerf_status kerf_brush_replace_prepared(kerf_world *world, kerf_brush brush,
                                        kerf_prepared *prepared)
{
    if (!suits(prepared, world)) {
        return KERF_BAD_ARGUMENT;
    }
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(
        kerf_status,
        use_up(prepared, kerf_tree_replace_like(&world->editor, brush, prepared->node)));
}
