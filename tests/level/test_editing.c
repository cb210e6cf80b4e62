/* <kerf/editing.h>, as an editor other than Builder would use it. */
#include "fixture.h"

#include <kerf/editing.h>

#include <string.h>

enum { WORLD = 1, WALL, DOOR, PLANK, NEXT };

static const kerf_level_brush_desc hole = {.brush = {.op = KERF_SUBTRACT, .size = {4, 4, 4}}};

static const char *room(void)
{
    const char *fine = "wall 0 0 0 0.5 0.5";
    return text(
        "%s%s",
        entity("worldspawn", map_box((const int[3]){0}, (const int[3]){16, 16, 16}, fine, fine)),
        entity("func_door", cube(100, 8, "oak")));
}

static const char *as_text(kerf_file file)
{
    return text("%.*s", (int)file.size, (const char *)file.bytes);
}

static const char *start_journal(fixture *f)
{
    const char *map = room();
    kerf_file head;
    assert_ok(kerf_journal_start(f->level, &(kerf_file){"a.map", map, strlen(map)}, &head, NULL));
    return as_text(head);
}

static const char *saved_as(fixture *f, const char *path)
{
    kerf_file saved;
    assert_ok(kerf_level_save(f->level, path, &saved, NULL));
    return as_text(saved);
}

static kerf_level_brush_info describe(kerf_level *level, uint32_t serial)
{
    kerf_level_brush_info info;
    assert_ok(kerf_level_describe_brush(level, kerf_level_brush_at(level, serial), &info));
    return info;
}

/* Makes the change, and returns its line. */
static const char *make_step(fixture *f, kerf_change change)
{
    kerf_file line;
    assert_ok(kerf_level_apply(f->level, &change, NULL));
    assert_ok(kerf_journal_step(f->level, &change, 1, &line));
    return as_text(line);
}

static void a_brush_that_is_put_back_has_its_id_and_its_text(void **state)
{
    fixture *f = *state;
    kerf_level *spare;
    assert_ok(load(f, "a.map", room()));
    assert_ok(kerf_level_create(NULL, &spare));
    assert_ok(kerf_level_load(spare, "a.map", NULL, NULL));
    const kerf_level_brush plank = kerf_level_brush_at(f->level, PLANK);
    const kerf_level_brush_info was = describe(spare, PLANK);
    kerf_level_brush_info now;
    assert_int_equal(kerf_level_next_serial(f->level), NEXT);
    make_step(f, (kerf_change){.serial = PLANK});
    assert_int_equal(kerf_level_describe_brush(f->level, plank, &now), KERF_STALE_ID);
    make_step(f, (kerf_change){PLANK, was.parent.serial, was.index, .desc = &was.desc});
    assert_ok(kerf_level_describe_brush(f->level, plank, &now));
    assert_string_equal(saved_as(f, "a.map"), room());
    kerf_level_destroy(spare);
}

static void a_change_that_does_not_fit_is_refused(void **state)
{
    fixture *f = *state;
    const kerf_level_brush_desc group = {.brush.shape = KERF_GROUP};
    const kerf_level_brush_desc sourced = {hole.brush, .source = 3};
    const struct {
        kerf_change change;
        const char *cause;
    } cases[] = {{{0, WORLD, 0, .desc = &hole}, "serials count from 1"},
                 {{NEXT, WORLD, 2, .desc = &hole}, "past the end"},
                 {{NEXT, WALL, 0, .desc = &hole}, "a brush, not a group"},
                 {{NEXT, 77, 0, .desc = &hole}, "no group has"},
                 {{NEXT, 0, 0, .desc = &hole}, "needs a parent"},
                 {{.serial = WORLD}, "root cannot be edited"},
                 {{DOOR, WORLD, .index = 0}, "root cannot be edited"},
                 {{.serial = DOOR}, "must have no brush"},
                 {{WALL, WORLD, 0, .desc = &group}, "cannot replace each other"},
                 {{WALL, 0, 0, .desc = &hole}, "needs a parent"},
                 {{WALL, WORLD, 1, .desc = NULL}, "past the end"},
                 {{NEXT, WORLD, 0, .desc = &sourced}, "its source"}};
    assert_ok(load(f, "a.map", room()));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(kerf_level_apply(f->level, &cases[i].change, &f->error),
                         KERF_BAD_ARGUMENT);
        assert_contains(f->error.cause, cases[i].cause);
    }
    assert_int_equal(kerf_level_apply(f->level, &(kerf_change){.serial = 77}, &f->error),
                     KERF_STALE_ID);
    assert_contains(f->error.cause, "serial 77");
    assert_int_equal(kerf_level_write(f->level, NULL, NULL, NULL), KERF_BAD_ARGUMENT);
    const kerf_level_brush_desc huge = {.brush.size = {1e9, 1, 1}};
    assert_int_equal(
        kerf_level_apply(f->level, &(kerf_change){NEXT, WORLD, 0, .desc = &huge}, NULL),
        KERF_OUT_OF_RANGE);
    assert_int_equal(kerf_level_apply(f->level, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_next_serial(f->level), NEXT);
    assert_string_equal(saved_as(f, "a.map"), room());
}

