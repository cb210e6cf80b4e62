#include "analysis/profile/tally.h"

#include <math.h>
#include <string.h>

/* A bucket is a float rounded to its top 16 bits, so whole numbers up to 256 are exact. */
enum { DROPPED_BITS = 16 };

static uint32_t bucket_of(double value)
{
    float single = (float)KERF_MIN(KERF_MAX(value, 0x1p-20), 0x1p64);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return (bits + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS;
}

static double value_of(uint32_t bucket)
{
    uint32_t bits = bucket << DROPPED_BITS;
    float single;
    memcpy(&single, &bits, sizeof single);
    return single;
}

static bool widen(const kerf_allocator *allocator, kerf_tally *tally, uint32_t bucket)
{
    uint32_t count = tally->buckets.count, first = count > 0 ? tally->first_bucket : bucket;
    uint32_t ahead = first - KERF_MIN(first, bucket);
    uint32_t wanted = KERF_MAX(ahead + count, bucket + ahead - first + 1);
    if (!KERF_RESERVE(allocator, &tally->buckets, wanted)) {
        return false;
    }
    uint32_t *items = tally->buckets.items;
    memmove(items + ahead, items, count * sizeof *items);
    memset(items, 0, ahead * sizeof *items);
    memset(items + ahead + count, 0, (wanted - ahead - count) * sizeof *items);
    tally->buckets.count = wanted;
    tally->first_bucket = first - ahead;
    return true;
}

bool kerf_tally_add(const kerf_allocator *allocator, kerf_tally *tally, double value)
{
    if (value > 0) {
        uint32_t bucket = bucket_of(value);
        if (bucket - tally->first_bucket >= tally->buckets.count &&
            !widen(allocator, tally, bucket)) {
            return false;
        }
        tally->buckets.items[bucket - tally->first_bucket]++;
    } else {
        value = 0;
        tally->zeros++;
    }
    tally->least = tally->count++ > 0 ? KERF_MIN(tally->least, value) : value;
    tally->most = KERF_MAX(tally->most, value);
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
    uint64_t seen = tally->zeros + count - tally->count;
    if (count == 0 || rank <= seen) {
        return count == 0 ? NAN : 0;
    }
    for (uint32_t i = 0; i < tally->buckets.count && rank < count; i++) {
        seen += tally->buckets.items[i];
        if (rank <= seen) {
            return fmin(fmax(value_of(tally->first_bucket + i), tally->least), tally->most);
        }
    }
    return tally->most;
}

double kerf_tally_mean(const kerf_tally *tally)
{
    return tally->count > 0 ? tally->sum / (double)tally->count : NAN;
}
