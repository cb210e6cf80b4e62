/* The index gives the patches that a brush's box overlaps. Where brushes pile up, that is far too
 * many, and two facts cut it down. First, a brush that made no difference to a patch can go without
 * changing it. Each patch records the brushes that did make one in a Bloom filter, whose false
 * positives only cost time. Second, a brush that can only hide more of a patch changes nothing
 * where none of the patch shows. */
#include "csg/boundary/mark.h"

#include "base/bits.h"
#include "csg/boundary/reach.h"

/* What an intersect changes lies outside it, so its oriented box is of no use. */
static const kerf_oriented_box *oriented_of(const kerf_change *change)
{
    return change->node->op == KERF_INTERSECT ? NULL : kerf_oriented_of(change->node);
}

static void push(kerf_marker *m, kerf_patch_ref ref)
{
    m->cache->starts_over |= !KERF_PUSH(m->cache->allocator, &m->stack, ref);
}

/* ---- One patch ---- */

static const kerf_face *face_of(kerf_marker *m, kerf_patch_ref ref)
{
    if (m->reader.surface != ref.surface) {
        kerf_face_reader_start(&m->reader, ref.surface);
        m->face_index = KERF_NONE;
    }
    if (m->face_index != ref.face) {
        m->face_index = ref.face;
        kerf_read_face(&m->reader, ref.face, &m->face);
        m->has_footprint = m->may_be_small && !m->face.is_never_tiled &&
                           kerf_find_footprint(&m->face, m->change.node, &m->footprint);
    }
    return &m->face;
}

static const kerf_box *box_of(kerf_marker *m, kerf_patch_ref ref)
{
    const kerf_tile *tile = kerf_tile_of(ref);
    return tile ? &tile->box : &face_of(m, ref)->box;
}

static void update_small_counts(kerf_marker *m, kerf_patch_ref ref)
{
    kerf_patch *patch = ref.patch;
    const kerf_face *face = face_of(m, ref);
    if (!m->has_footprint) {
        return;
    }
    uint32_t counts[2] = {0, 0};
    kerf_count_small(face, box_of(m, ref), &m->footprint, counts);
    for (int i = 0; i < 2; i++) {
        const uint32_t old = patch->small_counts[i];
        patch->small_counts[i] =
            (uint8_t)(m->change.kind == KERF_CAME ? KERF_MIN(old + counts[i], UINT8_MAX)
                                                  : old - KERF_MIN(counts[i], old));
    }
    const int along = kerf_wanted_split(face, box_of(m, ref), patch->small_counts);
    if (patch->is_split && along != patch->split->along) {
        patch->flags |= KERF_NEEDS_COUNTING;
        m->cache->starts_over |= !KERF_PUSH(m->cache->allocator, &m->cache->to_count, ref);
    } else if (!patch->is_split && along >= 0) {
        kerf_queue_classifying(m->cache, ref, KERF_NEEDS_COUNTING);
    }
}

static bool meets(kerf_marker *m, kerf_patch_ref ref)
{
    const kerf_tree_node *node = m->change.node;
    uint32_t flush_face;
    return (node->op == KERF_INTERSECT ||
            kerf_solid_contact(node->solid, kerf_surface_plane(ref.surface, ref.face),
                               &flush_face) != KERF_APART) &&
           kerf_box_may_meet_region(box_of(m, ref), &m->change.box, oriented_of(&m->change));
}

static bool is_affected(kerf_marker *m, kerf_patch_ref ref)
{
    const kerf_change *change = &m->change;
    if (change->bits && (change->bits & ~ref.patch->dependencies) == 0 && meets(m, ref) &&
        !kerf_box_overlaps(box_of(m, ref), &change->spared)) {
        return true;
    }
    if (!m->only_hides) {
        return change->kind != KERF_WENT && meets(m, ref);
    }
    return ref.patch->outline &&
           kerf_may_hide(change->node, m->other, ref.patch->outline,
                         kerf_surface_plane(ref.surface, ref.face), m->brushes->grid);
}

static void mark_patch(kerf_marker *m, kerf_patch_ref ref)
{
    kerf_patch *patch = ref.patch;
    if (m->may_be_small && !(patch->flags & KERF_NEEDS_COUNTING)) {
        update_small_counts(m, ref);
    }
    if (patch->is_split) {
        for (kerf_tile *half = patch->split->halves, *end = half + 2; half < end; half++) {
            if (kerf_box_may_meet_region(&half->box, &m->change.box, oriented_of(&m->change))) {
                push(m, (kerf_patch_ref){ref.surface, &half->patch, ref.face});
            }
        }
    } else if (m->change.kind == KERF_REPAINTED && patch->outline) {
        kerf_vacate_outline(m->cache->shards, patch->outline);
        kerf_queue_stitching(m->cache, ref);
    } else if (m->change.kind != KERF_REPAINTED && !(patch->flags & KERF_IS_STALE) &&
               is_affected(m, ref)) {
        kerf_queue_classifying(m->cache, ref, KERF_IS_STALE);
    }
}

/* Returns how many patches it looked at. */
static uint32_t mark_block(kerf_marker *m, kerf_surface *surface, uint32_t index)
{
    const kerf_block *block = &kerf_surface_blocks(surface)[index];
    if (block->is_new || !kerf_box_overlaps(kerf_block_box(surface, index), &m->change.box)) {
        return 0;
    }
    const kerf_range faces = kerf_block_faces(surface, index);
    const bool only_shown = m->only_hides && !m->may_be_small && !m->change.bits;
    uint32_t count = 0;
    for (uint32_t left = only_shown ? block->shown : UINT32_MAX >> (KERF_BLOCK_SIZE - faces.count);
         left; left &= left - 1, count++) {
        const uint32_t face = faces.first + kerf_lowest_bit(left);
        mark_patch(m, (kerf_patch_ref){surface, &kerf_surface_patches(surface)[face], face});
    }
    return count;
}

