#include "level/document/reading.h"

#include <string.h>

uint32_t kerf_kept_maps_find(const kerf_kept_maps *maps, uint32_t within, const char *name)
{
    for (uint32_t i = 0; i < maps->count; i++) {
        if (maps->items[i].within == within && strcmp(maps->items[i].name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

bool kerf_kept_maps_add(kerf_context *context, kerf_kept_maps *maps, uint32_t within,
                        const char *name, const char *text)
{
    const kerf_allocator *allocator = context->allocator;
    const kerf_kept_map made = {within, kerf_text_copy(allocator, name),
                                kerf_text_copy(allocator, text)};
    if (made.name && made.text && KERF_PUSH(allocator, maps, made)) {
        return true;
    }
    kerf_text_free(allocator, made.name);
    kerf_text_free(allocator, made.text);
    return kerf_allocated(context, false);
}

bool kerf_kept_maps_copy(kerf_context *context, kerf_kept_maps *maps, const kerf_kept_maps *from)
{
    bool ok = true;
    for (uint32_t i = 0; ok && from && i < from->count; i++) {
        const kerf_kept_map *map = &from->items[i];
        ok = kerf_kept_maps_add(context, maps, map->within, map->name, map->text);
    }
    return ok;
}

void kerf_kept_maps_release(const kerf_allocator *allocator, kerf_kept_maps *maps)
{
    for (uint32_t i = 0; i < maps->count; i++) {
        kerf_text_free(allocator, maps->items[i].name);
        kerf_text_free(allocator, maps->items[i].text);
    }
    KERF_RELEASE(allocator, maps);
}
