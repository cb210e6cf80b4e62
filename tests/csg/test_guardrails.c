/* Pins each scenario's result, so that a speed-up cannot change it unseen. Volumes and areas are
 * the known answers. The rest is what Kerf gives: change it only on purpose. */
#include "checks.h"
#include "scenarios.h"

#include <inttypes.h>

typedef struct pinned {
    double area;
    uint32_t triangles, fragments;
    uint64_t hash, most_pairs;
} pinned;

static const pinned pins[STANDARD_SCENARIOS] = {
    {120, 24, 6, 0x03220c682be8fb9bu, 6},
    {6412.8, 3328, 256, 0xef49c2be954f85bau, 800},
    {2906.7861002, 652, 69, 0xb5d2656bedea9374u, 2500},
    {875.591073669, 44, 1, 0xecb00a33348393c8u, 1400},
    {384, 12, 1, 0xfa290b9eeb72047fu, 0},
    {384, 12, 1, 0xfa290b9eeb72047fu, 0},
    {410419.2, 212992, 16384, 0x29b8d2c64c171f71u, 49600},
    {10496, 21088, 3315, 0xb99544a6f101ec51u, 6800},
    {100800, 245410, 37697, 0x9c672c615fef4897u, 78500},
    {12668.8163705, 34784, 10245, 0x2070074e3aa9675du, 132100},
};

/* These take several times as long as the build. */
static void check_closure_and_fragments(kerf_world *world, const pinned *pin, double volume)
{
    kerf_fragments fragments;
    assert_closed(kerf_world_mesh(world));
    assert_ok(kerf_world_fragments(world, &fragments));
    print_message("%" PRIu32 " fragments\n", fragments.count);
    assert_int_equal(fragments.count, pin->fragments);
    assert_near(volume_of(fragments.list, fragments.count), volume, 2e-6 * volume);
}

static void check(void **state)
{
    const scenario *s = *state;
    const pinned *pin = &pins[s - scenarios];
    kerf_world *world = new_world();
    assert_ok(scenario_insert(s, world, NULL));
    kerf_update_report report = update(world);
    kerf_mesh_measures mesh = kerf_mesh_measure(kerf_world_mesh(world));
    print_message("%" PRIu32 ", 0x%016" PRIx64 "u, %" PRIu64 "\n", mesh.triangles, mesh.hash,
                  report.candidate_pairs);
    assert_near(mesh.volume, s->volume, 1e-5 * s->volume);
    assert_near(mesh.area, pin->area, 1e-5 * pin->area);
    assert_int_equal(mesh.triangles, pin->triangles);
    assert_int_equal(mesh.hash, pin->hash);
    assert_in_range(report.candidate_pairs, 0, pin->most_pairs);
    if (test_share() >= 1 || mesh.triangles < 10000) {
        check_closure_and_fragments(world, pin, mesh.volume);
    }
    kerf_world_destroy(world);
}

int main(void)
{
    struct CMUnitTest tests[STANDARD_SCENARIOS];
    for (int i = 0; i < STANDARD_SCENARIOS; i++) {
        tests[i] =
            (struct CMUnitTest){scenarios[i].name, check, .initial_state = (void *)&scenarios[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
