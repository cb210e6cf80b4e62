#include "editor/matrix.h"

#include "base/vector.h"

#include <string.h>

kerf_matrix matrix_translation(const double by[3])
{
    kerf_matrix map = IDENTITY_MATRIX;
    memcpy(map.origin, by, sizeof map.origin);
    return map;
}

kerf_matrix matrix_rotation(int axis, double degrees, const double pivot[3])
{
    kerf_transform turn = {.position = {pivot[0], pivot[1], pivot[2]}};
    turn.rotation[axis] = degrees;
    return matrix_product(kerf_transform_to_matrix(&turn),
                          matrix_inverse(matrix_translation(pivot)));
}

kerf_matrix matrix_stretch(int axis, double factor, double fixed)
{
    kerf_matrix map = IDENTITY_MATRIX;
    map.axes[axis][axis] = factor;
    map.origin[axis] = fixed - factor * fixed;
    return map;
}

static void transform_direction(const kerf_matrix *map, double direction[3])
{
    const double x = direction[0], y = direction[1], z = direction[2];
    for (int k = 0; k < 3; k++) {
        direction[k] = x * map->axes[0][k] + y * map->axes[1][k] + z * map->axes[2][k];
    }
}

void transform_point(const kerf_matrix *map, double point[3])
{
    transform_direction(map, point);
    for (int k = 0; k < 3; k++) {
        point[k] += map->origin[k];
    }
}

kerf_matrix matrix_product(kerf_matrix outer, kerf_matrix inner)
{
    for (int k = 0; k < 3; k++) {
        transform_direction(&outer, inner.axes[k]);
    }
    transform_point(&outer, inner.origin);
    return inner;
}

/* By Cramer's rule. */
kerf_matrix matrix_inverse(kerf_matrix map)
{
    kerf_matrix inverse;
    for (int row = 0; row < 3; row++) {
        double across[3];
        cross3(across, map.axes[(row + 1) % 3], map.axes[(row + 2) % 3]);
        double volume = dot3(across, map.axes[row]);
        for (int k = 0; k < 3; k++) {
            inverse.axes[k][row] = across[k] / volume;
        }
        inverse.origin[row] = -dot3(across, map.origin) / volume;
    }
    return inverse;
}

void transform_plane(const kerf_matrix *map, double plane[4])
{
    const kerf_matrix back = matrix_inverse(*map);
    const double carried[4] = {dot3(plane, back.axes[0]), dot3(plane, back.axes[1]),
                               dot3(plane, back.axes[2]), plane[3] - dot3(plane, back.origin)};
    for (int k = 0; k < 4; k++) {
        plane[k] = carried[k] / length3(carried);
    }
}
