/* One brush alone: its polyhedron against its mesh, and its transform against its matrix. */
#include "checks.h"

#include "base/vector.h"

enum { TRIALS = 200 };

static kerf_transform any_transform(uint64_t *seed)
{
    kerf_transform transform = {0};
    for (int k = 0; k < 3; k++) {
        transform.position[k] = random_between(seed, -50, 50);
        transform.rotation[k] =
            random_below(seed, 2) ? 90.0 * random_below(seed, 4) : random_between(seed, -180, 180);
        transform.scale[k] = random_between(seed, 0.5, 3) * (random_below(seed, 4) ? 1 : -1);
    }
    return transform;
}

/* By the divergence theorem, which gives the right sign only if every loop runs anticlockwise. */
static double enclosed_volume(const kerf_polyhedron *solid)
{
    double volume = 0;
    for (uint32_t side = 0; side < solid->side_count; side++) {
        const uint32_t *loop = &solid->loops[solid->faces[side].first];
        assert_near(length3(solid->planes[side]), 1, 1e-12);
        for (uint32_t i = 0; i < solid->faces[side].count; i++) {
            const double *corner = solid->corners[loop[i]];
            double across[3];
            cross3(across, corner, solid->corners[loop[(i + 1) % solid->faces[side].count]]);
            volume += dot3(solid->corners[loop[0]], across) / 6;
            assert_near(dot3(solid->planes[side], corner), solid->planes[side][3], 1e-7);
        }
    }
    return volume;
}

static void a_polyhedron_is_the_solid_that_a_world_makes(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 1; trial < TRIALS; trial++) {
        const kerf_brush_desc desc = {.shape = (kerf_shape)(trial % (KERF_SPHERE + 1)),
                                      .size = {1, 2, 3},
                                      .radius = 2,
                                      .height = 3,
                                      .count = 3 + random_below(&seed, 9),
                                      .transform = any_transform(&seed)};
        kerf_polyhedron *solid;
        kerf_world *world = new_world();
        put(world, desc);
        assert_ok(kerf_polyhedron_create(NULL, &desc, &solid));
        assert_near(enclosed_volume(solid), solid_of(world).volume, 1e-2);
        kerf_polyhedron_destroy(solid);
        kerf_world_destroy(world);
    }
}

static void a_polyhedron_that_cannot_be_made_is_refused_and_leaks_nothing(void **state)
{
    (void)state;
    counting_heap heap = {0};
    const kerf_world_options options = {.allocator = counting_allocator(&heap)};
    const kerf_brush_desc open = {
        .shape = KERF_PLANES, .values = (const double[]){1, 0, 0, 1}, .count = 1};
    kerf_polyhedron *solid = NULL;
    assert_int_equal(kerf_polyhedron_create(&options, &open, &solid), KERF_OPEN_BRUSH);
    assert_int_equal(kerf_polyhedron_create(&options, &(kerf_brush_desc){0}, &solid),
                     KERF_EMPTY_BRUSH);
    assert_int_equal(
        kerf_polyhedron_create(&options, &(kerf_brush_desc){.shape = KERF_GROUP}, &solid),
        KERF_BAD_ARGUMENT);
    assert_null(kerf_shape_describe((kerf_shape)KERF_SHAPE_COUNT).name);
    for (size_t request = 1; !solid; request++) {
        assert_int_equal(heap.bytes, 0);
        heap.failing_request = heap.requests + request;
        kerf_status status = kerf_polyhedron_create(
            &options, &(kerf_brush_desc){.shape = KERF_CONE, .radius = 1, .height = 1}, &solid);
        assert_int_equal(status, solid ? KERF_OK : KERF_NO_MEMORY);
    }
    assert_int_equal(solid->side_count, KERF_DEFAULT_SIDES + 1);
    kerf_polyhedron_destroy(solid);
    assert_int_equal(heap.bytes, 0);
}

static void a_matrix_gives_back_a_transform_that_has_it(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 2; trial < TRIALS; trial++) {
        const kerf_transform given = any_transform(&seed);
        const kerf_matrix matrix = kerf_transform_to_matrix(&given);
        kerf_transform found = {0};
        assert_ok(kerf_transform_from_matrix(&matrix, &found));
        const kerf_matrix again = kerf_transform_to_matrix(&found);
        for (int i = 0; i < 9; i++) {
            assert_near(again.axes[i / 3][i % 3], matrix.axes[i / 3][i % 3], 1e-9);
            assert_near(again.origin[i % 3], matrix.origin[i % 3], 1e-9);
        }
    }
}

static void typed_angles_come_back_and_a_shear_is_refused(void **state)
{
    (void)state;
    kerf_matrix matrix = kerf_transform_to_matrix(&(kerf_transform){.rotation = {10, 20, 30}});
    kerf_transform found = {0};
    assert_ok(kerf_transform_from_matrix(&matrix, &found));
    assert_near(found.rotation[2], 30, 0);
    matrix.axes[0][1] += 0.1;
    assert_int_equal(kerf_transform_from_matrix(&matrix, &found), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_transform_from_matrix(&(kerf_matrix){0}, &found), KERF_BAD_ARGUMENT);
    matrix.origin[1] = NAN;
    assert_int_equal(kerf_transform_from_matrix(&matrix, &found), KERF_NOT_FINITE);
    assert_near(found.rotation[2], 30, 0);
    assert_near(found.scale[0], 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polyhedron_is_the_solid_that_a_world_makes),
        cmocka_unit_test(a_polyhedron_that_cannot_be_made_is_refused_and_leaks_nothing),
        cmocka_unit_test(a_matrix_gives_back_a_transform_that_has_it),
        cmocka_unit_test(typed_angles_come_back_and_a_shear_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
