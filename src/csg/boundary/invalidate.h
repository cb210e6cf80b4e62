/* Takes an edit of the tree, and gives the list of patches that it can have changed. It also keeps
 * the spatial indexes current.
 *
 * These functions cannot fail. When memory runs out, they make the next update start over. */
#ifndef KERF_CSG_BOUNDARY_INVALIDATE_H
#define KERF_CSG_BOUNDARY_INVALIDATE_H

#include "csg/boundary/cache.h"

/* The arguments of these three are those of the callbacks in world/edit.h. `is_redundant` says that
 * the node is a cutter that cuts nothing. */
void kerf_invalidate_leaving(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_tree_node *node,
                             bool stays);
void kerf_invalidate_arrived(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_tree_node *node,
                             const kerf_box *old_box, bool is_redundant);
void kerf_invalidate_material(kerf_patch_cache *cache, const kerf_brushes *brushes,
                              kerf_tree_node *brush);

/* Once a cluster has been sorted out, retires its obsolete surfaces and queues the work on the new
 * ones. It may queue more clusters. */
void kerf_settle_cluster(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_patch_ref ref);

/* Tiles a patch again, if the small brushes on it now call for another split than it has. */
void kerf_retile(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_patch_ref ref);

#endif
