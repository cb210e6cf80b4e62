/* A bound is made by clipping its box with one half-space after another. It is compared with a
 * brush by the separating axis test, on the faces of both. That test leaves out the axes that
 * pairs of edges give, so it may keep a brush that only comes near. */
#include "csg/body/selector.h"

#include "csg/shapes/snap.h"

/* Snapping a plane again moves it by under 3 steps within the range. Rounding the two lesser parts
 * of its normal moves it by up to 0.73 steps each, and rounding its distance and its offset by up
 * to half a step each. */
#define SNAP_MARGIN 3.0

/* No brush may have a corner further out. */
enum { FARTHEST_WALL = KERF_RANGE - 8 };

kerf_selector kerf_selector_for(const kerf_allocator *allocator, kerf_grid grid)
{
    return (kerf_selector){allocator, grid, .polytope.allocator = allocator};
}

void kerf_selector_release(kerf_selector *selector)
{
    while (selector->bounds.count > 0) {
        kerf_bound_drop(selector);
    }
    KERF_RELEASE(selector->allocator, &selector->bounds);
    kerf_polytope_faces_release(&selector->faces, selector->allocator);
    kerf_polytope_release(&selector->polytope);
}

/* ---- Sides ---- */

kerf_status kerf_side_of_values(const double values[4], kerf_grid grid, kerf_bound_side *side)
{
    memcpy(side->values, values, sizeof side->values);
    return kerf_snap_plane(values, grid.steps, &side->plane);
}

kerf_bound_side kerf_side_along(const kerf_plane *plane, int sign, kerf_grid grid)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    double values[4] = {sign * c.normal[0] + 0.0, sign * c.normal[1] + 0.0,
                        sign * c.normal[2] + 0.0, sign * c.offset / grid.steps + 0.0};
    kerf_bound_side side = {0};
    if (kerf_side_of_values(values, grid, &side) != KERF_OK ||
        kerf_plane_match(&side.plane, plane) != sign) {
        values[3] = sign * (c.offset + SNAP_MARGIN * kerf_plane_length(plane)) / grid.steps;
        kerf_side_of_values(values, grid, &side);
        KERF_ASSERT(side.plane.size > 0); /* it snaps, since the plane meets the range */
    }
    return side;
}

/* ---- Making bounds ---- */

bool kerf_bound_start(kerf_selector *selector, const kerf_box *box)
{
    kerf_bound bound = {.box = kerf_box_grown((kerf_box){{0}, {0}}, FARTHEST_WALL)};
    kerf_box_confine(&bound.box, box);
    kerf_plane walls[KERF_BOUND_WALLS];
    kerf_box_walls(&bound.box, walls);
    bool ok = KERF_PUSH(selector->allocator, &selector->bounds, bound);
    for (int i = 0; i < KERF_BOUND_WALLS && ok; i++) {
        const kerf_bound_side wall = kerf_side_along(&walls[i], 1, selector->grid);
        KERF_ASSERT(kerf_plane_match(&wall.plane, &walls[i]) > 0);
        ok = kerf_bound_add(selector, &wall);
    }
    return ok;
}

bool kerf_bound_add(kerf_selector *selector, const kerf_bound_side *side)
{
    kerf_bound *bound = kerf_last_bound(selector);
    KERF_ASSERT(bound->corners.count == 0);
    return KERF_PUSH(selector->allocator, &bound->sides, *side);
}

void kerf_bound_drop(kerf_selector *selector)
{
    kerf_bound *bound = kerf_last_bound(selector);
    KERF_RELEASE(selector->allocator, &bound->sides);
    KERF_RELEASE(selector->allocator, &bound->corners);
    selector->bounds.count--;
}

static kerf_status clip(kerf_polytope *polytope, const kerf_bound *bound)
{
    const kerf_plane *walls[KERF_BOUND_WALLS];
    for (int i = 0; i < KERF_BOUND_WALLS; i++) {
        walls[i] = &bound->sides.items[i].plane;
    }
    if (!kerf_boxes_share_volume(&bound->box, &bound->box)) {
        return KERF_EMPTY_BRUSH;
    }
    kerf_status status = kerf_polytope_start(polytope, walls) ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = KERF_BOUND_WALLS; i < bound->sides.count && status == KERF_OK; i++) {
        status = kerf_polytope_cut(polytope, &bound->sides.items[i].plane);
    }
    return status;
}

static void keep_faces(kerf_bound *bound, const kerf_polytope_faces *faces)
{
    uint32_t kept = KERF_BOUND_WALLS;
    for (uint32_t i = KERF_BOUND_WALLS; i < bound->sides.count; i++) {
        bool has_face = false;
        for (uint32_t j = 0; j < faces->list.count && !has_face; j++) {
            has_face = faces->list.items[j].plane == &bound->sides.items[i].plane;
        }
        if (has_face) {
            bound->sides.items[kept++] = bound->sides.items[i];
        }
    }
    bound->sides.count = kept;
}

