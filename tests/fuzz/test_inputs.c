/* test_fuzz TARGET: replays the target's seeds and past findings, without libFuzzer. */
#include "fuzz.h"

#include <stdio.h>
#include <string.h>

/* Line ends added to a text take it through each of the uses that its length picks from. */
enum { MOST_PADDING = 6 };

static const kerf_allocator plain;
static const char *target_name;

static bool is_text(const kerf_bytes *bytes)
{
    return strlen(bytes->items) == bytes->count && strcmp(target_name, "kernel") != 0 &&
           strcmp(target_name, "journal") != 0;
}

static void replay(void *count, const char *name)
{
    char path[KERF_PATH_SIZE];
    kerf_bytes bytes = {0};
    snprintf(path, sizeof path, INPUTS "/%s/%s", target_name, name);
    print_message("%s\n", name);
    assert_int_equal(kerf_file_read(&plain, path, 1 << 20, &bytes), 0);
    bool is_good = strncmp(name, "refused-", strlen("refused-")) != 0;
    for (int left = is_text(&bytes) ? MOST_PADDING : 0; left >= 0; left--) {
        assert_int_equal(run_target(find_target(target_name), bytes.items, bytes.count), is_good);
        assert_true(KERF_PUSH(&plain, &bytes, '\n'));
    }
    KERF_RELEASE(&plain, &bytes);
    ++*(uint32_t *)count;
}

static void each_input_is_accepted_or_refused_as_its_name_says(void **state)
{
    (void)state;
    char folder[KERF_PATH_SIZE];
    uint32_t count = 0;
    snprintf(folder, sizeof folder, INPUTS "/%s", target_name);
    assert_int_equal(kerf_folder_visit(folder, replay, &count), 0);
    assert_true(count > 0);
}

int main(int count, char **arguments)
{
    if (count != 2 || !find_target(arguments[1])) {
        fprintf(stderr, "usage: %s TARGET\n", arguments[0]);
        return 2;
    }
    target_name = arguments[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_is_accepted_or_refused_as_its_name_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
