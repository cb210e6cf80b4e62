/* Decides the cases that the filter leaves open. Most of those are exact ties, such as a corner
 * that lies on a flush side, so each function looks for a cheap proof of a tie before it uses wide
 * integers. Ties among a model's planes are proved by the points that they share. Those among the
 * planes of one lattice are proved by asking the same question there, where they are narrow. */
#include "csg/exact/predicates.h"

#include "base/vector.h"

#include <string.h>

static int sign_of(int64_t value)
{
    return (value > 0) - (value < 0);
}

/* ---- Wide planes ---- */

/* With each plane of size 1, a part of a normal is off by under 2^-47. */
static bool may_be_parallel(const kerf_plane *a, const kerf_plane *b)
{
    double across[3];
    cross3(across, kerf_plane_coefficients(a).normal, kerf_plane_coefficients(b).normal);
    return max_norm3(across) <= (double)a->size * b->size * 0x1p-44;
}

/* `a` is wide. */
static bool coincide(const kerf_plane *a, const kerf_plane *b)
{
    const kerf_derived_plane *derived = kerf_derived(a);
    if (a->is_spanned) {
        return kerf_fine_side(derived->lattice, &derived->points[0], b) == 0 &&
               kerf_fine_side(derived->lattice, &derived->points[1], b) == 0 &&
               kerf_fine_side(derived->lattice, &derived->points[2], b) == 0;
    }
    const kerf_plane *own = kerf_own_plane(b, derived->lattice);
    return own ? kerf_plane_match(&derived->own, own) != 0 : kerf_reference_coincide(a, b);
}

int kerf_wide_match(const kerf_plane *a, const kerf_plane *b)
{
    if (a != b && !(may_be_parallel(a, b) && (a->is_wide ? coincide(a, b) : coincide(b, a)))) {
        return 0;
    }
    return (a->normal[a->axis] > 0) == (b->normal[a->axis] > 0) ? 1 : -1;
}

/* With each plane of size 1, the determinant is off by under 3 * 39u + 5u. */
static int wide_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    double bc[3];
    cross3(bc, kerf_plane_coefficients(b).normal, kerf_plane_coefficients(c).normal);
    double determinant = dot3(kerf_plane_coefficients(a).normal, bc);
    return fabs(determinant) > (double)a->size * b->size * c->size * 0x1p-45
               ? (determinant > 0) - (determinant < 0)
               : kerf_reference_handedness(a, b, c);
}

/* Whether one of the point's planes is spanned by the same points as `plane`, or two of them by
 * two of those. The point is then on the line through these two. */
static bool shares_an_edge(const kerf_point *point, const kerf_derived_plane *plane)
{
    uint32_t shared[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3; j++) {
            shared[i] |=
                (uint32_t)kerf_is_spanned_by(point->planes[i], plane->lattice, &plane->points[j])
                << j;
        }
    }
    bool shares = false;
    for (int i = 0; i < 3; i++) {
        uint32_t both = shared[i] & shared[(i + 1) % 3];
        shares |= shared[i] == 7 || (both & (both - 1)) != 0;
    }
    return shares;
}

static int wide_side(const kerf_point *point, const kerf_plane *plane)
{
    const kerf_plane *const *planes = point->planes;
    if (planes[0] == plane || planes[1] == plane || planes[2] == plane ||
        (plane->is_spanned && shares_an_edge(point, kerf_derived(plane)))) {
        return 0;
    }
    const kerf_fine_point *fine = kerf_fine_point_of(point);
    if (fine) {
        return kerf_fine_side(kerf_lattice_of(planes[0]), fine, plane);
    }
    kerf_point own;
    const kerf_lattice *lattice = kerf_lattice_of(plane);
    if (kerf_own_plane(plane, lattice) && kerf_own_point(point, lattice, &own)) {
        return kerf_point_side(&own, kerf_own_plane(plane, lattice));
    }
    for (int i = 2; i >= 0; i--) { /* the triangles of one flat face have the same plane */
        if (kerf_plane_match(planes[i], plane) != 0) {
            return 0;
        }
    }
    return kerf_reference_side(point, plane);
}

/* Whether two points of one lattice agree in each coordinate that the world's axis depends on. */
static bool tie_in_lattice(const kerf_point *a, const kerf_point *b, int axis)
{
    kerf_point p, q;
    const kerf_lattice *lattice = kerf_own_point(a, NULL, &p);
    bool ties = lattice && kerf_own_point(b, lattice, &q);
    for (int i = 0; i < 3 && ties; i++) {
        ties = lattice->forward[i][axis] == 0 || kerf_point_order(&p, &q, i) == 0;
    }
    return ties;
}

static int wide_order(const kerf_point *a, const kerf_point *b, int axis)
{
    const kerf_fine_point *first = kerf_fine_point_of(a),
                          *second = first ? kerf_fine_point_of(b) : NULL;
    if (second && !kerf_lattice_of(a->planes[0])) {
        return (first->at[axis] > second->at[axis]) - (first->at[axis] < second->at[axis]);
    }
    return tie_in_lattice(a, b, axis) ? 0 : kerf_reference_order(a, b, axis);
}

static int wide_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c, kerf_axes axes)
{
    kerf_point p, q, r;
    const kerf_lattice *lattice = kerf_own_point(a, NULL, &p);
    const bool is_in_line = lattice && kerf_own_point(b, lattice, &q) &&
                            kerf_own_point(c, lattice, &r) &&
                            kerf_point_turn(&p, &q, &r, kerf_plane_axes(p.planes[0])) == 0;
    return is_in_line ? 0 : kerf_reference_turn(a, b, c, axes);
}

/* ---- Any planes ---- */

int kerf_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    if (a->is_wide | b->is_wide | c->is_wide) {
        return wide_handedness(a, b, c);
    }
    const int64_t normal[3] = {a->normal[0], a->normal[1], a->normal[2]};
    const int64_t cross[3] = {kerf_cross_part(b, c, 0), kerf_cross_part(b, c, 1),
                              kerf_cross_part(b, c, 2)};
    return kerf_i128_sign(kerf_i128_dot(normal, cross));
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
        return wide_side(point, plane);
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
        return wide_order(a, b, axis);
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
    return kerf_point_is_wide(a) || kerf_point_is_wide(b) || kerf_point_is_wide(c)
               ? wide_turn(a, b, c, axes)
               : kerf_reference_turn(a, b, c, axes);
}

/* ---- Rounding ---- */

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

bool kerf_round_if_sure(const double at[3], kerf_grid grid, float position[3])
{
    bool is_sure = true;
    for (int k = 0; k < 3; k++) {
        const double value = at[k] * grid.step + 0.0;
        position[k] = (float)value;
        is_sure &= !is_near_tie(value);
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

void kerf_fine_round(const kerf_lattice *lattice, const kerf_fine_point *point, kerf_grid grid,
                     float position[3])
{
    kerf_fine_meeting meeting;
    meeting.point.integer_axes = 0;
    meeting.point.error = kerf_fine_to_steps(lattice, point, meeting.point.at);
    if (meeting.point.error == 0 ? !kerf_round_if_sure(meeting.point.at, grid, position)
                                 : !round_roughly(&meeting.point, grid, position, 1)) {
        kerf_meet_at(&meeting, lattice, point);
        kerf_point_round(&meeting.point, grid, position, 1);
    }
}
