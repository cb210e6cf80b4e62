/* A circular buffer of variable-length entries, in which no entry is split at the wrap. When an
 * entry does not fit at the end, a second run starts at offset 0, and grows as the oldest
 * entries ahead of it are dropped. Once the first run is empty, the second takes its place. */
#include "meter/flight.h"

#include "base/assert.h"

#include <string.h>

typedef struct entry {
    uint64_t time_ns, size; /* the payload follows */
} entry;

static entry entry_at(const kerf_flight *f, size_t at)
{
    entry e;
    memcpy(&e, f->bytes + at, sizeof e);
    return e;
}

void kerf_flight_add(kerf_flight *f, uint64_t time_ns, const uint8_t *payload, uint32_t size)
{
    entry e = {time_ns, size};
    size_t needed = sizeof e + size, *end = &f->end;
    KERF_ASSERT(needed <= f->capacity);
    while (f->newest_end > 0 || f->end + needed > f->capacity) {
        if (f->newest_end + needed <= f->oldest) {
            end = &f->newest_end;
            break;
        }
        f->oldest += sizeof e + (size_t)entry_at(f, f->oldest).size;
        if (f->oldest == f->end) {
            *f = (kerf_flight){f->bytes, f->capacity, 0, f->newest_end, 0};
        }
    }
    KERF_ASSERT(*end + needed <= f->capacity);
    memcpy(f->bytes + *end, &e, sizeof e);
    memcpy(f->bytes + *end + sizeof e, payload, size);
    *end += needed;
}

void kerf_flight_replay(const kerf_flight *f, uint64_t since_ns, kerf_block_sink *sink, void *user)
{
    const size_t runs[2][2] = {{f->oldest, f->end}, {0, f->newest_end}};
    for (int i = 0; i < 2; i++) {
        for (size_t at = runs[i][0]; at < runs[i][1];
             at += sizeof(entry) + (size_t)entry_at(f, at).size) {
            entry e = entry_at(f, at);
            if (e.time_ns >= since_ns) {
                sink(user, KERF_BLOCK_EVENTS, f->bytes + at + sizeof e, (uint32_t)e.size);
            }
        }
    }
}
