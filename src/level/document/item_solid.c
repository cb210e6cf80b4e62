#include "level/document/item_solid.h"

#include "csg/shapes/make_solid.h"
#include "csg/shapes/mapping.h"

static bool is_group(const kerf_item *item)
{
    return item && item->parent; /* an entity's root is none */
}

kerf_status kerf_solid_in_world(const kerf_allocator *allocator, uint32_t grid,
                                const kerf_brush_desc *desc, const kerf_item *parent,
                                kerf_solid **solid)
{
    kerf_solid_builder builder = {.polytope.allocator = allocator, .keeps_order = true};
    kerf_plane_array *planes = &builder.planes;
    kerf_status status = desc->shape == KERF_MODEL ? KERF_BAD_ARGUMENT : kerf_desc_check(desc);
    status = status == KERF_OK ? kerf_shape_planes(allocator, desc, grid, planes) : status;
    for (; status == KERF_OK && is_group(parent); parent = parent->parent) {
        const kerf_transform *transform = &parent->desc.transform;
        status = kerf_transform_check(transform);
        if (status == KERF_OK && !kerf_transform_is_identity(transform)) {
            const kerf_frame frame = kerf_frame_of(transform);
            status = kerf_carry_planes(&frame, grid, planes->items, planes->count);
        }
    }
    *solid = NULL;
    if (status == KERF_OK) {
        status = kerf_make_solid(&builder, NULL, desc->shape == KERF_BOX, solid);
    }
    kerf_solid_builder_release(&builder);
    return status;
}

bool kerf_is_seen_from_inside(const kerf_brush_desc *desc, const kerf_item *parent)
{
    bool is_reversed = desc->op == KERF_SUBTRACT;
    for (; is_group(parent); parent = parent->parent) {
        is_reversed ^= parent->desc.op == KERF_SUBTRACT;
    }
    return is_reversed;
}

void kerf_mapping_to_world(const kerf_brush_desc *desc, const kerf_item *parent, kerf_side *side)
{
    kerf_carry_mapping(&desc->transform, side);
    for (; is_group(parent); parent = parent->parent) {
        kerf_carry_mapping(&parent->desc.transform, side);
    }
}

void kerf_mapping_from_world(const kerf_brush_desc *desc, const kerf_item *parent, kerf_side *side)
{
    if (is_group(parent)) {
        kerf_mapping_from_world(&parent->desc, parent->parent, side);
    }
    kerf_carry_mapping_back(&desc->transform, side);
}

kerf_side kerf_side_in_world(const kerf_brush_desc *desc, const kerf_item *parent,
                             const kerf_solid *solid, uint32_t side)
{
    kerf_side shown;
    if (kerf_has_mapping(desc, side)) {
        shown = desc->sides[side];
        kerf_mapping_to_world(desc, parent, &shown);
    } else {
        shown = kerf_default_mapping(&solid->planes[side], kerf_is_seen_from_inside(desc, parent));
    }
    shown.material = kerf_side_material(desc, side);
    return shown;
}
