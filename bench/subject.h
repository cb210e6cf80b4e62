/* What is measured: a scenario or a level, built in a world. */
#ifndef KERF_BENCH_SUBJECT_H
#define KERF_BENCH_SUBJECT_H

#include "scenarios.h"
#include "text/context.h"

typedef struct bench_subject {
    const char *name;
    kerf_world *world;
    const scenario *source; /* or NULL, for a level */
    kerf_level *level;      /* that lends the world its threads, or NULL */
    uint32_t grid;
    KERF_ARRAY(kerf_brush) brushes; /* in order, at any depth, groups left out */
    uint32_t given_count;           /* of them; a mode added the rest */
    uint32_t edits_made;            /* of the source's */
    uint64_t budget_ns;             /* of each update that follows one. 0: none */
    bool has_models;
    double volume, tolerance; /* what a reference must find, and how nearly */
} bench_subject;

/* Release the subject whatever the result. The context's options give the threads. */
bool bench_subject_of_scenario(kerf_context *context, const scenario *source,
                               bench_subject *subject);
bool bench_subject_of_level(kerf_context *context, const char *path, bench_subject *subject);
void bench_subject_release(const kerf_allocator *allocator, bench_subject *subject);

/* Leaves the brushes that it began with. The mesh lags. */
bool bench_subject_restore(kerf_context *context, bench_subject *subject);

#endif
