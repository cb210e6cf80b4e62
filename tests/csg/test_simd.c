/* This processor's SIMD loops against the portable ones, on values that often tie. */
#include "csg/exact/sides.h"
#include "support/support.h"

enum { MOST = 21, ROOM = MOST + KERF_SIMD_WIDTH, TRIALS = 2000 };

typedef struct points {
    float xyz[3][ROOM];
    uint32_t tags[ROOM];
} points;

static kerf_positions scatter(points *p, uint64_t *seed)
{
    uint32_t count = 1 + random_below(seed, MOST);
    for (uint32_t i = 0; i < ROOM; i++) {
        for (int k = 0; k < 3; k++) {
            p->xyz[k][i] = (float)random_below(seed, 4) - 2;
        }
        p->tags[i] = random_below(seed, 1000);
    }
    return (kerf_positions){p->xyz[0], p->xyz[1], p->xyz[2], count};
}

static void the_processors_own_are_chosen(void **state)
{
    (void)state;
    const kerf_simd *expected = kerf_choose_simd(true);
#if defined(__aarch64__)
    expected = &kerf_simd_neon;
#elif defined(__wasm__)
    expected = &kerf_simd_wasm;
#elif KERF_HAS_AVX2_PATH
    expected = kerf_cpu_has_avx2() ? &kerf_simd_avx2 : expected;
#endif
    assert_ptr_equal(kerf_choose_simd(false), expected);
}

static void the_same_boxes_overlap(void **state)
{
    (void)state;
    uint32_t seen = 0;
    for (uint64_t trial = 0, seed = 1; trial < TRIALS; trial++) {
        kerf_box_batch boxes;
        for (int k = 0; k < 3; k++) {
            for (int i = 0; i < KERF_SIMD_WIDTH; i++) {
                boxes.low[k][i] = (int32_t)random_below(&seed, 7) - 4;
                boxes.high[k][i] = boxes.low[k][i] + (int32_t)random_below(&seed, 4);
            }
        }
        const kerf_box box = {{-1, -2, 0}, {1, 0, 0}};
        uint32_t found = kerf_choose_simd(false)->overlap(&boxes, &box);
        assert_int_equal(found, kerf_choose_simd(true)->overlap(&boxes, &box));
        seen |= found;
    }
    assert_int_equal(seen, 0xff);
}

static void the_same_points_are_within(void **state)
{
    (void)state;
    uint32_t total = 0;
    for (uint64_t trial = 0, seed = 2; trial < TRIALS; trial++) {
        points from, to[2];
        kerf_positions positions = scatter(&from, &seed);
        kerf_cloud clouds[2];
        for (int i = 0; i < 2; i++) {
            clouds[i] = (kerf_cloud){to[i].xyz[0], to[i].xyz[1], to[i].xyz[2], to[i].tags, 0};
            kerf_choose_simd(i)->within(&positions, trial % 2 ? from.tags : NULL, 7,
                                        &(kerf_float_box){{-1, -2, -1}, {1, 0, 0}}, &clouds[i]);
        }
        assert_int_equal(clouds[0].count, clouds[1].count);
        for (int k = 0; k < 3; k++) {
            assert_memory_equal(to[0].xyz[k], to[1].xyz[k], clouds[0].count * sizeof(float));
        }
        assert_memory_equal(to[0].tags, to[1].tags, clouds[0].count * sizeof(uint32_t));
        total += clouds[0].count;
    }
    assert_true(total > TRIALS);
}

static void the_same_points_are_in_a_slab(void **state)
{
    (void)state;
    uint32_t total = 0;
    for (uint64_t trial = 0, seed = 5; trial < TRIALS; trial++) {
        points both[2];
        const uint32_t count = scatter(both, &seed).count / 2 + 1,
                       first = random_below(&seed, count);
        kerf_cloud clouds[2];
        both[1] = both[0];
        for (int i = 0; i < 2; i++) {
            clouds[i] =
                (kerf_cloud){both[i].xyz[0], both[i].xyz[1], both[i].xyz[2], both[i].tags, count};
            kerf_choose_simd(i)->in_slab(&clouds[i], first, &(kerf_float_slab){{1, -2, 1}, 1, 1});
        }
        assert_int_equal(clouds[0].count, clouds[1].count);
        assert_memory_equal(&both[0], &both[1], sizeof both[0]);
        total += clouds[0].count - count;
    }
    assert_true(total > TRIALS / 2);
}

