/* A brush's footprint is its bounding box, unless it or the face's own brush is long and turned.
 * Then the face is clipped by it, in doubles, and it counts only where the middle of that lies. A
 * large model counts as many small brushes, so that a cut beside a statue does not slice all of it.
 */
#include "csg/boundary/tiles.h"

#include "base/vector.h"
#include "csg/model/region.h"

enum {
    MOST_CORNERS = 16,  /* of a face, that are clipped */
    MANY_BRUSHES = 1024 /* with more than this, one job halves a patch only once */
};

/* ---- Polygons in doubles ---- */

typedef struct polygon {
    double at[MOST_CORNERS + 8][3];
    uint32_t count;
} polygon;

/* Of a face with more corners than fit, it takes some that are evenly spread. */
static void start_polygon(polygon *p, const kerf_face *face)
{
    if (!face->skeleton) {
        const kerf_derived_plane *triangle = kerf_derived(face->plane);
        for (p->count = 0; p->count < 3; p->count++) {
            kerf_fine_to_steps(triangle->lattice, &triangle->points[p->count], p->at[p->count]);
        }
        return;
    }
    const kerf_range ring = face->skeleton->faces[face->index];
    p->count = KERF_MIN(ring.count, MOST_CORNERS);
    for (uint32_t i = 0; i < p->count; i++) {
        const uint32_t edge = ring.count > MOST_CORNERS ? i * ring.count / MOST_CORNERS : i;
        memcpy(p->at[i],
               face->skeleton->corners[face->skeleton->edges[ring.first + edge].corner].at,
               sizeof p->at[i]);
    }
}

/* Sutherland-Hodgman clipping: keeps where the height, times `sign`, is at most `limit`. */
static void clip(polygon *p, const double axis[3], double sign, double limit)
{
    double heights[KERF_COUNT_OF(p->at)];
    bool is_cut = false;
    for (uint32_t i = 0; i < p->count; i++) {
        heights[i] = sign * dot3(axis, p->at[i]) - limit;
        is_cut |= heights[i] > 0;
    }
    if (!is_cut) {
        return;
    }
    double kept[KERF_COUNT_OF(p->at)][3];
    uint32_t count = 0;
    for (uint32_t i = 0, last = p->count - 1; i < p->count && count + 2 <= KERF_COUNT_OF(kept);
         last = i++) {
        if ((heights[i] > 0) != (heights[last] > 0)) {
            const double share = heights[last] / (heights[last] - heights[i]);
            for (int k = 0; k < 3; k++) {
                kept[count][k] = p->at[last][k] + (p->at[i][k] - p->at[last][k]) * share;
            }
            count++;
        }
        if (heights[i] <= 0) {
            memcpy(kept[count++], p->at[i], sizeof *kept);
        }
    }
    memcpy(p->at, kept, count * sizeof *kept);
    p->count = count;
}

static void clip_to_box(polygon *p, const kerf_oriented_box *box)
{
    for (int i = 0; i < 3; i++) {
        const double middle = dot3(box->axes[i], box->centre);
        clip(p, box->axes[i], 1, box->halves[i] + middle);
        clip(p, box->axes[i], -1, box->halves[i] - middle);
    }
}

static kerf_box box_of_polygon(const polygon *p)
{
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < p->count; i++) {
        kerf_box_add_point(&box, p->at[i], 0);
    }
    return box;
}

/* ---- Counting ---- */

/* `extent` gets a box around what the brush covers of the face, and `middle` one point of that. */
static bool clip_footprint(const kerf_face *face, const kerf_tree_node *brush, kerf_box *extent,
                           kerf_box *middle)
{
    polygon p;
    start_polygon(&p, face);
    if (brush->is_loose) {
        clip_to_box(&p, kerf_oriented_of(brush));
    } else {
        const kerf_oriented_box plain = kerf_oriented_from_box(&brush->box);
        clip_to_box(&p, &plain);
    }
    if (p.count == 0) {
        return false;
    }
    double mean[3] = {0};
    for (uint32_t i = 0; i < 3 * p.count; i++) {
        mean[i % 3] += p.at[i / 3][i % 3];
    }
    *extent = box_of_polygon(&p);
    *middle = (kerf_box){{0}, {0}};
    for (int k = 0; k < 3;
         k++) { /* the clipped polygon may stick out of the brush's box a little */
        const int32_t at = (int32_t)kerf_nearest(mean[k] / p.count);
        middle->low[k] = middle->high[k] =
            KERF_MIN(KERF_MAX(at, brush->box.low[k]), brush->box.high[k]);
        if (fabs((double)at - middle->low[k]) > KERF_BOX_ROOM) {
            return false;
        }
    }
    return true;
}

