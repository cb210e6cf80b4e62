/* The kernels of simd.h for AVX2, eight items at a time. */
#include "csg/exact/simd.h"

#include "base/bits.h"
#include "base/system.h"

#if KERF_HAS_AVX2_PATH

#include <immintrin.h>

KERF_AVX2 static uint32_t overlap(const kerf_box_batch *boxes, const kerf_box *box)
{
    __m256i apart = _mm256_setzero_si256();
    for (int k = 0; k < 3; k++) {
        __m256i low = _mm256_loadu_si256((const __m256i *)boxes->low[k]);
        __m256i high = _mm256_loadu_si256((const __m256i *)boxes->high[k]);
        apart |= _mm256_cmpgt_epi32(low, _mm256_set1_epi32(box->high[k])) |
                 _mm256_cmpgt_epi32(_mm256_set1_epi32(box->low[k]), high);
    }
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(apart)) ^ 0xff;
}

KERF_AVX2 static uint32_t highest(const kerf_plane_block *planes, const float at[3], float margin,
                                  float *height)
{
    enum { BATCHES = KERF_BLOCK_SIZE / KERF_SIMD_WIDTH };
    const __m256 x = _mm256_set1_ps(at[0]), y = _mm256_set1_ps(at[1]), z = _mm256_set1_ps(at[2]);
    __m256 heights[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        const int first = KERF_SIMD_WIDTH * i;
        __m256 sum = _mm256_loadu_ps(planes->offset + first);
        sum = _mm256_fmsub_ps(_mm256_loadu_ps(planes->z + first), z, sum);
        sum = _mm256_fmadd_ps(_mm256_loadu_ps(planes->y + first), y, sum);
        heights[i] = _mm256_fmadd_ps(_mm256_loadu_ps(planes->x + first), x, sum);
    }
    const __m256 eight =
        _mm256_max_ps(_mm256_max_ps(heights[0], heights[1]), _mm256_max_ps(heights[2], heights[3]));
    __m128 most = _mm_max_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    most = _mm_max_ps(most, _mm_movehl_ps(most, most));
    *height = _mm_cvtss_f32(_mm_max_ss(most, _mm_movehdup_ps(most)));
    const __m256 least = _mm256_set1_ps(*height > margin ? *height : -margin);
    uint32_t found = 0;
    for (int i = 0; i < BATCHES; i++) {
        found |= (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(heights[i], least, _CMP_GE_OQ))
                 << KERF_SIMD_WIDTH * i;
    }
    return found;
}

/* Eight positions. */
typedef struct spread {
    __m256 x, y, z;
} spread;

KERF_AVX2 static inline spread repeat(const float at[3])
{
    return (spread){_mm256_set1_ps(at[0]), _mm256_set1_ps(at[1]), _mm256_set1_ps(at[2])};
}

KERF_AVX2 static inline spread load(const kerf_positions *positions, uint32_t first)
{
    return (spread){_mm256_loadu_ps(positions->x + first), _mm256_loadu_ps(positions->y + first),
                    _mm256_loadu_ps(positions->z + first)};
}

KERF_AVX2 static inline __m256 all_at_most(spread a, spread b)
{
    __m256 x = _mm256_cmp_ps(a.x, b.x, _CMP_LE_OQ), y = _mm256_cmp_ps(a.y, b.y, _CMP_LE_OQ);
    return _mm256_and_ps(_mm256_and_ps(x, y), _mm256_cmp_ps(a.z, b.z, _CMP_LE_OQ));
}

KERF_AVX2 static inline __m256 all_equal(spread a, spread b)
{
    __m256 x = _mm256_cmp_ps(a.x, b.x, _CMP_EQ_OQ), y = _mm256_cmp_ps(a.y, b.y, _CMP_EQ_OQ);
    return _mm256_and_ps(_mm256_and_ps(x, y), _mm256_cmp_ps(a.z, b.z, _CMP_EQ_OQ));
}

/* For four bits, the bytes of the permutation that moves the elements whose bits are set to the
 * front. */
