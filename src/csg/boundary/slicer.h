/* The slicer divides the pieces of a face by a model, as pieces.h divides them by a convex brush.
 * It also starts the pieces for a model's own triangle. */
#ifndef KERF_CSG_BOUNDARY_SLICER_H
#define KERF_CSG_BOUNDARY_SLICER_H

#include "base/pool.h"
#include "csg/boundary/pieces.h"

typedef struct kerf_segment kerf_segment;

typedef struct kerf_slicer {
    kerf_pieces *pieces; /* whose `failed` says that memory ran out here too */
    kerf_pool planes;    /* the spanned planes that the pieces point to */
    KERF_ARRAY(kerf_segment) segments;
    KERF_ARRAY(kerf_point) ring;
    KERF_ARRAY(uint32_t) flush; /* the triangles in the face's plane that the last slice met */
} kerf_slicer;

void kerf_slicer_release(kerf_slicer *slicer);

/* Returns a list of one piece, or of none. `face` is a placed triangle's plane. */
uint32_t kerf_slicer_start(kerf_slicer *slicer, const kerf_derived_plane *face);

/* For the classifier; `user` is the slicer. */
kerf_divide_beside kerf_slice;

/* Keeps the parts of a crossed triangle that are on its own model's surface, and where no triangle
 * of a higher rank shows instead. */
uint32_t kerf_keep_on_model(kerf_slicer *slicer, const kerf_placement *placement, uint32_t triangle,
                            uint32_t pieces);

/* Keeps the parts of one that have no solid of its own model on either side. */
uint32_t kerf_keep_off_model(kerf_slicer *slicer, const kerf_placement *placement, uint32_t pieces);

#endif
