/* Removes T-junctions. A triangle with vertices within an edge is split from the middle one of them
 * to the opposite corner, and so on for both halves.
 *
 * Two patches that meet along a line both get every corner on that line, and an exact point always
 * rounds to the same floats. So both have the same edges there, bit for bit, and the mesh is
 * closed. */
#include "csg/boundary/stitch.h"

#include "base/vector.h"

#include <string.h>

struct kerf_stitched_edge {
    uint32_t to;
    kerf_range vertices; /* within it */
    uint32_t next;       /* from the same corner */
};

void kerf_stitcher_release(kerf_stitcher *s)
{
    kerf_smoother_release(&s->smoother);
    kerf_seam_finder_release(&s->finder);
    KERF_RELEASE(s->finder.allocator, &s->vertices);
    KERF_RELEASE(s->finder.allocator, &s->triangles);
    KERF_RELEASE(s->finder.allocator, &s->edges);
    KERF_RELEASE(s->finder.allocator, &s->first_edges);
}

static void add_triangle(kerf_stitcher *s, uint32_t a, uint32_t b, uint32_t c)
{
    /* A triangle with two corners that round together is dropped, since its other two edges cancel.
     * One that only turns flat or flips must stay: its edges still close the mesh. */
    const kerf_float_point *at = s->vertices.items;
    if (!triangle_is_collapsed(at[a].at, at[b].at, at[c].at)) {
        KERF_ASSERT(s->triangles.count < s->triangles.capacity);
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

static kerf_range vertices_within(const kerf_stitcher *s, uint32_t from, uint32_t to)
{
    uint32_t edge = s->first_edges.items[from];
    while (edge != KERF_NONE && s->edges.items[edge].to != to) {
        edge = s->edges.items[edge].next;
    }
    return edge == KERF_NONE ? (kerf_range){0, 0} : s->edges.items[edge].vertices;
}

/* Lists the corners, and then the vertices that each seam adds. */
static void list_vertices(kerf_stitcher *s, const kerf_outline *outline, uint32_t first_seam)
{
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        kerf_outline_position(outline, i, s->vertices.items[i].at);
        s->first_edges.items[i] = KERF_NONE;
    }
    s->vertices.count = outline->corner_count;
    s->edges.count = 0;
    for (uint32_t i = first_seam; i != KERF_NONE; i = s->finder.seams.items[i].next) {
        kerf_range positions = s->finder.seams.items[i].positions;
        const kerf_directed_edge edge = kerf_outline_edge(outline, s->finder.seams.items[i].edge);
        uint32_t *first = &s->first_edges.items[edge.from];
        s->edges.items[s->edges.count] =
            (kerf_stitched_edge){edge.to, {s->vertices.count, positions.count}, *first};
        *first = s->edges.count++;
        for (uint32_t position = positions.first; position < positions.first + positions.count;
             position++) {
            s->vertices.items[s->vertices.count++] = s->finder.positions.items[position];
        }
    }
}

/* `smooth` has the normals of its vertices, or is NULL. */
static kerf_stitching *make_stitching(kerf_stitcher *s, const kerf_seamed_patch *seamed,
                                      const kerf_smooth_vertex *smooth)
{
    const kerf_allocator *allocator = s->finder.allocator;
    const kerf_outline *outline = seamed->patch->outline;
    uint32_t added = seamed->position_count;
    if (!KERF_RESERVE(allocator, &s->vertices, (size_t)outline->corner_count + added) ||
        !KERF_RESERVE(allocator, &s->triangles, (size_t)outline->triangle_count + added) ||
        !KERF_RESERVE(allocator, &s->edges, outline->edge_count) ||
        !KERF_RESERVE(allocator, &s->first_edges, outline->corner_count)) {
        return NULL;
    }
    list_vertices(s, outline, seamed->first_seam);
    KERF_ASSERT(s->vertices.count == outline->corner_count + added);
    s->triangles.count = 0;
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        const kerf_corner_triple triangle = kerf_outline_triangle(outline, i);
        const uint32_t *c = triangle.corners;
        divide(s, c[0], c[1], c[2], vertices_within(s, c[0], c[1]), vertices_within(s, c[1], c[2]),
               vertices_within(s, c[2], c[0]));
    }
    kerf_stitching counts = {added, s->triangles.count, smooth ? s->vertices.count : 0};
    kerf_stitching *stitching = kerf_pool_take(&s->shard->pool, kerf_stitching_bytes(&counts));
    if (stitching) {
        *stitching = counts;
        memcpy(stitching->added, s->vertices.items + outline->corner_count,
               added * sizeof(kerf_float_point));
        memcpy(kerf_stitching_triangles(stitching), s->triangles.items,
               s->triangles.count * sizeof(kerf_corner_triple));
        for (uint32_t i = 0; smooth && i < 3 * counts.normal_count; i++) {
            KERF_ASSERT(same_point(smooth[i / 3].position, s->vertices.items[i / 3].at));
            kerf_stitching_normals(stitching)[i] = (float)smooth[i / 3].normal[i % 3];
        }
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

static bool apply(kerf_stitcher *s, const kerf_seamed_patch *seamed,
                  const kerf_smooth_vertex *smooth)
{
    kerf_outline *outline = seamed->patch->outline;
    kerf_stitching *old = outline->stitching, *stitching = NULL;
    if (seamed->position_count > 0 || outline->has_collapsed || smooth) {
        stitching = make_stitching(s, seamed, smooth);
        if (!stitching) {
            return false;
        }
    }
    if (!is_same_stitching(old, stitching)) {
        kerf_vacate_outline(s->shard, outline);
    }
    outline->stitching = stitching;
    if (old) {
        kerf_pool_give(&s->shard->pool, old, kerf_stitching_bytes(old));
    }
    return true;
}

/* Hands a patch's vertices to the smoother, in the order of list_vertices. */
static bool list_for_smoothing(kerf_stitcher *s, const kerf_seamed_patch *seamed)
{
    const kerf_outline *outline = seamed->patch->outline;
    const uint32_t first = s->smoother.vertices.count;
    const uint32_t count = outline->corner_count + seamed->position_count;
    if (!KERF_RESERVE(s->finder.allocator, &s->smoother.vertices, (size_t)first + count)) {
        return false;
    }
    s->smoother.vertices.count += count;
    kerf_smooth_vertex *vertex = s->smoother.vertices.items + first;
    for (uint32_t i = 0; i < count; i++) {
        vertex[i].side = seamed->face;
    }
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        kerf_outline_position(outline, i, (vertex++)->position);
    }
    for (uint32_t i = seamed->first_seam; i != KERF_NONE; i = s->finder.seams.items[i].next) {
        const kerf_range positions = s->finder.seams.items[i].positions;
        for (uint32_t at = positions.first; at < positions.first + positions.count; at++) {
            memcpy((vertex++)->position, s->finder.positions.items[at].at, sizeof(float[3]));
        }
    }
    return true;
}

static bool stitch_smooth(kerf_stitcher *s)
{
    bool ok = true;
    s->smoother.vertices.count = 0;
    for (uint32_t i = 0; i < s->finder.patches.count && ok; i++) {
        ok = list_for_smoothing(s, &s->finder.patches.items[i]);
    }
    ok = ok && kerf_smooth(&s->smoother, s->finder.brush);
    for (uint32_t i = 0, first = 0; i < s->finder.patches.count && ok; i++) {
        const kerf_seamed_patch *seamed = &s->finder.patches.items[i];
        ok = apply(s, seamed, s->smoother.vertices.items + first);
        first += seamed->patch->outline->corner_count + seamed->position_count;
    }
    return ok;
}

static bool is_smooth(const kerf_stitcher *s)
{
    return s->finder.world->tree.smooth_count > 0 && !s->finder.brush->is_model &&
           kerf_smooth_of(s->finder.brush) > 0;
}

/* Stitches the patches that have been listed, and empties the list. `count` goes up by so many. */
static bool stitch_listed(kerf_stitcher *s, uint32_t *count)
{
    bool ok = s->finder.patches.count == 0 || kerf_find_seams(&s->finder);
    const bool smooths = s->finder.patches.count > 0 && is_smooth(s);
    ok = ok && (!smooths || stitch_smooth(s));
    for (uint32_t i = 0; i < s->finder.patches.count && ok && !smooths; i++) {
        ok = apply(s, &s->finder.patches.items[i], NULL);
    }
    *count += s->finder.patches.count;
    s->finder.patches.count = 0;
    return ok;
}

/* ---- Jobs ---- */

static bool list_patch(kerf_stitcher *s, kerf_patch_ref ref)
{
    const bool needs = ref.patch->flags & KERF_NEEDS_STITCHING && kerf_outline_of(ref.patch);
    ref.patch->flags &= (uint8_t)~KERF_NEEDS_STITCHING;
    return !needs ||
           KERF_PUSH(s->finder.allocator, &s->finder.patches,
                     (kerf_seamed_patch){ref.patch, kerf_surface_plane(ref.surface, ref.face),
                                         .face = ref.face});
}

static bool stitch_cluster(kerf_stitcher *s, kerf_cluster *cluster, uint32_t *count)
{
    bool ok = true;
    cluster->has_stitch_job = false;
    for (int is_sheet = 0; is_sheet < 2 && ok; is_sheet++) {
        for (kerf_surface *own = cluster->surfaces; own && ok; own = kerf_triangle_of(own)->next) {
            ok = kerf_is_sheet(own) != is_sheet ||
                 list_patch(s, (kerf_patch_ref){own, kerf_surface_patches(own), 0});
        }
        s->finder.is_sheet = is_sheet;
        ok = ok && stitch_listed(s, count);
    }
    return ok;
}

static bool stitch_block(kerf_stitcher *s, kerf_surface *surface, uint32_t index, uint32_t *count)
{
    kerf_block *block = &kerf_surface_blocks(surface)[index];
    kerf_patch *patches = kerf_surface_patches(surface);
    bool ok = true;
    for (uint32_t left = block->shown; left && ok; left &= left - 1) {
        const uint32_t face = index * KERF_BLOCK_SIZE + kerf_lowest_bit(left);
        ok = list_patch(s, (kerf_patch_ref){surface, &patches[face], face});
    }
    ok = ok && stitch_listed(s, count);
    block->has_stitch_job = false;
    block->size = (kerf_size){0, 0};
    for (uint32_t left = block->shown; left; left &= left - 1) {
        const kerf_size size = kerf_outline_size(
            kerf_outline_of(&patches[index * KERF_BLOCK_SIZE + kerf_lowest_bit(left)]));
        block->size.vertices += size.vertices;
        block->size.triangles += size.triangles;
    }
    return ok;
}

uint32_t kerf_stitch_job(kerf_stitcher *s, const kerf_job *job)
{
    if (kerf_is_job_retired(job)) {
        return 0;
    }
    kerf_surface *surface = job->surface;
    uint32_t count = 0;
    bool ok;
    s->finder.brush = surface->brush;
    s->finder.is_sheet = kerf_is_sheet(surface);
    s->finder.patches.count = 0;
    if (job->tile) {
        job->tile->patch.flags &= (uint8_t)~KERF_HAS_STITCH_JOB;
        ok = list_patch(s, (kerf_patch_ref){surface, &job->tile->patch, job->index}) &&
             stitch_listed(s, &count);
    } else if (surface->kind == KERF_OF_MODEL) {
        ok = stitch_cluster(s, &kerf_surface_clusters(surface)[job->index], &count);
    } else {
        ok = stitch_block(s, surface, job->index, &count);
    }
    return ok && !s->shard->failed ? KERF_MAX(count, 1) : KERF_NONE;
}
