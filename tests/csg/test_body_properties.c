/* What holds for the bodies of any scene, on scenes that are full of coincidences. */
#include "body_checks.h"

enum { SELECTOR = 15, INSIDE = 14, SAW = 13 };

/* Volumes are sums of doubles. One grid step over a face of these scenes is 6e-5. */
#define EXACTLY 1e-9

static const kerf_brush none = {0, 0};

static look look_of(kerf_world *world)
{
    look seen = {0};
    update(world);
    add_look(&seen, kerf_world_mesh(world));
    return seen;
}

/* A slab right through the scene, on the grid or at any angle. */
static kerf_brush saw_through(kerf_world *world, uint64_t *seed)
{
    kerf_brush_desc saw = {KERF_SUBTRACT, .size = {20, 20, 20}, .material = SAW};
    const bool is_turned = random_below(seed, 2);
    const uint32_t axis = random_below(seed, 3);
    saw.size[axis] = random_below(seed, 2) ? 0.5 : 0.01;
    saw.transform.position[axis] = 0.25 * random_below(seed, 3);
    for (int k = 0; k < 3 && is_turned; k++) {
        saw.transform.rotation[k] = random_between(seed, 0, 90);
    }
    return put(world, saw);
}

typedef struct tally {
    uint32_t parts, exact_parts, selectors, same_looks;
} tally;

static void take_all_parts(kerf_world *world, kerf_brush cutter, tally *counts)
{
    const look before = look_of(world);
    const double whole = volume_of_world(world);
    const uint64_t generation = kerf_world_generation(world);
    const kerf_part *parts;
    uint32_t count;
    assert_ok(kerf_brush_loose_parts(world, cutter, none, &parts, &count));
    look after = {0};
    double taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        kerf_body *body;
        assert_ok(
            kerf_part_take(world, &parts[i], &(kerf_take_options){.material = SELECTOR}, &body));
        const double volume = checked_volume(body);
        assert_near(volume, parts[i].volume, 1e-4);
        counts->exact_parts += fabs(volume - parts[i].volume) < 1e-13;
        taken += volume;
        if (body) {
            add_look(&after, body->mesh);
        }
        kerf_body_destroy(body);
    }
    counts->parts += count;
    counts->selectors += (uint32_t)(kerf_world_generation(world) - generation);
    assert_near(taken + volume_of_world(world), whole, EXACTLY);
    update(world);
    assert_closed_but_for_sheets(kerf_world_mesh(world));
    add_look(&after, kerf_world_mesh(world));
    assert_same_look(&after, &before, SELECTOR, 1e-4);
    counts->same_looks += count > 0 && after.sums[SELECTOR][0] == 0;
}

static void parts_and_the_rest_are_the_whole_and_look_the_same(void **state)
{
    (void)state;
    tally counts = {0};
    const uint32_t scenes = share_of(600, 60);
    for (uint64_t i = 0; i < scenes; i++) {
        uint64_t seed = i;
        const random_scene scene = make_random_scene(i);
        take_all_parts(scene.world, saw_through(scene.world, &seed), &counts);
        take_all_parts(scene.world, saw_through(scene.world, &seed), &counts);
        kerf_world_destroy(scene.world);
    }
    print_message("%u parts, %u of them exact, %u selector brushes\n", counts.parts,
                  counts.exact_parts, counts.selectors);
    assert_true(counts.parts > scenes);
    assert_true(counts.same_looks > scenes);
    assert_true(counts.exact_parts > counts.parts * 9 / 10);
    assert_true(counts.selectors < 2 * counts.parts);
}

static void a_debris_body_is_the_debris(void **state)
{
    (void)state;
    uint32_t bodies = 0;
    const uint32_t scenes = share_of(400, 40);
    for (uint64_t seed = 0; seed < scenes; seed++) {
        const random_scene scene = make_random_scene(1000 + seed);
        const uint64_t generation = kerf_world_generation(scene.world);
        for (uint32_t i = 0; i < scene.count; i++) {
            kerf_fragments debris;
            kerf_body *body = NULL;
            const kerf_status status = kerf_brush_debris(scene.world, scene.nodes[i], &debris);
            assert_int_equal(kerf_brush_debris_body(scene.world, scene.nodes[i], &body), status);
            if (status == KERF_OK) {
                assert_near(checked_volume(body), volume_of(debris.list, debris.count), EXACTLY);
                assert_int_equal(body != NULL, debris.count > 0);
            }
            bodies += body != NULL;
            kerf_body_destroy(body);
        }
        assert_int_equal(kerf_world_generation(scene.world), generation);
        kerf_world_destroy(scene.world);
    }
    assert_true(bodies > scenes / 2);
}

