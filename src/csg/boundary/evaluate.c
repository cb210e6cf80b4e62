/* Boundary evaluation. A patch starts as a single convex piece: the brush's face, trimmed to the
 * tile. The classifier keeps the parts of it that are on the solid's boundary, and the tracer turns
 * those into an outline. The faces of one block share one search and one list of conditions. */
#include "csg/boundary/evaluate.h"

#include "csg/boundary/changed_corners.h"

enum {
    DEEP_PILE = 48, /* with fewer brushes around it, keeping a cutter costs less than testing it */
    CROWD = 512,    /* with more around a block, each face searches for its own */
    FEW_CORNERS = 16, /* of a solid that has no more, each is rounded once for all its faces */
    LIGHT_PATCH = 16  /* one with no more conditions than this is not worth reading the clock for */
};

/* What the faces of one job have in common. */
typedef struct evaluation {
    kerf_patch_scratch *scratch;
    const kerf_patch *root; /* of the face, if the patch is a tile */
    bool has_conditions;    /* or else the classifier has only found the brushes */
    bool has_small;         /* the tiler has listed the brushes */
    bool has_positions;
    float positions[FEW_CORNERS][3];
    uint32_t outcome;
} evaluation;

void kerf_patch_scratch_start(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                              const kerf_patch_cache *cache, kerf_shard *shard)
{
    const kerf_allocator *allocator = brushes->allocator;
    shard->pool.allocator = allocator;
    *scratch = (kerf_patch_scratch){
        brushes,
        cache,
        shard,
        .tiler.pool = &shard->pool,
        .classifier = {allocator, .divide_beside = kerf_slice, .beside_user = &scratch->slicer},
        .pieces = {allocator, .simd = brushes->index.simd},
        .slicer = {&scratch->pieces, .planes.allocator = allocator},
        .tracer = {brushes->grid, .triangulator.allocator = allocator},
        .stitcher = {shard, .finder = {allocator, .world = brushes},
                     .smoother.finder.brushes = brushes}};
    kerf_pieces_prepare(&scratch->pieces);
}

void kerf_patch_scratch_release(kerf_patch_scratch *scratch)
{
    kerf_tiler_release(&scratch->tiler);
    kerf_classifier_release(&scratch->classifier);
    kerf_pieces_release(&scratch->pieces);
    kerf_slicer_release(&scratch->slicer);
    kerf_tracer_release(&scratch->tracer);
    kerf_stitcher_release(&scratch->stitcher);
}

void kerf_count_classified(kerf_patch_stats *stats, const kerf_tree_node *brush)
{
    stats->patches_classified++;
    if (kerf_brush_is_none(stats->first_classified) || brush->order < stats->first_order) {
        stats->first_classified = brush->id;
        stats->first_order = brush->order;
    }
}

/* ---- One patch ---- */

static bool is_crossed(const kerf_face *face)
{
    return !face->skeleton &&
           kerf_triangle_is_crossed(face->brush->solid->placement->model, face->index);
}

typedef struct piercing {
    kerf_pieces *pieces;
    uint32_t piece, holes;
} piercing;

static bool pierce(void *user, const kerf_solid *solid)
{
    piercing *p = user;
    return kerf_pieces_pierce(p->pieces, p->piece, solid, &p->holes);
}

/* A window or a bullet hole that touches nothing else need not split the piece around it. */
static uint32_t keep_with_holes(kerf_patch_scratch *scratch, const kerf_box *box, uint32_t whole)
{
    piercing p = {&scratch->pieces, whole, KERF_NONE};
    kerf_offer_isolated(&scratch->classifier, box, pierce, &p);
    const uint32_t kept = kerf_classifier_keep(&scratch->classifier, whole);
    uint32_t *end = &p.holes;
    while (*end != KERF_NONE) {
        end = &scratch->pieces.pieces.items[*end].next;
    }
    *end = kept;
    return p.holes;
}

static uint32_t start_pieces(kerf_patch_scratch *scratch, const kerf_face *face)
{
    kerf_pieces *pieces = &scratch->pieces;
    pieces->failed = false;
    const uint32_t list =
        face->skeleton
            ? kerf_pieces_start(pieces, face->brush->solid, face->skeleton, face->index, &face->box)
            : kerf_slicer_start(&scratch->slicer, kerf_derived(face->plane));
    kerf_classifier_use(&scratch->classifier, kerf_pieces_divider(pieces), pieces);
    return list;
}

static uint32_t keep_pieces(kerf_patch_scratch *scratch, const kerf_face *face, uint32_t list)
{
    list = kerf_classifier_keep(&scratch->classifier, list);
    if (list == KERF_NONE || !is_crossed(face)) {
        return list;
    }
    const kerf_placement *placement = face->brush->solid->placement;
    return face->is_sheet ? kerf_keep_off_model(&scratch->slicer, placement, list)
                          : kerf_keep_on_model(&scratch->slicer, placement, face->index, list);
}

