/* Takes a triangle, and gives the tangent that a normal map needs at one of its corners. */
#ifndef KERF_LEVEL_EXPORT_TANGENT_H
#define KERF_LEVEL_EXPORT_TANGENT_H

#include <kerf/csg.h>

/* As glTF has it: a unit vector, and the sign by which normal x tangent points up the image. */
void kerf_find_tangent(const kerf_vertex corners[3], int corner, float tangent[4]);

#endif
