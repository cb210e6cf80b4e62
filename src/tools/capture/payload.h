/* What is inside a block: numbers, texts and records. */
#ifndef KERF_TOOLS_CAPTURE_PAYLOAD_H
#define KERF_TOOLS_CAPTURE_PAYLOAD_H

#include "meter/capture.h"

typedef struct kerf_payload {
    const uint8_t *at, *end;
    bool is_malformed; /* it sticks, and nothing more is read */
    uint64_t time, thread;
} kerf_payload;

/* A field that its kind of record lacks is zero. */
typedef struct kerf_record {
    kerf_record_tag tag; /* without the depth */
    uint32_t source;     /* an index into the reader's */
    bool follows_gap;    /* blocks are missing just before it, of any source */
    uint32_t name, depth, flags;
    uint64_t thread; /* 0 for the ring of frames and counters, but a frame has its own */
    uint64_t time;
    uint64_t frame;
    uint32_t window;            /* of a frame, or 0. Its tag is KERF_RECORD_FRAME either way */
    uint64_t length_ns, cpu_ns; /* the first is a frame's interval, a span's or a GPU pass's */
    uint64_t queued_ns;         /* of a frame: its thread's wait for a CPU */
    uint64_t lost_events;
    int64_t value, peak;
} kerf_record;

uint64_t kerf_payload_number(kerf_payload *payload);
uint64_t kerf_payload_time(kerf_payload *payload);
uint32_t kerf_payload_slot(kerf_payload *payload);
const char *kerf_payload_text(kerf_payload *payload);

/* False: there are no more, or the payload is malformed. */
bool kerf_payload_record(kerf_payload *payload, kerf_record *record);

#endif
