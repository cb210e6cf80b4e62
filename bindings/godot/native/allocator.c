#include "allocator.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_size_t bytes_in_use;

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    void *resized = NULL;
    if (new_size == 0) {
        free(block);
    } else {
        resized = realloc(block, new_size);
    }
    if (resized || new_size == 0) {
        atomic_fetch_add(&bytes_in_use, new_size - old_size);
    }
    return resized;
}

const kerf_allocator counted_allocator = {resize, NULL};

size_t counted_bytes(void)
{
    return atomic_load(&bytes_in_use);
}

bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes)
{
    if (wanted <= *capacity && *capacity > 0) {
        return true;
    }
    void *block;
    memcpy((void *)&block, items, sizeof block);
    const size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity + 1;
    block = resize(NULL, block, *capacity * item_bytes, grown * item_bytes);
    if (block) {
        memcpy(items, (const void *)&block, sizeof block);
        *capacity = grown;
    }
    return block != NULL;
}
