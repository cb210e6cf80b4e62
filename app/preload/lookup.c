/* Loaders such as SDL and libepoxy fill their function tables through dlsym. */
#include "preload.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

typedef void *lookup(void *library, const char *name);

static lookup *real_dlsym(void)
{
    /* Since glibc 2.34, and before that on x86-64, AArch64 and x86. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.0"};
    static lookup *_Atomic real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++) {
        real = (lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    }
    return real;
}

void *find_next(const char *name)
{
    /* Through a volatile, since a tail call would search from after the caller's library. */
    void *volatile found = real_dlsym()(RTLD_NEXT, name);
    return found;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's */
EXPORTED void *dlsym(void *restrict library, const char *restrict name)
{
    /* Another interposer that asks for the next swap must not be led back to this one. */
    if (library != RTLD_NEXT && library != RTLD_DEFAULT && has_substitute(name)) {
        return substitute(name, real_dlsym()(library, name));
    }
    /* A tail call, because the answer depends on who asks. */
    return real_dlsym()(library, name);
}
