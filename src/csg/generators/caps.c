/* Hands a polygon to the kernel's sweep-line triangulator. That takes points as the planes that
 * meet in them, so the polygon is laid in z = 0, and each corner gets two axial planes. */
#include "csg/generators/caps.h"

#include "csg/boundary/triangulate.h"

typedef struct plane_corner {
    kerf_plane across_u, across_v;
    kerf_point point;
    uint32_t rank; /* its place in the sweep order, by which the triangulator knows it */
} plane_corner;

static bool triangulate(kerf_triangulator *triangulator, const kerf_polygon *polygon,
                        const kerf_plane *face, plane_corner *corners)
{
    uint32_t count = polygon->corners.count;
    if (!KERF_RESERVE(triangulator->allocator, &triangulator->corners, count) ||
        !KERF_RESERVE(triangulator->allocator, &triangulator->edges, count)) {
        return false;
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t index = polygon->sweep_order.items[rank].index;
        plane_corner *corner = &corners[index];
        corner->across_u = kerf_plane_across(0, polygon->corners.items[index].u);
        corner->across_v = kerf_plane_across(1, polygon->corners.items[index].v);
        corner->rank = rank;
        kerf_point_make(&corner->point, face, &corner->across_u, &corner->across_v);
        triangulator->corners.items[rank] = &corner->point;
    }
    for (uint32_t i = 0; i < count; i++) {
        triangulator->edges.items[i] = (kerf_directed_edge){
            .from = corners[i].rank, .to = corners[polygon->corners.items[i].next].rank};
    }
    triangulator->corners.count = triangulator->edges.count = count;
    return kerf_triangulate(triangulator);
}

static void add_cap(kerf_shape_builder *builder, const kerf_polygon *polygon,
                    const kerf_triangulator *triangulator, kerf_end_cap cap, bool is_reversed)
{
    for (uint32_t i = 0; i < triangulator->triangles.count; i++) {
        uint32_t vertices[3];
        for (int k = 0; k < 3; k++) {
            uint32_t rank = triangulator->triangles.items[i].corners[is_reversed ? 2 - k : k];
            vertices[k] = cap.first_vertex + polygon->sweep_order.items[rank].index;
        }
        kerf_builder_add_triangle(builder, vertices[0], vertices[1], vertices[2], cap.side);
    }
}

void kerf_add_end_caps(kerf_shape_builder *builder, const kerf_polygon *polygon, kerf_end_cap front,
                       kerf_end_cap back)
{
    if (builder->status != KERF_OK) {
        return;
    }
    const kerf_plane face = kerf_plane_across(2, 0);
    kerf_triangulator triangulator = {.allocator = builder->allocator,
                                      .axes = kerf_plane_axes(&face)};
    size_t bytes = polygon->corners.count * sizeof(plane_corner);
    plane_corner *corners = kerf_alloc(builder->allocator, bytes);
    if (corners && triangulate(&triangulator, polygon, &face, corners)) {
        add_cap(builder, polygon, &triangulator, front, false);
        add_cap(builder, polygon, &triangulator, back, true);
    } else {
        kerf_builder_accept(builder, KERF_NO_MEMORY);
    }
    kerf_triangulator_release(&triangulator);
    kerf_free(builder->allocator, corners, bytes);
}
