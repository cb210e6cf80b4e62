/* Takes a shape that moves along a path or stands still, and gives the outlines that it may touch.
 * All lengths here are in grid steps. Corners are the rounded ones, which the mesh has too. */
#ifndef KERF_CSG_QUERY_TRAVERSE_H
#define KERF_CSG_QUERY_TRAVERSE_H

#include "csg/query/convex.h"
#include "csg/query/scratch.h"

typedef struct kerf_traversal kerf_traversal;

/* Whether the shape can touch the current face's plane in a way that matters. If so, it may narrow
 * the times between which that happens. */
typedef bool kerf_meets_plane(kerf_traversal *traversal, double times[2]);

/* For each outline of such a face. It may shorten the path, or its reach. */
typedef void kerf_outline_visitor(kerf_traversal *traversal, const kerf_outline *outline);

/* A query makes this the first field of its own state. */
struct kerf_traversal {
    kerf_queries *queries;
    uint32_t grid; /* steps in a unit */
    kerf_convex shape;
    kerf_path path;
    kerf_meets_plane *meets_plane;
    kerf_outline_visitor *visit;
    bool failed; /* memory ran out */

    /* The current face. */
    const kerf_tree_node *brush;
    bool has_cache; /* the brush's patches are right, where they are not marked as stale */
    kerf_face face;
    uint32_t side;
    vector normal;               /* outward, and of length 1 */
    double height;               /* of the shape's centre above the plane, at the start */
    kerf_query_scratch *scratch; /* NULL until a stale patch needs it */
};

/* The shape and `to`, where its centre goes, are in units. It can fail with KERF_OUT_OF_RANGE. */
kerf_status kerf_traversal_start(kerf_traversal *traversal, kerf_queries *queries,
                                 const kerf_convex *shape, vector to);

/* Gives the shape, which is a sphere, another radius. */
void kerf_traversal_resize(kerf_traversal *traversal, double radius);

kerf_status kerf_traverse(kerf_traversal *traversal, kerf_meets_plane *meets_plane,
                          kerf_outline_visitor *visit);

#endif
