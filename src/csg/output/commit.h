/* Takes a finished list of work, and gives the mesh, with the ranges of its buffers that changed.
 * This is the only stage that writes to the mesh. */
#ifndef KERF_CSG_OUTPUT_COMMIT_H
#define KERF_CSG_OUTPUT_COMMIT_H

#include "csg/boundary/cache.h"
#include "csg/output/buffers.h"
#include "csg/output/ranges.h"
#include "csg/world/parallel.h"

typedef struct kerf_patch_placement kerf_patch_placement;

typedef struct kerf_mesh_store {
    const kerf_allocator *allocator;
    const kerf_brushes *brushes;
    kerf_mesh mesh;
    kerf_buffers buffers;
    kerf_ranges vertex_room, triangle_room;
    uint32_t used_vertices; /* in the slots of patches */
    kerf_keyed_array vertex_changes, triangle_changes;
    KERF_ARRAY(kerf_range) vertex_ranges, index_ranges;
    KERF_ARRAY(kerf_patch_placement) placements;
    kerf_pointer_array found; /* scratch memory for a search of the index */
} kerf_mesh_store;

/* Writes every change to the mesh or, if memory runs out, returns false and writes none. */
bool kerf_commit(kerf_mesh_store *out, const kerf_work_list *work, kerf_scheduler *scheduler);

void kerf_store_release(kerf_mesh_store *out);

#endif
