/* Slices a model with the face's plane, and partitions the pieces by the slice.
 *
 * The plane is moved an infinitesimal way to the side that is asked about, so a corner that lies in
 * it counts as being on the other side, and a triangle that lies in it is not sliced at all. That
 * is the only treatment that coplanar and degenerate input needs.
 *
 * The slice is a set of segments. They partition each piece as a BSP tree does: the piece is split
 * by one segment's plane, the other segments are shared out, and so on until none is left. The
 * winding number is then the same all over each leaf. A leaf borders the segment that split it
 * last, so if that triangle is not crossed, the model knows which of its sides are solid. Otherwise
 * a ray finds out. Many segments are first halved by axial planes, which keeps the tree shallow. */
#include "csg/boundary/slicer.h"

#include "csg/model/region.h"
#include "csg/model/winding.h"

enum { FEW_SEGMENTS = 24, KNOWN_ENDS = 64 };

struct kerf_segment {
    kerf_point ends[2];
    const kerf_plane *plane; /* of its triangle */
    uint32_t triangle;
    bool is_edge; /* it is an edge of that, and so another triangle may give the same segment */
};

typedef enum fill { EMPTY, SOLID, UNKNOWN } fill;

/* The arguments of one division. */
typedef struct slice {
    kerf_slicer *slicer;
    kerf_pieces *pieces;
    const kerf_placement *placement;
    int side;           /* 1 in front of the face, and -1 behind it */
    uint32_t *lists[2]; /* by fill */
    uint32_t outcome;
    /* A hash table of the model's edges that have been crossed, since two triangles share each. */
    uint64_t used_slots, edges[KNOWN_ENDS];
    uint32_t ends[KNOWN_ENDS]; /* twice the segment, plus which end */
} slice;

void kerf_slicer_release(kerf_slicer *slicer)
{
    kerf_pool_reset(&slicer->planes);
    kerf_pool_trim(&slicer->planes);
    KERF_RELEASE(slicer->planes.allocator, &slicer->segments);
    KERF_RELEASE(slicer->planes.allocator, &slicer->ring);
    KERF_RELEASE(slicer->planes.allocator, &slicer->flush);
}

/* The planes of the last pieces go when these first need one. NULL: out of memory. */
static kerf_derived_plane *take_planes(kerf_slicer *slicer, uint32_t count)
{
    if (!slicer->pieces->has_spanned) {
        kerf_pool_reset(&slicer->planes);
        slicer->pieces->has_spanned = true;
    }
    kerf_derived_plane *planes = kerf_pool_take(&slicer->planes, count * sizeof *planes);
    slicer->pieces->failed |= !planes;
    return planes;
}

uint32_t kerf_slicer_start(kerf_slicer *slicer, const kerf_derived_plane *face)
{
    slicer->pieces->has_spanned = false;
    kerf_derived_plane *edges = take_planes(slicer, 3);
    if (!edges) {
        return KERF_NONE;
    }
    kerf_point corners[3];
    kerf_span_triangle(face, edges, corners);
    return kerf_pieces_start_ring(slicer->pieces, corners, 3);
}

static bool reserve_segments(const slice *s, size_t more)
{
    kerf_slicer *slicer = s->slicer;
    s->pieces->failed |=
        !KERF_RESERVE(s->pieces->allocator, &slicer->segments, slicer->segments.count + more);
    return !s->pieces->failed;
}

/* ---- The slice ---- */

/* Makes one end of the newest segment, where the edge between two corners crosses the face. */
static void cross_edge(slice *s, uint32_t end, const kerf_fine_point corners[3], int from, int to)
{
    kerf_segment *segments = s->slicer->segments.items, *segment = &segments[end / 2];
    const uint32_t *points = s->placement->model->triangles.items[segment->triangle].points;
    const uint64_t a = points[kerf_placed_corner(s->placement, from)],
                   b = points[kerf_placed_corner(s->placement, to)];
    const uint64_t edge = KERF_MIN(a, b) << 32 | KERF_MAX(a, b),
                   slot = edge * 0x9E3779B97F4A7C15u >> 58;
    if (s->used_slots >> slot & 1 && s->edges[slot] == edge) {
        segment->ends[end % 2] = segments[s->ends[slot] / 2].ends[s->ends[slot] % 2];
        return;
    }
    kerf_derived_plane *plane = take_planes(s->slicer, 1);
    if (plane) {
        kerf_span_edge(plane, kerf_derived(segment->plane), &corners[from], &corners[to]);
        kerf_point_make(&segment->ends[end % 2], s->pieces->face, segment->plane, &plane->plane);
        s->used_slots |= (uint64_t)1 << slot;
        s->edges[slot] = edge;
        s->ends[slot] = end;
    }
}

