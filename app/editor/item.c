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

kerf_entity_desc keys_of(const kerf_level *level, uint32_t root)
{
    kerf_entity_desc keys = {0};
    kerf_level_entity_desc(level, item_at(level, root).entity, &keys);
    return keys;
}

const char *find_value(const kerf_entity_desc *keys, const char *name)
{
    for (uint32_t i = 0; i < keys->key_count; i++) {
        if (strcmp(keys->keys[i].name, name) == 0) {
            return keys->keys[i].value;
        }
    }
    return NULL;
}

bool have_same_value(const kerf_entity_desc *a, const kerf_entity_desc *b, const char *name)
{
    const char *first = find_value(a, name), *second = find_value(b, name);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

const kerf_level_brush_desc *desc_copy(kerf_context *context, const kerf_level_brush_desc *desc)
{
    void *memory = kerf_alloc(context->allocator, kerf_desc_size(desc));
    return kerf_allocated(context, memory) ? kerf_desc_copy(desc, memory) : NULL;
}

void desc_free(const kerf_allocator *allocator, const kerf_level_brush_desc *copy)
{
    kerf_free(allocator, (void *)copy, kerf_desc_size(copy));
}

const kerf_entity_desc *keys_copy(kerf_context *context, const kerf_entity_desc *desc)
{
    void *memory = kerf_alloc(context->allocator, kerf_entity_desc_size(desc));
    return kerf_allocated(context, memory) ? kerf_entity_desc_copy(desc, memory) : NULL;
}

void keys_free(const kerf_allocator *allocator, const kerf_entity_desc *copy)
{
    kerf_free(allocator, (void *)copy, kerf_entity_desc_size(copy));
}

bool have_same_materials(const kerf_brush_desc *a, const kerf_brush_desc *b)
{
    bool are_same = a->material == b->material && a->side_count == b->side_count;
    for (uint32_t i = 0; are_same && i < a->side_count; i++) {
        are_same = kerf_side_material(a, i) == kerf_side_material(b, i);
    }
    return are_same;
}
