/* Takes a model with its hierarchy, and marks the triangles where it intersects itself. */
#ifndef KERF_CSG_MODEL_CROSSINGS_H
#define KERF_CSG_MODEL_CROSSINGS_H

#include "csg/model/model.h"

/* Sets each cluster's `crossed`, and counts the doubled and crossing triangles. */
void kerf_mark_crossings(kerf_model *model);

#endif
