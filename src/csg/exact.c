#include "csg/exact.h"

static int sign_of(int64_t value)
{
    return (value > 0) - (value < 0);
}

static int64_t grid_height(const kerf_plane *plane, const int64_t at[3])
{
    const int32_t *n = plane->normal;
    return n[0] * at[0] + n[1] * at[1] + n[2] * at[2] - plane->offset;
}

static void take_axial_coordinate(kerf_point *point, const kerf_plane *plane)
{
    if (kerf_plane_is_axial(plane)) {
        int axis = (plane->normal[1] != 0) + 2 * (plane->normal[2] != 0);
        point->at[axis] = (double)(plane->offset * plane->normal[axis]);
        point->whole |= 1u << axis;
    }
}

/* Most corners of a real level are on the grid, where every later decision is cheap. */
static void notice_grid(kerf_point *point)
{
    int64_t nearest[3];
    double error = 0;
    for (int k = 0; k < 3; k++) {
        double at = KERF_MIN(KERF_MAX(point->at[k], -KERF_RANGE), KERF_RANGE);
        nearest[k] = (int64_t)(at + copysign(0.5, at));
        error += fabs(point->at[k] - (double)nearest[k]);
    }
    if (error < KERF_DOUBT && grid_height(point->planes[0], nearest) == 0 &&
        grid_height(point->planes[1], nearest) == 0 &&
        grid_height(point->planes[2], nearest) == 0) {
        for (int k = 0; k < 3; k++) {
            point->at[k] = (double)nearest[k];
        }
        point->whole = KERF_ON_GRID;
    }
}

void kerf_point_make(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                     const kerf_plane *c)
{
    point->planes[0] = a;
    point->planes[1] = b;
    point->planes[2] = c;
    point->whole = 0;
    bool all_axial = a->size + b->size + c->size == 3;
    if (!all_axial) {
        kerf_fraction fraction = kerf_fraction_of(point->planes);
        double scale = 1 / kerf_i128_to_double(fraction.w);
        for (int k = 0; k < 3; k++) {
            point->at[k] = kerf_i128_to_double(fraction.xyz[k]) * scale;
        }
        notice_grid(point);
    }
    take_axial_coordinate(point, a);
    take_axial_coordinate(point, b);
    take_axial_coordinate(point, c);
}

int kerf_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    const int64_t normal[3] = {a->normal[0], a->normal[1], a->normal[2]};
    const int64_t cross[3] = {kerf_cross_part(b, c, 0), kerf_cross_part(b, c, 1),
                              kerf_cross_part(b, c, 2)};
    return kerf_i128_sign(kerf_i128_dot(normal, cross));
}

void kerf_point_round(const kerf_point *point, uint32_t grid, float position[3])
{
    double unit = 1.0 / grid;
    for (int k = 0; k < 3; k++) {
        /* The exact value is between these two. Adding zero turns -0 into 0. */
        double value = point->at[k] * unit + 0.0;
        float inner = (float)(value * (1 - 0x1p-47)), outer = (float)(value * (1 + 0x1p-47));
        position[k] = inner == outer ? inner : kerf_reference_round(point, k, grid, inner, outer);
        KERF_AUDIT(value == 0 ||
                   position[k] ==
                       kerf_reference_round(
                           point, k, grid, position[k],
                           nextafterf(position[k], value > position[k] ? 1e30f : -1e30f)));
    }
}

int kerf_close_side(const kerf_point *point, const kerf_plane *plane)
{
    if (point->whole == KERF_ON_GRID) {
        const int64_t at[3] = {(int64_t)point->at[0], (int64_t)point->at[1], (int64_t)point->at[2]};
        return sign_of(grid_height(plane, at));
    }
    for (int i = 0; i < 3; i++) {
        if (kerf_plane_match(point->planes[i], plane)) {
            return 0;
        }
    }
    /* The terms need 157 bits, but this close to the plane their sum needs only 110. */
    kerf_fraction fraction = kerf_fraction_of(point->planes);
    kerf_i128 sum = kerf_i128_scale(fraction.w, -plane->offset);
    for (int k = 0; k < 3; k++) {
        sum = kerf_i128_add(sum, kerf_i128_scale(fraction.xyz[k], plane->normal[k]));
    }
    return kerf_i128_sign(sum) * kerf_i128_sign(fraction.w);
}

static bool is_made_of(const kerf_point *point, const kerf_plane *plane)
{
    return point->planes[1] == plane || point->planes[2] == plane;
}

int kerf_close_order(const kerf_point *a, const kerf_point *b, int axis)
{
    /* The usual tie: both are on one edge, which runs square to the axis. */
    for (int i = 1; i < 3; i++) {
        if (is_made_of(b, a->planes[i]) && kerf_cross_part(a->planes[0], a->planes[i], axis) == 0) {
            return 0;
        }
    }
    return kerf_reference_order(a, b, axis);
}

int kerf_close_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c, kerf_axes axes)
{
    uint32_t whole = a->whole & b->whole & c->whole;
    bool whole_u = whole >> axes.u & 1, whole_v = whole >> axes.v & 1;
    double bu = b->at[axes.u] - a->at[axes.u], bv = b->at[axes.v] - a->at[axes.v];
    double cu = c->at[axes.u] - a->at[axes.u], cv = c->at[axes.v] - a->at[axes.v];
    if (whole_u && whole_v) {
        int64_t left = (int64_t)bu * (int64_t)cv, right = (int64_t)bv * (int64_t)cu;
        return (left > right) - (left < right);
    }
    if ((whole_u && bu == 0 && cu == 0) || (whole_v && bv == 0 && cv == 0)) {
        return 0;
    }
    for (int i = 1; i < 3; i++) {
        if (is_made_of(b, a->planes[i]) && is_made_of(c, a->planes[i])) {
            return 0;
        }
    }
    return kerf_reference_turn(a, b, c, axes);
}
