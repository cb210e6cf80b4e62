/* Moves a sphere, or a point, until it touches an outline.
 *
 * The index gives the brushes along the path, nearest first, and each hit shortens the path. For
 * each patch that faces the mover, the sphere is tested against the plane, with a crossing-number
 * test of whether the contact is within the outline. If it is not, the sphere is tested against
 * each edge as a cylinder and each corner as a sphere. Casts are computed in doubles, on the
 * rounded corners.
 *
 * Where the patch cache lags behind the edits, a cast evaluates for itself just the part of each
 * face that it passes. So it does not undo the budget of an update that is under way. */
#include "csg/boundary/clusters.h"
#include "csg/query/query.h"
#include "csg/shapes/frame.h"
#include "csg/shapes/mapping.h"

/* A sphere that comes at a surface by less than this share of its speed is sliding along it. */
#define SLIDING 1e-6

typedef struct vector {
    double x, y, z;
} vector;

typedef struct cast {
    kerf_boundary *boundary;
    kerf_classifier *classifier;
    uint32_t grid;  /* steps in a unit */
    kerf_path path; /* ends at the first touch so far */
    double radius;
    const kerf_tree_node *brush; /* that is being tried */
    bool has_cache;              /* its patches are right, where they are not marked as stale */
    kerf_face face;              /* of that brush */
    uint32_t side;
    kerf_hit hit;
    bool failed;
} cast;

static vector vector_of(const double v[3])
{
    return (vector){v[0], v[1], v[2]};
}

