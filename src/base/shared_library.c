#include "base/shared_library.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <string.h>

static const char *last_failure(void)
{
    const char *reason = dlerror();
    return reason ? reason : "the system gives no reason";
}

const char *kerf_shared_library_bind(const char *file, const kerf_symbol *symbols, size_t count,
                                     void *table)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        return last_failure();
    }
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function) {
            return last_failure();
        }
        memcpy((char *)table + symbols[i].offset, (const void *)&function, sizeof function);
    }
    return NULL;
}

#endif
