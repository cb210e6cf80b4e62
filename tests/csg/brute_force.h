/* Answers collision queries by trying every triangle of a mesh, with none of the kernel's code. */
#ifndef KERF_TEST_BRUTE_FORCE_H
#define KERF_TEST_BRUTE_FORCE_H

#include "meshes.h"

#include <kerf/query.h>

/* Replaces what `triangles` holds with those of the mesh whose bounds come within `reach` of a
 * point along each axis. */
void gather_triangles(soup *triangles, const kerf_mesh *mesh, const double point[3], double reach);

double distance_to_triangles(const soup *triangles, const double point[3]);

/* Whether the shape, grown by `margin`, meets a triangle anywhere on its way to `to`. A box is
 * turned by its quaternion, which has length 1 or is all zero. */
bool meets_triangles(const soup *triangles, const kerf_query_shape *shape, const double to[3],
                     double margin);

/* Of any kind, at the origin. Half of the capsules and boxes lie along the axes. */
kerf_query_shape random_query_shape(uint64_t *seed, double least, double most);

#endif