/* Makes an end at a corner that lies in the face. */
static void end_at_corner(const slice *s, kerf_segment *segment, int end,
                          const kerf_fine_point corners[3], int corner)
{
    kerf_derived_plane *edges = take_planes(s->slicer, 2);
    for (int i = 0; edges && i < 2; i++) {
        kerf_span_edge(&edges[i], kerf_derived(segment->plane), &corners[corner],
                       &corners[(corner + 1 + i) % 3]);
    }
    if (edges) {
        kerf_point_at(&segment->ends[end], &corners[corner], segment->plane, &edges[0].plane,
                      &edges[1].plane);
    }
}

/* Corner `apex` is alone on its side of the moved plane. `sides` are the corners' true ones. */
static void add_segment(slice *s, uint32_t triangle, const kerf_fine_point corners[3],
                        const int sides[3], int apex)
{
    kerf_derived_plane *own = take_planes(s->slicer, 1);
    if (!reserve_segments(s, 1)) {
        return;
    }
    const int next = (apex + 1) % 3, last = (apex + 2) % 3;
    kerf_span_plane(own, s->placement->lattice, &corners[0], &corners[1], &corners[2]);
    kerf_segment *segment = &s->slicer->segments.items[s->slicer->segments.count++];
    segment->plane = &own->plane;
    segment->triangle = triangle;
    segment->is_edge = sides[next] == 0 && sides[last] == 0;
    for (int i = 0; i < 2; i++) {
        const int other = i == 0 ? next : last;
        if (sides[other] == 0) {
            end_at_corner(s, segment, i, corners, other);
        } else {
            cross_edge(s, 2 * (s->slicer->segments.count - 1) + (uint32_t)i, corners, apex, other);
        }
    }
}

static void slice_triangle(slice *s, const kerf_region *region, uint32_t triangle)
{
    const kerf_placement *placement = s->placement;
    int rough[3], sides[3];
    if (!kerf_region_may_meet(region, triangle, rough)) {
        return;
    }
    kerf_fine_point corners[3];
    kerf_place_corners(placement, triangle, corners);
    uint32_t near = 0,
             in_plane = 0; /* the corners on the side that is asked about, and on neither */
    for (uint32_t i = 0; i < 3; i++) {
        sides[i] = rough[kerf_placed_corner(placement, (int)i)];
        sides[i] = sides[i] != 0 ? sides[i]
                                 : kerf_fine_side(placement->lattice, &corners[i], s->pieces->face);
        near |= (uint32_t)(sides[i] == s->side) << i;
        in_plane |= (uint32_t)(sides[i] == 0) << i;
    }
    if (in_plane == 7) {
        s->pieces->failed |= !KERF_PUSH(s->pieces->allocator, &s->slicer->flush, triangle);
    } else if (near != 0 && near != 7) {
        const uint32_t apex = (near & (near - 1)) == 0 ? near : near ^ 7;
        if (apex != in_plane) { /* or else the segment is a point */
            add_segment(s, triangle, corners, sides, (int)kerf_lowest_bit(apex));
        }
    }
}

static const kerf_point *start_of(const kerf_pieces *p, uint32_t edge)
{
    return &p->vertices.items[p->edges.items[edge].from].point;
}

/* The side of an edge's plane that its piece is on. */
static int inner_side(const kerf_pieces *p, uint32_t edge)
{
    const kerf_plane *plane = p->edges.items[edge].plane;
    int side = 0;
    for (edge = p->edges.items[edge].next; side == 0;) {
        edge = p->edges.items[edge].next;
        side = kerf_point_side(start_of(p, edge), plane);
    }
    return side;
}