static void what_a_taken_brush_and_the_rest_hold_is_what_there_was(void **state)
{
    (void)state;
    uint32_t bodies = 0;
    const uint32_t scenes = share_of(400, 40);
    for (uint64_t i = 0; i < scenes; i++) {
        uint64_t seed = i;
        const random_scene scene = make_random_scene(2000 + i), same = make_random_scene(2000 + i);
        const kerf_brush brush = scene.nodes[random_below(&seed, scene.count)];
        kerf_body *body = NULL;
        const kerf_status status = kerf_brush_take(scene.world, brush, &body);
        assert_true(status == KERF_OK || status == KERF_BAD_ARGUMENT);
        assert_true(checked_volume(body) + volume_of_world(scene.world) >
                    volume_of_world(same.world) - EXACTLY);
        for (int j = 0; j < 100 && body; j++) {
            const double x = random_between(&seed, body->low[0] - 0.1, body->high[0] + 0.1),
                         y = random_between(&seed, body->low[1] - 0.1, body->high[1] + 0.1),
                         z = random_between(&seed, body->low[2] - 0.1, body->high[2] + 0.1);
            assert_int_equal(holds(body->world, x, y, z) || holds(scene.world, x, y, z),
                             holds(same.world, x, y, z));
        }
        bodies += body != NULL;
        kerf_body_destroy(body);
        kerf_world_destroy(scene.world);
        kerf_world_destroy(same.world);
    }
    assert_true(bodies > scenes / 5);
}

/* The largest part that a saw severs, or NULL. */
static kerf_body *sever_a_body(uint64_t seed)
{
    const random_scene scene = make_random_scene(seed);
    const kerf_part *parts;
    uint32_t count, largest = 0;
    kerf_body *body = NULL;
    assert_ok(
        kerf_brush_loose_parts(scene.world, saw_through(scene.world, &seed), none, &parts, &count));
    for (uint32_t i = 0; i < count; i++) {
        largest = parts[i].volume > parts[largest].volume ? i : largest;
    }
    assert_ok(count > 0 ? kerf_part_take(scene.world, &parts[largest], NULL, &body) : KERF_OK);
    kerf_world_destroy(scene.world);
    return body;
}

/* A break may lie in a face, such as one within the solid, so only the pieces' volumes and their
 * points say that they fill it. */
static void assert_filled(kerf_body *body, kerf_body **pieces, uint32_t count, uint64_t *seed)
{
    double volume = 0;
    for (uint32_t i = 0; i < count; i++) {
        volume += checked_volume(pieces[i]);
    }
    assert_near(volume, body->mass.volume, EXACTLY);
    for (int i = 0; i < 40; i++) {
        const double x = random_between(seed, body->low[0], body->high[0]),
                     y = random_between(seed, body->low[1], body->high[1]),
                     z = random_between(seed, body->low[2], body->high[2]);
        uint32_t holders = 0;
        for (uint32_t j = 0; j < count; j++) {
            holders += pieces[j] && holds(pieces[j]->world, x, y, z);
        }
        assert_int_equal(holders, holds(body->world, x, y, z));
    }
}

static bool has_sheets(const kerf_mesh *mesh)
{
    bool has_any = false;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        has_any |= (mesh->triangles[i].side & KERF_SHEET_SIDE) != 0;
    }
    return has_any;
}

/* A cell that has only sheets in it is empty, and those go with it. */
static void assert_look_kept(const kerf_body *body, kerf_body **pieces, uint32_t count)
{
    look before = {0}, after = {0};
    add_look(&before, body->mesh);
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i]) {
            add_look(&after, pieces[i]->mesh);
        }
    }
    if (!has_sheets(body->mesh)) {
        assert_same_look(&after, &before, INSIDE, 1e-4);
    }
}

static void shards_and_halves_fill_their_source(void **state)
{
    (void)state;
    uint32_t shard_count = 0, half_count = 0;
    const uint32_t scenes = share_of(250, 25);
    for (uint64_t i = 0; i < scenes; i++) {
        uint64_t seed = i;
        kerf_body *body = sever_a_body(3000 + i), *pieces[12];
        if (!body) {
            continue;
        }
        const kerf_shatter_options options = {1 + random_below(&seed, 12),
                                              i,
                                              {0.5, 0, random_between(&seed, -2, 2)},
                                              0.5 * random_below(&seed, 3),
                                              .inside.material = INSIDE};
        uint32_t count;
        assert_ok(kerf_body_shatter(body, &options, pieces, &count));
        assert_in_range(count, 1, options.count);
        assert_filled(body, pieces, count, &seed);
        assert_look_kept(body, pieces, count);
        destroy_bodies(pieces, count);
        shard_count += count;

        const double plane[4] = {i % 3 ? 0 : random_between(&seed, -1, 1), (double)(i % 2), 1,
                                 0.5 * random_below(&seed, 2)};
        assert_ok(kerf_body_split(body, plane, &options.inside, pieces));
        assert_filled(body, pieces, 2, &seed);
        assert_look_kept(body, pieces, 2);
        half_count += pieces[0] && pieces[1];
        destroy_bodies(pieces, 2);
        kerf_body_destroy(body);
    }
    assert_true(shard_count > 2 * scenes);
    assert_true(half_count > scenes / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_and_the_rest_are_the_whole_and_look_the_same),
        cmocka_unit_test(a_debris_body_is_the_debris),
        cmocka_unit_test(what_a_taken_brush_and_the_rest_hold_is_what_there_was),
        cmocka_unit_test(shards_and_halves_fill_their_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
