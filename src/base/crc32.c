/* The table-driven CRC-32, four bits at a time. A table this small can be a constant, and is
 * fast enough for the meter's rings. */
#include "base/crc32.h"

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
