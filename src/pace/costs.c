#include "pace/costs.h"

#include "base/memory.h"

/* A share of the budget. If a late frame cost less, something other than the program delayed it. */
#define CLOSE_TO_BUDGET 0.75

static void halve(kerf_cost_bucket *bucket)
{
    uint64_t late = 0;
    bucket->count /= 2;
    for (size_t i = 0; i < bucket->count; i++) {
        bucket->ns[i] = bucket->ns[2 * i];
        late |= (bucket->late >> 2 * i & 1) << i;
    }
    bucket->late = late;
    bucket->stride = 2 * bucket->stride + 1;
}

bool kerf_costs_add(kerf_costs *costs, uint64_t interval_ns, double cost_ns, bool is_late)
{
    kerf_cost_bucket *bucket = &costs->buckets[costs->open];
    if ((bucket->seen++ & bucket->stride) == 0) {
        if (bucket->count == KERF_BUCKET_FRAMES) {
            halve(bucket);
        }
        KERF_ASSERT(bucket->count < KERF_BUCKET_FRAMES);
        bucket->late |= (uint64_t)is_late << bucket->count;
        bucket->ns[bucket->count++] = (float)cost_ns;
    }
    bucket->length_ns += interval_ns;
    if (bucket->length_ns < KERF_BUCKET_NS) {
        return false;
    }
    costs->finished = KERF_MIN(costs->finished + 1, KERF_BUCKETS);
    costs->open = (costs->open + 1) % (KERF_BUCKETS + 1);
    costs->buckets[costs->open] = (kerf_cost_bucket){0};
    return true;
}

void kerf_costs_clear(kerf_costs *costs)
{
    costs->finished = 0;
}

/* `age` 0 is the latest that is finished. */
static const kerf_cost_bucket *bucket_at(const kerf_costs *costs, uint32_t age)
{
    KERF_ASSERT(age < costs->finished);
    return &costs->buckets[(costs->open + KERF_BUCKETS - age) % (KERF_BUCKETS + 1)];
}

/* ---- Waiting for the display ----
 * A cost that was timed around a swap includes the wait for vsync, and many drivers make a program
 * wait in other calls too. Each frame that is on time then seems to cost one budget, and jitter
 * puts half of them over it. This shows as costs that fill the whole time and average just one
 * budget. Real work seldom stays there, and when it does the game keeps its rate all the same. */

/* Shares of the budget. A frame that is longer by half is nearer to the next refresh. The mean may
 * be a little short, for the part of a loop that is not timed. */
#define MISSED_REFRESH 1.5
#define MIN_MEAN 0.97
#define MAX_MEAN 1.01
/* The most that a bucket may last, as a multiple of its costs. The two may be out of step by a
 * frame, which is 7% at 60 Hz. */
#define MAX_LENGTH 1.12

/* Jitter that is too large for one bucket's mean evens out over this many. */
enum { AVERAGED_BUCKETS = 4 };

static bool average_one_budget(const kerf_costs *costs, uint32_t count, double budget_ns)
{
    double sum_ns = 0, budgets_ns = 0;
    for (uint32_t age = 0; age < KERF_MIN(count, costs->finished); age++) {
        sum_ns += bucket_at(costs, age)->on_time_ns;
        budgets_ns += bucket_at(costs, age)->on_time_count * budget_ns;
    }
    return sum_ns > MIN_MEAN * budgets_ns && sum_ns < MAX_MEAN * budgets_ns;
}

void kerf_costs_discount_vsync(kerf_costs *costs, double budget_ns)
{
    kerf_cost_bucket *bucket = &costs->buckets[bucket_at(costs, 0) - costs->buckets];
    double sum_ns = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        sum_ns += bucket->ns[i];
        if (bucket->ns[i] < MISSED_REFRESH * budget_ns) {
            bucket->on_time_ns += bucket->ns[i];
            bucket->on_time_count++;
        }
    }
    bool fills_the_time =
        (double)bucket->length_ns / bucket->seen < MAX_LENGTH * sum_ns / bucket->count;
    bucket->has_waited = fills_the_time && bucket->on_time_count > 0 &&
                         (average_one_budget(costs, 1, budget_ns) ||
                          average_one_budget(costs, AVERAGED_BUCKETS, budget_ns));
    for (uint32_t i = 0; bucket->has_waited && i < bucket->count; i++) {
        if (bucket->ns[i] < MISSED_REFRESH * budget_ns && !(bucket->late >> i & 1)) {
            bucket->ns[i] = KERF_MIN(bucket->ns[i], (float)(MIN_MEAN * budget_ns));
        }
    }
}

uint32_t kerf_costs_count_waiting(const kerf_costs *costs, uint32_t count)
{
    uint32_t waiting = 0;
    for (uint32_t age = 0; age < KERF_MIN(count, costs->finished); age++) {
        waiting += bucket_at(costs, age)->has_waited;
    }
    return waiting;
}

/* ---- Statistics ---- */

/* In place: the C library's sort may allocate, and this runs within a frame. */
static void insert_sorted(float *values, uint32_t count, float value)
{
    for (; count > 0 && values[count - 1] > value; count--) {
        values[count] = values[count - 1];
    }
    values[count] = value;
}

double kerf_costs_median(const kerf_costs *costs, uint32_t count)
{
    float sorted[KERF_BUCKETS * KERF_BUCKET_FRAMES];
    uint32_t total = 0;
    for (uint32_t age = 0; age < KERF_MIN(count, costs->finished); age++) {
        const kerf_cost_bucket *bucket = bucket_at(costs, age);
        for (uint32_t i = 0; i < bucket->count; i++) {
            insert_sorted(sorted, total++, bucket->ns[i]);
        }
    }
    return total > 0 ? sorted[total / 2] : 0;
}

static float share_of(const kerf_cost_bucket *bucket, double limit_ns, double late_limit_ns)
{
    KERF_ASSERT(bucket->count > 0);
    uint32_t over = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        over += bucket->ns[i] > (bucket->late >> i & 1 ? late_limit_ns : limit_ns);
    }
    return (float)over / (float)bucket->count;
}

double kerf_costs_share_over(const kerf_costs *costs, uint32_t count, double limit_ns)
{
    double sum = 0;
    count = KERF_MIN(count, costs->finished);
    for (uint32_t age = 0; age < count; age++) {
        sum += share_of(bucket_at(costs, age), limit_ns, limit_ns);
    }
    return count > 0 ? sum / count : 0;
}

double kerf_costs_trimmed_misses(const kerf_costs *costs, double budget_ns, uint32_t ignored)
{
    float shares[KERF_BUCKETS] = {0};
    for (uint32_t age = 0; age < costs->finished; age++) {
        insert_sorted(shares, age,
                      share_of(bucket_at(costs, age), budget_ns, CLOSE_TO_BUDGET * budget_ns));
    }
    double sum = 0;
    for (uint32_t i = 0; i + ignored < costs->finished; i++) {
        sum += (double)shares[i] / (costs->finished - ignored);
    }
    return sum;
}
