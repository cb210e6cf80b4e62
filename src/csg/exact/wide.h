/* Signed integers of 128 bits, and wide integers of any length that the predicates need.
 *
 * Those of 128 bits are in two's complement. They wrap around, so a result is right whenever it
 * fits, even if the terms on the way did not. KERF_NO_INT128 selects the forms that need no support
 * from the compiler. */
#ifndef KERF_CSG_WIDE_H
#define KERF_CSG_WIDE_H

#include <stdint.h>

/* In WebAssembly the compiler's own are library calls, and slower. */
#if defined(__SIZEOF_INT128__) && !defined(KERF_NO_INT128) && !defined(__wasm__)

__extension__ typedef unsigned __int128 kerf_i128;

static inline kerf_i128 kerf_i128_make(uint64_t high, uint64_t low)
{
    return (kerf_i128)high << 64 | low;
}

static inline uint64_t kerf_i128_low(kerf_i128 a)
{
    return (uint64_t)a;
}

static inline uint64_t kerf_i128_high(kerf_i128 a)
{
    return (uint64_t)(a >> 64);
}

static inline kerf_i128 kerf_i128_add(kerf_i128 a, kerf_i128 b)
{
    return a + b;
}

static inline kerf_i128 kerf_unsigned_product(uint64_t a, uint64_t b)
{
    return (kerf_i128)a * b;
}

static inline kerf_i128 kerf_product(int64_t a, int64_t b)
{
    return (kerf_i128)(__extension__(__int128) a * b);
}

static inline kerf_i128 kerf_short_product(int64_t a, int32_t b)
{
    return kerf_product(a, b);
}

#else

typedef struct kerf_i128 {
    uint64_t high, low;
} kerf_i128;

static inline kerf_i128 kerf_i128_make(uint64_t high, uint64_t low)
{
    return (kerf_i128){high, low};
}

static inline uint64_t kerf_i128_low(kerf_i128 a)
{
    return a.low;
}

static inline uint64_t kerf_i128_high(kerf_i128 a)
{
    return a.high;
}

static inline kerf_i128 kerf_i128_add(kerf_i128 a, kerf_i128 b)
{
    uint64_t low = a.low + b.low;
    return (kerf_i128){a.high + b.high + (low < a.low), low};
}

static inline kerf_i128 kerf_unsigned_product(uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t first = a1 * b0 + (a0 * b0 >> 32);
    uint64_t second = a0 * b1 + (uint32_t)first;
    return (kerf_i128){a1 * b1 + (first >> 32) + (second >> 32), a * b};
}

static inline kerf_i128 kerf_product(int64_t a, int64_t b)
{
    kerf_i128 product = kerf_unsigned_product((uint64_t)a, (uint64_t)b);
    product.high -= (a < 0 ? (uint64_t)b : 0) + (b < 0 ? (uint64_t)a : 0);
    return product;
}

/* Two multiplications in place of five. The upper half of `a` is signed, and the lower is not. */
static inline kerf_i128 kerf_short_product(int64_t a, int32_t b)
{
    const int64_t lower = (int64_t)(uint32_t)a * b, upper = (a >> 32) * b + (lower >> 32);
    return (kerf_i128){(uint64_t)(upper >> 32), (uint64_t)upper << 32 | (uint32_t)lower};
}

#endif

static inline kerf_i128 kerf_i128_scale(kerf_i128 a, int64_t factor)
{
    uint64_t low = kerf_i128_low(a), bits = (uint64_t)factor;
    uint64_t high = kerf_i128_high(a) * bits - (factor < 0 ? low : 0);
    return kerf_i128_add(kerf_unsigned_product(low, bits), kerf_i128_make(high, 0));
}

static inline kerf_i128 kerf_i128_dot(const int64_t a[3], const int64_t b[3])
{
    kerf_i128 sum = kerf_i128_add(kerf_product(a[0], b[0]), kerf_product(a[1], b[1]));
    return kerf_i128_add(sum, kerf_product(a[2], b[2]));
}

static inline int kerf_i128_sign(kerf_i128 a)
{
    return (int64_t)kerf_i128_high(a) < 0 ? -1 : (kerf_i128_high(a) | kerf_i128_low(a)) != 0;
}

/* The relative error is at most that of three roundings: one for each half, and one for their sum.
 * Both halves are read as signed, so that they do not cancel for a small negative number. */
static inline double kerf_i128_to_double(kerf_i128 a)
{
    uint64_t low = kerf_i128_low(a);
    return (double)(int64_t)(kerf_i128_high(a) + (low >> 63)) * 0x1p64 + (double)(int64_t)low;
}

/* The largest number is the orientation of three points where wide planes meet. That is a sum of
 * six products of two numerators and a denominator (see reference.c), so it needs 1,942 + 1,942 +
 * 1,903 + 3 = 5,790 bits. A product may take one limb more than it needs. */
enum { KERF_WIDE_LIMBS = 93 };

/* A sign and a magnitude. Work on it costs by the limbs that are in use. */
typedef struct kerf_wide {
    int sign;
    uint32_t count;                  /* the last of them is not zero */
    uint64_t limbs[KERF_WIDE_LIMBS]; /* least significant first */
} kerf_wide;

void kerf_wide_set(kerf_wide *out, kerf_i128 value);
void kerf_wide_set_power_of_two(kerf_wide *out, uint32_t exponent);

/* `out` is neither factor. */
void kerf_wide_multiply(kerf_wide *out, const kerf_wide *a, const kerf_wide *b);

/* Adds a b to the sum if `sign` is 1, and subtracts it if that is -1. */
void kerf_wide_add_product(kerf_wide *sum, const kerf_wide *a, const kerf_wide *b, int sign);

/* a / b. The relative error is at most that of seven roundings. */
double kerf_wide_ratio(const kerf_wide *a, const kerf_wide *b);

#endif
