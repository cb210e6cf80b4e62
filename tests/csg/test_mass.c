/* Mass properties, against the textbook's. */
#include "body_checks.h"

#define TAU 6.283185307179586

static kerf_mass mass_of(kerf_world *world)
{
    kerf_fragments all;
    kerf_mass mass;
    assert_ok(kerf_world_fragments(world, &all));
    assert_ok(kerf_fragments_mass(world, all.list, all.count, &mass));
    return mass;
}

/* `moments` are about the axes of `frame`, whose origin is the centre. */
static void assert_mass(const kerf_mass *mass, double volume, const double moments[3],
                        const kerf_transform *frame, double tolerance)
{
    const kerf_matrix m = kerf_transform_to_matrix(frame);
    assert_near(mass->volume, volume, tolerance * volume);
    for (int j = 0; j < 3; j++) {
        assert_near(mass->center[j], frame->position[j], tolerance);
        for (int k = 0; k < 3; k++) {
            double expected = 0;
            for (int axis = 0; axis < 3; axis++) {
                expected += moments[axis] * m.axes[axis][j] * m.axes[axis][k];
            }
            assert_near(mass->inertia[j][k], expected, tolerance * moments[0]);
        }
    }
}

static void check_box(kerf_transform frame, double tolerance)
{
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){.size = {1, 2, 3}, .transform = frame});
    const kerf_mass mass = mass_of(world);
    assert_mass(&mass, 6, (const double[3]){6 * 13 / 12.0, 6 * 10 / 12.0, 6 * 5 / 12.0}, &frame,
                tolerance);
    kerf_world_destroy(world);
}

/* Floats are 4e-3 apart at 60,000. A turned box is snapped, by about a step of 6e-5. */
static void a_box_is_right_anywhere_and_at_any_angle(void **state)
{
    (void)state;
    check_box((kerf_transform){0}, 1e-14);
    check_box((kerf_transform){.position = {60000.001, -50000.002, 40000.003}}, 1e-10);
    check_box((kerf_transform){{3, 4, 5}, .rotation = {20, 30, 40}}, 2e-4);
    check_box((kerf_transform){{30000, 40000, -50000}, .rotation = {20, 30, 40}}, 3e-4);
}

/* About the axis of a regular prism, I = V r^2 (2 + cos(tau / n)) / 6. */
static void a_cylinder_is_a_regular_prism(void **state)
{
    (void)state;
    for (uint32_t sides = 3; sides < 500; sides *= 5) {
        const kerf_transform frame = {{100, 0, -7}, .rotation = {0, 60, 10}};
        kerf_world *world = new_world();
        put(world, (kerf_brush_desc){.shape = KERF_CYLINDER,
                                     .radius = 2,
                                     .height = 5,
                                     .count = sides,
                                     .transform = frame});
        const double volume = sides * 2 * sin(TAU / sides) * 5;
        const double about_axis = volume * 4 * (2 + cos(TAU / sides)) / 6;
        const double across = about_axis / 2 + volume * 25 / 12;
        const kerf_mass mass = mass_of(world);
        assert_mass(&mass, volume, (const double[3]){across, across, about_axis}, &frame, 1e-4);
        kerf_world_destroy(world);
    }
}

/* A cube of side 4, less one of side 2 at its corner, by the parallel axis theorem. */
static void fragments_add_up_about_their_common_centre(void **state)
{
    (void)state;
    const double far = 50000, offset = -1.0 / 7;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, far - 2, -2, -2, far + 2, 2, 2));
    put(world, span(KERF_SUBTRACT, far, 0, 0, far + 2, 2, 2));
    const kerf_mass mass = mass_of(world);
    const double moment = 64 * 16 / 6.0 - (8 * 4 / 6.0 + 8 * 2) - 56 * 2 * offset * offset;
    assert_near(mass.volume, 56, 1e-12);
    for (int j = 0; j < 3; j++) {
        assert_near(mass.center[j], offset + (j == 0 ? far : 0), 1e-10);
        for (int k = 0; k < 3; k++) {
            assert_near(mass.inertia[j][k], j == k ? moment : 8 + 56 * offset * offset, 1e-11);
        }
    }
    kerf_world_destroy(world);
}

/* The group's lattice carries the very same solid, so the tensor only turns with it. */
static void a_body_of_a_turned_group_has_the_turned_tensor(void **state)
{
    (void)state;
    const kerf_transform frame = {{-20, 9, 4}, .rotation = {15, 25, 70}};
    kerf_world *world = new_world();
    const kerf_brush tube = put(world, (kerf_brush_desc){.shape = KERF_GROUP, .transform = frame});
    put_in(world, tube, (kerf_brush_desc){.size = {2, 2, 6}});
    put_in(world, tube, (kerf_brush_desc){KERF_SUBTRACT, .size = {1, 1, 7}});
    kerf_body *body;
    assert_ok(kerf_brush_take(world, tube, &body));
    const double across = (24 * 40 - 6 * 37) / 12.0, along = (24 * 8 - 6 * 2) / 12.0;
    assert_mass(&body->mass, 18, (const double[3]){across, across, along}, &frame, 1e-4);
    kerf_body_destroy(body);
    kerf_world_destroy(world);
}

static void nothing_has_no_mass(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_mass mass = mass_of(world);
    assert_memory_equal(&mass, &(kerf_mass){0}, sizeof mass);
    assert_int_equal(kerf_fragments_mass(world, NULL, 1, &mass), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_fragments_mass(world, NULL, 0, NULL), KERF_BAD_ARGUMENT);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_right_anywhere_and_at_any_angle),
        cmocka_unit_test(a_cylinder_is_a_regular_prism),
        cmocka_unit_test(fragments_add_up_about_their_common_centre),
        cmocka_unit_test(a_body_of_a_turned_group_has_the_turned_tensor),
        cmocka_unit_test(nothing_has_no_mass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
