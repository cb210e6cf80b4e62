/* An unbuffered file, pipe or device, which one process at a time writes from its start. Each
 * call returns 0 or an errno value. */
#ifndef KERF_BASE_RAW_OUTPUT_H
#define KERF_BASE_RAW_OUTPUT_H

#include <kerf/base.h>

/* All zero is closed. */
typedef struct kerf_raw_output {
    intptr_t handle;
    bool is_open;
} kerf_raw_output;

/* Creates the file, or empties it. EBUSY: another writer has it open. */
int kerf_raw_output_open(kerf_raw_output *output, const char *path);
int kerf_raw_output_write(const kerf_raw_output *output, const void *data, size_t size);

/* The output may be closed already. An error means that something written was lost. */
int kerf_raw_output_close(kerf_raw_output *output);

#endif
