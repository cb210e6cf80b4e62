/* A model counts as convex if it is one closed shell with nothing but positions and sides, and each
 * of its triangles lies on the convex hull of its points.
 *
 * A file's digits, and snapping, bend a flat quadrilateral along its diagonal, as often inwards as
 * outwards. So a triangle may lie a hair below the hull, if it is also all but parallel to it
 * there. The model is then taken to be its hull. */
#include "csg/model/convex.h"

#include "base/vector.h"
#include "csg/exact/hull.h"
#include "csg/exact/kd_order.h"

/* The check takes time in proportion to the square of this. A large model loses little, since a cut
 * costs only the triangles that it touches. */
enum { MOST_TRIANGLES = 2048 };

/* A hair is under both of these: a share of the model's size, and one of the world's step. */
#define HAIR_OF_SIZE 0x1p-16
#define HAIR_OF_STEP 0x1p-4

#define PARALLEL_COSINE 0.9998 /* about a degree */

/* A face of the hull, in doubles. */
typedef struct hull_face {
    double normal[3], offset;
    uint32_t facet, side;
} hull_face;

typedef struct finder {
    kerf_model *model;
    kerf_hull hull;
    KERF_ARRAY(kerf_kd_item) order;
    KERF_ARRAY(hull_face) faces;
    KERF_ARRAY(uint32_t) face_of;   /* each facet that stands for one */
    KERF_ARRAY(uint32_t) corner_of; /* each point */
} finder;

static bool is_plain_shell(const kerf_model *model, const kerf_topology *topology)
{
    bool is_plain = model->triangles.count <= MOST_TRIANGLES && topology->components.count == 1 &&
                    !model->info.has_normals && !model->info.has_uvs;
    for (uint32_t i = 0; i < model->clusters.count && is_plain; i++) {
        const kerf_model_cluster *cluster = &model->clusters.items[i];
        is_plain = !(cluster->sheet | cluster->caps | cluster->stray | cluster->solid_in_front);
    }
    return is_plain;
}

static void find_unit_normal(const int64_t exact[3], double normal[3])
{
    const double given[3] = {(double)exact[0], (double)exact[1], (double)exact[2]};
    for (int k = 0; k < 3; k++) {
        normal[k] = given[k] / length3(given);
    }
}

static bool list_faces(finder *f)
{
    const kerf_allocator *allocator = &f->model->allocator;
    const uint32_t count = f->hull.faces.count;
    if (!KERF_RESERVE(allocator, &f->order, count) || !KERF_RESERVE(allocator, &f->faces, count) ||
        !KERF_RESERVE(allocator, &f->face_of, f->hull.facets.count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        double n[3];
        const uint32_t facet = f->hull.faces.items[i].index;
        find_unit_normal(f->hull.facets.items[facet].normal, n);
        f->order.items[i] = (kerf_kd_item){
            {(int32_t)(n[0] * 0x1p29), (int32_t)(n[1] * 0x1p29), (int32_t)(n[2] * 0x1p29)}, facet};
    }
    kerf_kd_order(f->order.items, count, KERF_BLOCK_SIZE);
    for (f->faces.count = 0; f->faces.count < count; f->faces.count++) {
        hull_face *face = &f->faces.items[f->faces.count];
        *face = (hull_face){.facet = f->order.items[f->faces.count].index, .side = KERF_NONE};
        const kerf_facet *facet = &f->hull.facets.items[face->facet];
        const int64_t *at = f->hull.points.items[facet->corners[0]].at;
        find_unit_normal(facet->normal, face->normal);
        face->offset = dot3(face->normal, (double[3]){(double)at[0], (double)at[1], (double)at[2]});
        f->face_of.items[face->facet] = f->faces.count;
    }
    return true;
}

/* Whether a triangle lies on a face of the hull, and has the same side as the others there. */
static bool lies_on_hull(finder *f, uint32_t triangle, double hair)
{
    double middle[3] = {0}, normal[3], highest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            middle[k] += kerf_model_corner(f->model, triangle, i)[k] / 3.0;
        }
    }
    hull_face *nearest = f->faces.items;
    for (hull_face *face = f->faces.items; face < f->faces.items + f->faces.count; face++) {
        const double height = dot3(face->normal, middle) - face->offset;
        nearest = height > highest ? face : nearest;
        highest = KERF_MAX(highest, height);
    }
    kerf_model_normal(f->model, triangle, normal);
    const uint32_t side = f->model->triangles.items[triangle].side;
    const bool agrees = nearest->side == KERF_NONE || nearest->side == side;
    nearest->side = side;
    return agrees && highest >= -hair &&
           dot3(normal, nearest->normal) >= PARALLEL_COSINE * length3(normal);
}

