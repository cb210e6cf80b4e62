/* kerf-ratios: the figures that compare Kerf with itself, which no one `kerf bench` record holds.
 * Given the paths of some .map files, it compares only the sweeps in those. */
#include "base/bits.h"
#include "base/system.h"
#include "scenarios.h"
#include "sweeps.h"
#include "timing.h"

#include <kerf/level.h>
#include <kerf/pace.h>

#include <stdio.h>
#include <stdlib.h>

enum { EDITS = 400, REBUILDS = 2000, CUTS = 10000, WINDOW = 1000, MENDED_CUTS = 100000 };

static size_t bytes_held;

static void *count_bytes(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    bytes_held += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void check(kerf_status status)
{
    if (status != KERF_OK) {
        (void)fprintf(stderr, "kerf-ratios: %s\n", kerf_status_text(status));
        exit(1);
    }
}

static kerf_world *world_of(const scenario *s, kerf_brush *brushes)
{
    kerf_world *world = NULL;
    check(kerf_world_create(&(kerf_world_options){.allocator.resize = count_bytes}, &world));
    check(s ? scenario_insert(s, world, brushes) : KERF_OK);
    check(kerf_world_update(world, NULL, NULL));
    return world;
}

static double median_us(uint64_t *times, uint32_t count)
{
    return (double)bench_summarise(times, count).p50_ns / 1e3;
}

/* Of the first cutter at or after a share of the way through the order. */
static double edit_us(const char *name, double share)
{
    const scenario *s = scenario_named(name);
    kerf_brush *brushes = calloc(s->brush_count, sizeof *brushes);
    check(brushes ? KERF_OK : KERF_NO_MEMORY);
    kerf_world *world = world_of(s, brushes);
    uint32_t index = (uint32_t)(share * (s->brush_count - 1));
    while (s->brush(index, s->size).op != KERF_SUBTRACT) {
        index++;
    }
    uint64_t times[EDITS];
    for (int i = 0; i < EDITS; i++) {
        kerf_brush_desc desc = s->brush(index, s->size);
        for (int k = 0; k < 3; k++) {
            desc.size[k] += i % 2 ? 0 : 0.01;
        }
        uint64_t start = kerf_now_ns();
        check(kerf_brush_replace(world, brushes[index], &desc));
        check(kerf_world_update(world, NULL, NULL));
        times[i] = kerf_now_ns() - start;
    }
    kerf_world_destroy(world);
    free(brushes);
    return median_us(times, EDITS);
}

static void compare_edits(const char *small, const char *large)
{
    static const char *const places[3] = {"start", "middle", "end"};
    for (int i = 0; i < 3; i++) {
        double a = edit_us(small, i / 2.0), b = edit_us(large, i / 2.0);
        printf("edit at the %s: %s %.1f us, %s %.1f us, ratio %.2f\n", places[i], small, a, large,
               b, b / a);
    }
}

/* Destroys the world. */
static double rebuild_us(kerf_world *world)
{
    uint64_t times[REBUILDS];
    for (int i = 0; i < REBUILDS; i++) {
        uint64_t start = kerf_now_ns();
        check(kerf_world_rebuild(world, NULL));
        times[i] = kerf_now_ns() - start;
    }
    kerf_world_destroy(world);
    return median_us(times, REBUILDS);
}

static kerf_world *row_of_boxes(int count)
{
    kerf_world *world = world_of(NULL, NULL);
    for (int i = 0; i < count; i++) {
        kerf_brush_desc box = {.size = {8, 8, 8}, .transform.position = {10.0 * i}};
        check(kerf_brush_insert(world, &box, NULL, NULL));
    }
    return world;
}

static void compare_distant_cutters(void)
{
    double alone = rebuild_us(row_of_boxes(1));
    double cutters = rebuild_us(world_of(scenario_named("distant_cutters_512"), NULL)) - alone;
    double boxes = rebuild_us(row_of_boxes(33)) - alone;
    printf("added to a rebuild: 512 distant cutters %.1f us, 32 boxes %.1f us, ratio %.2f\n",
           cutters, boxes, cutters / boxes);
}

static kerf_brush_desc random_cut(uint64_t *draws, const double spread[3])
{
    kerf_brush_desc cut = {KERF_SUBTRACT, .size = {1, 1, 1}};
    for (int k = 0; k < 3; k++) {
        cut.transform.position[k] =
            ((double)(kerf_mix(++*draws) >> 11) * 0x1p-53 - 0.5) * spread[k];
        cut.transform.rotation[k] = (double)(kerf_mix(++*draws) % 3600) / 10;
    }
    return cut;
}

/* Unit cubes, turned at random, within `spread` about the wall's middle. */
static void eat_wall(const double size[3], const double spread[3])
{
    static uint64_t times[CUTS];
    kerf_world *world = world_of(NULL, NULL);
    check(kerf_brush_insert(world, &(kerf_brush_desc){.size = {size[0], size[1], size[2]}}, NULL,
                            NULL));
    uint64_t draws = 0;
    for (int i = 0; i < CUTS; i++) {
        kerf_brush_desc cut = random_cut(&draws, spread);
        uint64_t start = kerf_now_ns();
        check(kerf_brush_insert(world, &cut, NULL, NULL));
        check(kerf_world_update(world, NULL, NULL));
        times[i] = kerf_now_ns() - start;
    }
    double second = median_us(times + WINDOW, WINDOW),
           last = median_us(times + CUTS - WINDOW, WINDOW);
    printf("cuts within %gx%gx%g of a %gx%gx%g wall: second thousand %.0f us, last %.0f us, ratio "
           "%.2f, %u triangles\n",
           spread[0], spread[1], spread[2], size[0], size[1], size[2], second, last, last / second,
           kerf_mesh_measure(kerf_world_mesh(world)).triangles);
    kerf_world_destroy(world);
}

static void cut_and_mend(uint32_t at_once)
{
    static kerf_brush cuts[MENDED_CUTS];
    kerf_world *world = world_of(scenario_named("room_grid_64x64_doors"), NULL);
    size_t before = bytes_held;
    uint64_t draws = 0;
    for (uint32_t done = 0; done < MENDED_CUTS; done += at_once) {
        for (uint32_t i = 0; i < 2 * at_once; i++) {
            kerf_brush_desc cut = random_cut(&draws, (const double[3]){384, 384, 1});
            check(i < at_once ? kerf_brush_insert(world, &cut, NULL, &cuts[i])
                              : kerf_brush_remove(world, cuts[i - at_once]));
            check(kerf_world_update(world, NULL, NULL));
        }
    }
    printf("%d cuts made and removed, %u at a time: %.1f MB before, %.1f MB after\n", MENDED_CUTS,
           at_once, (double)before / 1e6, (double)bytes_held / 1e6);
    kerf_world_destroy(world);
}

static double time_snapshots(uint64_t samples)
{
    enum { BATCH = 100 };
    uint64_t times[WINDOW];
    kerf_history *history;
    check(kerf_history_create(NULL, &history));
    for (uint64_t i = 0; i < samples; i++) {
        check(kerf_history_add(history, (float)i));
    }
    for (int i = 0; i < WINDOW; i++) {
        uint64_t start = kerf_now_ns();
        for (int repeat = 0; repeat < BATCH; repeat++) {
            kerf_snapshot *snapshot = NULL;
            check(kerf_history_snapshot(history, &snapshot));
            kerf_snapshot_release(snapshot);
        }
        times[i] = kerf_now_ns() - start;
    }
    kerf_history_destroy(history);
    return 1000 * median_us(times, WINDOW) / BATCH;
}

static void compare_snapshots(void)
{
    double few = time_snapshots(10000), many = time_snapshots(10000000);
    printf("a snapshot of 10,000 samples %.0f ns, of 10,000,000 %.0f ns, ratio %.2f\n", few, many,
           many / few);
}

/* The passes take turns, so that a busy machine slows all alike. */
static void compare_sweeps(bench_sweeps *sweeps, const char *const *names, int count)
{
    for (int pass = 0; pass < 30 * count; pass++) {
        check(bench_sweeps_time(&sweeps[pass % count]));
    }
    for (int i = 0; i < count; i++) {
        const double *us = sweeps[i].least_us;
        printf("sweeps in %s, of %u triangles: ray %.2f us, sphere %.2f us, capsule %.2f us, box "
               "%.2f us, character %.2f us; "
               "capsule to sphere %.2f, to the first world's capsule %.2f\n",
               names[i], kerf_mesh_measure(kerf_world_mesh(sweeps[i].world)).triangles,
               us[BENCH_RAY], us[BENCH_SPHERE], us[BENCH_CAPSULE], us[BENCH_BOX], us[BENCH_MOVE],
               us[BENCH_CAPSULE] / us[BENCH_SPHERE],
               us[BENCH_CAPSULE] / sweeps[0].least_us[BENCH_CAPSULE]);
    }
}

static void sweep_in_rooms(void)
{
    static const char *const names[2] = {"room_grid_8x8_doors", "room_grid_64x64_doors"};
    static bench_sweeps sweeps[2];
    kerf_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        worlds[i] = world_of(scenario_named(names[i]), NULL);
        check(bench_sweeps_plan(&sweeps[i], worlds[i], 1));
    }
    compare_sweeps(sweeps, names, 2);
    kerf_world_destroy(worlds[0]);
    kerf_world_destroy(worlds[1]);
}

