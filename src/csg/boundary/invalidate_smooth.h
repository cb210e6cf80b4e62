/* Takes a change, and queues the patches whose smooth normals it can have changed. */
#ifndef KERF_CSG_BOUNDARY_INVALIDATE_SMOOTH_H
#define KERF_CSG_BOUNDARY_INVALIDATE_SMOOTH_H

#include "csg/boundary/cache.h"

/* A brush can change the normals of smooth brushes of its own sign: where it touches them, and all
 * over each face whose corner it touches. See smooth.h. Stitching finds which did change. `found`
 * is scratch memory. */
void kerf_mark_smooth(kerf_patch_cache *cache, const kerf_brushes *brushes,
                      const kerf_tree_node *brush, kerf_pointer_array *found);

#endif