/* Lists the segments that may reach the pieces. */
static void slice_model(slice *s, uint32_t list)
{
    const kerf_pieces *p = s->pieces;
    const bool is_alone = p->pieces.items[list].next == KERF_NONE;
    kerf_bounds3 bounds = kerf_no_bounds();
    kerf_region region;
    kerf_region_start(&region, s->placement, p->face);
    for (uint32_t piece = list; piece != KERF_NONE; piece = p->pieces.items[piece].next) {
        uint32_t first = p->pieces.items[piece].edge, edge = first;
        do {
            double at[3];
            kerf_to_model(s->placement, start_of(p, edge)->at, at);
            kerf_bounds_include(&bounds, at);
            if (is_alone && region.plane_count < KERF_REGION_PLANES) {
                kerf_region_add_edge(&region, p->edges.items[edge].plane, inner_side(p, edge));
            }
            edge = p->edges.items[edge].next;
        } while (edge != first);
    }
    const kerf_box box = kerf_box_of_bounds(&bounds, s->placement->slack);
    kerf_model_search search;
    kerf_search_start_with(&search, s->placement->model, &box, KERF_TRIANGLE_LEVEL,
                           kerf_region_may_meet_box, &region);
    s->slicer->segments.count = s->slicer->flush.count = 0;
    for (uint32_t triangle; !p->failed && (triangle = kerf_search_next(&search)) != KERF_NONE;) {
        slice_triangle(s, &region, triangle);
    }
}

/* ---- Segments within a piece ---- */

/* Keeps, of the segments from `first` on, the parts that are strictly on one side of a plane. */
static void clip_segments(const slice *s, uint32_t first, const kerf_plane *plane, int side)
{
    kerf_segment *segments = s->slicer->segments.items;
    uint32_t kept = first;
    for (uint32_t i = first; i < s->slicer->segments.count; i++) {
        kerf_segment *segment = &segments[i];
        const int from = kerf_point_side(&segment->ends[0], plane),
                  to = kerf_point_side(&segment->ends[1], plane);
        if (from * to < 0) {
            kerf_point_make(&segment->ends[from == side], s->pieces->face, segment->plane, plane);
        }
        if ((from == side || to == side) && kept++ != i) {
            segments[kept - 1] = *segment;
        }
    }
    s->slicer->segments.count = kept;
}

static kerf_box box_of_segment(const kerf_segment *segment)
{
    kerf_box box = kerf_box_around(segment->ends[0].at, 0);
    kerf_box_add_point(&box, segment->ends[1].at, 0);
    return box;
}

/* Appends those parts of the first `count` segments that cross the inside of a piece. */
static void select_segments(const slice *s, uint32_t count, uint32_t piece)
{
    const kerf_pieces *p = s->pieces;
    kerf_slicer *slicer = s->slicer;
    for (uint32_t i = 0; i < count && reserve_segments(s, 1); i++) {
        const kerf_box box = box_of_segment(&slicer->segments.items[i]);
        if (kerf_box_overlaps(&box, &p->pieces.items[piece].box)) {
            slicer->segments.items[slicer->segments.count++] = slicer->segments.items[i];
        }
    }
    const kerf_plane *done = NULL;
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    do {
        if (slicer->segments.count > count && p->edges.items[edge].plane != done) {
            done = p->edges.items[edge].plane;
            clip_segments(s, count, done, inner_side(p, edge));
        }
        edge = p->edges.items[edge].next;
    } while (edge != first);
}

/* ---- The partition ---- */

static fill fill_by_ray(const slice *s, uint32_t piece)
{
    kerf_pieces *p = s->pieces;
    kerf_slicer *slicer = s->slicer;
    uint32_t first = p->pieces.items[piece].edge, edge = first;
    slicer->ring.count = 0;
    do {
        p->failed |= !KERF_PUSH(p->allocator, &slicer->ring, *start_of(p, edge));
        edge = p->edges.items[edge].next;
    } while (edge != first);
    const kerf_probe probe = {slicer->ring.items, sizeof(kerf_point), slicer->ring.count, p->face,
                              s->side};
    return !p->failed && kerf_winding_within(s->placement, &probe) > 0 ? SOLID : EMPTY;
}

/* An axial plane through the middle of the segments, or NULL if few of them are on one side of it.
 */
