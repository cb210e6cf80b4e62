#include "level/export/meshopt.h"

#include "text/on_demand.h"

#include <meshoptimizer.h>

bool kerf_meshopt_load(kerf_context *context, kerf_meshopt *meshopt)
{
#ifdef KERF_MESHOPTIMIZER_FILE
    static const kerf_symbol symbols[] = {
        KERF_SYMBOL_OF(kerf_meshopt, meshopt_optimizeVertexCache)};
    return kerf_load_on_demand(context, KERF_MESHOPTIMIZER_FILE,
                               "writing a GLB needs the meshoptimizer library", symbols,
                               KERF_COUNT_OF(symbols), meshopt);
#else
    (void)context;
    *meshopt = (kerf_meshopt){meshopt_optimizeVertexCache};
    return true;
#endif
}

/* The library's work grows with the highest index, so they first count from the lowest. */
void kerf_order_for_vertex_cache(const kerf_meshopt *meshopt, unsigned *indices, size_t count)
{
    unsigned lowest = indices[0], highest = indices[0];
    for (size_t i = 0; i < count; i++) {
        lowest = KERF_MIN(lowest, indices[i]);
        highest = KERF_MAX(highest, indices[i]);
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] -= lowest;
    }
    meshopt->meshopt_optimizeVertexCache(indices, indices, count, (size_t)(highest - lowest) + 1);
    for (size_t i = 0; i < count; i++) {
        indices[i] += lowest;
    }
}
