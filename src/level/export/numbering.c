#include "level/export/numbering.h"

#include "base/bits.h"

enum { FEWEST_SLOTS = 64 };

static uint32_t word_of(const void *key, size_t index)
{
    uint32_t word;
    memcpy(&word, (const char *)key + 4 * index, sizeof word);
    return word;
}

/* The key's slot, or the free one where it belongs. */
static uint32_t *probe(const kerf_numbering *table, const void *key)
{
    const uint32_t words = table->key_words;
    uint64_t hash = 0;
    for (uint32_t k = 0; k < words; k++) {
        hash = ((hash << 23 | hash >> 41) ^ word_of(key, k)) * 0x9e3779b97f4a7c15u;
    }
    for (uint32_t at = (uint32_t)kerf_mix(hash);; at++) {
        uint32_t *slot = &table->slots.items[at & (table->slots.count - 1)], k = 0;
        while (*slot && k < words &&
               table->entries.items[*slot - 1 - words + k] == word_of(key, k)) {
            k++;
        }
        if (!*slot || k == words) {
            return slot;
        }
    }
}

static void forget_swept(kerf_numbering *table)
{
    const uint32_t size = table->key_words + 1;
    uint32_t *entries = table->entries.items, kept = 0;
    for (uint32_t at = 0; at < table->entries.count; at += size) {
        float x;
        memcpy(&x, &entries[at], sizeof x);
        if (x >= *table->sweep) {
            memmove(&entries[kept], &entries[at], size * sizeof *entries);
            kept += size;
        }
    }
    table->entries.count = kept;
}

/* Leaves the slots at most a quarter full. After a failure the table can only be released. */
static bool rehash(kerf_numbering *table)
{
    if (table->sweep) {
        forget_swept(table);
    }
    const uint32_t size = table->key_words + 1;
    uint64_t count = KERF_MAX(table->slots.count, FEWEST_SLOTS);
    while (count / 4 < table->entries.count / size) {
        count *= 2;
    }
    if (count > UINT32_MAX || !KERF_RESERVE(table->allocator, &table->slots, (size_t)count)) {
        return false;
    }
    table->slots.count = (uint32_t)count;
    memset(table->slots.items, 0, table->slots.count * sizeof *table->slots.items);
    for (uint32_t at = 0; at < table->entries.count; at += size) {
        *probe(table, &table->entries.items[at]) = at + size;
    }
    return true;
}

uint32_t kerf_numbering_find(const kerf_numbering *table, const void *key)
{
    const uint32_t end = table->slots.count > 0 ? *probe(table, key) : 0;
    return end ? table->entries.items[end - 1] : KERF_NO_NUMBER;
}

uint32_t kerf_numbering_add(kerf_numbering *table, const void *key, bool *is_new)
{
    const uint32_t size = table->key_words + 1;
    *is_new = false;
    if (table->entries.count >= (uint64_t)table->slots.count / 2 * size && !rehash(table)) {
        return KERF_NO_NUMBER;
    }
    uint32_t *slot = probe(table, key);
    if (!*slot) {
        if (!KERF_RESERVE(table->allocator, &table->entries, (size_t)table->entries.count + size)) {
            return KERF_NO_NUMBER;
        }
        uint32_t *entry = &table->entries.items[table->entries.count];
        memcpy(entry, key, table->key_words * sizeof *entry);
        entry[table->key_words] = table->count++;
        *slot = table->entries.count += size;
        *is_new = true;
    }
    return table->entries.items[*slot - 1];
}

void kerf_numbering_release(kerf_numbering *table)
{
    KERF_RELEASE(table->allocator, &table->entries);
    KERF_RELEASE(table->allocator, &table->slots);
    table->count = 0;
}
