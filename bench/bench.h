/* A whole run of the benchmark: Kerf on each subject, and then the reference. */
#ifndef KERF_BENCH_BENCH_H
#define KERF_BENCH_BENCH_H

#include "hard_scenes.h"
#include "modes.h"

typedef struct bench_plan {
    const scenario *scenario; /* with no level either: the standard ones, or the hard ones */
    const char *level;
    bool is_hard;
    uint64_t budget_ns;           /* of each update in a stream of edits. 0: none */
    const bench_mode *mode;       /* NULL: the standard ones, or a hard scene's */
    const char *const *reference; /* a program and its arguments, ending with NULL; or NULL */
    bool health;                  /* check the reference, and time nothing */
    kerf_level_options options;   /* the threads, and where a level's warnings go */
    /* Gets each record, with its line end, as soon as it is known. */
    void (*print)(void *user, const char *line, size_t length);
} bench_plan;

typedef struct bench_row {
    bench_record kerf;
    double reference_p50_ns; /* 0: there is none */
} bench_row;

typedef struct bench_table {
    bench_row rows[STANDARD_SCENARIOS * STANDARD_MODES];
    uint32_t count;
} bench_table;

/* After a failure, the table holds what was measured before it. */
bool bench_run(const bench_plan *plan, bench_table *table, kerf_message *error);

#endif
