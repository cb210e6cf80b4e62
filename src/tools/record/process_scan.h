/* The machine's processes at one moment. The descendants are those of the calling process. */
#ifndef KERF_TOOLS_RECORD_PROCESS_SCAN_H
#define KERF_TOOLS_RECORD_PROCESS_SCAN_H

#include "tools/capture/contention.h"
#include "tools/record/competitors.h"

typedef struct kerf_process {
    int id, parent;
    bool is_descendant;
    uint64_t started_ns;        /* on CLOCK_BOOTTIME */
    uint64_t cpu_ns, reaped_ns; /* its own, and that of the children that it has waited for */
    char name[KERF_PROCESS_NAME_SIZE];
} kerf_process;

typedef struct kerf_task_times {
    int id;
    uint64_t run_ns, wait_ns;
} kerf_task_times;

enum { KERF_MAX_CPUS = 1024 };

/* All zero is ready. The arrays are in order of id. */
typedef struct kerf_process_scan {
    const kerf_allocator *allocator;
    uint64_t time_ns;
    KERF_ARRAY(kerf_process) processes;
    KERF_ARRAY(kerf_task_times) threads; /* the descendants' */
    uint64_t own_ns; /* CPU time of the caller and its descendants, dead or alive */
    uint64_t busy_ns[KERF_MAX_CPUS], stolen_ns[KERF_MAX_CPUS];
    bool is_allowed[KERF_MAX_CPUS]; /* to any descendant */
    bool is_out_of_memory;
} kerf_process_scan;

void kerf_process_scan_take(kerf_process_scan *scan);
/* Only `processes`, with the descendants of `ancestor` marked. */
void kerf_process_scan_list(kerf_process_scan *scan, int ancestor);
void kerf_process_scan_release(kerf_process_scan *scan);

/* What happened between two. `others_ns` is left out, and returned with its sign instead: errors of
 * rounding then cancel in a sum. */
int64_t kerf_process_scan_compare(const kerf_process_scan *before, const kerf_process_scan *after,
                                  kerf_load *load, kerf_competitors *competitors);

#endif
