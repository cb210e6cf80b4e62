/* What updates do and hold, by their own counts. */
#include "checks.h"
#include "scenarios.h"

#include <kerf/model.h>

#include <stdlib.h>

typedef struct loaded {
    const scenario *scenario;
    counting_heap heap;
    kerf_world *world;
    kerf_brush *brushes;
    kerf_update_report first_report;
} loaded;

static void load(loaded *l, const char *name)
{
    *l = (loaded){.scenario = scenario_named(name)};
    l->brushes = calloc(l->scenario->brush_count, sizeof *l->brushes);
    assert_ok(kerf_world_create(&(kerf_world_options){.allocator = counting_allocator(&l->heap)},
                                &l->world));
    assert_ok(scenario_insert(l->scenario, l->world, l->brushes));
    l->first_report = update(l->world);
}

static void unload(loaded *l)
{
    kerf_world_destroy(l->world);
    free(l->brushes);
    assert_int_equal(l->heap.bytes, 0);
}

static kerf_update_report resize(loaded *l, uint32_t index, double growth)
{
    kerf_brush_desc desc = l->scenario->brush(index, l->scenario->size);
    for (int k = 0; k < 3; k++) {
        desc.size[k] += growth;
    }
    assert_ok(kerf_brush_replace(l->world, l->brushes[index], &desc));
    return update(l->world);
}

static uint32_t indices_changed(const kerf_update_report *report)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < report->index_range_count; i++) {
        total += report->index_ranges[i].count;
    }
    return total;
}

static void an_update_with_no_edit_does_nothing(void **state)
{
    (void)state;
    loaded l;
    load(&l, "room_grid_8x8_doors");
    size_t requests = l.heap.requests;
    kerf_update_report report = update(l.world);
    assert_int_equal(l.heap.requests, requests);
    assert_int_equal(report.patches_rebuilt + report.candidate_pairs, 0);
    assert_int_equal(report.vertex_range_count + report.index_range_count, 0);
    assert_int_equal(report.patches_kept, 192 * 6);
    assert_false(report.is_full_rebuild);
    assert_true(kerf_brush_is_none(report.first_rebuilt));
    unload(&l);
}

static void a_rebuild_keeps_no_patch(void **state)
{
    (void)state;
    loaded l;
    load(&l, "room_grid_8x8_doors");
    kerf_update_report report;
    assert_ok(kerf_world_rebuild(l.world, &report));
    assert_true(report.is_full_rebuild);
    assert_int_equal(report.patches_kept, 0);
    assert_int_equal(report.patches_rebuilt, 192 * 6);
    assert_int_equal(report.candidate_pairs, l.first_report.candidate_pairs);
    assert_int_equal(report.first_rebuilt.serial, l.brushes[0].serial);
    assert_int_equal(indices_changed(&report), 3 * 3328);
    unload(&l);
}

static void assert_edits_are_local(const char *name, const uint32_t indices[3],
                                   uint32_t most_patches)
{
    loaded l;
    load(&l, name);
    for (int i = 0; i < 3; i++) {
        kerf_update_report report = resize(&l, indices[i], 0.01);
        assert_false(report.is_full_rebuild);
        assert_in_range(report.patches_rebuilt, 6, most_patches);
        assert_in_range(report.candidate_pairs, 6, 20 * most_patches);
        assert_in_range(indices_changed(&report), 6, 200 * most_patches);
    }
    unload(&l);
}

static void an_edit_costs_the_same_at_any_size_or_place(void **state)
{
    (void)state;
    assert_edits_are_local("room_grid_8x8_doors", (const uint32_t[]){2, 95, 191}, 16);
    assert_edits_are_local("perforated_slab_1024", (const uint32_t[]){1, 528, 1024}, 16);
    if (test_share() >= 1) {
        assert_edits_are_local("room_grid_64x64_doors", (const uint32_t[]){2, 6143, 12287}, 16);
        assert_edits_are_local("perforated_slab_10000", (const uint32_t[]){1, 5050, 10000}, 16);
    }
}

