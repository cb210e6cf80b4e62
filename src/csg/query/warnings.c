/* Finds thin sheets: two patches back to back, with under two steps of solid between them.
 *
 * Each patch is compared with the nearby patches that face the other way. Their triangles are
 * projected onto one plane and clipped against each other. If two share more than a square step,
 * the thickness is measured at the middle of what they share. Models are left out: art is full of
 * thin parts that nobody meant to be flush. */
#include "base/vector.h"
#include "csg/query/query.h"

#define THIN 2.0

/* Sides that were meant to be flush may snap to normals that differ a little. */
#define BACK_TO_BACK (-0.9999)

typedef struct sheet_side {
    const kerf_tree_node *brush;
    const kerf_plane *face;
    const kerf_outline *outline;
    double outward; /* scales the face's normal to an outward one of length 1 */
} sheet_side;

typedef struct search {
    const kerf_brushes *brushes;
    kerf_classifier *classifier; /* used only to list the brushes near a patch, in their order */
    kerf_warning_array *warnings;
    sheet_side first;
    uint32_t first_warning; /* of that side's brush */
} search;

static sheet_side side_of(kerf_patch_ref ref)
{
    const double sign = kerf_tree_is_negative(ref.surface->brush, NULL) ? -1 : 1;
    const kerf_plane *face = kerf_surface_plane(ref.surface, ref.face);
    return (sheet_side){ref.surface->brush, face, ref.patch->outline,
                        sign / kerf_plane_length(face)};
}

static bool are_back_to_back(const sheet_side *a, const sheet_side *b)
{
    const int32_t *m = a->face->normal, *n = b->face->normal;
    double dot = (double)m[0] * n[0] + (double)m[1] * n[1] + (double)m[2] * n[2];
    return dot * a->outward * b->outward < BACK_TO_BACK;
}

static void corners_of(const sheet_side *side, uint32_t triangle, kerf_point corners[3])
{
    const kerf_corner_triple triple = kerf_outline_triangle(side->outline, triangle);
    for (int i = 0; i < 3; i++) {
        kerf_outline_point(side->outline, side->face, triple.corners[i], &corners[i]);
    }
}

/* A convex polygon on a face, in steps. A triangle cut three times has at most six corners. */
typedef struct polygon {
    double at[8][3];
    int count;
} polygon;

/* Keeps what is to the right of a line, seen along the axes. */
static polygon keep_right_of(const polygon *p, const double from[3], const double to[3],
                             kerf_axes axes)
{
    double sides[8];
    polygon kept = {.count = 0};
    for (int i = 0; i < p->count; i++) {
        sides[i] = (to[axes.u] - from[axes.u]) * (p->at[i][axes.v] - from[axes.v]) -
                   (to[axes.v] - from[axes.v]) * (p->at[i][axes.u] - from[axes.u]);
    }
    for (int i = 0; i < p->count && kept.count < 7; i++) {
        int next = (i + 1) % p->count;
        bool crosses = (sides[i] < 0) != (sides[next] < 0);
        for (int k = 0; k < 3; k++) {
            kept.at[kept.count][k] = p->at[i][k];
            kept.at[kept.count + (sides[i] < 0)][k] =
                crosses ? p->at[i][k] +
                              (p->at[next][k] - p->at[i][k]) * sides[i] / (sides[i] - sides[next])
                        : p->at[i][k];
        }
        kept.count += (sides[i] < 0) + crosses;
    }
    return kept;
}

/* The middle of what two triangles share, unless that is under a square step. */
static bool find_overlap(const kerf_point a[3], const kerf_point b[3], kerf_axes axes,
                         double middle[3])
{
    polygon p = {.count = 3};
    for (int i = 0; i < 9; i++) {
        p.at[i / 3][i % 3] = a[i / 3].at[i % 3];
    }
    bool is_clockwise = (b[1].at[axes.u] - b[0].at[axes.u]) * (b[2].at[axes.v] - b[0].at[axes.v]) <
                        (b[1].at[axes.v] - b[0].at[axes.v]) * (b[2].at[axes.u] - b[0].at[axes.u]);
    for (int i = 0; i < 3; i++) {
        p = keep_right_of(&p, b[is_clockwise ? i : (i + 1) % 3].at,
                          b[is_clockwise ? (i + 1) % 3 : i].at, axes);
    }
    double area = 0;
    middle[0] = middle[1] = middle[2] = 0;
    for (int i = 0; i < p.count; i++) {
        const double *first = p.at[0], *at = p.at[i], *next = p.at[(i + 1) % p.count];
        area += (at[axes.u] - first[axes.u]) * (next[axes.v] - first[axes.v]) -
                (at[axes.v] - first[axes.v]) * (next[axes.u] - first[axes.u]);
        for (int k = 0; k < 3; k++) {
            middle[k] += at[k] / p.count;
        }
    }
    return fabs(area) > 2;
}

