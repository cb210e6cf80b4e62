/* Planes that were meant to meet in one edge miss it once they are snapped, and one of them gets a
 * face about a step wide. A compiler welds that face's corners, and Quake's then stops at a face
 * that has only two. Without that plane the piece is larger by a hair, and so no crack opens. */
#include "level/baking/hairlines.h"

#include "base/vector.h"
#include "level/document/item_solid.h"

/* In a .map's units. The first is a few times the distance at which ericw-tools welds corners. The
 * second is how far a sharp edge may reach past the face that blunted it, no thicker than that. */
#define HAIR 0.0005
#define MOST_GROWTH 0.05

/* Twice its area over its perimeter, in steps. That is the width of a strip. */
static double width_of(const kerf_solid *solid, uint32_t face)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    const kerf_ring_edge *edges = skeleton->edges + skeleton->faces[face].first;
    const uint32_t count = skeleton->faces[face].count;
    double area = 0, perimeter = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double *at = skeleton->corners[edges[i].corner].at;
        double spoke[3], edge[3], across[3];
        subtract3(spoke, at, skeleton->corners[edges[0].corner].at);
        subtract3(edge, skeleton->corners[edges[(i + 1) % count].corner].at, at);
        cross3(across, spoke, edge);
        area += length3(across);
        perimeter += length3(edge);
    }
    return perimeter > 0 ? area / perimeter : 0;
}

/* How far the solid reaches outside a plane, in steps. */
static double reach_past(const kerf_solid *solid, const kerf_plane *plane)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    double reach = 0;
    for (uint32_t i = 0; i < skeleton->corner_count; i++) {
        reach = fmax(reach, kerf_plane_height(plane, skeleton->corners[i].at));
    }
    return reach / kerf_plane_length(plane);
}

/* The last plane takes the place of the one that is dropped. Planes that have no face stay, since
 * they may be what stops the edge. */
static bool try_to_drop(const kerf_bake_tree *tree, double steps_in_a_unit, uint32_t face,
                        kerf_points_array *piece, kerf_solid **solid)
{
    const kerf_allocator *allocator = tree->context->allocator;
    const kerf_plane_points dropped = piece->items[face];
    piece->items[face] = piece->items[--piece->count];
    const kerf_brush_desc desc = kerf_points_desc(piece);
    kerf_solid *larger;
    const kerf_status status =
        kerf_solid_in_world(allocator, tree->document->grid, &desc, NULL, &larger);
    if (larger && reach_past(larger, &(*solid)->planes[face]) <= MOST_GROWTH * steps_in_a_unit) {
        kerf_solid_unshare(allocator, *solid);
        *solid = larger;
        return true;
    }
    kerf_solid_unshare(allocator, larger);
    piece->items[face] = dropped;
    piece->count++;
    return kerf_allocated(tree->context, status != KERF_NO_MEMORY);
}

bool kerf_drop_hairlines(const kerf_bake_tree *tree, kerf_points_array *piece, kerf_solid **solid)
{
    const double steps_in_a_unit = tree->document->grid * tree->metre / KERF_MAP_UNITS_PER_METRE;
    const double hair = HAIR * steps_in_a_unit;
    bool ok = kerf_solid_of_points(tree->context, tree->document->grid, piece, solid);
    uint32_t wide_faces = 0;
    for (uint32_t face = 0; ok && *solid && face < piece->count;) {
        const uint32_t count = piece->count;
        const bool is_wide = width_of(*solid, face) >= hair;
        ok = is_wide || (*solid)->details->skeleton.faces[face].count == 0 ||
             try_to_drop(tree, steps_in_a_unit, face, piece, solid);
        wide_faces = piece->count < count ? 0 : wide_faces + is_wide;
        face = piece->count < count ? 0 : face + 1;
    }
    /* A needle or a sheet that thin has resisted thickening, and a compiler would not notice it. */
    if (ok && *solid && wide_faces <= 2) {
        kerf_solid_unshare(tree->context->allocator, *solid);
        *solid = NULL;
    }
    return ok;
}
