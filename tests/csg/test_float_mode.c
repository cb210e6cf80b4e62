/* A host's floating-point mode changes no result of the kernel, and is left as it was.
 *
 * In a host's mode this file does no arithmetic of its own: it only calls, and hashes bytes. */
#include "checks.h"
#include "host_modes.h"

#include <kerf/query.h>

#include "base/bits.h"

#include <stdlib.h>

enum { BRUSHES = 60 };

typedef struct session {
    kerf_world *world;
    kerf_brush brushes[BRUSHES];
    uint64_t mode;    /* the host's fingerprint */
    uint32_t faults;  /* calls that failed, or left another mode */
    uint64_t answers; /* a hash of them all */
} session;

static kerf_brush_desc *descs;

/* Turned, round and in thirds, so that nearly every operation rounds. The last cuts a sheet off. */
static void describe_brushes(void)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < BRUSHES; i++) {
        descs[i] = (kerf_brush_desc){i % 3 == 2 ? KERF_SUBTRACT : KERF_ADD,
                                     (kerf_shape)(i % 5),
                                     {7 / 3.0, 1.1, 2.3},
                                     4 / 3.0,
                                     1.7,
                                     .count = 7};
        for (int k = 0; k < 3; k++) {
            descs[i].transform.position[k] = random_between(&seed, -3, 3);
            descs[i].transform.rotation[k] = random_between(&seed, 0, 360);
        }
    }
    descs[BRUSHES - 2] = span(KERF_ADD, 20, 0, 0, 21, 1, 1);
    descs[BRUSHES - 1] = span(KERF_SUBTRACT, 20.00006, -1, -1, 20.7, 2, 2);
}

static void called(session *s, kerf_status status)
{
    s->faults += status != KERF_OK || host_mode_fingerprint() != s->mode;
}

static void note(session *s, const void *answer, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        s->answers = kerf_mix(s->answers + ((const uint8_t *)answer)[i]);
    }
}

static void note_fragments(session *s, const kerf_fragments *fragments)
{
    for (uint32_t i = 0; i < fragments->count; i++) {
        const kerf_fragment *each = fragments->list[i];
        note(s, each->points, each->point_count * sizeof(float[3]));
        note(s, &each->volume, sizeof each->volume);
    }
}

static void edit(session *s)
{
    for (uint32_t i = 0; i < BRUSHES; i++) {
        called(s, kerf_brush_insert(s->world, &descs[i], NULL, &s->brushes[i]));
    }
    called(s, kerf_world_rebuild(s->world, NULL));
    const kerf_mesh *mesh = kerf_world_mesh(s->world);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        note(s, &mesh->vertices[mesh->indices[i]], sizeof(kerf_vertex));
    }
    called(s, kerf_brush_replace(s->world, s->brushes[0], &descs[9]));
    called(s, kerf_brush_set_transform(s->world, s->brushes[1], &descs[7].transform));
    called(s, kerf_brush_set_op(s->world, s->brushes[3], KERF_SUBTRACT));
    called(s, kerf_brush_set_material(s->world, s->brushes[4], 5));
    called(s, kerf_brush_move(s->world, s->brushes[5], NULL));
    called(s, kerf_brush_remove(s->world, s->brushes[6]));
    called(s, kerf_world_update(s->world, NULL, NULL));
    const kerf_mesh_measures measures = kerf_mesh_measure(mesh);
    note(s, &measures.volume, sizeof measures.volume);
    note(s, &measures.hash, sizeof measures.hash);
}

static void query(session *s)
{
    static const double from[3] = {-9.1, -8.3, -7.7}, to[3] = {0.1, 0.2, 0.3};
    kerf_hit hit;
    bool is_solid;
    const kerf_brush *found;
    const kerf_warning *warnings;
    uint32_t count;
    called(s, kerf_world_cast_ray(s->world, from, to, &hit));
    note(s, hit.point, sizeof hit.point);
    called(s, kerf_world_sweep_sphere(s->world, from, to, 0.3, &hit));
    note(s, &hit.fraction, sizeof hit.fraction);
    const kerf_world *world = s->world;
    static const kerf_query_shape box = {
        KERF_QUERY_BOX, {0.1, 0.2, 0.3}, .size = {0.3, 0.4, 0.5}, .rotation = {10, 20, 30}};
    kerf_overlap overlap;
    kerf_nearest_point nearest;
    kerf_character_move move;
    called(s, kerf_world_sweep(world, &box, from, &hit));
    note(s, &hit.fraction, sizeof hit.fraction);
    called(s, kerf_world_overlap(world, &box, &overlap));
    note(s, overlap.direction, sizeof overlap.direction);
    called(s, kerf_world_nearest(world, from, 100.1, &nearest));
    note(s, nearest.point, sizeof nearest.point);
    called(s, kerf_move_character(&world, 1, &box, to, NULL, &move));
    note(s, move.position, sizeof move.position);
    called(s, kerf_world_contains(s->world, to, &is_solid));
    note(s, &is_solid, sizeof is_solid);
    called(s, kerf_world_brushes_in(s->world, from, to, &found, &count));
    note(s, found, count * sizeof *found);
    called(s, kerf_world_warnings(s->world, &warnings, &count));
    s->faults += count == 0;
    for (uint32_t i = 0; i < count; i++) {
        note(s, warnings[i].brushes, sizeof warnings[i].brushes);
        note(s, warnings[i].position, sizeof warnings[i].position);
    }
}

