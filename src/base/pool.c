/* A segregated free-list allocator. A request is rounded up to a size class, in grains of 16
 * bytes. Each class has a list of freed blocks, linked through their first word. If that list is
 * empty, the block is cut from the current chunk by bumping a pointer. Blocks are never merged,
 * and memory goes back to the caller's allocator only in whole chunks, after a reset. */
#include "base/pool.h"

#include "base/bits.h"
#include "base/system.h"

#include <string.h>

/* AddressSanitizer must be told which parts of a chunk are free. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POOL_IS_SANITIZED
#endif
#endif
#if defined(POOL_IS_SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define POISON(block, size) __asan_poison_memory_region(block, size)
#define UNPOISON(block, size) __asan_unpoison_memory_region(block, size)
#else
#define POISON(block, size) ((void)0)
#define UNPOISON(block, size) ((void)0)
#endif

enum { GRAIN = 16, EXACT_CLASSES = 32, SMALLEST_CHUNK = 2 << 10, LARGEST_CHUNK = 1 << 20 };
#define LARGEST_BLOCK ((size_t)1 << 30)

struct kerf_pool_chunk {
    kerf_pool_chunk *next;
    size_t size; /* this header, of one grain, included */
};

uint32_t kerf_class_above(uint32_t size)
{
    if (size <= EXACT_CLASSES) {
        return size;
    }
    uint32_t doubling = kerf_highest_bit(size - 1);
    uint32_t quarter = (size - 1) >> (doubling - 2) & 3;
    return EXACT_CLASSES + 1 + (doubling - 5) * 4 + quarter;
}

uint32_t kerf_class_size(uint32_t size_class)
{
    if (size_class <= EXACT_CLASSES) {
        return size_class;
    }
    uint32_t step = size_class - EXACT_CLASSES - 1;
    return (5 + step % 4) << (step / 4 + 3);
}

static uint32_t class_of_bytes(size_t size)
{
    return kerf_class_above((uint32_t)((size + GRAIN - 1) / GRAIN));
}

static kerf_pool_chunk *find_chunk(kerf_pool *pool, size_t size)
{
    for (kerf_pool_chunk **link = &pool->spare_chunks; *link; link = &(*link)->next) {
        kerf_pool_chunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    size_t usual = KERF_MIN(KERF_MAX(pool->held_bytes / 4, SMALLEST_CHUNK), LARGEST_CHUNK);
    const bool is_huge = pool->takes_huge_pages && !pool->allocator->resize &&
                         pool->held_bytes >= KERF_HUGE_PAGE && size <= usual;
    size = is_huge ? KERF_HUGE_PAGE : KERF_MAX(size, usual);
    kerf_pool_chunk *chunk = is_huge ? kerf_malloc_huge_page() : kerf_alloc(pool->allocator, size);
    if (chunk) {
        chunk->size = size;
        pool->held_bytes += size;
    }
    return chunk;
}

static bool open_chunk(kerf_pool *pool, size_t block_size)
{
    kerf_pool_chunk *chunk = find_chunk(pool, block_size + GRAIN);
    if (!chunk) {
        return false;
    }
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    pool->unused = (char *)chunk + GRAIN;
    pool->unused_bytes = chunk->size - GRAIN;
    POISON(pool->unused, pool->unused_bytes);
    return true;
}

void *kerf_pool_take(kerf_pool *pool, size_t size)
{
    if (size > LARGEST_BLOCK) {
        return NULL;
    }
    uint32_t size_class = class_of_bytes(size);
    size = (size_t)kerf_class_size(size_class) * GRAIN;
    KERF_ASSERT(size_class < KERF_SIZE_CLASSES);
    void *block = pool->freed[size_class];
    if (block) {
        UNPOISON(block, size);
        memcpy(&pool->freed[size_class], block, sizeof block);
    } else if (size <= pool->unused_bytes || open_chunk(pool, size)) {
        block = pool->unused;
        UNPOISON(block, size);
        pool->unused += size;
        pool->unused_bytes -= size;
    } else {
        return NULL;
    }
    pool->used_bytes += size;
    return block;
}

void kerf_pool_give(kerf_pool *pool, void *block, size_t size)
{
    KERF_ASSERT(block && size <= LARGEST_BLOCK);
    uint32_t size_class = class_of_bytes(size);
    size = (size_t)kerf_class_size(size_class) * GRAIN;
    memcpy(block, &pool->freed[size_class], sizeof block);
    pool->freed[size_class] = block;
    pool->used_bytes -= size;
    POISON(block, size);
}

void kerf_pool_reset(kerf_pool *pool)
{
    while (pool->chunks) {
        kerf_pool_chunk *chunk = pool->chunks;
        pool->chunks = chunk->next;
        chunk->next = pool->spare_chunks;
        pool->spare_chunks = chunk;
        POISON((char *)chunk + GRAIN, chunk->size - GRAIN);
    }
    memset(pool->freed, 0, sizeof pool->freed);
    pool->unused_bytes = 0;
    pool->used_bytes = 0;
}

void kerf_pool_trim(kerf_pool *pool)
{
    while (pool->spare_chunks) {
        kerf_pool_chunk *chunk = pool->spare_chunks;
        pool->spare_chunks = chunk->next;
        pool->held_bytes -= chunk->size;
        UNPOISON(chunk, chunk->size);
        kerf_free(pool->allocator, chunk, chunk->size);
    }
}
