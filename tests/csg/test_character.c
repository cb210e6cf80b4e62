/* A character on stairs, slopes and walls. It walks along +x, with its position at its feet. */
#include "checks.h"

#include <kerf/query.h>

#include <string.h>

#define SKIN 0.01
#define RADIUS 0.3

typedef struct walker {
    kerf_world *world;
    kerf_query_shape shape;
    double feet; /* below the shape's position, with the skin */
    kerf_character_options options;
    kerf_character_move last;
    int airborne; /* moves that did not end on the ground */
} walker;

/* On a floor at height 0. */
static walker walker_of(kerf_query_kind kind)
{
    walker w = {
        new_world(),
        {kind, .radius = RADIUS, .ends = {{0, 0, RADIUS}, {0, 0, 1.5}}, .size = {0.6, 0.6, 1.8}},
        SKIN + (kind == KERF_QUERY_BOX      ? 0.9
                : kind == KERF_QUERY_SPHERE ? RADIUS
                                            : 0),
        .options = {.skin = SKIN, .step_height = 0.4, .snap_distance = 0.4}};
    w.shape.position[2] = w.feet;
    put(w.world, span(KERF_ADD, -20, -20, -1, 20, 20, 0));
    return w;
}

static double height_of(const walker *w)
{
    return w->shape.position[2] - w->feet;
}

static void walk(walker *w, int moves, double x, double y, double z)
{
    const kerf_world *world = w->world;
    update(w->world);
    for (int i = 0; i < moves; i++) {
        assert_ok(kerf_move_character(&world, 1, &w->shape, (const double[3]){x, y, z}, &w->options,
                                      &w->last));
        assert_false(w->last.was_overlapping);
        memcpy(w->shape.position, w->last.position, sizeof w->last.position);
        w->airborne += !w->last.is_grounded;
    }
}

static void it_climbs_stairs_and_stays_on_them_going_down(void **state)
{
    (void)state;
    static const double speeds[3] = {0.004, 0.05, 0.25};
    for (int i = 0; i < 18; i++) {
        walker w = walker_of((kerf_query_kind)(i % 3));
        const double speed = speeds[i / 3 % 3], riser = i < 9 ? 0.18 : 0.39;
        for (int step = 0; step < 6; step++) {
            put(w.world, span(KERF_ADD, 1 + 0.35 * step, -9, 0, 9, 9, riser * (step + 1)));
        }
        walk(&w, (int)(5 / speed), speed, speed / 4, -0.01);
        assert_near(height_of(&w), 6 * riser, 1e-4);
        assert_near(w.shape.position[0], 5, 0.01);
        assert_near(w.last.ground.normal[2], 1, 0);
        walk(&w, (int)(5 / speed), -speed, 0, -0.01);
        assert_near(height_of(&w), 0, 1e-6);
        assert_int_equal(w.airborne, 0);
        kerf_world_destroy(w.world);
    }
}

static void a_high_step_or_a_low_lintel_stops_it(void **state)
{
    (void)state;
    for (int i = 0; i < 9; i++) {
        walker w = walker_of((kerf_query_kind)(i % 3));
        put(w.world, span(KERF_ADD, 1, -9, 0, 9, 9, i < 3 ? 0.42 : 0.35));
        if (i >= 6) {
            put(w.world, span(KERF_ADD, 0, -9, i % 3 == KERF_QUERY_SPHERE ? 0.7 : 1.9, 9, 9, 3));
        } else if (i >= 3) {
            w.options.step_height = 0;
        }
        walk(&w, 60, 0.05, 0, -0.01);
        assert_true(w.shape.position[0] < 1);
        assert_true(height_of(&w) < 0.1);
        assert_true(w.last.hit_wall);
        assert_int_equal(w.airborne, 0);
        kerf_world_destroy(w.world);
    }
}

/* It starts at x = 1. */
static void put_ramp(kerf_world *world, double degrees)
{
    const kerf_brush group =
        put(world,
            (kerf_brush_desc){.shape = KERF_GROUP,
                              .transform = {.position = {1, 0, 0}, .rotation = {0, -degrees, 0}}});
    put_in(world, group, span(KERF_ADD, -1, -9, -1, 15, 9, 0));
}

static void it_stands_on_a_gentle_slope_and_slides_off_a_steep_one(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++) {
        walker w = walker_of((kerf_query_kind)(i % 3));
        const double degrees = (const double[]){10, 45, 50, 50}[i / 3];
        w.options.max_slope = i >= 9 ? 55 : 0;
        put_ramp(w.world, degrees);
        walk(&w, 80, 0.05, 0.02, -0.01);
        assert_int_equal(w.airborne, 0);
        assert_near(w.shape.position[1], 1.6, 0.01);
        if (i / 3 != 2) {
            const double x = w.shape.position[0];
            assert_near(x, 4, 0.01);
            assert_near(w.last.ground.normal[2], cos(degrees * acos(-1) / 180), 1e-4);
            walk(&w, 20, 0, 0, -0.1);
            assert_near(w.shape.position[0], x, 0);
            walk(&w, 80, -0.05, 0, 0);
            assert_int_equal(w.airborne, 0);
        } else {
            assert_near(height_of(&w), 0, 1e-4);
            w.shape.position[0] = 3;
            w.shape.position[2] = 5;
            walk(&w, 120, 0, 0, -0.1);
            assert_true(w.airborne > 40);
            assert_true(w.shape.position[0] < 1);
        }
        assert_near(height_of(&w), 0, 1e-4);
        kerf_world_destroy(w.world);
    }
}

