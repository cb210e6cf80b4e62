/* A brush is snapped in its parent's frame, and goes from there up through the groups around it.
 *
 * A group that takes the grid to itself shifts the planes exactly. The first group that does not
 * has a lattice, which takes them all the rest of the way, exactly too. Only a group that can have
 * no lattice snaps them again: one with an extreme scale, or within too many others. */
#include "csg/world/make_node.h"

#include "csg/shapes/snap.h"

/* Carries a map into the parent of a frame. Its origin is snapped in each frame, as a convex
 * brush's planes are, so that the two stay flush. */
static void carry_map(kerf_frame frame, uint32_t grid, kerf_matrix *map)
{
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

static kerf_status place_model(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                               const kerf_tree_node *parent, kerf_solid **solid)
{
    const uint32_t grid = maker->grid;
    kerf_matrix map = {.axes = {{grid, 0, 0}, {0, grid, 0}, {0, 0, grid}}};
    carry_map(kerf_frame_of(&desc->transform), grid, &map);
    for (; parent->parent && !parent->group->lattice; parent = parent->parent) {
        if (parent->group->is_moved) {
            carry_map(parent->group->frame, grid, &map);
        }
    }
    return kerf_make_placed_solid(maker->builder, desc->model, &map, parent->group->lattice, solid);
}

kerf_status kerf_solid_of_desc(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                               const kerf_tree_node *parent, kerf_solid **solid)
{
    if (desc->shape == KERF_MODEL) {
        return place_model(maker, desc, parent, solid);
    }
    kerf_plane_array *planes = &maker->builder->planes;
    kerf_grid_point *anchor = &maker->builder->anchor;
    if (desc->shape != KERF_SPHERE ||
        !kerf_snap_point(desc->transform.position, maker->grid, anchor)) {
        *anchor = (kerf_grid_point){{0}};
    }
    kerf_status status = kerf_shape_planes(maker->allocator, desc, maker->grid, planes);
    for (; parent->parent && !parent->group->lattice && status == KERF_OK;
         parent = parent->parent) {
        if (parent->group->is_moved) {
            status =
                kerf_carry_planes(&parent->group->frame, maker->grid, planes->items, planes->count);
        }
    }
    return status != KERF_OK ? status
                             : kerf_make_solid(maker->builder, parent->group->lattice,
                                               desc->shape == KERF_BOX, solid);
}

/* The groups between a lattice and the next one out are folded into its axes. */
static bool give_lattice(const kerf_node_maker *maker, kerf_tree_node *node)
{
    kerf_group *group = node->group;
    kerf_lattice_axis axes[3];
    bool can_have = group->is_moved &&
                    !kerf_keeps_grid(&group->frame, maker->grid, &(kerf_grid_point){{0}}) &&
                    kerf_snap_axes(&group->frame, maker->grid, axes);
    const kerf_tree_node *outer = node->parent;
    for (; can_have && outer->parent && !outer->group->lattice; outer = outer->parent) {
        can_have =
            !outer->group->is_moved || kerf_carry_axes(&outer->group->frame, maker->grid, axes);
    }
    const kerf_lattice *around = outer->group->lattice;
    if (!can_have || (around && around->depth == KERF_LATTICE_DEPTH)) {
        return true;
    }
    group->lattice = kerf_lattice_create(maker->allocator, axes, around);
    return group->lattice != NULL;
}

static kerf_status fill_group(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                              const kerf_tree_node *placed_like, kerf_tree_node *node)
{
    node->group = kerf_alloc(maker->allocator, sizeof *node->group);
    if (!node->group) {
        return KERF_NO_MEMORY;
    }
    *node->group = (kerf_group){.solid_box = kerf_box_empty(),
                                .is_moved = !kerf_transform_is_identity(&desc->transform),
                                .frame = kerf_frame_of(&desc->transform),
                                .lattice = placed_like ? placed_like->group->lattice : NULL};
    kerf_lattice_share(node->group->lattice);
    return placed_like || give_lattice(maker, node) ? KERF_OK : KERF_NO_MEMORY;
}

static kerf_status fill_brush(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                              const kerf_tree_node *placed_like, kerf_tree_node *node)
{
    kerf_solid *solid = placed_like ? placed_like->solid : NULL;
    const kerf_status status =
        placed_like ? KERF_OK : kerf_solid_of_desc(maker, desc, node->parent, &solid);
    if (status == KERF_OK) {
        solid->shares += placed_like != NULL;
        node->solid = solid;
        node->box = solid->box;
        node->is_model = solid->placement != NULL;
        node->is_loose = kerf_solid_oriented(solid) != NULL;
    }
    return status;
}

kerf_status kerf_make_node(const kerf_node_maker *maker, const kerf_brush_desc *desc,
                           kerf_packed_desc *packed, kerf_tree_node *parent,
                           const kerf_tree_node *placed_like, kerf_tree_node **node)
{
    kerf_tree_node *made = kerf_alloc(maker->allocator, sizeof *made);
    if (!made) {
        return KERF_NO_MEMORY;
    }
    *made = (kerf_tree_node){kerf_box_empty(), .parent = parent, .op = (uint8_t)desc->op,
                             .has_smooth = desc->smooth != 0};
    kerf_status status =
        (desc->shape == KERF_GROUP ? fill_group : fill_brush)(maker, desc, placed_like, made);
    if (status == KERF_OK) {
        made->desc =
            packed ? kerf_packed_desc_share(packed) : kerf_pack_desc(maker->allocator, desc);
        status = made->desc ? KERF_OK : KERF_NO_MEMORY;
    }
    if (status == KERF_OK) {
        *node = made;
    } else {
        kerf_free_node(maker->allocator, made);
    }
    return status;
}
