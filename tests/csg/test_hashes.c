/* Pins the meshes of turned, scaled and round brushes as x86-64 builds them, so that every other
 * platform must snap and round alike. test_guardrails.c does so for the benchmark's boxes. */
#include "base/bits.h"
#include "base/memory.h"
#include "checks.h"

#include <kerf/model.h>

#include <inttypes.h>

enum { BRUSHES = 14, EDITS = 4 };

/* One draw to a statement, since compilers differ in the order within one. */
static kerf_transform any_transform(uint64_t *seed, double reach)
{
    kerf_transform t = {0};
    for (int k = 0; k < 3; k++) {
        t.position[k] = random_between(seed, -reach, reach);
        t.rotation[k] = random_between(seed, -720, 720);
        t.scale[k] = random_between(seed, 0.6, 1.5);
        t.scale[k] *= random_below(seed, 4) ? 1 : -1;
    }
    for (int k = random_below(seed, 3) ? 4 : 0; k < 4; k++) {
        t.quaternion[k] = random_between(seed, -1, 1);
    }
    return t;
}

static kerf_brush put_any(kerf_world *world, kerf_brush group, uint64_t *seed, uint32_t index)
{
    static const kerf_shape shapes[] = {KERF_SPHERE, KERF_BOX,   KERF_CYLINDER,
                                        KERF_CONE,   KERF_WEDGE, KERF_HULL};
    double points[3 * 9];
    for (size_t i = 0; i < KERF_COUNT_OF(points); i++) {
        points[i] = random_between(seed, -2, 2);
    }
    kerf_brush_desc desc = {.shape = shapes[index % KERF_COUNT_OF(shapes)], .material = index};
    desc.op = index % 7 > 3 ? KERF_SUBTRACT : KERF_ADD;
    desc.transform = any_transform(seed, 1.5);
    for (int k = 0; k < 3; k++) {
        desc.size[k] = random_between(seed, 1, 3);
    }
    desc.radius = desc.size[0] / 2;
    desc.height = desc.size[2];
    desc.count = desc.shape == KERF_HULL ? 9 : 5 + random_below(seed, 12);
    desc.values = desc.shape == KERF_HULL ? points : NULL;
    return put_in(world, group, desc);
}

/* Of all that a renderer gets: normals and texture coordinates too. */
static uint64_t hash_of_corners(const kerf_mesh *mesh)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
            const kerf_vertex *v = &mesh->vertices[mesh->indices[i]];
            sum += kerf_mix(kerf_hash_position(v->position) + 3 * kerf_hash_position(v->normal) +
                            5 * kerf_hash_position((const float[3]){v->uv[0], v->uv[1], 0}));
        }
    }
    return sum;
}

static uint64_t hash_of_scene(uint64_t seed, double reach, bool portable, double smooth)
{
    kerf_world *world;
    assert_ok(kerf_world_create(&(kerf_world_options){.is_portable = portable}, &world));
    kerf_brush group = put(world, (kerf_brush_desc){.shape = KERF_GROUP,
                                                    .transform = any_transform(&seed, reach),
                                                    .smooth = smooth});
    kerf_brush brushes[BRUSHES];
    for (uint32_t i = 0; i < BRUSHES; i++) {
        brushes[i] = put_any(world, group, &seed, i);
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < EDITS; i++) {
        kerf_transform moved = any_transform(&seed, 1.5);
        assert_ok(kerf_brush_set_transform(world, brushes[random_below(&seed, BRUSHES)], &moved));
        kerf_mesh_measures mesh = solid_of(world);
        assert_true(mesh.triangles > 200);
        hash = kerf_mix(hash + mesh.hash) + hash_of_corners(kerf_world_mesh(world));
    }
    kerf_world_destroy(world);
    return hash;
}