/* a + b * factor */
static vector plus(vector a, vector b, double factor)
{
    return (vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static vector scaled(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector corner_of(const cast *c, const kerf_outline *outline, uint32_t corner)
{
    float at[3];
    kerf_outline_position(outline, corner, at);
    return scaled((vector){at[0], at[1], at[2]}, c->grid);
}

static vector centre_at(const cast *c, double time)
{
    return plus(vector_of(c->path.from), vector_of(c->path.along), time);
}

static void touch(cast *c, double time, vector point, vector normal)
{
    vector at = scaled(point, 1.0 / c->grid), unit = scaled(normal, 1 / sqrt(dot(normal, normal)));
    kerf_brush_desc desc;
    kerf_unpack_desc(c->brush->desc, &desc);
    c->path.end = time;
    c->hit = (kerf_hit){c->brush->id,
                        c->side,
                        kerf_side_material(&desc, c->side),
                        time,
                        {at.x, at.y, at.z},
                        {unit.x + 0.0, unit.y + 0.0, unit.z + 0.0}};
}

/* The most that rounding can have moved the line between two corners, or the path. A corner is a
 * float, so each coordinate is off by up to 2^-24 of itself. A point on the path is computed from
 * its start in doubles, and 2^-49 allows for sixteen roundings of that size. */
static double slack_of(const cast *c, vector a, vector b)
{
    const double *from = c->path.from;
    return (fmax(fabs(a.x), fabs(b.x)) + fmax(fabs(a.y), fabs(b.y)) + fmax(fabs(a.z), fabs(b.z))) *
               0x1p-24 +
           (fabs(from[0]) + fabs(from[1]) + fabs(from[2])) * 0x1p-49 + KERF_ERROR_BOUND;
}

/* Inside the outline, or so near it that the crack between two rounded patches is covered. */
static bool covers(const cast *c, const kerf_outline *outline, vector point)
{
    kerf_axes axes = kerf_plane_axes(c->face.plane);
    const double at[3] = {point.x, point.y, point.z};
    const float *us = outline->coordinates + (size_t)axes.u * outline->corner_count;
    const float *vs = outline->coordinates + (size_t)axes.v * outline->corner_count;
    const vector flat = {at[axes.u], at[axes.v], 0};
    double grid = c->grid;
    bool is_inside = false;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_directed_edge edge = kerf_outline_edge(outline, i);
        vector from = {us[edge.from] * grid, vs[edge.from] * grid, 0},
               to = {us[edge.to] * grid, vs[edge.to] * grid, 0};
        vector a = plus(from, flat, -1), b = plus(to, flat, -1);
        double slack =
            slack_of(c, corner_of(c, outline, edge.from), corner_of(c, outline, edge.to));
        vector along = plus(b, a, -1);
        double share = dot(along, along) > 0 ? -dot(a, along) / dot(along, along) : 0;
        vector nearest = plus(a, along, KERF_MIN(KERF_MAX(share, 0), 1));
        if (dot(nearest, nearest) <= slack * slack) {
            return true;
        }
        is_inside ^= (a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > 0);
    }
    return is_inside;
}

/* When a point at `offset` that moves by `velocity` first comes within the radius of the origin.
 * Grazing it by no more than `slack` does not count. */
static double time_within(const cast *c, vector offset, vector velocity, double slack)
{
    double approach = -dot(offset, velocity), speed = dot(velocity, velocity);
    if (!(approach > 0)) {
        return INFINITY;
    }
    vector nearest = plus(offset, velocity, approach / speed);
    double depth = c->radius * c->radius - dot(nearest, nearest);
    return depth < 2 * c->radius * slack ||
                   dot(offset, offset) - dot(nearest, nearest) < 2 * c->radius * slack
               ? INFINITY
               : KERF_MAX(approach / speed - sqrt(depth / speed), 0);
}

static bool is_within_at(cast *c, double time)
{
    vector centre = scaled(centre_at(c, time), 1.0 / c->grid);
    bool is_solid = false;
    c->failed |= kerf_query_point(c->boundary->brushes, c->classifier,
                                  (const double[3]){centre.x, centre.y, centre.z},
                                  &is_solid) == KERF_NO_MEMORY;
    return is_solid;
}

/* An edge has no front, so a sphere that started in the solid is asked whether it is out yet. */
static void try_point(cast *c, double time, vector point)
{
    vector normal = plus(centre_at(c, time), point, -1);
    if (dot(normal, normal) > 0 && !(is_within_at(c, 0) && is_within_at(c, time))) {
        touch(c, time, point, normal);
    }
}

static void try_edge(cast *c, vector from, vector to, bool may_graze)
{
    vector offset = plus(vector_of(c->path.from), from, -1), velocity = vector_of(c->path.along);
    double slack = may_graze ? KERF_MIN(slack_of(c, from, to), c->radius / 4) : 0;
    double time = time_within(c, offset, velocity, slack);
    if (time < c->path.end) {
        try_point(c, time, from);
    }
    vector along = plus(to, from, -1);
    double length = dot(along, along);
    if (length > 0) {
        double start = dot(offset, along) / length, drift = dot(velocity, along) / length;
        time = time_within(c, plus(offset, along, -start), plus(velocity, along, -drift), slack);
        double share = time < c->path.end ? start + drift * time : -1;
        if (share >= 0 && share <= 1) {
            try_point(c, time, plus(from, along, share));
        }
    }
}

/* How the mover comes at the face's plane. */
typedef struct approach {
    vector normal;        /* outward, and of length 1 */
    double height, speed; /* at the start, and towards the plane */
    double time;          /* of the first touch */
} approach;

/* Wherever the first touch is, some patch there faces the mover. False if this face is not that. */
static bool find_approach(const cast *c, approach *a)
{
    const kerf_plane *face = c->face.plane;
    const double outward =
        (kerf_tree_is_negative(c->brush, NULL) ? -1 : 1) / kerf_plane_length(face);
    const vector along = vector_of(c->path.along);
    a->normal = scaled(vector_of(kerf_plane_coefficients(face).normal), outward);
    a->speed = -dot(a->normal, along);
    a->height = kerf_plane_height(face, c->path.from) * outward;
    a->time = a->speed > (c->radius > 0 ? SLIDING * sqrt(dot(along, along)) : 0)
                  ? KERF_MAX(a->height - c->radius, 0) / a->speed
                  : INFINITY;
    return a->time <= c->path.end && a->height >= -c->radius - KERF_ERROR_BOUND;
}

static void try_outline(cast *c, const kerf_outline *outline)
{
    approach a;
    if (!outline || !find_approach(c, &a)) {
        return;
    }
    vector point = plus(centre_at(c, a.time), a.normal, -KERF_MIN(a.height, c->radius));
    if (a.height >= -KERF_ERROR_BOUND && covers(c, outline, point)) {
        touch(c, a.time, point, a.normal);
        return;
    }
    const double speed = sqrt(dot(vector_of(c->path.along), vector_of(c->path.along)));
    /* A sphere that only grazes an edge passes it, unless it comes at the side at a shallow angle.
     * It would then go on sinking into that side. */
    for (uint32_t i = 0; c->radius > 0 && i < outline->edge_count; i++) {
        const kerf_directed_edge edge = kerf_outline_edge(outline, i);
        try_edge(c, corner_of(c, outline, edge.from), corner_of(c, outline, edge.to),
                 a.speed > speed / 16);
    }
}

/* Holds all that the mover can touch between two times, with room for the rounding of corners. */
static kerf_box box_of_path(const cast *c, double first, double last)
{
    enum { ROOM = 512 };
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        const double a = c->path.from[k] + c->path.along[k] * first,
                     b = c->path.from[k] + c->path.along[k] * last;
        box.low[k] =
            (int32_t)fmin(fmax(fmin(a, b) - c->path.reach - ROOM, -KERF_RANGE), KERF_RANGE);
        box.high[k] =
            (int32_t)fmin(fmax(fmax(a, b) + c->path.reach + ROOM, -KERF_RANGE), KERF_RANGE);
    }
    return box;
}

static void try_latest(cast *c)
{
    kerf_patch_scratch *scratch = &c->boundary->scratch[KERF_CALLING_THREAD];
    approach a;
    if (!find_approach(c, &a)) {
        return;
    }
    const kerf_box box =
        box_of_path(c, a.time, fmin((a.height + c->path.reach) / a.speed, c->path.end));
    kerf_outline *outline;
    c->failed |= !kerf_evaluate_latest(scratch, &c->face, &box, &outline);
    try_outline(c, outline);
    kerf_outline_free(&scratch->shard->pool, outline);
}

/* False if some of it on the way is stale. */
static bool try_cached(cast *c, const kerf_patch *patch)
{
    if (!patch->is_split) {
        try_outline(c, patch->flags & KERF_IS_STALE ? NULL : patch->outline);
        return !(patch->flags & KERF_IS_STALE);
    }
    const int first = c->path.along[patch->split->walls[0].axis] < 0;
    bool is_current = true;
    for (int i = 0; i < 2 && is_current; i++) {
        const kerf_tile *half = &patch->split->halves[i ^ first];
        is_current =
            kerf_path_enters(&c->path, &half->box) == INFINITY || try_cached(c, &half->patch);
    }
    return is_current;
}

/* `around` holds all that the mover can touch. */
static void try_convex(cast *c, const kerf_box *around)
{
    const kerf_solid *solid = c->brush->solid;
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    kerf_solid_corner corners[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, corners);
    for (uint32_t i = 0; i < solid->face_count && !c->failed; i++) {
        if (tree && i % KERF_BLOCK_SIZE == 0 &&
            (!kerf_box_overlaps(around, &tree->boxes[i / KERF_BLOCK_SIZE]) ||
             kerf_path_enters(&c->path, &tree->boxes[i / KERF_BLOCK_SIZE]) == INFINITY)) {
            i += KERF_BLOCK_SIZE - 1;
            continue;
        }
        c->face = (kerf_face){c->brush, kerf_solid_plane(solid, i), &skeleton, .index = i};
        c->side = kerf_side_of_face(solid, i);
        if (skeleton.faces[i].count > 0 &&
            !(c->has_cache && try_cached(c, &kerf_surface_patches(c->brush->surface)[i]))) {
            c->face.box = kerf_face_box(solid, &skeleton, i);
            try_latest(c);
        }
    }
}

/* ---- Models ---- */

static void try_whole_triangle(cast *c, const kerf_derived_plane *face)
{
    _Alignas(kerf_outline) char
        memory[sizeof(kerf_outline) + sizeof(float[10]) + sizeof(kerf_plane *[3])] = {0};
    kerf_outline *outline =
        memcpy(memory, &(kerf_outline){NULL, 3, 3, 1, .is_convex = true}, sizeof *outline);
    for (uint32_t i = 0; i < 3; i++) {
        float at[3];
        kerf_fine_round(face->lattice, &face->points[i], c->boundary->brushes->grid, at);
        for (uint32_t k = 0; k < 3; k++) {
            outline->coordinates[3 * k + i] = at[k];
        }
    }
    try_outline(c, outline);
}

/* False if it is stale. */
static bool try_cached_triangle(cast *c, uint32_t triangle)
{
    const kerf_cluster *cluster =
        &kerf_surface_clusters(c->brush->surface)[triangle / KERF_CLUSTER_SIZE];
    bool is_current = !cluster->is_stale;
    for (kerf_surface *own = cluster->surfaces; is_current && own;
         own = kerf_triangle_of(own)->next) {
        is_current =
            kerf_triangle_of(own)->triangle != triangle || try_cached(c, kerf_surface_patches(own));
    }
    if (is_current && cluster->shown & kerf_triangle_bit(triangle)) {
        try_whole_triangle(c, kerf_derived(c->face.plane));
    }
    return is_current;
}

static void try_triangle(cast *c, uint32_t triangle)
{
    const kerf_placement *placement = c->brush->solid->placement;
    const kerf_model *model = placement->model;
    const kerf_model_cluster *own = kerf_cluster_of(model, triangle);
    const uint64_t kinds[2] = {kerf_solids_in(own),
                               kerf_sheets_in(c->boundary->brushes, c->brush, own)};
    if (!((kinds[0] | kinds[1]) & kerf_triangle_bit(triangle))) {
        return;
    }
    kerf_derived_plane plane;
    kerf_place_plane(placement, triangle, &plane);
    c->face = (kerf_face){c->brush, &plane.plane, .index = triangle};
    c->side = model->triangles.items[triangle].side;
    if (c->has_cache && try_cached_triangle(c, triangle)) {
        return;
    }
    const kerf_box box = kerf_triangle_box(model, triangle);
    c->face.box = kerf_box_to_world(placement, &box);
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) {
        c->face.is_sheet = is_sheet;
        if (kinds[is_sheet] & kerf_triangle_bit(triangle)) {
            try_latest(c);
        }
    }
}

