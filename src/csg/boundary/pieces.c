/* Divides convex pieces by a convex brush, as in Sutherland-Hodgman clipping, but keeping both
 * parts.
 *
 * Each vertex is tested against up to 32 of the brush's planes at once, and keeps the answers as
 * bits. If no vertex of a piece is outside any plane, the piece is inside the brush. If some plane
 * has vertices outside it and none inside, the piece is outside. Otherwise the piece is split by
 * one plane, the outer part is put aside, and the rest is tested again. A new vertex is the meeting
 * of the face, the edge's plane and the splitting plane, so it is exact. */
#include "csg/boundary/pieces.h"

#include "base/bits.h"
#include "csg/exact/sides.h"

enum { PLANES_AT_ONCE = 32 };

/* As many of a brush's planes as fit the bits of a kerf_sides. */
typedef struct plane_set {
    const kerf_plane *planes;
    const kerf_plane_batch *batches;
    uint32_t batch_count;
    uint32_t in_play;
    uint32_t stamp;
} plane_set;

void kerf_pieces_release(kerf_pieces *pieces)
{
    KERF_RELEASE(pieces->allocator, &pieces->vertices);
    KERF_RELEASE(pieces->allocator, &pieces->edges);
    KERF_RELEASE(pieces->allocator, &pieces->pieces);
}

static bool make_room(kerf_pieces *p, uint32_t vertices, uint32_t edges)
{
    p->failed |= !KERF_RESERVE(p->allocator, &p->vertices, p->vertices.count + vertices) ||
                 !KERF_RESERVE(p->allocator, &p->edges, p->edges.count + edges) ||
                 !KERF_RESERVE(p->allocator, &p->pieces, p->pieces.count + 1);
    return !p->failed;
}

/* Call once its point is set. */
static void start_vertex(kerf_piece_vertex *vertex)
{
    vertex->box = kerf_box_around(vertex->point.at, vertex->point.integer_axes);
    vertex->stamp = 0;
    vertex->degree = 0;
}

static void bound(kerf_pieces *p, kerf_piece *piece)
{
    const kerf_piece_edge *edges = p->edges.items;
    kerf_box box = kerf_box_empty();
    uint32_t edge = piece->edge;
    do {
        kerf_box_add(&box, &p->vertices.items[edges[edge].from].box);
        edge = edges[edge].next;
    } while (edge != piece->edge);
    piece->box = box;
}

static bool start(kerf_pieces *p, const kerf_plane *face, uint32_t count)
{
    p->face = face;
    p->axes = kerf_plane_axes(face);
    p->vertices.count = p->edges.count = p->pieces.count = p->stamp = 0;
    p->failed = p->has_spanned = false;
    return count > 0 && make_room(p, count, count);
}

uint32_t kerf_pieces_start_ring(kerf_pieces *p, const kerf_point *corners, uint32_t count)
{
    if (!start(p, corners->planes[0], count)) {
        return KERF_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        p->vertices.items[i].point = corners[i];
        start_vertex(&p->vertices.items[i]);
        p->edges.items[i] =
            (kerf_piece_edge){i, i + 1 == count ? 0 : i + 1, KERF_NONE, corners[i].planes[2]};
    }
    p->vertices.count = p->edges.count = count;
    p->pieces.items[p->pieces.count++] = (kerf_piece){.next = KERF_NONE};
    p->has_spanned = true;
    bound(p, p->pieces.items);
    return 0;
}

uint32_t kerf_pieces_start(kerf_pieces *p, const kerf_solid *solid, uint32_t side,
                           const kerf_box *box)
{
    uint32_t count = solid->faces[side].count;
    if (!start(p, &solid->planes[side], count)) {
        return KERF_NONE;
    }
    KERF_ASSERT(count >= 3);
    const kerf_solid_edge *ring = solid->edges + solid->faces[side].first;
    const kerf_plane *arriving = &solid->planes[ring[count - 1].side];
    for (uint32_t i = 0; i < count; i++) {
        const kerf_solid_corner *corner = &solid->corners[ring[i].corner];
        const kerf_plane *leaving = &solid->planes[ring[i].side];
        p->vertices.items[i].point = (kerf_point){{corner->at[0], corner->at[1], corner->at[2]},
                                                  {p->face, arriving, leaving},
                                                  corner->integer_axes,
                                                  0};
        start_vertex(&p->vertices.items[i]);
        p->edges.items[i] = (kerf_piece_edge){i, i + 1 == count ? 0 : i + 1, KERF_NONE, leaving};
        arriving = leaving;
    }
    p->vertices.count = p->edges.count = count;
    p->pieces.items[p->pieces.count++] = (kerf_piece){*box, 0, KERF_NONE};
    return 0;
}