static const uint32_t packings[16] = {0,      0,        0x01,     0x0100,    0x02,   0x0200,
                                      0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                      0x0302, 0x030200, 0x030201, 0x03020100};

/* The same for eight. It is put together from two halves, since the instruction PEXT is very slow
 * on AMD's processors before Zen 3. */
KERF_AVX2 static inline __m256i packing_of(uint32_t bits)
{
    const uint64_t high = packings[bits >> 4] + 0x04040404u;
    const uint64_t bytes = packings[bits & 15] | high << 8 * _mm_popcnt_u32(bits & 15);
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)bytes));
}

/* Most outlines have no more corners than this takes. */
KERF_AVX2 static inline void four_within(const kerf_positions *from, uint32_t first_tag,
                                         const kerf_float_box *box, kerf_cloud *cloud)
{
    const __m128 p[3] = {_mm_loadu_ps(from->x), _mm_loadu_ps(from->y), _mm_loadu_ps(from->z)};
    __m128 outside = _mm_setzero_ps();
    for (int k = 0; k < 3; k++) {
        outside = _mm_or_ps(outside, _mm_or_ps(_mm_cmplt_ps(p[k], _mm_set1_ps(box->low[k])),
                                               _mm_cmpgt_ps(p[k], _mm_set1_ps(box->high[k]))));
    }
    const uint32_t bits = _bzhi_u32(~(uint32_t)_mm_movemask_ps(outside), from->count),
                   at = cloud->count;
    const __m128i packing = _mm_cvtepu8_epi32(_mm_cvtsi32_si128((int)packings[bits]));
    float *const x = cloud->x, *const y = cloud->y, *const z = cloud->z;
    _mm_storeu_si128((__m128i *)(cloud->tags + at),
                     _mm_add_epi32(packing, _mm_set1_epi32((int32_t)first_tag)));
    _mm_storeu_ps(x + at, _mm_permutevar_ps(p[0], packing));
    _mm_storeu_ps(y + at, _mm_permutevar_ps(p[1], packing));
    _mm_storeu_ps(z + at, _mm_permutevar_ps(p[2], packing));
    cloud->count = at + (uint32_t)_mm_popcnt_u32(bits);
}

KERF_AVX2 static void within(const kerf_positions *positions, const uint32_t *tags,
                             uint32_t first_tag, const kerf_float_box *box, kerf_cloud *cloud)
{
    if (positions->count <= 4 && !tags) {
        four_within(positions, first_tag, box, cloud);
        return;
    }
    const spread lows = repeat(box->low), highs = repeat(box->high);
    const kerf_positions from = *positions;
    kerf_cloud to = *cloud;
    for (uint32_t i = 0; i < from.count; i += KERF_SIMD_WIDTH) {
        spread p = load(&from, i);
        __m256 chosen = _mm256_and_ps(all_at_most(lows, p), all_at_most(p, highs));
        uint32_t bits = _bzhi_u32((uint32_t)_mm256_movemask_ps(chosen),
                                  KERF_MIN(from.count - i, KERF_SIMD_WIDTH));
        if (!bits) {
            continue;
        }
        __m256i packing = packing_of(bits);
        __m256i packed_tags =
            tags ? _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)(tags + i)),
                                               packing)
                 : _mm256_add_epi32(packing, _mm256_set1_epi32((int32_t)(first_tag + i)));
        _mm256_storeu_ps(to.x + to.count, _mm256_permutevar8x32_ps(p.x, packing));
        _mm256_storeu_ps(to.y + to.count, _mm256_permutevar8x32_ps(p.y, packing));
        _mm256_storeu_ps(to.z + to.count, _mm256_permutevar8x32_ps(p.z, packing));
        _mm256_storeu_si256((__m256i *)(to.tags + to.count), packed_tags);
        to.count += (uint32_t)_mm_popcnt_u32(bits);
    }
    cloud->count = to.count;
}

KERF_AVX2 static inline spread repeat_corner(const kerf_positions *corners, uint32_t i)
{
    return (spread){_mm256_set1_ps(corners->x[i]), _mm256_set1_ps(corners->y[i]),
                    _mm256_set1_ps(corners->z[i])};
}

