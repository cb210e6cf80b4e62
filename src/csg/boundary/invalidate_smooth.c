/* Stitching finds the smooth normals, so a patch whose normals may have changed is stitched again.
 */
#include "csg/boundary/invalidate_smooth.h"

#include "csg/boundary/incidence.h"

static bool restitch_patch(void *user, kerf_patch_ref ref)
{
    kerf_queue_stitching(user, ref);
    return true;
}

/* Holds every point at which the smoother can find something that is in the box. Twice the margin
 * allows for that of the point, and for the rounding of a vertex. */
static kerf_box smoothing_reach(const kerf_box *box)
{
    return kerf_box_grown(*box, 2 * (kerf_incidence_margin(box) + KERF_BOX_ROOM));
}

/* Widens `faces` to hold each face of a solid that has a corner in `box`. */
static void add_faces_with_corner(const kerf_solid *solid, const kerf_box *box, kerf_box *faces)
{
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    for (uint32_t side = 0; side < solid->face_count; side++) {
        const kerf_ring_edge *ring = skeleton.edges + skeleton.faces[side].first;
        kerf_box face = kerf_box_empty();
        bool has_corner = false;
        for (uint32_t i = 0; i < skeleton.faces[side].count; i++) {
            const kerf_box corner = kerf_box_around(skeleton.corners[ring[i].corner].at, 0);
            has_corner |= kerf_box_overlaps(&corner, box);
            kerf_box_add(&face, &corner);
        }
        if (has_corner) {
            kerf_box_add(faces, &face);
        }
    }
}

static bool is_smooth_of_sign(const kerf_tree_node *brush, bool is_negative)
{
    return kerf_smooth_of(brush) > 0 && kerf_is_convex_of_sign(brush, is_negative);
}

void kerf_mark_smooth(kerf_patch_cache *cache, const kerf_brushes *brushes,
                      const kerf_tree_node *brush, kerf_pointer_array *found)
{
    if (brushes->tree.smooth_count == 0 || brush->solid->placement) {
        return;
    }
    const bool is_negative = kerf_tree_is_negative(brush, NULL);
    const kerf_box near = smoothing_reach(&brush->box);
    kerf_box faces = near;
    bool ok = kerf_find_of_sign(brushes, &near, is_negative, found), has_smooth = false;
    for (uint32_t i = 0; ok && i < found->count; i++) {
        const kerf_tree_node *other = found->items[i];
        if (other != brush && is_smooth_of_sign(other, is_negative)) {
            has_smooth = true;
            add_faces_with_corner(other->solid, &near, &faces);
        }
    }
    faces = smoothing_reach(&faces);
    const kerf_visitor visitor = {faces, kerf_box_rounded(&faces, brushes->grid), restitch_patch,
                                  cache};
    ok = ok && (!has_smooth ||
                kerf_find_active(brushes, KERF_SNAPSHOT, &(kerf_sought){.box = &faces}, found));
    for (uint32_t i = 0; ok && has_smooth && i < found->count; i++) {
        const kerf_tree_node *other = found->items[i];
        if (is_smooth_of_sign(other, is_negative)) {
            kerf_surface_visit(&visitor, other->surface);
        }
    }
    cache->starts_over |= !ok;
}
