/* Edits give what a scene written that way would. */
#include "fixture.h"

#include <string.h>

#define A "{'id': 'a', 'box': [4, 4, 4]}"
#define B "{'id': 'b', 'op': 'subtract', 'box': [2, 2, 9]}"
#define C "{'id': 'c', 'box': [1, 9, 1]}"
#define WATER "{'box': [6, 6, 1], 'contents': 'liquid'}"
#define GROUP(children) "{'id': 'g', 'position': [1, 0, 0], 'group': [" children "]}"

static void check(fixture *f, const char *before, const char *edits, const char *after)
{
    assert_ok(restart(f, false));
    assert_ok(load(f, "a.json", scene(after)));
    const char *expected = snapshot(f);
    assert_ok(restart(f, false));
    assert_ok(load(f, "a.json", scene(before)));
    assert_ok(replay(f, edits));
    assert_string_equal(snapshot(f), expected);
}

static void inserts(void **state)
{
    check(*state, "", "{'insert': " A "}\r\n\r\n{'insert': " B "}", A "," B);
    check(*state, A "," C, "{'insert': " B ", 'at': 1}\n", A "," B "," C);
    check(*state, A, "{'insert': " B ", 'at': 0}", B "," A);
    check(*state, GROUP(A "," C), "{'insert': " B ", 'at': 1, 'parent': 'g'}",
          GROUP(A "," B "," C));
    check(*state, GROUP(A), "{'insert': " B ", 'parent': 0}", GROUP(A "," B));
}

static void removes(void **state)
{
    check(*state, A "," B "," C, "{'remove': 0}\n{'remove': 1}", B);
    check(*state, GROUP(A "," B), "{'remove': 'b'}", GROUP(A));
    check(*state, GROUP(A "," B), "{'remove': 'g'}\n{'insert': " A "}", A);
}

static void replaces(void **state)
{
    check(*state, A "," B, "{'replace': 0, 'with': " C "}", C "," B);
    check(*state, GROUP(A "," B), "{'replace': 'a', 'with': {'box': [3, 3, 3]}}",
          GROUP("{'id': 'a', 'box': [3, 3, 3]}," B));
    check(*state, GROUP(A) "," B, "{'replace': 'g', 'with': " A "}", A "," B);
    check(*state, A "," B, "{'replace': 'a', 'with': " GROUP(A "," C) "}", GROUP(A "," C) "," B);
}

static void moves(void **state)
{
    check(*state, A "," B "," C, "{'move': 0, 'to': 2}", B "," C "," A);
    check(*state, A "," B "," C, "{'move': 2, 'to': 1}", A "," C "," B);
    check(*state, A "," B "," C, "{'move': 1, 'to': 1}", A "," B "," C);
    check(*state, B "," GROUP(A), "{'move': 0, 'to': 1, 'parent': 'g'}", GROUP(A "," B));
    check(*state, GROUP(A "," B), "{'move': 'b', 'to': 1}", GROUP(A) "," B);
}

static void cutters_reach_every_kind_of_brush(void **state)
{
    check(*state, A "," WATER, "{'insert': " B "}", A "," WATER "," B);
    check(*state, A "," B, "{'insert': " WATER ", 'at': 1}", A "," WATER "," B);
    check(*state, B "," A "," WATER, "{'move': 0, 'to': 2}", A "," WATER "," B);
    check(*state, A "," WATER "," B, "{'move': 'b', 'to': 1}\n{'remove': 'b'}", A "," WATER);
    check(*state, A "," B, "{'replace': 0, 'with': " WATER "}\n{'remove': 'a'}", B);
}

static void an_id_reaches_into_an_entity(void **state)
{
    fixture *f = *state;
    assert_ok(load(f, "a.json",
                   json("{'kerf': 1, 'brushes': [" A "], 'entities': [{'brushes': [" C "]}]}")));
    assert_measures(f, 64 + 9, 96 + 38);
    assert_ok(replay(f, "{'move': 'c', 'to': 0}"));
    assert_measures(f, 64 + 5, 96 + 20);
}