static void sweep_in_maps(const char *const *paths, int count)
{
    bench_sweeps *sweeps = calloc((size_t)count, sizeof *sweeps);
    kerf_level **levels = calloc((size_t)count, sizeof *levels);
    check(sweeps && levels ? KERF_OK : KERF_NO_MEMORY);
    for (int i = 0; i < count; i++) {
        check(kerf_level_create(NULL, &levels[i]));
        check(kerf_level_load(levels[i], paths[i], NULL, NULL));
        check(bench_sweeps_plan(&sweeps[i], kerf_level_world(levels[i]), KERF_MAP_UNITS_PER_METRE));
    }
    compare_sweeps(sweeps, paths, count);
    for (int i = 0; i < count; i++) {
        kerf_level_destroy(levels[i]);
    }
    free(levels);
    free(sweeps);
}

int main(int count, char **arguments)
{
    if (count > 1) {
        sweep_in_maps((const char *const *)arguments + 1, count - 1);
        return 0;
    }
    sweep_in_rooms();
    compare_snapshots();
    compare_edits("room_grid_8x8_doors", "room_grid_64x64_doors");
    compare_edits("perforated_slab_1024", "perforated_slab_10000");
    compare_distant_cutters();
    eat_wall((const double[3]){8, 2, 4}, (const double[3]){8, 2, 4});
    eat_wall((const double[3]){20, 4, 10}, (const double[3]){20, 4, 10});
    eat_wall((const double[3]){20, 4, 10}, (const double[3]){2, 4, 2});
    eat_wall((const double[3]){40, 8, 20}, (const double[3]){40, 8, 20});
    cut_and_mend(1);
    cut_and_mend(MENDED_CUTS);
    return 0;
}