bool kerf_find_footprint(const kerf_face *face, const kerf_tree_node *brush,
                         kerf_footprint *footprint)
{
    if (!kerf_box_overlaps(&face->box, &brush->box)) {
        return false;
    }
    kerf_box extent = footprint->box = brush->box;
    if (brush->is_loose || face->brush->is_loose
            ? !clip_footprint(face, brush, &extent, &footprint->box)
            : !face->plane->is_axial && !kerf_box_may_touch(&brush->box, face->plane)) {
        return false;
    }
    const kerf_axes axes = kerf_plane_axes(face->plane);
    footprint->extents[0] = (uint32_t)kerf_box_extent(&extent, axes.u);
    footprint->extents[1] = (uint32_t)kerf_box_extent(&extent, axes.v);
    footprint->placement =
        brush->is_model && !face->brush->is_loose ? brush->solid->placement : NULL;
    return true;
}

/* A brush is small beside a patch along an axis if it spans under half of it. */
typedef struct limits {
    uint32_t extents[2];
} limits;

static limits limits_of(const kerf_face *face, const kerf_box *box)
{
    const kerf_axes axes = kerf_plane_axes(face->plane);
    return (limits){{(uint32_t)((kerf_box_extent(box, axes.u) + 1) / 2),
                     (uint32_t)((kerf_box_extent(box, axes.v) + 1) / 2)}};
}

/* Its parts are the nodes of its hierarchy above the clusters. It stops once a split is certain. */
KERF_NOT_INLINED static void count_parts(const kerf_face *face, const kerf_box *box,
                                         const kerf_placement *placement, uint32_t counts[2])
{
    enum { LEVEL = KERF_CLUSTER_LEVEL + 1 };
    if (placement->model->level_count <= LEVEL + 1) {
        return;
    }
    const kerf_box own_box = kerf_box_to_model(placement, box);
    const kerf_axes axes = kerf_plane_axes(face->plane);
    uint32_t own[2] = {0, 0};
    kerf_region region;
    kerf_model_search search;
    kerf_region_start(&region, placement, face->plane);
    kerf_search_start_with(&search, placement->model, &own_box, LEVEL, kerf_region_may_meet_box,
                           &region);
    for (uint32_t i; KERF_MIN(own[0], own[1]) <= KERF_SPLIT_THRESHOLD &&
                     (i = kerf_search_next(&search)) != KERF_NONE;) {
        const kerf_box part = kerf_model_box(placement->model, LEVEL, i);
        const kerf_box placed = kerf_box_to_world(placement, &part);
        if (kerf_box_overlaps(box, &placed) && kerf_box_may_touch(&placed, face->plane)) {
            own[0] += kerf_is_small(&placed, box, axes.u);
            own[1] += kerf_is_small(&placed, box, axes.v);
        }
    }
    counts[0] += own[0];
    counts[1] += own[1];
}

static inline void count_small(const kerf_face *face, const kerf_box *box, limits l,
                               const kerf_footprint *footprint, uint32_t counts[2])
{
    counts[0] += footprint->extents[0] < l.extents[0];
    counts[1] += footprint->extents[1] < l.extents[1];
    if (footprint->placement) {
        count_parts(face, box, footprint->placement, counts);
    }
}

void kerf_count_small(const kerf_face *face, const kerf_box *box, const kerf_footprint *footprint,
                      uint32_t counts[2])
{
    if (kerf_box_overlaps(box, &footprint->box)) {
        count_small(face, box, limits_of(face, box), footprint, counts);
    }
}

