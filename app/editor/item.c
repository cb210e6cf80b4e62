#include "editor/item.h"

#include "editor/matrix.h"

#include <string.h>

level_item item_at(const kerf_level *level, uint32_t serial)
{
    kerf_level_brush_info info;
    if (kerf_level_describe_brush(level, kerf_level_brush_at(level, serial), &info) != KERF_OK) {
        return (level_item){0};
    }
    return (level_item){serial,           info.parent.serial, info.index,
                        info.child_count, info.entity,        info.desc};
}

kerf_matrix item_to_world(const kerf_level *level, uint32_t serial)
{
    const level_item inner = item_at(level, serial);
    return inner.parent ? matrix_product(item_to_world(level, inner.parent),
                                         kerf_transform_to_matrix(&inner.desc.brush.transform))
                        : IDENTITY_MATRIX;
}

size_t desc_bytes(const kerf_level_brush_desc *desc)
{
    if (!desc) {
        return 0;
    }
    return sizeof *desc + kerf_value_count(&desc->brush) * sizeof(double) +
           desc->brush.side_count * sizeof(kerf_side) + (desc->id ? strlen(desc->id) + 1 : 0);
}

const kerf_level_brush_desc *desc_copy(kerf_context *context, const kerf_level_brush_desc *desc)
{
    kerf_level_brush_desc *copy = kerf_alloc(context->allocator, desc_bytes(desc));
    if (!kerf_allocated(context, copy)) {
        return NULL;
    }
    const kerf_brush_desc *brush = &desc->brush;
    char *end = (char *)(copy + 1);
    *copy = *desc;
    copy->brush.values =
        kerf_append_bytes(&end, brush->values, kerf_value_count(brush) * sizeof(double));
    copy->brush.sides =
        kerf_append_bytes(&end, brush->sides, brush->side_count * sizeof(kerf_side));
    copy->id = desc->id ? kerf_append_bytes(&end, desc->id, strlen(desc->id) + 1) : NULL;
    return copy;
}

void desc_free(const kerf_allocator *allocator, const kerf_level_brush_desc *copy)
{
    kerf_free(allocator, (void *)copy, desc_bytes(copy));
}

bool have_same_materials(const kerf_brush_desc *a, const kerf_brush_desc *b)
{
    bool are_same = a->material == b->material && a->side_count == b->side_count;
    for (uint32_t i = 0; are_same && i < a->side_count; i++) {
        are_same = kerf_side_material(a, i) == kerf_side_material(b, i);
    }
    return are_same;
}
