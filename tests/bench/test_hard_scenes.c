/* Each kind of hard scene, made small: its size and its angle do what they say. */
#include "csg/checks.h"
#include "hard_scenes.h"

#include <stdlib.h>

#define ODD_ANGLE 17.0

typedef struct volumes {
    double given, edited;
} volumes;

static volumes play(scenario s)
{
    kerf_world *world = new_world();
    kerf_brush *brushes = calloc(s.brush_count, sizeof *brushes);
    assert_ok(scenario_insert(&s, world, brushes));
    volumes found = {.given = solid_of(world).volume};
    for (uint32_t i = 0; i < s.edit_count; i++) {
        scenario_step edit;
        scenario_step_at(&s, s.brush_count + i, &edit);
        assert_ok(scenario_edit(&edit, world, brushes, NULL));
    }
    found.edited = solid_of(world).volume;
    free(brushes);
    kerf_world_destroy(world);
    return found;
}

/* Turning a scene as a whole changes neither volume. Returns them. */
static volumes play_turned(scenario (*make)(uint32_t size, double degrees), uint32_t size)
{
    const volumes straight = play(make(size, 0)), turned = play(make(size, ODD_ANGLE));
    assert_near(turned.given, straight.given, 1e-3 * straight.given);
    assert_near(turned.edited, straight.edited, 1e-3 * straight.edited);
    assert_near(turned.given - turned.edited, straight.given - straight.edited, 0.02);
    return straight;
}

static void a_section_takes_more_off_the_terrain_as_it_sinks(void **state)
{
    (void)state;
    const volumes terrain = play_turned(hard_terrain, 8), section = play_turned(hard_section, 8);
    assert_true(section.given < terrain.given);
    assert_true(section.edited < section.given);
}

static void planks_do_not_touch(void **state)
{
    (void)state;
    const volumes deck = play_turned(hard_deck, 10);
    assert_near(deck.given, 10 * 0.09 * 60 * 0.03, 1e-4);
    assert_near(deck.edited, deck.given, 1e-4);
}

static void boards_lie_flush_on_rafters(void **state)
{
    (void)state;
    const volumes roof = play_turned(hard_roof, 30);
    assert_near(roof.given, 5 * 0.05 * 3 * 0.2 + 30 * 3 * 0.09 * 0.02, 1e-3);
    assert_near(roof.edited, roof.given, 1e-9);
}

static void a_drill_sinks_a_millimetre_a_cutter(void **state)
{
    (void)state;
    const double area = 16 * 0.05 * 0.05 * sqrt(2 - sqrt(2)) / 4;
    const volumes straight = play(hard_drill(10, 0)), spinning = play(hard_drill(10, ODD_ANGLE));
    assert_near(27000 - straight.given, 0.01 * area, 1e-6);
    assert_near(27000 - straight.edited, 0.03 * area, 1e-6);
    assert_true(spinning.edited < straight.edited);
}

static void milling_adds_a_row(void **state)
{
    (void)state;
    const volumes pocket = play_turned(hard_milling, 3);
    assert_true(pocket.given < 11.5 * 110 * 20);
    assert_true(pocket.edited < pocket.given);
}

static void spheres_fill_out_as_they_gain_sides(void **state)
{
    (void)state;
    assert_true(play_turned(hard_spheres, 6).given < play_turned(hard_spheres, 10).given);
}

static void blasts_wear_a_town_down(void **state)
{
    (void)state;
    const double house = 8 * 6 * 3 - 7.6 * 5.6 * 2.8, door = 1 * 0.2 * 2;
    const double window = 0.2 * 16 * 0.4 * 0.4 * sqrt(2 - sqrt(2)) / 4;
    const volumes town = play_turned(hard_town, 2);
    assert_near(town.given, 40 * 40 + 4 * (house - door - 2 * window), 1e-3);
    assert_true(town.edited < town.given);
}

static void the_straight_deck_has_its_pinned_volumes(void **state)
{
    (void)state;
    scenario deck;
    assert_false(hard_scene_named("nothing", &deck));
    assert_true(hard_scene_named("deck", &deck));
    const volumes found = play(deck);
    assert_near(found.given, deck.volume, 1e-5 * deck.volume);
    assert_near(found.edited, deck.edited_volume, 1e-5 * deck.volume);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_section_takes_more_off_the_terrain_as_it_sinks),
        cmocka_unit_test(planks_do_not_touch),
        cmocka_unit_test(boards_lie_flush_on_rafters),
        cmocka_unit_test(a_drill_sinks_a_millimetre_a_cutter),
        cmocka_unit_test(milling_adds_a_row),
        cmocka_unit_test(spheres_fill_out_as_they_gain_sides),
        cmocka_unit_test(blasts_wear_a_town_down),
        cmocka_unit_test(the_straight_deck_has_its_pinned_volumes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
