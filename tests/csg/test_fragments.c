/* Fragments, debris, loose parts and retired cutters. */
#include "checks.h"
#include "hard_scenes.h"
#include "oracle.h"

#include <stdlib.h>

static const kerf_brush none = {0, 0};

static kerf_fragments fragments_of(kerf_world *world)
{
    kerf_fragments fragments;
    assert_ok(kerf_world_fragments(world, &fragments));
    return fragments;
}

/* By its own triangles. */
static bool fragment_holds(const kerf_fragment *fragment, const double point[3])
{
    kerf_vertex *vertices = calloc(fragment->point_count, sizeof *vertices);
    for (uint32_t i = 0; i < 3 * fragment->point_count; i++) {
        vertices[i / 3].position[i % 3] = fragment->points[i];
    }
    kerf_mesh mesh = {vertices, fragment->indices, .triangle_count = fragment->triangle_count};
    bool holds = mesh_holds(&mesh, point);
    free(vertices);
    return holds;
}

static void assert_fill_the_solid(oracle *m, kerf_fragments fragments)
{
    assert_near(volume_of(fragments.list, fragments.count), solid_of(m->worlds[0]).volume, 1e-4);
    for (int i = 0; i < 12; i++) {
        double point[3];
        oracle_random_point(m, point);
        int expected = oracle_holds(m, point, ORACLE_MARGIN), holders = 0;
        for (uint32_t j = 0; j < fragments.count && expected >= 0; j++) {
            holders += fragment_holds(fragments.list[j], point);
        }
        if (expected >= 0) {
            assert_int_equal(holders, expected);
        }
    }
}

static uint64_t scrambled(uint64_t id)
{
    return random_bits(&id);
}

/* `known` sums the ids that an engine would hold if it heard only of the changes. */
static void follow_changes(uint64_t *known, kerf_fragments fragments)
{
    uint64_t all = 0;
    for (uint32_t i = 0; i < fragments.removed_count; i++) {
        *known -= scrambled(fragments.removed_ids[i]);
    }
    for (uint32_t i = 0; i < fragments.count; i++) {
        all += scrambled(fragments.list[i]->id);
        *known +=
            i >= fragments.count - fragments.added_count ? scrambled(fragments.list[i]->id) : 0;
    }
    assert_int_equal(*known, all);
}

static void fragments_fill_the_solid_through_edits(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < rounds(40); seed++) {
        oracle *m = oracle_for(3000 + seed, NULL, 2);
        uint64_t known = 0;
        oracle_populate(m);
        for (int step = 0; step < 8; step++) {
            kerf_fragments followed = fragments_of(m->worlds[0]), rebuilt;
            assert_ok(kerf_world_rebuild_fragments(m->worlds[1], &rebuilt));
            assert_int_equal(hash_of_fragments(followed), hash_of_fragments(rebuilt));
            follow_changes(&known, followed);
            if (step % 4 == 3) {
                assert_fill_the_solid(m, followed);
            }
            for (int i = 0; i <= step % 3; i++) {
                assert_ok(oracle_edit(m));
            }
        }
        oracle_destroy(m);
    }
}

/* Edits and updates come while cells are half done. A list that is unfinished is the last one. */
static void a_budget_gives_the_same_fragments(void **state)
{
    (void)state;
    uint32_t unfinished = 0;
    for (uint64_t seed = 0; seed < rounds(30); seed++) {
        oracle *m = oracle_for(6000 + seed, NULL, 2);
        uint64_t known = 0, last = 0;
        oracle_populate(m);
        for (int edits = 0; edits < 12;) {
            const kerf_update_budget few = {.max_patches = 1 + random_below(&m->seed, 60)};
            kerf_fragments sliced, rebuilt;
            assert_ok(kerf_world_fragments_within(m->worlds[0], &few, &sliced));
            follow_changes(&known, sliced);
            if (!sliced.is_unfinished) {
                assert_ok(kerf_world_rebuild_fragments(m->worlds[1], &rebuilt));
                last = hash_of_fragments(rebuilt);
            }
            assert_int_equal(hash_of_fragments(sliced), last);
            unfinished += sliced.is_unfinished;
            if (!sliced.is_unfinished || random_below(&m->seed, 16) == 0) {
                assert_ok(oracle_edit(m));
                edits++;
            }
            if (random_below(&m->seed, 3) == 0) {
                assert_ok(kerf_world_update(m->worlds[0], &few, NULL));
            }
        }
        oracle_destroy(m);
    }
    assert_true(unfinished > 10 * rounds(30));
}

