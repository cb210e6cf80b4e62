/* Targets that end in a level: .map files, scenes, edit streams and journals. */
#include "fuzz.h"

#include "csg/checks.h"
#include "editor/editor.h"
#include "stage/stage.h"

#include <string.h>

static bool succeeded(trial *t, kerf_status status)
{
    return is_explained(t, status == KERF_OK);
}

static kerf_level *new_level(trial *t)
{
    kerf_level *level = NULL;
    assert_ok(kerf_level_create(&t->options, &level));
    return level;
}

static void check_mesh(kerf_level *level)
{
    kerf_world *world = kerf_level_world(level);
    if (world) {
        assert_closed(kerf_world_mesh(world));
    }
}

/* What Kerf saves, it loads. A scene also gives the same solid again. */
static void check_saving(trial *t, kerf_level *level, const char *name)
{
    const kerf_output output = {.level = scratch_path(name)};
    if (!succeeded(t, kerf_level_write(level, &output, NULL, &t->error))) {
        return;
    }
    kerf_level *again = new_level(t);
    if (kerf_level_load(again, output.level, NULL, &t->error) != KERF_OK) {
        if (!hit_the_cap(t)) {
            fail_msg("%s:%u: %s", name, t->error.line, t->error.cause);
        }
    } else if (strstr(name, ".json")) {
        kerf_level_measures saved = kerf_level_measure(level), loaded = kerf_level_measure(again);
        assert_int_equal(loaded.brushes, saved.brushes);
        assert_int_equal(loaded.triangles, saved.triangles);
    }
    kerf_level_destroy(again);
}

static void export_mesh(trial *t, kerf_level *level, const char *name, bool has_colliders)
{
    const kerf_output output = {.mesh = scratch_path(name), .has_colliders = has_colliders};
    scratch_path("out.mtl");
    succeeded(t, kerf_level_write(level, &output, NULL, &t->error));
}

static void cook(trial *t, kerf_level *level)
{
    kerf_buffer pages = {.allocator = &t->options.allocator};
    is_explained(t, stage_cook(begin_call(t, NULL), level, &pages));
    kerf_buffer_release(&pages);
}

/* The input's length picks one use, so that each trial stays short. */
static void use_level(trial *t, kerf_level *level)
{
    check_mesh(level);
    switch (t->size % 7) {
    case 0: check_saving(t, level, "out.json"); break;
    case 1: check_saving(t, level, "out.map"); break;
    case 2: export_mesh(t, level, "out.glb", true); break;
    case 3: export_mesh(t, level, "out.obj", false); break;
    case 4: export_mesh(t, level, "out.stl", false); break;
    case 5: cook(t, level); break;
    default: succeeded(t, kerf_level_check(level, &t->error));
    }
}

static bool load(trial *t, const char *name)
{
    t->options.is_all_solid = t->size % 4 == 3;
    kerf_level *level = new_level(t);
    const char *path = write_scratch(name, t->bytes, t->size);
    bool is_loaded = succeeded(t, kerf_level_load(level, path, NULL, &t->error));
    if (is_loaded) {
        use_level(t, level);
    }
    kerf_level_destroy(level);
    return is_loaded;
}

bool fuzz_map(trial *t)
{
    return load(t, "in.map");
}

bool fuzz_scene(trial *t)
{
    return load(t, "in.json");
}

bool fuzz_edits(trial *t)
{
    static const char scene[] =
        "{\"kerf\":1,\"brushes\":[{\"id\":\"a\",\"box\":[2,2,2]},{\"id\":\"g\",\"group\":[{\"id\":"
        "\"b\",\"wedge\":[3,1,1]}]},{\"id\":\"c\",\"box\":[1,1,3],\"contents\":\"liquid\"}]}";
    kerf_level *level = new_level(t);
    assert_ok(kerf_level_load(level, write_scratch("in.json", scene, strlen(scene)), NULL, NULL));
    const char *path = write_scratch("in.jsonl", t->bytes, t->size);
    bool is_replayed = succeeded(t, kerf_level_replay(level, path, NULL, &t->error));
    /* The edits before a refused one stay. */
    if (is_replayed || !hit_the_cap(t)) {
        use_level(t, level);
    }
    kerf_level_destroy(level);
    return is_replayed;
}

bool fuzz_journal(trial *t)
{
    const editor_options asked = {t->options.allocator, .path = scratch_path("in.json")};
    write_scratch("in.json.journal", t->bytes, t->size);
    journal_count_left(&asked.allocator, asked.path);
    journal kept = {0};
    kerf_context *context = begin_call(t, asked.path);
    kerf_level *level = new_level(t);
    bool is_loaded = journal_recover(&kept, context, level, asked.path);
    editor *resumed = is_loaded ? editor_create(&asked, level, &kept, context) : NULL;
    if (is_explained(t, resumed != NULL)) {
        use_level(t, level);
        editor_destroy(resumed);
    }
    journal_release(&kept, false);
    kerf_level_destroy(level);
    return resumed != NULL;
}
