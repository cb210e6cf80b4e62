/* Arrays and hash tables, for code that reports its failures to a kerf_context. */
#ifndef KERF_TOOLS_CONTAINERS_H
#define KERF_TOOLS_CONTAINERS_H

#include "text/context.h"
#include "text/lookup.h"

/* KERF_PUSH with the context's allocator. */
#define KERF_APPEND(context, array, ...)                                                           \
    kerf_allocated(context, KERF_PUSH((context)->allocator, array, __VA_ARGS__))

/* Maps a key, which the table borrows, to a number. */
static inline bool kerf_lookup_set(kerf_context *context, kerf_lookup *lookup, const void *key,
                                   size_t size, uint32_t number)
{
    bool is_new;
    kerf_lookup_entry *entry = kerf_lookup_add(context->allocator, lookup, key, size, &is_new);
    if (entry) {
        entry->number = number;
    }
    return kerf_allocated(context, entry != NULL);
}

#endif