static void assert_parts_can_be_taken_away(kerf_world *world, kerf_brush cutter, double *loose)
{
    const kerf_part *parts;
    uint32_t count;
    assert_ok(kerf_brush_loose_parts(world, cutter, none, &parts, &count));
    double volume = solid_of(world).volume;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_part *part = &parts[i];
        assert_near(volume_of(part->fragments, part->count), part->volume, 1e-9);
        volume -= part->volume;
        *loose += part->volume;
    }
    kerf_brush group = put(world, (kerf_brush_desc){KERF_SUBTRACT, .shape = KERF_GROUP});
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < parts[i].count; j++) {
            kerf_brush_desc desc = parts[i].cutters[j];
            desc.op = KERF_ADD;
            put_in(world, group, desc);
        }
    }
    assert_near(solid_of(world).volume, volume, 1e-3);
    assert_ok(kerf_brush_remove(world, group));
}

static void debris_is_what_removing_the_cutter_brings_back(void **state)
{
    (void)state;
    double total = 0, loose = 0;
    /* Few scenes have a loose part, and a short run goes on until it has met one. */
    for (uint64_t seed = 0; seed < rounds(40) || (loose == 0 && seed < 40); seed++) {
        oracle *m = oracle_for(4000 + seed, NULL, 1);
        kerf_world *world = m->worlds[0];
        oracle_populate(m);
        for (int i = 1; i < 16; i++) {
            kerf_brush cutter = m->nodes[i].ids[0];
            kerf_fragments debris;
            if (kerf_brush_debris(world, cutter, &debris) != KERF_OK) {
                continue; /* an add, or gone with its group */
            }
            double volume = volume_of(debris.list, debris.count), with = solid_of(world).volume;
            assert_parts_can_be_taken_away(world, cutter, &loose);
            assert_ok(kerf_brush_remove(world, cutter));
            assert_near(volume, fmax(solid_of(world).volume - with, 0), 1e-4);
            total += volume;
        }
        oracle_destroy(m);
    }
    assert_true(total > 5);
    assert_true(loose > 0);
}

static void retiring_keeps_the_solid(void **state)
{
    (void)state;
    uint32_t total = 0;
    for (uint64_t seed = 0; seed < rounds(40); seed++) {
        oracle *m = oracle_for(5000 + seed, NULL, 1);
        oracle_populate(m);
        kerf_mesh_measures before = solid_of(m->worlds[0]);
        uint32_t retired = 0, again = 0;
        assert_ok(kerf_world_retire_cutters(m->worlds[0], none, &retired));
        kerf_mesh_measures after = solid_of(m->worlds[0]);
        assert_near(after.volume, before.volume, 1e-4);
        assert_near(after.area, before.area, 1e-3);
        assert_ok(kerf_world_retire_cutters(m->worlds[0], none, &again));
        assert_int_equal(again, 0);
        total += retired;
        oracle_destroy(m);
    }
    assert_true(total > rounds(40));
}

static void one_of_two_equal_cutters_stays(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    put(world, span(KERF_ADD, 5, 0, 0, 6, 1, 1));
    put(world, span(KERF_SUBTRACT, 4, -1, -1, 7, 2, 2));
    put(world, span(KERF_SUBTRACT, 4, -1, -1, 7, 2, 2));
    uint32_t retired = 0;
    assert_ok(kerf_world_retire_cutters(world, none, &retired));
    assert_int_equal(retired, 1);
    assert_near(solid_of(world).volume, 1, 1e-9);
    kerf_world_destroy(world);
}

static uint32_t loose_count(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                            const kerf_part **parts)
{
    uint32_t count = 0;
    assert_ok(kerf_brush_loose_parts(world, cutter, anchor, parts, &count));
    return count;
}

static void an_arch_falls_when_its_last_leg_is_cut(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_part *parts;
    kerf_brush floor = put(world, span(KERF_ADD, 0, 0, -0.125, 8, 4, 0));
    put(world, span(KERF_ADD, 0, 0, 0, 1, 1, 4));
    put(world, span(KERF_ADD, 7, 0, 0, 8, 1, 4));
    put(world, span(KERF_ADD, 0, 0, 4, 8, 1, 5));
    put(world, span(KERF_ADD, 8, 1, 5, 9, 2, 6)); /* touches a corner, and so is not joined */
    put(world,
        span(KERF_ADD, 7, 1.5, 1.5, 8, 2, 2.5)); /* floats, and the second cut only nicks it */
    kerf_brush first = put(world, span(KERF_SUBTRACT, -1, -1, 1, 2, 2, 2));
    assert_int_equal(loose_count(world, first, floor, &parts), 0);
    kerf_brush second = put(world, span(KERF_SUBTRACT, 6, -1, 1, 9, 3, 2));
    assert_int_equal(loose_count(world, second, floor, &parts), 1);
    assert_near(parts[0].volume, 12, 1e-9);
    assert_near(parts[0].center[0], 4, 1e-9);
    assert_near(parts[0].center[2], 4, 1e-9);
    /* With no anchor, the lighter part is the loose one. */
    assert_int_equal(loose_count(world, second, none, &parts), 1);
    assert_near(parts[0].volume, 6, 1e-9);
    assert_int_equal(kerf_brush_loose_parts(world, floor, none, &parts, &(uint32_t){0}),
                     KERF_BAD_ARGUMENT);
    kerf_world_destroy(world);
}

