/* Tests pieces against the conditions that conditions.c lists.
 *
 * A piece is kept if it meets every condition. They can be tested in any order, so those that seem
 * likely to discard the most go first. A condition on a group is tested by going through its
 * children from last to first, since the last child that holds a piece decides it.
 *
 * Coplanar sides need no tolerance. A brush with a side in the face's own plane counts as present
 * only in front of the face or only behind it, and each condition says which of the two it is
 * about. The rules above leave exactly one of several coplanar sides showing. */
#include "csg/boundary/classify.h"

#include "base/bits.h"
#include "csg/model/winding.h"

enum { UNKNOWN_CONTACT = KERF_THROUGH + 1, SURELY_THROUGH, STRIDE = 8 };

/* With no more than this, finding a good order costs more than it saves. */
enum { FEW_CONDITIONS = 3 };

enum { MOST_ISOLATED = 32 }; /* among more conditions, none is looked for */

/* ---- Dividing by a span ---- */

static kerf_contact find_contact(kerf_classifier *classifier, const kerf_tree_node *brush,
                                 kerf_classifier_item *item)
{
    item->flush_face = KERF_NONE;
    item->contact = classifier->face
                        ? kerf_solid_contact(brush->solid, classifier->face, &item->flush_face)
                        : KERF_THROUGH;
    classifier->clipped += item->contact != KERF_APART;
    return item->contact;
}

static void move_all(kerf_classifier *classifier, uint32_t pieces, uint32_t *list)
{
    if (list && *list == KERF_NONE) {
        *list = pieces;
    } else if (pieces != KERF_NONE) {
        classifier->divide(classifier->user, NULL, KERF_NONE, pieces, NULL, list);
    }
}

/* A brush has made a difference unless the outcome is what it would be with no such brush. */
static void note_outcome(kerf_classifier *classifier, const kerf_tree_node *brush, uint32_t outcome)
{
    if (outcome != (brush->op == KERF_INTERSECT ? KERF_SOME_INSIDE : KERF_SOME_OUTSIDE)) {
        classifier->dependencies |= kerf_bloom_bits(brush);
    }
}

static void classify_by_brush(kerf_classifier *classifier, kerf_span span, uint32_t pieces,
                              uint32_t *inside, uint32_t *outside)
{
    kerf_classifier_item *item = &classifier->items.items[span.first];
    const kerf_tree_node *brush = span.node;
    uint32_t outcome = KERF_SOME_OUTSIDE;
    if (item->contact == UNKNOWN_CONTACT) {
        find_contact(classifier, brush, item);
    } else if (item->contact == SURELY_THROUGH) {
        item->contact = KERF_THROUGH;
        classifier->clipped++;
    }
    classifier->met_flush |= item->flush_face != KERF_NONE;
    if (!(item->contact & classifier->side)) {
        move_all(classifier, pieces, outside);
    } else if (brush->is_model && classifier->face) {
        outcome = classifier->divide_beside(classifier->beside_user, brush->solid->placement,
                                            classifier->side, pieces, inside, outside);
        classifier->met_flush |= (outcome & KERF_SOME_FLUSH) != 0;
        outcome &= ~(uint32_t)KERF_SOME_FLUSH;
    } else {
        outcome = classifier->divide(classifier->user, brush->solid, item->flush_face, pieces,
                                     inside, outside);
    }
    note_outcome(classifier, brush, outcome);
}

/* Divides pieces into those inside a span and those outside it. The last child that holds a piece
 * decides it, as does the last intersect that does not hold it. */
static void classify_by_span(kerf_classifier *classifier, kerf_span group, uint32_t pieces,
                             uint32_t *inside, uint32_t *outside)
{
    if (group.node->solid) {
        classify_by_brush(classifier, group, pieces, inside, outside);
        return;
    }
    uint32_t first_add = kerf_find_add(classifier, group);
    while (group.end > first_add && pieces != KERF_NONE) {
        const kerf_span items = kerf_last_child(classifier, group);
        const kerf_tree_node *child = items.node;
        uint32_t undecided = KERF_NONE;
        if (child->op == KERF_INTERSECT) {
            classify_by_span(classifier, items, pieces, &undecided, outside);
        } else if (child->solid && classifier->items.items[items.first].contact == KERF_APART) {
            undecided = pieces;
        } else {
            classify_by_span(classifier, items, pieces, child->op == KERF_ADD ? inside : outside,
                             &undecided);
        }
        pieces = undecided;
        group.end = items.first;
    }
    move_all(classifier, pieces, outside);
}

