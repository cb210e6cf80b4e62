#include "level/document/shader_table.h"

#include "text/text.h"

#include <string.h>

size_t kerf_image_stem_length(const char *name)
{
    static const char *const endings[] = {".png", ".tga", ".jpg", ".jpeg", ".webp", ".wal", ".dds"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < KERF_COUNT_OF(endings); i++) {
        if (kerf_text_matches(dot, endings[i])) {
            return (size_t)(dot - name);
        }
    }
    return strlen(name);
}

void kerf_shader_key(const char *name, char key[KERF_MAX_NAME_BYTES + 1])
{
    const size_t stem = kerf_image_stem_length(name), length = KERF_MIN(stem, KERF_MAX_NAME_BYTES);
    for (size_t i = 0; i < length; i++) {
        char c = name[i];
        key[i] = (char)(c == '\\' ? '/' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    key[length] = '\0';
}

bool kerf_shader_table_add(kerf_context *context, kerf_shader_table *table, kerf_shader *shader)
{
    const kerf_allocator *allocator = context->allocator;
    bool is_new = false;
    kerf_lookup_entry *slot =
        KERF_RESERVE(allocator, &table->shaders, (size_t)table->shaders.count + 1)
            ? kerf_lookup_add(allocator, &table->by_name, shader->name, strlen(shader->name),
                              &is_new)
            : NULL;
    if (slot && is_new) {
        slot->number = table->shaders.count;
        table->shaders.items[table->shaders.count++] = *shader;
    } else {
        kerf_shader_release(allocator, shader);
    }
    *shader = (kerf_shader){0};
    return kerf_allocated(context, slot);
}

kerf_shader *kerf_shader_table_find(const kerf_shader_table *table, const char *material)
{
    char longer[sizeof "textures/" + KERF_MAX_NAME_BYTES] = "textures/";
    char *key = longer + strlen(longer);
    if (table->shaders.count == 0) {
        return NULL;
    }
    kerf_shader_key(material, key);
    const kerf_lookup_entry *slot = kerf_lookup_find(&table->by_name, longer, strlen(longer));
    /* A name with no folder is a WAD's texture, and not a shader of a game's menus, like "white".
     */
    if (!slot && strchr(key, '/')) {
        slot = kerf_lookup_find(&table->by_name, key, strlen(key));
    }
    return slot ? &table->shaders.items[slot->number] : NULL;
}

void kerf_shader_release(const kerf_allocator *allocator, kerf_shader *shader)
{
    kerf_text_free(allocator, shader->name);
    kerf_text_free(allocator, shader->image);
    kerf_text_free(allocator, shader->editor_image);
    for (int kind = 0; kind < KERF_MAP_KIND_COUNT; kind++) {
        kerf_text_free(allocator, shader->maps[kind]);
    }
    kerf_text_free(allocator, shader->base);
    kerf_text_free(allocator, shader->file);
}

void kerf_shader_table_release(const kerf_allocator *allocator, kerf_shader_table *table)
{
    for (uint32_t i = 0; i < table->shaders.count; i++) {
        kerf_shader_release(allocator, &table->shaders.items[i]);
    }
    KERF_RELEASE(allocator, &table->shaders);
    kerf_lookup_release(allocator, &table->by_name);
    *table = (kerf_shader_table){0};
}
