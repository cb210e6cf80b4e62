/* The paged file. docs/scene.md describes it. Every number is a little-endian word of 4 bytes, but
 * for indices, which have 2. */
#ifndef KERF_SCENE_PAGES_H
#define KERF_SCENE_PAGES_H

#include "base/bits.h"
#include "scene/state.h"

#define KERF_PAGES_MAGIC "KERFPAGE"

enum {
    KERF_PAGES_VERSION = 1,
    KERF_PAGES_HEADER_BYTES =
        24, /* the magic, version, pages, bytes of notes, and a CRC of what follows */
    KERF_PAGE_ENTRY_BYTES = 36, /* bytes, CRC, triangles and bounds */
    KERF_SECTION_BYTES = 12,    /* material, vertices and indices, before those themselves */
    KERF_MAX_SECTIONS = 32,
    KERF_MAX_PAGES = 1 << 22,
    KERF_MAX_NOTE_BYTES = 1 << 26
};

/* Indices are padded to a whole word. */
static inline uint64_t kerf_section_bytes(uint32_t vertex_count, uint32_t index_count)
{
    return KERF_SECTION_BYTES + kerf_batch_bytes(vertex_count, index_count) +
           UINT64_C(2) * (index_count % 2);
}

/* Checks a page, and converts its numbers to the host's byte order in place. */
kerf_status kerf_page_decode(uint8_t *page, uint32_t size, uint32_t crc);

/* Returns the section at `*offset` of a decoded page, and moves the offset past it. */
kerf_batch kerf_page_section(const uint8_t *page, uint32_t *offset);

#endif
