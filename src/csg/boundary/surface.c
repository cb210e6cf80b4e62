/* Tiles a side with a k-d tree, so that a small cut in a large floor rebuilds only a small part of
 * it.
 *
 * A patch is halved at its midpoint for as long as too many small brushes touch it. The tiles
 * therefore depend only on which brushes there are, and not on the order in which they came. A
 * large model counts as many small brushes, so that a cut beside a statue does not slice all of it.
 */
#include "csg/boundary/surface.h"

#include "csg/model/region.h"

enum { SPLIT_THRESHOLD = 12 }; /* more small brushes than this halve a patch */

static kerf_box side_box(const kerf_solid *solid, uint32_t side)
{
    kerf_box box = kerf_box_empty();
    const kerf_solid_edge *ring = solid->edges + solid->faces[side].first;
    for (uint32_t i = 0; i < solid->faces[side].count; i++) {
        const kerf_solid_corner *corner = &solid->corners[ring[i].corner];
        kerf_box_add_point(&box, corner->at, corner->integer_axes);
    }
    /* So that whatever touches a patch is found among what touches its brush. */
    for (int k = 0; k < 4; k++) {
        box.low[k] = KERF_MAX(box.low[k], solid->box.low[k]);
        box.high[k] = KERF_MIN(box.high[k], solid->box.high[k]);
    }
    return box;
}

static kerf_surface *create_for_model(kerf_pool *pool, const kerf_tree_node *brush)
{
    const kerf_surface head = {brush, .shown_count = 1,
                               .cluster_count = brush->solid->placement->model->clusters.count,
                               .kind = KERF_OF_MODEL};
    kerf_surface *surface = kerf_pool_take(pool, kerf_surface_bytes(&head));
    if (surface) {
        *surface = head;
        for (uint32_t i = 0; i < head.cluster_count; i++) {
            kerf_surface_clusters(surface)[i] = (kerf_cluster){
                {.is_cluster = true}, i * KERF_CLUSTER_SIZE, .stale_box = kerf_box_empty()};
        }
    }
    return surface;
}

kerf_surface *kerf_triangle_surface_create(kerf_pool *pool, const kerf_tree_node *brush,
                                           uint32_t triangle, const kerf_box *box)
{
    const kerf_placement *placement = brush->solid->placement;
    const kerf_surface head = {brush, .side_count = 1, .triangle = triangle,
                               .kind = KERF_OF_TRIANGLE};
    kerf_surface *surface = kerf_pool_take(pool, kerf_surface_bytes(&head));
    if (surface) {
        kerf_spanned_plane *plane = (kerf_spanned_plane *)(surface->sides + 1);
        kerf_place_plane(placement, triangle, plane);
        *surface = head;
        surface->planes = &plane->plane;
        surface->sides[0] = (kerf_patch){.box = *box};
    }
    return surface;
}

kerf_surface *kerf_surface_create(kerf_pool *pool, const kerf_tree_node *brush)
{
    if (brush->solid->placement) {
        return create_for_model(pool, brush);
    }
    uint32_t count = brush->solid->side_count;
    kerf_surface *surface = kerf_pool_take(pool, kerf_convex_surface_bytes(count));
    if (surface) {
        static const kerf_patch blank;
        *surface = (kerf_surface){brush, brush->solid->planes, .side_count = count};
        for (uint32_t i = 0; i < count; i++) {
            surface->sides[i] = blank;
            surface->sides[i].box = side_box(brush->solid, i);
            surface->sides[i].side = (uint16_t)i;
        }
    }
    return surface;
}

void kerf_keep_small(kerf_pointer_array *brushes, const kerf_tree_node *owner)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < brushes->count; i++) {
        kerf_tree_node *brush = brushes->items[i];
        brushes->items[kept] = brush;
        kept += kerf_may_count_as_small(brush, owner);
    }
    brushes->count = kept;
}

