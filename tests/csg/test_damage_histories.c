/* Replicas follow random histories of edits, by damage alone. */
#include "calls.h"
#include "replicas.h"

enum { HISTORY_BYTES = 2000, CALLS_BEFORE_BASELINE = 12 };

typedef struct audience {
    uint64_t seed;
    uint32_t calls, removed, inserted, late_joins;
    kerf_world *follower;   /* gets increments */
    kerf_baseline *last;    /* what the follower has */
    kerf_baseline *initial; /* what a late joiner starts from */
    kerf_world *as_initial;
    const kerf_model *models[MOST_BRUSHES];
    uint32_t model_count;
} audience;

static void gather_models(audience *a, const kerf_world *world, kerf_brush group)
{
    for (kerf_brush it = kerf_brush_first(world, group); !kerf_brush_is_none(it);
         it = kerf_brush_next(world, it)) {
        kerf_brush_desc desc;
        assert_ok(kerf_brush_describe(world, it, &desc));
        if (desc.shape == KERF_MODEL) {
            a->models[a->model_count++] = desc.model;
        }
        gather_models(a, world, it);
    }
}

static void send(audience *a, const kerf_world *from, const kerf_baseline *since, kerf_world *to)
{
    a->model_count = 0;
    gather_models(a, from, (kerf_brush){0, 0});
    kerf_damage *damage = damage_since(from, since);
    assert_ok(kerf_damage_apply(to, damage->bytes, damage->size,
                                &(kerf_damage_options){a->models, .model_count = a->model_count}));
    assert_same_brushes(from, to);
    a->removed += damage->removed_count;
    a->inserted += damage->inserted_count;
    kerf_damage_destroy(damage);
}

static kerf_world *copy_of(audience *a, const kerf_world *world, const kerf_world_options *options)
{
    kerf_world *copy = NULL;
    assert_ok(kerf_world_create(options, &copy));
    send(a, world, NULL, copy);
    return copy;
}

/* An update here would take ranges from the history's own mirror, so edits that wait must wait. */
static void compare_meshes(kerf_world *world, kerf_world *replica)
{
    if (kerf_world_mesh(world)->generation == kerf_world_generation(world)) {
        assert_same_mesh(world, replica);
    }
}

static void watch(void *user, kerf_world *world, const kerf_world_options *options)
{
    audience *a = user;
    if (!a->follower) {
        assert_ok(kerf_world_create(options, &a->follower));
    }
    if (random_below(&a->seed, 3) == 0) {
        send(a, world, a->last, a->follower);
        compare_meshes(world, a->follower);
        kerf_baseline_destroy(a->last);
        a->last = baseline_of(world);
    }
    if (++a->calls == CALLS_BEFORE_BASELINE) {
        a->initial = baseline_of(world);
        a->as_initial = copy_of(a, world, options);
    } else if (a->calls % CALLS_BEFORE_BASELINE == 0) {
        kerf_world *joiner = copy_of(a, a->as_initial, options);
        send(a, world, a->initial, joiner);
        compare_meshes(world, joiner);
        /* The ids of another world match by chance, and that must do no harm. */
        kerf_baseline *foreign = baseline_of(joiner);
        send(a, a->as_initial, foreign, joiner);
        kerf_baseline_destroy(foreign);
        kerf_world_destroy(joiner);
        a->late_joins++;
    }
}

static void follow_histories(call_options options, uint32_t seeds)
{
    uint32_t removed = 0, inserted = 0, late_joins = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        audience a = {.seed = seed};
        uint8_t bytes[HISTORY_BYTES];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)random_bits(&a.seed);
        }
        options.watch = watch;
        options.user = &a;
        make_calls(bytes, sizeof bytes, options, &(call_counts){0});
        removed += a.removed;
        inserted += a.inserted;
        late_joins += a.late_joins;
        kerf_world_destroy(a.follower);
        kerf_world_destroy(a.as_initial);
        kerf_baseline_destroy(a.last);
        kerf_baseline_destroy(a.initial);
    }
    assert_true(removed > 5 * seeds);
    assert_true(inserted > 10 * seeds);
    assert_true(late_joins >= seeds);
}

static void replicas_follow_every_kind_of_edit(void **state)
{
    (void)state;
    follow_histories((call_options){12, .most_edits = 100}, share_of(40, 3));
}

static void and_any_doubles_on_any_grid_with_retired_cutters(void **state)
{
    (void)state;
    follow_histories((call_options){16, .most_edits = 100, .is_wild = true}, share_of(40, 3));
}

static void and_models(void **state)
{
    (void)state;
    follow_histories((call_options){8, .most_edits = 40, .has_models = true}, share_of(8, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_follow_every_kind_of_edit),
        cmocka_unit_test(and_any_doubles_on_any_grid_with_retired_cutters),
        cmocka_unit_test(and_models)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
