/* Each shape has a function that lists its sides in the brush's own frame. add_plane and add_face
 * transform each side and snap it. No shape lists its corners or edges: make_solid.c finds those.
 */
#include "csg/shapes/shapes.h"

#include "base/vector.h"
#include "csg/exact/hull.h"
#include "csg/model/model.h"

/* A point this near the grid, in steps, was meant to be on it: editors save such noise. */
#define POINT_NOISE 1e-4

/* What printing a float with ten decimals changes it by, in units, and a little more. */
#define PRINT_NOISE 1e-10

enum { KEPT_DIRECTIONS = 64 };

typedef struct shaper {
    const kerf_allocator *allocator;
    const kerf_brush_desc *desc;
    kerf_frame frame;
    uint32_t grid;
    kerf_plane_array *planes;
    kerf_status status;      /* the first failure */
    double (*directions)[2]; /* of the sides of a band, kept for the next band if they fit */
} shaper;

/* How many sides to make room for. Of a hull, only the number of points is known in advance. */
static uint64_t planned_sides(const kerf_brush_desc *desc)
{
    uint64_t around = kerf_sides_around(desc);
    switch (desc->shape) {
    case KERF_BOX:
    case KERF_MODEL: return 6;
    case KERF_WEDGE: return 5;
    case KERF_CYLINDER: return around + 2;
    case KERF_CONE: return around + 1;
    case KERF_SPHERE: return around * ((around + 1) / 2);
    case KERF_GROUP: return 0;
    case KERF_HULL:
    case KERF_PLANES:
    case KERF_FACES: break;
    }
    return desc->count;
}

/* Of a primitive. */
static kerf_status check_lengths(const kerf_brush_desc *desc, kerf_shape_info shape)
{
    const double round[3] = {desc->radius, shape.has_height ? desc->height : 1, 1};
    const double *lengths = shape.has_radius ? round : desc->size;
    if (!kerf_all_finite(lengths, 3)) {
        return KERF_NOT_FINITE;
    }
    return lengths[0] > 0 && lengths[1] > 0 && lengths[2] > 0 ? KERF_OK : KERF_EMPTY_BRUSH;
}

kerf_status kerf_desc_check(const kerf_brush_desc *desc)
{
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    if ((unsigned)desc->op > KERF_INTERSECT || !shape.name ||
        (kerf_value_count(desc) > 0 && !desc->values) || (desc->side_count > 0 && !desc->sides) ||
        (shape.has_radius && kerf_sides_around(desc) < 3) ||
        (desc->shape == KERF_GROUP && desc->side_count > 0) ||
        (shape.has_model && (!desc->model || desc->side_count > desc->model->info.side_count))) {
        return KERF_BAD_ARGUMENT;
    }
    if (planned_sides(desc) > KERF_MAX_SIDES || desc->side_count > KERF_MAX_SIDES) {
        return KERF_TOO_LARGE;
    }
    bool finite = kerf_all_finite(desc->values, kerf_value_count(desc)) && isfinite(desc->smooth);
    for (uint32_t i = 0; i < desc->side_count; i++) {
        finite &= kerf_all_finite(desc->sides[i].u, 4) && kerf_all_finite(desc->sides[i].v, 4);
    }
    kerf_status status = finite ? kerf_transform_check(&desc->transform) : KERF_NOT_FINITE;
    return status == KERF_OK && kerf_shape_is_primitive(desc->shape) ? check_lengths(desc, shape)
                                                                     : status;
}

static kerf_plane *next_plane(shaper *s)
{
    KERF_ASSERT(s->planes->count < s->planes->capacity);
    return &s->planes->items[s->planes->count++];
}

/* Adds the side that is solid where ax + by + cz <= d. (a, b, c) need not be of unit length. */
static void add_plane(shaper *s, double a, double b, double c, double d)
{
    if (s->status == KERF_OK) {
        double plane[4] = {a, b, c, d};
        kerf_frame_plane(&s->frame, plane);
        s->status = kerf_snap_plane(plane, s->grid, next_plane(s));
    }
}

/* Sides that were snapped apart would meet in a knot of tiny edges instead of at the tip. */
static void anchor_at_tip(shaper *s, uint32_t first, uint32_t count, double z)
{
    double tip[3];
    kerf_grid_point point;
    kerf_frame_point(&s->frame, (const double[3]){0, 0, z}, tip);
    if (s->status == KERF_OK && kerf_snap_point(tip, s->grid, &point)) {
        for (uint32_t i = first; i < first + count; i++) {
            kerf_plane_anchor(&s->planes->items[i], &point);
        }
    }
}

/* The side of a round shape that lies between two rings of corners, as it would be facing +x. */
typedef struct band {
    double outward, upward, offset;
} band;

