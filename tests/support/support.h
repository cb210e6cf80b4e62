/* What all tests share: cmocka, seeded random numbers, and an allocator that counts and fails. */
#ifndef KERF_TEST_SUPPORT_H
#define KERF_TEST_SUPPORT_H

#include <kerf/base.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

#define assert_ok(status) assert_int_equal(status, KERF_OK)

/* cmocka's own comparison is in floats. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

/* How much of its usual work a heavy test should do: the variable KERF_TEST_ROUNDS, or 1. */
double test_share(void);
/* That share of a count of seeds or trials, but `least` at least. */
uint32_t share_of(uint32_t usual, uint32_t least);

uint64_t random_bits(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t limit);
double random_between(uint64_t *seed, double low, double high);

typedef struct counting_heap {
    atomic_size_t bytes;    /* held now */
    atomic_size_t requests; /* allocations and resizes so far */
    size_t failing_request; /* the one to refuse, from 1; 0 for none */
} counting_heap;

kerf_allocator counting_allocator(counting_heap *heap);

#endif
