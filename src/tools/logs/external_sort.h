/* Sorts any number of events in bounded memory, through a temporary file. */
#ifndef KERF_TOOLS_LOGS_EXTERNAL_SORT_H
#define KERF_TOOLS_LOGS_EXTERNAL_SORT_H

#include "text/context.h"

#include <stdio.h>

/* They come out by lane, then time, then the longest first, then order. */
typedef struct kerf_spooled {
    uint32_t lane, name;
    int64_t time, length;
    uint64_t order;
    double value;
} kerf_spooled;

typedef struct kerf_spool_run kerf_spool_run;

/* All zero but the first two is empty. */
typedef struct kerf_spool {
    kerf_context *context;
    uint32_t run_length; /* the most that it sorts in memory */
    uint64_t added, taken;
    KERF_ARRAY(kerf_spooled) held;
    KERF_ARRAY(kerf_spool_run) runs; /* a heap, once taking has begun */
    FILE *file;
} kerf_spool;

bool kerf_spool_add(kerf_spool *spool, const kerf_spooled *item);

/* Add none after this. False: the end, or a failure that the context has. */
bool kerf_spool_take(kerf_spool *spool, kerf_spooled *item);

void kerf_spool_release(kerf_spool *spool);

#endif
