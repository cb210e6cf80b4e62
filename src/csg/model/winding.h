/* The winding number of a placed model about a point: how many more times a ray from the point
 * leaves the model than it enters. The model is solid where that is above zero. */
#ifndef KERF_CSG_MODEL_WINDING_H
#define KERF_CSG_MODEL_WINDING_H

#include "csg/model/placement.h"

/* A point that is on no plane at all, by symbolic perturbation. It is the first of `points`, moved
 * an infinitesimal way towards the second, a far smaller way towards the third, and so on. They are
 * the corners of a convex polytope, and it is inside that. Or else they are the corners of a
 * polygon in `face`, and last of all it is moved off the face. */
typedef struct kerf_probe {
    const kerf_point *points;
    size_t stride; /* in bytes, from one to the next */
    uint32_t count;
    const kerf_plane *face;
    int side; /* 1 to be in front of the face, and -1 to be behind it */
} kerf_probe;

/* 1 outside the plane, and -1 inside. */
int kerf_probe_side(const kerf_probe *probe, const kerf_plane *plane);

int kerf_winding_at(const kerf_placement *placement, const kerf_probe *probe);

/* The same, for a polygon or a polytope all over which the number is the same. It is far quicker,
 * since it can nearly always use a point in the middle, and doubles. */
int kerf_winding_within(const kerf_placement *placement, const kerf_probe *probe);

/* Just beside a triangle of this model or of another, over which the number is the same. */
int kerf_winding_beside(const kerf_placement *placement, const kerf_derived_plane *triangle,
                        int side);

#endif
