/* Schoolbook addition and multiplication on limbs of 64 bits. */
#include "csg/exact/wide.h"

#include "base/assert.h"

#include <math.h>
#include <stdbool.h>

static void trim(kerf_wide *a, uint32_t count, int sign)
{
    while (count > 0 && a->limbs[count - 1] == 0) {
        count--;
    }
    a->count = count;
    a->sign = count > 0 ? sign : 0;
}

void kerf_wide_set(kerf_wide *out, kerf_i128 value)
{
    int sign = kerf_i128_sign(value);
    uint64_t low = kerf_i128_low(value), high = kerf_i128_high(value);
    out->limbs[0] = sign < 0 ? 0 - low : low;
    out->limbs[1] = sign < 0 ? ~high + (low == 0) : high;
    trim(out, 2, sign);
}

void kerf_wide_set_power_of_two(kerf_wide *out, uint32_t exponent)
{
    KERF_ASSERT(exponent < 64 * KERF_WIDE_LIMBS);
    out->sign = 1;
    out->count = exponent / 64 + 1;
    for (uint32_t i = 0; i < out->count; i++) {
        out->limbs[i] = 0;
    }
    out->limbs[exponent / 64] = (uint64_t)1 << exponent % 64;
}

void kerf_wide_multiply(kerf_wide *out, const kerf_wide *a, const kerf_wide *b)
{
    const uint32_t rows = a->count, columns = b->count;
    KERF_ASSERT(rows + columns <= KERF_WIDE_LIMBS);
    for (uint32_t i = 0; i < rows; i++) {
        uint64_t carry = 0;
        for (uint32_t j = 0; j < columns; j++) {
            kerf_i128 sum = kerf_unsigned_product(a->limbs[i], b->limbs[j]);
            sum = kerf_i128_add(sum, kerf_i128_make(0, i > 0 ? out->limbs[i + j] : 0));
            sum = kerf_i128_add(sum, kerf_i128_make(0, carry));
            out->limbs[i + j] = kerf_i128_low(sum);
            carry = kerf_i128_high(sum);
        }
        out->limbs[i + columns] = carry;
    }
    trim(out, rows > 0 && columns > 0 ? rows + columns : 0, a->sign * b->sign);
}

static bool is_smaller(const kerf_wide *a, const kerf_wide *b)
{
    if (a->count != b->count) {
        return a->count < b->count;
    }
    uint32_t i = a->count;
    while (i > 0 && a->limbs[i - 1] == b->limbs[i - 1]) {
        i--;
    }
    return i > 0 && a->limbs[i - 1] < b->limbs[i - 1];
}

void kerf_wide_add_product(kerf_wide *sum, const kerf_wide *a, const kerf_wide *b, int sign)
{
    kerf_wide term;
    kerf_wide_multiply(&term, a, b);
    term.sign *= sign;
    /* The result has the sign of the larger magnitude. If the signs differ, the smaller is taken
     * from it, by adding its complement and one. */
    bool subtracts = sum->sign != term.sign, term_leads = is_smaller(sum, &term);
    const kerf_wide *larger = term_leads ? &term : sum, *smaller = term_leads ? sum : &term;
    uint64_t flip = subtracts ? UINT64_MAX : 0, carry = subtracts;
    uint32_t count = larger->count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t other = (i < smaller->count ? smaller->limbs[i] : 0) ^ flip;
        kerf_i128 limb =
            kerf_i128_add(kerf_i128_make(0, larger->limbs[i]), kerf_i128_make(0, other));
        limb = kerf_i128_add(limb, kerf_i128_make(0, carry));
        sum->limbs[i] = kerf_i128_low(limb);
        carry = kerf_i128_high(limb);
    }
    if (!subtracts && carry) {
        KERF_ASSERT(count < KERF_WIDE_LIMBS);
        sum->limbs[count++] = carry;
    }
    trim(sum, count, larger->sign);
}

/* The number, in units of its highest limb. */
static double leading_part(const kerf_wide *a)
{
    const double below = a->count > 1 ? (double)a->limbs[a->count - 2] * 0x1p-64 : 0;
    return a->count > 0 ? a->sign * ((double)a->limbs[a->count - 1] + below) : 0;
}

double kerf_wide_ratio(const kerf_wide *a, const kerf_wide *b)
{
    KERF_ASSERT(b->sign != 0);
    return ldexp(leading_part(a) / leading_part(b), 64 * ((int)a->count - (int)b->count));
}
