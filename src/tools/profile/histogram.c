#include "tools/profile/histogram.h"

#include <math.h>
#include <string.h>

/* A bucket is a float rounded to its top 16 bits, so whole numbers up to 256 are exact. */
enum { DROPPED_BITS = 16 };

static float bucket_of(double value)
{
    float single = (float)KERF_MIN(KERF_MAX(value, -0x1p126), 0x1p126);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    bits = (bits + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS;
    memcpy(&single, &bits, sizeof single);
    return single;
}

/* Of the first bucket that is not below `value`. Its steps need no branch. */
static uint32_t place_of(const kerf_tally *tally, float value)
{
    uint32_t low = 0, left = tally->buckets.count;
    for (; left > 1; left -= left / 2) {
        low += tally->buckets.items[low + left / 2 - 1].value < value ? left / 2 : 0;
    }
    return low + (left > 0 && tally->buckets.items[low].value < value);
}

static bool insert(const kerf_allocator *allocator, kerf_tally *tally, uint32_t place, float value)
{
    if (!KERF_RESERVE(allocator, &tally->buckets, tally->buckets.count + 1)) {
        return false;
    }
    kerf_tally_bucket *at = tally->buckets.items + place;
    memmove(at + 1, at, (tally->buckets.count++ - place) * sizeof *at);
    *at = (kerf_tally_bucket){value, 0};
    return true;
}

bool kerf_tally_add(const kerf_allocator *allocator, kerf_tally *tally, double value)
{
    float bucket = bucket_of(value);
    uint32_t place = place_of(tally, bucket);
    bool is_new = place == tally->buckets.count || tally->buckets.items[place].value != bucket;
    if (is_new && !insert(allocator, tally, place, bucket)) {
        return false;
    }
    tally->buckets.items[place].count++;
    tally->least = tally->count > 0 ? KERF_MIN(tally->least, value) : value;
    tally->most = tally->count > 0 ? KERF_MAX(tally->most, value) : value;
    tally->count++;
    tally->sum += value;
    return true;
}

void kerf_tally_release(const kerf_allocator *allocator, kerf_tally *tally)
{
    KERF_RELEASE(allocator, &tally->buckets);
}

uint64_t kerf_rank_of(double percent, uint64_t count)
{
    /* In thousandths, or 99.9% of 1,000 would come out a hair over 999. */
    uint64_t rank = ((uint64_t)(percent * 1000 + 0.5) * count + 99999) / 100000;
    return KERF_MAX(rank, 1);
}

double kerf_tally_percentile(const kerf_tally *tally, double percent, uint64_t at_least)
{
    uint64_t count = KERF_MAX(tally->count, at_least), rank = kerf_rank_of(percent, count);
    uint64_t seen = count - tally->count;
    if (count == 0 || rank <= seen) {
        return count == 0 ? NAN : 0;
    }
    for (uint32_t i = 0; i < tally->buckets.count && rank < count; i++) {
        seen += tally->buckets.items[i].count;
        if (rank <= seen) {
            return fmin(fmax(tally->buckets.items[i].value, tally->least), tally->most);
        }
    }
    return tally->most;
}

double kerf_tally_mean(const kerf_tally *tally)
{
    return tally->count > 0 ? tally->sum / (double)tally->count : NAN;
}
