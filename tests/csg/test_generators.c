/* What all the generated shapes share: their options, their failures, and use in a world. */
#include "generated.h"
#include "host_modes.h"

static void for_each_shape(void (*check)(shape s))
{
    double points[2 * 20];
    const kerf_contour hole = RECTANGLE(2.7, -0.3, 3.3, 0.3), ring = circle(points, 20, 3, 1);
    const double heights[] = {1, 2.1, 1, 0.3, 3, 2, 1, 1.7, 1};
    check(EXTRUSION(ring, &hole, 1, 0.7));
    check(LATHE(ring, 5, 100));
    check(TORUS(2, 0.7, 7, 5));
    check(HEIGHTFIELD(heights, 3, 3, 0.7, 0.3));
}

static void check_missing_arguments(shape s)
{
    kerf_model *model;
    assert_int_equal(create(NULL, s, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_extrusion(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_lathe(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_torus(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_heightfield(NULL, NULL, &model), KERF_BAD_ARGUMENT);
}

static void missing_arguments_are_refused(void **state)
{
    (void)state;
    for_each_shape(check_missing_arguments);
}

static void check_failed_allocations(shape s)
{
    counting_heap heap = {0};
    const kerf_world_options options = {.allocator = counting_allocator(&heap)};
    kerf_model *model = NULL;
    size_t request = 0;
    while (!model) {
        assert_int_equal(heap.bytes, 0);
        heap.failing_request = heap.requests + ++request;
        kerf_status status = create(&options, s, &model);
        assert_int_equal(status, model ? KERF_OK : KERF_NO_MEMORY);
    }
    assert_true(request > 10);
    kerf_model_destroy(model);
    assert_int_equal(heap.bytes, 0);
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    for_each_shape(check_failed_allocations);
}

static void the_options_give_the_grid(void **state)
{
    (void)state;
    kerf_model *model;
    const shape s = EXTRUSION(RECTANGLE(0, 0, 1.1, 2.2), .height = 1.1);
    assert_ok(create(&(kerf_world_options){.grid = 4}, s, &model));
    const kerf_model_info info = kerf_model_describe(model);
    assert_int_equal(info.side_count, 4);
    assert_near(info.high[0], 1, 0);
    assert_near(info.high[1], 2.25, 0);
    assert_near(info.high[2], 0.5, 0);
    kerf_model_destroy(model);
}

/* ---- In a world ---- */

static kerf_mesh_measures place(kerf_model *model)
{
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    kerf_model_destroy(model);
    const kerf_mesh_measures solid = solid_of(world);
    kerf_world_destroy(world);
    return solid;
}

static void check_in_every_host_mode(shape s)
{
    uint64_t hash = 0;
    for (host_mode mode = HOST_DEFAULT; mode < HOST_MODES; mode++) {
        kerf_model *model;
        host_mode_set(mode);
        kerf_status status = create(NULL, s, &model);
        host_mode_set(HOST_DEFAULT);
        assert_ok(status);
        const kerf_mesh_measures solid = place(model);
        assert_near(solid.volume, measure(s).volume, 1e-4);
        hash = mode == HOST_DEFAULT ? solid.hash : hash;
        assert_int_equal(solid.hash, hash);
    }
}

static void a_world_gets_the_same_solid_in_every_floating_point_mode(void **state)
{
    (void)state;
    for_each_shape(check_in_every_host_mode);
}

static void a_torus_cuts_and_is_cut(void **state)
{
    (void)state;
    /* It has four sides each way, and a volume of 24. */
    kerf_model *model;
    assert_ok(create(NULL, TORUS(3, 1, 4, 4), &model));
    kerf_world *world = new_world();
    kerf_brush torus = put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    kerf_model_destroy(model);
    kerf_brush box = put(world, span(KERF_SUBTRACT, -5, -5, 0, 5, 5, 2));
    assert_near(solid_of(world).volume, 12, 1e-6);
    assert_ok(kerf_brush_set_op(world, box, KERF_ADD));
    assert_ok(kerf_brush_set_op(world, torus, KERF_SUBTRACT));
    assert_ok(kerf_brush_move(world, torus, &(kerf_place){0}));
    assert_near(solid_of(world).volume, 200 - 12, 1e-6);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_arguments_are_refused),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
        cmocka_unit_test(the_options_give_the_grid),
        cmocka_unit_test(a_world_gets_the_same_solid_in_every_floating_point_mode),
        cmocka_unit_test(a_torus_cuts_and_is_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
