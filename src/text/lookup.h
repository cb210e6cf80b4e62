/* A hash table keyed by bytes. It borrows its keys, which must stay where they are. */
#ifndef KERF_TEXT_LOOKUP_H
#define KERF_TEXT_LOOKUP_H

#include "base/memory.h"

typedef struct kerf_lookup_entry {
    const void *key; /* NULL: a free slot */
    uint32_t size, hash;
    union {
        void *pointer;
        uint32_t number;
    };
} kerf_lookup_entry;

/* All zero is an empty table. */
typedef struct kerf_lookup {
    kerf_lookup_entry *slots;
    size_t count, capacity;
} kerf_lookup;

/* Entries last until the table next changes. NULL: there is none. */
kerf_lookup_entry *kerf_lookup_find(const kerf_lookup *table, const void *key, size_t size);

/* Finds the key, or adds it with a zero value and sets `added`. NULL: out of memory, which cannot
 * happen while the table holds fewer keys than it once did. */
kerf_lookup_entry *kerf_lookup_add(const kerf_allocator *allocator, kerf_lookup *table,
                                   const void *key, size_t size, bool *added);

void kerf_lookup_remove(kerf_lookup *table, kerf_lookup_entry *entry);
void kerf_lookup_release(const kerf_allocator *allocator, kerf_lookup *table);

/* Chain calls through `seed`. The same on every platform. */
uint64_t kerf_hash_bytes(uint64_t seed, const void *data, size_t size);

#endif
