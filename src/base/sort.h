/* A stable sort by integer key, for hot paths where qsort's call for each comparison would show. */
#ifndef KERF_BASE_SORT_H
#define KERF_BASE_SORT_H

#include "base/memory.h"

#include <stdlib.h>

/* qsort for a KERF_ARRAY. An empty one may have no pointer, which qsort does not allow. */
#define KERF_QSORT(array, compare)                                                                 \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)

typedef struct kerf_keyed {
    uint64_t key;
    union {
        void *pointer;
        uint32_t index;
    };
} kerf_keyed;

typedef KERF_ARRAY(kerf_keyed) kerf_keyed_array;

/* Ascending. It may grow the array for room to work in, and is false if it cannot. */
bool kerf_sort(const kerf_allocator *allocator, kerf_keyed_array *array);

#endif
