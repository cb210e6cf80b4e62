/* Numbers as bytes, whatever the machine's byte order. docs/damage.md defines each coding.
 *
 * A writer and a reader each remember their first failure, so a caller checks once, at the end. */
#ifndef KERF_CSG_DAMAGE_WIRE_H
#define KERF_CSG_DAMAGE_WIRE_H

#include "base/memory.h"

/* So many reals share a byte of tags, and may take no more than that. */
enum { KERF_REALS_PER_TAG_BYTE = 4 };

typedef struct kerf_wire_writer {
    const kerf_allocator *allocator;
    uint32_t grid;
    KERF_ARRAY(uint8_t) bytes;
    bool has_failed; /* for lack of memory */
} kerf_wire_writer;

void kerf_wire_put_bytes(kerf_wire_writer *writer, const void *bytes, size_t size);
void kerf_wire_put_fixed(kerf_wire_writer *writer, uint64_t value, uint32_t size);
void kerf_wire_put_varint(kerf_wire_writer *writer, uint64_t value);
void kerf_wire_put_difference(kerf_wire_writer *writer, uint64_t value, uint64_t previous);

/* Reals are doubles, or words that hold their bits. Each is coded against the one in the same place
 * of `previous`, or past the end of that against 0. */
void kerf_wire_put_reals(kerf_wire_writer *writer, const void *reals, size_t count,
                         const void *previous, size_t previous_count);

typedef struct kerf_wire_reader {
    const uint8_t *at, *end;
    uint32_t grid;
    bool has_failed; /* the bytes are wrong. From then on, all that is read is 0 */
} kerf_wire_reader;

static inline size_t kerf_wire_left(const kerf_wire_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* The reader fails unless this holds. */
void kerf_wire_require(kerf_wire_reader *reader, bool condition);

uint64_t kerf_wire_get_fixed(kerf_wire_reader *reader, uint32_t size);

/* The reader fails if it is above `most`. */
uint32_t kerf_wire_get_varint(kerf_wire_reader *reader, uint64_t most);
uint64_t kerf_wire_get_difference(kerf_wire_reader *reader, uint64_t previous);

/* `previous` may be `reals` itself. */
void kerf_wire_get_reals(kerf_wire_reader *reader, void *reals, size_t count, const void *previous,
                         size_t previous_count);

#endif
