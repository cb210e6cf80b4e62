/* The kernels of simd.h for WebAssembly, four items at a time. */
#include "csg/exact/simd.h"

#include "base/bits.h"
#include "base/system.h"

#if KERF_HAS_WASM_PATH

enum { WIDTH = 4 };

typedef __f32x4 floats;

static inline floats load_floats(const float *values)
{
    return (floats)wasm_v128_load(values);
}

static inline floats repeat_float(float value)
{
    return (floats){value, value, value, value};
}

/* The "pseudo" forms are single instructions, since they need not pass on a NaN. */
static inline floats least_of(floats a, floats b)
{
    return (floats)wasm_f32x4_pmin((v128_t)a, (v128_t)b);
}

static inline floats most_of(floats a, floats b)
{
    return (floats)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
}

/* ---- Boxes ---- */

static uint32_t overlap(const kerf_box_batch *boxes, const kerf_box *box)
{
    v128_t apart[2] = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        const v128_t low = wasm_i32x4_splat(box->low[k]), high = wasm_i32x4_splat(box->high[k]);
        for (int half = 0; half < 2; half++) {
            apart[half] |= wasm_i32x4_gt(wasm_v128_load(boxes->low[k] + WIDTH * half), high) |
                           wasm_i32x4_gt(low, wasm_v128_load(boxes->high[k] + WIDTH * half));
        }
    }
    return (wasm_i32x4_bitmask(apart[0]) | wasm_i32x4_bitmask(apart[1]) << WIDTH) ^ 0xff;
}

/* Of the lowest or highest corners of two boxes. It rounds just as the portable form does. */
static inline __f64x2 heights_of(const kerf_box_batch *boxes, uint32_t first,
                                 const kerf_rough_plane *plane, bool is_highest)
{
    __f64x2 sum = {-plane->offset, -plane->offset};
    for (int k = 0; k < 3; k++) {
        const int32_t *ends = ((plane->normal[k] > 0) == is_highest ? boxes->high : boxes->low)[k];
        sum += plane->normal[k] *
               (__f64x2)wasm_f64x2_convert_low_i32x4(wasm_v128_load64_zero(ends + first));
    }
    return sum;
}

static uint32_t across(const kerf_box_batch *boxes, uint32_t wanted, const kerf_rough_plane *planes,
                       uint32_t count)
{
    for (uint32_t i = 0; wanted >> i; i += 2) {
        if (wanted >> i & 3) {
            v128_t misses = (v128_t)(heights_of(boxes, i, planes, true) < -planes->margin);
            for (const kerf_rough_plane *plane = planes; plane < planes + count; plane++) {
                misses |= (v128_t)(heights_of(boxes, i, plane, false) > plane->margin);
            }
            wanted &= ~(wasm_i64x2_bitmask(misses) << i);
        }
    }
    return wanted;
}

/* ---- Planes ---- */

static uint32_t highest(const kerf_plane_block *planes, const float at[3], float margin,
                        float *height)
{
    floats heights[KERF_BLOCK_SIZE / WIDTH], most = repeat_float(-INFINITY);
    for (int i = 0; i < KERF_BLOCK_SIZE; i += WIDTH) {
        heights[i / WIDTH] = load_floats(planes->x + i) * at[0] +
                             load_floats(planes->y + i) * at[1] +
                             (load_floats(planes->z + i) * at[2] - load_floats(planes->offset + i));
        most = most_of(most, heights[i / WIDTH]);
    }
    most = most_of(most, __builtin_shufflevector(most, most, 2, 3, 0, 1));
    *height = KERF_MAX(most[0], most[1]);
    const float least = *height > margin ? *height : -margin;
    uint32_t found = 0;
    for (int i = 0; i < KERF_BLOCK_SIZE; i += WIDTH) {
        found |= wasm_i32x4_bitmask(heights[i / WIDTH] >= least) << i;
    }
    return found;
}

/* ---- Positions ---- */

/* Four positions. */
typedef struct spread {
    floats x, y, z;
} spread;

static inline spread repeat(float x, float y, float z)
{
    return (spread){repeat_float(x), repeat_float(y), repeat_float(z)};
}

