/* What damage holds, and how large it is. */
#include "host_modes.h"
#include "replicas.h"

#include "base/bits.h"

#include <float.h>

enum { EMPTY_BYTES = 30, SHOTS = 200 };

static const kerf_allocator plain;
static const kerf_brush top_level;

typedef struct pair {
    kerf_world *sender, *receiver;
    kerf_baseline *baseline;
    kerf_damage_options options;
} pair;

static pair new_pair(void)
{
    pair p = {new_courtyard(plain), .receiver = new_courtyard(plain)};
    p.baseline = baseline_of(p.sender);
    return p;
}

static void release_pair(pair *p)
{
    kerf_baseline_destroy(p->baseline);
    kerf_world_destroy(p->sender);
    kerf_world_destroy(p->receiver);
}

/* Sends an increment, and returns its figures. */
static kerf_damage send(pair *p)
{
    kerf_damage *damage = damage_since(p->sender, p->baseline);
    assert_ok(kerf_damage_apply(p->receiver, damage->bytes, damage->size, &p->options));
    assert_same_brushes(p->sender, p->receiver);
    const kerf_damage figures = {NULL, damage->size, damage->removed_count, damage->inserted_count};
    kerf_damage_destroy(damage);
    kerf_baseline_destroy(p->baseline);
    p->baseline = baseline_of(p->sender);
    return figures;
}

static void no_edit_is_a_bare_header_that_edits_nothing(void **state)
{
    (void)state;
    pair p = new_pair();
    const uint64_t generation = kerf_world_generation(p.receiver);
    assert_int_equal(send(&p).size, EMPTY_BYTES);
    assert_int_equal(kerf_world_generation(p.receiver), generation);
    release_pair(&p);
}

/* The checksum stands for all the bytes, with the fingerprint and the model's hash among them. */
static void the_bytes_are_the_same_on_every_platform_and_in_every_float_mode(void **state)
{
    (void)state;
    for (host_mode mode = HOST_DEFAULT; mode < HOST_MODES; mode++) {
        pair p = new_pair();
        kerf_damage *damage = NULL;
        wreck_courtyard(p.sender);
        host_mode_set(mode);
        kerf_status status = kerf_damage_create(p.sender, p.baseline, &damage);
        status = status ? status : kerf_damage_apply(p.receiver, damage->bytes, damage->size, NULL);
        host_mode_set(HOST_DEFAULT);
        assert_ok(status);
        assert_same_brushes(p.sender, p.receiver);
        assert_int_equal(kerf_word_at(damage->bytes + damage->size - 4), 0x4D6DFFBE);
        kerf_damage_destroy(damage);
        release_pair(&p);
    }
}

typedef struct arrivals {
    const kerf_world *world;
    kerf_shape shapes[8];
    uint32_t count;
} arrivals;

static void note_arrival(void *user, kerf_brush brush)
{
    arrivals *seen = user;
    kerf_brush_desc desc;
    assert_ok(kerf_brush_describe(seen->world, brush, &desc));
    seen->shapes[seen->count++] = desc.shape;
}

static void the_caller_learns_the_new_ids_and_keeps_the_old(void **state)
{
    (void)state;
    pair p = new_pair();
    arrivals seen = {.world = p.receiver};
    p.options = (kerf_damage_options){.inserted = note_arrival, .user = &seen};
    const kerf_brush wall = kerf_brush_next(p.receiver, kerf_brush_first(p.receiver, top_level));
    wreck_courtyard(p.sender);
    const kerf_damage sent = send(&p);
    assert_same_mesh(p.sender, p.receiver);
    const kerf_shape expected[] = {KERF_HULL,   KERF_MODEL, KERF_GROUP,
                                   KERF_SPHERE, KERF_HULL,  KERF_CONE};
    assert_int_equal(sent.removed_count, 2);
    assert_int_equal(sent.inserted_count, 6);
    assert_int_equal(seen.count, 6);
    assert_memory_equal(seen.shapes, expected, sizeof expected);
    assert_ok(kerf_brush_describe(p.receiver, wall, &(kerf_brush_desc){0}));
    release_pair(&p);
}

