/* The steps are: find the remainder, divide it into pieces, thicken the slivers, split the pieces
 * at the seams of their textures, and give each face its side. */
#include "level/baking/source.h"

#include "level/baking/frames.h"
#include "level/baking/hairlines.h"
#include "level/baking/materials.h"
#include "level/baking/seams.h"
#include "level/baking/slivers.h"

typedef struct baking {
    kerf_source_baker *baker;
    kerf_context *context;
    uint32_t source;
    const kerf_bake_node *node;
    kerf_source_paint paint;
    kerf_piece_array pieces;
} baking;

static bool has_face(const kerf_solid *solid, uint32_t side)
{
    return solid->details->skeleton.faces[side].count > 0;
}

/* Fills the baker's cover, with the parts whose materials the source can take. */
static bool find_cover(const baking *b, const kerf_solid *solid, uint32_t side, uint32_t later)
{
    kerf_source_baker *baker = b->baker;
    kerf_face_cover *cover = &baker->cover;
    const kerf_contents contents = kerf_item_outermost(b->node->item)->contents;
    cover->parts.count = 0;
    if (!has_face(solid, side) || contents >= KERF_DRAWN_CONTENTS) {
        return true;
    }
    kerf_shown_mesh *mesh = &baker->meshes[contents];
    if ((!mesh->tree && !kerf_shown_mesh_make(baker->tree, contents, mesh)) ||
        !kerf_find_cover(mesh, solid, side, later, cover)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cover->parts.count; i++) {
        kerf_overlap_part part = cover->parts.items[i];
        const bool is_cutter = baker->tree->nodes.items[part.owner].role != KERF_SOURCE;
        if (!is_cutter ||
            (!b->paint.ignores_cutters && kerf_adopt_material(&b->paint, &part.side.material))) {
            cover->parts.items[kept++] = part;
        }
    }
    cover->parts.count = kept;
    return true;
}

/* ---- A brush that may stay ---- */

/* A cutter that takes nothing from a brush may still have a face that shows in place of its own. */
static bool shows_own_sides(const baking *b, bool *shows)
{
    const kerf_world_brush *brush = &b->node->planes;
    const kerf_face_cover *cover = &b->baker->cover;
    kerf_solid *solid;
    bool ok =
        kerf_solid_of_points(b->context, b->baker->tree->document->grid, &brush->points, &solid);
    *shows = true;
    for (uint32_t side = 0; ok && solid && *shows && side < solid->face_count; side++) {
        ok = find_cover(b, solid, side, b->source + 1);
        for (uint32_t i = 0; ok && i < cover->parts.count; i++) {
            const kerf_overlap_part *part = &cover->parts.items[i];
            *shows &= !part->is_wide || part->owner == b->source ||
                      kerf_looks_alike(cover, part, &brush->sides.items[side]);
        }
    }
    kerf_solid_unshare(b->context->allocator, solid);
    return ok;
}

static bool find_pieces(baking *b, bool *stays)
{
    const kerf_points_array *own = &b->node->planes.points;
    const kerf_brush_desc whole = kerf_points_desc(own);
    kerf_remainder remainder;
    bool is_whole = false;
    bool ok = kerf_remainder_make(b->baker->tree, b->source, &b->baker->cutters, &remainder) &&
              (own->count == 0 || kerf_remainder_holds(&remainder, &whole, &is_whole));
    if (ok) {
        b->paint = kerf_source_paint_of(b->baker->tree, b->baker->materials, b->source);
        ok = is_whole ? shows_own_sides(b, stays) &&
                            (*stays || kerf_add_piece(b->context, &b->pieces, own, NULL))
                      : kerf_find_pieces(&remainder, &b->pieces) &&
                            kerf_thicken_slivers(&remainder, &b->pieces);
    }
    kerf_remainder_release(&remainder);
    return ok;
}

/* ---- One piece ---- */

/* How many of the source's sides have numbers in its .map, such as Quake 2's flags. A brush with
 * very many counts as having none, since each piece would carry all their planes. */
