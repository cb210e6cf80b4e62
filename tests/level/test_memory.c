/* Levels that come from memory, and files that the game finds in its own way. */
#include "fixture.h"

#include "text/relative_path.h"

#include <string.h>

enum { MOST_FILES = 4 };

/* A TGA of two pixels, in blue, green, red and alpha: an opaque red one and a clear one. */
static const uint8_t tga[] = {0, 0, 2, 0,  0,    0, 0, 0,   0,   0, 0, 0, 2,
                              0, 1, 0, 32, 0x28, 0, 0, 255, 255, 0, 0, 0, 0};

static kerf_file in_memory(const char *path, const char *contents)
{
    return (kerf_file){path, contents, strlen(contents)};
}

static bool read_from_archive(void *archive, kerf_file *file)
{
    for (const kerf_file *entry = archive; entry->path; entry++) {
        if (strcmp(entry->path, file->path) == 0) {
            *file = *entry;
            return true;
        }
    }
    return false;
}

/* `archive` ends with a file that has no path. */
static void use_archive(fixture *f, kerf_file *archive, const char *materials)
{
    kerf_level_destroy(f->level);
    const kerf_level_options options = {.allocator = counting_allocator(&f->heap),
                                        .materials = materials,
                                        .read_file = read_from_archive,
                                        .user = archive};
    assert_ok(kerf_level_create(&options, &f->level));
}

static const char *bringing_in(const char *name)
{
    return text("%s%s", entity("worldspawn", ""),
                entity("misc_external_map", text("\"_external_map\" \"%s\"\n", name)));
}

static void memory_gives_what_the_disk_does(void **state)
{
    fixture *f = *state;
    const char *map = entity("worldspawn", cube(0, 8, "a"));
    const char *edit = json("{'insert': {'op': 'subtract', 'box': [2, 2, 2]}}");
    assert_ok(load(f, "a.map", map));
    assert_ok(replay(f, edit));
    const char *from_disk = snapshot(f);

    /* It has a byte-order mark, and no NUL at its end. */
    kerf_file file = in_memory("b.map", text("\xef\xbb\xbf%s}}}", map));
    file.size -= 3;
    const kerf_file edits = in_memory("b.jsonl", edit);
    for (int is_map_only = 0; is_map_only < 2; is_map_only++) {
        assert_ok(restart(f, false));
        assert_ok((is_map_only ? kerf_level_load_map : kerf_level_load_from)(f->level, &file, NULL,
                                                                             NULL));
        assert_ok(kerf_level_replay_from(f->level, &edits, NULL, NULL));
        assert_string_equal(snapshot(f), from_disk);
    }
}

