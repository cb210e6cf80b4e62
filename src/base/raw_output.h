/* A file, pipe or device that one process at a time writes from its start, with no buffer. */
#ifndef KERF_BASE_RAW_OUTPUT_H
#define KERF_BASE_RAW_OUTPUT_H

#include <kerf/base.h>

/* All zero is closed. */
typedef struct kerf_outlet {
    intptr_t handle;
    bool is_open;
} kerf_outlet;

/* Creates or empties it. `is_busy` gets whether it failed because another has it open. */
bool kerf_outlet_open(kerf_outlet *outlet, const char *path, bool *is_busy);
bool kerf_outlet_write(const kerf_outlet *outlet, const void *data, size_t size);
/* It may be closed already. False: something written was lost. */
bool kerf_outlet_close(kerf_outlet *outlet);

#endif