static void an_anchor_holds_by_its_volume(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_part *parts;
    kerf_brush footing = put(world, span(KERF_ADD, 0, 0, 0, 1, 1, 1));
    put(world, span(KERF_ADD, 0, 0, 0, 1, 1, 10));
    kerf_brush cut = put(world, span(KERF_SUBTRACT, -1, -1, 2, 2, 2, 3));
    assert_int_equal(loose_count(world, cut, footing, &parts), 1);
    assert_near(parts[0].volume, 7, 1e-9);
    kerf_brush_desc under = span(KERF_SUBTRACT, -1, -1, -1, 2, 2, 1.5);
    assert_ok(kerf_brush_replace(world, cut, &under));
    assert_int_equal(loose_count(world, cut, footing, &parts), 1);
    assert_near(parts[0].volume, 8.5, 1e-9);
    kerf_world_destroy(world);
}

static void a_cut_replaces_only_the_fragments_that_it_meets(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, 0, 0, 3, 3, 3));
    put(world, span(KERF_SUBTRACT, 1, 1, 1, 2, 2, 2));
    assert_int_equal(fragments_of(world).added_count, 6);
    put(world, span(KERF_SUBTRACT, 0, 0, 0, 0.5, 0.5, 0.5));
    kerf_fragments after = fragments_of(world);
    assert_int_equal(after.removed_count, 1);
    assert_int_equal(after.added_count, 3);
    put(world, span(KERF_SUBTRACT, 1, 1, 1, 2, 2, 1.5));
    after = fragments_of(world);
    assert_int_equal(after.removed_count + after.added_count, 0);
    kerf_world_destroy(world);
}

static void fragments_merge_where_their_union_is_convex(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, 0, 0, 9, 1, 9));
    /* Steps, which leave four boxes however they are sliced. Each is cut twice over. */
    for (int i = 0; i < 6; i++) {
        const int step = i / 2;
        put(world, span(KERF_SUBTRACT, 1 + step, -1, 8 - step - (i % 2 ? 0 : -0.5), 10, 2, 10));
    }
    assert_int_equal(fragments_of(world).count, 4);
    kerf_world_destroy(world);

    /* The first window's side, carried on, passes through the second. */
    world = new_world();
    put(world, span(KERF_ADD, 0, 0, 0, 9, 1, 9));
    put(world, span(KERF_SUBTRACT, 2, -1, 6, 4, 2, 10));
    put(world, span(KERF_SUBTRACT, -1, -1, -1, 10, 2, 1));
    put(world, span(KERF_SUBTRACT, -1, -1, 1, 10, 2, 2));
    assert_int_equal(fragments_of(world).count, 3);
    kerf_world_destroy(world);
}

static void a_distant_cut_leaves_the_ids_alone(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0, 0, -1, 64, 64, 0));
    uint64_t seed = 1;
    uint32_t removed = 0;
    for (int i = 0; i < 400; i++) {
        kerf_brush_desc shot = {KERF_SUBTRACT, KERF_SPHERE, .radius = 0.3, .count = 8};
        shot.transform.position[0] = random_between(&seed, 1, 63);
        shot.transform.position[1] = random_between(&seed, 1, 63);
        put(world, shot);
        removed += fragments_of(world).removed_count;
    }
    assert_in_range(fragments_of(world).count, 400 * 16, 400 * 24);
    assert_in_range(removed, 0, 400 * 30);
    kerf_world_destroy(world);
}

