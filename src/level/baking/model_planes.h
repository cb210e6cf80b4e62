/* Snaps the planes of models, which are wider than a convex brush's can be. */
#ifndef KERF_LEVEL_BAKING_MODEL_PLANES_H
#define KERF_LEVEL_BAKING_MODEL_PLANES_H

#include "level/baking/planes.h"

typedef struct kerf_model_plane {
    kerf_plane alone; /* as it snaps by itself. In a free slot its size is 0 */
    kerf_plane chosen;
} kerf_model_plane;

typedef struct kerf_model_planes {
    uint32_t grid;
    KERF_ARRAY(kerf_model_plane) slots;
} kerf_model_planes;

/* The grid is set. Makes room for so many calls of the next. False: out of memory. */
bool kerf_model_planes_reserve(const kerf_allocator *allocator, kerf_model_planes *planes,
                               size_t count);

/* A plane always gives the same one, and its reverse gives the reverse of that.  */
kerf_status kerf_snap_model_plane(kerf_model_planes *planes, const kerf_plane *plane,
                                  kerf_plane *snapped);

#endif
