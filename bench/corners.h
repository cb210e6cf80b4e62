/* One brush's corners, in doubles. A mesh's floats would bend faces that are flat, and so slow a
 * reference down. */
#ifndef KERF_BENCH_CORNERS_H
#define KERF_BENCH_CORNERS_H

#include "subject.h"

typedef struct bench_point {
    double at[3];
} bench_point;

typedef KERF_ARRAY(bench_point) bench_points;

/* Fills the array with them, in the world's frame. */
bool bench_find_corners(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                        bench_points *corners);

typedef struct bench_bounds {
    double centre[3], size[3];
} bench_bounds;

/* Along the axes of the brush's own frame, and before its own transform. */
bool bench_find_bounds(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                       bench_bounds *bounds);

#endif
