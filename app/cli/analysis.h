/* What report, compare and gate share: which frames count, and where the result goes. */
#ifndef KERF_CLI_ANALYSIS_H
#define KERF_CLI_ANALYSIS_H

#include "console.h"
#include "options.h"
#include "tools/profile/frames.h"
#include "tools/writing/printer.h"

enum { TEXT_OUTPUT, TEXT_STREAM, SHARED_TEXTS, MAX_TEXTS = 4, SHARED_OPTIONS = 9 };

/* It must not move once it is begun. */
typedef struct analysis_job {
    const char *command;
    char *texts[MAX_TEXTS]; /* those from SHARED_TEXTS on are the command's own */
    word_list lists[MAX_LISTS];
    int all, json, markdown, help;
    kerf_profile_options profile;
    kerf_print_format output_format;
    struct poptOption options[SHARED_OPTIONS]; /* for POPT_ARG_INCLUDE_TABLE */
    console_task task;
} analysis_job;

void analysis_job_begin(analysis_job *job, const char *command, const char *output_help);

/* False: the command is over, with `*status`. Finish the job either way. */
bool analysis_job_parse(analysis_job *job, int count, const char **arguments,
                        const struct poptOption *options, const char *usage, int *status);

/* Sets `output_format`, which may be `extra` besides text, Markdown and JSON. False: wrong usage.
 */
bool analysis_job_choose_format(analysis_job *job, kerf_print_format extra);

typedef void result_writer(const void *result, kerf_print_format format, kerf_buffer *out);

/* Writes the output file, if there is one, and prints the result. */
bool analysis_job_deliver(analysis_job *job, result_writer *write, const void *result);

/* Replaces the output file whole. */
bool analysis_job_save(analysis_job *job, const kerf_buffer *contents);

/* Prints any error, and releases the job. Returns the command's status. */
int analysis_job_finish(analysis_job *job, int status);

#endif
