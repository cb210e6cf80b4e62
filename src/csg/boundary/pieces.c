/* Divides convex pieces by a convex brush, as in Sutherland-Hodgman clipping, but keeping both
 * parts.
 *
 * Each vertex is tested against up to 32 of the brush's planes at once, and keeps the answers as
 * bits. If no vertex of a piece is outside any plane, the piece is inside the brush. If some plane
 * has vertices outside it and none inside, the piece is outside. Otherwise the piece is split by
 * one plane, the outer part is put aside, and the rest is tested again. A new vertex is the meeting
 * of the face, the edge's plane and the splitting plane, so it is exact.
 *
 * A brush with more planes is asked, vertex by vertex, for one plane that the vertex is outside. */
#include "csg/boundary/pieces.h"

#include "base/bits.h"
#include "csg/exact/sides.h"

/* The planes of a brush that has no more than fit the bits of a kerf_sides. */
typedef struct plane_set {
    const kerf_solid *solid;
    const kerf_plane_batch *batches;
    uint32_t batch_count;
    uint32_t in_play;
} plane_set;

void kerf_pieces_prepare(kerf_pieces *pieces)
{
    kerf_plane walls[6];
    kerf_box_walls(&(kerf_box){{0}, {0}}, walls);
    kerf_clear_plane_batch(&pieces->walls);
    for (uint32_t i = 0; i < 6; i++) {
        kerf_set_batch_plane(&pieces->walls, i, &walls[i]);
    }
}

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
    p->vertices.count = p->edges.count = p->pieces.count = 0;
    p->stamp = 1;
    p->separators[0] = p->separators[1] = KERF_NONE;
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

