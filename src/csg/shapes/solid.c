/* Finds a brush's corners and faces by half-space intersection: it starts with a box as large as
 * the range, and clips that by each plane. A brush that still touches that box is open. A box brush
 * always has the same corners and edges, so it takes them from a table. */
#include "csg/shapes/solid.h"

#include <string.h>

static const kerf_plane range_walls[6] = {{KERF_RANGE, {-1, 0, 0}, 1, 0, 1, true, false, false},
                                          {KERF_RANGE, {1, 0, 0}, 1, 0, 1, true, false, false},
                                          {KERF_RANGE, {0, -1, 0}, 1, 1, 2, true, false, false},
                                          {KERF_RANGE, {0, 1, 0}, 1, 1, 2, true, false, false},
                                          {KERF_RANGE, {0, 0, -1}, 1, 2, 4, true, false, false},
                                          {KERF_RANGE, {0, 0, 1}, 1, 2, 4, true, false, false}};

/* Leaves room for the margins of boxes. */
#define FARTHEST_CORNER (KERF_RANGE - 8.0)

static const kerf_range box_faces[6] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}, {16, 4}, {20, 4}};

/* Right-handed, and then mirrored. */
static const kerf_solid_edge box_edges[2][24] = {
    {{0, 2}, {4, 5}, {6, 3}, {2, 4}, {1, 4}, {3, 3}, {7, 5}, {5, 2},
     {0, 4}, {1, 1}, {5, 5}, {4, 0}, {2, 0}, {6, 5}, {7, 1}, {3, 4},
     {0, 0}, {2, 3}, {3, 1}, {1, 2}, {4, 2}, {5, 1}, {7, 3}, {6, 0}},
    {{0, 4}, {2, 3}, {6, 5}, {4, 2}, {1, 2}, {5, 5}, {7, 3}, {3, 4},
     {0, 0}, {4, 5}, {5, 1}, {1, 4}, {2, 4}, {3, 1}, {7, 5}, {6, 0},
     {0, 2}, {1, 1}, {3, 3}, {2, 0}, {4, 0}, {6, 3}, {7, 1}, {5, 2}}};

void kerf_solid_builder_release(kerf_solid_builder *builder)
{
    kerf_polytope_faces_release(&builder->faces, builder->polytope.allocator);
    kerf_polytope_release(&builder->polytope);
}

static double farthest_coordinate(const double at[3])
{
    return KERF_MAX(KERF_MAX(fabs(at[0]), fabs(at[1])), fabs(at[2]));
}

/* Cuts the whole range down by the planes. `reach` gets how far out the result goes. */
static kerf_status intersect_planes(kerf_polytope *polytope, const kerf_plane *planes,
                                    uint32_t count, double *reach)
{
    kerf_status status = kerf_polytope_start(polytope, range_walls) ? KERF_OK : KERF_NO_MEMORY;
    /* Axial planes first: cuts cost least while all is square. */
    for (int axial = 1; axial >= 0; axial--) {
        for (uint32_t i = 0; i < count && status == KERF_OK; i++) {
            if (planes[i].is_axial == axial) {
                status = kerf_polytope_cut(polytope, &planes[i]);
            }
        }
    }
    *reach = 0;
    for (uint32_t i = 0; i < polytope->vertices.count && status == KERF_OK; i++) {
        *reach = KERF_MAX(*reach, farthest_coordinate(polytope->vertices.items[i].point.at));
    }
    return status == KERF_OK && *reach > FARTHEST_CORNER ? KERF_OPEN_BRUSH : status;
}

/* A brush that leaves the range looks open, or empty. A small copy of it shows which it is. */
static kerf_status diagnose(kerf_polytope *polytope, kerf_plane *planes, uint32_t count,
                            kerf_status symptom)
{
    enum { SHRINK = 256 };
    for (uint32_t i = 0; i < count; i++) {
        planes[i].offset = planes[i].offset / SHRINK + 1;
    }
    double reach;
    kerf_status status = intersect_planes(polytope, planes, count, &reach);
    if (status == KERF_OK && (symptom == KERF_OPEN_BRUSH || reach * SHRINK > FARTHEST_CORNER)) {
        return KERF_OUT_OF_RANGE;
    }
    return status == KERF_NO_MEMORY ? status : symptom;
}

static kerf_status find_faces(kerf_solid_builder *builder, const kerf_plane *planes, uint32_t count)
{
    kerf_polytope *polytope = &builder->polytope;
    double reach;
    kerf_status status = intersect_planes(polytope, planes, count, &reach);
    return status == KERF_OK && !kerf_polytope_find_faces(polytope, &builder->faces)
               ? KERF_NO_MEMORY
               : status;
}