/* ---- Selecting ---- */

/* A brush that only touches the pieces' box, seen along the face's normal, shares no area with
 * them. */
static kerf_box inner_box(const kerf_box *box, const kerf_plane *face)
{
    static const int32_t margins[4][4] = {{0, 1, 1}, {1, 0, 1}, {1, 1, 0}, {0}};
    const int32_t *margin = margins[face ? face->axis : 3];
    kerf_box inner;
    for (int k = 0; k < 4; k++) {
        inner.low[k] = box->low[k] + margin[k];
        inner.high[k] = box->high[k] - margin[k];
    }
    return inner;
}

/* Seen along the face's normal. With no face, nothing is. */
static inline bool is_well_within(const kerf_box *box, const kerf_box *around,
                                  const kerf_plane *face)
{
    return face && (kerf_axes_well_within(box, around) | 1u << face->axis) == 7;
}

/* Each of these says whether the pieces are all outside the span, all inside it, or may be either.
 */

static uint32_t try_group(kerf_classifier *classifier, const kerf_condition *c,
                          const kerf_box *inner)
{
    bool has_solid = false;
    for (uint32_t i = c->items.first; i < c->items.end; i++) {
        const kerf_tree_node *brush = kerf_neighbour(classifier, i);
        const bool overlaps = kerf_box_overlaps(&brush->box, inner);
        classifier->items.items[i] = (kerf_classifier_item){KERF_NONE, overlaps * UNKNOWN_CONTACT};
        has_solid |= overlaps && brush->op == KERF_ADD;
    }
    return has_solid ? KERF_SOME_SPLIT : KERF_SOME_OUTSIDE;
}

/* The sphere is a little too large, by more than floats can lose. */
static void describe_pieces(kerf_classifier *classifier, const kerf_box *box)
{
    float square = 0;
    for (int k = 0; k < 3; k++) {
        const float half = (float)kerf_box_extent(box, k) / 2;
        classifier->centre[k] = (float)kerf_box_middle(box, k);
        square += half * half;
    }
    classifier->radius = sqrtf(square) * 1.001f + 1;
    if (classifier->face) {
        kerf_plane_to_floats(classifier->face, classifier->rough_face);
    }
    classifier->has_rough_pieces = true;
}

/* By the spheres in and around a brush of many planes, and the one around the pieces. */
static uint32_t try_spheres(const kerf_classifier *classifier, const kerf_solid_details *details,
                            float *closeness)
{
    float square = 0;
    for (int k = 0; k < 3; k++) {
        const float away = classifier->centre[k] - details->around[k][0];
        square += away * away;
    }
    const float distance = sqrtf(square), radius = classifier->radius + 2 * details->margin;
    const float reach = details->tree->outer_radius + radius;
    *closeness = 1 - distance / reach;
    return distance > reach                                  ? KERF_SOME_OUTSIDE
           : distance + radius < details->tree->inner_radius ? KERF_SOME_INSIDE
                                                             : KERF_SOME_SPLIT;
}

