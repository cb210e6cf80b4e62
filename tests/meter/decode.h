/* Reads a plain capture by the format's description alone, and a simulated clock to write one by.
 */
#ifndef KERF_TEST_DECODE_H
#define KERF_TEST_DECODE_H

#include "meter/capture.h"
#include "support/support.h"

typedef struct decoded_name {
    char text[KERF_NAME_BYTES];
    uint64_t begins, ends, open, total_ns;
    int64_t value;
} decoded_name;

typedef struct decoded {
    decoded_name names[512];
    uint64_t frames, first_frame, last_frame, last_interval_ns, lost, threads;
    uint64_t begin_ns[KERF_MAX_ZONE_DEPTH];
    char info[8192]; /* lines of key=value */
    bool has_end;
} decoded;

/* `user` is a decoded. */
kerf_block_sink decode_block;

/* The caller frees both. */
decoded *decode_file(const char *path);
decoded *decode_memory(const void *memory, size_t bytes);

const decoded_name *decoded_named(const decoded *d, const char *wanted);

/* For kerf_meter_options.clock: reads the uint64_t that `user` points to. */
uint64_t simulated_clock(void *user);

#endif
