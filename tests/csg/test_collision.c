/* Sweeps, overlaps and nearest points: against brute force on random scenes whose meshes are out of
 * date, and against answers that were worked out by hand. */
#include "base/vector.h"
#include "brute_force.h"
#include "checks.h"
#include "oracle.h"

#include <string.h>

#define TOLERANCE 2e-5

/* ---- Random scenes ---- */

typedef struct trial {
    const kerf_world *world;
    const kerf_mesh *mesh; /* of a twin that is up to date */
    soup triangles;        /* of that mesh */
    uint32_t hits[3], misses, shallow, buried;
} trial;

static kerf_query_shape moved(kerf_query_shape shape, const double direction[3], double distance)
{
    for (int k = 0; k < 3; k++) {
        shape.position[k] += direction[k] * distance;
    }
    return shape;
}

static bool is_clear(const trial *t, const kerf_query_shape *shape, double margin)
{
    /* The winding number goes wrong exactly under an edge, where a freed shape's centre can be. */
    const kerf_query_shape nudged = moved(*shape, (const double[3]){0.83, 0.47, 0}, 1e-3);
    return !meets_triangles(&t->triangles, shape, shape->position, margin) &&
           !mesh_holds(t->mesh, nudged.position);
}

/* It has met nothing on the way, it touches where it stops, and it then may not go on inwards. */
static void check_sweep(trial *t, const kerf_query_shape *shape, const double to[3])
{
    kerf_hit hit, again;
    double along[3];
    assert_ok(kerf_world_sweep(t->world, shape, to, &hit));
    subtract3(along, to, shape->position);
    const kerf_query_shape stopped = moved(*shape, along, hit.fraction);
    assert_false(meets_triangles(&t->triangles, shape, stopped.position, -TOLERANCE));
    if (kerf_brush_is_none(hit.brush)) {
        assert_near(hit.fraction, 1, 0);
        t->misses++;
        return;
    }
    t->hits[shape->kind]++;
    assert_near(distance_to_triangles(&t->triangles, hit.point), 0, TOLERANCE);
    assert_near(length3(hit.normal), 1, 1e-12);
    assert_true(dot3(hit.normal, along) < 0);
    double point[1][3][3];
    for (int i = 0; i < 3; i++) {
        memcpy(point[0][i], hit.point, sizeof hit.point);
    }
    const soup contact = {point, 1, 1};
    const kerf_query_shape backed = moved(stopped, hit.normal, 4 * TOLERANCE);
    assert_true(meets_triangles(&contact, &stopped, stopped.position, TOLERANCE));
    assert_false(meets_triangles(&contact, &backed, backed.position, TOLERANCE));
    assert_ok(
        kerf_world_sweep(t->world, &stopped, moved(stopped, hit.normal, -1).position, &again));
    assert_near(again.fraction, 0, TOLERANCE);
}

/* Its move frees it, and leaves it touching. */
static void check_overlap(trial *t, const kerf_query_shape *shape)
{
    kerf_overlap overlap, after;
    assert_ok(kerf_world_overlap(t->world, shape, &overlap));
    const kerf_query_shape freed = moved(*shape, overlap.direction, overlap.depth);
    assert_true(is_clear(t, &freed, -TOLERANCE));
    if (!overlap.is_overlapping) {
        assert_near(overlap.depth, 0, 0);
        return;
    }
    const bool is_buried = mesh_holds(t->mesh, shape->position);
    t->buried += is_buried;
    t->shallow += !is_buried;
    assert_true(is_buried || meets_triangles(&t->triangles, shape, shape->position, TOLERANCE));
    assert_near(length3(overlap.direction), 1, 1e-12);
    assert_true(meets_triangles(&t->triangles, &freed, freed.position, TOLERANCE));
    assert_ok(kerf_world_overlap(t->world, &freed, &after));
    assert_false(after.is_overlapping);
}