static void a_moved_brush_is_sent_without_those_that_it_passed(void **state)
{
    (void)state;
    pair p = new_pair();
    kerf_brush row[100];
    for (int i = 0; i < 100; i++) {
        row[i] = put(p.sender, span(KERF_ADD, i, 9, 0, i + 1, 10, 1));
    }
    send(&p);
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 50; round++) {
        const uint32_t moved = 1 + round % 5;
        for (uint32_t i = 0; i < moved; i++) {
            const kerf_place place = {.before = row[random_below(&seed, 100)]};
            assert_ok(kerf_brush_move(p.sender, row[random_below(&seed, 100)], &place));
        }
        const kerf_damage sent = send(&p);
        assert_in_range(sent.inserted_count, 0, moved);
        assert_int_equal(sent.removed_count, sent.inserted_count);
    }
    release_pair(&p);
}

static void of_a_brush_and_a_group_that_swap_the_brush_is_sent(void **state)
{
    (void)state;
    pair p = new_pair();
    const kerf_brush floor = kerf_brush_first(p.sender, top_level);
    const kerf_brush wall = kerf_brush_next(p.sender, floor);
    assert_ok(kerf_brush_move(p.sender, wall, &(kerf_place){.before = floor}));
    assert_int_equal(send(&p).inserted_count, 1);
    assert_ok(kerf_brush_move(p.sender, floor, &(kerf_place){.before = wall}));
    assert_int_equal(send(&p).inserted_count, 1);
    release_pair(&p);
}

static void retired_cutters_are_removed(void **state)
{
    (void)state;
    pair p = new_pair();
    for (int i = 1; i <= 5; i++) {
        put(p.sender, span(KERF_SUBTRACT, -5, 4 - 0.1 * i, -2, -4 + 0.1 * i, 5, 1));
    }
    send(&p);
    uint32_t retired = 0;
    assert_ok(kerf_world_retire_cutters(p.sender, top_level, &retired));
    assert_int_equal(retired, 4);
    const kerf_damage sent = send(&p);
    assert_int_equal(sent.removed_count, 4);
    assert_int_equal(sent.size, EMPTY_BYTES + 4);
    assert_same_mesh(p.sender, p.receiver);
    release_pair(&p);
}

static void user_data_is_sent_but_is_not_in_the_fingerprint(void **state)
{
    (void)state;
    pair p = new_pair();
    kerf_brush_desc desc;
    const kerf_brush floor = kerf_brush_first(p.sender, top_level);
    assert_ok(kerf_brush_describe(p.sender, floor, &desc));
    desc.user_data = (uintptr_t)&p;
    assert_ok(kerf_brush_replace(p.sender, floor, &desc));
    assert_int_equal(fingerprint_of(p.sender), fingerprint_of(p.receiver));
    assert_int_equal(send(&p).inserted_count, 1);
    release_pair(&p);
}

/* A box does not read its radius, so that can be any bits. */
static void every_double_comes_through_bit_for_bit(void **state)
{
    (void)state;
    const double doubles[] = {-0.0,     0.1,     0.1f,     1.0 / 3,   -65.536, 65.5360625, 1e10,
                              0x1p48,   -0x1p63, 1e-320,   0x1p-149,  FLT_MAX, 1e39,       DBL_MAX,
                              -DBL_MAX, NAN,     INFINITY, -INFINITY, 0};
    pair p = new_pair();
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++) {
        put(p.sender, (kerf_brush_desc){.size = {1, 1, 1}, .radius = doubles[i]});
    }
    assert_int_equal(send(&p).inserted_count, sizeof doubles / sizeof *doubles);
    release_pair(&p);
}

typedef enum shot_kind { IN_FLOATS, IN_DOUBLES, TURNED, TEXTURED_ROCKS } shot_kind;

