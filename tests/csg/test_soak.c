/* test_csg_soak [EDITS [FIRST_SEED]]: seeded random edits on degenerate scenes. */
#include "calls.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EDITS_IN_A_SCENE = 200, BYTES_FOR_AN_EDIT = 128 };

static uint64_t wanted_edits = 4000, seed;

/* Most are small, for speed. */
static uint32_t brushes_in_scene(void)
{
    return seed % 256 == 99 ? MOST_BRUSHES
           : seed % 64 == 7 ? CROWDED_BRUSHES
                            : 3 + (uint32_t)(seed % 8);
}

static void every_edit_is_closed_and_equal_to_a_rebuild(void **state)
{
    (void)state;
    static uint8_t bytes[EDITS_IN_A_SCENE * BYTES_FOR_AN_EDIT];
    call_counts counts = {0};
    for (; counts.edits < wanted_edits; seed++) {
        uint64_t random = seed, left = wanted_edits - counts.edits;
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)random_bits(&random);
        }
        const call_options options = {
            brushes_in_scene(), .most_edits = left < EDITS_IN_A_SCENE ? left : EDITS_IN_A_SCENE,
            .has_models = seed % 5 == 2};
        make_calls(bytes, sizeof bytes, options, &counts);
    }
    printf("%" PRIu64 " edits, %" PRIu64 " updated locally, %" PRIu64 " triangles, and %" PRIu64
           " calls refused\n",
           counts.edits, counts.local_updates, counts.triangles, counts.refusals);
    assert_true(counts.local_updates > counts.edits / 2);
    assert_true(counts.triangles > counts.edits);
}

static bool read_number(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == 0;
}

int main(int count, char **arguments)
{
    wanted_edits = (uint64_t)ceil((double)wanted_edits * test_share());
    if (count > 3 || (count > 1 && !read_number(arguments[1], &wanted_edits)) ||
        (count > 2 && !read_number(arguments[2], &seed))) {
        fprintf(stderr, "usage: %s [EDITS [FIRST_SEED]]\n", arguments[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edit_is_closed_and_equal_to_a_rebuild)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    printf(failures ? "It failed at seed %" PRIu64 "\n" : "The next seed is %" PRIu64 "\n", seed);
    return failures;
}
