/* A history's samples: a chain of finished chunks that snapshots share, and an open tail. */
#ifndef KERF_PACE_SAMPLES_H
#define KERF_PACE_SAMPLES_H

#include <kerf/pace.h>

enum { KERF_CHUNK_SAMPLES = 512 };

typedef struct kerf_sample_chunk kerf_sample_chunk;

/* The history keeps one too, which it adds to. All zero but the allocator is empty. */
struct kerf_snapshot {
    kerf_allocator allocator;
    kerf_sample_chunk *oldest, *newest;
    kerf_samples samples;
    float tail[KERF_CHUNK_SAMPLES];
};

/* False: out of memory. `kept` 0 keeps all. */
bool kerf_samples_add(kerf_snapshot *live, float sample, uint64_t kept);
void kerf_samples_release(kerf_snapshot *live);

/* NULL: out of memory. */
kerf_snapshot *kerf_samples_share(const kerf_snapshot *live);

kerf_extent kerf_extent_join(kerf_extent a, kerf_extent b);

#endif
