/* Axis-aligned bounding boxes, in grid steps. Testing and joining them is much of the kernel's
 * work, so they use SSE2 on x86, and SIMD in WebAssembly. */
#ifndef KERF_CSG_BOX_H
#define KERF_CSG_BOX_H

#include "base/assert.h"
#include "base/memory.h"

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

/* Every coordinate is below this. */
#define KERF_RANGE (1 << 30)

/* A box includes its surface, so boxes that touch overlap. The fourth element of each array is
 * zero, and lets it be loaded as one SIMD register. */
typedef struct kerf_box {
    int32_t low[4], high[4];
} kerf_box;

static inline kerf_box kerf_box_empty(void)
{
    return (kerf_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
}

static inline kerf_box kerf_box_everywhere(void)
{
    return (kerf_box){{-KERF_RANGE, -KERF_RANGE, -KERF_RANGE},
                      {KERF_RANGE, KERF_RANGE, KERF_RANGE}};
}

static inline int64_t kerf_box_extent(const kerf_box *box, int axis)
{
    return (int64_t)box->high[axis] - box->low[axis];
}

static inline int kerf_box_longest_axis(const kerf_box *box)
{
    int axis = kerf_box_extent(box, 1) > kerf_box_extent(box, 0);
    return kerf_box_extent(box, 2) > kerf_box_extent(box, axis) ? 2 : axis;
}

static inline int32_t kerf_box_middle(const kerf_box *box, int axis)
{
    return (int32_t)(box->low[axis] + kerf_box_extent(box, axis) / 2);
}

static inline bool kerf_boxes_share_volume(const kerf_box *a, const kerf_box *b)
{
    bool shares = true;
    for (int k = 0; k < 3; k++) {
        shares &= (a->low[k] < b->high[k]) & (b->low[k] < a->high[k]);
    }
    return shares;
}

static inline bool kerf_box_holds(const kerf_box *box, const kerf_box *other)
{
    bool holds = true;
    for (int k = 0; k < 3; k++) {
        holds &= (box->low[k] <= other->low[k]) & (other->high[k] <= box->high[k]);
    }
    return holds;
}

/* A box is small beside another along an axis if it spans under a quarter of it. Halving the larger
 * box along that axis then separates most small boxes, and cuts through few of them. */
static inline bool kerf_is_small(const kerf_box *box, const kerf_box *beside, int axis)
{
    return kerf_box_extent(box, axis) * 4 < kerf_box_extent(beside, axis);
}

/* Whether a box spans under half of another along some axis. */
static inline bool kerf_is_ever_small(const kerf_box *box, const kerf_box *beside)
{
    bool is_small = false;
    for (int k = 0; k < 3; k++) {
        is_small |= kerf_box_extent(box, k) * 2 < kerf_box_extent(beside, k);
    }
    return is_small;
}

/* One of its walls: -x, +x, -y, +y, -z, +z. It is written so that compilers keep it in vectors. */
static inline kerf_box kerf_box_wall(const kerf_box *box, uint32_t wall)
{
    static const int32_t masks[7][4] = {{0}, {-1}, {0}, {0, -1}, {0}, {0, 0, -1}, {0}};
    const int32_t *raised = masks[wall], *lowered = masks[wall + 1];
    kerf_box flat;
    for (int k = 0; k < 4; k++) {
        const int32_t difference = box->low[k] ^ box->high[k];
        flat.low[k] = box->low[k] ^ (difference & raised[k]);
        flat.high[k] = box->high[k] ^ (difference & lowered[k]);
    }
    return flat;
}

/* Whether a box touches or passes one of another's walls: -x, +x, -y, +y, -z or +z. */
static inline bool kerf_box_may_reach_wall(const kerf_box *box, const kerf_box *other, int wall)
{
    return wall % 2 ? box->high[wall / 2] >= other->high[wall / 2]
                    : box->low[wall / 2] <= other->low[wall / 2];
}

static inline kerf_box kerf_box_grown(kerf_box box, int32_t margin)
{
    for (int k = 0; k < 3; k++) {
        box.low[k] -= margin;
        box.high[k] += margin;
    }
    return box;
}

/* kerf_box_add widens a box to hold another, and kerf_box_confine narrows it to lie in another.
 *
 * kerf_box_around bounds a point. A coordinate whose bit in `integer_axes` is clear is not known
 * exactly. Truncating it loses under one step, and its double is off by under 2^-19 steps, so two
 * steps either way are enough.
 *
 * kerf_axes_well_within has a bit for each axis along which a box is strictly within another.
 *
 * kerf_box_share estimates how much of a box another one covers, from 0 to 1. */
enum { KERF_BOX_ROOM = 2 };

#ifdef __SSE2__

static inline __m128i kerf_load_four(const int32_t values[4])
{
    return _mm_loadu_si128((const __m128i *)values);
}

static inline bool kerf_box_overlaps(const kerf_box *a, const kerf_box *b)
{
    __m128i a_after = _mm_cmpgt_epi32(kerf_load_four(a->low), kerf_load_four(b->high));
    __m128i b_after = _mm_cmpgt_epi32(kerf_load_four(b->low), kerf_load_four(a->high));
    return _mm_movemask_epi8(_mm_or_si128(a_after, b_after)) == 0;
}

static inline uint32_t kerf_axes_well_within(const kerf_box *box, const kerf_box *around)
{
    __m128i above = _mm_cmpgt_epi32(kerf_load_four(box->low), kerf_load_four(around->low));
    __m128i below = _mm_cmplt_epi32(kerf_load_four(box->high), kerf_load_four(around->high));
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_and_si128(above, below)));
}

