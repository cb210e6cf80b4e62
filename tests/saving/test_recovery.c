/* A journal's steps land on the brushes that they were made on: whichever release wrote it, and
 * whatever has become of the level's external maps. */
#include "editor/desk.h"

#include <stdio.h>
#include <string.h>

#define NAMES_PART "\"_external_map\" \"part.map\"\n"

static editor *recover(desk *d, fixture *f)
{
    assert_true(desk_open(d, f, (editor_options){.path = "a.map"}, true));
    return d->editor;
}

/* Each step is a line, with single quotes. */
static editor *recover_version_1(desk *d, fixture *f, const char *level, const char *steps)
{
    write_file("a.map", level);
    write_file("a.map.journal",
               text("{\"kerf_journal\":1,\"format\":\"map\",\"level_bytes\":%zu}\n%s\n%s",
                    strlen(level), level, json(steps)));
    return recover(d, f);
}

/* It also closes the editor, and leaves the saved level loaded in the fixture. */
static void assert_shown_and_saved(desk *d, fixture *f, double volume)
{
    assert_near(measures_of(d->editor).volume, volume, 1e-3);
    assert_true(editor_save(d->editor, "b.map"));
    wait_for_requests(d->editor);
    assert_string_equal(d->editor->notice, "Saved b.map");
    assert_ok(kerf_level_load(f->level, "b.map", NULL, NULL));
    assert_near(kerf_level_measure(f->level).volume, volume, 1e-3);
    desk_close(d);
    journal_discard_left("b.map");
}

/* Cubes of 1, 10 and 20 in the world, with `middle` after the first. */
static const char *level_around(const char *middle)
{
    return text("%s%s%s", entity("worldspawn", cube(0, 1, "a")), middle,
                entity("func_group", text("%s%s", cube(100, 10, "a"), cube(200, 20, "a"))));
}

static void old_steps_pass_over_an_external_map(void **state)
{
    desk d;
    write_file("part.map", entity("worldspawn", cube(500, 3, "a")));
    /* Item 5 is the entity that names the map, so the first new item is 6. */
    editor *of = recover_version_1(
        &d, *state, level_around(entity("misc_external_map", NAMES_PART)),
        "[{'item':3}]\n"
        "[{'item':6,'parent':1,'at':1,'brush':{'box':[2,2,2],'position':[0,50,0]}}]\n"
        "[{'item':4,'parent':1,'brush':{'box':[4,4,4],'position':[0,90,0]},'source':3}]\n");
    assert_near(editor_item(of, child_of(of->level, WORLD_ROOT, 2)).desc.brush.size[0], 2, 0);
    assert_shown_and_saved(&d, *state, 1 + 27 + 8 + 64);
}

static void old_steps_pass_over_a_visblocker(void **state)
{
    desk d;
    recover_version_1(
        &d, *state, level_around(entity("func_illusionary_visblocker", cube(500, 3, "a"))),
        "[{'item':3}]\n"
        "[{'item':7,'parent':5,'at':1,'brush':{'box':[2,2,2],'position':[0,50,0]}}]\n");
    assert_shown_and_saved(&d, *state, 1 + 27 + 8000 + 8);
}

static void old_steps_count_omitted_brushes_and_keep_the_work_on_them(void **state)
{
    static const struct {
        const char *steps;
        double volume;
    } cases[] = {
        {"[{'item':4}]\n", 1 + 8000},
        {"[{'item':3}]\n", 1 + 1000 + 8000},
        {"[{'item':3,'parent':1,'brush':{'box':[4,4,4],'position':[0,90,0]},'source':2}]\n",
         1 + 1000 + 8000 + 64}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        desk d;
        const char *omitted = text("\"_omitbrushes\" \"1\"\n%s", cube(500, 3, "a"));
        recover_version_1(&d, *state, level_around(entity("func_group", omitted)), cases[i].steps);
        assert_shown_and_saved(&d, *state, cases[i].volume);
    }
}

static void an_old_step_gives_a_brush_the_contents_that_it_has_today(void **state)
{
    desk d;
    editor *of = recover_version_1(
        &d, *state, entity("worldspawn", cube(0, 4, "lava_rock")),
        text("[{'item':2,'parent':1,'source':1,'brush':{'box':[2,2,2],'contents':'liquid',"
             "'sides':[%s'lava_rock']}}]\n",
             repeated("'lava_rock',", 5)));
    assert_int_equal(editor_item(of, 2).desc.contents, KERF_SOLID);
    assert_shown_and_saved(&d, *state, 8);
}