static double depth_below(const sheet_side *side, const double at[3])
{
    return -kerf_plane_height(side->face, at) * side->outward;
}

/* Whether some of a triangle is below a side, exactly, and some within THIN of it. */
static bool is_just_below(const kerf_point corners[3], const sheet_side *side)
{
    bool is_below = false, is_near = false;
    for (int i = 0; i < 3; i++) {
        is_below |= kerf_point_side(&corners[i], side->face) * side->outward < 0;
        is_near |= depth_below(side, corners[i].at) < THIN - KERF_ERROR_BOUND;
    }
    return is_below && is_near;
}

static bool find_thin_point(const sheet_side *a, const sheet_side *b, double at[3])
{
    for (uint32_t i = 0; i < a->outline->triangle_count; i++) {
        kerf_point first[3], second[3];
        corners_of(a, i, first);
        for (uint32_t j = is_just_below(first, b) ? b->outline->triangle_count : 0; j-- > 0;) {
            corners_of(b, j, second);
            if (find_overlap(first, second, kerf_plane_axes(a->face), at) &&
                depth_below(b, at) > -KERF_ERROR_BOUND &&
                depth_below(b, at) < THIN - KERF_ERROR_BOUND) {
                return true;
            }
        }
    }
    return false;
}

static bool is_known(const search *s, kerf_brush second)
{
    for (uint32_t i = s->first_warning; i < s->warnings->count; i++) {
        if (s->warnings->items[i].brushes[1].serial == second.serial) {
            return true;
        }
    }
    return false;
}

static bool try_second(void *user, kerf_patch_ref ref)
{
    search *s = user;
    sheet_side second = side_of(ref);
    KERF_ASSERT(second.brush);
    kerf_warning warning = {KERF_THIN_SHEET, {s->first.brush->id, second.brush->id}, {0}};
    if (!are_back_to_back(&s->first, &second) || is_known(s, second.brush->id) ||
        !find_thin_point(&s->first, &second, warning.position)) {
        return true;
    }
    for (int k = 0; k < 3; k++) {
        warning.position[k] /= s->brushes->grid.steps;
    }
    return KERF_PUSH(s->brushes->allocator, s->warnings, warning);
}

/* Of a brush with many sides, it visits only the blocks that may face the other way. */
static bool try_brush(search *s, const kerf_visitor *visitor, const kerf_tree_node *other)
{
    const kerf_plane_tree *tree = kerf_solid_tree(other->solid);
    if (!tree || !other->surface) {
        return kerf_surface_visit(visitor, other->surface);
    }
    const double scale = s->first.outward * (kerf_tree_is_negative(other, NULL) ? 1 : -1);
    const double tolerance = 1.01 * sqrt(2 + 2 * BACK_TO_BACK);
    const kerf_coefficients c = kerf_plane_coefficients(s->first.face);
    const double normal[3] = {c.normal[0] * scale, c.normal[1] * scale, c.normal[2] * scale};
    bool ok = true;
    for (uint32_t block = 0;
         ok && block < tree->block_count &&
         (block = kerf_next_block_facing(tree, block, normal, tolerance)) != KERF_NONE;
         block++) {
        ok = kerf_block_visit(visitor, other->surface, block);
    }
    return ok;
}

static bool try_first(void *user, kerf_patch_ref ref)
{
    search *s = user;
    const kerf_grid grid = s->brushes->grid;
    const kerf_float_box bounds = kerf_outline_bounds(ref.patch->outline);
    const kerf_box near = kerf_box_grown(kerf_box_unrounded(&bounds, grid), (int32_t)THIN);
    const kerf_visitor visitor = {near, kerf_box_rounded(&near, grid), try_second, s};
    s->first = side_of(ref);
    KERF_ASSERT(s->first.brush);
    bool ok = kerf_classifier_gather(s->classifier, s->brushes, KERF_SNAPSHOT,
                                     &(kerf_sought){&near, true, kerf_oriented_of(s->first.brush)});
    for (uint32_t i = 0; i < s->classifier->neighbours.count && ok; i++) {
        const kerf_tree_node *other = s->classifier->neighbours.items[i].pointer;
        ok = !other->solid || other->order < s->first.brush->order || other->is_model ||
             try_brush(s, &visitor, other);
    }
    return ok;
}

bool kerf_query_warnings(const kerf_brushes *brushes, kerf_classifier *classifier,
                         kerf_warning_array *warnings)
{
    search s = {brushes, classifier, .warnings = warnings};
    const kerf_box everywhere = kerf_box_everywhere();
    const kerf_visitor visitor = {everywhere, kerf_box_rounded(&everywhere, brushes->grid),
                                  try_first, &s};
    bool ok = true;
    warnings->count = 0;
    for (const kerf_tree_node *node = &brushes->tree.root; node && ok;
         node = kerf_tree_after(node, NULL)) {
        s.first_warning = warnings->count;
        ok = !node->solid || node->is_model || kerf_surface_visit(&visitor, node->surface);
    }
    return ok;
}
