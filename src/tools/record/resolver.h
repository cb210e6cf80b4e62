/* Follows the program's processes and threads, and turns their samples into blocks. */
#ifndef KERF_TOOLS_RECORD_RESOLVER_H
#define KERF_TOOLS_RECORD_RESOLVER_H

#include "tools/record/unwinder.h"

typedef struct kerf_resolver {
    kerf_sample_names names;
    kerf_lookup processes, threads; /* by id */
    kerf_buffer block;              /* the payload so far */
    kerf_interned block_texts;      /* the numbers of the names that it holds */
    uint64_t block_time_ns;
    uint64_t sample_count, lost_count;
} kerf_resolver;

/* It must not move. */
void kerf_resolver_begin(kerf_resolver *resolver, const kerf_allocator *allocator);
void kerf_resolver_release(kerf_resolver *resolver);

/* In order of time. False: the block must be cleared before the next. */
bool kerf_resolver_take(kerf_resolver *resolver, const kerf_perf_record *record);
void kerf_resolver_clear_block(kerf_resolver *resolver);

#endif
