/* It builds the whole volume that a shape sweeps, which the kernel never does. For a sphere or a
 * capsule that is all within a radius of a parallelogram, and distances decide. For a box it is a
 * zonotope, and a triangle meets it if clipping by its planes leaves something. */
#include "brute_force.h"

#include "base/vector.h"
#include "checks.h"

#include <string.h>

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static bool is_beyond(double corners[3][3], const double low[3], const double high[3])
{
    for (int k = 0; k < 3; k++) {
        if ((corners[0][k] < low[k] && corners[1][k] < low[k] && corners[2][k] < low[k]) ||
            (corners[0][k] > high[k] && corners[1][k] > high[k] && corners[2][k] > high[k])) {
            return true;
        }
    }
    return false;
}

void gather_triangles(soup *triangles, const kerf_mesh *mesh, const double point[3], double reach)
{
    const double low[3] = {point[0] - reach, point[1] - reach, point[2] - reach},
                 high[3] = {point[0] + reach, point[1] + reach, point[2] + reach};
    triangles->count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        double corners[3][3];
        triangle_corners(mesh, t, corners);
        if (!is_beyond(corners, low, high) && !kerf_brush_is_none(mesh->triangles[t].brush)) {
            soup_add(triangles, corners[0], corners[1], corners[2]);
        }
    }
}

/* ---- Distances ---- */

static void between(double out[3], const double a[3], const double b[3], double share)
{
    for (int k = 0; k < 3; k++) {
        out[k] = a[k] + (b[k] - a[k]) * share;
    }
}

static double point_to_segment(const double p[3], const double a[3], const double b[3])
{
    double along[3], gap[3];
    subtract3(along, b, a);
    subtract3(gap, p, a);
    const double share = dot3(along, along) > 0 ? dot3(gap, along) / dot3(along, along) : 0;
    between(gap, a, b, share < 0 ? 0 : lesser(share, 1));
    subtract3(gap, gap, p);
    return length3(gap);
}

static double point_to_triangle(const double p[3], double c[3][3])
{
    double normal[3], along[3], offset[3], inward[3], nearest = INFINITY;
    normal_of(c, normal);
    for (int i = 0; i < 3; i++) {
        subtract3(along, c[(i + 1) % 3], c[i]);
        subtract3(offset, p, c[i]);
        cross3(inward, normal, along);
        if (dot3(inward, offset) <= 0) {
            nearest = lesser(nearest, point_to_segment(p, c[i], c[(i + 1) % 3]));
        }
    }
    return nearest < INFINITY ? nearest : fabs(dot3(offset, normal)) / length3(normal);
}

/* The nearest point of the segment is an end, or in the triangle's plane, or nearest to a corner,
 * or nearest to the line of an edge. */
static double segment_to_triangle(const double a[3], const double b[3], double c[3][3])
{
    double along[3], normal[3], offset[3], shares[9] = {0, 1};
    subtract3(along, b, a);
    subtract3(offset, c[0], a);
    normal_of(c, normal);
    shares[2] = dot3(offset, normal) / dot3(along, normal);
    for (int i = 0; i < 3; i++) {
        double edge[3], common[3], wall[3];
        subtract3(edge, c[(i + 1) % 3], c[i]);
        subtract3(offset, c[i], a);
        cross3(common, along, edge);
        cross3(wall, common, edge);
        shares[3 + i] = dot3(offset, along) / dot3(along, along);
        shares[6 + i] = dot3(offset, wall) / dot3(along, wall);
    }
    double nearest = INFINITY, at[3];
    for (int i = 0; i < 9; i++) {
        if (shares[i] >= 0 && shares[i] <= 1) { /* which NaN is not */
            between(at, a, b, shares[i]);
            nearest = lesser(nearest, point_to_triangle(at, c));
        }
    }
    return nearest;
}

static double triangle_to_triangle(double a[3][3], double b[3][3])
{
    double nearest = INFINITY;
    for (int i = 0; i < 3; i++) {
        nearest = lesser(nearest, lesser(segment_to_triangle(a[i], a[(i + 1) % 3], b),
                                         segment_to_triangle(b[i], b[(i + 1) % 3], a)));
    }
    return nearest;
}

double distance_to_triangles(const soup *triangles, const double point[3])
{
    double nearest = INFINITY;
    for (uint32_t t = 0; t < triangles->count; t++) {
        nearest = lesser(nearest, point_to_triangle(point, triangles->triangles[t]));
    }
    return nearest;
}

/* ---- Swept volumes ---- */

/* The middle, moved by up to each of the arms either way, and then by up to the radius. The last
 * arm is half of the motion. */
typedef struct swept {
    double middle[3], arms[4][3], radius;
} swept;

