/* The kernels of simd.h for NEON, four items at a time. */
#include "csg/exact/simd.h"

#include "base/bits.h"
#include "base/system.h"

#if KERF_HAS_NEON_PATH

#include <arm_neon.h>

enum { WIDTH = 4 };

/* Returns a bit for each element that is all ones. */
static inline uint32_t bits_of(uint32x4_t mask)
{
    static const uint32_t weights[WIDTH] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
}

static inline uint32_t overlap_four(const kerf_box_batch *boxes, int first, const kerf_box *box)
{
    uint32x4_t meets = vdupq_n_u32(UINT32_MAX);
    for (int k = 0; k < 3; k++) {
        int32x4_t low = vld1q_s32(boxes->low[k] + first), high = vld1q_s32(boxes->high[k] + first);
        meets = vandq_u32(meets, vandq_u32(vcleq_s32(low, vdupq_n_s32(box->high[k])),
                                           vcgeq_s32(high, vdupq_n_s32(box->low[k]))));
    }
    return bits_of(meets);
}

static uint32_t overlap(const kerf_box_batch *boxes, const kerf_box *box)
{
    return overlap_four(boxes, 0, box) | overlap_four(boxes, WIDTH, box) << WIDTH;
}

/* Four positions. */
typedef struct spread {
    float32x4_t x, y, z;
} spread;

static inline spread repeat(float x, float y, float z)
{
    return (spread){vdupq_n_f32(x), vdupq_n_f32(y), vdupq_n_f32(z)};
}

static inline spread load(const kerf_positions *positions, uint32_t first)
{
    return (spread){vld1q_f32(positions->x + first), vld1q_f32(positions->y + first),
                    vld1q_f32(positions->z + first)};
}

static inline uint32x4_t all_at_most(spread a, spread b)
{
    return vandq_u32(vandq_u32(vcleq_f32(a.x, b.x), vcleq_f32(a.y, b.y)), vcleq_f32(a.z, b.z));
}

static inline uint32x4_t all_equal(spread a, spread b)
{
    return vandq_u32(vandq_u32(vceqq_f32(a.x, b.x), vceqq_f32(a.y, b.y)), vceqq_f32(a.z, b.z));
}

static void within(const kerf_positions *positions, const uint32_t *tags, uint32_t first_tag,
                   const kerf_float_box *box, kerf_cloud *cloud)
{
    const spread lows = repeat(box->low[0], box->low[1], box->low[2]);
    const spread highs = repeat(box->high[0], box->high[1], box->high[2]);
    const kerf_positions from = *positions;
    kerf_cloud to = *cloud;
    for (uint32_t first = 0; first < from.count; first += WIDTH) {
        spread p = load(&from, first);
        uint32_t bits = bits_of(vandq_u32(all_at_most(lows, p), all_at_most(p, highs)));
        for (bits &= (1u << KERF_MIN(from.count - first, WIDTH)) - 1; bits; bits &= bits - 1) {
            uint32_t i = first + kerf_lowest_bit(bits);
            to.x[to.count] = from.x[i];
            to.y[to.count] = from.y[i];
            to.z[to.count] = from.z[i];
            to.tags[to.count++] = tags ? tags[i] : first_tag + i;
        }
    }
    cloud->count = to.count;
}

static inline spread repeat_corner(const kerf_positions *corners, uint32_t i)
{
    return repeat(corners->x[i], corners->y[i], corners->z[i]);
}

static uint32_t between(const kerf_positions *points, const kerf_positions *corners,
                        const kerf_directed_edge *edges, uint32_t edge_count, kerf_candidate *found)
{
    const kerf_positions all = *points, ends = *corners;
    kerf_candidate *next = found;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        spread a = repeat_corner(&ends, edges[edge].from), b = repeat_corner(&ends, edges[edge].to);
        spread lows = {vminq_f32(a.x, b.x), vminq_f32(a.y, b.y), vminq_f32(a.z, b.z)};
        spread highs = {vmaxq_f32(a.x, b.x), vmaxq_f32(a.y, b.y), vmaxq_f32(a.z, b.z)};
        for (uint32_t i = 0; i < all.count; i += WIDTH) {
            spread p = load(&all, i);
            uint32x4_t in_box = vandq_u32(all_at_most(lows, p), all_at_most(p, highs));
            uint32x4_t at_end = vorrq_u32(all_equal(p, a), all_equal(p, b));
            for (uint32_t bits = bits_of(vbicq_u32(in_box, at_end)); bits; bits &= bits - 1) {
                *next++ = (kerf_candidate){edge, i + kerf_lowest_bit(bits)};
            }
        }
    }
    return (uint32_t)(next - found);
}

const kerf_simd kerf_simd_neon = {overlap, kerf_boxes_across,   kerf_highest_planes,
                                  within,  kerf_select_in_slab, between};

#endif
