/* Pairs each zone's end with its beginning. It never pairs across a loss, where the two could
 * belong to different zones of one name. */
#ifndef KERF_TOOLS_CAPTURE_ZONES_H
#define KERF_TOOLS_CAPTURE_ZONES_H

#include "text/context.h"
#include "tools/capture/payload.h"

typedef struct kerf_zone_stack kerf_zone_stack;

/* All zero but the context is ready. Only threads with a zone open have a stack. */
typedef struct kerf_zone_pairer {
    kerf_context *context;
    KERF_ARRAY(kerf_zone_stack) stacks;
} kerf_zone_pairer;

typedef struct kerf_paired_zone {
    uint64_t start;
    uint64_t inner_ns; /* in the zones directly within it */
    bool is_recursive; /* it lies within another of its name */
} kerf_paired_zone;

/* Pass it every record in turn. It is true if this record ends a zone, which is then in `zone`. */
bool kerf_zones_pair(kerf_zone_pairer *pairer, const kerf_record *record, kerf_paired_zone *zone);
void kerf_zones_release(kerf_zone_pairer *pairer);

#endif
