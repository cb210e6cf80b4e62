/* Makes points from planes by Cramer's rule, with shorter forms where some planes are axial, and
 * decides the cases that the filter leaves open. Most of those are exact ties, such as a corner
 * that lies on a flush side, so each function looks for a cheap proof of a tie before it uses wide
 * integers. */
#include "csg/exact/predicates.h"

#include <string.h>

static int sign_of(int64_t value)
{
    return (value > 0) - (value < 0);
}

/* Most corners of a real level are on the grid, where every later decision is cheap. Those of
 * turned brushes, with their long normals, hardly ever are. */
static void notice_grid(kerf_point *point)
{
    const kerf_plane *const *planes = point->planes;
    if (planes[0]->size + planes[1]->size + planes[2]->size > 0x1p20f) {
        return;
    }
    int64_t nearest[3];
    for (int k = 0; k < 3; k++) {
        double at = KERF_MIN(KERF_MAX(point->at[k], -KERF_RANGE), KERF_RANGE);
        nearest[k] = (int64_t)(at + copysign(0.5, at));
    }
    if ((kerf_grid_height(planes[0], nearest) | kerf_grid_height(planes[1], nearest) |
         kerf_grid_height(planes[2], nearest)) == 0) {
        for (int k = 0; k < 3; k++) {
            point->at[k] = (double)nearest[k];
        }
        point->integer_axes = KERF_ON_GRID;
    }
}

static void meet_slanted(kerf_point *point)
{
    kerf_fraction fraction = kerf_fraction_of(point->planes);
    double scale = 1 / kerf_i128_to_double(fraction.w);
    for (int k = 0; k < 3; k++) {
        point->at[k] = kerf_i128_to_double(fraction.xyz[k]) * scale;
    }
    point->integer_axes = 0;
    notice_grid(point);
}

static void meet_one_axial(kerf_point *point, const kerf_plane *axial, const kerf_plane *a,
                           const kerf_plane *b)
{
    int k = axial->axis, i = k == 2 ? 0 : k + 1, j = k == 0 ? 2 : k - 1;
    int64_t position = kerf_plane_position(axial);
    int64_t ai = a->normal[i], aj = a->normal[j], ad = a->offset - a->normal[k] * position;
    int64_t bi = b->normal[i], bj = b->normal[j], bd = b->offset - b->normal[k] * position;
    double scale = 1 / (double)(ai * bj - aj * bi);
    point->at[i] =
        kerf_i128_to_double(kerf_i128_add(kerf_product(ad, bj), kerf_product(bd, -aj))) * scale;
    point->at[j] =
        kerf_i128_to_double(kerf_i128_add(kerf_product(bd, ai), kerf_product(ad, -bi))) * scale;
    point->at[k] = (double)position;
    point->integer_axes = 1u << k;
    notice_grid(point);
}

static void meet_two_axial(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                           const kerf_plane *other)
{
    int i = a->axis, j = b->axis, k = 3 - i - j;
    int64_t x = kerf_plane_position(a), y = kerf_plane_position(b), slope = other->normal[k];
    int64_t rest = other->offset - other->normal[i] * x - other->normal[j] * y;
    point->at[i] = (double)x;
    point->at[j] = (double)y;
    if (other->is_axial) {
        point->at[k] = (double)(rest * slope);
        point->integer_axes = KERF_ON_GRID;
        return;
    }
    point->at[k] = (double)rest / (double)slope;
    point->integer_axes = KERF_ON_GRID ^ 1u << k;
    notice_grid(point);
}

void kerf_point_make(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                     const kerf_plane *c)
{
    KERF_ASSERT(kerf_handedness(a, b, c) != 0);
    point->planes[0] = a;
    point->planes[1] = b;
    point->planes[2] = c;
    point->error = 0;
    bool is_a = a->is_axial, is_b = b->is_axial, is_c = c->is_axial;
    if (kerf_point_is_wide(point)) {
        kerf_meet_wide(point);
    } else if (is_a + is_b + is_c >= 2) {
        meet_two_axial(point, is_a ? a : c, is_b ? b : c, !is_a ? a : !is_b ? b : c);
    } else if (is_a || is_b || is_c) {
        meet_one_axial(point, is_a ? a : is_b ? b : c, is_a ? b : a, is_c ? b : c);
    } else {
        meet_slanted(point);
    }
}

int kerf_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    if (a->is_wide | b->is_wide | c->is_wide) {
        return kerf_wide_handedness(a, b, c);
    }
    const int64_t normal[3] = {a->normal[0], a->normal[1], a->normal[2]};
    const int64_t cross[3] = {kerf_cross_part(b, c, 0), kerf_cross_part(b, c, 1),
                              kerf_cross_part(b, c, 2)};
    return kerf_i128_sign(kerf_i128_dot(normal, cross));
}

/* Whether a double is so near half-way between two floats that its error could decide which it
 * rounds to. A double has 29 more bits than a float, and half-way is where those read 100...0. The
 * value has had ten roundings: eight as a coordinate, and two on the way from steps to units. So it
 * is off by about 10 in its last place, and a slack of 128 is ample. */
