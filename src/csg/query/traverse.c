/* The broad phase of every query about the surface.
 *
 * The index gives the brushes along the path, nearest first, and a model's own hierarchy does the
 * same for its triangles. The query is asked about each face's plane, and is then shown that face's
 * outlines, tile by tile.
 *
 * Where the patch cache lags behind the edits, the traversal evaluates for itself just the part of
 * each face that the shape passes. So it writes nothing that other threads read, and it does not
 * undo the budget of an update that is under way. */
#include "csg/query/traverse.h"

#include "csg/boundary/clusters.h"

/* Holds all that the shape can touch between two times, with room for the rounding of corners. */
static kerf_box box_of_path(const kerf_traversal *t, double first, double last)
{
    enum { ROOM = 512 };
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        const double a = t->path.from[k] + t->path.along[k] * first,
                     b = t->path.from[k] + t->path.along[k] * last;
        box.low[k] =
            (int32_t)fmin(fmax(fmin(a, b) - t->path.reach[k] - ROOM, -KERF_RANGE), KERF_RANGE);
        box.high[k] =
            (int32_t)fmin(fmax(fmax(a, b) + t->path.reach[k] + ROOM, -KERF_RANGE), KERF_RANGE);
    }
    return box;
}

static bool meets_face(kerf_traversal *t, double times[2])
{
    const kerf_plane *plane = t->face.plane;
    const double outward =
        (kerf_tree_is_negative(t->brush, NULL) ? -1 : 1) / kerf_plane_length(plane);
    t->normal = scaled(vector_of(kerf_plane_coefficients(plane).normal), outward);
    t->height = kerf_plane_height(plane, t->path.from) * outward;
    times[0] = 0;
    times[1] = t->path.end;
    return t->meets_plane(t, times);
}

static void try_latest(kerf_traversal *t, const double times[2])
{
    t->scratch = t->scratch ? t->scratch : kerf_take_scratch(t->queries);
    const kerf_box box = box_of_path(t, times[0], times[1]);
    kerf_outline *outline = NULL;
    t->failed |= !t->scratch || !kerf_evaluate_latest(&t->scratch->patch, &t->face, &box, &outline);
    if (outline) {
        t->visit(t, outline);
        kerf_outline_free(&t->scratch->shard.pool, outline);
    }
}

static bool shows_nothing(const kerf_patch *patch)
{
    return !patch->is_split && !(patch->flags & KERF_IS_STALE) && !patch->outline;
}

/* False if some of it on the way is stale. */
static bool try_cached(kerf_traversal *t, const kerf_patch *patch)
{
    if (!patch->is_split) {
        if (!(patch->flags & KERF_IS_STALE) && patch->outline) {
            t->visit(t, patch->outline);
        }
        return !(patch->flags & KERF_IS_STALE);
    }
    const int first = t->path.along[patch->split->walls[0].axis] < 0;
    bool is_current = true;
    for (int i = 0; i < 2 && is_current; i++) {
        const kerf_tile *half = &patch->split->halves[i ^ first];
        is_current =
            kerf_path_enters(&t->path, &half->box) == INFINITY || try_cached(t, &half->patch);
    }
    return is_current;
}

/* `around` holds all that the shape can touch. */
static void try_convex(kerf_traversal *t, const kerf_box *around)
{
    const kerf_solid *solid = t->brush->solid;
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    kerf_solid_corner corners[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, corners);
    for (uint32_t i = 0; i < solid->face_count && !t->failed; i++) {
        if (tree && i % KERF_BLOCK_SIZE == 0 &&
            (!kerf_box_overlaps(around, &tree->boxes[i / KERF_BLOCK_SIZE]) ||
             kerf_path_enters(&t->path, &tree->boxes[i / KERF_BLOCK_SIZE]) == INFINITY)) {
            i += KERF_BLOCK_SIZE - 1;
            continue;
        }
        const kerf_patch *patch = t->has_cache ? &kerf_surface_patches(t->brush->surface)[i] : NULL;
        if (skeleton.faces[i].count == 0 || (patch && shows_nothing(patch))) {
            continue;
        }
        double times[2];
        t->face = (kerf_face){t->brush, kerf_solid_plane(solid, i), &skeleton, .index = i};
        t->side = kerf_side_of_face(solid, i);
        if (meets_face(t, times) && !(patch && try_cached(t, patch))) {
            t->face.box = kerf_face_box(solid, &skeleton, i);
            try_latest(t, times);
        }
    }
}