static void store_corner(kerf_solid_corner *corner, const kerf_point *point,
                         const kerf_plane *planes)
{
    for (int k = 0; k < 3; k++) {
        corner->at[k] = point->at[k];
        corner->planes[k] = (uint16_t)(point->planes[k] - planes);
    }
    corner->integer_axes = (uint16_t)point->integer_axes;
}

/* `planes` is the array that the builder's faces were found from. */
static void store_faces(kerf_solid *solid, const kerf_solid_builder *builder,
                        const kerf_plane *planes)
{
    KERF_ASSERT(solid->corner_count == builder->polytope.vertices.count);
    kerf_range *faces = (kerf_range *)(solid->corners + solid->corner_count);
    kerf_solid_edge *edges = (kerf_solid_edge *)(faces + solid->side_count);
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        store_corner(&solid->corners[i], &builder->polytope.vertices.items[i].point, planes);
    }
    memset(faces, 0, solid->side_count * sizeof *faces);
    for (uint32_t i = 0; i < builder->faces.list.count; i++) {
        faces[builder->faces.list.items[i].plane - planes] = builder->faces.list.items[i].edges;
    }
    for (uint32_t i = 0; i < builder->faces.edges.count; i++) {
        const kerf_polytope_edge *edge = &builder->faces.edges.items[i];
        edges[i] = (kerf_solid_edge){edge->vertex, (uint32_t)(edge->plane - planes)};
    }
    solid->faces = faces;
    solid->edges = edges;
}

static void store_box_faces(kerf_solid *solid)
{
    const kerf_plane *planes = solid->planes;
    kerf_point points[8];
    for (int i = 0; i < 8; i++) {
        const uint8_t *at = kerf_box_corner_planes[i];
        kerf_point_make(&points[i], &planes[at[0]], &planes[at[1]], &planes[at[2]]);
    }
    for (int i = 0; i < 8; i++) {
        store_corner(&solid->corners[i], &points[i], planes);
    }
    solid->faces = box_faces;
    solid->edges = box_edges[kerf_handedness(&planes[1], &planes[3], &planes[5]) < 0];
}

static bool box_has_volume(const kerf_plane planes[6])
{
    return planes[0].offset > -planes[1].offset && planes[2].offset > -planes[3].offset &&
           planes[4].offset > -planes[5].offset &&
           kerf_handedness(&planes[1], &planes[3], &planes[5]) != 0;
}

/* False if a corner is out of range. */
static bool store_box(kerf_solid *solid)
{
    solid->box = kerf_box_empty();
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        if (farthest_coordinate(solid->corners[i].at) > FARTHEST_CORNER) {
            return false;
        }
        kerf_box_add_point(&solid->box, solid->corners[i].at, solid->corners[i].integer_axes);
    }
    for (uint32_t i = 0; i < solid->side_count; i++) {
        const kerf_plane *plane = &solid->planes[i];
        if (plane->is_axial && solid->faces[i].count > 0) {
            int axis = plane->axis;
            int32_t *end = plane->normal[axis] > 0 ? solid->box.high : solid->box.low;
            end[axis] = (int32_t)kerf_plane_position(plane);
        }
    }
    return true;
}