static size_t bytes_per_shot(shot_kind kind)
{
    pair p = new_pair();
    uint64_t seed = 5;
    double rocks[3][3 * 12];
    kerf_side sides[3][4] = {{{0}}};
    for (int i = 0; i < 3 * 36; i++) {
        rocks[i / 36][i % 36] = random_between(&seed, -1, 1);
        sides[i / 36][i % 4].u[i / 4 % 4] = random_between(&seed, -1, 1);
    }
    for (int i = 0; i < SHOTS; i++) {
        kerf_brush_desc shot = {KERF_SUBTRACT, KERF_SPHERE, .radius = 0.3, .count = 6,
                                .material = 4};
        for (int k = 0; k < 3; k++) {
            const double at = random_between(&seed, -100, 100);
            shot.transform.position[k] = kind == IN_DOUBLES ? at : (float)at;
            shot.transform.rotation[k] = kind == TURNED ? (float)random_between(&seed, 0, 360) : 0;
        }
        if (kind == TEXTURED_ROCKS) {
            shot.shape = KERF_HULL;
            shot.values = rocks[i % 3];
            shot.count = 12;
            shot.sides = sides[random_below(&seed, 3)];
            shot.side_count = 4;
        }
        put(p.sender, shot);
    }
    const size_t size = send(&p).size;
    release_pair(&p);
    return size / SHOTS;
}

static void a_shot_takes_under_thirty_bytes(void **state)
{
    (void)state;
    assert_in_range(bytes_per_shot(IN_FLOATS), 1, 14);
    assert_in_range(bytes_per_shot(IN_DOUBLES), 1, 26);
    assert_in_range(bytes_per_shot(TURNED), 1, 27);
    assert_in_range(bytes_per_shot(TEXTURED_ROCKS), 1, 25);
}

static kerf_model *new_torus(double tube)
{
    kerf_model *model = NULL;
    assert_ok(kerf_model_create_torus(NULL, &(kerf_torus){2, tube, 5, 4}, &model));
    return model;
}

static void a_model_is_found_by_its_contents(void **state)
{
    (void)state;
    pair p = new_pair();
    kerf_model *sent = new_torus(0.5), *other = new_torus(0.4), *same = new_torus(0.5);
    const kerf_model *const given[] = {other, NULL, same};
    put(p.sender, (kerf_brush_desc){KERF_SUBTRACT, KERF_MODEL, .model = sent});
    kerf_damage *damage = damage_since(p.sender, p.baseline);
    const uint64_t generation = kerf_world_generation(p.receiver);
    for (p.options.models = given; p.options.model_count < 3; p.options.model_count++) {
        assert_int_equal(kerf_damage_apply(p.receiver, damage->bytes, damage->size, &p.options),
                         KERF_UNKNOWN_MODEL);
    }
    assert_int_equal(kerf_world_generation(p.receiver), generation);
    send(&p);
    kerf_damage_destroy(damage);
    kerf_model_destroy(sent);
    kerf_model_destroy(other);
    kerf_model_destroy(same);
    assert_same_mesh(p.sender, p.receiver);
    release_pair(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_edit_is_a_bare_header_that_edits_nothing),
        cmocka_unit_test(the_bytes_are_the_same_on_every_platform_and_in_every_float_mode),
        cmocka_unit_test(the_caller_learns_the_new_ids_and_keeps_the_old),
        cmocka_unit_test(a_moved_brush_is_sent_without_those_that_it_passed),
        cmocka_unit_test(of_a_brush_and_a_group_that_swap_the_brush_is_sent),
        cmocka_unit_test(retired_cutters_are_removed),
        cmocka_unit_test(user_data_is_sent_but_is_not_in_the_fingerprint),
        cmocka_unit_test(every_double_comes_through_bit_for_bit),
        cmocka_unit_test(a_shot_takes_under_thirty_bytes),
        cmocka_unit_test(a_model_is_found_by_its_contents)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
