/* Turns a sample's registers and stack into the names of its functions. */
#ifndef KERF_TOOLS_RECORD_UNWINDER_H
#define KERF_TOOLS_RECORD_UNWINDER_H

#include "meter/capture.h"
#include "tools/record/perf_events.h"
#include "tools/record/symbols.h"

typedef struct kerf_code_mapping {
    uint64_t start, end, offset;
    const char *path; /* among the names */
    bool is_loaded;   /* it has been tried, which waits for its first sample */
    kerf_symbols symbols;
} kerf_code_mapping;

/* For one process. All zero but `names` is ready. It must not move. */
typedef struct kerf_unwinder {
    kerf_sample_names *names;
    KERF_ARRAY(kerf_code_mapping) mappings; /* a later one hides those under it */
    Dwfl *dwfl;
    bool is_attached;
    const kerf_perf_record *sample; /* being unwound */
} kerf_unwinder;

/* If memory runs out, that code has no names. */
void kerf_unwinder_map(kerf_unwinder *unwinder, const kerf_perf_record *mapping);
void kerf_unwinder_inherit(kerf_unwinder *child, const kerf_unwinder *parent);

/* It is then empty, and may be used again. */
void kerf_unwinder_release(kerf_unwinder *unwinder);

/* Lists the functions from the innermost, and returns their count. 0: out of memory. */
uint32_t kerf_unwind(kerf_unwinder *unwinder, const kerf_perf_record *sample,
                     uint32_t functions[KERF_MAX_STACK_DEPTH]);

#endif
