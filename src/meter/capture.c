#include "meter/capture.h"

#include "base/assert.h"
#include "base/bits.h"

#include <string.h>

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
