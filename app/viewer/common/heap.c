#include "common/heap.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Atomic int64_t bytes;
static _Atomic uint64_t allocations;

void *heap_resize_for_library(void *block, size_t old_size, size_t new_size)
{
    void *resized = NULL;
    if (new_size > 0) {
        resized = realloc(block, new_size);
    } else {
        free(block);
    }
    if (resized || new_size == 0) {
        bytes += (int64_t)new_size - (int64_t)old_size;
    }
    return resized;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    allocations += new_size > 0;
    return heap_resize_for_library(block, old_size, new_size);
}

const kerf_allocator heap = {resize, NULL};

int64_t heap_bytes(void)
{
    return bytes;
}

uint64_t heap_allocations(void)
{
    return allocations;
}
