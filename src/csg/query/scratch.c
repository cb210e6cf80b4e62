/* The pool is a lock-free list that only grows. A thread claims the first entry whose flag it can
 * set, and pushes a new entry if all are taken. None is unlinked while queries run, so there is no
 * ABA problem. The list settles at the most entries that were ever needed at once, and from then on
 * a query allocates nothing. */
#include "csg/query/scratch.h"

kerf_query_scratch *kerf_take_scratch(kerf_queries *queries)
{
    kerf_query_scratch *scratch = atomic_load(&queries->pool);
    for (; scratch; scratch = scratch->next) {
        if (!atomic_load_explicit(&scratch->is_taken, memory_order_relaxed) &&
            !atomic_exchange_explicit(&scratch->is_taken, true, memory_order_acquire)) {
            return scratch;
        }
    }
    const kerf_brushes *brushes = queries->boundary->brushes;
    scratch = kerf_alloc_zeroed(brushes->allocator, sizeof *scratch);
    if (!scratch) {
        return NULL;
    }
    atomic_init(&scratch->is_taken, true);
    scratch->classifier.allocator = brushes->allocator;
    kerf_patch_scratch_start(&scratch->patch, brushes, &queries->boundary->cache, &scratch->shard);
    scratch->next = atomic_load(&queries->pool);
    while (!atomic_compare_exchange_weak(&queries->pool, &scratch->next, scratch)) {
    }
    return scratch;
}

void kerf_queries_release(kerf_queries *queries)
{
    kerf_query_scratch *scratch = atomic_exchange(&queries->pool, NULL);
    while (scratch) {
        kerf_query_scratch *next = scratch->next;
        KERF_ASSERT(!atomic_load(&scratch->is_taken));
        kerf_classifier_release(&scratch->classifier);
        kerf_patch_scratch_release(&scratch->patch);
        kerf_pool_reset(&scratch->shard.pool);
        kerf_pool_trim(&scratch->shard.pool);
        kerf_free(queries->boundary->brushes->allocator, scratch, sizeof *scratch);
        scratch = next;
    }
}
