#include "timing.h"

#include <stdlib.h>

enum { MAX_ITERATIONS = 64 };

typedef struct quota {
    uint32_t fewest, most;
    uint64_t nanoseconds;
} quota;

static const quota warm_up = {1, 8, 500000000}, measured = {3, MAX_ITERATIONS, 2000000000};

static int compare_times(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint64_t percentile(const uint64_t *sorted, size_t count, size_t percent)
{
    return sorted[(count * percent + 99) / 100 - 1];
}

bench_times bench_summarise(uint64_t *times, uint32_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += (double)times[i];
    }
    return (bench_times){.iterations = count,
                         .mean_ns = (uint64_t)(total / count),
                         .min_ns = times[0],
                         .p50_ns = percentile(times, count, 50),
                         .p95_ns = percentile(times, count, 95),
                         .p99_ns = percentile(times, count, 99),
                         .max_ns = times[count - 1]};
}

static kerf_status fill(quota limit, bench_step *step, void *user, uint64_t *times, uint32_t *count)
{
    uint64_t spent = 0;
    for (*count = 0; *count < limit.most && (*count < limit.fewest || spent < limit.nanoseconds);) {
        kerf_status status = step(user, &times[*count]);
        if (status != KERF_OK) {
            return status;
        }
        spent += times[(*count)++];
    }
    return KERF_OK;
}

kerf_status bench_repeat(bench_step *step, void *user, bench_times *times)
{
    uint64_t samples[MAX_ITERATIONS];
    uint32_t warm_ups, count;
    kerf_status status = fill(warm_up, step, user, samples, &warm_ups);
    status = status == KERF_OK ? fill(measured, step, user, samples, &count) : status;
    if (status == KERF_OK) {
        *times = bench_summarise(samples, count);
        times->warmup_iterations = warm_ups;
    }
    return status;
}
