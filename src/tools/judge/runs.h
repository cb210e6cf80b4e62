/* The runs on the two sides of a judgement, and whether they may be compared at all. */
#ifndef KERF_TOOLS_JUDGE_RUNS_H
#define KERF_TOOLS_JUDGE_RUNS_H

#include "tools/judge/evidence.h"

typedef enum kerf_run_side { KERF_BASE, KERF_NEW, KERF_RUN_SIDES } kerf_run_side;

typedef struct kerf_run {
    const char *file;
    kerf_run_side side;
    kerf_verdict verdict;
    kerf_source source; /* only its facts */
    kerf_evidence evidence;
    double steps, ms; /* its length: in frames or, with none, in zones' calls; and in time */
} kerf_run;

/* All zero but the first three is empty. */
typedef struct kerf_runs {
    kerf_context *context;
    const kerf_profile_options *options;
    const char *const *varied; /* keys that may differ between the sides. NULL, or ends with it */
    KERF_ARRAY(kerf_run) all;
    uint32_t counts[KERF_RUN_SIDES];
    kerf_sentences notes;
} kerf_runs;

/* False is a failure that the context has. */
typedef bool kerf_run_sink(void *user, const kerf_profile *profile, kerf_run_side side,
                           kerf_start_up_case start_up);

/* Reads a file, and passes its profile to `sink` for each start-up case. It keeps the pointer to
 * the file's name. */
bool kerf_runs_add(kerf_runs *runs, const char *file, kerf_run_side side, kerf_run_sink *sink,
                   void *user);
void kerf_runs_release(kerf_runs *runs);

/* Adds a sentence for each condition in which the runs differ, and should not. */
bool kerf_runs_find_mismatches(const kerf_runs *runs, kerf_sentences *mismatches);

/* A fact of the side's first run, or NULL if that run does not state it. */
const char *kerf_runs_fact(const kerf_runs *runs, kerf_run_side side, const char *key);

/* Of all the runs together: the worst flaw, with its file's name, and the longest guess. Runs of
 * very different lengths are a flaw too, since the shorter may have left out the hard part. */
kerf_evidence kerf_runs_evidence(const kerf_runs *runs);

/* Whether some runs' CPU times count sleep, as version 1 of the meter did, and others' do not. */
bool kerf_runs_mix_cpu_times(const kerf_runs *runs);

bool kerf_verdict_spoils_times(kerf_verdict verdict);

#endif
