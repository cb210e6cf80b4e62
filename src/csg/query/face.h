/* What the queries need to know of the face that a traversal has reached. Lengths are in steps. */
#ifndef KERF_CSG_QUERY_FACE_H
#define KERF_CSG_QUERY_FACE_H

#include "csg/query/traverse.h"

/* A point of the surface that a query has found. */
typedef struct kerf_surface_point {
    const kerf_tree_node *brush; /* NULL: it has found none */
    uint32_t side;
    bool is_on_edge; /* of an outline, and not within it */
    vector point, normal;
} kerf_surface_point;

static inline kerf_surface_point kerf_point_of_face(const kerf_traversal *t, bool is_on_edge,
                                                    vector point, vector normal)
{
    return (kerf_surface_point){t->brush, t->side, is_on_edge, point, normal};
}

/* Decides between two points that answer a query equally well. The order of the traversal must not,
 * since it depends on the history of the index. */
bool kerf_wins_tie(const kerf_surface_point *a, const kerf_surface_point *b);

uint32_t kerf_material_at(const kerf_surface_point *at);

typedef struct kerf_segment {
    vector from, to;
} kerf_segment;

static inline vector kerf_corner_in_steps(const kerf_traversal *t, const kerf_outline *outline,
                                          uint32_t corner)
{
    float at[3];
    kerf_outline_position(outline, corner, at);
    return scaled((vector){at[0], at[1], at[2]}, t->grid);
}

static inline kerf_segment kerf_edge_in_steps(const kerf_traversal *t, const kerf_outline *outline,
                                              uint32_t index)
{
    const kerf_directed_edge edge = kerf_outline_edge(outline, index);
    return (kerf_segment){kerf_corner_in_steps(t, outline, edge.from),
                          kerf_corner_in_steps(t, outline, edge.to)};
}

/* Whether an edge's box meets the box around all that is left of the path. */
static inline bool kerf_is_edge_near(const kerf_traversal *t, kerf_segment edge)
{
    const kerf_path *path = &t->path;
    const double from[3] = {edge.from.x, edge.from.y, edge.from.z},
                 to[3] = {edge.to.x, edge.to.y, edge.to.z};
    for (int k = 0; k < 3; k++) {
        const double travel = path->along[k] * path->end;
        if (KERF_MIN(from[k], to[k]) - path->from[k] > KERF_MAX(travel, 0) + path->reach[k] ||
            KERF_MAX(from[k], to[k]) - path->from[k] < KERF_MIN(travel, 0) - path->reach[k]) {
            return false;
        }
    }
    return true;
}

/* The most that rounding can have moved an edge, or the path. A corner is a float, so each
 * coordinate is off by up to 2^-24 of itself. A point on the path is computed from its start in
 * doubles, and 2^-49 allows for sixteen roundings of that size. */
static inline double kerf_slack_of(const kerf_traversal *t, kerf_segment edge)
{
    const vector a = edge.from, b = edge.to, start = t->shape.centre;
    return (KERF_MAX(fabs(a.x), fabs(b.x)) + KERF_MAX(fabs(a.y), fabs(b.y)) +
            KERF_MAX(fabs(a.z), fabs(b.z))) *
               0x1p-24 +
           (fabs(start.x) + fabs(start.y) + fabs(start.z)) * 0x1p-49 + KERF_ERROR_BOUND;
}

/* Whether a point of the face's plane is inside the outline, or so near it that the crack between
 * two rounded patches is covered. */
bool kerf_outline_covers(const kerf_traversal *t, const kerf_outline *outline, vector point);

#endif
