/* Greedy merging, as Hertel and Mehlhorn do it for polygons. The union of two pieces can be convex
 * only if they share a whole face, so a hash table of faces gives the candidates. It is convex if
 * each piece is inside all the other's planes but that one. The union is then tried in its turn. */
#include "csg/volume/merge.h"

#include "base/bits.h"

/* The test is quadratic, and physics engines take hulls of a few hundred corners at most. */
enum { MOST_FACES = 64 };

void kerf_merger_clear(kerf_merger *m)
{
    m->pieces.count = m->faces.count = m->buckets.count = 0;
}

void kerf_merger_release(kerf_merger *m, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &m->pieces);
    KERF_RELEASE(allocator, &m->faces);
    KERF_RELEASE(allocator, &m->buckets);
    kerf_polytope_faces_release(&m->found, allocator);
}

/* ---- The table of faces ---- */

/* Two pieces may know a corner by different planes, and their doubles then differ a little. So it
 * is rounded, at a fraction of a step that no regular shape has. */
static uint64_t hash_corner(const double at[3])
{
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        hash =
            hash * 0x9e3779b97f4a7c15u + (uint64_t)(int64_t)(at[k] + (2.0 * KERF_RANGE + 0.3183));
    }
    return kerf_mix(hash);
}

static uint32_t *bucket_of(const kerf_merger *m, uint64_t hash)
{
    return &m->buckets.items[hash & (m->buckets.count - 1)];
}

static void link_faces(kerf_merger *m, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        uint32_t *bucket = bucket_of(m, m->faces.items[i].hash);
        m->faces.items[i].next = *bucket;
        *bucket = i;
    }
}

static bool make_room(kerf_merger *m, const kerf_allocator *allocator, uint32_t more_faces)
{
    const uint32_t wanted = m->faces.count + more_faces;
    if (wanted > m->buckets.count) {
        const uint32_t count = 4u << kerf_highest_bit(wanted);
        if (!KERF_RESERVE(allocator, &m->buckets, count)) {
            return false;
        }
        m->buckets.count = count;
        memset(m->buckets.items, 0xFF, count * sizeof *m->buckets.items);
        link_faces(m, 0, m->faces.count);
    }
    return KERF_RESERVE(allocator, &m->faces, wanted);
}

/* Lists a piece's faces, and leaves them out of the table. */
static bool list_faces(kerf_merger *m, kerf_splitter *s, uint32_t piece)
{
    if (!kerf_splitter_load(s, piece) || !kerf_polytope_find_faces(&s->polytope, &m->found)) {
        return false;
    }
    const uint32_t count = m->found.list.count <= MOST_FACES ? m->found.list.count : 0;
    if (!make_room(m, s->pool.allocator, count) ||
        !KERF_PUSH(s->pool.allocator, &m->pieces,
                   (kerf_merged_piece){piece, {m->faces.count, count}})) {
        return false;
    }
    for (const kerf_polytope_face *face = m->found.list.items; face < m->found.list.items + count;
         face++) {
        uint64_t hash = 0;
        for (uint32_t i = face->edges.first; i < face->edges.first + face->edges.count; i++) {
            hash +=
                hash_corner(s->polytope.vertices.items[m->found.edges.items[i].vertex].point.at);
        }
        m->faces.items[m->faces.count++] =
            (kerf_merged_face){face->plane, hash, m->pieces.count - 1, KERF_NONE};
    }
    return true;
}

/* ---- Merging ---- */

static const kerf_merged_piece *owner_of(const kerf_merger *m, uint32_t face)
{
    return &m->pieces.items[m->faces.items[face].owner];
}

/* Whether the owner of one face is inside all the planes of the other's, but for that face. */
static bool is_within_others(const kerf_merger *m, const kerf_splitter *s, uint32_t face,
                             uint32_t other)
{
    const kerf_volume_piece *piece = &s->pieces.items[owner_of(m, face)->piece];
    const kerf_range faces = owner_of(m, other)->faces;
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++) {
        for (uint32_t j = 0; j < piece->vertex_count && i != other; j++) {
            if (kerf_point_side(&piece->vertices[j].point, m->faces.items[i].plane) > 0) {
                return false;
            }
        }
    }
    return true;
}

/* The face of another piece across which that and this face's owner can merge, or KERF_NONE. */
static uint32_t find_partner(const kerf_merger *m, const kerf_splitter *s, uint32_t face)
{
    const kerf_merged_face *faces = m->faces.items;
    uint32_t other = *bucket_of(m, faces[face].hash);
    while (other != KERF_NONE &&
           !(faces[other].hash == faces[face].hash && owner_of(m, other)->piece != KERF_NONE &&
             kerf_plane_match(faces[face].plane, faces[other].plane) < 0 &&
             is_within_others(m, s, face, other) && is_within_others(m, s, other, face))) {
        other = faces[other].next;
    }
    return other;
}

/* Uses up the owners of two faces, and returns their union. */
static uint32_t unite(kerf_merger *m, kerf_splitter *s, const uint32_t shared[2])
{
    kerf_box box = s->pieces.items[owner_of(m, shared[0])->piece].box;
    kerf_box_add(&box, &s->pieces.items[owner_of(m, shared[1])->piece].box);
    bool ok = kerf_splitter_start_box(s, &box);
    for (int i = 0; i < 2; i++) {
        kerf_merged_piece *owner = &m->pieces.items[m->faces.items[shared[i]].owner];
        for (uint32_t j = owner->faces.first; j < owner->faces.first + owner->faces.count; j++) {
            ok = ok && (j == shared[i] || kerf_splitter_cut(s, m->faces.items[j].plane));
        }
        kerf_splitter_put(s, owner->piece, NULL);
        owner->piece = KERF_NONE;
    }
    KERF_ASSERT(ok || s->failed);
    return ok ? kerf_splitter_save(s) : KERF_NONE;
}

void kerf_merger_add(kerf_merger *m, kerf_splitter *s, uint32_t piece)
{
    while (piece != KERF_NONE) {
        const uint32_t first = m->faces.count;
        s->failed |= !list_faces(m, s, piece);
        uint32_t shared[2] = {first, KERF_NONE};
        while (shared[0] < m->faces.count &&
               (shared[1] = find_partner(m, s, shared[0])) == KERF_NONE) {
            shared[0]++;
        }
        link_faces(m, first, m->faces.count);
        piece = shared[1] == KERF_NONE ? KERF_NONE : unite(m, s, shared);
    }
}
