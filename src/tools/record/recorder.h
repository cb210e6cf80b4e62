/* Runs a program, and writes a capture of it and its children. The caller must have one thread and
 * no other child. */
#ifndef KERF_TOOLS_RECORD_RECORDER_H
#define KERF_TOOLS_RECORD_RECORDER_H

#include "tools/capture/contention.h"
#include "tools/record/competitors.h"

typedef struct kerf_record_plan {
    const char *capture;
    const char *const *command; /* ends with NULL */
    double throttle;            /* 1: none */
    const char *preload;        /* a library's path, or NULL */
    bool is_output_diverted;    /* to standard error, which leaves standard output to the caller */
    uint64_t duration_ns;       /* after which the program is ended. 0: it is not */
    bool samples_stacks;
} kerf_record_plan;

typedef struct kerf_record_report {
    int exit_status, signal; /* `signal` is 0 unless one killed it */
    bool was_ended;          /* by the duration. Then even a SIGKILL counts as SIGTERM */
    uint32_t meters;
    uint64_t samples, bytes;
    kerf_verdict verdict;
    kerf_contention contention;
    bool knows_gpu_users;
    char cpu_users[KERF_COMPETITORS_TEXT_SIZE], gpu_users[KERF_COMPETITORS_TEXT_SIZE];
} kerf_record_report;

/* If the capture fails once the program is running, that still runs to its end and is reported. */
bool kerf_record_program(kerf_context *context, const kerf_record_plan *plan,
                         kerf_record_report *report);

/* Finds the library for --preload beside the running executable. */
bool kerf_find_preload(kerf_context *context, char path[KERF_PATH_SIZE]);

#endif