static bool is_near_tie(double value)
{
    enum { DROPPED_BITS = 29, SLACK = 128 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits - (1u << (DROPPED_BITS - 1)) + SLACK) & ((1u << DROPPED_BITS) - 1)) <= 2 * SLACK;
}

static float round_exactly(const kerf_point *point, int axis, uint32_t grid, double value)
{
    float guess = (float)value;
    float other = nextafterf(guess, value > guess ? INFINITY : -INFINITY);
    return kerf_reference_round(point, axis, grid, guess, other);
}

/* Whether a point with an absolute error rounds to the same floats wherever in that it lies. */
static bool round_roughly(const kerf_point *point, kerf_grid grid, float *position, size_t stride)
{
    bool is_sure = true;
    for (int k = 0; k < 3; k++, position += stride) {
        double at = point->at[k];
        double error = (point->integer_axes >> k & 1 ? 0 : point->error) + fabs(at) * 0x1p-48;
        *position = (float)((at - error) * grid.step + 0.0);
        is_sure &= *position == (float)((at + error) * grid.step);
    }
    return is_sure;
}

void kerf_point_round(const kerf_point *point, kerf_grid grid, float *position, size_t stride)
{
    const double *at = point->at;
    double better[3];
    if (point->error != 0) {
        if (round_roughly(point, grid, position, stride)) {
            return;
        }
        kerf_reference_position(point, better);
        at = better;
    }
    for (int k = 0; k < 3; k++, position += stride) {
        double value = at[k] * grid.step + 0.0; /* adding zero turns -0 into 0 */
        *position = is_near_tie(value) ? round_exactly(point, k, grid.steps, value) : (float)value;
        KERF_AUDIT(value == 0 || *position == round_exactly(point, k, grid.steps, value));
    }
}

void kerf_fine_round(const kerf_fine_point *point, kerf_grid grid, float position[3])
{
    double at[3];
    kerf_fine_to_steps(point, at);
    for (int k = 0; k < 3; k++) {
        double value = at[k] * grid.step + 0.0;
        position[k] = (float)value;
        if (is_near_tie(value)) {
            kerf_fine_meeting meeting;
            kerf_meet_at(&meeting, point);
            position[k] = round_exactly(&meeting.point, k, grid.steps, value);
        }
    }
}

int kerf_exact_side(const kerf_point *point, const kerf_plane *plane)
{
    KERF_ASSERT(fabs(kerf_plane_height(plane, point->at)) <= 2 * plane->size * KERF_ERROR_BOUND);
    if (kerf_height_is_integer(plane, point->integer_axes)) {
        return 0;
    }
    if (point->integer_axes == KERF_ON_GRID && !plane->is_wide) {
        const int64_t at[3] = {(int64_t)point->at[0], (int64_t)point->at[1], (int64_t)point->at[2]};
        return sign_of(kerf_grid_height(plane, at));
    }
    if (plane->is_wide || kerf_point_is_wide(point)) {
        return kerf_wide_side(point, plane);
    }
    for (int i = 0; i < 3; i++) {
        if (kerf_plane_match(point->planes[i], plane)) {
            return 0;
        }
    }
    /* The sum is the height times w. Its terms need 157 bits, but they may wrap around. This close
     * to the plane the height is under 2^16, and w is under 2^93, so the sum fits 110 bits. */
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

int kerf_exact_order(const kerf_point *a, const kerf_point *b, int axis)
{
    KERF_ASSERT(a->planes[0] == b->planes[0]);
    if (kerf_point_is_wide(a) || kerf_point_is_wide(b)) {
        return kerf_wide_order(a, b, axis);
    }
    /* The usual tie: both are on one edge, which runs square to the axis. */
    for (int i = 1; i < 3; i++) {
        if (is_made_of(b, a->planes[i]) && kerf_cross_part(a->planes[0], a->planes[i], axis) == 0) {
            return 0;
        }
    }
    return kerf_reference_order(a, b, axis);
}

int kerf_exact_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c, kerf_axes axes)
{
    KERF_ASSERT(a->planes[0] == b->planes[0]);
    KERF_ASSERT(a->planes[0] == c->planes[0]);
    uint32_t integer_axes = a->integer_axes & b->integer_axes & c->integer_axes;
    bool integer_u = integer_axes >> axes.u & 1, integer_v = integer_axes >> axes.v & 1;
    double bu = b->at[axes.u] - a->at[axes.u], bv = b->at[axes.v] - a->at[axes.v];
    double cu = c->at[axes.u] - a->at[axes.u], cv = c->at[axes.v] - a->at[axes.v];
    if (integer_u && integer_v) {
        int64_t left = (int64_t)bu * (int64_t)cv, right = (int64_t)bv * (int64_t)cu;
        return (left > right) - (left < right);
    }
    if ((integer_u && bu == 0 && cu == 0) || (integer_v && bv == 0 && cv == 0)) {
        return 0;
    }
    for (int i = 1; i < 3; i++) {
        if (is_made_of(b, a->planes[i]) && is_made_of(c, a->planes[i])) {
            return 0;
        }
    }
    return kerf_reference_turn(a, b, c, axes);
}