static void a_game_that_cuts_for_ever_keeps_no_memory_for_old_serials(void **state)
{
    fixture *f = *state;
    size_t early = 0;
    assert_ok(load(f, "a.json", scene("{'box': [9, 9, 9]}")));
    for (int i = 0; i < 2000; i++) {
        kerf_level_brush cutter;
        assert_ok(kerf_level_insert(f->level, &hole, NULL, &cutter, NULL));
        assert_ok(kerf_level_remove(f->level, cutter, NULL));
        assert_ok(kerf_level_update(f->level));
        early = i == 100 ? f->heap.bytes : early;
    }
    assert_true(f->heap.bytes < early + 1000);
}

static void a_hit_leads_to_its_brush(void **state)
{
    fixture *f = *state;
    kerf_hit hit;
    assert_ok(load(f, "a.map", room()));
    const kerf_entity_id door = kerf_level_entity(f->level, 1);
    assert_ok(kerf_world_cast_ray(describe_entity(f, 1).worlds[KERF_SOLID],
                                  (const double[3]){50, 4, 4}, (const double[3]){150, 4, 4}, &hit));
    assert_int_equal(kerf_level_brush_of(f->level, door, KERF_SOLID, hit.brush).serial, PLANK);
    assert_int_equal(kerf_level_brush_of(f->level, door, KERF_LIQUID, hit.brush).serial, 0);
    assert_int_equal(kerf_level_brush_of(f->level, door, KERF_LIQUID, (kerf_brush){0}).serial, 0);
}

static void paint_gives_what_the_name_means_and_changes_no_brush(void **state)
{
    fixture *f = *state;
    kerf_level_brush_desc painted;
    uint32_t water;
    assert_ok(load(f, "a.map", room()));
    const kerf_level_brush wall = kerf_level_brush_at(f->level, WALL);
    assert_ok(kerf_level_add_material(f->level, "*water", &water));
    assert_int_equal(kerf_level_paint(f->level, wall, 6, water, &painted, &f->error),
                     KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "no side 6");
    assert_int_equal(
        kerf_level_paint(f->level, kerf_level_brush_at(f->level, WORLD), 0, water, &painted, NULL),
        KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_paint(f->level, (kerf_level_brush){0}, 0, water, &painted, NULL),
                     KERF_STALE_ID);
    assert_ok(kerf_level_paint(f->level, wall, KERF_ALL_SIDES, water, &painted, NULL));
    assert_int_equal(painted.contents, KERF_LIQUID);
    assert_string_equal(saved_as(f, "a.map"), room());
    make_step(f, (kerf_change){WALL, WORLD, 0, .desc = &painted});
    assert_contains(saved_as(f, "a.map"), "*water");
    assert_near(volume_of(f, 0, KERF_LIQUID), 16 * 16 * 16, 1e-6);
}

