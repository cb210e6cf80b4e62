/* Vectors of three doubles. */
#ifndef KERF_BASE_VECTOR_H
#define KERF_BASE_VECTOR_H

#include <math.h>
#include <stdbool.h>

#define KERF_DEGREE 0.017453292519943295 /* in radians */

/* What a few steps of arithmetic in doubles add to a number of up to 100. */
#define KERF_ROUNDING_NOISE 1e-11

/* Takes that noise off a number that a person would type, with up to seven decimals. It leaves any
 * other number alone. */
static inline double round_off(double value)
{
    double rounded = round(value * 1e7) / 1e7 + 0.0;
    return fabs(rounded - value) < KERF_ROUNDING_NOISE * fmax(1, fabs(value) / 100) ? rounded
                                                                                    : value;
}

static inline double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double length3(const double a[3])
{
    return sqrt(dot3(a, a));
}

static inline void subtract3(double out[3], const double a[3], const double b[3])
{
    for (int k = 0; k < 3; k++) {
        out[k] = a[k] - b[k];
    }
}

static inline void cross3(double out[3], const double a[3], const double b[3])
{
    for (int k = 0; k < 3; k++) {
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
}

/* Its length is twice the triangle's area. It points to the side from which the corners run
 * anticlockwise. */
static inline void triangle_normal(double out[3], const float a[3], const float b[3],
                                   const float c[3])
{
    double along[3], across[3];
    for (int k = 0; k < 3; k++) {
        along[k] = (double)b[k] - a[k];
        across[k] = (double)c[k] - a[k];
    }
    cross3(out, along, across);
}

static inline bool same_point(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static inline bool triangle_is_collapsed(const float a[3], const float b[3], const float c[3])
{
    return same_point(a, b) || same_point(b, c) || same_point(c, a);
}

/* The largest magnitude of a part. */
static inline double max_norm3(const double at[3])
{
    const double x = fabs(at[0]), y = fabs(at[1]), z = fabs(at[2]), most = x > y ? x : y;
    return most > z ? most : z;
}

#endif
