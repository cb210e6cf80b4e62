/* What the public calls that write and apply damage share. */
#ifndef KERF_CSG_BASELINE_H
#define KERF_CSG_BASELINE_H

#include "csg/damage/listing.h"

#include <kerf/damage.h>

struct kerf_baseline {
    kerf_allocator allocator;
    kerf_listing nodes;
    uint64_t fingerprint;
};

/* The description of a node that the world has. */
static inline kerf_brush_desc kerf_describe_listed(const kerf_world *world,
                                                   const kerf_listed_node *node)
{
    kerf_brush_desc desc;
    const kerf_status status = kerf_brush_describe(world, node->id, &desc);
    KERF_ASSERT(status == KERF_OK);
    (void)status;
    return desc;
}

#endif