/* ---- Models ---- */

static void try_whole_triangle(kerf_traversal *t, const kerf_derived_plane *face)
{
    _Alignas(kerf_outline) char
        memory[sizeof(kerf_outline) + sizeof(float[10]) + sizeof(kerf_plane *[3])] = {0};
    kerf_outline *outline =
        memcpy(memory, &(kerf_outline){NULL, 3, 3, 1, .is_convex = true}, sizeof *outline);
    for (uint32_t i = 0; i < 3; i++) {
        float at[3];
        kerf_fine_round(face->lattice, &face->points[i], t->queries->boundary->brushes->grid, at);
        for (uint32_t k = 0; k < 3; k++) {
            outline->coordinates[3 * k + i] = at[k];
        }
    }
    t->visit(t, outline);
}

/* False if it is stale. `is_sheet` says what it is if it shows whole. */
static bool try_cached_triangle(kerf_traversal *t, uint32_t triangle, bool is_sheet)
{
    const kerf_cluster *cluster =
        &kerf_surface_clusters(t->brush->surface)[triangle / KERF_CLUSTER_SIZE];
    bool is_current = !cluster->is_stale;
    for (kerf_surface *own = cluster->surfaces; is_current && own;
         own = kerf_triangle_of(own)->next) {
        t->face.is_sheet = kerf_is_sheet(own);
        is_current =
            kerf_triangle_of(own)->triangle != triangle || try_cached(t, kerf_surface_patches(own));
    }
    if (is_current && cluster->shown & kerf_triangle_bit(triangle)) {
        t->face.is_sheet = is_sheet;
        try_whole_triangle(t, kerf_derived(t->face.plane));
    }
    return is_current;
}

static void try_triangle(kerf_traversal *t, uint32_t triangle)
{
    const kerf_placement *placement = t->brush->solid->placement;
    const kerf_model *model = placement->model;
    const kerf_model_cluster *own = kerf_cluster_of(model, triangle);
    const uint64_t kinds[2] = {kerf_solids_in(own),
                               kerf_sheets_in(t->queries->boundary->brushes, t->brush, own)};
    if (!((kinds[0] | kinds[1]) & kerf_triangle_bit(triangle))) {
        return;
    }
    kerf_derived_plane plane;
    kerf_place_plane(placement, triangle, &plane);
    t->face = (kerf_face){t->brush, &plane.plane, .index = triangle};
    t->side = model->triangles.items[triangle].side;
    double times[2];
    if (!meets_face(t, times) ||
        (t->has_cache &&
         try_cached_triangle(t, triangle, !(kinds[0] & kerf_triangle_bit(triangle))))) {
        return;
    }
    const kerf_box box = kerf_triangle_box(model, triangle);
    t->face.box = kerf_box_to_world(placement, &box);
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) {
        t->face.is_sheet = is_sheet;
        if (kinds[is_sheet] & kerf_triangle_bit(triangle)) {
            try_latest(t, times);
        }
    }
}

/* A time before which the shape touches nothing in a box of the model's. The sphere around a small
 * box gives a far later one than the box does, once that is grown by the shape's reach. */
static double earliest_touch(const kerf_traversal *t, const kerf_box *own)
{
    const kerf_box box = kerf_box_to_world(t->brush->solid->placement, own);
    const double enters = kerf_path_enters(&t->path, &box);
    const vector along = vector_of(t->path.along);
    if (enters == INFINITY || (t->shape.radius == 0 && t->shape.axis_count == 0) ||
        dot(along, along) == 0) {
        return enters;
    }
    const vector low = {box.low[0], box.low[1], box.low[2]},
                 high = {box.high[0], box.high[1], box.high[2]};
    const vector half = scaled(minus(high, low), 0.5);
    const vector offset = minus(plus(t->shape.centre, along, enters), plus(low, half, 1));
    const double reach = (kerf_outer_radius(&t->shape) + 1 + length_of(half)) * (1 + 0x1p-20);
    const double closest = -dot(offset, along) / dot(along, along);
    const vector nearest = plus(offset, along, closest);
    const double depth = reach * reach - dot(nearest, nearest);
    return depth < 0 ? INFINITY : enters + KERF_MAX(closest - sqrt(depth / dot(along, along)), 0);
}

