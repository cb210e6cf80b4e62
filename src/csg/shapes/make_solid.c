/* Finds a brush's corners and faces by half-space intersection: it starts with a box as large as
 * the range, and clips that by each plane. A brush that still touches that box is open. A box brush
 * and a convex model always have the same corners and edges, so they take those from a table.
 *
 * In a lattice, all that is done with the lattice's own narrow planes. Carrying them into the world
 * then moves the corners, and changes nothing else. */
#include "csg/shapes/make_solid.h"

#include "base/vector.h"
#include "csg/shapes/snap.h"

#include <stdlib.h>

/* Leaves room for the margins of boxes. */
#define FARTHEST_CORNER (KERF_RANGE - 8.0)

#define RANGE_WALL(x, y, z, axis)                                                                  \
    {                                                                                              \
        KERF_RANGE, {x, y, z}, 1, axis, 1 << (axis), .is_axial = true                              \
    }

static const kerf_plane range_walls[6] = {RANGE_WALL(-1, 0, 0, 0), RANGE_WALL(1, 0, 0, 0),
                                          RANGE_WALL(0, -1, 0, 1), RANGE_WALL(0, 1, 0, 1),
                                          RANGE_WALL(0, 0, -1, 2), RANGE_WALL(0, 0, 1, 2)};

void kerf_solid_builder_release(kerf_solid_builder *builder)
{
    const kerf_allocator *allocator = builder->polytope.allocator;
    kerf_polytope_faces_release(&builder->found, allocator);
    kerf_polytope_release(&builder->polytope);
    KERF_RELEASE(allocator, &builder->planes);
    KERF_RELEASE(allocator, &builder->intersected);
    KERF_RELEASE(allocator, &builder->derived);
    KERF_RELEASE(allocator, &builder->corners);
    KERF_RELEASE(allocator, &builder->faces);
    KERF_RELEASE(allocator, &builder->edges);
    KERF_RELEASE(allocator, &builder->assembler.order);
    KERF_RELEASE(allocator, &builder->assembler.places);
}

static double farthest_coordinate(const double at[3])
{
    return KERF_MAX(KERF_MAX(fabs(at[0]), fabs(at[1])), fabs(at[2]));
}

static kerf_solid_corner corner_at(const kerf_point *point)
{
    return (kerf_solid_corner){
        {point->at[0], point->at[1], point->at[2]}, point->integer_axes, point->error};
}

/* ---- From any planes ---- */

/* Finds the box that the axial planes cut from the range. False if it has no volume. */
static bool find_walls(const kerf_plane *planes, uint32_t count, const kerf_plane *walls[6])
{
    for (int i = 0; i < 6; i++) {
        walls[i] = &range_walls[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const kerf_plane *plane = &planes[i];
        const kerf_plane **wall = &walls[2 * plane->axis + (plane->normal[plane->axis] > 0)];
        *wall = plane->is_axial && plane->offset < (*wall)->offset ? plane : *wall;
    }
    return walls[0]->offset > -walls[1]->offset && walls[2]->offset > -walls[3]->offset &&
           walls[4]->offset > -walls[5]->offset;
}

/* Cuts the whole range down by the planes. `reach` gets how far out the result goes. */
static kerf_status intersect_planes(kerf_polytope *polytope, const kerf_plane *planes,
                                    uint32_t count, double *reach)
{
    const kerf_plane *walls[6];
    kerf_status status = !find_walls(planes, count, walls)      ? KERF_EMPTY_BRUSH
                         : kerf_polytope_start(polytope, walls) ? KERF_OK
                                                                : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < count && status == KERF_OK; i++) {
        status = planes[i].is_axial ? KERF_OK : kerf_polytope_cut(polytope, &planes[i]);
    }
    *reach = 0;
    for (uint32_t i = 0; i < polytope->vertices.count && status == KERF_OK; i++) {
        *reach = KERF_MAX(*reach, farthest_coordinate(polytope->vertices.items[i].point.at));
    }
    return status == KERF_OK && *reach > FARTHEST_CORNER ? KERF_OPEN_BRUSH : status;
}

