/* The kernel's fragments are merged within each of its cells. Here they go through its merger once
 * more, all together, so that those on either side of a cell's wall are joined too. */
#include "level/baking/pieces.h"

#include "csg/volume/fragment.h"
#include "csg/volume/merge.h"
#include "level/baking/model_planes.h"

#define FENCE_ROOM 0.5 /* in a .map's units */
#define MOST_FENCE_STEPS 65536

bool kerf_add_piece(kerf_context *context, kerf_piece_array *pieces,
                    const kerf_points_array *planes, const kerf_plane_points *more)
{
    kerf_points_array piece = {0};
    if (!KERF_RESERVE(context->allocator, pieces, (size_t)pieces->count + 1) ||
        !KERF_RESERVE(context->allocator, &piece, (size_t)planes->count + 1)) {
        return kerf_allocated(context, false);
    }
    for (uint32_t i = 0; i < planes->count + (more != NULL); i++) {
        piece.items[piece.count++] = i < planes->count ? planes->items[i] : *more;
    }
    pieces->items[pieces->count++] = piece;
    return true;
}

void kerf_piece_array_release(const kerf_allocator *allocator, kerf_piece_array *pieces)
{
    for (uint32_t i = 0; i < pieces->count; i++) {
        KERF_RELEASE(allocator, &pieces->items[i]);
    }
    KERF_RELEASE(allocator, pieces);
}

kerf_plane_points kerf_points_for(const kerf_bake_tree *tree, uint32_t source,
                                  const kerf_plane *plane)
{
    const kerf_bake_node *node = &tree->nodes.items[source];
    const uint32_t side = kerf_world_brush_side(&node->planes, plane);
    kerf_plane_points points;
    return side != KERF_NONE ? node->planes.points.items[side]
           : kerf_plane_table_find(&tree->table, NULL, plane, &points)
               ? points
               : kerf_points_on(plane, &node->box, tree->document->grid);
}

/* A model's plane is snapped, unless a brush has it too. */
static bool add_plane(const kerf_remainder *r, kerf_model_planes *of_models,
                      const kerf_plane *plane, kerf_points_array *piece)
{
    kerf_context *context = r->tree->context;
    kerf_plane snapped = *plane;
    kerf_plane_points points;
    const bool is_a_models =
        plane->is_wide ||
        (plane->is_derived && !kerf_plane_table_find(&r->tree->table, NULL, plane, &points));
    KERF_ASSERT(!is_a_models || r->has_model);
    return (!is_a_models ||
            kerf_succeeded(context, kerf_snap_model_plane(of_models, plane, &snapped))) &&
           kerf_allocated(context, KERF_PUSH(context->allocator, piece,
                                             kerf_points_for(r->tree, r->source, &snapped)));
}

/* Where two planes meet at a very small angle, snapping can move their edge any distance. So a box
 * a little larger than the exact piece fences it in. Nearly always its walls get no face. */
static bool add_fence(const kerf_remainder *r, const kerf_box *exact, kerf_points_array *piece)
{
    const kerf_bake_tree *tree = r->tree;
    const double room = FENCE_ROOM * tree->metre / KERF_MAP_UNITS_PER_METRE * tree->document->grid;
    const kerf_box box = kerf_box_grown(*exact, (int32_t)fmin(ceil(room), MOST_FENCE_STEPS));
    kerf_plane walls[6];
    bool ok = true;
    kerf_box_walls(&box, walls);
    for (int i = 0; ok && i < 6; i++) {
        ok =
            KERF_PUSH(tree->context->allocator, piece, kerf_points_for(tree, r->source, &walls[i]));
    }
    return kerf_allocated(tree->context, ok);
}

static size_t count_planes(const kerf_fragments *fragments)
{
    size_t count = 0;
    for (uint32_t i = 0; i < fragments->count; i++) {
        count += ((const kerf_fragment_record *)fragments->list[i])->plane_count;
    }
    return count;
}

/* The list's order depends on the world's history, and the merger's result on that order. */
static int compare_centres(const void *a, const void *b)
{
    const double *p = (*(const kerf_fragment *const *)a)->center,
                 *q = (*(const kerf_fragment *const *)b)->center;
    const int k = p[2] != q[2] ? 2 : p[1] != q[1];
    return (p[k] > q[k]) - (p[k] < q[k]);
}

static bool merge(const kerf_fragments *fragments, const kerf_box *box, kerf_splitter *splitter,
                  kerf_merger *merger)
{
    kerf_fragment_array sorted = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < fragments->count; i++) {
        ok = KERF_PUSH(splitter->pool.allocator, &sorted, fragments->list[i]);
    }
    KERF_QSORT(&sorted, compare_centres);
    for (uint32_t i = 0; ok && i < sorted.count; i++) {
        const kerf_fragment_record *record = (const kerf_fragment_record *)sorted.items[i];
        ok = kerf_splitter_start_box(splitter, box);
        for (uint32_t j = 0; ok && j < record->plane_count; j++) {
            ok = kerf_splitter_cut(splitter, record->planes[j]);
        }
        KERF_ASSERT(ok || splitter->failed);
        if (ok) {
            kerf_merger_add(merger, splitter, kerf_splitter_save(splitter));
        }
    }
    KERF_RELEASE(splitter->pool.allocator, &sorted);
    return ok && !splitter->failed;
}

bool kerf_find_pieces(kerf_remainder *r, kerf_piece_array *pieces)
{
    kerf_context *context = r->tree->context;
    const kerf_allocator *allocator = context->allocator;
    kerf_splitter splitter = {.pool.allocator = allocator, .polytope.allocator = allocator};
    kerf_merger merger = {0};
    kerf_polytope_faces faces = {0};
    kerf_points_array planes = {0};
    kerf_model_planes of_models = {.grid = r->tree->document->grid};
    kerf_fragments fragments;
    bool ok = kerf_remainder_fragments(r, &fragments) &&
              kerf_allocated(context, !r->has_model ||
                                          kerf_model_planes_reserve(allocator, &of_models,
                                                                    count_planes(&fragments))) &&
              kerf_allocated(context, merge(&fragments, &r->tree->nodes.items[r->source].box,
                                            &splitter, &merger));
    for (uint32_t i = 0; ok && i < merger.pieces.count; i++) {
        const uint32_t piece = merger.pieces.items[i].piece;
        if (piece == KERF_NONE) {
            continue;
        }
        ok = kerf_allocated(context, kerf_splitter_load(&splitter, piece) &&
                                         kerf_polytope_find_faces(&splitter.polytope, &faces));
        planes.count = 0;
        for (uint32_t j = 0; ok && j < faces.list.count; j++) {
            ok = add_plane(r, &of_models, faces.list.items[j].plane, &planes);
        }
        ok = ok && (!r->has_model || add_fence(r, &splitter.pieces.items[piece].box, &planes)) &&
             kerf_add_piece(context, pieces, &planes, NULL);
    }
    KERF_RELEASE(allocator, &planes);
    KERF_RELEASE(allocator, &of_models.slots);
    kerf_polytope_faces_release(&faces, allocator);
    kerf_merger_release(&merger, allocator);
    kerf_splitter_release(&splitter);
    return ok;
}
