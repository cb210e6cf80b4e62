/* Takes a cache in which every patch is stitched, and gives a mesh with no gaps. It works in
 * slices, and can stop after any. The cache must not change in between. */
#ifndef KERF_CSG_OUTPUT_LAYOUT_H
#define KERF_CSG_OUTPUT_LAYOUT_H

#include "csg/boundary/cache.h"
#include "csg/output/chunks.h"
#include "csg/world/parallel.h"

typedef enum kerf_layout_stage {
    KERF_NO_LAYOUT, /* none is under way */
    KERF_MEASURING,
    KERF_WRITING,
    KERF_CHUNKING,
    KERF_LAID_OUT
} kerf_layout_stage;

/* A job's patches, and where they start. */
typedef struct kerf_placed_job {
    kerf_surface *surface;
    kerf_tile *tile;
    uint32_t index;
    kerf_size start;
} kerf_placed_job;

typedef struct kerf_layout {
    const kerf_brushes *brushes;
    kerf_layout_stage stage;
    kerf_pointer_array found;      /* every brush */
    uint32_t next_brush, next_job; /* of those, and of that brush's blocks or clusters */
    KERF_ARRAY(kerf_job) waiting;  /* tiles of the last of these */
    KERF_ARRAY(kerf_placed_job) jobs;
    uint32_t done; /* of those */
    kerf_buffers buffers;
    kerf_large_size size;
    atomic_uint vacant; /* triangles that rounded to nothing */
} kerf_layout;

/* Goes on until the stage is KERF_LAID_OUT, or the budget is spent. With no budget it takes over
 * the mesh's own buffers, or frees them, once nothing more can fail. False: out of memory. */
bool kerf_layout_advance(kerf_layout *layout, kerf_buffers *mesh, kerf_chunks *chunks,
                         kerf_scheduler *scheduler, kerf_work_budget *budget);

/* Gives back its memory, and leaves no layout under way. */
void kerf_layout_release(kerf_layout *layout);

#endif
