/* The public calls that carry things between a body's frame and the game's. A cutter's rotation is
 * composed as a quaternion, with no call to the C library's trigonometry, so that it comes out the
 * same on every platform. */
#include "base/float_mode.h"
#include "base/system.h"
#include "base/vector.h"
#include "csg/shapes/frame.h"

#include <kerf/body.h>

#include <string.h>

static kerf_transform transform_of(const kerf_body_pose *pose)
{
    kerf_transform transform = {0};
    memcpy(transform.position, pose->position, sizeof pose->position);
    memcpy(transform.quaternion, pose->quaternion, sizeof pose->quaternion);
    return transform;
}

KERF_NOT_INLINED static kerf_matrix matrix_of(const kerf_body *body, const kerf_body_pose *pose)
{
    const kerf_transform transform = transform_of(pose);
    kerf_matrix matrix = kerf_transform_to_matrix(&transform);
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < 3; k++) {
            matrix.origin[k] -= matrix.axes[axis][k] * body->mass.center[axis];
        }
    }
    return matrix;
}

kerf_matrix kerf_body_matrix(const kerf_body *body, const kerf_body_pose *pose)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_matrix, matrix_of(body, pose));
}

/* Makes `turn` the rotation that does it first, and then `after`. */
static void turn_on(double turn[4], const double after[4])
{
    double across[3];
    cross3(across, after, turn);
    const double w = after[3] * turn[3] - dot3(after, turn);
    for (int k = 0; k < 3; k++) {
        turn[k] = after[3] * turn[k] + turn[3] * after[k] + across[k];
    }
    turn[3] = w;
}

/* Its largest part is about 1, so that a product of two cannot overflow or vanish. */
static void quaternion_of(const kerf_transform *transform, double turn[4])
{
    const double *given = transform->quaternion;
    const double largest = fmax(max_norm3(given), fabs(given[3]));
    for (int k = 0; k < 4; k++) {
        turn[k] = largest > 0 ? given[k] / largest : k == 3;
    }
    for (int axis = 0; axis < 3 && largest == 0; axis++) {
        double about[4] = {0};
        kerf_sin_cos(transform->rotation[axis] / 2, &about[axis], &about[3]);
        turn_on(turn, about);
    }
}

static kerf_status carry(const kerf_body *body, const kerf_body_pose *pose,
                         kerf_transform *transform)
{
    if (!body || !pose || !transform) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_transform placed = transform_of(pose);
    kerf_status status = kerf_transform_check(&placed);
    status = status == KERF_OK ? kerf_transform_check(transform) : status;
    if (status != KERF_OK) {
        return status;
    }
    const kerf_matrix matrix = kerf_transform_to_matrix(&placed);
    double offset[3], back[4], turn[4];
    subtract3(offset, transform->position, pose->position);
    quaternion_of(&placed, back);
    quaternion_of(transform, turn);
    for (int k = 0; k < 3; k++) {
        transform->position[k] = body->mass.center[k] + dot3(matrix.axes[k], offset);
        transform->rotation[k] = 0;
        back[k] = -back[k];
    }
    turn_on(turn, back);
    const double length = sqrt(dot3(turn, turn) + turn[3] * turn[3]);
    for (int k = 0; k < 4; k++) {
        transform->quaternion[k] = turn[k] / length;
    }
    return KERF_OK;
}

kerf_status kerf_body_carry(const kerf_body *body, const kerf_body_pose *pose,
                            kerf_transform *transform)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, carry(body, pose, transform));
}
