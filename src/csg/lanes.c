#include "csg/lanes.h"

#include "base/system.h"

void kerf_fill_quads(kerf_plane_quad *quads, const kerf_plane *planes, uint32_t count)
{
    static const kerf_plane everywhere = {1, {0, 0, 0}, 1};
    for (uint32_t i = 0; i < (count + 3) / 4 * 4; i++) {
        const kerf_plane *plane = i < count ? &planes[i] : &everywhere;
        double scale = 1.0 / plane->size;
        kerf_plane_quad *quad = &quads[i / 4];
        quad->x[i % 4] = plane->normal[0] * scale;
        quad->y[i % 4] = plane->normal[1] * scale;
        quad->z[i % 4] = plane->normal[2] * scale;
        quad->offset[i % 4] = (double)plane->offset * scale;
    }
}

static kerf_sides classify(const kerf_plane_quad *quads, uint32_t count, const double at[3])
{
    kerf_sides sides = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const kerf_plane_quad *quad = &quads[i];
        for (uint32_t k = 0; k < 4; k++) {
            double height =
                (quad->x[k] * at[0] + quad->y[k] * at[1]) + (quad->z[k] * at[2] - quad->offset[k]);
            sides.outside |= (uint32_t)(height > KERF_DOUBT) << (4 * i + k);
            sides.inside |= (uint32_t)(height < -KERF_DOUBT) << (4 * i + k);
        }
    }
    return sides;
}

static uint32_t overlap(const kerf_box_lanes *lanes, const kerf_box *box)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < KERF_LANES; i++) {
        bool overlaps = true;
        for (int k = 0; k < 3; k++) {
            overlaps &= (lanes->low[k][i] <= box->high[k]) & (lanes->high[k][i] >= box->low[k]);
        }
        found |= (uint32_t)overlaps << i;
    }
    return found;
}

static uint32_t within(const kerf_positions *positions, const float low[3], const float high[3],
                       uint32_t *found)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < positions->count; i++) {
        float x = positions->x[i], y = positions->y[i], z = positions->z[i];
        found[count] = i;
        count += (uint32_t)((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]) &
                            (z >= low[2]) & (z <= high[2]));
    }
    return count;
}

static bool is_at(const kerf_positions *positions, uint32_t i, const float at[3])
{
    return (positions->x[i] == at[0]) & (positions->y[i] == at[1]) & (positions->z[i] == at[2]);
}

static uint32_t between(const kerf_positions *positions, const float a[3], const float b[3],
                        uint32_t *found)
{
    const float low[3] = {KERF_MIN(a[0], b[0]), KERF_MIN(a[1], b[1]), KERF_MIN(a[2], b[2])};
    const float high[3] = {KERF_MAX(a[0], b[0]), KERF_MAX(a[1], b[1]), KERF_MAX(a[2], b[2])};
    uint32_t in_box = within(positions, low, high, found), count = 0;
    for (uint32_t i = 0; i < in_box; i++) {
        uint32_t index = found[i];
        found[count] = index;
        count += !is_at(positions, index, a) && !is_at(positions, index, b);
    }
    return count;
}

const kerf_lanes *kerf_choose_lanes(bool portable)
{
    static const kerf_lanes portable_lanes = {classify, overlap, within, between};
#if KERF_HAS_AVX2_PATH
    if (!portable && kerf_cpu_has_avx2()) {
        return &kerf_avx2_lanes;
    }
#endif
    (void)portable;
    return &portable_lanes;
}
