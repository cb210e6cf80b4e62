/* Counts requests, and leaves them to whichever allocator the program has. */
#include "preload.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic uint64_t request_count, requested_bytes;

allocations take_allocations(void)
{
    return (allocations){atomic_exchange(&request_count, 0), atomic_exchange(&requested_bytes, 0)};
}

static void *counted(void *block, size_t size)
{
    if (block) {
        atomic_fetch_add_explicit(&request_count, 1, memory_order_relaxed);
        atomic_fetch_add_explicit(&requested_bytes, size, memory_order_relaxed);
    }
    return block;
}

/* NULL within its own lookup: an older dlsym asks for memory, and manages without it. */
static void *resolve(void *_Atomic *cache, const char *name)
{
    static PER_THREAD volatile bool is_resolving;
    if (!*cache && !is_resolving) {
        is_resolving = true;
        *cache = find_next(name);
        is_resolving = false;
    }
    return *cache;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it defines a function */
#define COUNTING(name, parameters, arguments, bytes)                                               \
    EXPORTED void *name parameters                                                                 \
    {                                                                                              \
        static void *_Atomic cache;                                                                \
        __typeof__(name) *real = (__typeof__(name) *)resolve(&cache, #name);                       \
        return real ? counted(real arguments, bytes) : NULL;                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

COUNTING(malloc, (size_t size), (size), size)
COUNTING(calloc, (size_t count, size_t size), (count, size), (count * size))
COUNTING(realloc, (void *block, size_t size), (block, size), size)
COUNTING(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
COUNTING(memalign, (size_t alignment, size_t size), (alignment, size), size)

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    static void *_Atomic cache;
    int (*real)(void **, size_t, size_t) =
        (int (*)(void **, size_t, size_t))resolve(&cache, "posix_memalign");
    int error = real ? real(block, alignment, size) : ENOMEM;
    counted(error ? NULL : *block, size);
    return error;
}
