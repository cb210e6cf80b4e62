/* Saves, the journal, and kills. */
#include "desk.h"

#include "base/system.h"
#include "text/lookup.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROOM "{'id':'wall','box':[6,1,3]},{'id':'door','op':'subtract','box':[1,2,2]}"

enum { KILLS = 40, MOST_EDITS = 200 };

static const kerf_allocator plain;

static void wake_nobody(void *user)
{
    (void)user;
}

static uint64_t hash_of(const char *whole)
{
    return kerf_hash_bytes(0, whole, strlen(whole));
}

/* Tells of each edit once it is finished, and saves all the while. */
static void edit_until_killed(fixture *f, uint64_t seed, int pipe_end)
{
    desk d;
    desk_open(&d, f, (editor_options){.path = "a.json", .wake = wake_nobody}, false);
    for (int i = 0; i < MOST_EDITS; i++) {
        edit_at_random(d.editor, &seed, 0.5);
        if (write(pipe_end, "", 1) == 1 && i % 5 == 0) {
            editor_save(d.editor, "a.json");
        }
        editor_poll(d.editor);
    }
    pause();
}

/* Returns how many edits it had finished. */
static uint32_t run_and_kill(fixture *f, uint64_t seed)
{
    int ends[2];
    char signs[MOST_EDITS];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        edit_until_killed(f, seed, ends[1]);
    }
    close(ends[1]);
    uint32_t finished = 0;
    for (uint32_t wanted = random_below(&seed, 40); finished < wanted; finished++) {
        assert_int_equal(read(ends[0], signs, 1), 1);
    }
    kerf_sleep_ns(random_below(&seed, 2000000));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    finished += (uint32_t)read(ends[0], signs, sizeof signs);
    close(ends[0]);
    return finished;
}

static void a_kill_loses_no_finished_edit_and_damages_no_file(void **state)
{
    uint32_t recoveries = 0;
    for (uint64_t trial = 1; trial <= KILLS; trial++) {
        desk d;
        write_file("a.json", scene(ROOM));
        journal_discard_left("a.json");
        uint32_t finished = run_and_kill(*state, trial);
        bool recovers = journal_count_left(&plain, "a.json") > 0;
        assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, false));
        uint64_t saved = hash_of(text_of(d.editor)), seed = trial;
        desk_close(&d);
        assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, recovers));
        uint64_t found = hash_of(text_of(d.editor));
        desk_close(&d);

        editor *again = desk_with(&d, *state, ROOM);
        bool is_saved_whole = false, is_latest = false;
        for (uint32_t edits = 0; edits <= finished + 1; edits++) {
            is_saved_whole |= hash_of(text_of(again)) == saved;
            is_latest |= edits >= finished && hash_of(text_of(again)) == found;
            edit_at_random(again, &seed, 0.5);
        }
        assert_true(is_saved_whole);
        assert_true(is_latest);
        recoveries += recovers;
        desk_close(&d);
    }
    assert_true(recoveries > KILLS / 2);
}

static void a_journal_cut_at_any_byte_gives_the_whole_steps(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, ROOM);
    const char *states[3];
    select_only(of, "door");
    for (int i = 1; i < 3; i++) {
        assert_true(drag_by(of, DRAG_MOVE, 0, 1, 0, 0));
        states[i] = text_of(of);
    }
    assert_int_equal(journal_count_left(&plain, "a.json"), 0); /* its editor is alive */
    desk_close(&d);
    const char *whole = read_file("a.json.journal");
    uint32_t steps = 0;
    for (int size = 0; size <= (int)strlen(whole); size++) {
        write_file("a.json.journal", text("%.*s", size, whole));
        steps +=
            size > 2 && strncmp(whole + size - 2, "}]\n", 3) == 0; /* its line end may be cut */
        assert_int_equal(journal_count_left(&plain, "a.json"), steps);
        if (steps > 0 && steps < 3) {
            assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
            assert_string_equal(text_of(d.editor), states[steps]);
            select_only(d.editor, "wall");
            assert_true(editor_delete(d.editor));
            desk_close(&d);
            assert_int_equal(journal_count_left(&plain, "a.json"), steps + 1);
        }
    }
    assert_int_equal(steps, 2);
}

