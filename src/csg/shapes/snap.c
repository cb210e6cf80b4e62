/* Snaps points and planes to integers.
 *
 * A point goes to the nearest grid point. A normal that is a ratio of small integers is kept
 * exactly. Any other is scaled until its largest part is NORMAL_SCALE, and rounded, which changes
 * each ratio of parts by under 2^-30. Its distance becomes a whole number of steps, each as long as
 * the rounded length of the normal. Common factors are then divided out, so that each plane has
 * one form, and testing two planes for equality is a comparison of integers. */
#include "csg/shapes/snap.h"

#include "base/vector.h"
#include "csg/exact/wide.h"

#include <stdlib.h>

/* A rounded normal's largest part: 2^6 3^3 5^2 7 11 13 17, just under 2^30. With so many divisors,
 * the slopes that people choose come out exact. */
#define NORMAL_SCALE 735134400

/* A normal this small is a chosen slope, whose planes are meant to pass through grid points. */
#define CHOSEN_SLOPE 1024

/* A lattice's scale lies between this and its reciprocal, so that it keeps at least 24 bits. */
#define LARGEST_SCALE 4096.0

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static uint64_t largest_part(const int64_t normal[3])
{
    return KERF_MAX(KERF_MAX(magnitude(normal[0]), magnitude(normal[1])), magnitude(normal[2]));
}

static void reduce(int64_t normal[3])
{
    int64_t common = kerf_gcd(kerf_gcd(normal[0], normal[1]), normal[2]);
    for (int k = 0; k < 3 && common > 1; k++) {
        normal[k] /= common;
    }
}

static inline void divide_out(int64_t terms[4], int32_t prime)
{
    while (((int32_t)terms[0] % prime == 0) & ((int32_t)terms[1] % prime == 0) &
               ((int32_t)terms[2] % prime == 0) &&
           terms[3] % prime == 0) {
        for (int k = 0; k < 4; k++) {
            terms[k] /= prime;
        }
    }
}

/* For a normal and an offset. This is quicker than a gcd: one part of the normal is NORMAL_SCALE,
 * so only its primes can divide them all. */
static void reduce_scaled(int64_t terms[4])
{
    KERF_ASSERT(largest_part(terms) == NORMAL_SCALE);
    divide_out(terms, 2);
    divide_out(terms, 3);
    divide_out(terms, 5);
    divide_out(terms, 7);
    divide_out(terms, 11);
    divide_out(terms, 13);
    divide_out(terms, 17);
}

static double largest_of(const double given[3])
{
    return KERF_MAX(KERF_MAX(fabs(given[0]), fabs(given[1])), fabs(given[2]));
}

/* Returns the rounded normal's length, to the nearest integer. */
static int64_t round_normal(const double ratio[3], int64_t normal[3])
{
    double rounded[3];
    for (int k = 0; k < 3; k++) {
        normal[k] = kerf_nearest(ratio[k] * NORMAL_SCALE);
        rounded[k] = (double)normal[k];
    }
    return kerf_nearest(length3(rounded));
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
    const double largest = largest_of(given);
    if (largest == 0) {
        return KERF_BAD_ARGUMENT;
    }
    const double ratio[3] = {given[0] / largest, given[1] / largest, given[2] / largest};
    const bool is_axial = (given[0] != 0) + (given[1] != 0) + (given[2] != 0) == 1;
    const double distance = is_axial ? offset / largest : offset / largest / length3(ratio);
    if (!(fabs(distance) <= KERF_FARTHEST_PLANE)) {
        return KERF_OUT_OF_RANGE;
    }
    if (is_axial) {
        *plane = kerf_plane_make((int64_t)ratio[0], (int64_t)ratio[1], (int64_t)ratio[2],
                                 kerf_nearest(distance));
        return KERF_OK;
    }
    int64_t slope[4] = {0};
    if (!is_chosen_slope(given, largest, slope)) {
        int64_t terms[4];
        terms[3] = round_normal(ratio, terms) * kerf_nearest(distance);
        memcpy(slope, terms, sizeof(int64_t[3]));
        reduce_scaled(slope);
        if (largest_part(slope) > CHOSEN_SLOPE) {
            if (largest_part(slope) < NORMAL_SCALE) {
                reduce_scaled(terms);
            }
            *plane = kerf_plane_make(terms[0], terms[1], terms[2], terms[3]);
            return KERF_OK;
        }
    }
    *plane = kerf_plane_make(slope[0], slope[1], slope[2], 0);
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

static kerf_plane plane_at(const int64_t normal[3], const kerf_grid_point *point)
{
    const int64_t *at = point->at;
    return kerf_plane_make(normal[0], normal[1], normal[2],
                           normal[0] * at[0] + normal[1] * at[1] + normal[2] * at[2]);
}

void kerf_plane_anchor(kerf_plane *plane, const kerf_grid_point *point)
{
    int64_t normal[3] = {plane->normal[0], plane->normal[1], plane->normal[2]};
    reduce(normal);
    *plane = plane_at(normal, point);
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
        *plane = plane_at(normal, a);
        return KERF_OK;
    }
    const double rounded[3] = {(double)normal[0], (double)normal[1], (double)normal[2]};
    return snap_steps(rounded, kerf_i128_to_double(kerf_i128_dot(normal, a->at)), plane);
}

