/* Traces the border of the kept pieces, which is made of the edges that have no twin.
 *
 * A vertex of the border is a corner if the border turns there or touches itself there. Any other
 * vertex is only a trace of how the face was split, and is dropped. The corners are then numbered
 * in a way that depends on nothing but the shape. Those of a convex region go round it from the
 * least. Any others are sorted exactly, by u and then v, for the triangulator. */
#include "csg/boundary/outline.h"

#include "base/bits.h"
#include "base/system.h"

#include <string.h>

void kerf_tracer_release(kerf_tracer *tracer)
{
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->corners);
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->border);
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->ring);
    KERF_RELEASE(tracer->triangulator.allocator, &tracer->spanned);
    kerf_triangulator_release(&tracer->triangulator);
}

/* ---- Storing ---- */

/* Rounded up, since what comes before may leave them out of line. */
static size_t offset_of_copies(const kerf_outline *outline)
{
    const size_t corners = outline->corner_count;
    const size_t bytes =
        sizeof *outline + (3 * corners + 1) / 2 * 2 * sizeof(float) +
        (outline->is_convex
             ? corners * sizeof(kerf_plane *)
             : outline->edge_count * sizeof(kerf_directed_edge) + corners * sizeof(uint32_t) +
                   outline->triangle_count * sizeof(kerf_corner_triple)) +
        (kerf_stores_bounds(outline) + kerf_stretch_count(outline)) * sizeof(kerf_float_box);
    /* SIMD kernels read a whole batch from any coordinate. */
    const size_t read = sizeof *outline + (3 * corners + KERF_SIMD_WIDTH) / 2 * 2 * sizeof(float);
    return (KERF_MAX(bytes, read) + 7) / 8 * 8;
}

static size_t outline_bytes(const kerf_outline *outline)
{
    return offset_of_copies(outline) + outline->copy_count * sizeof(kerf_derived_plane);
}

static kerf_outline *allocate(kerf_pool *pool, const kerf_outline *head)
{
    kerf_outline *outline = kerf_pool_take(pool, outline_bytes(head));
    if (outline) {
        *outline = *head;
    }
    return outline;
}

static void store_bounds(const kerf_outline *outline)
{
    const uint32_t count = outline->corner_count;
    *kerf_stored_bounds(outline) = kerf_corner_bounds(outline, 0, count);
    for (uint32_t i = 0; i < kerf_stretch_count(outline); i++) {
        kerf_stretch_bounds(outline)[i] =
            kerf_corner_bounds(outline, i * KERF_STRETCH, KERF_MIN((i + 1) * KERF_STRETCH, count));
    }
}

static bool needs_copy(const kerf_plane *plane)
{
    return plane->is_derived && kerf_derived(plane)->number != KERF_LASTING;
}

/* Such planes are the pieces' own, so they can be numbered in place. There is room. */
static void list_for_copying(kerf_tracer *t, const kerf_plane *plane)
{
    if (needs_copy(plane) && kerf_derived(plane)->number == KERF_NONE) {
        ((kerf_derived_plane *)plane)->number = t->spanned.count;
        t->spanned.items[t->spanned.count++] = kerf_derived(plane);
    }
}

static void copy_planes(kerf_outline *outline, const kerf_tracer *t)
{
    kerf_derived_plane *copies =
        (kerf_derived_plane *)((char *)outline + offset_of_copies(outline));
    for (uint32_t i = 0; i < outline->copy_count; i++) {
        copies[i] = *t->spanned.items[i];
    }
    void *edges = kerf_after_coordinates(outline);
    for (uint32_t i = 0; i < outline->edge_count && outline->copy_count > 0; i++) {
        const kerf_plane **plane = outline->is_convex ? (const kerf_plane **)edges + i
                                                      : &((kerf_directed_edge *)edges)[i].plane;
        *plane = needs_copy(*plane) ? &copies[kerf_derived(*plane)->number].plane : *plane;
    }
}

