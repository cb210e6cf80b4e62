#include "csg/lanes.h"

#include "base/bits.h"
#include "base/system.h"

#if KERF_HAS_AVX2_PATH

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static kerf_sides classify(const kerf_plane_quad *quads, uint32_t count, const double at[3])
{
    __m256d x = _mm256_set1_pd(at[0]), y = _mm256_set1_pd(at[1]), z = _mm256_set1_pd(at[2]);
    __m256d above = _mm256_set1_pd(KERF_DOUBT), below = _mm256_set1_pd(-KERF_DOUBT);
    kerf_sides sides = {0, 0};
    for (const kerf_plane_quad *quad = quads + count; quad-- > quads;) {
        __m256d height = (_mm256_loadu_pd(quad->x) * x + _mm256_loadu_pd(quad->y) * y) +
                         (_mm256_loadu_pd(quad->z) * z - _mm256_loadu_pd(quad->offset));
        int outside = _mm256_movemask_pd(_mm256_cmp_pd(height, above, _CMP_GT_OQ));
        int inside = _mm256_movemask_pd(_mm256_cmp_pd(height, below, _CMP_LT_OQ));
        sides.outside = sides.outside << 4 | (uint32_t)outside;
        sides.inside = sides.inside << 4 | (uint32_t)inside;
    }
    return sides;
}

AVX2 static uint32_t overlap(const kerf_box_lanes *lanes, const kerf_box *box)
{
    __m256i apart = _mm256_setzero_si256();
    for (int k = 0; k < 3; k++) {
        __m256i low = _mm256_loadu_si256((const __m256i *)lanes->low[k]);
        __m256i high = _mm256_loadu_si256((const __m256i *)lanes->high[k]);
        apart |= _mm256_cmpgt_epi32(low, _mm256_set1_epi32(box->high[k])) |
                 _mm256_cmpgt_epi32(_mm256_set1_epi32(box->low[k]), high);
    }
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(apart)) ^ 0xff;
}

/* Eight positions. */
typedef struct spread {
    __m256 x, y, z;
} spread;

AVX2 static inline spread repeat(const float at[3])
{
    return (spread){_mm256_set1_ps(at[0]), _mm256_set1_ps(at[1]), _mm256_set1_ps(at[2])};
}

AVX2 static inline spread load(const kerf_positions *positions, uint32_t first)
{
    return (spread){_mm256_loadu_ps(positions->x + first), _mm256_loadu_ps(positions->y + first),
                    _mm256_loadu_ps(positions->z + first)};
}

AVX2 static inline __m256 all_at_most(spread a, spread b)
{
    __m256 x = _mm256_cmp_ps(a.x, b.x, _CMP_LE_OQ), y = _mm256_cmp_ps(a.y, b.y, _CMP_LE_OQ);
    return _mm256_and_ps(_mm256_and_ps(x, y), _mm256_cmp_ps(a.z, b.z, _CMP_LE_OQ));
}

AVX2 static inline __m256 all_equal(spread a, spread b)
{
    __m256 x = _mm256_cmp_ps(a.x, b.x, _CMP_EQ_OQ), y = _mm256_cmp_ps(a.y, b.y, _CMP_EQ_OQ);
    return _mm256_and_ps(_mm256_and_ps(x, y), _mm256_cmp_ps(a.z, b.z, _CMP_EQ_OQ));
}

AVX2 static inline uint32_t *list_lanes(__m256 chosen, uint32_t first, uint32_t count,
                                        uint32_t *found)
{
    uint32_t in_use = (1u << KERF_MIN(count - first, KERF_LANES)) - 1;
    for (uint32_t bits = (uint32_t)_mm256_movemask_ps(chosen) & in_use; bits; bits &= bits - 1) {
        *found++ = first + kerf_lowest_bit(bits);
    }
    return found;
}

AVX2 static uint32_t within(const kerf_positions *positions, const float low[3],
                            const float high[3], uint32_t *found)
{
    spread lows = repeat(low), highs = repeat(high);
    uint32_t *end = found, count = positions->count;
    for (uint32_t i = 0; i < count; i += KERF_LANES) {
        spread p = load(positions, i);
        end = list_lanes(_mm256_and_ps(all_at_most(lows, p), all_at_most(p, highs)), i, count, end);
    }
    return (uint32_t)(end - found);
}

AVX2 static uint32_t between(const kerf_positions *positions, const float a[3], const float b[3],
                             uint32_t *found)
{
    spread as = repeat(a), bs = repeat(b);
    spread lows = {_mm256_min_ps(as.x, bs.x), _mm256_min_ps(as.y, bs.y), _mm256_min_ps(as.z, bs.z)};
    spread highs = {_mm256_max_ps(as.x, bs.x), _mm256_max_ps(as.y, bs.y),
                    _mm256_max_ps(as.z, bs.z)};
    uint32_t *end = found, count = positions->count;
    for (uint32_t i = 0; i < count; i += KERF_LANES) {
        spread p = load(positions, i);
        __m256 in_box = _mm256_and_ps(all_at_most(lows, p), all_at_most(p, highs));
        __m256 at_end = _mm256_or_ps(all_equal(p, as), all_equal(p, bs));
        end = list_lanes(_mm256_andnot_ps(at_end, in_box), i, count, end);
    }
    return (uint32_t)(end - found);
}

const kerf_lanes kerf_avx2_lanes = {classify, overlap, within, between};

#endif
