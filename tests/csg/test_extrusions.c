/* Extrusions: their arrays, and what is refused. */
#include "generated.h"

static void an_extrusion_has_its_volume_and_sides_however_it_is_written(void **state)
{
    (void)state;
    const kerf_contour outlines[] = {
        CONTOUR(0, 0, 6, 0, 6, 3, 3, 3, 3, 6, 0, 6), CONTOUR(3, 3, 6, 3, 6, 0, 0, 0, 0, 6, 3, 6),
        /* With repeats, points in line, a spike, and a last point that is the first. */
        CONTOUR(2, 0, 2, 0, 6, 0, 6, 1, 9, 1, 6, 1, 6, 3, 3, 3, 3, 3, 3, 6, 0, 6, 0, 0, 1, 0, 2,
                0)};
    const kerf_contour holes[] = {RECTANGLE(1, 1, 2, 2), RECTANGLE(5, 1, 4, 2),
                                  CONTOUR(1, 4, 1.5, 4, 2, 4)};
    for (size_t i = 0; i < KERF_COUNT_OF(outlines); i++) {
        const measures m = measure_clean(EXTRUSION(outlines[i], holes, 3, 2));
        assert_near(m.volume, 25 * 2, 1e-9);
        assert_near(m.areas[0], 24 * 2, 1e-9);
        assert_near(m.areas[1], 8 * 2, 1e-9);
        assert_near(m.areas[2], 25, 1e-9);
        assert_near(m.areas[3], 25, 1e-9);
        assert_int_equal(m.triangles, 2 * 14 + 2 * 16);
        for (int side = 0; side < 4; side++) {
            assert_near(m.bend[side], 0, 1e-5);
        }
    }
}

static void an_extrusion_is_centred_with_its_bottom_before_its_top(void **state)
{
    (void)state;
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(EXTRUSION(RECTANGLE(0, 0, 1, 1), .height = 3), &builder, &arrays));
    assert_null(arrays.uvs);
    for (uint32_t i = 0; i < arrays.triangle_count; i++) {
        if (arrays.sides[i] >= 2) {
            assert_near(corner_of(&arrays, i, 0)[2], arrays.sides[i] == 2 ? -1.5 : 1.5, 0);
        }
    }
    kerf_builder_release(&builder);
}

static void a_wall_is_smooth_where_it_turns_by_less_than_35_degrees(void **state)
{
    (void)state;
    double outer[2 * 11], inner[2 * 10];
    const kerf_contour hole = circle(inner, 10, 0, 1);
    const measures m = measure_clean(EXTRUSION(circle(outer, 11, 0, 2), &hole, 1, 1));
    assert_near(m.bend[0], 180.0 / 11, 0.01);
    assert_near(m.bend[1], 0, 1e-4);
    assert_near(m.bend[2], 0, 0);
    assert_near(m.bend[3], 0, 0);
}

static void points_on_a_slanted_edge_are_left_out_though_they_would_snap_off_it(void **state)
{
    (void)state;
    const kerf_contour triangle = CONTOUR(1.0 / 3, 2.0 / 3, 0, 0, 2, 0, 1, 2, 5.0 / 7, 10.0 / 7);
    assert_int_equal(measure_clean(EXTRUSION(triangle, .height = 1)).triangles, 8);
    /* This point is off its edge only until it is snapped. */
    const kerf_contour dented = CONTOUR(0, 0, 1, 1e-5, 2, 0, 1, 2);
    assert_int_equal(measure_clean(EXTRUSION(dented, .height = 1)).triangles, 8);
}

