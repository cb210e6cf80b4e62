/* The point of the surface that is nearest to a given one. */
#ifndef KERF_CSG_QUERY_NEAREST_H
#define KERF_CSG_QUERY_NEAREST_H

#include "csg/query/convex.h"
#include "csg/query/scratch.h"

/* In units. The point is finite, and `max_distance` is not negative. */
kerf_status kerf_query_nearest(kerf_queries *queries, vector point, double max_distance,
                               kerf_nearest_point *nearest);

#endif
