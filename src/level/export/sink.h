/* A file that is written through a small buffer. The first failure sticks, so that a writer checks
 * once, at the end. */
#ifndef KERF_LEVEL_EXPORT_SINK_H
#define KERF_LEVEL_EXPORT_SINK_H

#include "text/text.h"

typedef struct kerf_sink {
    FILE *file;
    kerf_buffer buffer; /* writers add to this, and drain it now and then */
    uint64_t drained;   /* bytes */
    int error;          /* an errno value, or 0. A lack of memory sticks to the buffer instead */
} kerf_sink;

/* Of all that has been added. */
static inline uint64_t kerf_sink_size(const kerf_sink *sink)
{
    return sink->drained + sink->buffer.bytes.count;
}

/* Empties the buffer into the file if it holds enough to be worth that. */
void kerf_sink_drain(kerf_sink *sink);

/* Empties it whatever it holds. */
void kerf_sink_flush(kerf_sink *sink);

/* Adds bytes without copying them. */
void kerf_sink_write(kerf_sink *sink, const void *bytes, size_t size);

/* Flushes, and goes back to the start of the file, to write a header over what is there. */
void kerf_sink_rewind(kerf_sink *sink);

#endif
