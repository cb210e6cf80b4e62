/* Lathes and tori: their arrays, and what is refused. */
#include "generated.h"

/* Of a sector of a regular polygon whose radius is 1. */
static double fan_area(uint32_t steps, double degrees)
{
    return steps * sin(degrees / steps * KERF_DEGREE) / 2;
}

static void a_lathe_has_no_degenerate_triangles_on_its_axis(void **state)
{
    (void)state;
    measures m = measure_clean(LATHE(RECTANGLE(0, 0, 2, 3), .sides = 4));
    assert_int_equal(m.triangles, 16);
    assert_near(m.volume, 8 * 3, 1e-9);
    assert_near(m.areas[0], 2 * 8 + 4 * sqrt(8) * 3, 1e-9);
    assert_near(m.bend[0], 45, 1e-4);

    m = measure_clean(LATHE(CONTOUR(-1e-17, 3, 2, 0, 0, 0, 0, 1), .degrees = 360));
    assert_int_equal(m.triangles, 2 * KERF_DEFAULT_SIDES);
    assert_near(m.volume, 4 * fan_area(KERF_DEFAULT_SIDES, 360), 1e-3);

    /* This outline meets the axis twice, and so the solid is hollow. */
    m = measure_clean(LATHE(CONTOUR(0, 0, 2, 0, 2, 3, 0, 3, 0, 2, 1, 2, 1, 1, 0, 1), .sides = 4));
    assert_near(m.volume, 8 * 3 - 2, 1e-9);
}

static void part_of_a_turn_has_flat_ends(void **state)
{
    (void)state;
    /* Each has an area of 3. By Pappus's theorem, the volume follows from the integral of the
     * radius over that area. */
    const kerf_contour outlines[] = {CONTOUR(1, 0, 3, 0, 3, 1, 2, 1, 2, 2, 1, 2),
                                     CONTOUR(0, 0, 0, 2, 1, 2, 1, 1, 2, 1, 2, 0)};
    const double moments[] = {5.5, 2.5}, turns[] = {1, 37.3, 90, 180, 270, 359};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(turns); i++) {
        const measures m = measure_clean(LATHE(outlines[i % 2], 7, turns[i / 2]));
        assert_near(m.volume, 2 * moments[i % 2] * fan_area(7, turns[i / 2]), 2e-3);
        assert_near(m.areas[1], 3, 1e-9);
        assert_near(m.areas[2], 3, 1e-3);
        assert_near(m.bend[1], 0, 0);
        assert_near(m.bend[2], 0, 0.01);
    }
}

static void a_turned_half_circle_is_shaded_as_a_sphere(void **state)
{
    (void)state;
    double points[2 * 9];
    for (int i = 0; i < 9; i++) {
        points[2 * i] = sin(PI * i / 8);
        points[2 * i + 1] = cos(PI * i / 8);
    }
    const kerf_contour outline = {points, 9};
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(LATHE(outline, .sides = 12), &builder, &arrays));
    for (uint32_t i = 0; i < 3 * arrays.vertex_count; i++) {
        assert_near(arrays.normals[i], arrays.precise_positions[i], 1e-3);
    }
    kerf_builder_release(&builder);
    assert_int_equal(measure_clean(LATHE(outline, .sides = 12)).triangles, 2 * 7 * 12);
}

static void a_texture_is_upright_on_both_walls_of_a_tube(void **state)
{
    (void)state;
    const shape tube = LATHE(RECTANGLE(1, 0, 4, 2), .sides = 64);
    const measures m = measure_clean(tube);
    assert_near(m.uv_area, (25 + 6) * 2 + 2 * 15 * fan_area(64, 360), 1e-2);
    assert_near(m.bend[0], 180.0 / 64, 0.05);
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(tube, &builder, &arrays));
    for (uint32_t i = 0; i < arrays.triangle_count; i++) {
        uint32_t a = arrays.indices[3 * i], c = arrays.indices[3 * i + 2];
        double rise = corner_of(&arrays, i, 2)[2] - corner_of(&arrays, i, 0)[2];
        if (rise != 0) {
            assert_near(arrays.uvs[2 * c + 1] - arrays.uvs[2 * a + 1], -rise, 1e-6);
        }
    }
    kerf_builder_release(&builder);
}