static void check_nearest(const trial *t, const double point[3], double max_distance)
{
    kerf_nearest_point nearest;
    assert_ok(kerf_world_nearest(t->world, point, max_distance, &nearest));
    const bool is_solid = mesh_holds(t->mesh, point);
    const double expected = distance_to_triangles(&t->triangles, point);
    if (kerf_brush_is_none(nearest.brush)) {
        assert_true(expected >= max_distance - TOLERANCE);
        return;
    }
    assert_true(fabs(nearest.distance) <= max_distance);
    assert_near(nearest.distance, is_solid ? -expected : expected, TOLERANCE);
    assert_near(distance_to_triangles(&t->triangles, nearest.point), 0, TOLERANCE);
    for (int k = 0; k < 3; k++) {
        assert_near(nearest.point[k] + nearest.direction[k] * nearest.distance, point[k], 1e-4);
    }
}

static void queries_agree_with_brute_force(void **state)
{
    (void)state;
    trial t = {0};
    const uint32_t shapes = test_share() < 0.25 ? 2 : 8;
    const uint64_t enough = rounds(30) * shapes / 8;
    for (uint64_t seed = 0; seed < rounds(30); seed++) {
        oracle *m = oracle_for(18000 + seed, NULL, 2);
        t.world = m->worlds[0];
        t.mesh = kerf_world_mesh(m->worlds[1]);
        oracle_populate(m);
        for (int step = 0; step < 8; step++) {
            update(m->worlds[1]);
            gather_triangles(&t.triangles, t.mesh, (const double[3]){0}, INFINITY);
            for (uint32_t i = 0; i < shapes; i++) {
                kerf_query_shape shape = random_query_shape(&m->seed, 0.02, 0.4);
                double to[3];
                oracle_random_point(m, shape.position);
                oracle_random_point(m, to);
                check_nearest(&t, to, i % 2 ? INFINITY : 0.5);
                check_overlap(&t, &shape);
                if (is_clear(&t, &shape, TOLERANCE)) {
                    check_sweep(&t, &shape, to);
                }
            }
            const kerf_update_budget budget = {.max_patches = step % 2 ? 20 : 0};
            assert_ok(step % 4 == 3 ? oracle_edit(m) : KERF_OK);
            assert_ok(step % 4 != 2 ? oracle_edit(m) : KERF_OK);
            assert_ok(kerf_world_update(m->worlds[0], &budget, NULL));
            assert_ok(step % 4 == 0 ? oracle_edit(m) : KERF_OK);
        }
        oracle_destroy(m);
    }
    for (int kind = 0; kind < 3; kind++) {
        assert_true(t.hits[kind] > enough);
    }
    assert_true(t.misses > enough);
    assert_true(t.shallow > enough);
    assert_true(t.buried > enough);
    soup_release(&t.triangles);
}

typedef struct answers {
    kerf_hit hit;
    kerf_overlap overlap;
    kerf_nearest_point nearest;
} answers;

static void assert_same_vector(const double a[3], const double b[3])
{
    for (int k = 0; k < 3; k++) {
        assert_near(a[k], b[k], 0);
    }
}

/* One world has its index built brush by brush, and the other all at once. Positions are often on
 * the scene's own grid, so that there are ties. */
static void updated_worlds_answer_alike_whatever_their_history(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < share_of(15, 3); seed++) {
        oracle *m = oracle_for(18500 + seed, NULL, 2);
        oracle_populate(m);
        for (int step = 0; step < 10; step++) {
            assert_ok(oracle_edit(m));
            update(m->worlds[0]);
        }
        update(m->worlds[1]);
        for (int i = 0; i < 40; i++) {
            kerf_query_shape shape = random_query_shape(&m->seed, 0.25, i % 2 ? 0.25 : 0.5);
            double to[3];
            answers a[2];
            oracle_random_point(m, shape.position);
            oracle_random_point(m, to);
            for (int k = 0; k < 3 && i % 2; k++) {
                shape.position[k] = round(2 * shape.position[k]) / 2;
                to[k] = k == i % 3 ? to[k] : shape.position[k];
            }
            for (int w = 0; w < 2; w++) {
                assert_ok(kerf_world_sweep(m->worlds[w], &shape, to, &a[w].hit));
                assert_ok(kerf_world_overlap(m->worlds[w], &shape, &a[w].overlap));
                assert_ok(kerf_world_nearest(m->worlds[w], shape.position, 9, &a[w].nearest));
            }
            assert_near(a[0].hit.fraction, a[1].hit.fraction, 0);
            assert_same_vector(a[0].hit.point, a[1].hit.point);
            assert_same_vector(a[0].hit.normal, a[1].hit.normal);
            assert_near(a[0].overlap.depth, a[1].overlap.depth, 0);
            assert_same_vector(a[0].overlap.direction, a[1].overlap.direction);
            assert_same_vector(a[0].nearest.point, a[1].nearest.point);
        }
        oracle_destroy(m);
    }
}

