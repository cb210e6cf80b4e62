/* Hands out runs of a buffer, and reuses those given back. They are never joined: when too much
 * lies vacant, the buffer is laid out afresh instead. */
#ifndef KERF_CSG_RANGES_H
#define KERF_CSG_RANGES_H

#include "base/pool.h"

#include <kerf/csg.h>

typedef struct kerf_vacancy {
    kerf_range range;
    uint32_t next;
} kerf_vacancy;

typedef struct kerf_ranges {
    uint32_t end; /* nothing has been handed out from here on */
    KERF_ARRAY(kerf_vacancy) vacancies;
    uint32_t first_unused;
    uint32_t first_vacancies[KERF_SIZE_CLASSES];
} kerf_ranges;

/* All below `end` is taken. */
void kerf_ranges_reset(kerf_ranges *ranges, const kerf_allocator *allocator, uint32_t end);

/* It is as long as kerf_padded says. Both accept an empty range. */
kerf_range kerf_ranges_take(kerf_ranges *ranges, uint32_t count);
void kerf_ranges_give(kerf_ranges *ranges, const kerf_allocator *allocator, kerf_range range);

#endif
