/* Affine maps, to work out in the world what a brush's own transform should become. */
#ifndef KERF_EDITOR_MATRIX_H
#define KERF_EDITOR_MATRIX_H

#include <kerf/csg.h>

#define IDENTITY_MATRIX ((kerf_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}})

kerf_matrix matrix_translation(const double by[3]);
kerf_matrix matrix_rotation(int axis, double degrees, const double pivot[3]);
/* Along one axis, leaving the coordinate `fixed` where it is. */
kerf_matrix matrix_stretch(int axis, double factor, double fixed);

/* First `inner`, and then `outer`. */
kerf_matrix matrix_product(kerf_matrix outer, kerf_matrix inner);
kerf_matrix matrix_inverse(kerf_matrix map);

/* Both work in place. A plane is ax + by + cz <= d, and comes out with a unit normal. */
void transform_point(const kerf_matrix *map, double point[3]);
void transform_plane(const kerf_matrix *map, double plane[4]);

#endif
