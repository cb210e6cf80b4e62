/* Runs on every platform, and so asks the system only through base. It writes where it runs. */
#include "base/held_file.h"
#include "base/staged_file.h"
#include "support/support.h"

#include <errno.h>
#include <string.h>

#define NAME "files-\xC3\xA4\xE5\x9F\x8E.bin" /* no one Windows code page has both letters */

static const char raw[] = "a\r\nb\n\x1A\0c"; /* what a text mode would change */
static const kerf_allocator heap = {0};

static void assert_holds(const char *data, size_t size)
{
    kerf_bytes bytes = {0};
    assert_int_equal(kerf_file_read(&heap, NAME, (uint32_t)size, &bytes), 0);
    assert_int_equal(bytes.count, size);
    assert_memory_equal(bytes.items, data, size);
    KERF_RELEASE(&heap, &bytes);
}

static void count_name(void *user, const char *name)
{
    *(int *)user += strcmp(name, NAME) == 0;
}

static void a_file_is_replaced_whole_or_not_at_all(void **state)
{
    (void)state;
    assert_int_equal(kerf_file_replace(NAME, raw, sizeof raw), 0);
    uint64_t stamp = kerf_file_stamp(NAME);
    kerf_staged_file staged;
    assert_int_equal(kerf_file_stage(&staged, NAME, "new", 3), 0);
    assert_holds(raw, sizeof raw);
    kerf_file_discard(&staged);
    assert_true(kerf_file_stamp(staged.temporary) == 0);
    assert_true(kerf_file_stamp(NAME) == stamp);
    assert_int_equal(kerf_file_replace(NAME, "new", 3), 0);
    assert_holds("new", 3);
    assert_true(kerf_file_stamp(NAME) != stamp);
    assert_int_equal(kerf_file_remove(NAME), 0);
    assert_true(kerf_file_stamp(NAME) == 0);
}

static void names_come_back_as_they_were_given(void **state)
{
    (void)state;
    char path[KERF_PATH_SIZE];
    int found = 0;
    kerf_file_facts facts;
    assert_int_equal(kerf_file_replace(NAME, raw, sizeof raw), 0);
    assert_int_equal(kerf_folder_visit(".", count_name, &found), 0);
    assert_int_equal(found, 1);
    assert_int_equal(kerf_file_resolve("./" NAME, path), 0);
    assert_true(strcmp(kerf_file_name(path), NAME) == 0);
    assert_false(strchr(path, '\\'));
    assert_int_equal(kerf_file_inspect(path, &facts), 0);
    assert_true(facts.kind == KERF_REGULAR_FILE);
    assert_true(facts.bytes == sizeof raw);
    assert_int_equal(kerf_file_remove(path), 0);
}

static void two_spellings_are_one_file_before_and_after_it_exists(void **state)
{
    (void)state;
    assert_true(kerf_is_same_file(NAME, "./" NAME));
    assert_false(kerf_is_same_file(NAME, NAME ".other"));
    assert_int_equal(kerf_file_replace(NAME, raw, sizeof raw), 0);
    assert_true(kerf_is_same_file(NAME, "./" NAME));
    assert_false(kerf_is_same_file(NAME, NAME ".other"));
    assert_false(kerf_is_same_file(NAME, "."));
    assert_false(kerf_is_same_file(NAME, NULL));
    assert_int_equal(kerf_file_remove(NAME), 0);
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    kerf_bytes bytes = {0};
    FILE *file;
    assert_int_equal(kerf_file_read(&heap, "no/such", 9, &bytes), ENOENT);
    assert_int_equal(kerf_file_read(&heap, ".", 9, &bytes), EISDIR);
    assert_int_equal(kerf_file_replace("no/such", "", 0), ENOENT);
    assert_int_equal(kerf_file_replace(".", "", 0), EISDIR);
    assert_int_equal(kerf_file_replace(NAME, raw, sizeof raw), 0);
    assert_int_equal(kerf_file_read(&heap, NAME, sizeof raw - 1, &bytes), EFBIG);
    assert_true(bytes.items == NULL);
    assert_int_equal(kerf_file_open(NAME, KERF_FILE_CREATE, &file), EEXIST);
    assert_int_equal(kerf_file_remove(NAME), 0);
}

#ifndef __EMSCRIPTEN__ /* under Node, it cannot measure a file that has no name */
static void a_temporary_file_is_read_back_from_any_place(void **state)
{
    (void)state;
    FILE *file;
    uint64_t size;
    assert_int_equal(kerf_file_open_temporary(&file), 0);
    assert_int_equal(fwrite(raw, 1, sizeof raw, file), sizeof raw);
    assert_int_equal(kerf_file_seek(file, 7), 0);
    assert_int_equal(getc(file), 'c');
    assert_int_equal(kerf_file_size(file, &size), 0);
    assert_int_equal(size, sizeof raw);
    assert_int_equal(fclose(file), 0);
}
#endif

static void a_held_file_has_one_holder_and_any_reader(void **state)
{
    (void)state;
    kerf_held_file first = {0}, second = {0};
    assert_int_equal(kerf_held_open(&first, NAME, false), ENOENT);
    assert_int_equal(kerf_held_open(&first, NAME, true), 0);
#ifndef __EMSCRIPTEN__ /* which has one process, and no locks */
    assert_int_equal(kerf_held_open(&second, NAME, true), EBUSY);
#endif
    assert_int_equal(kerf_held_write(&first, 0, raw, sizeof raw), 0);
    assert_int_equal(kerf_held_write(&first, 1, "\n", 1), 0);
    assert_holds("a\n", 2);
    kerf_held_close(&first, false);
    assert_int_equal(kerf_held_open(&second, NAME, false), 0);
    kerf_held_close(&second, true);
    assert_true(kerf_file_stamp(NAME) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(names_come_back_as_they_were_given),
        cmocka_unit_test(two_spellings_are_one_file_before_and_after_it_exists),
        cmocka_unit_test(failures_name_their_cause),
#ifndef __EMSCRIPTEN__
        cmocka_unit_test(a_temporary_file_is_read_back_from_any_place),
#endif
        cmocka_unit_test(a_held_file_has_one_holder_and_any_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
