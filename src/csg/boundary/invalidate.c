/* Works out which patches an edit can have changed, and marks them.
 *
 * The index gives the patches that the edited brush's box overlaps. Where brushes pile up, that is
 * far too many, and two facts cut it down. First, a brush that made no difference to a patch can go
 * without changing it. Each patch records the brushes that did make one in a Bloom filter, whose
 * false positives only cost time. Second, a brush that can only hide more of a patch changes
 * nothing where none of the patch shows.
 *
 * A patch in the box that keeps its outline is still stitched again, because the edit may have
 * added or removed a corner on one of its edges. */
#include "csg/boundary/invalidate.h"

#include "csg/boundary/invalidate_smooth.h"
#include "csg/model/hierarchy.h"
#include "csg/world/parallel.h"

#include <kerf/meter.h>

/* Past this many, and more than there are brushes, starting over is cheaper than marking. */
enum { MANY_EDITS = 64 };

typedef struct marking {
    kerf_patch_cache *cache;
    kerf_brushes *brushes;
    kerf_box box;                /* outside it the solid stays as it was */
    const kerf_tree_node *brush; /* that came or went, if it was one brush */
    int count_change;            /* what that does to each count of small brushes that it is in */
    bool marks_all;              /* every patch in the box */
    bool marks_dependent;        /* those that the brush made a difference to */
    bool marks_reached;          /* those that it may make a difference to */
    bool only_counts;            /* the brush is redundant, and so changes only those counts */
    bool reactivates;            /* the redundant cutters in the box */

    kerf_surface *surface; /* the one being marked */
    bool is_small;         /* the brush is small beside that */
    bool only_hides;       /* what the brush can do to that */
} marking;

/* ---- Marking what lies in a box ---- */

static const kerf_plane *face_of(const kerf_surface *surface, const kerf_patch *patch)
{
    return &surface->planes[patch->side];
}

static bool is_tiled_as_wanted(const kerf_surface *surface, const kerf_patch *patch)
{
    int along = patch->split ? patch->split->along : -1;
    return along == kerf_wanted_split(patch, face_of(surface, patch));
}

/* Whether the arrival of a brush can only take from what shows of another. Classification
 * is monotone in every brush, so this follows from the ops on the way to their common group. */
static bool can_only_hide(const kerf_tree_node *brush, const kerf_tree_node *other)
{
    bool adds = brush->op == KERF_ADD;
    const kerf_tree_node *others;
    while ((others = kerf_child_toward(brush->parent, other)) == NULL) {
        brush = brush->parent;
        adds ^= brush->op == KERF_SUBTRACT;
    }
    const kerf_tree_node *later = brush->order > others->order ? brush : others;
    return (later->op == KERF_ADD) == adds;
}

static bool meets_plane(const marking *m, const kerf_patch *patch)
{
    uint32_t flush_side;
    return m->brush->op == KERF_INTERSECT ||
           kerf_solid_contact(m->brush->solid, face_of(m->surface, patch), &flush_side) !=
               KERF_APART;
}

static bool may_depend_on_brush(const marking *m, const kerf_patch *patch)
{
    return (m->brush->bloom_bits & ~patch->dependencies) == 0 &&
           patch->independent_of != m->brush->id.serial && meets_plane(m, patch);
}

static bool may_hide(const marking *m, const kerf_outline *outline)
{
    const kerf_solid *solid = m->brush->solid;
    bool intersects = m->brush->op == KERF_INTERSECT;
    if (intersects && solid->placement) {
        return true;
    }
    /* An intersect hides what is outside any of its planes; the others what is inside them all. */
    for (uint32_t i = 0; i < solid->side_count; i++) {
        if (kerf_outline_is_clear_of(outline, &solid->planes[i], intersects ? -1 : 1,
                                     m->brushes->grid.steps) != intersects) {
            return intersects;
        }
    }
    return !intersects;
}

static bool may_reach(const marking *m, const kerf_patch *patch, bool shows_in_box)
{
    return m->only_hides ? shows_in_box && meets_plane(m, patch) && may_hide(m, patch->outline)
                         : meets_plane(m, patch);
}

static void update_small_counts(const marking *m, kerf_patch *patch)
{
    uint32_t counts[2] = {0, 0};
    kerf_count_small(patch, face_of(m->surface, patch), m->brush, counts);
    for (int i = 0; i < 2; i++) {
        KERF_ASSERT(m->count_change > 0 || patch->small_counts[i] >= counts[i]);
        patch->small_counts[i] += counts[i] * (uint32_t)m->count_change;
    }
    if ((counts[0] | counts[1]) && !is_tiled_as_wanted(m->surface, patch)) {
        kerf_queue(m->cache, &m->cache->work.to_tile, &patch->needs_tiling,
                   (kerf_patch_ref){m->surface, patch});
    }
}

