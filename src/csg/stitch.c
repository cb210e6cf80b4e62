/* Rounding keeps order, so floats can say which corners lie within an edge's box and in what order.
 * Only whether they are on its line needs the exact points. */
#include "csg/stitch.h"

#include <string.h>

/* With more pairs of an edge and a corner than this, it pays to halve the edges first. */
enum { MOST_PAIRS = 6000, FEWEST_SEAMS = 12 };

struct kerf_corner_source {
    const kerf_outline *outline;
    uint32_t corner;
};

/* An outline's edge, and the stitches found on it. */
struct kerf_seam {
    float from[3], to[3];
    const kerf_plane *face, *plane;
    kerf_range stitches;
    uint32_t next; /* from the same corner */
};

void kerf_stitcher_release(kerf_stitcher *s)
{
    const kerf_allocator *allocator = s->pool->allocator;
    KERF_RELEASE(allocator, &s->patches);
    KERF_RELEASE(allocator, &s->brushes);
    KERF_RELEASE(allocator, &s->x);
    KERF_RELEASE(allocator, &s->y);
    KERF_RELEASE(allocator, &s->z);
    KERF_RELEASE(allocator, &s->sources);
    KERF_RELEASE(allocator, &s->seams);
    KERF_RELEASE(allocator, &s->stitches);
    KERF_RELEASE(allocator, &s->vertices);
    KERF_RELEASE(allocator, &s->triangles);
    KERF_RELEASE(allocator, &s->found);
    KERF_RELEASE(allocator, &s->seam_order);
    KERF_RELEASE(allocator, &s->first_seams);
}

/* ---- Finding the corners on each edge ---- */

static bool reserve_corners(kerf_stitcher *s, uint32_t more)
{
    const kerf_allocator *allocator = s->pool->allocator;
    size_t wanted = (size_t)s->sources.count + more + KERF_LANES;
    return KERF_RESERVE(allocator, &s->x, wanted) && KERF_RESERVE(allocator, &s->y, wanted) &&
           KERF_RESERVE(allocator, &s->z, wanted) && KERF_RESERVE(allocator, &s->found, wanted) &&
           KERF_RESERVE(allocator, &s->sources, wanted);
}

static void add_corner(kerf_stitcher *s, const kerf_positions *from, uint32_t index,
                       kerf_corner_source source)
{
    uint32_t at = s->sources.count++;
    s->x.items[at] = from->x[index];
    s->y.items[at] = from->y[index];
    s->z.items[at] = from->z[index];
    s->sources.items[at] = source;
}

static bool gather_corners(void *user, const kerf_surface *surface, kerf_patch *patch)
{
    kerf_stitcher *s = user;
    if (surface == s->surface && patch->outline->is_intact) {
        return true; /* a convex brush's own corners lie within no segment inside it */
    }
    kerf_positions positions = kerf_outline_positions(patch->outline);
    if (!reserve_corners(s, positions.count)) {
        return false;
    }
    uint32_t count = s->index->lanes->within(&positions, s->low, s->high, s->found.items);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = s->found.items[i];
        add_corner(s, &positions, corner, (kerf_corner_source){patch->outline, corner});
    }
    return true;
}

static kerf_positions corners_from(const kerf_stitcher *s, uint32_t first)
{
    return (kerf_positions){s->x.items + first, s->y.items + first, s->z.items + first,
                            s->sources.count - first};
}

/* False only if the exact point that rounds to this one cannot be on the plane. */
static bool may_lie_on(const kerf_plane *plane, const float at[3], uint32_t grid)
{
    double height = 0, doubt = 0;
    for (int k = 0; k < 3; k++) {
        double term = plane->normal[k] * (double)at[k];
        height += term;
        doubt += fabs(term);
    }
    return fabs(height * grid - (double)plane->offset) <= doubt * grid * 0x1p-23 + 0x1p-16;
}

static bool lies_on(const kerf_seam *seam, kerf_corner_source source)
{
    kerf_point point = kerf_outline_point(source.outline, source.corner);
    return kerf_point_side(&point, seam->face) == 0 && kerf_point_side(&point, seam->plane) == 0;
}

