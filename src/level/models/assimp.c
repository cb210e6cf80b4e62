#include "level/models/assimp.h"

#include "base/shared_library.h"

#define EACH_FUNCTION(entry)                                                                       \
    entry(aiImportFileEx), entry(aiReleaseImport), entry(aiGetErrorString),                        \
        entry(aiAttachLogStream), entry(aiDetachLogStream), entry(aiGetMaterialString),            \
        entry(aiGetMaterialColor), entry(aiGetMaterialIntegerArray),                               \
        entry(aiGetMaterialFloatArray), entry(aiGetMaterialUVTransform),                           \
        entry(aiGetMaterialTextureCount)

#ifdef KERF_ASSIMP_FILE

#define SYMBOL(name)                                                                               \
    {                                                                                              \
#name, offsetof(kerf_assimp, name)                                                         \
    }

bool kerf_assimp_load(kerf_context *context, kerf_assimp *assimp)
{
    static const kerf_symbol symbols[] = {EACH_FUNCTION(SYMBOL)};
    const char *failure =
        kerf_shared_library_bind(KERF_ASSIMP_FILE, symbols, KERF_COUNT_OF(symbols), assimp);
    return !failure ||
           KERF_FAIL(context, KERF_IO_ERROR, 0,
                     "reading a model needs the Assimp library, so install it: %.300s", failure);
}

#else

#define ADDRESS(name) .name = (name)

bool kerf_assimp_load(kerf_context *context, kerf_assimp *assimp)
{
    (void)context;
    *assimp = (kerf_assimp){EACH_FUNCTION(ADDRESS)};
    return true;
}

#endif