static void assert_lean(kerf_world *world, double volume)
{
    update(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    const kerf_fragments fragments = fragments_of(world);
    assert_in_range(fragments.count, 1, 2 * (mesh->triangle_count - mesh->vacant_count));
    if (volume > 0) {
        assert_near(volume_of(fragments.list, fragments.count), volume, 1e-5 * volume);
    }
}

/* A short run takes smaller scenes of the same kinds. */
static void the_hard_scenes_have_few_fragments(void **state)
{
    (void)state;
    const scenario small[] = {hard_section(8, 10), hard_roof(12, 30),   hard_drill(20, 0),
                              hard_drill(8, 11.1), hard_milling(3, 20), hard_spheres(16, 0)};
    const bool is_full = test_share() >= 1;
    for (uint32_t i = 0; i < (is_full ? HARD_SCENE_COUNT : sizeof small / sizeof *small); i++) {
        const scenario scene = is_full ? hard_scene(i) : small[i];
        kerf_world *world = new_world();
        kerf_brush *brushes = calloc(scene.brush_count, sizeof *brushes);
        assert_ok(scenario_insert(&scene, world, brushes));
        assert_lean(world, scene.volume);
        for (uint32_t j = 0; j < scene.edit_count && (is_full || j < 3); j++) {
            scenario_step edit;
            scenario_step_at(&scene, scene.brush_count + j, &edit);
            assert_ok(scenario_edit(&edit, world, brushes, NULL));
            if (j < 4 || j + 4 >= scene.edit_count) {
                assert_lean(world, j + 1 == scene.edit_count ? scene.edited_volume : 0);
            }
        }
        kerf_fragments rebuilt;
        const uint64_t followed = hash_of_fragments(fragments_of(world));
        if (scene.edit_count > 0) {
            assert_ok(kerf_world_rebuild_fragments(world, &rebuilt));
            assert_int_equal(hash_of_fragments(rebuilt), followed);
        }
        kerf_world_destroy(world);
        free(brushes);
    }
}

/* A gate of many bricks stands on a floor, and its legs are sawn through. */
static void a_search_goes_on_through_edits(void **state)
{
    (void)state;
    for (int edit = 0; edit < 4; edit++) {
        kerf_world *world = new_world();
        const kerf_brush floor = put(world, span(KERF_ADD, -40, -4, -1, 40, 4, 0));
        for (int i = 0; i < 20; i++) {
            put(world, span(KERF_ADD, 0, 0, i, 1, 1, i + 1));
            put(world, span(KERF_ADD, i, 0, 20, i + 1, 1, 21));
            put(world, span(KERF_ADD, 19, 0, i, 20, 1, i + 1));
        }
        put(world, span(KERF_ADD, 30, 0, 0, 31, 1, 1));
        const kerf_brush saw = put(world, span(KERF_SUBTRACT, -1, -1, 2, 21, 2, 3));
        const kerf_brush_desc edits[4] = {
            span(KERF_SUBTRACT, 30, 0, 0.5, 31, 1, 1), /* far away */
            span(KERF_SUBTRACT, 0, 0, 3, 1, 1, 3.5),   /* of what has been visited */
            span(KERF_ADD, 1, 0, 3, 2, 1, 4),          /* joins something on */
            span(KERF_ADD, -1, 0, 0, 0, 1, 4)};        /* holds it up again */
        const double volumes[4] = {54, 53.5, 55, 0};
        kerf_parts parts = {.is_unfinished = true};
        int calls = 0;
        fragments_of(world);
        for (; parts.is_unfinished; calls++) {
            if (calls == 8) {
                put(world, edits[edit]);
            }
            assert_ok(kerf_brush_loose_parts_within(
                world, saw, floor, &(kerf_update_budget){.max_patches = 4}, &parts));
        }
        assert_in_range(calls, edit < 3 ? 12 : 9, edit == 0 ? 20 : 32);
        assert_int_equal(parts.count, edit < 3);
        assert_near(parts.count ? parts.list[0].volume : 0, volumes[edit], 1e-9);
        kerf_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_fill_the_solid_through_edits),
        cmocka_unit_test(a_budget_gives_the_same_fragments),
        cmocka_unit_test(fragments_merge_where_their_union_is_convex),
        cmocka_unit_test(a_distant_cut_leaves_the_ids_alone),
        cmocka_unit_test(the_hard_scenes_have_few_fragments),
        cmocka_unit_test(a_search_goes_on_through_edits),
        cmocka_unit_test(debris_is_what_removing_the_cutter_brings_back),
        cmocka_unit_test(retiring_keeps_the_solid),
        cmocka_unit_test(one_of_two_equal_cutters_stays),
        cmocka_unit_test(an_anchor_holds_by_its_volume),
        cmocka_unit_test(a_cut_replaces_only_the_fragments_that_it_meets),
        cmocka_unit_test(an_arch_falls_when_its_last_leg_is_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
