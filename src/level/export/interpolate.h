/* Carries a triangle's normals and texture coordinates to a point that is on it or very near it. */
#ifndef KERF_LEVEL_EXPORT_INTERPOLATE_H
#define KERF_LEVEL_EXPORT_INTERPOLATE_H

#include <kerf/csg.h>

/* `offset` is for kerf_shape_of_triangle. No two corners may be in one place. */
kerf_vertex kerf_vertex_at(const kerf_vertex corners[3], double offset, const float at[3]);

#endif