static void a_damaged_journal_is_named_and_kept(void **state)
{
    static const char *const lines[] = {
        "[{'item':1}]",
        "[{'item':9,'parent':1}]",
        "[{'item':2,'parent':2}]",
        "[{'item':2,'parent':1,'at':2}]",
        "[{'item':4,'parent':1}]",
        "{}",
        "[{'item':2,'parent':1,'brush':{'group':[]}}]",
        "[{'item':2,'parent':1,'source':1,'brush':{'box':[1,1,1]}}]",
        "[nonsense"};
    for (size_t i = 0; i < KERF_COUNT_OF(lines); i++) {
        desk d;
        const char *base = scene(ROOM);
        write_file("a.json.journal",
                   json(text("{'kerf_journal':1,'format':'json','level_bytes':%zu}\n%s\n%s\n",
                             strlen(base), base, lines[i])));
        assert_false(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
        assert_string_equal(d.error.file, "a.json.journal");
        assert_true(d.error.line >= 3);
        desk_close(&d);
        assert_int_equal(journal_count_left(&plain, "a.json"), 1);
    }
}

static void a_journal_that_was_saved_again_is_read_or_explained(void **state)
{
    static const struct {
        const char *line_end, *padding, *cause;
    } cases[] = {{"\n", "", NULL},
                 {"\r\n", "", NULL},
                 {"\r", "", NULL},
                 {"\n", "  ", "copy of the level has been changed"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        desk d;
        const char *base = scene(ROOM), *end = cases[i].line_end;
        write_file("a.json.journal",
                   json(text("{'kerf_journal':1,'format':'json','level_bytes':%zu}%s%s%s%s  %s"
                             "[{'item':3}]%s%s",
                             strlen(base), end, cases[i].padding, base, end, end, end, end)));
        assert_int_equal(journal_count_left(&plain, "a.json"), 1);
        assert_int_equal(desk_open(&d, *state, (editor_options){.path = "a.json"}, true),
                         !cases[i].cause);
        if (cases[i].cause) {
            assert_contains(d.error.cause, cases[i].cause);
        } else {
            assert_near(measures_of(d.editor).volume, 18, 1e-6);
            assert_true(editor_spawn(
                d.editor, &(kerf_brush_desc){.size = {1, 1, 1}, .transform.position = {50}}, ""));
            desk_close(&d);
            assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
            assert_near(measures_of(d.editor).volume, 19, 1e-6);
        }
        desk_close(&d);
    }
}

static void an_undo_during_a_save_is_still_unsaved(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, ROOM);
    select_only(of, "door");
    assert_true(editor_delete(of));
    assert_true(editor_save(of, "a.json"));
    assert_true(editor_undo(of));
    wait_for_requests(of);
    desk_close(&d);
    assert_int_not_equal(journal_count_left(&plain, "a.json"), 0);
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
    assert_near(measures_of(d.editor).volume, 16, 1e-6);
    desk_close(&d);
}

static void a_journal_past_its_limit_is_refused_unread(void **state)
{
    desk d;
    write_file("a.json.journal", "{");
    assert_int_equal(truncate("a.json.journal", (off_t)INT32_MAX + 1), 0);
    assert_false(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
    assert_contains(d.error.cause, "past the limit of 2048 MiB");
    desk_close(&d);
}

static void the_journal_follows_a_save_under_another_name(void **state)
{
    desk d, rival;
    editor *of = desk_with(&d, *state, ROOM);
    select_only(of, "door");
    assert_true(drag_by(of, DRAG_RESIZE, 1, 1, 0, 0));
    assert_true(editor_save(of, "b.map"));
    assert_true(drag_by(of, DRAG_RESIZE, 1, 1, 0, 0));
    wait_for_requests(of);
    assert_false(editor_is_saved(of));
    assert_int_equal(kerf_file_stamp("a.json.journal"), 0);
    assert_false(editor_would_overwrite(of, "b.map"));
    assert_true(editor_would_overwrite(of, "a.json"));

    assert_true(desk_open(&rival, *state, (editor_options){.path = "b.map"}, false));
    assert_near(measures_of(rival.editor).volume, 14 * 32 * 32 * 32, 1e-6);
    editor_select(rival.editor, 2, true);
    assert_true(editor_delete(rival.editor));
    assert_contains(rival.editor->journal_trouble, "another Builder has it");
    desk_close(&rival);
    desk_close(&d);
    assert_true(desk_open(&d, *state, (editor_options){.path = "b.map"}, true));
    assert_near(measures_of(d.editor).volume, 12, 1e-6);
    desk_close(&d);
}

static void a_failed_save_says_why_and_keeps_the_work(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, ROOM);
    select_only(of, "door");
    assert_true(editor_paint(of, "a \"quoted\" name", KERF_ALL_SIDES));
    assert_true(editor_save(of, "b.map"));
    wait_for_requests(of);
    assert_contains(of->notice, "cannot hold brush \"door\"");
    assert_true(editor_save(of, "none/b.json"));
    wait_for_requests(of);
    assert_contains(of->notice, "No such file");
    assert_false(editor_save(of, "b.txt"));
    assert_false(editor_is_saved(of));
    assert_false(kerf_file_stamp("b.map"));
    assert_true(editor_export(of, "b.obj"));
    assert_true(editor_undo(of));
    assert_true(editor_is_saved(of));
    desk_close(&d);
    assert_contains(read_file("b.obj"), "\nf ");
    assert_int_equal(journal_count_left(&plain, "a.json"), 0);
}

static void a_warning_leads_to_its_brushes(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, ROOM);
    select_only(of, "door");
    assert_true(drag_by(of, DRAG_FACE, 2, -0.5000625, 0, 0));
    assert_false(editor_check(of));
    wait_for_requests(of);
    assert_true(editor_check(of));
    assert_int_equal(of->warnings.count, 1);
    assert_int_equal(
        of->warnings.items[0].brushes[0].serial + of->warnings.items[0].brushes[1].serial, 2 + 3);
    desk_close(&d);
}

