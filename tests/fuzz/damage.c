/* The target that applies damage to a small world. */
#include "fuzz.h"

#include "csg/replicas.h"

/* What was accepted can be written again, and gives the same brushes a second time. */
static void check_passed_on(const kerf_world *world, const kerf_baseline *baseline,
                            kerf_world *intact)
{
    kerf_damage *damage = NULL;
    if (kerf_damage_create(world, baseline, &damage) == KERF_OK) {
        assert_ok(kerf_damage_apply(intact, damage->bytes, damage->size, NULL));
        assert_same_brushes(world, intact);
    }
    kerf_damage_destroy(damage);
}

bool fuzz_damage(trial *t)
{
    kerf_world *world = new_courtyard(t->options.allocator);
    kerf_world *intact = new_courtyard((kerf_allocator){0});
    kerf_baseline *baseline = baseline_of(world);
    seal_damage(t->bytes, t->size);
    const bool is_accepted = kerf_damage_apply(world, t->bytes, t->size, NULL) == KERF_OK;
    if (is_accepted) {
        check_passed_on(world, baseline, intact);
    } else {
        assert_same_brushes(world, intact);
    }
    kerf_baseline_destroy(baseline);
    kerf_world_destroy(world);
    kerf_world_destroy(intact);
    return is_accepted;
}
