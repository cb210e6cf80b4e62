/* What the panels draw their rows from. */
#include "desk.h"

#include "editor/catalogue.h"
#include "editor/rows.h"

static void rows_are_rebuilt_only_for_structure_filter_or_folding(void **state)
{
    desk d;
    rows index = {0};
    editor *of = desk_with(&d, *state,
                           "{'id':'a','box':[1,1,1]},{'id':'g','group':[{'box':[1,1,1]},"
                           "{'id':'b','box':[1,1,1],'material':'Old Oak'}]}");
    rows_refresh(&index, of, "");
    assert_int_equal(index.list.count, 3);
    select_only(of, "b");
    assert_true(drag_by(of, DRAG_MOVE, 0, 1, 0, 0));
    assert_true(editor_undo(of));
    rows_refresh(&index, of, "");
    assert_int_equal(index.rebuilds, 1);
    assert_int_equal(rows_reveal(&index, of, of->selection.items[0]), 4);
    rows_refresh(&index, of, "oak");
    assert_int_equal(index.list.count, 3);
    assert_int_equal(index.rebuilds, 3);

    /* Both outlast a deletion, and a change of place. */
    select_only(of, "g");
    assert_true(editor_delete(of));
    assert_true(editor_undo(of));
    assert_true(editor_reorder(of, -1));
    rows_refresh(&index, of, "");
    assert_int_equal(index.list.count, 5);
    assert_string_equal(editor_item(of, index.list.items[1].serial).desc.id, "g");
    assert_string_equal(editor_only_selected(of).desc.id, "g");
    rows_release(&index, &d.options.allocator);
    desk_close(&d);
}

static void the_catalogue_is_patched_in_batches_and_not_for_samples(void **state)
{
    static catalogue tree;
    static kerf_figure figures[MAX_FIGURES];
    (void)state;
    for (int i = 0; i < MAX_FIGURES; i++) {
        figures[i] = (kerf_figure){text("%03d.x", 999 - i), "ui",
                                   .kind = i ? KERF_FIGURE_GAUGE : KERF_FIGURE_ZONE};
    }
    assert_true(catalogue_patch(&tree, figures, MAX_FIGURES));
    assert_int_equal(tree.known, FIGURES_IN_A_PATCH);
    while (catalogue_patch(&tree, figures, MAX_FIGURES)) {
    }
    figures[0].value++;
    assert_false(catalogue_patch(&tree, figures, MAX_FIGURES));
    assert_int_equal(tree.patches, MAX_FIGURES / FIGURES_IN_A_PATCH);
    const catalogue_entry *counters = &tree.entries[tree.entries[0].first_child];
    const catalogue_entry *first = &tree.entries[counters->first_child];
    assert_string_equal(counters->name, "Counters");
    assert_string_equal(tree.entries[tree.entries[counters->next].first_child].name, "ui");
    assert_int_equal(tree.entries[first->first_child].figure, MAX_FIGURES - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(rows_are_rebuilt_only_for_structure_filter_or_folding),
        LEVEL_TEST(the_catalogue_is_patched_in_batches_and_not_for_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
