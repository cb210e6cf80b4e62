/* Damage that is refused, and allocations that fail, leave a world as it was. */
#include "replicas.h"

#include "csg/damage/envelope.h"

#include <stdlib.h>

enum { MOST_BYTES = 512 };

static const kerf_allocator plain;

typedef struct fixture {
    counting_heap heap;
    kerf_world *wrecked, *intact, *target; /* the target alone uses the heap */
    uint8_t bytes[MOST_BYTES];
    size_t size;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    if (!f) {
        return -1;
    }
    f->wrecked = new_courtyard(plain);
    f->intact = new_courtyard(plain);
    f->target = new_courtyard(counting_allocator(&f->heap));
    kerf_baseline *baseline = baseline_of(f->wrecked);
    wreck_courtyard(f->wrecked);
    kerf_damage *damage = damage_since(f->wrecked, baseline);
    assert_true(damage->size < MOST_BYTES);
    memcpy(f->bytes, damage->bytes, f->size = damage->size);
    kerf_damage_destroy(damage);
    kerf_baseline_destroy(baseline);
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    kerf_world_destroy(f->wrecked);
    kerf_world_destroy(f->intact);
    kerf_world_destroy(f->target);
    assert_int_equal(f->heap.bytes, 0);
    free(f);
    return 0;
}

/* From a block of just that size, so that a sanitizer sees a read past its end. */
static kerf_status apply(fixture *f, const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size + !size);
    if (!copy) {
        abort();
    }
    const kerf_status status = kerf_damage_apply(f->target, memcpy(copy, bytes, size), size, NULL);
    free(copy);
    return status;
}

/* Asserts that no edit is made, not even one that is taken back. */
static kerf_status refusal_of(fixture *f, const uint8_t *bytes, size_t size)
{
    const uint64_t generation = kerf_world_generation(f->target);
    const kerf_status status = apply(f, bytes, size);
    assert_int_equal(kerf_world_generation(f->target), generation);
    return status;
}

static void every_truncation_is_refused(void **state)
{
    fixture *f = *state;
    for (size_t size = 0; size < f->size; size++) {
        assert_int_equal(refusal_of(f, f->bytes, size), KERF_CUT_SHORT);
    }
    assert_int_equal(refusal_of(f, f->bytes, f->size + 1), KERF_BAD_FILE);
    for (size_t size = f->size - 1; size >= KERF_DAMAGE_BODY_AT + 4; size--) {
        seal_damage(f->bytes, size);
        assert_int_equal(refusal_of(f, f->bytes, size), KERF_BAD_FILE);
    }
}

static void every_flipped_bit_is_refused(void **state)
{
    fixture *f = *state;
    const size_t requests = f->heap.requests;
    for (size_t i = 0; i < 8 * f->size; i++) {
        const size_t at = i / 8;
        const uint8_t bit = (uint8_t)(1 << i % 8);
        const bool grows = !(f->bytes[at] & bit);
        const kerf_status expected = !grows || at < KERF_DAMAGE_VERSION_AT ? KERF_BAD_FILE
                                     : at < KERF_DAMAGE_SIZE_AT            ? KERF_LATER_VERSION
                                     : at < KERF_DAMAGE_GRID_AT            ? KERF_CUT_SHORT
                                                                           : KERF_BAD_FILE;
        f->bytes[at] ^= bit;
        assert_int_equal(refusal_of(f, f->bytes, f->size), expected);
        f->bytes[at] ^= bit;
    }
    assert_int_equal(f->heap.requests, requests);
}

static void a_flip_under_a_true_checksum_is_applied_whole_or_not_at_all(void **state)
{
    fixture *f = *state;
    uint32_t applied = 0, undone = 0;
    for (size_t i = 8 * KERF_DAMAGE_BODY_AT; i < 8 * (f->size - 4); i++) {
        const uint64_t generation = kerf_world_generation(f->target);
        f->bytes[i / 8] ^= (uint8_t)(1 << i % 8);
        seal_damage(f->bytes, f->size);
        if (apply(f, f->bytes, f->size) == KERF_OK) {
            kerf_world_destroy(f->target);
            f->target = new_courtyard(counting_allocator(&f->heap));
            applied++;
        } else {
            undone += kerf_world_generation(f->target) != generation;
            assert_same_brushes(f->target, f->intact);
        }
        f->bytes[i / 8] ^= (uint8_t)(1 << i % 8);
    }
    assert_true(applied > 0);
    assert_true(undone > 0);
    assert_same_mesh(f->target, f->intact);
}

