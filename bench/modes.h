/* The kinds of work that are timed: see docs/bench.md. */
#ifndef KERF_BENCH_MODES_H
#define KERF_BENCH_MODES_H

#include "record.h"
#include "subject.h"

typedef struct bench_mode {
    const char *name;
    /* Fills in the times, the last update and any fragments. */
    bool (*time)(kerf_context *context, bench_subject *subject, bench_record *record);
} bench_mode;

/* The standard ones come first, and leave the solid as they found it. A hard scene's come last. */
enum { STANDARD_MODES = 5, FRESH_MODE = 6, EDITS_MODE, DESTRUCTION_MODE, MODE_COUNT };
extern const bench_mode bench_modes[MODE_COUNT];

/* `mode` may be NULL. */
static inline bool bench_needs_edits(const bench_mode *mode)
{
    return mode == &bench_modes[EDITS_MODE] || mode == &bench_modes[DESTRUCTION_MODE];
}

/* NULL if there is none of that name. */
const bench_mode *bench_mode_named(const char *name);

bool bench_measure(kerf_context *context, const bench_mode *mode, bench_subject *subject,
                   bench_record *record);

#endif
