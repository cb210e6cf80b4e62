/* Budgets, against a clock that counts and does not time. This test has its own copy of the kernel,
 * in which each basic block that runs takes one "nanosecond". */
#include "checks.h"
#include "hard_scenes.h"

#include <stdlib.h>

enum { BUDGET = 1000000, DRILLED_FRAMES = 600 };

static uint64_t blocks_run;

/* The compiler calls this in each basic block. */
void __sanitizer_cov_trace_pc(void) /* NOLINT(bugprone-reserved-identifier) */
{
    blocks_run++;
}

uint64_t counted_now_ns(void)
{
    return blocks_run;
}

typedef struct game {
    scenario scene;
    kerf_world *world;
    kerf_brush *brushes;
    uint64_t longest_call, total;
} game;

static void end_call(game *g, uint64_t start)
{
    g->longest_call = blocks_run - start > g->longest_call ? blocks_run - start : g->longest_call;
    g->total += blocks_run - start;
}

static game start_game(scenario scene, double chunk_size)
{
    game g = {scene, .brushes = calloc(scene.brush_count, sizeof *g.brushes)};
    assert_ok(kerf_world_create(&(kerf_world_options){.chunk_size = chunk_size}, &g.world));
    assert_ok(scenario_insert(&scene, g.world, g.brushes));
    return g;
}

/* Returns the brush, if it inserts one. */
static kerf_brush make_edit(game *g, uint32_t index)
{
    kerf_brush inserted = {0, 0};
    scenario_step edit;
    scenario_step_at(&g->scene, g->scene.brush_count + index, &edit);
    const uint64_t start = blocks_run;
    assert_ok(scenario_edit(&edit, g->world, g->brushes, &inserted));
    end_call(g, start);
    return inserted;
}

/* Returns whether the mesh is up to date. */
static bool update_once(game *g, uint64_t budget)
{
    kerf_update_report report;
    const uint64_t start = blocks_run;
    assert_ok(kerf_world_update(g->world, &(kerf_update_budget){.max_ns = budget}, &report));
    end_call(g, start);
    return !report.is_unfinished;
}

static void catch_up(game *g)
{
    while (!update_once(g, BUDGET)) {
    }
}

static void end_game(game *g)
{
    catch_up(g);
    const uint64_t hash = kerf_mesh_measure(kerf_world_mesh(g->world)).hash;
    assert_ok(kerf_world_rebuild(g->world, NULL));
    assert_int_equal(kerf_mesh_measure(kerf_world_mesh(g->world)).hash, hash);
    kerf_world_destroy(g->world);
    free(g->brushes);
}

/* The first build counts too: it indexes the brushes, and lays out the whole mesh. */
static void no_call_takes_twice_its_budget(void **state)
{
    (void)state;
    const scenario scenes[] = {
        hard_section(48, 10), hard_deck(600, 45),  hard_roof(120, 30),
        hard_drill(200, 0),   hard_drill(40, 7.3), hard_milling(20, 0),
        hard_spheres(64, 0),  hard_town(8, 0),     *scenario_named("perforated_slab_10000")};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        game g = start_game(scenes[i], i % 2 ? 0 : 8);
        for (uint32_t edit = 0; edit < g.scene.edit_count; edit++) {
            catch_up(&g);
            make_edit(&g, edit);
        }
        catch_up(&g);
        print_message("%zu: %.2f budgets at most, %.0f in all\n", i,
                      (double)g.longest_call / BUDGET, (double)g.total / BUDGET);
        assert_in_range(g.longest_call, 1, 2 * BUDGET);
        assert_true(g.total > 2 * BUDGET);
        end_game(&g);
    }
}

static void catch_up_fragments(game *g)
{
    for (kerf_fragments fragments = {.is_unfinished = true}; fragments.is_unfinished;) {
        const uint64_t start = blocks_run;
        assert_ok(kerf_world_fragments_within(g->world, &(kerf_update_budget){.max_ns = BUDGET},
                                              &fragments));
        end_call(g, start);
    }
}