static int order_along(const kerf_seam *seam, const float a[3], const float b[3])
{
    int k = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    int order = (a[k] > b[k]) - (a[k] < b[k]);
    return seam->to[k] > seam->from[k] ? order : -order;
}

static bool is_same_spot(const kerf_spot *a, const kerf_spot *b)
{
    return (a->at[0] == b->at[0]) & (a->at[1] == b->at[1]) & (a->at[2] == b->at[2]);
}

/* Keeps the seam's stitches in order, each once. */
static void consider(kerf_stitcher *s, kerf_seam *seam, uint32_t corner)
{
    kerf_spot spot = {{s->x.items[corner], s->y.items[corner], s->z.items[corner]}};
    if (!may_lie_on(seam->plane, spot.at, s->grid) || !may_lie_on(seam->face, spot.at, s->grid)) {
        return;
    }
    kerf_spot *stitches = s->stitches.items + seam->stitches.first;
    uint32_t at = seam->stitches.count;
    while (at > 0 && order_along(seam, stitches[at - 1].at, spot.at) > 0) {
        at--;
    }
    if ((at > 0 && is_same_spot(&stitches[at - 1], &spot)) ||
        !lies_on(seam, s->sources.items[corner])) {
        return;
    }
    memmove(stitches + at + 1, stitches + at, (seam->stitches.count++ - at) * sizeof spot);
    stitches[at] = spot;
    s->stitches.count++;
}

static bool match_each(kerf_stitcher *s, const uint32_t *order, uint32_t count,
                       uint32_t first_corner)
{
    kerf_positions corners = corners_from(s, first_corner);
    for (uint32_t i = 0; i < count; i++) {
        kerf_seam *seam = &s->seams.items[order[i]];
        uint32_t found = s->index->lanes->between(&corners, seam->from, seam->to, s->found.items);
        if (!KERF_RESERVE(s->pool->allocator, &s->stitches, s->stitches.count + found)) {
            return false;
        }
        seam->stitches.first = s->stitches.count;
        for (uint32_t j = 0; j < found; j++) {
            consider(s, seam, first_corner + s->found.items[j]);
        }
    }
    return true;
}

static void bound_seams(kerf_stitcher *s, const uint32_t *order, uint32_t count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const kerf_seam *seam = &s->seams.items[order[i]];
        for (int k = 0; k < 3; k++) {
            low[k] = KERF_MIN(low[k], KERF_MIN(seam->from[k], seam->to[k]));
            high[k] = KERF_MAX(high[k], KERF_MAX(seam->from[k], seam->to[k]));
        }
    }
    memcpy(s->low, low, sizeof low);
    memcpy(s->high, high, sizeof high);
}

/* Moves to the front the seams in the lower half of their middles' widest spread. */
static uint32_t halve_seams(const kerf_stitcher *s, uint32_t *order, uint32_t count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const kerf_seam *seam = &s->seams.items[order[i]];
        for (int k = 0; k < 3; k++) {
            low[k] = KERF_MIN(low[k], seam->from[k] + seam->to[k]);
            high[k] = KERF_MAX(high[k], seam->from[k] + seam->to[k]);
        }
    }
    int axis = high[1] - low[1] > high[0] - low[0];
    axis = high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
    uint32_t half = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order[i];
        const kerf_seam *seam = &s->seams.items[index];
        order[i] = order[half];
        order[half] = index;
        half += seam->from[axis] + seam->to[axis] < (low[axis] + high[axis]) / 2;
    }
    return half > 0 && half < count ? half : count / 2;
}