/* `closeness` may get how near to the middle of the brush the pieces are, from 0 to 1. */
static uint32_t try_brush(kerf_classifier *classifier, const kerf_condition *c, const kerf_box *box,
                          float *closeness)
{
    const kerf_tree_node *brush = c->items.node;
    const kerf_solid *solid = brush->solid;
    kerf_classifier_item *item = &classifier->items.items[c->items.first];
    KERF_ASSERT(solid->details || solid->face_count <= KERF_BLOCK_SIZE);
    const bool is_slanted = solid->details && classifier->face && !classifier->face->is_axial;
    if ((is_slanted || kerf_solid_tree(solid)) && !classifier->has_rough_pieces) {
        describe_pieces(classifier, box);
    }
    if (kerf_solid_tree(solid)) {
        item->contact = UNKNOWN_CONTACT;
        return try_spheres(classifier, solid->details, closeness);
    }
    if (is_slanted) {
        const kerf_clearance clearance = kerf_clearance_of(solid->details, classifier->rough_face);
        if (clearance.distance > clearance.reach) {
            return KERF_SOME_OUTSIDE;
        }
        const bool is_through =
            solid->is_box && clearance.distance + 2 * solid->details->margin < clearance.reach;
        *item = (kerf_classifier_item){KERF_NONE, is_through ? SURELY_THROUGH : UNKNOWN_CONTACT};
        *closeness = 1 - clearance.distance / clearance.reach;
        return KERF_SOME_SPLIT;
    }
    const uint32_t present = find_contact(classifier, brush, item) & c->sides;
    if (c->wanted ? present != c->sides : present == 0) {
        return KERF_SOME_OUTSIDE;
    }
    return !solid->details && !brush->is_model && classifier->face && kerf_box_holds(&c->box, box)
               ? KERF_SOME_INSIDE
               : KERF_SOME_SPLIT;
}

/* The order of conditions does not change the result, only the work. Rank 0 goes first. */
static uint32_t rank_of(const kerf_classifier *classifier, const kerf_condition *c,
                        const kerf_box *box, float closeness)
{
    const kerf_tree_node *brush = c->items.node;
    if (brush == classifier->moving && (!c->wanted || brush->op == KERF_INTERSECT)) {
        return KERF_RANKS - 1;
    }
    /* Those that keep the inside of a brush never make more pieces. Of a long run of them, a few
     * that are far apart go first. Neighbours in the order tend to be alike, and each would shave
     * off only a sliver. */
    if (c->wanted && brush->solid) {
        return c->items.first % STRIDE == 0 || brush->op == KERF_ADD ? 0 : 2;
    }
    if (!brush->solid || classifier->conditions.count <= FEW_CONDITIONS) {
        return brush->solid ? 3 : 2;
    }
    /* The rest go by how much of the pieces they seem to cover. */
    return KERF_RANKS - 2 -
           (uint32_t)(kerf_box_share(box, &c->box) * closeness * (KERF_RANKS - 4.01f));
}

/* Seen along the face's normal. */
static bool covers(const kerf_box *box, const kerf_box *other, const kerf_plane *face)
{
    const kerf_axes axes = kerf_plane_axes(face);
    return box->low[axes.u] <= other->low[axes.u] && box->high[axes.u] >= other->high[axes.u] &&
           box->low[axes.v] <= other->low[axes.v] && box->high[axes.v] >= other->high[axes.v];
}

/* A condition goes last in its rank. But as a pointed tool enters, each cut swallows the one
 * before, and would leave a ring of pieces if it came first. So a later brush that covers the first
 * goes ahead of it. */
static void add_to_rank(kerf_classifier *classifier, uint32_t index, uint32_t rank)
{
    KERF_ASSERT(rank < KERF_RANKS);
    kerf_condition *conditions = classifier->conditions.items, *c = &conditions[index];
    uint32_t *first = &classifier->first_of_rank[rank], *last = &classifier->last_of_rank[rank];
    c->next = KERF_NONE;
    c->is_met = false;
    if (!(classifier->ranks_in_use >> rank & 1)) {
        classifier->ranks_in_use |= 1u << rank;
        *first = *last = index;
    } else if (c->items.first > conditions[*first].items.first && classifier->face && !c->wanted &&
               covers(&c->box, &conditions[*first].box, classifier->face)) {
        c->next = *first;
        *first = index;
    } else {
        *last = conditions[*last].next = index;
    }
}

