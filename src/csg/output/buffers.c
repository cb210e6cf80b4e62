/* Writes a patch's vertices, with their normals and texture coordinates, and its triangles. A face
 * that a cutter leaves is seen from the other side, so its normal and its winding are reversed. */
#include "csg/output/buffers.h"

#include <string.h>

static uint64_t buffer_bytes(kerf_size capacity)
{
    return capacity.vertices * sizeof(kerf_vertex) +
           capacity.triangles * (sizeof(kerf_triangle) + 3 * sizeof(uint32_t));
}

bool kerf_buffers_create(kerf_buffers *buffers, const kerf_allocator *allocator, kerf_size capacity)
{
    if (capacity.vertices > UINT32_MAX || capacity.triangles > UINT32_MAX / 3 ||
        buffer_bytes(capacity) > SIZE_MAX / 2) {
        return false;
    }
    buffers->vertices = kerf_alloc(allocator, (size_t)buffer_bytes(capacity));
    if (buffers->vertices) {
        buffers->triangles = (kerf_triangle *)(buffers->vertices + capacity.vertices);
        buffers->indices = (uint32_t *)(buffers->triangles + capacity.triangles);
        buffers->capacity = capacity;
    }
    return buffers->vertices != NULL;
}

void kerf_buffers_release(kerf_buffers *buffers, const kerf_allocator *allocator)
{
    kerf_free(allocator, buffers->vertices, (size_t)buffer_bytes(buffers->capacity));
    *buffers = (kerf_buffers){0};
}

/* What a patch's vertices have in common. The mapping is in the world's frame. */
typedef struct look {
    float normal[3];
    kerf_side mapping;
} look;

static look look_of(const kerf_tree_node *brush, uint32_t side, bool is_reversed)
{
    const kerf_plane *face = &brush->solid->planes[side];
    double scale = (is_reversed ? -1 : 1) / (face->is_axial ? 1 : kerf_plane_length(face));
    look l = {.mapping = kerf_shown_side(brush, side, is_reversed)};
    for (int k = 0; k < 3; k++) {
        l.normal[k] = (float)(face->normal[k] * scale + 0.0);
    }
    return l;
}

static kerf_vertex vertex_at(const look *l, float x, float y, float z)
{
    kerf_vertex vertex = {{x, y, z}, {l->normal[0], l->normal[1], l->normal[2]}, {0}};
    kerf_map_vertex(&l->mapping, &vertex);
    return vertex;
}

void kerf_buffers_write(const kerf_buffers *buffers, const kerf_tree_node *brush,
                        const kerf_patch *patch)
{
    const kerf_outline *outline = patch->outline;
    const kerf_stitching *stitching = outline->stitching;
    KERF_ASSERT(!patch->is_stale);
    KERF_ASSERT(kerf_outline_size(outline).vertices <= patch->slot.vertices.count);
    KERF_ASSERT(patch->slot.vertices.first + patch->slot.vertices.count <=
                buffers->capacity.vertices);
    KERF_ASSERT(patch->slot.triangles.first + patch->slot.drawn <= buffers->capacity.triangles);
    bool is_reversed = kerf_tree_is_negative(brush, NULL);
    look l = look_of(brush, patch->side, is_reversed);

    kerf_vertex *vertex = buffers->vertices + patch->slot.vertices.first;
    kerf_positions at = kerf_outline_positions(outline);
    for (uint32_t i = 0; i < at.count; i++) {
        *vertex++ = vertex_at(&l, at.x[i], at.y[i], at.z[i]);
    }
    for (uint32_t i = 0; stitching && i < stitching->added_count; i++) {
        const float *added = stitching->added[i];
        *vertex++ = vertex_at(&l, added[0], added[1], added[2]);
    }
    kerf_buffers_write_triangles(
        buffers, patch, (kerf_triangle){brush->id, patch->side, l.mapping.material}, is_reversed);
}

void kerf_buffers_write_triangles(const kerf_buffers *buffers, const kerf_patch *patch,
                                  kerf_triangle source, bool is_reversed)
{
    const kerf_outline *outline = patch->outline;
    const kerf_stitching *stitching = outline->stitching;
    const uint32_t base = patch->slot.vertices.first;
    const kerf_corner_triple *triples =
        stitching ? kerf_stitching_triangles(stitching) : kerf_outline_triangles(outline);
    kerf_triangle *triangles = buffers->triangles + patch->slot.triangles.first;
    uint32_t *index = buffers->indices + 3 * patch->slot.triangles.first;
    for (uint32_t i = 0, count = patch->slot.drawn; i < count; i++) {
        triangles[i] = source;
        *index++ = base + triples[i].corners[0];
        *index++ = base + triples[i].corners[1 + is_reversed];
        *index++ = base + triples[i].corners[2 - is_reversed];
    }
}

void kerf_buffers_vacate(const kerf_buffers *buffers, kerf_range triangles)
{
    memset(buffers->triangles + triangles.first, 0, triangles.count * sizeof(kerf_triangle));
    memset(buffers->indices + 3 * triangles.first, 0, triangles.count * sizeof(uint32_t[3]));
}
