/* The checksum of every stored binary format: CRC-32, as in zlib. */
#ifndef KERF_BASE_CRC32_H
#define KERF_BASE_CRC32_H

#include <stddef.h>
#include <stdint.h>

/* Begin with `crc` 0. */
uint32_t kerf_crc32(uint32_t crc, const void *bytes, size_t size);

#endif
