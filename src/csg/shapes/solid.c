/* Reads a solid: its faces, and how it meets a plane. make_solid.c makes one. */
#include "csg/shapes/solid.h"

#include "base/vector.h"

const kerf_range kerf_box_faces[6] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}, {16, 4}, {20, 4}};

const kerf_ring_edge kerf_box_edges[2][24] = {
    {{0, 2}, {4, 5}, {6, 3}, {2, 4}, {1, 4}, {3, 3}, {7, 5}, {5, 2},
     {0, 4}, {1, 1}, {5, 5}, {4, 0}, {2, 0}, {6, 5}, {7, 1}, {3, 4},
     {0, 0}, {2, 3}, {3, 1}, {1, 2}, {4, 2}, {5, 1}, {7, 3}, {6, 0}},
    {{0, 4}, {2, 3}, {6, 5}, {4, 2}, {1, 2}, {5, 5}, {7, 3}, {3, 4},
     {0, 0}, {4, 5}, {5, 1}, {1, 4}, {2, 4}, {3, 1}, {7, 5}, {6, 0},
     {0, 2}, {1, 1}, {3, 3}, {2, 0}, {4, 0}, {6, 3}, {7, 1}, {5, 2}}};

uint32_t kerf_face_of_side(const kerf_solid *solid, uint32_t side)
{
    if (side < solid->face_count && solid->is_reordered) {
        return solid->details->sides[solid->face_count + side];
    }
    if (side < solid->face_count && kerf_side_of_face(solid, side) == side) {
        return side;
    }
    for (uint32_t face = 0; face < solid->face_count; face++) {
        if (kerf_side_of_face(solid, face) == side) {
            return face;
        }
    }
    return 0;
}

kerf_skeleton kerf_solid_skeleton(const kerf_solid *solid, kerf_solid_corner room[8])
{
    if (solid->details) {
        return solid->details->skeleton;
    }
    const int32_t *low = solid->box.low, *high = solid->box.high;
    const double x[2] = {low[0], high[0]}, y[2] = {low[1], high[1]}, z[2] = {low[2], high[2]};
    for (int i = 0; i < 8; i++) {
        room[i] = (kerf_solid_corner){{x[i & 1], y[i >> 1 & 1], z[i >> 2]}, KERF_ON_GRID, 0};
    }
    return (kerf_skeleton){room, kerf_box_faces, kerf_box_edges[0], 8};
}

kerf_box kerf_face_box(const kerf_solid *solid, const kerf_skeleton *skeleton, uint32_t face)
{
    if (!solid->details) {
        return kerf_box_wall(&solid->box, face);
    }
    kerf_box box = kerf_box_empty();
    const kerf_ring_edge *ring = skeleton->edges + skeleton->faces[face].first;
    for (uint32_t i = 0; i < skeleton->faces[face].count; i++) {
        const kerf_solid_corner *corner = &skeleton->corners[ring[i].corner];
        kerf_box_add_point(&box, corner->at, corner->integer_axes);
    }
    /* So that whatever touches a face is found among what touches its brush. */
    kerf_box_confine(&box, &solid->box);
    return box;
}

const kerf_plane_batch *kerf_solid_batches(const kerf_solid *solid, kerf_plane_batch *room)
{
    KERF_ASSERT(!kerf_solid_tree(solid));
    if (solid->details) {
        return solid->details->batches;
    }
    kerf_clear_plane_batch(room);
    for (uint32_t i = 0; i < 6; i++) {
        kerf_set_batch_plane(room, i, &solid->planes[i]);
    }
    return room;
}

void kerf_solid_unshare(const kerf_allocator *allocator, kerf_solid *solid)
{
    if (solid && --solid->shares == 0) {
        kerf_model_unshare(solid->placement ? solid->placement->model : NULL);
        kerf_lattice_unshare(solid->placement ? solid->placement->lattice
                                              : kerf_lattice_of(solid->planes));
        kerf_free(allocator, solid, solid->bytes);
    }
}

