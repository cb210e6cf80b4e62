/* Whether a change made runs faster or slower. docs/compare.md states the rules. */
#ifndef KERF_TOOLS_JUDGE_COMPARE_H
#define KERF_TOOLS_JUDGE_COMPARE_H

#include "tools/judge/runs.h"
#include "tools/judge/statistics.h"

#define KERF_CONFIDENCE 0.99

typedef enum kerf_result {
    KERF_SAME,
    KERF_FASTER,
    KERF_SLOWER,
    KERF_INCONCLUSIVE,
    KERF_NOT_COMPARED /* a run failed */
} kerf_result;

/* In the order that they are shown. */
typedef enum kerf_role {
    KERF_ROLE_MAIN,     /* it decides */
    KERF_ROLE_DECIDING, /* so do these, but they share one chance of error */
    KERF_ROLE_HITCH,    /* likewise, where a run has a hitch */
    KERF_ROLE_SHOWN,
    KERF_ROLE_ZONE,
    KERF_ROLE_FUNCTION,
    KERF_ROLE_COUNTER
} kerf_role;

typedef struct kerf_change {
    char *figure, *subject; /* in one block. `subject` is "" for the whole run */
    kerf_role role;
    uint32_t order;
    bool is_wait;
    kerf_sample sides[KERF_RUN_SIDES];
    kerf_sample logarithms[KERF_RUN_SIDES]; /* of the values, for KERF_ROLE_HITCH */
    double calls[KERF_RUN_SIDES];           /* of a zone in all runs, if they have no frames */
    double in_run;                          /* its sum in the run being read, or NAN */
    double difference, margin;              /* of the means */
    double weight;                          /* ranks zones and counters */
} kerf_change;

/* All the figures of both sides in one start-up case, and the result that they alone give. */
typedef struct kerf_change_set {
    KERF_ARRAY(kerf_change) changes;
    kerf_lookup keys;
    kerf_sample frame_counts, frame_ms; /* of the base's runs; the second is each one's mean */
    bool has_hitches;
    kerf_result result;
    const kerf_change *deciding; /* the change that gave the result, or NULL */
    const kerf_change *noisy;    /* the change that made it inconclusive, or NULL */
} kerf_change_set;

/* All zero but the first two is ready. */
typedef struct kerf_comparison {
    kerf_runs runs;
    double min_change;                          /* as a share */
    kerf_change_set cases[KERF_START_UP_CASES]; /* the first is the one that is shown */
    kerf_histogram frame_ms[KERF_RUN_SIDES];    /* of all frames, in the case that is shown */
    kerf_result result;
    kerf_sentences reasons; /* for there being no verdict */
} kerf_comparison;

bool kerf_comparison_add(kerf_comparison *comparison, const char *file, kerf_run_side side);
bool kerf_comparison_judge(kerf_comparison *comparison);
void kerf_comparison_release(kerf_comparison *comparison);

/* Fills in the differences and the result, and sorts the changes as they are shown. */
void kerf_change_set_test(kerf_change_set *set, const uint32_t run_counts[KERF_RUN_SIDES],
                          double min_change);

/* The figure by which contended runs are slower for some other cause, or NULL. The changes must
 * have been tested. */
const kerf_change *kerf_find_unexplained_slowdown(const kerf_comparison *comparison,
                                                  kerf_start_up_case start_up);

bool kerf_change_counts_lost_work(const kerf_change *change);

/* Whether its interval leaves out zero. */
bool kerf_change_is_clear(const kerf_change *change);

const char *kerf_result_text(kerf_result result);

/* In any form but JUnit's. */
void kerf_comparison_write(const kerf_comparison *comparison, kerf_print_format format,
                           kerf_buffer *out);

/* Its parts. */
void kerf_comparison_print(const kerf_comparison *comparison, kerf_printer *printer);
void kerf_comparison_write_page(const kerf_comparison *comparison, kerf_buffer *out);

#endif