static void split_edge(kerf_pieces *p, uint32_t edge, const kerf_plane *plane)
{
    kerf_piece_edge *edges = p->edges.items;
    uint32_t middle = p->vertices.count++, twin = edges[edge].twin, rest = p->edges.count++;
    kerf_point_make(&p->vertices.items[middle].point, p->face, edges[edge].plane, plane);
    start_vertex(&p->vertices.items[middle]);
    KERF_ASSERT(twin == KERF_NONE || edges[twin].twin == edge);
    edges[rest] = (kerf_piece_edge){middle, edges[edge].next, twin, edges[edge].plane};
    edges[edge].next = rest;
    if (twin != KERF_NONE) {
        uint32_t twin_rest = p->edges.count++;
        edges[twin_rest] = (kerf_piece_edge){middle, edges[twin].next, edge, edges[twin].plane};
        edges[twin].next = twin_rest;
        edges[twin].twin = rest;
        edges[edge].twin = twin_rest;
    }
}

static int side_at(const kerf_pieces *p, uint32_t edge, uint32_t bit)
{
    kerf_sides sides = p->vertices.items[p->edges.items[edge].from].sides;
    return ((sides.outside & bit) != 0) - ((sides.inside & bit) != 0);
}

/* The piece has vertices on both sides of the plane, as their `bit` says. It keeps the inside, and
 * the outside is returned as a new piece. Neither's box is brought up to date. */
static uint32_t split(kerf_pieces *p, uint32_t piece, const kerf_plane *plane, uint32_t bit)
{
    kerf_piece_edge *edges = p->edges.items;
    uint32_t last[2] = {KERF_NONE, KERF_NONE}; /* the edges that reach the plane from in and out */
    uint32_t edge = p->pieces.items[piece].edge;
    for (int from = side_at(p, edge, bit); last[0] == KERF_NONE || last[1] == KERF_NONE;) {
        uint32_t next = edges[edge].next;
        int to = side_at(p, next, bit);
        if (from != 0 && to != from) {
            last[from > 0] = edge;
            if (to != 0) {
                split_edge(p, edge, plane);
            }
        }
        edge = next;
        from = to;
    }
    uint32_t inner = p->edges.count++, outer = p->edges.count++;
    uint32_t first_out = edges[last[0]].next, first_in = edges[last[1]].next;
    edges[inner] = (kerf_piece_edge){edges[first_out].from, first_in, outer, plane};
    edges[outer] = (kerf_piece_edge){edges[first_in].from, first_out, inner, plane};
    edges[last[0]].next = inner;
    edges[last[1]].next = outer;
    KERF_ASSERT(p->edges.count <= p->edges.capacity);
    KERF_ASSERT(p->vertices.count <= p->vertices.capacity);
    p->pieces.items[piece].edge = inner;
    p->pieces.items[p->pieces.count].edge = outer;
    return p->pieces.count++;
}

static void discard(kerf_pieces *p, uint32_t piece)
{
    kerf_piece_edge *edges = p->edges.items;
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    do {
        if (edges[edge].twin != KERF_NONE) {
            edges[edges[edge].twin].twin = KERF_NONE;
        }
        edge = edges[edge].next;
    } while (edge != first);
}

static void put(kerf_pieces *p, uint32_t piece, bool has_changed, uint32_t *list)
{
    if (!list) {
        discard(p, piece);
        return;
    }
    if (has_changed) {
        bound(p, &p->pieces.items[piece]);
    }
    p->pieces.items[piece].next = *list;
    *list = piece;
}

void kerf_pieces_put(kerf_pieces *p, uint32_t piece, uint32_t *list)
{
    if (piece != KERF_NONE) {
        put(p, piece, true, list);
    }
}