KERF_AVX2 static uint32_t between(const kerf_positions *points, const kerf_positions *corners,
                                  const kerf_directed_edge *edges, uint32_t edge_count,
                                  kerf_candidate *found)
{
    const kerf_positions all = *points, ends = *corners;
    kerf_candidate *next = found;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        spread a = repeat_corner(&ends, edges[edge].from), b = repeat_corner(&ends, edges[edge].to);
        spread lows = {_mm256_min_ps(a.x, b.x), _mm256_min_ps(a.y, b.y), _mm256_min_ps(a.z, b.z)};
        spread highs = {_mm256_max_ps(a.x, b.x), _mm256_max_ps(a.y, b.y), _mm256_max_ps(a.z, b.z)};
        for (uint32_t i = 0; i < all.count; i += KERF_SIMD_WIDTH) {
            spread p = load(&all, i);
            __m256 in_box = _mm256_and_ps(all_at_most(lows, p), all_at_most(p, highs));
            __m256 at_end = _mm256_or_ps(all_equal(p, a), all_equal(p, b));
            uint32_t bits = (uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(at_end, in_box));
            for (; bits; bits &= bits - 1) {
                *next++ = (kerf_candidate){edge, i + kerf_lowest_bit(bits)};
            }
        }
    }
    return (uint32_t)(next - found);
}

KERF_AVX2 static void in_slab(kerf_cloud *cloud, uint32_t first, const kerf_float_slab *slab)
{
    const spread n = repeat(slab->normal);
    const __m256 offset = _mm256_set1_ps(slab->offset), margin = _mm256_set1_ps(slab->margin);
    const kerf_positions from = {cloud->x, cloud->y, cloud->z, cloud->count};
    for (uint32_t i = first; i < from.count; i += KERF_SIMD_WIDTH) {
        const spread p = load(&from, i);
        const __m256 height = n.x * p.x + n.y * p.y + (n.z * p.z - offset);
        const __m256 distance = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), height);
        uint32_t bits = (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(distance, margin, _CMP_LE_OQ));
        for (; bits && i + kerf_lowest_bit(bits) < from.count; bits &= bits - 1) {
            kerf_repeat_position(cloud, i + kerf_lowest_bit(bits));
        }
    }
}

/* `ends` has the lows and the highs of four boxes. It rounds just as the portable form does. */
KERF_AVX2 static inline __m256d heights_of(__m256d ends[2][3], const kerf_rough_plane *plane,
                                           bool is_highest)
{
    __m256d sum = _mm256_set1_pd(-plane->offset);
    for (int k = 0; k < 3; k++) {
        sum = _mm256_add_pd(sum, _mm256_mul_pd(_mm256_set1_pd(plane->normal[k]),
                                               ends[(plane->normal[k] > 0) == is_highest][k]));
    }
    return sum;
}

KERF_AVX2 static uint32_t across(const kerf_box_batch *boxes, uint32_t wanted,
                                 const kerf_rough_plane *planes, uint32_t count)
{
    for (uint32_t i = wanted & 15 ? 0 : 4; wanted >> i; i += 4) {
        __m256d ends[2][3];
        for (int k = 0; k < 3; k++) {
            ends[0][k] = _mm256_cvtepi32_pd(kerf_load_four(boxes->low[k] + i));
            ends[1][k] = _mm256_cvtepi32_pd(kerf_load_four(boxes->high[k] + i));
        }
        __m256d misses = _mm256_cmp_pd(heights_of(ends, planes, true),
                                       _mm256_set1_pd(-planes->margin), _CMP_LT_OQ);
        for (const kerf_rough_plane *plane = planes; plane < planes + count; plane++) {
            misses = _mm256_or_pd(misses, _mm256_cmp_pd(heights_of(ends, plane, false),
                                                        _mm256_set1_pd(plane->margin), _CMP_GT_OQ));
        }
        wanted &= ~((uint32_t)_mm256_movemask_pd(misses) << i);
    }
    return wanted;
}

const kerf_simd kerf_simd_avx2 = {overlap, across, highest, within, in_slab, between};

#endif
