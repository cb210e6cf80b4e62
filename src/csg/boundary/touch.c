/* Looks for a separating plane, in doubles and with a margin for their error. Against a convex
 * brush it tries the boxes, the brush's sides and the triangle's own plane. Against a model it
 * tries the planes of both triangles, for each triangle nearby. */
#include "csg/boundary/touch.h"

#include "base/vector.h"
#include "csg/exact/sides.h"
#include "csg/model/hierarchy.h"

void kerf_place_cluster(kerf_placed_cluster *placed, const kerf_placement *placement,
                        uint32_t first, uint64_t triangles)
{
    kerf_box around[KERF_CLUSTER_CORNERS];
    placed->placement = placement;
    placed->first = first;
    placed->triangles = placement->model->triangles.items + first;
    placed->point_count = 0;
    for (; triangles; triangles &= triangles - 1) {
        const uint32_t index = kerf_lowest_bit(triangles);
        const kerf_model_triangle *triangle = &placed->triangles[index];
        placed->boxes[index] = kerf_box_empty();
        for (int i = 0; i < 3; i++) {
            const uint32_t point = triangle->local_points[i];
            while (placed->point_count <= point) {
                placed->users[placed->point_count++] = 0;
            }
            if (placed->users[point] == 0) {
                const kerf_fine_point fine = kerf_place_point(placement, triangle->points[i]);
                kerf_fine_to_steps(&fine, placed->at[point]);
                around[point] = kerf_box_around(placed->at[point], 0);
            }
            placed->users[point] |= (uint64_t)1 << index;
            kerf_box_add(&placed->boxes[index], &around[point]);
        }
    }
}

/* ---- Against a convex brush ---- */

/* Drops the triangles that are outside one of the brush's planes, or inside them all. */
static uint64_t keep_across_sides(const kerf_placed_cluster *placed, uint64_t triangles,
                                  const kerf_solid *solid)
{
    enum { AT_ONCE = 4 };
    const uint32_t batch_count = (solid->side_count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH;
    uint64_t not_inside = 0;
    kerf_sides sides[KERF_CLUSTER_CORNERS];
    for (uint32_t first = 0; first < batch_count && triangles; first += AT_ONCE) {
        const uint32_t count = KERF_MIN(batch_count - first, AT_ONCE);
        const uint32_t all = (uint32_t)(((uint64_t)1 << KERF_SIMD_WIDTH * count) - 1);
        for (uint32_t i = 0; i < placed->point_count; i++) {
            sides[i] = (kerf_sides){0, 0};
            if (placed->users[i] & triangles) {
                sides[i] = kerf_sides_portable(solid->batches + first, count, placed->at[i]);
                not_inside |= sides[i].inside != all ? placed->users[i] : 0;
            }
        }
        for (uint64_t left = triangles; left; left &= left - 1) {
            const uint8_t *points = placed->triangles[kerf_lowest_bit(left)].local_points;
            if (sides[points[0]].outside & sides[points[1]].outside & sides[points[2]].outside) {
                triangles &= ~((uint64_t)1 << kerf_lowest_bit(left));
            }
        }
    }
    return triangles & not_inside;
}

static bool straddles(const kerf_solid *solid, const kerf_plane *plane)
{
    const double margin = plane->size * KERF_ERROR_BOUND;
    bool is_above = true, is_below = true;
    for (uint32_t i = 0; i < solid->corner_count && (is_above || is_below); i++) {
        const double height = kerf_plane_height(plane, solid->corners[i].at);
        is_above &= height > margin;
        is_below &= height < -margin;
    }
    return !is_above && !is_below;
}

static uint64_t touched_by_convex(const kerf_placed_cluster *placed, uint64_t triangles,
                                  const kerf_solid *solid)
{
    uint64_t touched = 0;
    for (uint64_t left = keep_across_sides(placed, triangles, solid); left; left &= left - 1) {
        kerf_spanned_plane plane;
        kerf_place_plane(placed->placement, placed->first + kerf_lowest_bit(left), &plane);
        touched |= (uint64_t)straddles(solid, &plane.plane) << kerf_lowest_bit(left);
    }
    return touched;
}

/* ---- Against a model ---- */

/* A triangle in the steps of the model that it is tested against. */
typedef struct visitor {
    const double *corners[3]; /* each within that placement's slack */
    kerf_model_plane plane;
} visitor;

static bool is_clear_of(const double heights[3], double margin)
{
    return (heights[0] > margin && heights[1] > margin && heights[2] > margin) ||
           (heights[0] < -margin && heights[1] < -margin && heights[2] < -margin);
}

static bool may_meet(const visitor *v, const kerf_placement *other, uint32_t triangle)
{
    double heights[3], normal[3];
    for (int i = 0; i < 3; i++) {
        heights[i] = kerf_model_height(&v->plane, kerf_model_corner(other->model, triangle, i));
    }
    if (is_clear_of(heights, v->plane.margin) || !kerf_triangle_is_solid(other->model, triangle)) {
        return false;
    }
    const int32_t *origin = kerf_model_corner(other->model, triangle, 0);
    kerf_model_normal(other->model, triangle, normal);
    for (int i = 0; i < 3; i++) {
        const double *at = v->corners[i];
        heights[i] =
            dot3(normal, (double[3]){at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]});
    }
    return !is_clear_of(heights,
                        (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2])) * 2 * other->slack);
}

