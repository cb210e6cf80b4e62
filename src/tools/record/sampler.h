/* Samples the call stacks of a program and its descendants. */
#ifndef KERF_TOOLS_RECORD_SAMPLER_H
#define KERF_TOOLS_RECORD_SAMPLER_H

#include "tools/record/writer.h"

typedef struct kerf_sampler kerf_sampler;

/* Before the program starts, on the thread that starts it. NULL: the system does not allow it, and
 * a warning has said why. The functions below take NULL, and do nothing. */
kerf_sampler *kerf_sampler_create(kerf_context *context, kerf_capture_writer *writer);

/* Once the program has started, since a process with threads cannot safely fork. */
void kerf_sampler_start(kerf_sampler *self);

/* To be called every few milliseconds. */
void kerf_sampler_drain(kerf_sampler *self);

/* Writes the rest, destroys it, and returns how many samples the capture has. */
uint64_t kerf_sampler_finish(kerf_sampler *self);

#endif
