/* The models that a level owns: from C, across reloads, and through the caller's `read_file`. */
#include "fixture.h"

#include <kerf/editing.h>

#include <string.h>

#define PLACED "{'mesh': 'm.obj'}, {'mesh': './m.obj', 'position': [5, 0, 0]}"

/* A tetrahedron whose volume is `height`. */
static const char *tetrahedron(int height)
{
    return text("mtllib m.mtl\nusemtl a\nv 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 %d\n"
                "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
                height);
}

static void write_model(int height)
{
    write_file("m.obj", tetrahedron(height));
    write_file("m.mtl", "newmtl a\nKd 1 0.5 0\n");
}

static const kerf_model *model_at(const fixture *f, uint32_t serial)
{
    kerf_level_brush_info info;
    assert_ok(kerf_level_describe_brush(f->level, kerf_level_brush_at(f->level, serial), &info));
    return info.desc.brush.model;
}

static void assert_volume(kerf_level *level, double volume)
{
    assert_ok(kerf_level_update(level));
    assert_near(kerf_level_measure(level).volume, volume, 1e-4);
}

static void a_reload_keeps_a_model_until_a_file_of_its_changes(void **state)
{
    fixture *f = *state;
    write_model(1);
    assert_ok(load(f, "a.json", scene(PLACED)));
    assert_ptr_equal(model_at(f, 2), model_at(f, 3));
    assert_string_equal(kerf_level_input(f->level, 1), "m.obj");
    assert_string_equal(kerf_level_input(f->level, 2), "m.mtl");
    assert_null(kerf_level_input(f->level, 3));

    assert_ok(load(f, "a.json", scene(PLACED)));
    assert_int_equal(f->report.brushes_added, 0);
    assert_int_equal(f->report.prepare_ns, 0);
    assert_string_equal(kerf_level_input(f->level, 1), "m.obj");

    write_model(2);
    assert_ok(load(f, "a.json", scene(PLACED)));
    assert_int_equal(f->report.brushes_added, 2);
    assert_volume(f->level, 4);

    write_file("m.mtl", "newmtl a\nKd 0 0 1\n");
    assert_ok(load(f, "a.json", scene(PLACED)));
    assert_int_equal(f->report.brushes_added, 2);
}

static void a_refused_load_leaves_the_models_as_they_were(void **state)
{
    fixture *f = *state;
    write_model(1);
    assert_ok(load(f, "a.json", scene(PLACED)));
    const char *before = snapshot(f);
    write_model(2);
    assert_int_equal(load(f, "a.json", scene(PLACED ", {'mesh': 'gone.stl'}")), KERF_IO_ERROR);
    assert_string_equal(f->error.file, "gone.stl");
    assert_string_equal(snapshot(f), before);
}

static void a_model_from_c_is_saved(void **state)
{
    fixture *f = *state;
    double heights[] = {1, 1, 1, 1};
    const kerf_heightfield field = {heights, 2, 2, .cell = 2};
    kerf_level_brush_desc ground = {0}, prop = {.brush.transform.position = {5, 0, 0}};
    write_model(3);
    assert_ok(kerf_level_add_model(f->level, &(kerf_model_source){.heightfield = &field},
                                   &ground.brush, NULL));
    heights[0] = 9;
    assert_ok(
        kerf_level_add_model(f->level, &(kerf_model_source){.path = "m.obj"}, &prop.brush, NULL));
    assert_ok(kerf_level_insert(f->level, &ground, NULL, NULL, NULL));
    assert_ok(kerf_level_insert(f->level, &prop, NULL, NULL, NULL));
    assert_string_equal(kerf_level_model_source(f->level, prop.brush.model).path, "m.obj");

    kerf_image_info image;
    const char *name = kerf_level_material(f->level, prop.brush.sides[0].material).name;
    assert_ok(kerf_level_read_image(f->level, name, NULL, &image, NULL));
    assert_true(image.has_colour);
    assert_near(image.colour[1], 0.5, 1e-6);

    kerf_file saved;
    assert_ok(kerf_level_save(f->level, "b.json", &saved, NULL));
    assert_ok(kerf_level_load_from(f->level, &saved, &f->report, NULL));
    assert_int_equal(f->report.brushes_added, 0);
    assert_volume(f->level, 7);
}

static void a_model_that_is_not_the_levels_is_refused(void **state)
{
    fixture *f = *state;
    const kerf_torus torus = {.radius = 2, .tube = 1};
    kerf_model *model;
    assert_ok(kerf_model_create_torus(NULL, &torus, &model));
    kerf_level_brush_desc desc = {.brush = {.shape = KERF_MODEL, .model = model}};
    assert_int_equal(kerf_level_insert(f->level, &desc, NULL, NULL, &f->error), KERF_BAD_ARGUMENT);
    assert_contains(f->error.cause, "kerf_level_add_model");
    assert_null(kerf_level_model_source(f->level, model).torus);
    kerf_model_destroy(model);
    const kerf_model_source both = {"m.obj", .torus = &torus};
    assert_int_equal(kerf_level_add_model(f->level, &both, &desc.brush, NULL), KERF_BAD_ARGUMENT);
}

static bool read_archive(void *user, kerf_file *file)
{
    (void)user;
    file->bytes = strcmp(file->path, "maps/a.json") == 0   ? scene("{'mesh': '../props/m.obj'}")
                  : strcmp(file->path, "props/m.obj") == 0 ? tetrahedron(2)
                  : strcmp(file->path, "props/m.mtl") == 0 ? "newmtl a\nKd 1 1 0\n"
                                                           : NULL;
    file->size = file->bytes ? strlen(file->bytes) : 0;
    return file->bytes != NULL;
}

static void files_come_from_the_caller(void **state)
{
    (void)state;
    kerf_level *level;
    kerf_file saved;
    assert_ok(kerf_level_create(&(kerf_level_options){.read_file = read_archive}, &level));
    assert_ok(kerf_level_load(level, "maps/a.json", NULL, NULL));
    assert_string_equal(kerf_level_input(level, 2), "props/m.mtl");
    assert_ok(kerf_level_save(level, "saves/1/a.json", &saved, NULL));
    assert_contains(text("%.*s", (int)saved.size, (const char *)saved.bytes),
                    "\"../../props/m.obj\"");
    assert_volume(level, 2);

    const char *held = tetrahedron(5);
    assert_ok(kerf_level_load_from(level, &(kerf_file){"x.obj", held, strlen(held)}, NULL, NULL));
    assert_volume(level, 5);
    kerf_level_destroy(level);
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    fixture *f = *state;
    const char *level = scene(PLACED ", {'position': [0, 9, 0], 'extrusion': {'height': 2, "
                                     "'outline': [[0, 0], [1, 0], [0, 1]]}}");
    write_model(1);
    kerf_status status = KERF_NO_MEMORY;
    for (size_t request = 1; status != KERF_OK; request++) {
        assert_ok(restart(f, false));
        f->heap.failing_request = f->heap.requests + request;
        status = load(f, "a.json", level);
        f->heap.failing_request = 0;
        assert_true(status == KERF_OK || status == KERF_NO_MEMORY);
        assert_ok(load(f, "a.json", level));
        assert_volume(f->level, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_reload_keeps_a_model_until_a_file_of_its_changes),
        LEVEL_TEST(a_refused_load_leaves_the_models_as_they_were),
        LEVEL_TEST(a_model_from_c_is_saved),
        LEVEL_TEST(a_model_that_is_not_the_levels_is_refused),
        LEVEL_TEST(files_come_from_the_caller),
        LEVEL_TEST(running_out_of_memory_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