static inline bool round_together(const kerf_positions *at, uint32_t a, uint32_t b)
{
    uint32_t difference = kerf_float_bits(at->x[a]) ^ kerf_float_bits(at->x[b]);
    difference |= kerf_float_bits(at->y[a]) ^ kerf_float_bits(at->y[b]);
    return (difference | (kerf_float_bits(at->z[a]) ^ kerf_float_bits(at->z[b]))) == 0;
}

static bool has_collapsed(const kerf_outline *outline)
{
    const kerf_positions at = kerf_outline_positions(outline);
    bool has_any = false;
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        const kerf_corner_triple triangle = kerf_outline_triangle(outline, i);
        const uint32_t *c = triangle.corners;
        has_any |= round_together(&at, c[0], c[1]);
        has_any |= round_together(&at, c[1], c[2]);
        has_any |= round_together(&at, c[2], c[0]);
    }
    return has_any;
}

/* ---- Convex regions ---- */

/* Floats that are in the same order as integers are. */
static inline uint64_t ordered_bits(float value)
{
    const uint32_t bits = kerf_float_bits(value);
    return bits ^ ((0 - (bits >> 31)) | 0x80000000u);
}

static void ring_point(const kerf_tracer *t, const kerf_plane *face, uint32_t i, kerf_point *point)
{
    const kerf_ring_corner *ring = t->ring.items;
    kerf_point_make(point, face, ring[(i == 0 ? t->ring.count : i) - 1].leaving, ring[i].leaving);
}

KERF_NOT_INLINED static bool precedes_in_ring(const kerf_tracer *t, const kerf_plane *face,
                                              uint32_t a, uint32_t b)
{
    kerf_point first, second;
    ring_point(t, face, a, &first);
    ring_point(t, face, b, &second);
    return kerf_point_precedes(&first, &second, kerf_plane_axes(face));
}

/* By the floats of u and then v, and where those tie by the exact points. */
static uint32_t least_of_ring(const kerf_tracer *t, const kerf_plane *face)
{
    const kerf_axes axes = kerf_plane_axes(face);
    uint64_t lowest = UINT64_MAX;
    uint32_t least = 0;
    for (uint32_t i = 0; i < t->ring.count; i++) {
        const float *at = t->ring.items[i].at;
        const uint64_t key = ordered_bits(at[axes.u]) << 32 | ordered_bits(at[axes.v]);
        if (key == lowest && precedes_in_ring(t, face, i, least)) {
            least = i;
        }
        least = key < lowest ? i : least;
        lowest = KERF_MIN(lowest, key);
    }
    return least;
}

/* A quick proof, for most quadrilaterals, that no two corners round together. */
static bool may_collapse(const kerf_tracer *t)
{
    uint32_t sums[4];
    for (uint32_t i = 0; i < 4 && t->ring.count == 4; i++) {
        const float *at = t->ring.items[i].at;
        sums[i] = kerf_float_bits(at[0]) + 3 * kerf_float_bits(at[1]) + 7 * kerf_float_bits(at[2]);
    }
    return t->ring.count != 4 || (sums[0] == sums[1]) | (sums[1] == sums[2]) |
                                     (sums[2] == sums[3]) | (sums[3] == sums[0]) |
                                     (sums[0] == sums[2]) | (sums[1] == sums[3]);
}

static kerf_outline *store_ring(const kerf_tracer *t, const kerf_plane *face, bool is_intact,
                                kerf_pool *pool)
{
    const uint32_t count = t->ring.count;
    KERF_ASSERT(count >= 3);
    kerf_outline *outline = allocate(
        pool, &(kerf_outline){NULL, count, count, (count - 2) & 0x1fffffff, .is_convex = true,
                              .is_intact = is_intact, .copy_count = t->spanned.count & 0x3ffffff});
    if (!outline) {
        return NULL;
    }
    const kerf_plane **planes = kerf_after_coordinates(outline);
    for (uint32_t i = 0, from = least_of_ring(t, face); i < count; i++) {
        const kerf_ring_corner *corner = &t->ring.items[from];
        for (uint32_t k = 0; k < 3; k++) {
            outline->coordinates[k * count + i] = corner->at[k];
        }
        planes[i] = corner->leaving;
        from = from + 1 == count ? 0 : from + 1;
    }
    if (kerf_stores_bounds(outline)) {
        store_bounds(outline);
    }
    outline->has_collapsed = may_collapse(t) && has_collapsed(outline);
    if (t->spanned.count > 0) {
        copy_planes(outline, t);
    }
    return outline;
}