/* ---- By hand ---- */

static kerf_query_shape upright(double x, double y, double z)
{
    return (kerf_query_shape){KERF_QUERY_CAPSULE, {x, y, z}, 0.5, .ends = {{0, 0, -1}, {0, 0, 1}}};
}

static kerf_query_shape cube(double x, double y, double z)
{
    return (kerf_query_shape){KERF_QUERY_BOX, {x, y, z}, .size = {1, 1, 1}};
}

static kerf_hit swept_to(const kerf_world *world, kerf_query_shape shape, double x, double y,
                         double z)
{
    kerf_hit hit;
    assert_ok(kerf_world_sweep(world, &shape, (const double[3]){x, y, z}, &hit));
    return hit;
}

static void assert_vector(const double actual[3], double x, double y, double z)
{
    assert_near(actual[0], x, 1e-6);
    assert_near(actual[1], y, 1e-6);
    assert_near(actual[2], z, 1e-6);
}

static void each_feature_of_a_shape_can_touch_first(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, -2, -0.125, 4, 2, 0.125));
    /* A cap on a face, the side on an edge, the side on a corner, and a cap on an edge. */
    assert_near(swept_to(world, upright(2, 0, 5), 2, 0, 0).fraction, 3.375 / 5, 1e-9);
    assert_near(swept_to(world, upright(-2, 0, 0.5), 0, 0, 0.5).fraction, 0.75, 1e-9);
    const kerf_hit corner = swept_to(world, upright(-2, 2.3, 0.5), 0, 2.3, 0.5);
    assert_near(corner.fraction, 0.8, 1e-8);
    assert_vector(corner.normal, -0.8, 0.6, 0);
    const kerf_hit rim = swept_to(world, upright(-0.3, 0, 5), -0.3, 0, 0);
    assert_vector(rim.point, 0, 0, 0.125);
    assert_vector(rim.normal, -0.6, 0, 0.8);
    /* A box's face on the slab's rim, its edge on a face, and its edge across an edge. */
    assert_near(swept_to(world, cube(-0.4, 0, 2), -0.4, 0, 0).fraction, 1.375 / 2, 1e-9);
    kerf_query_shape turned = cube(2, 0, 2);
    turned.rotation[0] = 45;
    assert_near(swept_to(world, turned, 2, 0, 0).fraction, (1.875 - sqrt(0.5)) / 2, 1e-9);
    turned.position[0] = -0.25;
    const kerf_hit crossing = swept_to(world, turned, -0.25, 0, 0);
    assert_near(crossing.fraction, (1.875 - sqrt(0.5)) / 2, 1e-9);
    assert_vector(crossing.normal, 0, 0, 1);
    kerf_world_destroy(world);
}

/* The floor is in a turned group, has a seam and a pit, and has enough holes to be tiled. */
static void nothing_catches_on_a_seam_or_a_flush_rim(void **state)
{
    (void)state;
    uint64_t seed = 18;
    for (int i = 0; i < 40; i++) {
        kerf_transform turn = {.position = {30, -20, 10}};
        for (int k = 0; k < 3; k++) {
            turn.rotation[k] = i > 0 ? random_between(&seed, -180, 180) : 0;
        }
        const kerf_matrix frame = kerf_transform_to_matrix(&turn);
        kerf_world *world = new_world();
        const kerf_brush group =
            put(world, (kerf_brush_desc){.shape = KERF_GROUP, .transform = turn});
        put_in(world, group, span(KERF_ADD, -9, -9, -1, 0.1, 9, 0));
        put_in(world, group, span(KERF_ADD, 0.1, -9, -1, 9, 9, 0));
        for (int hole = 0; hole < 30; hole++) {
            const double x = hole * 0.25 - 7;
            put_in(world, group, span(KERF_SUBTRACT, x, -0.1, -0.5, x + 0.1, 0.1, 1));
        }
        update(world);
        for (int kind = 0; kind < 3; kind++) {
            kerf_query_shape shape = {(kerf_query_kind)kind, .radius = 0.5, .size = {1, 1, 1}};
            for (int k = 0; k < 3; k++) {
                shape.position[k] = turn.position[k] + 5 * frame.axes[0][k] + 2 * frame.axes[2][k];
                shape.ends[1][k] = frame.axes[i % 3][k];
                shape.rotation[k] = turn.rotation[k];
            }
            kerf_hit drop, slide;
            kerf_overlap resting;
            assert_ok(
                kerf_world_sweep(world, &shape, moved(shape, frame.axes[2], -2).position, &drop));
            assert_near(drop.fraction, 0.75, 1e-3);
            shape = moved(shape, frame.axes[2], -2 * drop.fraction);
            assert_ok(kerf_world_overlap(world, &shape, &resting));
            assert_false(resting.is_overlapping);
            const kerf_query_shape slid = moved(moved(shape, frame.axes[0], -13), drop.normal,
                                                13 * dot3(frame.axes[0], drop.normal));
            assert_ok(kerf_world_sweep(world, &shape, slid.position, &slide));
            assert_true(kerf_brush_is_none(slide.brush));
        }
        kerf_world_destroy(world);
    }
}

