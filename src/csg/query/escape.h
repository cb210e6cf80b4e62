/* Depenetration: a short move that takes a shape out of all the solids. */
#ifndef KERF_CSG_QUERY_ESCAPE_H
#define KERF_CSG_QUERY_ESCAPE_H

#include "csg/query/obstacles.h"

/* It is zero if the shape is free. */
vector kerf_find_escape(kerf_obstacles *obstacles, const kerf_convex *shape);

#endif
