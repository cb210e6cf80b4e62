/* Takes a cluster of a model's triangles, and sorts them into those that show whole, those that do
 * not show, and those that may be cut. Only the last get surfaces and outlines, so a large model
 * costs little but along the curves where other brushes meet it. */
#ifndef KERF_CSG_BOUNDARY_CLUSTERS_H
#define KERF_CSG_BOUNDARY_CLUSTERS_H

#include "csg/boundary/evaluate.h"

/* Does nothing unless the cluster is stale. Threads may run it at once on different clusters, and
 * kerf_settle_cluster must follow. Returns how many patches it worked on, or KERF_NONE if memory
 * ran out. */
uint32_t kerf_sort_out_cluster(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                               kerf_patch_ref ref);

#endif
