/* Brushes with hundreds of sides, which have a tree of their planes; and convex models. */
#include "checks.h"
#include "meshes.h"

#include <string.h>

static kerf_brush_desc any_round(uint64_t *seed, uint32_t index)
{
    static const kerf_shape shapes[3] = {KERF_SPHERE, KERF_CYLINDER, KERF_CONE};
    kerf_brush_desc desc = {index == 0 ? KERF_ADD : (kerf_op)(random_below(seed, 9) / 4),
                            shapes[random_below(seed, 3)], .radius = 1, .height = 1.5};
    desc.count =
        desc.shape == KERF_SPHERE ? 9 + random_below(seed, 20) : 33 + random_below(seed, 3) * 130;
    const bool is_aligned = random_below(seed, 2);
    for (int k = 0; k < 3; k++) {
        desc.transform.position[k] =
            is_aligned ? 0.5 * random_below(seed, 2) : random_between(seed, -0.7, 0.7);
        desc.transform.rotation[k] = is_aligned ? 0 : random_between(seed, 0, 90);
    }
    return desc;
}

static void assert_mesh_holds_what_the_tree_does(kerf_world *world, uint64_t *seed)
{
    for (int i = 0; i < 20; i++) {
        double point[3];
        for (int k = 0; k < 3; k++) {
            point[k] =
                round(random_between(seed, -1.5, 1.5) * KERF_DEFAULT_GRID) / KERF_DEFAULT_GRID;
        }
        bool is_solid;
        assert_ok(kerf_world_contains(world, point, &is_solid));
        assert_int_equal(mesh_holds(kerf_world_mesh(world), point), is_solid);
    }
}

static void edits_of_round_brushes_give_what_a_full_build_does(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < share_of(16, 3); round++) {
        kerf_world *world = new_world();
        kerf_brush brushes[4];
        for (uint32_t i = 0; i < 7; i++) {
            const kerf_brush_desc desc = any_round(&seed, i % 4);
            assert_ok(i < 4 ? kerf_brush_insert(world, &desc, NULL, &brushes[i])
                            : kerf_brush_replace(world, brushes[i % 4], &desc));
            update(world);
        }
        const uint64_t hash = solid_of(world).hash;
        assert_mesh_holds_what_the_tree_does(world, &seed);
        assert_ok(kerf_world_rebuild(world, NULL));
        assert_int_equal(solid_of(world).hash, hash);
        kerf_world_destroy(world);
    }
}

enum { SHAPING = 4, PADDED = 70 };

/* A tetrahedron's planes, from so few that those of two brushes are often flush. The rest add
 * nothing: they repeat one, pass through an edge or a corner, or miss the solid. */
static void pad_tetrahedron(uint64_t *seed, double planes[PADDED][4])
{
    static const double normals[SHAPING][3] = {{1, 2, 1}, {-2, 1, 1}, {1, -3, 1}, {0, 0, -1}};
    const double sign = random_below(seed, 3) ? 1 : -1;
    for (int i = 0; i < PADDED; i++) {
        memset(planes[i], 0, sizeof planes[i]);
        for (int k = 0; k < 3 && i < SHAPING; k++) {
            planes[i][k] = sign * normals[i][k];
        }
        for (int term = 0; term < 3 && i >= SHAPING; term++) {
            const double *added = planes[(i + term) % SHAPING],
                         weight = (term == 0) + random_below(seed, 3);
            for (int k = 0; k < 4; k++) {
                planes[i][k] += weight * added[k];
            }
        }
        planes[i][3] += i == 0        ? 6 + 8 * random_below(seed, 2)
                        : i < SHAPING ? random_below(seed, 3) - 1.0
                                      : random_below(seed, 2);
    }
}