/* False if the pieces fail the condition. If they may or may not, it is given a rank. */
static inline bool try_condition(kerf_classifier *classifier, uint32_t index, const kerf_box *box,
                                 const kerf_box *inner)
{
    const kerf_condition *c = &classifier->conditions.items[index];
    const kerf_tree_node *node = c->items.node;
    const bool overlaps = kerf_box_overlaps(&c->box, inner);
    if (!overlaps && !c->wanted) {
        return true;
    }
    float closeness = 1;
    const uint32_t outcome = !overlaps     ? KERF_SOME_OUTSIDE
                             : node->solid ? try_brush(classifier, c, box, &closeness)
                                           : try_group(classifier, c, inner);
    if (outcome == KERF_SOME_SPLIT) {
        add_to_rank(classifier, index, rank_of(classifier, c, box, closeness));
        classifier->may_have_isolated |= is_well_within(&c->box, box, classifier->face);
        return true;
    }
    const bool fails = (outcome == KERF_SOME_INSIDE) != c->wanted;
    if (fails) {
        classifier->dependencies = 0;
        classifier->decisive = node == classifier->moving ? KERF_NONE : index;
    }
    if (node->solid) {
        note_outcome(classifier, node, outcome);
    }
    return !fails;
}

/* Neighbouring faces tend to fail the same condition, so the last that was failed goes first. */
kerf_verdict kerf_classifier_select(kerf_classifier *classifier, const kerf_box *box,
                                    const kerf_plane *face)
{
    const kerf_box inner = inner_box(box, face);
    const uint32_t first = classifier->decisive;
    classifier->face = face;
    classifier->has_rough_pieces = classifier->may_have_isolated = false;
    classifier->dependencies = classifier->clipped = classifier->ranks_in_use = 0;
    bool passes = first == KERF_NONE || try_condition(classifier, first, box, &inner);
    for (uint32_t i = 0; i < classifier->conditions.count && passes; i++) {
        passes = i == first || try_condition(classifier, i, box, &inner);
    }
    return !passes ? KERF_KEEP_NONE : classifier->ranks_in_use ? KERF_KEEP_SOME : KERF_KEEP_ALL;
}

void kerf_offer_isolated(kerf_classifier *classifier, const kerf_box *box, kerf_pierce *pierce,
                         void *user)
{
    kerf_condition *selected[MOST_ISOLATED], *conditions = classifier->conditions.items;
    uint32_t count = 0;
    for (uint32_t ranks = classifier->may_have_isolated ? classifier->ranks_in_use : 0; ranks;
         ranks &= ranks - 1) {
        for (uint32_t i = classifier->first_of_rank[kerf_lowest_bit(ranks)]; i != KERF_NONE;
             i = conditions[i].next) {
            if (count == MOST_ISOLATED || conditions[i].wanted) {
                return;
            }
            selected[count++] = &conditions[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        kerf_condition *c = selected[i];
        const kerf_tree_node *brush = c->items.node;
        bool is_isolated =
            is_well_within(&c->box, box, classifier->face) && brush->solid && !brush->is_model;
        for (uint32_t j = 0; j < count && is_isolated; j++) {
            is_isolated = j == i || !kerf_box_overlaps(&c->box, &selected[j]->box);
        }
        if (is_isolated && pierce(user, brush->solid)) {
            c->is_met = true;
            note_outcome(classifier, brush, KERF_SOME_SPLIT);
        }
    }
}

/* ---- Keeping ---- */

static uint32_t keep_on_side(kerf_classifier *classifier, const kerf_condition *c,
                             kerf_contact side, uint32_t pieces)
{
    uint32_t kept = KERF_NONE;
    classifier->side = side;
    classifier->met_flush = false;
    classify_by_span(classifier, c->items, pieces, c->wanted ? &kept : NULL,
                     c->wanted ? NULL : &kept);
    return kept;
}

/* Keeps the pieces that meet the condition. */
static uint32_t keep(kerf_classifier *classifier, const kerf_condition *c, uint32_t pieces)
{
    const kerf_tree_node *node = c->items.node;
    if (c->sides != KERF_THROUGH || (node->solid && !c->wanted && !node->is_model)) {
        return keep_on_side(classifier, c, c->sides, pieces);
    }
    pieces = keep_on_side(classifier, c, KERF_IN_FRONT, pieces);
    return classifier->met_flush && pieces != KERF_NONE
               ? keep_on_side(classifier, c, KERF_BEHIND, pieces)
               : pieces;
}

uint32_t kerf_classifier_keep(kerf_classifier *classifier, uint32_t pieces)
{
    const kerf_condition *conditions = classifier->conditions.items;
    for (uint32_t ranks = classifier->ranks_in_use; ranks && pieces != KERF_NONE;
         ranks &= ranks - 1) {
        uint32_t i = classifier->first_of_rank[kerf_lowest_bit(ranks)];
        for (; i != KERF_NONE && pieces != KERF_NONE; i = conditions[i].next) {
            pieces = conditions[i].is_met ? pieces : keep(classifier, &conditions[i], pieces);
        }
    }
    return pieces;
}

uint32_t kerf_keep_in(kerf_classifier *classifier, const kerf_box *box, uint32_t pieces)
{
    return kerf_classifier_select(classifier, box, NULL) == KERF_KEEP_NONE
               ? KERF_NONE
               : kerf_classifier_keep(classifier, pieces);
}

/* ---- Points ---- */

/* The point, and those a step up each axis from it. */
typedef struct perturbed_point {
    kerf_plane planes[4][3];
    kerf_point points[4];
} perturbed_point;

static void perturb(perturbed_point *p, const int64_t at[3])
{
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            p->planes[i][k] = kerf_plane_across(k, at[k] + (i == k + 1));
        }
        kerf_point_make(&p->points[i], &p->planes[i][0], &p->planes[i][1], &p->planes[i][2]);
    }
}