/* The corners are those from `first_corner` on, and are as they were afterwards. */
static bool match(kerf_stitcher *s, uint32_t *order, uint32_t count, uint32_t first_corner)
{
    uint32_t end = s->sources.count;
    if (count < FEWEST_SEAMS || (uint64_t)count * (end - first_corner) <= MOST_PAIRS) {
        return match_each(s, order, count, first_corner);
    }
    uint32_t half = halve_seams(s, order, count);
    const kerf_range parts[2] = {{0, half}, {half, count - half}};
    bool ok = reserve_corners(s, end - first_corner);
    for (int i = 0; i < 2 && ok; i++) {
        bound_seams(s, order + parts[i].first, parts[i].count);
        kerf_positions corners = corners_from(s, first_corner);
        uint32_t found = s->index->lanes->within(&corners, s->low, s->high, s->found.items);
        for (uint32_t j = 0; j < found; j++) {
            uint32_t corner = s->found.items[j];
            add_corner(s, &corners, corner, s->sources.items[first_corner + corner]);
        }
        ok = match(s, order + parts[i].first, parts[i].count, end);
        s->sources.count = end;
    }
    return ok;
}

static bool list_seams(kerf_stitcher *s, const kerf_outline *outline)
{
    size_t wanted = (size_t)s->seams.count + outline->edge_count;
    if (!KERF_RESERVE(s->pool->allocator, &s->seams, wanted) ||
        !KERF_RESERVE(s->pool->allocator, &s->seam_order, wanted)) {
        return false;
    }
    const kerf_outline_edge *edges = kerf_outline_edges(outline);
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        s->seam_order.items[s->seams.count] = s->seams.count;
        kerf_seam *seam = &s->seams.items[s->seams.count++];
        kerf_outline_position(outline, edges[i].from, seam->from);
        kerf_outline_position(outline, edges[i].to, seam->to);
        seam->face = outline->face;
        seam->plane = edges[i].plane;
        seam->stitches.count = 0;
    }
    return true;
}

static bool find_stitches(kerf_stitcher *s)
{
    kerf_box box = kerf_box_empty();
    bool ok = true;
    s->seams.count = s->sources.count = s->stitches.count = 0;
    for (uint32_t i = 0; i < s->patches.count && ok; i++) {
        kerf_box_add(&box, &s->patches.items[i]->outline->box);
        ok = list_seams(s, s->patches.items[i]->outline);
    }
    if (!ok || !kerf_index_find(s->index, &box, &s->brushes)) {
        return false;
    }
    bound_seams(s, s->seam_order.items, s->seams.count);
    for (uint32_t i = 0; i < s->brushes.count && ok; i++) {
        const kerf_node *brush = s->brushes.items[i];
        ok = kerf_surface_visit(brush->surface, &box, gather_corners, s);
    }
    return ok && match(s, s->seam_order.items, s->seams.count, 0);
}

/* ---- Dividing the triangles at them ---- */

static void add_triangle(kerf_stitcher *s, uint32_t a, uint32_t b, uint32_t c)
{
    /* One that only turns flat or flips must stay: its edges still close the mesh. */
    const kerf_spot *at = s->vertices.items;
    if (!is_same_spot(&at[a], &at[b]) && !is_same_spot(&at[b], &at[c]) &&
        !is_same_spot(&at[c], &at[a])) {
        s->triangles.items[s->triangles.count++] = (kerf_corner_triple){{a, b, c}};
    }
}

/* The ranges are the vertices within the edges ab, bc and ca. */
static void divide(kerf_stitcher *s, uint32_t a, uint32_t b, uint32_t c, kerf_range ab,
                   kerf_range bc, kerf_range ca)
{
    if (ab.count > 0) {
        const kerf_range none = {0, 0};
        uint32_t half = ab.count / 2, middle = ab.first + half;
        divide(s, a, middle, c, (kerf_range){ab.first, half}, none, ca);
        divide(s, middle, b, c, (kerf_range){middle + 1, ab.count - half - 1}, bc, none);
    } else if (bc.count > 0 || ca.count > 0) {
        divide(s, b, c, a, bc, ca, ab);
    } else {
        add_triangle(s, a, b, c);
    }
}