bool kerf_is_same_solid(const kerf_solid *a, const kerf_solid *b)
{
    if (a->placement || b->placement) {
        return a->placement && b->placement && kerf_is_same_placement(a->placement, b->placement);
    }
    bool same = a->face_count == b->face_count && a->is_box == b->is_box &&
                a->plane_bytes == b->plane_bytes;
    for (uint32_t i = 0; same && i < a->face_count; i++) {
        same = kerf_plane_match(kerf_solid_plane(a, i), kerf_solid_plane(b, i)) > 0 &&
               kerf_side_of_face(a, i) == kerf_side_of_face(b, i);
    }
    return same;
}

/* ---- Contact with a plane ---- */

kerf_contact kerf_flush_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *face)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    *face = tree ? kerf_find_coplanar(tree, plane) : KERF_NONE;
    for (uint32_t i = 0; !tree && i < solid->face_count && *face == KERF_NONE; i++) {
        if (kerf_plane_match(kerf_solid_plane(solid, i), plane) != 0 &&
            (!solid->details || solid->details->skeleton.faces[i].count > 0)) {
            *face = i;
        }
    }
    if (*face == KERF_NONE) {
        return KERF_APART;
    }
    const int axis = plane->axis;
    const bool is_alike =
        (kerf_solid_plane(solid, *face)->normal[axis] > 0) == (plane->normal[axis] > 0);
    return is_alike ? KERF_BEHIND : KERF_IN_FRONT;
}

enum { FEW_CORNERS = 12 }; /* for a solid with more, its box stands in */

typedef struct heights {
    double middle, reach;
} heights;

/* The range of the corners' heights above a plane. For a box its ends are sums of up to seven
 * computed heights, so the caller allows eight times the error bound. */
static heights find_heights(const kerf_solid *solid, const kerf_plane *plane)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    heights h = {-c.offset, 0};
    if (!solid->details || solid->details->skeleton.corner_count > FEW_CORNERS) {
        for (int k = 0; k < 3; k++) {
            h.middle += c.normal[k] * (((double)solid->box.low[k] + solid->box.high[k]) / 2);
            h.reach += fabs(c.normal[k]) * ((double)kerf_box_extent(&solid->box, k) / 2);
        }
        return h;
    }
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    const double first = dot3(c.normal, skeleton->corners[0].at);
    double low = first, high = first;
    for (int k = 0; k < 3 && solid->is_box; k++) {
        const double rise = dot3(c.normal, skeleton->corners[1 << k].at) - first;
        low += KERF_MIN(rise, 0);
        high += KERF_MAX(rise, 0);
    }
    for (uint32_t i = 1; i < skeleton->corner_count && !solid->is_box; i++) {
        const double height = dot3(c.normal, skeleton->corners[i].at);
        low = KERF_MIN(low, height);
        high = KERF_MAX(high, height);
    }
    return (heights){(low + high) / 2 - c.offset, (high - low) / 2};
}

/* How far the solid is at least from a plane. Unless something stands in for it, a negative gap is
 * how far it reaches through. */
static inline double gap_from(const kerf_solid *solid, const kerf_plane *plane)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    const heights h = tree ? (heights){kerf_plane_height(plane, tree->centre),
                                       tree->outer_radius * kerf_plane_length(plane)}
                           : find_heights(solid, plane);
    return fabs(h.middle) - h.reach;
}

bool kerf_solid_may_touch(const kerf_solid *solid, const kerf_plane *plane)
{
    return gap_from(solid, plane) <= plane->size * (8 * KERF_ERROR_BOUND);
}

kerf_contact kerf_slanted_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *face)
{
    const double error_bound = plane->size * (8 * KERF_ERROR_BOUND), gap = gap_from(solid, plane);
    if (gap > error_bound) {
        return KERF_APART;
    }
    const bool is_surely_through =
        gap < -error_bound && !kerf_solid_tree(solid) &&
        (!solid->details || solid->details->skeleton.corner_count <= FEW_CORNERS);
    const kerf_contact flush =
        is_surely_through ? KERF_APART : kerf_flush_contact(solid, plane, face);
    return flush != KERF_APART ? flush : KERF_THROUGH;
}