/* ---- Models ---- */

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

/* Whether a cluster is well outside one side of a convex brush, or the own box of a model, that
 * changes nothing outside itself. The test for touching then finds the same of each triangle. */
static bool misses_cluster(const kerf_tree_node *node, const kerf_placement *placement,
                           uint32_t cluster)
{
    enum { FEW_SIDES = 12 };
    if (node->op == KERF_INTERSECT || node->solid->face_count > FEW_SIDES) {
        return false;
    }
    if (node->is_model) {
        return kerf_are_models_apart(placement, node->solid->placement);
    }
    const kerf_box box = kerf_model_box(placement->model, KERF_CLUSTER_LEVEL, cluster);
    for (uint32_t i = 0; i < node->solid->face_count; i++) {
        const kerf_rough_plane side =
            kerf_plane_to_model(placement, kerf_solid_plane(node->solid, i));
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

static void mark_cluster(kerf_marker *m, kerf_surface *surface, uint32_t index)
{
    kerf_cluster *cluster = &kerf_surface_clusters(surface)[index];
    const bool is_repainted = m->change.kind == KERF_REPAINTED;
    if (is_repainted) {
        cluster->written = 0;
        cluster->needs_writing = true;
        kerf_queue_stitch_job(m->cache, (kerf_job){surface, .index = index});
    } else if (!misses_cluster(m->change.node, m->other->solid->placement, index)) {
        cluster->may_be_freed |= m->change.kind == KERF_WENT;
        kerf_queue_cluster(m->cache, surface, index, &m->change.box);
    }
    for (kerf_surface *own = cluster->surfaces; own; own = kerf_triangle_of(own)->next) {
        own->brush = m->other;
        if (is_repainted || kerf_box_overlaps(&kerf_triangle_of(own)->box, &m->change.box)) {
            push(m, (kerf_patch_ref){own, kerf_surface_patches(own), 0});
        }
    }
}

/* Returns how many clusters it looked at. */
static uint32_t mark_model(kerf_marker *m, kerf_surface *surface)
{
    const world_box wanted = {m->other->solid->placement, &m->change.box};
    const kerf_model *model = wanted.placement->model;
    kerf_model_search search;
    uint32_t count = 0;
    kerf_search_start_with(&search, model, &model->box, KERF_CLUSTER_LEVEL, overlaps_in_world,
                           &wanted);
    for (uint32_t i; (i = kerf_search_next(&search)) != KERF_NONE; count++) {
        mark_cluster(m, surface, i);
    }
    return count;
}

/* ---- The neighbours ---- */

static uint32_t start_neighbour(kerf_marker *m, kerf_tree_node *other)
{
    const kerf_change *change = &m->change;
    m->other = other->surface ? other : NULL;
    if (!m->other) {
        kerf_queue_brush(m->cache, m->brushes, other);
        return 1;
    }
    const bool is_counted = change->kind == KERF_CAME || change->kind == KERF_WENT;
    m->may_be_small = is_counted && kerf_may_count_as_small(change->node, other);
    m->only_hides = change->kind == KERF_CAME && kerf_can_only_hide(change->node, other);
    m->block = 0;
    m->reader.surface = NULL;
    return 1 + (other->is_model ? mark_model(m, other->surface) : 0);
}

static void find_next(kerf_marker *m)
{
    const kerf_change *change = &m->change;
    const kerf_sought sought = {&change->box, change->node->op != KERF_INTERSECT,
                                oriented_of(change)};
    m->found.count = m->next = 0;
    m->cache->starts_over |=
        !(change->kind == KERF_REPAINTED ? KERF_PUSH(m->cache->allocator, &m->found, change->node)
          : change->reactivates ? kerf_index_find(&m->brushes->redundant, &sought, &m->found)
                                : kerf_find_active(m->brushes, KERF_SNAPSHOT, &sought, &m->found));
}

void kerf_start_marking(kerf_marker *m, const kerf_change *change)
{
    KERF_ASSERT(!m->is_busy);
    m->change = *change;
    m->is_busy = true;
    m->other = NULL;
    m->stack.count = 0;
    find_next(m);
}

/* Returns how many items of light work it did. */
static uint32_t step(kerf_marker *m)
{
    enum { REINDEXING = 8 };
    if (m->stack.count > 0) {
        mark_patch(m, m->stack.items[--m->stack.count]);
        return 1;
    }
    if (m->other && m->block < kerf_block_count(m->other->surface)) {
        return mark_block(m, m->other->surface, m->block++);
    }
    if (m->next < m->found.count && m->change.reactivates) {
        m->cache->starts_over |= !kerf_set_redundant(m->brushes, m->found.items[m->next++], false);
        return REINDEXING;
    }
    if (m->next < m->found.count) {
        return start_neighbour(m, m->found.items[m->next++]);
    }
    m->is_busy = m->change.reactivates;
    m->change.reactivates = false;
    if (m->is_busy) {
        find_next(m);
    }
    return 1;
}

void kerf_mark(kerf_marker *m, kerf_work_budget *budget)
{
    while (m->is_busy && !m->cache->starts_over && !kerf_is_spent(budget)) {
        kerf_spend_items(budget, step(m));
    }
}
