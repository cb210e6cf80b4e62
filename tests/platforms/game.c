/* Slides a door along a wall for twenty metered frames. With no argument it is metered as any
 * program is. With one, it meters as a console would, in its own memory and by a 32-bit clock
 * that wraps, and dumps that memory to the file named. */
#include <kerf/csg.h>
#include <kerf/meter.h>

#include <stdio.h>

enum { FRAMES = 20 };

static uint64_t memory[1 << 15];
static uint32_t microseconds = UINT32_MAX - 50000;

static uint64_t read_clock(void *user)
{
    (void)user;
    return microseconds;
}

static bool play(void)
{
    kerf_world *world = NULL;
    kerf_brush door;
    kerf_brush_desc wall = {.op = KERF_ADD, .size = {60, 0.25, 3}, .transform.position[2] = 1.5};
    kerf_brush_desc hole = {.op = KERF_SUBTRACT, .size = {1, 1, 2}, .transform.position[2] = 1};
    bool failed = kerf_world_create(NULL, &world) || kerf_brush_insert(world, &wall, NULL, NULL) ||
                  kerf_brush_insert(world, &hole, NULL, &door);
    kerf_meter_set("scene", "doorway");
    for (int frame = 0; frame < FRAMES && !failed; frame++) {
        KERF_ZONE_BEGIN_AS(KERF_UI, "door");
        hole.transform.position[0] = frame;
        failed = kerf_brush_replace(world, door, &hole) || kerf_world_update(world, NULL, NULL);
        microseconds += 2000;
        KERF_ZONE_END();
        microseconds += 3000;
        KERF_GAUGE("faces", "", kerf_mesh_measure(kerf_world_mesh(world)).triangles);
        KERF_COUNT("distance", "", INT64_C(1) << 33);
        KERF_FRAME();
    }
    kerf_world_destroy(world);
    return !failed;
}

static bool dump(const char *path)
{
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(memory, sizeof memory, 1, file) == 1;
    return file && fclose(file) == 0 && is_written;
}

int main(int count, char **words)
{
    const kerf_meter_options console = {.memory = memory,
                                        .memory_bytes = sizeof memory,
                                        .max_names = 64,
                                        .clock = read_clock,
                                        .ticks_per_second = 1000000,
                                        .clock_bits = 32};
    bool dumps = count > 1;
    bool is_done = kerf_meter_start(dumps ? &console : NULL) == KERF_OK && play() &&
                   (!dumps || dump(words[1]));
#ifdef __EMSCRIPTEN__
    is_done &= kerf_meter_stop() == KERF_OK;
#endif
    return !is_done; /* elsewhere, the end of the process finishes the capture */
}
