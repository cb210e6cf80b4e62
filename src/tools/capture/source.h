/* What a capture says of one meter, or of the run as a whole: names and info. */
#ifndef KERF_TOOLS_CAPTURE_SOURCE_H
#define KERF_TOOLS_CAPTURE_SOURCE_H

#include "tools/capture/payload.h"
#include "tools/containers.h"

typedef struct kerf_fact {
    char *key, *value;
} kerf_fact;

typedef struct kerf_source {
    uint32_t number; /* 0: the run */
    KERF_ARRAY(kerf_name) names;
    KERF_ARRAY(kerf_fact) facts;
} kerf_source;

/* False: out of memory. */
bool kerf_source_read_names(const kerf_allocator *allocator, kerf_source *source,
                            kerf_payload *payload);
bool kerf_source_read_facts(const kerf_allocator *allocator, kerf_source *source,
                            kerf_payload *payload);
bool kerf_source_set_fact(const kerf_allocator *allocator, kerf_source *source, const char *key,
                          const char *value);
void kerf_source_release(const kerf_allocator *allocator, kerf_source *source);

/* "gauge", "cumulative" or "per_frame". NULL: it is no kind of counter. */
const char *kerf_counter_kind_text(uint32_t kind);

/* Never NULL: a name whose block was lost is "(unknown)", of the kind KERF_NO_NAME. */
const kerf_name *kerf_source_name(const kerf_source *source, uint32_t slot);

/* NULL: there is no such key. */
const char *kerf_source_fact(const kerf_source *source, const char *key);

/* Whether the key is there, and has this value. */
bool kerf_source_fact_is(const kerf_source *source, const char *key, const char *value);

/* The key's value as a whole number, or 0 if there is no such key. */
uint64_t kerf_source_count(const kerf_source *source, const char *key);

/* Whether the meter was at its detail level or also fed another profiler, or the run was sampled.
 */
bool kerf_source_is_instrumented(const kerf_source *source);

/* The process's id or, if that was lost, the source's number. */
uint64_t kerf_source_process(const kerf_source *source);

#endif