static void a_drill_whose_bit_is_a_group_costs_what_it_changes(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, -2, -2, -2, 2, 2, 0));
    kerf_update_report report = {0};
    for (int i = 1; i <= 40; i++) {
        const kerf_brush bit =
            put(world, (kerf_brush_desc){KERF_SUBTRACT, KERF_GROUP,
                                         .transform.position = {0, 0, 0.1 - i * 0.001}});
        put_in(world, bit,
               (kerf_brush_desc){.shape = KERF_CYLINDER, .radius = 0.05, .height = 0.2});
        report = update(world);
    }
    assert_in_range(report.patches_rebuilt, 18, 40);
    kerf_world_destroy(world);
}

static void turned_models_meet_only_their_neighbours(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_model *ring;
    assert_ok(kerf_model_create_torus(NULL, &(kerf_torus){1, 0.25, 6, 4}, &ring));
    const kerf_brush group =
        put(world, (kerf_brush_desc){.shape = KERF_GROUP, .transform.rotation = {20, 30, 45}});
    kerf_brush_desc beam = {.shape = KERF_MODEL, .model = ring, .transform.scale = {40, 0.2, 1}};
    kerf_brush last = {0, 0};
    for (int i = 0; i < 30; i++) {
        beam.transform.position[1] = i;
        last = put_in(world, group, beam);
    }
    update(world);
    beam.transform.position[1] += 0.1;
    assert_ok(kerf_brush_replace(world, last, &beam));
    assert_int_equal(update(world).patches_rebuilt, 1);
    kerf_model_destroy(ring);
    kerf_world_destroy(world);
}

static void an_edit_to_a_distant_cutter_reuses_the_mesh(void **state)
{
    (void)state;
    loaded l;
    load(&l, "distant_cutters_512");
    assert_int_equal(l.first_report.patches_rebuilt, 6);
    kerf_update_report report = resize(&l, 512, 0.01);
    assert_int_equal(report.patches_rebuilt, 0);
    assert_int_equal(report.vertex_range_count + report.index_range_count, 0);
    assert_int_equal(kerf_world_mesh(l.world)->generation, kerf_world_generation(l.world));
    unload(&l);
}

static void a_new_material_routes_nothing(void **state)
{
    (void)state;
    loaded l;
    load(&l, "single_center_cut");
    assert_ok(kerf_brush_set_material(l.world, l.brushes[1], 5));
    kerf_update_report report = update(l.world);
    assert_int_equal(report.patches_rebuilt, 0);
    assert_int_equal(indices_changed(&report), 3 * 12);
    unload(&l);
}

/* The tiles must split, and then join again, just as a full build would have them. */
static void tiles_follow_the_holes(void **state)
{
    (void)state;
    enum { HOLES = 300 };
    const scenario *slab = scenario_named("perforated_slab_1024");
    kerf_world *world = new_world();
    kerf_brush holes[HOLES];
    put(world, slab->brush(0, slab->size));
    uint64_t hashes[HOLES];
    for (uint32_t i = 0; i < HOLES; i++) {
        update(world);
        hashes[i] = kerf_mesh_measure(kerf_world_mesh(world)).hash;
        holes[i] = put(world, slab->brush(1 + i * 37 % 1024, slab->size));
    }
    uint64_t hash = solid_of(world).hash;
    assert_ok(kerf_world_rebuild(world, NULL));
    assert_int_equal(solid_of(world).hash, hash);
    for (uint32_t i = HOLES; i-- > 0;) {
        assert_ok(kerf_brush_remove(world, holes[i]));
        update(world);
        const kerf_mesh *mesh = kerf_world_mesh(world);
        assert_int_equal(kerf_mesh_measure(mesh).hash, hashes[i]);
        assert_true(mesh->vacant_count < 2 * (mesh->triangle_count - mesh->vacant_count) + 2048);
    }
    kerf_world_destroy(world);
}