/* Goes down the model's hierarchy, into the nearest box first. */
static void try_batch(kerf_traversal *t, uint32_t level, uint32_t batch)
{
    const kerf_box_batch *boxes = kerf_model_batch(t->brush->solid->placement->model, level, batch);
    double times[KERF_SIMD_WIDTH];
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        const kerf_box box = kerf_box_in_batch(boxes, i);
        times[i] = box.low[0] <= box.high[0] ? earliest_touch(t, &box) : INFINITY;
    }
    while (!t->failed) {
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < KERF_SIMD_WIDTH; i++) {
            nearest = times[i] < times[nearest] ? i : nearest;
        }
        if (times[nearest] > t->path.end) {
            return;
        }
        times[nearest] = INFINITY;
        const uint32_t item = batch * KERF_SIMD_WIDTH + nearest;
        if (level > 0) {
            try_batch(t, level - 1, item);
        } else {
            try_triangle(t, item);
        }
    }
}

static bool try_brush(void *user, void *item)
{
    kerf_traversal *t = user;
    const kerf_tree_node *brush = t->brush = item;
    kerf_box box = box_of_path(t, 0, t->path.end);
    kerf_box_confine(&box, &brush->box);
    t->has_cache = kerf_is_cache_valid_in(t->queries->boundary, &box);
    if (!(brush->views & KERF_LATEST) || (t->has_cache && !brush->surface)) {
        return true;
    }
    if (brush->is_model) {
        try_batch(t, brush->solid->placement->model->level_count - 1, 0);
    } else {
        try_convex(t, &box);
    }
    return !t->failed;
}

static void set_reach(kerf_traversal *t)
{
    static const vector axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int k = 0; k < 3; k++) {
        t->path.reach[k] = kerf_convex_extent(&t->shape, axes[k]) + 1;
    }
}

kerf_status kerf_traversal_start(kerf_traversal *traversal, kerf_queries *queries,
                                 const kerf_convex *shape, vector to)
{
    kerf_traversal *t = traversal;
    const double grid = t->grid = queries->boundary->brushes->grid.steps;
    t->queries = queries;
    t->failed = false;
    t->scratch = NULL;
    t->shape = kerf_convex_at(shape, scaled(shape->centre, grid));
    t->shape.radius *= grid;
    store_vector(t->shape.halves, scaled(vector_of(shape->halves), grid));
    if (largest_part(t->shape.centre) > KERF_FARTHEST_QUERY ||
        t->shape.radius > KERF_FARTHEST_QUERY ||
        largest_part(vector_of(t->shape.halves)) > KERF_FARTHEST_QUERY ||
        largest_part(to) * grid * 0x1p-60 > KERF_FARTHEST_QUERY) {
        return KERF_OUT_OF_RANGE;
    }
    store_vector(t->path.from, t->shape.centre);
    store_vector(t->path.along, minus(scaled(to, grid), t->shape.centre));
    t->path.end = 1;
    set_reach(t);
    return KERF_OK;
}

void kerf_traversal_resize(kerf_traversal *traversal, double radius)
{
    KERF_ASSERT(traversal->shape.axis_count == 0);
    traversal->shape.radius = radius;
    set_reach(traversal);
}

kerf_status kerf_traverse(kerf_traversal *traversal, kerf_meets_plane *meets_plane,
                          kerf_outline_visitor *visit)
{
    kerf_traversal *t = traversal;
    kerf_brushes *brushes = t->queries->boundary->brushes;
    t->meets_plane = meets_plane;
    t->visit = visit;
    const bool ok = kerf_provide_index(brushes) &&
                    kerf_index_follow(&brushes->index, &t->path, try_brush, t) &&
                    (!kerf_may_reactivate(brushes) ||
                     kerf_index_follow(&brushes->redundant, &t->path, try_brush, t));
    kerf_give_scratch(t->scratch);
    t->scratch = NULL;
    return ok ? KERF_OK : KERF_NO_MEMORY;
}
