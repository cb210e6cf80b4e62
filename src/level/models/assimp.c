#include "level/models/assimp.h"

#include "text/on_demand.h"

#define EACH_FUNCTION(entry, table)                                                                \
    entry(table, aiImportFileEx), entry(table, aiReleaseImport), entry(table, aiGetErrorString),   \
        entry(table, aiAttachLogStream), entry(table, aiDetachLogStream),                          \
        entry(table, aiGetMaterialString), entry(table, aiGetMaterialColor),                       \
        entry(table, aiGetMaterialIntegerArray), entry(table, aiGetMaterialFloatArray),            \
        entry(table, aiGetMaterialUVTransform), entry(table, aiGetMaterialTextureCount)

bool kerf_assimp_load(kerf_context *context, kerf_assimp *assimp)
{
#ifdef KERF_ASSIMP_FILE
    static const kerf_symbol symbols[] = {EACH_FUNCTION(KERF_SYMBOL_OF, kerf_assimp)};
    return kerf_load_on_demand(context, KERF_ASSIMP_FILE,
                               "reading a model needs the Assimp library", symbols,
                               KERF_COUNT_OF(symbols), assimp);
#else
    (void)context;
    *assimp = (kerf_assimp){EACH_FUNCTION(KERF_ADDRESS_OF, kerf_assimp)};
    return true;
#endif
}
