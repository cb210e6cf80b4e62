/* A kinematic character controller. */
#ifndef KERF_CSG_QUERY_CHARACTER_H
#define KERF_CSG_QUERY_CHARACTER_H

#include "csg/query/obstacles.h"

/* The options have been checked. The position that it gives is that of the shape's centre. */
kerf_character_move kerf_character_advance(kerf_obstacles *obstacles, const kerf_convex *shape,
                                           vector motion, const kerf_character_options *options);

#endif
