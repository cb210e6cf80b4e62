/* Boxes, and what a camera sees of them. Every test errs towards "it may be seen". */
#ifndef KERF_SCENE_FRUSTUM_H
#define KERF_SCENE_FRUSTUM_H

#include <kerf/scene.h>

#include <math.h>

#define KERF_DEGREE 0.017453292519943295

#define KERF_NO_BOUNDS                                                                             \
    ((kerf_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef struct kerf_frustum {
    double eye[3], right[3], up[3], forward[3];
    double half_width, half_height; /* of the picture: at a distance of 1, if it has perspective */
    double nearest, farthest;
    bool has_perspective;
    double planes[6][4]; /* unit normals, positive inside */
    kerf_bounds bounds;  /* a little larger than it, and far quicker to test */
} kerf_frustum;

kerf_frustum kerf_frustum_of(const kerf_camera *camera);

bool kerf_frustum_meets(const kerf_frustum *view, const kerf_bounds *bounds);
bool kerf_frustum_is_lit(const kerf_frustum *view, const kerf_light *light);

static inline void kerf_bounds_add(kerf_bounds *bounds, const float point[3])
{
    for (int k = 0; k < 3; k++) {
        bounds->low[k] = point[k] < bounds->low[k] ? point[k] : bounds->low[k];
        bounds->high[k] = point[k] > bounds->high[k] ? point[k] : bounds->high[k];
    }
}

static inline bool kerf_bounds_meet(const kerf_bounds *a, const kerf_bounds *b)
{
    bool meet = true;
    for (int k = 0; k < 3; k++) {
        meet &= a->low[k] <= b->high[k] && b->low[k] <= a->high[k];
    }
    return meet;
}

/* True if `bounds` grew. */
bool kerf_bounds_join(kerf_bounds *bounds, const kerf_bounds *other);

/* A key that sorts by the distance from a point to a box. */
uint32_t kerf_bounds_distance_key(const kerf_bounds *bounds, const double point[3]);

#endif
