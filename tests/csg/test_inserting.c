/* Inserting many brushes at once, and brushes that were prepared ahead. */
#include "checks.h"
#include "scenarios.h"

#include <stdlib.h>

static void many_at_once_are_as_one_by_one(void **state)
{
    (void)state;
    const scenario *slab = scenario_named("perforated_slab_1024");
    const uint32_t count = slab->brush_count + 2;
    kerf_brush_desc *descs = calloc(count, sizeof *descs);
    kerf_brush *brushes = calloc(count, sizeof *brushes);
    kerf_status *statuses = calloc(count, sizeof *statuses);
    for (uint32_t i = 0; i < slab->brush_count; i++) {
        descs[i + (i >= 7)] = slab->brush(i, slab->size);
    }
    brushes[7].serial = 1;
    descs[count - 1] = (kerf_brush_desc){.size = {1, NAN, 1}};
    kerf_world *one = new_world(), *many;
    assert_ok(scenario_insert(slab, one, NULL));
    assert_ok(kerf_world_create(&(kerf_world_options){.threads.count = 3}, &many));
    assert_int_equal(kerf_brush_insert_many(many, descs, count, NULL, brushes, statuses),
                     KERF_EMPTY_BRUSH);
    kerf_brush next = kerf_brush_first(many, (kerf_brush){0});
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(statuses[i], i == 7           ? KERF_EMPTY_BRUSH
                                      : i == count - 1 ? KERF_NOT_FINITE
                                                       : KERF_OK);
        assert_int_equal(brushes[i].serial, statuses[i] == KERF_OK ? next.serial : 0);
        next = statuses[i] == KERF_OK ? kerf_brush_next(many, next) : next;
    }
    assert_int_equal(solid_of(many).hash, solid_of(one).hash);
    assert_ok(kerf_brush_insert_many(many, NULL, 0, NULL, NULL, NULL));
    assert_int_equal(kerf_brush_insert_many(many, NULL, 1, NULL, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(
        kerf_brush_insert_many(many, descs, 2, &(kerf_place){.parent = {5, 99999}}, NULL, statuses),
        KERF_STALE_ID);
    assert_int_equal(statuses[1], KERF_STALE_ID);
    assert_int_equal(kerf_world_generation(many), slab->brush_count);
    kerf_world_destroy(one);
    kerf_world_destroy(many);
    free(descs);
    free(brushes);
    free(statuses);
}

static kerf_brush_desc ball_at(double x)
{
    return (kerf_brush_desc){
        KERF_SUBTRACT, KERF_SPHERE, .radius = 1, .count = 24, .transform.position = {x, 0, 0},
        .material = 3};
}

/* In a group that is turned by `degrees`. */
static uint64_t cut_twice(bool prepares, double degrees, size_t *bytes_for_insert)
{
    counting_heap heap = {0};
    const kerf_world_options options = {.allocator = counting_allocator(&heap)};
    const kerf_brush_desc balls[2] = {ball_at(0.5), ball_at(1.5)};
    kerf_world *world;
    kerf_prepared *prepared[2];
    assert_ok(kerf_world_create(&options, &world));
    const kerf_place place = {
        .parent = put(
            world, (kerf_brush_desc){.shape = KERF_GROUP, .transform.rotation = {degrees, 0, 0}})};
    put_in(world, place.parent, span(KERF_ADD, -2, -2, -2, 2, 2, 0));
    for (int i = 0; i < 2 && prepares; i++) {
        assert_ok(kerf_prepared_create(&options, &balls[i], &prepared[i]));
    }
    kerf_brush brush;
    const size_t before = heap.bytes;
    assert_ok(prepares ? kerf_brush_insert_prepared(world, prepared[0], &place, &brush)
                       : kerf_brush_insert(world, &balls[0], &place, &brush));
    *bytes_for_insert = heap.bytes > before ? heap.bytes - before : 0;
    uint64_t hash = solid_of(world).hash;
    assert_ok(prepares ? kerf_brush_replace_prepared(world, brush, prepared[1])
                       : kerf_brush_replace(world, brush, &balls[1]));
    hash += solid_of(world).hash;
    kerf_world_destroy(world);
    assert_int_equal(heap.bytes, 0);
    return hash;
}

static void a_prepared_brush_gives_the_same_mesh(void **state)
{
    (void)state;
    size_t plain, prepared;
    assert_int_equal(cut_twice(true, 20, &prepared), cut_twice(false, 20, &plain));
    assert_int_equal(cut_twice(true, 0, &prepared), cut_twice(false, 0, &plain));
    assert_true(prepared < plain / 100);
}

static void a_refused_one_is_still_the_callers(void **state)
{
    (void)state;
    const kerf_brush_desc ball = ball_at(0);
    kerf_world *world = new_world();
    kerf_prepared *prepared = NULL;
    assert_int_equal(kerf_prepared_create(NULL, &(kerf_brush_desc){.shape = KERF_GROUP}, &prepared),
                     KERF_BAD_ARGUMENT);
    assert_int_equal(
        kerf_prepared_create(NULL, &(kerf_brush_desc){.size = {1, 1, 1e-9}}, &prepared),
        KERF_EMPTY_BRUSH);
    assert_int_equal(kerf_brush_insert_prepared(world, prepared, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_ok(kerf_prepared_create(&(kerf_world_options){.grid = 100}, &ball, &prepared));
    assert_int_equal(kerf_brush_insert_prepared(world, prepared, NULL, NULL), KERF_BAD_ARGUMENT);
    kerf_prepared_destroy(prepared);
    assert_ok(kerf_prepared_create(NULL, &ball, &prepared));
    assert_int_equal(kerf_brush_replace_prepared(world, (kerf_brush){0, 1}, prepared),
                     KERF_STALE_ID);
    assert_int_equal(kerf_world_generation(world), 0);
    assert_ok(kerf_brush_insert_prepared(world, prepared, NULL, NULL));
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(many_at_once_are_as_one_by_one),
                                       cmocka_unit_test(a_prepared_brush_gives_the_same_mesh),
                                       cmocka_unit_test(a_refused_one_is_still_the_callers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
