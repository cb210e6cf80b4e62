/* One line of the benchmark's output: see docs/bench.md. */
#ifndef KERF_BENCH_RECORD_H
#define KERF_BENCH_RECORD_H

#include "text/text.h"
#include "timing.h"

typedef struct bench_record {
    const char *kernel, *mode, *scenario;
    const char *status; /* if set, it is written with those of the names that are, and no figures */
    uint32_t brushes, triangles, warnings;
    double volume;
    bench_times times; /* no iterations: nothing was timed */
    bool has_fragments;
    uint32_t fragments;
    uint64_t calls, call_max_ns, budget_ns; /* of a stream of edits. No calls: there was none */

    bool has_update; /* only Kerf has the rest */
    kerf_update_report update;
    uint32_t threads;
    uint32_t first_rebuilt; /* the place of `update.first_rebuilt` in the order */
} bench_record;

/* Adds one line of JSON, with its line end. */
void bench_record_write(const bench_record *record, kerf_buffer *out);

/* Sets its count of fragments, and takes its volume from them. */
void bench_note_fragments(bench_record *record, const kerf_fragments *fragments);

#endif
