/* The calls that list materials and read their images. The archives are the fuzzers' seeds. */
#include "fixture.h"

#include <string.h>

#define SEEDS INPUTS "/../../fuzz/inputs/"

static const char *const archives[] = {SEEDS "pk3/shaders.pk3", SEEDS "wad/quake.wad", NULL};

static void count_warning(void *user, const kerf_message *warning)
{
    fixture *f = user;
    f->warnings++;
    f->last_warning = *warning;
}

static kerf_status use_textures(fixture *f, const char *const *paths)
{
    const kerf_level_options options = {counting_allocator(&f->heap), .warn = count_warning,
                                        .user = f, .textures = paths};
    kerf_level_destroy(f->level);
    f->level = NULL;
    return kerf_level_create(&options, &f->level);
}

static const char *listed(fixture *f, const char *const *folders)
{
    const char *const *names, *all = "";
    uint32_t count;
    assert_ok(kerf_level_list_materials(f->level, folders, &names, &count, &f->error));
    for (uint32_t i = 0; i < count; i++) {
        all = text("%s%s ", all, names[i]);
    }
    return all;
}

static void archives_offer_their_images_and_shaders(void **state)
{
    assert_string_equal(listed(*state, archives),
                        "*lava my/bricks my/editor my/pool my/wall wall {bars ");
}

static void a_folder_offers_the_names_that_a_map_would_use(void **state)
{
    static const char *const files[] = {"star_water.png", "plus_0lamp_fbr.png", "rock.png",
                                        "Rock.tga",       "rock_normal.png",    "door_n.webp",
                                        "notes.txt",      ".hidden.png"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_file(files[i], "");
    }
    assert_string_equal(listed(*state, (const char *const[]){".", NULL}),
                        "*water +0lamp door_n Rock ");
    assert_string_equal(listed(*state, NULL), "");
}

static void an_image_has_its_own_size_and_the_one_that_it_is_mapped_by(void **state)
{
    fixture *f = *state;
    kerf_image_info image;
    assert_ok(kerf_level_read_image(f->level, "my/wall", archives, &image, NULL));
    assert_contains(image.path, "shaders.pk3/textures/my/bricks.webp");
    assert_memory_equal(image.pixels, "\1\2\3\xff", 4);
    assert_int_equal(image.width, 4);
    assert_int_equal(image.height, 2);
    assert_int_equal(image.mapped_width, 16);
    assert_int_equal(image.mapped_height, 8);
}

static void missing_images_are_named_once(void **state)
{
    fixture *f = *state;
    static const char *const names[] = {"wall", "one", "two"};
    kerf_image_info image;
    assert_ok(use_textures(f, archives));
    assert_ok(kerf_level_check_images(f->level, names, 3, NULL, NULL));
    assert_ok(kerf_level_read_image(f->level, "two", NULL, &image, NULL));
    assert_null(image.pixels);
    assert_int_equal(f->warnings, 1);
    assert_contains(f->last_warning.cause, "\"one\", \"two\"");
}

static void a_load_reads_the_shaders(void **state)
{
    fixture *f = *state;
    assert_ok(use_textures(f, archives));
    assert_ok(load(f, "a.map", entity("worldspawn", cube(0, 8, "my/pool"))));
    assert_near(volume_of(f, 0, KERF_LIQUID), 512, 1e-6);
    assert_string_equal(kerf_level_input(f->level, 1), archives[0]);
    assert_string_equal(kerf_level_texture_paths(f->level)[1], archives[1]);
    assert_int_equal(load(f, "a.map", "{"), KERF_BAD_FILE);
    assert_true(kerf_level_name_hints(f->level, "my/pool").is_see_through);
    assert_int_equal(kerf_level_load_map(f->level, &(kerf_file){.path = "a.map"}, NULL, NULL),
                     KERF_BAD_ARGUMENT);
}

static kerf_status use_every_call(fixture *f, const kerf_file *map)
{
    const kerf_output output = {.mesh = "a.glb"};
    const char *const *names;
    uint32_t count;
    kerf_image_info image;
    kerf_status status =
        use_textures(f, (const char *const[]){".", archives[0], archives[1], NULL});
    status = status ? status : kerf_level_load_from(f->level, map, NULL, NULL);
    status = status ? status : kerf_level_list_materials(f->level, NULL, &names, &count, NULL);
    status = status ? status : kerf_level_read_image(f->level, "{bars", NULL, &image, NULL);
    return status ? status : kerf_level_write(f->level, &output, NULL, NULL);
}

static void every_allocation_may_fail(void **state)
{
    fixture *f = *state;
    const char *brush =
        map_box((int[]){0, 0, 0}, (int[]){8, 8, 8}, "my/bricks 0 0 0 1 1", "none 0 0 0 1 1");
    const char *contents = entity("worldspawn", text("\"wad\" \"lost.wad\"\n%s", brush));
    const kerf_file map = {"a.map", contents, strlen(contents)};
    write_file("damaged.pak", "");
    for (size_t request = 1, is_met = true; is_met; request++) {
        f->heap.failing_request = f->heap.requests + request;
        const kerf_status status = use_every_call(f, &map);
        is_met = f->heap.requests >= f->heap.failing_request;
        f->heap.failing_request = 0;
        assert_true(status == KERF_OK || (is_met && status == KERF_NO_MEMORY));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(archives_offer_their_images_and_shaders),
        LEVEL_TEST(a_folder_offers_the_names_that_a_map_would_use),
        LEVEL_TEST(an_image_has_its_own_size_and_the_one_that_it_is_mapped_by),
        LEVEL_TEST(missing_images_are_named_once),
        LEVEL_TEST(a_load_reads_the_shaders),
        LEVEL_TEST(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