static bool is_inside_plane(const kerf_plane *plane, const int64_t at[3])
{
    if (!plane->is_wide) {
        const int32_t *n = plane->normal;
        const int64_t height = kerf_grid_height(plane, at);
        return (height != 0 ? height : n[0] != 0 ? n[0] : n[1] != 0 ? n[1] : n[2]) < 0;
    }
    const double height =
        kerf_plane_height(plane, (const double[3]){(double)at[0], (double)at[1], (double)at[2]});
    if (fabs(height) > plane->size * KERF_ERROR_BOUND) {
        return height < 0;
    }
    perturbed_point p;
    perturb(&p, at);
    int side = 0;
    for (int i = 0; i < 4 && side == 0; i++) {
        side = kerf_point_side(&p.points[i], plane);
    }
    return side < 0;
}

/* Of many planes, only the blocks that the point may reach are tried. */
static bool is_inside_planes(const kerf_solid *solid, const int64_t at[3])
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    const int32_t x = (int32_t)at[0], y = (int32_t)at[1], z = (int32_t)at[2];
    for (uint32_t face = 0; face < solid->face_count; face++) {
        if (tree && face % KERF_BLOCK_SIZE == 0) {
            const uint32_t block = kerf_next_block_reaching(tree, face / KERF_BLOCK_SIZE,
                                                            &(kerf_box){{x, y, z}, {x, y, z}});
            if (block == KERF_NONE) {
                return true;
            }
            face = block * KERF_BLOCK_SIZE;
        }
        if (!is_inside_plane(kerf_solid_plane(solid, face), at)) {
            return false;
        }
    }
    return true;
}

uint32_t kerf_divide_point(void *user, const kerf_solid *solid, uint32_t flush_face,
                           uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_face;
    const int64_t *at = ((const kerf_grid_point *)user)->at;
    bool is_inside = solid && is_inside_planes(solid, at);
    if (is_inside && solid->placement) {
        perturbed_point p;
        perturb(&p, at);
        is_inside = kerf_winding_at(solid->placement,
                                    &(kerf_probe){p.points, sizeof *p.points, .count = 4}) > 0;
    }
    return kerf_put_single(is_inside, pieces, inside, outside);
}

uint32_t kerf_divide_probe(void *user, const kerf_solid *solid, uint32_t flush_face,
                           uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_face;
    const kerf_probe *probe = user;
    bool is_inside = solid != NULL;
    for (uint32_t i = 0; is_inside && i < solid->face_count; i++) {
        is_inside = kerf_probe_side(probe, kerf_solid_plane(solid, i)) < 0;
    }
    is_inside = is_inside && (!solid->placement || kerf_winding_at(solid->placement, probe) > 0);
    return kerf_put_single(is_inside, pieces, inside, outside);
}