int kerf_wanted_split(const kerf_face *face, const kerf_box *box, const uint8_t counts[2])
{
    if (counts[0] <= KERF_SPLIT_THRESHOLD || counts[1] <= KERF_SPLIT_THRESHOLD) {
        return counts[0] > KERF_SPLIT_THRESHOLD ? 0 : counts[1] > KERF_SPLIT_THRESHOLD ? 1 : -1;
    }
    const kerf_axes axes = kerf_plane_axes(face->plane);
    return kerf_box_extent(box, axes.v) > kerf_box_extent(box, axes.u);
}

void kerf_tiler_release(kerf_tiler *tiler)
{
    KERF_RELEASE(tiler->pool->allocator, &tiler->brushes);
    KERF_RELEASE(tiler->pool->allocator, &tiler->footprints);
}

bool kerf_list_small(kerf_tiler *tiler, const kerf_brushes *brushes, const kerf_tree_node *owner,
                     const kerf_box *box, const kerf_pointer_array *active)
{
    kerf_pointer_array *small = &tiler->brushes;
    if (!active || kerf_has_small_redundant(brushes, box) ||
        (brushes->redundant.root && owner->is_loose)) {
        const kerf_sought sought = {box, true, kerf_oriented_of(owner)};
        active = kerf_find_brushes(brushes, KERF_SNAPSHOT, &sought, small) ? small : NULL;
    }
    if (!active || !KERF_RESERVE(brushes->allocator, small, active->count)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0, count = active->count; i < count; i++) {
        kerf_tree_node *brush = small->items[kept] = active->items[i];
        kept += kerf_may_count_as_small(brush, owner);
    }
    small->count = kept;
    return true;
}

static void set_counts(kerf_patch *patch, const uint32_t counts[2])
{
    patch->small_counts[0] = (uint8_t)KERF_MIN(counts[0], UINT8_MAX);
    patch->small_counts[1] = (uint8_t)KERF_MIN(counts[1], UINT8_MAX);
    patch->flags &= (uint8_t)~KERF_NEEDS_COUNTING;
}

/* It keeps the footprints for the tiles, unless there are very many. */
bool kerf_count_patch(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                      kerf_patch *patch)
{
    const uint32_t count = face->is_never_tiled ? 0 : tiler->brushes.count;
    const bool keeps = count <= MANY_BRUSHES;
    const limits l = limits_of(face, box);
    uint32_t counts[2] = {0, 0};
    tiler->footprints.count = 0;
    if (!KERF_RESERVE(tiler->pool->allocator, &tiler->footprints, keeps ? count + 1 : 1)) {
        return false;
    }
    for (uint32_t i = 0; i < count && (keeps || KERF_MIN(counts[0], counts[1]) < UINT8_MAX); i++) {
        kerf_footprint *footprint = &tiler->footprints.items[tiler->footprints.count];
        if (kerf_find_footprint(face, tiler->brushes.items[i], footprint) &&
            kerf_box_overlaps(box, &footprint->box)) {
            count_small(face, box, l, footprint, counts);
            tiler->footprints.count += keeps;
        }
    }
    set_counts(patch, counts);
    return true;
}

/* ---- Halving ---- */

/* Half of a slanted face also spans less along its normal's axis. */
static void fit_to_face(kerf_box *box, const kerf_plane *face, kerf_axes axes)
{
    int w = 3 - axes.u - axes.v;
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        double at[3] = {0};
        at[axes.u] = (i & 1 ? box->high : box->low)[axes.u];
        at[axes.v] = (i & 2 ? box->high : box->low)[axes.v];
        double depth = -kerf_plane_height(face, at) / face->normal[w];
        low = KERF_MIN(low, depth);
        high = KERF_MAX(high, depth);
    }
    double old_low = box->low[w], old_high = box->high[w];
    box->low[w] = (int32_t)KERF_MIN(KERF_MAX(low - 2, old_low), old_high);
    box->high[w] = (int32_t)KERF_MAX(KERF_MIN(high + 2, old_high), old_low);
}

