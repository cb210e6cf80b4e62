/* Holds runs and files to limits. docs/gate.md has the budgets' format and the rules. */
#ifndef KERF_TOOLS_JUDGE_GATE_H
#define KERF_TOOLS_JUDGE_GATE_H

#include "tools/judge/figures.h"
#include "tools/judge/runs.h"

typedef enum kerf_bound { KERF_AT_MOST, KERF_AT_LEAST, KERF_MAX_INCREASE, KERF_BOUNDS } kerf_bound;

/* As a budgets file calls them. */
extern const char *const kerf_bound_keys[KERF_BOUNDS];

typedef struct kerf_check {
    char *figure, *subject; /* `subject` may be NULL */
    kerf_bound bound;
    double limit;
    KERF_ARRAY(kerf_measure) measures[KERF_START_UP_CASES]; /* one for each run */
    kerf_outcome outcome;
    double value, baseline;         /* NAN: there is none */
    char reason[KERF_REASON_BYTES]; /* for the outcome, unless the figures tell it */
} kerf_check;

/* All zero but `runs` is ready. The runs to be judged are the new side. */
typedef struct kerf_gate {
    kerf_runs runs;
    KERF_ARRAY(kerf_check) checks;
    kerf_outcome outcome;
} kerf_gate;

/* What is wrong with such a limit, or NULL. */
const char *kerf_limit_mistake(const char *figure, const char *subject, kerf_bound bound);

/* These come before any run. A limit replaces an earlier one of the same figure and bound. */
bool kerf_gate_read_budgets(kerf_gate *gate, const char *path);
bool kerf_gate_limit(kerf_gate *gate, const char *figure, const char *subject, kerf_bound bound,
                     double limit);

bool kerf_gate_add(kerf_gate *gate, const char *file, kerf_run_side side);
bool kerf_gate_judge(kerf_gate *gate);
void kerf_gate_release(kerf_gate *gate);

/* In any form but HTML. */
void kerf_gate_write(const kerf_gate *gate, kerf_print_format format, kerf_buffer *out);

#endif
