/* Allocates the mesh's arrays. */
#include "csg/output/buffers.h"

static uint64_t link_count(kerf_large_size capacity, bool has_links)
{
    return has_links ? capacity.vertices / 3 + 1 : 0;
}

static uint64_t buffer_bytes(kerf_large_size capacity, bool has_links)
{
    return capacity.vertices * sizeof(kerf_vertex) +
           link_count(capacity, has_links) * sizeof(kerf_chunk_link) +
           capacity.triangles * (sizeof(kerf_triangle) + 3 * sizeof(uint32_t));
}

bool kerf_buffers_create(kerf_buffers *buffers, const kerf_allocator *allocator,
                         kerf_large_size capacity, bool has_links)
{
    const uint64_t bytes = buffer_bytes(capacity, has_links);
    if (capacity.vertices > UINT32_MAX || capacity.triangles > UINT32_MAX / 3 ||
        bytes > SIZE_MAX / 2) {
        return false;
    }
    kerf_vertex *vertices = kerf_alloc(allocator, (size_t)bytes);
    if (vertices) {
        kerf_chunk_link *links = (kerf_chunk_link *)(vertices + capacity.vertices);
        kerf_triangle *triangles = (kerf_triangle *)(links + link_count(capacity, has_links));
        *buffers = (kerf_buffers){vertices, triangles, (uint32_t *)(triangles + capacity.triangles),
                                  has_links ? links : NULL, capacity};
    }
    return vertices != NULL;
}

void kerf_buffers_release(kerf_buffers *buffers, const kerf_allocator *allocator)
{
    kerf_free(allocator, buffers->vertices,
              (size_t)buffer_bytes(buffers->capacity, buffers->links != NULL));
    *buffers = (kerf_buffers){0};
}

void kerf_buffers_vacate(const kerf_buffers *buffers, kerf_range triangles)
{
    memset(buffers->triangles + triangles.first, 0, triangles.count * sizeof(kerf_triangle));
    memset(buffers->indices + 3 * triangles.first, 0, triangles.count * sizeof(uint32_t[3]));
}