/* Half of a long face that is turned spans less along the other axis too. */
static void fit_to_polygon(kerf_box *box, const kerf_face *face, int axis)
{
    if (!face->skeleton || face->skeleton->faces[face->index].count > MOST_CORNERS) {
        return;
    }
    const kerf_oriented_box plain = kerf_oriented_from_box(box);
    polygon p;
    start_polygon(&p, face);
    clip_to_box(&p, &plain);
    if (p.count > 0) {
        kerf_box fitted = box_of_polygon(&p);
        fitted.low[axis] = box->low[axis];
        fitted.high[axis] = box->high[axis];
        kerf_box_confine(box, &fitted);
    }
}

static void halve(kerf_split *split, const kerf_face *face, const kerf_box *box, int along)
{
    const kerf_axes axes = kerf_plane_axes(face->plane);
    const int axis = along ? axes.v : axes.u;
    const int32_t middle = kerf_box_middle(box, axis);
    const kerf_tile half = {{.flags = KERF_IS_STALE | KERF_NEEDS_COUNTING}, *box};
    *split = (kerf_split){{half, half}, {kerf_plane_across(axis, middle)}, along, NULL};
    split->walls[1] = kerf_plane_reversed(&split->walls[0]);
    split->halves[0].box.high[axis] = split->halves[1].box.low[axis] = middle;
    for (int i = 0; i < 2 && face->brush->is_loose; i++) {
        fit_to_polygon(&split->halves[i].box, face, axis);
    }
    for (int i = 0; i < 2 && !face->plane->is_axial; i++) {
        fit_to_face(&split->halves[i].box, face->plane, axes);
    }
}

static uint32_t tile_from(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                          kerf_patch *patch, uint32_t first);

/* The parent's footprints are those from `first` on, and are as they were afterwards. */
static uint32_t tile_half(kerf_tiler *tiler, const kerf_face *face, kerf_tile *half, uint32_t first)
{
    kerf_footprint_array *footprints = &tiler->footprints;
    const uint32_t end = footprints->count;
    if (!KERF_RESERVE(tiler->pool->allocator, footprints, (size_t)end + (end - first) + 1)) {
        return 0;
    }
    const limits l = limits_of(face, &half->box);
    uint32_t counts[2] = {0, 0};
    for (const kerf_footprint *it = footprints->items + first; it < footprints->items + end; it++) {
        if (kerf_box_overlaps(&it->box, &half->box)) {
            count_small(face, &half->box, l, it, counts);
            footprints->items[footprints->count++] = *it;
        }
    }
    set_counts(&half->patch, counts);
    const uint32_t tiles = tile_from(tiler, face, &half->box, &half->patch, end);
    footprints->count = end;
    return tiles;
}

/* `first` is KERF_NONE if the footprints were not kept. */
static uint32_t tile_from(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                          kerf_patch *patch, uint32_t first)
{
    KERF_ASSERT(!patch->outline);
    const int along = kerf_wanted_split(face, box, patch->small_counts);
    kerf_split *split = along < 0 ? NULL : kerf_pool_take(tiler->pool, sizeof *split);
    if (!split) {
        return along < 0;
    }
    halve(split, face, box, along);
    patch->split = split;
    patch->is_split = true;
    patch->flags &= (uint8_t) ~(KERF_IS_STALE | KERF_NEEDS_STITCHING);
    if (first == KERF_NONE) {
        return 2;
    }
    const uint32_t low = tile_half(tiler, face, &split->halves[0], first);
    const uint32_t high = low > 0 ? tile_half(tiler, face, &split->halves[1], first) : 0;
    return high > 0 ? low + high : 0;
}

uint32_t kerf_tile_patch(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                         kerf_patch *patch)
{
    return tile_from(tiler, face, box, patch, tiler->brushes.count <= MANY_BRUSHES ? 0 : KERF_NONE);
}

void kerf_tile_walls(const kerf_patch *face, const kerf_tile *tile, const kerf_plane *walls[4])
{
    walls[0] = walls[1] = walls[2] = walls[3] = NULL;
    for (const kerf_patch *patch = face; patch != &tile->patch;) {
        const kerf_split *split = patch->split;
        KERF_ASSERT(patch->is_split);
        int half = tile->box.low[split->walls->axis] >= split->walls[0].offset;
        walls[2 * split->along + half] = &split->walls[half];
        patch = &split->halves[half].patch;
    }
}
