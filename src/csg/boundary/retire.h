/* Takes patches, tiles and surfaces out of the cache, and notes the corners and the slots of the
 * mesh that go with them. */
#ifndef KERF_CSG_BOUNDARY_RETIRE_H
#define KERF_CSG_BOUNDARY_RETIRE_H

#include "csg/boundary/cache.h"

/* Leaves a patch with no tile and no outline. Its tiles join `to_clear`. */
void kerf_clear_patch(kerf_patch_cache *cache, kerf_patch *patch,
                      const kerf_oriented_box *oriented);

/* Clears the tiles of the next split in `to_clear`. */
void kerf_clear_split(kerf_patch_cache *cache);

void kerf_retire_surface(kerf_patch_cache *cache, kerf_surface *surface);

#endif