/* A time before which the mover touches nothing in a box of the model's. The sphere around a small
 * box gives a far later one than the box does, once that is grown by the mover's radius. */
static double earliest_touch(const cast *c, const kerf_box *own)
{
    const kerf_box box = kerf_box_to_world(c->brush->solid->placement, own);
    const double enters = kerf_path_enters(&c->path, &box);
    const vector along = vector_of(c->path.along);
    if (enters == INFINITY || c->radius == 0 || dot(along, along) == 0) {
        return enters;
    }
    const vector low = {box.low[0], box.low[1], box.low[2]},
                 high = {box.high[0], box.high[1], box.high[2]};
    const vector half = scaled(plus(high, low, -1), 0.5);
    const vector offset = plus(centre_at(c, enters), plus(low, half, 1), -1);
    const double reach = (c->path.reach + sqrt(dot(half, half))) * (1 + 0x1p-20);
    const double closest = -dot(offset, along) / dot(along, along);
    const vector nearest = plus(offset, along, closest);
    const double depth = reach * reach - dot(nearest, nearest);
    return depth < 0 ? INFINITY : enters + KERF_MAX(closest - sqrt(depth / dot(along, along)), 0);
}

/* Goes down the model's hierarchy, into the nearest box first. */
static void try_batch(cast *c, uint32_t level, uint32_t batch)
{
    const kerf_box_batch *boxes = kerf_model_batch(c->brush->solid->placement->model, level, batch);
    double times[KERF_SIMD_WIDTH];
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        const kerf_box box = kerf_box_in_batch(boxes, i);
        times[i] = box.low[0] <= box.high[0] ? earliest_touch(c, &box) : INFINITY;
    }
    while (!c->failed) {
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < KERF_SIMD_WIDTH; i++) {
            nearest = times[i] < times[nearest] ? i : nearest;
        }
        if (times[nearest] > c->path.end) {
            return;
        }
        times[nearest] = INFINITY;
        const uint32_t item = batch * KERF_SIMD_WIDTH + nearest;
        if (level > 0) {
            try_batch(c, level - 1, item);
        } else {
            try_triangle(c, item);
        }
    }
}

