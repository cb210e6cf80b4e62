/* kerf compare --run: records two commands in turn. */
#ifndef KERF_CLI_TRIALS_H
#define KERF_CLI_TRIALS_H

#include "tools/judge/runs.h"

enum { MAX_TRIALS = 100 };

typedef struct trials {
    int runs;            /* of each command */
    int preload, sample; /* as for kerf record */
    const char *kept;    /* a folder for the captures, or NULL if they are not to be kept */
    bool has_failed;     /* the last run did, and no more were made */
    char folder[KERF_PATH_SIZE];
    kerf_sentences captures[KERF_RUN_SIDES];
} trials;

/* Release them even after a failure. */
bool trials_record(trials *self, kerf_context *context, char *const commands[KERF_RUN_SIDES]);
void trials_release(trials *self, const kerf_allocator *allocator);

#endif
