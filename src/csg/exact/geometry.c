/* Brings planes to their lowest terms. */
#include "csg/exact/geometry.h"

#include "base/bits.h"

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* The binary GCD algorithm. */
int64_t kerf_gcd(int64_t first, int64_t second)
{
    uint64_t a = magnitude(first), b = magnitude(second);
    if (a <= 1 || b <= 1) {
        return (int64_t)(a == 0 || b == 0 ? a | b : 1);
    }
    uint32_t twos = kerf_lowest_bit(a | b);
    for (a >>= kerf_lowest_bit(a); b != 0;) {
        b >>= kerf_lowest_bit(b);
        uint64_t smaller = KERF_MIN(a, b);
        b = KERF_MAX(a, b) - smaller;
        a = smaller;
    }
    return (int64_t)(a << twos);
}

bool kerf_plane_in_lowest_terms(const int64_t terms[4], kerf_plane *plane)
{
    const int64_t common = kerf_gcd(kerf_gcd(kerf_gcd(terms[0], terms[1]), terms[2]), terms[3]);
    KERF_ASSERT(common > 0);
    int64_t lowest[4];
    for (int k = 0; k < 4; k++) {
        lowest[k] = common > 1 ? terms[k] / common : terms[k];
        if (k < 3 && magnitude(lowest[k]) > KERF_RANGE) {
            return false;
        }
    }
    const kerf_plane made = kerf_plane_make(lowest[0], lowest[1], lowest[2], lowest[3]);
    const bool is_in_range =
        fabs((double)made.offset) <= KERF_FARTHEST_PLANE * kerf_plane_length(&made);
    *plane = is_in_range ? made : *plane;
    return is_in_range;
}

/* The size to which a wide plane's normal is scaled. */
#define WIDE_SIZE 0x1p29

void kerf_describe_wide(kerf_derived_plane *derived, const double normal[3], double offset,
                        double reach)
{
    double x = fabs(normal[0]), y = fabs(normal[1]), z = fabs(normal[2]);
    double scale = WIDE_SIZE / (x + y + z);
    derived->plane = (kerf_plane){.size = (float)WIDE_SIZE,
                                  .axis = z >= x && z >= y ? 2 : x < y,
                                  .slopes = KERF_ON_GRID,
                                  .is_derived = true,
                                  .is_spanned = derived->plane.is_spanned,
                                  .is_wide = true};
    for (int k = 0; k < 3; k++) {
        derived->normal[k] = normal[k] * scale;
        derived->plane.normal[k] = (int32_t)derived->normal[k];
    }
    derived->offset = offset * scale;
    derived->reach = (float)reach;
}
