/* Takes three narrow planes, and gives the point where they meet. */
#ifndef KERF_CSG_EXACT_MEET_H
#define KERF_CSG_EXACT_MEET_H

#include "csg/exact/geometry.h"

void kerf_meet_narrow(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                      const kerf_plane *c);

#endif
