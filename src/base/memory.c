#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_ARRAY = 8, TRIM_FLOOR = 1024 };

static void *resize(const kerf_allocator *allocator, void *block, size_t old_size, size_t new_size)
{
    if (allocator->resize) {
        return allocator->resize(allocator->user, block, old_size, new_size);
    }
    return realloc(block, new_size);
}

void *kerf_alloc(const kerf_allocator *allocator, size_t size)
{
    return resize(allocator, NULL, 0, size);
}

void *kerf_alloc_zeroed(const kerf_allocator *allocator, size_t size)
{
    void *block = kerf_alloc(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void kerf_free(const kerf_allocator *allocator, void *block, size_t size)
{
    if (!allocator->resize) {
        free(block);
    } else if (block) {
        allocator->resize(allocator->user, block, size, 0);
    }
}

static bool set_capacity(const kerf_allocator *allocator, void *items, uint32_t *capacity,
                         size_t wanted, size_t item_size)
{
    void *block;
    memcpy(&block, items, sizeof block);
    block = resize(allocator, block, *capacity * item_size, wanted * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)wanted;
    return true;
}

bool kerf_array_grow(const kerf_allocator *allocator, void *items, uint32_t *capacity,
                     size_t wanted, size_t item_size)
{
    size_t limit = KERF_MIN(SIZE_MAX / 2 / item_size, UINT32_MAX);
    if (wanted > limit) {
        return false;
    }
    size_t doubled = KERF_MAX((size_t)*capacity * 2, SMALLEST_ARRAY);
    size_t grown = KERF_MAX(wanted, KERF_MIN(doubled, limit));
    return set_capacity(allocator, items, capacity, grown, item_size);
}

void kerf_array_fit(const kerf_allocator *allocator, void *items, uint32_t *capacity, size_t count,
                    size_t item_size)
{
    KERF_ASSERT(count > 0);
    if (*capacity > count) {
        (void)set_capacity(allocator, items, capacity, count, item_size);
    }
}

void kerf_array_trim(const kerf_allocator *allocator, void *items, uint32_t *capacity, size_t kept,
                     size_t item_size)
{
    if (*capacity > TRIM_FLOOR && *capacity / 4 > kept) {
        /* A failure only keeps the larger block. */
        (void)set_capacity(allocator, items, capacity, KERF_MAX(kept * 2, TRIM_FLOOR), item_size);
    }
}
