/* Bit scans, byte order and hashing. The argument of a bit scan must not be zero. */
#ifndef KERF_BASE_BITS_H
#define KERF_BASE_BITS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t kerf_lowest_bit(uint64_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) {
        index++;
    }
    return index;
#endif
}

static inline uint32_t kerf_highest_bit(uint64_t bits)
{
#ifdef __GNUC__
    return 63 - (uint32_t)__builtin_clzll(bits);
#else
    uint32_t index = 63;
    while (!(bits >> index)) {
        index--;
    }
    return index;
#endif
}

/* By sums over ever wider fields. `bits` may be zero. */
static inline uint32_t kerf_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline uint32_t kerf_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t kerf_double_bits(const double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* Reads a 32-bit little-endian word. */
static inline uint32_t kerf_word_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Writes one, and returns the address after it. */
static inline uint8_t *kerf_put_word(uint8_t *to, uint32_t word)
{
    for (int i = 0; i < 4; i++) {
        *to++ = (uint8_t)(word >> 8 * i);
    }
    return to;
}

/* Scatters a number's bits over the whole word. */
static inline uint64_t kerf_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 32;
}

/* Adds a word to the hash of a sequence, which starts as 0. A change of any one word changes the
 * result. Stored damage holds such hashes, so neither this nor kerf_mix may ever change. */
static inline uint64_t kerf_hash_word(uint64_t hash, uint64_t word)
{
    return ((hash << 27 | hash >> 37) + kerf_mix(word) + 1) * 0x9e3779b97f4a7c15u;
}

static inline uint64_t kerf_hash_position(const float at[3])
{
    uint64_t xy = (uint64_t)kerf_float_bits(at[0]) << 32 | kerf_float_bits(at[1]);
    return kerf_mix(kerf_mix(xy) + kerf_float_bits(at[2]) + 1);
}

#endif
