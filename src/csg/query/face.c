#include "csg/query/face.h"

#include "csg/shapes/mapping.h"

/* A face goes before an edge, since its normal is exact. The rest of the order is arbitrary. */
bool kerf_wins_tie(const kerf_surface_point *a, const kerf_surface_point *b)
{
    if (!b->brush || a->is_on_edge != b->is_on_edge) {
        return !b->brush || b->is_on_edge;
    }
    if (a->brush != b->brush) {
        return a->brush->order > b->brush->order;
    }
    const int by_normal = compare_vectors(a->normal, b->normal);
    return a->side != b->side ? a->side > b->side
           : by_normal != 0   ? by_normal > 0
                              : compare_vectors(a->point, b->point) > 0;
}

uint32_t kerf_material_at(const kerf_surface_point *at)
{
    kerf_brush_desc desc;
    kerf_unpack_desc(at->brush->desc, &desc);
    return kerf_side_material(&desc, at->side);
}

/* The crossing-number test, in the two axes that the face is laid out in. */
bool kerf_outline_covers(const kerf_traversal *t, const kerf_outline *outline, vector point)
{
    const kerf_axes axes = kerf_plane_axes(t->face.plane);
    const double at[3] = {point.x, point.y, point.z}, grid = t->grid;
    const float *us = outline->coordinates + (size_t)axes.u * outline->corner_count;
    const float *vs = outline->coordinates + (size_t)axes.v * outline->corner_count;
    bool is_inside = false;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_directed_edge edge = kerf_outline_edge(outline, i);
        const vector a = {us[edge.from] * grid - at[axes.u], vs[edge.from] * grid - at[axes.v], 0},
                     b = {us[edge.to] * grid - at[axes.u], vs[edge.to] * grid - at[axes.v], 0};
        const double slack = kerf_slack_of(t, kerf_edge_in_steps(t, outline, i));
        const vector nearest = nearest_on_segment(a, b);
        if (dot(nearest, nearest) <= slack * slack) {
            return true;
        }
        is_inside ^= (a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > 0);
    }
    return is_inside;
}