kerf_outline *kerf_outline_of_face(kerf_tracer *t, const kerf_solid *solid,
                                   const kerf_skeleton *skeleton, uint32_t face,
                                   float (*positions)[3], kerf_pool *pool)
{
    const uint32_t count = skeleton->faces[face].count;
    if (!KERF_RESERVE(t->triangulator.allocator, &t->ring, count)) {
        return NULL;
    }
    const kerf_ring_edge *edges = skeleton->edges + skeleton->faces[face].first;
    const kerf_plane *plane = kerf_solid_plane(solid, face),
                     *arriving = kerf_solid_plane(solid, edges[count - 1].face);
    for (uint32_t i = 0; i < count; i++) {
        kerf_ring_corner *corner = &t->ring.items[i];
        corner->leaving = kerf_solid_plane(solid, edges[i].face);
        if (positions) {
            memcpy(corner->at, positions[edges[i].corner], sizeof corner->at);
        } else {
            const kerf_point point = kerf_corner_point(&skeleton->corners[edges[i].corner], plane,
                                                       arriving, corner->leaving);
            kerf_point_round(&point, t->grid, corner->at, 1);
        }
        arriving = corner->leaving;
    }
    t->ring.count = count;
    t->spanned.count = 0;
    return store_ring(t, plane, true, pool);
}

/* ---- The border ---- */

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

/* Lists a lone piece's corners. Only a neighbour's split can have put a vertex within one of its
 * edges, and then both parts have the one plane. */
static void list_lone_ring(kerf_tracer *t, const kerf_pieces *p, uint32_t piece)
{
    const kerf_piece_edge *edges = p->edges.items;
    uint32_t first = p->pieces.items[piece].edge, edge = first, count = 0;
    do {
        const kerf_plane *arriving = edges[edge].plane;
        edge = edges[edge].next;
        t->ring.items[count] = (kerf_ring_corner){.source = edges[edge].from, edges[edge].plane};
        count += edges[edge].plane != arriving;
    } while (edge != first);
    t->ring.count = count;
}

/* Lists the corners of several pieces' border, if that is one ring and always turns left. */
static bool list_convex_ring(kerf_tracer *t, const kerf_pieces *p)
{
    const kerf_piece_vertex *first = t->corners.items[0].pointer, *vertex = first;
    const kerf_point *last[2] = {NULL, NULL};
    KERF_ASSERT(t->corners.count >= 3);
    for (uint32_t count = 0; count < t->corners.count + 2; count++) {
        if (vertex->degree > 1 || (vertex == first) != (count % t->corners.count == 0) ||
            (count >= 2 && kerf_point_turn(last[0], last[1], &vertex->point, p->axes) <= 0)) {
            return false;
        }
        const kerf_piece_edge *leaving = &p->edges.items[vertex->leaving];
        t->ring.items[count % t->corners.count] =
            (kerf_ring_corner){.source = leaving->from, leaving->plane};
        last[0] = last[1];
        last[1] = &vertex->point;
        do {
            vertex = end_of(p, vertex->leaving);
        } while (vertex->corner == KERF_NONE);
    }
    t->ring.count = t->corners.count;
    return true;
}

static kerf_outline *trace_ring(kerf_tracer *t, const kerf_pieces *p, kerf_pool *pool)
{
    for (kerf_ring_corner *corner = t->ring.items; corner < t->ring.items + t->ring.count;
         corner++) {
        kerf_point_round(&p->vertices.items[corner->source].point, t->grid, corner->at, 1);
        if (p->has_spanned) {
            list_for_copying(t, corner->leaving);
        }
    }
    return store_ring(t, p->face, p->pieces.count == 1, pool);
}

/* ---- Any other region ---- */

/* The edge that arrives at a corner crosses the one that leaves it, unless the border touches
 * itself there. Then one of the others does. */
