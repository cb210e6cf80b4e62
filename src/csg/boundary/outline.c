/* Traces the border of the kept pieces, which is made of the edges that have no twin.
 *
 * A vertex of the border is a corner if the border turns there or touches itself there. Any other
 * vertex is only a trace of how the face was split, and is dropped. The corners are sorted exactly,
 * by u and then v, which numbers them in a way that depends on nothing but the shape. They are then
 * triangulated, and only after that rounded to floats. */
#include "csg/boundary/outline.h"

#include "base/bits.h"

#include <string.h>

void kerf_tracer_release(kerf_tracer *tracer)
{
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->corners);
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->border);
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->spanned);
    kerf_triangulator_release(&tracer->triangulator);
}

bool kerf_outline_is_clear_of(const kerf_outline *outline, const kerf_plane *plane, int side,
                              uint32_t grid)
{
    bool is_clear = true;
    for (uint32_t i = 0; i < outline->corner_count && is_clear; i++) {
        float at[3];
        kerf_outline_position(outline, i, at);
        is_clear = kerf_rounded_side(at, plane, grid) == side;
    }
    return is_clear;
}

static kerf_piece_vertex *start_of(const kerf_pieces *p, uint32_t edge)
{
    return &p->vertices.items[p->edges.items[edge].from];
}

static kerf_piece_vertex *end_of(const kerf_pieces *p, uint32_t edge)
{
    return start_of(p, p->edges.items[edge].next);
}

static void list_border(kerf_tracer *t, kerf_pieces *p, uint32_t list)
{
    const kerf_piece_edge *edges = p->edges.items;
    t->border.count = 0;
    for (uint32_t piece = list; piece != KERF_NONE; piece = p->pieces.items[piece].next) {
        uint32_t first = p->pieces.items[piece].edge, edge = first;
        do {
            if (edges[edge].twin == KERF_NONE) {
                kerf_piece_vertex *vertex = start_of(p, edge);
                vertex->degree++;
                vertex->leaving = edge;
                vertex->corner = KERF_NONE;
                t->border.items[t->border.count++] = edge;
            }
            edge = edges[edge].next;
        } while (edge != first);
    }
}

/* Where the border touches itself there is a corner, even if it runs straight on. */
static bool ends_at_corner(const kerf_pieces *p, uint32_t edge)
{
    const kerf_piece_vertex *end = end_of(p, edge);
    const kerf_plane *plane = p->edges.items[edge].plane;
    return end->degree > 1 || (p->edges.items[end->leaving].plane != plane &&
                               kerf_point_side(&end_of(p, end->leaving)->point, plane) != 0);
}

static void list_corners(kerf_tracer *t, kerf_pieces *p)
{
    t->corners.count = 0;
    for (uint32_t i = 0; i < t->border.count; i++) {
        kerf_piece_vertex *end = end_of(p, t->border.items[i]);
        if (end->corner == KERF_NONE && ends_at_corner(p, t->border.items[i])) {
            uint64_t u = (uint64_t)(int64_t)(end->point.at[p->axes.u] + KERF_RANGE);
            uint64_t v = (uint64_t)(int64_t)(end->point.at[p->axes.v] + KERF_RANGE);
            end->corner = t->corners.count++;
            t->corners.items[end->corner] = (kerf_keyed){u << 32 | v, .pointer = end};
        }
    }
}

static inline bool precedes(const kerf_piece_vertex *a, const kerf_piece_vertex *b, kerf_axes axes)
{
    return kerf_point_precedes(&a->point, &b->point, axes);
}

/* Sorting by whole steps leaves little for the exact comparison to put right. */
static bool sort_corners(kerf_tracer *t, kerf_axes axes)
{
    if (!kerf_sort(t->triangulator.allocator, &t->corners)) {
        return false;
    }
    kerf_keyed *corners = t->corners.items;
    for (uint32_t i = 1; i < t->corners.count; i++) {
        kerf_piece_vertex *vertex = corners[i].pointer;
        uint32_t at = i;
        for (; at > 0 && precedes(vertex, corners[at - 1].pointer, axes); at--) {
            corners[at].pointer = corners[at - 1].pointer;
        }
        corners[at].pointer = vertex;
    }
    for (uint32_t i = 0; i < t->corners.count; i++) {
        kerf_piece_vertex *vertex = corners[i].pointer;
        vertex->corner = i;
        KERF_ASSERT(i == 0 || precedes(corners[i - 1].pointer, vertex, axes));
        t->triangulator.corners.items[i] = &vertex->point;
    }
    t->triangulator.corners.count = t->corners.count;
    return true;
}

static void add_edge(kerf_tracer *t, const kerf_pieces *p, uint32_t edge, uint32_t place)
{
    const kerf_piece_vertex *end = end_of(p, edge);
    while (end->corner == KERF_NONE) {
        end = end_of(p, end->leaving);
    }
    t->triangulator.edges.items[place] =
        (kerf_directed_edge){p->edges.items[edge].plane, start_of(p, edge)->corner, end->corner};
}