static void a_projection_takes_its_neighbours_density_and_is_known_again(void **state)
{
    fixture *f = *state;
    kerf_level_brush_desc desc = hole;
    kerf_texel_density density;
    assert_ok(load(f, "a.map", room()));
    const kerf_projection like_the_wall = {.neighbours = kerf_level_world(f->level)};
    assert_ok(kerf_level_project(f->level, &like_the_wall, &desc.brush));
    /* Its sides are now the level's own, and have mappings that must stay. */
    assert_ok(kerf_level_project(f->level, &(kerf_projection){.density = {7, true}}, &desc.brush));
    make_step(f, (kerf_change){NEXT, WORLD, 1, .desc = &desc});
    assert_ok(
        kerf_level_projected_density(f->level, kerf_level_brush_at(f->level, NEXT), &density));
    assert_near(density.per_unit, 2, 0);
    assert_true(density.is_in_texels);
    assert_ok(
        kerf_level_projected_density(f->level, kerf_level_brush_at(f->level, WALL), &density));
    assert_near(density.per_unit, 0, 0);
}

static void a_second_level_follows_the_journal(void **state)
{
    fixture *f = *state;
    const char *head = start_journal(f);
    const char *cut = make_step(f, (kerf_change){NEXT, WORLD, 1, .desc = &hole});
    const char *moved = make_step(f, (kerf_change){PLANK, WORLD, 0, .desc = NULL});
    const char *shown = saved_as(f, "a.json"), *whole = text("%s%s[]\n%s", head, cut, moved);
    uint32_t count;
    assert_ok(kerf_journal_count_unsaved(NULL, &(kerf_file){"j", whole, strlen(whole)}, &count));
    assert_int_equal(count, 1);

    kerf_file kept;
    const char *torn = text("%s%s%.9s", head, cut, moved);
    assert_ok(restart(f, false));
    assert_ok(kerf_journal_recover(f->level, "a.map", &(kerf_file){"j", torn, strlen(torn)}, &kept,
                                   NULL));
    assert_string_equal(as_text(kept), text("%s%s", head, cut));
    assert_near(volume_of(f, 0, KERF_SOLID), 16 * 16 * 16 - 8, 1e-6);
    assert_int_equal(kerf_journal_replay(f->level, moved, 9, NULL), KERF_BAD_FILE);
    assert_ok(kerf_journal_replay(f->level, moved, strlen(moved), NULL));
    assert_string_equal(saved_as(f, "a.json"), shown);
}

static kerf_status recover_text(fixture *f, const char *journal, kerf_file *kept)
{
    assert_ok(restart(f, false));
    return kerf_journal_recover(f->level, "a.map", &(kerf_file){"j", journal, strlen(journal)},
                                kept, &f->error);
}

static void a_painted_description_outlasts_its_change(void **state)
{
    fixture *f = *state;
    const char *head = start_journal(f);
    kerf_level_brush_desc painted;
    uint32_t metal;
    assert_ok(kerf_level_add_material(f->level, "metal", &metal));
    assert_ok(
        kerf_level_paint(f->level, kerf_level_brush_at(f->level, WALL), 0, metal, &painted, NULL));
    assert_ptr_not_equal(painted.brush.values, describe(f->level, WALL).desc.brush.values);
    const char *whole =
        text("%s%s", head, make_step(f, (kerf_change){WALL, WORLD, 0, .desc = &painted}));
    const char *shown = saved_as(f, "a.map");
    assert_ok(recover_text(f, whole, NULL));
    assert_string_equal(saved_as(f, "a.map"), shown);
}

static void a_journal_need_not_hear_of_a_cancelled_insert(void **state)
{
    fixture *f = *state;
    const char *head = start_journal(f);
    make_step(f, (kerf_change){NEXT, WORLD, 1, .desc = &hole});
    make_step(f, (kerf_change){.serial = NEXT});
    const char *cut =
        make_step(f, (kerf_change){kerf_level_next_serial(f->level), WORLD, 1, .desc = &hole});
    assert_ok(recover_text(f, text("%s%s", head, cut), NULL));
    assert_near(volume_of(f, 0, KERF_SOLID), 16 * 16 * 16 - 8, 1e-6);
    assert_int_equal(kerf_level_next_serial(f->level), NEXT + 2);
}