static band band_between(const shaper *s, double low_radius, double low, double high_radius,
                         double high)
{
    double sine, apothem;
    kerf_sin_cos(180.0 / kerf_sides_around(s->desc), &sine, &apothem);
    const double outward = high - low, upward = (low_radius - high_radius) * apothem;
    return (band){outward, upward, outward * low_radius * apothem + upward * low};
}

static void add_band(shaper *s, band b)
{
    for (uint32_t i = 0, count = kerf_sides_around(s->desc); i < count; i++) {
        double *direction = s->directions[i % KEPT_DIRECTIONS];
        if (s->planes->count < count || count > KEPT_DIRECTIONS) {
            kerf_sin_cos((360.0 * i + 180) / count, &direction[1], &direction[0]);
        }
        add_plane(s, b.outward * direction[0], b.outward * direction[1], b.upward, b.offset);
    }
}

static void add_box(shaper *s)
{
    for (int k = 0; k < 3; k++) {
        add_plane(s, -(k == 0), -(k == 1), -(k == 2), s->desc->size[k] / 2);
        add_plane(s, k == 0, k == 1, k == 2, s->desc->size[k] / 2);
    }
}

static void add_cylinder(shaper *s)
{
    double radius = s->desc->radius, half = s->desc->height / 2;
    add_band(s, band_between(s, radius, -half, radius, half));
    add_plane(s, 0, 0, -1, half);
    add_plane(s, 0, 0, 1, half);
}

static void add_cone(shaper *s)
{
    double half = s->desc->height / 2;
    add_band(s, band_between(s, s->desc->radius, -half, 0, half));
    anchor_at_tip(s, 0, s->planes->count, half);
    add_plane(s, 0, 0, -1, half);
}

/* It is snapped about the origin, and then shifted by whole steps. So it has the same shape
 * wherever it is, which saves work when it is dragged or swept. */
static void add_sphere(shaper *s)
{
    kerf_grid_point shift = {{0}};
    if (kerf_snap_point(s->frame.position, s->grid, &shift)) {
        memset(s->frame.position, 0, sizeof s->frame.position);
    } else {
        shift = (kerf_grid_point){{0}};
    }
    uint32_t around = kerf_sides_around(s->desc), rings = (around + 1) / 2;
    double radius = s->desc->radius, low_radius = 0, low = -radius;
    for (uint32_t ring = 1; ring <= rings; ring++) {
        double sine, cosine;
        kerf_sin_cos(180.0 * ring / rings, &sine, &cosine);
        add_band(s, band_between(s, low_radius, low, radius * sine, -radius * cosine));
        low_radius = radius * sine;
        low = -radius * cosine;
    }
    anchor_at_tip(s, 0, around, -radius);
    anchor_at_tip(s, around * (rings - 1), around, radius);
    for (uint32_t i = 0; i < s->planes->count && s->status == KERF_OK; i++) {
        s->status = kerf_shift_plane(&s->planes->items[i], &shift);
    }
}

/* True of floats, and of their sums, which an editor makes when it moves them. */
static bool is_short_binary(double units)
{
    return fabs(units - floor(units * 0x1p24 + 0.5) * 0x1p-24) < PRINT_NOISE;
}

/* A point that an editor kept in floats has no finer truth to lose, and once snapped it is the same
 * corner in every brush that shares it. */
static bool snaps_without_loss(const double units[3], uint32_t grid, kerf_grid_point *point)
{
    bool on_grid = kerf_snap_point(units, grid, point);
    for (int k = 0; k < 3 && on_grid; k++) {
        on_grid =
            fabs(units[k] * grid - (double)point->at[k]) < POINT_NOISE || is_short_binary(units[k]);
    }
    return on_grid;
}

static bool is_mirrored(const kerf_transform *transform)
{
    return (transform->scale[0] < 0) ^ (transform->scale[1] < 0) ^ (transform->scale[2] < 0);
}

static bool add_exact_face(shaper *s, const double points[9])
{
    kerf_grid_point on_grid[3];
    for (int i = 0; i < 3; i++) {
        double moved[3];
        kerf_frame_point(&s->frame, &points[3 * i], moved);
        if (!snaps_without_loss(moved, s->grid, &on_grid[i])) {
            return false;
        }
    }
    int second = is_mirrored(&s->desc->transform) ? 2 : 1;
    s->status =
        kerf_plane_through(&on_grid[0], &on_grid[second], &on_grid[3 - second], next_plane(s));
    return true;
}

/* Other points off the grid are not snapped: they may be one unit apart on a side that is a
 * thousand. */
