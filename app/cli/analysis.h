/* What report, compare and gate share: which frames count, and where the result goes. */
#ifndef KERF_CLI_ANALYSIS_H
#define KERF_CLI_ANALYSIS_H

#include "console.h"
#include "options.h"
#include "tools/profile/frames.h"
#include "tools/writing/printer.h"

enum { TEXT_OUTPUT, TEXT_STREAM, SHARED_TEXTS, MAX_TEXTS = 4, SHARED_OPTIONS = 9 };

/* It must not move once it is begun. */
typedef struct verdict_job {
    const char *command;
    char *texts[MAX_TEXTS]; /* those from SHARED_TEXTS on are the command's own */
    word_list lists[MAX_LISTS];
    int all, json, markdown, help;
    kerf_profile_options profile;
    kerf_form output_form;
    struct poptOption options[SHARED_OPTIONS]; /* for POPT_ARG_INCLUDE_TABLE */
    console_task task;
} verdict_job;

void verdict_job_begin(verdict_job *job, const char *command, const char *output_help);

/* False: the command is over, with `*status`. Finish the job either way. */
bool verdict_job_parse(verdict_job *job, int count, const char **arguments,
                       const struct poptOption *options, const char *usage, int *status);

/* Sets `output_form`, which may be `extra` besides text, Markdown and JSON. False: wrong usage. */
bool verdict_job_choose_form(verdict_job *job, kerf_form extra);

typedef void verdict_writer(const void *result, kerf_form form, kerf_buffer *out);

/* Writes the output file, if there is one, and prints the result. */
bool verdict_job_deliver(verdict_job *job, verdict_writer *write, const void *result);

/* Replaces the output file whole. */
bool verdict_job_save(verdict_job *job, const kerf_buffer *contents);

/* Prints any error, and releases the job. Returns the command's status. */
int verdict_job_finish(verdict_job *job, int status);

#endif
