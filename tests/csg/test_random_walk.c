/* A character runs, jumps and falls through a level while holes are cut around it. The world that
 * it asks is updated on a small budget, so its patches are often stale. A twin is kept up to date,
 * and the twin's triangles judge each step. Lengths are in metres.
 *
 * KERF_TEST_ROUNDS=5 makes the walk through the shared level a million steps long. */
#include "base/vector.h"
#include "brute_force.h"
#include "checks.h"

#include <kerf/level.h>

#include <stdio.h>
#include <string.h>

enum { STEPS_PER_CUT = 500, STEPS_PER_LIFE = 2500 };

#define NEARBY 5.0 /* the triangles are gathered for so far around the character */

typedef struct walk {
    kerf_level *levels[2];
    const kerf_mesh *mesh; /* the twin's */
    double metre;
    uint64_t seed;
    kerf_query_shape shape;
    double velocity[3];
    soup nearby;
    double gathered_at[3]; /* infinite if those are out of date */
    bool is_placed;        /* it was put here, perhaps in the solid */
    uint32_t grounded, walls, climbs, rescues;
} walk;

/* Above some triangle that faces upwards. */
static void place(walk *w)
{
    double corners[3][3], normal[3];
    do {
        triangle_corners(w->mesh, random_below(&w->seed, w->mesh->triangle_count), corners);
        normal_of(corners, normal);
    } while (normal[2] <= 0.9 * length3(normal));
    for (int k = 0; k < 3; k++) {
        w->shape.position[k] = (corners[0][k] + corners[1][k] + corners[2][k]) / 3;
        w->velocity[k] = 0;
    }
    w->shape.position[2] += w->metre;
    w->is_placed = true;
}

static void cut(walk *w)
{
    kerf_brush_desc cutter = {KERF_SUBTRACT,
                              .shape = random_below(&w->seed, 2) ? KERF_BOX : KERF_SPHERE};
    cutter.radius = random_between(&w->seed, 0.2, 1) * w->metre;
    for (int k = 0; k < 3; k++) {
        cutter.size[k] = random_between(&w->seed, 0.1, 2) * w->metre;
        cutter.transform.position[k] =
            w->shape.position[k] + random_between(&w->seed, -1.2, 1.2) * w->metre;
        cutter.transform.rotation[k] = random_between(&w->seed, 0, 360);
    }
    for (int i = 0; i < 2; i++) {
        put(kerf_level_world(w->levels[i]), cutter);
    }
    update(kerf_level_world(w->levels[1]));
    w->gathered_at[0] = INFINITY;
}

/* No triangle passes through it. It moves by less than its width, so it cannot have crossed one
 * either, and the costly winding number is needed only now and then. */
static void judge(walk *w, bool counts_winding)
{
    const double *at = w->shape.position;
    double away[3];
    subtract3(away, at, w->gathered_at);
    if (max_norm3(away) > (NEARBY - 1) * w->metre) {
        gather_triangles(&w->nearby, w->mesh, at, NEARBY * w->metre);
        memcpy(w->gathered_at, at, sizeof w->gathered_at);
    }
    assert_false(meets_triangles(&w->nearby, &w->shape, at, 0));
    /* The count goes wrong exactly under an edge, and the centre often has round coordinates. */
    const double within[3] = {at[0] + 0.01371 * w->metre, at[1] + 0.00713 * w->metre, at[2]};
    assert_false(counts_winding && mesh_holds(w->mesh, within));
}

static void take_step(walk *w, bool is_last_of_life)
{
    const kerf_world *world = kerf_level_world(w->levels[0]);
    const kerf_character_options options = {.step_height = 0.55 * w->metre,
                                            .snap_distance = 0.3 * w->metre};
    if (random_below(&w->seed, 40) == 0) {
        w->velocity[0] = random_between(&w->seed, -0.12, 0.12) * w->metre;
        w->velocity[1] = random_between(&w->seed, -0.12, 0.12) * w->metre;
    }
    w->velocity[2] = fmax(w->velocity[2] - 0.004 * w->metre, -0.4 * w->metre);
    kerf_character_move move;
    assert_ok(kerf_move_character(&world, 1, &w->shape, w->velocity, &options, &move));
    assert_true(w->is_placed || !move.was_overlapping);
    double change[3];
    subtract3(change, move.position, w->shape.position);
    const bool has_leapt = length3(change) > 0.55 * w->metre;
    assert_true(w->is_placed || length3(change) < w->metre);
    w->grounded += move.is_grounded;
    w->walls += move.hit_wall;
    w->climbs += move.is_grounded && change[2] > 0.1 * w->metre;
    w->rescues += move.was_overlapping;
    memcpy(w->shape.position, move.position, sizeof move.position);
    judge(w, w->is_placed || has_leapt || is_last_of_life);
    w->is_placed = false;
    if (move.is_grounded || move.hit_ceiling) {
        w->velocity[2] = random_below(&w->seed, 100) == 0 ? 0.09 * w->metre : 0;
    }
}

static void walk_through(const char *path, double metre, kerf_query_kind kind, uint32_t steps)
{
    walk w = {.metre = metre,
              .seed = 18,
              .gathered_at = {INFINITY},
              .shape = {kind, .radius = 0.3 * metre,
                        .ends = {{0, 0, -0.5 * metre}, {0, 0, 0.5 * metre}},
                        .size = {0.6 * metre, 0.6 * metre, 1.6 * metre}}};
    for (int i = 0; i < 2; i++) {
        assert_ok(kerf_level_create(NULL, &w.levels[i]));
        assert_ok(kerf_level_load(w.levels[i], path, NULL, NULL));
    }
    w.mesh = kerf_world_mesh(kerf_level_world(w.levels[1]));
    for (uint32_t step = 0, falling = 0; step < steps; step++) {
        falling = w.velocity[2] < -0.3 * metre ? falling + 1 : 0;
        if (step % STEPS_PER_LIFE == 0 || falling > 20) {
            place(&w);
        }
        if (step % STEPS_PER_CUT == STEPS_PER_CUT / 2) {
            cut(&w);
        }
        take_step(&w, (step + 1) % STEPS_PER_LIFE == 0);
        assert_ok(kerf_world_update(kerf_level_world(w.levels[0]),
                                    &(kerf_update_budget){.max_patches = 16}, NULL));
    }
    printf("%u steps: %u on the ground, %u at a wall, %u up a step, %u out of the solid\n", steps,
           w.grounded, w.walls, w.climbs, w.rescues);
    assert_true(w.grounded > steps / 4);
    assert_true(w.walls > steps / 50);
    assert_true(w.climbs > 0);
    soup_release(&w.nearby);
    kerf_level_destroy(w.levels[0]);
    kerf_level_destroy(w.levels[1]);
}

static void it_never_ends_in_a_shared_level(void **state)
{
    (void)state;
    const char *path = SOURCE "/../shared/levels/id_e1m1.map";
    FILE *file = fopen(path, "rb");
    if (!file) {
        skip();
        return;
    }
    assert_int_equal(fclose(file), 0);
    walk_through(path, KERF_MAP_UNITS_PER_METRE, KERF_QUERY_CAPSULE, share_of(200000, 10000));
}

static void it_never_ends_in_the_sample_level(void **state)
{
    (void)state;
    walk_through(SOURCE "/examples/levels/castle.json", 1, KERF_QUERY_CAPSULE,
                 share_of(30000, 5000));
    walk_through(SOURCE "/examples/levels/castle.json", 1, KERF_QUERY_BOX, share_of(20000, 5000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_never_ends_in_a_shared_level),
                                       cmocka_unit_test(it_never_ends_in_the_sample_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