static void destroy(session *s)
{
    kerf_fragments fragments;
    const kerf_part *parts;
    uint32_t count;
    called(s, kerf_world_fragments(s->world, &fragments));
    note_fragments(s, &fragments);
    called(s, kerf_world_rebuild_fragments(s->world, &fragments));
    note_fragments(s, &fragments);
    called(s, kerf_brush_debris(s->world, s->brushes[56], &fragments));
    note_fragments(s, &fragments);
    called(s, kerf_brush_loose_parts(s->world, s->brushes[BRUSHES - 1], (kerf_brush){0}, &parts,
                                     &count));
    s->faults += count != 1;
    note(s, count > 0 ? parts->center : NULL, count > 0 ? sizeof parts->center : 0);
    called(s, kerf_world_retire_cutters(s->world, (kerf_brush){0}, &count));
    note(s, &count, sizeof count);
}

static uint64_t answers_in(host_mode mode, kerf_threads threads)
{
    host_mode_set(mode);
    session s = {.mode = host_mode_fingerprint()};
    called(&s, kerf_world_create(&(kerf_world_options){.threads = threads}, &s.world));
    edit(&s);
    query(&s);
    destroy(&s);
    kerf_world_destroy(s.world);
    called(&s, KERF_OK);
    host_mode_set(HOST_DEFAULT);
    assert_int_equal(s.faults, 0);
    return s.answers;
}

static void the_callers_mode_changes_nothing(void **state)
{
    (void)state;
    uint64_t expected = answers_in(HOST_DEFAULT, (kerf_threads){0});
    for (host_mode mode = HOST_DEFAULT + 1; mode < HOST_MODES; mode++) {
        assert_int_equal(answers_in(mode, (kerf_threads){.count = 1 + mode % 2}), expected);
    }
}

static void the_mode_of_lent_threads_changes_nothing(void **state)
{
    (void)state;
    uint64_t expected = answers_in(HOST_DEFAULT, (kerf_threads){0});
    for (host_mode mode = HOST_DEFAULT + 1; mode < HOST_MODES; mode++) {
        lender host = {.mode = mode};
        assert_int_equal(answers_in(HOST_DEFAULT, lent_threads(&host)), expected);
        assert_true(host.runs > 0);
        assert_int_equal(host.spoiled, 0);
    }
}

static void bad_and_tiny_numbers_mean_the_same_in_every_mode(void **state)
{
    (void)state;
    /* Flushed, this quaternion would be all zero, and the box would not be turned. */
    static const kerf_brush_desc turned = {.size = {8, 1, 1},
                                           .transform.quaternion = {0, 0, 1e-310, 1e-310}};
    static const kerf_brush_desc not_finite = {.size = {1, NAN, 1}};
    static const double on_y[3] = {0, 3, 0};
    for (host_mode mode = HOST_DEFAULT; mode < HOST_MODES; mode++) {
        kerf_world *world = new_world();
        kerf_hit hit;
        bool is_solid = false;
        host_mode_set(mode);
        kerf_status inserted = kerf_brush_insert(world, &not_finite, NULL, NULL);
        kerf_status swept = kerf_world_sweep_sphere(world, on_y, on_y, NAN, &hit);
        kerf_brush_insert(world, &turned, NULL, NULL);
        kerf_world_contains(world, on_y, &is_solid);
        host_mode_set(HOST_DEFAULT);
        assert_int_equal(inserted, KERF_NOT_FINITE);
        assert_int_equal(swept, KERF_NOT_FINITE);
        assert_true(is_solid);
        kerf_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callers_mode_changes_nothing),
        cmocka_unit_test(the_mode_of_lent_threads_changes_nothing),
        cmocka_unit_test(bad_and_tiny_numbers_mean_the_same_in_every_mode)};
    descs = calloc(BRUSHES, sizeof *descs);
    if (!descs) {
        return 1;
    }
    describe_brushes();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(descs);
    return failures;
}
