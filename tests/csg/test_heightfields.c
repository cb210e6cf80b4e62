/* Heightfields: their arrays, and what is refused. */
#include "generated.h"

static void a_sloping_heightfield_has_its_volume_and_sides(void **state)
{
    (void)state;
    /* z = 1 + 0.75 x, over 6 by 4 units. */
    const double heights[] = {1, 2.5, 4, 5.5, 1, 2.5, 4, 5.5, 1, 2.5, 4, 5.5};
    const measures m = measure_clean(HEIGHTFIELD(heights, 4, 3, 2, -1));
    assert_near(m.volume, 24 * 4.25, 1e-9);
    assert_near(m.areas[0], 24 * 1.25, 1e-9);
    assert_near(m.areas[1], 20 * 4.25, 1e-9);
    assert_near(m.areas[2], 24, 1e-9);
    assert_int_equal(m.triangles, 12 + 20 + 8);
    for (int side = 0; side < 3; side++) {
        assert_near(m.bend[side], 0, 1e-5);
    }
}

static void a_hill_on_the_floor_is_smooth_and_has_no_walls(void **state)
{
    (void)state;
    const double heights[25] = {[12] = 1};
    const measures m = measure_clean(HEIGHTFIELD(heights, 5, 5, 1, 0));
    assert_int_equal(m.triangles, 12);
    assert_near(m.volume, 1, 1e-9);
    assert_near(m.areas[1], 0, 0);
    assert_near(m.areas[2], 3, 1e-9);
    assert_true(m.bend[0] > 45);
    assert_near(m.bend[2], 0, 0);
}

static void random_heightfields_that_touch_the_floor_are_closed(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 3; trial < share_of(300, 30); trial++) {
        double heights[8 * 8] = {0}, volume = 0, footprint = 0;
        uint32_t columns = 2 + random_below(&seed, 7), rows = 2 + random_below(&seed, 7);
        uint32_t grounded_tenths = random_below(&seed, 8);
        for (uint32_t i = 0; i < columns * rows; i++) {
            bool is_grounded = i > 0 && random_below(&seed, 10) < grounded_tenths;
            heights[i] = is_grounded ? 0 : 1 + random_below(&seed, 3);
        }
        for (uint32_t row = 0; row + 1 < rows; row++) {
            for (uint32_t half = 0; half < 2 * (columns - 1); half++) {
                const double *cell = &heights[row * columns + half / 2];
                double sum = cell[0] + cell[columns + 1] + cell[half % 2 ? columns : 1];
                volume += sum / 6;
                footprint += sum > 0 ? 0.5 : 0;
            }
        }
        const measures m = measure(HEIGHTFIELD(heights, columns, rows, 1, 0));
        assert_near(m.volume, volume, 1e-9);
        assert_near(m.areas[2], footprint, 1e-9);
        assert_near(m.bend[2], 0, 0);
        assert_needs_no_repair(HEIGHTFIELD(heights, columns, rows, 1, 0));
    }
}

static void a_bad_heightfield_is_refused(void **state)
{
    (void)state;
    const double level[] = {1, 1, 1, 1}, holed[] = {1, 1, 1, NAN}, tall[] = {1, 1, 1, 1e6};
    assert_int_equal(status_of(HEIGHTFIELD(NULL, 2, 2, 1, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(level, 4, 1, 1, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, 2)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(holed, 2, 2, 1, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, NAN, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, NAN)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, 1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, -1, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1e-6, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(tall, 2, 2, 1, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1e6, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2900, 2900, 1, 0)), KERF_TOO_LARGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, UINT32_MAX, UINT32_MAX, 1, 0)), KERF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sloping_heightfield_has_its_volume_and_sides),
        cmocka_unit_test(a_hill_on_the_floor_is_smooth_and_has_no_walls),
        cmocka_unit_test(random_heightfields_that_touch_the_floor_are_closed),
        cmocka_unit_test(a_bad_heightfield_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
