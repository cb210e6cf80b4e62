/* Takes a prepared model, and gives it the faces of a convex solid if it is one. A brush that
 * places it then goes the way of any convex brush, which is far quicker where many overlap. */
#ifndef KERF_CSG_MODEL_CONVEX_H
#define KERF_CSG_MODEL_CONVEX_H

#include "csg/model/topology.h"

/* False: out of memory. */
bool kerf_find_convex(kerf_model *model, const kerf_topology *topology, uint32_t grid);

#endif
