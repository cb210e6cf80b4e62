/* An allocator for many small blocks, which can be freed one by one or all at once. Only one
 * thread may use a pool at a time. */
#ifndef KERF_BASE_POOL_H
#define KERF_BASE_POOL_H

#include "base/memory.h"

enum { KERF_SIZE_CLASSES = 144 };

/* Size classes are exact up to 32, and then a quarter of a doubling wide. */
uint32_t kerf_class_above(uint32_t size); /* the first class whose size is at least this */
uint32_t kerf_class_size(uint32_t size_class);

/* Rounds up to the size of a class. */
static inline uint32_t kerf_padded(uint32_t size)
{
    return kerf_class_size(kerf_class_above(size));
}

typedef struct kerf_pool_chunk kerf_pool_chunk;

/* All zero but the allocator is an empty pool. */
typedef struct kerf_pool {
    const kerf_allocator *allocator;
    kerf_pool_chunk *chunks, *spare_chunks;
    char *unused;
    size_t unused_bytes;
    size_t held_bytes;
    size_t used_bytes;     /* it may wrap: if pools trade blocks, only their sum is right */
    bool takes_huge_pages; /* once it is large, and if the allocator is the default */
    void *freed[KERF_SIZE_CLASSES];
} kerf_pool;

/* NULL on failure. */
void *kerf_pool_take(kerf_pool *pool, size_t size);

/* `block` may come from another pool, provided that the two are reset together. */
void kerf_pool_give(kerf_pool *pool, void *block, size_t size);

/* Forgets every block, and keeps the memory for new ones until it is trimmed. */
void kerf_pool_reset(kerf_pool *pool);
void kerf_pool_trim(kerf_pool *pool);

#endif
