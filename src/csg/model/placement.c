/* Rounds a matrix to the integer map, and carries boxes and planes through it. */
#include "csg/model/placement.h"

#include "base/vector.h"
#include "csg/model/hierarchy.h"

/* A map whose axes span less than this share of a cube has flattened the model. */
#define FLATTEST 0x1p-20

/* Leaves room for the margins of boxes. */
#define FURTHEST_CORNER (KERF_RANGE - 16.0)

static double size_of(const double v[3])
{
    return fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
}

static kerf_bounds3 bounds_in_world(const kerf_matrix *map, const kerf_box *box)
{
    kerf_bounds3 bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = bounds.high[k] = map->origin[k];
        for (int j = 0; j < 3; j++) {
            const double a = map->axes[j][k] * box->low[j], b = map->axes[j][k] * box->high[j];
            bounds.low[k] += KERF_MIN(a, b);
            bounds.high[k] += KERF_MAX(a, b);
        }
    }
    return bounds;
}

/* The origin may be a little out of range, if the model is far from its own. */
static bool round_map(kerf_placement *placement, const kerf_matrix *matrix)
{
    for (int k = 0; k < 3; k++) {
        if (!(fabs(matrix->origin[k]) < 4.0 * KERF_RANGE)) {
            return false;
        }
        const int64_t origin = kerf_nearest(matrix->origin[k]);
        placement->origin[k] = origin * KERF_FINE;
        placement->forward.origin[k] = (double)origin;
        for (int j = 0; j < 3; j++) {
            const double entry = matrix->axes[j][k] / placement->model->steps * KERF_FINE;
            if (!(fabs(entry) < 0x1p60)) {
                return false;
            }
            placement->axes[j][k] = kerf_nearest(entry);
            placement->forward.axes[j][k] = (double)placement->axes[j][k] / KERF_FINE;
        }
    }
    return true;
}

/* By cofactors. With axes of size 1 and a determinant D, each entry is off by under 32 u / D of its
 * row's size. That acts on a distance from the origin of under 2^33. */
static bool invert(kerf_placement *placement)
{
    const kerf_matrix *map = &placement->forward;
    double cube = 1, widest = 0;
    for (int j = 0; j < 3; j++) {
        cross3(placement->inverse[j], map->axes[(j + 1) % 3], map->axes[(j + 2) % 3]);
        cube *= size_of(map->axes[j]);
    }
    const double determinant = dot3(map->axes[0], placement->inverse[0]);
    if (!(fabs(determinant) > FLATTEST * cube)) {
        return false;
    }
    for (int j = 0; j < 3; j++) {
        for (int k = 0; k < 3; k++) {
            placement->inverse[j][k] /= determinant;
        }
        widest = fmax(widest, cube / size_of(map->axes[j]) / fabs(determinant));
    }
    placement->is_mirrored = determinant < 0;
    placement->slack =
        widest * (KERF_ERROR_BOUND + 0x1p-14 * cube / fabs(determinant)) + KERF_ERROR_BOUND;
    return true;
}

