/* The name by which stored damage refers to a model. */
#ifndef KERF_CSG_MODEL_HASH_H
#define KERF_CSG_MODEL_HASH_H

#include <kerf/model.h>

/* It is the same on every platform, and in every release. `desc` has passed its check. */
uint64_t kerf_hash_model_desc(const kerf_model_desc *desc, uint32_t grid);

#endif
