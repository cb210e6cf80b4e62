/* A varint is LEB128: seven bits in each byte, lowest first. A signed number is zigzag coded first,
 * so that small ones of either sign are short.
 *
 * A real gets the shortest of four forms that gives back its exact bits. Counting grid steps suits
 * the numbers that people type: 0.1 is no float, but it is the double nearest to 1,600 / 16,000. */
#include "csg/damage/wire.h"

#include "base/bits.h"

#include <float.h>
#include <math.h>

typedef enum real_form { AS_BEFORE, AS_STEPS, AS_FLOAT, AS_DOUBLE } real_form;

/* A signed varint has 3 bytes below the first of these, and so beats a float, and 7 below the
 * second, and so beats a double. */
#define STEPS_SHORTER_THAN_FLOAT 0x1p20
#define STEPS_SHORTER_THAN_DOUBLE 0x1p48

static uint64_t bits_at(const void *reals, size_t count, size_t index)
{
    uint64_t bits = 0;
    if (index < count) {
        memcpy(&bits, (const char *)reals + index * sizeof bits, sizeof bits);
    }
    return bits;
}

static uint64_t bits_of(double value)
{
    return kerf_double_bits(&value);
}

/* `steps` is in two's complement. */
static uint64_t bits_of_steps(uint64_t steps, uint32_t grid)
{
    return bits_of((steps >> 63 ? -(double)(0 - steps) : (double)steps) / grid);
}

/* ---- Writing ---- */

void kerf_wire_put_bytes(kerf_wire_writer *writer, const void *bytes, size_t size)
{
    writer->has_failed = writer->has_failed || !KERF_RESERVE(writer->allocator, &writer->bytes,
                                                             writer->bytes.count + size);
    if (!writer->has_failed && size > 0) {
        memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
        writer->bytes.count += (uint32_t)size;
    }
}

void kerf_wire_put_fixed(kerf_wire_writer *writer, uint64_t value, uint32_t size)
{
    uint8_t bytes[8];
    KERF_ASSERT(size <= sizeof bytes);
    kerf_put_word(kerf_put_word(bytes, (uint32_t)value), (uint32_t)(value >> 32));
    kerf_wire_put_bytes(writer, bytes, size);
}

void kerf_wire_put_varint(kerf_wire_writer *writer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        kerf_wire_put_fixed(writer, value | 0x80, 1);
    }
    kerf_wire_put_fixed(writer, value, 1);
}

void kerf_wire_put_difference(kerf_wire_writer *writer, uint64_t value, uint64_t previous)
{
    const uint64_t difference = value - previous;
    kerf_wire_put_varint(writer, difference << 1 ^ (0 - (difference >> 63)));
}

static real_form put_real(kerf_wire_writer *writer, uint64_t bits, uint64_t previous)
{
    if (bits == previous) {
        return AS_BEFORE;
    }
    double value;
    memcpy(&value, &bits, sizeof value);
    const bool is_float = fabs(value) <= FLT_MAX && bits_of((float)value) == bits;
    const double steps = round(value * writer->grid);
    if (fabs(steps) < (is_float ? STEPS_SHORTER_THAN_FLOAT : STEPS_SHORTER_THAN_DOUBLE) &&
        bits_of_steps((uint64_t)(int64_t)steps, writer->grid) == bits) {
        kerf_wire_put_difference(writer, (uint64_t)(int64_t)steps, 0);
        return AS_STEPS;
    }
    if (is_float) {
        kerf_wire_put_fixed(writer, kerf_float_bits((float)value), 4);
        return AS_FLOAT;
    }
    kerf_wire_put_fixed(writer, bits, 8);
    return AS_DOUBLE;
}

void kerf_wire_put_reals(kerf_wire_writer *writer, const void *reals, size_t count,
                         const void *previous, size_t previous_count)
{
    uint32_t tags_at = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t place = i % KERF_REALS_PER_TAG_BYTE;
        if (place == 0) {
            tags_at = writer->bytes.count;
            kerf_wire_put_fixed(writer, 0, 1);
        }
        const real_form form =
            put_real(writer, bits_at(reals, count, i), bits_at(previous, previous_count, i));
        if (!writer->has_failed) {
            writer->bytes.items[tags_at] |= (uint8_t)(form << 2 * place);
        }
    }
}

/* ---- Reading ---- */

void kerf_wire_require(kerf_wire_reader *reader, bool condition)
{
    if (!condition) {
        reader->has_failed = true;
        reader->at = reader->end;
    }
}

uint64_t kerf_wire_get_fixed(kerf_wire_reader *reader, uint32_t size)
{
    uint64_t value = 0;
    KERF_ASSERT(size <= sizeof value);
    kerf_wire_require(reader, size <= kerf_wire_left(reader));
    for (uint32_t i = 0; i < size && !reader->has_failed; i++) {
        value |= (uint64_t)*reader->at++ << 8 * i;
    }
    return value;
}

static uint64_t get_wide_varint(kerf_wire_reader *reader)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; !reader->has_failed; shift += 7) {
        const uint64_t byte = kerf_wire_get_fixed(reader, 1);
        kerf_wire_require(reader, shift < 63 || byte <= 1);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return reader->has_failed ? 0 : value;
}

uint32_t kerf_wire_get_varint(kerf_wire_reader *reader, uint64_t most)
{
    const uint64_t value = get_wide_varint(reader);
    kerf_wire_require(reader, value <= KERF_MIN(most, UINT32_MAX));
    return reader->has_failed ? 0 : (uint32_t)value;
}

uint64_t kerf_wire_get_difference(kerf_wire_reader *reader, uint64_t previous)
{
    const uint64_t zigzag = get_wide_varint(reader);
    return previous + (zigzag >> 1 ^ (0 - (zigzag & 1)));
}

static uint64_t get_float(kerf_wire_reader *reader)
{
    const uint32_t bits = (uint32_t)kerf_wire_get_fixed(reader, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return bits_of(value);
}

void kerf_wire_get_reals(kerf_wire_reader *reader, void *reals, size_t count, const void *previous,
                         size_t previous_count)
{
    uint64_t tags = 0;
    for (size_t i = 0; i < count; i++, tags >>= 2) {
        if (i % KERF_REALS_PER_TAG_BYTE == 0) {
            tags = kerf_wire_get_fixed(reader, 1);
        }
        uint64_t bits = bits_at(previous, previous_count, i);
        switch ((real_form)(tags & 3)) {
        case AS_BEFORE: break;
        case AS_STEPS:
            bits = bits_of_steps(kerf_wire_get_difference(reader, 0), reader->grid);
            break;
        case AS_FLOAT: bits = get_float(reader); break;
        case AS_DOUBLE: bits = kerf_wire_get_fixed(reader, 8); break;
        }
        memcpy((char *)reals + i * sizeof bits, &bits, sizeof bits);
    }
    kerf_wire_require(reader, tags == 0);
}
