#include "replicas.h"

#include "base/bits.h"
#include "base/crc32.h"
#include "csg/damage/envelope.h"

static const kerf_brush top_level;

kerf_baseline *baseline_of(const kerf_world *world)
{
    kerf_baseline *baseline = NULL;
    assert_ok(kerf_baseline_create(world, &baseline));
    return baseline;
}

kerf_damage *damage_since(const kerf_world *world, const kerf_baseline *baseline)
{
    kerf_damage *damage = NULL;
    assert_ok(kerf_damage_create(world, baseline, &damage));
    return damage;
}

uint64_t fingerprint_of(const kerf_world *world)
{
    kerf_baseline *baseline = baseline_of(world);
    const uint64_t fingerprint = kerf_baseline_fingerprint(baseline);
    kerf_baseline_destroy(baseline);
    return fingerprint;
}

#define assert_same_bits(a, b, field)                                                              \
    assert_memory_equal(&(a)->field, &(b)->field, sizeof(a)->field)

static void assert_same_desc(const kerf_brush_desc *a, const kerf_brush_desc *b)
{
    assert_int_equal(a->op, b->op);
    assert_int_equal(a->shape, b->shape);
    assert_int_equal(a->count, b->count);
    assert_int_equal(a->material, b->material);
    assert_int_equal(a->side_count, b->side_count);
    assert_int_equal(a->user_data, b->user_data);
    assert_same_bits(a, b, size);
    assert_same_bits(a, b, radius);
    assert_same_bits(a, b, height);
    assert_same_bits(a, b, transform);
    assert_same_bits(a, b, smooth);
    for (size_t i = 0; i < kerf_value_count(a); i++) {
        assert_same_bits(a, b, values[i]);
    }
    for (uint32_t i = 0; i < a->side_count; i++) {
        assert_int_equal(a->sides[i].material, b->sides[i].material);
        assert_same_bits(a, b, sides[i].u);
        assert_same_bits(a, b, sides[i].v);
    }
    if (a->shape == KERF_MODEL) {
        assert_int_equal(kerf_model_describe(a->model).triangle_count,
                         kerf_model_describe(b->model).triangle_count);
    }
}

static void assert_same_children(const kerf_world *a, kerf_brush a_group, const kerf_world *b,
                                 kerf_brush b_group)
{
    kerf_brush in_a = kerf_brush_first(a, a_group), in_b = kerf_brush_first(b, b_group);
    for (; !kerf_brush_is_none(in_a);
         in_a = kerf_brush_next(a, in_a), in_b = kerf_brush_next(b, in_b)) {
        kerf_brush_desc a_desc, b_desc;
        assert_ok(kerf_brush_describe(a, in_a, &a_desc));
        assert_ok(kerf_brush_describe(b, in_b, &b_desc));
        assert_same_desc(&a_desc, &b_desc);
        assert_same_children(a, in_a, b, in_b);
    }
    assert_true(kerf_brush_is_none(in_b));
}

void assert_same_brushes(const kerf_world *a, const kerf_world *b)
{
    assert_same_children(a, top_level, b, top_level);
}

static uint64_t sum_of_vertices(const kerf_mesh *mesh)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
            sum += kerf_crc32(0, &mesh->vertices[mesh->indices[i]], sizeof(kerf_vertex));
        }
    }
    return sum;
}

void assert_same_mesh(kerf_world *a, kerf_world *b)
{
    update(a);
    update(b);
    const kerf_mesh *of_a = kerf_world_mesh(a), *of_b = kerf_world_mesh(b);
    assert_int_equal(kerf_mesh_measure(of_a).hash, kerf_mesh_measure(of_b).hash);
    assert_int_equal(sum_of_vertices(of_a), sum_of_vertices(of_b));
}

kerf_world *new_courtyard(kerf_allocator allocator)
{
    kerf_world *world = NULL;
    kerf_model *ring = NULL;
    assert_ok(kerf_world_create(&(kerf_world_options){.allocator = allocator}, &world));
    assert_ok(kerf_model_create_torus(NULL, &(kerf_torus){1, 0.25, 4, 3}, &ring));
    put(world, span(KERF_ADD, -4, -4, -1, 4, 4, 0));
    const kerf_brush wall =
        put(world, (kerf_brush_desc){KERF_ADD, KERF_GROUP, .transform.rotation = {0, 0, 30}});
    put_in(world, wall, span(KERF_ADD, -3, 0, 0, 3, 0.5, 3));
    put_in(world, wall, span(KERF_SUBTRACT, -1, -1, 0, 1, 1, 2));
    put(world, span(KERF_ADD, 3, -3, 0, 3.5, -2.5, 2));
    put(world, (kerf_brush_desc){KERF_ADD, KERF_MODEL, .model = ring});
    kerf_model_destroy(ring);
    return world;
}

void wreck_courtyard(kerf_world *world)
{
    const kerf_brush wall = kerf_brush_next(world, kerf_brush_first(world, top_level));
    const kerf_brush post = kerf_brush_next(world, wall), ring = kerf_brush_next(world, post);
    const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1.0 / 3, 0, 0, 0, 0.7f};
    const kerf_side sides[] = {{.material = 7}, {8, {0.1, 0, 0, 0.5}, {0, 0, -2, 1e-9}}};
    const kerf_brush_desc chip = {
        KERF_SUBTRACT,  KERF_HULL,       .values = corners,      .count = 4,
        .sides = sides, .side_count = 2, .user_data = UINT64_MAX};
    assert_ok(kerf_brush_remove(world, post));
    assert_ok(kerf_brush_set_transform(world, ring, &(kerf_transform){.position = {1, -2, 0}}));
    const kerf_place before_door = {wall, kerf_brush_next(world, kerf_brush_first(world, wall))};
    assert_ok(kerf_brush_insert(world, &chip, &before_door, NULL));
    const kerf_brush blast = put(world, (kerf_brush_desc){KERF_SUBTRACT, KERF_GROUP, .smooth = 50,
                                                          .transform.scale = {-1, 2, 1}});
    put_in(world, blast, (kerf_brush_desc){KERF_ADD, KERF_SPHERE, .radius = 0.6, .count = 6});
    put_in(world, blast, chip);
    put(world, (kerf_brush_desc){KERF_SUBTRACT, KERF_CONE, .radius = 1, .height = 2, .count = 5,
                                 .transform.quaternion = {0.1, 0.2, 0.3, 0.9}, .material = 3});
}

void seal_damage(uint8_t *bytes, size_t size)
{
    if (size >= KERF_DAMAGE_BODY_AT + KERF_DAMAGE_CHECKSUM_BYTES) {
        const size_t checked = size - KERF_DAMAGE_CHECKSUM_BYTES;
        kerf_put_word(bytes + KERF_DAMAGE_SIZE_AT, (uint32_t)size);
        kerf_put_word(bytes + checked, kerf_crc32(0, bytes, checked));
    }
}
