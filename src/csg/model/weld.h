/* Takes the caller's arrays, and gives a model its grid, its points and its triangles. */
#ifndef KERF_CSG_MODEL_WELD_H
#define KERF_CSG_MODEL_WELD_H

#include "csg/model/model.h"

/* All that can be told without allocating. */
kerf_status kerf_model_desc_check(const kerf_model_desc *desc);

/* For a description that passed the check. `grid` is the world's. */
kerf_status kerf_weld(kerf_model *model, const kerf_model_desc *desc, uint32_t grid);

#endif