/* A brush that leaves the range looks open, or empty. A small copy of it shows which it is. */
static kerf_status diagnose(kerf_solid_builder *builder, kerf_status symptom)
{
    enum { SHRINK = 256 };
    kerf_plane *planes = builder->planes.items;
    for (uint32_t i = 0; i < builder->planes.count; i++) {
        planes[i].offset = planes[i].offset / SHRINK + 1;
    }
    double reach;
    kerf_status status =
        intersect_planes(&builder->polytope, planes, builder->planes.count, &reach);
    if (status == KERF_OK && (symptom == KERF_OPEN_BRUSH || reach * SHRINK > FARTHEST_CORNER)) {
        return KERF_OUT_OF_RANGE;
    }
    return status == KERF_NO_MEMORY ? status : symptom;
}

/* Lists the polytope's faces and corners in the builder. */
static kerf_status find_skeleton(kerf_solid_builder *b, const kerf_plane *planes, uint32_t count,
                                 kerf_skeleton *skeleton)
{
    const kerf_allocator *allocator = b->polytope.allocator;
    double reach;
    b->intersected.count = 0;
    const kerf_status status = intersect_planes(&b->polytope, planes, count, &reach);
    if (status != KERF_OK || !kerf_polytope_find_faces(&b->polytope, &b->found) ||
        !KERF_RESERVE(allocator, &b->faces, count) ||
        !KERF_RESERVE(allocator, &b->edges, b->found.edges.count) ||
        !KERF_RESERVE(allocator, &b->corners, b->polytope.vertices.count)) {
        return status == KERF_OK ? KERF_NO_MEMORY : status;
    }
    memset(b->faces.items, 0, count * sizeof *b->faces.items);
    for (uint32_t i = 0; i < b->found.list.count; i++) {
        b->faces.items[b->found.list.items[i].plane - planes] = b->found.list.items[i].edges;
    }
    for (uint32_t i = 0; i < b->found.edges.count; i++) {
        const kerf_polytope_edge *edge = &b->found.edges.items[i];
        b->edges.items[i] = (kerf_ring_edge){edge->vertex, (uint32_t)(edge->plane - planes)};
    }
    for (uint32_t i = 0; i < b->polytope.vertices.count; i++) {
        b->corners.items[i] = corner_at(&b->polytope.vertices.items[i].point);
    }
    *skeleton = (kerf_skeleton){b->corners.items, b->faces.items, b->edges.items,
                                b->polytope.vertices.count};
    return KERF_OK;
}

/* The same for the builder's planes, but seen from its anchor. The corners are left there. */
static kerf_status find_anchored_skeleton(kerf_solid_builder *b, kerf_skeleton *skeleton)
{
    const uint32_t count = b->planes.count;
    const kerf_grid_point back = {{-b->anchor.at[0], -b->anchor.at[1], -b->anchor.at[2]}};
    bool is_same = b->intersected.count == count;
    kerf_status status =
        KERF_RESERVE(b->polytope.allocator, &b->intersected, count) ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < count && status == KERF_OK; i++) {
        kerf_plane plane = b->planes.items[i];
        status = kerf_shift_plane(&plane, &back);
        is_same = is_same && kerf_plane_match(&plane, &b->intersected.items[i]) > 0;
        b->intersected.items[i] = plane;
    }
    *skeleton = (kerf_skeleton){b->corners.items, b->faces.items, b->edges.items,
                                b->polytope.vertices.count};
    status = status != KERF_OK || is_same ? status
                                          : find_skeleton(b, b->intersected.items, count, skeleton);
    b->intersected.count = status == KERF_OK ? count : 0;
    return status;
}

/* ---- Boxes ---- */

/* Of two parallel planes that face away from each other. */
static bool has_room_between(const kerf_plane *a, const kerf_plane *b)
{
    const int64_t first = llabs(a->normal[a->axis]), second = llabs(b->normal[a->axis]);
    return kerf_i128_sign(
               kerf_i128_add(kerf_product(a->offset, second), kerf_product(b->offset, first))) > 0;
}

static bool box_has_volume(const kerf_plane planes[6])
{
    return has_room_between(&planes[0], &planes[1]) && has_room_between(&planes[2], &planes[3]) &&
           has_room_between(&planes[4], &planes[5]) &&
           kerf_handedness(&planes[1], &planes[3], &planes[5]) != 0;
}

