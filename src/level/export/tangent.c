/* A face's mapping is affine, so the direction in which u grows is the same all over it. That is
 * made perpendicular to the corner's normal by a Gram-Schmidt step. It is then rounded coarsely, so
 * that the triangles of one face agree on it and can share their vertices. */
#include "level/export/tangent.h"

#include "base/vector.h"

#define STEPS 256.0

static void project(double along[3], const double normal[3])
{
    const double height = dot3(along, normal);
    for (int k = 0; k < 3; k++) {
        along[k] -= height * normal[k];
    }
}

void kerf_find_tangent(const kerf_vertex corners[3], int corner, float tangent[4])
{
    double uv[2][2], right[3], up[3], normal[3], bitangent[3];
    for (int i = 0; i < 4; i++) {
        uv[i / 2][i % 2] = (double)corners[1 + i / 2].uv[i % 2] - corners[0].uv[i % 2];
    }
    const double sign = uv[0][0] * uv[1][1] < uv[0][1] * uv[1][0] ? -1 : 1;
    for (int k = 0; k < 3; k++) {
        const double first = (double)corners[1].position[k] - corners[0].position[k];
        const double second = (double)corners[2].position[k] - corners[0].position[k];
        right[k] = sign * (first * uv[1][1] - second * uv[0][1]);
        up[k] = sign * (first * uv[1][0] - second * uv[0][0]); /* v runs down the image */
        normal[k] = corners[corner].normal[k];
    }
    project(right, normal);
    if (!(length3(right) > 0)) { /* The mapping is degenerate, so any tangent will do. */
        const bool is_along_x = fabs(normal[0]) > 0.5;
        cross3(right, normal, (const double[3]){!is_along_x, is_along_x, 0});
    }
    const double length = length3(right);
    for (int k = 0; k < 3; k++) {
        right[k] = floor(right[k] / length * STEPS + 0.5);
    }
    for (int k = 0; k < 3; k++) {
        tangent[k] = (float)(right[k] / length3(right)) + 0.0f;
    }
    cross3(bitangent, normal, right);
    tangent[3] = dot3(bitangent, up) < 0 ? -1 : 1;
}
