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
    KERF_RELEASE(s->pool.allocator, &s->nodes);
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

/* Only the blocks of planes that reach the box can cut anything off. */
bool kerf_splitter_cut_to(kerf_splitter *s, const kerf_solid *solid)
{
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; tree && i < s->polytope.vertices.count; i++) {
        kerf_box_add_point(&box, s->polytope.vertices.items[i].point.at, 0);
    }
    bool is_left = true;
    for (uint32_t i = 0; i < solid->face_count && is_left; i++) {
        if (tree && i % KERF_BLOCK_SIZE == 0) {
            const uint32_t block = kerf_next_block_reaching(tree, i / KERF_BLOCK_SIZE, &box);
            if (block == KERF_NONE) {
                break;
            }
            i = block * KERF_BLOCK_SIZE;
        }
        is_left = (solid->details && solid->details->skeleton.faces[i].count == 0) ||
                  kerf_splitter_cut(s, kerf_solid_plane(solid, i));
    }
    return is_left;
}

void *kerf_splitter_take(kerf_splitter *s, size_t bytes)
{
    void *memory = kerf_pool_take(&s->pool, bytes);
    s->failed |= !memory;
    return memory;
}

static const kerf_plane *copy_plane(kerf_splitter *s, const kerf_plane *plane, bool is_reversed)
{
    void *memory = kerf_splitter_take(s, kerf_plane_bytes(plane));
    return memory ? kerf_copy_plane(memory, plane, is_reversed) : NULL;
}

const kerf_plane *kerf_splitter_copy(kerf_splitter *s, const kerf_plane *plane)
{
    return copy_plane(s, plane, false);
}

bool kerf_splitter_start_box(kerf_splitter *s, const kerf_box *box)
{
    kerf_plane *walls = kerf_splitter_take(s, 6 * sizeof *walls);
    if (walls) {
        kerf_box_walls(box, walls);
        s->failed |= !kerf_polytope_start_box(&s->polytope, walls);
    }
    s->walls = walls;
    return !s->failed;
}

bool kerf_splitter_clear(kerf_splitter *s, const kerf_box *box)
{
    kerf_pool_reset(&s->pool);
    s->pieces.count = s->polygons.count = s->nodes.count = 0;
    s->failed = false;
    return kerf_splitter_start_box(s, box);
}

uint32_t kerf_splitter_half(kerf_splitter *s, uint32_t piece, const kerf_plane *plane,
                            bool is_outside)
{
    plane = is_outside ? copy_plane(s, plane, true) : plane;
    return kerf_splitter_load(s, piece) && kerf_splitter_cut(s, plane) ? kerf_splitter_save(s)
                                                                       : KERF_NONE;
}

void kerf_splitter_split(kerf_splitter *s, uint32_t piece, const kerf_plane *plane,
                         uint32_t parts[2])
{
    parts[0] = piece;
    parts[1] = kerf_splitter_half(s, piece, plane, true);
    if (parts[1] != KERF_NONE) {
        parts[0] = kerf_splitter_half(s, piece, plane, false);
        kerf_splitter_put(s, piece, NULL);
    }
}
