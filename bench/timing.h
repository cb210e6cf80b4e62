/* Repeats a piece of work, and sums up how long it took. */
#ifndef KERF_BENCH_TIMING_H
#define KERF_BENCH_TIMING_H

#include <kerf/base.h>

/* The percentiles are by nearest rank. */
typedef struct bench_times {
    uint32_t iterations, warmup_iterations;
    uint64_t mean_ns, min_ns, p50_ns, p95_ns, p99_ns, max_ns;
} bench_times;

/* Sorts the times, of which there is at least one. */
bench_times bench_summarise(uint64_t *times, uint32_t count);

/* One iteration. It reads the clock itself, and so can leave its preparations out. */
typedef kerf_status bench_step(void *user, uint64_t *nanoseconds);

/* 8 warm-up and 64 measured iterations, or fewer where they take long. */
kerf_status bench_repeat(bench_step *step, void *user, bench_times *times);

#endif