static void mark_patch(const marking *m, kerf_patch *patch)
{
    if (!kerf_box_overlaps(&patch->box, &m->box)) {
        return;
    }
    if (m->is_small) {
        update_small_counts(m, patch);
    }
    if (patch->split) {
        mark_patch(m, &patch->split->halves[0]);
        mark_patch(m, &patch->split->halves[1]);
        return;
    }
    bool shows_in_box = patch->outline && kerf_box_overlaps(&patch->outline->box, &m->box);
    if (m->marks_all || (m->marks_dependent && may_depend_on_brush(m, patch)) ||
        (m->marks_reached && may_reach(m, patch, shows_in_box))) {
        kerf_queue_classifying(m->cache, (kerf_patch_ref){m->surface, patch});
    } else if (shows_in_box && !m->only_counts) {
        kerf_queue_stitching(m->cache, (kerf_patch_ref){m->surface, patch});
    }
}

typedef struct world_box {
    const kerf_placement *placement;
    const kerf_box *box;
} world_box;

/* By the box in the world, since that is what a patch counts its small brushes by. */
static uint32_t overlaps_in_world(const void *user, const kerf_box_batch *boxes, uint32_t wanted)
{
    const world_box *edit = user;
    for (uint32_t left = wanted; left; left &= left - 1) {
        const kerf_box own = kerf_box_in_batch(boxes, kerf_lowest_bit(left));
        const kerf_box placed = kerf_box_to_world(edit->placement, &own);
        wanted ^= (uint32_t)!kerf_box_overlaps(&placed, edit->box) << kerf_lowest_bit(left);
    }
    return wanted;
}

/* Whether a cluster is well outside one side of a convex brush that changes nothing outside itself.
 * The test for touching then finds the same of each triangle. */
static bool misses_cluster(const marking *m, const kerf_placement *placement, uint32_t cluster)
{
    enum { FEW_SIDES = 12 };
    if (m->marks_all || m->brush->is_model || m->brush->op == KERF_INTERSECT ||
        m->brush->solid->side_count > FEW_SIDES) {
        return false;
    }
    const kerf_box box = kerf_model_box(placement->model, KERF_CLUSTER_LEVEL, cluster);
    for (uint32_t i = 0; i < m->brush->solid->side_count; i++) {
        const kerf_rough_plane side = kerf_plane_to_model(placement, &m->brush->solid->planes[i]);
        int32_t lowest[3];
        for (int k = 0; k < 3; k++) {
            lowest[k] = side.normal[k] > 0 ? box.low[k] : box.high[k];
        }
        if (kerf_model_height(&side, lowest) > 2 * side.margin) {
            return true;
        }
    }
    return false;
}

static void mark_model(marking m)
{
    KERF_ASSERT(!m.only_counts);
    kerf_surface *surface = m.surface;
    const world_box wanted = {surface->brush->solid->placement, &m.box};
    const kerf_model *model = wanted.placement->model;
    const bool is_small = m.is_small;
    kerf_model_search search;
    kerf_search_start_with(&search, model, &model->box, KERF_CLUSTER_LEVEL, overlaps_in_world,
                           &wanted);
    for (uint32_t i; (i = kerf_search_next(&search)) != KERF_NONE;) {
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[i];
        if (m.marks_all || (m.brush && !misses_cluster(&m, wanted.placement, i))) {
            cluster->may_be_freed |= m.count_change < 0;
            kerf_queue_cluster(m.cache, surface, cluster, &m.box);
        }
        for (m.surface = cluster->surfaces; m.surface; m.surface = m.surface->next) {
            m.is_small = is_small && !m.surface->is_never_tiled;
            mark_patch(&m, m.surface->sides);
        }
    }
}

