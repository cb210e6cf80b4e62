/* Takes a patch's old outline and its new one, and gives the other patches that must be stitched
 * again: those with an edge that may pass through a corner that has come or gone. */
#ifndef KERF_CSG_BOUNDARY_CHANGED_CORNERS_H
#define KERF_CSG_BOUNDARY_CHANGED_CORNERS_H

#include "csg/boundary/cache.h"

/* Gives a patch that is not split another outline, or none, and notes the changed corners in the
 * shard. `oriented` holds both outlines, or is NULL. Returns whether anything has changed. The
 * patch then needs stitching, if it has an outline. */
bool kerf_replace_outline(const kerf_patch_cache *cache, kerf_shard *shard, kerf_patch *patch,
                          kerf_outline *outline, const kerf_oriented_box *oriented);

/* Takes a shard's last run of corners, and queues the patches that those may matter to. `found` is
 * scratch memory. */
void kerf_restitch_around(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_shard *shard,
                          kerf_pointer_array *found);

#endif
