/* Allocation through the caller's allocator, and arrays that grow. */
#ifndef KERF_BASE_MEMORY_H
#define KERF_BASE_MEMORY_H

#include "base/assert.h"

#include <kerf/base.h>

#include <string.h>

#define KERF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KERF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KERF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* NULL on failure. `size` is above zero. */
void *kerf_alloc(const kerf_allocator *allocator, size_t size);
void *kerf_alloc_zeroed(const kerf_allocator *allocator, size_t size);
/* `block` may be NULL. */
void kerf_free(const kerf_allocator *allocator, void *block, size_t size);

/* For several arrays in one block: copies `data` to `*end`, which moves past it. Returns the copy,
 * or NULL if there is nothing to copy. */
static inline const void *kerf_append_bytes(char **end, const void *data, size_t size)
{
    if (size == 0 || !data) {
        return NULL;
    }
    *end += size;
    return memcpy(*end - size, data, size);
}

/* All zero is an empty array. The macros below evaluate their arguments more than once. */
#define KERF_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count, capacity;                                                                  \
    }

/* Makes room for `wanted` items in all. False on failure, with the array as it was. */
#define KERF_RESERVE(allocator, array, wanted)                                                     \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     kerf_array_grow(allocator, &(array)->items, &(array)->capacity, wanted,                       \
                     sizeof *(array)->items))

/* Appends a value. False on failure, with the array as it was. */
#define KERF_PUSH(allocator, array, ...)                                                           \
    (KERF_RESERVE(allocator, array, (size_t)(array)->count + 1) &&                                 \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* Gives memory back once an array is far larger than `kept` items need. */
#define KERF_TRIM(allocator, array, kept)                                                          \
    kerf_array_trim(allocator, &(array)->items, &(array)->capacity, kept, sizeof *(array)->items)

/* Gives back all the room beyond its items, of which it has some. */
#define KERF_FIT(allocator, array)                                                                 \
    kerf_array_fit(allocator, &(array)->items, &(array)->capacity, (array)->count,                 \
                   sizeof *(array)->items)

#define KERF_RELEASE(allocator, array)                                                             \
    (kerf_free(allocator, (array)->items, (array)->capacity * sizeof *(array)->items),             \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* For the macros: `items` is the address of an array's pointer. */
bool kerf_array_grow(const kerf_allocator *allocator, void *items, uint32_t *capacity,
                     size_t wanted, size_t item_size);
void kerf_array_trim(const kerf_allocator *allocator, void *items, uint32_t *capacity, size_t kept,
                     size_t item_size);
void kerf_array_fit(const kerf_allocator *allocator, void *items, uint32_t *capacity, size_t count,
                    size_t item_size);

#endif