static kerf_range vertices_within(const kerf_stitcher *s, const kerf_outline *outline,
                                  const kerf_seam *seams, uint32_t from, uint32_t to)
{
    uint32_t edge = s->first_seams.items[from];
    while (edge != KERF_NONE && kerf_outline_edges(outline)[edge].to != to) {
        edge = seams[edge].next;
    }
    return edge == KERF_NONE ? (kerf_range){0, 0} : seams[edge].stitches;
}

/* Lists the corners and then the stitches, which the seams' ranges refer to from here on. */
static void list_vertices(kerf_stitcher *s, const kerf_outline *outline, kerf_seam *seams)
{
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        kerf_outline_position(outline, i, s->vertices.items[i].at);
        s->first_seams.items[i] = KERF_NONE;
    }
    s->vertices.count = outline->corner_count;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        kerf_range *stitches = &seams[i].stitches;
        if (stitches->count > 0) {
            memcpy(s->vertices.items + s->vertices.count, s->stitches.items + stitches->first,
                   stitches->count * sizeof(kerf_spot));
            stitches->first = s->vertices.count;
            s->vertices.count += stitches->count;
            uint32_t *first = &s->first_seams.items[kerf_outline_edges(outline)[i].from];
            seams[i].next = *first;
            *first = i;
        }
    }
}

static kerf_stitching *make_stitching(kerf_stitcher *s, const kerf_outline *outline,
                                      kerf_seam *seams, uint32_t added)
{
    const kerf_allocator *allocator = s->pool->allocator;
    if (!KERF_RESERVE(allocator, &s->vertices, (size_t)outline->corner_count + added) ||
        !KERF_RESERVE(allocator, &s->triangles, (size_t)outline->triangle_count + added) ||
        !KERF_RESERVE(allocator, &s->first_seams, outline->corner_count)) {
        return NULL;
    }
    list_vertices(s, outline, seams);
    s->triangles.count = 0;
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        const uint32_t *c = kerf_outline_triangles(outline)[i].corners;
        divide(s, c[0], c[1], c[2], vertices_within(s, outline, seams, c[0], c[1]),
               vertices_within(s, outline, seams, c[1], c[2]),
               vertices_within(s, outline, seams, c[2], c[0]));
    }
    kerf_stitching counts = {added, s->triangles.count};
    kerf_stitching *stitching = kerf_pool_take(s->pool, kerf_stitching_bytes(&counts));
    if (stitching) {
        *stitching = counts;
        memcpy(stitching->added, s->vertices.items + outline->corner_count,
               added * sizeof(kerf_spot));
        memcpy(kerf_stitching_triangles(stitching), s->triangles.items,
               s->triangles.count * sizeof(kerf_corner_triple));
    }
    return stitching;
}

static bool is_same_stitching(const kerf_stitching *a, const kerf_stitching *b)
{
    if (!a || !b) {
        return a == b;
    }
    size_t bytes = kerf_stitching_bytes(a);
    return bytes == kerf_stitching_bytes(b) && memcmp((const char *)a, (const char *)b, bytes) == 0;
}

static bool apply(kerf_stitcher *s, kerf_patch *patch, kerf_seam *seams)
{
    kerf_outline *outline = patch->outline;
    kerf_stitching *old = outline->stitching, *stitching = NULL;
    uint32_t added = 0;
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        added += seams[i].stitches.count;
    }
    if (added > 0 || outline->has_collapsed) {
        stitching = make_stitching(s, outline, seams, added);
        if (!stitching) {
            return false;
        }
    }
    patch->needs_writing |= !is_same_stitching(old, stitching);
    outline->stitching = stitching;
    if (old) {
        kerf_pool_give(s->pool, old, kerf_stitching_bytes(old));
    }
    return true;
}

bool kerf_stitch(kerf_stitcher *s)
{
    bool ok = s->patches.count == 0 || find_stitches(s);
    for (uint32_t i = 0, first_seam = 0; i < s->patches.count && ok; i++) {
        ok = apply(s, s->patches.items[i], s->seams.items + first_seam);
        first_seam += s->patches.items[i]->outline->edge_count;
    }
    return ok;
}