static void redundant_planes_change_nothing(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < share_of(200, 20); round++) {
        kerf_world *worlds[2] = {new_world(), new_world()};
        for (uint32_t i = 0; i < 4; i++) {
            double planes[PADDED][4];
            pad_tetrahedron(&seed, planes);
            const kerf_op op = i == 0 ? KERF_ADD : (kerf_op)(random_below(&seed, 9) / 4);
            put(worlds[0],
                (kerf_brush_desc){op, KERF_PLANES, .values = planes[0], .count = SHAPING});
            put(worlds[1], (kerf_brush_desc){op, KERF_PLANES, .values = planes[0],
                                             .count = random_below(&seed, 3) ? PADDED : SHAPING});
            const kerf_mesh_measures plain = solid_of(worlds[0]), padded = solid_of(worlds[1]);
            assert_near(padded.volume, plain.volume, 1e-3);
            assert_near(padded.area, plain.area, 1e-3);
            kerf_fragments fragments;
            assert_ok(kerf_world_fragments(worlds[1], &fragments));
            assert_near(volume_of(fragments.list, fragments.count), plain.volume, 1e-3);
        }
        assert_mesh_holds_what_the_tree_does(worlds[1], &seed);
        kerf_world_destroy(worlds[0]);
        kerf_world_destroy(worlds[1]);
    }
}

static void sides_keep_their_numbers(void **state)
{
    (void)state;
    enum { SIDES = 200 };
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){.shape = KERF_CYLINDER, .radius = 1, .height = 1, .count = SIDES});
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t side = 0; side < SIDES; side++) {
            const double angle = (side + 0.5) * 8 * atan(1) / SIDES;
            kerf_hit hit;
            assert_ok(kerf_world_cast_ray(world, (double[3]){2 * cos(angle), 2 * sin(angle), 0},
                                          (double[3]){0}, &hit));
            assert_int_equal(hit.side, side);
        }
        update(world);
    }
    kerf_world_destroy(world);
}

/* The solid of one is found by shifting that of the last, unless a box comes between. */
static void a_sphere_is_the_same_whatever_came_before(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int has_boxes = 0; has_boxes < 2; has_boxes++) {
        kerf_world *world = new_world();
        for (uint64_t i = 0, seed = 1; i < 5; i++) {
            put(world,
                (kerf_brush_desc){.shape = KERF_SPHERE,
                                  .radius = 1,
                                  .count = 12,
                                  .transform.position = {random_between(&seed, 0, 3), 0.1, 5000}});
            if (has_boxes) {
                assert_ok(kerf_brush_remove(
                    world, put(world, (kerf_brush_desc){.shape = KERF_WEDGE, .size = {1, 1, 1}})));
            }
        }
        hashes[has_boxes] = solid_of(world).hash;
        kerf_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_convex_model_is_as_any_other(void **state)
{
    (void)state;
    soup ball = {0};
    soup_add_ball(&ball, 6, 0);
    /* Texture coordinates keep the second from being taken for a convex brush. */
    static const float uvs[2 * 3 * 256];
    kerf_model_desc with_uvs = soup_desc(&ball);
    assert_in_range(ball.count, 100, 256);
    with_uvs.uvs = uvs;
    kerf_model *models[2] = {model_of(&ball)};
    assert_ok(kerf_model_create(NULL, &with_uvs, &models[1]));
    kerf_mesh_measures solids[2];
    uint32_t fragments[2];
    for (int kind = 0; kind < 2; kind++) {
        kerf_world *world = new_world();
        kerf_fragments found;
        put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = models[kind]});
        assert_ok(kerf_world_fragments(world, &found));
        fragments[kind] = found.count;
        for (int i = 1; i < 5; i++) {
            put(world, (kerf_brush_desc){i % 2 ? KERF_SUBTRACT : KERF_ADD, KERF_MODEL,
                                         .model = models[kind],
                                         .transform = {{0.4 * i, 0, 0},
                                                       {0, 0, 30.0 * (i > 2)},
                                                       .scale = {1, 1, i == 4 ? -1 : 1}}});
        }
        solids[kind] = solid_of(world);
        kerf_world_destroy(world);
        kerf_model_destroy(models[kind]);
    }
    assert_int_equal(fragments[0], 1);
    assert_near(solids[0].volume, solids[1].volume, 1e-5);
    assert_near(solids[0].area, solids[1].area, 1e-3);
    soup_release(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_of_round_brushes_give_what_a_full_build_does),
        cmocka_unit_test(redundant_planes_change_nothing),
        cmocka_unit_test(sides_keep_their_numbers),
        cmocka_unit_test(a_sphere_is_the_same_whatever_came_before),
        cmocka_unit_test(a_convex_model_is_as_any_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
