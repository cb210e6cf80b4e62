/* The names of the functions in one ELF file, as a process has mapped it. */
#ifndef KERF_TOOLS_RECORD_SYMBOLS_H
#define KERF_TOOLS_RECORD_SYMBOLS_H

#include "tools/capture/interned.h"

#include <elfutils/libdwfl.h>

/* The names that samples use. They outlive the processes. */
typedef struct kerf_sample_names {
    const kerf_allocator *allocator;
    kerf_interned texts;
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status); /* or NULL */
} kerf_sample_names;

void kerf_sample_names_begin(kerf_sample_names *names, const kerf_allocator *allocator);

typedef struct kerf_function_symbol {
    uint64_t start, end;
    const char *raw_name; /* the module's */
    uint32_t name;        /* KERF_NO_INDEX until it is first found */
} kerf_function_symbol;

typedef KERF_ARRAY(kerf_function_symbol) kerf_symbols;

/* If memory runs out, some are missing. */
void kerf_symbols_read(kerf_symbols *symbols, const kerf_allocator *allocator, Dwfl_Module *module);

/* The name of the function at that address, or KERF_NO_INDEX. */
uint32_t kerf_symbols_find(kerf_symbols *symbols, kerf_sample_names *names, uint64_t address);

#endif