static void the_same_boxes_are_across(void **state)
{
    (void)state;
    uint32_t kept = 0, dropped = 0;
    for (uint64_t trial = 0, seed = 6; trial < TRIALS; trial++) {
        kerf_box_batch boxes;
        kerf_rough_plane planes[3] = {{.margin = 1}};
        for (int i = 0; i < 3 * KERF_SIMD_WIDTH; i++) {
            boxes.low[i % 3][i / 3] = (int32_t)random_below(&seed, 7) - 4;
            boxes.high[i % 3][i / 3] = boxes.low[i % 3][i / 3] + (int32_t)random_below(&seed, 3);
            planes[i / 3 % 3].normal[i % 3] = random_below(&seed, 5) - 2.0;
        }
        const uint32_t wanted = random_below(&seed, 256), count = 1 + random_below(&seed, 3);
        const uint32_t found = kerf_choose_simd(true)->across(&boxes, wanted, planes, count);
        assert_int_equal(kerf_choose_simd(false)->across(&boxes, wanted, planes, count), found);
        kept |= found;
        dropped |= wanted ^ found;
    }
    assert_int_equal(kept & dropped, 0xff);
}

static void the_same_points_are_between(void **state)
{
    (void)state;
    static const kerf_directed_edge edges[3] = {{NULL, 0, 1}, {NULL, 1, 2}, {NULL, 2, 0}};
    uint32_t total = 0;
    for (uint64_t trial = 0, seed = 3; trial < TRIALS; trial++) {
        points p;
        kerf_positions positions = scatter(&p, &seed);
        positions.count = KERF_MAX(positions.count, 3);
        for (uint32_t i = positions.count; i < ROOM; i++) {
            p.xyz[0][i] = INFINITY;
        }
        kerf_candidate found[2][3 * MOST];
        uint32_t counts[2];
        for (int i = 0; i < 2; i++) {
            counts[i] = kerf_choose_simd(i)->between(&positions, &positions, edges, 3, found[i]);
        }
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(found[0], found[1], counts[0] * sizeof found[0][0]);
        total += counts[0];
    }
    assert_true(total > TRIALS);
}

static kerf_sides_test *fastest_sides_test(void)
{
#if KERF_HAS_AVX2_PATH
    return kerf_cpu_has_avx2() ? kerf_sides_avx2 : kerf_sides_portable;
#elif KERF_HAS_NEON_PATH
    return kerf_sides_neon;
#elif KERF_HAS_WASM_PATH
    return kerf_sides_wasm;
#else
    return kerf_sides_portable;
#endif
}

/* Small multiples of the bound, so that no form rounds and all must leave the same planes
 * undecided. */
static void points_are_on_the_same_sides(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 4; trial < TRIALS; trial++) {
        kerf_plane_batch batches[4];
        for (int i = 0; i < 4 * KERF_SIMD_WIDTH; i++) {
            kerf_plane_batch *l = &batches[i / KERF_SIMD_WIDTH];
            double *const terms[4] = {l->x, l->y, l->z, l->offset};
            for (int k = 0; k < 4; k++) {
                terms[k][i % KERF_SIMD_WIDTH] =
                    ((double)random_below(&seed, 5) - 2) * KERF_ERROR_BOUND;
            }
        }
        const double at[3] = {1, -2, 0.5};
        uint32_t count = 1 + (uint32_t)trial % 4;
        kerf_sides fast = fastest_sides_test()(batches, count, at);
        kerf_sides plain = kerf_sides_portable(batches, count, at);
        assert_int_equal(fast.outside, plain.outside);
        assert_int_equal(fast.inside, plain.inside);
    }
}

/* The forms round differently, so all the numbers here are small integers. */
static void the_same_planes_are_highest(void **state)
{
    (void)state;
    uint32_t clear = 0;
    for (uint64_t trial = 0, seed = 7; trial < TRIALS; trial++) {
        kerf_plane_block block;
        for (int i = 0; i < KERF_BLOCK_SIZE; i++) {
            block.x[i] = (float)random_below(&seed, 5) - 2;
            block.y[i] = (float)random_below(&seed, 5) - 2;
            block.z[i] = (float)random_below(&seed, 5) - 2;
            block.offset[i] = (float)random_below(&seed, 20) + (float)(trial % 12);
        }
        const float at[3] = {1, -2, 3};
        float heights[2];
        assert_int_equal(kerf_choose_simd(false)->highest(&block, at, 1, &heights[0]),
                         kerf_choose_simd(true)->highest(&block, at, 1, &heights[1]));
        assert_near(heights[0], heights[1], 0);
        clear += heights[0] > 1;
    }
    assert_in_range(clear, TRIALS / 10, TRIALS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_processors_own_are_chosen),
                                       cmocka_unit_test(the_same_boxes_overlap),
                                       cmocka_unit_test(the_same_points_are_within),
                                       cmocka_unit_test(the_same_points_are_in_a_slab),
                                       cmocka_unit_test(the_same_boxes_are_across),
                                       cmocka_unit_test(the_same_points_are_between),
                                       cmocka_unit_test(the_same_planes_are_highest),
                                       cmocka_unit_test(points_are_on_the_same_sides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
