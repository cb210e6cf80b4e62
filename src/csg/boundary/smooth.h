/* Takes vertices on the sides of a convex brush whose `smooth` is an angle, and gives their
 * normals.
 *
 * A normal depends only on the vertex's position and side, and on the brushes of the same sign that
 * hold either the vertex or a corner of a face that it lies on. It does not depend on any outline,
 * so cuts and tiles change no normal. */
#ifndef KERF_CSG_BOUNDARY_SMOOTH_H
#define KERF_CSG_BOUNDARY_SMOOTH_H

#include "csg/boundary/fans.h"

typedef struct kerf_smooth_vertex {
    float position[3]; /* in */
    uint32_t side;     /* in */
    double normal[3];  /* out: of unit length, and out of the solid */
} kerf_smooth_vertex;

typedef struct kerf_normal_sample kerf_normal_sample;

/* All zero but the finder's `brushes` is ready. */
typedef struct kerf_smoother {
    kerf_incidence_finder finder;
    KERF_ARRAY(kerf_smooth_vertex) vertices;
    kerf_smoothing_set set;
    kerf_sector_array sectors;
    KERF_ARRAY(kerf_normal_sample) samples;
} kerf_smoother;

void kerf_smoother_release(kerf_smoother *smoother);

/* False: out of memory. */
bool kerf_smooth(kerf_smoother *smoother, const kerf_tree_node *brush);

#endif
