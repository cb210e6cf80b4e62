/* Interning: equal keys get one copy and one number, counted from 0. */
#ifndef KERF_TOOLS_CAPTURE_INTERNED_H
#define KERF_TOOLS_CAPTURE_INTERNED_H

#include "text/lookup.h"

#define KERF_NO_INDEX UINT32_MAX

/* All zero is empty. */
typedef struct kerf_interned {
    KERF_ARRAY(void *) keys;
    kerf_lookup numbers;
} kerf_interned;

/* KERF_NO_INDEX: out of memory. */
uint32_t kerf_intern(const kerf_allocator *allocator, kerf_interned *table, const void *key,
                     size_t size);
uint32_t kerf_intern_text(const kerf_allocator *allocator, kerf_interned *table, const char *text);

void kerf_interned_release(const kerf_allocator *allocator, kerf_interned *table);

#endif
