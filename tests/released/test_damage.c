/* Damage that a released Kerf wrote still applies. The increment also pins the fingerprint, and the
 * whole world pins the hash of a model. */
#include "support/support.h"

#include "base/file.h"

#include <kerf/damage.h>
#include <kerf/model.h>

static void apply(kerf_world *world, const char *path, const kerf_model *model)
{
    static const kerf_allocator plain;
    kerf_bytes bytes = {0};
    assert_int_equal(kerf_file_read(&plain, path, 1 << 20, &bytes), 0);
    assert_ok(kerf_damage_apply(world, bytes.items, bytes.count,
                                &(kerf_damage_options){&model, .model_count = 1}));
    KERF_RELEASE(&plain, &bytes);
    assert_ok(kerf_world_update(world, NULL, NULL));
}

static kerf_brush_desc top_level_brush(const kerf_world *world, int index)
{
    kerf_brush brush = kerf_brush_first(world, (kerf_brush){0});
    for (; index > 0; index--) {
        brush = kerf_brush_next(world, brush);
    }
    kerf_brush_desc desc;
    assert_ok(kerf_brush_describe(world, brush, &desc));
    return desc;
}

static double volume_of(const kerf_world *world)
{
    return kerf_mesh_measure(kerf_world_mesh(world)).volume;
}

static void the_damage_of_0_2_applies(void **state)
{
    (void)state;
    const float corners[] = {0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1};
    const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    const kerf_model_desc tetrahedron = {corners, .vertex_count = 4, .indices = indices,
                                         .triangle_count = 4};
    kerf_model *model = NULL;
    kerf_world *world = NULL;
    assert_ok(kerf_model_create(NULL, &tetrahedron, &model));
    assert_ok(kerf_world_create(NULL, &world));

    /* A wall with a gateway, and then apart from each other a wedge, a cylinder, a cone, a sphere,
     * a hull, planes, faces and the model. The round ones have four sides. */
    apply(world, SAMPLES "/gate.damage", model);
    const double whole = (24 - 4) + 4 + 6 + 2 + 4 / 3.0 + 1 + 1 + 1 + 1;
    assert_near(volume_of(world), whole, 1e-3);
    const kerf_brush_desc wall = top_level_brush(world, 0);
    assert_int_equal(wall.material, 5);
    assert_int_equal(wall.user_data, 0xFEDCBA9876543210u);
    assert_int_equal(wall.side_count, 2);
    assert_int_equal(wall.sides[1].material, 8);
    assert_near(wall.sides[1].u[0], 0.1, 0);
    assert_near(wall.sides[1].u[3], 0.1f, 0);
    assert_near(wall.sides[1].v[2], 1 / 3.0, 0);
    assert_near(top_level_brush(world, 1).transform.quaternion[2], 1, 0);
    assert_near(top_level_brush(world, 2).transform.rotation[2], 30, 0);
    assert_near(top_level_brush(world, 3).smooth, KERF_FLAT, 0);

    /* The wedge goes, the cylinder comes first, the model is twice as high, the gateway gains a
     * notch, and there are two holes in the wall. */
    apply(world, SAMPLES "/shots.damage", NULL);
    assert_near(volume_of(world), whole - 4 + 1 - 0.5 - 2 * 0.25, 1e-3);
    assert_int_equal(top_level_brush(world, 0).shape, KERF_CYLINDER);
    kerf_model_destroy(model);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_damage_of_0_2_applies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
