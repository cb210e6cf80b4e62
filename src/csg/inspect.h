/* What the layers above the kernel need to know of a world, beyond its public calls. */
#ifndef KERF_CSG_INSPECT_H
#define KERF_CSG_INSPECT_H

#include "csg/exact/box.h"

#include <kerf/csg.h>

/* A side as the mesh shows it: with its material, and its mapping in the world's frame. The brush
 * must exist. */
kerf_side kerf_world_side(const kerf_world *world, kerf_brush brush, uint32_t side);

/* Of a brush that exists and is no group, in steps. */
kerf_box kerf_world_brush_box(const kerf_world *world, kerf_brush brush);

#endif
