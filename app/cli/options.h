/* What every subcommand does with popt. An option that takes text has no variable: its `val` is one
 * more than its place in an array of texts, so that giving it twice leaks nothing. */
#ifndef KERF_CLI_OPTIONS_H
#define KERF_CLI_OPTIONS_H

#include <popt.h>
#include <stdbool.h>

/* False: an option was wrong, and a message says so. */
bool read_options(const char *command, poptContext parser, char **texts);
/* Also prints the help, if that sets `*wants_help`. False: the command is over, with `*status`. */
bool read_options_or_help(const char *command, poptContext parser, char **texts,
                          const int *wants_help, int *status);
void release_options(poptContext parser, char **texts, int count);

#endif
