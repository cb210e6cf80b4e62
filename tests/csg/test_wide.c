/* Built twice, the second time with KERF_NO_INT128. */
#include "csg/exact/wide.h"
#include "support/support.h"

static void assert_i128(kerf_i128 actual, uint64_t high, uint64_t low)
{
    assert_int_equal(kerf_i128_high(actual), high);
    assert_int_equal(kerf_i128_low(actual), low);
}

static void products_reach_the_extremes(void **state)
{
    (void)state;
    assert_i128(kerf_unsigned_product(UINT64_MAX, UINT64_MAX), UINT64_MAX - 1, 1);
    assert_i128(kerf_product(INT64_MIN, INT64_MIN), (uint64_t)1 << 62, 0);
    assert_i128(kerf_product(-1, 1), UINT64_MAX, UINT64_MAX);
    assert_i128(kerf_product(INT64_MAX, -4), UINT64_MAX - 1, 4);
    assert_near(kerf_i128_to_double(kerf_product(-3, 1)), -3, 0);
    assert_near(kerf_i128_to_double(kerf_product((int64_t)1 << 62, -8)), -0x1p65, 0);
}

static kerf_wide wide_of(kerf_i128 value)
{
    kerf_wide wide;
    kerf_wide_set(&wide, value);
    return wide;
}

static void widths_agree(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t a = (int64_t)random_bits(&seed), b = (int64_t)random_bits(&seed) / (1 << 30);
        int64_t c = (int64_t)random_bits(&seed) / ((int64_t)1 << 36);
        kerf_i128 narrow = kerf_i128_scale(kerf_product(a, b), c);
        const kerf_wide first = wide_of(kerf_product(a, b)), second = wide_of(kerf_product(c, 1));
        const kerf_wide one = wide_of(kerf_product(1, 1));
        kerf_wide wide = wide_of(narrow);
        assert_int_equal(wide.sign, kerf_i128_sign(narrow));
        assert_near(kerf_wide_ratio(&wide, &one), kerf_i128_to_double(narrow),
                    fabs(kerf_i128_to_double(narrow)) * 1e-15);
        kerf_wide_add_product(&wide, &first, &second, -1);
        assert_int_equal(wide.sign, 0);
        double rough = (double)a * (double)b * (double)c;
        assert_near(kerf_i128_to_double(narrow), rough, fabs(rough) * 1e-15);
    }
}

/* (x + 1)(x - 1) - x x = -1, which only the last bit of 1,300 shows. */
static void the_last_bit_counts(void **state)
{
    (void)state;
    const kerf_wide one = wide_of(kerf_product(1, 1)), offset = wide_of(kerf_product(12345, 1));
    kerf_wide x, sum;
    kerf_wide_set_power_of_two(&x, 650);
    kerf_wide_add_product(&x, &offset, &one, -1);
    kerf_wide above = x, below = x;
    kerf_wide_add_product(&above, &one, &one, 1);
    kerf_wide_add_product(&below, &one, &one, -1);
    kerf_wide_multiply(&sum, &above, &below);
    assert_int_equal(sum.sign, 1);
    kerf_wide_add_product(&sum, &x, &x, -1);
    assert_near(kerf_wide_ratio(&sum, &one), -1, 0);
    kerf_wide_add_product(&sum, &one, &one, 1);
    assert_int_equal(sum.sign, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(products_reach_the_extremes),
                                       cmocka_unit_test(widths_agree),
                                       cmocka_unit_test(the_last_bit_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