/* `walls` has four, of which any may be NULL, or is NULL itself. */
static uint32_t find_pieces(kerf_patch_scratch *scratch, const kerf_face *face, const kerf_box *box,
                            const kerf_plane *const *walls)
{
    uint32_t list = start_pieces(scratch, face);
    for (int i = 0; walls && i < 4; i++) {
        list = walls[i] ? kerf_pieces_trim(&scratch->pieces, list, walls[i]) : list;
    }
    return list == KERF_NONE || is_crossed(face) ? keep_pieces(scratch, face, list)
                                                 : keep_with_holes(scratch, box, list);
}

uint32_t kerf_classify_in_box(kerf_patch_scratch *scratch, const kerf_face *face,
                              const kerf_box *box, const kerf_plane walls[6])
{
    kerf_box trimmed = face->box;
    kerf_box_confine(&trimmed, box);
    scratch->pieces.failed = false;
    if (kerf_classifier_select(&scratch->classifier, &trimmed, face->plane) == KERF_KEEP_NONE) {
        return KERF_NONE;
    }
    uint32_t list = start_pieces(scratch, face);
    for (int i = 0; i < 6; i++) {
        list = kerf_box_may_reach_wall(&face->box, box, i)
                   ? kerf_pieces_trim(&scratch->pieces, list, &walls[i])
                   : list;
    }
    return keep_pieces(scratch, face, list);
}

/* A corner needs its planes only in the rare case that its doubles do not settle its floats. */
static bool round_corners(evaluation *e, const kerf_skeleton *skeleton)
{
    bool is_sure = skeleton->corner_count <= FEW_CORNERS;
    for (uint32_t i = 0; is_sure && i < skeleton->corner_count; i++) {
        is_sure =
            skeleton->corners[i].error == 0 &&
            kerf_round_if_sure(skeleton->corners[i].at, e->scratch->brushes->grid, e->positions[i]);
    }
    return is_sure;
}

/* The classifier has its conditions. */
static bool find_outline(evaluation *e, const kerf_face *face, const kerf_box *box,
                         const kerf_plane *const *walls, kerf_outline **outline)
{
    kerf_patch_scratch *scratch = e->scratch;
    kerf_pool *pool = &scratch->shard->pool;
    const kerf_verdict verdict = kerf_classifier_select(&scratch->classifier, box, face->plane);
    *outline = NULL;
    if (verdict == KERF_KEEP_NONE) {
        return true;
    }
    if (verdict == KERF_KEEP_ALL && face->skeleton && !walls) {
        e->has_positions = e->has_positions || round_corners(e, face->skeleton);
        *outline = kerf_outline_of_face(&scratch->tracer, face->brush->solid, face->skeleton,
                                        face->index, e->has_positions ? e->positions : NULL, pool);
        return *outline != NULL;
    }
    const uint32_t list = find_pieces(scratch, face, box, walls);
    if (scratch->pieces.failed || list == KERF_NONE) {
        return !scratch->pieces.failed;
    }
    *outline = kerf_outline_trace(&scratch->tracer, &scratch->pieces, list, pool);
    return *outline != NULL;
}

static bool list_conditions(kerf_patch_scratch *scratch, const kerf_face *face, kerf_view view)
{
    if (!kerf_classifier_sort(&scratch->classifier, &scratch->brushes->tree, view)) {
        return false;
    }
    (face->is_sheet ? kerf_require_uncut : kerf_require_boundary)(&scratch->classifier,
                                                                  face->brush);
    return true;
}

static bool has_area(const kerf_face *face)
{
    return !face->skeleton || face->skeleton->faces[face->index].count > 0;
}

static bool classify_patch(evaluation *e, const kerf_face *face, const kerf_box *box,
                           kerf_patch *patch)
{
    kerf_patch_scratch *scratch = e->scratch;
    const kerf_classifier *classifier = &scratch->classifier;
    kerf_outline *outline = NULL;
    patch->flags &= (uint8_t)~KERF_IS_STALE;
    kerf_count_classified(&scratch->stats, face->brush);
    if (!has_area(face)) {
        return true;
    }
    const kerf_plane *walls[4];
    if (e->root) {
        kerf_tile_walls(e->root, (const kerf_tile *)patch, walls);
    }
    e->has_conditions = e->has_conditions || list_conditions(scratch, face, KERF_SNAPSHOT);
    if (!e->has_conditions || !find_outline(e, face, box, e->root ? walls : NULL, &outline)) {
        return false;
    }
    patch->dependencies = classifier->dependencies;
    scratch->stats.pairs_clipped += classifier->clipped;
    scratch->stats.pairs_rejected +=
        KERF_MAX(scratch->brushes->tree.brush_count, classifier->found.count) -
        classifier->found.count;
    if (kerf_replace_outline(scratch->cache, scratch->shard, patch, outline,
                             kerf_oriented_of(face->brush))) {
        e->outcome |= KERF_SOME_CHANGED;
    }
    return true;
}

