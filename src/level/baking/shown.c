/* The hierarchy is a complete binary tree over the triangles in Morton order. Each triangle that it
 * finds in the face's plane is clipped to the face's edges, by Sutherland and Hodgman's method. */
#include "level/baking/shown.h"

#include "base/vector.h"
#include "csg/exact/predicates.h"
#include "csg/inspect.h"
#include "csg/shapes/mapping.h"

#include <float.h>

enum { LEAF_SIZE = 8, MORTON_BITS = 21 };

/* No plane has moved by more steps than this where it shows. A model's move the most. */
#define SNAPPING 4

/* ---- The hierarchy ---- */

static const kerf_vertex *corner_of(const kerf_mesh *mesh, uint32_t triangle, int corner)
{
    return &mesh->vertices[mesh->indices[3 * (size_t)triangle + (size_t)corner]];
}

static kerf_box box_of(const kerf_shown_mesh *shown, uint32_t triangle)
{
    const uint32_t grid = shown->tree->document->grid;
    kerf_float_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < 9; i++) {
        const float at = corner_of(kerf_world_mesh(shown->world), triangle, i / 3)->position[i % 3];
        box.low[i % 3] = fminf(box.low[i % 3], at);
        box.high[i % 3] = fmaxf(box.high[i % 3], at);
    }
    return kerf_box_grown(kerf_box_unrounded(&box, (kerf_grid){grid, 1.0 / grid}), SNAPPING);
}

static uint64_t morton_code(const kerf_box *box)
{
    uint64_t code = 0;
    for (int i = 0; i < 3 * MORTON_BITS; i++) {
        const uint32_t middle = (uint32_t)kerf_box_middle(box, i % 3) + 0x80000000u;
        code = code << 1 | (middle >> (31 - i / 3) & 1);
    }
    return code;
}

static bool list_owners(kerf_shown_mesh *shown, kerf_contents contents)
{
    const kerf_bake_tree *tree = shown->tree;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const kerf_brush brush = tree->nodes.items[i].item->brushes[contents];
        while (shown->owners.count <= brush.slot) {
            if (!KERF_PUSH(tree->context->allocator, &shown->owners, KERF_NONE)) {
                return false;
            }
        }
        if (!kerf_brush_is_none(brush)) {
            shown->owners.items[brush.slot] = i;
        }
    }
    return true;
}

static bool build_hierarchy(const kerf_allocator *allocator, kerf_shown_mesh *shown)
{
    const kerf_mesh *mesh = kerf_world_mesh(shown->world);
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i];
        if (!kerf_brush_is_none(triangle->brush) && !(triangle->side & KERF_SHEET_SIDE)) {
            const kerf_box box = box_of(shown, i);
            ok = KERF_PUSH(allocator, &shown->order, (kerf_keyed){morton_code(&box), .index = i});
        }
    }
    for (shown->first_leaf = 1; (size_t)shown->first_leaf * LEAF_SIZE < shown->order.count;) {
        shown->first_leaf *= 2;
    }
    while (ok && shown->boxes.count < 2 * shown->first_leaf) {
        ok = KERF_PUSH(allocator, &shown->boxes, kerf_box_empty());
    }
    ok = ok && kerf_sort(allocator, &shown->order);
    for (uint32_t i = 0; ok && i < shown->order.count; i++) {
        const kerf_box box = box_of(shown, shown->order.items[i].index);
        kerf_box_add(&shown->boxes.items[shown->first_leaf + i / LEAF_SIZE], &box);
    }
    for (uint32_t i = shown->boxes.count; ok && i-- > 2;) {
        kerf_box_add(&shown->boxes.items[i / 2], &shown->boxes.items[i]);
    }
    return ok;
}

bool kerf_shown_mesh_make(kerf_bake_tree *tree, kerf_contents contents, kerf_shown_mesh *shown)
{
    KERF_ASSERT(tree->entity->worlds[contents]);
    *shown = (kerf_shown_mesh){tree, .world = tree->entity->worlds[contents]};
    return kerf_allocated(tree->context, list_owners(shown, contents) &&
                                             build_hierarchy(tree->context->allocator, shown));
}

void kerf_shown_mesh_release(const kerf_allocator *allocator, kerf_shown_mesh *shown)
{
    KERF_RELEASE(allocator, &shown->owners);
    KERF_RELEASE(allocator, &shown->order);
    KERF_RELEASE(allocator, &shown->boxes);
}

/* ---- A model's mapping ---- */