static void a_map_keeps_bytes_and_flags_through_the_journal(void **state)
{
    desk d;
    const int low[3] = {0}, size[3] = {64, 64, 64};
    const char *texture = "caf\xe9 0 0 0 1 1 32 0 7";
    write_file("a.map", entity("worldspawn", map_box(low, size, texture, texture)));
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.map"}, false));
    editor_select(d.editor, 2, true);
    assert_true(editor_duplicate(d.editor, (const double[3]){128, 0, 0}));
    assert_true(editor_save(d.editor, "a.map"));
    desk_close(&d);
    assert_contains(read_file("a.map"), "caf\xe9 -128 0 0 1 1 32 0 7");
}

static void a_save_follows_one_that_is_under_way(void **state)
{
    desk d;
    editor *of = desk_with(&d, *state, ROOM);
    select_only(of, "door");
    assert_true(editor_delete(of));
    assert_true(editor_save(of, "c.json"));
    assert_false(editor_would_overwrite(of, editor_save_path(of)));
    assert_true(editor_save(of, editor_save_path(of)));
    wait_for_requests(of);
    assert_string_equal(of->path, "c.json");
    assert_contains(read_file("a.json"), "door");
    write_file("c.mtl", "by hand");
    assert_true(editor_would_overwrite(of, "c.obj"));
    assert_false(editor_would_overwrite(of, "c.glb"));
    desk_close(&d);
}

static void the_journal_stays_put_if_its_new_name_is_taken(void **state)
{
    desk d;
    struct stat facts;
    editor *of = desk_with(&d, *state, ROOM);
    write_file("d.json.journal", "{}\n");
    select_only(of, "door");
    assert_true(editor_delete(of));
    assert_true(editor_save(of, "d.json"));
    wait_for_requests(of);
    select_only(of, "wall");
    assert_true(editor_duplicate(of, (const double[3]){0, 5, 0}));
    assert_contains(of->journal_trouble, "unsaved edits of another");
    desk_close(&d);
    assert_int_equal(stat("a.json.journal", &facts), 0);
    assert_int_equal(facts.st_mode & 077, 0);
    assert_true(desk_open(&d, *state, (editor_options){.path = "a.json"}, true));
    assert_near(measures_of(d.editor).volume, 36, 1e-6);
    desk_close(&d);
}

