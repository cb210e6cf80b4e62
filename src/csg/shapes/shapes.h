/* Takes a brush's description, and gives its sides as integer planes. This is where a new shape is
 * added: see docs/how-it-works.md. */
#ifndef KERF_CSG_SHAPES_SHAPES_H
#define KERF_CSG_SHAPES_SHAPES_H

#include "csg/shapes/snap.h"

typedef KERF_ARRAY(kerf_plane) kerf_plane_array;

/* All that can be told without snapping. */
kerf_status kerf_desc_check(const kerf_brush_desc *desc);

/* Fills `planes` with a checked brush's sides, snapped in its parent's frame. Of a model they are
 * those of its bounding box. */
kerf_status kerf_shape_planes(const kerf_allocator *allocator, const kerf_brush_desc *desc,
                              uint32_t grid, kerf_plane_array *planes);

#endif