static kerf_status refusal_of_body(fixture *f, const char *body, size_t size)
{
    memcpy(f->bytes + KERF_DAMAGE_BODY_AT, body, size);
    size += KERF_DAMAGE_BODY_AT + KERF_DAMAGE_CHECKSUM_BYTES;
    seal_damage(f->bytes, size);
    return refusal_of(f, f->bytes, size);
}

#define assert_bad_body(f, body)                                                                   \
    assert_int_equal(refusal_of_body(f, body, sizeof(body) - 1), KERF_BAD_FILE)

#define NO_TABLES "\0\0\0"
#define HUGE_COUNT "\xff\xff\xff\x07"
/* A mask for a place and a shape, the place, and KERF_GROUP. */
#define GROUP_AT(parent, before) "\3" parent before "\x08"

/* The courtyard's ordinals: 1 is the floor, 2 the wall with 3 and 4 in it, 5 the post, 6 the ring.
 */
static void a_body_that_makes_no_sense_is_refused(void **state)
{
    fixture *f = *state;
    assert_bad_body(f, "\1\0" NO_TABLES "\0");   /* removes the top level */
    assert_bad_body(f, "\1\7" NO_TABLES "\0");   /* or what is not there */
    assert_bad_body(f, "\2\2\1" NO_TABLES "\0"); /* or one brush twice, with its group and alone */
    assert_bad_body(f, "\0" NO_TABLES "\1" GROUP_AT("\1", "\0"));      /* in a brush */
    assert_bad_body(f, "\0" NO_TABLES "\1" GROUP_AT("\7", "\0"));      /* in itself */
    assert_bad_body(f, "\0" NO_TABLES "\1" GROUP_AT("\0", "\3"));      /* before another's child */
    assert_bad_body(f, "\1\2" NO_TABLES "\1" GROUP_AT("\2", "\0"));    /* in what is removed */
    assert_bad_body(f, "\1\5" NO_TABLES "\1" GROUP_AT("\0", "\5"));    /* before what is removed */
    assert_bad_body(f, "\0" NO_TABLES "\1" GROUP_AT("\2", "\4") "\0"); /* with a byte left over */
    assert_bad_body(f, "\0" NO_TABLES "\1\2\x09");                     /* a model, but which? */
    assert_bad_body(f, "\0" NO_TABLES "\1\2\x0a");                     /* no such shape */
    assert_bad_body(f, "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02" NO_TABLES "\0"); /* 65 bits */

    const char sound[] = "\0" NO_TABLES "\1" GROUP_AT("\2", "\4");
    const size_t size = KERF_DAMAGE_BODY_AT + sizeof sound - 1 + KERF_DAMAGE_CHECKSUM_BYTES;
    memcpy(f->bytes + KERF_DAMAGE_BODY_AT, sound, sizeof sound);
    seal_damage(f->bytes, size);
    assert_ok(apply(f, f->bytes, size));
}

static void *resize_if_small(void *user, void *block, size_t old_size, size_t new_size)
{
    const kerf_allocator inner = counting_allocator(user);
    assert_in_range(new_size, 0, 1 << 16);
    return inner.resize(inner.user, block, old_size, new_size);
}

static void a_huge_count_is_refused_with_no_huge_allocation(void **state)
{
    fixture *f = *state;
    kerf_world_destroy(f->target);
    f->target = new_courtyard((kerf_allocator){resize_if_small, &f->heap});
    assert_bad_body(f, HUGE_COUNT NO_TABLES "\0");
    assert_bad_body(f, "\0" HUGE_COUNT "\0\0\0");
    assert_bad_body(f, "\0\1" HUGE_COUNT "\0\0\0");
    assert_bad_body(f, "\0\0" HUGE_COUNT "\0\0");
    assert_bad_body(f, "\0\0\1" HUGE_COUNT "\0\0");
    assert_bad_body(f, "\0\0\0" HUGE_COUNT "\0");
    assert_bad_body(f, "\0" NO_TABLES "\xff\xff\xff\x01");
}