void kerf_pieces_split(kerf_pieces *p, uint32_t piece, const kerf_plane *plane, uint32_t parts[2])
{
    parts[0] = parts[1] = KERF_NONE;
    if (piece == KERF_NONE || !make_room(p, 2, 6)) {
        return;
    }
    kerf_sides any = {0, 0};
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    do {
        kerf_piece_vertex *vertex = &p->vertices.items[p->edges.items[edge].from];
        int side = kerf_point_side(&vertex->point, plane);
        vertex->sides = (kerf_sides){side > 0, side < 0};
        any = (kerf_sides){any.outside | (side > 0), any.inside | (side < 0)};
        edge = p->edges.items[edge].next;
    } while (edge != first);
    parts[!any.inside] = piece;
    if (any.inside && any.outside) {
        parts[1] = split(p, piece, plane, 1);
    }
}

uint32_t kerf_pieces_trim(kerf_pieces *p, uint32_t piece, const kerf_plane *plane)
{
    uint32_t parts[2];
    kerf_pieces_split(p, piece, plane, parts);
    kerf_pieces_put(p, parts[1], NULL);
    if (parts[0] != KERF_NONE && parts[1] != KERF_NONE) {
        bound(p, &p->pieces.items[parts[0]]);
    }
    return parts[0];
}

static void find_sides(kerf_sides_test *test, const plane_set *c, kerf_piece_vertex *vertex)
{
    kerf_sides sides = test(c->batches, c->batch_count, vertex->point.at);
    uint32_t undecided = c->in_play & ~(sides.outside | sides.inside);
    for (undecided &= ~(uint32_t)c->batches->integer_heights[vertex->point.integer_axes]; undecided;
         undecided &= undecided - 1) {
        uint32_t index = kerf_lowest_bit(undecided);
        const kerf_plane *plane = &c->planes[index];
        if (plane == vertex->point.planes[2]) {
            continue;
        }
        int side = kerf_exact_side(&vertex->point, plane);
        sides.outside |= (uint32_t)(side > 0) << index;
        sides.inside |= (uint32_t)(side < 0) << index;
    }
#ifdef KERF_VALIDATE
    for (uint32_t bits = c->in_play; bits; bits &= bits - 1) {
        uint32_t i = kerf_lowest_bit(bits);
        int side = (int)(sides.outside >> i & 1) - (int)(sides.inside >> i & 1);
        KERF_AUDIT(side == kerf_reference_side(&vertex->point, &c->planes[i]));
    }
#endif
    vertex->sides = sides;
    vertex->stamp = c->stamp;
}

/* The planes that any vertex of the piece is outside, and inside. */
static kerf_sides sides_of_piece(kerf_pieces *p, kerf_sides_test *test, const plane_set *c,
                                 uint32_t piece)
{
    kerf_sides any = {0, 0};
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    do {
        kerf_piece_vertex *vertex = &p->vertices.items[p->edges.items[edge].from];
        if (vertex->stamp != c->stamp) {
            find_sides(test, c, vertex);
        }
        any.outside |= vertex->sides.outside;
        any.inside |= vertex->sides.inside;
        edge = p->edges.items[edge].next;
    } while (edge != first);
    return any;
}

static bool is_separated(kerf_sides any)
{
    return (any.outside & ~any.inside) != 0;
}