static void scenes_near_and_far_have_their_hashes(void **state)
{
    (void)state;
    static const uint64_t pins[8] = {0xa930bcce56c6bb15u, 0x3633ad1061b4c7c9u, 0x67436d5cb5a6a8fau,
                                     0xe8f4e15e4d7c05c3u, 0x903c0b705ce4e629u, 0x141c5bd151414371u,
                                     0xbef991ef1bfaace4u, 0xee255b065cdce8c6u};
    static const double reaches[4] = {0, 10, 1000, 60000};
    uint64_t hashes[KERF_COUNT_OF(pins)];
    for (size_t i = 0; i < KERF_COUNT_OF(pins); i++) {
        hashes[i] = hash_of_scene(i, reaches[i % 4], i >= 4, KERF_FLAT);
        print_message("0x%016" PRIx64 "u,\n", hashes[i]);
    }
    assert_memory_equal(hashes, pins, sizeof pins);
}

static void smooth_normals_have_their_hashes(void **state)
{
    (void)state;
    static const uint64_t pins[4] = {0xd2259547205b3232u, 0x9bf17960f0dd121au, 0x4fb7d7b7d349e46cu,
                                     0x0659175cbc939b3eu};
    static const double reaches[2] = {10, 60000};
    uint64_t hashes[KERF_COUNT_OF(pins)];
    for (size_t i = 0; i < KERF_COUNT_OF(pins); i++) {
        hashes[i] = hash_of_scene(i, reaches[i % 2], false, i < 2 ? 0 : 50);
        print_message("0x%016" PRIx64 "u,\n", hashes[i]);
    }
    assert_memory_equal(hashes, pins, sizeof pins);
}

static void models_have_their_hashes(void **state)
{
    (void)state;
    static const uint64_t pins[3] = {0xd390a2d501a0cce6u, 0x3815b613b3311a34u, 0xb48689e52bb4806au};
    static const double reaches[3] = {0, 100, 60000};
    uint64_t hashes[KERF_COUNT_OF(pins)], seed = 1;
    kerf_model *ring;
    assert_ok(kerf_model_create_torus(NULL, &(kerf_torus){1.5, 0.6, 14, 7}, &ring));
    for (size_t i = 0; i < KERF_COUNT_OF(pins); i++) {
        kerf_world *world = new_world();
        const kerf_brush group =
            put(world, (kerf_brush_desc){.shape = KERF_GROUP,
                                         .transform = any_transform(&seed, reaches[i])});
        for (uint32_t j = 0; j < 3; j++) {
            put_in(world, group,
                   (kerf_brush_desc){j == 2 ? KERF_SUBTRACT : KERF_ADD, KERF_MODEL,
                                     .transform = any_transform(&seed, 1), .model = ring,
                                     .smooth = j % 2 * 60});
            put_any(world, group, &seed, j + 3);
        }
        hashes[i] = solid_of(world).hash;
        hashes[i] += hash_of_corners(kerf_world_mesh(world));
        print_message("0x%016" PRIx64 "u,\n", hashes[i]);
        kerf_world_destroy(world);
    }
    kerf_model_destroy(ring);
    assert_memory_equal(hashes, pins, sizeof pins);
}

/* Games that run in lockstep give these to their physics. */
static void fragments_have_their_hashes(void **state)
{
    (void)state;
    static const uint64_t pins[3] = {0x7a0e49be12fe5db5u, 0xd7c5a0a187ccaf33u, 0xc1977053cdf6a48eu};
    uint64_t hashes[KERF_COUNT_OF(pins)], seed = 2;
    for (size_t i = 0; i < KERF_COUNT_OF(pins); i++) {
        kerf_world *world = new_world();
        const kerf_brush group = put(
            world, (kerf_brush_desc){.shape = KERF_GROUP, .transform = any_transform(&seed, 100)});
        for (uint32_t j = 0; j < BRUSHES; j++) {
            put_any(world, i > 0 ? group : (kerf_brush){0, 0}, &seed, j);
        }
        kerf_fragments fragments;
        assert_ok(kerf_world_fragments(world, &fragments));
        assert_true(fragments.count > 50);
        hashes[i] = hash_of_fragments(fragments);
        print_message("0x%016" PRIx64 "u,\n", hashes[i]);
        kerf_world_destroy(world);
    }
    assert_memory_equal(hashes, pins, sizeof pins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_near_and_far_have_their_hashes),
                                       cmocka_unit_test(smooth_normals_have_their_hashes),
                                       cmocka_unit_test(models_have_their_hashes),
                                       cmocka_unit_test(fragments_have_their_hashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