static const char *random_brush(uint64_t *seed)
{
    static const char *const kinds[] = {"'op': 'add'", "'op': 'subtract'", "'contents': 'liquid'",
                                        "'contents': 'clip'"};
    uint32_t kind = random_below(seed, 4), size = 1 + random_below(seed, 3);
    uint32_t x = random_below(seed, 4), y = random_below(seed, 4);
    const char *shape = text("'box': [%u, 2, %u]", size, size);
    return text("{%s, 'position': [%u, %u, 0], %s}", kinds[kind], x, y,
                random_below(seed, 4) ? shape : text("'group': [{%s}]", shape));
}

enum { MOST_BRUSHES = 64 };

/* Makes an edit to a plain list, and returns it as a line. */
static const char *random_edit(uint64_t *seed, const char **brushes, uint32_t *count)
{
    uint32_t verb = *count < 3 ? 0 : random_below(seed, 5);
    const char *brush = random_brush(seed), *line = text("{'insert': %s, 'at'", brush);
    uint32_t from = random_below(seed, *count);
    if (verb == 2) {
        brushes[from] = brush;
        return text("{'replace': %u, 'with': %s}\n", from, brush);
    }
    if (verb > 2) {
        brush = brushes[from];
        memmove(&brushes[from], &brushes[from + 1], (--*count - from) * sizeof *brushes);
        line = text("{'move': %u, 'to'", from);
    }
    if (verb == 4) {
        return text("{'remove': %u}\n", from);
    }
    uint32_t to = random_below(seed, *count + 1);
    memmove(&brushes[to + 1], &brushes[to], ((*count)++ - to) * sizeof *brushes);
    brushes[to] = brush;
    return text("%s: %u}\n", line, to);
}

static void random_edits_agree_with_a_plain_list(void **state)
{
    for (uint64_t trial = 0; trial < 20; trial++) {
        uint64_t seed = trial;
        const char *brushes[MOST_BRUSHES], *edits = "", *listed = "";
        uint32_t count = 0;
        for (int i = 0; i < MOST_BRUSHES - 1; i++) {
            edits = text("%s%s", edits, random_edit(&seed, brushes, &count));
        }
        for (uint32_t i = 0; i < count; i++) {
            listed = text("%s%s%s", listed, i ? "," : "", brushes[i]);
        }
        check(*state, "", edits, listed);
    }
}

static void edits_before_a_refusal_stay(void **state)
{
    fixture *f = *state;
    kerf_replay_report report;
    write_file("a.jsonl", json("{'insert': " A "}\n{'remove': 5}\n{'remove': 0}\n"));
    assert_int_equal(kerf_level_replay(f->level, "a.jsonl", &report, NULL), KERF_BAD_FILE);
    assert_int_equal(report.edit_count, 1);
    assert_measures(f, 64, 96);
}

static kerf_replay_report replay_on_budget(fixture *f, const char *edits, uint32_t max_patches)
{
    const char *lines = json(edits);
    const kerf_file file = {"a.jsonl", lines, strlen(lines)};
    const kerf_replay_options options = {.budget.max_patches = max_patches};
    kerf_replay_report report;
    assert_ok(restart(f, false));
    assert_ok(load(f, "a.json", scene(A "," WATER)));
    assert_ok(kerf_level_replay_with(f->level, &file, &options, &report, NULL));
    return report;
}

static void a_budget_takes_more_updates_to_the_same_meshes(void **state)
{
    fixture *f = *state;
    const char *edits = "{'insert': " B "}\n{'insert': " C "}";
    assert_int_equal(replay_on_budget(f, edits, 0).unfinished_updates, 0);
    const kerf_level_measures whole = kerf_level_measure(f->level);
    const char *expected = snapshot(f);
    const kerf_replay_report report = replay_on_budget(f, edits, 1);
    assert_int_equal(report.edit_count, 2);
    assert_true(report.unfinished_updates > 0);
    assert_measures(f, whole.volume, whole.area);
    assert_string_equal(snapshot(f), expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(inserts),
                                       LEVEL_TEST(removes),
                                       LEVEL_TEST(replaces),
                                       LEVEL_TEST(moves),
                                       LEVEL_TEST(cutters_reach_every_kind_of_brush),
                                       LEVEL_TEST(an_id_reaches_into_an_entity),
                                       LEVEL_TEST(random_edits_agree_with_a_plain_list),
                                       LEVEL_TEST(edits_before_a_refusal_stay),
                                       LEVEL_TEST(a_budget_takes_more_updates_to_the_same_meshes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