static inline spread load(const kerf_positions *from, uint32_t first)
{
    return (spread){load_floats(from->x + first), load_floats(from->y + first),
                    load_floats(from->z + first)};
}

static inline v128_t all_between(spread low, spread p, spread high)
{
    return (low.x <= p.x) & (low.y <= p.y) & (low.z <= p.z) & (p.x <= high.x) & (p.y <= high.y) &
           (p.z <= high.z);
}

static inline v128_t all_equal(spread a, spread b)
{
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

static void within(const kerf_positions *positions, const uint32_t *tags, uint32_t first_tag,
                   const kerf_float_box *box, kerf_cloud *cloud)
{
    const spread lows = repeat(box->low[0], box->low[1], box->low[2]);
    const spread highs = repeat(box->high[0], box->high[1], box->high[2]);
    const kerf_positions from = *positions;
    kerf_cloud to = *cloud;
    for (uint32_t first = 0; first < from.count; first += KERF_SIMD_WIDTH) {
        const uint32_t left = from.count - first;
        uint32_t bits = wasm_i32x4_bitmask(all_between(lows, load(&from, first), highs)) |
                        wasm_i32x4_bitmask(all_between(lows, load(&from, first + WIDTH), highs))
                            << WIDTH;
        for (bits &= left < KERF_SIMD_WIDTH ? (1u << left) - 1 : bits; bits; bits &= bits - 1) {
            const uint32_t i = first + kerf_lowest_bit(bits);
            to.x[to.count] = from.x[i];
            to.y[to.count] = from.y[i];
            to.z[to.count] = from.z[i];
            to.tags[to.count++] = tags ? tags[i] : first_tag + i;
        }
    }
    cloud->count = to.count;
}

static void in_slab(kerf_cloud *cloud, uint32_t first, const kerf_float_slab *slab)
{
    const spread n = repeat(slab->normal[0], slab->normal[1], slab->normal[2]);
    const floats offset = repeat_float(slab->offset), margin = repeat_float(slab->margin);
    const kerf_positions from = {cloud->x, cloud->y, cloud->z, cloud->count};
    for (uint32_t i = first; i < from.count; i += WIDTH) {
        const spread p = load(&from, i);
        const floats height = n.x * p.x + n.y * p.y + (n.z * p.z - offset);
        const v128_t is_near = (floats)wasm_f32x4_abs((v128_t)height) <= margin;
        for (uint32_t bits = wasm_i32x4_bitmask(is_near);
             bits && i + kerf_lowest_bit(bits) < from.count; bits &= bits - 1) {
            kerf_repeat_position(cloud, i + kerf_lowest_bit(bits));
        }
    }
}

static uint32_t between(const kerf_positions *points, const kerf_positions *corners,
                        const kerf_directed_edge *edges, uint32_t edge_count, kerf_candidate *found)
{
    const kerf_positions all = *points, ends = *corners;
    kerf_candidate *next = found;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        const uint32_t from = edges[edge].from, to = edges[edge].to;
        const spread a = repeat(ends.x[from], ends.y[from], ends.z[from]);
        const spread b = repeat(ends.x[to], ends.y[to], ends.z[to]);
        const spread lows = {least_of(a.x, b.x), least_of(a.y, b.y), least_of(a.z, b.z)};
        const spread highs = {most_of(a.x, b.x), most_of(a.y, b.y), most_of(a.z, b.z)};
        for (uint32_t i = 0; i < all.count; i += KERF_SIMD_WIDTH) {
            const spread p = load(&all, i), q = load(&all, i + WIDTH);
            v128_t first = all_between(lows, p, highs), second = all_between(lows, q, highs);
            if (!wasm_v128_any_true(first | second)) {
                continue;
            }
            first &= ~(all_equal(p, a) | all_equal(p, b));
            second &= ~(all_equal(q, a) | all_equal(q, b));
            for (uint32_t bits = wasm_i32x4_bitmask(first) | wasm_i32x4_bitmask(second) << WIDTH;
                 bits; bits &= bits - 1) {
                *next++ = (kerf_candidate){edge, i + kerf_lowest_bit(bits)};
            }
        }
    }
    return (uint32_t)(next - found);
}

const kerf_simd kerf_simd_wasm = {overlap, across, highest, within, in_slab, between};

#endif