static inline __m128i kerf_select_four(__m128i first, __m128i a, __m128i b)
{
    return _mm_or_si128(_mm_and_si128(first, a), _mm_andnot_si128(first, b));
}

static inline void kerf_box_add(kerf_box *box, const kerf_box *other)
{
    __m128i a = kerf_load_four(box->low), b = kerf_load_four(other->low);
    __m128i c = kerf_load_four(box->high), d = kerf_load_four(other->high);
    _mm_storeu_si128((__m128i *)box->low, kerf_select_four(_mm_cmplt_epi32(a, b), a, b));
    _mm_storeu_si128((__m128i *)box->high, kerf_select_four(_mm_cmpgt_epi32(c, d), c, d));
}

static inline void kerf_box_confine(kerf_box *box, const kerf_box *other)
{
    __m128i a = kerf_load_four(box->low), b = kerf_load_four(other->low);
    __m128i c = kerf_load_four(box->high), d = kerf_load_four(other->high);
    _mm_storeu_si128((__m128i *)box->low, kerf_select_four(_mm_cmpgt_epi32(a, b), a, b));
    _mm_storeu_si128((__m128i *)box->high, kerf_select_four(_mm_cmplt_epi32(c, d), c, d));
}

static inline kerf_box kerf_box_around(const double at[3], uint32_t integer_axes)
{
    __m128i middle = _mm_setr_epi32((int32_t)at[0], (int32_t)at[1], (int32_t)at[2], 0);
    __m128i known =
        _mm_and_si128(_mm_set1_epi32((int32_t)integer_axes), _mm_setr_epi32(1, 2, 4, 0));
    __m128i room = _mm_and_si128(_mm_cmpeq_epi32(known, _mm_setzero_si128()),
                                 _mm_setr_epi32(KERF_BOX_ROOM, KERF_BOX_ROOM, KERF_BOX_ROOM, 0));
    kerf_box box;
    _mm_storeu_si128((__m128i *)box.low, _mm_sub_epi32(middle, room));
    _mm_storeu_si128((__m128i *)box.high, _mm_add_epi32(middle, room));
    return box;
}

static inline float kerf_box_share(const kerf_box *box, const kerf_box *cover)
{
    __m128 low = _mm_cvtepi32_ps(kerf_load_four(box->low)),
           high = _mm_cvtepi32_ps(kerf_load_four(box->high));
    __m128 both = _mm_sub_ps(_mm_min_ps(high, _mm_cvtepi32_ps(kerf_load_four(cover->high))),
                             _mm_max_ps(low, _mm_cvtepi32_ps(kerf_load_four(cover->low))));
    __m128 one = _mm_set1_ps(1);
    float shares[4];
    _mm_storeu_ps(shares, _mm_div_ps(_mm_max_ps(_mm_add_ps(both, one), _mm_setzero_ps()),
                                     _mm_add_ps(_mm_sub_ps(high, low), one)));
    return shares[0] * shares[1] * shares[2];
}

#elif defined(__wasm_simd128__)

static inline bool kerf_box_overlaps(const kerf_box *a, const kerf_box *b)
{
    return !wasm_v128_any_true(wasm_i32x4_gt(wasm_v128_load(a->low), wasm_v128_load(b->high)) |
                               wasm_i32x4_gt(wasm_v128_load(b->low), wasm_v128_load(a->high)));
}

static inline uint32_t kerf_axes_well_within(const kerf_box *box, const kerf_box *around)
{
    return wasm_i32x4_bitmask(
        wasm_i32x4_gt(wasm_v128_load(box->low), wasm_v128_load(around->low)) &
        wasm_i32x4_lt(wasm_v128_load(box->high), wasm_v128_load(around->high)));
}

