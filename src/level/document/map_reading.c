#include "level/document/map_reading.h"

#include <string.h>

uint32_t kerf_kept_maps_find(const kerf_kept_maps *maps, uint32_t within, const char *name)
{
    for (uint32_t i = 0; i < maps->list.count; i++) {
        if (maps->list.items[i].within == within && strcmp(maps->list.items[i].name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

bool kerf_kept_maps_add(kerf_context *context, kerf_kept_maps *maps, uint32_t within,
                        const char *name, const char *text)
{
    const kerf_allocator *allocator = maps->allocator;
    const kerf_kept_map made = {within, kerf_text_copy(allocator, name),
                                kerf_text_copy(allocator, text)};
    if (made.name && made.text && KERF_PUSH(allocator, &maps->list, made)) {
        return true;
    }
    kerf_text_free(allocator, made.name);
    kerf_text_free(allocator, made.text);
    return kerf_allocated(context, false);
}

void kerf_kept_maps_release(kerf_kept_maps *maps)
{
    const kerf_allocator *allocator = maps->allocator;
    for (uint32_t i = 0; i < maps->list.count; i++) {
        kerf_text_free(allocator, maps->list.items[i].name);
        kerf_text_free(allocator, maps->list.items[i].text);
    }
    if (maps->list.items) {
        KERF_RELEASE(allocator, &maps->list);
    }
}
