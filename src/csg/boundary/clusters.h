/* Takes a cluster of a model's triangles, and sorts them into those that show whole, those that do
 * not show, and those that may be cut. Only the last get surfaces and outlines, so a large model
 * costs little but along the curves where other brushes meet it. */
#ifndef KERF_CSG_BOUNDARY_CLUSTERS_H
#define KERF_CSG_BOUNDARY_CLUSTERS_H

#include "csg/boundary/evaluate.h"

/* The triangles of a cluster that may show as faces of the solid, and as sheets. */
static inline uint64_t kerf_solids_in(const kerf_model_cluster *own)
{
    return own->crossed | (own->solid_behind & ~own->solid_in_front);
}

uint64_t kerf_sheets_in(const kerf_brushes *brushes, const kerf_tree_node *brush,
                        const kerf_model_cluster *own);

/* Returns how many patches it worked on, or KERF_NONE if memory ran out. Threads may do this at
 * once for different clusters. */
uint32_t kerf_sort_out_cluster(kerf_patch_scratch *scratch, const kerf_job *job);

/* Once a cluster has been sorted out, retires its obsolete surfaces and queues the work on the new
 * ones. It may queue more clusters. */
void kerf_settle_cluster(kerf_patch_cache *cache, const kerf_job *job);

/* Call when a triangle's surface has been split into tiles. */
void kerf_pin_neighbours(kerf_patch_cache *cache, const kerf_surface *tiled);

#endif
