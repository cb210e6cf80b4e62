/* What a renderer ends up with is always the kernel's mesh. */
#include "renderer.h"

static const kerf_camera widest = {.degrees = 70, .aspect = 1.5f, .farthest = 60};

static kerf_update_report edit(kerf_world *world, uint64_t *seed)
{
    kerf_brush_desc desc = random_brush(seed);
    kerf_brush brush = kerf_brush_first(world, (kerf_brush){0});
    for (uint32_t i = random_below(seed, 30); i > 0; i--) {
        brush = kerf_brush_next(world, brush);
    }
    uint32_t dice = random_below(seed, 6);
    if (dice >= 4) { /* these may leave every index as it was */
        uint32_t material = desc.material;
        assert_ok(kerf_brush_describe(world, brush, &desc));
        desc.material = dice == 4 ? material : desc.material;
        desc.transform.position[0] += dice == 5 ? 0.01 : 0;
    }
    assert_ok(dice == 0   ? kerf_brush_remove(world, brush)
              : dice == 1 ? kerf_brush_insert(world, &desc, NULL, NULL)
                          : kerf_brush_replace(world, brush, &desc));
    kerf_update_report report;
    assert_ok(random_below(seed, 50) ? kerf_world_update(world, NULL, &report)
                                     : kerf_world_rebuild(world, &report));
    return report;
}

static void every_view_follows_every_edit(void **state)
{
    (void)state;
    const uint64_t budgets[] = {0, 1, 60000};
    for (uint64_t round = 0; round < 3; round++) {
        uint64_t seed = round;
        renderer *made = renderer_begin(budgets[round]);
        kerf_world *world = random_world(&seed, 100);
        const kerf_mesh *mesh = kerf_world_mesh(world);
        assert_ok(kerf_scene_sync(made->scene, 2, mesh, NULL, 0));
        assert_ok(kerf_scene_precompute_visibility(made->scene, &widest));
        for (uint32_t i = 0; i < share_of(250, 30); i++) {
            kerf_update_report report = edit(world, &seed);
            assert_ok(kerf_scene_sync(made->scene, 2, mesh, &report, 0));
            kerf_camera camera = random_camera(&seed);
            if (i % 3 > 0) {
                picture seen = picture_of_scene(made, i % 3 == 1 ? &camera : NULL);
                picture wanted = picture_of_mesh(mesh, i % 3 == 1 ? &camera : NULL);
                assert_same_picture(seen, wanted);
            }
            assert_true(round == 0 ||
                        kerf_scene_count(made->scene, KERF_RETAINED_BYTES) <= budgets[round]);
        }
        assert_ok(kerf_scene_sync(made->scene, 2, NULL, NULL, 0));
        assert_int_equal(picture_of_scene(made, NULL).count +
                             kerf_scene_count(made->scene, KERF_RETAINED_BYTES),
                         0);
        kerf_world_destroy(world);
        renderer_end(made);
    }
}

static void an_edit_uploads_little_and_a_view_nothing(void **state)
{
    (void)state;
    uint64_t seed = 7, tested[2];
    renderer *made = renderer_begin(0);
    kerf_scene *scene = made->scene;
    kerf_world *world = random_world(&seed, 400);
    assert_ok(kerf_scene_sync(scene, 0, kerf_world_mesh(world), NULL, 0));
    kerf_scene_begin_frame(scene);
    uint64_t all = kerf_scene_count(scene, KERF_UPLOAD_BYTES);
    for (int with_table = 0; with_table < 2; with_table++) {
        assert_ok(kerf_scene_precompute_visibility(scene, with_table ? &widest : NULL));
        size_t requests = made->heap.requests;
        uint64_t before = kerf_scene_count(scene, KERF_CHUNKS_TESTED), route = 1;
        for (uint32_t i = 0; i < share_of(200, 40); i++) {
            kerf_camera camera = random_camera(&route);
            picture seen = picture_of_scene(made, &camera),
                    wanted = picture_of_mesh(kerf_world_mesh(world), &camera);
            assert_same_picture(seen, wanted);
        }
        tested[with_table] = kerf_scene_count(scene, KERF_CHUNKS_TESTED) - before;
        assert_int_equal(made->heap.requests, requests);
    }
    assert_true(tested[1] < tested[0] * 9 / 10);
    assert_int_equal(kerf_scene_count(scene, KERF_UPLOAD_BYTES), all);
    kerf_update_report report;
    assert_ok(kerf_brush_insert(world, &(kerf_brush_desc){KERF_SUBTRACT, .size = {1, 1, 40}}, NULL,
                                NULL));
    assert_ok(kerf_world_update(world, NULL, &report));
    assert_ok(kerf_scene_sync(scene, 0, kerf_world_mesh(world), &report, 0));
    kerf_scene_begin_frame(scene);
    assert_in_range(kerf_scene_count(scene, KERF_UPLOAD_BYTES) - all, 1, all / 20);
    kerf_world_destroy(world);
    renderer_end(made);
}

