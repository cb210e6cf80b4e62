#include "level/document/materials.h"

#include "text/text.h"

#include <string.h>

static const kerf_lookup_entry *add_name(const kerf_allocator *allocator, kerf_materials *materials,
                                         const char *name)
{
    bool added;
    bool has_room = KERF_RESERVE(allocator, &materials->names, materials->names.count + 1);
    char *copy = has_room ? kerf_text_copy(allocator, name) : NULL;
    kerf_lookup_entry *entry =
        copy ? kerf_lookup_add(allocator, &materials->numbers, copy, strlen(copy), &added) : NULL;
    if (!entry) {
        kerf_text_free(allocator, copy);
        return NULL;
    }
    materials->names.items[materials->names.count++] = copy;
    entry->number = materials->names.count << KERF_MATERIAL_NAME_SHIFT;
    return entry;
}

bool kerf_materials_add(kerf_context *context, kerf_materials *materials, const char *name,
                        uint32_t line, uint32_t *material)
{
    size_t length = strlen(name);
    *material = 0;
    if (length == 0) {
        return true;
    }
    /* As a saved scene would have it, so that the scene loads. */
    if (kerf_utf8_size(name) > KERF_MAX_NAME_BYTES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, line,
                         "a material's name is past the limit of %d bytes", KERF_MAX_NAME_BYTES);
    }
    const kerf_lookup_entry *entry = kerf_lookup_find(&materials->numbers, name, length);
    if (!entry && materials->names.count == KERF_MAX_MATERIALS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, line,
                         "the level is past the limit of %d materials", KERF_MAX_MATERIALS);
    }
    entry = entry ? entry : add_name(context->allocator, materials, name);
    *material = entry ? entry->number : 0;
    return kerf_allocated(context, entry);
}

bool kerf_materials_extend(kerf_context *context, kerf_materials *materials,
                           const kerf_materials *from)
{
    bool ok = true;
    for (uint32_t i = materials->names.count, number; ok && i < from->names.count; i++) {
        ok = kerf_materials_add(context, materials, from->names.items[i], 0, &number);
    }
    return ok;
}

static void release_appearance(const kerf_allocator *allocator, kerf_appearance *appearance)
{
    kerf_text_free(allocator, appearance->name);
    kerf_text_free(allocator, appearance->path);
    KERF_RELEASE(allocator, &appearance->image);
}

bool kerf_materials_set_appearance(kerf_context *context, kerf_materials *materials,
                                   uint32_t material, const kerf_appearance *appearance)
{
    const kerf_allocator *allocator = context->allocator;
    uint32_t index = kerf_material_index(material);
    kerf_buffer image = {.allocator = allocator};
    kerf_appearance copy = *appearance;
    kerf_buffer_add(&image, appearance->image.items, appearance->image.count);
    copy.image = image.bytes;
    copy.name = kerf_text_copy(allocator, appearance->name);
    copy.path = appearance->path ? kerf_text_copy(allocator, appearance->path) : NULL;
    bool ok = !image.failed && copy.name && (copy.path || !appearance->path);
    while (ok && materials->appearances.count <= index) {
        ok = KERF_PUSH(allocator, &materials->appearances, (kerf_appearance){0});
    }
    release_appearance(allocator, ok ? &materials->appearances.items[index] : &copy);
    if (ok) {
        materials->appearances.items[index] = copy;
    }
    return kerf_allocated(context, ok);
}

const kerf_appearance *kerf_materials_appearance(const kerf_materials *materials, const char *name)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(&materials->numbers, name, strlen(name));
    uint32_t index = entry ? kerf_material_index(entry->number) : 0;
    return index < materials->appearances.count && materials->appearances.items[index].name
               ? &materials->appearances.items[index]
               : NULL;
}

kerf_material kerf_materials_get(const kerf_materials *materials, uint32_t material)
{
    uint32_t name = kerf_material_index(material);
    bool named = name > 0 && name <= materials->names.count;
    return (kerf_material){named ? materials->names.items[name - 1] : "",
                           material & KERF_MATERIAL_HIDDEN, material & KERF_MATERIAL_TEXELS,
                           material & KERF_MATERIAL_SKY, named ? name : 0};
}

void kerf_materials_release(const kerf_allocator *allocator, kerf_materials *materials)
{
    for (uint32_t i = 0; i < materials->names.count; i++) {
        kerf_text_free(allocator, materials->names.items[i]);
    }
    for (uint32_t i = 0; i < materials->appearances.count; i++) {
        release_appearance(allocator, &materials->appearances.items[i]);
    }
    KERF_RELEASE(allocator, &materials->appearances);
    KERF_RELEASE(allocator, &materials->names);
    kerf_lookup_release(allocator, &materials->numbers);
    kerf_material_rules_release(allocator, &materials->rules);
    kerf_shader_table_release(allocator, &materials->shaders);
}
