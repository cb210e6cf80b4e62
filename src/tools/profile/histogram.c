/* A sparse log-linear histogram. A value's bucket is its float, rounded to the top 16 bits. That
 * keeps 8 significant bits, so the relative error is at most 2^-8, or 0.4%, and whole numbers up
 * to 256 are exact. Only buckets in use are stored, in a sorted array. */
#include "tools/profile/histogram.h"

#include <math.h>
#include <string.h>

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
static uint32_t place_of(const kerf_histogram *histogram, float value)
{
    uint32_t low = 0, left = histogram->buckets.count;
    for (; left > 1; left -= left / 2) {
        low += histogram->buckets.items[low + left / 2 - 1].value < value ? left / 2 : 0;
    }
    return low + (left > 0 && histogram->buckets.items[low].value < value);
}

static bool insert(const kerf_allocator *allocator, kerf_histogram *histogram, uint32_t place,
                   float value)
{
    if (!KERF_RESERVE(allocator, &histogram->buckets, histogram->buckets.count + 1)) {
        return false;
    }
    kerf_histogram_bucket *at = histogram->buckets.items + place;
    memmove(at + 1, at, (histogram->buckets.count++ - place) * sizeof *at);
    *at = (kerf_histogram_bucket){value, 0};
    return true;
}

bool kerf_histogram_add(const kerf_allocator *allocator, kerf_histogram *histogram, double value)
{
    float bucket = bucket_of(value);
    uint32_t place = place_of(histogram, bucket);
    bool is_new =
        place == histogram->buckets.count || histogram->buckets.items[place].value != bucket;
    if (is_new && !insert(allocator, histogram, place, bucket)) {
        return false;
    }
    histogram->buckets.items[place].count++;
    histogram->least = histogram->count > 0 ? KERF_MIN(histogram->least, value) : value;
    histogram->most = histogram->count > 0 ? KERF_MAX(histogram->most, value) : value;
    histogram->count++;
    histogram->sum += value;
    return true;
}

void kerf_histogram_release(const kerf_allocator *allocator, kerf_histogram *histogram)
{
    KERF_RELEASE(allocator, &histogram->buckets);
}

uint64_t kerf_rank_of(double percent, uint64_t count)
{
    KERF_ASSERT(percent >= 0 && percent <= 100);
    /* In thousandths, or 99.9% of 1,000 would come out a hair over 999. */
    uint64_t rank = ((uint64_t)(percent * 1000 + 0.5) * count + 99999) / 100000;
    return KERF_MAX(rank, 1);
}

double kerf_histogram_percentile(const kerf_histogram *histogram, double percent, uint64_t at_least)
{
    uint64_t count = KERF_MAX(histogram->count, at_least), rank = kerf_rank_of(percent, count);
    uint64_t seen = count - histogram->count;
    if (count == 0 || rank <= seen) {
        return count == 0 ? NAN : 0;
    }
    for (uint32_t i = 0; i < histogram->buckets.count && rank < count; i++) {
        seen += histogram->buckets.items[i].count;
        if (rank <= seen) {
            return fmin(fmax(histogram->buckets.items[i].value, histogram->least), histogram->most);
        }
    }
    return histogram->most;
}

double kerf_histogram_mean(const kerf_histogram *histogram)
{
    return histogram->count > 0 ? histogram->sum / (double)histogram->count : NAN;
}