static uint32_t small_axes(const kerf_patch *patch, const kerf_plane *face, kerf_axes axes,
                           const kerf_box *box)
{
    if (!kerf_box_overlaps(&patch->box, box)) {
        return 0;
    }
    uint32_t small_along = kerf_is_small(box, &patch->box, axes.u) |
                           (uint32_t)kerf_is_small(box, &patch->box, axes.v) << 1;
    return small_along && (face->is_axial || kerf_box_may_touch(box, face)) ? small_along : 0;
}

static void add_counts(uint32_t counts[2], uint32_t small_along)
{
    counts[0] += small_along & 1;
    counts[1] += small_along >> 1;
}

/* Its parts are the nodes of its hierarchy above the clusters. It stops once a split is certain. */
KERF_NOT_INLINED static void count_parts(const kerf_patch *patch, const kerf_plane *face,
                                         const kerf_placement *placement, uint32_t counts[2])
{
    enum { LEVEL = KERF_CLUSTER_LEVEL + 1 };
    if (placement->model->level_count <= LEVEL + 1) {
        return;
    }
    const kerf_box box = kerf_box_to_model(placement, &patch->box);
    uint32_t own[2] = {0, 0};
    kerf_region region;
    kerf_model_search search;
    kerf_region_start(&region, placement, face);
    kerf_search_start_with(&search, placement->model, &box, LEVEL, kerf_region_may_meet_box,
                           &region);
    for (uint32_t i; KERF_MIN(own[0], own[1]) <= SPLIT_THRESHOLD &&
                     (i = kerf_search_next(&search)) != KERF_NONE;) {
        const kerf_box part = kerf_model_box(placement->model, LEVEL, i);
        const kerf_box placed = kerf_box_to_world(placement, &part);
        add_counts(own, small_axes(patch, face, kerf_plane_axes(face), &placed));
    }
    counts[0] += own[0];
    counts[1] += own[1];
}

static void count_small(const kerf_patch *patch, const kerf_plane *face, kerf_axes axes,
                        const kerf_tree_node *brush, uint32_t counts[2])
{
    add_counts(counts, small_axes(patch, face, axes, &brush->box));
    if (brush->is_model && kerf_box_overlaps(&patch->box, &brush->box)) {
        count_parts(patch, face, brush->solid->placement, counts);
    }
}

void kerf_count_small(const kerf_patch *patch, const kerf_plane *face, const kerf_tree_node *brush,
                      uint32_t counts[2])
{
    count_small(patch, face, kerf_plane_axes(face), brush, counts);
}

int kerf_wanted_split(const kerf_patch *patch, const kerf_plane *face)
{
    if (patch->small_counts[0] <= SPLIT_THRESHOLD || patch->small_counts[1] <= SPLIT_THRESHOLD) {
        return patch->small_counts[0] > SPLIT_THRESHOLD   ? 0
               : patch->small_counts[1] > SPLIT_THRESHOLD ? 1
                                                          : -1;
    }
    kerf_axes axes = kerf_plane_axes(face);
    return kerf_box_extent(&patch->box, axes.v) > kerf_box_extent(&patch->box, axes.u);
}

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

static void halve(kerf_split *split, const kerf_patch *patch, const kerf_plane *face, int along)
{
    kerf_axes axes = kerf_plane_axes(face);
    int axis = along ? axes.v : axes.u;
    int32_t middle = kerf_box_middle(&patch->box, axis);
    kerf_patch half = {patch->box, .side = patch->side};
    *split = (kerf_split){{half, half}, {kerf_plane_across(axis, middle)}, along, NULL};
    split->walls[1] = kerf_plane_reversed(&split->walls[0]);
    split->halves[0].box.high[axis] = split->halves[1].box.low[axis] = middle;
    fit_to_face(&split->halves[0].box, face, axes);
    fit_to_face(&split->halves[1].box, face, axes);
}