/* ---- Carrying into a parent's frame ---- */

/* `frame` is square. */
static void turn_normal(const kerf_frame *frame, int64_t normal[3])
{
    const int64_t given[3] = {normal[0], normal[1], normal[2]};
    for (int k = 0; k < 3; k++) {
        const double *row = frame->turn[k];
        normal[k] =
            (int64_t)row[0] * given[0] + (int64_t)row[1] * given[1] + (int64_t)row[2] * given[2];
    }
}

kerf_status kerf_shift_plane(kerf_plane *plane, const kerf_grid_point *shift)
{
    for (int k = 0; k < 3; k++) {
        plane->offset += plane->normal[k] * shift->at[k];
    }
    const double distance = fabs((double)plane->offset);
    const bool in_range = distance <= KERF_FARTHEST_PLANE * abs(plane->normal[plane->axis]) ||
                          distance <= KERF_FARTHEST_PLANE * kerf_plane_length(plane);
    return in_range ? KERF_OK : KERF_OUT_OF_RANGE;
}

static kerf_status shift_plane(const kerf_frame *frame, const kerf_grid_point *shift,
                               kerf_plane *plane)
{
    int64_t normal[3] = {plane->normal[0], plane->normal[1], plane->normal[2]};
    turn_normal(frame, normal);
    *plane = kerf_plane_make(normal[0], normal[1], normal[2], plane->offset);
    return kerf_shift_plane(plane, shift);
}

static kerf_status turn_plane(const kerf_frame *frame, uint32_t grid, kerf_plane *plane)
{
    const int32_t *n = plane->normal;
    double units[4] = {n[0], n[1], n[2], (double)plane->offset / grid};
    kerf_frame_plane(frame, units);
    return kerf_snap_plane(units, grid, plane);
}

bool kerf_keeps_grid(const kerf_frame *frame, uint32_t grid, kerf_grid_point *shift)
{
    return frame->is_square && frame->scale[0] == 1 && frame->scale[1] == 1 &&
           frame->scale[2] == 1 && kerf_snap_point(frame->position, grid, shift);
}

kerf_status kerf_carry_planes(const kerf_frame *frame, uint32_t grid, kerf_plane *planes,
                              uint32_t count)
{
    kerf_grid_point shift;
    const bool only_shifts = kerf_keeps_grid(frame, grid, &shift);
    kerf_status status = KERF_OK;
    for (uint32_t i = 0; i < count && status == KERF_OK; i++) {
        status = only_shifts ? shift_plane(frame, &shift, &planes[i])
                             : turn_plane(frame, grid, &planes[i]);
    }
    return status;
}

/* ---- Lattices ---- */

/* The first convergent of the scale's continued fraction that is as good as the double, or else the
 * last that fits. So a scale of 0.1 is exactly a tenth. */
static void snap_scale(double scale, kerf_lattice_axis *axis)
{
    int64_t before[2] = {0, 1}, best[2] = {1, 0};
    for (double rest = scale;; rest = 1 / (rest - floor(rest))) {
        const int64_t whole = (int64_t)fmin(rest, 2.0 * KERF_LARGEST_SCALE_PART);
        const int64_t next[2] = {whole * best[0] + before[0], whole * best[1] + before[1]};
        if (KERF_MAX(next[0], next[1]) > KERF_LARGEST_SCALE_PART) {
            break;
        }
        memcpy(before, best, sizeof best);
        memcpy(best, next, sizeof best);
        if (rest == floor(rest) ||
            fabs((double)best[0] / (double)best[1] - scale) < scale * 1e-15) {
            break;
        }
    }
    axis->numerator = best[0];
    axis->denominator = best[1];
}

bool kerf_snap_axes(const kerf_frame *frame, uint32_t grid, kerf_lattice_axis axes[3])
{
    for (int i = 0; i < 3; i++) {
        const double unit[3] = {frame->turn[0][i], frame->turn[1][i], frame->turn[2][i]};
        const double largest = largest_of(unit), distance = dot3(unit, frame->position) * grid;
        if (!(fabs(distance) <= KERF_FARTHEST_PLANE) || frame->scale[i] > LARGEST_SCALE ||
            frame->scale[i] < 1 / LARGEST_SCALE) {
            return false;
        }
        int64_t terms[4];
        terms[3] = round_normal(
            (const double[3]){unit[0] / largest, unit[1] / largest, unit[2] / largest}, terms);
        reduce_scaled(terms);
        axes[i] = (kerf_lattice_axis){{terms[0], terms[1], terms[2]}, .length = terms[3]};
        snap_scale(frame->scale[i], &axes[i]);
        axes[i].origin = kerf_nearest(distance) * axes[i].denominator;
    }
    return true;
}

bool kerf_carry_axes(const kerf_frame *frame, uint32_t grid, kerf_lattice_axis axes[3])
{
    kerf_grid_point shift;
    bool ok = kerf_keeps_grid(frame, grid, &shift);
    for (int i = 0; i < 3 && ok; i++) {
        turn_normal(frame, axes[i].normal);
        axes[i].base += plane_at(axes[i].normal, &shift).offset;
        ok = fabs((double)axes[i].base) <= KERF_FARTHEST_PLANE * (double)axes[i].length;
    }
    return ok;
}
