#include "program.h"

#include <kerf/level.h>

#include <stdio.h>

static void refuse_warning(void *user, const kerf_message *warning)
{
    (void)user;
    fail(warning->cause, warning->file, (int)warning->line);
}

static void look_inside(kerf_level *level)
{
    const double sky[3] = {-9, 0, 9}, below[3] = {-9, 0, -9};
    kerf_hit hit;
    OK(kerf_world_cast_ray(kerf_level_world(level), sky, below, &hit));
    kerf_material ground = kerf_level_material(level, hit.material);
    SAME(ground.name, "grass");
    CHECK(!ground.is_hidden && !ground.is_in_texels);
}

static void write_and_load_again(kerf_level *level)
{
    const kerf_output output = {
        .mesh = "ruin.glb", .level = "ruin.json", .scale = 2, .has_colliders = true};
    kerf_write_report written;
    kerf_load_report loaded;
    OK(kerf_output_check(&output, NULL));
    OK(kerf_level_write(level, &output, &written, NULL));
    CHECK(written.triangles == kerf_level_measure(level).triangles && written.colliders > 0);
    OK(kerf_level_load(level, output.level, &loaded, NULL));
    CHECK(loaded.brushes_added == 0 && loaded.brushes_removed == 0);
    CHECK(remove(output.mesh) == 0 && remove(output.level) == 0);
}

void use_level(void)
{
    kerf_level *level;
    kerf_message error;
    kerf_replay_report replayed;
    OK(kerf_level_create(&(kerf_level_options){.allocator = heap, .warn = refuse_warning}, &level));
    CHECK(kerf_level_load(level, "absent.map", NULL, &error) == KERF_IO_ERROR);
    SAME(error.file, "absent.map");
    OK(kerf_level_load(level, SAMPLES "/yard.json", NULL, &error));
    CHECK(kerf_level_measure(level).brushes == 15);
    OK(kerf_level_check(level, &error));
    look_inside(level);
    OK(kerf_level_replay(level, SAMPLES "/edits.jsonl", &replayed, &error));
    CHECK(replayed.edit_count == 6);
    NEAR(kerf_level_measure(level).volume, 438);
    write_and_load_again(level);
    kerf_level_destroy(level);
}