static void add_face(shaper *s, const double p[9])
{
    if (s->status != KERF_OK || (s->frame.is_square && add_exact_face(s, p))) {
        return;
    }
    double along[3], across[3], n[3];
    subtract3(along, p + 3, p);
    subtract3(across, p + 6, p);
    cross3(n, along, across);
    add_plane(s, n[0], n[1], n[2], dot3(n, p));
}

static void add_wedge(shaper *s)
{
    double x = s->desc->size[0] / 2, y = s->desc->size[1] / 2, z = s->desc->size[2] / 2;
    add_plane(s, -1, 0, 0, x);
    add_face(s, (const double[9]){-x, -y, z, x, -y, -z, x, y, -z});
    add_plane(s, 0, -1, 0, y);
    add_plane(s, 0, 1, 0, y);
    add_plane(s, 0, 0, -1, z);
}

/* Rotated points would be snapped out of the planes that they share, so a rotation is applied to
 * the finished planes instead. */
static void add_hull(shaper *s)
{
    kerf_frame before = s->frame, after = s->frame;
    if (!s->frame.is_square) {
        before = (kerf_frame){.turn = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        for (int k = 0; k < 3; k++) {
            before.scale[k] = s->frame.scale[k];
            after.scale[k] = 1;
        }
    }
    uint32_t count = s->desc->count;
    kerf_hull hull = {.allocator = s->allocator};
    s->status = KERF_RESERVE(s->allocator, &hull.points, count) ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < count && s->status == KERF_OK; i++) {
        double moved[3];
        kerf_frame_point(&before, &s->desc->values[3 * i], moved);
        s->status = kerf_snap_point(moved, s->grid, &hull.points.items[hull.points.count++])
                        ? KERF_OK
                        : KERF_OUT_OF_RANGE;
    }
    s->status = s->status == KERF_OK ? kerf_find_hull(&hull) : s->status;
    if (s->status == KERF_OK && !KERF_RESERVE(s->allocator, s->planes, hull.faces.count)) {
        s->status = KERF_NO_MEMORY;
    }
    for (uint32_t i = 0; i < hull.faces.count && s->status == KERF_OK; i++) {
        const uint32_t *at = hull.facets.items[hull.faces.items[i].index].corners;
        const kerf_grid_point *points = hull.points.items;
        s->status =
            kerf_plane_through(&points[at[0]], &points[at[1]], &points[at[2]], next_plane(s));
    }
    if (s->status == KERF_OK && !s->frame.is_square) {
        s->status = kerf_carry_planes(&after, s->grid, s->planes->items, s->planes->count);
    }
    kerf_hull_release(&hull);
}

static void add_listed_sides(shaper *s)
{
    const double *values = s->desc->values;
    for (uint32_t i = 0; i < s->desc->count; i++) {
        if (s->desc->shape == KERF_FACES) {
            add_face(s, &values[9 * i]);
        } else {
            add_plane(s, values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]);
        }
    }
}

/* A flat model's box is given some thickness. */
static void add_model_bounds(shaper *s)
{
    const kerf_model_info info = s->desc->model->info;
    for (int k = 0; k < 3; k++) {
        const double least = 4.0 / s->grid / s->frame.scale[k];
        const double spare = KERF_MAX(least - (info.high[k] - info.low[k]), 0) / 2;
        add_plane(s, -(k == 0), -(k == 1), -(k == 2), spare - info.low[k]);
        add_plane(s, k == 0, k == 1, k == 2, info.high[k] + spare);
    }
}

kerf_status kerf_shape_planes(const kerf_allocator *allocator, const kerf_brush_desc *desc,
                              uint32_t grid, kerf_plane_array *planes)
{
    planes->count = 0;
    if (!KERF_RESERVE(allocator, planes, (size_t)planned_sides(desc))) {
        return KERF_NO_MEMORY;
    }
    double directions[KEPT_DIRECTIONS][2];
    shaper s = {allocator, desc,      kerf_frame_of(&desc->transform), grid, planes,
                KERF_OK,   directions};
    switch (desc->shape) {
    case KERF_BOX: add_box(&s); break;
    case KERF_WEDGE: add_wedge(&s); break;
    case KERF_CYLINDER: add_cylinder(&s); break;
    case KERF_CONE: add_cone(&s); break;
    case KERF_SPHERE: add_sphere(&s); break;
    case KERF_HULL: add_hull(&s); break;
    case KERF_PLANES:
    case KERF_FACES: add_listed_sides(&s); break;
    case KERF_MODEL: add_model_bounds(&s); break;
    case KERF_GROUP: break;
    }
    if (s.status == KERF_OK && planes->count > KERF_MAX_SIDES) {
        return KERF_TOO_LARGE;
    }
    const bool has_spare_sides = desc->side_count > planes->count && desc->shape != KERF_MODEL;
    return s.status == KERF_OK && has_spare_sides ? KERF_BAD_ARGUMENT : s.status;
}
