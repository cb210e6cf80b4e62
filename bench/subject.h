/* What is measured: a scenario or a level, built in a world. */
#ifndef KERF_BENCH_SUBJECT_H
#define KERF_BENCH_SUBJECT_H

#include "scenarios.h"
#include "text/context.h"

typedef struct bench_subject {
    const char *name;
    kerf_world *world;
    kerf_level *level; /* that owns the world, or NULL */
    uint32_t grid;
    KERF_ARRAY(kerf_brush) brushes; /* in order, at any depth, groups left out */
    uint32_t given_count;           /* of them; a mode added the rest */
    bool has_models;
    double volume, tolerance; /* what a reference must find, and how nearly */
} bench_subject;

/* Release the subject whatever the result. The context's options give the threads. */
bool bench_subject_of_scenario(kerf_context *context, const scenario *source,
                               bench_subject *subject);
bool bench_subject_of_level(kerf_context *context, const char *path, bench_subject *subject);
void bench_subject_release(const kerf_allocator *allocator, bench_subject *subject);

/* Leaves the brushes that it began with. The mesh lags. */
void bench_subject_remove_additions(bench_subject *subject);

#endif