static kerf_skeleton find_box_skeleton(const kerf_draft *draft, kerf_solid_corner corners[8])
{
    for (int i = 0; i < 8; i++) {
        const uint8_t *at = kerf_box_corner_planes[i];
        kerf_point point;
        kerf_point_make(&point, kerf_draft_plane(draft, at[0]), kerf_draft_plane(draft, at[1]),
                        kerf_draft_plane(draft, at[2]));
        corners[i] = corner_at(&point);
    }
    const bool is_mirrored = kerf_handedness(kerf_draft_plane(draft, 1), kerf_draft_plane(draft, 3),
                                             kerf_draft_plane(draft, 5)) < 0;
    return (kerf_skeleton){corners, kerf_box_faces, kerf_box_edges[is_mirrored], 8};
}

/* Whether the planes are the six walls of a box within the range. `sides` gets which each is. */
static bool find_axial_box(const kerf_draft *draft, kerf_box *box, uint16_t *sides)
{
    uint32_t found = 0, numbers = 0;
    *box = kerf_box_empty();
    for (uint32_t i = 0; i < 6 && draft->face_count == 6; i++) {
        const kerf_plane *plane = kerf_draft_plane(draft, i);
        if (!plane->is_axial || fabs((double)plane->offset) > FARTHEST_CORNER) {
            return false;
        }
        const uint32_t is_high = plane->normal[plane->axis] > 0, wall = 2u * plane->axis + is_high;
        (is_high ? box->high : box->low)[plane->axis] = (int32_t)kerf_plane_position(plane);
        found |= 1u << wall;
        numbers |= i << 3 * wall;
    }
    *sides = numbers & 0x7fff;
    return found == 0x3f && kerf_boxes_share_volume(box, box);
}

/* ---- Into the world ---- */

static bool carry_planes(kerf_solid_builder *b, const kerf_lattice *lattice, kerf_draft *draft)
{
    if (!KERF_RESERVE(b->polytope.allocator, &b->derived, b->planes.count)) {
        return false;
    }
    for (uint32_t i = 0; i < b->planes.count; i++) {
        kerf_carry_exactly(&b->derived.items[i], lattice, &b->planes.items[i]);
    }
    draft->planes = &b->derived.items->plane;
    draft->plane_bytes = sizeof *b->derived.items;
    return true;
}

/* `intersected` are the planes that the polytope was cut by. */
static void carry_corners(kerf_solid_builder *b, const kerf_plane *intersected,
                          const kerf_draft *draft)
{
    for (uint32_t i = 0; i < draft->skeleton.corner_count; i++) {
        const kerf_plane *planes[3];
        for (int k = 0; k < 3; k++) {
            const kerf_plane *own = b->polytope.vertices.items[i].point.planes[k];
            planes[k] = kerf_draft_plane(draft, (uint32_t)(own - intersected));
        }
        kerf_point point;
        kerf_point_make(&point, planes[0], planes[1], planes[2]);
        b->corners.items[i] = corner_at(&point);
    }
}

static kerf_status assemble_in_range(kerf_solid_builder *builder, const kerf_draft *draft,
                                     kerf_solid **solid)
{
    for (uint32_t i = 0; i < draft->skeleton.corner_count; i++) {
        if (!(farthest_coordinate(draft->skeleton.corners[i].at) <= FARTHEST_CORNER)) {
            return KERF_OUT_OF_RANGE;
        }
    }
    *solid = kerf_assemble(builder->polytope.allocator, &builder->assembler, draft);
    return *solid ? KERF_OK : KERF_NO_MEMORY;
}

kerf_status kerf_make_solid(kerf_solid_builder *builder, const kerf_lattice *lattice, bool is_box,
                            kerf_solid **solid)
{
    const kerf_plane *own = builder->planes.items;
    kerf_draft draft = {own, sizeof *own, builder->planes.count, .is_box = is_box,
                        .is_ordered = builder->keeps_order};
    KERF_ASSERT(!is_box || draft.face_count == 6);
    if (lattice && !carry_planes(builder, lattice, &draft)) {
        return KERF_NO_MEMORY;
    }
    kerf_box box;
    uint16_t sides;
    if (!builder->keeps_order && find_axial_box(&draft, &box, &sides)) {
        *solid = kerf_assemble_box(builder->polytope.allocator, &box, sides);
        return *solid ? KERF_OK : KERF_NO_MEMORY;
    }
    if (is_box) {
        kerf_solid_corner corners[8];
        if (!box_has_volume(own)) {
            return KERF_EMPTY_BRUSH;
        }
        draft.skeleton = find_box_skeleton(&draft, corners);
        return assemble_in_range(builder, &draft, solid);
    }
    const int64_t *anchor = builder->anchor.at;
    kerf_status status = anchor[0] | anchor[1] | anchor[2]
                             ? find_anchored_skeleton(builder, &draft.skeleton)
                             : KERF_OUT_OF_RANGE;
    const bool is_anchored = status == KERF_OK;
    if (!is_anchored && status != KERF_NO_MEMORY) {
        status = find_skeleton(builder, own, draft.face_count, &draft.skeleton);
    }
    if (status != KERF_OK) {
        return status == KERF_NO_MEMORY ? status : diagnose(builder, status);
    }
    if (lattice || is_anchored) {
        carry_corners(builder, is_anchored ? builder->intersected.items : own, &draft);
        draft.is_mirrored = lattice && lattice->is_mirrored;
    }
    status = assemble_in_range(builder, &draft, solid);
    if (status == KERF_OK) {
        (*solid)->is_anchored = is_anchored;
    }
    return status;
}

