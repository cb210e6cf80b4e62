/* id Software's uncompressed archives: WAD files of textures, and PAK files. */
#ifndef KERF_LEVEL_ARCHIVES_WAD_H
#define KERF_LEVEL_ARCHIVES_WAD_H

#include "level/archives/index.h"

/* A lump has no ending, so the index gives it one that says what it is. */
#define KERF_MIPTEX_ENDING ".mip"
#define KERF_PALETTE_NAME "palette.lmp"

static inline uint32_t kerf_little_endian_32(const void *bytes)
{
    const uint8_t *at = bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* These two fill the index of a mount whose `size` is set. */
bool kerf_wad_open(kerf_context *context, kerf_mount *mount);
bool kerf_pak_open(kerf_context *context, kerf_mount *mount);

/* Fills an empty array with a range that lies within the archive. */
bool kerf_archive_read_range(kerf_context *context, const kerf_mount *mount, uint64_t offset,
                             uint64_t size, kerf_bytes *bytes);

#endif