enum { WORLD = 1, STONE, WATER, DOOR, DOORS_BRUSH, TRIGGER, TRIGGERS_BRUSH };

static editor *desk_with_entities(desk *d, fixture *f)
{
    const char *const names[] = {"stone", "*water", "oak", "tile"};
    const char *boxes[4];
    for (int i = 0; i < 4; i++) {
        const char *texture = text("%s 0 0 0 1 1", names[i]);
        boxes[i] = map_box((const int[3]){100 * i}, (const int[3]){8, 8, 8 << i}, texture, texture);
    }
    write_file("e.map", text("%s%s%s", entity("worldspawn", text("%s%s", boxes[0], boxes[1])),
                             entity("func_door", boxes[2]), entity("trigger_once", boxes[3])));
    journal_discard_left("e.map");
    assert_true(desk_open(d, f, (editor_options){.path = "e.map"}, false));
    return d->editor;
}

static void assert_map_comes_back(desk *d, fixture *f)
{
    const char *shown = text_of(d->editor);
    assert_true(editor_save(d->editor, "e.map"));
    wait_for_requests(d->editor);
    assert_string_equal(d->editor->notice, "Saved e.map");
    desk_close(d);
    assert_true(desk_open(d, f, (editor_options){.path = "e.map"}, false));
    assert_string_equal(text_of(d->editor), shown);
    desk_close(d);
}

static void a_map_comes_back_as_it_was_shown(void **state)
{
    static const uint32_t moves[][2] = {
        {DOORS_BRUSH, WORLD}, {TRIGGERS_BRUSH, WORLD}, {STONE, TRIGGER}, {WATER, DOOR}};
    desk d;
    for (size_t i = 0; i < KERF_COUNT_OF(moves); i++) {
        editor *of = desk_with_entities(&d, *state);
        editor_select(of, moves[i][0], true);
        assert_true(editor_reparent(of, moves[i][1], 0));
        assert_map_comes_back(&d, *state);
    }
    editor *of = desk_with_entities(&d, *state);
    editor_select(of, WATER, true);
    assert_true(editor_set_op(of, KERF_SUBTRACT));
    assert_true(editor_set_op(of, KERF_ADD));
    assert_int_equal(editor_item(of, WATER).desc.contents, KERF_LIQUID);
    assert_map_comes_back(&d, *state);
}

static void a_group_takes_in_only_its_own_contents(void **state)
{
    desk d;
    editor *of = desk_with_entities(&d, *state);
    editor_select(of, STONE, true);
    assert_true(editor_group(of));
    uint32_t group = editor_only_selected(of).serial;
    editor_select_none(of);
    editor_select(of, WATER, true);
    assert_false(editor_reparent(of, group, 0));
    assert_contains(of->notice, "cannot mix");
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_kill_loses_no_finished_edit_and_damages_no_file),
        LEVEL_TEST(a_journal_cut_at_any_byte_gives_the_whole_steps),
        LEVEL_TEST(a_damaged_journal_is_named_and_kept),
        LEVEL_TEST(a_journal_that_was_saved_again_is_read_or_explained),
        LEVEL_TEST(an_undo_during_a_save_is_still_unsaved),
        LEVEL_TEST(a_journal_past_its_limit_is_refused_unread),
        LEVEL_TEST(the_journal_follows_a_save_under_another_name),
        LEVEL_TEST(a_failed_save_says_why_and_keeps_the_work),
        LEVEL_TEST(a_warning_leads_to_its_brushes),
        LEVEL_TEST(a_map_keeps_bytes_and_flags_through_the_journal),
        LEVEL_TEST(a_save_follows_one_that_is_under_way),
        LEVEL_TEST(the_journal_stays_put_if_its_new_name_is_taken),
        LEVEL_TEST(a_map_comes_back_as_it_was_shown),
        LEVEL_TEST(a_group_takes_in_only_its_own_contents)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
