/* Rays and sweeps. */
#ifndef KERF_CSG_QUERY_CAST_H
#define KERF_CSG_QUERY_CAST_H

#include "csg/query/convex.h"
#include "csg/query/scratch.h"

/* `to` is where the shape's centre goes. All is in units, and finite. */
kerf_status kerf_query_sweep(kerf_queries *queries, const kerf_convex *shape, vector to,
                             kerf_hit *hit);

#endif