static void assert_escape(const kerf_world *world, kerf_query_shape shape, double x, double y,
                          double z)
{
    kerf_overlap overlap;
    assert_ok(kerf_world_overlap(world, &shape, &overlap));
    assert_int_equal(overlap.is_overlapping, x != 0 || y != 0 || z != 0);
    assert_vector(moved((kerf_query_shape){0}, overlap.direction, overlap.depth).position, x, y, z);
}

static void an_overlap_gives_the_shortest_way_out(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, -50, -50, -50, 50, 50, 50));
    put(world, span(KERF_SUBTRACT, 0, 0, 0, 10, 10, 4));
    put(world, span(KERF_SUBTRACT, 10, 4, 0, 20, 4.5, 4));
    assert_escape(world, upright(5, 5, 1.5), 0, 0, 0);
    assert_escape(world, upright(5, 5, 1.25), 0, 0, 0.25);
    assert_escape(world, upright(0.4, 5, 1.25), 0.1, 0, 0.25);
    assert_escape(world, cube(0.4, 0.3, 0.2), 0.1, 0.2, 0.3);
    assert_escape(world, cube(5, 5, -7), 0, 0, 7.5);
    assert_escape(world, cube(-3, -4, 2), 3.5, 4.5, 0);
    assert_escape(world, cube(12, 4.25, 2), -2.5, 0, 0); /* from a slot that is too narrow */
    kerf_nearest_point nearest;
    assert_ok(kerf_world_nearest(world, (const double[3]){-3, -4, 2}, 6, &nearest));
    assert_near(nearest.distance, -5, 1e-9);
    assert_vector(nearest.direction, 0.6, 0.8, 0);
    assert_ok(kerf_world_nearest(world, (const double[3]){5, 5, 0}, 0, &nearest));
    assert_vector(nearest.direction, 0, 0, 1);
    assert_ok(kerf_world_nearest(world, (const double[3]){5, 5, 2}, 1.9, &nearest));
    assert_true(kerf_brush_is_none(nearest.brush));
    kerf_world_destroy(world);
}

static void a_sheet_is_an_obstacle_from_its_front(void **state)
{
    (void)state;
    soup banner = {0};
    soup_add(&banner, (const double[3]){-9, -9, 0}, (const double[3]){9, -9, 0},
             (const double[3]){0, 9, 0});
    kerf_model *model = model_of(&banner);
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){KERF_ADD, KERF_MODEL, .model = model});
    for (int pass = 0; pass < 2; pass++) {
        kerf_nearest_point nearest;
        assert_near(swept_to(world, upright(0, 0, 3), 0, 0, -3).fraction, 0.25, 1e-9);
        assert_near(swept_to(world, cube(0, 0, -3), 0, 0, 3).fraction, 1, 0);
        assert_escape(world, cube(0, 0, 0.25), 0, 0, 0.25);
        assert_escape(world, cube(0, 0, -0.25), 0, 0, 0);
        assert_ok(kerf_world_nearest(world, (const double[3]){0, 0, -2}, 3, &nearest));
        assert_near(nearest.distance, 2, 1e-9);
        assert_vector(nearest.direction, 0, 0, -1);
        update(world);
    }
    kerf_world_destroy(world);
    kerf_model_destroy(model);
    soup_release(&banner);
}

