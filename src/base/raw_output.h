/* A file, pipe or device that one process at a time writes from its start, with no buffer. */
#ifndef KERF_BASE_RAW_OUTPUT_H
#define KERF_BASE_RAW_OUTPUT_H

#include <kerf/base.h>

/* All zero is closed. */
typedef struct kerf_raw_output {
    intptr_t handle;
    bool is_open;
} kerf_raw_output;

/* Creates or empties it. `is_busy` gets whether it failed because another has it open. */
bool kerf_raw_output_open(kerf_raw_output *output, const char *path, bool *is_busy);
bool kerf_raw_output_write(const kerf_raw_output *output, const void *data, size_t size);
/* It may be closed already. False: something written was lost. */
bool kerf_raw_output_close(kerf_raw_output *output);

#endif
