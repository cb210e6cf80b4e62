#include "level/export/interpolate.h"

#include "level/export/sliver.h"

/* Barycentric coordinates, which continue the texture past the triangle's edges. False if the
 * triangle is too thin for that, or the point too far out. */
static bool weigh_in_plane(const kerf_vertex corners[3], double offset, const float at[3],
                           double weights[3])
{
    const kerf_triangle_shape shape = kerf_shape_of_triangle(
        corners[0].position, corners[1].position, corners[2].position, offset);
    bool is_near = !kerf_is_sliver(&shape);
    for (int i = 0; is_near && i < 3; i++) {
        double part[3];
        triangle_normal(part, at, corners[(i + 1) % 3].position, corners[(i + 2) % 3].position);
        weights[i] = dot3(part, shape.normal) / shape.normal_squared;
        is_near = weights[i] > -1;
    }
    return is_near;
}

/* Those of the nearest point of an edge. */
static void weigh_on_edge(const kerf_vertex corners[3], const float at[3], double weights[3])
{
    double least = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = corners[i].position, *b = corners[(i + 1) % 3].position;
        const double share = fmin(fmax(kerf_share_along(a, b, at), 0), 1);
        const double miss = kerf_miss_squared(a, b, share, at);
        if (i == 0 || miss < least) {
            least = miss;
            weights[i] = 1 - share;
            weights[(i + 1) % 3] = share;
            weights[(i + 2) % 3] = 0;
        }
    }
}

kerf_vertex kerf_vertex_at(const kerf_vertex corners[3], double offset, const float at[3])
{
    for (int i = 0; i < 3; i++) {
        if (same_point(corners[i].position, at)) {
            return corners[i];
        }
    }
    double weights[3] = {0}, normal[3] = {0}, uv[2] = {0};
    if (!weigh_in_plane(corners, offset, at, weights)) {
        weigh_on_edge(corners, at, weights);
    }
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            normal[k] += fmax(weights[i], 0) * corners[i].normal[k];
        }
        uv[0] += weights[i] * corners[i].uv[0];
        uv[1] += weights[i] * corners[i].uv[1];
    }
    kerf_vertex vertex = corners[0];
    const double length = length3(normal);
    const bool keeps_normal = length == 0 || (same_point(corners[0].normal, corners[1].normal) &&
                                              same_point(corners[0].normal, corners[2].normal));
    for (int k = 0; k < 3; k++) {
        vertex.position[k] = at[k];
        vertex.normal[k] = keeps_normal ? vertex.normal[k] : (float)(normal[k] / length);
    }
    vertex.uv[0] = (float)uv[0];
    vertex.uv[1] = (float)uv[1];
    return vertex;
}
