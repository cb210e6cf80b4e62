/* Each query against a search of every triangle, while its own world's mesh is out of date. */
#include "checks.h"
#include "oracle.h"

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double distance_to_segment(const double p[3], const double a[3], const double b[3])
{
    const double along[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double share = fmin(fmax((dot(p, along) - dot(a, along)) / dot(along, along), 0), 1), gap[3];
    for (int k = 0; k < 3; k++) {
        gap[k] = a[k] + along[k] * share - p[k];
    }
    return sqrt(dot(gap, gap));
}

static bool is_over(const double p[3], double c[3][3], const double normal[3])
{
    bool is_over = true;
    for (int i = 0; i < 3; i++) {
        double part[3][3], part_normal[3];
        for (int k = 0; k < 3; k++) {
            part[0][k] = c[i][k];
            part[1][k] = c[(i + 1) % 3][k];
            part[2][k] = p[k];
        }
        normal_of(part, part_normal);
        is_over &= dot(part_normal, normal) > 0;
    }
    return is_over;
}

static double distance_to_mesh(const kerf_mesh *mesh, const double p[3])
{
    double nearest = INFINITY, c[3][3], normal[3];
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        if (kerf_brush_is_none(mesh->triangles[t].brush)) {
            continue;
        }
        triangle_corners(mesh, t, c);
        normal_of(c, normal);
        if (is_over(p, c, normal)) {
            nearest =
                fmin(nearest, fabs(dot(p, normal) - dot(c[0], normal)) / sqrt(dot(normal, normal)));
        }
        for (int i = 0; i < 3; i++) {
            nearest = fmin(nearest, distance_to_segment(p, c[i], c[(i + 1) % 3]));
        }
    }
    return nearest;
}

static void point_along(const double from[3], const double to[3], double fraction, double at[3])
{
    for (int k = 0; k < 3; k++) {
        at[k] = from[k] + (to[k] - from[k]) * fraction;
    }
}

static kerf_hit first_crossing(const kerf_mesh *mesh, const double from[3], const double to[3])
{
    kerf_hit hit = {.fraction = 1};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        double c[3][3], normal[3], at[3];
        triangle_corners(mesh, t, c);
        normal_of(c, normal);
        double above = dot(from, normal) - dot(c[0], normal),
               fall = dot(from, normal) - dot(to, normal);
        if (above > 0 && above < fall * hit.fraction) {
            point_along(from, to, above / fall, at);
            kerf_triangle source = mesh->triangles[t];
            hit = is_over(at, c, normal) ? (kerf_hit){source.brush, source.side, source.material,
                                                      .fraction = above / fall}
                                         : hit;
        }
    }
    return hit;
}

static bool check_ray(kerf_world *world, const kerf_mesh *mesh, const double from[3],
                      const double to[3])
{
    kerf_hit hit, expected = first_crossing(mesh, from, to);
    assert_ok(kerf_world_cast_ray(world, from, to, &hit));
    assert_near(hit.fraction, expected.fraction, 1e-3);
    assert_int_equal(hit.brush.serial, expected.brush.serial);
    assert_int_equal(hit.side, expected.side);
    assert_int_equal(hit.material, expected.material);
    if (!kerf_brush_is_none(hit.brush)) {
        assert_true(dot(hit.normal, from) > dot(hit.normal, to));
    }
    return !kerf_brush_is_none(hit.brush);
}

/* It stops where it touches, and has touched nothing before. */
static bool check_sweep(kerf_world *world, const kerf_mesh *mesh, const double from[3],
                        const double to[3], double radius)
{
    kerf_hit hit;
    double centre[3];
    assert_ok(kerf_world_sweep_sphere(world, from, to, radius, &hit));
    for (int i = 1; i <= 8; i++) {
        point_along(from, to, hit.fraction * i / 8, centre);
        assert_true(distance_to_mesh(mesh, centre) > radius - 1e-5);
    }
    if (kerf_brush_is_none(hit.brush)) {
        return false;
    }
    assert_near(distance_to_mesh(mesh, hit.point), 0, 1e-5);
    for (int k = 0; k < 3; k++) {
        assert_near(hit.point[k] + hit.normal[k] * radius, centre[k], 1e-5);
    }
    return true;
}

static void queries_answer_for_every_edit(void **state)
{
    (void)state;
    uint32_t rays = 0, sweeps = 0;
    for (uint64_t seed = 0; seed < rounds(32); seed++) {
        oracle *m = oracle_for(6000 + seed, NULL, 2);
        kerf_world *world = m->worlds[0];
        const kerf_mesh *mesh = kerf_world_mesh(m->worlds[1]);
        oracle_populate(m);
        for (int step = 0; step < 16; step++) {
            double from[3], to[3], radius = random_between(&m->seed, 0.01, 0.4);
            oracle_random_point(m, from);
            oracle_random_point(m, to);
            update(m->worlds[1]);
            rays += check_ray(world, mesh, from, to);
            bool is_solid = false;
            int expected = oracle_holds(m, from, ORACLE_MARGIN);
            assert_ok(kerf_world_contains(world, from, &is_solid));
            if (expected >= 0) {
                assert_int_equal(is_solid, expected);
            }
            if (!is_solid && distance_to_mesh(mesh, from) > radius) {
                sweeps += check_sweep(world, mesh, from, to, radius);
            }
            assert_ok(kerf_world_update(world, &(kerf_update_budget){.max_patches = 20}, NULL));
            assert_ok(oracle_edit(m));
        }
        assert_int_equal(solid_of(world).hash, solid_of(m->worlds[1]).hash);
        oracle_destroy(m);
    }
    assert_true(rays > rounds(64));
    assert_true(sweeps > rounds(64));
}

