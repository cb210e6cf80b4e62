#include "text/lookup.h"

#include <string.h>

enum { SMALLEST_TABLE = 16 };

/* FNV-1a, with the well-mixed high half folded into the low. */
uint64_t kerf_hash_bytes(uint64_t seed, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint64_t hash = seed ^ 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3u;
    }
    return hash ^ hash >> 32;
}

/* The key's slot, or the free one where it belongs. */
static kerf_lookup_entry *probe(const kerf_lookup *table, const kerf_lookup_entry *wanted)
{
    for (size_t i = wanted->hash;; i++) {
        kerf_lookup_entry *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->key || (slot->hash == wanted->hash && slot->size == wanted->size &&
                           memcmp(slot->key, wanted->key, wanted->size) == 0)) {
            return slot;
        }
    }
}

static kerf_lookup_entry entry_for(const void *key, size_t size)
{
    return (kerf_lookup_entry){key, (uint32_t)size, (uint32_t)kerf_hash_bytes(0, key, size), {0}};
}

kerf_lookup_entry *kerf_lookup_find(const kerf_lookup *table, const void *key, size_t size)
{
    kerf_lookup_entry wanted = entry_for(key, size);
    kerf_lookup_entry *slot = table->count > 0 ? probe(table, &wanted) : NULL;
    return slot && slot->key ? slot : NULL;
}

static bool grow(const kerf_allocator *allocator, kerf_lookup *table)
{
    kerf_lookup grown = {NULL, table->count, KERF_MAX(table->capacity * 2, SMALLEST_TABLE)};
    grown.slots = kerf_alloc_zeroed(allocator, grown.capacity * sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].key) {
            *probe(&grown, &table->slots[i]) = table->slots[i];
        }
    }
    kerf_lookup_release(allocator, table);
    *table = grown;
    return true;
}

kerf_lookup_entry *kerf_lookup_add(const kerf_allocator *allocator, kerf_lookup *table,
                                   const void *key, size_t size, bool *added)
{
    if (table->count * 2 >= table->capacity && !grow(allocator, table)) {
        return NULL;
    }
    kerf_lookup_entry wanted = entry_for(key, size);
    kerf_lookup_entry *slot = probe(table, &wanted);
    *added = !slot->key;
    if (*added) {
        *slot = wanted;
        table->count++;
    }
    return slot;
}

void kerf_lookup_remove(kerf_lookup *table, kerf_lookup_entry *entry)
{
    entry->key = NULL;
    table->count--;
    /* Entries that probed past this one are placed again. */
    for (size_t i = (size_t)(entry - table->slots) + 1;; i++) {
        kerf_lookup_entry *slot = &table->slots[i & (table->capacity - 1)];
        kerf_lookup_entry moved = *slot;
        if (!moved.key) {
            return;
        }
        slot->key = NULL;
        *probe(table, &moved) = moved;
    }
}

void kerf_lookup_release(const kerf_allocator *allocator, kerf_lookup *table)
{
    kerf_free(allocator, table->slots, table->capacity * sizeof *table->slots);
    *table = (kerf_lookup){0};
}
