/* Batches of planes, boxes and positions, stored as structures of arrays, and the SIMD kernels that
 * search them. Each kernel has a portable form, and forms for AVX2, NEON and WebAssembly. All give
 * the same results. */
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

/* Makes a batch of planes that every point is inside, and then sets one of them. */
void kerf_clear_plane_batch(kerf_plane_batch *batch);
void kerf_set_batch_plane(kerf_plane_batch *batch, uint32_t place, const kerf_plane *plane);

enum { KERF_BLOCK_SIZE = 32 };

/* So many planes in floats. A point's height above one is x, y and z times its own, less `offset`.
 */
typedef struct kerf_plane_block {
    float x[KERF_BLOCK_SIZE], y[KERF_BLOCK_SIZE], z[KERF_BLOCK_SIZE], offset[KERF_BLOCK_SIZE];
} kerf_plane_block;

/* For each of several sets of such planes, a box around their normals, and their least offset. */
typedef struct kerf_normal_batch {
    float low[3][KERF_SIMD_WIDTH], high[3][KERF_SIMD_WIDTH], offset[KERF_SIMD_WIDTH];
} kerf_normal_batch;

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

typedef struct kerf_float_point {
    float at[3];
} kerf_float_point;

typedef struct kerf_float_box {
    float low[3], high[3];
} kerf_float_box;

static inline kerf_float_box kerf_float_box_empty(void)
{
    return (kerf_float_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void kerf_float_box_widen(kerf_float_box *box, const float low[3],
                                        const float high[3])
{
    for (int k = 0; k < 3; k++) {
        box->low[k] = KERF_MIN(box->low[k], low[k]);
        box->high[k] = KERF_MAX(box->high[k], high[k]);
    }
}

static inline bool kerf_float_boxes_overlap(const kerf_float_box *a, const kerf_float_box *b)
{
#ifdef __SSE2__
    /* Each box is loaded as its first four floats and its last four. */
    const __m128 a_low = _mm_loadu_ps((const float *)a),
                 a_last = _mm_loadu_ps((const float *)a + 2);
    const __m128 b_low = _mm_loadu_ps((const float *)b),
                 b_last = _mm_loadu_ps((const float *)b + 2);
    const __m128 a_high = _mm_shuffle_ps(a_last, a_last, _MM_SHUFFLE(3, 3, 2, 1));
    const __m128 b_high = _mm_shuffle_ps(b_last, b_last, _MM_SHUFFLE(3, 3, 2, 1));
    return (_mm_movemask_ps(_mm_and_ps(_mm_cmple_ps(a_low, b_high), _mm_cmple_ps(b_low, a_high))) &
            7) == 7;
#elif defined(__wasm_simd128__)
    const v128_t a_last = wasm_v128_load((const float *)a + 2),
                 b_last = wasm_v128_load((const float *)b + 2);
    const v128_t a_high = wasm_i32x4_shuffle(a_last, a_last, 1, 2, 3, 3);
    const v128_t b_high = wasm_i32x4_shuffle(b_last, b_last, 1, 2, 3, 3);
    return (wasm_i32x4_bitmask(wasm_f32x4_le(wasm_v128_load(a), b_high) &
                               wasm_f32x4_le(wasm_v128_load(b), a_high)) &
            7) == 7;
#else
    bool overlap = true;
    for (int k = 0; k < 3; k++) {
        overlap &= (a->low[k] <= b->high[k]) & (b->low[k] <= a->high[k]);
    }
    return overlap;
#endif
}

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
    /* Finds the greatest height of a point above a block's planes. If that is over `margin`, it
     * returns a bit for each plane that has it, and otherwise for each that has at least -margin.
     */
    uint32_t (*highest)(const kerf_plane_block *planes, const float at[3], float margin,
                        float *height);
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
uint32_t kerf_highest_planes(const kerf_plane_block *planes, const float at[3], float margin,
                             float *height);

extern const kerf_simd kerf_simd_avx2, kerf_simd_neon, kerf_simd_wasm;

#endif
