#include "axes.h"

#include "engine.h"

#include <math.h>

/* What single precision leaves where a basis should have 0 or 1, and what a few products leave of a
 * right angle. */
#define NOISE 4e-7
#define MOST_SHEAR 1e-4

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The Gram-Schmidt process. Taking the noise out keeps a box that is turned by a right angle
 * exactly flush with its neighbours. False: the axes are sheared. */
static bool orthonormalise(double axes[3][3], const double lengths[3])
{
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            axes[i][k] = fabs(axes[i][k]) < NOISE * lengths[i] ? 0 : axes[i][k] / lengths[i];
        }
        for (int earlier = 0; earlier < i; earlier++) {
            const double shear = dot(axes[i], axes[earlier]);
            if (fabs(shear) > MOST_SHEAR) {
                return false;
            }
            for (int k = 0; k < 3; k++) {
                axes[i][k] -= shear * axes[earlier][k];
            }
        }
        const double length = sqrt(dot(axes[i], axes[i]));
        for (int k = 0; k < 3; k++) {
            axes[i][k] /= length;
        }
    }
    return true;
}

const char *transform_to_kerf(const godot_transform *godot, double unit, double scale,
                              kerf_transform *kerf)
{
    static const int columns[3] = {0, 2, 1};
    kerf_matrix matrix;
    double lengths[3];
    to_kerf(godot->origin, unit, matrix.origin);
    for (int i = 0; i < 3; i++) {
        const int c = columns[i];
        to_kerf((const float[3]){godot->rows[0][c], godot->rows[1][c], godot->rows[2][c]},
                i == 1 ? -1 : 1, matrix.axes[i]);
        lengths[i] = sqrt(dot(matrix.axes[i], matrix.axes[i]));
        if (!isfinite(lengths[i]) || !isfinite(matrix.origin[i])) {
            return "its transform is not finite";
        }
        if (lengths[i] == 0) {
            return "its scale is zero";
        }
    }
    if (!orthonormalise(matrix.axes, lengths)) {
        return "its transform is sheared";
    }
    for (int i = 0; i < 9; i++) {
        matrix.axes[i / 3][i % 3] *=
            scale * (fabs(lengths[i / 3] - 1) < NOISE ? 1 : lengths[i / 3]);
    }
    *kerf = (kerf_transform){.position = {0}};
    return kerf_transform_from_matrix(&matrix, kerf) == KERF_OK ? NULL : "its scale is too uneven";
}

void set_vector(void *slot, const double kerf[3], double unit)
{
    float godot[3];
    to_godot(kerf, unit, godot);
    gd_set(slot, GD_TYPE(VECTOR3), godot);
}