static void a_bad_file_in_memory_is_refused_by_name(void **state)
{
    fixture *f = *state;
    kerf_file saved;
    const kerf_file broken = in_memory("b.map", "{\n\n?");
    assert_ok(load(f, "a.json", scene("{'box': [1, 1, 1]}")));
    assert_int_equal(kerf_level_load_from(f->level, &broken, NULL, &f->error), KERF_BAD_FILE);
    assert_string_equal(f->error.file, "b.map");
    assert_int_equal(f->error.line, 3);
    assert_int_equal(kerf_level_load_map(f->level, &(kerf_file){"b.map", "", 0}, NULL, NULL),
                     KERF_BAD_FILE);
    assert_int_equal(kerf_level_load_map(f->level, &(kerf_file){"b.map", "", SIZE_MAX}, NULL, NULL),
                     KERF_TOO_LARGE);
    assert_int_equal(kerf_level_load_map(f->level, NULL, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_load_from(f->level, &(kerf_file){NULL, "{}", 2}, NULL, NULL),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_replay_from(f->level, NULL, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_save(f->level, NULL, &saved, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_save(f->level, "b.glb", &saved, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_level_save(f->level, "b.json", NULL, NULL), KERF_BAD_ARGUMENT);
    assert_measures(f, 1, 6);
}

static void every_file_comes_from_the_games_archive(void **state)
{
    fixture *f = *state;
    kerf_file saved,
        archive[MOST_FILES + 1] = {
            in_memory("maps/a.map", bringing_in("prefabs\\pool.map")),
            in_memory("prefabs/pool.map", entity("worldspawn", cube(0, 8, "slop"))),
            in_memory("materials.json", json("{'liquid': ['slop']}")),
            in_memory("a.jsonl", json("{'insert': {'op': 'subtract', 'box': [2, 2, 2]}}"))};
    use_archive(f, archive, "materials.json");
    assert_int_equal(kerf_level_load_map(f->level, archive, NULL, &f->error), KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "kerf_level_load_from");
    assert_ok(kerf_level_load(f->level, "maps/a.map", NULL, NULL));
    assert_string_equal(kerf_level_input(f->level, 2), "prefabs/pool.map");
    assert_near(volume_of(f, 0, KERF_LIQUID), 512, 1e-6);
    assert_ok(kerf_level_replay(f->level, "a.jsonl", NULL, NULL));

    assert_ok(kerf_level_save(f->level, "maps/b.map", &saved, NULL));
    assert_ok(kerf_level_load(f->level, "maps/a.map", NULL, NULL));
    assert_ok(kerf_level_load_from(f->level, &saved, NULL, NULL));
    assert_near(volume_of(f, 0, KERF_LIQUID), 511, 1e-6);
}

static void a_file_that_the_archive_lacks_is_not_sought_on_the_disk(void **state)
{
    fixture *f = *state;
    kerf_file archive[MOST_FILES + 1] = {in_memory("a.map", bringing_in("b.map")),
                                         in_memory("maps/c.map", bringing_in("../maps/./c.map"))};
    write_file("b.map", entity("worldspawn", cube(0, 8, "a")));
    use_archive(f, archive, NULL);
    assert_int_equal(kerf_level_load(f->level, "b.map", NULL, NULL), KERF_IO_ERROR);
    assert_int_equal(kerf_level_load(f->level, "a.map", NULL, &f->error), KERF_IO_ERROR);
    assert_string_equal(f->error.file, "b.map");
    assert_int_equal(kerf_level_load(f->level, "maps/c.map", NULL, &f->error), KERF_BAD_FILE);
    assert_contains(f->error.cause, "brings in itself");
}

static void images_come_from_the_archive_too(void **state)
{
    fixture *f = *state;
    static const char *const folders[] = {"mod", "base/", NULL};
    kerf_file archive[MOST_FILES + 1] = {
        in_memory("a.map", entity("worldspawn", cube(0, 8, "wood/oak"))),
        {"base/textures/wood/oak.tga", tga, sizeof tga},
        in_memory("mod/broken.png", "no image")};
    kerf_image_info image;
    use_archive(f, archive, NULL);
    assert_ok(kerf_level_read_image(f->level, "wood/oak", folders, &image, NULL));
    assert_string_equal(image.path, "base/textures/wood/oak.tga");
    assert_int_equal(image.width, 2);
    assert_int_equal(image.height, 1);
    assert_int_equal(image.alpha, KERF_HOLES);
    assert_memory_equal(image.pixels, "\xff\0\0\xff", 4);

    assert_ok(kerf_level_read_image(f->level, "wood/ash", folders, &image, NULL));
    assert_null(image.pixels);
    assert_int_equal(image.width, 64);
    assert_int_equal(kerf_level_read_image(f->level, "broken", folders, &image, NULL),
                     KERF_BAD_FILE);
    assert_int_equal(kerf_level_read_image(f->level, NULL, folders, &image, NULL),
                     KERF_BAD_ARGUMENT);

    assert_ok(kerf_level_load(f->level, "a.map", NULL, NULL));
    const kerf_output output = {.mesh = "a.obj", .more_textures = folders};
    assert_ok(kerf_level_write(f->level, &output, NULL, NULL));
    assert_contains(read_file("a.mtl"), "base/textures/wood/oak.tga");
}

static void paths_are_simplified_for_an_archive(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"a/b/../../c", "c"},        {"./a/./b", "a/b"},
                                           {"../../a/../b", "../../b"}, {"/a/../b", "/b"},
                                           {"a/../../b", "../b"},       {"a../..b/c", "a../..b/c"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        char path[32];
        snprintf(path, sizeof path, "%s", cases[i][0]);
        kerf_simplify_path(path);
        assert_string_equal(path, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(memory_gives_what_the_disk_does),
        LEVEL_TEST(a_bad_file_in_memory_is_refused_by_name),
        LEVEL_TEST(every_file_comes_from_the_games_archive),
        LEVEL_TEST(a_file_that_the_archive_lacks_is_not_sought_on_the_disk),
        LEVEL_TEST(images_come_from_the_archive_too),
        LEVEL_TEST(paths_are_simplified_for_an_archive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