static void mark_neighbours(marking m)
{
    kerf_patch_cache *cache = m.cache;
    kerf_pointer_array *found = &cache->found;
    if (cache->work.starts_over || (m.reactivates && !kerf_reactivate(m.brushes, &m.box, found)) ||
        !kerf_index_find(&m.brushes->index, &m.box, found)) {
        cache->work.starts_over = true;
        return;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        kerf_tree_node *other = found->items[i];
        m.surface = other->surface;
        if (!m.surface) {
            kerf_queue_brush(cache, m.brushes, other);
            continue;
        }
        m.is_small = m.count_change != 0 && kerf_may_count_as_small(m.brush, other);
        if (m.only_counts && !m.is_small) {
            continue;
        }
        m.only_hides = m.marks_reached && can_only_hide(m.brush, other);
        if (m.surface->kind == KERF_OF_MODEL) {
            mark_model(m);
        }
        for (uint32_t side = 0; side < m.surface->side_count; side++) {
            mark_patch(&m, &m.surface->sides[side]);
        }
    }
}

static void mark(marking m)
{
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.mark");
    mark_neighbours(m);
    KERF_ZONE_END();
}

/* ---- Edits ---- */

static bool is_worth_marking(kerf_patch_cache *cache, const kerf_brushes *brushes)
{
    kerf_work_list *work = &cache->work;
    work->brush_edits++;
    work->starts_over |= work->brush_edits > KERF_MAX(MANY_EDITS, brushes->tree.brush_count);
    return !work->starts_over;
}

static void mark_intersecting_group(kerf_patch_cache *cache, kerf_brushes *brushes,
                                    const kerf_tree_node *node, bool stays)
{
    if (!node->solid && !stays && node->op == KERF_INTERSECT && !cache->work.starts_over) {
        mark((marking){cache, brushes, kerf_box_of_influence(node), .marks_all = true,
                       .reactivates = true});
    }
}

void kerf_invalidate_leaving(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_tree_node *node,
                             bool stays)
{
    brushes->moving = stays ? node : NULL;
    mark_intersecting_group(cache, brushes, node, stays);
    for (kerf_tree_node *brush = node; brush && !cache->work.starts_over;
         brush = kerf_tree_after(brush, node)) {
        if (brush->solid && is_worth_marking(cache, brushes)) {
            bool is_alone = brush == node;
            kerf_mark_smooth(cache, brushes, brush);
            if (brush->is_redundant) {
                KERF_ASSERT(!brush->surface);
                kerf_index_remove(&brushes->redundant, brush);
                brush->is_redundant = false;
                mark((marking){cache, brushes, brush->box, brush, -1, .only_counts = true});
                continue;
            }
            kerf_retire_brush(cache, brush);
            kerf_index_remove(&brushes->index, brush);
            mark((marking){
                cache, brushes, is_alone && !stays ? kerf_box_of_influence(brush) : brush->box,
                brush, -1, .marks_all = !is_alone, .marks_dependent = true, .reactivates = true});
        }
    }
}

static void mark_brush_arrived(kerf_patch_cache *cache, kerf_brushes *brushes,
                               kerf_tree_node *brush, marking m, bool is_redundant)
{
    if (brush->op == KERF_ADD) {
        kerf_box_add(&brushes->solid_box, &brush->box);
    }
    if (is_redundant) {
        mark((marking){cache, brushes, brush->box, brush, 1, .only_counts = true});
        cache->work.starts_over |= !kerf_add_redundant(brushes, brush);
        return;
    }
    m.reactivates = !kerf_only_cuts(brush) || brush->solid->placement;
    mark(m);
    if (!cache->work.starts_over) {
        cache->work.starts_over = !kerf_index_insert(&brushes->index, brush);
        kerf_queue_brush(cache, brushes, brush);
    }
}

void kerf_invalidate_arrived(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_tree_node *node,
                             const kerf_box *old_box, bool is_redundant)
{
    mark_intersecting_group(cache, brushes, node, old_box != NULL);
    for (kerf_tree_node *brush = node; brush && !cache->work.starts_over;
         brush = kerf_tree_after(brush, node)) {
        if (!brush->solid || !is_worth_marking(cache, brushes)) {
            continue;
        }
        kerf_mark_smooth(cache, brushes, brush);
        marking m = {cache,
                     brushes,
                     brush->box,
                     brush,
                     1,
                     .marks_all = brush != node,
                     .marks_reached = true};
        if (brush == node && brush->op == KERF_INTERSECT && old_box) {
            /* Outside both its boxes it empties just what it did before. */
            kerf_box_add(&m.box, old_box);
            m.marks_dependent = true;
        } else if (brush == node) {
            m.box = kerf_box_of_influence(brush);
        }
        mark_brush_arrived(cache, brushes, brush, m, is_redundant);
    }
}