static void a_torus_has_the_volume_of_its_polygons(void **state)
{
    (void)state;
    const uint32_t counts[][2] = {{3, 3}, {4, 4}, {16, 16}, {31, 7}};
    for (size_t i = 0; i < KERF_COUNT_OF(counts); i++) {
        uint32_t sides = counts[i][0], tube_sides = counts[i][1];
        const measures m = measure_clean(TORUS(3, 1, sides, tube_sides));
        assert_int_equal(m.triangles, 2 * sides * tube_sides);
        assert_near(m.volume, 2 * 3 * fan_area(sides, 360) * fan_area(tube_sides, 360), 5e-3);
        assert_near(m.areas[1] + m.areas[2] + m.areas[3], 0, 0);
    }
    assert_int_equal(measure(TORUS(3, 1, 0, 0)).triangles, 2 * 16 * 16);
}

static void a_torus_whose_corners_snap_together_is_still_closed(void **state)
{
    (void)state;
    const shape tiny = TORUS(0.001, 0.0003, 200, 100);
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(tiny, &builder, &arrays));
    check_closed(&arrays);
    kerf_builder_release(&builder);
    assert_ok(status_of(tiny));
}

static void a_torus_is_smooth_and_shows_no_seam(void **state)
{
    (void)state;
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(TORUS(3, 1, 12, 5), &builder, &arrays));
    assert_near(arrays.precise_positions[0], 4, 0);
    uint32_t seams = 0;
    for (uint32_t i = 0; i < arrays.vertex_count; i++) {
        const double *at = &arrays.precise_positions[3 * i];
        double outward = 1 - 3 / hypot(at[0], at[1]);
        for (uint32_t k = 0; k < 3; k++) {
            assert_near(arrays.normals[3 * i + k], k < 2 ? at[k] * outward : at[k], 1e-3);
        }
        for (uint32_t j = 0; j < i; j++) {
            double gap[3];
            subtract3(gap, at, &arrays.precise_positions[3 * j]);
            for (uint32_t k = 0; k < 2 && length3(gap) == 0; k++, seams++) {
                double jump = arrays.uvs[2 * i + k] - arrays.uvs[2 * j + k];
                assert_near(jump, round(jump), 1e-6);
            }
        }
    }
    assert_true(seams > 0);
    kerf_builder_release(&builder);
    assert_near(measure(TORUS(3, 1, 12, 5)).uv_area, 19 * 6, 1e-3);
}

static void a_bad_lathe_is_refused(void **state)
{
    (void)state;
    const kerf_contour square = RECTANGLE(1, 0, 2, 1);
    assert_int_equal(status_of(LATHE(.sides = 8)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(RECTANGLE(-0.001, 0, 1, 1), 8, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, -90)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, 360.5)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 2, 360)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 1, 180)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, NAN)), KERF_NOT_FINITE);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 1, NAN), 8, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(LATHE(square, 8, 1e-6)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 0, 1), 8, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 1e6, 1), 8, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(LATHE(square, UINT32_MAX, 0)), KERF_TOO_LARGE);
    assert_int_equal(status_of(LATHE(CONTOUR(1, 0, 2, 1, 2, 0, 1, 1), 8, 0)), KERF_BAD_CONTOUR);
    assert_ok(status_of(LATHE(square, 1, 90)));
}

static void a_bad_torus_is_refused(void **state)
{
    (void)state;
    assert_int_equal(status_of(TORUS(1, 1, 0, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(2, 1, 2, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(2, 1, 0, 2)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(NAN, 1, 0, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(TORUS(2, NAN, 0, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(TORUS(2, -1, 0, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(TORUS(2, 1e-6, 0, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(TORUS(1.7e308, 1e308, 0, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(TORUS(2, 1, 4000, 2001)), KERF_TOO_LARGE);
    assert_int_equal(status_of(TORUS(2, 1, UINT32_MAX, UINT32_MAX)), KERF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lathe_has_no_degenerate_triangles_on_its_axis),
        cmocka_unit_test(part_of_a_turn_has_flat_ends),
        cmocka_unit_test(a_turned_half_circle_is_shaded_as_a_sphere),
        cmocka_unit_test(a_texture_is_upright_on_both_walls_of_a_tube),
        cmocka_unit_test(a_torus_has_the_volume_of_its_polygons),
        cmocka_unit_test(a_torus_whose_corners_snap_together_is_still_closed),
        cmocka_unit_test(a_torus_is_smooth_and_shows_no_seam),
        cmocka_unit_test(a_bad_lathe_is_refused),
        cmocka_unit_test(a_bad_torus_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
