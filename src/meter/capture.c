#include "meter/capture.h"

#include "base/assert.h"
#include "base/bits.h"

#include <string.h>

/* The table-driven CRC-32, four bits at a time. A table this small can be a constant, and is
 * fast enough for any ring. */
uint32_t kerf_crc32(uint32_t crc, const void *bytes, size_t size)
{
#define BIT(c) ((c) >> 1 ^ ((c)&1 ? 0xedb88320u : 0))
#define NIBBLE(n) BIT(BIT(BIT(BIT(n##u))))
    static const uint32_t table[16] = {NIBBLE(0),  NIBBLE(1),  NIBBLE(2),  NIBBLE(3),
                                       NIBBLE(4),  NIBBLE(5),  NIBBLE(6),  NIBBLE(7),
                                       NIBBLE(8),  NIBBLE(9),  NIBBLE(10), NIBBLE(11),
                                       NIBBLE(12), NIBBLE(13), NIBBLE(14), NIBBLE(15)};
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= ((const uint8_t *)bytes)[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

void kerf_put_capture_header(uint8_t header[KERF_CAPTURE_HEADER_BYTES])
{
    memcpy(header, KERF_CAPTURE_MAGIC, sizeof KERF_CAPTURE_MAGIC);
    kerf_put_word(kerf_put_word(header + 8, KERF_CAPTURE_VERSION), 0);
}

void kerf_put_block_header(uint8_t header[KERF_BLOCK_HEADER_BYTES], const kerf_block *block,
                           const void *payload)
{
    KERF_ASSERT(block->stored_bytes <= KERF_MAX_BLOCK_BYTES);
    const uint32_t words[5] = {block->type | (uint32_t)block->codec << 8, block->source,
                               block->sequence, block->stored_bytes, block->unpacked_bytes};
    memcpy(header, KERF_BLOCK_MAGIC, sizeof KERF_BLOCK_MAGIC);
    uint8_t *to = header + 4;
    for (int i = 0; i < 5; i++) {
        to = kerf_put_word(to, words[i]);
    }
    kerf_put_word(
        to, kerf_crc32(kerf_crc32(0, header, (size_t)(to - header)), payload, block->stored_bytes));
}
