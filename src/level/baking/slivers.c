/* A compiler takes points within its epsilon of a plane to be on it, and so finds no faces for a
 * brush that is thinner than that. But leaving a sliver out would open a crack. Brushes of a .map
 * may overlap, so a sliver grows into its neighbours instead: each of its planes is pushed out, and
 * stays there if the piece is still within the remainder. */
#include "level/baking/slivers.h"

#include "base/vector.h"
#include "level/document/item_solid.h"

/* In a .map's units. A piece is a sliver below the first, which is above the 0.1 at which Quake 3's
 * compiler clips. Its planes are pushed by the second. */
#define LEAST_WIDTH 0.125
#define PUSH 0.25

/* How deep the solid is behind one of its planes, in steps. */
static double depth_behind(const kerf_solid *solid, uint32_t face)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    const kerf_plane *plane = &solid->planes[face];
    double depth = 0;
    for (uint32_t i = 0; i < skeleton->corner_count; i++) {
        depth = fmax(depth, -kerf_plane_height(plane, skeleton->corners[i].at));
    }
    return depth / kerf_plane_length(plane);
}

/* The width is measured across the faces alone, which is near enough. It is 0 if the piece has no
 * volume, or if a push has taken it out of range. */
static bool measure(const kerf_bake_tree *tree, const kerf_points_array *piece, double *width)
{
    kerf_solid *solid;
    const kerf_brush_desc desc = kerf_points_desc(piece);
    const kerf_status status =
        kerf_solid_in_world(tree->context->allocator, tree->document->grid, &desc, NULL, &solid);
    *width = solid ? INFINITY : 0;
    for (uint32_t face = 0; solid && face < solid->face_count; face++) {
        *width = fmin(*width, depth_behind(solid, face));
    }
    *width *= KERF_MAP_UNITS_PER_METRE / tree->metre / tree->document->grid;
    kerf_solid_unshare(tree->context->allocator, solid);
    return kerf_allocated(tree->context, status != KERF_NO_MEMORY);
}

/* Along the nearest axis and by whole steps, so that points on the grid stay on it. */
static void push(kerf_plane_points *points, double steps, uint32_t grid)
{
    double along[3], across[3], normal[3];
    subtract3(along, points->at[1], points->at[0]);
    subtract3(across, points->at[2], points->at[0]);
    cross3(normal, along, across);
    const double most = max_norm3(normal);
    const int axis = fabs(normal[2]) == most ? 2 : fabs(normal[1]) == most;
    for (int i = 0; i < 3; i++) {
        points->at[i][axis] += (normal[axis] > 0 ? steps : -steps) / grid;
    }
}

/* A model's planes have been snapped, which may have put them just outside the remainder. So where
 * there is a model, the piece is first drawn in by more than that. */
static bool is_within(kerf_remainder *r, const kerf_points_array *piece, bool *holds)
{
    enum { SNAPPING = 4 };
    kerf_context *context = r->tree->context;
    const uint32_t grid = r->tree->document->grid;
    kerf_piece_array copy = {0};
    kerf_solid *solid = NULL;
    bool ok = kerf_add_piece(context, &copy, piece, NULL);
    for (uint32_t i = 0; ok && r->has_model && i < piece->count; i++) {
        push(&copy.items->items[i], -SNAPPING, grid);
    }
    ok = ok && kerf_solid_of_points(context, grid, copy.items, &solid);
    *holds = false;
    if (solid) {
        const kerf_brush_desc desc = kerf_points_desc(copy.items);
        ok = kerf_remainder_holds(r, &desc, holds);
    }
    kerf_solid_unshare(context->allocator, solid);
    kerf_piece_array_release(context->allocator, &copy);
    return ok;
}

static bool thicken(kerf_remainder *r, kerf_points_array *piece)
{
    const kerf_bake_tree *tree = r->tree;
    const uint32_t grid = tree->document->grid;
    const double steps = ceil(PUSH * tree->metre / KERF_MAP_UNITS_PER_METRE * grid);
    double width;
    bool ok = measure(tree, piece, &width);
    for (uint32_t i = 0; ok && width > 0 && width < LEAST_WIDTH && i < piece->count; i++) {
        const kerf_plane_points was = piece->items[i];
        double wider;
        bool holds = false;
        push(&piece->items[i], steps, grid);
        ok = measure(tree, piece, &wider) && (wider <= 1.01 * width || is_within(r, piece, &holds));
        piece->items[i] = holds ? piece->items[i] : was;
        width = holds ? wider : width;
    }
    return ok;
}

bool kerf_thicken_slivers(kerf_remainder *remainder, kerf_piece_array *pieces)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < pieces->count; i++) {
        ok = thicken(remainder, &pieces->items[i]);
    }
    return ok;
}