static const kerf_plane *choose_wall(const slice *s, const kerf_segment *segments, uint32_t count)
{
    const kerf_axes axes = s->pieces->axes;
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const kerf_box own = box_of_segment(&segments[i]);
        kerf_box_add(&box, &own);
    }
    const int axis =
        kerf_box_extent(&box, axes.u) > kerf_box_extent(&box, axes.v) ? axes.u : axes.v;
    const int32_t middle = kerf_box_middle(&box, axis);
    uint32_t cut = 0;
    for (uint32_t i = 0; i < count; i++) {
        cut += (segments[i].ends[0].at[axis] < middle) != (segments[i].ends[1].at[axis] < middle);
    }
    const bool is_useful = kerf_box_extent(&box, axis) > 8 * KERF_BOX_ROOM && cut < count / 2;
    kerf_derived_plane *wall = is_useful ? take_planes(s->slicer, 1) : NULL;
    if (!wall) {
        return NULL;
    }
    kerf_fine_point at = {{0}};
    at.at[axis] = (int64_t)middle * KERF_FINE;
    kerf_span_across(wall, NULL, axis, &at);
    return &wall->plane;
}

/* Sends each of the segments from `first` on, or its parts, to one side of a plane. Afterwards
 * those inside it come first, and those outside start at the index that is returned. `in_plane`
 * gets how many were on neither side. */
static uint32_t share_out(const slice *s, uint32_t first, const kerf_plane *plane,
                          uint32_t *in_plane)
{
    kerf_segment *segments = s->slicer->segments.items;
    const uint32_t end = s->slicer->segments.count;
    uint32_t inner = first, outer = end;
    *in_plane = 0;
    for (uint32_t i = first; i < end; i++) {
        kerf_segment *segment = &segments[i];
        const int from = segment->plane == plane ? 0 : kerf_point_side(&segment->ends[0], plane),
                  to = segment->plane == plane ? 0 : kerf_point_side(&segment->ends[1], plane);
        *in_plane += from == 0 && to == 0;
        if (from > 0 || to > 0) {
            segments[outer++] = *segment;
        }
        if (from * to < 0) {
            kerf_point_make(&segment->ends[from < 0], s->pieces->face, segment->plane, plane);
            segments[outer - 1].ends[from > 0] = segment->ends[from < 0];
        }
        if ((from < 0 || to < 0) && inner++ != i) {
            segments[inner - 1] = *segment;
        }
    }
    memmove(segments + inner, segments + end, (outer - end) * sizeof *segments);
    s->slicer->segments.count = inner + (outer - end);
    return inner;
}

/* Swaps the segments from `first` to `middle` with those after, in any order. Returns where the
 * former now start. */
static uint32_t exchange_parts(const slice *s, uint32_t first, uint32_t middle)
{
    kerf_segment *segments = s->slicer->segments.items;
    const uint32_t end = s->slicer->segments.count;
    for (uint32_t i = first; i < middle; i++) {
        const kerf_segment moved = segments[i];
        segments[i] = segments[end - 1 - (i - first)];
        segments[end - 1 - (i - first)] = moved;
    }
    return end - (middle - first);
}

/* The piece's segments are those from `first` on, and are used up. It recurses only into the part
 * with fewer segments, so the stack stays shallow. */
static void partition(slice *s, uint32_t piece, uint32_t first, fill known)
{
    const kerf_model *model = s->placement->model;
    for (uint32_t count; (count = s->slicer->segments.count - first) > 0;) {
        if (!reserve_segments(s, count)) {
            return;
        }
        const kerf_segment *segments = s->slicer->segments.items + first,
                           *chosen = &segments[count / 2];
        const kerf_plane *wall = count > FEW_SEGMENTS ? choose_wall(s, segments, count) : NULL;
        const kerf_plane *plane = wall ? wall : chosen->plane;
        const uint32_t triangle = chosen->triangle;
        const bool is_edge = chosen->is_edge;
        uint32_t parts[2], in_plane;
        kerf_pieces_split(s->pieces, piece, plane, parts);
        if (s->pieces->failed) {
            return;
        }
        KERF_ASSERT(parts[0] != KERF_NONE && parts[1] != KERF_NONE);
        uint32_t middle = share_out(s, first, plane, &in_plane);
        const bool knows =
            !wall && !kerf_triangle_is_crossed(model, triangle) && (!is_edge || in_plane == 1);
        const bool outer_first = middle - first >= s->slicer->segments.count - middle;
        middle = outer_first ? middle : exchange_parts(s, first, middle);
        partition(s, parts[outer_first], middle,
                  knows ? (fill)kerf_is_solid_beside(model, triangle, outer_first) : UNKNOWN);
        s->slicer->segments.count = middle;
        s->outcome |= KERF_SOME_SPLIT;
        piece = parts[!outer_first];
        known = knows ? (fill)kerf_is_solid_beside(model, triangle, !outer_first) : UNKNOWN;
    }
    known = known == UNKNOWN ? fill_by_ray(s, piece) : known;
    s->outcome |= known == SOLID ? KERF_SOME_INSIDE : KERF_SOME_OUTSIDE;
    kerf_pieces_put(s->pieces, piece, s->lists[known]);
}

