/* Snaps points and planes to integers.
 *
 * A point goes to the nearest grid point. A normal that is a ratio of small integers is kept
 * exactly. Any other is scaled until its largest part is NORMAL_SCALE, and rounded, which changes
 * each ratio of parts by under 2^-30. Common factors are then divided out, so that each plane has
 * one form, and testing two planes for equality is a comparison of integers. */
#include "csg/shapes/snap.h"

#include "base/bits.h"
#include "csg/exact/wide.h"

/* A rounded normal's largest part: 2^6 3^3 5^2 7 11 13 17, just under 2^30. With so many divisors,
 * the slopes that people choose come out exact. */
#define NORMAL_SCALE 735134400

/* A normal this small is a chosen slope, whose planes are meant to pass through grid points. */
#define CHOSEN_SLOPE 1024

/* The corners of the range are sqrt(3) * KERF_RANGE from the origin, so no plane further out than
 * this meets it. */
#define FARTHEST_PLANE (2.0 * KERF_RANGE)

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static uint64_t largest_part(const int64_t normal[3])
{
    return KERF_MAX(KERF_MAX(magnitude(normal[0]), magnitude(normal[1])), magnitude(normal[2]));
}

/* The binary GCD algorithm. */
static uint64_t gcd(uint64_t a, uint64_t b)
{
    if (a == 0 || b == 0) {
        return a | b;
    }
    uint32_t twos = kerf_lowest_bit(a | b);
    for (a >>= kerf_lowest_bit(a); b != 0;) {
        b >>= kerf_lowest_bit(b);
        uint64_t smaller = KERF_MIN(a, b);
        b = KERF_MAX(a, b) - smaller;
        a = smaller;
    }
    return a << twos;
}

static void reduce(int64_t normal[3])
{
    uint64_t common = gcd(gcd(magnitude(normal[0]), magnitude(normal[1])), magnitude(normal[2]));
    for (int k = 0; k < 3 && common > 1; k++) {
        normal[k] /= (int64_t)common;
    }
}

static inline void divide_out(int64_t normal[3], int64_t prime)
{
    while ((normal[0] % prime | normal[1] % prime | normal[2] % prime) == 0) {
        for (int k = 0; k < 3; k++) {
            normal[k] /= prime;
        }
    }
}

/* This is quicker than a gcd. One part is NORMAL_SCALE, so only its primes can divide all three. */
static void reduce_scaled(int64_t normal[3])
{
    KERF_ASSERT(largest_part(normal) == NORMAL_SCALE);
    divide_out(normal, 2);
    divide_out(normal, 3);
    divide_out(normal, 5);
    divide_out(normal, 7);
    divide_out(normal, 11);
    divide_out(normal, 13);
    divide_out(normal, 17);
}

static bool is_chosen_slope(const double given[3], double largest, int64_t normal[3])
{
    if (largest > KERF_RANGE) {
        return false;
    }
    for (int k = 0; k < 3; k++) {
        normal[k] = (int64_t)given[k];
        if ((double)normal[k] != given[k]) {
            return false;
        }
    }
    reduce(normal);
    return largest_part(normal) <= CHOSEN_SLOPE;
}

/* given . x <= offset, in steps. */
static kerf_status snap_steps(const double given[3], double offset, kerf_plane *plane)
{
    double largest = KERF_MAX(KERF_MAX(fabs(given[0]), fabs(given[1])), fabs(given[2]));
    if (largest == 0) {
        return KERF_BAD_ARGUMENT;
    }
    const double ratio[3] = {given[0] / largest, given[1] / largest, given[2] / largest};
    double length = sqrt(ratio[0] * ratio[0] + ratio[1] * ratio[1] + ratio[2] * ratio[2]);
    double distance = offset / largest / length;
    if (!(fabs(distance) <= FARTHEST_PLANE)) {
        return KERF_OUT_OF_RANGE;
    }
    int64_t normal[3];
    if (!is_chosen_slope(given, largest, normal)) {
        for (int k = 0; k < 3; k++) {
            normal[k] = kerf_nearest(ratio[k] * NORMAL_SCALE);
        }
        reduce_scaled(normal);
    }
    if (largest_part(normal) > CHOSEN_SLOPE) {
        distance = (double)kerf_nearest(distance);
    }
    *plane = kerf_plane_make(normal[0], normal[1], normal[2], 0);
    plane->offset = kerf_nearest(distance * kerf_plane_length(plane));
    return KERF_OK;
}

