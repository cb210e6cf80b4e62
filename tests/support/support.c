#include "support.h"

#include <stdlib.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        print_error("at %s:%d\n", file, line);
        fail();
    }
}

double test_share(void)
{
    const char *text = getenv("KERF_TEST_ROUNDS");
    double share = text ? strtod(text, NULL) : 1;
    assert_true(share > 0);
    return share;
}

uint32_t share_of(uint32_t usual, uint32_t least)
{
    return (uint32_t)fmax(usual * test_share(), least);
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)((random_bits(seed) >> 32) * limit >> 32);
}

double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

static void *counting_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    counting_heap *heap = user;
    if (new_size == 0) {
        heap->bytes -= old_size;
        free(block);
        return NULL;
    }
    if (++heap->requests == heap->failing_request) {
        return NULL;
    }
    heap->bytes += new_size - old_size;
    return realloc(block, new_size);
}

kerf_allocator counting_allocator(counting_heap *heap)
{
    return (kerf_allocator){counting_resize, heap};
}