static plane_set planes_from(const kerf_pieces *p, const kerf_solid *solid, uint32_t flush_side,
                             uint32_t first)
{
    uint32_t count = KERF_MIN(solid->side_count - first, PLANES_AT_ONCE);
    uint32_t flush = flush_side - first < count ? 1u << (flush_side - first) : 0;
    return (plane_set){solid->planes + first, solid->batches + first / KERF_SIMD_WIDTH,
                       (count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH,
                       (uint32_t)(((uint64_t)1 << count) - 1) & ~flush,
                       p->stamp + 1 + first / PLANES_AT_ONCE};
}

/* Splits off what is outside each plane in turn. KERF_SOME_INSIDE if any of the piece is left. */
static uint32_t clip(kerf_pieces *p, kerf_sides_test *test, const plane_set *c, uint32_t piece,
                     uint32_t *outside)
{
    for (uint32_t outcome = 0;; outcome = KERF_SOME_SPLIT) {
        kerf_sides any = sides_of_piece(p, test, c, piece);
        if (any.outside == 0) {
            return outcome | KERF_SOME_INSIDE;
        }
        if (is_separated(any) || !make_room(p, 2, 6)) {
            return outcome;
        }
        uint32_t index = kerf_lowest_bit(any.outside);
        put(p, split(p, piece, &c->planes[index], 1u << index), true, outside);
    }
}

/* As clip, for a brush with more planes than fit one plane_set. */
KERF_NOT_INLINED static uint32_t clip_by_many(kerf_pieces *p, kerf_sides_test *test,
                                              const kerf_solid *solid, uint32_t flush_side,
                                              uint32_t piece, uint32_t *outside)
{
    /* One of the later planes may show that there is nothing to split. */
    for (uint32_t first = PLANES_AT_ONCE; first < solid->side_count; first += PLANES_AT_ONCE) {
        plane_set c = planes_from(p, solid, flush_side, first);
        if (is_separated(sides_of_piece(p, test, &c, piece))) {
            return 0;
        }
    }
    uint32_t outcome = KERF_SOME_INSIDE;
    for (uint32_t first = 0; first < solid->side_count && outcome & KERF_SOME_INSIDE;
         first += PLANES_AT_ONCE) {
        plane_set c = planes_from(p, solid, flush_side, first);
        outcome = (outcome & KERF_SOME_SPLIT) | clip(p, test, &c, piece, outside);
    }
    return outcome;
}

/* A piece that only touches a brush, seen along the face's normal, shares no area with it. */
static kerf_box inner_box(const kerf_solid *solid, kerf_axes axes)
{
    static const int32_t margins[3][4] = {{0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    kerf_box box;
    for (int k = 0; k < 4; k++) {
        box.low[k] = solid->box.low[k] + margins[3 - axes.u - axes.v][k];
        box.high[k] = solid->box.high[k] - margins[3 - axes.u - axes.v][k];
    }
    return box;
}

static uint32_t move_all(kerf_pieces *p, uint32_t pieces, uint32_t *list)
{
    for (uint32_t piece = pieces, next; piece != KERF_NONE; piece = next) {
        next = p->pieces.items[piece].next;
        put(p, piece, false, list);
    }
    return KERF_SOME_OUTSIDE;
}

static uint32_t divide(kerf_pieces *p, kerf_sides_test *test, const kerf_solid *solid,
                       uint32_t flush_side, uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    if (!solid) {
        return move_all(p, pieces, outside);
    }
    const kerf_box box = inner_box(solid, p->axes);
    const plane_set c = planes_from(p, solid, flush_side, 0);
    uint32_t outcomes = 0;
    for (uint32_t piece = pieces, next; piece != KERF_NONE; piece = next) {
        next = p->pieces.items[piece].next;
        uint32_t outcome = 0;
        if (kerf_box_overlaps(&p->pieces.items[piece].box, &box)) {
            outcome = solid->side_count <= PLANES_AT_ONCE
                          ? clip(p, test, &c, piece, outside)
                          : clip_by_many(p, test, solid, flush_side, piece, outside);
        }
        put(p, piece, outcome & KERF_SOME_SPLIT, outcome & KERF_SOME_INSIDE ? inside : outside);
        outcomes |= outcome == KERF_SOME_INSIDE ? outcome : outcome | KERF_SOME_OUTSIDE;
    }
    p->stamp += solid->side_count / PLANES_AT_ONCE + 1;
    return outcomes;
}

KERF_FLATTENED static uint32_t divide_portably(void *user, const kerf_solid *solid,
                                               uint32_t flush_side, uint32_t pieces,
                                               uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_portable, solid, flush_side, pieces, inside, outside);
}

#if KERF_HAS_AVX2_PATH
KERF_AVX2 KERF_FLATTENED static uint32_t divide_with_avx2(void *user, const kerf_solid *solid,
                                                          uint32_t flush_side, uint32_t pieces,
                                                          uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_avx2, solid, flush_side, pieces, inside, outside);
}
#elif KERF_HAS_NEON_PATH
KERF_FLATTENED static uint32_t divide_with_neon(void *user, const kerf_solid *solid,
                                                uint32_t flush_side, uint32_t pieces,
                                                uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_neon, solid, flush_side, pieces, inside, outside);
}
#endif

kerf_divide *kerf_pieces_divider(const kerf_pieces *pieces)
{
#if KERF_HAS_AVX2_PATH
    if (pieces->simd == &kerf_simd_avx2) {
        return divide_with_avx2;
    }
#elif KERF_HAS_NEON_PATH
    if (pieces->simd == &kerf_simd_neon) {
        return divide_with_neon;
    }
#endif
    (void)pieces;
    return divide_portably;
}