static bool gives_uvs(const kerf_side *mapping, const kerf_mesh *mesh, uint32_t triangle)
{
    bool gives = true;
    for (int i = 0; i < 3; i++) {
        const kerf_vertex *corner = corner_of(mesh, triangle, i);
        kerf_vertex mapped = *corner;
        kerf_map_vertex(mapping, &mapped);
        for (int k = 0; k < 2; k++) {
            gives &= fabsf(mapped.uv[k] - corner->uv[k]) <=
                     4 * FLT_EPSILON * fmaxf(1, fabsf(corner->uv[k]));
        }
    }
    return gives;
}

/* The linear function that has the corners' values, and does not change across the triangle's
 * plane. Its gradient is a sum of those of the barycentric coordinates. */
static void fit_function(const kerf_plane_points *corners, const double values[3], double out[4])
{
    double along[3], across[3], normal[3], gradients[2][3];
    subtract3(along, corners->at[1], corners->at[0]);
    subtract3(across, corners->at[2], corners->at[0]);
    cross3(normal, along, across);
    cross3(gradients[0], across, normal);
    cross3(gradients[1], normal, along);
    for (int k = 0; k < 3; k++) {
        out[k] = ((values[1] - values[0]) * gradients[0][k] +
                  (values[2] - values[0]) * gradients[1][k]) /
                 dot3(normal, normal);
    }
    out[3] = values[0] - dot3(out, corners->at[0]);
}

/* The default projection is tried first, since a fit has the noise of floats. */
static kerf_side mapping_of_model(const kerf_mesh *mesh, uint32_t triangle, const kerf_plane *plane,
                                  const kerf_plane_points *corners)
{
    kerf_side mapping = kerf_default_mapping(plane, false);
    if (!gives_uvs(&mapping, mesh, triangle)) {
        for (int k = 0; k < 2; k++) {
            const double values[3] = {corner_of(mesh, triangle, 0)->uv[k],
                                      corner_of(mesh, triangle, 1)->uv[k],
                                      corner_of(mesh, triangle, 2)->uv[k]};
            fit_function(corners, values, k == 0 ? mapping.u : mapping.v);
        }
    }
    return mapping;
}

/* ---- One face ---- */

typedef struct face_search {
    kerf_shown_mesh *shown;
    const kerf_solid *piece;
    uint32_t face, later;
    kerf_box box;
    kerf_face_cover *cover;
} face_search;

/* Clips the polygon at the end of the points, from `first` on. There is room for it twice more. */
static void clip(kerf_point3_array *points, uint32_t first, const kerf_coefficients *plane)
{
    const uint32_t end = points->count;
    for (uint32_t i = first; i < end; i++) {
        const double *a = points->items[i].at, *b = points->items[i + 1 < end ? i + 1 : first].at;
        const double from = dot3(plane->normal, a) - plane->offset,
                     to = dot3(plane->normal, b) - plane->offset;
        if (from <= 0) {
            points->items[points->count++] = points->items[i];
        }
        if ((from <= 0) != (to <= 0)) {
            kerf_point3 *added = &points->items[points->count++];
            for (int k = 0; k < 3; k++) {
                added->at[k] = a[k] + (b[k] - a[k]) * (from / (from - to));
            }
        }
    }
    memmove(&points->items[first], &points->items[end],
            (points->count - end) * sizeof(kerf_point3));
    points->count -= end - first;
}

/* By planes that stand upright on the face's edges, since a neighbouring face may be nearly flush.
 */
static bool clip_to_face(const face_search *s, kerf_overlap_part *part)
{
    const kerf_allocator *allocator = s->shown->tree->context->allocator;
    const uint32_t grid = s->shown->tree->document->grid;
    const kerf_skeleton *skeleton = &s->piece->details->skeleton;
    const kerf_range edges = skeleton->faces[s->face];
    kerf_point3_array *points = &s->cover->points;
    const uint32_t first = points->count;
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        const double *at = part->corners.at[i];
        ok = KERF_PUSH(allocator, points, (kerf_point3){{at[0], at[1], at[2]}});
    }
    for (uint32_t i = 0; ok && i < edges.count && points->count > first; i++) {
        const kerf_ring_edge edge = skeleton->edges[edges.first + i];
        const kerf_coefficients beside = kerf_unit_plane(&s->piece->planes[edge.face], grid);
        kerf_coefficients upright;
        double along[3];
        cross3(along, s->cover->plane.normal, beside.normal);
        cross3(upright.normal, along, s->cover->plane.normal);
        upright.offset = dot3(upright.normal, skeleton->corners[edge.corner].at) / grid;
        ok = KERF_RESERVE(allocator, points, points->count + 2 * (size_t)(points->count - first));
        if (ok) {
            clip(points, first, &upright);
        }
    }
    part->polygon = (kerf_range){first, points->count - first};
    return kerf_allocated(s->shown->tree->context, ok);
}