static void a_grille_keeps_every_hole(void **state)
{
    (void)state;
    enum { ROWS = 12, HOLES = ROWS * ROWS };
    double points[HOLES][2 * 4];
    kerf_contour holes[HOLES];
    for (uint32_t i = 0; i < HOLES; i++) {
        uint32_t column = i % ROWS, row = i / ROWS;
        const kerf_contour hole = RECTANGLE(column + 0.5, row + 0.5, column + 1, row + 1);
        holes[i] = (kerf_contour){memcpy(points[i], hole.points, sizeof points[i]), hole.count};
    }
    const measures m = measure_clean(EXTRUSION(RECTANGLE(0, 0, 13, 13), holes, HOLES, 1));
    assert_near(m.volume, 13 * 13 - HOLES * 0.25, 1e-9);
    assert_near(m.areas[3], 13 * 13 - HOLES * 0.25, 1e-9);
    assert_near(m.areas[1], HOLES * 2, 1e-9);
}

static kerf_status status_with_holes(kerf_contour a, kerf_contour b)
{
    const kerf_contour holes[] = {a, b};
    return status_of(EXTRUSION(RECTANGLE(0, 0, 9, 9), holes, 2, 1));
}

static void contours_that_cross_touch_or_nest_wrongly_are_refused(void **state)
{
    (void)state;
    const kerf_contour outlines[] = {
        CONTOUR(0, 0, 2, 2, 2, 0, 0, 2),             /* a bow tie */
        CONTOUR(0, 0, 1, 1, 2, 0, 2, 2, 1, 1, 0, 2), /* pinched at a corner */
        CONTOUR(0, 0, 4, 0, 4, 2, 2, 0, 0, 2),       /* a corner on an edge */
        CONTOUR(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1), /* twice round */
        CONTOUR(0, 3, 2, -3, -3, 1, 3, 1, -2, -3)};  /* a pentagram */
    for (size_t i = 0; i < KERF_COUNT_OF(outlines); i++) {
        assert_int_equal(status_of(EXTRUSION(outlines[i], .height = 1)), KERF_BAD_CONTOUR);
    }
    const kerf_contour hole = RECTANGLE(1, 1, 5, 5);
    assert_ok(status_with_holes(hole, RECTANGLE(6, 1, 8, 5)));
    assert_int_equal(status_with_holes(hole, hole), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(4, 4, 6, 6)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(2, 2, 3, 3)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(5, 2, 6, 3)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(8, 1, 10, 2)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(10, 1, 11, 2)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(-1, -1, 10, 10)), KERF_BAD_CONTOUR);
}

static void a_bad_extrusion_is_refused(void **state)
{
    (void)state;
    const kerf_contour square = RECTANGLE(0, 0, 1, 1), not_finite = RECTANGLE(0, 0, NAN, 1);
    const kerf_contour too_long = {square.points, KERF_MAX_SIDES - 3};
    assert_int_equal(status_of(EXTRUSION(.height = 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(CONTOUR(0, 0, 1, 1), .height = 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(square, NULL, 1, 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(not_finite, .height = 1)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, &not_finite, 1, 1)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, .height = INFINITY)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, .height = -1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(square, .height = 1e-6)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(RECTANGLE(0, 0, 1, 1e-6), .height = 1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(square, .height = 1e6)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(EXTRUSION(RECTANGLE(0, 0, 1, 1e9), .height = 1)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(EXTRUSION(square, &too_long, 1, 1)), KERF_TOO_LARGE);
    assert_ok(status_of(EXTRUSION(RECTANGLE(-67108, -67108, 67108, 67108), .height = 134216)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_extrusion_has_its_volume_and_sides_however_it_is_written),
        cmocka_unit_test(an_extrusion_is_centred_with_its_bottom_before_its_top),
        cmocka_unit_test(a_wall_is_smooth_where_it_turns_by_less_than_35_degrees),
        cmocka_unit_test(points_on_a_slanted_edge_are_left_out_though_they_would_snap_off_it),
        cmocka_unit_test(a_grille_keeps_every_hole),
        cmocka_unit_test(contours_that_cross_touch_or_nest_wrongly_are_refused),
        cmocka_unit_test(a_bad_extrusion_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
