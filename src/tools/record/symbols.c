/* libdw searches a symbol table from its start for each address, so this keeps a sorted copy. */
#include "tools/record/symbols.h"

#include "base/shared_library.h"
#include "base/sort.h"

#include <stddef.h>
#include <stdio.h>

enum { MAX_NAME_BYTES = 512 };

void kerf_sample_names_begin(kerf_sample_names *names, const kerf_allocator *allocator)
{
    *names = (kerf_sample_names){.allocator = allocator};
    const kerf_symbol demangle = {"__cxa_demangle", offsetof(kerf_sample_names, demangle)};
    kerf_shared_library_bind("libstdc++.so.6", &demangle, 1, names);
}

/* Of a function's aliases, the last in this order names it: `malloc`, and not `__libc_malloc`. */
static int by_address(const void *a, const void *b)
{
    const kerf_function_symbol *x = a, *y = b;
    if (x->start != y->start) {
        return x->start < y->start ? -1 : 1;
    }
    const size_t x_marks = strspn(x->raw_name, "_"), y_marks = strspn(y->raw_name, "_");
    return x_marks != y_marks ? (x_marks > y_marks ? -1 : 1) : strcmp(y->raw_name, x->raw_name);
}

void kerf_symbols_read(kerf_symbols *symbols, const kerf_allocator *allocator, Dwfl_Module *module)
{
    const int count = dwfl_module_getsymtab(module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &start, &section, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && section != SHN_UNDEF &&
            symbol.st_size > 0 &&
            !KERF_PUSH(
                allocator, symbols,
                (kerf_function_symbol){start, start + symbol.st_size, name, KERF_NO_INDEX})) {
            break;
        }
    }
    KERF_QSORT(symbols, by_address);
}

/* Without a version, or the suffix of a copy that the optimiser made. So a function has one name
 * in every build. */
static uint32_t intern_name(kerf_sample_names *names, const char *raw_name)
{
    static const char *const suffixes[] = {"@",      ".cold",      ".constprop.", ".isra.",
                                           ".llvm.", ".lto_priv.", ".part."};
    size_t length = strlen(raw_name);
    for (size_t i = 0; i < KERF_COUNT_OF(suffixes); i++) {
        const char *suffix = strstr(raw_name, suffixes[i]);
        length = suffix ? KERF_MIN(length, (size_t)(suffix - raw_name)) : length;
    }
    char mangled[8 * MAX_NAME_BYTES], name[MAX_NAME_BYTES];
    snprintf(mangled, sizeof mangled, "%.*s", (int)length, raw_name);
    int status;
    char *demangled = names->demangle && strncmp(mangled, "_Z", 2) == 0
                          ? names->demangle(mangled, NULL, NULL, &status)
                          : NULL;
    snprintf(name, sizeof name, "%.*s", MAX_NAME_BYTES - 1, demangled ? demangled : mangled);
    free(demangled);
    return kerf_intern_text(names->allocator, &names->texts, name);
}

uint32_t kerf_symbols_find(kerf_symbols *symbols, kerf_sample_names *names, uint64_t address)
{
    uint32_t after = 0;
    for (uint32_t high = symbols->count; after < high;) {
        const uint32_t middle = (after + high) / 2;
        if (symbols->items[middle].start <= address) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    if (after == 0 || address >= symbols->items[after - 1].end) {
        return KERF_NO_INDEX;
    }
    kerf_function_symbol *symbol = &symbols->items[after - 1];
    if (symbol->name == KERF_NO_INDEX) {
        symbol->name = intern_name(names, symbol->raw_name);
    }
    return symbol->name;
}
