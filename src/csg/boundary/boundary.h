/* Takes the brushes, and gives a patch cache in which every outline is current and stitched. It
 * leaves the mesh alone.
 *
 * Each function that returns a bool, and is not a question, returns false if memory ran out. The
 * cache then starts over. A budget may be NULL. */
#ifndef KERF_CSG_BOUNDARY_BOUNDARY_H
#define KERF_CSG_BOUNDARY_BOUNDARY_H

#include "csg/boundary/evaluate.h"
#include "csg/boundary/invalidate.h"
#include "csg/world/parallel.h"

/* A batch goes through the first two of these if the cache starts over, and otherwise through the
 * third. Then it goes through the rest. */
typedef enum kerf_stage {
    KERF_SKIPPING,    /* its changes are brought into the snapshot */
    KERF_QUEUEING,    /* every brush gets a new surface */
    KERF_MARKING,     /* the patches that it can have changed are queued */
    KERF_RETILING,    /* splits that are no longer wanted go */
    KERF_CLASSIFYING, /* stale patches get their outlines */
    KERF_SETTLING, /* the patches around changed corners are queued, and old versions are freed */
    KERF_CURRENT   /* every outline is that of the snapshot */
} kerf_stage;

typedef struct kerf_boundary {
    kerf_brushes *brushes;
    kerf_scheduler *scheduler;
    kerf_patch_scratch *scratch; /* one for each thread */
    kerf_patch_cache cache;
    kerf_invalidator invalidator;
    kerf_stage stage;
    uint64_t generation;   /* of the world that the snapshot is, or is becoming */
    uint32_t changes;      /* that have been taken since the mesh was last written */
    uint32_t most_brushes; /* since it last started over */
    kerf_pointer_array brushes_to_queue;
    uint32_t queued;             /* of those; KERF_NONE until they have been listed */
    kerf_pointer_array suspects; /* new cutters that may be redundant, for the caller to judge */
} kerf_boundary;

/* Call once the first three fields and the cache's shards are set. */
void kerf_boundary_start(kerf_boundary *boundary);

/* Drops every cache. `keeps_redundant` says that the redundant cutters are known to be so still. */
void kerf_boundary_start_over(kerf_boundary *boundary, bool keeps_redundant);

/* Whether so much of its memory lies unused that it should be released. */
bool kerf_boundary_is_wasteful(const kerf_boundary *boundary);

void kerf_boundary_release_scratch(kerf_boundary *boundary);

/* Gives back all its memory and that of the indexes, and starts over. */
void kerf_boundary_release(kerf_boundary *boundary, bool keeps_redundant);

/* Makes a batch of the open changes. The stage is KERF_CURRENT. */
void kerf_boundary_take(kerf_boundary *boundary);

/* Works until the stage is over, or the budget is spent. */
bool kerf_boundary_advance(kerf_boundary *boundary, kerf_work_budget *budget);

/* Moves a cutter that shows nowhere to the index of redundant ones. */
bool kerf_boundary_set_aside(kerf_boundary *boundary, kerf_tree_node *cutter);

/* Works through the cache's `to_stitch`. The stage is KERF_CURRENT. */
bool kerf_boundary_stitch(kerf_boundary *boundary, kerf_work_budget *budget);

/* Empties that list, once the mesh has taken its changes. */
void kerf_boundary_finish(kerf_boundary *boundary);

/* Adds to a report the work that was done since the last one. */
void kerf_boundary_report(kerf_boundary *boundary, kerf_update_report *report);

/* Whether the patches in a box that are not marked as stale are right for the latest view. */
bool kerf_is_cache_valid_in(const kerf_boundary *boundary, const kerf_box *box);

#endif
