/* Snaps contours to the grid, takes out the points at which they do not turn, and winds them so
 * that the polygon is on the left of every edge. */
#include "csg/generators/polygon.h"

#include "csg/shapes/snap.h"

/* A point this near a line, in steps, was meant to be on it. That is about 40 roundings of the
 * largest coordinate. Leaving out a run of n such points moves a contour by about n / 4 times as
 * much, which is well under a step. */
#define LINE_NOISE 1e-5

kerf_status kerf_contours_check(const kerf_contour *outline, const kerf_contour *holes,
                                uint32_t hole_count)
{
    if (hole_count > 0 && !holes) {
        return KERF_BAD_ARGUMENT;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i <= hole_count; i++) {
        const kerf_contour *contour = i == 0 ? outline : &holes[i - 1];
        if (!contour->points || contour->count < 3) {
            return KERF_BAD_ARGUMENT;
        }
        total += contour->count;
        if (total > KERF_MAX_SIDES) {
            return KERF_TOO_LARGE;
        }
        if (!kerf_all_finite(contour->points, 2 * (size_t)contour->count)) {
            return KERF_NOT_FINITE;
        }
    }
    return KERF_OK;
}

/* Keeps only the corners at which a closed contour turns, and returns how many there are, which is
 * 0 or at least 3. A repeated point and the tip of a spike with no width are both in line with
 * their neighbours, so they go too. The corners kept so far are a stack, as in Graham's scan. */
static uint32_t keep_turns(kerf_polygon_corner *corners, uint32_t count)
{
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (end >= 2 &&
               kerf_corner_turn(&corners[end - 2], &corners[end - 1], &corners[i]) == 0) {
            end--;
        }
        corners[end++] = corners[i];
    }
    /* That leaves only the two corners at which the contour closes. */
    while (end - first >= 3) {
        if (kerf_corner_turn(&corners[end - 2], &corners[end - 1], &corners[first]) == 0) {
            end--;
        } else if (kerf_corner_turn(&corners[end - 1], &corners[first], &corners[first + 1]) == 0) {
            first++;
        } else {
            memmove(corners, corners + first, (end - first) * sizeof *corners);
            return end - first;
        }
    }
    return 0;
}

/* A simple polygon is convex at its least corner, so the turn there is the way that it is wound. */
static void wind(kerf_polygon_corner *corners, uint32_t count, int wanted_turn)
{
    uint32_t least = 0;
    for (uint32_t i = 1; i < count; i++) {
        least = kerf_corner_precedes(&corners[i], &corners[least]) ? i : least;
    }
    int turn = kerf_corner_turn(&corners[(least + count - 1) % count], &corners[least],
                                &corners[(least + 1) % count]);
    KERF_ASSERT(turn != 0);
    for (uint32_t i = 0; turn != wanted_turn && i < count / 2; i++) {
        const kerf_polygon_corner corner = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = corner;
    }
}

static bool is_in_line(const double before[2], const double point[2], const double after[2],
                       uint32_t grid)
{
    double du = after[0] - before[0], dv = after[1] - before[1];
    double area = du * (point[1] - before[1]) - dv * (point[0] - before[0]);
    return fabs(area) * grid <= LINE_NOISE * sqrt(du * du + dv * dv);
}

/* Snaps a contour's points, but for those that are in line with their neighbours as given. Snapping
 * would move such a point off a slanted edge, and leave a sliver in the cap. */
static kerf_status snap_contour(const kerf_contour *contour, uint32_t grid,
                                kerf_polygon_corner *corners, uint32_t *count)
{
    const double *first_kept = NULL, *before = &contour->points[2 * (contour->count - 1)];
    *count = 0;
    for (uint32_t i = 0; i < contour->count; i++) {
        const double *point = &contour->points[2 * i];
        const double *after = i + 1 < contour->count ? point + 2 : first_kept;
        kerf_grid_point snapped;
        if (!kerf_snap_point((const double[3]){point[0], point[1], 0}, grid, &snapped)) {
            return KERF_OUT_OF_RANGE;
        }
        if (after && !is_in_line(before, point, after, grid)) {
            corners[(*count)++] = (kerf_polygon_corner){.u = snapped.at[0], .v = snapped.at[1]};
            first_kept = first_kept ? first_kept : point;
            before = point;
        }
    }
    return KERF_OK;
}

