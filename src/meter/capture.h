/* The capture format, and the collector that turns a meter's memory into it.
 *
 * A capture is KERF_CAPTURE_MAGIC, then its version and a zero in 4 bytes each, and then blocks.
 * All fixed-width numbers are little-endian. Each block can be understood without the others, but
 * for the names that it refers to. */
#ifndef KERF_METER_CAPTURE_H
#define KERF_METER_CAPTURE_H

#include "base/crc32.h"
#include "meter/layout.h"

#define KERF_CAPTURE_MAGIC "KERFCAP\n"
#define KERF_BLOCK_MAGIC "KBLK"

enum {
    KERF_CAPTURE_VERSION = 2, /* version 1 has no KERF_RECORD_WINDOW_FRAME */
    KERF_CAPTURE_HEADER_BYTES = 16,
    KERF_BLOCK_HEADER_BYTES = 28,
    KERF_MAX_BLOCK_BYTES = 1 << 20 /* stored, and unpacked */
};

/* The period is no divisor of a common frame time, so samples fall on every part of a frame. */
enum { KERF_SAMPLE_PERIOD_NS = 1003000, KERF_MAX_STACK_DEPTH = 128 };

typedef enum kerf_block_type {
    KERF_BLOCK_INFO,  /* keys and values in turn, each ended by a zero byte. Later ones override */
    KERF_BLOCK_NAMES, /* for each: slot and kind as numbers, then text and tag, each ended by a zero
                       */
    KERF_BLOCK_EVENTS, /* records */
    KERF_BLOCK_END,    /* empty, and the last: without it the capture was cut short */
    KERF_BLOCK_SAMPLES /* call stacks, with the names that they use */
} kerf_block_type;

typedef enum kerf_codec { KERF_PLAIN, KERF_ZSTD } kerf_codec;

/* Stored as the magic, type and codec in a byte each, two zero bytes, the four fields below in 4
 * bytes each, and the CRC-32 (as in zlib) of those 24 bytes followed by the stored payload. */
typedef struct kerf_block {
    kerf_block_type type;
    kerf_codec codec;
    uint32_t source;   /* 0: the run as a whole. Each meter that was read has a number from 1 */
    uint32_t sequence; /* in the file, from 0 */
    uint32_t stored_bytes, unpacked_bytes;
} kerf_block;

/* A record is a tag byte and then numbers, in LEB128. Those marked ~ are zigzag-coded. `time` is
 * the ~change in nanoseconds from the block's previous time, which begins as 0. A block names its
 * thread before the first record that needs one. Records are in order only within a thread. */
typedef enum kerf_record_tag {
    KERF_RECORD_THREAD = 1, /* id, name (0: none). Id 0 is the ring of frames and counters */
    /* time of its end, flags, number, interval, CPU ns, thread id, ns in a run queue */
    KERF_RECORD_FRAME,
    KERF_RECORD_COUNTER, /* name, time, flags, ~value, ~peak. Before its frame, if it has changed */
    /* name, time of its end, length. With a zone's name: the time that the top-level zone which has
     * just ended spent off a processor */
    KERF_RECORD_SPAN,
    KERF_RECORD_GPU,  /* name, time of the report, frame, nanoseconds */
    KERF_RECORD_LOST, /* a count of the thread's events that were overwritten unread */
    KERF_RECORD_OPEN, /* name, time of its start, depth: a zone still open at the very end */
    KERF_RECORD_WINDOW_FRAME, /* the window, and then as KERF_RECORD_FRAME */
    KERF_RECORD_BEGIN = 64,   /* plus the depth: name, time */
    KERF_RECORD_END = 128     /* plus the depth: name, time */
} kerf_record_tag;

enum { KERF_MAX_NUMBER_BYTES = 10 };

/* In LEB128. Returns its length. */
static inline uint32_t kerf_encode_number(uint8_t *bytes, uint64_t number)
{
    uint32_t length = 0;
    for (; number >= 0x80; number >>= 7) {
        bytes[length++] = (uint8_t)(number | 0x80);
    }
    bytes[length++] = (uint8_t)number;
    return length;
}

/* Of a number in two's complement. */
static inline uint64_t kerf_zigzag(uint64_t bits)
{
    return bits << 1 ^ (0 - (bits >> 63));
}

void kerf_put_capture_header(uint8_t header[KERF_CAPTURE_HEADER_BYTES]);
void kerf_put_block_header(uint8_t header[KERF_BLOCK_HEADER_BYTES], const kerf_block *block,
                           const void *payload);

/* ---- Collecting ---- */

typedef struct kerf_collector kerf_collector;

/* Gets each payload, unpacked. */
typedef void kerf_block_sink(void *user, kerf_block_type type, const uint8_t *payload,
                             uint32_t size);

/* It starts from the first event, and never writes to the meter's memory. NULL: out of memory. */
kerf_collector *kerf_collector_create(const kerf_view *view, kerf_block_sink *sink, void *user);
void kerf_collector_destroy(kerf_collector *collector);

/* Reads what is new, and passes on blocks as they fill. Returns the share of a ring, from 0 to 1,
 * that the busiest had waiting: call it again before that would reach 1. */
double kerf_collector_drain(kerf_collector *collector);

/* Passes on all that it holds. */
void kerf_collector_flush(kerf_collector *collector);

/* Passes on every name and all info again. The keys are `pid`, `level` (`release` or `detail`),
 * `instrumented` (`true` or `false`), `start_ns`, and `setting.KEY` for each setting. */
void kerf_collector_resend_metadata(kerf_collector *collector);

/* For when the program has stopped or died: drains, adds the zones still open, and flushes. Then
 * the info gains `stopped` (`true` if by kerf_meter_stop), `lost_events`, `unbalanced_zones`,
 * `refused_names` and `refused_threads`. */
void kerf_collector_finish(kerf_collector *collector);

#endif
