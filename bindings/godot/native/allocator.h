/* One allocator for all of Kerf in a process, which counts its bytes, and arrays that grow by it.
 */
#ifndef KERF_GODOT_ALLOCATOR_H
#define KERF_GODOT_ALLOCATOR_H

#include <kerf/base.h>

extern const kerf_allocator counted_allocator;
size_t counted_bytes(void);

/* All zero is empty. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): it is a type */                        \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of an array's pointer. */
bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_bytes);

/* The first two are false if memory runs out, and leave the array as it was. */
#define RESERVE(array, wanted)                                                                     \
    array_reserve((void *)&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items)
#define PUSH(array, ...)                                                                           \
    (RESERVE(array, (array)->count + 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))
#define RELEASE(array)                                                                             \
    (counted_allocator.resize(NULL, (void *)(array)->items,                                        \
                              (array)->capacity * sizeof *(array)->items, 0),                      \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

#endif
