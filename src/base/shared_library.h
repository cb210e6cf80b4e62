/* Shared libraries that are loaded when they are first needed. */
#ifndef KERF_BASE_SHARED_LIBRARY_H
#define KERF_BASE_SHARED_LIBRARY_H

#include <kerf/base.h>

typedef struct kerf_symbol {
    const char *name;
    size_t offset; /* of its function pointer within a table */
} kerf_symbol;

/* Fills in the table. The library then stays loaded. Returns NULL, or else the system's reason,
 * which lasts until this thread next loads a library. */
const char *kerf_shared_library_bind(const char *file, const kerf_symbol *symbols, size_t count,
                                     void *table);

#endif
