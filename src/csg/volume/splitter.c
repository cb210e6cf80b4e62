/* Keeps each piece as the vertices of its polytope. To be cut, it is loaded into the one polytope.
 */
#include "csg/volume/splitter.h"

#include <string.h>

void kerf_splitter_release(kerf_splitter *s)
{
    kerf_pool_reset(&s->pool);
    kerf_pool_trim(&s->pool);
    kerf_polytope_release(&s->polytope);
    KERF_RELEASE(s->pool.allocator, &s->pieces);
    KERF_RELEASE(s->pool.allocator, &s->cuts);
    KERF_RELEASE(s->pool.allocator, &s->polygons);
}

bool kerf_splitter_load(kerf_splitter *s, uint32_t index)
{
    KERF_ASSERT(index < s->pieces.count);
    const kerf_volume_piece *piece = &s->pieces.items[index];
    s->failed |= !KERF_RESERVE(s->pool.allocator, &s->polytope.vertices, piece->vertex_count);
    if (!s->failed) {
        memcpy(s->polytope.vertices.items, piece->vertices,
               piece->vertex_count * sizeof *piece->vertices);
        s->polytope.vertices.count = piece->vertex_count;
        s->polytope.newest = 0;
    }
    return !s->failed;
}

uint32_t kerf_splitter_save(kerf_splitter *s)
{
    uint32_t count = s->polytope.vertices.count;
    kerf_volume_piece piece = {kerf_box_empty(),
                               kerf_pool_take(&s->pool, count * sizeof *piece.vertices), count,
                               KERF_NONE};
    for (uint32_t i = 0; piece.vertices && i < count; i++) {
        const kerf_polytope_vertex *vertex = &s->polytope.vertices.items[i];
        piece.vertices[i] = *vertex;
        kerf_box_add_point(&piece.box, vertex->point.at, vertex->point.integer_axes);
    }
    s->failed |= !piece.vertices || (s->most_pieces > 0 && s->pieces.count == s->most_pieces) ||
                 !KERF_PUSH(s->pool.allocator, &s->pieces, piece);
    return s->failed ? KERF_NONE : s->pieces.count - 1;
}

void kerf_splitter_put(kerf_splitter *s, uint32_t piece, uint32_t *list)
{
    if (piece != KERF_NONE && list) {
        s->pieces.items[piece].next = *list;
        *list = piece;
    } else if (piece != KERF_NONE) {
        const kerf_volume_piece *gone = &s->pieces.items[piece];
        kerf_pool_give(&s->pool, gone->vertices, gone->vertex_count * sizeof *gone->vertices);
    }
}

bool kerf_splitter_cut(kerf_splitter *s, const kerf_plane *plane)
{
    kerf_status status = kerf_polytope_cut(&s->polytope, plane);
    s->failed |= status == KERF_NO_MEMORY;
    return status == KERF_OK;
}

bool kerf_splitter_clear(kerf_splitter *s, const kerf_box *box)
{
    kerf_pool_reset(&s->pool);
    s->pieces.count = 0;
    kerf_plane *walls = kerf_pool_take(&s->pool, 6 * sizeof *walls);
    s->failed = !walls;
    if (walls) {
        kerf_box_walls(box, walls);
        s->failed = !kerf_polytope_start_box(&s->polytope, walls);
    }
    return !s->failed;
}

void kerf_splitter_split(kerf_splitter *s, uint32_t piece, const kerf_plane *plane,
                         uint32_t parts[2])
{
    void *memory = kerf_pool_take(&s->pool, kerf_plane_bytes(plane));
    s->failed |= !memory;
    parts[0] = parts[1] = KERF_NONE;
    if (!memory || !kerf_splitter_load(s, piece)) {
        return;
    }
    if (!kerf_splitter_cut(s, kerf_copy_plane(memory, plane, true))) {
        parts[0] = piece;
        return;
    }
    parts[1] = kerf_splitter_save(s);
    parts[0] = kerf_splitter_load(s, piece) && kerf_splitter_cut(s, plane) ? kerf_splitter_save(s)
                                                                           : KERF_NONE;
    kerf_splitter_put(s, piece, NULL);
}
