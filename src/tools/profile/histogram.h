/* Percentiles of any number of values in little memory, to within 0.4%. */
#ifndef KERF_TOOLS_PROFILE_HISTOGRAM_H
#define KERF_TOOLS_PROFILE_HISTOGRAM_H

#include "base/memory.h"

typedef struct kerf_histogram_bucket {
    float value;
    uint32_t count;
} kerf_histogram_bucket;

/* All zero is empty. */
typedef struct kerf_histogram {
    KERF_ARRAY(kerf_histogram_bucket) buckets; /* in order, and none empty: most names have few */
    uint64_t count;
    double sum, least, most;
} kerf_histogram;

/* False: out of memory. */
bool kerf_histogram_add(const kerf_allocator *allocator, kerf_histogram *histogram, double value);
void kerf_histogram_release(const kerf_allocator *allocator, kerf_histogram *histogram);

/* As if zeros below all values made the count up to `at_least`. NAN: there are no values. */
double kerf_histogram_percentile(const kerf_histogram *histogram, double percent,
                                 uint64_t at_least);

double kerf_histogram_mean(const kerf_histogram *histogram);

/* The nearest rank, from 1. */
uint64_t kerf_rank_of(double percent, uint64_t count);

#endif
