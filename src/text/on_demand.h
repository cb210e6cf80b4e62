/* Libraries that few levels need, and that are loaded when one first does.
 *
 * Kerf calls such a library through a struct of function pointers. Where the build defines the name
 * of its shared file, kerf_load_on_demand fills the struct from a list of KERF_SYMBOL_OF.
 * Otherwise the library is linked, and the struct is a list of KERF_ADDRESS_OF. */
#ifndef KERF_TEXT_ON_DEMAND_H
#define KERF_TEXT_ON_DEMAND_H

#include "base/shared_library.h"
#include "text/context.h"

/* clang-format off */
#define KERF_SYMBOL_OF(table, name) {#name, offsetof(table, name)}
/* clang-format on */
#define KERF_ADDRESS_OF(table, name) .name = (name)

/* `need` begins the message if it fails, as in "reading a model needs the Assimp library". */
static inline bool kerf_load_on_demand(kerf_context *context, const char *file, const char *need,
                                       const kerf_symbol *symbols, size_t count, void *table)
{
    const char *failure = kerf_shared_library_bind(file, symbols, count, table);
    return !failure ||
           KERF_FAIL(context, KERF_IO_ERROR, 0, "%s, so install it: %.300s", need, failure);
}

#endif