static uint32_t count_loose_parts(game *g, kerf_brush cutter)
{
    kerf_parts parts = {.is_unfinished = true};
    while (parts.is_unfinished) {
        const uint64_t start = blocks_run;
        assert_ok(kerf_brush_loose_parts_within(g->world, cutter, (kerf_brush){0, 0},
                                                &(kerf_update_budget){.max_ns = BUDGET}, &parts));
        end_call(g, start);
    }
    return parts.count;
}

/* The first call comes before any update, so it has the brushes to index too. At the end, one saw
 * takes off every roof of the town. */
static void fragments_and_parts_keep_to_the_budget(void **state)
{
    (void)state;
    const scenario scenes[] = {hard_drill(30, 7.3), hard_milling(4, 0), hard_spheres(32, 0),
                               hard_town(8, 0)};
    enum { TOWN = 3 };
    for (size_t i = 0; i <= TOWN; i++) {
        game g = start_game(scenes[i], 0);
        catch_up_fragments(&g);
        for (uint32_t edit = 0; edit < g.scene.edit_count && (i == TOWN || edit < 3); edit++) {
            const kerf_brush cutter = make_edit(&g, edit);
            if (edit % 2) {
                catch_up(&g);
                catch_up_fragments(&g);
            }
            count_loose_parts(&g, cutter);
        }
        if (i == TOWN) {
            const kerf_brush saw = put(g.world, span(KERF_SUBTRACT, -9, -9, 2.6, 99, 99, 2.7));
            assert_true(count_loose_parts(&g, saw) >= 64);
        }
        print_message("%zu: %.2f budgets at most, %.0f in all\n", i,
                      (double)g.longest_call / BUDGET, (double)g.total / BUDGET);
        assert_in_range(g.longest_call, BUDGET, 2 * BUDGET);
        end_game(&g);
    }
}

static void an_edit_call_costs_the_same_in_any_world(void **state)
{
    (void)state;
    uint64_t costs[2];
    for (int i = 0; i < 2; i++) {
        game g = start_game(hard_section(i ? 48 : 4, 0), 0);
        catch_up(&g);
        g.total = 0;
        make_edit(&g, 0);
        costs[i] = g.total;
        end_game(&g);
    }
    assert_in_range(costs[1], 1, costs[0] * 5 / 4);
}

/* Returns how many frames the mesh was behind at most, in the second half of the run. */
static uint64_t drill(uint64_t budget, uint64_t *mean_cost)
{
    game g = start_game(hard_drill(2, 0), 0);
    const kerf_mesh *mesh = kerf_world_mesh(g.world);
    uint64_t lag = 0;
    catch_up(&g);
    g.total = 0;
    for (uint32_t frame = 0; frame < DRILLED_FRAMES; frame++) {
        make_edit(&g, frame);
        update_once(&g, budget);
        const uint64_t behind = kerf_world_generation(g.world) - mesh->generation;
        lag = frame >= DRILLED_FRAMES / 2 && behind > lag ? behind : lag;
    }
    *mean_cost = g.total / DRILLED_FRAMES;
    assert_closed(mesh);
    end_game(&g);
    return lag;
}

static void the_mesh_keeps_up_under_a_drill(void **state)
{
    (void)state;
    uint64_t cost, unused;
    assert_int_equal(drill(0, &cost), 0);
    /* The pile deepens, so the later cuts cost half as much again as the mean. */
    assert_in_range(drill(2 * cost, &unused), 0, 12);
    /* With too little, it falls behind, but still advances. */
    assert_in_range(drill(cost / 2, &unused), 12, DRILLED_FRAMES * 7 / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_call_takes_twice_its_budget),
                                       cmocka_unit_test(fragments_and_parts_keep_to_the_budget),
                                       cmocka_unit_test(an_edit_call_costs_the_same_in_any_world),
                                       cmocka_unit_test(the_mesh_keeps_up_under_a_drill)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