bool kerf_bound_close(kerf_selector *selector)
{
    kerf_bound *bound = kerf_last_bound(selector);
    kerf_polytope *polytope = &selector->polytope;
    const kerf_status status = clip(polytope, bound);
    if (status == KERF_EMPTY_BRUSH) {
        kerf_bound_drop(selector);
        return true;
    }
    if (status != KERF_OK || !kerf_polytope_find_faces(polytope, &selector->faces)) {
        return false;
    }
    keep_faces(bound, &selector->faces);
    if (clip(polytope, bound) != KERF_OK || /* again, since the sides have moved */
        !KERF_RESERVE(selector->allocator, &bound->corners, polytope->vertices.count)) {
        return false;
    }
    for (uint32_t i = 0; i < polytope->vertices.count; i++) {
        bound->corners.items[bound->corners.count++] = polytope->vertices.items[i].point;
    }
    return true;
}

/* ---- Questions ---- */

kerf_box kerf_selector_box(const kerf_selector *selector)
{
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < selector->bounds.count; i++) {
        kerf_box_add(&box, &selector->bounds.items[i].box);
    }
    return box;
}

static bool is_bound_beyond(const kerf_bound *bound, const kerf_plane *plane)
{
    bool is_beyond = true;
    for (uint32_t i = 0; i < bound->corners.count && is_beyond; i++) {
        is_beyond = kerf_point_side(&bound->corners.items[i], plane) > 0;
    }
    return is_beyond;
}

static bool is_solid_beyond(const kerf_skeleton *skeleton, const kerf_plane *plane)
{
    bool is_beyond = true;
    for (uint32_t i = 0; i < skeleton->corner_count && is_beyond; i++) {
        is_beyond =
            kerf_plane_height(plane, skeleton->corners[i].at) > plane->size * KERF_ERROR_BOUND;
    }
    return is_beyond;
}

static bool may_touch(const kerf_bound *bound, const kerf_solid *solid)
{
    if (!kerf_box_overlaps(&bound->box, &solid->box)) {
        return false;
    }
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    bool is_apart = false;
    for (uint32_t i = KERF_BOUND_WALLS; i < bound->sides.count && !is_apart; i++) {
        is_apart = is_solid_beyond(&skeleton, &bound->sides.items[i].plane);
    }
    for (uint32_t i = 0; i < solid->face_count && !is_apart; i++) {
        is_apart = is_bound_beyond(bound, kerf_solid_plane(solid, i));
    }
    return !is_apart;
}

bool kerf_selector_may_touch(const kerf_selector *selector, const kerf_solid *solid)
{
    bool touches = false;
    for (uint32_t i = 0; i < selector->bounds.count && !touches; i++) {
        touches = may_touch(&selector->bounds.items[i], solid);
    }
    return touches;
}

static kerf_hold hold_on_bound(const kerf_bound *bound, const kerf_tree_node *node)
{
    if (!node->solid) { /* a group that only adds holds what any child does */
        kerf_hold best = KERF_MAY_NOT_HOLD;
        for (const kerf_tree_node *child = kerf_first_child(node); child; child = child->next) {
            if (child->op != KERF_ADD) {
                return KERF_MAY_NOT_HOLD;
            }
            const kerf_hold hold = hold_on_bound(bound, child);
            best = KERF_MAX(best, hold);
        }
        return best;
    }
    int highest = node->is_model || !kerf_box_overlaps(&node->box, &bound->box) ? 1 : -1;
    for (uint32_t face = 0; face < node->solid->face_count && highest <= 0; face++) {
        for (uint32_t i = 0; i < bound->corners.count && highest <= 0; i++) {
            const int side =
                kerf_point_side(&bound->corners.items[i], kerf_solid_plane(node->solid, face));
            highest = KERF_MAX(highest, side);
        }
    }
    return highest > 0 ? KERF_MAY_NOT_HOLD : highest == 0 ? KERF_HOLDS_FLUSH : KERF_HOLDS_WELL;
}

kerf_hold kerf_hold_on_selector(const kerf_selector *selector, const kerf_tree_node *node)
{
    kerf_hold worst = KERF_HOLDS_WELL;
    for (uint32_t i = 0; i < selector->bounds.count && worst != KERF_MAY_NOT_HOLD; i++) {
        const kerf_hold hold = hold_on_bound(&selector->bounds.items[i], node);
        worst = KERF_MIN(worst, hold);
    }
    return worst;
}