static bool is_its_hull(finder *f, uint32_t grid)
{
    const kerf_model *model = f->model;
    const double size = (double)kerf_box_extent(&model->box, kerf_box_longest_axis(&model->box));
    const double hair = fmin(size * HAIR_OF_SIZE, model->steps / grid * HAIR_OF_STEP);
    bool is_hull = true, has_one_side = true;
    for (uint32_t i = 0; i < model->triangles.count && is_hull; i++) {
        is_hull = !kerf_triangle_is_solid(model, i) || lies_on_hull(f, i, hair);
        has_one_side &= model->triangles.items[i].side == model->triangles.items[0].side;
    }
    /* A sliver of the hull may have no triangle's middle below it. */
    for (hull_face *face = f->faces.items; face < f->faces.items + f->faces.count; face++) {
        is_hull &= face->side != KERF_NONE || has_one_side;
        face->side = face->side == KERF_NONE ? model->triangles.items[0].side : face->side;
    }
    return is_hull;
}

/* ---- The rings of the faces ---- */

/* The edge of a facet that is opposite one of its corners. */
typedef struct hull_edge {
    const kerf_facet *facet;
    uint32_t corner;
} hull_edge;

static const kerf_facet *facet_across(const finder *f, hull_edge edge)
{
    return &f->hull.facets.items[edge.facet->neighbours[edge.corner]];
}

/* Turns about the end of an edge, through its face, to the next edge that borders that face. */
static hull_edge next_on_border(const finder *f, hull_edge edge)
{
    const uint32_t end = edge.facet->corners[(edge.corner + 2) % 3];
    for (edge.corner = (edge.corner + 1) % 3; facet_across(f, edge)->face == edge.facet->face;) {
        edge.facet = facet_across(f, edge);
        edge.corner = edge.facet->corners[0] == end ? 2 : edge.facet->corners[1] == end ? 0 : 1;
    }
    return edge;
}

/* `first` borders its face. A point between two edges along the same neighbour is no corner. */
static bool add_ring(finder *f, hull_edge first)
{
    kerf_convex_model *convex = &f->model->convex;
    kerf_range *ring = &convex->faces.items[f->face_of.items[first.facet->face]];
    hull_edge edge = first;
    ring->first = convex->edges.count;
    do {
        const uint32_t before = facet_across(f, edge)->face;
        edge = next_on_border(f, edge);
        const uint32_t along = facet_across(f, edge)->face,
                       point = edge.facet->corners[(edge.corner + 1) % 3];
        uint32_t *corner = &f->corner_of.items[point];
        if (along != before && *corner == KERF_NONE) {
            *corner = convex->points.count;
            convex->points.items[convex->points.count++] = point;
        }
        if (along != before && !KERF_PUSH(&f->model->allocator, &convex->edges,
                                          (kerf_ring_edge){*corner, f->face_of.items[along]})) {
            return false;
        }
    } while (edge.facet != first.facet || edge.corner != first.corner);
    ring->count = convex->edges.count - ring->first;
    KERF_ASSERT(ring->count >= 3);
    return true;
}

static bool store_faces(finder *f)
{
    const kerf_allocator *allocator = &f->model->allocator;
    kerf_convex_model *convex = &f->model->convex;
    const uint32_t points = f->model->points.count;
    bool ok = KERF_RESERVE(allocator, &convex->faces, f->faces.count) &&
              KERF_RESERVE(allocator, &convex->sides, f->faces.count) &&
              KERF_RESERVE(allocator, &convex->points, points) &&
              KERF_RESERVE(allocator, &f->corner_of, points);
    if (ok) {
        memset(f->corner_of.items, 0xff, points * sizeof *f->corner_of.items);
    }
    for (uint32_t i = 0; ok && i < f->faces.count; i++) {
        convex->faces.items[convex->faces.count++] = (kerf_range){0, 0};
        convex->sides.items[convex->sides.count++] = (uint16_t)f->faces.items[i].side;
    }
    for (uint32_t i = 0; ok && i < 3 * f->hull.facets.count; i++) {
        const hull_edge edge = {&f->hull.facets.items[i / 3], i % 3};
        const uint32_t face = edge.facet->face;
        ok = face == KERF_NONE || facet_across(f, edge)->face == face ||
             convex->faces.items[f->face_of.items[face]].count > 0 || add_ring(f, edge);
    }
    return ok;
}

bool kerf_find_convex(kerf_model *model, const kerf_topology *topology, uint32_t grid)
{
    const kerf_allocator *allocator = &model->allocator;
    if (!is_plain_shell(model, topology)) {
        return true;
    }
    finder f = {model, .hull.allocator = allocator};
    const bool has_room = KERF_RESERVE(allocator, &f.hull.points, model->points.count);
    for (uint32_t i = 0; has_room && i < model->points.count; i++) {
        const int32_t *at = model->points.items[i].at;
        f.hull.points.items[f.hull.points.count++] = (kerf_grid_point){{at[0], at[1], at[2]}};
    }
    const kerf_status status = has_room ? kerf_find_hull(&f.hull) : KERF_NO_MEMORY;
    const bool ok = status == KERF_EMPTY_BRUSH || (status == KERF_OK && list_faces(&f) &&
                                                   (!is_its_hull(&f, grid) || store_faces(&f)));
    kerf_hull_release(&f.hull);
    KERF_RELEASE(allocator, &f.order);
    KERF_RELEASE(allocator, &f.faces);
    KERF_RELEASE(allocator, &f.face_of);
    KERF_RELEASE(allocator, &f.corner_of);
    return ok;
}
