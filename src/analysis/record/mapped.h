/* Another process's meter, mapped for reading alone. */
#ifndef KERF_ANALYSIS_RECORD_MAPPED_H
#define KERF_ANALYSIS_RECORD_MAPPED_H

#include "meter/layout.h"
#include "text/context.h"

typedef struct kerf_mapped {
    kerf_view view;
    void *memory;
    size_t bytes;
} kerf_mapped;

/* False: that is not, or not yet, a meter's memory. */
bool kerf_mapped_open(kerf_mapped *meter, const char *path);
/* Finds it among a process's open files. */
bool kerf_mapped_find(kerf_mapped *meter, kerf_context *context, int pid);
void kerf_mapped_close(const kerf_mapped *meter);

/* False once the meter has stopped or its process has died. */
bool kerf_mapped_is_running(const kerf_mapped *meter);
bool kerf_mapped_is_instrumented(const kerf_mapped *meter);

#endif
