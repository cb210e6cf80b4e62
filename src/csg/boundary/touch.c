/* Looks for a separating plane, in doubles and with a margin for their error. Against a convex
 * brush it tries the boxes, the brush's sides and the triangle's own plane. Against a model it
 * searches the hierarchy for a triangle that may meet this one. */
#include "csg/boundary/touch.h"

#include "csg/exact/sides.h"
#include "csg/model/region.h"

void kerf_place_cluster(kerf_placed_cluster *placed, const kerf_placement *placement,
                        uint32_t first, uint64_t triangles)
{
    kerf_box around[KERF_CLUSTER_CORNERS];
    uint32_t points[KERF_CLUSTER_CORNERS], count = 0;
    placed->placement = placement;
    placed->first = first;
    placed->triangles = placement->model->triangles.items + first;
    memset(placed->users, 0, sizeof placed->users);
    for (uint64_t left = triangles; left; left &= left - 1) {
        const kerf_model_triangle *triangle = &placed->triangles[kerf_lowest_bit(left)];
        for (int i = 0; i < 3; i++) {
            const uint32_t point = triangle->local_points[i];
            placed->users[point] |= left & (0 - left);
            points[point] = triangle->points[i];
            count = KERF_MAX(count, point + 1);
        }
    }
    placed->point_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (placed->users[i]) {
            const kerf_fine_point fine = kerf_place_point(placement, points[i]);
            kerf_fine_to_steps(placement->lattice, &fine, placed->at[i]);
            around[i] = kerf_box_around(placed->at[i], 0);
        }
    }
    for (; triangles; triangles &= triangles - 1) {
        const uint8_t *own = placed->triangles[kerf_lowest_bit(triangles)].local_points;
        kerf_box box = around[own[0]];
        kerf_box_add(&box, &around[own[1]]);
        kerf_box_add(&box, &around[own[2]]);
        placed->boxes[kerf_lowest_bit(triangles)] = box;
    }
}

/* ---- Against a convex brush ---- */

/* Drops the triangles that are outside one of the brush's planes, or inside them all. */
static uint64_t keep_across_faces(const kerf_placed_cluster *placed, uint64_t triangles,
                                  const kerf_solid *solid)
{
    const uint32_t count = (solid->face_count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH;
    const uint32_t all = (uint32_t)(((uint64_t)1 << KERF_SIMD_WIDTH * count) - 1);
    kerf_plane_batch walls;
    const kerf_plane_batch *batches = kerf_solid_batches(solid, &walls);
    uint64_t not_inside = 0;
    uint32_t outside[KERF_CLUSTER_CORNERS];
    for (uint32_t i = 0; i < placed->point_count; i++) {
        outside[i] = 0;
        if (placed->users[i] & triangles) {
            const kerf_sides sides = kerf_sides_portable(batches, count, placed->at[i]);
            outside[i] = sides.outside;
            not_inside |= sides.inside != all ? placed->users[i] : 0;
        }
    }
    for (uint64_t left = triangles; left; left &= left - 1) {
        const uint8_t *points = placed->triangles[kerf_lowest_bit(left)].local_points;
        if (outside[points[0]] & outside[points[1]] & outside[points[2]]) {
            triangles &= ~((uint64_t)1 << kerf_lowest_bit(left));
        }
    }
    return triangles & not_inside;
}

static bool is_outside(const kerf_placed_cluster *placed, uint32_t triangle,
                       const kerf_plane *plane)
{
    bool is_out = true;
    for (int i = 0; i < 3; i++) {
        is_out &=
            kerf_plane_height(plane, placed->at[placed->triangles[triangle].local_points[i]]) >
            plane->size * KERF_ERROR_BOUND;
    }
    return is_out;
}

/* The same for a brush with many planes. It tries those that the triangle's corners are furthest
 * outside. */
static uint64_t keep_across_tree(const kerf_placed_cluster *placed, uint64_t triangles,
                                 const kerf_plane_tree *tree)
{
    uint64_t not_inside = 0;
    for (uint32_t i = 0; i < placed->point_count; i++) {
        const uint64_t users = placed->users[i] & triangles;
        bool is_inside = true;
        const uint32_t index =
            users ? kerf_locate_roughly(tree, placed->at[i], &is_inside) : KERF_NONE;
        not_inside |= is_inside ? 0 : users;
        for (uint64_t left = index == KERF_NONE ? 0 : users; left; left &= left - 1) {
            if (is_outside(placed, kerf_lowest_bit(left), kerf_tree_plane(tree, index))) {
                triangles &= ~((uint64_t)1 << kerf_lowest_bit(left));
            }
        }
    }
    return triangles & not_inside;
}

static uint64_t touched_by_convex(const kerf_placed_cluster *placed, uint64_t triangles,
                                  const kerf_solid *solid)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    uint64_t touched = 0;
    for (uint64_t left = tree ? keep_across_tree(placed, triangles, tree)
                              : keep_across_faces(placed, triangles, solid);
         left; left &= left - 1) {
        kerf_derived_plane plane;
        kerf_place_plane(placed->placement, placed->first + kerf_lowest_bit(left), &plane);
        touched |= (uint64_t)kerf_solid_may_touch(solid, &plane.plane) << kerf_lowest_bit(left);
    }
    return touched;
}

/* ---- Against a model ---- */

static bool has_triangle_in(const kerf_model *model, const kerf_box *box)
{
    kerf_model_search search;
    kerf_search_start(&search, model, box, KERF_TRIANGLE_LEVEL);
    return kerf_search_next(&search) != KERF_NONE;
}

/* `at` has the cluster's points in the other model's steps. */
static bool is_touched_by_model(const kerf_placed_cluster *placed, uint32_t index, double (*at)[3],
                                const kerf_placement *other)
{
    kerf_bounds3 bounds = kerf_no_bounds();
    for (int i = 0; i < 3; i++) {
        kerf_bounds_include(&bounds, at[placed->triangles[index].local_points[i]]);
    }
    const kerf_box box = kerf_box_of_bounds(&bounds, other->slack);
    kerf_model_search search;
    kerf_search_start(&search, other->model, &box, KERF_TRIANGLE_LEVEL);
    uint32_t triangle = kerf_search_next(&search);
    if (triangle == KERF_NONE) {
        return false;
    }
    kerf_derived_plane face, edge;
    kerf_region region;
    kerf_place_plane(placed->placement, placed->first + index, &face);
    kerf_region_start(&region, other, &face.plane);
    for (int i = 0; i < 3; i++) {
        kerf_span_edge(&edge, &face, &face.points[i], &face.points[(i + 1) % 3]);
        kerf_region_add_edge(&region, &edge.plane, -1);
    }
    search.filter = kerf_region_may_meet_box;
    search.user = &region;
    for (int sides[3]; triangle != KERF_NONE && !kerf_region_may_meet(&region, triangle, sides);) {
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
    uint64_t touched = 0;
    for (uint64_t left = has_triangle_in(other->model, &box) ? triangles : 0; left;
         left &= left - 1) {
        const uint32_t index = kerf_lowest_bit(left);
        touched |= (uint64_t)is_touched_by_model(placed, index, at, other) << index;
    }
    return touched;
}

uint64_t kerf_find_touched(const kerf_placed_cluster *placed, uint64_t triangles,
                           const kerf_solid *solid)
{
    if (solid->placement && kerf_are_models_apart(placed->placement, solid->placement)) {
        return 0;
    }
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
