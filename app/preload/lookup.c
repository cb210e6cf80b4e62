/* The library's start, and dlsym. Loaders such as SDL and libepoxy fill their function tables
 * through dlsym. A program also calls it to enter a plug-in that it has just loaded, which makes it
 * the moment to wrap that plug-in's imports. */
#include "preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

typedef void *lookup(void *library, const char *name);

static _Atomic bool has_started;

static lookup *system_dlsym(void)
{
    /* Since glibc 2.34, and before that on x86-64, AArch64 and x86. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.0"};
    static lookup *_Atomic real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++) {
        real = (lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    }
    return real;
}

void *find_symbol(void *library, const char *name)
{
    /* The volatile prevents a tail call. dlsym searches relative to its caller, which must be
     * this library. */
    void *volatile found = system_dlsym()(library, name);
    return found;
}

/* The dlsym that the program would have called without this library. It may be that of another
 * preloaded overlay. */
static lookup *next_dlsym(void)
{
    static lookup *_Atomic next;
    if (!next) {
        next = (lookup *)find_symbol(RTLD_NEXT, "dlsym");
    }
    return next;
}

__attribute__((constructor)) static void start(void)
{
    int error = errno;
    find_allocator();
    wrap_first_imports();
    (void)dlerror(); /* any message is of a lookup of ours */
    start_timing();
    has_started = true;
    errno = error;
}

/* NULL: the lookup is to be made as the caller's own. */
__attribute__((noinline)) static void *find_wrapped(void *library, const char *name,
                                                    const void *caller)
{
    /* Other interposers use RTLD_NEXT at delicate moments, such as within their malloc. */
    if (has_started && library != RTLD_NEXT) {
        int error = errno;
        wrap_new_imports();
        errno = error;
    }
    /* RTLD_NEXT searches from after the caller. That is the same from here only if the caller is
     * the executable, which this library directly follows. RTLD_DEFAULT searches the global scope
     * first, which is the same for all, and then a plug-in's own. */
    int hook = find_hook(name);
    if (hook == NO_HOOK || (library == RTLD_NEXT && !is_in_executable(caller))) {
        return NULL;
    }
    return wrap(hook, next_dlsym()(library, name));
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's */
EXPORTED void *dlsym(void *restrict library, const char *restrict name)
{
    void *wrapped = find_wrapped(library, name, __builtin_return_address(0));
    /* A tail call, because the answer and the message of dlerror depend on who asks. */
    return wrapped ? wrapped : next_dlsym()(library, name);
}