/* Where few brushes are small, and none is a model, their number will do for each count. */
static bool has_few_small(const kerf_tiler *tiler)
{
    bool has_few = tiler->brushes.count <= KERF_SPLIT_THRESHOLD;
    for (uint32_t i = 0; has_few && i < tiler->brushes.count; i++) {
        has_few = !((const kerf_tree_node *)tiler->brushes.items[i])->is_model;
    }
    return has_few;
}

static bool count_and_tile(evaluation *e, const kerf_face *face, const kerf_box *box,
                           kerf_patch *patch)
{
    kerf_patch_scratch *scratch = e->scratch;
    kerf_tiler *tiler = &scratch->tiler;
    if (has_few_small(tiler) || !has_area(face)) {
        patch->small_counts[0] = patch->small_counts[1] =
            (uint8_t)(has_area(face) ? tiler->brushes.count : 0);
        patch->flags &= (uint8_t)~KERF_NEEDS_COUNTING;
        return true;
    }
    if (!kerf_count_patch(tiler, face, box, patch)) {
        return false;
    }
    if (kerf_wanted_split(face, box, patch->small_counts) < 0) {
        return true;
    }
    kerf_replace_outline(scratch->cache, scratch->shard, patch, NULL,
                         kerf_oriented_of(face->brush));
    const uint32_t tiles = kerf_tile_patch(tiler, face, box, patch);
    scratch->shard->patch_count += tiles - 1;
    patch->flags |= KERF_HAS_NEW_TILES;
    e->outcome |= KERF_SOME_TILED | KERF_SOME_CHANGED;
    return tiles > 0;
}

/* The classifier has found the brushes in `searched`, which holds the patch's box. */
static bool evaluate_patch(evaluation *e, const kerf_face *face, const kerf_box *box,
                           const kerf_box *searched, kerf_patch *patch)
{
    kerf_patch_scratch *scratch = e->scratch;
    if (patch->flags & KERF_NEEDS_COUNTING) {
        e->has_small =
            e->has_small || kerf_list_small(&scratch->tiler, scratch->brushes, face->brush,
                                            searched, &scratch->classifier.found);
        if (!e->has_small || !count_and_tile(e, face, box, patch)) {
            return false;
        }
    }
    return !(patch->flags & KERF_IS_STALE) || classify_patch(e, face, box, patch);
}

/* ---- Jobs ---- */

static bool find_neighbours(evaluation *e, const kerf_tree_node *brush, const kerf_box *box,
                            kerf_view view)
{
    kerf_pointer_array *found = &e->scratch->classifier.found;
    const kerf_sought sought = {box, true, kerf_oriented_of(brush)};
    e->has_conditions = e->has_small = false;
    if (!kerf_find_active(e->scratch->brushes, view, &sought, found)) {
        return false;
    }
    /* A search in a box that holds none of a brush need not find that. */
    bool has_brush = !brush->is_loose && kerf_box_overlaps(&brush->box, box);
    for (uint32_t i = 0; i < found->count && !has_brush; i++) {
        has_brush = found->items[i] == brush;
    }
    return has_brush || KERF_PUSH(e->scratch->brushes->allocator, found, (void *)brush);
}

static bool is_pending(const kerf_patch *patch)
{
    return patch->flags & (KERF_IS_STALE | KERF_NEEDS_COUNTING);
}

static bool evaluate_tile(evaluation *e, const kerf_face_reader *reader, const kerf_job *job)
{
    kerf_tile *tile = job->tile;
    kerf_face face;
    kerf_read_face(reader, job->index, &face);
    e->root = &kerf_surface_patches(job->surface)[job->index];
    return !is_pending(&tile->patch) ||
           (find_neighbours(e, face.brush, &tile->box, KERF_SNAPSHOT) &&
            evaluate_patch(e, &face, &tile->box, &tile->box, &tile->patch));
}

static kerf_box box_of_pending(const kerf_face_reader *reader, uint32_t block)
{
    const kerf_surface *surface = reader->surface;
    if (kerf_surface_blocks(surface)[block].is_new || surface->kind == KERF_OF_TRIANGLE) {
        return *kerf_block_box(surface, block);
    }
    const kerf_range faces = kerf_block_faces(surface, block);
    kerf_box box = kerf_box_empty();
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++) {
        if (is_pending(&kerf_surface_patches(surface)[i])) {
            const kerf_box own = kerf_face_box(surface->brush->solid, &reader->skeleton, i);
            kerf_box_add(&box, &own);
        }
    }
    return box;
}