/* The boxes of its parts fit a turned model far better than its own does. */
static kerf_bounds3 bounds_of_model(const kerf_placement *placement)
{
    enum { ENOUGH_BOXES = 512 };
    const kerf_model *model = placement->model;
    uint32_t level = 0, count = model->triangles.count;
    for (; count > ENOUGH_BOXES; level++) {
        count = (count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH;
    }
    kerf_bounds3 all = kerf_no_bounds();
    for (uint32_t i = 0; i < count; i++) {
        const kerf_box box = kerf_model_box(model, level, i);
        const kerf_bounds3 part = bounds_in_world(&placement->forward, &box);
        kerf_bounds_include(&all, part.low);
        kerf_bounds_include(&all, part.high);
    }
    return all;
}

static bool is_in_range(const kerf_bounds3 *bounds)
{
    bool is_in = true;
    for (int k = 0; k < 3; k++) {
        is_in &= bounds->low[k] >= -FURTHEST_CORNER && bounds->high[k] <= FURTHEST_CORNER;
    }
    return is_in;
}

/* Makes the doubles go on from the lattice into the world. */
static void follow_lattice(kerf_matrix *map, const kerf_lattice *lattice)
{
    const kerf_matrix own = *map;
    kerf_lattice_position(lattice, own.origin, map->origin);
    for (int j = 0; j < 3; j++) {
        for (int k = 0; k < 3; k++) {
            const double column[3] = {lattice->forward[0][k], lattice->forward[1][k],
                                      lattice->forward[2][k]};
            map->axes[j][k] = dot3(own.axes[j], column);
        }
    }
}

kerf_status kerf_place_model(kerf_placement *placement, const kerf_model *model,
                             const kerf_matrix *matrix, const kerf_lattice *lattice, kerf_box *box)
{
    placement->model = model;
    placement->lattice = lattice;
    if (!round_map(placement, matrix)) {
        return KERF_OUT_OF_RANGE;
    }
    kerf_bounds3 bounds = bounds_of_model(placement);
    if (lattice && is_in_range(&bounds)) {
        follow_lattice(&placement->forward, lattice);
        bounds = bounds_of_model(placement);
    }
    if (!is_in_range(&bounds)) {
        return KERF_OUT_OF_RANGE;
    }
    double longest = 0;
    for (int k = 0; k < 3; k++) {
        longest = fmax(longest, bounds.high[k] - bounds.low[k]);
    }
    *box = kerf_box_of_bounds(&bounds, KERF_BOX_ROOM + 2);
    return longest >= 1 && invert(placement) ? KERF_OK : KERF_EMPTY_BRUSH;
}

bool kerf_is_same_placement(const kerf_placement *a, const kerf_placement *b)
{
    return a->model == b->model && a->lattice == b->lattice &&
           memcmp(a->axes, b->axes, sizeof a->axes) == 0 &&
           memcmp(a->origin, b->origin, sizeof a->origin) == 0;
}

void kerf_span_triangle(const kerf_derived_plane *face, kerf_derived_plane edges[3],
                        kerf_point corners[3])
{
    for (int i = 0; i < 3; i++) {
        kerf_span_edge(&edges[i], face, &face->points[i], &face->points[(i + 1) % 3]);
        kerf_point_at(&corners[i], &face->points[i], &face->plane, &edges[(i + 2) % 3].plane,
                      &edges[i].plane);
    }
}

/* The first box is carried into the second's steps. Doubles lose far less than the margin does. */
bool kerf_are_models_apart(const kerf_placement *a, const kerf_placement *b)
{
    const kerf_box *own = &a->model->box, *other = &b->model->box;
    double away[3];
    subtract3(away, a->forward.origin, b->forward.origin);
    bool is_apart = false;
    for (int j = 0; j < 3 && !is_apart; j++) {
        const double *row = b->inverse[j];
        const double margin = 2 + 4 * b->slack + fabs(row[0]) + fabs(row[1]) + fabs(row[2]);
        double low = dot3(row, away), high = low;
        for (int i = 0; i < 3; i++) {
            const double slope = dot3(row, a->forward.axes[i]);
            low += slope * (slope > 0 ? own->low[i] : own->high[i]);
            high += slope * (slope > 0 ? own->high[i] : own->low[i]);
        }
        is_apart = low > other->high[j] + margin || high < other->low[j] - margin;
    }
    return is_apart;
}

kerf_box kerf_box_to_model(const kerf_placement *placement, const kerf_box *box)
{
    kerf_matrix back = {.origin = {0}};
    for (int j = 0; j < 3; j++) {
        for (int k = 0; k < 3; k++) {
            back.axes[k][j] = placement->inverse[j][k];
        }
        back.origin[j] = -dot3(placement->inverse[j], placement->forward.origin);
    }
    const kerf_bounds3 bounds = bounds_in_world(&back, box);
    return kerf_box_of_bounds(&bounds, 2 * placement->slack);
}

kerf_box kerf_box_to_world(const kerf_placement *placement, const kerf_box *box)
{
    const kerf_bounds3 bounds = bounds_in_world(&placement->forward, box);
    return kerf_box_of_bounds(&bounds, KERF_BOX_ROOM + 1);
}

/* The terms of a height here can be larger than in the world, so the margin follows them. */
kerf_rough_plane kerf_plane_to_model(const kerf_placement *placement, const kerf_plane *plane)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    const kerf_box *box = &placement->model->box;
    kerf_rough_plane carried = {.offset = c.offset - dot3(c.normal, placement->forward.origin)};
    double reach = 0;
    for (int j = 0; j < 3; j++) {
        const double *axis = placement->forward.axes[j];
        carried.normal[j] = dot3(c.normal, axis);
        reach += size_of(axis) * KERF_MAX(-(double)box->low[j], box->high[j]);
    }
    carried.margin = plane->size * (2 * KERF_ERROR_BOUND + reach * 0x1p-48);
    return carried;
}
