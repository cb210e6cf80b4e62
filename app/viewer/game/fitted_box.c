/* The box lies along the principal axes of inertia. Those are the tensor's eigenvectors, which
 * Jacobi's method finds: each rotation makes one entry off the diagonal zero. */
#include "game/fitted_box.h"

#include "base/vector.h"

#include <string.h>

enum { SWEEPS = 4 };

static void rotate(double *a, double *b, double cosine, double sine)
{
    const double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

static void find_axes(const kerf_mass *mass, double axes[3][3])
{
    double tensor[3][3];
    memcpy(tensor, mass->inertia, sizeof tensor);
    for (int turn = 0; turn < 3 * SWEEPS; turn++) {
        const int i = turn % 3, j = (turn + 1) % 3;
        const double angle =
            tensor[i][j] == 0 ? 0 : atan2(2 * tensor[i][j], tensor[i][i] - tensor[j][j]) / 2;
        const double cosine = cos(angle), sine = sin(angle);
        for (int k = 0; k < 3; k++) {
            rotate(&tensor[i][k], &tensor[j][k], cosine, sine);
            rotate(&axes[i][k], &axes[j][k], cosine, sine);
        }
        for (int k = 0; k < 3; k++) {
            rotate(&tensor[k][i], &tensor[k][j], cosine, sine);
        }
    }
}

fitted_box fitted_box_of(const kerf_body *solid)
{
    const kerf_mesh *mesh = solid->mesh;
    fitted_box box = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    find_axes(&solid->mass, box.axes);
    for (int axis = 0; axis < 3; axis++) {
        double low = 0, high = 0;
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
            const float *at = mesh->vertices[mesh->indices[i]].position;
            double offset[3];
            subtract3(offset, (const double[3]){at[0], at[1], at[2]}, solid->mass.center);
            if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
                low = fmin(low, dot3(offset, box.axes[axis]));
                high = fmax(high, dot3(offset, box.axes[axis]));
            }
        }
        box.sides[axis] = high - low;
        for (int k = 0; k < 3; k++) {
            box.middle[k] += box.axes[axis][k] * (low + high) / 2;
        }
    }
    return box;
}