static uint32_t count_numbered_sides(const baking *b)
{
    enum { MOST_NUMBERED_SIDES = 32 };
    const kerf_map_source *file = &b->baker->tree->document->source;
    const kerf_item *item = b->node->item;
    const kerf_range tails =
        item->source ? file->brushes.items[item->source - 1].tails : (kerf_range){0};
    bool has_numbers = false;
    for (uint32_t i = 0; i < tails.count; i++) {
        has_numbers |= file->tails.items[tails.first + i].count > 0;
    }
    return has_numbers && tails.count <= KERF_MIN(b->node->planes.points.count, MOST_NUMBERED_SIDES)
               ? tails.count
               : 0;
}

/* The source's own planes come first, as some compilers take the contents from the first face. A
 * save finds a face's numbers by its index, so a source that has any gives all of its planes. */
static bool order_planes(const baking *b, const kerf_points_array *piece, const kerf_solid *solid,
                         kerf_points_array *ordered)
{
    const kerf_allocator *allocator = b->context->allocator;
    const kerf_world_brush *own = &b->node->planes;
    const uint32_t numbered = count_numbered_sides(b);
    kerf_keyed_array order = {0};
    bool ok = true;
    for (uint32_t side = 0; ok && side < numbered; side++) {
        ok = KERF_PUSH(allocator, ordered, own->points.items[side]);
    }
    for (uint32_t i = 0; ok && i < piece->count; i++) {
        const uint32_t side = kerf_world_brush_side(own, &solid->planes[i]);
        ok = !has_face(solid, i) || side < numbered ||
             KERF_PUSH(allocator, &order, (kerf_keyed){side, .index = i});
    }
    ok = ok && kerf_sort(allocator, &order);
    for (uint32_t i = 0; ok && i < order.count; i++) {
        ok = KERF_PUSH(allocator, ordered, piece->items[order.items[i].index]);
    }
    KERF_RELEASE(allocator, &order);
    return kerf_allocated(b->context, ok);
}

static kerf_side unseen_side(const baking *b, const kerf_plane *plane)
{
    const uint32_t own = kerf_world_brush_side(&b->node->planes, plane);
    return own != KERF_NONE ? b->node->planes.sides.items[own] : kerf_inner_side(&b->paint, plane);
}

/* Fills the baker's sides, unless a face needs a split: then `*is_split` is set, and the two halves
 * join the pieces. */
static bool choose_sides(baking *b, const kerf_points_array *piece, const kerf_solid *solid,
                         bool *is_split)
{
    kerf_source_baker *baker = b->baker;
    const kerf_bake_tree *tree = baker->tree;
    const uint32_t later = tree->nodes.items[baker->anchor].end;
    kerf_plane seam = {0};
    baker->sides.count = 0;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        if (!find_cover(b, solid, i, later)) {
            return false;
        }
        *is_split = kerf_find_seam(tree, &baker->cover, &seam);
        if (*is_split) {
            const kerf_plane_points one = kerf_points_for(tree, b->source, &seam),
                                    other = kerf_points_reversed(one);
            return kerf_add_piece(b->context, &b->pieces, piece, &one) &&
                   kerf_add_piece(b->context, &b->pieces, piece, &other);
        }
        const kerf_overlap_part *largest = kerf_largest_part(&baker->cover);
        kerf_side side = largest ? largest->side : unseen_side(b, &solid->planes[i]);
        if (largest) {
            kerf_spread_mapping(solid, i, tree->document->grid, &side);
        }
        if (!KERF_PUSH(b->context->allocator, &baker->sides, side)) {
            return kerf_allocated(b->context, false);
        }
    }
    return true;
}

/* A piece of a window may have lost the one face that made it glass. An undrawn face takes the
 * glass if there is one, and otherwise the last, which is the least likely to be the source's. */
static void keep_contents(const baking *b, const kerf_solid *solid, kerf_side *sides)
{
    for (uint32_t i = 2 * solid->face_count;
         i-- > 0 && !kerf_keeps_contents(&b->paint, solid, sides);) {
        const uint32_t side = i % solid->face_count;
        if (i < solid->face_count || sides[side].material & KERF_MATERIAL_HIDDEN) {
            sides[side] = kerf_inner_side(&b->paint, &solid->planes[side]);
        }
    }
}