static void seams_between_brushes_do_not_show(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, 0, -1, 0.1, 1, 0));
    put(world, span(KERF_ADD, 0.1, 0, -1, 3, 1, 0));
    bool is_solid = false;
    assert_ok(kerf_world_contains(world, (const double[]){0.1, 0.5, -0.5}, &is_solid));
    assert_true(is_solid);
    kerf_hit hit;
    assert_ok(kerf_world_cast_ray(world, (const double[]){0.1, 0.5, 1},
                                  (const double[]){0.1, 0.5, -3}, &hit));
    assert_near(hit.fraction, 0.25, 1e-12);
    assert_near(hit.normal[2], 1, 0);
    /* A ball rolls over the seam and can rise, but cannot sink. */
    const double resting[3] = {0.05, 0.5, 0.25};
    assert_ok(kerf_world_sweep_sphere(world, resting, (const double[]){2, 0.5, 0.25}, 0.25, &hit));
    assert_true(kerf_brush_is_none(hit.brush));
    assert_ok(kerf_world_sweep_sphere(world, resting, (const double[]){0.05, 0.5, 1}, 0.3, &hit));
    assert_true(kerf_brush_is_none(hit.brush));
    assert_ok(kerf_world_sweep_sphere(world, resting, (const double[]){0.05, 0.5, 0}, 0.3, &hit));
    assert_near(hit.fraction, 0, 0);
    assert_int_equal(kerf_world_cast_ray(world, resting, (const double[]){NAN, 0, 0}, &hit),
                     KERF_NOT_FINITE);
    kerf_world_destroy(world);
}

static void a_ball_slides_on_any_ramp(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        kerf_world *world = new_world();
        put(world, (kerf_brush_desc){.size = {20, 20, 1},
                                     .transform.rotation = {random_between(&seed, -40, 40),
                                                            random_between(&seed, -40, 40)}});
        const double from[3] = {0.3, 0.1, 9}, to[3] = {0.3, 0.1, -9};
        double resting[3];
        kerf_hit drop, slide;
        assert_ok(kerf_world_sweep_sphere(world, from, to, 0.5, &drop));
        point_along(from, to, drop.fraction, resting);
        const double further[3] = {resting[0] + (float)drop.normal[2], resting[1],
                                   resting[2] - (float)drop.normal[0]};
        assert_ok(kerf_world_sweep_sphere(world, resting, further, 0.5, &slide));
        assert_true(drop.fraction < 1);
        assert_true(kerf_brush_is_none(slide.brush));
        kerf_world_destroy(world);
    }
}

static void grazing_or_leaving_is_no_hit(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, -60000, -60000, -1, 60000, 60000, 0));
    put(world, span(KERF_SUBTRACT, -0.005, -0.005, -2, 0.005, 0.005, 1));
    put(world, span(KERF_ADD, 5, 5, 0, 7, 7, 1));
    put(world, span(KERF_ADD, 5, 5, 1, 7, 7, 2));
    kerf_hit down_the_hole, over_it, out_of_the_solid;
    assert_ok(kerf_world_cast_ray(world, (const double[]){0, 0, 1}, (const double[]){0, 0, -2},
                                  &down_the_hole));
    assert_ok(kerf_world_sweep_sphere(world, (const double[]){-1, 0, 0.25},
                                      (const double[]){1, 0, 0.25}, 0.25, &over_it));
    assert_ok(kerf_world_sweep_sphere(world, (const double[]){6.9, 6, 0.5},
                                      (const double[]){6.8, 6, 3}, 0.25, &out_of_the_solid));
    assert_true(kerf_brush_is_none(down_the_hole.brush));
    assert_true(kerf_brush_is_none(over_it.brush));
    assert_true(kerf_brush_is_none(out_of_the_solid.brush));
    kerf_world_destroy(world);
}

static void a_box_finds_the_brushes_that_are_really_in_it(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_brush first = put(world, span(KERF_ADD, -9, -9, -9, 9, 9, 9));
    put(world, span(KERF_ADD, 1, 0, 0, 2, 1, 1)); /* only touches */
    put(world, (kerf_brush_desc){
                   .shape = KERF_SPHERE, .radius = 1, .transform.position = {-0.8, -0.8, -0.8}});
    put(world, span(KERF_INTERSECT, 5, 5, 5, 6, 6, 6));
    kerf_brush last = put(world, span(KERF_SUBTRACT, 0.25, 0.25, 0.25, 0.5, 0.5, 0.5));
    const kerf_brush *found;
    uint32_t count = 0;
    const double low[3] = {0, 0, 0}, high[3] = {1, 1, 1};
    assert_ok(kerf_world_brushes_in(world, low, high, &found, &count));
    assert_int_equal(count, 2);
    assert_int_equal(found[0].serial, first.serial);
    assert_int_equal(found[1].serial, last.serial);
    assert_ok(kerf_world_brushes_in(world, (const double[]){-1e30, -1e30, -1e30},
                                    (const double[]){1e30, 1e30, 1e30}, &found, &count));
    assert_int_equal(count, 5);
    assert_int_equal(kerf_world_brushes_in(world, high, low, &found, &count), KERF_BAD_ARGUMENT);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_answer_for_every_edit),
        cmocka_unit_test(seams_between_brushes_do_not_show),
        cmocka_unit_test(a_ball_slides_on_any_ramp), cmocka_unit_test(grazing_or_leaving_is_no_hit),
        cmocka_unit_test(a_box_finds_the_brushes_that_are_really_in_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
