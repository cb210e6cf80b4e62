/* Whether a run's times can be trusted. The rule reads nothing but its arguments. */
#ifndef KERF_TOOLS_CAPTURE_CONTENTION_H
#define KERF_TOOLS_CAPTURE_CONTENTION_H

#include <kerf/base.h>

typedef enum kerf_verdict {
    KERF_VERDICT_UNKNOWN, /* contention was not measured */
    KERF_VERDICT_CLEAN,
    KERF_VERDICT_CONTENDED,
    KERF_VERDICT_INSTRUMENTED
} kerf_verdict;

/* A stretch of a run. The times are sums over threads. */
typedef struct kerf_load {
    uint64_t elapsed_ns;
    uint64_t run_ns, wait_ns; /* the program's: on a CPU, and in a run queue */
    uint64_t others_ns;       /* unrelated processes', on the CPUs that the program may use */
    uint64_t stolen_ns;       /* the program's share of what a hypervisor took from those CPUs */
} kerf_load;

/* All zero: nothing was measured. */
typedef struct kerf_contention {
    kerf_load total;
    uint64_t lost_ns; /* the part of the wait that the others explain, and stolen time */
} kerf_contention;

void kerf_contention_add(kerf_contention *contention, const kerf_load *stretch);

/* Of the CPU time that the program asked for, from 0 to 1. */
double kerf_contention_lost_share(const kerf_contention *contention);

kerf_verdict kerf_contention_verdict(const kerf_contention *contention, bool is_instrumented);
const char *kerf_verdict_text(kerf_verdict verdict);

#endif