bool kerf_snap_point(const double units[3], uint32_t grid, kerf_grid_point *point)
{
    for (int k = 0; k < 3; k++) {
        double steps = units[k] * grid;
        if (!(fabs(steps) < KERF_RANGE - 1)) {
            return false;
        }
        point->at[k] = kerf_nearest(steps);
    }
    return true;
}

kerf_status kerf_snap_plane(const double units[4], uint32_t grid, kerf_plane *plane)
{
    return snap_steps(units, units[3] * grid, plane);
}

void kerf_triangle_normal(const kerf_grid_point *a, const kerf_grid_point *b,
                          const kerf_grid_point *c, int64_t normal[3])
{
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = (b->at[i] - a->at[i]) * (c->at[j] - a->at[j]) -
                    (b->at[j] - a->at[j]) * (c->at[i] - a->at[i]);
    }
}

void kerf_plane_anchor(kerf_plane *plane, const kerf_grid_point *point)
{
    const int32_t *n = plane->normal;
    plane->offset = n[0] * point->at[0] + n[1] * point->at[1] + n[2] * point->at[2];
}

kerf_status kerf_plane_through(const kerf_grid_point *a, const kerf_grid_point *b,
                               const kerf_grid_point *c, kerf_plane *plane)
{
    int64_t normal[3];
    kerf_triangle_normal(a, b, c, normal);
    reduce(normal);
    uint64_t largest = largest_part(normal);
    if (largest == 0) {
        return KERF_BAD_ARGUMENT;
    }
    if (largest <= KERF_RANGE) {
        *plane = kerf_plane_make(normal[0], normal[1], normal[2], 0);
        kerf_plane_anchor(plane, a);
        return KERF_OK;
    }
    const double rounded[3] = {(double)normal[0], (double)normal[1], (double)normal[2]};
    return snap_steps(rounded, kerf_i128_to_double(kerf_i128_dot(normal, a->at)), plane);
}

static kerf_status shift_plane(const kerf_frame *frame, const kerf_grid_point *shift,
                               kerf_plane *plane)
{
    int64_t normal[3] = {0}, offset = plane->offset;
    for (int i = 0; i < 9; i++) {
        normal[i / 3] += (int64_t)frame->turn[i / 3][i % 3] * plane->normal[i % 3];
    }
    *plane = kerf_plane_make(normal[0], normal[1], normal[2], 0);
    kerf_plane_anchor(plane, shift);
    plane->offset += offset;
    bool in_range = fabs((double)plane->offset) <= FARTHEST_PLANE * kerf_plane_length(plane);
    return in_range ? KERF_OK : KERF_OUT_OF_RANGE;
}

static kerf_status turn_plane(const kerf_frame *frame, uint32_t grid, kerf_plane *plane)
{
    const int32_t *n = plane->normal;
    double units[4] = {n[0], n[1], n[2], (double)plane->offset / grid};
    kerf_frame_plane(frame, units);
    return kerf_snap_plane(units, grid, plane);
}

kerf_status kerf_carry_planes(const kerf_frame *frame, uint32_t grid, kerf_plane *planes,
                              uint32_t count)
{
    kerf_grid_point shift;
    bool only_shifts = frame->is_square && frame->scale[0] == 1 && frame->scale[1] == 1 &&
                       frame->scale[2] == 1 && kerf_snap_point(frame->position, grid, &shift);
    kerf_status status = KERF_OK;
    for (uint32_t i = 0; i < count && status == KERF_OK; i++) {
        status = only_shifts ? shift_plane(frame, &shift, &planes[i])
                             : turn_plane(frame, grid, &planes[i]);
    }
    return status;
}