uint32_t kerf_pieces_start(kerf_pieces *p, const kerf_solid *solid, const kerf_skeleton *skeleton,
                           uint32_t face, const kerf_box *box)
{
    uint32_t count = skeleton->faces[face].count;
    if (!start(p, kerf_solid_plane(solid, face), count)) {
        return KERF_NONE;
    }
    KERF_ASSERT(count >= 3);
    const kerf_ring_edge *ring = skeleton->edges + skeleton->faces[face].first;
    const kerf_plane *arriving = kerf_solid_plane(solid, ring[count - 1].face);
    for (uint32_t i = 0; i < count; i++) {
        const kerf_plane *leaving = kerf_solid_plane(solid, ring[i].face);
        p->vertices.items[i].point =
            kerf_corner_point(&skeleton->corners[ring[i].corner], p->face, arriving, leaving);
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

/* Splits a piece between the ends of two of its edges: those that reach the plane from inside and
 * from outside. Returns the outer part. */
static uint32_t join(kerf_pieces *p, uint32_t piece, const kerf_plane *plane,
                     const uint32_t last[2])
{
    kerf_piece_edge *edges = p->edges.items;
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
    return join(p, piece, plane, last);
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

/* ---- Holes ---- */

/* Sets a bit for each of the solid's corners that is in front of the face. False unless doubles
 * show that none is on it. */
static bool find_in_front(const kerf_plane *face, const kerf_skeleton *skeleton, uint64_t *in_front)
{
    bool is_sure = skeleton->corner_count <= 64;
    for (uint32_t i = 0; i < skeleton->corner_count && is_sure; i++) {
        const double height = kerf_plane_height(face, skeleton->corners[i].at);
        is_sure = fabs(height) > face->size * KERF_ERROR_BOUND;
        *in_front |= (uint64_t)(height > 0) << i;
    }
    return is_sure;
}

/* The face across that edge of a solid's face which passes from the front to the back, or
 * KERF_NONE. */
static uint32_t next_on_rim(const kerf_skeleton *skeleton, uint32_t face, uint64_t in_front)
{
    const kerf_ring_edge *ring = skeleton->edges + skeleton->faces[face].first;
    uint32_t next = KERF_NONE;
    for (uint32_t i = 0, last = skeleton->faces[face].count - 1; i < skeleton->faces[face].count;
         last = i++) {
        next = (in_front >> ring[last].corner & ~(in_front >> ring[i].corner) & 1) ? ring[last].face
                                                                                   : next;
    }
    return next;
}

static bool is_within_piece(const kerf_pieces *p, uint32_t piece, uint32_t first_vertex)
{
    const kerf_piece_edge *edges = p->edges.items;
    bool is_within = true;
    uint32_t edge = p->pieces.items[piece].edge;
    do {
        for (uint32_t i = first_vertex; i < p->vertices.count; i++) {
            is_within &= kerf_point_side(&p->vertices.items[i].point, edges[edge].plane) < 0;
        }
    } while ((edge = edges[edge].next) != p->pieces.items[piece].edge);
    return is_within;
}

bool kerf_pieces_pierce(kerf_pieces *p, uint32_t piece, const kerf_solid *solid, uint32_t *holes)
{
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    const uint32_t first_vertex = p->vertices.count, first_edge = p->edges.count;
    uint64_t in_front = 0;
    if (!find_in_front(p->face, &skeleton, &in_front) ||
        !make_room(p, solid->face_count, solid->face_count)) {
        return false;
    }
    uint32_t first = 0, next = KERF_NONE;
    while (first < solid->face_count &&
           (next = next_on_rim(&skeleton, first, in_front)) == KERF_NONE) {
        first++;
    }
    /* The way is lost at a plane that only touches the solid along an edge. */
    for (uint32_t face = first; next != KERF_NONE;
         next = next_on_rim(&skeleton, face = next, in_front)) {
        KERF_ASSERT(p->vertices.count - first_vertex < solid->face_count);
        const kerf_plane *leaving = kerf_solid_plane(solid, next);
        kerf_piece_vertex *vertex = &p->vertices.items[p->vertices.count];
        kerf_point_make(&vertex->point, p->face, kerf_solid_plane(solid, face), leaving);
        vertex->degree = 0;
        p->edges.items[p->edges.count] =
            (kerf_piece_edge){p->vertices.count++, next == first ? first_edge : p->edges.count + 1,
                              KERF_NONE, leaving};
        p->edges.count++;
        if (next == first) {
            break;
        }
    }
    if (next == KERF_NONE || !is_within_piece(p, piece, first_vertex)) {
        p->vertices.count = first_vertex;
        p->edges.count = first_edge;
        return false;
    }
    p->pieces.items[p->pieces.count] = (kerf_piece){.edge = first_edge, *holes};
    *holes = p->pieces.count++;
    return true;
}

/* ---- Planes that separate ---- */

static kerf_piece_vertex *start_of(const kerf_pieces *p, uint32_t edge)
{
    return &p->vertices.items[p->edges.items[edge].from];
}

static bool is_outside_plane(const kerf_pieces *p, uint32_t piece, const kerf_plane *plane)
{
    const uint32_t first = p->pieces.items[piece].edge;
    for (uint32_t edge = first; kerf_point_side(&start_of(p, edge)->point, plane) >= 0;) {
        if ((edge = p->edges.items[edge].next) == first) {
            return true;
        }
    }
    return false;
}

static void remember_separator(kerf_pieces *p, uint32_t face)
{
    p->separators[1] = p->separators[0];
    p->separators[0] = face;
}

/* In a pile, one plane of a brush often has piece after piece outside it. Where a tool is swept, so
 * has the same plane of the next brush. */
static bool is_outside_separator(const kerf_pieces *p, const kerf_solid *solid, uint32_t flush_face,
                                 uint32_t piece)
{
    bool is_outside = false;
    for (int i = 0; i < 2 && !is_outside; i++) {
        const uint32_t face = p->separators[i];
        is_outside = face < solid->face_count && face != flush_face &&
                     solid->details->skeleton.faces[face].count > 0 &&
                     is_outside_plane(p, piece, kerf_solid_plane(solid, face));
    }
    return is_outside;
}

/* ---- By a brush with few planes ---- */

static void find_sides(kerf_sides_test *test, const plane_set *c, kerf_piece_vertex *vertex)
{
    kerf_sides sides = test(c->batches, c->batch_count, vertex->point.at);
    uint32_t undecided = c->in_play & ~(sides.outside | sides.inside);
    for (undecided &= ~(uint32_t)c->batches->integer_heights[vertex->point.integer_axes]; undecided;
         undecided &= undecided - 1) {
        uint32_t index = kerf_lowest_bit(undecided);
        const kerf_plane *plane = kerf_solid_plane(c->solid, index);
        if (plane == vertex->point.planes[2] || plane == vertex->point.planes[1]) {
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
        KERF_AUDIT(side == kerf_reference_side(&vertex->point, kerf_solid_plane(c->solid, i)));
    }
#endif
    vertex->sides = sides;
}

/* The planes that any vertex of the piece is outside, and inside. */
static kerf_sides sides_of_piece(kerf_pieces *p, kerf_sides_test *test, const plane_set *c,
                                 uint32_t piece)
{
    kerf_sides any = {0, 0};
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    do {
        kerf_piece_vertex *vertex = &p->vertices.items[p->edges.items[edge].from];
        if (vertex->stamp != p->stamp) {
            vertex->stamp = p->stamp;
            find_sides(test, c, vertex);
        }
        any.outside |= vertex->sides.outside;
        any.inside |= vertex->sides.inside;
        edge = p->edges.items[edge].next;
    } while (edge != first);
    return any;
}

static plane_set planes_of(kerf_pieces *p, const kerf_solid *solid, uint32_t flush_face)
{
    const uint32_t count = KERF_MIN(solid->face_count, KERF_BLOCK_SIZE);
    const uint32_t flush = flush_face < count ? 1u << flush_face : 0;
    for (int k = 0; k < 3 && !solid->details; k++) {
        p->walls.offset[2 * k] = -solid->box.low[k];
        p->walls.offset[2 * k + 1] = solid->box.high[k];
    }
    return (plane_set){solid, solid->details ? solid->details->batches : &p->walls,
                       (count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH,
                       (uint32_t)(((uint64_t)1 << count) - 1) & ~flush};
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
        const uint32_t separators = any.outside & ~any.inside;
        if (separators) {
            remember_separator(p, kerf_lowest_bit(separators));
        }
        if (separators || !make_room(p, 2, 6)) {
            return outcome;
        }
        uint32_t index = kerf_lowest_bit(any.outside);
        put(p, split(p, piece, kerf_solid_plane(c->solid, index), 1u << index), true, outside);
    }
}

/* ---- By a brush with many ---- */

static uint32_t separating_plane(const kerf_pieces *p, const kerf_plane_tree *tree, uint32_t edge)
{
    kerf_piece_vertex *vertex = start_of(p, edge);
    if (vertex->stamp != p->stamp) {
        vertex->stamp = p->stamp;
        vertex->separating = kerf_find_separating(tree, p->simd, &vertex->point);
    }
    return vertex->separating;
}

/* Most pieces that miss a brush are wholly outside the plane that their middle is furthest from. */
static bool is_plainly_outside(kerf_pieces *p, const kerf_plane_tree *tree, uint32_t piece)
{
    const uint32_t first = p->pieces.items[piece].edge;
    double middle[3] = {0}, count = 0;
    uint32_t edge = first;
    do {
        for (int k = 0; k < 3; k++) {
            middle[k] += start_of(p, edge)->point.at[k];
        }
        count++;
    } while ((edge = p->edges.items[edge].next) != first);
    const double share = 1 / count;
    const uint32_t index = kerf_guess_separating(
        tree, p->simd, (const double[3]){middle[0] * share, middle[1] * share, middle[2] * share});
    if (index == KERF_NONE || !is_outside_plane(p, piece, kerf_tree_plane(tree, index))) {
        return false;
    }
    remember_separator(p, index);
    return true;
}

/* Two edges in a row. Every vertex from the anchor to the start of the second is in the brush. */
typedef struct walk {
    uint32_t anchor, arriving, edge;
} walk;

/* The walk's edge ends outside the plane. This splits off that run of vertices, and looks at no
 * others. It gives up if the run ends at the anchor, or if what is left may have no area. */
static bool cut_run(kerf_pieces *p, walk *w, uint32_t piece, const kerf_plane *plane,
                    uint32_t *outside)
{
    const kerf_piece_edge *edges = p->edges.items;
    const int before = kerf_point_side(&start_of(p, w->edge)->point, plane);
    uint32_t last[2] = {before == 0 ? w->arriving : w->edge, edges[w->edge].next};
    int after;
    while ((after = kerf_point_side(&start_of(p, edges[last[1]].next)->point, plane)) > 0) {
        last[1] = edges[last[1]].next;
    }
    if ((before == 0 && after == 0) || edges[edges[last[1]].next].from == w->anchor) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if ((i == 0 ? before : after) != 0) {
            split_edge(p, last[i], plane);
        }
    }
    put(p, join(p, piece, plane, last), true, outside);
    w->edge = edges[w->arriving].next;
    return true;
}

/* Goes once round a piece from a vertex in the brush, and cuts off what is not. Returns a plane
 * that it must be split by in the ordinary way, or KERF_NONE if all that is left is inside. */
static uint32_t walk_round(kerf_pieces *p, const kerf_plane_tree *tree, uint32_t piece,
                           uint32_t *outside)
{
    walk w = {.edge = p->pieces.items[piece].edge};
    uint32_t index = separating_plane(p, tree, w.edge);
    w.anchor = p->edges.items[w.edge].from;
    for (w.arriving = w.edge; index == KERF_NONE && p->edges.items[w.arriving].next != w.edge;) {
        w.arriving = p->edges.items[w.arriving].next;
    }
    while (index == KERF_NONE && p->edges.items[p->edges.items[w.edge].next].from != w.anchor) {
        const uint32_t next = p->edges.items[w.edge].next;
        index = separating_plane(p, tree, next);
        if (index == KERF_NONE) {
            w = (walk){w.anchor, w.edge, next};
        } else if (make_room(p, 2, 6) &&
                   cut_run(p, &w, piece, kerf_tree_plane(tree, index), outside)) {
            index = KERF_NONE;
        }
    }
    return index;
}

/* As clip. */
KERF_NOT_INLINED static uint32_t clip_by_many(kerf_pieces *p, const kerf_plane_tree *tree,
                                              uint32_t piece, uint32_t *outside)
{
    if (is_plainly_outside(p, tree, piece)) {
        return 0;
    }
    const uint32_t count = p->pieces.count;
    uint32_t index, parts[2] = {piece, KERF_NONE};
    while (parts[0] != KERF_NONE && (index = walk_round(p, tree, piece, outside)) != KERF_NONE) {
        kerf_pieces_split(p, piece, kerf_tree_plane(tree, index), parts);
        if (parts[0] != KERF_NONE) {
            KERF_ASSERT(parts[1] != KERF_NONE);
            put(p, parts[1], true, outside);
        }
    }
    return (p->pieces.count > count ? KERF_SOME_SPLIT : 0) |
           (parts[0] != KERF_NONE ? KERF_SOME_INSIDE : 0);
}

/* ---- Dividing ---- */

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
                       uint32_t flush_face, uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    if (!solid) {
        return move_all(p, pieces, outside);
    }
    const kerf_box box = inner_box(solid, p->axes);
    const plane_set c = planes_of(p, solid, flush_face);
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    uint32_t outcomes = 0;
    for (uint32_t piece = pieces, next; piece != KERF_NONE; piece = next) {
        next = p->pieces.items[piece].next;
        uint32_t outcome = 0;
        if (kerf_box_overlaps(&p->pieces.items[piece].box, &box) &&
            !(c.batch_count > 1 && is_outside_separator(p, solid, flush_face, piece))) {
            outcome =
                tree ? clip_by_many(p, tree, piece, outside) : clip(p, test, &c, piece, outside);
        }
        put(p, piece, outcome & KERF_SOME_SPLIT, outcome & KERF_SOME_INSIDE ? inside : outside);
        outcomes |= outcome == KERF_SOME_INSIDE ? outcome : outcome | KERF_SOME_OUTSIDE;
    }
    p->stamp++;
    return outcomes;
}

KERF_FLATTENED static uint32_t divide_portably(void *user, const kerf_solid *solid,
                                               uint32_t flush_face, uint32_t pieces,
                                               uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_portable, solid, flush_face, pieces, inside, outside);
}

#if KERF_HAS_AVX2_PATH
KERF_AVX2 KERF_FLATTENED static uint32_t divide_with_avx2(void *user, const kerf_solid *solid,
                                                          uint32_t flush_face, uint32_t pieces,
                                                          uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_avx2, solid, flush_face, pieces, inside, outside);
}
#elif KERF_HAS_NEON_PATH
KERF_FLATTENED static uint32_t divide_with_neon(void *user, const kerf_solid *solid,
                                                uint32_t flush_face, uint32_t pieces,
                                                uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_neon, solid, flush_face, pieces, inside, outside);
}
#elif KERF_HAS_WASM_PATH
KERF_FLATTENED static uint32_t divide_with_wasm(void *user, const kerf_solid *solid,
                                                uint32_t flush_face, uint32_t pieces,
                                                uint32_t *inside, uint32_t *outside)
{
    return divide(user, kerf_sides_wasm, solid, flush_face, pieces, inside, outside);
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
#elif KERF_HAS_WASM_PATH
    /* Both forms round alike, so there is nothing to choose. */
    return divide_with_wasm;
#endif
    (void)pieces;
    return divide_portably;
}
