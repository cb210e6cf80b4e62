/* Fails each allocation of each call that makes a body, in turn. */
#include "body_checks.h"
#include "meshes.h"

#ifdef KERF_VALIDATE
enum { STRIDE = 5 }; /* each run takes many times as long */
#else
enum { STRIDE = 1 };
#endif

typedef struct site {
    counting_heap heap;
    kerf_world *world;
    kerf_brush floor, arch, saw, dent;
    const kerf_part *parts;
    kerf_body *body; /* a block to break */
} site;

/* An arch over a post, so that it takes several brushes. One of its legs is a model with a sheet.
 */
static void start(site *s)
{
    *s = (site){.heap.failing_request = 0};
    const kerf_world_options options = {.allocator = counting_allocator(&s->heap)};
    assert_ok(kerf_world_create(&options, &s->world));
    soup leg = {0};
    soup_add_box(&leg, (const double[3]){2, 0, 0}, (const double[3]){3, 1, 4}, 1, 0);
    soup_add(&leg, (const double[3]){2.5, 0, 3}, (const double[3]){5, 0, 3},
             (const double[3]){5, 1, 3});
    kerf_model *model = model_of(&leg);
    s->floor = put(s->world, span(KERF_ADD, -9, -9, -1, 9, 9, 0));
    s->arch = put(s->world, (kerf_brush_desc){.shape = KERF_GROUP, .transform.rotation[2] = 10});
    put_in(s->world, s->arch, span(KERF_ADD, -3, 0, 0, -2, 1, 4));
    put_in(s->world, s->arch, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    put_in(s->world, s->arch, span(KERF_ADD, -3, 0, 4, 3, 1, 5));
    s->saw = put(s->world, span(KERF_SUBTRACT, -4, -2, 0.5, 4, 2, 0.8));
    assert_ok(kerf_brush_take(s->world, put(s->world, span(KERF_ADD, 7, 0, 0, 8, 1, 3)), &s->body));
    put(s->world, span(KERF_ADD, -0.5, 0, 0, 0.5, 1, 3));
    s->dent = put(s->world, span(KERF_SUBTRACT, 8, 8, -0.5, 9, 9, 1));
    kerf_model_destroy(model);
    soup_release(&leg);
    uint32_t count;
    assert_ok(kerf_brush_loose_parts(s->world, s->saw, s->floor, &s->parts, &count));
    assert_int_equal(count, 1);
}

enum { MOST_MADE = 3 };

typedef kerf_status action(site *s, kerf_body *made[MOST_MADE]);

static kerf_status take_part(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_part_take(s->world, &s->parts[0], NULL, made);
}

static kerf_status take_brush(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_brush_take(s->world, s->arch, made);
}

static kerf_status make_debris(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_brush_debris_body(s->world, s->saw, made);
}

static kerf_status make_last_debris(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_brush_debris_body(s->world, s->dent, made);
}

static kerf_status split(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_body_split(s->body, (const double[4]){0, 1, 3, 4}, &(kerf_inside){1, {2, 2}}, made);
}

static kerf_status shatter(site *s, kerf_body *made[MOST_MADE])
{
    return kerf_body_shatter(s->body, &(kerf_shatter_options){.count = MOST_MADE}, made,
                             &(uint32_t){0});
}

typedef struct outcome {
    uint64_t generation, hashes[1 + MOST_MADE];
} outcome;

/* After the failure, the same call must give what it would have given at first. Returns whether
 * that allocation was reached. */
static bool fail_once(action *act, size_t allocation, outcome *result)
{
    site s;
    kerf_body *made[MOST_MADE] = {NULL};
    start(&s);
    const uint64_t generation = kerf_world_generation(s.world);
    s.heap.failing_request = allocation ? s.heap.requests + allocation : 0;
    const kerf_status status = act(&s, made);
    const bool is_reached = s.heap.requests >= s.heap.failing_request;
    s.heap.failing_request = 0;
    if (status != KERF_OK) {
        assert_int_equal(status, KERF_NO_MEMORY);
        assert_int_equal(kerf_world_generation(s.world), generation);
        assert_null(made[0]);
        assert_ok(act(&s, made));
    }
    update(s.world);
    *result = (outcome){kerf_world_generation(s.world),
                        {kerf_mesh_measure(kerf_world_mesh(s.world)).hash}};
    assert_non_null(made[0]);
    for (int i = 0; i < MOST_MADE && made[i]; i++) {
        result->hashes[1 + i] = kerf_mesh_measure(made[i]->mesh).hash;
    }
    destroy_bodies(made, MOST_MADE);
    kerf_body_destroy(s.body);
    kerf_world_destroy(s.world);
    assert_int_equal(s.heap.bytes, 0);
    return is_reached;
}

static void a_failed_call_changes_nothing_and_leaks_nothing(void **state)
{
    (void)state;
    action *const actions[] = {take_part,        take_brush, make_debris,
                               make_last_debris, split,      shatter};
    const size_t stride = STRIDE * (size_t)ceil(1 / test_share());
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        outcome expected, got;
        size_t allocation = 1;
        fail_once(actions[i], 0, &expected);
        for (; fail_once(actions[i], allocation, &got); allocation += stride) {
            assert_memory_equal(&got, &expected, sizeof got);
        }
        assert_true(allocation > 20);
    }
}

static void a_failed_refresh_is_made_good_by_the_next(void **state)
{
    (void)state;
    kerf_status status = KERF_NO_MEMORY;
    size_t allocation = 0;
    while (status != KERF_OK) {
        site s;
        kerf_update_report report;
        start(&s);
        put(s.body->world, span(KERF_SUBTRACT, 7, 0, 1, 7.5, 1, 2));
        s.heap.failing_request = s.heap.requests + ++allocation;
        status = kerf_body_refresh(s.body, &report);
        s.heap.failing_request = 0;
        assert_ok(status == KERF_NO_MEMORY ? kerf_body_refresh(s.body, &report) : status);
        assert_true(report.index_range_count > 0);
        assert_near(checked_volume(s.body), 2.5, 1e-12);
        const size_t requests = s.heap.requests;
        assert_ok(kerf_body_refresh(s.body, &report));
        assert_int_equal(report.index_range_count, 0);
        assert_int_equal(s.heap.requests, requests);
        kerf_body_destroy(s.body);
        kerf_world_destroy(s.world);
        assert_int_equal(s.heap.bytes, 0);
    }
    assert_true(allocation > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_call_changes_nothing_and_leaks_nothing),
        cmocka_unit_test(a_failed_refresh_is_made_good_by_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