static inline void kerf_box_add(kerf_box *box, const kerf_box *other)
{
    wasm_v128_store(box->low, wasm_i32x4_min(wasm_v128_load(box->low), wasm_v128_load(other->low)));
    wasm_v128_store(box->high,
                    wasm_i32x4_max(wasm_v128_load(box->high), wasm_v128_load(other->high)));
}

static inline void kerf_box_confine(kerf_box *box, const kerf_box *other)
{
    wasm_v128_store(box->low, wasm_i32x4_max(wasm_v128_load(box->low), wasm_v128_load(other->low)));
    wasm_v128_store(box->high,
                    wasm_i32x4_min(wasm_v128_load(box->high), wasm_v128_load(other->high)));
}

static inline kerf_box kerf_box_around(const double at[3], uint32_t integer_axes)
{
    const v128_t middle = wasm_i32x4_make((int32_t)at[0], (int32_t)at[1], (int32_t)at[2], 0);
    const v128_t known = wasm_u32x4_splat(integer_axes) & wasm_i32x4_const(1, 2, 4, 0);
    const v128_t room = wasm_i32x4_eq(known, wasm_i32x4_const_splat(0)) &
                        wasm_i32x4_const(KERF_BOX_ROOM, KERF_BOX_ROOM, KERF_BOX_ROOM, 0);
    kerf_box box;
    wasm_v128_store(box.low, wasm_i32x4_sub(middle, room));
    wasm_v128_store(box.high, wasm_i32x4_add(middle, room));
    return box;
}

static inline float kerf_box_share(const kerf_box *box, const kerf_box *cover)
{
    kerf_box both = *box;
    kerf_box_confine(&both, cover);
    const __f32x4 shared = (__f32x4)wasm_f32x4_convert_i32x4(wasm_v128_load(both.high)) -
                           (__f32x4)wasm_f32x4_convert_i32x4(wasm_v128_load(both.low));
    const __f32x4 whole = (__f32x4)wasm_f32x4_convert_i32x4(wasm_v128_load(box->high)) -
                          (__f32x4)wasm_f32x4_convert_i32x4(wasm_v128_load(box->low));
    const __f32x4 shares =
        (__f32x4)wasm_f32x4_pmax((v128_t)(shared + 1), wasm_f32x4_const_splat(0)) / (whole + 1);
    return shares[0] * shares[1] * shares[2];
}

#else

static inline bool kerf_box_overlaps(const kerf_box *a, const kerf_box *b)
{
    bool overlaps = true;
    for (int k = 0; k < 3; k++) {
        overlaps &= (a->low[k] <= b->high[k]) & (b->low[k] <= a->high[k]);
    }
    return overlaps;
}

static inline uint32_t kerf_axes_well_within(const kerf_box *box, const kerf_box *around)
{
    uint32_t axes = 0;
    for (int k = 0; k < 3; k++) {
        axes |= (uint32_t)((box->low[k] > around->low[k]) & (box->high[k] < around->high[k])) << k;
    }
    return axes;
}

static inline void kerf_box_add(kerf_box *box, const kerf_box *other)
{
    for (int k = 0; k < 4; k++) {
        box->low[k] = KERF_MIN(box->low[k], other->low[k]);
        box->high[k] = KERF_MAX(box->high[k], other->high[k]);
    }
}

static inline void kerf_box_confine(kerf_box *box, const kerf_box *other)
{
    for (int k = 0; k < 4; k++) {
        box->low[k] = KERF_MAX(box->low[k], other->low[k]);
        box->high[k] = KERF_MIN(box->high[k], other->high[k]);
    }
}

static inline kerf_box kerf_box_around(const double at[3], uint32_t integer_axes)
{
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        int32_t room = integer_axes >> k & 1 ? 0 : KERF_BOX_ROOM;
        box.low[k] = (int32_t)at[k] - room;
        box.high[k] = (int32_t)at[k] + room;
    }
    return box;
}

static inline float kerf_box_share(const kerf_box *box, const kerf_box *cover)
{
    float share = 1;
    for (int k = 0; k < 3; k++) {
        float both = (float)KERF_MIN(box->high[k], cover->high[k]) -
                     (float)KERF_MAX(box->low[k], cover->low[k]) + 1;
        share *= KERF_MAX(both, 0) / ((float)box->high[k] - (float)box->low[k] + 1);
    }
    return share;
}

#endif

static inline void kerf_box_add_point(kerf_box *box, const double at[3], uint32_t integer_axes)
{
    kerf_box around = kerf_box_around(at, integer_axes);
    kerf_box_add(box, &around);
}

#endif
