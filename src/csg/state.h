/* What a world is made of. Only the files beside this one include it. They hold the public calls,
 * and hand each stage the parts that it needs. docs/how-it-works.md describes the stages. */
#ifndef KERF_CSG_STATE_H
#define KERF_CSG_STATE_H

#include "base/float_mode.h"
#include "csg/output/commit.h"
#include "csg/query/query.h"
#include "csg/volume/parts.h"
#include "csg/world/edit.h"

struct kerf_world {
    kerf_allocator allocator;
    kerf_scheduler scheduler;
    kerf_brushes brushes;
    kerf_tree_editor editor;
    kerf_boundary boundary;
    kerf_mesh_store store;
    kerf_cells cells;
    kerf_part_search parts;
    bool wants_rebuild;    /* an update has work to do even if the mesh shows every edit */
    uint32_t calls_behind; /* updates that have not written the mesh, since the last that did */

    /* The latest answers, which the caller may still be reading. */
    kerf_warning_array warnings;
    uint64_t warnings_generation;
    kerf_brush_array brushes_in_box;
    kerf_fragment_record *debris;
    kerf_fragment_array debris_list;

    kerf_queries queries;
    kerf_volume_scratch scratch; /* for the calls that take one thread */
    /* One for each thread. The other arrays of that length follow. */
    kerf_patch_scratch patch_scratch[];
};

/* What a query may change, which is safe for threads. No world is ever defined as const. */
static inline kerf_queries *kerf_queries_of(const kerf_world *world)
{
    return (kerf_queries *)&world->queries;
}

/* The second gives back the patch cache too, and the next update starts over. */
void kerf_world_release_scratch(kerf_world *world);
void kerf_world_release_caches(kerf_world *world);

/* Makes every outline that of the latest view, and leaves the mesh alone. False: out of memory. */
bool kerf_provide_outlines(kerf_world *world);

/* Indexes every brush, unless the budget is spent first. False: out of memory. */
bool kerf_index_within(kerf_world *world, kerf_work_budget *budget);

#endif