static void a_sync_that_ran_out_of_memory_is_made_good(void **state)
{
    (void)state;
    uint64_t seed = 3;
    kerf_world *world = random_world(&seed, 12);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    kerf_status status = KERF_NO_MEMORY;
    for (size_t failing = 1; status != KERF_OK; failing++) {
        renderer *made = renderer_begin(0);
        made->heap.failing_request = made->heap.requests + failing;
        status = kerf_scene_sync(made->scene, 0, mesh, NULL, 0);
        picture_of_scene(made, NULL);
        assert_ok(kerf_scene_sync(made->scene, 0, mesh, &(kerf_update_report){0}, 0));
        picture seen = picture_of_scene(made, NULL), wanted = picture_of_mesh(mesh, NULL);
        assert_same_picture(seen, wanted);
        renderer_end(made);
    }
    kerf_world_destroy(world);
}

static bool lights_a_point_in_view(const kerf_light *light, const kerf_camera *camera,
                                   uint64_t *seed)
{
    kerf_vertex point = {0};
    float length = 0, along = 0, axis = 0;
    for (int k = 0; k < 3; k++) {
        float offset = (float)random_between(seed, -light->range, light->range);
        point.position[k] = light->position[k] + offset;
        length = hypotf(length, offset);
        axis = hypotf(axis, light->direction[k]);
        along += offset * light->direction[k];
    }
    const kerf_vertex corners[2] = {point, point};
    kerf_mesh dot = {corners, (const uint32_t[3]){0, 1, 1}, &(kerf_triangle){.material = 0},
                     .triangle_count = 1};
    return length <= light->range &&
           (light->degrees == 0 || along >= length * axis * cosf(light->degrees / 57.29578f)) &&
           picture_of_mesh(&dot, camera).count > 0;
}

static void a_shadow_is_skipped_only_when_no_camera_could_see_its_light(void **state)
{
    (void)state;
    renderer *made = renderer_begin(0);
    uint32_t lights = share_of(600, 60);
    for (uint64_t seed = 1, i = 0; i < lights; i++) {
        const kerf_camera cameras[2] = {random_camera(&seed), random_camera(&seed)},
                          lamp = random_camera(&seed);
        kerf_light light = {{lamp.position[0], lamp.position[1], lamp.position[2]},
                            30,
                            {lamp.forward[0], lamp.forward[1], lamp.forward[2]},
                            (float)(i % 4 * 35)};
        bool is_needed = kerf_scene_needs_shadow(made->scene, &light, cameras, 2);
        for (int tries = 0; !is_needed && tries < 400; tries++) {
            assert_false(lights_a_point_in_view(&light, &cameras[tries % 2], &seed));
        }
    }
    assert_in_range(kerf_scene_count(made->scene, KERF_SHADOW_VIEWS_SKIPPED), lights / 6,
                    lights * 5 / 6);
    renderer_end(made);
}

static void a_new_material_reaches_every_triangle(void **state)
{
    (void)state;
    uint64_t seed = 3;
    kerf_update_report report;
    kerf_world *world = random_world(&seed, 20);
    renderer *made = renderer_begin(0);
    assert_ok(kerf_scene_sync(made->scene, 0, kerf_world_mesh(world), NULL, 0x100));
    assert_ok(kerf_world_update(world, NULL, &report));
    assert_ok(kerf_scene_sync(made->scene, 0, kerf_world_mesh(world), &report, 0x200));
    kerf_bounds bounds = kerf_scene_bounds(made->scene);
    kerf_batches batches = kerf_scene_batches_in(made->scene, &bounds);
    assert_true(batches.count > 0);
    for (uint32_t i = 0; i < batches.count; i++) {
        assert_int_equal(batches.list[i]->material & 0x300, 0x200);
    }
    bounds.low[0] = (bounds.high[0] = batches.list[0]->bounds.low[0]) + 0.001f;
    assert_int_equal(kerf_scene_batches_in(made->scene, &bounds).count, 0);
    renderer_end(made);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_follows_every_edit),
        cmocka_unit_test(an_edit_uploads_little_and_a_view_nothing),
        cmocka_unit_test(a_sync_that_ran_out_of_memory_is_made_good),
        cmocka_unit_test(a_shadow_is_skipped_only_when_no_camera_could_see_its_light),
        cmocka_unit_test(a_new_material_reaches_every_triangle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
