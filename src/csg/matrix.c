/* Between a transform and its matrix.
 *
 * To take a matrix apart, the lengths of its axes give the scales. What is left is a rotation,
 * unless the matrix shears, and three of its entries' arctangents give the Euler angles. */
#include "base/float_mode.h"
#include "base/system.h"
#include "base/vector.h"
#include "csg/shapes/frame.h"

#include <string.h>

/* In the cosine between two axes. It is far above rounding, and far below what anyone could see. */
#define MAX_SHEAR 1e-8

KERF_NOT_INLINED static kerf_matrix to_matrix(const kerf_transform *transform)
{
    const kerf_frame frame = kerf_frame_of(transform);
    kerf_matrix matrix;
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < 3; k++) {
            matrix.axes[axis][k] = frame.turn[k][axis] * frame.scale[axis];
        }
        matrix.origin[axis] = frame.position[axis];
    }
    return matrix;
}

kerf_matrix kerf_transform_to_matrix(const kerf_transform *transform)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_matrix, to_matrix(transform));
}

/* Divides the axes by their scales, which keep the signs that they had. If the rest would then be a
 * mirror, the first changes its sign. Returns whether the rest is a rotation. */
static bool take_scale(kerf_matrix *matrix, double scale[3])
{
    double across[3], shear = 0;
    for (int k = 0; k < 3; k++) {
        scale[k] = copysign(length3(matrix->axes[k]), scale[k]);
    }
    cross3(across, matrix->axes[0], matrix->axes[1]);
    scale[0] *= dot3(across, matrix->axes[2]) * scale[0] * scale[1] * scale[2] < 0 ? -1 : 1;
    for (int i = 0; i < 9; i++) {
        matrix->axes[i / 3][i % 3] /= scale[i / 3];
    }
    for (int k = 0; k < 3; k++) {
        shear += fabs(dot3(matrix->axes[k], matrix->axes[(k + 1) % 3]));
        scale[k] = round_off(scale[k]);
    }
    bool is_flat = scale[0] == 0 || scale[1] == 0 || scale[2] == 0;
    if (scale[0] == 1 && scale[1] == 1 && scale[2] == 1) {
        scale[0] = scale[1] = scale[2] = 0;
    }
    return shear < MAX_SHEAR && !is_flat;
}

static bool has_rotation(kerf_transform transform, const kerf_matrix *rotation)
{
    memset(transform.scale, 0, sizeof transform.scale);
    const kerf_matrix own = to_matrix(&transform);
    double difference = 0;
    for (int i = 0; i < 9; i++) {
        difference += fabs(own.axes[i / 3][i % 3] - rotation->axes[i / 3][i % 3]);
    }
    return difference < KERF_ROUNDING_NOISE;
}

static void find_angles(const kerf_matrix *rotation, double degrees[3])
{
    const double *x = rotation->axes[0], *y = rotation->axes[1], *z = rotation->axes[2];
    double horizontal = hypot(x[0], x[1]);
    bool is_gimbal_locked = horizontal < MAX_SHEAR; /* the first and last turns share an axis */
    degrees[0] = is_gimbal_locked ? 0 : atan2(y[2], z[2]);
    degrees[1] = atan2(-x[2], horizontal);
    degrees[2] = is_gimbal_locked ? atan2(-y[0], y[1]) : atan2(x[1], x[0]);
    for (int k = 0; k < 3; k++) {
        degrees[k] = round_off(degrees[k] / KERF_DEGREE);
    }
}

static kerf_status from_matrix(const kerf_matrix *matrix, kerf_transform *transform)
{
    kerf_matrix rotation = *matrix;
    kerf_transform found = *transform;
    for (int k = 0; k < 3; k++) {
        if (!kerf_all_finite(matrix->axes[k], 3) || !isfinite(matrix->origin[k])) {
            return KERF_NOT_FINITE;
        }
        found.position[k] = round_off(matrix->origin[k]);
    }
    if (!take_scale(&rotation, found.scale)) {
        return KERF_BAD_ARGUMENT;
    }
    if (!has_rotation(found, &rotation)) {
        memset(found.quaternion, 0, sizeof found.quaternion);
        find_angles(&rotation, found.rotation);
    }
    *transform = found;
    return KERF_OK;
}

kerf_status kerf_transform_from_matrix(const kerf_matrix *matrix, kerf_transform *transform)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, from_matrix(matrix, transform));
}
