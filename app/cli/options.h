/* What every subcommand does with popt. An option that takes text has no variable: its `val` is one
 * more than its place in an array of texts, so that giving it twice leaks nothing. */
#ifndef KERF_CLI_OPTIONS_H
#define KERF_CLI_OPTIONS_H

#include "base/memory.h"

#include <popt.h>

/* Prints a mistake, or the help if `*wants_help`. False: the command is over, with `*status`. */
bool read_options_or_help(const char *command, poptContext parser, char **texts,
                          const int *wants_help, int *status);
void release_options(poptContext parser, char **texts, int count);

/* ---- Options that take several words, as in --base A B C ---- */

typedef KERF_ARRAY(char *) word_list;

/* The `val` of such an option is FIRST_LIST plus its list's place. List 0 gets the words that
 * follow no such option. */
enum { MAX_LISTS = 4, FIRST_LIST = 100 };

/* As read_options_or_help, for a parser with POPT_CONTEXT_ARG_OPTS. */
bool read_lists_or_help(const char *command, poptContext parser, char **texts, word_list *lists,
                        const int *wants_help, int *status);
void release_lists(word_list *lists);

/* Of an option with POPT_ARG_ARGV. */
void release_words(char **words);

#endif
