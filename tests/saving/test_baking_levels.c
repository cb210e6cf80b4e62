/* Each shared level is cut by random shots and baked. The .map must be the level that was shown. */
#include "baked.h"

#include <stdio.h>
#include <string.h>

enum { SKIPPED = 77, SHOTS = 10, REACH = 64, LARGE_BYTES = 750000 };

typedef struct trial {
    fixture *f;
    uint64_t seed;
    uint32_t levels, replaced, pieces, rays_met;
} trial;

/* A corner of the static world's mesh, so that many brushes meet there. */
static void aim(trial *t, double at[3])
{
    const kerf_mesh *mesh = kerf_world_mesh(kerf_level_world(t->f->level));
    uint32_t triangle;
    do {
        triangle = random_below(&t->seed, mesh->triangle_count);
    } while (kerf_brush_is_none(mesh->triangles[triangle].brush));
    for (int k = 0; k < 3; k++) {
        at[k] = mesh->vertices[mesh->indices[3 * (size_t)triangle]].position[k];
    }
}

/* An unturned box is often flush with something. */
static void shoot(trial *t, const double at[3])
{
    static const char *const shapes[] = {"'box': [32, 64, 32]", "'wedge': [64, 40, 56]",
                                         "'cylinder': {'radius': 20, 'height': 70, 'sides': 8}",
                                         "'cone': {'radius': 30, 'height': 60, 'sides': 7}",
                                         "'sphere': {'radius': 30, 'sides': 8}"};
    const char *shape = shapes[random_below(&t->seed, KERF_COUNT_OF(shapes))];
    const double turn = random_below(&t->seed, 2) ? random_between(&t->seed, 0, 90) : 0;
    assert_ok(replay(t->f, text("{'insert': {'op': 'subtract', 'material': 'rubble', %s, "
                                "'position': [%.9g, %.9g, %.9g], 'rotation': [0, %g, %g]}}",
                                shape, at[0], at[1], at[2], turn, 2 * turn)));
}

static void try_level(void *user, const char *name)
{
    trial *t = user;
    const char *path = text("%s/%s", LEVELS, name);
    kerf_file_facts facts;
    double places[SHOTS][3];
    assert_int_equal(kerf_file_inspect(path, &facts), 0);
    if (!kerf_text_matches(name, "%.map") || (test_share() < 1 && facts.bytes > LARGE_BYTES)) {
        return;
    }
    print_message("%s\n", name);
    t->seed = kerf_hash_bytes(0, name, strlen(name));
    assert_ok(kerf_level_load(t->f->level, path, NULL, NULL));
    for (int i = 0; i < SHOTS; i++) {
        aim(t, places[i]);
        shoot(t, places[i]);
    }
    kerf_bake_report report;
    kerf_level *baked = save_baked(t->f, &report);
    assert_int_equal(report.cutters, SHOTS);
    for (int i = 0; i < SHOTS; i++) {
        t->rays_met += assert_same_near(t->f->level, baked, places[i], REACH, &t->seed);
    }
    kerf_level_destroy(baked);
    t->levels++;
    t->replaced += report.replaced;
    t->pieces += report.pieces;
}

static void every_level_comes_back_from_its_shots(void **state)
{
    trial t = {.f = *state};
    assert_int_equal(kerf_folder_visit(LEVELS, try_level, &t), 0);
    print_message("%u brushes became %u; %u rays met a face\n", t.replaced, t.pieces, t.rays_met);
    assert_true(t.replaced > SHOTS * t.levels);
    assert_true(t.pieces < 8 * t.replaced);
    assert_true(t.rays_met > 200 * t.levels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LEVEL_TEST(every_level_comes_back_from_its_shots)};
    if (kerf_file_stamp(LEVELS) == 0) {
        puts("Skipped: ../shared/levels is not there");
        return SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