static void another_world_is_refused(void **state)
{
    fixture *f = *state;
    kerf_world *coarse = NULL;
    assert_ok(kerf_world_create(&(kerf_world_options){.grid = 1000}, &coarse));
    assert_int_equal(kerf_damage_apply(coarse, f->bytes, f->size, NULL), KERF_WRONG_GRID);
    kerf_world_destroy(coarse);

    /* The door leaves its group, which keeps the order of the descriptions. */
    const kerf_brush wall =
        kerf_brush_next(f->target, kerf_brush_first(f->target, (kerf_brush){0}));
    const kerf_brush door = kerf_brush_next(f->target, kerf_brush_first(f->target, wall));
    assert_ok(kerf_brush_move(f->target, door,
                              &(kerf_place){.before = kerf_brush_next(f->target, wall)}));
    assert_int_equal(refusal_of(f, f->bytes, f->size), KERF_WRONG_BASELINE);
    assert_ok(kerf_brush_move(f->target, door, &(kerf_place){.parent = wall}));
    assert_ok(kerf_brush_set_material(f->target, door, 1));
    assert_int_equal(refusal_of(f, f->bytes, f->size), KERF_WRONG_BASELINE);
    assert_ok(kerf_brush_set_material(f->target, door, 0));
    assert_ok(apply(f, f->bytes, f->size));
    assert_int_equal(refusal_of(f, f->bytes, f->size), KERF_WRONG_BASELINE);
}

static void bad_arguments_are_refused(void **state)
{
    fixture *f = *state;
    assert_int_equal(kerf_baseline_create(f->target, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_damage_create(f->target, NULL, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_damage_create(NULL, NULL, &(kerf_damage *){NULL}), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_damage_apply(NULL, f->bytes, f->size, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_damage_apply(f->target, NULL, 1, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_damage_apply(f->target, NULL, 0, NULL), KERF_CUT_SHORT);
    assert_int_equal(
        kerf_damage_apply(f->target, f->bytes, f->size, &(kerf_damage_options){.model_count = 1}),
        KERF_BAD_ARGUMENT);
}

static void applying_survives_each_failed_allocation(void **state)
{
    fixture *f = *state;
    kerf_status status = KERF_NO_MEMORY;
    size_t failures = 0;
    for (; status != KERF_OK; failures += status != KERF_OK) {
        assert_int_equal(status, KERF_NO_MEMORY);
        assert_same_brushes(f->target, f->intact);
        assert_same_mesh(f->target, f->intact);
        f->heap.failing_request = f->heap.requests + 1 + failures;
        status = apply(f, f->bytes, f->size);
        f->heap.failing_request = 0;
    }
    assert_true(failures > 20);
    assert_same_brushes(f->target, f->wrecked);
    assert_same_mesh(f->target, f->wrecked);
}

static void writing_survives_each_failed_allocation(void **state)
{
    fixture *f = *state;
    kerf_baseline *baseline = baseline_of(f->target);
    wreck_courtyard(f->target);
    const size_t held = f->heap.bytes;
    kerf_damage *damage = NULL;
    size_t failures = 0;
    for (;; failures++) {
        f->heap.failing_request = f->heap.requests + 1 + failures;
        const kerf_status status = kerf_damage_create(f->target, baseline, &damage);
        if (status == KERF_OK) {
            break;
        }
        assert_int_equal(status, KERF_NO_MEMORY);
        assert_null(damage);
        assert_int_equal(f->heap.bytes, held);
    }
    assert_true(failures > 20);
    assert_int_equal(damage->size, f->size);
    assert_memory_equal(damage->bytes, f->bytes, f->size);
    kerf_damage_destroy(damage);
    kerf_baseline_destroy(baseline);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_truncation_is_refused),
        TEST(every_flipped_bit_is_refused),
        TEST(a_flip_under_a_true_checksum_is_applied_whole_or_not_at_all),
        TEST(a_body_that_makes_no_sense_is_refused),
        TEST(a_huge_count_is_refused_with_no_huge_allocation),
        TEST(another_world_is_refused),
        TEST(bad_arguments_are_refused),
        TEST(applying_survives_each_failed_allocation),
        TEST(writing_survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
