/* The triangle is lifted a little off its plane, and clipped by the fragments around it. Its
 * corners have been rounded, so the fragments are first shrunk by more than that. Then one that
 * only touches the triangle's edge does not count. A sliver may meet none of those, and is tried
 * again with the fragments grown, which errs towards keeping it. */
#include "level/export/inside.h"

#include "base/vector.h"

enum { MOST_CORNERS = 64 };

typedef struct polygon {
    double at[MOST_CORNERS][3];
    uint32_t count;
} polygon;

/* Sutherland-Hodgman clipping, to the plane moved out by `growth`. With no room it cuts nothing. */
static void clip(const polygon *from, const kerf_plane *plane, double growth, polygon *to)
{
    const double offset = growth * kerf_plane_length(plane);
    double heights[MOST_CORNERS];
    for (uint32_t i = 0; i < from->count; i++) {
        heights[i] =
            from->count < MOST_CORNERS / 2 ? kerf_plane_height(plane, from->at[i]) - offset : -1;
    }
    to->count = 0;
    for (uint32_t i = 0, last = from->count - 1; i < from->count; last = i++) {
        if ((heights[last] < 0) != (heights[i] < 0)) {
            const double share = heights[last] / (heights[last] - heights[i]);
            for (int k = 0; k < 3; k++) {
                to->at[to->count][k] =
                    from->at[last][k] + (from->at[i][k] - from->at[last][k]) * share;
            }
            to->count++;
        }
        if (heights[i] < 0) {
            memcpy(to->at[to->count++], from->at[i], sizeof from->at[i]);
        }
    }
}

static bool meets(const kerf_fragment_record *record, double corners[3][3], double growth)
{
    polygon both[2];
    both[0].count = 3;
    memcpy(both[0].at, corners, sizeof(double[3][3]));
    uint32_t i = 0;
    for (; i < record->plane_count && both[i % 2].count > 0; i++) {
        clip(&both[i % 2], record->planes[i], growth, &both[!(i % 2)]);
    }
    return both[i % 2].count > 0;
}

static bool meets_any(const kerf_air *air, bool is_inside, double corners[3][3], double growth)
{
    bool is_met = false;
    for (uint32_t i = 0; i < air->near.count && !is_met; i++) {
        is_met = kerf_is_inside(air, air->near.items[i]) == is_inside &&
                 meets(air->near.items[i], corners, growth);
    }
    return is_met;
}

bool kerf_faces_inside(kerf_air *air, double corners[3][3], bool is_sheet, bool *is_seen)
{
    const double grid = kerf_world_grid(air->world);
    double sides[2][3], normal[3], lifted[3][3];
    subtract3(sides[0], corners[1], corners[0]);
    subtract3(sides[1], corners[2], corners[0]);
    cross3(normal, sides[0], sides[1]);
    /* In steps. A corner has been rounded to floats twice, each time by up to 2^-24 of its size. */
    const double farthest =
        fmax(fmax(max_norm3(corners[0]), max_norm3(corners[1])), max_norm3(corners[2]));
    const double slack = farthest * grid * 0x1p-22 + 0x1p-4;
    const double lift = is_sheet || length3(normal) == 0 ? 0 : 4 * slack / length3(normal);
    kerf_box box = kerf_box_empty();
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            lifted[i][k] = corners[i][k] * grid + normal[k] * lift;
        }
        kerf_box_add_point(&box, lifted[i], 0);
    }
    box = kerf_box_grown(box, (int32_t)(2 * slack) + 1);
    if (!kerf_world_find_fragments(air->world, &box, &air->near)) {
        return false;
    }
    *is_seen = meets_any(air, true, lifted, -slack) ||
               (!meets_any(air, false, lifted, -slack) && meets_any(air, true, lifted, 2 * slack));
    return true;
}
