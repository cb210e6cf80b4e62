/* The writing of a model's patches into the mesh's arrays: a cluster, or a part of one triangle. */
#ifndef KERF_CSG_OUTPUT_MODELS_H
#define KERF_CSG_OUTPUT_MODELS_H

#include "csg/output/buffers.h"

/* The room that it needs. */
kerf_size kerf_model_patch_size(const kerf_brushes *brushes, const kerf_surface *surface,
                                const kerf_patch *patch);

/* Its slot has that room, and counts that many triangles as drawn. Any whose corners round together
 * are left vacant, and are taken off the count. */
void kerf_write_model_patch(const kerf_buffers *buffers, const kerf_brushes *brushes,
                            const kerf_surface *surface, kerf_patch *patch);

/* If a cluster has only lost triangles, this vacates those where they are, and sets `changed` to a
 * range that holds them. Otherwise it returns false. */
bool kerf_thin_cluster(const kerf_buffers *buffers, kerf_cluster *cluster, kerf_range *changed);

#endif
