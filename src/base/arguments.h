/* A program's command line. */
#ifndef KERF_BASE_ARGUMENTS_H
#define KERF_BASE_ARGUMENTS_H

#include <stdbool.h>

/* Makes main's arguments UTF-8, which on Windows they are not. They last until the program ends.
 * False: out of memory. */
bool kerf_arguments_to_utf8(int *count, const char ***arguments);

#endif