uint32_t kerf_slice(void *user, const kerf_placement *placement, kerf_contact side, uint32_t pieces,
                    uint32_t *inside, uint32_t *outside)
{
    KERF_ASSERT(side == KERF_IN_FRONT || side == KERF_BEHIND);
    kerf_slicer *slicer = user;
    kerf_pieces *p = slicer->pieces;
    slice s = {slicer, p, placement, side == KERF_IN_FRONT ? 1 : -1, .lists = {outside, inside}};
    if (pieces == KERF_NONE) {
        return 0;
    }
    slice_model(&s, pieces);
    const uint32_t count = slicer->segments.count;
    for (uint32_t piece = pieces, next; piece != KERF_NONE && !p->failed; piece = next) {
        next = p->pieces.items[piece].next;
        select_segments(&s, count, piece);
        partition(&s, piece, count, UNKNOWN);
    }
    return s.outcome | (slicer->flush.count > 0 ? KERF_SOME_FLUSH : 0);
}

/* ---- A model against itself ---- */

/* Keeps what is outside a triangle in the same plane that faces the same way. */
static uint32_t subtract_triangle(kerf_slicer *slicer, const kerf_derived_plane *triangle,
                                  uint32_t pieces)
{
    kerf_pieces *p = slicer->pieces;
    kerf_derived_plane *edges = take_planes(slicer, 3);
    uint32_t kept = KERF_NONE;
    for (int i = 0; edges && i < 3; i++) {
        kerf_span_edge(&edges[i], triangle, &triangle->points[i], &triangle->points[(i + 1) % 3]);
    }
    for (uint32_t piece = pieces, next; edges && piece != KERF_NONE; piece = next) {
        next = p->pieces.items[piece].next;
        uint32_t parts[2] = {piece, KERF_NONE};
        for (int i = 0; i < 3; i++) {
            kerf_pieces_split(p, parts[0], &edges[i].plane, parts);
            kerf_pieces_put(p, parts[1], &kept);
        }
        kerf_pieces_put(p, parts[0], NULL);
    }
    return kept;
}

uint32_t kerf_keep_on_model(kerf_slicer *slicer, const kerf_placement *placement, uint32_t triangle,
                            uint32_t pieces)
{
    const kerf_model *model = placement->model;
    uint32_t open = KERF_NONE, kept = KERF_NONE;
    kerf_slice(slicer, placement, KERF_IN_FRONT, pieces, NULL, &open);
    kerf_slice(slicer, placement, KERF_BEHIND, open, &kept, NULL);
    for (uint32_t i = 0; i < slicer->flush.count && kept != KERF_NONE; i++) {
        const uint32_t other = slicer->flush.items[i];
        if (kerf_triangle_is_crossed(model, other) &&
            model->triangles.items[other].rank > model->triangles.items[triangle].rank) {
            kerf_derived_plane plane;
            kerf_place_plane(placement, other, &plane);
            if (kerf_plane_match(&plane.plane, slicer->pieces->face) > 0) {
                kept = subtract_triangle(slicer, &plane, kept);
            }
        }
    }
    return kept;
}

uint32_t kerf_keep_off_model(kerf_slicer *slicer, const kerf_placement *placement, uint32_t pieces)
{
    uint32_t open = KERF_NONE, kept = KERF_NONE;
    kerf_slice(slicer, placement, KERF_BEHIND, pieces, NULL, &open);
    kerf_slice(slicer, placement, KERF_IN_FRONT, open, NULL, &kept);
    return kept;
}