/* One from each corner, so that neighbours in the list lie close together; then any others. */
static void list_edges(kerf_tracer *t, const kerf_pieces *p)
{
    t->triangulator.edges.count = t->corners.count;
    for (uint32_t i = 0; i < t->border.count; i++) {
        uint32_t edge = t->border.items[i];
        const kerf_piece_vertex *start = start_of(p, edge);
        if (start->corner != KERF_NONE) {
            add_edge(t, p, edge,
                     start->leaving == edge ? start->corner : t->triangulator.edges.count++);
        }
    }
}

/* Lists a lone piece's edges. Only a neighbour's split can have put a vertex within one of them,
 * and then both parts have the one plane. Returns the edge that leaves the first corner of all. */
static uint32_t list_ring(kerf_tracer *t, const kerf_pieces *p, uint32_t piece)
{
    const kerf_piece_edge *edges = p->edges.items;
    kerf_directed_edge *ring = t->triangulator.edges.items;
    uint32_t first = p->pieces.items[piece].edge, edge = first, count = 0, least = 0;
    do {
        const kerf_plane *arriving = edges[edge].plane;
        edge = edges[edge].next;
        ring[count] = (kerf_directed_edge){edges[edge].plane, edges[edge].from, 0};
        count += edges[edge].plane != arriving;
    } while (edge != first);
    const kerf_piece_vertex *vertices = p->vertices.items;
    for (uint32_t i = 1; i < count; i++) {
        least = precedes(&vertices[ring[i].from], &vertices[ring[least].from], p->axes) ? i : least;
    }
    t->triangulator.edges.count = count;
    return least;
}

/* What the general way gives for a convex piece, by merging its lower and upper sides. */
static void trace_convex(kerf_tracer *t, const kerf_pieces *p, uint32_t piece)
{
    uint32_t lower = list_ring(t, p, piece), upper = lower, count = t->triangulator.edges.count;
    kerf_directed_edge *ring = t->triangulator.edges.items;
    kerf_piece_vertex *vertices = p->vertices.items;
    t->corners.items[0].pointer = &vertices[ring[lower].from];
    KERF_ASSERT(count >= 3);
    ring[lower].from = 0;
    for (uint32_t corner = 1; corner < count; corner++) {
        uint32_t after = lower + 1 == count ? 0 : lower + 1,
                 before = (upper == 0 ? count : upper) - 1;
        if (corner > 1) {
            t->triangulator.triangles.items[corner - 2] =
                (kerf_corner_triple){{ring[lower].from, corner, ring[upper].from}};
        }
        bool is_lower = after == before || precedes(&vertices[ring[after].from],
                                                    &vertices[ring[before].from], p->axes);
        kerf_directed_edge *next = &ring[is_lower ? after : before];
        t->corners.items[corner].pointer = &vertices[next->from];
        next->from = corner;
        lower = is_lower ? after : lower;
        upper = is_lower ? upper : before;
    }
    for (uint32_t i = 0; i < count; i++) {
        ring[i].to = ring[i + 1 == count ? 0 : i + 1].from;
    }
    t->corners.count = count;
    t->triangulator.triangles.count = count - 2;
}

/* Rounded up, since with 32-bit pointers what comes before would leave them out of line. */
static size_t offset_of_copies(const kerf_outline *outline)
{
    size_t words = 3 * ((size_t)outline->corner_count + outline->triangle_count);
    size_t bytes = sizeof *outline + (words + words % 2) * sizeof(float) +
                   outline->edge_count * sizeof(kerf_directed_edge) +
                   outline->corner_count * sizeof(kerf_corner_planes);
    return (bytes + 7) / 8 * 8;
}

static size_t outline_bytes(const kerf_outline *outline)
{
    return offset_of_copies(outline) + outline->copy_count * sizeof(kerf_spanned_plane);
}

/* The spanned planes are the pieces' own, so they can be numbered in place. */
static void list_if_spanned(kerf_tracer *t, const kerf_plane *plane)
{
    if (plane->is_spanned && kerf_spanned(plane)->number == KERF_NONE) {
        ((kerf_spanned_plane *)plane)->number = t->spanned.count;
        t->spanned.items[t->spanned.count++] = kerf_spanned(plane);
    }
}

static bool list_spanned(kerf_tracer *t)
{
    const uint32_t edges = t->triangulator.edges.count;
    if (!KERF_RESERVE(t->triangulator.allocator, &t->spanned,
                      2 * (size_t)t->corners.count + edges)) {
        return false;
    }
    for (uint32_t i = 0; i < t->corners.count; i++) {
        const kerf_piece_vertex *vertex = t->corners.items[i].pointer;
        list_if_spanned(t, vertex->point.planes[1]);
        list_if_spanned(t, vertex->point.planes[2]);
    }
    for (uint32_t i = 0; i < edges; i++) {
        list_if_spanned(t, t->triangulator.edges.items[i].plane);
    }
    return true;
}

static void point_to_copy(const kerf_plane **plane, const kerf_spanned_plane *copies)
{
    *plane = (*plane)->is_spanned ? &copies[kerf_spanned(*plane)->number].plane : *plane;
}

