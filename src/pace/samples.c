/* Min-max decimation of a growing series.
 *
 * A plot has one column for each range of samples, and shows the least and the greatest of them,
 * so no spike is lost. Samples are kept in a list of full chunks, which never change, and one
 * open tail. Each chunk stores its own minimum and maximum, so a column reads single samples
 * only at its two ends. A snapshot shares the chunks by reference count, and copies only the
 * tail. */
#include "pace/samples.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Each chunk holds a reference to the next, so a reference to the oldest keeps them all alive. */
struct kerf_sample_chunk {
    kerf_sample_chunk *next;
    uint32_t reference_count;
    kerf_extent extent;
    float values[KERF_CHUNK_SAMPLES];
};

static const kerf_extent no_extent = {NAN, NAN};

kerf_extent kerf_extent_join(kerf_extent a, kerf_extent b)
{
    return (kerf_extent){fminf(a.least, b.least), fmaxf(a.most, b.most)};
}

static kerf_extent extent_of(const float *values, uint64_t count)
{
    kerf_extent extent = {INFINITY, -INFINITY};
    for (uint64_t i = 0; i < count; i++) {
        extent.least = values[i] < extent.least ? values[i] : extent.least;
        extent.most = values[i] > extent.most ? values[i] : extent.most;
    }
    return extent.least <= extent.most ? extent : no_extent;
}

static void release_chunk(const kerf_allocator *allocator, kerf_sample_chunk *chunk)
{
    while (chunk && --chunk->reference_count == 0) {
        kerf_sample_chunk *next = chunk->next;
        kerf_free(allocator, chunk, sizeof *chunk);
        chunk = next;
    }
}

static bool finish_tail(kerf_snapshot *live)
{
    kerf_sample_chunk *chunk = kerf_alloc(&live->allocator, sizeof *chunk);
    if (!chunk) {
        return false;
    }
    chunk->next = NULL;
    chunk->reference_count = 1;
    chunk->extent = extent_of(live->tail, KERF_CHUNK_SAMPLES);
    memcpy(chunk->values, live->tail, sizeof chunk->values);
    *(live->newest ? &live->newest->next : &live->oldest) = chunk;
    live->newest = chunk;
    return true;
}

bool kerf_samples_add(kerf_snapshot *live, float sample, uint64_t kept)
{
    uint64_t at = live->samples.count % KERF_CHUNK_SAMPLES;
    live->tail[at] = sample;
    if (at + 1 == KERF_CHUNK_SAMPLES && !finish_tail(live)) {
        return false;
    }
    live->samples.count++;
    kerf_sample_chunk *oldest = live->oldest;
    if (kept > 0 && oldest != live->newest && live->samples.count - KERF_CHUNK_SAMPLES >= kept) {
        KERF_ASSERT(oldest->reference_count > 0 && oldest->next);
        live->oldest = oldest->next;
        live->oldest->reference_count++;
        live->samples.first += KERF_CHUNK_SAMPLES;
        live->samples.count -= KERF_CHUNK_SAMPLES;
        release_chunk(&live->allocator, oldest);
    }
    return true;
}

void kerf_samples_release(kerf_snapshot *live)
{
    release_chunk(&live->allocator, live->oldest);
}

kerf_snapshot *kerf_samples_share(const kerf_snapshot *live)
{
    kerf_snapshot *copy = kerf_alloc(&live->allocator, sizeof *copy);
    if (copy) {
        size_t open = (size_t)(live->samples.count % KERF_CHUNK_SAMPLES);
        memcpy(copy, live, offsetof(kerf_snapshot, tail) + open * sizeof *live->tail);
        if (copy->oldest) {
            copy->oldest->reference_count++;
        }
    }
    return copy;
}

void kerf_snapshot_release(kerf_snapshot *snapshot)
{
    if (snapshot) {
        kerf_allocator allocator = snapshot->allocator;
        kerf_samples_release(snapshot);
        kerf_free(&allocator, snapshot, sizeof *snapshot);
    }
}

/* ---- Decimating ---- */

typedef struct cursor {
    const kerf_snapshot *snapshot;
    const kerf_sample_chunk *chunk; /* NULL: the tail */
    uint64_t start;                 /* the number of its first sample */
} cursor;

/* The cursor only moves forward. It never reads the newest chunk's `next`, which the history's
 * thread may be writing. */
static kerf_extent extent_between(cursor *at, uint64_t from, uint64_t to)
{
    const kerf_samples *held = &at->snapshot->samples;
    kerf_extent extent = no_extent;
    to = KERF_MIN(to, held->first + held->count);
    for (from = KERF_MAX(from, held->first); from < to;) {
        while (at->chunk && from >= at->start + KERF_CHUNK_SAMPLES) {
            at->chunk = at->chunk == at->snapshot->newest ? NULL : at->chunk->next;
            at->start += KERF_CHUNK_SAMPLES;
        }
        KERF_ASSERT(from >= at->start && from < at->start + KERF_CHUNK_SAMPLES);
        uint64_t count = KERF_MIN(to, at->start + KERF_CHUNK_SAMPLES) - from;
        const float *values =
            (at->chunk ? at->chunk->values : at->snapshot->tail) + (from - at->start);
        extent = kerf_extent_join(extent, at->chunk && count == KERF_CHUNK_SAMPLES
                                              ? at->chunk->extent
                                              : extent_of(values, count));
        from += count;
    }
    return extent;
}

void kerf_snapshot_decimate(const kerf_snapshot *snapshot, kerf_samples samples,
                            kerf_extent *columns, uint32_t width)
{
    cursor at = {snapshot, snapshot->oldest, snapshot->samples.first};
    uint64_t from = samples.first, count = KERF_MIN(samples.count, UINT64_MAX - samples.first);
    for (uint64_t i = 1; i <= width; i++) {
        uint64_t to = samples.first + count / width * i + count % width * i / width;
        columns[i - 1] = extent_between(&at, from, to);
        from = to;
    }
}