static void recovery_keeps_the_whole_steps_before_a_refused_one(void **state)
{
    fixture *f = *state;
    const char *head = start_journal(f);
    const char *good =
        text("%s%s", head, make_step(f, (kerf_change){NEXT, WORLD, 1, .desc = &hole}));
    const char *shown = saved_as(f, "a.json"), *bad = "[{\"item\":2},{\"item\":77}]\n";
    for (int version = 1; version <= 2; version++) {
        const char *whole = text("{\"kerf_journal\":%d%s%s", version, strchr(good, ','), bad);
        kerf_file kept;
        assert_int_equal(recover_text(f, whole, &kept), KERF_BAD_FILE);
        assert_contains(f->error.cause, "serial 77");
        assert_string_equal(as_text(kept), good);
        assert_string_equal(saved_as(f, "a.json"), shown);
    }
    assert_int_equal(recover_text(f, text("// Game: Quake\n%s", room()), NULL), KERF_BAD_FILE);
    assert_contains(f->error.cause, "no journal");
}

static void water_does_not_move_into_a_solid_group(void **state)
{
    fixture *f = *state;
    kerf_level_brush_desc group = {.brush.shape = KERF_GROUP};
    kerf_level_place place = {0};
    assert_ok(load(f, "a.map", entity("worldspawn", cube(0, 8, "*water"))));
    const kerf_level_brush water = kerf_level_brush_at(f->level, WALL);
    assert_ok(kerf_level_insert(f->level, &group, NULL, &place.parent, NULL));
    assert_int_equal(kerf_level_move(f->level, water, &place, NULL), KERF_BAD_ARGUMENT);
    group.contents = KERF_LIQUID;
    assert_ok(kerf_level_insert(f->level, &group, NULL, &place.parent, NULL));
    assert_ok(kerf_level_move(f->level, water, &place, NULL));
    assert_ok(kerf_level_update(f->level));
    assert_near(volume_of(f, 0, KERF_LIQUID), 8 * 8 * 8, 1e-6);
}

static void a_recovery_that_runs_out_of_memory_says_so_and_can_be_tried_again(void **state)
{
    fixture *f = *state;
    const char *head = start_journal(f);
    const char *whole =
        text("%s%s", head, make_step(f, (kerf_change){NEXT, WORLD, 1, .desc = &hole}));
    const char *shown = saved_as(f, "a.json");
    /* The second is of version 1, which is upgraded. */
    const char *const journals[] = {whole, text("{\"kerf_journal\":1%s", strchr(whole, ','))};
    for (int i = 0; i < 2; i++) {
        const kerf_file journal = {"j", journals[i], strlen(journals[i])};
        kerf_status status = KERF_NO_MEMORY;
        kerf_file kept;
        for (size_t request = 1; status != KERF_OK; request++) {
            assert_ok(restart(f, false));
            f->heap.failing_request = f->heap.requests + request;
            status = kerf_journal_recover(f->level, "a.map", &journal, &kept, NULL);
            f->heap.failing_request = 0;
            if (status != KERF_OK) {
                assert_int_equal(status, KERF_NO_MEMORY);
                assert_ok(kerf_journal_recover(f->level, "a.map", &journal, &kept, NULL));
            }
            assert_string_equal(as_text(kept), whole);
        }
        assert_string_equal(saved_as(f, "a.json"), shown);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_brush_that_is_put_back_has_its_id_and_its_text),
        LEVEL_TEST(a_change_that_does_not_fit_is_refused),
        LEVEL_TEST(a_game_that_cuts_for_ever_keeps_no_memory_for_old_serials),
        LEVEL_TEST(a_hit_leads_to_its_brush),
        LEVEL_TEST(paint_gives_what_the_name_means_and_changes_no_brush),
        LEVEL_TEST(a_projection_takes_its_neighbours_density_and_is_known_again),
        LEVEL_TEST(a_second_level_follows_the_journal),
        LEVEL_TEST(a_painted_description_outlasts_its_change),
        LEVEL_TEST(a_journal_need_not_hear_of_a_cancelled_insert),
        LEVEL_TEST(recovery_keeps_the_whole_steps_before_a_refused_one),
        LEVEL_TEST(water_does_not_move_into_a_solid_group),
        LEVEL_TEST(a_recovery_that_runs_out_of_memory_says_so_and_can_be_tried_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