static void it_slides_along_a_wall_into_a_corner(void **state)
{
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        walker w = walker_of((kerf_query_kind)kind);
        for (int panel = -2; panel < 8; panel++) {
            put(w.world, span(KERF_ADD, 1, panel * 0.7, 0, 2, (panel + 1) * 0.7, 3));
        }
        put(w.world, span(KERF_ADD, -9, 5, 0, 2, 6, 3));
        walk(&w, 40, 0.1, 0.1, -0.01);
        assert_near(w.shape.position[0], 1 - RADIUS - SKIN, 1e-3);
        assert_near(w.shape.position[1], 4, 1e-6);
        walk(&w, 40, 0.1, 0.1, -0.01);
        assert_near(w.shape.position[1], 5 - RADIUS - SKIN, 1e-3);
        assert_int_equal(w.airborne, 0);
        kerf_world_destroy(w.world);
    }
}

static void it_jumps_falls_and_lands(void **state)
{
    (void)state;
    walker w = walker_of(KERF_QUERY_CAPSULE);
    put(w.world, span(KERF_ADD, -1, -1, 2.5, 1, 1, 3));
    put(w.world, span(KERF_SUBTRACT, 3, -9, -0.8, 9, 9, 1));
    walk(&w, 1, 0, 0, 0.1);
    assert_false(w.last.is_grounded);
    walk(&w, 1, 0, 0, -0.01); /* it is not snapped down in the middle of a jump */
    assert_near(height_of(&w), 0.09, 1e-9);
    walk(&w, 1, 0, 0, 5);
    assert_true(w.last.hit_ceiling);
    assert_near(height_of(&w), 2.5 - 1.8 - 2 * SKIN, 1e-9);
    walk(&w, 1, 0, 0, -100);
    assert_true(w.last.is_grounded);
    walk(&w, 1, 5, 0, 0); /* nor into a pit that is deeper than the snap */
    assert_false(w.last.is_grounded);
    assert_near(height_of(&w), 0, 1e-9);
    kerf_world_destroy(w.world);
}

static void it_can_stand_between_two_steep_faces(void **state)
{
    (void)state;
    walker w = walker_of(KERF_QUERY_CAPSULE);
    put(w.world, span(KERF_ADD, -9, -9, 0, 9, 9, 5));
    put(w.world, (kerf_brush_desc){KERF_SUBTRACT, .size = {4, 9, 4},
                                   .transform = {.position = {0, 0, 5}, .rotation = {0, 45, 0}}});
    w.options.max_slope = 30;
    w.shape.position[0] = 1;
    w.shape.position[2] = 6;
    walk(&w, 100, 0, 0, -0.1);
    assert_true(w.last.is_grounded);
    assert_near(w.shape.position[0], 0, 1e-3);
    kerf_world_destroy(w.world);
}

static void it_gets_out_of_two_worlds_with_any_way_up(void **state)
{
    (void)state;
    kerf_world *level = new_world(), *door = new_world();
    put(level, span(KERF_ADD, 0, -9, -9, 1, 9, 9));
    const kerf_brush lift = put(door, span(KERF_ADD, -9, -1, -9, 0, 0, 9));
    const kerf_world *worlds[2] = {level, door};
    const kerf_query_shape ball = {KERF_QUERY_SPHERE, {-0.5, -0.25, 0}, .radius = 1};
    kerf_character_move move;
    assert_ok(kerf_move_character(worlds, 2, &ball, (const double[3]){0, -1, 2},
                                  &(kerf_character_options){.up = {0, 3, 0}}, &move));
    assert_true(move.was_overlapping);
    assert_near(move.position[0], -33.0 / 32, 1e-9);
    assert_near(move.position[1], 33.0 / 32, 1e-9);
    assert_near(move.position[2], 2, 1e-9);
    assert_true(move.is_grounded);
    assert_int_equal(move.ground_world, 1);
    assert_int_equal(move.ground.brush.serial, lift.serial);
    kerf_world_destroy(level);
    kerf_world_destroy(door);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_climbs_stairs_and_stays_on_them_going_down),
        cmocka_unit_test(a_high_step_or_a_low_lintel_stops_it),
        cmocka_unit_test(it_stands_on_a_gentle_slope_and_slides_off_a_steep_one),
        cmocka_unit_test(it_slides_along_a_wall_into_a_corner),
        cmocka_unit_test(it_jumps_falls_and_lands),
        cmocka_unit_test(it_can_stand_between_two_steep_faces),
        cmocka_unit_test(it_gets_out_of_two_worlds_with_any_way_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