static bool repaint(void *user, const kerf_surface *surface, kerf_patch *patch)
{
    patch->needs_writing = true;
    kerf_queue_stitching(user, (kerf_patch_ref){(kerf_surface *)surface, patch});
    return true;
}

void kerf_invalidate_material(kerf_patch_cache *cache, const kerf_brushes *brushes,
                              kerf_tree_node *brush)
{
    if (brush->solid) {
        kerf_mark_smooth(cache, brushes, brush);
    }
    kerf_surface *surface = brush->surface;
    if (cache->work.starts_over || !surface) {
        return;
    }
    if (surface->kind == KERF_OF_CONVEX && kerf_smooth_of(brush) > 0) {
        kerf_restitch(cache, brush, &brush->box);
    }
    kerf_surface_visit(surface, &brush->box, repaint, cache);
    for (uint32_t i = 0; surface->kind == KERF_OF_MODEL && i < surface->cluster_count; i++) {
        kerf_surface_clusters(surface)[i].written = 0;
        repaint(cache, surface, &kerf_surface_clusters(surface)[i].patch);
    }
}

/* ---- Tiles and clusters ---- */

/* A triangle's tiles put corners on its neighbours' edges, so those need outlines too. */
static void pin_neighbours(kerf_patch_cache *cache, const kerf_surface *tiled)
{
    kerf_surface *surface = tiled->brush->surface;
    const kerf_model *model = tiled->brush->solid->placement->model;
    const uint32_t *own = model->triangles.items[tiled->triangle].points;
    const kerf_box box = kerf_triangle_box(model, tiled->triangle);
    kerf_model_search search;
    kerf_search_start(&search, model, &box, KERF_TRIANGLE_LEVEL);
    for (uint32_t other; (other = kerf_search_next(&search)) != KERF_NONE;) {
        const uint32_t *points = model->triangles.items[other].points;
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[other / KERF_CLUSTER_SIZE];
        int shared = 0;
        for (int i = 0; i < 9; i++) {
            shared += own[i / 3] == points[i % 3];
        }
        if (shared >= 2 && other != tiled->triangle &&
            !(cluster->pinned & kerf_triangle_bit(other))) {
            cluster->pinned |= kerf_triangle_bit(other);
            kerf_queue_cluster(cache, surface, cluster, &tiled->sides->box);
        }
    }
}

static void follow_tiling(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_patch_ref ref)
{
    kerf_queue_tiles(cache, ref.surface, ref.patch);
    if (ref.surface->kind == KERF_OF_TRIANGLE && ref.patch == ref.surface->sides &&
        ref.patch->split) {
        pin_neighbours(cache, ref.surface);
    }
    /* Its walls put corners on its neighbours' edges. */
    mark((marking){cache, brushes, .box = ref.patch->box});
}

void kerf_settle_cluster(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_patch_ref ref)
{
    for (kerf_surface **link = &kerf_cluster_of_patch(ref.patch)->surfaces, *own;
         (own = *link) != NULL;) {
        const kerf_patch_ref side = {own, own->sides};
        if (own->is_obsolete) {
            const bool was_tiled = side.patch->split;
            *link = own->next;
            kerf_retire_surface(cache, own);
            if (was_tiled) {
                mark((marking){cache, brushes, .box = side.patch->box});
            }
            continue;
        }
        if (own->is_new && side.patch->split) {
            follow_tiling(cache, brushes, side);
        } else if (own->is_new && side.patch->outline) {
            kerf_queue_stitching(cache, side);
        }
        own->is_new = false;
        link = &own->next;
    }
    if (ref.patch->needs_writing) {
        kerf_queue_stitching(cache, ref);
    }
}

void kerf_retile(kerf_patch_cache *cache, kerf_brushes *brushes, kerf_patch_ref ref)
{
    kerf_pool *pool = &cache->pools[KERF_CALLING_THREAD];
    kerf_patch *patch = ref.patch;
    patch->needs_tiling = false;
    if (patch->is_retired || is_tiled_as_wanted(ref.surface, patch)) {
        return;
    }
    kerf_clear_patch(cache, ref.surface, patch);
    uint32_t tiles = 0;
    if (kerf_find_brushes(brushes, &patch->box, &cache->found)) {
        kerf_keep_small(&cache->found, ref.surface->brush);
        tiles = kerf_patch_tile(pool, patch, face_of(ref.surface, patch), &cache->found, 0);
    }
    cache->work.starts_over |= tiles == 0;
    cache->patch_count += tiles;
    ref.surface->has_tiles = true;
    follow_tiling(cache, brushes, ref);
}
