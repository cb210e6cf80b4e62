/* A brush misses an outline if one of its planes separates the two. */
#include "csg/boundary/reach.h"

#include "base/vector.h"

/* Classification is monotone in every brush, so this follows from the ops on the way to their
 * common group. */
bool kerf_can_only_hide(const kerf_tree_node *brush, const kerf_tree_node *other)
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

/* A whole outline, or one of its triangles. */
typedef struct region {
    const kerf_outline *outline;
    const kerf_plane *face;
    kerf_grid grid;
    const uint32_t *corners; /* NULL: all of them */
    uint32_t count;
    uint32_t hint; /* the plane that last missed it */
} region;

static uint32_t corner_of(const region *r, uint32_t i, float at[3])
{
    const uint32_t corner = r->corners ? r->corners[i] : i;
    kerf_outline_position(r->outline, corner, at);
    return corner;
}

/* Whether some corner is on that side of a plane, and none is on the other. */
static bool is_on_side(const region *r, const kerf_plane *plane, int wanted)
{
    uint32_t sure = 0;
    float at[3];
    for (uint32_t i = 0; i < r->count; i++) {
        corner_of(r, i, at);
        const int side = kerf_rounded_side(at, plane, r->grid.steps);
        if (side == -wanted) {
            return false;
        }
        sure += side == wanted;
    }
    for (uint32_t i = 0, left = sure > 0 ? r->count - sure : 0; left > 0; i++) {
        const uint32_t corner = corner_of(r, i, at);
        if (kerf_rounded_side(at, plane, r->grid.steps) == 0) {
            kerf_point point;
            kerf_outline_point(r->outline, r->face, corner, &point);
            if (kerf_point_side(&point, plane) == -wanted) {
                return false;
            }
            left--;
        }
    }
    return sure > 0;
}

/* Of many planes, it asks only whether the outline is within their inscribed sphere. */
static bool holds(const kerf_solid *solid, const region *r, const kerf_float_box *bounds)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    if (tree) {
        const kerf_box box = kerf_box_unrounded(bounds, r->grid);
        double farthest[3];
        for (int k = 0; k < 3; k++) {
            farthest[k] = KERF_MAX(box.high[k] - tree->centre[k], tree->centre[k] - box.low[k]);
        }
        return length3(farthest) < tree->inner_radius * 0.999;
    }
    bool is_inside = !solid->placement;
    for (uint32_t i = 0; i < solid->face_count && is_inside; i++) {
        const kerf_plane *plane = kerf_solid_plane(solid, i);
        is_inside = is_on_side(r, plane, -1);
    }
    return is_inside;
}

/* Of many planes, it tries only the one that the middle of the region is furthest from. */
static bool misses(const kerf_solid *solid, region *r)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    if (!tree) {
        for (uint32_t tried = 0; tried < solid->face_count; tried++) {
            if (is_on_side(r, kerf_solid_plane(solid, r->hint), 1)) {
                return true;
            }
            r->hint = r->hint + 1 == solid->face_count ? 0 : r->hint + 1;
        }
        return false;
    }
    double middle[3] = {0};
    for (uint32_t i = 0; i < r->count; i++) {
        float at[3];
        corner_of(r, i, at);
        for (int k = 0; k < 3; k++) {
            middle[k] += at[k] * ((double)r->grid.steps / r->count);
        }
    }
    const uint32_t best = kerf_guess_separating(tree, kerf_choose_simd(false), middle);
    return best != KERF_NONE && is_on_side(r, kerf_solid_plane(solid, best), 1);
}

/* What is left of a face in a deep pile is often a few strips, with the new brush between them. */
static bool misses_each_triangle(const kerf_solid *solid, region r)
{
    bool is_apart = !r.outline->is_convex;
    for (uint32_t i = 0; i < r.outline->triangle_count && is_apart; i++) {
        const kerf_corner_triple triangle = kerf_outline_triangle(r.outline, i);
        r.corners = triangle.corners;
        r.count = 3;
        is_apart = misses(solid, &r);
    }
    return is_apart;
}

/* A later child that subtracts or intersects matters to a face only on its solid side. */
static kerf_contact sides_that_matter(const kerf_tree_node *brush, const kerf_tree_node *other)
{
    const kerf_tree_node *child = kerf_child_apart(brush, other);
    if (child->op == KERF_ADD || child->order < other->order) {
        return KERF_THROUGH;
    }
    return kerf_tree_is_negative(other, child->parent) ? KERF_IN_FRONT : KERF_BEHIND;
}

bool kerf_may_hide(const kerf_tree_node *brush, const kerf_tree_node *other,
                   const kerf_outline *outline, const kerf_plane *face, kerf_grid grid)
{
    const kerf_float_box bounds = kerf_outline_bounds(outline),
                         own = kerf_box_rounded(&brush->box, grid);
    region whole = {outline, face, grid, .count = outline->corner_count};
    if (brush->op == KERF_INTERSECT) {
        return !holds(brush->solid, &whole, &bounds);
    }
    uint32_t flush_face;
    const kerf_contact contact = kerf_float_boxes_overlap(&bounds, &own)
                                     ? kerf_solid_contact(brush->solid, face, &flush_face)
                                     : KERF_APART;
    return contact & sides_that_matter(brush, other) && !misses(brush->solid, &whole) &&
           !misses_each_triangle(brush->solid, whole);
}