static void bad_arguments_give_a_status(void **state)
{
    (void)state;
    const struct {
        kerf_query_shape shape;
        kerf_status status;
    } cases[] = {{{KERF_QUERY_SPHERE, .radius = 0}, KERF_BAD_ARGUMENT},
                 {{KERF_QUERY_CAPSULE, .radius = -1}, KERF_BAD_ARGUMENT},
                 {{KERF_QUERY_BOX, .size = {1, 0, 1}}, KERF_BAD_ARGUMENT},
                 {{(kerf_query_kind)3, .radius = 1}, KERF_BAD_ARGUMENT},
                 {{KERF_QUERY_SPHERE, {0, NAN, 0}, .radius = 1}, KERF_NOT_FINITE},
                 {{KERF_QUERY_SPHERE, .radius = INFINITY}, KERF_NOT_FINITE},
                 {{KERF_QUERY_CAPSULE, .radius = 1, .ends[1][2] = NAN}, KERF_NOT_FINITE},
                 {{KERF_QUERY_BOX, .size = {1, 1, NAN}}, KERF_NOT_FINITE},
                 {{KERF_QUERY_BOX, .size = {1, 1, 1}, .rotation[1] = NAN}, KERF_NOT_FINITE},
                 {{KERF_QUERY_SPHERE, {1e300}, .radius = 1}, KERF_OUT_OF_RANGE},
                 {{KERF_QUERY_CAPSULE, .radius = 1, .ends[0][0] = 1e300}, KERF_OUT_OF_RANGE},
                 {{KERF_QUERY_BOX, .size = {1, 1, 1e300}}, KERF_OUT_OF_RANGE},
                 {{KERF_QUERY_CAPSULE, .radius = 1}, KERF_OK},
                 {{KERF_QUERY_SPHERE, .radius = 1e-300}, KERF_OK},
                 {{KERF_QUERY_BOX, .size = {1e6, 1e6, 1e-300}}, KERF_OK}};
    kerf_world *world = new_world();
    const kerf_world *worlds[2] = {world, NULL};
    const double to[3] = {1, 2, 3}, nowhere[3] = {NAN, 0, 0};
    kerf_hit hit;
    kerf_overlap overlap;
    kerf_nearest_point nearest;
    kerf_character_move move;
    assert_ok(kerf_world_nearest(world, to, INFINITY, &nearest));
    assert_true(kerf_brush_is_none(nearest.brush));
    put(world, span(KERF_ADD, -1, -1, -1, 1, 1, 1));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const kerf_query_shape *shape = &cases[i].shape;
        assert_int_equal(kerf_world_sweep(world, shape, to, &hit), cases[i].status);
        assert_int_equal(kerf_world_overlap(world, shape, &overlap), cases[i].status);
        assert_int_equal(kerf_move_character(worlds, 1, shape, to, NULL, &move), cases[i].status);
    }
    const kerf_query_shape good = cube(0, 0, 5);
    assert_int_equal(kerf_world_sweep(world, NULL, to, &hit), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_sweep(world, &good, nowhere, &hit), KERF_NOT_FINITE);
    assert_int_equal(kerf_world_overlap(world, &good, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_nearest(world, to, -1, &nearest), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_world_nearest(world, to, NAN, &nearest), KERF_NOT_FINITE);
    assert_int_equal(kerf_move_character(worlds, 2, &good, to, NULL, &move), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_move_character(worlds, 1, &good, to, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_move_character(worlds, 1, &good, nowhere, NULL, &move), KERF_NOT_FINITE);
    const kerf_character_options sheer = {.max_slope = 90};
    assert_int_equal(kerf_move_character(worlds, 1, &good, to, &sheer, &move), KERF_BAD_ARGUMENT);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force),
        cmocka_unit_test(updated_worlds_answer_alike_whatever_their_history),
        cmocka_unit_test(each_feature_of_a_shape_can_touch_first),
        cmocka_unit_test(nothing_catches_on_a_seam_or_a_flush_rim),
        cmocka_unit_test(an_overlap_gives_the_shortest_way_out),
        cmocka_unit_test(a_sheet_is_an_obstacle_from_its_front),
        cmocka_unit_test(bad_arguments_give_a_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
