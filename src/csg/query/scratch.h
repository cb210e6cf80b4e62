/* What the queries of one world share: the boundary that they read, and a pool of scratch memory
 * from which any thread can borrow. */
#ifndef KERF_CSG_QUERY_SCRATCH_H
#define KERF_CSG_QUERY_SCRATCH_H

#include "csg/boundary/boundary.h"

#include <stdatomic.h>

typedef struct kerf_query_scratch {
    struct kerf_query_scratch *next;
    atomic_bool is_taken;
    kerf_classifier classifier; /* for points */
    kerf_patch_scratch patch;   /* for faces whose patches are stale */
    kerf_shard shard;
} kerf_query_scratch;

typedef struct kerf_queries {
    const kerf_boundary *boundary;
    _Atomic(kerf_query_scratch *) pool;
} kerf_queries;

/* NULL: out of memory. */
kerf_query_scratch *kerf_take_scratch(kerf_queries *queries);

/* `scratch` may be NULL. */
static inline void kerf_give_scratch(kerf_query_scratch *scratch)
{
    if (scratch) {
        atomic_store_explicit(&scratch->is_taken, false, memory_order_release);
    }
}

/* Empties the pool. No query may be running. */
void kerf_queries_release(kerf_queries *queries);

#endif
