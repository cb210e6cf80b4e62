/* Splitting and shattering. test_body_properties.c does the same to random scenes. */
#include "body_checks.h"

#include "base/bits.h"

enum { STONE = 1, INSIDE };

static kerf_body *body_of(kerf_brush_desc desc, const kerf_world_options *options)
{
    kerf_world *world;
    kerf_body *body;
    desc.material = STONE;
    assert_ok(kerf_world_create(options, &world));
    assert_ok(kerf_brush_take(world, put(world, desc), &body));
    kerf_world_destroy(world);
    return body;
}

/* It depends on their order. */
static uint64_t hash_of_shards(kerf_body *body, const kerf_shatter_options *options)
{
    kerf_body *shards[KERF_MAX_SHARDS];
    uint32_t count;
    uint64_t hash = 0;
    assert_ok(kerf_body_shatter(body, options, shards, &count));
    for (uint32_t i = 0; i < count; i++) {
        hash = kerf_mix(hash + kerf_mesh_measure(shards[i]->mesh).hash);
    }
    destroy_bodies(shards, count);
    return hash;
}

static void a_split_has_the_inside_material_and_mapping(void **state)
{
    (void)state;
    kerf_body *body = body_of(span(KERF_ADD, 0, 0, 0, 4, 2, 1), NULL), *halves[2];
    const kerf_inside inside = {INSIDE, {10, 100}};
    assert_ok(kerf_body_split(body, (const double[4]){2, 0, 0, 2}, &inside, halves));
    for (int i = 0; i < 2; i++) {
        look seen = {0};
        add_look(&seen, halves[i]->mesh);
        assert_near(checked_volume(halves[i]), i ? 6 : 2, 1e-12);
        assert_near(seen.sums[INSIDE][0], 2, 1e-9);
        assert_near(seen.sums[INSIDE][7], i ? -20 : 20, 1e-9); /* u is 10 y, seen from outside */
        assert_near(seen.sums[INSIDE][8], -100, 1e-9);         /* v is -100 z */
    }
    destroy_bodies(halves, 2);
    assert_ok(kerf_body_split(body, (const double[4]){1, 0, 0, 4}, NULL, halves));
    assert_near(checked_volume(halves[0]), 8, 1e-12);
    assert_null(halves[1]);
    destroy_bodies(halves, 2);
    kerf_body_destroy(body);
}

/* Whether the cells leave no crack is seen by putting them together again: the union has only the
 * box's own sides. A bisector that had moved by any amount would leave a sliver of inside. */
static void check_cells_fit(kerf_brush_desc box, uint32_t cells)
{
    kerf_body *body = body_of(box, NULL), *shards[KERF_MAX_SHARDS];
    const kerf_shatter_options options = {cells, 7, .radius = box.size[0] / 8,
                                          .inside.material = INSIDE};
    kerf_world *again = new_world();
    put(again, box);
    uint32_t count;
    double volume = 0;
    assert_ok(kerf_body_shatter(body, &options, shards, &count));
    assert_int_equal(count, cells);
    for (uint32_t i = 0; i < count; i++) {
        const kerf_world *world = shards[i]->world;
        kerf_brush_desc cell;
        assert_int_equal(size_of_tree(world).brushes, 2);
        assert_ok(kerf_brush_describe(
            world, kerf_brush_next(world, kerf_brush_first(world, (kerf_brush){0, 0})), &cell));
        cell.op = KERF_SUBTRACT;
        put(again, cell);
        assert_closed(shards[i]->mesh);
        volume += shards[i]->mass.volume;
    }
    kerf_fragments left;
    assert_ok(kerf_world_fragments(again, &left));
    assert_int_equal(left.count, 0);
    assert_near(volume, body->mass.volume, 1e-9 * volume);
    kerf_world_destroy(again);
    destroy_bodies(shards, count);
    kerf_body_destroy(body);
}

static void cells_leave_no_crack_at_any_size_or_place(void **state)
{
    (void)state;
    check_cells_fit(span(KERF_ADD, -2, -0.01, -1, 2, 0.01, 1), KERF_MAX_SHARDS);
    check_cells_fit(span(KERF_ADD, 60000, -60001, 60000, 60003, -60000, 60002), 30);
    check_cells_fit(span(KERF_ADD, -67108, -67108, -67108, 67108, 67108, 67108), 30);
    check_cells_fit(span(KERF_ADD, 0, 0, 0, 0.005, 0.005, 0.005), 10);
}

static void cells_are_smaller_near_the_impact(void **state)
{
    (void)state;
    kerf_body *pane = body_of(span(KERF_ADD, 0, 0, 0, 8, 0.05, 8), NULL), *shards[64];
    const kerf_shatter_options options = {64, 1, {2, 0, 6}, .radius = 1};
    uint32_t count, near = 0;
    double near_volume = 0;
    assert_ok(kerf_body_shatter(pane, &options, shards, &count));
    for (uint32_t i = 0; i < count; i++) {
        const double *centre = shards[i]->mass.center;
        if (fabs(centre[0] - 2) < 1 && fabs(centre[2] - 6) < 1) {
            near++;
            near_volume += shards[i]->mass.volume;
        }
    }
    assert_in_range(near, 28, 40);
    assert_true(near_volume < pane->mass.volume / 8);
    destroy_bodies(shards, count);
    kerf_body_destroy(pane);
}

