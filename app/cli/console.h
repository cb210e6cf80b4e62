/* Messages and progress on standard error. */
#ifndef KERF_CLI_CONSOLE_H
#define KERF_CLI_CONSOLE_H

#include "text/context.h"

typedef struct console {
    uint32_t warnings;
    uint64_t start_ns, next_progress_ns;
    bool shows_progress; /* a line of it is on the screen now */
} console;

/* Starts a job: no warnings yet, and no progress until it proves long. */
void console_begin(console *out);

/* Sends a level's warnings here and, at a terminal, its progress. */
void console_attach(console *out, kerf_level_options *options);

void console_clear_progress(console *out);
void console_error(console *out, const kerf_message *error);

/* A console, and a context that reports to it. It must not move once it is begun. */
typedef struct console_task {
    console out;
    kerf_level_options options;
    kerf_message error;
    kerf_context context;
} console_task;

/* `file` is the one that messages name, or NULL. Returns the task's context. */
kerf_context *console_task_begin(console_task *task, const char *file);

/* Clears the progress. False: the context has a failure, which is now printed. */
bool console_task_end(console_task *task);

/* Prints the cause and where to find help. Returns STATUS_WRONG_USAGE. */
int console_wrong_usage(const char *command, const char *subject, const char *cause);

#endif