static bool evaluate_block(evaluation *e, const kerf_face_reader *reader, const kerf_job *job,
                           kerf_work_budget *budget)
{
    const kerf_tree_node *brush = job->surface->brush;
    const kerf_classifier *classifier = &e->scratch->classifier;
    const kerf_range faces = kerf_block_faces(job->surface, job->index);
    const kerf_box box = box_of_pending(reader, job->index);
    kerf_patch *patches = kerf_surface_patches(job->surface);
    bool ok = find_neighbours(e, brush, &box, KERF_SNAPSHOT);
    const uint32_t crowd = classifier->found.count;
    uint32_t unspent = 0;
    for (uint32_t i = faces.first; ok && i < faces.first + faces.count; i++) {
        if (!is_pending(&patches[i])) {
            continue;
        }
        if (crowd > LIGHT_PATCH && unspent > 0 && kerf_spend(budget, unspent--)) {
            e->outcome |= KERF_SOME_LEFT;
            return true;
        }
        kerf_face face;
        kerf_read_face(reader, i, &face);
        const bool is_alone = crowd > CROWD && has_area(&face);
        ok = (!is_alone || find_neighbours(e, brush, &face.box, KERF_SNAPSHOT)) &&
             evaluate_patch(e, &face, &face.box, is_alone ? &face.box : &box, &patches[i]);
        unspent++;
    }
    kerf_spend(budget, KERF_MAX(unspent, 1));
    kerf_block *block = &kerf_surface_blocks(job->surface)[job->index];
    if (block->is_new && crowd >= DEEP_PILE && !(e->outcome & KERF_SOME_CHANGED) &&
        !e->scratch->cache->is_full) {
        e->outcome |= job->surface->kind == KERF_OF_CONVEX && kerf_only_cuts(brush)
                          ? KERF_SEEMS_REDUNDANT
                          : 0;
    }
    block->is_new = false;
    return ok;
}

static void start(evaluation *e, kerf_patch_scratch *scratch)
{
    e->scratch = scratch;
    e->root = NULL;
    e->has_conditions = e->has_small = e->has_positions = false;
    e->outcome = 0;
}

bool kerf_evaluate_job(kerf_patch_scratch *scratch, kerf_job *job, kerf_work_budget *budget)
{
    evaluation e;
    kerf_face_reader reader;
    start(&e, scratch);
    kerf_face_reader_start(&reader, job->surface);
    const bool ok =
        job->tile ? evaluate_tile(&e, &reader, job) : evaluate_block(&e, &reader, job, budget);
    if (job->tile) {
        kerf_spend(budget, 1);
    } else if (ok && e.outcome & KERF_SOME_CHANGED) {
        kerf_bound_block(job->surface, job->index, scratch->brushes->grid);
    }
    job->outcome = e.outcome;
    return ok && !scratch->shard->failed;
}

bool kerf_evaluate_triangle(kerf_patch_scratch *scratch, kerf_surface *surface)
{
    evaluation e;
    kerf_face_reader reader;
    kerf_face face;
    start(&e, scratch);
    e.has_conditions = e.has_small = true;
    kerf_face_reader_start(&reader, surface);
    kerf_read_face(&reader, 0, &face);
    const bool ok = evaluate_patch(&e, &face, &face.box, &face.box, kerf_surface_patches(surface));
    kerf_surface_blocks(surface)->is_new = false;
    kerf_bound_block(surface, 0, scratch->brushes->grid);
    return ok && !scratch->shard->failed;
}

bool kerf_evaluate_latest(kerf_patch_scratch *scratch, const kerf_face *face, const kerf_box *box,
                          kerf_outline **outline)
{
    evaluation e;
    kerf_plane planes[6];
    start(&e, scratch);
    kerf_box_walls(box, planes);
    const kerf_axes axes = kerf_plane_axes(face->plane);
    const kerf_plane *const walls[4] = {&planes[2 * axes.u], &planes[2 * axes.u + 1],
                                        &planes[2 * axes.v], &planes[2 * axes.v + 1]};
    kerf_box trimmed = face->box;
    for (int i = 0; i < 2; i++) {
        const int axis = i == 0 ? axes.u : axes.v;
        trimmed.low[axis] = KERF_MAX(trimmed.low[axis], box->low[axis]);
        trimmed.high[axis] = KERF_MIN(trimmed.high[axis], box->high[axis]);
    }
    *outline = NULL;
    scratch->classifier.moving = NULL;
    return !kerf_box_overlaps(&face->box, box) ||
           (find_neighbours(&e, face->brush, &trimmed, KERF_LATEST) &&
            list_conditions(scratch, face, KERF_LATEST) &&
            find_outline(&e, face, &trimmed, walls, outline));
}
