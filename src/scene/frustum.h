/* The scene layer's own tests of boxes and views. Every test errs towards "it may be seen". */
#ifndef KERF_SCENE_FRUSTUM_H
#define KERF_SCENE_FRUSTUM_H

#include <kerf/scene.h>

#include <math.h>

bool kerf_frustum_is_lit(const kerf_frustum *view, const kerf_light *light);

/* A key that sorts by the distance from a point to a box. */
uint32_t kerf_bounds_distance_key(const kerf_bounds *bounds, const double point[3]);

#endif
