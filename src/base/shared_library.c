#include "base/shared_library.h"

#include <string.h>

#ifdef _WIN32

#include <windows.h>

/* The flag keeps the current folder out of the search. */
#define OPEN_LIBRARY(file) LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
#define FIND_FUNCTION(library, name) GetProcAddress(library, name)
typedef FARPROC function_address;

static const char *last_failure(void)
{
    return GetLastError() == ERROR_PROC_NOT_FOUND ? "its DLL lacks a function"
                                                  : "its DLL did not load";
}

#elif defined(__wasi__)

#define OPEN_LIBRARY(file) ((void)(file), NULL)
#define FIND_FUNCTION(library, name) ((void)(name), NULL)
typedef void *function_address;

static const char *last_failure(void)
{
    return "WebAssembly loads no libraries";
}

#else

#include <dlfcn.h>

#define OPEN_LIBRARY(file) dlopen(file, RTLD_LAZY | RTLD_LOCAL)
#define FIND_FUNCTION(library, name) dlsym(library, name)
typedef void *function_address;

static const char *last_failure(void)
{
    const char *reason = dlerror();
    return reason ? reason : "the system gives no reason";
}

#endif

const char *kerf_shared_library_bind(const char *file, const kerf_symbol *symbols, size_t count,
                                     void *table)
{
    void *library = OPEN_LIBRARY(file);
    if (!library) {
        return last_failure();
    }
    for (size_t i = 0; i < count; i++) {
        const function_address function = FIND_FUNCTION(library, symbols[i].name);
        if (!function) {
            return last_failure();
        }
        memcpy((char *)table + symbols[i].offset, (const void *)&function, sizeof function);
    }
    return NULL;
}
