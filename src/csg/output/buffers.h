/* The mesh's arrays. */
#ifndef KERF_CSG_OUTPUT_BUFFERS_H
#define KERF_CSG_OUTPUT_BUFFERS_H

#include "csg/boundary/surface.h"

typedef struct kerf_large_size {
    uint64_t vertices, triangles;
} kerf_large_size;

/* A slot, as an item in its chunk's list. */
typedef struct kerf_chunk_link {
    uint64_t hash; /* of what it draws */
    uint32_t chunk, previous, next;
    uint32_t vertex_count;
    kerf_range triangles;
} kerf_chunk_link;

/* One block. */
typedef struct kerf_buffers {
    kerf_vertex *vertices;
    kerf_triangle *triangles;
    uint32_t *indices;
    /* NULL unless the world has chunks. A slot has at least three vertices, so its link is found by
     * the number of its first. */
    kerf_chunk_link *links;
    kerf_large_size capacity;
} kerf_buffers;

static inline kerf_chunk_link *kerf_link_at(const kerf_buffers *buffers, uint32_t first_vertex)
{
    KERF_ASSERT(first_vertex < buffers->capacity.vertices);
    return &buffers->links[first_vertex / 3];
}

/* False: out of memory, or more than 32-bit indices can count. */
bool kerf_buffers_create(kerf_buffers *buffers, const kerf_allocator *allocator,
                         kerf_large_size capacity, bool has_links);
void kerf_buffers_release(kerf_buffers *buffers, const kerf_allocator *allocator);

void kerf_buffers_vacate(const kerf_buffers *buffers, kerf_range triangles);

#endif
