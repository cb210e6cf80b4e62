/* The meshoptimizer library, which is loaded when a GLB is first written. */
#ifndef KERF_LEVEL_EXPORT_MESHOPT_H
#define KERF_LEVEL_EXPORT_MESHOPT_H

#include "text/context.h"

typedef struct kerf_meshopt {
    void (*meshopt_optimizeVertexCache)(unsigned *ordered, const unsigned *indices,
                                        size_t index_count, size_t vertex_count);
} kerf_meshopt;

bool kerf_meshopt_load(kerf_context *context, kerf_meshopt *meshopt);

/* Reorders triangles, so that a GPU finds more of their vertices in its cache. */
void kerf_order_for_vertex_cache(const kerf_meshopt *meshopt, unsigned *indices, size_t count);

#endif
