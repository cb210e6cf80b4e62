/* Runs a reference on a subject, and collects what it prints. */
#ifndef KERF_BENCH_LAUNCH_H
#define KERF_BENCH_LAUNCH_H

#include "subject.h"

/* Tells a reference which mode is wanted. It is unset when all are. */
#define BENCH_MODE_VARIABLE "KERF_BENCH_MODE"
#define BENCH_HEALTH_MODE "health"

/* `command` is a program and its first arguments, and ends with NULL. `mode` may be NULL.
 * `output` is filled as by kerf_read_text. */
bool bench_launch(kerf_context *context, const char *const *command, const bench_subject *subject,
                  const char *mode, kerf_bytes *output);

#endif