static void copy_spanned(kerf_outline *outline, const kerf_tracer *t)
{
    kerf_corner_planes *corners = kerf_outline_planes(outline);
    kerf_spanned_plane *copies =
        (kerf_spanned_plane *)((char *)outline + offset_of_copies(outline));
    for (uint32_t i = 0; i < outline->copy_count; i++) {
        copies[i] = *t->spanned.items[i];
    }
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        point_to_copy(&corners[i].planes[0], copies);
        point_to_copy(&corners[i].planes[1], copies);
    }
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        point_to_copy(&kerf_outline_edges(outline)[i].plane, copies);
    }
}

static uint32_t round_together(const kerf_positions *at, uint32_t a, uint32_t b)
{
    uint32_t difference = kerf_float_bits(at->x[a]) ^ kerf_float_bits(at->x[b]);
    difference |= kerf_float_bits(at->y[a]) ^ kerf_float_bits(at->y[b]);
    return (difference | (kerf_float_bits(at->z[a]) ^ kerf_float_bits(at->z[b]))) == 0;
}

static void store(kerf_outline *outline, const kerf_tracer *t)
{
    uint32_t count = outline->corner_count;
    kerf_corner_planes *planes = kerf_outline_planes(outline);
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const kerf_piece_vertex *vertex = t->corners.items[i].pointer;
        kerf_point_round(&vertex->point, t->grid, &outline->coordinates[i], count);
        planes[i] = (kerf_corner_planes){{vertex->point.planes[1], vertex->point.planes[2]}};
        kerf_box_add(&box, &vertex->box);
    }
    outline->box = box;
    kerf_directed_edge *edges = kerf_outline_edges(outline);
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        edges[i] = t->triangulator.edges.items[i];
    }
    kerf_positions at = kerf_outline_positions(outline);
    kerf_corner_triple *triangles = kerf_outline_triangles(outline);
    bool has_collapsed = false;
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        const uint32_t *c = t->triangulator.triangles.items[i].corners;
        triangles[i] = t->triangulator.triangles.items[i];
        has_collapsed |= round_together(&at, c[0], c[1]) | round_together(&at, c[1], c[2]) |
                         round_together(&at, c[2], c[0]);
    }
    outline->has_collapsed = has_collapsed;
}

static bool triangulate(kerf_tracer *t, kerf_pieces *p, uint32_t list)
{
    const kerf_allocator *allocator = t->triangulator.allocator;
    if (!KERF_RESERVE(allocator, &t->border, p->edges.count) ||
        !KERF_RESERVE(allocator, &t->corners, p->vertices.count) ||
        !KERF_RESERVE(allocator, &t->triangulator.corners, p->vertices.count) ||
        !KERF_RESERVE(allocator, &t->triangulator.edges, p->edges.count) ||
        !KERF_RESERVE(allocator, &t->triangulator.triangles, p->vertices.count)) {
        return false;
    }
    if (p->pieces.items[list].next == KERF_NONE) {
        trace_convex(t, p, list);
        return true;
    }
    list_border(t, p, list);
    list_corners(t, p);
    if (!sort_corners(t, p->axes)) {
        return false;
    }
    list_edges(t, p);
    t->triangulator.axes = p->axes;
    return kerf_triangulate(&t->triangulator);
}

kerf_outline *kerf_outline_trace(kerf_tracer *t, kerf_pieces *pieces, uint32_t list,
                                 kerf_pool *pool)
{
    KERF_ASSERT(list != KERF_NONE);
    KERF_ASSERT(!pieces->failed);
    t->spanned.count = 0;
    if (!triangulate(t, pieces, list) || (pieces->has_spanned && !list_spanned(t))) {
        return NULL;
    }
    const kerf_outline head = {.corner_count = t->corners.count,
                               t->triangulator.edges.count,
                               t->triangulator.triangles.count,
                               t->spanned.count,
                               .is_intact = pieces->pieces.count == 1,
                               .face = pieces->face};
    kerf_outline *outline = kerf_pool_take(pool, outline_bytes(&head));
    if (outline) {
        *outline = head;
        store(outline, t);
    }
    if (outline && head.copy_count > 0) {
        copy_spanned(outline, t);
    }
    return outline;
}

void kerf_outline_free(kerf_pool *pool, kerf_outline *outline)
{
    if (outline && outline->stitching) {
        kerf_pool_give(pool, outline->stitching, kerf_stitching_bytes(outline->stitching));
    }
    if (outline) {
        kerf_pool_give(pool, outline, outline_bytes(outline));
    }
}

bool kerf_outline_looks_like(const kerf_outline *a, const kerf_outline *b)
{
    const void *a_words = a->coordinates, *b_words = b->coordinates;
    size_t words = 3 * ((size_t)a->corner_count + a->triangle_count);
    return a->corner_count == b->corner_count && a->triangle_count == b->triangle_count &&
           memcmp(a_words, b_words, words * sizeof(float)) == 0;
}
