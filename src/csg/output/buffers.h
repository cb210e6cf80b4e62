/* The mesh's arrays, and the writing of one patch into them. */
#ifndef KERF_CSG_OUTPUT_BUFFERS_H
#define KERF_CSG_OUTPUT_BUFFERS_H

#include "csg/boundary/surface.h"
#include "csg/shapes/mapping.h"

typedef struct kerf_size {
    uint64_t vertices, triangles;
} kerf_size;

/* One block. */
typedef struct kerf_buffers {
    kerf_vertex *vertices;
    kerf_triangle *triangles;
    uint32_t *indices;
    kerf_size capacity;
} kerf_buffers;

/* False: out of memory, or more than 32-bit indices can count. */
bool kerf_buffers_create(kerf_buffers *buffers, const kerf_allocator *allocator,
                         kerf_size capacity);
void kerf_buffers_release(kerf_buffers *buffers, const kerf_allocator *allocator);

static inline kerf_size kerf_outline_size(const kerf_outline *outline)
{
    if (!outline || !outline->stitching) {
        return outline ? (kerf_size){outline->corner_count, outline->triangle_count}
                       : (kerf_size){0};
    }
    return (kerf_size){outline->corner_count + outline->stitching->added_count,
                       outline->stitching->triangle_count};
}

/* Writes a patch of a convex brush into its slot, which is large enough. Any spare triangles are
 * left as they are. */
void kerf_buffers_write(const kerf_buffers *buffers, const kerf_tree_node *brush,
                        const kerf_patch *patch);

/* The same, for the triangles alone of any patch that has an outline. */
void kerf_buffers_write_triangles(const kerf_buffers *buffers, const kerf_patch *patch,
                                  kerf_triangle source, bool is_reversed);

void kerf_buffers_vacate(const kerf_buffers *buffers, kerf_range triangles);

#endif