static void a_seed_gives_the_same_cells_everywhere(void **state)
{
    (void)state;
    const kerf_brush_desc ball = {.shape = KERF_SPHERE, .radius = 1, .transform.rotation = {1, 2}};
    kerf_body *body = body_of(ball, NULL);
    kerf_body *portable = body_of(ball, &(kerf_world_options){.is_portable = true});
    kerf_shatter_options options = {.seed = 42, .impact = {0, 0, 1}, .radius = 0.5};
    const uint64_t hash = hash_of_shards(body, &options);
    assert_int_equal(hash, 0x0f31d25650b1c3bfu);
    assert_int_equal(hash_of_shards(portable, &options), hash);
    options.seed++;
    assert_int_not_equal(hash_of_shards(body, &options), hash);
    kerf_body_destroy(body);
    kerf_body_destroy(portable);
}

static void shards_of_shards_stay_small_trees(void **state)
{
    (void)state;
    kerf_body *body = body_of((kerf_brush_desc){.size = {900, 900, 900}}, NULL);
    for (uint32_t generation = 0; generation < 40; generation++) {
        kerf_body *shards[2];
        uint32_t count;
        assert_ok(kerf_body_shatter(body, &(kerf_shatter_options){2, .seed = generation}, shards,
                                    &count));
        assert_int_equal(count, 2);
        const bool keeps_second = shards[1]->mass.volume > shards[0]->mass.volume;
        kerf_body_destroy(body);
        kerf_body_destroy(shards[!keeps_second]);
        body = shards[keeps_second];
        assert_in_range(size_of_tree(body->world).brushes, 2, 16);
        assert_int_equal(size_of_tree(body->world).depth, 1);
    }
    assert_true(checked_volume(body) > 0);
    kerf_body_destroy(body);
}

static void a_speck_has_room_for_fewer_cells(void **state)
{
    (void)state;
    const double step = 1.0 / KERF_DEFAULT_GRID;
    kerf_body *speck = body_of(span(KERF_ADD, 0, 0, 0, step, step, step), NULL);
    kerf_body *shards[KERF_MAX_SHARDS];
    uint32_t count;
    double volume = 0;
    assert_ok(kerf_body_shatter(speck, &(kerf_shatter_options){.count = KERF_MAX_SHARDS}, shards,
                                &count));
    assert_in_range(count, 1, 8);
    for (uint32_t i = 0; i < count; i++) {
        volume += shards[i]->mass.volume / (step * step * step);
    }
    assert_near(volume, 1, 1e-9);
    destroy_bodies(shards, count);
    kerf_body_destroy(speck);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    kerf_body *body = body_of((kerf_brush_desc){.size = {1, 1, 1}}, NULL), *pieces[2] = {0};
    uint32_t count = 99;
    const struct {
        kerf_shatter_options options;
        kerf_status status;
    } shatters[] = {{{.count = KERF_MAX_SHARDS + 1}, KERF_TOO_LARGE},
                    {{.radius = -1}, KERF_BAD_ARGUMENT},
                    {{.radius = INFINITY}, KERF_NOT_FINITE},
                    {{.impact = {NAN}}, KERF_NOT_FINITE},
                    {{.inside.density = {0, NAN}}, KERF_NOT_FINITE}};
    for (size_t i = 0; i < sizeof shatters / sizeof *shatters; i++) {
        assert_int_equal(kerf_body_shatter(body, &shatters[i].options, pieces, &count),
                         shatters[i].status);
    }
    const double planes[3][4] = {{0, 0, 0, 1}, {1, NAN, 0, 0}, {1, 0, 0, 1e9}};
    assert_int_equal(kerf_body_split(body, planes[0], NULL, pieces), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_body_split(body, planes[1], NULL, pieces), KERF_NOT_FINITE);
    assert_int_equal(kerf_body_split(body, planes[2], NULL, pieces), KERF_OUT_OF_RANGE);
    assert_int_equal(kerf_body_split(NULL, planes[2], NULL, pieces), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_body_shatter(NULL, NULL, pieces, &count), KERF_BAD_ARGUMENT);
    assert_int_equal(count, 99);
    assert_null(pieces[0]);
    kerf_body_destroy(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_split_has_the_inside_material_and_mapping),
        cmocka_unit_test(cells_leave_no_crack_at_any_size_or_place),
        cmocka_unit_test(cells_are_smaller_near_the_impact),
        cmocka_unit_test(a_seed_gives_the_same_cells_everywhere),
        cmocka_unit_test(shards_of_shards_stay_small_trees),
        cmocka_unit_test(a_speck_has_room_for_fewer_cells),
        cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
