/* Takes the brushes and a list of work, and gives a patch cache in which every outline is current
 * and stitched. It leaves the mesh alone.
 *
 * Each function that returns a bool, and is not a question, returns false if memory ran out. */
#ifndef KERF_CSG_BOUNDARY_BOUNDARY_H
#define KERF_CSG_BOUNDARY_BOUNDARY_H

#include "csg/boundary/evaluate.h"
#include "csg/world/parallel.h"

typedef struct kerf_boundary {
    kerf_brushes *brushes;
    kerf_scheduler *scheduler;
    kerf_patch_scratch *scratch; /* one for each thread */
    kerf_patch_cache cache;
    uint32_t most_brushes;   /* since it last started over */
    kerf_keyed_array sorted; /* scratch memory for building the index */
} kerf_boundary;

/* Call once the first three fields and the cache's allocator and pools are set. */
void kerf_boundary_start(kerf_boundary *boundary);

/* Whether so much of its memory lies unused that it should be released. */
bool kerf_boundary_is_wasteful(const kerf_boundary *boundary);

/* Gives back all its memory and that of the indexes. The next update starts over. */
void kerf_boundary_release(kerf_boundary *boundary);

/* Works through the list until it is done, or the budget is spent. `budget` may be NULL. */
bool kerf_boundary_update(kerf_boundary *boundary, kerf_work_budget *budget, bool *is_done);

/* Empties the list, once the mesh has taken its changes. */
void kerf_boundary_finish(kerf_boundary *boundary);

/* Adds to a report the work that was done since the last one. */
void kerf_boundary_report(kerf_boundary *boundary, kerf_update_report *report);

/* Each of these does a part of the next update early, for a query that needs it. They provide the
 * spatial indexes, one brush's surface if it could show, one cluster, one patch's outline, or every
 * outline. */
bool kerf_provide_index(kerf_boundary *boundary);
bool kerf_provide_surface(kerf_boundary *boundary, kerf_tree_node *brush);
bool kerf_provide_cluster(kerf_boundary *boundary, kerf_patch_ref ref);
bool kerf_provide_outline(kerf_boundary *boundary, kerf_patch_ref ref);
bool kerf_provide_outlines(kerf_boundary *boundary);

#endif
