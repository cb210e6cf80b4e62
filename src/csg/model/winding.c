/* Counts the triangles that a ray crosses. The ray runs up the model's own z axis, so that its box
 * in the hierarchy is thin however the model is turned. */
#include "csg/model/winding.h"

#include "base/vector.h"
#include "csg/model/hierarchy.h"

enum { UNSURE = 2 };

static const kerf_point *point_of(const kerf_probe *probe, uint32_t index)
{
    return (const kerf_point *)((const char *)probe->points + index * probe->stride);
}

int kerf_probe_side(const kerf_probe *probe, const kerf_plane *plane)
{
    for (uint32_t i = 0; i < probe->count; i++) {
        int side = kerf_point_side(point_of(probe, i), plane);
        if (side != 0) {
            return side;
        }
    }
    KERF_ASSERT(probe->face);
    return kerf_plane_match(plane, probe->face) * probe->side;
}

/* Both functions return what a triangle adds to the count. `facing` is 1 if it faces up the ray,
 * and -1 if it faces down. */

static int cross_exactly(const kerf_placement *placement, const kerf_probe *probe,
                         uint32_t triangle, int facing)
{
    kerf_derived_plane face, edge;
    kerf_place_plane(placement, triangle, &face);
    for (int i = 0; i < 3; i++) {
        kerf_fine_point above = face.points[i];
        for (int k = 0; k < 3; k++) {
            above.at[k] += placement->axes[2][k];
        }
        kerf_span_plane(&edge, placement->lattice, &face.points[i], &face.points[(i + 1) % 3],
                        &above);
        if (kerf_probe_side(probe, &edge.plane) == facing) {
            return 0;
        }
    }
    return kerf_probe_side(probe, &face.plane) == facing ? 0 : facing;
}

/* `at` is in the model's steps, and within the slack of a point of the probe's polygon. */
static int cross_roughly(const kerf_placement *placement, const kerf_probe *probe,
                         uint32_t triangle, int facing, const double at[3], const double normal[3])
{
    const kerf_model *model = placement->model;
    bool is_sure = true;
    for (int i = 0, j = 2; i < 3; j = i++) {
        const int32_t *a = kerf_model_corner(model, triangle, j),
                      *b = kerf_model_corner(model, triangle, i);
        const double x = (double)b[0] - a[0], y = (double)b[1] - a[1];
        const double left = facing * (x * (at[1] - a[1]) - y * (at[0] - a[0]));
        const double margin = (fabs(x) + fabs(y)) * placement->slack;
        if (left < -margin) {
            return 0;
        }
        is_sure &= left > margin;
    }
    const int32_t *a = kerf_model_corner(model, triangle, 0);
    const double away[3] = {at[0] - a[0], at[1] - a[1], at[2] - a[2]};
    const double above = facing * dot3(normal, away);
    const double margin = (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2])) * placement->slack;
    if (above > margin || !is_sure || above < -margin) {
        return above > margin ? 0 : is_sure ? facing : UNSURE;
    }
    kerf_derived_plane face;
    kerf_place_plane(placement, triangle, &face);
    const int side = probe->face ? kerf_plane_match(&face.plane, probe->face) * probe->side : 0;
    return side == 0 ? UNSURE : side == facing ? 0 : facing;
}

/* False if it was not `exact`, and could not tell. */
static bool count_crossings(const kerf_placement *placement, const kerf_probe *probe,
                            const double from[3], bool is_exact, int *winding)
{
    const kerf_model *model = placement->model;
    kerf_bounds3 ray = kerf_no_bounds();
    double at[3], normal[3];
    kerf_to_model(placement, from, at);
    kerf_bounds_include(&ray, at);
    kerf_box box = kerf_box_of_bounds(&ray, placement->slack);
    box.high[2] = kerf_box_overlaps(&box, &model->box) ? KERF_RANGE : box.high[2];
    kerf_model_search search;
    kerf_search_start(&search, model, &box, KERF_TRIANGLE_LEVEL);
    *winding = 0;
    for (uint32_t triangle; (triangle = kerf_search_next(&search)) != KERF_NONE;) {
        kerf_model_normal(model, triangle, normal);
        const int facing = (normal[2] > 0) - (normal[2] < 0);
        if (facing == 0 || !kerf_triangle_is_solid(model, triangle)) {
            continue;
        }
        const int crossing = is_exact
                                 ? cross_exactly(placement, probe, triangle, facing)
                                 : cross_roughly(placement, probe, triangle, facing, at, normal);
        if (crossing == UNSURE) {
            return false;
        }
        *winding += crossing;
    }
    return true;
}

int kerf_winding_at(const kerf_placement *placement, const kerf_probe *probe)
{
    int winding;
    count_crossings(placement, probe, probe->points->at, true, &winding);
    return winding;
}

int kerf_winding_within(const kerf_placement *placement, const kerf_probe *probe)
{
    /* The weights are uneven, so that the point avoids the diagonals of regular shapes. It is
     * summed from the first corner, so that it has little more error than the corners do. */
    const double *first = probe->points->at;
    double middle[3] = {0}, total = 1, weight = 1;
    for (uint32_t i = 1; i < probe->count; i++) {
        weight += weight < 1.4 ? 0.6180339887 : -0.3819660113;
        total += weight;
        for (int k = 0; k < 3; k++) {
            middle[k] += (point_of(probe, i)->at[k] - first[k]) * weight;
        }
    }
    for (int k = 0; k < 3; k++) {
        middle[k] = first[k] + middle[k] / total;
    }
    enum { MOST_CORNERS = 16 }; /* whose sum is still within the error bound */
    int winding;
    if (probe->count > MOST_CORNERS ||
        !count_crossings(placement, probe, middle, false, &winding)) {
        return kerf_winding_at(placement, probe);
    }
    KERF_AUDIT(winding == kerf_winding_at(placement, probe));
    return winding;
}

int kerf_winding_beside(const kerf_placement *placement, const kerf_derived_plane *triangle,
                        int side)
{
    kerf_derived_plane edges[3];
    kerf_point corners[3];
    kerf_span_triangle(triangle, edges, corners);
    return kerf_winding_within(placement,
                               &(kerf_probe){corners, sizeof *corners, 3, &triangle->plane, side});
}
