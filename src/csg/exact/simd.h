/* Batches of planes, boxes and positions, stored as structures of arrays, and the SIMD kernels that
 * search them. Each kernel has a portable, an AVX2 and a NEON form, and all give the same
 * results. */
#ifndef KERF_CSG_EXACT_SIMD_H
#define KERF_CSG_EXACT_SIMD_H

#include "csg/exact/geometry.h"

enum { KERF_SIMD_WIDTH = 8 };

/* Each plane is divided by its size, so that KERF_ERROR_BOUND holds for all. */
typedef struct kerf_plane_batch {
    double x[KERF_SIMD_WIDTH], y[KERF_SIMD_WIDTH], z[KERF_SIMD_WIDTH], offset[KERF_SIMD_WIDTH];
    /* By a point's `integer_axes`: the planes for which kerf_height_is_integer. */
    uint8_t integer_heights[KERF_ON_GRID + 1];
} kerf_plane_batch;

/* Spare places in the last batch get a plane that every point is inside. */
void kerf_fill_plane_batches(kerf_plane_batch *batches, const kerf_plane *planes, uint32_t count);

/* A bit for each plane that a point is outside, or inside. */
typedef struct kerf_sides {
    uint32_t outside, inside;
} kerf_sides;

typedef struct kerf_box_batch {
    int32_t low[3][KERF_SIMD_WIDTH], high[3][KERF_SIMD_WIDTH];
} kerf_box_batch;

/* A plane in doubles. A point whose height above it is more than `margin` is certainly outside. */
typedef struct kerf_rough_plane {
    double normal[3], offset, margin;
} kerf_rough_plane;

/* Positions, with an array for each coordinate. Each array may be read up to KERF_SIMD_WIDTH - 1
 * items past the count. */
typedef struct kerf_positions {
    const float *x, *y, *z;
    uint32_t count;
} kerf_positions;

typedef struct kerf_float_box {
    float low[3], high[3];
} kerf_float_box;

/* The positions whose heights above a plane are within `margin` of zero. */
typedef struct kerf_float_slab {
    float normal[3], offset, margin;
} kerf_float_slab;

/* Positions, each with a number. */
typedef struct kerf_cloud {
    float *x, *y, *z;
    uint32_t *tags;
    uint32_t count;
} kerf_cloud;

static inline void kerf_repeat_position(kerf_cloud *cloud, uint32_t index)
{
    cloud->x[cloud->count] = cloud->x[index];
    cloud->y[cloud->count] = cloud->y[index];
    cloud->z[cloud->count] = cloud->z[index];
    cloud->tags[cloud->count++] = cloud->tags[index];
}

/* Between two positions. The region is on its left. */
typedef struct kerf_directed_edge {
    const kerf_plane *plane;
    uint32_t from, to;
} kerf_directed_edge;

typedef struct kerf_candidate {
    uint32_t edge, point;
} kerf_candidate;

typedef struct kerf_simd {
    /* Returns a bit for each box of the batch that overlaps `box`. */
    uint32_t (*overlap)(const kerf_box_batch *boxes, const kerf_box *box);
    /* Returns those of the `wanted` boxes that may meet the first plane, and may reach inside each
     * of the others. */
    uint32_t (*across)(const kerf_box_batch *boxes, uint32_t wanted, const kerf_rough_plane *planes,
                       uint32_t count);
    /* Appends the positions within a box to a cloud, which has room for all and KERF_SIMD_WIDTH
     * more. `tags` has theirs; if it is NULL, they count up from `first_tag`. */
    void (*within)(const kerf_positions *positions, const uint32_t *tags, uint32_t first_tag,
                   const kerf_float_box *box, kerf_cloud *cloud);
    /* Appends to a cloud, which has room, those of its own positions from `first` on that are in a
     * slab. */
    void (*in_slab)(kerf_cloud *cloud, uint32_t first, const kerf_float_slab *slab);
    /* Lists, edge by edge, the points that are in the edge's bounding box but not at either of its
     * ends, and returns how many there are. `points` must be followed by KERF_SIMD_WIDTH more whose
     * x is infinite. */
    uint32_t (*between)(const kerf_positions *points, const kerf_positions *corners,
                        const kerf_directed_edge *edges, uint32_t edge_count,
                        kerf_candidate *found);
} kerf_simd;

/* The fastest that this processor runs, unless the portable ones are asked for. */
const kerf_simd *kerf_choose_simd(bool portable);

/* The portable forms that the NEON kernels use too. */
void kerf_select_in_slab(kerf_cloud *cloud, uint32_t first, const kerf_float_slab *slab);
uint32_t kerf_boxes_across(const kerf_box_batch *boxes, uint32_t wanted,
                           const kerf_rough_plane *planes, uint32_t count);

extern const kerf_simd kerf_simd_avx2, kerf_simd_neon;

#endif
