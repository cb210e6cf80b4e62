/* Takes a convex piece of a volume and a model, and gives convex pieces that are each wholly inside
 * the model or outside it. There are about as many as the model has triangles in the piece. */
#ifndef KERF_CSG_VOLUME_PARTITION_H
#define KERF_CSG_VOLUME_PARTITION_H

#include "csg/volume/splitter.h"

/* It uses the piece up. Either list may be NULL. */
void kerf_partition(kerf_splitter *splitter, const kerf_placement *placement, uint32_t piece,
                    uint32_t *inside, uint32_t *outside);

#endif
