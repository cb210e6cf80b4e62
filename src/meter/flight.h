/* The most recent blocks of events, in a fixed amount of memory. */
#ifndef KERF_METER_FLIGHT_H
#define KERF_METER_FLIGHT_H

#include "meter/capture.h"

/* Entries run from `oldest` to `end`, and then, if it has wrapped, from 0 to `newest_end`. */
typedef struct kerf_flight {
    uint8_t *bytes;
    size_t capacity, oldest, end, newest_end;
} kerf_flight;

/* Drops the oldest to make room. `size` is well under the capacity. */
void kerf_flight_add(kerf_flight *flight, uint64_t time_ns, const uint8_t *payload, uint32_t size);

/* Oldest first, those added at or after a time. */
void kerf_flight_replay(const kerf_flight *flight, uint64_t since_ns, kerf_block_sink *sink,
                        void *user);

#endif
