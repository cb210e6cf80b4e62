/* kerf-manifold SCENE NAME: a native install of Manifold as kerf bench's reference. */
#include "base/system.h"
#include "launch.h"
#include "record.h"
#include "solids.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROWTH 0.01

typedef struct trial {
    ManifoldManifold *unit_cube;
    ManifoldManifold *cached; /* what the brushes are applied to, or NULL */
    brush *brushes;
    uint32_t count;
    strategy plan;
    const brush *given, *grown; /* in an edit, the first of the brushes is each in turn */
    bool is_grown;
    bench_record record;
} trial;

static kerf_status build(void *user, uint64_t *nanoseconds)
{
    trial *t = user;
    if (t->grown) {
        t->is_grown = !t->is_grown;
        t->brushes[0] = t->is_grown ? *t->grown : *t->given;
    }
    workshop shop = {.unit_cube = t->unit_cube};
    uint64_t start = kerf_now_ns();
    ManifoldManifold *solid = apply_brushes(&shop, t->cached, t->brushes, t->count, t->plan);
    ManifoldMeshGL *mesh = manifold_get_meshgl(manifold_alloc_meshgl(), solid);
    *nanoseconds = kerf_now_ns() - start;
    if (!t->is_grown) {
        t->record.triangles = (uint32_t)manifold_num_tri(solid);
        t->record.volume = manifold_volume(solid);
    }
    manifold_delete_meshgl(mesh);
    clear_workshop(&shop);
    return KERF_OK;
}

static bool commutes_with_all(const brush *item, const brush *others, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!brushes_commute(item, &others[i], GROWTH)) {
            return false;
        }
    }
    return true;
}

/* Caches all but the edited brush and the later ones that must be applied after it. */
static void time_edit(trial *t, uint32_t place)
{
    uint32_t edited = 0;
    while (place >= count_brushes(&t->brushes[edited])) {
        place -= count_brushes(&t->brushes[edited++]);
    }
    brush *kept = allocate(t->count, sizeof *kept), *redone = allocate(t->count, sizeof *redone);
    uint32_t kept_count = 0, redone_count = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        bool is_kept = i != edited && commutes_with_all(&t->brushes[i], redone, redone_count);
        *(is_kept ? &kept[kept_count++] : &redone[redone_count++]) = t->brushes[i];
    }
    workshop shop = {.unit_cube = t->unit_cube};
    brush grown = grown_copy(&t->brushes[edited], place, GROWTH);
    trial edit = {.unit_cube = t->unit_cube,
                  .cached = apply_brushes(&shop, NULL, kept, kept_count, t->plan),
                  .brushes = redone,
                  .count = redone_count,
                  .given = &t->brushes[edited],
                  .grown = &grown,
                  .record = t->record};
    bench_repeat(build, &edit, &edit.record.times);
    t->record = edit.record;
    clear_workshop(&shop);
    release_brush(&grown);
    free(kept);
    free(redone);
}

static bool print_record(const kerf_context *context, const bench_record *record)
{
    kerf_buffer line = {.allocator = context->allocator};
    bench_record_write(record, &line);
    bool ok = !line.failed && fwrite(line.bytes.items, line.bytes.count, 1, stdout) == 1;
    kerf_buffer_release(&line);
    return ok;
}

static bool run_modes(const kerf_context *context, trial *t)
{
    enum { DIRTY, LAST, MIDDLE, MODES };
    static const char *const names[MODES] = {"dirty", "incremental_dirty", "incremental_middle"};
    const char *wanted = getenv(BENCH_MODE_VARIABLE);
    bool ok = true, any = false;
    for (int mode = 0; ok && mode < MODES; mode++) {
        if (wanted && strcmp(wanted, names[mode]) != 0) {
            continue;
        }
        t->record.mode = names[mode];
        if (mode == DIRTY) {
            bench_repeat(build, t, &t->record.times);
        } else {
            time_edit(t, mode == LAST ? t->record.brushes - 1 : t->record.brushes / 2);
        }
        ok = print_record(context, &t->record);
        any = true;
    }
    if (any) {
        return ok;
    }
    uint64_t untimed;
    t->record.mode = BENCH_HEALTH_MODE;
    build(t, &untimed);
    return print_record(context, &t->record);
}

static bool measure(const kerf_context *context, brush *scene, const char *name)
{
    const strategy plan = strategy_for(name);
    if (plan.separate_parts) {
        group_each_part(scene);
    }
    trial t = {.unit_cube = manifold_cube(manifold_alloc_manifold(), 1, 1, 1, true),
               .brushes = scene->children,
               .count = scene->count,
               .plan = plan,
               .record = {.kernel = "manifold", .scenario = name, .brushes = count_brushes(scene)}};
    bool ok = run_modes(context, &t);
    manifold_delete_manifold(t.unit_cube);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: kerf bench --reference kerf-manifold\n", stderr);
        return 2;
    }
    const kerf_level_options options = {0};
    kerf_message error = {.cause = "cannot write the records"};
    kerf_context context = kerf_context_begin(&options, argv[1], &error);
    brush scene;
    bool ok = read_scene(&context, argv[1], &scene) && measure(&context, &scene, argv[2]);
    if (!ok) {
        fprintf(stderr, "%s:%u: error: %s\n", argv[1], error.line, error.cause);
    }
    release_brush(&scene);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