bool kerf_solid_refresh(kerf_solid_builder *builder, kerf_solid *solid)
{
    if (!solid->details || solid->placement) {
        return true;
    }
    kerf_solid_corner corners[8];
    kerf_draft draft = {solid->planes, solid->plane_bytes, solid->face_count,
                        .is_box = solid->is_box};
    if (solid->is_box) {
        draft.skeleton = find_box_skeleton(&draft, corners);
    } else if (solid->is_anchored || solid->details->sides || solid->planes->is_derived ||
               find_skeleton(builder, solid->planes, solid->face_count, &draft.skeleton) !=
                   KERF_OK) {
        return false;
    }
    kerf_assemble_again(solid, &draft);
    return true;
}

/* ---- Models ---- */

static kerf_status place_convex(kerf_solid_builder *b, const kerf_placement *placement,
                                kerf_solid **solid)
{
    const kerf_convex_model *convex = &placement->model->convex;
    const uint32_t count = convex->faces.count;
    b->intersected.count = 0;
    if (!KERF_RESERVE(b->polytope.allocator, &b->derived, count) ||
        !KERF_RESERVE(b->polytope.allocator, &b->corners, convex->points.count)) {
        return KERF_NO_MEMORY;
    }
    for (uint32_t i = 0; i < convex->points.count; i++) {
        const kerf_fine_point fine = kerf_place_point(placement, convex->points.items[i]);
        kerf_solid_corner *corner = &b->corners.items[i];
        corner->error = kerf_fine_to_steps(placement->lattice, &fine, corner->at);
        corner->integer_axes = placement->lattice ? 0 : kerf_notice_steps(&fine, corner->at);
    }
    for (uint32_t face = 0; face < count; face++) {
        const kerf_range ring = convex->faces.items[face];
        kerf_fine_point fine[3];
        for (int i = 0; i < 3; i++) { /* no three corners of a face are in line */
            const uint32_t edge = (uint32_t)kerf_placed_corner(placement, i) * ring.count / 3;
            fine[i] = kerf_place_point(
                placement, convex->points.items[convex->edges.items[ring.first + edge].corner]);
        }
        kerf_span_plane(&b->derived.items[face], placement->lattice, &fine[0], &fine[1], &fine[2]);
        b->derived.items[face].number = KERF_LASTING;
    }
    const kerf_draft draft = {
        &b->derived.items->plane,
        sizeof *b->derived.items,
        count,
        {b->corners.items, convex->faces.items, convex->edges.items, convex->points.count},
        .sides = convex->sides.items,
        .is_mirrored = placement->is_mirrored,
        .is_ordered = true};
    return assemble_in_range(b, &draft, solid);
}

kerf_status kerf_make_placed_solid(kerf_solid_builder *builder, const kerf_model *model,
                                   const kerf_matrix *matrix, const kerf_lattice *lattice,
                                   kerf_solid **solid)
{
    kerf_placement placement;
    kerf_box box;
    const kerf_status status = kerf_place_model(&placement, model, matrix, lattice, &box);
    if (status != KERF_OK || model->convex.faces.count > 0) {
        return status == KERF_OK ? place_convex(builder, &placement, solid) : status;
    }
    *solid = kerf_assemble_placed(builder->polytope.allocator, &box, &placement);
    return *solid ? KERF_OK : KERF_NO_MEMORY;
}
