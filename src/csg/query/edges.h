/* The narrow phase for one edge: when a moving shape first touches it, and how deep it is in a
 * shape. Lengths are in grid steps. */
#ifndef KERF_CSG_QUERY_EDGES_H
#define KERF_CSG_QUERY_EDGES_H

#include "csg/query/face.h"

/* A shape that comes at a surface by less than this share of its speed is sliding along it. */
#define KERF_SLIDING 1e-6

typedef struct kerf_impact {
    double time;
    vector point, normal; /* on the edge, and from there towards the shape. Its length is any */
} kerf_impact;

/* False if there is none by the time `end`. An edge that would never get more than `slack` deeper
 * into the shape than it is at the start is only grazed, which does not count. */
bool kerf_edge_impact(const kerf_convex *shape, vector velocity, kerf_segment edge, double slack,
                      double end, kerf_impact *impact);

/* The shortest move that takes the shape off the edge. It is negative if they are apart. The
 * direction is left alone if the edge passes through a sphere's centre or a capsule's axis. */
double kerf_edge_depth(const kerf_convex *shape, kerf_segment edge, vector *direction);

#endif