static bool try_brush(void *user, void *item)
{
    cast *c = user;
    const kerf_tree_node *brush = c->brush = item;
    kerf_box box = box_of_path(c, 0, c->path.end);
    kerf_box_confine(&box, &brush->box);
    c->has_cache = kerf_is_cache_valid_in(c->boundary, &box);
    if (!(brush->views & KERF_LATEST) || (c->has_cache && !brush->surface)) {
        return true;
    }
    if (brush->is_model) {
        try_batch(c, brush->solid->placement->model->level_count - 1, 0);
    } else {
        try_convex(c, &box);
    }
    return !c->failed;
}

KERF_NOT_INLINED kerf_status kerf_query_sweep(kerf_boundary *boundary, kerf_classifier *classifier,
                                              const double from[3], const double to[3],
                                              double radius, kerf_hit *hit)
{
    if (!from || !to || !hit || radius < 0) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(from, 3) || !kerf_all_finite(to, 3) || !isfinite(radius)) {
        return KERF_NOT_FINITE;
    }
    uint32_t grid = boundary->brushes->grid.steps;
    cast c = {boundary,      classifier,       grid, {.reach = radius * grid + 1, .end = 1},
              radius * grid, .hit.fraction = 1};
    double farthest = c.radius;
    for (int k = 0; k < 3; k++) {
        c.path.from[k] = from[k] * grid;
        c.path.along[k] = to[k] * grid - c.path.from[k];
        farthest = fmax(farthest, fmax(fabs(c.path.from[k]), fabs(to[k] * grid) * 0x1p-60));
    }
    /* From any further out, doubles could not tell one step from the next. */
    if (farthest > 0x1p50) {
        return KERF_OUT_OF_RANGE;
    }
    kerf_brushes *brushes = boundary->brushes;
    if (!kerf_provide_index(brushes) ||
        !kerf_index_follow(&brushes->index, &c.path, try_brush, &c) ||
        (kerf_may_reactivate(brushes) &&
         !kerf_index_follow(&brushes->redundant, &c.path, try_brush, &c))) {
        return KERF_NO_MEMORY;
    }
    *hit = c.hit;
    return KERF_OK;
}