static kerf_solid *allocate(const kerf_solid_builder *builder, uint32_t side_count, bool is_box,
                            size_t more_bytes)
{
    uint32_t corner_count = is_box ? 8 : builder->polytope.vertices.count;
    size_t batch_count = (side_count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH;
    size_t header = (sizeof(kerf_solid) + 7) / 8 * 8;
    size_t bytes = header + side_count * sizeof(kerf_plane) +
                   batch_count * sizeof(kerf_plane_batch) +
                   corner_count * sizeof(kerf_solid_corner) + more_bytes;
    if (!is_box) {
        bytes +=
            side_count * sizeof(kerf_range) + builder->faces.edges.count * sizeof(kerf_solid_edge);
    }
    kerf_solid *solid = kerf_alloc(builder->polytope.allocator, bytes);
    if (solid) {
        *solid = (kerf_solid){.side_count = side_count, .corner_count = corner_count};
        solid->planes = (kerf_plane *)((char *)solid + header);
        solid->batches = (kerf_plane_batch *)(solid->planes + side_count);
        solid->corners = (kerf_solid_corner *)(solid->batches + batch_count);
        solid->bytes = bytes;
        solid->is_box = is_box;
    }
    return solid;
}

kerf_status kerf_solid_create(kerf_solid_builder *builder, kerf_plane *planes, uint32_t count,
                              bool is_box, kerf_solid **solid)
{
    KERF_ASSERT(!is_box || count == 6);
    if (is_box && !box_has_volume(planes)) {
        return KERF_EMPTY_BRUSH;
    }
    kerf_status status = is_box ? KERF_OK : find_faces(builder, planes, count);
    if (status != KERF_OK) {
        return status == KERF_NO_MEMORY ? status
                                        : diagnose(&builder->polytope, planes, count, status);
    }
    kerf_solid *made = allocate(builder, count, is_box, 0);
    if (!made) {
        return KERF_NO_MEMORY;
    }
    memcpy(made->planes, planes, count * sizeof *planes);
    kerf_fill_plane_batches(made->batches, planes, count);
    if (is_box) {
        store_box_faces(made);
    } else {
        store_faces(made, builder, planes);
    }
    if (!store_box(made)) {
        kerf_solid_destroy(builder->polytope.allocator, made);
        return KERF_OUT_OF_RANGE;
    }
    *solid = made;
    return KERF_OK;
}

kerf_status kerf_solid_create_placed(kerf_solid_builder *builder, const kerf_model *model,
                                     const kerf_matrix *matrix, kerf_solid **solid)
{
    kerf_placement placement;
    kerf_box box;
    kerf_status status = kerf_place_model(&placement, model, matrix, &box);
    kerf_solid *made = status == KERF_OK ? allocate(builder, 6, true, sizeof placement) : NULL;
    if (!made) {
        return status == KERF_OK ? KERF_NO_MEMORY : status;
    }
    kerf_box_walls(&box, made->planes);
    kerf_solid_refresh(builder, made);
    kerf_placement *own = (kerf_placement *)((char *)made + made->bytes) - 1;
    *own = placement;
    made->placement = own;
    kerf_model_share(model);
    *solid = made;
    return KERF_OK;
}

void kerf_solid_destroy(const kerf_allocator *allocator, kerf_solid *solid)
{
    if (solid) {
        kerf_model_unshare(solid->placement ? solid->placement->model : NULL);
        kerf_free(allocator, solid, solid->bytes);
    }
}

bool kerf_solid_refresh(kerf_solid_builder *builder, kerf_solid *solid)
{
    if (solid->is_box) {
        store_box_faces(solid);
    } else if (find_faces(builder, solid->planes, solid->side_count) == KERF_OK) {
        store_faces(solid, builder, solid->planes);
    } else {
        return false;
    }
    kerf_fill_plane_batches(solid->batches, solid->planes, solid->side_count);
    return store_box(solid);
}

static kerf_contact flush_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *side)
{
    for (uint32_t i = 0; i < solid->side_count; i++) {
        int match = kerf_plane_match(&solid->planes[i], plane);
        if (match != 0 && solid->faces[i].count > 0) {
            *side = i;
            return match > 0 ? KERF_BEHIND : KERF_IN_FRONT;
        }
    }
    return KERF_APART;
}

/* The least and greatest heights of the corners above a plane. For a box they are sums of up to
 * seven computed heights, so the caller allows eight times the error bound. */
static void find_heights(const kerf_solid *solid, const kerf_plane *plane, double *lowest,
                         double *highest)
{
    double first = kerf_plane_height(plane, solid->corners[0].at), low = first, high = first;
    if (solid->is_box) {
        for (int k = 0; k < 3; k++) {
            double rise = kerf_plane_height(plane, solid->corners[1 << k].at) - first;
            low += (rise - fabs(rise)) / 2;
            high += (rise + fabs(rise)) / 2;
        }
    }
    for (uint32_t i = 1; i < solid->corner_count && !solid->is_box; i++) {
        double height = kerf_plane_height(plane, solid->corners[i].at);
        low = KERF_MIN(low, height);
        high = KERF_MAX(high, height);
    }
    *lowest = low;
    *highest = high;
}

kerf_contact kerf_solid_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *side)
{
    *side = KERF_NONE;
    if (plane->is_axial) {
        int axis = plane->axis;
        int64_t at = kerf_plane_position(plane);
        int32_t low = solid->box.low[axis], high = solid->box.high[axis];
        if (at == low || at == high) {
            return flush_contact(solid, plane, side);
        }
        return low < at && at < high ? KERF_THROUGH : KERF_APART;
    }
    double lowest, highest, error_bound = plane->size * (8 * KERF_ERROR_BOUND);
    find_heights(solid, plane, &lowest, &highest);
    if (lowest > error_bound || highest < -error_bound) {
        return KERF_APART;
    }
    bool surely_through = lowest < -error_bound && highest > error_bound;
    kerf_contact flush = surely_through ? KERF_APART : flush_contact(solid, plane, side);
    return flush != KERF_APART ? flush : KERF_THROUGH;
}
