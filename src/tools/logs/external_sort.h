/* Sorts any number of events in bounded memory, through a temporary file. */
#ifndef KERF_TOOLS_LOGS_EXTERNAL_SORT_H
#define KERF_TOOLS_LOGS_EXTERNAL_SORT_H

#include "tools/containers.h"

#include <stdio.h>

/* Items come out ordered by track, then by time, then the longest first, and then by `order`. */
typedef struct kerf_sort_item {
    uint32_t track, name;
    int64_t time, length;
    uint64_t order;
    double value;
} kerf_sort_item;

typedef struct kerf_sorted_run kerf_sorted_run;

/* All zero but the first two is empty. */
typedef struct kerf_sorter {
    kerf_context *context;
    uint32_t run_length; /* the most that it sorts in memory */
    uint64_t added, taken;
    KERF_ARRAY(kerf_sort_item) held;
    KERF_ARRAY(kerf_sorted_run) runs; /* a heap, once taking has begun */
    FILE *file;
} kerf_sorter;

bool kerf_sorter_add(kerf_sorter *sorter, const kerf_sort_item *item);

/* Add none after this. False: the end, or a failure that the context has. */
bool kerf_sorter_take(kerf_sorter *sorter, kerf_sort_item *item);

void kerf_sorter_release(kerf_sorter *sorter);

#endif