static uint32_t tile_half(kerf_pool *pool, kerf_patch *half, const kerf_plane *face,
                          kerf_pointer_array *brushes, uint32_t first)
{
    uint32_t end = brushes->count, kept = end;
    if (!KERF_RESERVE(pool->allocator, brushes, (size_t)end + (end - first))) {
        return 0;
    }
    for (uint32_t i = first; i < end; i++) {
        void *brush = brushes->items[i];
        brushes->items[kept] = brush;
        kept += kerf_box_overlaps(brush, &half->box);
    }
    brushes->count = kept;
    uint32_t tiles = kerf_patch_tile(pool, half, face, brushes, end);
    brushes->count = end;
    return tiles;
}

uint32_t kerf_patch_tile(kerf_pool *pool, kerf_patch *patch, const kerf_plane *face,
                         kerf_pointer_array *brushes, uint32_t first)
{
    KERF_ASSERT(!patch->split);
    kerf_axes axes = kerf_plane_axes(face);
    patch->small_counts[0] = patch->small_counts[1] = 0;
    for (uint32_t i = first; i < brushes->count; i++) {
        count_small(patch, face, axes, brushes->items[i], patch->small_counts);
    }
    int along = kerf_wanted_split(patch, face);
    if (along < 0) {
        return 1;
    }
    patch->split = kerf_pool_take(pool, sizeof *patch->split);
    if (!patch->split) {
        return 0;
    }
    halve(patch->split, patch, face, along);
    uint32_t low = tile_half(pool, &patch->split->halves[0], face, brushes, first);
    uint32_t high = low > 0 ? tile_half(pool, &patch->split->halves[1], face, brushes, first) : 0;
    return high > 0 ? low + high : 0;
}

void kerf_patch_walls(const kerf_surface *surface, const kerf_patch *tile,
                      const kerf_plane *walls[4])
{
    walls[0] = walls[1] = walls[2] = walls[3] = NULL;
    for (const kerf_patch *patch = &surface->sides[tile->side]; patch != tile;) {
        const kerf_split *split = patch->split;
        KERF_ASSERT(split);
        int half = tile->box.low[split->walls->axis] >= split->walls[0].offset;
        walls[2 * split->along + half] = &split->walls[half];
        patch = &split->halves[half];
    }
}

typedef struct visitor {
    const kerf_surface *surface;
    const kerf_box *box;
    kerf_patch_visit *visit;
    void *user;
} visitor;

static bool visit_patches(const visitor *v, kerf_patch *patches, uint32_t count)
{
    bool go_on = true;
    for (kerf_patch *patch = patches; patch < patches + count && go_on; patch++) {
        if ((!patch->outline && !patch->split) || !kerf_box_overlaps(&patch->box, v->box)) {
            continue;
        }
        go_on = patch->split ? visit_patches(v, patch->split->halves, 2)
                             : !kerf_box_overlaps(&patch->outline->box, v->box) ||
                                   v->visit(v->user, v->surface, patch);
    }
    return go_on;
}

static bool visit_model(visitor v)
{
    const kerf_placement *placement = v.surface->brush->solid->placement;
    const kerf_cluster *clusters = kerf_surface_clusters(v.surface);
    const kerf_box box = kerf_box_to_model(placement, v.box);
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_CLUSTER_LEVEL);
    bool go_on = true;
    for (uint32_t i; go_on && (i = kerf_search_next(&search)) != KERF_NONE;) {
        for (kerf_surface *own = clusters[i].surfaces; own && go_on; own = own->next) {
            v.surface = own;
            go_on = visit_patches(&v, own->sides, 1);
        }
    }
    return go_on;
}

bool kerf_surface_visit(kerf_surface *surface, const kerf_box *box, kerf_patch_visit *visit,
                        void *user)
{
    visitor v = {surface, box, visit, user};
    if (!kerf_surface_shows(surface)) {
        return true;
    }
    return surface->kind == KERF_OF_MODEL ? visit_model(v)
                                          : visit_patches(&v, surface->sides, surface->side_count);
}
