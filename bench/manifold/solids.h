/* Drives Manifold in the fastest ways found. A plain chain of booleans can be over ten times
 * slower, which would be an unfair baseline. solids.mjs does the same for the npm package. */
#ifndef KERF_BENCH_MANIFOLD_SOLIDS_H
#define KERF_BENCH_MANIFOLD_SOLIDS_H

#include "brushes.h"

#include <manifold/manifoldc.h>

typedef struct strategy {
    bool separate_parts; /* no cutter reaches a part but its own: see group_each_part */
    uint32_t batches;    /* that a run of cutters is subtracted in; 0: one */
    int refinement;      /* of the first solid's edges, so that no face gets many holes */
} strategy;

strategy strategy_for(const char *scenario);

/* Holds every solid made through it, so that deleting them stays off the clock. */
typedef struct workshop {
    ManifoldManifold *unit_cube;
    KERF_ARRAY(ManifoldManifold *) solids;
} workshop;

void clear_workshop(workshop *shop);

/* Applies the brushes in order to `start`, which may be NULL. The result is evaluated. */
ManifoldManifold *apply_brushes(workshop *shop, ManifoldManifold *start, const brush *brushes,
                                uint32_t count, strategy plan);

#endif