static void find_crossings(const kerf_outline *outline, const kerf_tracer *t,
                           const kerf_plane *face)
{
    const kerf_directed_edge *edges = t->triangulator.edges.items;
    uint32_t *crossings = kerf_outline_crossings(outline);
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        crossings[edges[i].to] = i;
    }
    for (uint32_t i = 0; i < 2 * outline->edge_count && outline->edge_count > outline->corner_count;
         i++) {
        const uint32_t corner = i % 2 ? edges[i / 2].from : edges[i / 2].to;
        const kerf_piece_vertex *vertex = t->corners.items[corner].pointer;
        if (vertex->degree > 1 && edges[i / 2].plane != edges[corner].plane &&
            kerf_handedness(face, edges[i / 2].plane, edges[corner].plane) != 0) {
            crossings[corner] = i / 2;
        }
    }
}

static kerf_outline *trace_region(kerf_tracer *t, kerf_pieces *p, kerf_pool *pool)
{
    kerf_triangulator *triangulator = &t->triangulator;
    if (!KERF_RESERVE(triangulator->allocator, &triangulator->corners, t->corners.count) ||
        !KERF_RESERVE(triangulator->allocator, &triangulator->edges, t->border.count) ||
        !sort_corners(t, p->axes)) {
        return NULL;
    }
    list_edges(t, p);
    for (uint32_t i = 0; i < triangulator->edges.count && p->has_spanned; i++) {
        list_for_copying(t, triangulator->edges.items[i].plane);
    }
    triangulator->axes = p->axes;
    const uint32_t count = t->corners.count;
    kerf_outline *outline =
        kerf_triangulate(triangulator)
            ? allocate(pool, &(kerf_outline){NULL, count, triangulator->edges.count,
                                             triangulator->triangles.count & 0x1fffffff,
                                             .copy_count = t->spanned.count & 0x3ffffff})
            : NULL;
    if (!outline) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        kerf_point_round(triangulator->corners.items[i], t->grid, &outline->coordinates[i], count);
    }
    memcpy(kerf_after_coordinates(outline), triangulator->edges.items,
           outline->edge_count * sizeof(kerf_directed_edge));
    find_crossings(outline, t, p->face);
    memcpy(kerf_outline_crossings(outline) + count, triangulator->triangles.items,
           outline->triangle_count * sizeof(kerf_corner_triple));
    store_bounds(outline);
    outline->has_collapsed = has_collapsed(outline);
    copy_planes(outline, t);
    return outline;
}

kerf_outline *kerf_outline_trace(kerf_tracer *t, kerf_pieces *p, uint32_t list, kerf_pool *pool)
{
    KERF_ASSERT(list != KERF_NONE);
    KERF_ASSERT(!p->failed);
    const kerf_allocator *allocator = t->triangulator.allocator;
    t->spanned.count = 0;
    if (!KERF_RESERVE(allocator, &t->ring, p->vertices.count + 1) ||
        (p->has_spanned && !KERF_RESERVE(allocator, &t->spanned, p->edges.count))) {
        return NULL;
    }
    if (p->pieces.items[list].next == KERF_NONE) {
        list_lone_ring(t, p, list);
        return trace_ring(t, p, pool);
    }
    if (!KERF_RESERVE(allocator, &t->border, p->edges.count) ||
        !KERF_RESERVE(allocator, &t->corners, p->vertices.count)) {
        return NULL;
    }
    list_border(t, p, list);
    list_corners(t, p);
    return list_convex_ring(t, p) ? trace_ring(t, p, pool) : trace_region(t, p, pool);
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
    const size_t count = a->corner_count;
    const void *first = a->coordinates, *second = b->coordinates;
    return count == b->corner_count && a->triangle_count == b->triangle_count &&
           a->is_convex == b->is_convex && memcmp(first, second, count * sizeof(float[3])) == 0 &&
           (a->is_convex ||
            memcmp(kerf_outline_crossings(a) + count, kerf_outline_crossings(b) + count,
                   a->triangle_count * sizeof(kerf_corner_triple)) == 0);
}
