/* A prism: a wall on each edge of a polygon, and a cap at each end. It has no texture coordinates,
 * so it gets the kernel's projection. */
#include "csg/generators/caps.h"
#include "csg/generators/crossings.h"
#include "csg/generators/generators.h"

#include <math.h>

enum { OUTLINE_SIDE, HOLE_SIDE, BOTTOM_SIDE, TOP_SIDE };

/* Adds the lower and then the upper vertex of an edge's wall, at one of the edge's corners. */
static void add_wall_vertices(kerf_shape_builder *builder, const kerf_polygon *polygon,
                              uint32_t edge, uint32_t corner, double top)
{
    double at[2], normal[3] = {0};
    kerf_polygon_position(polygon, corner, at);
    if (kerf_polygon_is_crease(polygon, corner)) {
        kerf_polygon_edge_normal(polygon, edge, normal);
    } else {
        kerf_polygon_corner_normal(polygon, corner, normal);
    }
    kerf_builder_add_vertex(builder, (const double[3]){at[0], at[1], -top}, normal, NULL);
    kerf_builder_add_vertex(builder, (const double[3]){at[0], at[1], top}, normal, NULL);
}

static kerf_end_cap add_cap_vertices(kerf_shape_builder *builder, const kerf_polygon *polygon,
                                     double z, uint32_t side)
{
    const kerf_end_cap cap = {kerf_builder_next_vertex(builder), side};
    const double normal[3] = {0, 0, side == TOP_SIDE ? 1 : -1};
    for (uint32_t corner = 0; corner < polygon->corners.count; corner++) {
        double at[3] = {0, 0, z};
        kerf_polygon_position(polygon, corner, at);
        kerf_builder_add_vertex(builder, at, normal, NULL);
    }
    return cap;
}

static void add_prism(kerf_shape_builder *builder, const kerf_polygon *polygon, double top)
{
    for (uint32_t edge = 0; edge < polygon->corners.count; edge++) {
        uint32_t first = kerf_builder_next_vertex(builder);
        add_wall_vertices(builder, polygon, edge, edge, top);
        add_wall_vertices(builder, polygon, edge, polygon->corners.items[edge].next, top);
        kerf_builder_add_quad(builder, first, first + 2, first + 3, first + 1,
                              edge < polygon->outline_count ? OUTLINE_SIDE : HOLE_SIDE);
    }
    const kerf_end_cap front = add_cap_vertices(builder, polygon, top, TOP_SIDE);
    const kerf_end_cap back = add_cap_vertices(builder, polygon, -top, BOTTOM_SIDE);
    kerf_add_end_caps(builder, polygon, front, back);
}

static kerf_status check(const kerf_extrusion *extrusion)
{
    kerf_status status =
        kerf_contours_check(&extrusion->outline, extrusion->holes, extrusion->hole_count);
    if (status != KERF_OK) {
        return status;
    }
    if (!isfinite(extrusion->height)) {
        return KERF_NOT_FINITE;
    }
    return extrusion->height > 0 ? KERF_OK : KERF_EMPTY_BRUSH;
}

void kerf_generate_extrusion(kerf_shape_builder *builder, const kerf_extrusion *extrusion)
{
    if (!kerf_builder_accept(builder, check(extrusion))) {
        return;
    }
    kerf_polygon polygon = {.allocator = builder->allocator, .grid = builder->options.grid};
    kerf_status status =
        kerf_polygon_read(&polygon, &extrusion->outline, extrusion->holes, extrusion->hole_count);
    if (kerf_builder_accept(builder, status) &&
        kerf_builder_accept(builder, kerf_polygon_check_simple(&polygon))) {
        add_prism(builder, &polygon, extrusion->height / 2);
    }
    kerf_polygon_release(&polygon);
}