static double smooth_of(const kerf_item *item)
{
    while (item->desc.smooth == 0 && item->parent) {
        item = item->parent;
    }
    return item->desc.smooth;
}

static bool add_brush(const baking *b, const kerf_solid *solid, kerf_points_array *piece,
                      kerf_item *made)
{
    const kerf_bake_tree *tree = b->baker->tree;
    const kerf_item *item = b->node->item, *anchor = tree->nodes.items[b->baker->anchor].item;
    bool has_volume;
    if (!kerf_carry_piece_into(tree, anchor->parent, solid, piece, b->baker->sides.items,
                               &has_volume)) {
        return false;
    }
    if (!has_volume) {
        return true;
    }
    kerf_brush_desc desc = kerf_points_desc(piece);
    desc.sides = b->baker->sides.items;
    desc.side_count = b->baker->sides.count;
    desc.smooth = anchor == item ? item->desc.smooth : smooth_of(item);
    desc.user_data = item->desc.user_data;
    kerf_item *brush = kerf_item_create(b->context, &desc, made->children.top ? NULL : item->id, 0);
    if (brush) {
        brush->contents = anchor->contents;
        brush->source = item->source;
        kerf_item_append(made, brush);
    }
    return brush != NULL;
}

static bool finish_piece(baking *b, uint32_t index, kerf_item *made)
{
    const uint32_t grid = b->baker->tree->document->grid;
    kerf_points_array ordered = {0};
    kerf_solid *given, *solid = NULL;
    bool is_split = false;
    bool ok = kerf_drop_hairlines(b->baker->tree, &b->pieces.items[index], &given) &&
              (!given || (order_planes(b, &b->pieces.items[index], given, &ordered) &&
                          kerf_solid_of_points(b->context, grid, &ordered, &solid))) &&
              (!solid || choose_sides(b, &ordered, solid, &is_split));
    if (ok && solid && !is_split) {
        if (b->node->planes.points.count > 0) {
            keep_contents(b, solid, b->baker->sides.items);
        }
        ok = add_brush(b, solid, &ordered, made);
    }
    kerf_solid_unshare(b->context->allocator, given);
    kerf_solid_unshare(b->context->allocator, solid);
    KERF_RELEASE(b->context->allocator, &ordered);
    return ok;
}

/* ---- The whole ---- */

bool kerf_bake_source(kerf_source_baker *baker, uint32_t source, kerf_item *made, bool *stays)
{
    kerf_bake_tree *tree = baker->tree;
    baking b = {baker, tree->context, source, .node = &tree->nodes.items[source]};
    KERF_ASSERT(b.node->role == KERF_SOURCE && b.node->item->desc.shape != KERF_GROUP);
    KERF_ASSERT(!made->children.top);
    if (!kerf_bake_find_cutters(tree, source, &baker->cutters)) {
        return false;
    }
    baker->anchor = kerf_bake_anchor(tree, source, &baker->cutters);
    const bool is_model = b.node->item->desc.shape == KERF_MODEL;
    *stays = baker->cutters.count == 0 && !is_model;
    bool ok = *stays || ((is_model || kerf_bake_planes(tree, source)) && find_pieces(&b, stays));
    for (uint32_t i = 0; ok && i < b.pieces.count; i++) {
        ok = finish_piece(&b, i, made);
    }
    kerf_piece_array_release(b.context->allocator, &b.pieces);
    return ok;
}

void kerf_source_baker_release(kerf_source_baker *baker)
{
    const kerf_allocator *allocator = baker->tree->context->allocator;
    for (int contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
        kerf_shown_mesh_release(allocator, &baker->meshes[contents]);
    }
    kerf_face_cover_release(allocator, &baker->cover);
    KERF_RELEASE(allocator, &baker->cutters);
    KERF_RELEASE(allocator, &baker->sides);
}