static bool is_touched_by_model(const kerf_placed_cluster *placed, uint32_t index, double (*at)[3],
                                const kerf_placement *other)
{
    visitor v;
    kerf_bounds3 bounds = kerf_no_bounds();
    for (int i = 0; i < 3; i++) {
        v.corners[i] = at[placed->triangles[index].local_points[i]];
        kerf_bounds_include(&bounds, v.corners[i]);
    }
    const kerf_box box = kerf_box_of_bounds(&bounds, other->slack);
    kerf_model_search search;
    kerf_search_start(&search, other->model, &box, KERF_TRIANGLE_LEVEL);
    uint32_t triangle = kerf_search_next(&search);
    if (triangle != KERF_NONE) {
        kerf_spanned_plane plane;
        kerf_place_plane(placed->placement, placed->first + index, &plane);
        v.plane = kerf_plane_to_model(other, &plane.plane);
    }
    while (triangle != KERF_NONE && !may_meet(&v, other, triangle)) {
        triangle = kerf_search_next(&search);
    }
    return triangle != KERF_NONE;
}

static uint64_t touched_by_model(const kerf_placed_cluster *placed, uint64_t triangles,
                                 const kerf_placement *other)
{
    double at[KERF_CLUSTER_CORNERS][3];
    kerf_bounds3 bounds = kerf_no_bounds();
    for (uint32_t i = 0; i < placed->point_count; i++) {
        if (placed->users[i] & triangles) {
            kerf_to_model(other, placed->at[i], at[i]);
            kerf_bounds_include(&bounds, at[i]);
        }
    }
    const kerf_box box = kerf_box_of_bounds(&bounds, other->slack);
    kerf_model_search search;
    kerf_search_start(&search, other->model, &box, KERF_TRIANGLE_LEVEL);
    uint64_t touched = 0;
    for (uint64_t left = kerf_search_next(&search) == KERF_NONE ? 0 : triangles; left;
         left &= left - 1) {
        const uint32_t index = kerf_lowest_bit(left);
        touched |= (uint64_t)is_touched_by_model(placed, index, at, other) << index;
    }
    return touched;
}

uint64_t kerf_find_touched(const kerf_placed_cluster *placed, uint64_t triangles,
                           const kerf_solid *solid)
{
    uint64_t near = 0;
    for (; triangles; triangles &= triangles - 1) {
        const uint32_t index = kerf_lowest_bit(triangles);
        near |= (uint64_t)kerf_box_overlaps(&placed->boxes[index], &solid->box) << index;
    }
    if (!near) {
        return 0;
    }
    return solid->placement ? touched_by_model(placed, near, solid->placement)
                            : touched_by_convex(placed, near, solid);
}
