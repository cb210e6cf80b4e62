/* The floating-point filter for one point against up to 32 planes at once, in each of the forms
 * of simd.h. A plane that the filter cannot decide gets neither bit. The forms round differently,
 * so one may decide a plane that another leaves open, but they never contradict each other. */
#ifndef KERF_CSG_EXACT_SIDES_H
#define KERF_CSG_EXACT_SIDES_H

#include "base/system.h"
#include "csg/exact/simd.h"

/* `count` is from 1 to 4. */
typedef kerf_sides kerf_sides_test(const kerf_plane_batch *batches, uint32_t count,
                                   const double at[3]);

static inline kerf_sides kerf_sides_portable(const kerf_plane_batch *batches, uint32_t count,
                                             const double at[3])
{
    kerf_sides sides = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const kerf_plane_batch *l = &batches[i];
        for (uint32_t k = 0; k < KERF_SIMD_WIDTH; k++) {
            double height = (l->x[k] * at[0] + l->y[k] * at[1]) + (l->z[k] * at[2] - l->offset[k]);
            sides.outside |= (uint32_t)(height > KERF_ERROR_BOUND) << (KERF_SIMD_WIDTH * i + k);
            sides.inside |= (uint32_t)(height < -KERF_ERROR_BOUND) << (KERF_SIMD_WIDTH * i + k);
        }
    }
    return sides;
}

#if KERF_HAS_AVX2_PATH

#include <immintrin.h>

KERF_AVX2 static inline __m256d kerf_four_heights(const kerf_plane_batch *l, int first,
                                                  const double at[3])
{
    __m256d height = _mm256_loadu_pd(l->offset + first);
    height = _mm256_fmsub_pd(_mm256_loadu_pd(l->x + first), _mm256_set1_pd(at[0]), height);
    height = _mm256_fmadd_pd(_mm256_loadu_pd(l->y + first), _mm256_set1_pd(at[1]), height);
    return _mm256_fmadd_pd(_mm256_loadu_pd(l->z + first), _mm256_set1_pd(at[2]), height);
}

KERF_AVX2 static inline kerf_sides kerf_eight_sides(const kerf_plane_batch *batches,
                                                    const double at[3])
{
    /* Rounding to floats keeps order, and the bound is a float. */
    __m256 height = _mm256_set_m128(_mm256_cvtpd_ps(kerf_four_heights(batches, 4, at)),
                                    _mm256_cvtpd_ps(kerf_four_heights(batches, 0, at)));
    __m256 outside = _mm256_cmp_ps(height, _mm256_set1_ps((float)KERF_ERROR_BOUND), _CMP_GT_OQ);
    __m256 inside = _mm256_cmp_ps(height, _mm256_set1_ps((float)-KERF_ERROR_BOUND), _CMP_LT_OQ);
    return (kerf_sides){(uint32_t)_mm256_movemask_ps(outside),
                        (uint32_t)_mm256_movemask_ps(inside)};
}

KERF_AVX2 static inline kerf_sides kerf_sides_avx2(const kerf_plane_batch *batches, uint32_t count,
                                                   const double at[3])
{
    kerf_sides sides = kerf_eight_sides(batches, at);
    for (uint32_t i = 1; i < count; i++) {
        kerf_sides more = kerf_eight_sides(&batches[i], at);
        sides.outside |= more.outside << KERF_SIMD_WIDTH * i;
        sides.inside |= more.inside << KERF_SIMD_WIDTH * i;
    }
    return sides;
}

#elif KERF_HAS_NEON_PATH

#include <arm_neon.h>

static inline float64x2_t kerf_two_heights(const kerf_plane_batch *l, int first, const double at[3])
{
    float64x2_t height = vnegq_f64(vld1q_f64(l->offset + first));
    height = vfmaq_n_f64(height, vld1q_f64(l->x + first), at[0]);
    height = vfmaq_n_f64(height, vld1q_f64(l->y + first), at[1]);
    return vfmaq_n_f64(height, vld1q_f64(l->z + first), at[2]);
}

/* Rounding to floats keeps order, and the bound is a float. */
static inline float32x4_t kerf_four_heights(const kerf_plane_batch *l, int first,
                                            const double at[3])
{
    return vcvt_high_f32_f64(vcvt_f32_f64(kerf_two_heights(l, first, at)),
                             kerf_two_heights(l, first + 2, at));
}

/* Returns a bit for each of eight elements that is all ones. */
static inline uint32_t kerf_bits_of_eight(uint32x4_t low, uint32x4_t high)
{
    static const uint16_t weights[KERF_SIMD_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vmovn_high_u32(vmovn_u32(low), high), vld1q_u16(weights)));
}

static inline kerf_sides kerf_sides_neon(const kerf_plane_batch *batches, uint32_t count,
                                         const double at[3])
{
    const float32x4_t above = vdupq_n_f32((float)KERF_ERROR_BOUND), below = vnegq_f32(above);
    kerf_sides sides = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        float32x4_t a = kerf_four_heights(&batches[i], 0, at),
                    b = kerf_four_heights(&batches[i], 4, at);
        sides.outside |= kerf_bits_of_eight(vcgtq_f32(a, above), vcgtq_f32(b, above))
                         << KERF_SIMD_WIDTH * i;
        sides.inside |= kerf_bits_of_eight(vcltq_f32(a, below), vcltq_f32(b, below))
                        << KERF_SIMD_WIDTH * i;
    }
    return sides;
}

#elif KERF_HAS_WASM_PATH

static inline v128_t kerf_two_heights(const kerf_plane_batch *l, int first, const __f64x2 at[3])
{
    const __f64x2 x = (__f64x2)wasm_v128_load(l->x + first),
                  y = (__f64x2)wasm_v128_load(l->y + first);
    const __f64x2 z = (__f64x2)wasm_v128_load(l->z + first);
    return (v128_t)((x * at[0] + y * at[1]) +
                    (z * at[2] - (__f64x2)wasm_v128_load(l->offset + first)));
}

/* Rounding to floats keeps order, and the bound is a float. */
static inline v128_t kerf_four_heights(const kerf_plane_batch *l, int first, const __f64x2 at[3])
{
    return wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(kerf_two_heights(l, first, at)),
                              wasm_f32x4_demote_f64x2_zero(kerf_two_heights(l, first + 2, at)), 0,
                              2);
}

static inline kerf_sides kerf_sides_wasm(const kerf_plane_batch *batches, uint32_t count,
                                         const double at[3])
{
    const __f64x2 point[3] = {{at[0], at[0]}, {at[1], at[1]}, {at[2], at[2]}};
    const v128_t above = wasm_f32x4_splat((float)KERF_ERROR_BOUND), below = wasm_f32x4_neg(above);
    kerf_sides sides = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const v128_t a = kerf_four_heights(&batches[i], 0, point),
                     b = kerf_four_heights(&batches[i], 4, point);
        sides.outside |= (wasm_i32x4_bitmask(wasm_f32x4_gt(a, above)) |
                          wasm_i32x4_bitmask(wasm_f32x4_gt(b, above)) << 4)
                         << KERF_SIMD_WIDTH * i;
        sides.inside |= (wasm_i32x4_bitmask(wasm_f32x4_lt(a, below)) |
                         wasm_i32x4_bitmask(wasm_f32x4_lt(b, below)) << 4)
                        << KERF_SIMD_WIDTH * i;
    }
    return sides;
}

#endif

#endif
