#include "level/export/meshopt.h"

#include "text/on_demand.h"

#include <meshoptimizer.h>

#define EACH_FUNCTION(entry)                                                                       \
    entry(kerf_meshopt, meshopt_optimizeVertexCache),                                              \
        entry(kerf_meshopt, meshopt_optimizeVertexFetch)

bool kerf_meshopt_load(kerf_context *context, kerf_meshopt *meshopt)
{
#ifdef KERF_MESHOPTIMIZER_FILE
    static const kerf_symbol symbols[] = {EACH_FUNCTION(KERF_SYMBOL_OF)};
    return kerf_load_on_demand(context, KERF_MESHOPTIMIZER_FILE,
                               "writing a GLB needs the meshoptimizer library", symbols,
                               KERF_COUNT_OF(symbols), meshopt);
#else
    (void)context;
    *meshopt = (kerf_meshopt){EACH_FUNCTION(KERF_ADDRESS_OF)};
    return true;
#endif
}