static void an_old_step_turns_with_its_doom_3_entity(void **state)
{
    static const char *const planes[] = {"-1 0 0 0", "1 0 0 -4", "0 -1 0 0",
                                         "0 1 0 -2", "0 0 -1 0", "0 0 1 -2"};
    const char *brush = "";
    for (size_t i = 0; i < KERF_COUNT_OF(planes); i++) {
        brush = text("%s( %s ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"a\" 0 0 0\n", brush, planes[i]);
    }
    const char *keys = "\"origin\" \"100 0 0\"\n\"rotation\" \"0 1 0 -1 0 0 0 0 1\"\n";
    desk d;
    editor *of = recover_version_1(
        &d, *state,
        text("Version 2\n%s%s", entity("worldspawn", ""),
             entity("func_static", text("%s{\nbrushDef3\n{\n%s}\n}\n", keys, brush))),
        "[{'item':3,'parent':2,'source':1,'brush':{'box':[4,2,2],'position':[110,0,0]}}]\n");
    const kerf_transform placed = editor_item(of, 3).desc.brush.transform;
    assert_near(placed.position[0], 100, 1e-9);
    assert_near(placed.position[1], 10, 1e-9);
    assert_near(placed.rotation[2], 90, 1e-9);
    assert_shown_and_saved(&d, *state, 16);
}

static void an_old_journal_goes_on_after_its_recovery(void **state)
{
    desk d;
    write_file("part.map", entity("worldspawn", cube(500, 3, "a")));
    editor *of = recover_version_1(
        &d, *state, level_around(entity("misc_external_map", NAMES_PART)), "[{'item':3}]\n");
    editor_select(of, 2, true);
    assert_true(editor_delete(of));
    desk_close(&d);
    assert_contains(read_file("a.map.journal"), "{\"kerf_journal\":2,");
    recover(&d, *state);
    assert_shown_and_saved(&d, *state, 27 + 8000);
}

/* Deletes the cube of 10, which follows the external map's one brush. */
static editor *edit_beside_an_external_map(desk *d, fixture *f)
{
    write_file("inner.map", entity("worldspawn", cube(500, 3, "caf\xe9")));
    write_file("part.map", entity("misc_external_map", "\"_external_map\" \"inner.map\"\n"));
    write_file("a.map", level_around(entity("misc_external_map", NAMES_PART)));
    assert_true(desk_open(d, f, (editor_options){.path = "a.map"}, false));
    editor_select(d->editor, 4, true);
    assert_true(editor_delete(d->editor));
    return d->editor;
}

static void a_save_is_true_though_an_external_map_has_changed(void **state)
{
    fixture *f = *state;
    desk d;
    editor *of = edit_beside_an_external_map(&d, f);
    write_file("inner.map",
               entity("worldspawn", text("%s%s", cube(500, 3, "a"), cube(600, 5, "a"))));
    assert_true(editor_save(of, "b.json"));
    assert_true(editor_save(of, "a.map"));
    wait_for_requests(of);
    assert_string_equal(of->notice, "Saved a.map");
    assert_ok(kerf_level_load(f->level, "b.json", NULL, NULL));
    assert_near(kerf_level_measure(f->level).volume, 1 + 27 + 8000, 1e-3);
    assert_ok(kerf_level_load(f->level, "a.map", NULL, NULL));
    assert_near(kerf_level_measure(f->level).volume, 1 + 27 + 125 + 8000, 1e-3);
    desk_close(&d);
}

static void a_journal_needs_no_external_map(void **state)
{
    desk d;
    edit_beside_an_external_map(&d, *state);
    desk_close(&d);
    write_file("part.map", entity("worldspawn", ""));
    assert_int_equal(remove("inner.map"), 0);
    editor *of = recover(&d, *state);
    assert_near(measures_of(of).volume, 1 + 27 + 8000, 1e-3);
    assert_true(editor_save(of, "a.map"));
    wait_for_requests(of);
    assert_contains(of->notice, "inner.map: there is no such file");
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(old_steps_pass_over_an_external_map),
        LEVEL_TEST(old_steps_pass_over_a_visblocker),
        LEVEL_TEST(old_steps_count_omitted_brushes_and_keep_the_work_on_them),
        LEVEL_TEST(an_old_step_gives_a_brush_the_contents_that_it_has_today),
        LEVEL_TEST(an_old_step_turns_with_its_doom_3_entity),
        LEVEL_TEST(an_old_journal_goes_on_after_its_recovery),
        LEVEL_TEST(a_save_is_true_though_an_external_map_has_changed),
        LEVEL_TEST(a_journal_needs_no_external_map)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
