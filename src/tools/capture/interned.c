#include "tools/capture/interned.h"

uint32_t kerf_intern(const kerf_allocator *allocator, kerf_interned *table, const void *key,
                     size_t size)
{
    kerf_lookup_entry *entry = kerf_lookup_find(&table->numbers, key, size);
    if (entry) {
        return entry->number;
    }
    const uint32_t number = table->keys.count;
    void *copy =
        KERF_RESERVE(allocator, &table->keys, number + 1) ? kerf_alloc(allocator, size) : NULL;
    bool is_new;
    entry =
        copy ? kerf_lookup_add(allocator, &table->numbers, memcpy(copy, key, size), size, &is_new)
             : NULL;
    if (!entry) {
        kerf_free(allocator, copy, size);
        return KERF_NO_INDEX;
    }
    table->keys.items[table->keys.count++] = copy;
    return entry->number = number;
}

uint32_t kerf_intern_text(const kerf_allocator *allocator, kerf_interned *table, const char *text)
{
    return kerf_intern(allocator, table, text, strlen(text) + 1);
}

void kerf_interned_release(const kerf_allocator *allocator, kerf_interned *table)
{
    for (size_t i = 0; i < table->numbers.capacity; i++) {
        const kerf_lookup_entry *entry = &table->numbers.slots[i];
        if (entry->key) {
            kerf_free(allocator, table->keys.items[entry->number], entry->size);
        }
    }
    KERF_RELEASE(allocator, &table->keys);
    kerf_lookup_release(allocator, &table->numbers);
    *table = (kerf_interned){0};
}