static kerf_status add_contour(kerf_polygon *polygon, const kerf_contour *contour, int wanted_turn)
{
    uint32_t first = polygon->corners.count;
    if (!KERF_RESERVE(polygon->allocator, &polygon->corners, first + contour->count)) {
        return KERF_NO_MEMORY;
    }
    kerf_polygon_corner *corners = polygon->corners.items + first;
    uint32_t count;
    kerf_status status = snap_contour(contour, polygon->grid, corners, &count);
    if (status != KERF_OK) {
        return status;
    }
    count = keep_turns(corners, count);
    if (count > 0) {
        wind(corners, count, wanted_turn);
    }
    for (uint32_t i = 0; i < count; i++) {
        corners[i].previous = first + (i + count - 1) % count;
        corners[i].next = first + (i + 1) % count;
    }
    polygon->corners.count += count;
    return KERF_OK;
}

static bool sort_corners(kerf_polygon *polygon)
{
    kerf_keyed_array *order = &polygon->sweep_order;
    if (!KERF_RESERVE(polygon->allocator, order, polygon->corners.count)) {
        return false;
    }
    for (uint32_t i = 0; i < polygon->corners.count; i++) {
        const kerf_polygon_corner *corner = &polygon->corners.items[i];
        uint64_t u = (uint64_t)(corner->u + KERF_RANGE), v = (uint64_t)(corner->v + KERF_RANGE);
        order->items[order->count++] = (kerf_keyed){.key = u << 32 | v, .index = i};
    }
    return kerf_sort(polygon->allocator, order);
}

kerf_status kerf_polygon_read(kerf_polygon *polygon, const kerf_contour *outline,
                              const kerf_contour *holes, uint32_t hole_count)
{
    KERF_ASSERT(polygon->corners.count == 0);
    kerf_status status = add_contour(polygon, outline, 1);
    polygon->outline_count = polygon->corners.count;
    for (uint32_t i = 0; i < hole_count && status == KERF_OK; i++) {
        status = add_contour(polygon, &holes[i], -1);
    }
    if (status != KERF_OK) {
        return status;
    }
    if (polygon->outline_count == 0) {
        return KERF_EMPTY_BRUSH;
    }
    return sort_corners(polygon) ? KERF_OK : KERF_NO_MEMORY;
}

void kerf_polygon_release(kerf_polygon *polygon)
{
    KERF_RELEASE(polygon->allocator, &polygon->corners);
    KERF_RELEASE(polygon->allocator, &polygon->sweep_order);
}

void kerf_polygon_position(const kerf_polygon *polygon, uint32_t corner, double position[2])
{
    position[0] = (double)polygon->corners.items[corner].u / polygon->grid;
    position[1] = (double)polygon->corners.items[corner].v / polygon->grid;
}

double kerf_polygon_edge_normal(const kerf_polygon *polygon, uint32_t edge, double normal[2])
{
    const kerf_polygon_corner *from = &polygon->corners.items[edge];
    const kerf_polygon_corner *to = &polygon->corners.items[from->next];
    normal[0] = (double)(to->v - from->v) / polygon->grid;
    normal[1] = (double)(from->u - to->u) / polygon->grid;
    return sqrt(normal[0] * normal[0] + normal[1] * normal[1]);
}

void kerf_polygon_corner_normal(const kerf_polygon *polygon, uint32_t corner, double normal[2])
{
    double before[2];
    kerf_polygon_edge_normal(polygon, polygon->corners.items[corner].previous, before);
    kerf_polygon_edge_normal(polygon, corner, normal);
    normal[0] += before[0];
    normal[1] += before[1];
}

bool kerf_polygon_is_crease(const kerf_polygon *polygon, uint32_t corner)
{
    double before[2], after[2];
    double lengths =
        kerf_polygon_edge_normal(polygon, polygon->corners.items[corner].previous, before) *
        kerf_polygon_edge_normal(polygon, corner, after);
    return before[0] * after[0] + before[1] * after[1] <= KERF_CREASE_COSINE * lengths;
}