static kerf_brush_desc random_cut(uint64_t *seed, double spread)
{
    kerf_brush_desc desc = {KERF_SUBTRACT, .size = {1, 1, 1}};
    for (int k = 0; k < 3; k++) {
        desc.transform.position[k] = random_between(seed, -spread, spread);
        desc.transform.rotation[k] = random_between(seed, 0, 90);
    }
    return desc;
}

static void cutters_of_air_do_not_pile_up(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, -4, -4, -4, 4, 4, 0));
    kerf_brush pit = put(world, span(KERF_SUBTRACT, -2, -2, -2, 2, 2, 2));
    uint64_t seed = 1;
    uint32_t costly = 0;
    for (int i = 0; i < 240; i++) {
        put(world, random_cut(&seed, 0.3));
        kerf_update_report report = update(world);
        costly += i >= 60 && report.patches_rebuilt > 6;
        /* Each pair of a face and a brush that the index did not give counts as rejected. */
        assert_true(i < 60 || report.rejected_pairs >= 6 * (uint64_t)(i - 60));
    }
    assert_in_range(costly, 0, 3); /* they still count towards tiles */
    assert_near(solid_of(world).volume, 256 - 32, 1e-6);
    /* Without the pit they matter again. */
    assert_ok(kerf_brush_remove(world, pit));
    kerf_mesh_measures woken = solid_of(world);
    assert_true(woken.volume < 255);
    assert_ok(kerf_world_rebuild(world, NULL));
    assert_int_equal(solid_of(world).hash, woken.hash);
    kerf_world_destroy(world);
}

static void cut_and_mend(loaded *l, uint32_t rounds, uint32_t at_once)
{
    kerf_brush *cuts = calloc(at_once, sizeof *cuts);
    uint64_t seed = 1;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < at_once; i++) {
            double x = random_between(&seed, -24, 24), y = random_between(&seed, -24, 24);
            cuts[i] = put(l->world, span(KERF_SUBTRACT, x, y, -1, x + 0.1, y + 0.1, 0.5));
        }
        update(l->world);
        for (uint32_t i = 0; i < at_once; i++) {
            assert_ok(kerf_brush_remove(l->world, cuts[i]));
        }
        update(l->world);
    }
    free(cuts);
}

static void cuts_that_come_and_go_leave_no_memory(void **state)
{
    (void)state;
    loaded l;
    load(&l, "room_grid_8x8_doors");
    cut_and_mend(&l, 1, 1); /* the first edit takes scratch memory */
    size_t start = l.heap.bytes;
    uint64_t hash = solid_of(l.world).hash;
    cut_and_mend(&l, 2000, 1);
    /* With 32-bit pointers this scene just fills the pool's chunks, and a cut opens one more. */
    assert_in_range(l.heap.bytes, 0, start + start / (sizeof(void *) == 4 ? 5 : 10));
    cut_and_mend(&l, 1, 8000);
    assert_in_range(l.heap.bytes, 0, start + start / 10);
    assert_int_equal(solid_of(l.world).hash, hash);
    unload(&l);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_with_no_edit_does_nothing),
        cmocka_unit_test(a_rebuild_keeps_no_patch),
        cmocka_unit_test(an_edit_costs_the_same_at_any_size_or_place),
        cmocka_unit_test(a_drill_whose_bit_is_a_group_costs_what_it_changes),
        cmocka_unit_test(turned_models_meet_only_their_neighbours),
        cmocka_unit_test(an_edit_to_a_distant_cutter_reuses_the_mesh),
        cmocka_unit_test(a_new_material_routes_nothing),
        cmocka_unit_test(tiles_follow_the_holes),
        cmocka_unit_test(cutters_of_air_do_not_pile_up),
        cmocka_unit_test(cuts_that_come_and_go_leave_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
