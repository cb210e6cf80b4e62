/* Takes a cache in which every patch is stitched, and gives the mesh, with the ranges of its
 * buffers that changed. This is the only stage that writes to the mesh. */
#ifndef KERF_CSG_OUTPUT_COMMIT_H
#define KERF_CSG_OUTPUT_COMMIT_H

#include "csg/output/layout.h"
#include "csg/output/ranges.h"

typedef struct kerf_mesh_store {
    const kerf_allocator *allocator;
    const kerf_brushes *brushes;
    kerf_mesh mesh;
    kerf_buffers buffers;
    kerf_chunks chunks;
    kerf_ranges vertex_room, triangle_room;
    uint32_t used_vertices; /* in the slots of patches */
    kerf_keyed_array vertex_changes, triangle_changes;
    KERF_ARRAY(kerf_range) vertex_ranges, index_ranges;
    kerf_layout layout;
    bool needs_layout; /* the slots that the patches name are not those of the mesh */
} kerf_mesh_store;

/* Either writes every change to the mesh, and sets `is_done`, or writes none. False: out of memory.
 */
bool kerf_commit(kerf_mesh_store *out, const kerf_patch_cache *cache, kerf_scheduler *scheduler,
                 kerf_work_budget *budget, bool *is_done);

/* Call if the cache is to change while a layout may be under way. */
void kerf_abandon_layout(kerf_mesh_store *out);

void kerf_store_release(kerf_mesh_store *out);

#endif
