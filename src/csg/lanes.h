/* The loops that SIMD speeds up, each in a portable form and an AVX2 one with the same results. */
#ifndef KERF_CSG_LANES_H
#define KERF_CSG_LANES_H

#include "csg/geometry.h"

/* Four planes, each divided by its size so that KERF_DOUBT holds for all. */
typedef struct kerf_plane_quad {
    double x[4], y[4], z[4], offset[4];
} kerf_plane_quad;

/* Spare lanes get a plane that every point is inside. */
void kerf_fill_quads(kerf_plane_quad *quads, const kerf_plane *planes, uint32_t count);

/* A bit for each plane that a point is outside, or inside, beyond doubt. */
typedef struct kerf_sides {
    uint32_t outside, inside;
} kerf_sides;

enum { KERF_LANES = 8 };

typedef struct kerf_box_lanes {
    int32_t low[3][KERF_LANES], high[3][KERF_LANES];
} kerf_box_lanes;

/* Positions by coordinate. Each array can be read up to KERF_LANES - 1 items past the count. */
typedef struct kerf_positions {
    const float *x, *y, *z;
    uint32_t count;
} kerf_positions;

typedef struct kerf_lanes {
    /* At most 8 quads. */
    kerf_sides (*classify)(const kerf_plane_quad *quads, uint32_t count, const double at[3]);
    /* A bit for each lane that overlaps the box. */
    uint32_t (*overlap)(const kerf_box_lanes *lanes, const kerf_box *box);
    /* List the positions in the closed box from `low` to `high`; or in the box that has `a` and `b`
     * at opposite corners, but not at either. They return how many there are. */
    uint32_t (*within)(const kerf_positions *positions, const float low[3], const float high[3],
                       uint32_t *found);
    uint32_t (*between)(const kerf_positions *positions, const float a[3], const float b[3],
                        uint32_t *found);
} kerf_lanes;

/* The fastest that this processor runs, unless the portable ones are asked for. */
const kerf_lanes *kerf_choose_lanes(bool portable);

extern const kerf_lanes kerf_avx2_lanes;

#endif