/* Returns how far from the face's plane the part reaches. */
static double measure(const kerf_face_cover *cover, kerf_overlap_part *part)
{
    const kerf_point3 *points = cover->points.items + part->polygon.first;
    double perimeter = 0, farthest = 0;
    for (uint32_t i = 0; i < part->polygon.count; i++) {
        double spoke[3], edge[3], across[3];
        subtract3(spoke, points[i].at, points[0].at);
        subtract3(edge, points[(i + 1) % part->polygon.count].at, points[i].at);
        cross3(across, spoke, edge);
        part->area += dot3(across, cover->plane.normal) / 2;
        perimeter += length3(edge);
        farthest =
            fmax(farthest, fabs(dot3(cover->plane.normal, points[i].at) - cover->plane.offset));
    }
    part->is_wide = part->area > cover->tolerance * perimeter;
    return farthest;
}

static bool try_triangle(const face_search *s, uint32_t index)
{
    kerf_bake_tree *tree = s->shown->tree;
    const kerf_mesh *mesh = kerf_world_mesh(s->shown->world);
    const kerf_triangle *triangle = &mesh->triangles[index];
    const kerf_plane *plane = &s->piece->planes[s->face];
    kerf_overlap_part part = {.owner = s->shown->owners.items[triangle->brush.slot]};
    const kerf_bake_node *owner = &tree->nodes.items[part.owner];
    const kerf_box box = box_of(s->shown, index);
    if (owner->role == KERF_KEPT_CUTTER || (owner->role == KERF_SOURCE && part.owner >= s->later) ||
        !kerf_box_overlaps(&box, &s->box)) {
        return true;
    }
    const bool is_model = owner->item->desc.shape == KERF_MODEL;
    const kerf_world_brush *brush = is_model ? NULL : kerf_bake_planes(tree, part.owner);
    if (!is_model && (!brush || !kerf_plane_match(&brush->planes.items[triangle->side], plane))) {
        return brush != NULL;
    }
    for (int i = 0; i < 9; i++) {
        part.corners.at[i / 3][i % 3] = corner_of(mesh, index, i / 3)->position[i % 3];
    }
    if (!clip_to_face(s, &part)) {
        return false;
    }
    if (measure(s->cover, &part) > s->cover->tolerance || !(part.area > 0)) {
        s->cover->points.count = part.polygon.first;
        return true;
    }
    part.side = !is_model || kerf_has_mapping(&owner->item->desc, triangle->side)
                    ? kerf_world_side(s->shown->world, triangle->brush, triangle->side)
                    : mapping_of_model(mesh, index, plane, &part.corners);
    part.side.material = triangle->material;
    return kerf_allocated(tree->context,
                          KERF_PUSH(tree->context->allocator, &s->cover->parts, part));
}

static bool search(const face_search *s, uint32_t node)
{
    const kerf_shown_mesh *shown = s->shown;
    const kerf_box *box = &shown->boxes.items[node];
    if (!kerf_box_overlaps(box, &s->box) || !kerf_box_may_touch(box, &s->piece->planes[s->face])) {
        return true;
    }
    if (node < shown->first_leaf) {
        return search(s, 2 * node) && search(s, 2 * node + 1);
    }
    const uint32_t first = (node - shown->first_leaf) * LEAF_SIZE;
    bool ok = true;
    for (uint32_t i = first; ok && i < KERF_MIN(first + LEAF_SIZE, shown->order.count); i++) {
        ok = try_triangle(s, shown->order.items[i].index);
    }
    return ok;
}

bool kerf_find_cover(kerf_shown_mesh *shown, const kerf_solid *piece, uint32_t face, uint32_t later,
                     kerf_face_cover *cover)
{
    const uint32_t grid = shown->tree->document->grid;
    const kerf_box box = kerf_face_box(piece, &piece->details->skeleton, face);
    double farthest = 0;
    for (int k = 0; k < 3; k++) {
        farthest = fmax(farthest, fmax(-(double)box.low[k], box.high[k]));
    }
    cover->plane = kerf_unit_plane(&piece->planes[face], grid);
    cover->tolerance = (SNAPPING + FLT_EPSILON * farthest) / grid;
    cover->parts.count = cover->points.count = 0;
    return search(&(face_search){shown, piece, face, later, box, cover}, 1);
}

void kerf_face_cover_release(const kerf_allocator *allocator, kerf_face_cover *cover)
{
    KERF_RELEASE(allocator, &cover->parts);
    KERF_RELEASE(allocator, &cover->points);
}
