/* Messages and progress on standard error. */
#ifndef KERF_CLI_CONSOLE_H
#define KERF_CLI_CONSOLE_H

#include <kerf/level.h>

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

/* Prints the cause and where to find help. Returns STATUS_WRONG_USAGE. */
int console_wrong_usage(const char *command, const char *subject, const char *cause);

#endif
