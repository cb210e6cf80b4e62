/* The portable kernels, and the choice among the forms. */
#include "csg/exact/simd.h"

#include "base/bits.h"
#include "base/system.h"

void kerf_clear_plane_batch(kerf_plane_batch *batch)
{
    static const kerf_plane_batch clear = {.offset = {1, 1, 1, 1, 1, 1, 1, 1}};
    *batch = clear;
}

void kerf_set_batch_plane(kerf_plane_batch *batch, uint32_t place, const kerf_plane *plane)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    const double scale = 1.0 / plane->size;
    batch->x[place] = c.normal[0] * scale;
    batch->y[place] = c.normal[1] * scale;
    batch->z[place] = c.normal[2] * scale;
    batch->offset[place] = c.offset * scale;
    for (uint32_t integer_axes = plane->slopes;
         kerf_height_is_integer(plane, integer_axes) && integer_axes <= KERF_ON_GRID;
         integer_axes = (integer_axes + 1) | plane->slopes) {
        batch->integer_heights[integer_axes] |= (uint8_t)(1u << place);
    }
}

static uint32_t overlap(const kerf_box_batch *boxes, const kerf_box *box)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        bool overlaps = true;
        for (int k = 0; k < 3; k++) {
            overlaps &= (boxes->low[k][i] <= box->high[k]) & (boxes->high[k][i] >= box->low[k]);
        }
        found |= (uint32_t)overlaps << i;
    }
    return found;
}

/* The height of a box's lowest corner, or of its highest. */
static double height_of(const kerf_box_batch *boxes, uint32_t i, const kerf_rough_plane *plane,
                        bool is_highest)
{
    double height = -plane->offset;
    for (int k = 0; k < 3; k++) {
        height += plane->normal[k] *
                  ((plane->normal[k] > 0) == is_highest ? boxes->high : boxes->low)[k][i];
    }
    return height;
}

uint32_t kerf_boxes_across(const kerf_box_batch *boxes, uint32_t wanted,
                           const kerf_rough_plane *planes, uint32_t count)
{
    for (uint32_t left = wanted; left; left &= left - 1) {
        const uint32_t i = kerf_lowest_bit(left);
        bool misses = height_of(boxes, i, planes, true) < -planes->margin;
        for (uint32_t j = 0; j < count && !misses; j++) {
            misses = height_of(boxes, i, &planes[j], false) > planes[j].margin;
        }
        wanted ^= (uint32_t)misses << i;
    }
    return wanted;
}

uint32_t kerf_highest_planes(const kerf_plane_block *planes, const float at[3], float margin,
                             float *height)
{
    float heights[KERF_BLOCK_SIZE], most = -INFINITY;
    for (uint32_t i = 0; i < KERF_BLOCK_SIZE; i++) {
        heights[i] = planes->x[i] * at[0] + planes->y[i] * at[1] +
                     (planes->z[i] * at[2] - planes->offset[i]);
    }
    for (uint32_t i = 0; i < KERF_BLOCK_SIZE; i++) {
        most = KERF_MAX(most, heights[i]);
    }
    const float least = most > margin ? most : -margin;
    uint32_t found = 0;
    for (uint32_t i = 0; i < KERF_BLOCK_SIZE && most >= least; i++) {
        found |= (uint32_t)(heights[i] >= least) << i;
    }
    *height = most;
    return found;
}

static bool is_within(const kerf_positions *positions, uint32_t i, const kerf_float_box *box)
{
    float x = positions->x[i], y = positions->y[i], z = positions->z[i];
    return (x >= box->low[0]) & (x <= box->high[0]) & (y >= box->low[1]) & (y <= box->high[1]) &
           (z >= box->low[2]) & (z <= box->high[2]);
}

static void within(const kerf_positions *positions, const uint32_t *tags, uint32_t first_tag,
                   const kerf_float_box *box, kerf_cloud *cloud)
{
    for (uint32_t i = 0; i < positions->count; i++) {
        if (is_within(positions, i, box)) {
            cloud->x[cloud->count] = positions->x[i];
            cloud->y[cloud->count] = positions->y[i];
            cloud->z[cloud->count] = positions->z[i];
            cloud->tags[cloud->count++] = tags ? tags[i] : first_tag + i;
        }
    }
}

void kerf_select_in_slab(kerf_cloud *cloud, uint32_t first, const kerf_float_slab *slab)
{
    const float *n = slab->normal;
    for (uint32_t i = first, end = cloud->count; i < end; i++) {
        const float height =
            n[0] * cloud->x[i] + n[1] * cloud->y[i] + (n[2] * cloud->z[i] - slab->offset);
        if (fabsf(height) <= slab->margin) {
            kerf_repeat_position(cloud, i);
        }
    }
}

static bool is_at(const kerf_positions *positions, uint32_t i, const float at[3])
{
    return (positions->x[i] == at[0]) & (positions->y[i] == at[1]) & (positions->z[i] == at[2]);
}

static uint32_t between(const kerf_positions *points, const kerf_positions *corners,
                        const kerf_directed_edge *edges, uint32_t edge_count, kerf_candidate *found)
{
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        uint32_t from = edges[edge].from, to = edges[edge].to;
        const float a[3] = {corners->x[from], corners->y[from], corners->z[from]};
        const float b[3] = {corners->x[to], corners->y[to], corners->z[to]};
        const kerf_float_box box = {
            {KERF_MIN(a[0], b[0]), KERF_MIN(a[1], b[1]), KERF_MIN(a[2], b[2])},
            {KERF_MAX(a[0], b[0]), KERF_MAX(a[1], b[1]), KERF_MAX(a[2], b[2])}};
        for (uint32_t i = 0; i < points->count; i++) {
            if (is_within(points, i, &box) && !is_at(points, i, a) && !is_at(points, i, b)) {
                found[count++] = (kerf_candidate){edge, i};
            }
        }
    }
    return count;
}

const kerf_simd *kerf_choose_simd(bool portable)
{
#if KERF_HAS_WASM_PATH &&                                                                          \
    defined(KERF_SIMD_ONLY) /* to leave the portable forms out of a download */
    portable = false;
#endif
    static const kerf_simd portable_simd = {overlap, kerf_boxes_across,   kerf_highest_planes,
                                            within,  kerf_select_in_slab, between};
#if KERF_HAS_AVX2_PATH
    if (!portable && kerf_cpu_has_avx2()) {
        return &kerf_simd_avx2;
    }
#elif KERF_HAS_NEON_PATH
    if (!portable) {
        return &kerf_simd_neon;
    }
#elif KERF_HAS_WASM_PATH
    if (!portable) {
        return &kerf_simd_wasm;
    }
#endif
    (void)portable;
    return &portable_simd;
}
