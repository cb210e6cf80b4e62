/* A transform made ready for use, by arithmetic that gives the same bits on every platform. */
#ifndef KERF_CSG_FRAME_H
#define KERF_CSG_FRAME_H

#include <kerf/csg.h>

/* x' = turn (scale x) + position. The scale is positive: mirrors are in the turn. */
typedef struct kerf_frame {
    double turn[3][3], scale[3], position[3];
    bool is_square; /* the turn only exchanges and reverses axes */
} kerf_frame;

/* Exact at multiples of 90 degrees. */
void kerf_sin_cos(double degrees, double *sine, double *cosine);

/* In radians, to within 1e-4. Neither vector is zero. */
double kerf_angle_between(const double a[3], const double b[3]);

kerf_status kerf_transform_check(const kerf_transform *transform);
bool kerf_transform_is_identity(const kerf_transform *transform);

/* For a transform that passed the check. */
kerf_frame kerf_frame_of(const kerf_transform *transform);

void kerf_frame_point(const kerf_frame *frame, const double point[3], double moved[3]);

/* Carries the half-space ax + by + cz <= d, in place. */
void kerf_frame_plane(const kerf_frame *frame, double plane[4]);

bool kerf_all_finite(const double *values, size_t count);

#endif
