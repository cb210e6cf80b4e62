/* A journal that a released Builder left is recovered whole. */
#include "../editor/desk.h"

static void the_journal_of_0_1_is_recovered(void **state)
{
    static const kerf_allocator plain;
    desk d;
    write_file("yard.json.journal", read_file(SAMPLES "/yard.journal"));
    assert_int_equal(journal_count_left(&plain, "yard.json"), 5); /* and one step was saved */
    assert_true(desk_open(&d, *state, (editor_options){.path = "yard.json"}, true));
    assert_near(measures_of(d.editor).volume, 434.5 + 8 - 1, 1e-3); /* a crate came, a ramp went */
    const char *level = text_of(d.editor);
    assert_contains(level, json("'position':[0,0,-0.5],'material':'sand'"));
    assert_contains(level, json("'op':'subtract','box':[1,1,2],'position':[2,0,1]"));
    assert_contains(level, json("'position':[3,-2,1],'material':'wood'},\n  {'contents':'clip'"));
    assert_contains(level, json("'id':'crate'"));
    desk_close(&d);
}

static void the_journal_of_0_2_is_recovered_without_its_external_map(void **state)
{
    desk d;
    write_file("hall.map.journal", read_file(SAMPLES "/../0.2/hall.journal"));
    assert_true(desk_open(&d, *state, (editor_options){.path = "hall.map"}, true));
    assert_near(measures_of(d.editor).volume, 64 * 64 * 64 - 8 * 8 * 8 + 16 * 16 * 16, 1e-3);
    const char *level = text_of(d.editor);
    assert_contains(level, json("'position':[0,0,32]"));
    assert_contains(level, json("'contents':'liquid'"));
    desk_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(the_journal_of_0_1_is_recovered),
        LEVEL_TEST(the_journal_of_0_2_is_recovered_without_its_external_map)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