static swept swept_of(const kerf_query_shape *shape, const double to[3], double margin)
{
    swept s = {.radius = shape->kind == KERF_QUERY_BOX ? 0 : shape->radius + margin};
    between(s.middle, shape->position, to, 0.5);
    subtract3(s.arms[3], to, s.middle);
    for (int i = 0; i < 3 && shape->kind == KERF_QUERY_CAPSULE; i++) {
        s.middle[i] += (shape->ends[0][i] + shape->ends[1][i]) / 2;
        s.arms[0][i] = (shape->ends[1][i] - shape->ends[0][i]) / 2;
    }
    for (int i = 0; i < 3 && shape->kind == KERF_QUERY_BOX; i++) {
        double once[3], twice[3];
        s.arms[i][i] = shape->size[i] / 2 + margin;
        cross3(once, shape->quaternion, s.arms[i]);
        cross3(twice, shape->quaternion, once);
        for (int k = 0; k < 3; k++) {
            s.arms[i][k] += 2 * (shape->quaternion[3] * once[k] + twice[k]);
        }
    }
    return s;
}

static double extent_of(const swept *s, const double direction[3])
{
    double extent = s->radius;
    for (int i = 0; i < 4; i++) {
        extent += fabs(dot3(s->arms[i], direction));
    }
    return extent;
}

static bool round_meets(const swept *s, double triangle[3][3])
{
    double corners[4][3];
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            corners[i][k] =
                s->middle[k] + s->arms[0][k] * (i % 2 ? 1 : -1) + s->arms[3][k] * (i / 2 ? 1 : -1);
        }
    }
    if (max_norm3(s->arms[0]) == 0 || max_norm3(s->arms[3]) == 0) {
        return segment_to_triangle(corners[0], corners[3], triangle) < s->radius;
    }
    return triangle_to_triangle(corners, triangle) < s->radius ||
           triangle_to_triangle(corners + 1, triangle) < s->radius;
}

enum { MOST_CORNERS = 32 };

static int clip(double polygon[MOST_CORNERS][3], int count, const double normal[3], double limit)
{
    double kept[MOST_CORNERS][3];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= MOST_CORNERS; i++) {
        const double *at = polygon[i], *next = polygon[(i + 1) % count];
        const double here = dot3(at, normal) - limit, there = dot3(next, normal) - limit;
        if (here <= 0) {
            between(kept[kept_count++], at, next, 0);
        }
        if ((here <= 0) != (there <= 0)) {
            between(kept[kept_count++], at, next, here / (here - there));
        }
    }
    memcpy(polygon, kept, (size_t)kept_count * sizeof kept[0]);
    return kept_count;
}

static bool zonotope_meets(const swept *s, double triangle[3][3])
{
    double polygon[MOST_CORNERS][3], normal[3];
    int count = 3;
    memcpy(polygon, triangle, sizeof(double[3][3]));
    for (int i = 0; i < 16; i++) {
        cross3(normal, s->arms[i / 4], s->arms[i % 4]);
        count = clip(polygon, count, normal, dot3(s->middle, normal) + extent_of(s, normal));
    }
    return count > 0;
}

bool meets_triangles(const soup *triangles, const kerf_query_shape *shape, const double to[3],
                     double margin)
{
    const swept s = swept_of(shape, to, margin);
    double low[3], high[3];
    for (int k = 0; k < 3; k++) {
        const double extent = extent_of(&s, (const double[3]){k == 0, k == 1, k == 2});
        low[k] = s.middle[k] - extent;
        high[k] = s.middle[k] + extent;
    }
    for (uint32_t t = 0; t < triangles->count; t++) {
        double(*corners)[3] = triangles->triangles[t];
        if (!is_beyond(corners, low, high) &&
            (shape->kind == KERF_QUERY_BOX ? zonotope_meets : round_meets)(&s, corners)) {
            return true;
        }
    }
    return false;
}

kerf_query_shape random_query_shape(uint64_t *seed, double least, double most)
{
    kerf_query_shape shape = {.kind = (kerf_query_kind)random_below(seed, 3)};
    const bool is_turned = random_below(seed, 2);
    const int axis = (int)random_below(seed, 3);
    shape.radius = random_between(seed, least, most);
    shape.quaternion[3] = 1;
    for (int k = 0; k < 3; k++) {
        shape.size[k] = 2 * random_between(seed, least, most);
        shape.ends[0][k] = is_turned || k == axis ? random_between(seed, -2 * most, 2 * most) : 0;
        shape.ends[1][k] = -shape.ends[0][k];
        shape.quaternion[k] = is_turned ? random_between(seed, -1, 1) : 0;
    }
    const double length = sqrt(dot3(shape.quaternion, shape.quaternion) + 1);
    for (int k = 0; k < 4; k++) {
        shape.quaternion[k] /= length;
    }
    return shape;
}
